//! Short ways to emit the common instructions, which work out the result's type.

use hlslc_interface::{Scalar, TypeId};
use smallvec::SmallVec;

use crate::{Builder, Number, Op, Value};

impl Builder<'_> {
    pub fn undefined(&mut self, ty: TypeId) -> Value {
        self.floating(Op::Undefined, ty, 0)
    }

    /// Bits beyond the scalar's width are dropped.
    pub fn constant(&mut self, scalar: Scalar, bits: u64) -> Value {
        self.floating(Op::Constant, TypeId::scalar(scalar), bits & (u64::MAX >> (64 - scalar.bits())))
    }

    pub fn bool(&mut self, value: bool) -> Value {
        self.constant(Scalar::Bool, value.into())
    }

    pub fn u32(&mut self, value: u32) -> Value {
        self.constant(Scalar::U32, value.into())
    }

    /// `number` in every lane of a scalar or vector type.
    pub fn number(&mut self, ty: TypeId, number: f64) -> Value {
        let Some(scalar) = self.types.scalar_of(ty) else { return self.undefined(ty) };
        let lane = self.constant(scalar, Number::from_f64(scalar, number).bits);
        self.splat(lane, self.types.lanes(ty))
    }

    /// Zero in every scalar of `ty`.
    pub fn zero(&mut self, ty: TypeId) -> Value {
        let Some(count) = self.types.part_count(ty) else { return self.number(ty, 0.0) };
        let parts: SmallVec<[Value; 4]> = (0..count).map(|index| self.zero(self.types.part(ty, index))).collect();
        self.construct(ty, &parts)
    }

    /// The scalar itself for one lane.
    pub fn splat(&mut self, scalar: Value, lanes: u32) -> Value {
        self.vector(&SmallVec::<[Value; 4]>::from_elem(scalar, lanes as usize))
    }

    /// The scalar itself for one lane.
    pub fn vector(&mut self, lanes: &[Value]) -> Value {
        match self.types.scalar_of(self.ty(lanes[0])) {
            Some(scalar) if lanes.len() > 1 => {
                let ty = self.types.vector(scalar, lanes.len() as u32);
                self.construct(ty, lanes)
            }
            _ => lanes[0],
        }
    }

    pub fn construct(&mut self, ty: TypeId, parts: &[Value]) -> Value {
        self.emit(Op::Construct, ty, parts)
    }

    pub fn extract(&mut self, aggregate: Value, part: u32) -> Value {
        self.emit_with(Op::Extract, self.types.part(self.ty(aggregate), part), &[aggregate], part.into())
    }

    pub fn insert(&mut self, aggregate: Value, part: u32, value: Value) -> Value {
        self.emit_with(Op::Insert, self.ty(aggregate), &[aggregate, value], part.into())
    }

    /// An element, row or lane, or a member if `index` is constant.
    pub fn index(&mut self, aggregate: Value, index: Value) -> Value {
        let member = self.function.constant_bits(index).unwrap_or(0) as u32;
        self.emit(Op::Index, self.types.part(self.ty(aggregate), member), &[aggregate, index])
    }

    /// A lane of a vector, or a scalar itself.
    pub fn lane(&mut self, value: Value, lane: u32) -> Value {
        if self.types.lanes(self.ty(value)) == 1 { value } else { self.extract(value, lane) }
    }

    /// One to four lanes of a vector or a scalar.
    pub fn swizzle(&mut self, value: Value, lanes: &[u8]) -> Value {
        let source = self.ty(value);
        match (self.types.scalar_of(source), lanes) {
            (_, &[lane]) => self.lane(value, lane.into()),
            (Some(scalar), _) if self.types.lanes(source) > 1 => {
                let pattern = lanes.iter().rev().fold(0, |pattern, &lane| pattern << 8 | u64::from(lane));
                self.emit_with(Op::Swizzle, TypeId::short_vector(scalar, lanes.len() as u32), &[value], pattern)
            }
            _ => self.splat(value, lanes.len() as u32),
        }
    }

    /// An operation whose result has the type of its first operand.
    pub fn arithmetic(&mut self, op: Op, operands: &[Value]) -> Value {
        self.emit(op, self.ty(operands[0]), operands)
    }

    /// An operation that gives a bool for each lane of its first operand.
    pub fn test(&mut self, op: Op, operands: &[Value]) -> Value {
        let ty = self.types.with_scalar(self.ty(operands[0]), Scalar::Bool);
        self.emit(op, ty, operands)
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.emit(Op::Select, self.ty(if_true), &[condition, if_true, if_false])
    }

    /// Converts each lane of a scalar or vector.
    pub fn convert(&mut self, value: Value, scalar: Scalar) -> Value {
        self.retype(Op::Convert, value, scalar)
    }

    pub fn bitcast(&mut self, value: Value, scalar: Scalar) -> Value {
        self.retype(Op::Bitcast, value, scalar)
    }

    pub fn variable(&mut self, ty: TypeId) -> Value {
        let pointer = self.types.pointer(ty);
        self.emit(Op::Variable, pointer, &[])
    }

    pub fn access(&mut self, pointer: Value, index: Value) -> Value {
        let member = self.function.constant_bits(index).unwrap_or(0) as u32;
        let part = self.types.part(self.types.pointee(self.ty(pointer)), member);
        let ty = self.types.pointer(part);
        self.emit(Op::Access, ty, &[pointer, index])
    }

    pub fn access_part(&mut self, pointer: Value, part: u32) -> Value {
        let index = self.u32(part);
        self.access(pointer, index)
    }

    pub fn load(&mut self, pointer: Value) -> Value {
        self.emit(Op::Load, self.types.pointee(self.ty(pointer)), &[pointer])
    }

    pub fn store(&mut self, pointer: Value, value: Value) {
        self.emit(Op::Store, TypeId::VOID, &[pointer, value]);
    }

    fn retype(&mut self, op: Op, value: Value, scalar: Scalar) -> Value {
        let ty = self.types.with_scalar(self.ty(value), scalar);
        if ty == self.ty(value) { value } else { self.emit(op, ty, &[value]) }
    }
}
