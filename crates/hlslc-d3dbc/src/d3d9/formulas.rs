//! Formulas for what only Direct3D 9 lacks. Its integers are floats, and so exact up to 2 to the 24th.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use hlslc_interface::{Scalar, TypeId, Types};
use hlslc_ir::{Flags, Function, Op, Rewriter, Value, rewrite};
use hlslc_opt::lowering::Math;
use smallvec::{SmallVec, smallvec};

use super::model::Model;

/// So many terms of the cosine's series after the first are within 5e-6 from -pi to pi.
const COSINE_TERMS: u32 = 7;

pub(super) fn expand(types: &mut Types, function: &Function, model: Model) -> Function {
    rewrite(types, function, |rewriter, value| {
        let (op, ty) = (function[value].op, function[value].ty);
        let scalar = rewriter.types.scalar_of(ty)?;
        if let Some(dot) = dot_with_row(rewriter, value) {
            return Some(dot);
        }
        let operands = rewriter.operands(value);
        let constant = operands.get(1).and_then(|&second| rewriter.function.constant_bits(second));
        let mut math = Math { builder: rewriter, ty: TypeId::F32 };
        let float = |math: &mut Math, index: usize| math.builder.convert(operands[index], Scalar::F32);
        let result = match (op, constant) {
            (Op::Sin | Op::Cos, _) => {
                let x = float(&mut math, 0);
                wave(&mut math, model, op, x)
            }
            (Op::Tan, _) => {
                let x = float(&mut math, 0);
                let [sine, cosine] = [Op::Sin, Op::Cos].map(|op| wave(&mut math, model, op, x));
                math.binary(Op::Divide, sine, cosine)
            }
            // Halves go up, as they do in FXC's code.
            (Op::Round, _) => {
                let x = float(&mut math, 0);
                let raised = math.add(x, 0.5);
                math.unary(Op::Floor, raised)
            }
            (Op::Saturate, _) if !model.is_pixel && model.major < 3 => {
                let x = float(&mut math, 0);
                let raised = math.binary(Op::Max, x, 0.0);
                math.binary(Op::Min, raised, 1.0)
            }
            (Op::IsNan | Op::IsInfinite | Op::IsFinite, _) => {
                let x = float(&mut math, 0);
                return Some(classify(&mut math, op, x));
            }
            _ if !scalar.is_integer() => return None,
            (Op::Divide | Op::Remainder, _) => {
                let (a, b) = (float(&mut math, 0), float(&mut math, 1));
                divide(&mut math, op, a, b, scalar.is_signed())
            }
            (Op::ShiftLeft, Some(count)) => {
                let x = float(&mut math, 0);
                math.multiply(x, f64::from(1u32 << (count % 32)))
            }
            (Op::ShiftRight, Some(count)) => {
                let x = float(&mut math, 0);
                let scaled = math.multiply(x, f64::from(1u32 << (count % 32)).recip());
                math.unary(Op::Floor, scaled)
            }
            (Op::And, Some(mask)) if (mask + 1).is_power_of_two() && mask < 1 << 24 => {
                let x = float(&mut math, 0);
                let scaled = math.multiply(x, ((mask + 1) as f64).recip());
                let quotient = math.unary(Op::Floor, scaled);
                let whole = math.multiply(quotient, (mask + 1) as f64);
                math.subtract(x, whole)
            }
            // Adding what wraps around is how an unsigned subtraction may come out of folding.
            (Op::Add, Some(bits)) if bits >> 31 == 1 => {
                let x = float(&mut math, 0);
                math.add(x, f64::from(bits as u32 as i32))
            }
            _ => return None,
        };
        Some(rewriter.convert(result, scalar))
    })
}

/// Whether a float is sure to need no truncation.
pub(super) fn is_whole(function: &Function, value: Value, depth: u32) -> bool {
    let are_whole = |first: usize| {
        depth > 0 && function.operands(value)[first..].iter().all(|&each| is_whole(function, each, depth - 1))
    };
    match function[value].op {
        _ if [TypeId::I32, TypeId::U32, TypeId::BOOL].contains(&function[value].ty) => true,
        Op::Constant => f32::from_bits(function[value].immediate as u32).fract() == 0.0,
        Op::Floor | Op::Ceil | Op::Truncate => true,
        Op::Convert | Op::Negate | Op::Add | Op::Subtract | Op::Multiply => are_whole(0),
        Op::Select => are_whole(1),
        _ => false,
    }
}

/// A sum of products in which one factor of each is a lane of the same constant register, as in a matrix product.
fn dot_with_row(rewriter: &mut Rewriter<'_>, sum: Value) -> Option<Value> {
    let function = rewriter.source;
    (function[sum].ty == TypeId::F32).then_some(())?;
    // An absent factor is the 1 that ends a position.
    let (mut products, mut rest) = match (function[sum].op, function.operands(sum)) {
        (Op::MultiplyAdd, _) => (SmallVec::<[[Value; 2]; 4]>::new(), sum),
        (Op::Add, &[chain, lane] | &[lane, chain]) if function[lane].op == Op::Extract => {
            (smallvec![[lane, Value::ABSENT]], chain)
        }
        _ => return None,
    };
    let factors = |product: Value| [0, 1].map(|index| function.operands(product)[index]);
    while function[rest].op == Op::MultiplyAdd && products.len() < 3 {
        products.push(factors(rest));
        rest = function.operands(rest)[2];
    }
    (function[rest].op == Op::Multiply && products.len() > 1).then_some(())?;
    products.push(factors(rest));
    let has_row = |row: Value, product: &[Value; 2]| product.iter().position(|&each| is_lane_of(function, each, row));
    let lanes = products[0].iter().filter(|&&factor| function[factor].op == Op::Extract);
    let mut rows = lanes.map(|&lane| function.operands(lane)[0]).filter(|&row| function[row].op == Op::RowLoad);
    let row = rows.find(|&row| products.iter().all(|product| has_row(row, product).is_some()))?;
    let one = rewriter.number(TypeId::F32, 1.0);
    let vectors = [0, 1].map(|side| {
        let factors = products.iter().rev().filter_map(|product| Some(product[has_row(row, product)? ^ side]));
        let lanes: SmallVec<[Value; 4]> =
            factors.map(|factor| factor.present().map_or(one, |factor| rewriter.get(factor))).collect();
        rewriter.vector(&lanes)
    });
    Some(rewriter.emit(Op::Dot, TypeId::F32, &vectors))
}

fn is_lane_of(function: &Function, lane: Value, row: Value) -> bool {
    function[lane].op == Op::Extract && function.operands(lane)[0] == row
}

/// `sincos` takes only angles from -pi to pi, and model 1 has none at all.
fn wave(math: &mut Math, model: Model, op: Op, x: Value) -> Value {
    let shift = if model.major == 1 && op == Op::Sin { PI - FRAC_PI_2 } else { PI };
    let turns = math.multiply(x, TAU.recip());
    let turns = math.add(turns, shift / TAU);
    let part = math.unary(Op::Fraction, turns);
    let angle = math.multiply(part, TAU);
    let angle = math.add(angle, -PI);
    if model.major > 1 {
        return math.unary(op, angle);
    }
    let squared = math.multiply(angle, angle);
    let coefficient = |term: u32| (1..=2 * term).fold((-1.0f64).powi(term as i32), |product, n| product / f64::from(n));
    let highest = math.builder.number(math.ty, coefficient(COSINE_TERMS));
    (0..COSINE_TERMS).rev().fold(highest, |sum, term| {
        let scaled = math.multiply(sum, squared);
        math.add(scaled, coefficient(term))
    })
}

/// The extra half keeps an inexact reciprocal from falling short of a whole quotient.
fn divide(math: &mut Math, op: Op, a: Value, b: Value, is_signed: bool) -> Value {
    let [dividend, divisor] = [a, b].map(|x| if is_signed { math.unary(Op::Abs, x) } else { x });
    let raised = math.add(dividend, 0.5);
    let ratio = math.binary(Op::Divide, raised, divisor);
    let mut quotient = math.unary(Op::Floor, ratio);
    if is_signed {
        let product = math.multiply(a, b);
        let (is_negative, negated) = (math.test(Op::Less, product, 0.0), math.unary(Op::Negate, quotient));
        quotient = math.select(is_negative, negated, quotient);
    }
    if op == Op::Divide {
        return quotient;
    }
    let whole = math.multiply(quotient, b);
    math.subtract(a, whole)
}

fn classify(math: &mut Math, op: Op, x: Value) -> Value {
    math.builder.flags |= Flags::PRECISE;
    let magnitude = math.unary(Op::Abs, x);
    match op {
        Op::IsFinite => math.test(Op::LessEqual, magnitude, f64::from(f32::MAX)),
        Op::IsInfinite => math.test(Op::Greater, magnitude, f64::from(f32::MAX)),
        _ => {
            let is_number = math.test(Op::GreaterEqual, magnitude, 0.0);
            math.builder.arithmetic(Op::Not, &[is_number])
        }
    }
}
