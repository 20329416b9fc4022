//! The scalar functions that Direct3D has no instruction for.

use std::f64::consts::{FRAC_PI_2, LN_2, LOG2_E, PI};

use hlslc_interface::{Scalar, TypeId};
use hlslc_ir::{Builder, Op, Value};

/// Arithmetic in one scalar type, with short names so that a formula reads as one.
pub struct Math<'a, 'b> {
    pub builder: &'a mut Builder<'b>,
    pub ty: TypeId,
}

/// A value, or a number to be made into a constant.
pub trait Term: Copy {
    fn value(self, math: &mut Math) -> Value;
}

impl Term for Value {
    fn value(self, _: &mut Math) -> Value {
        self
    }
}

impl Term for f64 {
    fn value(self, math: &mut Math) -> Value {
        math.builder.number(math.ty, self)
    }
}

impl Math<'_, '_> {
    pub fn unary(&mut self, op: Op, x: Value) -> Value {
        self.builder.arithmetic(op, &[x])
    }

    pub fn binary(&mut self, op: Op, a: impl Term, b: impl Term) -> Value {
        let operands = [a.value(self), b.value(self)];
        self.builder.arithmetic(op, &operands)
    }

    pub fn add(&mut self, a: impl Term, b: impl Term) -> Value {
        self.binary(Op::Add, a, b)
    }

    pub fn subtract(&mut self, a: impl Term, b: impl Term) -> Value {
        self.binary(Op::Subtract, a, b)
    }

    pub fn multiply(&mut self, a: impl Term, b: impl Term) -> Value {
        self.binary(Op::Multiply, a, b)
    }

    pub fn test(&mut self, op: Op, a: impl Term, b: impl Term) -> Value {
        let operands = [a.value(self), b.value(self)];
        self.builder.test(op, &operands)
    }

    pub fn select(&mut self, condition: Value, if_true: impl Term, if_false: impl Term) -> Value {
        let (if_true, if_false) = (if_true.value(self), if_false.value(self));
        self.builder.select(condition, if_true, if_false)
    }
}

/// `None` if `op` stays as it is. `result` is its type.
#[inline]
pub(super) fn expand(builder: &mut Builder, op: Op, result: TypeId, [a, b, c]: [Value; 3]) -> Option<Value> {
    let ty = builder.ty(a);
    let scalar = builder.types.scalar_of(ty)?;
    let mut math = Math { builder, ty };
    Some(match op {
        Op::NonUniform => a,
        Op::Abs if scalar.is_signed() => {
            let negated = math.unary(Op::Negate, a);
            math.binary(Op::Max, a, negated)
        }
        Op::Abs if !scalar.is_float() => a,
        Op::Sign => sign(&mut math, a, scalar, result),
        Op::Clamp => {
            let raised = math.binary(Op::Max, a, b);
            math.binary(Op::Min, raised, c)
        }
        Op::FloatModulo => modulo(&mut math, a, b),
        Op::Exp => {
            let exponent = math.multiply(a, LOG2_E);
            math.unary(Op::Exp2, exponent)
        }
        Op::Log => {
            let logarithm = math.unary(Op::Log2, a);
            math.multiply(logarithm, LN_2)
        }
        Op::Pow if b == 2.0.value(&mut math) => math.multiply(a, a),
        Op::Pow => {
            let logarithm = math.unary(Op::Log2, a);
            let exponent = math.multiply(logarithm, b);
            math.unary(Op::Exp2, exponent)
        }
        Op::Atan2 => angle(&mut math, a, b),
        Op::Lerp => {
            let distance = math.subtract(b, a);
            let part = math.multiply(distance, c);
            math.add(part, a)
        }
        Op::Step => {
            let is_below = math.test(Op::Less, b, a);
            math.select(is_below, 0.0, 1.0)
        }
        Op::SmoothStep => smooth_step(&mut math, a, b, c),
        _ => return None,
    })
}

/// FXC multiplies instead, where that takes fewer steps than a logarithm and an exponential for each of `lanes`. Only then
/// does a negative base work, so the limit is exactly FXC's.
pub(super) fn whole_power(builder: &mut Builder, [base, exponent, _]: [Value; 3], lanes: u32) -> Option<Value> {
    let exponent = builder.uniform_constant(exponent)?.to_f64();
    let whole = Some(exponent.abs() as u32).filter(|&whole| whole > 0 && f64::from(whole) == exponent.abs())?;
    let steps = whole.ilog2() + whole.count_ones() - 1 + if exponent < 0.0 { lanes } else { 0 };
    (steps <= 2 * lanes + 1).then_some(())?;
    let mut math = Math { ty: builder.ty(base), builder };
    let (mut square, mut power) = (base, None);
    for bit in 0..=whole.ilog2() {
        square = if bit == 0 { base } else { math.multiply(square, square) };
        if whole >> bit & 1 != 0 {
            power = Some(power.map_or(square, |power| math.multiply(power, square)));
        }
    }
    let power = power?;
    Some(if exponent < 0.0 { math.binary(Op::Divide, 1.0, power) } else { power })
}

fn sign(math: &mut Math, x: Value, scalar: Scalar, result: TypeId) -> Value {
    let is_positive = math.test(Op::Greater, x, 0.0);
    let positive = math.builder.emit(Op::Convert, result, &[is_positive]);
    if scalar.is_unsigned() {
        return positive;
    }
    let is_negative = math.test(Op::Less, x, 0.0);
    let negative = math.builder.emit(Op::Convert, result, &[is_negative]);
    math.subtract(positive, negative)
}

fn modulo(math: &mut Math, x: Value, y: Value) -> Value {
    let quotient = math.binary(Op::Divide, x, y);
    let is_positive = math.test(Op::GreaterEqual, quotient, 0.0);
    let magnitude = math.unary(Op::Abs, quotient);
    let fraction = math.unary(Op::Fraction, magnitude);
    let negated = math.unary(Op::Negate, fraction);
    let signed = math.select(is_positive, fraction, negated);
    math.multiply(signed, y)
}

fn angle(math: &mut Math, y: Value, x: Value) -> Value {
    let slope = math.binary(Op::Divide, y, x);
    let angle = math.unary(Op::Atan, slope);
    let is_below = math.test(Op::Less, y, 0.0);
    let (half_turn, vertical) = (math.select(is_below, -PI, PI), math.select(is_below, -FRAC_PI_2, FRAC_PI_2));
    let (is_left, is_vertical) = (math.test(Op::Less, x, 0.0), math.test(Op::Equal, x, 0.0));
    let opposite = math.add(angle, half_turn);
    let angle = math.select(is_left, opposite, angle);
    math.select(is_vertical, vertical, angle)
}

fn smooth_step(math: &mut Math, low: Value, high: Value, x: Value) -> Value {
    let (part, whole) = (math.subtract(x, low), math.subtract(high, low));
    let ratio = math.binary(Op::Divide, part, whole);
    let t = math.unary(Op::Saturate, ratio);
    let (twice, squared) = (math.multiply(t, 2.0), math.multiply(t, t));
    let rest = math.subtract(3.0, twice);
    math.multiply(squared, rest)
}
