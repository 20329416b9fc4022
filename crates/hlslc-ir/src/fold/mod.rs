//! Simplifying an instruction before it is added.
//!
//! Every rule moves one way, to code that is no worse even if the operands that it looks through stay live.

mod aggregate;
mod arithmetic;
mod geometry;
mod logic;

use hlslc_interface::{Scalar, TypeId};
use smallvec::SmallVec;

use crate::{Builder, Effect, Flags, Number, Op, Value, Values, evaluate};

/// Bounds the work for one instruction. At the limit only the folds that other code relies on still happen.
const MAX_FOLD_DEPTH: u32 = 12;

impl Builder<'_> {
    #[inline]
    pub(crate) fn fold(&mut self, op: Op, ty: TypeId, operands: &[Value], immediate: u64) -> Option<Value> {
        if !matches!(op.effect(), Effect::Pure | Effect::Lanewise) {
            return None;
        }
        self.fold_depth += 1;
        let folded = match op {
            Op::Construct => self.fold_construct(ty, operands),
            Op::Extract => self.fold_extract(ty, operands[0], immediate as u32),
            Op::Insert => self.fold_insert(ty, operands[0], immediate as u32, operands[1]),
            Op::Index => self.fold_index(ty, operands[0], operands[1]),
            Op::Swizzle => self.fold_swizzle(ty, operands[0], immediate),
            Op::Access => None,
            Op::Rebound => self.fold_rebound(ty, operands[0]),
            _ if op.effect() == Effect::Lanewise => self.fold_lanewise(op, ty, operands, immediate),
            _ => self.fold_geometry(op, ty, operands),
        };
        self.fold_depth -= 1;
        folded
    }

    fn fold_lanewise(&mut self, op: Op, ty: TypeId, operands: &[Value], immediate: u64) -> Option<Value> {
        if op == Op::Select {
            return self.fold_select(ty, operands[0], operands[1], operands[2]);
        }
        if operands.iter().all(|&operand| self.function.is_constant(operand)) {
            return self.evaluate_lanes(op, ty, operands, immediate);
        }
        if self.fold_depth > MAX_FOLD_DEPTH {
            return None;
        }
        let scalar = self.types.scalar_of(self.ty(operands[0]))?;
        match *operands {
            // Constants go to the right, and otherwise the older operand goes first.
            [a, b]
                if self.rank(a) > self.rank(b)
                    && let Some(op) = swapped(op) =>
            {
                Some(self.emit(op, ty, &[b, a]))
            }
            [a, b] if is_comparison(op) => self.fold_comparison(op, ty, scalar, a, b),
            [a, b] if scalar == Scalar::Bool => self.fold_logic(op, ty, a, b),
            [a, b] if scalar.is_integer() => self.fold_integers(op, ty, scalar, a, b),
            [a, b] => self.fold_floats(op, ty, scalar, a, b),
            [a] if op == Op::SplitDouble && self.function[a].op == Op::MakeDouble => {
                Some(self.function.operands(a)[immediate as usize])
            }
            [a] => self.fold_unary(op, ty, scalar, a),
            [a, b, c] => self.fold_ternary(op, ty, scalar, [a, b, c]),
            _ => None,
        }
    }

    fn evaluate_lanes(&mut self, op: Op, ty: TypeId, operands: &[Value], immediate: u64) -> Option<Value> {
        let scalar = self.types.scalar_of(ty)?;
        let mut lanes = Values::new();
        for lane in 0..self.types.lanes(ty) {
            let numbers: Option<SmallVec<[Number; 3]>> =
                operands.iter().map(|&operand| self.constant_lane(operand, lane)).collect();
            let number = evaluate(op, scalar, &numbers?, immediate)?;
            lanes.push(self.constant(scalar, number.bits));
        }
        Some(self.vector(&lanes))
    }

    fn rank(&self, value: Value) -> usize {
        if self.function.is_constant(value) { usize::MAX } else { value.index() }
    }

    /// Whether a fold may change the result for this type.
    fn may_relax(&self, scalar: Scalar) -> bool {
        !scalar.is_float() || self.relaxed_floats && !self.flags.contains(Flags::PRECISE)
    }

    /// The operands of `value`, if it is an `op` that is not precise.
    #[inline]
    fn operands_if<const N: usize>(&self, op: Op, value: Value) -> Option<[Value; N]> {
        let instruction = &self.function[value];
        let is_fixed = instruction.flags.contains(Flags::PRECISE)
            && op.effect() == Effect::Lanewise
            && self.types.scalar_of(instruction.ty).is_some_and(Scalar::is_float);
        if instruction.op == op && !is_fixed { self.function.lists[instruction.operands].try_into().ok() } else { None }
    }

    /// A lane of a constant vector, or a constant scalar itself.
    #[inline]
    fn constant_lane(&self, value: Value, lane: u32) -> Option<Number> {
        let value = match self.function[value].op {
            Op::Composite | Op::Construct => *self.function.operands(value).get(lane as usize)?,
            _ => value,
        };
        let bits = self.function.constant_bits(value)?;
        Some(Number { scalar: self.types.scalar_of(self.ty(value))?, bits })
    }

    /// The constant that is in every lane of `value`.
    #[inline]
    pub fn uniform_constant(&self, value: Value) -> Option<Number> {
        match self.function[value].op {
            Op::Constant => self.constant_lane(value, 0),
            Op::Composite if self.function.operands(value).windows(2).all(|pair| pair[0] == pair[1]) => {
                self.constant_lane(value, 0)
            }
            _ => None,
        }
    }

    /// Whether every lane of `value` is `number`. Both zeros are 0.
    fn is_number(&self, value: Value, number: f64) -> bool {
        self.uniform_constant(value).is_some_and(|constant| constant.to_f64() == number)
    }
}

fn is_comparison(op: Op) -> bool {
    matches!(op, Op::Equal | Op::NotEqual | Op::Less | Op::LessEqual | Op::Greater | Op::GreaterEqual)
}

/// The operation that gives the same result from its two operands in the other order.
fn swapped(op: Op) -> Option<Op> {
    Some(match op {
        Op::Add | Op::Multiply | Op::And | Op::Or | Op::Xor | Op::Min | Op::Max | Op::Equal | Op::NotEqual => op,
        Op::Less => Op::Greater,
        Op::Greater => Op::Less,
        Op::LessEqual => Op::GreaterEqual,
        Op::GreaterEqual => Op::LessEqual,
        _ => return None,
    })
}
