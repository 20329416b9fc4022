//! The intrinsics that are formulas on each component.

use std::f64::consts::{LOG10_2, PI};

use hlslc_base::Format;
use hlslc_interface::{Scalar, TypeId};
use hlslc_ir::{DerivativePrecision, Op, Value};
use hlslc_sema::Intrinsic;

use super::Arguments;
use crate::body::{Body, Values};

impl Body<'_, '_> {
    pub(super) fn math(&mut self, intrinsic: Intrinsic, ty: TypeId, arguments: &Arguments) -> Option<Value> {
        use Intrinsic as I;
        let (x, y) = (arguments.input(0), arguments.input(1));
        let (own, is_d3d9) = (self.type_of(x), self.context.options.target.format == Format::D3d9);
        let has_bits = self.context.options.target.format != Format::D3d9;
        let mut each =
            |formula: &dyn Fn(&mut Self, Value) -> Value| self.by_rows(ty, &[x], |this, _, row| formula(this, row[0]));
        Some(match intrinsic {
            I::Degrees => each(&|this, x| this.with_number(Op::Multiply, x, 180.0 / PI)),
            I::Radians => each(&|this, x| this.with_number(Op::Multiply, x, PI / 180.0)),
            I::Rcp => each(&|this, x| {
                let one = this.like(x, 1.0);
                this.arithmetic(Op::Divide, &[one, x])
            }),
            I::Log10 => each(&|this, x| {
                let logarithm = this.arithmetic(Op::Log2, &[x]);
                this.with_number(Op::Multiply, logarithm, LOG10_2)
            }),
            I::Fwidth => each(&|this, x| {
                let widths = [Op::DerivativeX, Op::DerivativeY].map(|op| {
                    let ty = this.type_of(x);
                    let change = this.emit_with(op, ty, &[x], DerivativePrecision::Any as u64);
                    this.arithmetic(Op::Abs, &[change])
                });
                this.arithmetic(Op::Add, &widths)
            }),
            // Direct3D 9 rounds ties up, and a constant must come out as it would at run time.
            I::Round if is_d3d9 => each(&|this, x| {
                let raised = this.with_number(Op::Add, x, 0.5);
                this.arithmetic(Op::Floor, &[raised])
            }),
            I::Round => each(&|this, x| this.arithmetic(Op::Round, &[x])),
            I::Isnormal => each(&Self::is_normal),
            I::Asfloat | I::Asint | I::Asuint | I::Asfloat16 | I::Asint16 | I::Asuint16 if own == ty => x,
            I::Asfloat | I::Asint | I::Asuint | I::Asfloat16 | I::Asint16 | I::Asuint16 => {
                self.componentwise(Op::Bitcast, ty, &[x], 0)
            }
            I::Ldexp => {
                let power = self.componentwise(Op::Exp2, ty, &[y], 0);
                self.componentwise(Op::Multiply, ty, &[power, x], 0)
            }
            I::Sincos => {
                let results = [Op::Sin, Op::Cos].map(|op| self.componentwise(op, own, &[x], 0));
                self.give(arguments, &results)
            }
            I::Modf => {
                let whole = self.componentwise(Op::Truncate, ty, &[x], 0);
                self.give(arguments, &[whole]);
                self.componentwise(Op::Subtract, ty, &[x, whole], 0)
            }
            I::Frexp if !has_bits => {
                let exponent = each(&Self::exponent_without_bits);
                let mantissa = each(&Self::mantissa_without_bits);
                self.give(arguments, &[exponent]);
                mantissa
            }
            I::Frexp => {
                let (exponent, mantissa) = (each(&Self::exponent), each(&Self::mantissa));
                self.give(arguments, &[exponent]);
                mantissa
            }
            I::SplitDouble => {
                let words = self.types.with_scalar(own, Scalar::U32);
                let halves = [0, 1].map(|half| self.componentwise(Op::SplitDouble, words, &[x], half));
                self.give(arguments, &halves)
            }
            I::ColorToBytes => {
                let swapped = self.swizzle(x, &[2, 1, 0, 3]);
                let scaled = self.with_number(Op::Multiply, swapped, 255.001953);
                self.convert(scaled, Scalar::I32)
            }
            I::Msad4 => self.masked_differences(x, y, arguments.input(2)),
            I::AddUint64 => self.add_word_pairs(x, y),
            _ => return None,
        })
    }

    fn is_normal(&mut self, x: Value) -> Value {
        let is_half = self.scalar_of(x) == Scalar::F16;
        let (float, word, exponent_mask) =
            if is_half { (Scalar::F16, Scalar::U16, 0x7c00) } else { (Scalar::F32, Scalar::U32, 0x7f80_0000) };
        let x = self.convert(x, float);
        let bits = self.bitcast(x, word);
        let exponent = self.with_number(Op::And, bits, exponent_mask.into());
        let tests = [0, exponent_mask].map(|special| {
            let special = self.like(exponent, special.into());
            self.test(Op::NotEqual, &[exponent, special])
        });
        self.arithmetic(Op::And, &tests)
    }

    fn exponent(&mut self, x: Value) -> Value {
        let bits = self.bitcast(x, Scalar::I32);
        let field = self.with_number(Op::And, bits, 0x7f80_0000.into());
        let biased = self.with_number(Op::ShiftRight, field, 23.0);
        let exponent = self.with_number(Op::Subtract, biased, 126.0);
        let exponent = self.convert(exponent, Scalar::F32);
        self.unless_zero(x, exponent)
    }

    /// As in FXC, a power of two has the mantissa 1.
    fn exponent_without_bits(&mut self, x: Value) -> Value {
        let exponent = [Op::Abs, Op::Log2, Op::Ceil].into_iter().fold(x, |value, op| self.arithmetic(op, &[value]));
        self.unless_zero(x, exponent)
    }

    fn mantissa_without_bits(&mut self, x: Value) -> Value {
        let exponent = self.exponent_without_bits(x);
        let scale = [Op::Negate, Op::Exp2].into_iter().fold(exponent, |value, op| self.arithmetic(op, &[value]));
        self.arithmetic(Op::Multiply, &[x, scale])
    }

    /// Direct3D's has no sign, and Vulkan's has that of `x`.
    fn mantissa(&mut self, x: Value) -> Value {
        let bits = self.bitcast(x, Scalar::U32);
        let mask: u32 = if self.context.is_vulkan() { 0x807f_ffff } else { 0x007f_ffff };
        let fraction = self.with_number(Op::And, bits, mask.into());
        let mantissa = self.with_number(Op::Or, fraction, 0x3f00_0000.into());
        let mantissa = self.bitcast(mantissa, Scalar::F32);
        self.unless_zero(x, mantissa)
    }

    /// `value` where `x` is not zero, and zero where it is.
    fn unless_zero(&mut self, x: Value, value: Value) -> Value {
        let zero = self.like(x, 0.0);
        let is_not_zero = self.test(Op::NotEqual, &[x, zero]);
        self.select(is_not_zero, value, zero)
    }

    /// Compares `reference` with the four windows of four bytes at the start of `source`.
    fn masked_differences(&mut self, reference: Value, source: Value, accumulator: Value) -> Value {
        let (low, high) = (self.lane(source, 0), self.lane(source, 1));
        let windows = [0.0, 8.0, 16.0, 24.0].map(|shift| {
            if shift == 0.0 {
                return low;
            }
            let parts =
                [self.with_number(Op::ShiftRight, low, shift), self.with_number(Op::ShiftLeft, high, 32.0 - shift)];
            self.arithmetic(Op::Or, &parts)
        });
        let operands = [self.splat(reference, 4), self.vector(&windows), accumulator];
        self.arithmetic(Op::MaskedSad, &operands)
    }

    fn add_word_pairs(&mut self, a: Value, b: Value) -> Value {
        if !matches!(self.lanes_of(a), 2 | 4) {
            return self.error(self.type_of(a), "'AddUint64' takes a uint2 or a uint4");
        }
        let sum = self.arithmetic(Op::Add, &[a, b]);
        let mut words: Values = self.leaves(sum);
        for low in (0..words.len()).step_by(2) {
            let addend = self.lane(a, low as u32);
            let overflowed = self.test(Op::Less, &[words[low], addend]);
            let carry = self.convert(overflowed, Scalar::U32);
            words[low + 1] = self.arithmetic(Op::Add, &[words[low + 1], carry]);
        }
        self.vector(&words)
    }
}
