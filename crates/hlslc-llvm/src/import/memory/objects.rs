//! What pointers point into.

use hlslc_base::{HashMap, HashSet, IndexVec, define_index};
use hlslc_interface::{ResourceId, TypeId as IrType, Types};
use hlslc_ir::{self as ir, Op, Value};

use super::inference::{Use, infer};
use super::offset::Congruence;
use super::shape::{ShapeId, Shapes};
use super::{Pointer, Reach};
use crate::import::control::ActivationId;
use crate::import::{Datum, Importer};
use crate::model::{FunctionId, GlobalId, Type, TypeId, ValueId};
use crate::{Error, Result, fail};

const MAX_SIZE: u64 = 1 << 20;
/// No object has a lower address. Rust gives one to each empty slice.
const NULL_PAGE_BYTES: u64 = 4096;
const SHARED_ADDRESS_SPACE: u32 = 3;

define_index! {
    /// It is the same in every attempt.
    pub(super) struct ObjectId;
}

pub(super) const NULL: ObjectId = ObjectId::new(0);
/// What a pointer leads to if it is loaded from where there is only a number.
pub(super) const NUMBER: ObjectId = ObjectId::new(1);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Origin {
    Function(FunctionId),
    Global(GlobalId),
    Shared(GlobalId),
    Local(ActivationId, ValueId),
    Resource(ResourceId, Option<u32>, Option<ShapeId>),
    Heap(IrType, u64),
    Floating(Op, u64, ShapeId),
    /// An instruction, and how many objects it has made before.
    Site(ActivationId, usize, u32),
}

pub(super) enum Object {
    Null,
    Function(FunctionId),
    /// Following a pointer to it is this error.
    Broken(Error),
    Owned(Box<Owned>),
    /// Its contents, or one member of them.
    Resource {
        id: ResourceId,
        member: Option<u32>,
        shape: Option<ShapeId>,
    },
    /// The resources of one type in a descriptor heap, with the immediate of `heap_resource`.
    Heap(IrType, u64),
    /// What an IR pointer points to.
    Typed {
        floating: Option<(Op, u64)>,
        shape: ShapeId,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Storage {
    Private,
    Shared,
    Constant,
}

/// Memory that only the module's code sees.
pub(super) struct Owned {
    pub(super) size: u32,
    pub(super) storage: Storage,
    pub(super) global: Option<GlobalId>,
    /// Its initializer has been read into the layers.
    pub(super) is_painted: bool,
    pub(super) layers: [Contents; 4],
    /// The pointers that are stored in it, by their places.
    pub(super) held: HashMap<Congruence, Reach>,
}

/// A pointer's own bytes hold only a number for its address. What it takes to follow it is kept at the same offset of
/// three further layers, which exist only as far as something reads them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Layer {
    Data,
    Tag,
    Index,
    Offset,
}

impl Layer {
    pub(super) const OF_POINTERS: [Layer; 3] = [Layer::Tag, Layer::Index, Layer::Offset];
}

#[derive(Default)]
pub(super) struct Contents {
    pub(super) uses: HashSet<Use>,
    /// How many of them the shape is inferred from.
    settled_uses: usize,
    pub(super) shape: Option<ShapeId>,
    /// Its first bytes. Empty if they are undefined.
    pub(super) image: Vec<u8>,
    pub(super) global: Option<(ir::GlobalId, ShapeId)>,
}

pub(in crate::import) struct Memory {
    pub(super) objects: IndexVec<ObjectId, Object>,
    origins: HashMap<Origin, ObjectId>,
    pub(super) shapes: Shapes,
}

/// The IR pointers to objects, in the function that is being emitted.
#[derive(Default)]
pub(in crate::import) struct Roots {
    pub(super) pointers: HashMap<(ObjectId, Layer), Value>,
    pub(super) addresses: HashMap<super::addresses::Words, Pointer>,
    made_at: HashMap<(ActivationId, usize), u32>,
}

impl Default for Memory {
    fn default() -> Self {
        let number =
            Error::new("this follows a pointer that was stored as a number, which logical addressing cannot do");
        Self {
            objects: vec![Object::Null, Object::Broken(number)].into(),
            origins: HashMap::default(),
            shapes: Shapes::default(),
        }
    }
}

impl Memory {
    pub(in crate::import) fn settle_shapes(&mut self, types: &mut Types) {
        for object in self.objects.values_mut() {
            let Object::Owned(owned) = object else { continue };
            for layer in owned.layers.iter_mut().filter(|layer| layer.settled_uses != layer.uses.len()) {
                let uses: Vec<_> = layer.uses.iter().copied().collect();
                layer.shape = infer(&mut self.shapes, types, &uses, owned.size, owned.storage == Storage::Shared);
                layer.settled_uses = uses.len();
            }
        }
    }

    pub(in crate::import) fn forget_uses(&mut self) {
        for object in self.objects.values_mut() {
            let Object::Owned(owned) = object else { continue };
            for layer in &mut owned.layers {
                (layer.uses, layer.settled_uses, layer.shape) = Default::default();
            }
        }
    }

    pub(super) fn owned(&mut self, object: ObjectId) -> Option<&mut Owned> {
        if let Object::Owned(owned) = &mut self.objects[object] { Some(owned) } else { None }
    }
}

impl Importer<'_> {
    /// A resource's handle, and its contents. A structured or constant buffer's have `shape`, which is that of what
    /// `contents` points to, and a typed buffer's elements have it. `index` is needed for an array of resources.
    pub fn resource_pointer(&mut self, id: ResourceId, index: Option<Value>, shape: Option<ShapeId>) -> Pointer {
        Pointer {
            index,
            ..self.object(Origin::Resource(id, None, shape), Object::Resource { id, member: None, shape })
        }
    }

    /// The handle of a resource in a descriptor heap.
    pub fn heap_pointer(&mut self, ty: IrType, coherence: u64, index: Value) -> Pointer {
        Pointer { index: Some(index), ..self.object(Origin::Heap(ty, coherence), Object::Heap(ty, coherence)) }
    }

    /// Whether the handle may be one from a heap whose type is still `VOID`, and if so which of its targets that is.
    pub fn untyped_target(&self, pointer: &Pointer) -> Option<usize> {
        let is_untyped = |&target| matches!(self.lessons.memory.objects[target], Object::Heap(IrType::VOID, _));
        pointer.targets.iter().position(is_untyped)
    }

    /// `pointer`, with a type for its target at `position`.
    pub fn with_heap_type(&mut self, pointer: &Pointer, position: usize, ty: IrType, coherence: u64) -> Pointer {
        let new = self.object(Origin::Heap(ty, coherence), Object::Heap(ty, coherence)).targets[0];
        let mut targets = pointer.targets.clone();
        let old = std::mem::replace(&mut targets[position], new);
        targets.sort_unstable();
        targets.dedup();
        let tag = pointer.tag.filter(|_| targets.len() > 1).map(|tag| {
            let (is_old, new) = (self.with_word(Op::Equal, tag, old.index() as u32), self.u32(new.index() as u32));
            self.select(is_old, new, tag)
        });
        Pointer { targets, tag, ..pointer.clone() }
    }

    /// A member of a constant buffer, as an object of its own.
    pub fn member_pointer(&mut self, id: ResourceId, member: u32, shape: ShapeId) -> Pointer {
        let (member, shape) = (Some(member), Some(shape));
        self.object(Origin::Resource(id, member, shape), Object::Resource { id, member, shape })
    }

    /// What an IR pointer points to, which keeps its type.
    pub fn typed_pointer(&mut self, pointer: Value, shape: ShapeId) -> Pointer {
        let ir::Instruction { op, immediate, .. } = self.function[pointer];
        let floating = matches!(op, Op::Global | Op::Parameter).then_some((op, immediate));
        let origin = if floating.is_some() { Origin::Floating(op, immediate, shape) } else { self.site() };
        let typed = self.object(origin, Object::Null);
        self.lessons.memory.objects[typed.targets[0]] = Object::Typed { floating, shape };
        self.roots.pointers.insert((typed.targets[0], Layer::Data), pointer);
        typed
    }

    /// New memory of the thread's own.
    pub fn temporary(&mut self, size: u32) -> Result<Pointer> {
        let origin = self.site();
        self.owned_object(origin, size.into(), Storage::Private, None)
    }

    /// Memory that the group shares, for the conventions' own use. It is the same for the same `global`.
    pub fn shared_pointer(&mut self, global: GlobalId, size: u32) -> Result<Pointer> {
        self.owned_object(Origin::Shared(global), size.into(), Storage::Shared, None)
    }

    /// The IR's handle for a pointer from [`resource_pointer`](Self::resource_pointer).
    pub fn handle(&mut self, pointer: &Pointer) -> Result<Value> {
        let mut chosen = None;
        for &target in &pointer.targets {
            let handle = match self.lessons.memory.objects[target] {
                Object::Resource { id, .. } => self.handle_of(id, pointer),
                Object::Heap(IrType::VOID, _) => fail!("a handle from a heap is used before it is given a type"),
                Object::Heap(ty, coherence) => {
                    let index = self.index_in_array(pointer);
                    self.emit_with(Op::HeapResource, ty, &[index], coherence)
                }
                _ => continue,
            };
            if chosen.is_some_and(|others| self.ty(others) != self.ty(handle)) {
                fail!("this chooses between resources of different types");
            }
            let tag = self.tag_of(pointer);
            let is_chosen = self.with_word(Op::Equal, tag, target.index() as u32);
            chosen = Some(chosen.map_or(handle, |others| self.select(is_chosen, handle, others)));
        }
        chosen.ok_or_else(|| Error::new("this uses a resource that was never assigned"))
    }

    /// The resources that a pointer may be the handle of.
    pub fn resources_behind(&self, pointer: &Pointer) -> Vec<ResourceId> {
        let resource = |&target| {
            if let Object::Resource { id, .. } = self.lessons.memory.objects[target] { Some(id) } else { None }
        };
        pointer.targets.iter().filter_map(resource).collect()
    }

    /// The global that a pointer is sure to point to the start of, if the conventions have not claimed it.
    pub fn global_behind(&self, pointer: &Pointer) -> Option<GlobalId> {
        match (&pointer.targets[..], pointer.offset.congruence() == Congruence::default()) {
            (&[target], true) if let Object::Owned(owned) = &self.lessons.memory.objects[target] => owned.global,
            _ => None,
        }
    }

    pub(super) fn handle_of(&mut self, id: ResourceId, pointer: &Pointer) -> Value {
        let declared = self.module.resources[id].ty;
        let ty = self.types.innermost(declared);
        let index = if ty == declared { Value::ABSENT } else { self.index_in_array(pointer) };
        self.emit_with(Op::Resource, ty, &[index], id.index() as u64)
    }

    pub(in crate::import) fn function_pointer(&mut self, function: FunctionId) -> Pointer {
        self.object(Origin::Function(function), Object::Function(function))
    }

    pub(in crate::import) fn function_behind(&mut self, callee: &Datum) -> Result<FunctionId> {
        match self.pointer_of(callee)?.targets[..] {
            [target] if let Object::Function(function) = self.lessons.memory.objects[target] => Ok(function),
            _ => fail!("a shader cannot call through a pointer that is chosen at run time"),
        }
    }

    pub fn global_pointer(&mut self, id: GlobalId) -> Result<Pointer> {
        let (source, conventions) = (self.source, self.conventions);
        if let Some(pointer) = conventions.global(self, id)? {
            return Ok(pointer);
        }
        let global = &source.globals[id];
        let storage = match source.types[source.type_of(global.value)] {
            Type::Pointer { address_space: SHARED_ADDRESS_SPACE, .. } => Storage::Shared,
            _ if global.initializer.is_none() => {
                let error = Error::new(format!("the variable '{}' is not defined", source.name_of(global.value)));
                return Ok(self.object(Origin::Global(id), Object::Broken(error)));
            }
            _ if global.is_constant => Storage::Constant,
            _ => Storage::Private,
        };
        self.owned_object(Origin::Global(id), self.sizes.size(global.ty)?.into(), storage, Some(id))
    }

    pub(in crate::import) fn allocate(
        &mut self,
        variable: ValueId,
        ty: TypeId,
        count: Option<ValueId>,
    ) -> Result<Datum> {
        let Some(count) = count.map_or(Some(1), |count| self.source.integer(count)) else {
            fail!("a shader cannot allocate memory of a size that is not constant");
        };
        let size = count.saturating_mul(self.sizes.size(ty)?.into());
        self.owned_object(Origin::Local(self.activation.id, variable), size, Storage::Private, None).map(Datum::from)
    }

    /// What a `byval` parameter is.
    pub(in crate::import) fn private_copy(
        &mut self,
        parameter: ValueId,
        ty: TypeId,
        argument: &Datum,
    ) -> Result<Datum> {
        let (copy, size) = (self.allocate(parameter, ty, None)?, self.sizes.size(ty)?);
        let (to, from, size) = (self.pointer_of(&copy)?, self.pointer_of(argument)?, self.u32(size));
        self.copy(&to, &from, size, false);
        Ok(copy)
    }

    /// A pointer from an integer. It can be compared, as languages do with their marks for "nothing", but not followed.
    pub(in crate::import) fn forge(&mut self, words: &[Value]) -> Pointer {
        let error = self.placed(Error::new("an integer is cast to a pointer, which logical addressing cannot follow"));
        let base = if self.function.constant_bits(words[0]).is_some_and(|address| address < NULL_PAGE_BYTES) {
            Pointer::null()
        } else {
            let origin = self.site();
            self.object(origin, Object::Broken(error))
        };
        self.advanced(&base, words[0], 1)
    }

    pub(super) fn root_pointer(&mut self, object: ObjectId, floating: Option<(Op, u64)>, ty: IrType) -> Option<Value> {
        let pointer = self.types.pointer(ty);
        let known = self.roots.pointers.get(&(object, Layer::Data)).copied().filter(|&value| self.is_in_scope(value));
        known.or_else(|| floating.map(|(op, immediate)| self.floating(op, pointer, immediate)))
    }

    fn site(&mut self) -> Origin {
        let place = (self.activation.id, self.current.map_or(0, |instruction| std::ptr::from_ref(instruction).addr()));
        let count = self.roots.made_at.entry(place).or_default();
        *count += 1;
        Origin::Site(place.0, place.1, *count)
    }

    fn owned_object(
        &mut self,
        origin: Origin,
        size: u64,
        storage: Storage,
        global: Option<GlobalId>,
    ) -> Result<Pointer> {
        if size > MAX_SIZE {
            fail!("a variable has more than {MAX_SIZE} bytes, which is too large for a shader");
        }
        if let Some(&known) = self.lessons.memory.origins.get(&origin) {
            return Ok(Pointer::to(known));
        }
        let (layers, held) = Default::default();
        let owned = Owned { size: size as u32, storage, global, is_painted: global.is_none(), layers, held };
        Ok(self.object(origin, Object::Owned(Box::new(owned))))
    }

    fn object(&mut self, origin: Origin, object: Object) -> Pointer {
        let Memory { objects, origins, .. } = &mut self.lessons.memory;
        Pointer::to(*origins.entry(origin).or_insert_with(|| objects.push(object)))
    }
}
