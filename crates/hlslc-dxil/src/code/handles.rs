//! Handles: by a range's id before shader model 6.6, and from then on by binding, with the resource's properties.

use hlslc_bitcode::dx::Opcode;
use hlslc_bitcode::dx::tags::handle;
use hlslc_bitcode::{BinaryOperator, Cast, Constant, Linkage, Operation, Type, TypeId, Value, Variable};
use hlslc_container::ShaderFlags;
use hlslc_interface::{Access, Placed, ResourceKind, ResourceType, Scalar};
use hlslc_ir::{self as ir, Flags, Op};

use super::Code;
use crate::bindings::Bound;
use crate::numbers;
use crate::program::Program;

impl Code<'_, '_> {
    pub(super) fn create_fixed_handles(&mut self) {
        for &handle in &self.survey.handles {
            let (instruction, index) = (&self.function[handle], self.function.operands(handle)[0]);
            let Some(index) = index.present().map_or(Some(0), |index| self.function.constant_bits(index)) else {
                continue;
            };
            let key = (instruction.id(), index as u32);
            self.span = instruction.span;
            let value =
                self.fixed_handles.get(&key).copied().unwrap_or_else(|| self.declared_handle(handle, Some(key.1)));
            self.fixed_handles.insert(key, value);
            self.values[handle] = Some(value);
        }
    }

    pub(super) fn handle(&mut self, handle: ir::Value) -> Value {
        let instruction = &self.function[handle];
        if instruction.op == Op::Resource {
            return self.values[handle].unwrap_or_else(|| self.declared_handle(handle, None));
        }
        let ty = self.resource(handle);
        let is_sampler = matches!(ty.kind, ResourceKind::Sampler { .. });
        self.needs.flags |= if is_sampler { ShaderFlags::SAMPLER_HEAP } else { ShaderFlags::RESOURCE_HEAP };
        let arguments = (self.function.operands(handle)[0], is_sampler, instruction.flags.contains(Flags::NON_UNIFORM));
        let bare = self.call(Opcode::CreateHandleFromHeap, TypeId::VOID, arguments);
        self.annotate(
            bare,
            ty,
            [1, 2].map(|kind| instruction.immediate == kind),
            self.survey.counters.contains(&handle),
        )
    }

    fn declared_handle(&mut self, handle: ir::Value, constant_index: Option<u32>) -> Value {
        let position = self.program.bindings.position(self.function[handle].id());
        let bound = &self.program.bindings.list[position];
        // The validator refuses a constant index that is out of bounds, which may be in code that never runs.
        let constant_index = constant_index.map(|index| index.min(bound.count.max(1) - 1));
        let is_non_uniform = constant_index.is_none() && self.function[handle].flags.contains(Flags::NON_UNIFORM);
        let &Bound { resource, ty, has_counter, .. } = bound;
        let bare = match self.program.is_library() {
            true => {
                self.handle_from_symbol(position, self.function.operands(handle)[0], constant_index, is_non_uniform)
            }
            false => {
                self.handle_from_register(position, self.function.operands(handle)[0], constant_index, is_non_uniform)
            }
        };
        let declared = &self.program.ir.resources[resource];
        self.annotate(bare, ty, [declared.globally_coherent, declared.reorder_coherent], has_counter)
    }

    /// A library's resources are globals, since their registers may not be known yet.
    fn handle_from_symbol(
        &mut self,
        position: usize,
        index: ir::Value,
        constant_index: Option<u32>,
        is_non_uniform: bool,
    ) -> Value {
        let mut pointer = self.program.resource_global(position);
        let mut ty = self.program.module.types.part(self.value_type(pointer), 0);
        if index.present().is_some() {
            let index = match constant_index {
                Some(index) => self.i32(index),
                None => self.get(index),
            };
            let path = [pointer, self.i32(0), index];
            ty = self.program.module.types.part(ty, 0);
            pointer = self.element_pointer(&path, ty);
            if is_non_uniform {
                self.mark("dx.nonuniform");
            }
        }
        let object = self.body.value(Operation::Load { alignment: 4, volatile: false }, ty, &[pointer]);
        self.call(Opcode::CreateHandleForLib, ty, object)
    }

    fn handle_from_register(
        &mut self,
        position: usize,
        index: ir::Value,
        constant_index: Option<u32>,
        is_non_uniform: bool,
    ) -> Value {
        let bound = &self.program.bindings.list[position];
        let &Bound { id, binding, .. } = bound;
        let (class, last_register) = (bound.class() as u8, bound.last_register());
        let register = match constant_index {
            Some(index) => self.i32(binding.register.wrapping_add(index)),
            None => {
                let (index, first) = (self.get(index), self.i32(binding.register));
                if binding.register == 0 { index } else { self.binary(BinaryOperator::Add, TypeId::I32, index, first) }
            }
        };
        if !self.program.model().at_least(6, 6) {
            return self.call(Opcode::CreateHandle, TypeId::VOID, (class, id, register, is_non_uniform));
        }
        let (range_type, constants) = (self.program.operation_type(b'G'), &mut self.program.module.constants);
        let fields = [
            constants.i32(binding.register),
            constants.i32(last_register),
            constants.i32(binding.space),
            constants.i8(class),
        ];
        let range = constants.aggregate(range_type, &fields);
        self.call(Opcode::CreateHandleFromBinding, TypeId::VOID, (range, register, is_non_uniform))
    }

    /// `coherence` says whether it is coherent globally, and whether across reordering.
    fn annotate(&mut self, handle: Value, ty: ResourceType, coherence: [bool; 2], has_counter: bool) -> Value {
        self.note_resource(ty);
        if !self.program.model().at_least(6, 6) {
            return handle;
        }
        let properties = self.program.resource_properties(ty, coherence, has_counter);
        self.call(Opcode::AnnotateHandle, TypeId::VOID, (handle, properties))
    }

    fn note_resource(&mut self, ty: ResourceType) {
        if !ty.is_writable() {
            return;
        }
        if self.program.model().at_least(6, 7) && !self.program.options.resources_may_alias {
            self.needs.flags |= ShaderFlags::RESOURCES_DO_NOT_ALIAS;
        }
        if let ResourceKind::MultisampledTexture { .. } = ty.kind {
            self.needs.flags |= ShaderFlags::WRITABLE_MULTISAMPLED_TEXTURES;
            self.require(7, "a writable multisampled texture");
        }
    }

    pub(super) fn resource(&self, handle: ir::Value) -> ResourceType {
        self.program.ir.types.resource(self.function[handle].ty).expect("a handle has a resource's type")
    }

    pub(super) fn is_in_library_array(&self, handle: ir::Value) -> bool {
        self.program.is_library()
            && self.function[handle].op == Op::Resource
            && self.function.operands(handle)[0].present().is_some()
    }

    /// `None` for a handle from a heap.
    pub(super) fn bound(&mut self, handle: ir::Value) -> Option<&mut Bound> {
        let position = (self.function[handle].op == Op::Resource)
            .then(|| self.program.bindings.position(self.function[handle].id()))?;
        Some(&mut self.program.bindings.list[position])
    }
}

impl Program<'_> {
    /// From shader model 6.6 on the global holds handles, and only metadata sees it with the resource's type.
    pub(crate) fn resource_global(&mut self, position: usize) -> Value {
        let Bound { resource, ty, global, .. } = self.bindings.list[position];
        if let Some(global) = global {
            return global;
        }
        let resource = &self.ir.resources[resource];
        let object = self.resource_type(resource, ty);
        let held = match (self.model().at_least(6, 6), self.operation_type(b'H'), self.module.types.get(object)) {
            (false, ..) => object,
            (_, handle, Type::Array { length, .. }) => self.module.types.array(handle, length),
            (_, handle, _) => handle,
        };
        let global = self.module.variables.push(Variable {
            name: self.module.names.intern(&format!("\x01?{}@@3A", resource.name)),
            pointer: self.module.types.pointer(held, 0),
            initializer: None,
            linkage: Linkage::External,
            is_constant: true,
            unnamed_address: false,
            alignment: 4,
        });
        let (global, pointer) = (Value::from(global), self.module.types.pointer(object, 0));
        let symbol = if held == object {
            global
        } else {
            self.module.constants.intern(pointer, Constant::Cast(Cast::Bits), &[global])
        };
        self.bindings.list[position].symbol = Some(symbol);
        *self.bindings.list[position].global.insert(global)
    }

    pub(crate) fn resource_properties(
        &mut self,
        ty: ResourceType,
        [is_coherent, survives_reordering]: [bool; 2],
        has_counter: bool,
    ) -> Value {
        let flags = [
            (ty.is_writable(), handle::WRITABLE),
            (ty.access == Access::RasterizerOrdered, handle::RASTERIZER_ORDERED),
            (ty.is_writable() && is_coherent, handle::GLOBALLY_COHERENT),
            (survives_reordering, handle::REORDER_COHERENT),
            (has_counter || ty.kind == ResourceKind::Sampler { comparison: true }, handle::COMPARES_OR_COUNTS),
        ];
        let mut basic =
            flags.iter().filter(|flag| flag.0).fold(numbers::resource_kind(ty.kind), |word, flag| word | flag.1);
        let detail = match ty.kind {
            kind if kind.is_structured() => {
                if !self.ir.types.members(ty.element).is_empty() {
                    basic |= self.natural.alignment(&self.ir.types, Placed::new(ty.element, false)).ilog2() << 8;
                }
                self.element_size(ty)
            }
            ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer => self.element_size(ty),
            ResourceKind::FeedbackTexture { region_used, .. } => region_used.into(),
            kind if numbers::is_typed(kind) => {
                let samples = if let ResourceKind::MultisampledTexture { samples, .. } = kind { samples } else { 0 };
                self.texel_type(ty) | self.ir.types.lanes(ty.element) << 8 | u32::from(samples) << 16
            }
            _ => 0,
        };
        let (ty, constants) = (self.operation_type(b'Y'), &mut self.module.constants);
        let words = [constants.i32(basic), constants.i32(detail)];
        constants.aggregate(ty, &words)
    }

    /// The number of a typed resource's component type. What no format has is held in words.
    pub(crate) fn texel_type(&self, ty: ResourceType) -> u32 {
        let scalar = self.ir.types.scalar_of(ty.element).filter(|&scalar| scalar != Scalar::Bool && scalar.size() != 8);
        numbers::component_type(scalar.unwrap_or(Scalar::U32), ty.qualifiers.norm)
    }
}
