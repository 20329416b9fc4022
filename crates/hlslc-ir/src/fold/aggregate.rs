//! Folds that take aggregates apart and put them together.

use hlslc_interface::{Scalar, Type, TypeId};
use smallvec::SmallVec;

use crate::{Builder, Effect, Flags, Number, Op, Value, Values, evaluate};

/// How far back a lane is followed in search of a constant.
const LANE_SEARCH_DEPTH: u32 = 3;

impl Builder<'_> {
    pub(super) fn fold_construct(&mut self, ty: TypeId, parts: &[Value]) -> Option<Value> {
        if parts.iter().all(|&part| self.function.is_constant(part)) {
            return Some(self.composite(ty, parts));
        }
        let is_undefined = |part: Value| self.function[part].op == Op::Undefined;
        let Some(&first) = parts.iter().find(|&&part| !is_undefined(part)) else { return Some(self.undefined(ty)) };
        let [source] = self.operands_if(Op::Extract, first)?;
        // An undefined part stays so, since a target may leave it unwritten.
        if !parts.iter().all(|&part| self.operands_if(Op::Extract, part) == Some([source])) {
            return None;
        }
        let positions = parts.iter().map(|&part| self.function[part].immediate);
        if self.ty(source) == ty && positions.clone().eq(0..parts.len() as u64) {
            return Some(source);
        }
        let is_short_vector = |ty| matches!(self.types[ty], Type::Vector(_, ..=4));
        if !is_short_vector(ty) || !is_short_vector(self.ty(source)) {
            return None;
        }
        let lanes: SmallVec<[u8; 4]> = positions.map(|lane| lane as u8).collect();
        Some(self.swizzle(source, &lanes))
    }

    pub(super) fn fold_extract(&mut self, ty: TypeId, aggregate: Value, part: u32) -> Option<Value> {
        let mut source = aggregate;
        while let Some([older, inserted]) = self.operands_if(Op::Insert, source) {
            if self.function[source].immediate == u64::from(part) {
                return Some(inserted);
            }
            source = older;
        }
        let instruction = self.function[source];
        match instruction.op {
            Op::Construct | Op::Composite => self.function.operands(source).get(part as usize).copied(),
            Op::Undefined => Some(self.undefined(ty)),
            Op::Swizzle => {
                let lane = instruction.immediate >> (8 * part) & 0xff;
                Some(self.extract(self.function.operands(source)[0], lane as u32))
            }
            _ if source != aggregate => Some(self.extract(source, part)),
            Op::Load if self.is_read_at_once(source, ty) => None,
            Op::Load | Op::Resource if self.is_reference(source) => {
                let index = self.u32(part);
                Some(self.referenced_part(ty, source, index))
            }
            op if op.effect() == Effect::Lanewise => {
                let number = self.known_lane(source, part, LANE_SEARCH_DEPTH)?;
                Some(self.constant(number.scalar, number.bits))
            }
            _ => None,
        }
    }

    pub(super) fn fold_insert(&mut self, ty: TypeId, aggregate: Value, part: u32, value: Value) -> Option<Value> {
        if self.operands_if(Op::Extract, value) == Some([aggregate])
            && self.function[value].immediate == u64::from(part)
        {
            return Some(aggregate);
        }
        let count = self.types.part_count(ty).filter(|&count| part < count && count <= 16)?;
        let (mut source, mut known) = (aggregate, 1u32 << part);
        while let Some([older, _]) = self.operands_if(Op::Insert, source) {
            let position = 1 << self.function[source].immediate;
            if known & position != 0 {
                // Rebuilding drops the part that was overwritten, which also keeps these chains short.
                known = u32::MAX;
                break;
            }
            (source, known) = (older, known | position);
        }
        if known.count_ones() < count
            && !matches!(self.function[source].op, Op::Construct | Op::Composite | Op::Undefined)
        {
            return None;
        }
        let parts: Values =
            (0..count).map(|index| if index == part { value } else { self.extract(aggregate, index) }).collect();
        Some(self.construct(ty, &parts))
    }

    pub(super) fn fold_index(&mut self, ty: TypeId, aggregate: Value, index: Value) -> Option<Value> {
        let count = self.types.part_count(self.ty(aggregate));
        let position = self.function.constant_bits(index);
        if let Some(position) = position.filter(|&position| count.is_none_or(|count| position < count.into())) {
            return Some(self.extract(aggregate, position as u32));
        }
        if self.is_reference(aggregate) {
            return Some(self.referenced_part(ty, aggregate, index));
        }
        match self.function[aggregate].op {
            _ if position.is_some() => Some(self.undefined(ty)),
            Op::Undefined => Some(self.undefined(ty)),
            _ if count == Some(1) => Some(self.extract(aggregate, 0)),
            Op::Construct | Op::Composite => {
                let parts = self.function.operands(aggregate);
                parts.first().copied().filter(|first| parts.iter().all(|part| part == first))
            }
            _ => None,
        }
    }

    pub(super) fn fold_swizzle(&mut self, ty: TypeId, vector: Value, pattern: u64) -> Option<Value> {
        let count = self.types.lanes(ty);
        let lanes = &pattern.to_le_bytes()[..count as usize];
        if self.ty(vector) == ty && lanes.iter().copied().eq(0..count as u8) {
            return Some(vector);
        }
        let instruction = self.function[vector];
        match instruction.op {
            Op::Swizzle => {
                let inner = instruction.immediate.to_le_bytes();
                let lanes: SmallVec<[u8; 4]> = lanes.iter().map(|&lane| inner[usize::from(lane)]).collect();
                Some(self.swizzle(self.function.operands(vector)[0], &lanes))
            }
            Op::Insert if !lanes.contains(&(instruction.immediate as u8)) => {
                Some(self.swizzle(self.function.operands(vector)[0], lanes))
            }
            Op::Construct | Op::Composite | Op::Undefined => {
                let parts: Values = lanes.iter().map(|&lane| self.extract(vector, lane.into())).collect();
                Some(self.construct(ty, &parts))
            }
            _ => None,
        }
    }

    /// Whether `value` is an array or a struct whose parts can be had without the whole: an array of resources, or a
    /// load from memory that has not changed since.
    pub fn is_reference(&self, value: Value) -> bool {
        matches!(self.types[self.ty(value)], Type::Array { .. } | Type::Struct(_))
            && match self.function[value].op {
                Op::Resource => true,
                Op::Load => self.is_repeatable(value),
                _ => false,
            }
    }

    /// A writable buffer is usually written before the last member of `load` is used, so the whole load stays anyway.
    fn is_read_at_once(&self, load: Value, member: TypeId) -> bool {
        let root = self.function.root_of(self.function.operands(load)[0]);
        !matches!(self.types[member], Type::Array { .. } | Type::Struct(_))
            && self.function[root].op != Op::Variable
            && self.function[root].op != Op::Global
            && !self.function.is_read_only(self.types, root)
    }

    pub(super) fn fold_rebound(&mut self, ty: TypeId, array: Value) -> Option<Value> {
        let [first] = self.operands_if(Op::Resource, array)?;
        let flags = self.flags;
        self.flags |= self.function[array].flags & Flags::NON_UNIFORM;
        let handle = self.emit_with(Op::Resource, ty, &[first], self.function[array].immediate);
        self.flags = flags;
        Some(handle)
    }

    fn referenced_part(&mut self, ty: TypeId, whole: Value, index: Value) -> Value {
        let instruction = self.function[whole];
        let base = self.function.operands(whole)[0];
        if instruction.op == Op::Load {
            let pointer = self.types.pointer(ty);
            let part = self.emit_beside(whole, Op::Access, pointer, &[base, index]);
            return self.emit_beside(whole, Op::Load, ty, &[part]);
        }
        let index = self.convert(index, Scalar::U32);
        let stride = self.u32(self.types.flat_len(ty).unwrap_or(1));
        let offset = self.arithmetic(Op::Multiply, &[index, stride]);
        let flat = base.present().map_or(offset, |base| self.arithmetic(Op::Add, &[base, offset]));
        let flags = self.flags;
        self.flags |= instruction.flags & Flags::NON_UNIFORM;
        let handle = self.emit_with(Op::Resource, ty, &[flat], instruction.immediate);
        self.flags = flags;
        handle
    }

    /// The constant in one lane of a vector whose other lanes may be unknown.
    fn known_lane(&self, value: Value, lane: u32, depth: u32) -> Option<Number> {
        let instruction = &self.function[value];
        if instruction.op.effect() != Effect::Lanewise {
            return self.constant_lane(value, lane);
        }
        let depth = depth.checked_sub(1)?;
        let numbers: Option<SmallVec<[Number; 3]>> =
            self.function.operands(value).iter().map(|&operand| self.known_lane(operand, lane, depth)).collect();
        evaluate(instruction.op, self.types.scalar_of(instruction.ty)?, &numbers?, instruction.immediate)
    }
}
