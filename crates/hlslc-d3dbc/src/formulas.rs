//! The scalar operations that DXIL has an instruction for, but the older formats have not.

use std::f64::consts::{FRAC_PI_2, LOG2_E, PI};

use hlslc_interface::{Scalar, TypeId, Types};
use hlslc_ir::{Builder, Flags, Function, Op, Value, rewrite};
use hlslc_opt::lowering::Math;

/// `acos(x) / sqrt(1 - x)` from 0 to 1, within 7e-5, highest power first (Abramowitz and Stegun, 4.4.45).
const ARCCOSINE: [f64; 4] = [-0.018_729_3, 0.074_261, -0.212_114_4, 1.570_728_8];
/// `atan(x) / x` in powers of `x * x` up to 1, within 1e-5 (the same, 4.4.47).
const ARCTANGENT: [f64; 5] = [0.020_835_1, -0.085_133, 0.180_141, -0.330_299_5, 0.999_866];

pub(crate) fn expand(types: &mut Types, function: &Function) -> Function {
    rewrite(types, function, |rewriter, value| {
        let operands = rewriter.operands(value);
        let (op, x) = (function[value].op, *operands.first()?);
        let ty = rewriter.ty(x);
        let scalar = rewriter.types.scalar_of(ty).filter(|scalar| scalar.size() == 4)?;
        let mut math = Math { builder: rewriter, ty };
        Some(match op {
            Op::Tan => {
                let (sine, cosine) = (math.unary(Op::Sin, x), math.unary(Op::Cos, x));
                math.binary(Op::Divide, sine, cosine)
            }
            Op::Acos => arccosine(&mut math, x),
            Op::Asin => {
                let complement = arccosine(&mut math, x);
                math.subtract(FRAC_PI_2, complement)
            }
            Op::Atan => arctangent(&mut math, x),
            Op::Sinh | Op::Cosh | Op::Tanh => hyperbolic(&mut math, op, x),
            Op::Remainder if scalar.is_float() => {
                let quotient = math.binary(Op::Divide, x, operands[1]);
                let whole = math.unary(Op::Truncate, quotient);
                let product = math.multiply(whole, operands[1]);
                math.subtract(x, product)
            }
            Op::Divide | Op::Remainder if scalar.is_signed() => signed_division(&mut math, op, x, operands[1]),
            Op::IsNan | Op::IsInfinite | Op::IsFinite => classify(math.builder, op, x),
            _ => return None,
        })
    })
}

fn polynomial(math: &mut Math<'_, '_>, coefficients: &[f64], x: Value) -> Value {
    let highest = math.builder.number(math.ty, coefficients[0]);
    coefficients[1..].iter().fold(highest, |sum, &coefficient| {
        let scaled = math.multiply(sum, x);
        math.add(scaled, coefficient)
    })
}

fn arccosine(math: &mut Math<'_, '_>, x: Value) -> Value {
    let magnitude = math.unary(Op::Abs, x);
    let (factor, rest) = (polynomial(math, &ARCCOSINE, magnitude), math.subtract(1.0, magnitude));
    let root = math.unary(Op::Sqrt, rest);
    let angle = math.multiply(factor, root);
    let (is_negative, mirrored) = (math.test(Op::Less, x, 0.0), math.subtract(PI, angle));
    math.select(is_negative, mirrored, angle)
}

fn arctangent(math: &mut Math<'_, '_>, x: Value) -> Value {
    let magnitude = math.unary(Op::Abs, x);
    let (low, high) = (math.binary(Op::Min, magnitude, 1.0), math.binary(Op::Max, magnitude, 1.0));
    let ratio = math.binary(Op::Divide, low, high);
    let squared = math.multiply(ratio, ratio);
    let factor = polynomial(math, &ARCTANGENT, squared);
    let angle = math.multiply(factor, ratio);
    let (is_steep, complement) = (math.test(Op::Greater, magnitude, 1.0), math.subtract(FRAC_PI_2, angle));
    let angle = math.select(is_steep, complement, angle);
    let (is_negative, negated) = (math.test(Op::Less, x, 0.0), math.unary(Op::Negate, angle));
    math.select(is_negative, negated, angle)
}

fn hyperbolic(math: &mut Math<'_, '_>, op: Op, x: Value) -> Value {
    let exponent = math.multiply(x, LOG2_E);
    let negated = math.unary(Op::Negate, exponent);
    let (rising, falling) = (math.unary(Op::Exp2, exponent), math.unary(Op::Exp2, negated));
    let (difference, sum) = (math.subtract(rising, falling), math.add(rising, falling));
    match op {
        Op::Sinh => math.multiply(difference, 0.5),
        Op::Cosh => math.multiply(sum, 0.5),
        _ => math.binary(Op::Divide, difference, sum),
    }
}

/// Divides the magnitudes, and then gives the result its sign.
fn signed_division(math: &mut Math<'_, '_>, op: Op, a: Value, b: Value) -> Value {
    let magnitudes = [a, b].map(|x| {
        let negated = math.unary(Op::Negate, x);
        let magnitude = math.binary(Op::Max, x, negated);
        math.builder.convert(magnitude, Scalar::U32)
    });
    let result = math.builder.arithmetic(op, &magnitudes);
    let result = math.builder.emit(Op::Convert, math.ty, &[result]);
    let sign = if op == Op::Divide { math.binary(Op::Xor, a, b) } else { a };
    let (is_negative, negated) = (math.test(Op::Less, sign, 0.0), math.unary(Op::Negate, result));
    math.select(is_negative, negated, result)
}

/// By the bits, which no driver's assumptions about floats can change.
fn classify(builder: &mut Builder<'_>, op: Op, x: Value) -> Value {
    const INFINITY: u32 = 0x7f80_0000;
    builder.flags |= Flags::PRECISE;
    let x = builder.convert(x, Scalar::F32);
    let (bits, mask, infinity) = (builder.bitcast(x, Scalar::U32), builder.u32(u32::MAX >> 1), builder.u32(INFINITY));
    let magnitude = builder.arithmetic(Op::And, &[bits, mask]);
    let test = match op {
        Op::IsNan => Op::Greater,
        Op::IsInfinite => Op::Equal,
        _ => Op::Less,
    };
    builder.emit(test, TypeId::BOOL, &[magnitude, infinity])
}
