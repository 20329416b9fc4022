//! The intrinsics on integers, at any width.

use hlslc_interface::Scalar;
use hlslc_ir::{Op, Value};

use crate::import::values::Integer;
use crate::import::{Datum, Importer};
use crate::model::BinaryOperator::{self, *};
use crate::model::TypeId;
use crate::{Result, fail};

/// Each with how many of its operands have the first one's type.
fn operand_count(name: &str) -> Option<usize> {
    Some(match name {
        "abs" | "ctpop" | "ctlz" | "cttz" | "bswap" | "bitreverse" => 1,
        "fshl" | "fshr" => 3,
        _ => match name.strip_prefix(['s', 'u'])? {
            "min" | "max" | "cmp" | "add.sat" | "sub.sat" | "add.with.overflow" | "sub.with.overflow"
            | "mul.with.overflow" => 2,
            _ => return None,
        },
    })
}

pub(super) fn is_known(name: &str) -> bool {
    operand_count(name).is_some()
}

impl Importer<'_> {
    /// `field` says which part is wanted of a result that has two.
    pub(super) fn on_integers(
        &mut self,
        name: &str,
        operands: &[(Datum, TypeId)],
        result: TypeId,
        field: usize,
    ) -> Result<Datum> {
        let ty = operands[0].1;
        let Some(operands) = operand_count(name)
            .and_then(|count| operands.get(..count))
            .filter(|all| all.iter().all(|each| each.1 == ty))
        else {
            fail!("the operands do not fit the operation");
        };
        let operands = operands.iter().map(|(datum, ty)| self.integer(datum, *ty)).collect::<Result<Vec<_>>>()?;
        let (a, b, is_signed) = (&operands[0], &operands[operands.len().min(2) - 1], name.starts_with('s'));
        let operator = BinaryOperator::from_name(name.get(1..4).unwrap_or("")).unwrap_or(Add);
        Ok(Datum::from(match (name, &name[1..]) {
            ("abs", _) => {
                let is_negative = self.is_negative(a);
                self.negated_if(is_negative, a)
            }
            ("ctpop" | "ctlz" | "cttz", _) => {
                let count = Integer::of(self.count_bits(name, a), 32);
                self.resize(&count, a.bits, false)
            }
            ("bswap" | "bitreverse", _) => self.reversed(a, name == "bswap"),
            ("fshl" | "fshr", _) => self.funnel_shift(a, b, &operands[2], name == "fshl"),
            (_, "min") => self.extreme(Op::Min, a, b, is_signed),
            (_, "max") => self.extreme(Op::Max, a, b, is_signed),
            (_, "cmp") => {
                let [above, below] = [(b, a), (a, b)].map(|(low, high)| {
                    let is_less = Integer::of(self.less(low, high, is_signed), 1);
                    self.resize(&is_less, self.lane_width(result).clamp(1, 128), false)
                });
                self.apply(Sub, &above, &below)
            }
            _ if name.ends_with(".sat") => self.saturated(operator, a, b, is_signed),
            _ if field == 0 => self.apply(operator, a, b),
            _ => Integer::of(self.overflows(operator, a, b, is_signed), 1),
        }))
    }

    /// Gives a `u32`.
    fn count_bits(&mut self, name: &str, integer: &Integer) -> Value {
        let counted = match name {
            "ctlz" => {
                let length = self.bit_length(integer);
                let negated = self.arithmetic(Op::Negate, &[length]);
                return self.with_word(Op::Add, negated, integer.bits);
            }
            "cttz" => {
                let (before, opposite) =
                    (self.apply_number(Sub, integer, 1), self.apply_number(Xor, integer, u128::MAX));
                self.apply(And, &before, &opposite)
            }
            _ => integer.clone(),
        };
        let counts: Vec<_> =
            self.in_words(&counted).into_iter().map(|word| self.arithmetic(Op::CountBits, &[word])).collect();
        counts[1..].iter().fold(counts[0], |sum, &count| self.arithmetic(Op::Add, &[sum, count]))
    }

    fn reversed(&mut self, integer: &Integer, by_bytes: bool) -> Integer {
        let mut words = self.in_words(integer);
        words.reverse();
        for word in &mut words {
            if !by_bytes {
                *word = self.arithmetic(Op::ReverseBits, &[*word]);
                continue;
            }
            for (distance, mask) in [(8, 0x00ff_00ff), (16, 0xffff)] {
                let (low, high) =
                    (self.with_word(Op::And, *word, mask), self.with_word(Op::ShiftRight, *word, distance));
                let moved = [self.with_word(Op::ShiftLeft, low, distance), self.with_word(Op::And, high, mask)];
                *word = self.arithmetic(Op::Or, &moved);
            }
        }
        let whole = self.of_words(&words, 32 * words.len() as u32);
        let aligned = self.apply_number(LShr, &whole, (whole.bits - integer.bits).into());
        self.resize(&aligned, integer.bits, false)
    }

    fn funnel_shift(&mut self, high: &Integer, low: &Integer, count: &Integer, is_left: bool) -> Integer {
        if high.bits == 1 {
            return if is_left { high } else { low }.clone();
        }
        let (count, last) = (self.apply_number(URem, count, high.bits.into()), self.like(high, (high.bits - 1).into()));
        let rest = self.apply(Sub, &last, &count);
        // The other side moves in two steps, so that none is as long as the integer.
        let ((near, towards), (far, away)) =
            if is_left { ((high, Shl), (low, LShr)) } else { ((low, LShr), (high, Shl)) };
        let (near, far) = (self.apply(towards, near, &count), self.apply_number(away, far, 1));
        let far = self.apply(away, &far, &rest);
        self.apply(Or, &near, &far)
    }

    fn overflows(&mut self, operator: BinaryOperator, a: &Integer, b: &Integer, is_signed: bool) -> Value {
        if operator == Mul {
            return self.product_overflows(a, b, is_signed);
        }
        let result = self.apply(operator, a, b);
        match (is_signed, operator) {
            (false, Add) => self.less(&result, a, false),
            (false, _) => self.less(a, b, false),
            (true, _) => {
                let has_fallen =
                    if operator == Add { self.less(&result, a, true) } else { self.less(a, &result, true) };
                let should_fall = self.is_negative(b);
                self.arithmetic(Op::Xor, &[has_fallen, should_fall])
            }
        }
    }

    fn product_overflows(&mut self, a: &Integer, b: &Integer, is_signed: bool) -> Value {
        let lanes = self.types.lanes(self.ty(a.words[0]));
        if lanes > 1 {
            let lane = |lane| {
                let [a, b] = [a, b].map(|each| Integer::of(self.extract(each.words[0], lane), each.bits));
                self.product_overflows(&a, &b, is_signed)
            };
            let lanes: Vec<_> = (0..lanes).map(lane).collect();
            return self.vector(&lanes);
        }
        let [long_a, long_b] = [a, b].map(|each| self.resize(each, 2 * a.bits, is_signed));
        let exact = self.apply(Mul, &long_a, &long_b);
        let short = self.resize(&exact, a.bits, false);
        let kept = self.resize(&short, exact.bits, is_signed);
        let is_kept = self.equal(&kept, &exact);
        self.arithmetic(Op::Not, &[is_kept])
    }

    fn saturated(&mut self, operator: BinaryOperator, a: &Integer, b: &Integer, is_signed: bool) -> Integer {
        let (result, overflows) = (self.apply(operator, a, b), self.overflows(operator, a, b, is_signed));
        let limit = if is_signed {
            let (is_negative, least) = (self.is_negative(a), 1 << (a.bits - 1));
            let [least, most] = [least, least - 1].map(|limit| self.like(a, limit));
            self.pick(is_negative, &least, &most)
        } else {
            self.like(a, if operator == Add { u128::MAX } else { 0 })
        };
        self.pick(overflows, &limit, &result)
    }

    /// What is too large gives the nearest integer, and a NaN gives 0.
    pub(super) fn saturated_conversion(&mut self, value: Value, bits: u32, is_signed: bool) -> Integer {
        let value = if self.scalar(value) == Scalar::F64 { value } else { self.convert(value, Scalar::F32) };
        let (ty, value_bits) = (self.ty(value), bits - u32::from(is_signed));
        let (end, most) = (2f64.powi(value_bits as i32), u128::MAX.checked_shr(128 - value_bits).unwrap_or(0));
        let (start, least) = if is_signed { (-end, !most) } else { (0.0, 0) };
        let mut result = self.float_to_integer(value, bits, is_signed);
        let [start, end] = [start, end].map(|limit| self.number(ty, limit));
        for (op, other, replacement) in
            [(Op::LessEqual, start, least), (Op::GreaterEqual, end, most), (Op::NotEqual, value, 0)]
        {
            let (is_outside, replacement) = (self.test(op, &[value, other]), self.like(&result, replacement));
            result = self.pick(is_outside, &replacement, &result);
        }
        result
    }
}
