//! The variables of resources, and the way from a handle to its descriptor.

use hlslc_base::{Diagnostic, HashMap, HashSet};
use hlslc_interface::{Origin, Resource, ResourceId, ResourceKind, ResourceType, Scalar, Type, TypeId};
use hlslc_ir::{Flags, Op, Value};
use spirv::{Capability, Decoration, Op as Spv, StorageClass};

use super::buffer_types::Stored;
use super::memory_model::Sharing;
use super::places::{Buffer, Index, Place, Root};
use super::{Derived, Variable, Writer};
use crate::assembler::Id;
use crate::bindings::{Heap, Slot, has_counter_from_the_start};

#[derive(Default)]
pub(super) struct Descriptors {
    /// With the element, if that has a binding of its own.
    variables: HashMap<(Source, View, Option<u32>), Declared>,
    /// The arrays that have such elements.
    flattened: HashSet<ResourceId>,
    blocks: HashMap<(ResourceType, StorageClass, View), Id>,
    addressed: HashMap<Stored, Id>,
    /// The variables that still need their heap's binding.
    in_heaps: Vec<(Heap, Id)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Source {
    Declaration(ResourceId),
    Heap { ty: ResourceType, coherent: bool },
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum View {
    Main,
    Counter,
    /// A raw buffer as 64-bit words, for atomics.
    Wide,
}

#[derive(Clone, Copy)]
struct Declared {
    variable: Variable,
    /// Of one descriptor.
    ty: Id,
}

/// One descriptor, as an instruction uses it.
pub(super) struct Descriptor<'a> {
    pub(super) variable: Variable,
    pub(super) ty: Id,
    pub(super) index: Option<Index>,
    pub(super) non_uniform: bool,
    pub(super) resource: ResourceType,
    /// `None` in a heap.
    pub(super) declaration: Option<&'a Resource>,
}

impl<'a> Writer<'a> {
    pub(super) fn unresolved_resource(&mut self) -> Id {
        self.fail("Vulkan needs to know which resource this is, but it is not set, or is only chosen at run time")
    }

    /// The type of a handle. Any will do after an error.
    pub(super) fn resource_type(&self, handle: Value) -> ResourceType {
        self.types.resource(self.ty_of(handle)).unwrap_or(ResourceType {
            kind: ResourceKind::RawBuffer,
            access: hlslc_interface::Access::Read,
            element: TypeId::VOID,
            qualifiers: Default::default(),
        })
    }

    pub(super) fn descriptor(&mut self, handle: Value, view: View) -> Descriptor<'a> {
        let (instruction, mut resource) = (&self.function[handle], self.resource_type(handle));
        let (source, declaration) = match instruction.op {
            Op::Resource => {
                (Source::Declaration(instruction.id()), Some(&self.module.resources[instruction.id::<ResourceId>()]))
            }
            Op::HeapResource => (Source::Heap { ty: resource, coherent: instruction.immediate != 0 }, None),
            _ => {
                let id = self.unresolved_resource();
                let variable = Variable { id, storage: StorageClass::UniformConstant };
                return Descriptor { variable, ty: id, index: None, non_uniform: false, resource, declaration: None };
            }
        };
        resource = declaration.and_then(|each| self.types.resource(each.ty)).unwrap_or(resource);
        let mut index = self.function.operands(handle)[0].present().map(|index| self.index_of(index));
        let mut element = None;
        if let (Source::Declaration(id), Some(Index::Constant(number))) = (source, index)
            && view != View::Counter
            && self.is_flattened(id)
        {
            (element, index) = (Some(number), None);
            self.descriptors.flattened.insert(id);
        }
        let non_uniform = instruction.flags.contains(Flags::NON_UNIFORM) && matches!(index, Some(Index::Dynamic(_)));
        if non_uniform {
            self.require_non_uniform_indexing(resource);
        }
        let Declared { variable, ty } = self.declared(source, resource, view, element);
        Descriptor { variable, ty, index, non_uniform, resource, declaration }
    }

    /// An array that is indexed at run time stays whole, at its first binding.
    fn is_flattened(&self, id: ResourceId) -> bool {
        let resource = &self.module.resources[id];
        let is_bounded_array =
            self.types.innermost(resource.ty) != resource.ty && self.types.flat_len(resource.ty).is_some();
        is_bounded_array && self.options.flattens_resource_arrays && !self.body.survey.indexed_resources.contains(&id)
    }

    fn require_non_uniform_indexing(&mut self, resource: ResourceType) {
        use Capability::*;

        self.require(ShaderNonUniform);
        self.require(match (resource.kind, resource.is_writable()) {
            (ResourceKind::AccelerationStructure, _) => return,
            (ResourceKind::ConstantBuffer, _) => UniformBufferArrayNonUniformIndexing,
            (ResourceKind::TypedBuffer, false) => UniformTexelBufferArrayNonUniformIndexing,
            (ResourceKind::TypedBuffer, true) => StorageTexelBufferArrayNonUniformIndexing,
            (ResourceKind::SubpassInput { .. }, _) => InputAttachmentArrayNonUniformIndexing,
            _ if is_buffer(resource) => StorageBufferArrayNonUniformIndexing,
            (_, false) => SampledImageArrayNonUniformIndexing,
            (_, true) => StorageImageArrayNonUniformIndexing,
        });
    }

    pub(super) fn mark_non_uniform(&mut self, id: Id) {
        if self.non_uniform.insert(id) {
            self.out.decorate(id, Decoration::NonUniform, &[]);
        }
    }

    /// A pointer to the descriptor, or with `path` to something of type `pointee` in its buffer.
    pub(super) fn descriptor_pointer(&mut self, descriptor: &Descriptor, pointee: Id, path: &[Id]) -> Id {
        let index = descriptor.index.map(|index| self.index_id(index));
        let indices: crate::assembler::Words = index.into_iter().chain(path.iter().copied()).collect();
        let pointer = self.access_chain(descriptor.variable, pointee, &indices);
        if descriptor.non_uniform {
            self.mark_non_uniform(pointer);
        }
        pointer
    }

    /// The image, sampler or acceleration structure of `handle`.
    pub(super) fn load_descriptor(&mut self, handle: Value, descriptor: &Descriptor) -> Id {
        self.in_scope(self.body.values[handle]).unwrap_or_else(|| {
            let pointer = self.descriptor_pointer(descriptor, descriptor.ty, &[]);
            let id = self.emit_raw(Spv::Load, descriptor.ty, &[pointer]);
            if descriptor.non_uniform {
                self.mark_non_uniform(id);
            }
            self.define(handle, id);
            id
        })
    }

    /// The id of any value, even of a handle or a pointer.
    pub(super) fn operand(&mut self, value: Value) -> Id {
        match self.types[self.ty_of(value)] {
            Type::Resource(_) => {
                let descriptor = self.descriptor(value, View::Main);
                self.load_descriptor(value, &descriptor)
            }
            Type::Pointer(_) => self.pointer(value),
            _ => self.id(value),
        }
    }

    /// Only a struct can give a matrix its layout, so the pointer is to one that holds just `ty`.
    pub(super) fn at_address(&mut self, pointer: Value, ty: TypeId) -> Place {
        let (immediate, storage) = (self.function[pointer].immediate, StorageClass::PhysicalStorageBuffer);
        let stored = Stored { ty, row_major: immediate & 1 != 0, rule: self.layout_rule(false) };
        self.require(Capability::PhysicalStorageBufferAddresses);
        if self.scalar_sizes(ty) & 2 != 0 {
            self.require(Capability::StorageBuffer16BitAccess);
        }
        let block = self.descriptors.addressed.get(&stored).copied().unwrap_or_else(|| {
            let member = self.stored_type(stored);
            let id = self.out.struct_type("", &[member]);
            self.lay_out_member(id, 0, stored, 0);
            self.out.decorate(id, Decoration::Block, &[]);
            self.descriptors.addressed.insert(stored, id);
            id
        });
        let id = self.derive(pointer, Derived::Pointer, |writer| {
            let (ty, address) =
                (writer.out.pointer_type(storage, block), writer.id(writer.function.operands(pointer)[0]));
            let id = writer.emit_raw(Spv::ConvertUToPtr, ty, &[address]);
            writer.share(id, Sharing::Ordered);
            id
        });
        let buffer = Buffer {
            variable: Variable { id, storage },
            rule: stored.rule,
            row_major: stored.row_major,
            non_uniform: false,
            alignment: (immediate >> 1) as u32,
            scattered_row: None,
        };
        let mut place = Place::new(ty, Root::Buffer(buffer));
        place.indices.push(Index::Constant(0));
        place
    }

    pub(super) fn contents(&mut self, ty: TypeId, handle: Value) -> Place {
        let Descriptor { variable, index, non_uniform, resource, .. } = self.descriptor(handle, View::Main);
        let Stored { rule, row_major, .. } = self.stored_element(resource, variable.storage);
        let mut place = Place::new(
            ty,
            Root::Buffer(Buffer { variable, rule, row_major, non_uniform, alignment: 0, scattered_row: None }),
        );
        place.indices.extend(index);
        place.indices.extend(resource.kind.is_structured().then_some(Index::Constant(0)));
        place
    }

    fn stored_element(&self, resource: ResourceType, storage: StorageClass) -> Stored {
        let rule = self.options.layout_of(resource.kind, storage != StorageClass::Uniform);
        Stored { ty: resource.element, row_major: resource.qualifiers.row_major, rule }
    }

    pub(super) fn element_stride(&mut self, handle: Value) -> Id {
        let stride = self.stride(self.stored_element(self.resource_type(handle), StorageClass::StorageBuffer));
        self.u32(stride)
    }

    /// Declares every resource but those in structs, for `-fspv-preserve-bindings`.
    pub(super) fn declare_all_resources(&mut self) {
        for (id, declaration) in self.module.resources.iter() {
            let Some(resource) = self.types.resource(declaration.ty).filter(|_| self.bindings.slot(id).is_some())
            else {
                continue;
            };
            let is_in_texture =
                declaration.vulkan.combined_image_sampler && matches!(resource.kind, ResourceKind::Sampler { .. });
            if is_in_texture || declaration.name.contains('.') {
                continue;
            }
            self.span = declaration.span;
            let source = Source::Declaration(id);
            let elements = self.types.flat_len(declaration.ty).filter(|_| self.descriptors.flattened.contains(&id));
            for element in 0..elements.unwrap_or(1) {
                let declared = self.declared(source, resource, View::Main, elements.map(|_| element));
                self.add_to_interface(declared.variable);
            }
            if has_counter_from_the_start(self.module, declaration) {
                let declared = self.declared(source, resource, View::Counter, None);
                self.add_to_interface(declared.variable);
            }
        }
    }

    fn declared(&mut self, source: Source, resource: ResourceType, view: View, element: Option<u32>) -> Declared {
        if let Some(&declared) = self.descriptors.variables.get(&(source, view, element)) {
            return declared;
        }
        let declared = match source {
            Source::Declaration(id) => self.declare_resource(id, resource, view, element),
            Source::Heap { coherent, .. } => self.declare_heap(resource, view, coherent),
        };
        self.descriptors.variables.insert((source, view, element), declared);
        if view != View::Main && (view == View::Wide || self.options.reflects) {
            let main = self.declared(source, resource, View::Main, element).variable.id;
            if view == View::Wide {
                [main, declared.variable.id].into_iter().for_each(|id| self.out.decorate(id, Decoration::Aliased, &[]));
            } else {
                self.reflect_counter(main, declared.variable.id);
            }
        }
        declared
    }

    fn declare_resource(
        &mut self,
        id: ResourceId,
        resource: ResourceType,
        view: View,
        element: Option<u32>,
    ) -> Declared {
        let declaration = &self.module.resources[id];
        let storage = match declaration.origin {
            Origin::PushConstant => StorageClass::PushConstant,
            Origin::ShaderRecord { .. } => StorageClass::ShaderRecordBufferKHR,
            _ => self.storage_class(resource),
        };
        let ty = self.descriptor_type(resource, storage, view, Some(declaration));
        let is_array = element.is_none() && self.types.innermost(declaration.ty) != declaration.ty;
        let whole = if is_array { self.descriptor_array(ty, self.types.flat_len(declaration.ty)) } else { ty };
        let name = match (view, element) {
            (View::Counter, _) => &format!("counter.var.{}", declaration.name),
            (View::Wide, _) => "",
            (_, Some(element)) => &format!("{}[{element}]", declaration.name),
            _ => &declaration.name,
        };
        let variable = self.out.variable(name, storage, whole, None);
        let slot = if view == View::Counter { self.bindings.counter(id).map(Some) } else { Ok(self.bindings.slot(id)) };
        match slot {
            Ok(Some(slot)) => {
                self.bind(variable, Slot { binding: slot.binding.wrapping_add(element.unwrap_or(0)), ..slot })
            }
            Ok(None) => {}
            Err(error) => self.report(error.message),
        }
        if resource.is_writable() && view != View::Counter {
            self.share(variable, if declaration.globally_coherent { Sharing::Coherent } else { Sharing::Ordered });
        }
        if let Some(index) = declaration.vulkan.input_attachment_index {
            self.out.decorate(variable, Decoration::InputAttachmentIndex, &[index]);
        }
        if view == View::Main {
            self.apply_decorations(variable, None, &declaration.vulkan.decorations);
        }
        if view == View::Main && self.options.reflects {
            self.reflect_resource(variable, declaration, resource);
        }
        Declared { variable: Variable { id: variable, storage }, ty }
    }

    fn declare_heap(&mut self, resource: ResourceType, view: View, coherent: bool) -> Declared {
        let (heap, name) = match (view, resource.kind) {
            (View::Counter, _) => (Heap::Counters, "counter.var.ResourceDescriptorHeap"),
            (_, ResourceKind::Sampler { .. }) => (Heap::Samplers, "SamplerDescriptorHeap"),
            _ => (Heap::Resources, "ResourceDescriptorHeap"),
        };
        let storage = self.storage_class(resource);
        let ty = self.descriptor_type(resource, storage, view, None);
        let array = self.descriptor_array(ty, None);
        let id = self.out.variable(name, storage, array, None);
        if resource.is_writable() {
            self.share(id, if coherent { Sharing::Coherent } else { Sharing::Ordered });
        }
        self.descriptors.in_heaps.push((heap, id));
        Declared { variable: Variable { id, storage }, ty }
    }

    pub(super) fn bind_heaps(&mut self) -> Result<(), Diagnostic> {
        let mut in_heaps = std::mem::take(&mut self.descriptors.in_heaps);
        in_heaps.sort_unstable();
        for (heap, variable) in in_heaps {
            let slot = self.bindings.heap(heap)?;
            self.bind(variable, slot);
        }
        Ok(())
    }

    fn bind(&mut self, variable: Id, slot: Slot) {
        self.out.decorate(variable, Decoration::DescriptorSet, &[slot.set]);
        self.out.decorate(variable, Decoration::Binding, &[slot.binding]);
    }

    pub(super) fn storage_class(&self, resource: ResourceType) -> StorageClass {
        match resource.kind {
            _ if !is_buffer(resource) => StorageClass::UniformConstant,
            ResourceKind::ConstantBuffer => StorageClass::Uniform,
            _ if self.version >= 4 => StorageClass::StorageBuffer,
            _ => StorageClass::Uniform,
        }
    }

    fn descriptor_array(&mut self, element: Id, len: Option<u32>) -> Id {
        if len.is_none() {
            self.require(Capability::RuntimeDescriptorArray);
        }
        self.array_type(element, len, None)
    }

    pub(super) fn descriptor_type(
        &mut self,
        resource: ResourceType,
        storage: StorageClass,
        view: View,
        declaration: Option<&Resource>,
    ) -> Id {
        match resource.kind {
            _ if is_buffer(resource) => {
                self.descriptors.blocks.get(&(resource, storage, view)).copied().unwrap_or_else(|| {
                    let id = self.declare_block(resource, storage, view, declaration);
                    self.descriptors.blocks.insert((resource, storage, view), id);
                    id
                })
            }
            ResourceKind::Sampler { .. } => self.out.ty(Spv::TypeSampler, &[]),
            ResourceKind::AccelerationStructure => self.acceleration_structure_type(),
            _ => {
                let image = self.image_type(resource, declaration);
                if is_combined(resource, declaration) { self.out.ty(Spv::TypeSampledImage, &[image]) } else { image }
            }
        }
    }

    fn declare_block(
        &mut self,
        resource: ResourceType,
        storage: StorageClass,
        view: View,
        declaration: Option<&Resource>,
    ) -> Id {
        let (element, name) = (self.stored_element(resource, storage), self.block_name(resource, view, declaration));
        let is_uniform = resource.kind == ResourceKind::ConstantBuffer;
        let (id, member_count) = if is_uniform || resource.kind == ResourceKind::TextureBuffer {
            (self.declare_stored_struct(element, &name), self.types.members(element.ty).len() as u32)
        } else {
            let ty = match (view, resource.kind) {
                (View::Counter, _) => TypeId::I32,
                (View::Wide, _) => TypeId::scalar(Scalar::U64),
                (_, ResourceKind::RawBuffer) => TypeId::U32,
                _ => element.ty,
            };
            let element = Stored { ty, ..element };
            let mut member = self.stored_type(element);
            if view != View::Counter {
                let stride = self.stride(element);
                member = self.array_type(member, None, Some(stride));
            }
            let id = self.out.struct_type(&name, &[member]);
            self.lay_out_member(id, 0, element, 0);
            (id, 1)
        };
        for member in (0..member_count).filter(|_| !is_uniform && !resource.is_writable()) {
            self.out.decorate_member(id, member, Decoration::NonWritable, &[]);
        }
        let is_old_storage = storage == StorageClass::Uniform && !is_uniform;
        self.out.decorate(id, if is_old_storage { Decoration::BufferBlock } else { Decoration::Block }, &[]);
        if view == View::Main && self.scalar_sizes(element.ty) & 2 != 0 {
            self.require(match storage {
                StorageClass::PushConstant => Capability::StoragePushConstant16,
                StorageClass::Uniform if is_uniform => Capability::UniformAndStorageBuffer16BitAccess,
                _ => Capability::StorageBuffer16BitAccess,
            });
        }
        id
    }
}

/// Whether a texture has its sampler in the same descriptor.
pub(super) fn is_combined(resource: ResourceType, declaration: Option<&Resource>) -> bool {
    resource.qualifiers.sampled || declaration.is_some_and(|each| each.vulkan.combined_image_sampler)
}

/// Whether Vulkan sees it as a block of memory, rather than as an opaque object.
pub(super) fn is_buffer(resource: ResourceType) -> bool {
    use ResourceKind::*;
    resource.kind.is_structured() || matches!(resource.kind, ConstantBuffer | TextureBuffer | RawBuffer)
}
