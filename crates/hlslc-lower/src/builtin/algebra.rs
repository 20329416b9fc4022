//! The intrinsics on whole vectors and matrices.

use hlslc_interface::{Scalar, Type, TypeId};
use hlslc_ir::{Op, Value};
use hlslc_sema::Intrinsic;

use crate::body::{Body, Values};

impl Body<'_, '_> {
    pub(super) fn algebra(&mut self, intrinsic: Intrinsic, ty: TypeId, inputs: &[Value]) -> Option<Value> {
        use Intrinsic as I;
        let is_vector = self.lanes_of(*inputs.first()?) > 1;
        Some(match (intrinsic, inputs) {
            (I::Any, &[x]) => self.reduce_rows(x, Op::Or, |this, row| this.reduce(Op::Any, row)),
            (I::All, &[x]) => self.reduce_rows(x, Op::And, |this, row| this.reduce(Op::All, row)),
            (I::Length, _) if is_vector => self.emit(Op::Length, ty, inputs),
            (I::Distance, _) if is_vector => self.emit(Op::Distance, ty, inputs),
            (I::Normalize, _) if is_vector => self.emit(Op::Normalize, ty, inputs),
            (I::Reflect, _) if is_vector => self.emit(Op::Reflect, ty, inputs),
            (I::Refract, _) if is_vector => self.emit(Op::Refract, ty, inputs),
            (I::Length, _) => self.arithmetic(Op::Abs, inputs),
            (I::Distance, _) => {
                let difference = self.arithmetic(Op::Subtract, inputs);
                self.arithmetic(Op::Abs, &[difference])
            }
            (I::Normalize, &[x]) => {
                let length = self.arithmetic(Op::Abs, &[x]);
                self.arithmetic(Op::Divide, &[x, length])
            }
            (I::Reflect | I::Refract, _) => {
                // On a line, as in the plane that holds it.
                let (mut operands, zero) = (Values::from_slice(inputs), self.number(ty, 0.0));
                operands[..2].iter_mut().for_each(|operand| *operand = self.vector(&[*operand, zero]));
                let result =
                    self.arithmetic(if intrinsic == I::Reflect { Op::Reflect } else { Op::Refract }, &operands);
                self.lane(result, 0)
            }
            (I::Dot, &[a, b]) => self.dot(a, b),
            (I::Faceforward, &[normal, incident, geometric]) => {
                let cosine = self.dot(incident, geometric);
                let zero = self.like(cosine, 0.0);
                let (faces, flipped) = (self.test(Op::Less, &[cosine, zero]), self.arithmetic(Op::Negate, &[normal]));
                self.select(faces, normal, flipped)
            }
            (I::Dst, &[a, b]) => {
                let factors = [self.lane(a, 1), self.lane(b, 1)];
                let product = self.arithmetic(Op::Multiply, &factors);
                let lanes = [self.like(product, 1.0), product, self.lane(a, 2), self.lane(b, 3)];
                self.vector(&lanes)
            }
            (I::Lit, &[to_light, to_half, shininess]) => {
                let (zero, one) = (self.like(to_light, 0.0), self.like(to_light, 1.0));
                // In Direct3D 9 there is no highlight at a cosine of zero either, where `saturate` puts the far side.
                let test = if self.context.options.target.format == hlslc_base::Format::D3d9 {
                    Op::LessEqual
                } else {
                    Op::Less
                };
                let behind = [to_light, to_half].map(|cosine| self.test(test, &[cosine, zero]));
                let (is_dark, power) =
                    (self.arithmetic(Op::Or, &behind), self.arithmetic(Op::Pow, &[to_half, shininess]));
                let lanes = [one, self.select(behind[0], zero, to_light), self.select(is_dark, zero, power), one];
                self.vector(&lanes)
            }
            (I::Mul, &[a, b]) => {
                let product = self.product(ty, a, b);
                self.cast(product, ty)
            }
            (I::Transpose, &[matrix]) => self.transpose(ty, matrix),
            (I::Determinant, &[matrix]) if self.is_native_matrix(matrix) => self.emit(Op::Determinant, ty, inputs),
            (I::Determinant, &[matrix]) => self.cast(matrix, ty),
            _ => return None,
        })
    }

    /// `any` or `all` of a scalar or vector of any type.
    pub(super) fn reduce(&mut self, op: Op, value: Value) -> Value {
        let truths = self.convert(value, Scalar::Bool);
        if self.lanes_of(value) == 1 { truths } else { self.emit(op, TypeId::BOOL, &[truths]) }
    }

    /// Joins what `of_row` gives for each row of a matrix. Anything else is one row.
    pub(super) fn reduce_rows(&mut self, value: Value, join: Op, of_row: impl Fn(&mut Self, Value) -> Value) -> Value {
        let rows = self.rows(value);
        let first = of_row(self, rows[0]);
        rows[1..].iter().fold(first, |so_far, &row| {
            let next = of_row(self, row);
            self.arithmetic(join, &[so_far, next])
        })
    }

    fn rows(&mut self, value: Value) -> Values {
        match self.types[self.type_of(value)] {
            Type::Matrix { rows, .. } => (0..rows.into()).map(|row| self.extract(value, row)).collect(),
            _ => Values::from_slice(&[value]),
        }
    }

    fn dot(&mut self, a: Value, b: Value) -> Value {
        let (op, ty) = (if self.lanes_of(a) == 1 { Op::Multiply } else { Op::Dot }, TypeId::scalar(self.scalar_of(a)));
        self.emit(op, ty, &[a, b])
    }

    /// Whether the IR has instructions for this matrix.
    fn is_native_matrix(&self, value: Value) -> bool {
        matches!(self.types[self.type_of(value)], Type::Matrix { scalar, rows: 2.., columns: 2.. } if scalar.is_float())
    }

    /// Has the components of `ty`, but not always its shape.
    fn product(&mut self, ty: TypeId, a: Value, b: Value) -> Value {
        let is_native = |value| self.is_native_matrix(value) || self.lanes_of(value) > 1;
        match (self.types[self.type_of(a)], self.types[self.type_of(b)]) {
            (Type::Scalar(_), _) | (_, Type::Scalar(_)) => {
                let shape = if matches!(self.types[self.type_of(a)], Type::Scalar(_)) {
                    self.type_of(b)
                } else {
                    self.type_of(a)
                };
                let factors = [a, b].map(|factor| self.cast(factor, shape));
                self.componentwise(Op::Multiply, shape, &factors, 0)
            }
            (Type::Vector(..), Type::Vector(..)) => self.dot(a, b),
            _ if is_native(a) && is_native(b) && !self.context.statics.is_folding_default => {
                self.emit(Op::MatrixMultiply, ty, &[a, b])
            }
            (_, Type::Vector(..)) => {
                let lanes: Values = self.rows(a).into_iter().map(|row| self.dot(row, b)).collect();
                self.vector(&lanes)
            }
            _ => {
                let (left, right) = (self.rows(a), self.rows(b));
                let rows: Values = left.into_iter().map(|weights| self.weighted_sum(weights, &right)).collect();
                if matches!(self.types[ty], Type::Matrix { .. }) { self.construct(ty, &rows) } else { rows[0] }
            }
        }
    }

    fn weighted_sum(&mut self, weights: Value, rows: &[Value]) -> Value {
        let lanes = self.lanes_of(rows[0]);
        rows.iter().zip(0..).fold(Value::ABSENT, |sum, (&row, index)| {
            let weight = self.lane(weights, index);
            let weight = self.splat(weight, lanes);
            match sum.present() {
                Some(sum) => self.arithmetic(Op::MultiplyAdd, &[weight, row, sum]),
                None => self.arithmetic(Op::Multiply, &[weight, row]),
            }
        })
    }

    pub(super) fn transpose(&mut self, ty: TypeId, matrix: Value) -> Value {
        if self.is_native_matrix(matrix) {
            return self.emit(Op::Transpose, ty, &[matrix]);
        }
        let rows = self.rows(matrix);
        let columns = 0..self.lanes_of(rows[0]);
        let positions = columns.flat_map(|column| rows.iter().map(move |&row| (row, column)));
        let leaves: Values = positions.map(|(row, column)| self.lane(row, column)).collect();
        self.gather_leaves(ty, &leaves)
    }
}
