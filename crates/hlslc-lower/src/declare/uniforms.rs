//! What the application supplies: resources, constant buffers and specialisation constants.

use hlslc_base::{Format, List, Span};
use hlslc_interface::{
    Access, Member, Origin, Qualifiers, RegisterClass, Resource, ResourceId, ResourceKind, ResourceType,
    SpecializationConstant, SpecializationId, Struct, Type, TypeId, Types, VulkanAttributes,
};
use hlslc_ir::{Op, Value};
use hlslc_sema::{self as sema, AttributeKind, BufferId, Global, Register, Storage, VariableId};
use hlslc_syntax::ast::Modifiers;
use smallvec::SmallVec;

use crate::body::Body;
use crate::place::Root;
use crate::{Attributes, Context};

/// A global struct may hold this many resources. Each is declared on its own.
const MAX_RESOURCES_IN_STRUCT: u32 = 1 << 16;

#[derive(Clone, Copy)]
pub(crate) enum Uniform {
    /// Its numbers are one member of a buffer. Its resources have consecutive ids.
    Parts {
        data: Option<(ResourceId, u32)>,
        first_resource: ResourceId,
    },
    /// It is all the contents of a buffer.
    Contents(ResourceId),
    Specialization(SpecializationId),
}

/// A constant buffer whose members are being collected.
#[derive(Default)]
struct Block {
    members: Vec<Member>,
    variables: Vec<VariableId>,
}

/// What a declaration says of all the resources in it.
struct Declaration {
    span: Span,
    attributes: Attributes,
    registers: List<Register>,
    globally_coherent: bool,
    reorder_coherent: bool,
    is_struct: bool,
    /// How many registers of each class the resources so far take.
    taken: [u32; 4],
    resource_count: u32,
}

impl Declaration {
    fn new(span: Span, attributes: Attributes, registers: List<Register>) -> Self {
        Self {
            span,
            attributes,
            registers,
            globally_coherent: false,
            reorder_coherent: false,
            is_struct: false,
            taken: [0; 4],
            resource_count: 0,
        }
    }
}

impl Context<'_> {
    pub(crate) fn declare_uniforms(&mut self, types: &mut Types) {
        let program = self.program;
        let (mut globals, mut globals_id) = (Block::default(), None);
        for &global in &program.globals {
            match global {
                Global::Buffer(buffer) => self.declare_buffer(types, buffer),
                Global::Variable(id)
                    if matches!(program[id].storage, Storage::Uniform { .. })
                        && !self.has_attribute(program[id].attributes, AttributeKind::VkStorageClass) =>
                {
                    self.declare_variable(types, id, &mut globals);
                    if globals_id.is_none() && !globals.members.is_empty() {
                        let declaration = Declaration::new(program[id].span, List::EMPTY, List::EMPTY);
                        let (class, name) = (RegisterClass::ConstantBuffer, "$Globals".into());
                        globals_id = Some(self.add_resource(name, TypeId::VOID, class, Origin::Globals, &declaration));
                    }
                }
                Global::Variable(_) => {}
            }
        }
        if let Some(id) = globals_id {
            for (member, &variable) in globals.members.iter_mut().zip(&globals.variables) {
                let mut slots = program[program[variable].annotations.registers].iter().filter_map(|each| each.slot);
                member.pack_offset = slots.find(|slot| slot.0 == b'c').map(|slot| slot.1.saturating_mul(16));
            }
            self.finish_block(types, id, ResourceKind::ConstantBuffer, globals);
        }
    }

    /// FXC has the application supply these parameters of an entry point, as it does globals.
    pub(crate) fn declare_uniform_parameters(&mut self, types: &mut Types, function: sema::FunctionId) {
        let (program, mut block, first) = (self.program, Block::default(), self.module.resources.len());
        for &id in &program[program[function].parameters] {
            let ty = self.convert_type(types, program[id].ty.ty);
            let summary = self.type_map.summary(types, ty);
            let is_uniform =
                program[id].modifiers.contains(Modifiers::UNIFORM) || (summary.has_resources && !summary.has_data);
            if is_uniform && program[id].storage == Storage::Parameter(sema::Direction::In) {
                self.declare_variable(types, id, &mut block);
            } else if summary.has_resources && program[id].storage == Storage::Parameter(sema::Direction::In) {
                // The numbers in it are inputs, and so are in no buffer.
                self.declare_variable(types, id, &mut Block::default());
            }
        }
        if self.options.target.format == Format::Dxbc {
            self.module.resources.values_mut().skip(first).for_each(|resource| resource.name.insert(0, '$'));
        }
        if !block.members.is_empty() {
            if self.options.target.format == Format::D3d9 {
                block.members.iter_mut().for_each(|member| member.name.insert(0, '$'));
            }
            let declaration = Declaration::new(program[function].span, List::EMPTY, List::EMPTY);
            let (class, name) = (RegisterClass::ConstantBuffer, "$Params".into());
            let id = self.add_resource(name, TypeId::VOID, class, Origin::Block, &declaration);
            self.finish_block(types, id, ResourceKind::ConstantBuffer, block);
        }
    }

    pub(crate) fn targets_bytecode(&self) -> bool {
        matches!(self.options.target.format, Format::Dxbc | Format::D3d9)
    }

    fn declare_buffer(&mut self, types: &mut Types, id: BufferId) {
        let buffer = &self.program[id];
        let mut block = Block::default();
        for &member in &buffer.members {
            self.declare_variable(types, member, &mut block);
        }
        let kind = if buffer.is_texture_buffer { ResourceKind::TextureBuffer } else { ResourceKind::ConstantBuffer };
        let declaration = Declaration::new(buffer.span, buffer.attributes, buffer.annotations.registers);
        let origin = self.vulkan_origin(buffer.attributes).unwrap_or(Origin::Block);
        let (name, class) = (self.names.text(buffer.name).into(), kind.register_class(Access::Read));
        let id = self.add_resource(name, TypeId::VOID, class, origin, &declaration);
        self.finish_block(types, id, kind, block);
    }

    fn finish_block(&mut self, types: &mut Types, id: ResourceId, kind: ResourceKind, block: Block) {
        let resource = &mut self.module.resources[id];
        let contents =
            types.add_struct(Struct { name: resource.name.clone(), members: block.members, ..Struct::default() });
        resource.ty = buffer_of(types, kind, contents);
        for (variable, index) in block.variables.into_iter().zip(0..) {
            if let Some(Uniform::Parts { data, .. }) = &mut self.uniforms[variable] {
                *data = Some((id, index));
            }
        }
    }

    /// Declares the resources in a variable, and adds the rest of it to `block`.
    fn declare_variable(&mut self, types: &mut Types, id: VariableId, block: &mut Block) {
        let variable = &self.program[id];
        if self.program.is_interface(self.program.types.innermost(variable.ty.ty)) {
            return;
        }
        let (name, ty) = (self.name_of(id), self.convert_type(types, variable.ty.ty));
        let qualified = (self.options.target.format == Format::D3d9 && variable.namespace.is_some())
            .then(|| self.program.qualified_name(self.names, variable.namespace, variable.name));
        let name = qualified.as_deref().unwrap_or(name);
        let mut declaration = Declaration::new(variable.span, variable.attributes, variable.annotations.registers);
        declaration.globally_coherent = variable.ty.globally_coherent;
        declaration.reorder_coherent = variable.ty.reorder_coherent && !variable.ty.globally_coherent;
        let origin = self.vulkan_origin(variable.attributes);
        let specialization = self.number_argument(variable.attributes, AttributeKind::VkConstantId, 0);
        let summary = self.type_map.summary(types, ty);

        let uniform = if let Some(number) = specialization.filter(|_| self.is_vulkan()) {
            Uniform::Specialization(self.declare_specialization(types, id, number))
        } else if let (Some(origin), Type::Struct(_)) = (origin, types[ty]) {
            let ty = buffer_of(types, ResourceKind::ConstantBuffer, ty);
            Uniform::Contents(self.add_resource(name.into(), ty, RegisterClass::ConstantBuffer, origin, &declaration))
        } else {
            let first_resource = self.module.resources.next_id();
            if let Some(resource) = types.resource(ty).filter(|_| !self.is_split(types, id, ty)) {
                let origin = origin.unwrap_or(Origin::Variable);
                let id = self.add_resource(name.into(), ty, resource.register_class(), origin, &declaration);
                if let sema::Type::Object(sema::Object::Resource(sampler)) =
                    self.program[self.program.types.innermost(variable.ty.ty)]
                {
                    self.module.resources[id].sampler_shape = sampler.sampler_shape;
                }
                if let sema::Type::Object(sema::Object::Resource(buffer)) = self.program[variable.ty.ty] {
                    // A constant buffer's struct may hold resources, to which the buffer's attributes do not apply.
                    let contents = self.convert_type(types, buffer.element.ty);
                    self.declare_inner_resources(
                        types,
                        name.into(),
                        contents,
                        &mut Declaration::new(variable.span, List::EMPTY, List::EMPTY),
                    );
                }
            } else if summary.has_resources {
                declaration.is_struct = true;
                self.declare_inner_resources(types, name.into(), ty, &mut declaration);
            }
            // Direct3D lists even a struct that is left empty.
            let is_listed = ty != TypeId::VOID && (summary.has_data || !summary.has_resources || !self.is_vulkan());
            if let Some(ty) = self.type_map.data_type(types, ty).filter(|_| is_listed) {
                let is_loose = variable.storage == Storage::Uniform { buffer: None } && !summary.has_resources;
                if is_loose && self.has_attribute(variable.attributes, AttributeKind::VkBinding) {
                    let message = format!("'{name}' is a member of $Globals, and so cannot have a binding of its own");
                    self.diagnostics.error(variable.span, message);
                }
                let mut member = Member { ty, ..self.member(types, id) };
                if variable.namespace.is_some()
                    && !self.is_vulkan()
                    && variable.storage == (Storage::Uniform { buffer: None })
                {
                    member.name = self.program.qualified_name(self.names, variable.namespace, variable.name);
                }
                if self.targets_bytecode() {
                    member.default_bits =
                        variable.initializer.map(|value| self.default_bits(types, value)).unwrap_or_default();
                    member.registers =
                        self.program[variable.annotations.registers].iter().filter_map(|each| each.slot).collect();
                }
                block.members.push(member);
                block.variables.push(id);
            }
            Uniform::Parts { data: None, first_resource }
        };
        *self.uniforms.slot(id) = Some(uniform);
    }

    /// DXIL declares each element of an array of resources in a `cbuffer` on its own.
    fn is_split(&self, types: &Types, variable: VariableId, ty: TypeId) -> bool {
        self.options.target.format == Format::Dxil
            && matches!(self.program[variable].storage, Storage::Uniform { buffer: Some(_) })
            && matches!(types[ty], Type::Array { len: Some(_), .. })
    }

    fn declare_inner_resources(&mut self, types: &Types, name: String, ty: TypeId, declaration: &mut Declaration) {
        if let Some(resource) = self.whole_resource(types, ty) {
            if declaration.resource_count == MAX_RESOURCES_IN_STRUCT {
                let message = format!("a variable can hold at most {MAX_RESOURCES_IN_STRUCT} resources");
                self.diagnostics.error(declaration.span, message);
            }
            self.add_resource(name, ty, resource.register_class(), Origin::Variable, declaration);
            let count = types.flat_len(ty).unwrap_or(1);
            declaration.taken[resource.register_class() as usize] += count;
            declaration.resource_count += 1;
            return;
        }
        if !self.type_map.summary(types, ty).has_resources {
            return;
        }
        for index in 0..types.part_count(ty).unwrap_or(0) {
            let part = types.part(ty, index);
            if declaration.resource_count > MAX_RESOURCES_IN_STRUCT {
                return;
            }
            if self.type_map.summary(types, part).has_resources {
                let name = match types.members(ty).get(index as usize) {
                    Some(member) => format!("{name}.{}", member.name),
                    None if self.is_vulkan() || self.options.target.format == Format::Dxbc => {
                        format!("{name}[{index}]")
                    }
                    None => format!("{name}.{index}"),
                };
                self.declare_inner_resources(types, name, part, declaration);
            }
        }
    }

    /// The resource that a part of a struct is declared as. DXIL and Direct3D 9 declare each element of an array on its own.
    fn whole_resource(&self, types: &Types, ty: TypeId) -> Option<ResourceType> {
        types.resource(ty).filter(|_| {
            self.is_vulkan() || self.options.target.format == Format::Dxbc || types.part_count(ty).is_none()
        })
    }

    fn add_resource(
        &mut self,
        name: String,
        ty: TypeId,
        class: RegisterClass,
        origin: Origin,
        declaration: &Declaration,
    ) -> ResourceId {
        let Declaration { span, attributes, globally_coherent, reorder_coherent, .. } = *declaration;
        let registers = &self.program[declaration.registers];
        let own = registers.iter().find(|each| each.slot.is_some_and(|slot| char::from(slot.0) == class.letter()));
        // A variable that is one resource takes its register even if that has another letter.
        let own = own.or_else(|| {
            registers.iter().find(|each| {
                each.slot.is_some() && !declaration.is_struct && self.options.target.format != Format::Dxbc
            })
        });
        // Vulkan has no classes: all resources in a struct count on from its first register.
        let first = registers.iter().find(|each| each.slot.is_some_and(|slot| slot.0 != b'c'));
        let all_taken = declaration.taken.into_iter().fold(0, u32::saturating_add);
        let (own, taken) = if self.is_vulkan() && declaration.is_struct {
            (first, all_taken)
        } else {
            (own, declaration.taken[class as usize])
        };
        let slot = own.and_then(|own| own.slot);
        let number = |kind, index| self.number_argument(attributes, kind, index);
        let resource = Resource {
            name,
            ty,
            origin,
            span,
            register: slot.map(|slot| slot.1.saturating_add(taken)),
            space: own.or_else(|| registers.iter().find(|each| each.slot.is_none())).and_then(|each| each.space),
            globally_coherent,
            reorder_coherent,
            vulkan: VulkanAttributes {
                binding: number(AttributeKind::VkBinding, 0).map(|first| first.saturating_add(all_taken)),
                origin_span: self
                    .program
                    .attribute(attributes, AttributeKind::VkPushConstant)
                    .map_or(span, |each| each.span),
                register_type: slot.map(|slot| slot.0.into()),
                set: number(AttributeKind::VkBinding, 1),
                counter_binding: number(AttributeKind::VkCounterBinding, 0),
                input_attachment_index: number(AttributeKind::VkInputAttachmentIndex, 0),
                image_format: self.string_argument(attributes, AttributeKind::VkImageFormat).map(|text| text.0.into()),
                decorations: self.inline_decorations(attributes),
                combined_image_sampler: self.has_attribute(attributes, AttributeKind::VkCombinedImageSampler),
            },
            sampler_shape: None,
            binding: None,
        };
        self.module.resources.push(resource)
    }

    fn vulkan_origin(&self, attributes: Attributes) -> Option<Origin> {
        self.program[attributes].iter().filter(|_| self.is_vulkan()).find_map(|attribute| match attribute.kind {
            AttributeKind::VkPushConstant => Some(Origin::PushConstant),
            AttributeKind::VkShaderRecordExt => Some(Origin::ShaderRecord { nv: false }),
            AttributeKind::VkShaderRecordNv => Some(Origin::ShaderRecord { nv: true }),
            _ => None,
        })
    }

    fn declare_specialization(&mut self, types: &mut Types, variable: VariableId, id: u32) -> SpecializationId {
        let declared = &self.program[variable];
        let ty = self.convert_type(types, declared.ty.ty);
        let bits = declared.initializer.and_then(|value| self.constant_bits(types, value));
        let default_bits = match (types[ty], bits.as_deref()) {
            (Type::Scalar(_), Some(&[bits])) => bits,
            _ => {
                let message = "a specialization constant must be a scalar with a constant as its default";
                self.diagnostics.error(declared.span, message);
                0
            }
        };
        let name = self.name_of(variable).into();
        self.module.specialization_constants.push(SpecializationConstant { name, id, ty, default_bits })
    }
}

fn buffer_of(types: &mut Types, kind: ResourceKind, element: TypeId) -> TypeId {
    types.intern(Type::Resource(ResourceType {
        kind,
        access: Access::Read,
        element,
        qualifiers: Qualifiers::default(),
    }))
}

impl Body<'_, '_> {
    pub(crate) fn uniform(&mut self, variable: VariableId) -> Root {
        let ty = self.ty(self.program[variable].ty.ty);
        match self.context.uniforms.get(variable).copied().flatten().filter(|_| ty != TypeId::VOID) {
            None => Root::Value(self.undefined(ty)),
            Some(Uniform::Specialization(id)) => Root::Value(self.floating(Op::Specialization, ty, id.index() as u64)),
            Some(Uniform::Contents(buffer)) => {
                let handle = self.handle(buffer);
                Root::Pointer(self.contents(handle))
            }
            Some(Uniform::Parts { first_resource, .. })
                if self.types.resource(ty).is_some() && !self.context.is_split(self.builder.types, variable, ty) =>
            {
                Root::Value(self.handle(first_resource))
            }
            Some(Uniform::Parts { data, mut first_resource }) => {
                let data = data.map(|(buffer, member)| {
                    let handle = self.handle(buffer);
                    let contents = self.contents(handle);
                    self.access_part(contents, member)
                });
                match data {
                    Some(pointer) if !self.summary(ty).has_resources => Root::Pointer(pointer),
                    _ if self.is_too_large(ty) => Root::Value(self.undefined(ty)),
                    _ => Root::Value(self.assemble(ty, data, &mut first_resource)),
                }
            }
        }
    }

    pub(crate) fn uniform_value(&mut self, variable: VariableId) -> Value {
        match self.uniform(variable) {
            Root::Pointer(pointer) => self.load(pointer),
            Root::Value(value) => value,
            Root::Texel { .. } => unreachable!("a uniform is no texel"),
        }
    }

    /// A parameter that holds resources beside its inputs, to which `inputs` points.
    pub(crate) fn mixed_parameter(&mut self, ty: TypeId, inputs: Value, mut first_resource: ResourceId) -> Value {
        self.assemble(ty, Some(inputs), &mut first_resource)
    }

    /// The struct in the constant or texture buffer that `buffer` names.
    pub(crate) fn buffer_struct(&mut self, buffer: sema::ExprId, handle: Value, ty: TypeId) -> Root {
        let data = self.contents(handle);
        if !self.summary(ty).has_resources || self.is_too_large(ty) {
            return Root::Pointer(data);
        }
        // Its resources follow the buffer, and are known only where the buffer is named directly.
        let mut next = self.context.module.resources.next_id();
        if let sema::ExprKind::Variable(variable) = self.program[buffer].kind
            && let Some(&Some(Uniform::Parts { first_resource, .. })) = self.context.uniforms.get(variable)
        {
            next = ResourceId::new(first_resource.index() + 1);
        }
        Root::Value(self.assemble(ty, Some(data), &mut next))
    }

    /// A struct or array, from the buffer that holds its numbers and from its resources.
    fn assemble(&mut self, ty: TypeId, data: Option<Value>, next_resource: &mut ResourceId) -> Value {
        if self.context.whole_resource(self.builder.types, ty).is_some() {
            let id = std::mem::replace(next_resource, ResourceId::new(next_resource.index() + 1));
            return if self.context.module.resources.get(id).is_some() { self.handle(id) } else { self.undefined(ty) };
        }
        if !self.summary(ty).has_resources {
            return match data {
                Some(pointer) => self.load(pointer),
                None => self.undefined(ty),
            };
        }
        let (mut parts, mut data_index) = (SmallVec::<[Value; 8]>::new(), 0);
        for index in 0..self.types.part_count(ty).unwrap_or(0) {
            let part = self.types.part(ty, index);
            let data = data.filter(|_| self.types.resource(part).is_none()).map(|pointer| {
                data_index += 1;
                self.access_part(pointer, data_index - 1)
            });
            parts.push(self.assemble(part, data, next_resource));
        }
        self.construct(ty, &parts)
    }

    fn handle(&mut self, id: ResourceId) -> Value {
        let ty = self.context.module.resources[id].ty;
        let index = if matches!(self.types[ty], Type::Array { .. }) { self.u32(0) } else { Value::ABSENT };
        self.emit_with(Op::Resource, ty, &[index], id.index() as u64)
    }

    /// A pointer to what a constant, texture or structured buffer holds.
    pub(crate) fn contents(&mut self, handle: Value) -> Value {
        let ResourceType { kind, element, .. } = self.resource_type(handle);
        let contents =
            if kind.is_structured() { self.types.intern(Type::Array { element, len: None }) } else { element };
        let pointer = self.types.pointer(contents);
        self.emit(Op::Contents, pointer, &[handle])
    }
}
