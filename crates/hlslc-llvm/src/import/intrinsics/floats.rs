//! The intrinsics on floats. They are as exact as the target's own operations, but have C's signs and special cases.

use std::f64::consts::{LOG2_10, LOG10_2};

use hlslc_interface::Scalar;
use hlslc_ir::{Flags, Op, Value};

use crate::import::{Datum, Importer};
use crate::model::TypeId;
use crate::{Result, fail};

/// Those that are one operation of the IR.
const PLAIN: [(&str, Op); 26] = [
    ("acos", Op::Acos),
    ("asin", Op::Asin),
    ("atan", Op::Atan),
    ("atan2", Op::Atan2),
    ("ceil", Op::Ceil),
    ("cos", Op::Cos),
    ("cosh", Op::Cosh),
    ("exp", Op::Exp),
    ("exp2", Op::Exp2),
    ("fabs", Op::Abs),
    ("floor", Op::Floor),
    ("fmod", Op::Remainder),
    ("fmuladd", Op::MultiplyAdd),
    ("log", Op::Log),
    ("log2", Op::Log2),
    ("maxnum", Op::Max),
    ("minnum", Op::Min),
    ("nearbyint", Op::Round),
    ("rint", Op::Round),
    ("roundeven", Op::Round),
    ("sin", Op::Sin),
    ("sinh", Op::Sinh),
    ("sqrt", Op::Sqrt),
    ("tan", Op::Tan),
    ("tanh", Op::Tanh),
    ("trunc", Op::Truncate),
];

/// How many of its operands are floats of the first one's type.
fn operand_count(name: &str) -> Option<usize> {
    Some(match name {
        "exp10" | "log10" | "round" | "lround" | "llround" | "lrint" | "llrint" | "sincos" | "modf" => 1,
        "fptosi.sat" | "fptoui.sat" | "is.fpclass" | "powi" | "ldexp" => 1,
        "pow" | "copysign" | "minimum" | "maximum" | "minimumnum" | "maximumnum" => 2,
        "fma" => 3,
        _ => *PLAIN.iter().find(|row| row.0 == name)?.1.operand_counts().start(),
    })
}

pub(super) fn is_known(name: &str) -> bool {
    operand_count(name).is_some()
}

impl Importer<'_> {
    /// `field` says which part is wanted of a result that has two.
    pub(super) fn on_floats(
        &mut self,
        name: &str,
        operands: &[(Datum, TypeId)],
        result: TypeId,
        field: usize,
        is_fast: bool,
    ) -> Result<Datum> {
        let Some((floats, others)) = operand_count(name).and_then(|count| operands.split_at_checked(count)) else {
            fail!("the operands do not fit the operation");
        };
        let values = floats.iter().map(|each| self.value_of(&each.0, operands[0].1)).collect::<Result<Vec<_>>>()?;
        let (a, b, bits) = (values[0], values[values.len().min(2) - 1], self.lane_width(result).clamp(1, 128));
        if !self.scalar(a).is_float() || others.len() != usize::from(matches!(name, "powi" | "ldexp" | "is.fpclass")) {
            fail!("the operands do not fit the operation");
        }
        self.flags.set(Flags::PRECISE, !is_fast);
        let value = match name {
            _ if let Some(row) = PLAIN.iter().find(|row| row.0 == name) => self.arithmetic(row.1, &values),
            "fma" if self.scalar(a) == Scalar::F64 => self.arithmetic(Op::FusedMultiplyAdd, &values),
            "fma" => self.arithmetic(Op::MultiplyAdd, &values),
            "sincos" => self.arithmetic(if field == 0 { Op::Sin } else { Op::Cos }, &[a]),
            "exp10" => {
                let exponent = self.with_number(Op::Multiply, a, LOG2_10);
                self.arithmetic(Op::Exp2, &[exponent])
            }
            "log10" => {
                let logarithm = self.arithmetic(Op::Log2, &[a]);
                self.with_number(Op::Multiply, logarithm, LOG10_2)
            }
            "modf" => {
                let whole = self.arithmetic(Op::Truncate, &[a]);
                if field == 0 { self.arithmetic(Op::Subtract, &[a, whole]) } else { whole }
            }
            "round" => self.round_away(a),
            "lround" | "llround" | "lrint" | "llrint" => {
                let whole = if name.ends_with("rint") { self.arithmetic(Op::Round, &[a]) } else { self.round_away(a) };
                return Ok(self.float_to_integer(whole, bits, true).into());
            }
            "fptosi.sat" | "fptoui.sat" => return Ok(self.saturated_conversion(a, bits, name == "fptosi.sat").into()),
            "pow" if is_fast => self.arithmetic(Op::Pow, &values),
            "pow" => self.power(a, b),
            "powi" | "ldexp" => {
                let exponent = self.integer(&others[0].0, others[0].1)?;
                let exponent = self.resize(&exponent, 32, true).words[0];
                let (exponent, lanes) = (self.convert(exponent, Scalar::I32), self.types.lanes(self.ty(a)));
                let exponent =
                    if self.types.lanes(self.ty(exponent)) == lanes { exponent } else { self.splat(exponent, lanes) };
                if name == "powi" { self.integer_power(a, exponent) } else { self.scale(a, exponent) }
            }
            "copysign" => {
                let (magnitude, is_negative) = (self.arithmetic(Op::Abs, &[a]), self.has_sign_bit(b));
                self.negate_if(is_negative, magnitude)
            }
            "is.fpclass" => {
                let classes = self.index_of(&others[0], false)?;
                let Some(classes) = self.function.constant_bits(classes) else { fail!("the classes are not constant") };
                self.is_of_class(a, self.lane_width(operands[0].1), classes)
            }
            _ => self.float_extreme(
                if name.starts_with("min") { Op::Min } else { Op::Max },
                [a, b],
                !name.ends_with("num"),
            ),
        };
        Ok(value.into())
    }

    pub(in crate::import) fn float_extreme(&mut self, op: Op, pair: [Value; 2], keeps_nan: bool) -> Value {
        let extreme = self.arithmetic(op, &pair);
        pair.into_iter().filter(|_| keeps_nan).fold(extreme, |others, value| {
            let is_nan = self.test(Op::NotEqual, &[value, value]);
            self.select(is_nan, value, others)
        })
    }

    /// An operation or a comparison between each lane of a value and a number.
    pub fn with_number(&mut self, op: Op, value: Value, number: f64) -> Value {
        let ty = self.ty(value);
        let operands = [value, self.number(ty, number)];
        match op {
            Op::Equal | Op::NotEqual | Op::Less | Op::LessEqual | Op::Greater | Op::GreaterEqual => {
                self.test(op, &operands)
            }
            _ => self.arithmetic(op, &operands),
        }
    }

    fn negate_if(&mut self, condition: Value, value: Value) -> Value {
        let negated = self.arithmetic(Op::Negate, &[value]);
        self.select(condition, negated, value)
    }

    fn has_sign_bit(&mut self, value: Value) -> Value {
        if self.module.target.format == hlslc_base::Format::D3d9 {
            return self.with_number(Op::Less, value, 0.0);
        }
        let top = self.word_of(value, 32, u32::from(self.scalar(value) == Scalar::F64));
        self.with_word(Op::GreaterEqual, top, 1 << 31)
    }

    /// Ties go away from zero.
    fn round_away(&mut self, value: Value) -> Value {
        let whole = self.arithmetic(Op::Truncate, &[value]);
        let rest = self.arithmetic(Op::Subtract, &[value, whole]);
        [(Op::GreaterEqual, 1.0), (Op::LessEqual, -1.0)].into_iter().fold(whole, |others, (op, step)| {
            let (is_past, moved) = (self.with_number(op, rest, step / 2.0), self.with_number(Op::Add, whole, step));
            self.select(is_past, moved, others)
        })
    }

    /// A target's own has no answer for a negative base, or for 0 to the power of 0.
    fn power(&mut self, base: Value, exponent: Value) -> Value {
        let (whole, half) = (self.arithmetic(Op::Floor, &[exponent]), self.with_number(Op::Multiply, exponent, 0.5));
        let (is_whole, magnitude) = (self.test(Op::Equal, &[whole, exponent]), self.arithmetic(Op::Abs, &[base]));
        let usable = self.select(is_whole, magnitude, base);
        let (power, rest) = (self.arithmetic(Op::Pow, &[usable, exponent]), self.arithmetic(Op::Fraction, &[half]));
        let tests = [self.with_number(Op::Less, base, 0.0), self.with_number(Op::Equal, rest, 0.5)];
        let is_negative = self.arithmetic(Op::And, &tests);
        let (ty, power) = (self.ty(base), self.negate_if(is_negative, power));
        let (is_trivial, one) = (self.with_number(Op::Equal, exponent, 0.0), self.number(ty, 1.0));
        self.select(is_trivial, one, power)
    }

    /// By squaring, if the exponent is constant.
    fn integer_power(&mut self, base: Value, exponent: Value) -> Value {
        let Some(count) = self.uniform_constant(exponent).map(|number| number.bits as i32) else {
            let scalar = self.scalar(base);
            let exponent = self.convert(exponent, scalar);
            return self.power(base, exponent);
        };
        let ty = self.ty(base);
        let one = self.number(ty, 1.0);
        let (mut product, mut square) = (None, base);
        for bit in 0..32 - count.unsigned_abs().leading_zeros() {
            if count.unsigned_abs() >> bit & 1 != 0 {
                product = Some(product.map_or(square, |product| self.arithmetic(Op::Multiply, &[product, square])));
            }
            square = self.arithmetic(Op::Multiply, &[square, square]);
        }
        let product = product.unwrap_or(one);
        if count < 0 { self.arithmetic(Op::Divide, &[one, product]) } else { product }
    }

    /// Multiplies by a power of two, in as many exact steps as can matter.
    fn scale(&mut self, mut value: Value, mut exponent: Value) -> Value {
        let scalar = self.scalar(value);
        let (steps, most) =
            if scalar == Scalar::F64 { (17, 126) } else { (3, if scalar == Scalar::F16 { 14 } else { 126 }) };
        for _ in 0..steps {
            let step = self.with_number(Op::Min, exponent, most.into());
            let step = self.with_number(Op::Max, step, (-most).into());
            let biased = self.with_word(Op::Add, step, 127);
            let bits = self.with_word(Op::ShiftLeft, biased, 23);
            let factor = self.bitcast(bits, Scalar::F32);
            let factor = self.convert(factor, scalar);
            (value, exponent) =
                (self.arithmetic(Op::Multiply, &[value, factor]), self.arithmetic(Op::Subtract, &[exponent, step]));
        }
        value
    }

    /// From the lowest, the bits of `classes` are for the two kinds of NaN, then for infinity, normal numbers, subnormal
    /// ones and zero with a sign, and then for the same without a sign, in the opposite order.
    fn is_of_class(&mut self, value: Value, width: u32, classes: u64) -> Value {
        let (sign, fraction_bits) = match width {
            16 => (1 << 15, 10),
            32 => (1 << 31, 23),
            _ => (1u32 << 31, 20),
        };
        let mut top = self.word_of(value, width, u32::from(width == 64));
        if width == 64 {
            let low = self.word_of(value, width, 0);
            let trace = self.with_word(Op::Min, low, 1);
            top = self.arithmetic(Op::Or, &[top, trace]);
        }
        let (normal, infinity) = (1 << fraction_bits, sign - (1 << fraction_bits));
        let quiet = infinity + normal / 2;
        let kinds = [
            (infinity + 1, quiet, 0, 0),
            (quiet, sign, 1, 1),
            (infinity, infinity + 1, 9, 2),
            (normal, infinity, 8, 3),
            (1, normal, 7, 4),
            (0, 1, 6, 5),
        ];
        let mut result = self.with_word(Op::Less, top, 0);
        for (start, end, positive, negative) in kinds {
            for (_, base) in [(positive, 0), (negative, sign)].into_iter().filter(|each| classes >> each.0 & 1 != 0) {
                let rest = self.with_word(Op::Subtract, top, base + start);
                let is_inside = self.with_word(Op::Less, rest, end - start);
                result = self.arithmetic(Op::Or, &[result, is_inside]);
            }
        }
        result
    }
}
