//! Arithmetic on scalars, and the few operations that take a vector's lanes together.

use hlslc_bitcode::dx::Opcode;
use hlslc_bitcode::{BinaryOperator, Cast, Operation, Predicate, TypeId, Value};
use hlslc_container::ShaderFlags;
use hlslc_interface::Scalar;
use hlslc_ir::{self as ir, Instruction, Op};

use super::Code;
use super::calls::Lanes;
use crate::numbers::scalar_type;
use crate::opcodes::{self, by_kind};

fn operator(op: Op, scalar: Scalar) -> Option<BinaryOperator> {
    use BinaryOperator::*;
    Some(match op {
        Op::Add => Add,
        Op::Subtract => Sub,
        Op::Multiply => Mul,
        Op::Divide => by_kind(scalar, Div, Div, UnsignedDiv),
        Op::Remainder => by_kind(scalar, Rem, Rem, UnsignedRem),
        Op::And => And,
        Op::Or => Or,
        Op::Xor => Xor,
        Op::ShiftLeft => ShiftLeft,
        Op::ShiftRight if scalar.is_signed() => ArithmeticShiftRight,
        Op::ShiftRight => LogicalShiftRight,
        _ => return None,
    })
}

fn predicate(op: Op, scalar: Scalar) -> Option<Predicate> {
    use Predicate::*;
    Some(match op {
        Op::Equal => by_kind(scalar, OrderedEqual, Equal, Equal),
        Op::NotEqual => by_kind(scalar, UnorderedNotEqual, NotEqual, NotEqual),
        Op::Less => by_kind(scalar, OrderedLess, SignedLess, UnsignedLess),
        Op::LessEqual => by_kind(scalar, OrderedLessEqual, SignedLessEqual, UnsignedLessEqual),
        Op::Greater => by_kind(scalar, OrderedGreater, SignedGreater, UnsignedGreater),
        Op::GreaterEqual => by_kind(scalar, OrderedGreaterEqual, SignedGreaterEqual, UnsignedGreaterEqual),
        _ => return None,
    })
}

fn width(scalar: Scalar) -> u32 {
    match scalar_type(scalar) {
        TypeId::I1 => 1,
        TypeId::I16 | TypeId::HALF => 16,
        TypeId::I64 | TypeId::DOUBLE => 64,
        _ => 32,
    }
}

impl Code<'_, '_> {
    pub(super) fn arithmetic(&mut self, instruction: &Instruction, operands: &[ir::Value]) -> Value {
        let (op, scalar) = (instruction.op, self.scalar_of(operands[0]));
        let (ty, first) = (self.type_of(operands[0]), self.get(operands[0]));
        if let Some(operator) = operator(op, scalar) {
            let second = match op {
                Op::ShiftLeft | Op::ShiftRight => self.shift_count(operands[1], scalar, ty),
                // The validator refuses an integer division by a constant zero. Its result is undefined, and zero in DXC.
                Op::Divide | Op::Remainder if !scalar.is_float() && self.is_zero(operands[1]) => {
                    return self.splat(ty, 0);
                }
                _ => self.get(operands[1]),
            };
            return self.binary(operator, ty, first, second);
        }
        if let Some(predicate) = predicate(op, scalar) {
            let second = self.get(operands[1]);
            return self.compare(predicate, ty, first, second);
        }
        if let Some(opcode) = opcodes::lanewise(op, scalar) {
            match opcode {
                // Drivers for older models get these wrong on halves.
                Opcode::IsNaN | Opcode::IsInf | Opcode::IsFinite
                    if ty == TypeId::HALF && !self.program.model().at_least(6, 9) =>
                {
                    let wide = self.convert(first, scalar, Scalar::F32);
                    return self.call(opcode, TypeId::FLOAT, wide);
                }
                Opcode::Msad => self.needs.flags |= ShaderFlags::MASKED_SAD,
                Opcode::Fma if ty == TypeId::DOUBLE => self.needs.flags |= ShaderFlags::DOUBLE_EXTENSIONS,
                _ => {}
            }
            return self.call(opcode, ty, operands);
        }
        let result = self.program.ir.types.scalar_of(instruction.ty).unwrap_or(scalar);
        match op {
            Op::Negate => {
                let sign = if scalar.is_float() { 1 << (width(scalar) - 1) } else { 0 };
                let zero = self.splat(ty, sign);
                self.binary(BinaryOperator::Sub, ty, zero, first)
            }
            Op::Not => {
                let ones = self.splat(ty, u64::MAX);
                self.binary(BinaryOperator::Xor, ty, first, ones)
            }
            Op::Select => {
                let (ty, if_true, if_false) = (self.type_of(operands[1]), self.get(operands[1]), self.get(operands[2]));
                self.body.value(Operation::Select, ty, &[if_true, if_false, first])
            }
            Op::Convert => self.convert(first, scalar, result),
            Op::Bitcast => self.bitcast(first, scalar, result),
            Op::MakeDouble => self.call(Opcode::MakeDouble, TypeId::DOUBLE, operands),
            Op::SplitDouble => {
                let halves = self.call(Opcode::SplitDouble, TypeId::DOUBLE, first);
                self.field(halves, instruction.immediate as u32, TypeId::I32)
            }
            Op::PackHalf => self.call(Opcode::LegacyF32ToF16, TypeId::VOID, first),
            Op::UnpackHalf => self.call(Opcode::LegacyF16ToF32, TypeId::VOID, first),
            Op::FirstBitHigh => self.first_bit_high(first, scalar),
            _ => {
                self.fail(format!("DXIL has no form of the operation '{}'", op.name()));
                first
            }
        }
    }

    pub(super) fn packed(&mut self, instruction: &Instruction, operands: &[ir::Value]) -> Value {
        let ty = self.type_of(operands[0]);
        let result = self.program.ir.types.scalar_of(instruction.ty).unwrap_or(Scalar::U32);
        match instruction.op {
            Op::Dot => {
                let opcode = [Opcode::Dot2, Opcode::Dot3, Opcode::Dot4][self.lane_count(operands[0]) - 2];
                self.call(opcode, ty, (Lanes(operands[0]), Lanes(operands[1])))
            }
            Op::DotBytes => {
                let opcode = if result.is_signed() { Opcode::Dot4AddI8Packed } else { Opcode::Dot4AddU8Packed };
                self.call(opcode, TypeId::I32, (operands[2], &operands[..2]))
            }
            Op::DotHalves => {
                self.call(Opcode::Dot2AddHalf, TypeId::FLOAT, (operands[2], Lanes(operands[0]), Lanes(operands[1])))
            }
            Op::PackBytes => self.call(Opcode::Pack4x8, ty, (instruction.immediate as u8, Lanes(operands[0]))),
            _ => self.call(Opcode::Unpack4x8, scalar_type(result), (u8::from(result.is_signed()), operands[0])),
        }
    }

    #[inline]
    pub(super) fn binary(&mut self, operator: BinaryOperator, ty: TypeId, left: Value, right: Value) -> Value {
        self.body.value(Operation::Binary { operator, flags: self.math_flags(ty) }, ty, &[left, right])
    }

    #[inline]
    pub(super) fn compare(&mut self, predicate: Predicate, ty: TypeId, left: Value, right: Value) -> Value {
        let result = self.shaped_like(ty, TypeId::I1);
        self.body.value(Operation::Compare { predicate, flags: self.math_flags(ty) }, result, &[left, right])
    }

    pub(super) fn convert(&mut self, value: Value, from: Scalar, to: Scalar) -> Value {
        let source = self.value_type(value);
        let target = self.shaped_like(source, scalar_type(to));
        let cast = match (from.is_float(), to.is_float()) {
            _ if source == target => return value,
            _ if to == Scalar::Bool => {
                let zero = self.splat(source, 0);
                let predicate = if from.is_float() { Predicate::UnorderedNotEqual } else { Predicate::NotEqual };
                return self.compare(predicate, source, value, zero);
            }
            (true, true) if width(from) < width(to) => Cast::FloatExtend,
            (true, true) => Cast::FloatTruncate,
            (true, false) if to.is_signed() => Cast::FloatToSigned,
            (true, false) => Cast::FloatToUnsigned,
            (false, true) if from.is_signed() => Cast::SignedToFloat,
            (false, true) => Cast::UnsignedToFloat,
            _ if width(from) > width(to) => Cast::Truncate,
            _ if from.is_signed() => Cast::SignExtend,
            _ => Cast::ZeroExtend,
        };
        self.body.value(Operation::Cast(cast), target, &[value])
    }

    /// A minimum-precision value has the bits of its 32-bit form.
    fn bitcast(&mut self, value: Value, from: Scalar, to: Scalar) -> Value {
        if scalar_type(from) == scalar_type(to) {
            return value;
        }
        let mut wide = self.convert(value, from, from.in_memory());
        if from.is_float() != to.is_float() {
            let ty = self.shaped_like(self.value_type(wide), scalar_type(to.in_memory()));
            wide = self.bits_as(wide, ty);
        }
        self.convert(wide, to.in_memory(), to)
    }

    /// LLVM leaves a shift by the width or more undefined.
    fn shift_count(&mut self, count: ir::Value, scalar: Scalar, ty: TypeId) -> Value {
        let mask = u64::from(width(scalar) - 1);
        if let Some(bits) = self.function.constant_bits(count) {
            return self.splat(ty, bits & mask);
        }
        let is_small = |&operand: &ir::Value| self.function.constant_bits(operand).is_some_and(|bits| bits <= mask);
        let is_masked = self.function[count].op == Op::And && self.function.operands(count).iter().any(is_small);
        let count = self.get(count);
        if is_masked {
            return count;
        }
        let mask = self.splat(ty, mask);
        self.binary(BinaryOperator::And, ty, count, mask)
    }

    /// DXIL counts from the highest bit.
    fn first_bit_high(&mut self, value: Value, scalar: Scalar) -> Value {
        let opcode = if scalar.is_signed() { Opcode::FirstbitSHi } else { Opcode::FirstbitHi };
        let from_top = self.call(opcode, self.value_type(value), value);
        let ty = self.value_type(from_top);
        let (top, none) = (self.splat(ty, (width(scalar) - 1).into()), self.splat(ty, u64::MAX));
        let from_bottom = self.binary(BinaryOperator::Sub, ty, top, from_top);
        let is_none = self.compare(Predicate::Equal, ty, from_top, none);
        self.body.value(Operation::Select, ty, &[none, from_bottom, is_none])
    }

    pub(super) fn is_zero(&self, value: ir::Value) -> bool {
        self.function.constant_bits(value) == Some(0) || self.function[value].op == Op::Undefined
    }

    #[inline]
    fn math_flags(&self, ty: TypeId) -> u8 {
        if self.program.module.types.scalar(ty).is_float() && !self.is_precise { Operation::FAST_MATH } else { 0 }
    }
}
