//! Finds the products that a sum can compute itself. A product that no sum then reads is dropped as dead.

use hlslc_interface::Scalar;
use hlslc_ir::{Flags, Op, Value};
use smallvec::smallvec;

use super::Lane;
use super::walk::{Lanes, Walk};

impl Walk<'_> {
    fn is_loose(&self, value: Value) -> bool {
        self.scalar_of(value) == Scalar::F32 && !self.function[value].flags.contains(Flags::PRECISE)
    }

    pub(super) fn is_loose_sum(&self, value: Value) -> bool {
        matches!(self.function[value].op, Op::Add | Op::Subtract) && self.is_loose(value)
    }

    /// How many sums share `term`, if it is a product that only sums use. Whatever else read it would see it rounded
    /// otherwise, on hardware that fuses.
    fn sharers(&self, term: Value, sum: Value) -> Option<u32> {
        let fate = self.fates[term];
        let is_product = self.function[term].op == Op::Multiply && self.is_loose(term) && self.is_loose(sum);
        (is_product && fate.uses == fate.uses_in_sums && fate.region == self.fates[sum].region).then_some(fate.uses)
    }

    /// The sources of a float addition or subtraction as a sum: two for `add`, or three for `mad`.
    pub(crate) fn sum_sources(&self, sum: Value) -> Lanes {
        let (terms, subtracts) = (self.function.operands(sum), self.function[sum].op == Op::Subtract);
        let signed = |lane: Lane, side: usize| if subtracts && side == 1 { lane.negated() } else { lane };
        // Of two products, the later one is fused, so that the earlier need not keep its factors.
        let products = [1, 0].into_iter().filter_map(|side| Some((self.sharers(terms[side], sum)?, side)));
        match products.min_by_key(|&(sharers, _)| sharers).filter(|_| terms[0] != terms[1]) {
            Some((_, side)) => {
                let (factors, other) = (self.operand_lanes(terms[side]), self.lane(terms[1 - side]));
                smallvec![signed(factors[0], side), factors[1], signed(other, 1 - side)]
            }
            None => smallvec![self.lane(terms[0]), signed(self.lane(terms[1]), 1)],
        }
    }
}
