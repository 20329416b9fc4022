//! Pointers, and the loads, stores and atomics through them.
//!
//! A whole path becomes one access chain, where it is used. Some places have no pointer in SPIR-V, such as a struct
//! of stage variables; those are loaded and stored part by part.

use hlslc_interface::{LayoutRule, ParameterId, Scalar, Type, TypeId};
use hlslc_ir::{AtomicOp, GlobalId, Op, Storage, Value};
use smallvec::SmallVec;
use spirv::{Capability, MemoryAccess, Op as Spv, Scope, StorageClass};

use super::buffer_types::{Loaded, MatrixForm, Stored};
use super::memory_model::{Sharing, is_group_shared};
use super::{Variable, Writer};
use crate::assembler::{Id, Words};
use crate::survey::MemberPath;

#[derive(Clone)]
pub(super) struct Place {
    pub(super) ty: TypeId,
    pub(super) root: Root,
    pub(super) indices: SmallVec<[Index; 6]>,
    /// The IR's pointer to it, under which its access chain is remembered.
    pointer: Option<Value>,
}

#[derive(Clone)]
pub(super) enum Root {
    /// Holds values in their own types.
    Plain(Variable),
    Buffer(Buffer),
    /// The members on the way choose an element of the signature, and are not among the indices.
    Stage(ParameterId, MemberPath),
    /// In NVIDIA's mesh shaders: the payload's struct and the members that choose a variable, and the flat array of
    /// indices with the number of them in a primitive.
    NvPayload(TypeId, MemberPath),
    NvIndices(Variable, u32),
}

#[derive(Clone, Copy)]
pub(super) struct Buffer {
    pub(super) variable: Variable,
    pub(super) rule: LayoutRule,
    pub(super) row_major: bool,
    pub(super) non_uniform: bool,
    /// What the source promises of a device address, or 0.
    pub(super) alignment: u32,
    /// Set for a row of a matrix that is stored by columns: its index, which must follow the column's, unless the
    /// matrix has no other row.
    pub(super) scattered_row: Option<Option<Index>>,
}

#[derive(Clone, Copy)]
pub(super) enum Index {
    Constant(u32),
    Dynamic(Id),
}

impl Place {
    pub(super) fn new(ty: TypeId, root: Root) -> Self {
        Self { ty, root, indices: SmallVec::new(), pointer: None }
    }
}

impl Buffer {
    fn stored(self, ty: TypeId) -> Stored {
        Stored { ty, row_major: self.row_major, rule: self.rule }
    }
}

impl Writer<'_> {
    pub(super) fn place(&mut self, pointer: Value) -> Place {
        let (instruction, operands) = (&self.function[pointer], self.function.operands(pointer));
        let ty = self.types.pointee(instruction.ty);
        let mut place = match instruction.op {
            Op::Access => {
                let (mut place, index) = (self.place(operands[0]), self.index_of(operands[1]));
                self.step(&mut place, index);
                place
            }
            Op::Global => Place::new(ty, Root::Plain(self.global(instruction.id()))),
            Op::Parameter => self.parameter(instruction.id()),
            Op::AtAddress => self.at_address(pointer, ty),
            Op::InlineVariable => Place::new(ty, Root::Plain(self.inline_variable(instruction.id(), ty))),
            Op::Contents => self.contents(ty, operands[0]),
            _ => Place::new(ty, Root::Plain(Variable { id: self.id(pointer), storage: StorageClass::Function })),
        };
        place.pointer = Some(pointer);
        place
    }

    pub(super) fn index_of(&mut self, value: Value) -> Index {
        match self.function.constant_bits(value) {
            Some(bits) => Index::Constant(bits as u32),
            None => Index::Dynamic(self.bits_id(value)),
        }
    }

    pub(super) fn index_id(&mut self, index: Index) -> Id {
        match index {
            Index::Constant(number) => self.u32(number),
            Index::Dynamic(id) => id,
        }
    }

    pub(super) fn step(&self, place: &mut Place, index: Index) {
        let (whole, number) = (place.ty, if let Index::Constant(number) = index { number } else { 0 });
        (place.ty, place.pointer) = (self.types.part(whole, number), None);
        let own_index = Some(index).filter(|_| !self.is_single_row(whole));
        match (&mut place.root, self.types[whole]) {
            (Root::Stage(_, members), Type::Struct(_)) => members.push(number),
            (Root::NvPayload(_, members), Type::Struct(_)) if place.indices.is_empty() => members.push(number),
            (Root::Buffer(buffer), Type::Struct(_)) => {
                buffer.row_major = self.stored_part(buffer.stored(whole), number).row_major;
                place.indices.push(index);
            }
            (Root::Buffer(buffer), Type::Matrix { scalar, rows, columns })
                if buffer.stored(whole).matrix_form(scalar, rows, columns) == MatrixForm::ArrayOfColumns =>
            {
                buffer.scattered_row = Some(own_index);
            }
            (Root::Buffer(buffer), Type::Vector(..)) => {
                place.indices.push(index);
                place.indices.extend(buffer.scattered_row.take().flatten());
            }
            _ => place.indices.extend(own_index),
        }
    }

    /// SPIR-V's pointer for one of the IR's that does not lead to a stage variable.
    pub(super) fn pointer(&mut self, pointer: Value) -> Id {
        let place = self.place(pointer);
        self.address(&place)
    }

    pub(super) fn address(&mut self, place: &Place) -> Id {
        if let Some(id) = place.pointer.and_then(|pointer| self.in_scope(self.body.values[pointer])) {
            return id;
        }
        let (variable, pointee) = match place.root {
            Root::Plain(variable) => (variable, self.ty(place.ty)),
            Root::Buffer(buffer) => (buffer.variable, self.stored_type(buffer.stored(place.ty))),
            Root::NvPayload(payload, ref members) => (self.nv_payload_member(payload, members), self.ty(place.ty)),
            Root::NvIndices(variable, corners) => {
                let index = self.flat_index(0, &place.indices, &[0, corners]);
                let (pointee, index) = (self.ty(TypeId::U32), self.index_id(index));
                return self.access_chain(variable, pointee, &[index]);
            }
            Root::Stage(..) => return self.fail("a shader's input or output cannot be used in place here"),
        };
        let indices: Words = place.indices.iter().map(|&index| self.index_id(index)).collect();
        let id = self.access_chain(variable, pointee, &indices);
        if matches!(place.root, Root::Buffer(Buffer { non_uniform: true, .. })) {
            self.mark_non_uniform(id);
        }
        if let Some(pointer) = place.pointer {
            self.define(pointer, id);
        }
        id
    }

    pub(super) fn access_chain(&mut self, variable: Variable, pointee: Id, indices: &[Id]) -> Id {
        self.add_to_interface(variable);
        if indices.is_empty() {
            return variable.id;
        }
        let (ty, id) = (self.out.pointer_type(variable.storage, pointee), self.out.fresh_id());
        self.body.code.push_parts(Spv::AccessChain, &[ty, id, variable.id], indices);
        id
    }

    pub(super) fn load(&mut self, value: Value, pointer: Value) {
        let place = self.place(pointer);
        match place.root {
            Root::Buffer(buffer) if self.types.scalar_of(place.ty).is_none() && !self.has_no_pointer(&place) => {
                let loaded = self.load_stored(&place, buffer);
                self.body.loaded.insert(value, loaded);
            }
            _ => {
                let id = self.load_place(&place);
                self.define(value, id);
            }
        }
    }

    pub(super) fn load_place(&mut self, place: &Place) -> Id {
        if self.has_no_pointer(place) {
            let count = self.parts_to_write(place.ty);
            let load_part = |index| {
                let part = self.part_of(place, index);
                self.load_place(&part)
            };
            let parts: Words = (0..count).map(load_part).collect();
            return if self.is_single_row(place.ty) {
                parts[0]
            } else {
                self.emit(Spv::CompositeConstruct, place.ty, &parts)
            };
        }
        match place.root {
            Root::Plain(_) | Root::NvPayload(..) | Root::NvIndices(..) => {
                let words = self.access_operands(place, None);
                self.emit(Spv::Load, place.ty, &words)
            }
            Root::Buffer(buffer) => {
                let Loaded { id, stored } = self.load_stored(place, buffer);
                self.unpack(id, stored)
            }
            Root::Stage(..) => self.load_stage(place),
        }
    }

    fn load_stored(&mut self, place: &Place, buffer: Buffer) -> Loaded {
        let stored = buffer.stored(place.ty);
        let (ty, words) = (self.stored_type(stored), self.access_operands(place, None));
        Loaded { id: self.emit_raw(Spv::Load, ty, &words), stored }
    }

    /// Of a load from `place`, or of a store of `value` to it.
    fn access_operands(&mut self, place: &Place, value: Option<Id>) -> Words {
        let words: Words = [self.address(place)].into_iter().chain(value).collect();
        match place.root {
            Root::Buffer(Buffer { variable, alignment, .. })
                if variable.storage == StorageClass::PhysicalStorageBuffer =>
            {
                let promised = if place.indices.len() == 1 { alignment } else { 0 };
                let widest_scalar = 1 << self.scalar_sizes(place.ty).max(1).ilog2();
                let sharing = self.with_access(&[], variable, value.is_some()).pop().unwrap_or(0);
                words.into_iter().chain([sharing | MemoryAccess::ALIGNED.bits(), promised.max(widest_scalar)]).collect()
            }
            Root::Plain(variable) | Root::Buffer(Buffer { variable, .. }) => {
                self.with_access(&words, variable, value.is_some())
            }
            _ => words,
        }
    }

    pub(super) fn store(&mut self, pointer: Value, value: Value) {
        let place = self.place(pointer);
        self.store_value(&place, value);
    }

    fn store_value(&mut self, place: &Place, value: Value) {
        let op = self.function[value].op;
        if op == Op::Undefined {
            return;
        }
        if self.has_no_pointer(place) && matches!(op, Op::Construct | Op::Composite) {
            for (&part, index) in self.function.operands(value).iter().zip(0..) {
                self.store_value(&self.part_of(place, index), part);
            }
        } else if let (Root::Buffer(buffer), Some(&loaded)) = (&place.root, self.body.loaded.get(&value))
            && buffer.stored(place.ty) == loaded.stored
        {
            let words = self.access_operands(place, Some(loaded.id));
            self.emit_void(Spv::Store, &words);
        } else {
            let id = self.id(value);
            self.store_place(place, id);
        }
    }

    pub(super) fn store_place(&mut self, place: &Place, mut id: Id) {
        if self.has_no_pointer(place) {
            for index in 0..self.parts_to_write(place.ty) {
                let part = self.part_of(place, index);
                let id = if self.is_single_row(place.ty) {
                    id
                } else {
                    self.emit(Spv::CompositeExtract, part.ty, &[id, index])
                };
                self.store_place(&part, id);
            }
            return;
        }
        match place.root {
            Root::Plain(_) | Root::NvPayload(..) | Root::NvIndices(..) => {}
            Root::Buffer(buffer) => id = self.pack(id, buffer.stored(place.ty)),
            Root::Stage(..) => return self.store_stage(place, id),
        }
        let words = self.access_operands(place, Some(id));
        self.emit_void(Spv::Store, &words);
    }

    pub(super) fn part_of(&self, place: &Place, index: u32) -> Place {
        let mut part = place.clone();
        self.step(&mut part, Index::Constant(index));
        part
    }

    fn has_no_pointer(&self, place: &Place) -> bool {
        match &place.root {
            Root::Plain(_) => false,
            // A block has a type of its own, which is not the one that its struct has as a member.
            Root::Buffer(buffer) => buffer.scattered_row.is_some() || self.is_block(place),
            Root::Stage(..) => self.is_split_stage(place),
            Root::NvPayload(..) => self.is_split_nv_payload(place),
            Root::NvIndices(..) => self.types.part_count(place.ty).is_some(),
        }
    }

    fn is_block(&self, place: &Place) -> bool {
        place.pointer.is_some_and(|pointer| self.function[pointer].op == Op::Contents)
    }

    pub(super) fn global(&mut self, which: GlobalId) -> Variable {
        if let Some(&variable) = self.globals.get(&which) {
            return variable;
        }
        let global = &self.module.globals[which];
        let (storage, initial) = match &global.storage {
            Storage::Private => (StorageClass::Private, None),
            Storage::Kept => (StorageClass::Private, Some(self.constant_from_scalars(global.ty, &mut [].iter()))),
            Storage::Shared if self.body.survey.mesh_payload == Some(which) && !self.uses_nv_mesh() => {
                (StorageClass::TaskPayloadWorkgroupEXT, None)
            }
            Storage::Shared => (StorageClass::Workgroup, None),
            Storage::Constant(bits) => {
                (StorageClass::Private, Some(self.constant_from_scalars(global.ty, &mut bits.iter())))
            }
        };
        if storage == StorageClass::Workgroup && !self.entry.stage.has_thread_groups() && self.entry.point.is_some() {
            self.report(format!("a {} shader cannot use the group-shared '{}'", self.entry.stage.name(), global.name));
        }
        let ty = self.ty(global.ty);
        let variable = Variable { id: self.out.variable(&global.name, storage, ty, initial), storage };
        if storage == StorageClass::Workgroup {
            self.share(variable.id, Sharing::Ordered);
        }
        self.globals.insert(which, variable);
        variable
    }

    /// A variable that holds `constant` from the start.
    pub(super) fn constant_table(&mut self, ty: Id, constant: Id) -> Variable {
        let storage = StorageClass::Private;
        let id = *self.tables.entry(constant).or_insert_with(|| self.out.variable("", storage, ty, Some(constant)));
        Variable { id, storage }
    }

    pub(super) fn memory_atomic(&mut self, op: AtomicOp, operands: &[Value]) -> Id {
        let place = self.place(operands[0]);
        let scope = match place.root {
            Root::Plain(variable) if is_group_shared(variable.storage) => Scope::Workgroup,
            Root::Buffer(_) => self.device_scope(),
            _ => return self.fail("an atomic operation needs group-shared memory or a writable resource"),
        };
        let pointer = self.address(&place);
        self.atomic(op, pointer, self.shape(place.ty).0.in_memory(), scope, [operands[1], operands[2]])
    }

    /// `pointee` is as wide as the value, but need not have its type.
    pub(super) fn atomic(
        &mut self,
        op: AtomicOp,
        pointer: Id,
        pointee: Scalar,
        scope: Scope,
        [value, comparand]: [Value; 2],
    ) -> Id {
        let scalar = self.scalar_of(value);
        if pointee.is_float() && op != AtomicOp::Exchange {
            return self.fail("Vulkan can only exchange floats atomically; use an integer or a raw buffer");
        }
        if pointee.size() == 8 {
            self.require(Capability::Int64Atomics);
        }
        let relaxed = self.u32(0);
        let mut words = Words::from_slice(&[pointer, self.u32(scope as u32), relaxed]);
        words.extend(comparand.present().map(|_| relaxed));
        for operand in [value].into_iter().chain(comparand.present()) {
            let id = self.id(operand);
            words.push(self.bitcast(id, scalar, pointee, 1));
        }
        let op = match (op, scalar.is_signed()) {
            (AtomicOp::Add, _) => Spv::AtomicIAdd,
            (AtomicOp::And, _) => Spv::AtomicAnd,
            (AtomicOp::Or, _) => Spv::AtomicOr,
            (AtomicOp::Xor, _) => Spv::AtomicXor,
            (AtomicOp::Min, true) => Spv::AtomicSMin,
            (AtomicOp::Min, false) => Spv::AtomicUMin,
            (AtomicOp::Max, true) => Spv::AtomicSMax,
            (AtomicOp::Max, false) => Spv::AtomicUMax,
            (AtomicOp::Exchange, _) => Spv::AtomicExchange,
            (AtomicOp::CompareExchange, _) => Spv::AtomicCompareExchange,
        };
        let old = self.emit(op, TypeId::scalar(pointee), &words);
        self.bitcast(old, pointee, scalar, 1)
    }
}
