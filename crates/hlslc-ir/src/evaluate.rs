//! What the lanewise operations give for constant scalars.

use half::f16;
use hlslc_interface::Scalar;

use crate::Op;

/// A constant scalar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Number {
    pub scalar: Scalar,
    /// Zero-extended from the scalar's width.
    pub bits: u64,
}

impl Number {
    /// Bits beyond the scalar's width are dropped.
    pub fn new(scalar: Scalar, bits: u64) -> Self {
        Self { scalar, bits: bits & (u64::MAX >> (64 - scalar.bits())) }
    }

    /// Rounds to a float, or truncates and wraps to an integer.
    pub fn from_f64(scalar: Scalar, number: f64) -> Self {
        let bits = match scalar {
            Scalar::Bool => u64::from(number != 0.0),
            Scalar::F16 => f16::from_f64(number).to_bits().into(),
            Scalar::F32 | Scalar::MinF16 => (number as f32).to_bits().into(),
            Scalar::F64 => number.to_bits(),
            _ => number as i128 as u64,
        };
        Self::new(scalar, bits)
    }

    pub fn to_f64(self) -> f64 {
        match self.scalar {
            Scalar::F16 => f16::from_bits(self.bits as u16).to_f64(),
            Scalar::F32 | Scalar::MinF16 => f32::from_bits(self.bits as u32).into(),
            Scalar::F64 => f64::from_bits(self.bits),
            _ => self.to_integer() as f64,
        }
    }

    /// The value of an integer or a bool.
    pub fn to_integer(self) -> i128 {
        let unused = 64 - self.scalar.bits();
        if self.scalar.is_signed() { ((self.bits << unused) as i64 >> unused).into() } else { self.bits.into() }
    }

    pub fn is_all_ones(self) -> bool {
        self == Self::new(self.scalar, u64::MAX)
    }
}

/// The value that a lanewise operation has at run time, or `None` if that depends on the hardware.
pub fn evaluate(op: Op, result: Scalar, operands: &[Number], immediate: u64) -> Option<Number> {
    let &first = operands.first()?;
    let bits = match op {
        Op::Select => operands[if first.bits != 0 { 1 } else { 2 }].bits,
        Op::Bitcast | Op::NonUniform => first.bits,
        Op::Convert => return Some(convert(first, result)),
        Op::MakeDouble => operands[1].bits << 32 | first.bits,
        Op::SplitDouble => first.bits >> (32 * immediate),
        Op::PackHalf => f16::from_f64(first.to_f64()).to_bits().into(),
        Op::UnpackHalf => f16::from_bits(first.bits as u16).to_f32().to_bits().into(),
        _ if first.scalar.is_float() => return float(op, result, operands),
        _ => integer(op, operands)? as u64,
    };
    Some(Number::new(result, bits))
}

fn convert(number: Number, to: Scalar) -> Number {
    match (number.scalar.is_float(), to) {
        // Out of range, a conversion saturates and a NaN gives 0.
        (true, _) if to.is_integer() => {
            let top = 1i128 << (to.bits() - u32::from(to.is_signed()));
            let bottom = if to.is_signed() { -top } else { 0 };
            Number::new(to, (number.to_f64() as i128).clamp(bottom, top - 1) as u64)
        }
        (false, _) if to.is_integer() => Number::new(to, number.to_integer() as u64),
        // Going by way of `f64` would round a 64-bit integer twice.
        (false, Scalar::F32) => Number::new(to, (number.to_integer() as f32).to_bits().into()),
        _ => Number::from_f64(to, number.to_f64()),
    }
}

fn integer(op: Op, operands: &[Number]) -> Option<i128> {
    let operand = |index: usize| operands.get(index).map_or(0, |number| number.to_integer());
    let (a, b, c) = (operand(0), operand(1), operand(2));
    let (bits, width) = (operands[0].bits, operands[0].scalar.bits());
    let count = b as u32 & (width - 1);
    Some(match op {
        Op::Negate => -a,
        Op::Add => a + b,
        Op::Subtract => a - b,
        Op::Multiply => a.wrapping_mul(b),
        Op::Divide => a.checked_div(b)?,
        Op::Remainder => a.checked_rem(b)?,
        Op::MultiplyAdd => a.wrapping_mul(b).wrapping_add(c),
        Op::Not => !a,
        Op::And => a & b,
        Op::Or => a | b,
        Op::Xor => a ^ b,
        Op::ShiftLeft => a << count,
        Op::ShiftRight => a >> count,
        Op::Abs => a.abs(),
        Op::Sign => a.signum(),
        Op::Min => a.min(b),
        Op::Max => a.max(b),
        Op::Clamp => a.max(b).min(c),
        Op::CountBits => bits.count_ones().into(),
        Op::FirstBitHigh => (if a < 0 { !a } else { a }).checked_ilog2().map_or(-1, i128::from),
        Op::FirstBitLow if bits == 0 => -1,
        Op::FirstBitLow => bits.trailing_zeros().into(),
        Op::ReverseBits => (bits.reverse_bits() >> (64 - width)).into(),
        _ => compare(op, a, b)?.into(),
    })
}

/// Computes in `f64` and rounds once, which is exact for the basic operations of the narrower types.
fn float(op: Op, result: Scalar, operands: &[Number]) -> Option<Number> {
    let operand = |index: usize| operands.get(index).map_or(0.0, |number| number.to_f64());
    let (a, b, c) = (operand(0), operand(1), operand(2));
    let round = |number| Number::from_f64(result, number).to_f64();
    let saturate = |number: f64| if number > 0.0 { number.min(1.0) } else { 0.0 };
    let sign_bit = 1 << (result.bits() - 1);
    let number = match op {
        Op::Negate => return Some(Number::new(result, operands[0].bits ^ sign_bit)),
        Op::Abs => return Some(Number::new(result, operands[0].bits & !sign_bit)),
        Op::Add => a + b,
        Op::Subtract => a - b,
        Op::Multiply => a * b,
        Op::Divide => a / b,
        Op::Remainder | Op::FloatModulo => libm::fmod(a, b),
        Op::MultiplyAdd => round(a * b) + c,
        Op::FusedMultiplyAdd if result == Scalar::F32 => libm::fmaf(a as f32, b as f32, c as f32).into(),
        Op::FusedMultiplyAdd => libm::fma(a, b, c),
        Op::Sign => f64::from(i8::from(a > 0.0) - i8::from(a < 0.0)),
        Op::Min => libm::fminimum_num(a, b),
        Op::Max => libm::fmaximum_num(a, b),
        Op::Clamp => libm::fminimum_num(libm::fmaximum_num(a, b), c),
        Op::Saturate => saturate(a),
        Op::Floor => libm::floor(a),
        Op::Ceil => libm::ceil(a),
        Op::Truncate => libm::trunc(a),
        Op::Round => libm::roundeven(a),
        Op::Fraction => a - libm::floor(a),
        Op::Sqrt => libm::sqrt(a),
        Op::InverseSqrt => 1.0 / libm::sqrt(a),
        Op::Exp => libm::exp(a),
        Op::Exp2 => libm::exp2(a),
        Op::Log => libm::log(a),
        Op::Log2 => libm::log2(a),
        // Hardware computes `exp2(log2(a) * b)`, which differs from C's `pow` at and below zero.
        Op::Pow if a > 0.0 || (a == 0.0 && b > 0.0) => libm::pow(a, b),
        Op::Sin => libm::sin(a),
        Op::Cos => libm::cos(a),
        Op::Tan => libm::tan(a),
        Op::Asin => libm::asin(a),
        Op::Acos => libm::acos(a),
        Op::Atan => libm::atan(a),
        Op::Atan2 if a != 0.0 || b > 0.0 => libm::atan2(a, b),
        Op::Sinh => libm::sinh(a),
        Op::Cosh => libm::cosh(a),
        Op::Tanh => libm::tanh(a),
        Op::Lerp => a + round(c * round(b - a)),
        Op::Step if b < a => 0.0,
        Op::Step => 1.0,
        Op::SmoothStep => {
            let t = saturate(round(round(c - a) / round(b - a)));
            t * t * (3.0 - 2.0 * t)
        }
        Op::IsNan => a.is_nan().into(),
        Op::IsInfinite => a.is_infinite().into(),
        Op::IsFinite => a.is_finite().into(),
        _ => compare(op, a, b)?.into(),
    };
    // Hosts disagree on the sign of a NaN.
    Some(Number::from_f64(result, if number.is_nan() { f64::from_bits(0x7ff8 << 48) } else { number }))
}

fn compare<T: PartialOrd>(op: Op, a: T, b: T) -> Option<bool> {
    Some(match op {
        Op::Equal => a == b,
        Op::NotEqual => a != b,
        Op::Less => a < b,
        Op::LessEqual => a <= b,
        Op::Greater => a > b,
        Op::GreaterEqual => a >= b,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use Scalar::*;

    use super::*;

    #[track_caller]
    fn check(op: Op, from: Scalar, operands: &[f64], to: Scalar, expected: Option<f64>) {
        let operands: Vec<_> = operands.iter().map(|&number| Number::from_f64(from, number)).collect();
        assert_eq!(evaluate(op, to, &operands, 0).map(Number::to_f64), expected);
    }

    #[test]
    fn integers_wrap_and_follow_their_signedness() {
        check(Op::Add, I16, &[32767.0, 1.0], I16, Some(-32768.0));
        check(Op::Divide, I32, &[-7.0, 2.0], I32, Some(-3.0));
        check(Op::Remainder, I32, &[-7.0, 2.0], I32, Some(-1.0));
        check(Op::Divide, U32, &[1.0, 0.0], U32, None);
        check(Op::ShiftRight, I32, &[-8.0, 33.0], I32, Some(-4.0));
        check(Op::ShiftRight, U32, &[-8.0, 31.0], U32, Some(1.0));
        check(Op::Less, U32, &[-1.0, 0.0], Bool, Some(0.0));
        check(Op::FirstBitHigh, I32, &[-6.0], U32, Some(2.0));
        check(Op::FirstBitHigh, I32, &[-1.0], U32, Some(4_294_967_295.0));
        check(Op::ReverseBits, U16, &[1.0], U16, Some(32768.0));
        check(Op::Not, Bool, &[1.0], Bool, Some(0.0));
    }

    #[test]
    fn floats_round_to_their_own_width() {
        check(Op::Add, F32, &[16_777_216.0, 1.0], F32, Some(16_777_216.0));
        check(Op::Add, F16, &[2048.0, 1.0], F16, Some(2048.0));
        check(Op::Round, F32, &[2.5], F32, Some(2.0));
        check(Op::Min, F32, &[f64::NAN, 3.0], F32, Some(3.0));
        check(Op::Saturate, F32, &[f64::NAN], F32, Some(0.0));
        check(Op::NotEqual, F32, &[f64::NAN, f64::NAN], Bool, Some(1.0));
        check(Op::Pow, F32, &[-2.0, 2.0], F32, None);
        check(Op::Sign, F32, &[-0.5], I32, Some(-1.0));
    }

    #[test]
    fn conversions_saturate() {
        check(Op::Convert, F32, &[-1.5], U32, Some(0.0));
        check(Op::Convert, F32, &[1e20], I32, Some(2_147_483_647.0));
        check(Op::Convert, F32, &[f64::NAN], I32, Some(0.0));
        check(Op::Convert, I32, &[-1.0], U16, Some(65535.0));
        check(Op::Convert, I32, &[256.0], Bool, Some(1.0));
    }
}
