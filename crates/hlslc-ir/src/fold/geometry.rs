//! Folds of the operations that combine lanes.

use hlslc_interface::TypeId;

use crate::{Builder, Op, Value, Values};

impl Builder<'_> {
    pub(super) fn fold_geometry(&mut self, op: Op, ty: TypeId, operands: &[Value]) -> Option<Value> {
        let &a = operands.first()?;
        let are_constant = operands.iter().all(|&operand| self.function.is_constant(operand));
        match op {
            Op::Any | Op::All => self.fold_reduction(op, a),
            Op::Transpose if let Some([source]) = self.operands_if(op, a) => Some(source),
            Op::Transpose if are_constant => {
                let columns: Values = (0..self.types.part_count(ty)?).map(|column| self.column(a, column)).collect();
                Some(self.construct(ty, &columns))
            }
            Op::Dot if are_constant => {
                let products = self.arithmetic(Op::Multiply, operands);
                self.parts(products).into_iter().reduce(|sum, product| self.arithmetic(Op::Add, &[sum, product]))
            }
            Op::Dot => self.fold_sparse_dot(ty, a, operands[1]).or_else(|| self.fold_sparse_dot(ty, operands[1], a)),
            Op::Normalize if self.function[a].op == op && self.may_relax(self.types.scalar_of(ty)?) => Some(a),
            _ if !are_constant => None,
            Op::Length => {
                let square = self.emit(Op::Dot, ty, &[a, a]);
                Some(self.arithmetic(Op::Sqrt, &[square]))
            }
            Op::Distance => {
                let difference = self.arithmetic(Op::Subtract, operands);
                Some(self.emit(Op::Length, ty, &[difference]))
            }
            Op::Normalize => {
                let length = self.emit(Op::Length, self.types.part(ty, 0), &[a]);
                let lengths = self.splat(length, self.types.lanes(ty));
                Some(self.arithmetic(Op::Divide, &[a, lengths]))
            }
            Op::Cross => {
                let [left, right] = [[[1, 2, 0], [2, 0, 1]], [[2, 0, 1], [1, 2, 0]]].map(|lanes| {
                    let factors = [self.swizzle(a, &lanes[0]), self.swizzle(operands[1], &lanes[1])];
                    self.arithmetic(Op::Multiply, &factors)
                });
                Some(self.arithmetic(Op::Subtract, &[left, right]))
            }
            _ => None,
        }
    }

    /// `any` or `all` of a vector that has a deciding lane, or at most one unknown lane.
    fn fold_reduction(&mut self, op: Op, vector: Value) -> Option<Value> {
        if !matches!(self.function[vector].op, Op::Construct | Op::Composite) {
            return None;
        }
        let (deciding, neutral) = (self.bool(op == Op::Any), self.bool(op == Op::All));
        let mut lanes = self.parts(vector);
        if lanes.contains(&deciding) {
            return Some(deciding);
        }
        lanes.retain(|lane| *lane != neutral);
        lanes.dedup();
        (lanes.len() <= 1).then(|| lanes.first().copied().unwrap_or(neutral))
    }

    /// A dot product with constant weights, of which at most one is not zero.
    fn fold_sparse_dot(&mut self, ty: TypeId, vector: Value, weights: Value) -> Option<Value> {
        if self.function[weights].op != Op::Composite || !self.may_relax(self.types.scalar_of(ty)?) {
            return None;
        }
        let weights = self.parts(weights);
        let mut used = (0..weights.len()).filter(|&lane| !self.is_number(weights[lane], 0.0));
        let lane = used.next().unwrap_or(0);
        let factor = used.next().is_none().then(|| self.extract(vector, lane as u32))?;
        Some(self.arithmetic(Op::Multiply, &[factor, weights[lane]]))
    }

    fn column(&mut self, matrix: Value, column: u32) -> Value {
        let lanes: Values = self.parts(matrix).iter().map(|&row| self.lane(row, column)).collect();
        self.vector(&lanes)
    }

    /// Every lane, row, element or member.
    pub fn parts(&mut self, aggregate: Value) -> Values {
        (0..self.types.part_count(self.ty(aggregate)).unwrap_or(0)).map(|part| self.extract(aggregate, part)).collect()
    }
}
