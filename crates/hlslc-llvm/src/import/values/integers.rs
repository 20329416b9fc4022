//! Integers of any width. Those of several words have their long arithmetic in [`wide`](super::wide).

use hlslc_base::Format;
use hlslc_interface::Scalar;
use hlslc_ir::{Op, Value};
use smallvec::{SmallVec, smallvec};

use super::Class;
use crate::import::{Datum, Importer};
use crate::model::{BinaryOperator, Type, TypeId, ValueId};
use crate::{Result, fail};

/// One value, which may be a vector, or else several `u32`s.
#[derive(Clone)]
pub(in crate::import) struct Integer {
    pub(in crate::import) words: SmallVec<[Value; 4]>,
    pub(in crate::import) bits: u32,
}

impl Integer {
    pub(in crate::import) fn of(value: Value, bits: u32) -> Self {
        Self { words: smallvec![value], bits }
    }

    pub(in crate::import) fn single(&self) -> Option<Value> {
        if let [value] = self.words[..] { Some(value) } else { None }
    }
}

impl From<Integer> for Datum {
    fn from(integer: Integer) -> Self {
        integer.single().map_or(Datum::Words(integer.words), Datum::Value)
    }
}

pub(in crate::import) fn with_sign(scalar: Scalar, is_signed: bool) -> Scalar {
    use Scalar::*;
    let pair = [[U16, I16], [U32, I32], [U64, I64], [MinU16, MinI16]].into_iter().find(|pair| pair.contains(&scalar));
    pair.map_or(scalar, |pair| pair[usize::from(is_signed)])
}

impl Importer<'_> {
    pub(in crate::import) fn integer(&mut self, datum: &Datum, ty: TypeId) -> Result<Integer> {
        let Type::Integer(bits) = self.source.types[self.source.types.lanes(ty).0] else {
            fail!("an integer is needed here")
        };
        let words = match (self.class(ty), datum) {
            (Class::Words(count), Datum::Words(words)) if words.len() == count as usize => words.clone(),
            (Class::Words(count), Datum::Undefined) => {
                smallvec![self.undefined(hlslc_interface::TypeId::U32); count as usize]
            }
            _ => smallvec![self.value_of(datum, ty)?],
        };
        Ok(Integer { words, bits })
    }

    pub(in crate::import) fn integer_operand(&mut self, value: ValueId) -> Result<Integer> {
        let datum = self.operand(value)?;
        self.integer(&datum, self.source.type_of(value))
    }

    pub(in crate::import) fn integer_constant(&mut self, bits: u32, lanes: u32, number: u128) -> Integer {
        let number = number & u128::MAX >> 128u32.saturating_sub(bits);
        let Some(scalar) = self.container(bits) else {
            let word = |at| self.u32(number.checked_shr(at).unwrap_or(0) as u32);
            return Integer { words: (0..bits).step_by(32).map(word).collect(), bits };
        };
        // A constant of minimum precision has 32 bits, and is taken to be small.
        let lane = self.constant(scalar, if scalar.is_min_precision() { number as i16 as u64 } else { number as u64 });
        Integer::of(self.splat(lane, lanes), bits)
    }

    /// A constant of the same type as `model`.
    pub(in crate::import) fn like(&mut self, model: &Integer, number: u128) -> Integer {
        self.integer_constant(model.bits, self.types.lanes(self.ty(model.words[0])), number)
    }

    /// How many bits of the last word are not the integer's.
    pub(super) fn spare_bits(&self, integer: &Integer) -> u32 {
        match self.scalar(integer.words[0]) {
            scalar if scalar.is_min_precision() => 0,
            scalar => scalar.bits() * integer.words.len() as u32 - integer.bits,
        }
    }

    /// Clears the bits above the integer's own.
    pub(super) fn masked(&mut self, mut integer: Integer) -> Integer {
        let (spare, last) = (self.spare_bits(&integer), integer.words.len() - 1);
        if spare > 0 {
            let mask = u64::MAX >> (64 - self.scalar(integer.words[last]).bits() + spare);
            integer.words[last] = self.with_bits(Op::And, integer.words[last], mask);
        }
        integer
    }

    /// The last word, as a signed value.
    pub(super) fn signed_top(&mut self, integer: &Integer) -> Value {
        let (spare, top) = (self.spare_bits(integer), integer.words[integer.words.len() - 1]);
        if integer.bits == 1 {
            let number = self.convert(top, Scalar::I32);
            return self.arithmetic(Op::Negate, &[number]);
        }
        let (raised, signed) = (self.with_word(Op::ShiftLeft, top, spare), with_sign(self.scalar(top), true));
        let raised = self.convert(raised, signed);
        self.with_word(Op::ShiftRight, raised, spare)
    }

    pub(in crate::import) fn resize(&mut self, integer: &Integer, bits: u32, is_signed: bool) -> Integer {
        let (is_signed, container) = (is_signed && bits > integer.bits, self.container(bits));
        let mut words = integer.words.clone();
        let last = words.len() - 1;
        if is_signed {
            words[last] = self.signed_top(integer);
        }
        match (container, &words[..]) {
            (Some(Scalar::Bool), &[low, ..]) if integer.bits > 1 => {
                let low = self.with_word(Op::And, low, 1);
                return Integer::of(self.with_word(Op::NotEqual, low, 0), 1);
            }
            (Some(Scalar::U64), &[low, high, ..]) => {
                let high = self.convert(high, Scalar::U32);
                words = smallvec![self.join_words(low, Some(high), 64, Scalar::U64)];
            }
            (Some(scalar), _) => words = smallvec![self.convert(words[0], scalar)],
            (None, _) => {
                let filling = if is_signed { self.with_word(Op::Less, words[last], 0) } else { self.bool(false) };
                let (ones, zero) = (self.u32(u32::MAX), self.u32(0));
                let filling = self.select(filling, ones, zero);
                if self.scalar(words[0]).bits() == 64 {
                    words = [0, 1].map(|half| self.word_of(words[0], 64, half)).into_iter().collect();
                }
                words = words.into_iter().map(|word| self.convert(word, Scalar::U32)).collect();
                words.resize(bits.div_ceil(32) as usize, filling);
            }
        }
        if is_signed || bits < integer.bits { self.masked(Integer { words, bits }) } else { Integer { words, bits } }
    }

    pub(in crate::import) fn apply(&mut self, operator: BinaryOperator, a: &Integer, b: &Integer) -> Integer {
        use BinaryOperator::*;
        let op = match operator {
            Add | FAdd => Op::Add,
            Sub | FSub => Op::Subtract,
            Mul | FMul => Op::Multiply,
            UDiv | SDiv | FDiv => Op::Divide,
            URem | SRem | FRem => Op::Remainder,
            Shl => Op::ShiftLeft,
            LShr | AShr => Op::ShiftRight,
            And => Op::And,
            Or => Op::Or,
            Xor => Op::Xor,
        };
        let is_signed = matches!(operator, SDiv | SRem | AShr);
        if matches!(operator, And | Or | Xor) {
            let words = a.words.iter().zip(&b.words).map(|(&a, &b)| self.arithmetic(op, &[a, b])).collect();
            return Integer { words, bits: a.bits };
        }
        let result = match a.single().zip(b.single()) {
            None => self.long_arithmetic(op, is_signed, a, b),
            Some(_) if a.bits == 1 => {
                let [a, b] = [a, b].map(|each| self.resize(each, 32, is_signed));
                let result = self.apply(operator, &a, &b);
                return self.resize(&result, 1, false);
            }
            Some((value, _)) if is_signed => {
                let (operands, unsigned) = ([a, b].map(|each| self.signed_top(each)), self.scalar(value));
                let result = self.arithmetic(op, &operands);
                Integer::of(self.convert(result, unsigned), a.bits)
            }
            Some((left, right)) => Integer::of(self.arithmetic(op, &[left, right]), a.bits),
        };
        if matches!(operator, UDiv | URem | LShr) { result } else { self.masked(result) }
    }

    /// The same, with a constant on the right.
    pub(in crate::import) fn apply_number(&mut self, operator: BinaryOperator, a: &Integer, number: u128) -> Integer {
        let b = self.like(a, number);
        self.apply(operator, a, &b)
    }

    pub(in crate::import) fn equal(&mut self, a: &Integer, b: &Integer) -> Value {
        let first = self.test(Op::Equal, &[a.words[0], b.words[0]]);
        a.words.iter().zip(&b.words).skip(1).fold(first, |others, (&a, &b)| {
            let next = self.test(Op::Equal, &[a, b]);
            self.arithmetic(Op::And, &[others, next])
        })
    }

    pub(in crate::import) fn less(&mut self, a: &Integer, b: &Integer, is_signed: bool) -> Value {
        let last = a.words.len() - 1;
        let mut is_less = None;
        for position in 0..=last {
            let pair = [a.words[position], b.words[position]];
            let here = if position == last && is_signed {
                let pair = [a, b].map(|each| self.signed_top(each));
                self.test(Op::Less, &pair)
            } else {
                self.below(pair)
            };
            is_less = Some(is_less.map_or(here, |lower| {
                let is_equal = self.test(Op::Equal, &pair);
                self.select(is_equal, lower, here)
            }));
        }
        is_less.unwrap_or(Value::ABSENT)
    }

    pub(in crate::import) fn below(&mut self, pair: [Value; 2]) -> Value {
        let is_bool = self.scalar(pair[0]) == Scalar::Bool;
        if !is_bool && self.module.target.format != Format::D3d9 {
            return self.test(Op::Less, &pair);
        }
        // Direct3D 9's integers are floats, so a difference that wraps round is negative, and not large.
        let pair = pair.map(|value| self.convert(value, Scalar::I32));
        let signs = pair.map(|value| self.with_word(Op::Less, value, 0));
        let (is_less, differ) = (self.test(Op::Less, &pair), self.arithmetic(Op::Xor, &signs));
        self.arithmetic(Op::Xor, &[is_less, differ])
    }

    pub(in crate::import) fn is_negative(&mut self, integer: &Integer) -> Value {
        let top = self.signed_top(integer);
        self.with_word(Op::Less, top, 0)
    }

    pub(in crate::import) fn pick(&mut self, condition: Value, a: &Integer, b: &Integer) -> Integer {
        Integer {
            words: a.words.iter().zip(&b.words).map(|(&a, &b)| self.select(condition, a, b)).collect(),
            bits: a.bits,
        }
    }

    pub(in crate::import) fn negated_if(&mut self, condition: Value, integer: &Integer) -> Integer {
        let zero = self.like(integer, 0);
        let negated = self.apply(BinaryOperator::Sub, &zero, integer);
        self.pick(condition, &negated, integer)
    }

    pub(in crate::import) fn extreme(&mut self, op: Op, a: &Integer, b: &Integer, is_signed: bool) -> Integer {
        match a.single().zip(b.single()).filter(|_| a.bits > 1) {
            Some((value, _)) if is_signed => {
                let (pair, unsigned) = ([a, b].map(|each| self.signed_top(each)), self.scalar(value));
                let result = self.arithmetic(op, &pair);
                let result = Integer::of(self.convert(result, unsigned), a.bits);
                self.masked(result)
            }
            Some((left, right)) if self.module.target.format != Format::D3d9 => {
                Integer::of(self.arithmetic(op, &[left, right]), a.bits)
            }
            _ => {
                let is_less = self.less(a, b, is_signed);
                if op == Op::Min { self.pick(is_less, a, b) } else { self.pick(is_less, b, a) }
            }
        }
    }

    /// In `u32`s from the lowest, whatever holds it.
    pub(in crate::import) fn in_words(&mut self, integer: &Integer) -> SmallVec<[Value; 4]> {
        match integer.single() {
            Some(value) => (0..integer.bits.div_ceil(32)).map(|half| self.word_of(value, integer.bits, half)).collect(),
            None => integer.words.clone(),
        }
    }

    /// The other way round from [`in_words`](Self::in_words), for words that may have bits to spare.
    pub(in crate::import) fn of_words(&mut self, words: &[Value], bits: u32) -> Integer {
        self.resize(&Integer { words: words.into(), bits: 32 * words.len() as u32 }, bits, false)
    }

    /// The position of the highest bit that is set, plus one, as a `u32`.
    pub(in crate::import) fn bit_length(&mut self, integer: &Integer) -> Value {
        let mut length = None;
        for (word, start) in self.in_words(integer).into_iter().zip((0..).step_by(32)) {
            let highest = self.arithmetic(Op::FirstBitHigh, &[word]);
            let (here, is_zero) = (self.with_word(Op::Add, highest, start + 1), self.with_word(Op::Equal, word, 0));
            length = Some(length.map_or(here, |lower| self.select(is_zero, lower, here)));
        }
        length.unwrap_or(Value::ABSENT)
    }
}
