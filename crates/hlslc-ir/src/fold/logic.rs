//! Identities of comparisons, bools and selects.

use hlslc_interface::{Scalar, TypeId};

use super::{MAX_FOLD_DEPTH, is_comparison};
use crate::{Builder, Op, Value, Values};

impl Builder<'_> {
    pub(super) fn fold_comparison(&mut self, op: Op, ty: TypeId, scalar: Scalar, a: Value, b: Value) -> Option<Value> {
        // `x != x` is how people test for a NaN, so it stays even where floats are relaxed.
        if a == b && !scalar.is_float() {
            return Some(self.number(ty, f64::from(matches!(op, Op::Equal | Op::LessEqual | Op::GreaterEqual))));
        }
        let constant = self.uniform_constant(b)?;
        if let Some((condition, [if_true, if_false])) = self.as_choice_of_constants(a) {
            let [if_true, if_false] = [if_true, if_false].map(|choice| self.emit(op, ty, &[choice, b]));
            return Some(self.select(condition, if_true, if_false));
        }
        match (op, constant.bits) {
            (Op::Equal, 1) | (Op::NotEqual, 0) if scalar == Scalar::Bool => Some(a),
            (Op::Equal, 0) | (Op::NotEqual, 1) if scalar == Scalar::Bool => Some(self.emit(Op::Not, ty, &[a])),
            (Op::Less, 0) if scalar.is_unsigned() => Some(self.number(ty, 0.0)),
            (Op::GreaterEqual, 0) if scalar.is_unsigned() => Some(self.number(ty, 1.0)),
            (Op::Greater, 0) if scalar.is_unsigned() => Some(self.emit(Op::NotEqual, ty, &[a, b])),
            (Op::Equal | Op::NotEqual, bits) if scalar.is_integer() && bits & !self.possible_bits(a) != 0 => {
                Some(self.number(ty, f64::from(op == Op::NotEqual)))
            }
            _ => None,
        }
    }

    /// A select between constants, or a bool that was converted to a number.
    fn as_choice_of_constants(&mut self, value: Value) -> Option<(Value, [Value; 2])> {
        if let Some([condition, if_true, if_false]) = self.operands_if(Op::Select, value) {
            let are_constant = self.function.is_constant(if_true) && self.function.is_constant(if_false);
            return are_constant.then_some((condition, [if_true, if_false]));
        }
        let [condition] = self.operands_if(Op::Convert, value)?;
        let is_bool = self.types.scalar_of(self.ty(condition)) == Some(Scalar::Bool);
        is_bool.then(|| (condition, [1.0, 0.0].map(|number| self.number(self.ty(value), number))))
    }

    pub(super) fn negated_comparison(&mut self, value: Value) -> Option<Value> {
        let (opposite, operands) = self.opposite_of(value)?;
        Some(self.emit(opposite, self.ty(value), &operands))
    }

    /// The opposite of a comparison, unless a NaN would make both false.
    fn opposite_of(&self, value: Value) -> Option<(Op, [Value; 2])> {
        let op = Some(self.function[value].op).filter(|&op| is_comparison(op))?;
        let [a, b] = self.operands_if(op, value)?;
        let opposite = match op {
            Op::Equal => Op::NotEqual,
            Op::NotEqual => Op::Equal,
            _ if self.types.scalar_of(self.ty(a))?.is_float() => return None,
            Op::Less => Op::GreaterEqual,
            Op::LessEqual => Op::Greater,
            Op::Greater => Op::LessEqual,
            _ => Op::Less,
        };
        Some((opposite, [a, b]))
    }

    pub(super) fn fold_logic(&mut self, op: Op, ty: TypeId, a: Value, b: Value) -> Option<Value> {
        let constant = self.uniform_constant(b).map(|constant| constant.bits != 0);
        let are_opposite = self.operands_if(Op::Not, b) == Some([a])
            || self.opposite_of(a).is_some_and(|(opposite, operands)| self.operands_if(opposite, b) == Some(operands));
        match (op, constant) {
            (Op::And, Some(true)) | (Op::Or | Op::Xor, Some(false)) => Some(a),
            (Op::And, Some(false)) | (Op::Or, Some(true)) => Some(b),
            (Op::Xor, Some(true)) => Some(self.emit(Op::Not, ty, &[a])),
            (Op::And | Op::Or, _) if a == b => Some(a),
            (Op::Xor, _) if a == b => Some(self.number(ty, 0.0)),
            (Op::And | Op::Or | Op::Xor, _) if are_opposite => Some(self.number(ty, f64::from(op != Op::And))),
            _ => None,
        }
    }

    pub(super) fn fold_select(&mut self, ty: TypeId, condition: Value, a: Value, b: Value) -> Option<Value> {
        if let Some(constant) = self.uniform_constant(condition) {
            return Some(if constant.bits != 0 { a } else { b });
        }
        if a == b || self.function[b].op == Op::Undefined {
            return Some(a);
        }
        if self.function[a].op == Op::Undefined {
            return Some(b);
        }
        if self.function.is_constant(condition) {
            let mut lanes = Values::new();
            for lane in 0..self.types.lanes(ty) {
                let chosen = if self.constant_lane(condition, lane)?.bits != 0 { a } else { b };
                lanes.push(self.extract(chosen, lane));
            }
            return Some(self.construct(ty, &lanes));
        }
        if self.fold_depth > MAX_FOLD_DEPTH {
            return None;
        }
        if let Some([opposite]) = self.operands_if(Op::Not, condition) {
            return Some(self.select(opposite, b, a));
        }
        if let Some([_, inner, _]) = self.operands_if(Op::Select, a).filter(|inner| inner[0] == condition) {
            return Some(self.select(condition, inner, b));
        }
        if let Some([_, _, inner]) = self.operands_if(Op::Select, b).filter(|inner| inner[0] == condition) {
            return Some(self.select(condition, a, inner));
        }
        if self.ty(condition) != ty {
            return None;
        }
        let truth = |value| self.uniform_constant(value).map(|constant| constant.bits != 0);
        match (if a == condition { Some(true) } else { truth(a) }, if b == condition { Some(false) } else { truth(b) })
        {
            (Some(false), Some(true)) => Some(self.emit(Op::Not, ty, &[condition])),
            (Some(true), _) => Some(self.emit(Op::Or, ty, &[condition, b])),
            (_, Some(false)) => Some(self.emit(Op::And, ty, &[condition, a])),
            _ => None,
        }
    }
}
