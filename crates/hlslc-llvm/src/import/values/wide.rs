//! Long arithmetic, on integers of several words.
//!
//! An optimiser for a 64-bit machine makes these out of 32-bit code, mostly as indices. Their high words then go
//! unused, and the shader needs no 64-bit integers.

use hlslc_interface::{Scalar, TypeId};
use hlslc_ir::{Flags, Hint, Op, Value, Values};
use smallvec::SmallVec;

use super::Integer;
use crate::import::Importer;
use crate::model::BinaryOperator;

type Words = SmallVec<[Value; 4]>;

impl Importer<'_> {
    /// The result may have bits to spare that are not zero.
    pub(super) fn long_arithmetic(&mut self, op: Op, is_signed: bool, a: &Integer, b: &Integer) -> Integer {
        let words = match op {
            Op::Add | Op::Subtract => self.long_sum(op, &a.words, &b.words),
            Op::Multiply => self.long_product(&a.words, &b.words),
            Op::ShiftLeft | Op::ShiftRight => self.long_shift(op, is_signed, a, b.words[0]),
            _ if is_signed => {
                let signs = [a, b].map(|each| self.is_negative(each));
                let [a, b] = [self.negated_if(signs[0], a), self.negated_if(signs[1], b)];
                let result = self.long_arithmetic(op, false, &a, &b);
                let is_negative = if op == Op::Divide { self.arithmetic(Op::Xor, &signs) } else { signs[0] };
                return self.negated_if(is_negative, &result);
            }
            _ => self.long_division(op, a, b),
        };
        Integer { words, bits: a.bits }
    }

    fn long_sum(&mut self, op: Op, a: &[Value], b: &[Value]) -> Words {
        let (mut words, mut carry) = (Words::new(), self.u32(0));
        for (&a, &b) in a.iter().zip(b) {
            let (partial, first) = self.sum_with_carry(op, a, b);
            let (whole, second) = self.sum_with_carry(op, partial, carry);
            let either = self.arithmetic(Op::Or, &[first, second]);
            carry = self.convert(either, Scalar::U32);
            words.push(whole);
        }
        words
    }

    fn sum_with_carry(&mut self, op: Op, a: Value, b: Value) -> (Value, Value) {
        let sum = self.arithmetic(op, &[a, b]);
        (sum, self.below(if op == Op::Add { [sum, b] } else { [a, b] }))
    }

    fn long_product(&mut self, a: &[Value], b: &[Value]) -> Words {
        let zero = self.u32(0);
        let mut total = Words::from_elem(zero, a.len());
        for (row, &left) in a.iter().enumerate() {
            for (position, &right) in (row..a.len()).zip(b) {
                let mut term = Words::from_elem(zero, a.len());
                term[position] = self.arithmetic(Op::Multiply, &[left, right]);
                if position + 1 < a.len() {
                    term[position + 1] = self.high_product(left, right);
                }
                total = self.long_sum(Op::Add, &total, &term);
            }
        }
        total
    }

    /// The upper word of the product of two words, from the products of their halves.
    fn high_product(&mut self, a: Value, b: Value) -> Value {
        let halves =
            |this: &mut Self, word| [this.with_word(Op::And, word, 0xffff), this.with_word(Op::ShiftRight, word, 16)];
        let product_plus = |this: &mut Self, factors: [Value; 2], term| {
            let product = this.arithmetic(Op::Multiply, &factors);
            this.arithmetic(Op::Add, &[product, term])
        };
        let ([a0, a1], [b0, b1]) = (halves(self, a), halves(self, b));
        let lowest = self.arithmetic(Op::Multiply, &[a0, b0]);
        let carried = halves(self, lowest)[1];
        let first = product_plus(self, [a1, b0], carried);
        let [first_low, first_high] = halves(self, first);
        let second = product_plus(self, [a0, b1], first_low);
        let carried = [first_high, halves(self, second)[1]];
        let carried = self.arithmetic(Op::Add, &carried);
        product_plus(self, [a1, b1], carried)
    }

    fn long_shift(&mut self, op: Op, is_signed: bool, integer: &Integer, count: Value) -> Words {
        let (mut words, mut filling) = (integer.words.clone(), self.u32(0));
        if is_signed {
            let top = self.signed_top(integer);
            let sign = self.with_word(Op::ShiftRight, top, 31);
            (words[integer.words.len() - 1], filling) =
                (self.convert(top, Scalar::U32), self.convert(sign, Scalar::U32));
        }
        // In this order, bits move towards the first word.
        if op == Op::ShiftLeft {
            words.reverse();
        }
        let opposite = if op == Op::ShiftLeft { Op::ShiftRight } else { Op::ShiftLeft };
        let (whole_words, rest) = (self.with_word(Op::ShiftRight, count, 5), self.with_word(Op::And, count, 31));
        let complement = self.with_word(Op::Xor, rest, 31);
        let mut moved = Words::new();
        for (position, &word) in words.iter().enumerate() {
            let next = self.with_word(opposite, words.get(position + 1).copied().unwrap_or(filling), 1);
            let parts = [self.arithmetic(op, &[word, rest]), self.arithmetic(opposite, &[next, complement])];
            let is_still = self.with_word(Op::Equal, rest, 0);
            let joined = self.arithmetic(Op::Or, &parts);
            moved.push(if self.function.constant_bits(is_still) == Some(1) { word } else { joined });
        }
        for (position, word) in words.iter_mut().enumerate() {
            *word = moved[position..].iter().zip(0..).fold(filling, |others, (&candidate, distance)| {
                let is_chosen = self.with_word(Op::Equal, whole_words, distance);
                self.select(is_chosen, candidate, others)
            });
        }
        if op == Op::ShiftLeft {
            words.reverse();
        }
        words
    }

    fn is_short(&self, integer: &Integer) -> bool {
        integer.words[1..].iter().all(|&word| self.function.constant_bits(word) == Some(0))
    }

    /// The quotient or the remainder, one bit at a time.
    fn long_division(&mut self, op: Op, a: &Integer, b: &Integer) -> Words {
        if self.is_short(a) && self.is_short(b) {
            let mut words = a.words.clone();
            words[0] = self.arithmetic(op, &[a.words[0], b.words[0]]);
            return words;
        }
        if let Some(divisor) =
            self.function.constant_bits(b.words[0]).filter(|each| each.is_power_of_two() && self.is_short(b))
        {
            let (operator, number) = match op {
                Op::Divide => (BinaryOperator::LShr, divisor.trailing_zeros().into()),
                _ => (BinaryOperator::And, divisor - 1),
            };
            return self.apply_number(operator, a, number.into()).words;
        }
        if a.bits <= 64 {
            self.want_int64();
        }
        // The dividend is shifted out of the low words of one long integer, and the quotient in.
        let (len, zero) = (a.words.len(), self.u32(0));
        let divisor = Integer { words: b.words.iter().copied().chain([zero]).collect(), bits: 32 * (len as u32 + 1) };
        let first: Values = a.words.iter().copied().chain(std::iter::repeat_n(zero, len + 1)).collect();
        let variables: Values = first.iter().map(|_| self.outer_variable(TypeId::U32)).collect();
        variables.iter().zip(first).for_each(|(&variable, word)| self.store(variable, word));
        let (count, one) = (self.u32(32 * len as u32), self.u32(1));
        self.repeat(zero, count, Hint::Loop, &mut |this, _| {
            let words: Words = variables.iter().map(|&variable| this.load(variable)).collect();
            let mut words =
                this.long_shift(Op::ShiftLeft, false, &Integer { bits: 32 * words.len() as u32, words }, one);
            let rest = Integer { words: words.drain(len..).collect(), bits: divisor.bits };
            let is_less = this.less(&rest, &divisor, false);
            let (reduced, marked) =
                (this.long_sum(Op::Subtract, &rest.words, &divisor.words), this.with_word(Op::Or, words[0], 1));
            words[0] = this.select(is_less, words[0], marked);
            words.extend(this.pick(is_less, &rest, &Integer { words: reduced, bits: rest.bits }).words);
            variables.iter().zip(words).for_each(|(&variable, word)| this.store(variable, word));
        });
        let start = if op == Op::Divide { 0 } else { len };
        variables[start..start + len].iter().map(|&variable| self.load(variable)).collect()
    }

    /// Of an unsigned integer, correctly rounded.
    pub(super) fn long_to_float(&mut self, integer: &Integer, to: Scalar) -> Value {
        if self.is_short(integer) {
            return self.convert(integer.words[0], to);
        }
        // The bits that are dropped leave a trace in the lowest that is kept, which is enough to round by.
        let (kept, scalar) = if to == Scalar::F64 { (64, to) } else { (32, Scalar::F32) };
        let length = self.bit_length(integer);
        let length = self.with_word(Op::Max, length, kept);
        let excess = self.with_word(Op::Subtract, length, kept);
        let count = self.resize(&Integer::of(excess, 32), integer.bits, false);
        let top = self.apply(BinaryOperator::LShr, integer, &count);
        let restored = self.apply(BinaryOperator::Shl, &top, &count);
        let (is_exact, traced) = (self.equal(&restored, integer), self.with_word(Op::Or, top.words[0], 1));
        let low = self.select(is_exact, top.words[0], traced);
        self.flags |= Flags::PRECISE;
        let mut number = self.convert(low, scalar);
        if to == Scalar::F64 {
            let high = self.convert(top.words[1], to);
            let high = self.scaled(high, 32);
            number = self.arithmetic(Op::Add, &[number, high]);
        }
        let exponent = self.with_word(Op::Add, excess, 127);
        let scale = self.with_word(Op::ShiftLeft, exponent, 23);
        let scale = self.bitcast(scale, Scalar::F32);
        let scale = self.convert(scale, scalar);
        let number = self.arithmetic(Op::Multiply, &[number, scale]);
        self.convert(number, to)
    }

    /// Of a float that is not negative.
    pub(super) fn float_to_long(&mut self, value: Value, bits: u32) -> Integer {
        self.flags |= Flags::PRECISE;
        let scalar = if self.scalar(value) == Scalar::F64 { Scalar::F64 } else { Scalar::F32 };
        let (mut rest, mut words) = (self.convert(value, scalar), Words::new());
        for start in (0..bits as i32).step_by(32).rev() {
            let part = self.scaled(rest, -start);
            let word = self.convert(part, Scalar::U32);
            let taken = self.convert(word, scalar);
            let taken = self.scaled(taken, start);
            rest = self.arithmetic(Op::Subtract, &[rest, taken]);
            words.insert(0, word);
        }
        self.masked(Integer { words, bits })
    }

    fn scaled(&mut self, value: Value, exponent: i32) -> Value {
        let ty = self.ty(value);
        let scale = self.number(ty, 2f64.powi(exponent));
        self.arithmetic(Op::Multiply, &[value, scale])
    }
}
