//! Getting a value's id, and building and taking apart aggregates.
//!
//! Extractions, splats, structs and changes of signedness are written only when something asks for their id. Often
//! nothing does: a chain of extractions is one instruction, lanes that go straight into a vector are a shuffle, a
//! product needs no splat, an output is stored member by member, and most instructions take either kind of integer.

use hlslc_interface::{Scalar, Type, TypeId};
use hlslc_ir::{Op, Value};
use smallvec::SmallVec;
use spirv::{Op as Spv, StorageClass};

use super::buffer_types::Loaded;
use super::{Derived, Known, Variable, Writer};
use crate::assembler::{Id, Words};

/// The lane of a shuffle that may hold anything. Not every driver takes SPIR-V's own value for that.
const ANY_LANE: u32 = 0;
/// Writing on demand recurses this deep at most.
const MAX_DEFERRED_DEPTH: u8 = 16;

impl Writer<'_> {
    #[inline]
    pub(super) fn id(&mut self, value: Value) -> Id {
        self.in_scope(self.body.values[value]).unwrap_or_else(|| self.write_on_demand(value))
    }

    pub(super) fn ids(&mut self, values: &[Value]) -> Words {
        values.iter().map(|&value| self.id(value)).collect()
    }

    /// Whether to wait with `value` until something asks for it.
    pub(super) fn defer(&mut self, value: Value) -> bool {
        let is_worthwhile = match self.function[value].op {
            Op::Extract => true,
            Op::Insert => self.inserts_a_run(value),
            Op::Convert | Op::Bitcast => self.without_sign_change(value) != value,
            _ => matches!(self.types[self.ty_of(value)], Type::Struct(_)) || self.splat_of(value).is_some(),
        };
        let depths = self.function.operands(value).iter().map(|&operand| self.body.deferred_depths[operand]);
        let Some(depth) = is_worthwhile.then(|| depths.max().unwrap_or(0)).filter(|&depth| depth < MAX_DEFERRED_DEPTH)
        else {
            return false;
        };
        self.body.deferred_depths[value] = depth + 1;
        true
    }

    fn write_on_demand(&mut self, value: Value) -> Id {
        let (instruction, operands) = (&self.function[value], self.function.operands(value));
        let ty = instruction.ty;
        let (id, scope) = match instruction.op {
            Op::Constant => (self.constant(self.shape(ty).0, instruction.immediate), 0),
            Op::Undefined => (self.undefined(ty), 0),
            Op::Specialization => (self.specialization(instruction.id()), 0),
            Op::Composite => {
                let parts = self.ids(operands);
                (self.constant_composite(ty, &parts), 0)
            }
            Op::Construct => (self.construct(ty, operands), self.body.scope),
            Op::Swizzle => {
                let vector = self.id(operands[0]);
                (self.swizzle(vector, ty, instruction.immediate), self.body.scope)
            }
            Op::Convert | Op::Bitcast => {
                let (source, (scalar, lanes)) = (self.without_sign_change(value), self.shape(ty));
                let id = self.id(source);
                (self.bitcast(id, self.scalar_of(source), scalar, lanes), self.body.scope)
            }
            Op::Insert => (self.shuffle_in(value), self.body.scope),
            Op::Extract => (self.extract(value), self.body.scope),
            _ => match self.body.loaded.get(&value) {
                Some(&Loaded { id, stored }) => (self.unpack(id, stored), self.body.scope),
                None => (self.unresolved_resource(), 0),
            },
        };
        self.body.values[value] = Known { id, scope };
        id
    }

    /// The id of an integer, for an instruction that takes it signed or unsigned alike.
    pub(super) fn bits_id(&mut self, value: Value) -> Id {
        self.id(self.without_sign_change(value))
    }

    fn without_sign_change(&self, mut value: Value) -> Value {
        let is_word = |value| matches!(self.scalar_of(value), Scalar::I32 | Scalar::U32);
        while matches!(self.function[value].op, Op::Convert | Op::Bitcast)
            && is_word(value)
            && is_word(self.function.operands(value)[0])
        {
            value = self.function.operands(value)[0];
        }
        value
    }

    /// If `value` is a vector with the same scalar in every lane, a value and the lane of it that holds that scalar.
    pub(super) fn splat_of(&self, value: Value) -> Option<(Value, u32)> {
        let (instruction, operands) = (&self.function[value], self.function.operands(value));
        let lanes = self.shape(instruction.ty).1 as usize;
        match instruction.op {
            Op::Construct | Op::Composite if lanes > 1 => {
                operands.iter().all(|&lane| lane == operands[0]).then(|| (operands[0], 0))
            }
            Op::Swizzle => {
                let pattern = instruction.immediate.to_le_bytes();
                pattern[..lanes].iter().all(|&lane| lane == pattern[0]).then(|| (operands[0], pattern[0].into()))
            }
            _ => None,
        }
    }

    pub(super) fn construct(&mut self, ty: TypeId, parts: &[Value]) -> Id {
        if self.is_single_row(ty) {
            return self.id(parts[0]);
        }
        if self.types.lanes(ty) == 1 {
            let parts = self.ids(parts);
            return self.emit(Spv::CompositeConstruct, ty, &parts);
        }
        if let Some(id) = self.shuffle_lanes(ty, parts) {
            return id;
        }
        // A vector's parts may be whole vectors.
        let (mut words, mut rest) = (Words::new(), parts);
        while let Some(&first) = rest.first() {
            let whole = self.lane_source(first).map(|(vector, _)| (vector, self.types.lanes(self.ty_of(vector))));
            let whole = whole.filter(|&(vector, lanes)| {
                (0..lanes).all(|lane| {
                    rest.get(lane as usize).and_then(|&part| self.lane_source(part)) == Some((vector, lane))
                })
            });
            let (part, lanes) = whole.unwrap_or((first, 1));
            words.push(self.id(part));
            rest = &rest[lanes as usize..];
        }
        self.emit(Spv::CompositeConstruct, ty, &words)
    }

    /// The vector and lane that `value` is extracted from.
    fn lane_source(&self, value: Value) -> Option<(Value, u32)> {
        let instruction = &self.function[value];
        let vector = *self.function.operands(value).first().filter(|_| instruction.op == Op::Extract)?;
        (self.types.lanes(self.ty_of(vector)) > 1).then_some((vector, instruction.immediate as u32))
    }

    /// Builds a vector with one shuffle, if its lanes come from two vectors, or from one vector and constants.
    fn shuffle_lanes(&mut self, ty: TypeId, parts: &[Value]) -> Option<Id> {
        let first = parts.iter().find_map(|&part| self.lane_source(part))?.0;
        let first_lanes = self.types.lanes(self.ty_of(first));
        let (mut second, mut constants, mut words) = (None, SmallVec::<[Value; 4]>::new(), Words::from_slice(&[0, 0]));
        for &part in parts {
            words.push(match (self.lane_source(part), self.function[part].op) {
                (Some((vector, lane)), _) if vector == first => lane,
                (Some((vector, lane)), _) if *second.get_or_insert(vector) == vector => first_lanes + lane,
                (None, Op::Undefined) => ANY_LANE,
                (None, Op::Constant) => {
                    constants.push(part);
                    first_lanes + constants.len() as u32 - 1
                }
                _ => return None,
            });
        }
        words[1] = match (second, constants.last()) {
            (Some(_), Some(_)) => return None,
            (None, Some(&last)) => {
                constants.resize(parts.len(), last);
                let constants = self.ids(&constants);
                self.constant_composite(ty, &constants)
            }
            _ => self.id(second.unwrap_or(first)),
        };
        words[0] = self.id(first);
        Some(self.emit(Spv::VectorShuffle, ty, &words))
    }

    pub(super) fn extract(&mut self, value: Value) -> Id {
        let (mut whole, mut path) = (value, Words::new());
        while self.function[whole].op == Op::Extract && self.in_scope(self.body.values[whole]).is_none() {
            path.push(self.function[whole].immediate as u32);
            whole = self.function.operands(whole)[0];
        }
        let (mut id, mut ty) = (0, self.ty_of(whole));
        if let Some(&Loaded { id: loaded, mut stored }) = self.body.loaded.get(&whole) {
            let mut words = Words::from_slice(&[loaded]);
            while matches!(self.types[stored.ty], Type::Array { .. } | Type::Struct(_))
                && let Some(part) = path.pop()
            {
                words.push(part);
                stored = self.stored_part(stored, part);
            }
            if words.len() > 1 {
                let part_type = self.stored_type(stored);
                let part = self.emit_raw(Spv::CompositeExtract, part_type, &words);
                (id, ty) = (self.unpack(part, stored), stored.ty);
            }
        }
        let mut words = Words::from_slice(&[if id == 0 { self.id(whole) } else { id }]);
        for &part in path.iter().rev() {
            words.extend((!self.is_single_row(ty)).then_some(part));
            ty = self.types.part(ty, part);
        }
        if words.len() == 1 { words[0] } else { self.emit(Spv::CompositeExtract, ty, &words) }
    }

    /// Whether an `insert` takes a lane of a vector, and any deferred ones before it take theirs from the same.
    fn inserts_a_run(&self, value: Value) -> bool {
        let source = |value| self.lane_source(self.function.operands(value)[1]).map(|(vector, _)| vector);
        let before = self.function.operands(value)[0];
        let continues_run = self.function[before].op == Op::Insert && self.body.deferred_depths[before] != 0;
        self.types.lanes(self.ty_of(value)) > 1
            && source(value).is_some()
            && (!continues_run || source(before) == source(value))
    }

    /// Writes a run of such insertions as one shuffle.
    fn shuffle_in(&mut self, mut value: Value) -> Id {
        let (ty, mut source) = (self.ty_of(value), value);
        let count = self.shape(ty).1;
        let mut lanes: Words = (0..count).collect();
        while self.function[value].op == Op::Insert
            && self.in_scope(self.body.values[value]).is_none()
            && let Some((vector, lane)) = self.lane_source(self.function.operands(value)[1])
            && (source == value || source == vector)
        {
            let position = &mut lanes[self.function[value].immediate as usize];
            if *position < count {
                *position = count + lane;
            }
            (source, value) = (vector, self.function.operands(value)[0]);
        }
        lanes.insert_many(0, [self.id(value), self.id(source)]);
        self.emit(Spv::VectorShuffle, ty, &lanes)
    }

    pub(super) fn insert(&mut self, whole: Value, part: Value, index: u32) -> Id {
        let (ty, part) = (self.ty_of(whole), self.id(part));
        if self.is_single_row(ty) {
            return part;
        }
        let whole = self.id(whole);
        self.emit(Spv::CompositeInsert, ty, &[part, whole, index])
    }

    pub(super) fn index(&mut self, ty: TypeId, whole: Value, index: Value) -> Id {
        let index = self.bits_id(index);
        match self.types[self.ty_of(whole)] {
            Type::Matrix { rows: 1, .. } => self.id(whole),
            Type::Vector(..) | Type::Matrix { columns: 1, .. } => {
                let whole = self.id(whole);
                self.emit(Spv::VectorExtractDynamic, ty, &[whole, index])
            }
            _ => {
                let (variable, part) = (self.spill(whole), self.ty(ty));
                let pointer = self.access_chain(variable, part, &[index]);
                self.emit(Spv::Load, ty, &[pointer])
            }
        }
    }

    /// Spills what `value` gives where it is made, so that a loop that indexes it does not store it every time round.
    pub(super) fn spill_early(&mut self, value: Value) {
        let (instruction, own) = (&self.function[value], [value]);
        let made = if instruction.op.is_control() { self.function.results_of(instruction.label()) } else { &own };
        for &each in made {
            if self.is_reachable() && self.body.survey.indexed_in_loops.contains(&each) {
                self.spill(each);
            }
        }
    }

    /// A variable that holds `value`, since SPIR-V can only index arrays in memory.
    fn spill(&mut self, value: Value) -> Variable {
        let (ty, id) = (self.ty(self.ty_of(value)), self.id(value));
        if self.function.is_constant(value) {
            return self.constant_table(ty, id);
        }
        let id = self.derive(value, Derived::Spill, |writer| {
            let variable = writer.local_variable(ty);
            writer.emit_void(Spv::Store, &[variable, id]);
            variable
        });
        Variable { id, storage: StorageClass::Function }
    }

    pub(super) fn swizzle(&mut self, vector: Id, ty: TypeId, pattern: u64) -> Id {
        let mut words = Words::from_slice(&[vector, vector]);
        words.extend(pattern.to_le_bytes().into_iter().take(self.shape(ty).1 as usize).map(u32::from));
        self.emit(Spv::VectorShuffle, ty, &words)
    }

    /// The scalar itself for one lane.
    pub(super) fn vector(&mut self, scalar: Scalar, lanes: &[Id]) -> Id {
        match lanes {
            &[lane] => lane,
            _ => self.emit(Spv::CompositeConstruct, TypeId::short_vector(scalar, lanes.len() as u32), lanes),
        }
    }

    /// One lane of `id`, which has type `ty`; a scalar is its own lane.
    pub(super) fn lane(&mut self, id: Id, ty: TypeId, lane: u32) -> Id {
        match self.shape(ty) {
            (_, 1) => id,
            (scalar, _) => self.emit(Spv::CompositeExtract, TypeId::scalar(scalar), &[id, lane]),
        }
    }

    /// The first `lanes` lanes of `id`, which has type `ty`.
    pub(super) fn first_lanes(&mut self, id: Id, ty: TypeId, lanes: u32) -> Id {
        match self.shape(ty) {
            (_, own) if own == lanes => id,
            _ if lanes == 1 => self.lane(id, ty, 0),
            (scalar, _) => self.swizzle(id, TypeId::short_vector(scalar, lanes), 0x03_02_01_00),
        }
    }

    /// Builds a value of type `ty` from what `each` makes of the operands' lanes.
    pub(super) fn lane_by_lane(&mut self, ty: TypeId, operands: &[Value], each: impl Fn(&mut Self, &[Id]) -> Id) -> Id {
        let (scalar, lanes) = self.shape(ty);
        let result_lane = |lane| {
            let operand_lane = |&operand: &Value| self.lane_of(operand, lane);
            let operands: Words = operands.iter().map(operand_lane).collect();
            each(self, &operands)
        };
        let results: Words = (0..lanes).map(result_lane).collect();
        self.vector(scalar, &results)
    }

    pub(super) fn lane_of(&mut self, value: Value, lane: u32) -> Id {
        match self.function[value].op {
            Op::Construct | Op::Composite => self.id(self.function.operands(value)[lane as usize]),
            _ if self.types.lanes(self.ty_of(value)) == 1 => self.id(value),
            _ => self.derive(value, Derived::Lane(lane), |writer| {
                let id = writer.id(value);
                writer.lane(id, writer.ty_of(value), lane)
            }),
        }
    }
}
