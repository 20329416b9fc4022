//! Which bits of an integer are known to be zero.

use hlslc_interface::{Scalar, Types};

use crate::{Function, Op, Value};

const SEARCH_DEPTH: u32 = 5;

impl Function {
    /// The bits that may be set in any lane of an integer.
    pub fn possible_bits(&self, types: &Types, value: Value) -> u64 {
        types.scalar_of(self[value].ty).map_or(u64::MAX, |scalar| self.search_bits(types, value, scalar, SEARCH_DEPTH))
    }

    fn search_bits(&self, types: &Types, value: Value, scalar: Scalar, depth: u32) -> u64 {
        let (all, operands) = (u64::MAX >> (64 - scalar.bits()), self.operands(value));
        let of = |index: usize| self.search_bits(types, operands[index], scalar, depth - 1);
        let count = || self.uniform_bits(operands[1]).map(|count| count % u64::from(scalar.bits()));
        match self[value].op {
            Op::Constant => self[value].immediate,
            Op::Composite => operands.iter().fold(0, |bits, &lane| bits | self.constant_bits(lane).unwrap_or(all)),
            _ if depth == 0 || scalar.is_min_precision() => all,
            Op::And => of(0) & of(1),
            Op::Or | Op::Xor => of(0) | of(1),
            Op::Select => of(1) | of(2),
            Op::ShiftLeft => count().map_or(all, |count| of(0) << count & all),
            Op::ShiftRight if scalar.is_unsigned() => count().map_or(all, |count| of(0) >> count),
            Op::Convert => match types.scalar_of(self[operands[0]].ty) {
                Some(Scalar::Bool) => 1,
                Some(from) if from.is_unsigned() || from.is_signed() && from.bits() >= scalar.bits() => {
                    self.search_bits(types, operands[0], from, depth - 1) & all
                }
                _ => all,
            },
            Op::PackHalf => 0xffff,
            _ => all,
        }
    }

    /// The bits of a constant whose lanes are all the same.
    fn uniform_bits(&self, value: Value) -> Option<u64> {
        match (self[value].op, self.operands(value)) {
            (Op::Composite, [first, rest @ ..]) if rest.iter().all(|lane| lane == first) => self.constant_bits(*first),
            _ => self.constant_bits(value),
        }
    }
}
