//! Byte offsets, and what is known of those that are not constant.

use hlslc_interface::Scalar;
use hlslc_ir::{Op, Value};
use smallvec::SmallVec;

use crate::import::Importer;

/// `constant`, plus each term's value times its stride, in 32 bits with a sign.
#[derive(Clone, Debug, Default)]
pub(super) struct Offset {
    pub(super) constant: i32,
    pub(super) terms: SmallVec<[Term; 2]>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Term {
    /// A `u32`.
    pub(super) value: Value,
    pub(super) stride: u32,
    /// If there is one, the value is not negative either.
    pub(super) max: Option<u32>,
    pub(super) role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Any,
    /// It moves within one array.
    Subscript,
    /// It picks an element of a buffer, and the rest of the offset stays within that.
    Element,
}

/// The offsets that equal `constant` modulo `stride`, or only `constant` if that is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Congruence {
    pub(super) constant: i64,
    pub(super) stride: u32,
}

pub(super) fn gcd(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { gcd(b, a % b) }
}

impl Congruence {
    pub(super) fn new(constant: i64, stride: u32) -> Self {
        Self {
            constant: if stride == 0 { (constant as i32).into() } else { constant.rem_euclid(stride.into()) },
            stride,
        }
    }

    pub(super) fn joined(self, other: Self) -> Self {
        Self::new(self.constant, gcd(gcd(self.stride, other.stride), self.constant.abs_diff(other.constant) as u32))
    }

    pub(super) fn plus(self, other: Self) -> Self {
        Self::new(self.constant + other.constant, gcd(self.stride, other.stride))
    }

    pub(super) fn minus(self, other: Self) -> Self {
        self.plus(Self { constant: -other.constant, ..other })
    }

    /// The first and the last of its offsets from `start` up to `end`.
    pub(super) fn within(self, start: i64, end: i64) -> Option<(i64, i64)> {
        let (first, last) = match i64::from(self.stride) {
            0 => (self.constant, self.constant),
            stride => (
                start + (self.constant - start).rem_euclid(stride),
                end - 1 - (end - 1 - self.constant).rem_euclid(stride),
            ),
        };
        (start <= first && first < end).then_some((first, last))
    }

    pub(super) fn count_within(self, start: i64, end: i64) -> i64 {
        self.within(start, end).map_or(0, |(first, last)| (last - first) / i64::from(self.stride.max(1)) + 1)
    }

    pub(super) fn is_multiple_of(self, size: u32) -> bool {
        self.stride.is_multiple_of(size) && self.constant % i64::from(size) == 0
    }
}

impl Term {
    pub(super) fn new(value: Value, stride: u32) -> Self {
        Self { value, stride, max: None, role: Role::Any }
    }
}

impl Offset {
    pub(super) fn plus(&self, bytes: i64) -> Self {
        Self { constant: self.constant.wrapping_add(bytes as i32), terms: self.terms.clone() }
    }

    pub(super) fn congruence(&self) -> Congruence {
        Congruence::new(self.constant.into(), self.terms.iter().fold(0, |stride, term| gcd(stride, term.stride)))
    }

    /// How far above `constant` it can be, if it cannot be below.
    pub(super) fn range(&self) -> Option<i64> {
        self.terms
            .iter()
            .try_fold(0i64, |sum, term| sum.checked_add(i64::from(term.max?).checked_mul(term.stride.into())?))
    }
}

impl Importer<'_> {
    pub(super) fn add_term(&mut self, offset: &mut Offset, mut term: Term) {
        if let Some(bits) = self.function.constant_bits(term.value).filter(|_| term.role != Role::Element) {
            offset.constant = offset.constant.wrapping_add((bits as u32).wrapping_mul(term.stride) as i32);
            return;
        }
        if term.stride == 1
            && let zeros @ 1.. = self.trailing_zeros(term.value, 4).min(8)
        {
            term = Term::new(self.exact_quotient(term.value, 1 << zeros), 1 << zeros);
        }
        let possible = self.possible_bits(term.value) as u32;
        term.max = term.max.into_iter().chain((possible < 1 << 31).then_some(possible)).min();
        if term.stride > 0 {
            offset.terms.push(term);
        }
        // A chain of steps, as in an unrolled loop, must not cost more at each one.
        if offset.terms.len() > 8 {
            *offset = self.collapsed(offset, offset.congruence());
        }
    }

    /// The same offset with one term, if it is known to be among `known`.
    pub(super) fn collapsed(&mut self, offset: &Offset, known: Congruence) -> Offset {
        let term = Term::new(self.steps_in(offset, known), known.stride);
        Offset { constant: known.constant as i32, terms: smallvec::smallvec![term] }
    }

    /// How many of `known`'s strides there are from its constant to `offset`.
    pub(super) fn steps_in(&mut self, offset: &Offset, known: Congruence) -> Value {
        let (rest, stride) = (offset.plus(-known.constant), known.stride.max(1));
        if !rest.congruence().is_multiple_of(stride) {
            let bytes = self.total(&rest);
            return self.exact_quotient(bytes, stride);
        }
        let mut sum = self.u32(0);
        for term in &rest.terms {
            let product = self.with_word(Op::Multiply, term.value, term.stride / stride);
            sum = self.arithmetic(Op::Add, &[sum, product]);
        }
        self.with_word(Op::Add, sum, (i64::from(rest.constant) / i64::from(stride)) as u32)
    }

    pub(super) fn total(&mut self, offset: &Offset) -> Value {
        self.steps_in(offset, Congruence::new(0, 1))
    }

    /// Of a number that may be negative, and is a multiple of `divisor`.
    pub(super) fn exact_quotient(&mut self, value: Value, divisor: u32) -> Value {
        let signed = self.convert(value, Scalar::I32);
        let quotient = if divisor.is_power_of_two() && self.module.target.format != hlslc_base::Format::D3d9 {
            self.with_word(Op::ShiftRight, signed, divisor.trailing_zeros())
        } else {
            self.with_word(Op::Divide, signed, divisor)
        };
        self.convert(quotient, Scalar::U32)
    }

    /// How many of the lowest bits of a `u32` are sure to be zero.
    pub(super) fn trailing_zeros(&self, value: Value, depth: u32) -> u32 {
        let of = |operand| self.trailing_zeros(operand, depth - 1);
        match (self.function[value].op, self.function.operands(value)) {
            (Op::Multiply, &[a, b]) if depth > 0 => of(a) + of(b),
            (Op::Add | Op::Subtract, &[a, b]) if depth > 0 => of(a).min(of(b)),
            _ => self.possible_bits(value).trailing_zeros(),
        }
    }
}
