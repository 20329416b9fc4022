//! Promoted variables: pointers into them, and their loads and stores.

use std::cmp::Reverse;

use hlslc_base::define_index;
use hlslc_interface::{ResourceId, Scalar, Type, TypeId};
use hlslc_ir::{Flags, FunctionId, GlobalId, Op, Storage, Value, Values};

use super::environment::Slot;
use super::{Binding, Evaluator};

define_index! { pub(super) struct PlaceId; }

/// A variable of the source.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Home {
    Local(FunctionId, Value),
    Global(GlobalId),
}

#[derive(Clone, Copy)]
pub(super) enum Place {
    Slots(Slots),
    /// What has no slots of its own: a part of a leaf, or an element that is chosen at run time.
    Part {
        whole: PlaceId,
        index: Value,
        ty: TypeId,
    },
}

/// A variable, or a member or element of one.
#[derive(Clone, Copy)]
pub(super) struct Slots {
    pub(super) first: u32,
    pub(super) ty: TypeId,
    home: Home,
    first_of_home: u32,
    is_precise: bool,
}

/// No target that cannot index resources has more registers for them.
const MOST_CHOSEN_RESOURCES: u32 = 128;

impl Evaluator<'_> {
    pub(super) fn declare_statics(&mut self) {
        for id in self.globals.ids() {
            let ty = self.globals[id].ty;
            let binding = match self.globals[id].storage {
                Storage::Shared | Storage::Kept => {
                    let pointer = self.builder.types.pointer(ty);
                    Binding::Value(self.builder.floating(Op::Global, pointer, id.index() as u64))
                }
                Storage::Private => self.declare(Home::Global(id), ty),
                Storage::Constant(_) => {
                    let contents = self.table_contents(id);
                    let first = self.environment.allocate(contents, self.shapes.leaves(ty));
                    self.place_at(Slots { first, ty, home: Home::Global(id), first_of_home: first, is_precise: false })
                }
            };
            self.statics.push(binding);
        }
    }

    pub(super) fn declare(&mut self, home: Home, ty: TypeId) -> Binding {
        if matches!(self.builder.types[ty], Type::RayQuery { .. }) {
            return Binding::Value(self.builder.variable(ty));
        }
        let first = self.allocate(ty);
        if let Some(parts) = self.lessons.in_memory.get_mut(&home) {
            // A type is newer than its parts, so each part comes before those that lie inside it.
            parts.sort_unstable_by_key(|&(offset, ty)| (offset, Reverse(ty)));
            let mut end = 0;
            for &(offset, part) in parts.iter() {
                if offset >= end {
                    let value = self.builder.variable(part);
                    end = offset + self.shapes.leaves(part);
                    (offset..end).for_each(|at| self.environment.set(first + at, Slot { value, leaf: at - offset }));
                }
            }
        }
        let is_precise = self.builder.flags.contains(Flags::PRECISE);
        self.place_at(Slots { first, ty, home, first_of_home: first, is_precise })
    }

    /// Undefined slots for a value of type `ty`.
    pub(super) fn allocate(&mut self, ty: TypeId) -> u32 {
        let undefined = self.builder.undefined(ty);
        if let Some(tracker) = &mut self.tracker {
            tracker.forget_slots(self.environment.len());
        }
        self.environment.allocate(undefined, self.shapes.leaves(ty))
    }

    pub(super) fn access(&mut self, whole: PlaceId, index: Value) -> Binding {
        let position = self.builder.function.constant_bits(index);
        if let (Place::Slots(slots), Some(position)) = (self.places[whole], position)
            && let Some((offset, ty)) = self.shapes.part(self.builder.types, slots.ty, position)
        {
            return self.place_at(Slots { first: slots.first + offset, ty, ..slots });
        }
        let ty = self.builder.types.part(self.type_at(whole), position.unwrap_or(0) as u32);
        Binding::Place(self.places.push(Place::Part { whole, index, ty }))
    }

    pub(super) fn load(&mut self, place: PlaceId) -> Value {
        let (whole, index, ty) = match self.places[place] {
            Place::Slots(slots) => return self.read(slots.first, slots.ty),
            Place::Part { whole, index, ty } => (whole, index, ty),
        };
        let aggregate = self.load(whole);
        let whole_type = self.builder.ty(aggregate);
        let needs_memory = matches!(self.builder.types[whole_type], Type::Array { len: Some(2..), .. })
            && !self.builder.function.is_constant(index)
            && !self.builder.is_reference(aggregate)
            && !self.shapes.has_resources(whole_type)
            && !matches!(self.builder.function[aggregate].op, Op::Composite | Op::Undefined);
        if needs_memory {
            self.demote(whole);
            return self.unknown(ty);
        }
        self.index(aggregate, index)
    }

    pub(super) fn store(&mut self, place: PlaceId, value: Value) {
        let (whole, index) = match self.places[place] {
            Place::Slots(slots) => return self.write(slots.first, slots.ty, value),
            Place::Part { whole, index, .. } => (whole, index),
        };
        let ty = self.type_at(whole);
        let Some(count) = self.builder.types.part_count(ty).filter(|_| self.can_rebuild(place)) else {
            return self.demote(whole);
        };
        let old = self.load(whole);
        let new = match self.builder.function.constant_bits(index) {
            Some(position) if position < count.into() => self.builder.insert(old, position as u32, value),
            Some(_) => return,
            None => {
                let mut parts = self.builder.parts(old);
                for (position, part) in parts.iter_mut().enumerate() {
                    let is_chosen = self.index_is(index, position);
                    *part = self.select(is_chosen, value, *part);
                }
                self.builder.construct(ty, &parts)
            }
        };
        self.store(whole, new);
    }

    /// Whether a store to `place` is best made by building a new value of the slots around it.
    fn can_rebuild(&self, place: PlaceId) -> bool {
        let ty = self.slots_around(place).ty;
        match self.builder.types[ty] {
            Type::Vector(..) | Type::Matrix { .. } => true,
            _ => self.shapes.has_resources(ty) && !self.shapes.is_leaf(ty),
        }
    }

    /// An `index` instruction, unless there is a better way to read this aggregate.
    pub(super) fn index(&mut self, aggregate: Value, index: Value) -> Value {
        let ty = self.builder.ty(aggregate);
        let is_dynamic = !self.builder.function.is_constant(index) && !self.builder.is_reference(aggregate);
        // Any element will do for an index that is out of bounds, but a use of an undefined resource is an error.
        let is_outside = self
            .builder
            .function
            .constant_bits(index)
            .zip(self.builder.types.part_count(ty))
            .is_some_and(|(index, count)| index >= count.into());
        if is_outside && self.shapes.has_resources(ty) && !self.builder.is_reference(aggregate) {
            return self.builder.extract(aggregate, 0);
        }
        if !is_dynamic || !matches!(self.builder.types[ty], Type::Array { len: Some(2..), .. }) {
            let part = self.builder.index(aggregate, index);
            return self.without_resource_index(part);
        }
        if self.shapes.has_resources(ty) && !self.shapes.is_leaf(ty) {
            self.want_constant(index);
            let parts = self.builder.parts(aggregate);
            return parts.iter().enumerate().skip(1).fold(parts[0], |others, (position, &part)| {
                let is_chosen = self.index_is(index, position);
                self.select(is_chosen, part, others)
            });
        }
        let aggregate = if self.builder.function.is_constant(aggregate) { self.table_of(aggregate) } else { aggregate };
        self.builder.index(aggregate, index)
    }

    /// Where the target cannot index resources, turns a handle with an unknown index into a choice among all elements.
    pub(super) fn without_resource_index(&mut self, handle: Value) -> Value {
        let instruction = self.builder.function[handle];
        if self.indexes_resources
            || instruction.op != Op::Resource
            || !matches!(self.builder.types[instruction.ty], Type::Resource(_))
        {
            return handle;
        }
        let index = self.builder.function.operands(handle)[0];
        let count = self.builder.types.flat_len(self.resources[instruction.id::<ResourceId>()].ty);
        let is_unknown = index != Value::ABSENT && !self.builder.function.is_constant(index);
        let Some(count) = count.filter(|&count| is_unknown && count <= MOST_CHOSEN_RESOURCES) else { return handle };
        self.want_constant(index);
        (0..count).fold(handle, |others, position| {
            let (number, is_chosen) = (self.builder.u32(position), self.index_is(index, position as usize));
            let element = self.builder.emit_with(Op::Resource, instruction.ty, &[number], instruction.immediate);
            if position == 0 { element } else { self.select(is_chosen, element, others) }
        })
    }

    fn index_is(&mut self, index: Value, position: usize) -> Value {
        let scalar = self.builder.types.scalar_of(self.builder.ty(index)).unwrap_or(Scalar::U32);
        let position = self.builder.constant(scalar, position as u64);
        self.builder.test(Op::Equal, &[index, position])
    }

    /// An instruction needs a real pointer, which the next attempt will have.
    pub(super) fn take_address(&mut self, place: PlaceId) -> Value {
        self.demote(place);
        self.builder.variable(self.type_at(place))
    }

    fn demote(&mut self, place: PlaceId) {
        let slots = self.slots_around(place);
        if self.shapes.leaves(slots.ty) == 0 {
            return;
        }
        self.lessons.keep_in_memory(slots.home, slots.first - slots.first_of_home, slots.ty);
        self.has_failed = true;
        let unknown = self.unknown(slots.ty);
        self.write(slots.first, slots.ty, unknown);
    }

    /// A value that nothing folds with, for an attempt that has already failed.
    pub(super) fn unknown(&mut self, ty: TypeId) -> Value {
        let variable = self.builder.variable(ty);
        self.builder.load(variable)
    }

    pub(super) fn is_precise(&self, place: PlaceId) -> bool {
        self.slots_around(place).is_precise
    }

    pub(super) fn slots_around(&self, mut place: PlaceId) -> Slots {
        loop {
            match self.places[place] {
                Place::Slots(slots) => return slots,
                Place::Part { whole, .. } => place = whole,
            }
        }
    }

    fn type_at(&self, place: PlaceId) -> TypeId {
        match self.places[place] {
            Place::Slots(Slots { ty, .. }) | Place::Part { ty, .. } => ty,
        }
    }

    fn place_at(&mut self, slots: Slots) -> Binding {
        match self.memory_at(slots.first, slots.ty) {
            Some(pointer) => Binding::Value(pointer),
            None => Binding::Place(self.places.push(Place::Slots(slots))),
        }
    }

    /// The `variable` that holds exactly these slots.
    #[inline]
    fn memory_at(&self, first: u32, ty: TypeId) -> Option<Value> {
        let slot = (self.shapes.leaves(ty) > 0).then(|| self.environment.get(first))?;
        (self.is_in_memory(slot) && self.builder.types.pointee(self.builder.ty(slot.value)) == ty).then_some(slot.value)
    }

    #[inline]
    pub(super) fn is_in_memory(&self, slot: Slot) -> bool {
        self.builder.function[slot.value].op == Op::Variable
    }

    /// The value of type `ty` that the slots from `first` hold.
    pub(super) fn read(&mut self, first: u32, ty: TypeId) -> Value {
        if let Some(pointer) = self.memory_at(first, ty) {
            return self.builder.load(pointer);
        }
        if self.shapes.is_leaf(ty) {
            return self.read_leaf(first);
        }
        if let Some(whole) = self.undivided(first, ty) {
            return whole;
        }
        let mut parts = Values::new();
        while let Some((offset, part)) = self.shapes.part(self.builder.types, ty, parts.len() as u64) {
            parts.push(self.read(first + offset, part));
        }
        self.builder.construct(ty, &parts)
    }

    #[inline]
    pub(super) fn read_leaf(&mut self, index: u32) -> Value {
        let Slot { mut value, mut leaf } = self.environment.get(index);
        while !self.shapes.is_leaf(self.builder.ty(value)) {
            let (part, rest) = self.shapes.locate(self.builder.types, self.builder.ty(value), leaf);
            (value, leaf) = (self.builder.extract(value, part), rest);
            if self.tracker.is_some()
                && self.builder.function[value].op == Op::Load
                && self.shapes.is_leaf(self.builder.ty(value))
            {
                self.note_late_load(index, value);
            }
        }
        value
    }

    /// The aggregate that was stored to these slots, or to some around them, if none has changed since.
    fn undivided(&mut self, first: u32, ty: TypeId) -> Option<Value> {
        let count = self.shapes.leaves(ty);
        let start @ Slot { mut value, mut leaf } = (count > 0).then(|| self.environment.get(first))?;
        if self.is_in_memory(start)
            || !(1..count).all(|at| self.environment.get(first + at) == Slot { value, leaf: leaf + at })
        {
            return None;
        }
        while self.builder.ty(value) != ty || leaf != 0 {
            let outer = self.builder.ty(value);
            if self.shapes.is_leaf(outer) || self.shapes.leaves(outer) < leaf + count {
                return None;
            }
            let (part, rest) = self.shapes.locate(self.builder.types, outer, leaf);
            (value, leaf) = (self.builder.extract(value, part), rest);
        }
        Some(value)
    }

    pub(super) fn write(&mut self, first: u32, ty: TypeId, value: Value) {
        if let Some(pointer) = self.memory_at(first, ty) {
            return self.builder.store(pointer, value);
        }
        if self.shapes.is_leaf(ty) {
            return self.environment.set(first, Slot { value, leaf: 0 });
        }
        let count = self.shapes.leaves(ty);
        self.steps += count as usize / 8;
        let has_memory = || (first..first + count).any(|index| self.is_in_memory(self.environment.get(index)));
        if self.builder.function[value].op != Op::Construct && (self.lessons.in_memory.is_empty() || !has_memory()) {
            return (0..count).for_each(|leaf| self.environment.set(first + leaf, Slot { value, leaf }));
        }
        let mut position = 0;
        while let Some((offset, part_type)) = self.shapes.part(self.builder.types, ty, position.into()) {
            let part = self.builder.extract(value, position);
            self.write(first + offset, part_type, part);
            position += 1;
        }
    }
}
