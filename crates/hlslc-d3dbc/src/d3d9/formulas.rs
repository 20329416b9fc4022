//! Formulas for what only Direct3D 9 lacks. Its integers are floats, and so exact up to 2 to the 24th.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use hlslc_base::{HashSet, Span};
use hlslc_interface::{Scalar, TypeId, Types};
use hlslc_ir::{Builder, Flags, Function, Op, Rewriter, Value, rewrite};
use hlslc_opt::lowering::Math;
use smallvec::SmallVec;

use super::model::Model;

/// The cosine in powers of `x * x`, highest first. It is the best such fit from -pi to pi, and within 1e-6.
const COSINE: [f64; 6] =
    [-2.206_837_589e-7, 2.422_848_915e-5, -1.386_126_534e-3, 4.166_081_832e-2, -0.499_995_968_1, 1.0];
/// What `D3DCOLORtoUBYTE4` multiplies by.
const BYTE_SCALE: f32 = 255.001_95;

pub(super) fn expand(types: &mut Types, function: &Function, model: Model) -> Function {
    let vector_waves = vector_waves(function);
    rewrite(types, function, |rewriter, value| {
        let (op, ty) = (function[value].op, function[value].ty);
        let scalar = rewriter.types.scalar_of(ty)?;
        if let Some(choice) = chosen(rewriter, value, model) {
            return Some(choice);
        }
        let operands = rewriter.operands(value);
        let constant = operands.get(1).and_then(|&second| rewriter.function.constant_bits(second));
        let is_loose = !function[value].flags.contains(Flags::PRECISE);
        let mut math = Math { builder: rewriter, ty: TypeId::F32 };
        let float = |math: &mut Math, index: usize| math.builder.convert(operands[index], Scalar::F32);
        let result = match (op, constant) {
            (Op::Sin | Op::Cos, _) => {
                let x = float(&mut math, 0);
                wave(&mut math, op, x, model.major > 1 && !vector_waves.contains(&value))
            }
            (Op::Tan, _) => {
                let x = float(&mut math, 0);
                let [sine, cosine] = [Op::Sin, Op::Cos].map(|op| wave(&mut math, op, x, model.major > 1));
                math.binary(Op::Divide, sine, cosine)
            }
            (Op::Log2, _) if is_loose && math.builder.function[operands[0]].op == Op::Exp2 => {
                math.builder.function.operands(operands[0])[0]
            }
            (Op::Add, _)
                if is_loose && let Some(whole) = restored(&math.builder.function, [operands[0], operands[1]]) =>
            {
                return Some(whole);
            }
            // As in `lit`.
            (Op::Select, Some(0))
                if is_loose
                    && matches!(math.builder.function[operands[0]].op, Op::Less | Op::LessEqual)
                    && math.builder.function.operands(operands[0]) == [operands[2], operands[1]] =>
            {
                return Some(math.builder.arithmetic(Op::Max, &operands[1..]));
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

/// The `a` of `a - b + b`, which FXC does not compute either, so that `b` may be left out of the constant table.
fn restored(function: &Function, [x, y]: [Value; 2]) -> Option<Value> {
    let is_difference =
        |&[whole, added]: &[Value; 2]| function[whole].op == Op::Subtract && function.operands(whole)[1] == added;
    [[x, y], [y, x]].into_iter().find(is_difference).map(|[whole, _]| function.operands(whole)[0])
}

/// Whether a float is what `D3DCOLORtoUBYTE4` makes of an input. As in FXC, it is left a little above a whole number.
pub(super) fn is_byte(function: &Function, value: Value) -> bool {
    matches!(*function.operands(value), [input, scale] if function[value].op == Op::Multiply
        && function[input].op == Op::LoadInput
        && function.constant_bits(scale) == Some(BYTE_SCALE.to_bits().into()))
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

/// `sincos` takes only angles from -pi to pi, and one lane at a time. Model 1 has none at all.
fn wave(math: &mut Math, op: Op, x: Value, has_instruction: bool) -> Value {
    let shift = if !has_instruction && op == Op::Sin { PI - FRAC_PI_2 } else { PI };
    let turns = math.multiply(x, TAU.recip());
    let turns = math.add(turns, shift / TAU);
    let part = math.unary(Op::Fraction, turns);
    let angle = math.multiply(part, TAU);
    let angle = math.add(angle, -PI);
    if has_instruction {
        return math.unary(op, angle);
    }
    let (squared, highest) = (math.multiply(angle, angle), math.builder.number(math.ty, COSINE[0]));
    COSINE[1..].iter().fold(highest, |sum, &coefficient| {
        let scaled = math.multiply(sum, squared);
        math.add(scaled, coefficient)
    })
}

/// The sines and cosines of whole vectors, where one polynomial serves all lanes, unless `sincos` would give both.
fn vector_waves(function: &Function) -> HashSet<Value> {
    let mut waves = Vec::new();
    function.walk(function.body, &mut |value| {
        waves.extend(matches!(function[value].op, Op::Sin | Op::Cos).then_some(value))
    });
    let angles: HashSet<(Op, Value)> =
        waves.iter().map(|&wave| (function[wave].op, function.operands(wave)[0])).collect();
    waves.retain(|&wave| [Op::Sin, Op::Cos].iter().any(|&op| !angles.contains(&(op, function.operands(wave)[0]))));
    let calls = waves.chunk_by(|&a, &b| function[a].span == function[b].span);
    calls.filter(|lanes| lanes.len() > 1).flatten().copied().collect()
}

/// A choice by an index among three or four numbers, as the sum of each times whether it is meant.
fn chosen(rewriter: &mut Rewriter<'_>, last: Value, model: Model) -> Option<Value> {
    let function = rewriter.source;
    let link = |choice: Value| {
        let &[test, this, earlier] =
            function.operands(choice).as_array().filter(|_| function[choice].op == Op::Select)?;
        let &[index, number] = function.operands(test).as_array().filter(|_| function[test].op == Op::Equal)?;
        Some((index, function.constant_bits(number)?, this, earlier))
    };
    let (index, count @ 2..4, ..) = link(last).filter(|_| function[last].ty == TypeId::F32)? else { return None };
    let (mut choices, mut rest) = (SmallVec::<[Value; 4]>::new(), last);
    for number in (1..=count).rev() {
        let (.., this, earlier) = link(rest).filter(|each| (each.0, each.1) == (index, number))?;
        choices.insert(0, this);
        rest = earlier;
    }
    choices.insert(0, rest);
    let origin = |choice: Value| (function[choice].op, function.operands(choice), function[choice].immediate / 4);
    let is_vector = matches!(function[rest].op, Op::Extract | Op::LoadInput)
        && choices.iter().all(|&each| origin(each) == origin(rest));
    // The first is also chosen for any other number, which only an index rules out.
    (model.major > u8::from(model.is_pixel)
        && function[index].ty == TypeId::U32
        && (is_vector || !model.is_pixel)
        && is_one_operation(function, last))
    .then_some(())?;
    let index = rewriter.get(index);
    choices.iter_mut().for_each(|choice| *choice = rewriter.get(*choice));
    let weights: SmallVec<[Value; 4]> = (0..=count as u32).map(|number| is_number(rewriter, index, number)).collect();
    if is_vector {
        let vectors = [rewriter.vector(&choices), rewriter.vector(&weights)];
        return Some(rewriter.emit(Op::Dot, TypeId::F32, &vectors));
    }
    let first = rewriter.arithmetic(Op::Multiply, &[weights[0], choices[0]]);
    Some(
        weights
            .iter()
            .zip(choices)
            .skip(1)
            .fold(first, |sum, (&weight, choice)| rewriter.arithmetic(Op::MultiplyAdd, &[weight, choice, sum])),
    )
}

/// Whether a `select` and its test come from one place in the source, as they do for `vector[index]`.
fn is_one_operation(function: &Function, choice: Value) -> bool {
    let earlier = function.operands(choice)[2];
    function[choice].span == function[earlier].span && function[choice].span != Span::NONE
}

/// 1 or 0.
fn is_number(builder: &mut Builder, index: Value, number: u32) -> Value {
    let number = builder.u32(number);
    let is_equal = builder.test(Op::Equal, &[index, number]);
    builder.convert(is_equal, Scalar::F32)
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
