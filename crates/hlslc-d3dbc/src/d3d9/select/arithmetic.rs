//! The operations on numbers, all of which are floats here.

use hlslc_interface::Scalar;
use hlslc_ir::{Flags, Op, Value};

use super::Selector;
use super::logic::TESTS;
use super::operands::{is_constant, number};
use crate::d3d9::formulas::{is_byte, is_whole};
use crate::d3d9::opcodes::*;
use crate::vec4::{Lane, Operand, Usage};

impl Selector<'_> {
    pub(super) fn arithmetic(&mut self, value: Value) -> Option<Lane> {
        let (instruction, operands) = (self.walk.function[value], self.walk.function.operands(value));
        let (from, to, own) = (self.walk.scalar_of(operands[0]), self.walk.scalar_of(value), Some(value));
        let sources = self.walk.operand_lanes(value);
        let (a, b) = (sources[0], sources[sources.len().min(2) - 1]);
        Some(match instruction.op {
            Op::Add if let Some(sources) = self.interpolation(value) => self.last(own, LRP, &sources),
            Op::Add | Op::Subtract => {
                let sources = self.walk.sum_sources(value);
                self.last(own, if sources.len() == 3 { MAD } else { ADD }, &sources)
            }
            Op::Multiply
                if !self.is_precise
                    && let Some(lane) = self.masked(own, [a, b], 0.0) =>
            {
                lane
            }
            Op::Multiply => self.last(own, MUL, &sources),
            Op::MultiplyAdd => self.last(own, MAD, &sources),
            Op::Min => self.last(own, MIN, &sources),
            Op::Max => self.last(own, MAX, &sources),
            Op::Fraction => self.emit(FRC, &sources),
            Op::DerivativeX | Op::DerivativeY if is_constant(a) => Lane::float(0.0),
            Op::DerivativeX if !self.model.is_basic_pixel() => self.emit(DSX, &sources),
            Op::DerivativeY if !self.model.is_basic_pixel() => self.emit(DSY, &sources),
            Op::Divide if a == Lane::float(1.0) && self.walk.function[operands[1]].op != Op::Sqrt => {
                self.scalar(own, RCP, b)
            }
            Op::Divide => {
                let inverse = self.inverse(operands[1]);
                if a == Lane::float(1.0) { inverse } else { self.last(own, MUL, &[a, inverse]) }
            }
            Op::InverseSqrt => self.shared(RSQ, a),
            Op::Sqrt => {
                let inverse = self.shared(RSQ, a);
                self.scalar(own, RCP, inverse)
            }
            Op::Exp2 => self.scalar(own, EXP, a),
            Op::Log2 => self.scalar(None, LOG, a),
            Op::Cos | Op::Sin => self.part(SINCOS, Operand::one(Usage::Scalar, a), (instruction.op == Op::Sin).into()),
            Op::Floor => self.floor(a),
            Op::Ceil => self.floor(a.negated()).negated(),
            // Flattening's way to say that a number is a bool already.
            Op::Bitcast if to == Scalar::Bool => a,
            Op::Convert if to == Scalar::Bool => self.truth((a.absolute().negated(), false)),
            Op::Convert if to.is_float() || !from.is_float() || is_whole(self.walk.function, operands[0], 5) => a,
            // As in FXC, an integer is the float that it has been all along.
            Op::Bitcast if from.is_integer() && (to.is_integer() || self.model.profile.level9.is_none()) => a,
            Op::Convert if self.is_address[value] && is_byte(self.walk.function, operands[0]) => a,
            Op::Convert if self.is_address[value] && to.is_unsigned() => self.floor(a),
            Op::Convert if to.is_unsigned() => self.floor(a.absolute()),
            Op::Convert | Op::Truncate => self.truncate(a),
            op if TESTS.contains(&op) => self.compare(op, a, b),
            Op::Select if let Some(lane) = self.highlight(value) => lane,
            Op::Select => self.choose(own, a, b, sources[2]),
            Op::Not if to == Scalar::Bool && self.model.is_pixel => {
                let (lane, holds) = self.sign(a);
                self.truth((lane, !holds))
            }
            Op::Not if to == Scalar::Bool => self.emit(ADD, &[a.negated(), Lane::float(1.0)]),
            Op::And if to == Scalar::Bool => self.masked(None, [a, b], 0.0).unwrap_or_else(|| self.emit(MUL, &sources)),
            Op::Or if to == Scalar::Bool => self.masked(None, [a, b], 1.0).unwrap_or_else(|| self.emit(MAX, &sources)),
            Op::Xor if to == Scalar::Bool => self.emit(ADD, &[a, b.negated()]).absolute(),
            _ => return None,
        })
    }

    /// The operands of `value`, if it is `op` and may be computed in another way.
    fn loose(&self, value: Value, op: Op) -> Option<[Value; 2]> {
        let function = self.walk.function;
        (function[value].op == op && !function[value].flags.contains(Flags::PRECISE)).then_some(())?;
        Some([*function.operands(value).first()?, *function.operands(value).last()?])
    }

    /// The sources of `lrp`, for `(b - a) * t + a`.
    fn interpolation(&self, sum: Value) -> Option<[Lane; 3]> {
        let both_ways = |[a, b]: [Value; 2]| [[a, b], [b, a]];
        let terms = self.loose(sum, Op::Add).filter(|_| self.model.major > 1 && self.walk.scalar_of(sum).is_float())?;
        let sources = both_ways(terms).into_iter().find_map(|[product, start]| {
            both_ways(self.loose(product, Op::Multiply)?).into_iter().find_map(|[distance, part]| {
                let [end, subtracted] = self.loose(distance, Op::Subtract)?;
                let is_private = self.walk.only_user(product).and(self.walk.only_user(distance)).is_some();
                (subtracted == start && is_private).then(|| [part, end, start].map(|each| self.walk.lane(each)))
            })
        })?;
        // Where the first would need a copy, two instructions do as well.
        (self.loser([sources[0], sources[1]]).is_none() || self.loser([sources[1], sources[2]]).is_some())
            .then_some(sources)
    }

    /// The specular lane of `lit`, which vertex shaders have an instruction for.
    fn highlight(&mut self, choice: Value) -> Option<Lane> {
        let function = self.walk.function;
        let &[is_dark, zero, power] = function.operands(choice).as_array().filter(|_| !self.model.is_pixel)?;
        let cosines = self
            .loose(is_dark, Op::Or)?
            .map(|test| self.loose(test, Op::LessEqual).or(self.loose(test, Op::Less)).filter(|each| each[1] == zero));
        let factors = self.loose(self.loose(power, Op::Exp2)?[0], Op::Multiply)?;
        let side = factors.iter().position(|&factor| function[factor].op == Op::Log2)?;
        let (to_half, cosines) = (function.operands(factors[side])[0], [cosines[0]?[0], cosines[1]?[0]]);
        let to_light = cosines[1 - cosines.iter().position(|&cosine| cosine == to_half)?];
        (function.constant_bits(zero) == Some(0)).then_some(())?;
        let lanes = [to_light, to_half, factors[1 - side], factors[1 - side]].map(|each| self.walk.lane(each));
        let vector = self.walk.code.vector(&lanes);
        Some(self.part(LIT, vector, 2))
    }

    /// A scalar instruction that several operations may want.
    fn shared(&mut self, token: u32, source: Lane) -> Lane {
        let result = self.results.get(&(token, source)).copied().unwrap_or_else(|| self.scalar(None, token, source));
        self.results.insert((token, source), result);
        result
    }

    fn inverse(&mut self, divisor: Value) -> Lane {
        let lane = self.walk.lane(divisor);
        match number(lane) {
            Some(number) => Lane::float(number.recip()),
            None if self.walk.function[divisor].op == Op::Sqrt => self.shared(RSQ, self.walk.operand_lanes(divisor)[0]),
            None => self.shared(RCP, lane),
        }
    }

    fn floor(&mut self, x: Lane) -> Lane {
        let fraction = self.emit(FRC, &[x]);
        self.emit(ADD, &[x, fraction.negated()])
    }

    fn truncate(&mut self, x: Lane) -> Lane {
        let is_negative = self.truth((x, false));
        if self.model.is_pixel {
            let magnitude = self.floor(x.absolute());
            return self.choose(None, is_negative, magnitude.negated(), magnitude);
        }
        let fraction = self.emit(FRC, &[x]);
        let (floor, has_fraction) = (self.emit(ADD, &[x, fraction.negated()]), self.truth((fraction.negated(), false)));
        self.emit(MAD, &[is_negative, has_fraction, floor])
    }

    pub(super) fn dot(&mut self, value: Value) -> Lane {
        let mut sides = [0, 1].map(|index| self.walk.lanes(self.walk.function.operands(value)[index]));
        if let [[a, b], [c, d]] = [&sides[0][..], &sides[1][..]] {
            let first = self.emit(MUL, &[*a, *c]);
            return self.last(Some(value), MAD, &[*b, *d, first]);
        }
        let has_absolute = self.model.major == 3;
        for lane in sides.iter_mut().flatten().filter(|lane| lane.modifiers.absolute && !has_absolute) {
            *lane = self.copied(*lane);
        }
        let mut vectors = [0, 1].map(|side| self.vector(&sides[side]));
        if let Some(side) = self
            .loser([0, 1].map(|side| vectors[side].places[0].into()))
            .filter(|&side| number(sides[side][0]).is_none())
        {
            sides[side].iter_mut().for_each(|lane| *lane = self.copied(*lane));
            vectors[side] = self.vector(&sides[side]);
        }
        self.single(Some(value), if sides[0].len() == 3 { DP3 } else { DP4 }, vectors)
    }
}
