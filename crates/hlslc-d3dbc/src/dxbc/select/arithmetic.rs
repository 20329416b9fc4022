//! Arithmetic, comparisons and conversions.

use hlslc_interface::Scalar;
use hlslc_ir::{DerivativePrecision, Flags, Op, Value};

use super::Selector;
use crate::dxbc::tokens::opcode::*;
use crate::dxbc::tokens::{PRECISE, file};
use crate::vec4::{Lane, Modifiers, Opcode, Operand, Register, Role, Traits, Usage};

const NONE: u32 = u32::MAX;

/// The operations that are one instruction: on floats, on signed integers, and on unsigned integers or bools.
#[rustfmt::skip]
const LANEWISE: &[(Op, [u32; 3])] = &[
    (Op::Negate, [NONE, INEG, INEG]), (Op::Multiply, [MUL, NONE, NONE]),
    (Op::Divide, [DIV, NONE, NONE]), (Op::MultiplyAdd, [MAD, IMAD, IMAD]),
    (Op::Min, [MIN, NONE, UMIN]), (Op::Max, [MAX, NONE, UMAX]),
    (Op::Not, [NONE, NOT, NOT]), (Op::And, [NONE, AND, AND]), (Op::Or, [NONE, OR, OR]), (Op::Xor, [NONE, XOR, XOR]),
    (Op::ShiftLeft, [NONE, ISHL, ISHL]), (Op::ShiftRight, [NONE, ISHR, USHR]),
    (Op::Equal, [EQ, IEQ, IEQ]), (Op::NotEqual, [NE, INE, INE]),
    (Op::Less, [LT, ILT, ULT]), (Op::GreaterEqual, [GE, IGE, UGE]),
    (Op::Floor, [ROUND_NI, NONE, NONE]), (Op::Ceil, [ROUND_PI, NONE, NONE]), (Op::Truncate, [ROUND_Z, NONE, NONE]),
    (Op::Round, [ROUND_NE, NONE, NONE]), (Op::Fraction, [FRC, NONE, NONE]), (Op::Sqrt, [SQRT, NONE, NONE]),
    (Op::InverseSqrt, [RSQ, NONE, NONE]), (Op::Exp2, [EXP, NONE, NONE]), (Op::Log2, [LOG, NONE, NONE]),
    (Op::CountBits, [NONE, COUNTBITS, COUNTBITS]), (Op::FirstBitLow, [NONE, FIRSTBIT_LO, FIRSTBIT_LO]),
    (Op::ReverseBits, [NONE, BFREV, BFREV]), (Op::PackHalf, [F32TOF16, NONE, NONE]),
    (Op::MaskedSad, [NONE, NONE, MSAD]),
];

pub(super) fn traits(token: u32) -> Traits {
    let token = token & OPCODE_BITS;
    Traits {
        commutes: [ADD, MUL, MAD, MIN, MAX, EQ, NE, IADD, IMAD, IMIN, IMAX, UMIN, UMAX, IEQ, INE, AND, OR, XOR]
            .contains(&token),
        is_derivative: matches!(token, RTX | RTY) || (RTX_COARSE..=RTY_COARSE + 1).contains(&token),
        ..Traits::default()
    }
}

impl Selector<'_, '_> {
    pub(super) fn arithmetic(&mut self, value: Value) -> Option<Lane> {
        let instruction = self.function[value];
        let (from, to) = (self.walk.scalar_of(self.function.operands(value)[0]), self.walk.scalar_of(value));
        if !from.is_float()
            && from.size() == 4
            && instruction.op != Op::Select
            && let Some(lane) = self.fused_integers(value)
        {
            return Some(lane);
        }
        let is_sum = from.is_float() && matches!(instruction.op, Op::Add | Op::Subtract);
        let mut sources = if is_sum { self.walk.sum_sources(value) } else { self.walk.operand_lanes(value) };
        let fine = u32::from(instruction.immediate == DerivativePrecision::Fine as u64);
        let token = match instruction.op {
            _ if from.size() != 4 => return None,
            _ if is_sum => {
                if sources.len() == 3 {
                    MAD
                } else {
                    ADD
                }
            }
            Op::Convert => return Some(self.convert(sources[0], from, to)),
            Op::Bitcast => return Some(self.walk.code.unmodified(sources[0])),
            Op::UnpackHalf => return Some(self.emit(F16TOF32, &sources)),
            Op::FirstBitHigh => return Some(self.highest_bit(sources[0], from)),
            Op::Sin | Op::Cos => return Some(self.one_of_two(SINCOS, instruction.op == Op::Sin, &sources)),
            Op::Divide | Op::Remainder if from.is_unsigned() => {
                return Some(self.one_of_two(UDIV, instruction.op == Op::Divide, &sources));
            }
            Op::DerivativeX => {
                if self.is_model_5() {
                    RTX_COARSE + fine
                } else {
                    RTX
                }
            }
            Op::DerivativeY => {
                if self.is_model_5() {
                    RTY_COARSE + fine
                } else {
                    RTY
                }
            }
            Op::Select => {
                sources = self.choice(self.function.operands(value)[0], sources[1], sources[2])[..].into();
                MOVC
            }
            Op::Greater | Op::LessEqual => {
                sources.swap(0, 1);
                lanewise(if instruction.op == Op::Greater { Op::Less } else { Op::GreaterEqual }, from)?
            }
            op => lanewise(op, from)?,
        };
        let opcode = if to.is_float() { self.float_opcode(value, token) } else { token.into() };
        Some(self.walk.code.lanewise(opcode, None, &sources))
    }

    pub(super) fn dot(&mut self, value: Value) -> Option<()> {
        let operands = self.function.operands(value);
        let opcode = self.float_opcode(value, DP2 + self.module.types.lanes(self.function[operands[0]].ty) - 2);
        let sources = [self.vector(operands[0]), self.vector(operands[1])];
        self.walk.scalar_of(value).is_float().then(|| self.give(value, opcode, Role::Computes, 1, sources))
    }

    pub(super) fn emit(&mut self, token: u32, sources: &[Lane]) -> Lane {
        self.walk.code.lanewise(token.into(), None, sources)
    }

    fn float_opcode(&mut self, value: Value, token: u32) -> Opcode {
        let is_precise = self.function[value].flags.contains(Flags::PRECISE) && self.is_model_5();
        self.walk.with_saturation(value, (token | if is_precise { PRECISE } else { 0 }).into())
    }

    fn convert(&mut self, source: Lane, from: Scalar, to: Scalar) -> Lane {
        match (from, to) {
            (Scalar::Bool, _) => {
                self.emit(AND, &[source, if to.is_float() { Lane::float(1.0) } else { Lane::bits(1) }])
            }
            (_, Scalar::Bool) => self.emit(if from.is_float() { NE } else { INE }, &[source, Lane::bits(0)]),
            _ if from.is_float() == to.is_float() => source,
            (Scalar::I32, _) => self.emit(ITOF, &[source]),
            (Scalar::U32, _) => self.emit(UTOF, &[source]),
            _ => self.emit(if to.is_signed() { FTOI } else { FTOU }, &[source]),
        }
    }

    /// The instruction counts from the top.
    fn highest_bit(&mut self, source: Lane, scalar: Scalar) -> Lane {
        let from_top = self.emit(if scalar.is_signed() { FIRSTBIT_SHI } else { FIRSTBIT_HI }, &[source]);
        let from_top_negated = Lane { modifiers: Modifiers { negate: true, absolute: false }, ..from_top };
        let position = self.emit(IADD, &[from_top_negated, Lane::bits(31)]);
        let has_bit = if scalar.is_signed() { self.emit(NOT, &[from_top]) } else { source };
        self.emit(MOVC, &[has_bit, position, Lane::bits(u32::MAX)])
    }

    /// An instruction with two results, of which one is wanted.
    fn one_of_two(&mut self, token: u32, wants_first: bool, sources: &[Lane]) -> Lane {
        let mut targets = [self.walk.code.results(1), Operand::object(Register::of(file::NULL))];
        let result = targets[0].places[0];
        targets.rotate_left(usize::from(!wants_first));
        let sources = sources.iter().map(|&source| Operand::one(Usage::PerLane, source));
        self.walk.code.push(token.into(), Role::Computes, targets.into_iter().chain(sources));
        result.into()
    }
}

fn lanewise(op: Op, scalar: Scalar) -> Option<u32> {
    let column = if scalar.is_float() { 0 } else { 2 - usize::from(scalar.is_signed()) };
    LANEWISE.iter().find(|row| row.0 == op).map(|row| row.1[column]).filter(|&token| token != NONE)
}
