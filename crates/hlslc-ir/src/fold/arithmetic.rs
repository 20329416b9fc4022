//! Identities of integers and floats. A constant operand of a commutative operation is already on the right.

use hlslc_interface::{Scalar, TypeId};

use crate::{Builder, Op, Value, Values};

/// How many selects deep a bitcast is moved.
const MAX_CAST_SELECTS: u32 = 3;

impl Builder<'_> {
    pub(super) fn fold_unary(&mut self, op: Op, ty: TypeId, scalar: Scalar, a: Value) -> Option<Value> {
        let inner = self.function[a].op;
        let source = self.function.operands(a).first().copied();
        match (op, inner) {
            (Op::Convert | Op::Bitcast, _) if self.ty(a) == ty => Some(a),
            (Op::Convert | Op::Bitcast | Op::Negate | Op::Not, Op::Undefined) => Some(self.undefined(ty)),
            (Op::Convert, Op::Convert) => self.fold_conversions(ty, scalar, source?),
            (Op::Bitcast, Op::Bitcast) => Some(self.emit(op, ty, &[source?])),
            (Op::Bitcast, Op::Select) if self.is_cast_from(ty, a, MAX_CAST_SELECTS) => {
                let operands = Values::from_slice(self.function.operands(a));
                let [first, second] = [operands[1], operands[2]].map(|arm| self.emit(op, ty, &[arm]));
                Some(self.emit(Op::Select, ty, &[operands[0], first, second]))
            }
            (Op::Bitcast, Op::Convert) if self.is_same_bits(self.ty(source?), self.ty(a)) => {
                Some(self.emit(op, ty, &[source?]))
            }
            (Op::Convert, Op::Bitcast) if self.is_same_bits(self.ty(a), ty) => {
                Some(self.emit(Op::Bitcast, ty, &[source?]))
            }
            (Op::Bitcast, _) if self.is_same_bits(self.ty(a), ty) => Some(self.emit(Op::Convert, ty, &[a])),
            (Op::Negate, Op::Negate) | (Op::Not, Op::Not) | (Op::ReverseBits, Op::ReverseBits) => source,
            (Op::Not, _) if scalar == Scalar::Bool => self.negated_comparison(a),
            (Op::Abs, _) if scalar.is_unsigned() => Some(a),
            (Op::Abs, Op::Abs | Op::Saturate) | (Op::Saturate, Op::Saturate) | (Op::NonUniform, Op::NonUniform) => {
                Some(a)
            }
            (Op::Abs, Op::Negate) => Some(self.emit(op, ty, &[source?])),
            (Op::Floor | Op::Ceil | Op::Truncate | Op::Round, Op::Floor | Op::Ceil | Op::Truncate | Op::Round) => {
                Some(a)
            }
            _ => None,
        }
    }

    /// Whether converting between the two changes only the signedness.
    fn is_same_bits(&self, from: TypeId, to: TypeId) -> bool {
        let scalars = self.types.scalar_of(from).zip(self.types.scalar_of(to));
        scalars.is_some_and(|(from, to)| {
            from.is_integer()
                && to.is_integer()
                && from.bits() == to.bits()
                && from.is_min_precision() == to.is_min_precision()
        })
    }

    /// Whether a bitcast of `value` to `ty` would only undo others. LLVM moves a pair of floats as one integer.
    fn is_cast_from(&self, ty: TypeId, value: Value, selects: u32) -> bool {
        match (self.function[value].op, self.function.operands(value)) {
            (Op::Bitcast, &[source]) => self.ty(source) == ty,
            (Op::Select, &[_, a, b]) if selects > 0 => {
                let is_free = |arm| self.function.is_constant(arm) || self.is_cast_from(ty, arm, selects - 1);
                is_free(a) && is_free(b) && !(self.function.is_constant(a) && self.function.is_constant(b))
            }
            _ => false,
        }
    }

    /// `source` converted to `middle` and then to `ty`.
    fn fold_conversions(&mut self, ty: TypeId, middle: Scalar, source: Value) -> Option<Value> {
        let (from, to) = (self.types.scalar_of(self.ty(source))?, self.types.scalar_of(ty)?);
        let width = |scalar: Scalar| if scalar.is_min_precision() { 24 } else { scalar.bits() };
        let keeps_value = match from {
            Scalar::Bool => true,
            _ if from.is_float() => middle.is_float() && width(middle) > width(from),
            _ => middle.is_integer() && width(middle) > width(from) && (middle.is_signed() || from.is_unsigned()),
        };
        let keeps_bits = from.is_integer()
            && middle.is_integer()
            && match to {
                Scalar::Bool => width(middle) >= width(from),
                _ => to.is_integer() && width(to) <= width(middle),
            };
        (keeps_value || keeps_bits).then(|| self.emit(Op::Convert, ty, &[source]))
    }

    pub(super) fn fold_integers(&mut self, op: Op, ty: TypeId, scalar: Scalar, a: Value, b: Value) -> Option<Value> {
        if let Some(folded) = self.fold_sums(op, ty, a, b).or_else(|| self.merge_constants(op, ty, a, b)) {
            return Some(folded);
        }
        let Some(constant) = self.uniform_constant(b) else {
            return match op {
                Op::And | Op::Or | Op::Min | Op::Max if a == b => Some(a),
                Op::Xor if a == b => Some(self.number(ty, 0.0)),
                Op::ShiftLeft | Op::ShiftRight if self.is_number(a, 0.0) => Some(a),
                _ => None,
            };
        };
        let (bits, width) = (constant.bits, u64::from(scalar.bits()));
        match op {
            Op::Add | Op::Or | Op::Xor if bits == 0 => Some(a),
            Op::Multiply | Op::And if bits == 0 => Some(b),
            Op::Multiply | Op::Divide if bits == 1 => Some(a),
            Op::Remainder if bits == 1 => Some(self.number(ty, 0.0)),
            Op::Or if constant.is_all_ones() => Some(b),
            Op::Max if bits == 0 && scalar.is_unsigned() => Some(a),
            Op::Min if bits == 0 && scalar.is_unsigned() => Some(b),
            Op::And if self.possible_bits(a) & !bits == 0 => Some(a),
            Op::And if self.possible_bits(a) & bits == 0 => Some(self.number(ty, 0.0)),
            Op::Divide if scalar.is_unsigned() && bits.is_power_of_two() => {
                Some(self.with_bits(Op::ShiftRight, a, bits.trailing_zeros().into()))
            }
            Op::Remainder if scalar.is_unsigned() && bits.is_power_of_two() => {
                Some(self.with_bits(Op::And, a, bits - 1))
            }
            Op::ShiftLeft | Op::ShiftRight if bits % width == 0 => Some(a),
            Op::ShiftLeft | Op::ShiftRight => {
                let [source, earlier] = self.operands_if(op, a)?;
                let total = self.uniform_constant(earlier)?.bits % width + bits % width;
                (total < width && !scalar.is_min_precision()).then(|| self.with_bits(op, source, total))
            }
            _ => None,
        }
    }

    pub(super) fn fold_floats(&mut self, op: Op, ty: TypeId, scalar: Scalar, a: Value, b: Value) -> Option<Value> {
        if !self.may_relax(scalar) {
            return None;
        }
        if let Some(folded) = self.fold_sums(op, ty, a, b).or_else(|| self.merge_constants(op, ty, a, b)) {
            return Some(folded);
        }
        let constant = self.uniform_constant(b).map(|constant| constant.to_f64());
        match (op, constant) {
            (Op::Add, Some(0.0)) | (Op::Multiply | Op::Divide | Op::Pow, Some(1.0)) => Some(a),
            (Op::Multiply, Some(0.0)) => Some(self.number(ty, 0.0)),
            (Op::Multiply | Op::Divide, Some(-1.0)) => Some(self.emit(Op::Negate, ty, &[a])),
            (Op::Pow, Some(0.0)) => Some(self.number(ty, 1.0)),
            (Op::Pow, Some(2.0)) => Some(self.emit(Op::Multiply, ty, &[a, a])),
            (Op::Divide, None) if self.is_number(a, 0.0) => Some(a),
            (Op::Divide, _) if self.function.is_constant(b) => {
                let one = self.number(ty, 1.0);
                let reciprocal = self.emit(Op::Divide, ty, &[one, b]);
                // Hardware multiplies by the reciprocal too, except for doubles.
                let is_usable = self.is_normal(reciprocal) && scalar != Scalar::F64;
                is_usable.then(|| self.emit(Op::Multiply, ty, &[a, reciprocal]))
            }
            (Op::Min | Op::Max, _) if a == b => Some(a),
            (Op::Multiply | Op::Divide, _) => {
                let [source] = self.operands_if(Op::Negate, a)?;
                let absorbs_sign = self.function.is_constant(b) || self.function[b].op == Op::Negate;
                let negated = absorbs_sign.then(|| self.emit(Op::Negate, ty, &[b]))?;
                Some(self.emit(op, ty, &[source, negated]))
            }
            _ => None,
        }
    }

    /// What holds for the sums of integers and of relaxed floats.
    #[inline]
    fn fold_sums(&mut self, op: Op, ty: TypeId, a: Value, b: Value) -> Option<Value> {
        if !matches!(op, Op::Add | Op::Subtract) {
            return None;
        }
        let is_integer = self.types.scalar_of(ty)?.is_integer();
        match op {
            Op::Subtract if a == b => Some(self.number(ty, 0.0)),
            Op::Subtract if self.is_number(a, 0.0) => Some(self.emit(Op::Negate, ty, &[b])),
            Op::Subtract if self.function.is_constant(b) || self.function[b].op == Op::Negate => {
                let negated = self.emit(Op::Negate, ty, &[b]);
                Some(self.emit(Op::Add, ty, &[a, negated]))
            }
            // On floats, `(x + big) - big` is a way to round.
            Op::Subtract if is_integer => match self.operands_if(Op::Add, a)? {
                [x, y] if y == b => Some(x),
                [x, y] if x == b => Some(y),
                _ => None,
            },
            Op::Add if let Some([negated]) = self.operands_if(Op::Negate, b) => {
                Some(self.emit(Op::Subtract, ty, &[a, negated]))
            }
            Op::Add
                if !self.function.is_constant(b)
                    && let Some([negated]) = self.operands_if(Op::Negate, a) =>
            {
                Some(self.emit(Op::Subtract, ty, &[b, negated]))
            }
            _ => None,
        }
    }

    /// `(x op c) op d` is `x op (c op d)`.
    #[inline]
    fn merge_constants(&mut self, op: Op, ty: TypeId, a: Value, b: Value) -> Option<Value> {
        let is_associative = matches!(op, Op::Add | Op::Multiply | Op::And | Op::Or | Op::Xor | Op::Min | Op::Max);
        let [source, earlier] = self.operands_if(op, a)?;
        if !is_associative || !self.function.is_constant(b) || !self.function.is_constant(earlier) {
            return None;
        }
        let merged = self.emit(op, ty, &[earlier, b]);
        // Regrouping a float sum can change it entirely, by cancellation.
        let is_safe = self.types.scalar_of(ty)?.is_integer() || op != Op::Add && self.is_normal(merged);
        is_safe.then(|| self.emit(op, ty, &[source, merged]))
    }

    pub(super) fn fold_ternary(&mut self, op: Op, ty: TypeId, scalar: Scalar, [a, b, c]: [Value; 3]) -> Option<Value> {
        if op == Op::Clamp && scalar.is_float() && self.is_number(b, 0.0) && self.is_number(c, 1.0) {
            return self.may_relax(scalar).then(|| self.emit(Op::Saturate, ty, &[a]));
        }
        if !self.may_relax(scalar) {
            return None;
        }
        let is_trivial_factor = |value| self.is_number(value, 0.0) || self.is_number(value, 1.0);
        let is_constant_product = self.function.is_constant(a) && self.function.is_constant(b);
        match op {
            Op::MultiplyAdd
                if is_trivial_factor(a) || is_trivial_factor(b) || is_constant_product || self.is_number(c, 0.0) =>
            {
                let product = self.emit(Op::Multiply, ty, &[a, b]);
                Some(self.emit(Op::Add, ty, &[product, c]))
            }
            Op::Lerp if a == b || self.is_number(c, 0.0) => Some(a),
            Op::Lerp if self.is_number(c, 1.0) => Some(b),
            Op::Lerp if self.is_number(a, 0.0) => Some(self.emit(Op::Multiply, ty, &[b, c])),
            _ => None,
        }
    }

    /// Whether every lane is a constant that is finite, not zero, and in no danger of being flushed.
    fn is_normal(&self, value: Value) -> bool {
        (0..self.types.lanes(self.ty(value))).all(|lane| {
            self.constant_lane(value, lane).is_some_and(|number| match number.scalar {
                Scalar::F16 | Scalar::MinF16 => (6.2e-5..=65504.0).contains(&number.to_f64().abs()),
                _ => (number.to_f64() as f32).is_normal(),
            })
        })
    }

    pub fn possible_bits(&self, value: Value) -> u64 {
        self.function.possible_bits(self.types, value)
    }

    fn with_bits(&mut self, op: Op, value: Value, bits: u64) -> Value {
        let ty = self.ty(value);
        let lane = self.constant(self.types.scalar_of(ty).unwrap_or(Scalar::U32), bits);
        let constant = self.splat(lane, self.types.lanes(ty));
        self.emit(op, ty, &[value, constant])
    }
}
