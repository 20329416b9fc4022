//! Comparisons and choices. A bool is a float that is 0 or 1, but `cmp` and `texkill` only look at a sign.

use hlslc_ir::{Op, Value};
use smallvec::SmallVec;

use super::Selector;
use super::operands::{is_constant, number};
use crate::d3d9::opcodes::*;
use crate::vec4::{Lane, Role};

/// The tests of `if` and `break`, by their numbers in a token. The opposite of each is 7 less it.
pub(super) const TESTS: [Op; 6] = [Op::Greater, Op::Equal, Op::GreaterEqual, Op::Less, Op::NotEqual, Op::LessEqual];
/// How far a discard's condition is taken apart.
const DISCARD_DEPTH: u32 = 8;

/// A bool as `cmp` takes it: whether it is true where the lane is at least zero, or else where it is below.
pub(super) type Sign = (Lane, bool);

impl Selector<'_> {
    pub(super) fn compare(&mut self, op: Op, a: Lane, b: Lane) -> Lane {
        let holds = matches!(op, Op::GreaterEqual | Op::LessEqual | Op::Equal);
        let [a, b] = if matches!(op, Op::Greater | Op::LessEqual) { [b, a] } else { [a, b] };
        let is_ordered = !matches!(op, Op::Equal | Op::NotEqual);
        let difference = match [a, b].map(|lane| lane == Lane::float(0.0)) {
            [_, true] => a,
            [true, _] => b.negated(),
            _ if is_ordered && !self.model.is_pixel => return self.emit(if holds { SGE } else { SLT }, &[a, b]),
            _ => {
                // The difference must be zero exactly where the two are equal.
                self.is_precise = true;
                self.emit(ADD, &[a, b.negated()])
            }
        };
        self.truth((if is_ordered { difference } else { difference.absolute().negated() }, holds))
    }

    /// Gives a bool as 0 or 1, and notes its sign. Whichever nothing reads is dropped later.
    pub(super) fn truth(&mut self, sign @ (lane, holds): Sign) -> Lane {
        let number = if self.model.is_pixel {
            self.emit(CMP, &[lane, Lane::float(holds.into()), Lane::float((!holds).into())])
        } else {
            self.emit(if holds { SGE } else { SLT }, &[lane, lane.negated()])
        };
        self.signs.insert(number.place, sign);
        number
    }

    pub(super) fn known_sign(&self, condition: Lane) -> Option<Sign> {
        self.signs.get(&condition.place).copied().filter(|_| self.model.is_pixel && condition == condition.place.into())
    }

    pub(super) fn sign(&self, condition: Lane) -> Sign {
        self.known_sign(condition).unwrap_or((condition.negated(), false))
    }

    pub(super) fn choose(&mut self, value: Option<Value>, condition: Lane, if_true: Lane, if_false: Lane) -> Lane {
        if !self.model.is_pixel {
            return self.blend(condition, if_true, if_false);
        }
        let (lane, holds) = self.sign(condition);
        self.last(value, CMP, &if holds { [lane, if_true, if_false] } else { [lane, if_false, if_true] })
    }

    /// Unlike an interpolation, this gives either value exactly.
    fn blend(&mut self, condition: Lane, if_true: Lane, if_false: Lane) -> Lane {
        let otherwise = match (number(if_true), number(if_false)) {
            (_, Some(0.0)) => return self.emit(MUL, &[condition, if_true]),
            (Some(a), Some(b)) if f64::from(a - b) == f64::from(a) - f64::from(b) => {
                return self.emit(MAD, &[condition, Lane::float(a - b), if_false]);
            }
            _ => self.emit(MAD, &[condition.negated(), if_false, if_false]),
        };
        if number(if_true) == Some(0.0) { otherwise } else { self.emit(MAD, &[condition, if_true, otherwise]) }
    }

    /// A bool times a number, in one instruction where the bool's own would be another.
    pub(super) fn masked(&mut self, value: Option<Value>, [a, b]: [Lane; 2], otherwise: f32) -> Option<Lane> {
        let fits = |&[condition, other]: &[Lane; 2]| self.known_sign(condition).is_some() && !is_constant(other);
        let [condition, other] = [[a, b], [b, a]].into_iter().find(fits)?;
        let [if_true, if_false] =
            if otherwise == 0.0 { [other, Lane::float(0.0)] } else { [Lane::float(otherwise), other] };
        Some(self.choose(value, condition, if_true, if_false))
    }

    /// `texkill` discards where any lane of its operand is below zero.
    pub(super) fn discard(&mut self, condition: Value) {
        let mut tested = SmallVec::<[Lane; 4]>::new();
        self.push_negatives(condition, DISCARD_DEPTH, &mut tested);
        for lanes in tested.chunks(4) {
            let vector = self.walk.code.vector(&[0, 1, 2, 3].map(|index| lanes[index.min(lanes.len() - 1)]));
            self.walk.code.push(TEXKILL.into(), Role::Acts, [vector]);
        }
    }

    /// Adds lanes of which one is below zero exactly if `condition` holds.
    fn push_negatives(&mut self, condition: Value, depth: u32, all: &mut SmallVec<[Lane; 4]>) {
        let (function, lane, first) = (self.walk.function, self.walk.lane(condition), all.len());
        match (function[condition].op, function.operands(condition)) {
            (Op::Or, &[a, b]) if depth > 0 => {
                [a, b].into_iter().for_each(|each| self.push_negatives(each, depth / 2, all))
            }
            (Op::And, &[own, outer]) if depth > 0 => {
                self.push_negatives(own, depth - 1, all);
                for tested in &mut all[first..] {
                    *tested = self.choose(None, self.walk.lane(outer), *tested, Lane::float(0.0));
                }
            }
            _ => all.push(match self.sign(lane) {
                (tested, false) => tested,
                _ => self.choose(None, lane, Lane::float(-1.0), Lane::float(0.0)),
            }),
        }
    }
}
