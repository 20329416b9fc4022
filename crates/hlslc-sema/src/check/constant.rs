//! Evaluating the expressions that the language needs to know: lengths, labels and template arguments.

use hlslc_base::Symbol;
use hlslc_interface::Scalar;
use hlslc_syntax::ast::{self, BinaryOp};
use smallvec::{SmallVec, smallvec};

use super::Checker;
use crate::{
    AttributeKind, Base, Constant, ExprId, ExprKind, Intrinsic, Shape, Storage, Ty, Type, UnaryOp, VariableId,
};

/// The scalars of a value of any type, in order.
pub(super) type Scalars = SmallVec<[Constant; 4]>;

type Operands = SmallVec<[ExprId; 4]>;

const MAX_DEPTH: u32 = 512;
const MAX_SCALARS: u64 = 1 << 16;

impl Constant {
    /// Converts from a value of base `from`.
    pub(crate) fn converted(self, from: Base, to: Base) -> Constant {
        match self {
            _ if to == Base::Bool => Constant::Integer((self.as_float() != 0.0).into()),
            Constant::Integer(value) if to.is_float() => {
                // Straight to 32 bits, since two roundings can differ from one.
                let wide = if from == Base::Uint64 { i128::from(value as u64) } else { value.into() };
                Constant::Float(if to.scalar() == Scalar::F64 { wide as f64 } else { (wide as f32).into() }).wrapped(to)
            }
            Constant::Float(value) if to.is_integer() => {
                // It saturates, as it does at run time.
                let range = 1i128 << (to.scalar().bits() - u32::from(!to.is_unsigned()));
                Constant::Integer((value as i128).clamp(if to.is_unsigned() { 0 } else { -range }, range - 1) as i64)
            }
            _ => self.wrapped(to),
        }
    }

    /// Rounds or wraps to what `base` can hold.
    pub(crate) fn wrapped(self, base: Base) -> Constant {
        let scalar = base.scalar();
        match self {
            Constant::Float(value) if scalar == Scalar::F16 => Constant::Float(half::f16::from_f64(value).into()),
            Constant::Float(value) if scalar != Scalar::F64 => Constant::Float((value as f32).into()),
            Constant::Float(_) => self,
            Constant::Integer(value) => {
                let unused = 64 - scalar.bits();
                Constant::Integer(if scalar.is_signed() {
                    value << unused >> unused
                } else {
                    ((value << unused) as u64 >> unused) as i64
                })
            }
        }
    }

    pub(crate) fn unary(self, op: UnaryOp, base: Base) -> Constant {
        match (op, self) {
            (UnaryOp::Negate, Constant::Float(value)) => Constant::Float(-value),
            (UnaryOp::Negate, _) => Constant::Integer(self.as_integer().wrapping_neg()).wrapped(base),
            (UnaryOp::Not, _) => Constant::Integer(!self.as_integer()).wrapped(base),
        }
    }

    /// Both operands are of `base`. `None` for an integer division by zero.
    pub(crate) fn binary(self, op: BinaryOp, other: Constant, base: Base) -> Option<Constant> {
        use BinaryOp::*;
        let widen = |value: i64| if base.is_unsigned() { i128::from(value as u64) } else { value.into() };
        let (a, b) = (widen(self.as_integer()), widen(other.as_integer()));
        let (x, y) = (self.as_float(), other.as_float());
        let order = if base.is_float() { x.partial_cmp(&y) } else { Some(a.cmp(&b)) };
        let truth = |holds: fn(std::cmp::Ordering) -> bool| Some(Constant::Integer(order.is_some_and(holds).into()));
        let shift = b as u32 & (base.scalar().bits() - 1);
        let result = match op {
            Less => return truth(|order| order.is_lt()),
            LessEqual => return truth(|order| order.is_le()),
            Greater => return truth(|order| order.is_gt()),
            GreaterEqual => return truth(|order| order.is_ge()),
            Equal => return truth(|order| order.is_eq()),
            NotEqual => return Some(Constant::Integer((!order.is_some_and(|order| order.is_eq())).into())),
            Comma => return Some(other),
            Add if base.is_float() => Constant::Float(x + y),
            Subtract if base.is_float() => Constant::Float(x - y),
            Multiply if base.is_float() => Constant::Float(x * y),
            Divide if base.is_float() => Constant::Float(x / y),
            Remainder if base.is_float() => Constant::Float(x % y),
            Add => Constant::Integer((a + b) as i64),
            Subtract => Constant::Integer((a - b) as i64),
            Multiply => Constant::Integer(a.wrapping_mul(b) as i64),
            Divide => Constant::Integer(a.checked_div(b)? as i64),
            Remainder => Constant::Integer(a.checked_rem(b)? as i64),
            ShiftLeft => Constant::Integer((a << shift) as i64),
            ShiftRight => Constant::Integer((a >> shift) as i64),
            BitAnd | And => Constant::Integer((a & b) as i64),
            BitOr | Or => Constant::Integer((a | b) as i64),
            BitXor => Constant::Integer((a ^ b) as i64),
        };
        Some(result.wrapped(base))
    }
}

impl Checker<'_> {
    pub(super) fn integer_constant(&mut self, written: ast::ExprId, what: &str) -> Option<i64> {
        let value = self.expression(written);
        self.require_integer(value, what)
    }

    pub(super) fn require_integer(&mut self, value: ExprId, what: &str) -> Option<i64> {
        match self.require_constant(value, what)? {
            Constant::Integer(value) => Some(value),
            Constant::Float(value) if self.dialect().takes_floats_as_integers() => Some(value as i64),
            Constant::Float(_) => self.refuse(self.span(value), format!("{what} must be an integer")),
        }
    }

    pub(super) fn require_constant(&mut self, value: ExprId, what: &str) -> Option<Constant> {
        match self.scalar_constant(value) {
            None if self.ty(value) != Ty::ERROR => self.refuse(self.span(value), format!("{what} must be a constant")),
            constant => constant,
        }
    }

    pub(super) fn scalar_constant(&mut self, value: ExprId) -> Option<Constant> {
        self.program.numeric(self.ty(value)).filter(|(_, shape)| shape.size() == 1)?;
        self.evaluate(value, 0)?.first().copied()
    }

    pub(super) fn string_value(&self, mut value: ExprId) -> Option<Symbol> {
        while let ExprKind::Variable(id) = self.program[value].kind {
            value = self.program[id].initializer.filter(|&earlier| earlier < value)?;
        }
        self.program.string(value)
    }

    fn evaluate(&mut self, id: ExprId, depth: u32) -> Option<Scalars> {
        let (kind, ty) = (self.program[id].kind, self.ty(id));
        let depth = (depth < MAX_DEPTH && self.leaf_count(ty) <= MAX_SCALARS).then_some(depth + 1)?;
        match kind {
            ExprKind::Constant(constant) => Some(smallvec![constant]),
            ExprKind::Variable(variable) => self.evaluate_variable(variable, depth),
            ExprKind::Field { object, part } => {
                let Type::Struct(owner) = self.program[self.ty(object)] else { return None };
                let start = self.program.parts(owner).take(part as usize).map(|part| self.leaf_count(part)).sum();
                self.evaluate_slice(object, start, ty, depth)
            }
            ExprKind::Index { object, index } => {
                let index = u32::try_from(self.evaluate(index, depth)?[0].as_integer()).ok()?;
                self.evaluate_slice(object, u64::from(index) * self.leaf_count(ty), ty, depth)
            }
            ExprKind::Swizzle { object, lanes } => {
                let scalars = self.evaluate(object, depth)?;
                Some(lanes.as_slice().iter().map(|&lane| scalars[usize::from(lane)]).collect())
            }
            ExprKind::Convert(operand) => self.evaluate_conversion(&[operand], ty, depth),
            ExprKind::Aggregate(operands) => {
                self.evaluate_conversion(&Operands::from(&self.program[operands]), ty, depth)
            }
            ExprKind::Unary(op, operand) => {
                let base = self.program.numeric(ty)?.0;
                Some(self.evaluate(operand, depth)?.into_iter().map(|scalar| scalar.unary(op, base)).collect())
            }
            ExprKind::Binary { op: BinaryOp::Comma, .. } => None,
            ExprKind::Binary { op, left, right, short_circuit } => {
                let (base, a) = (self.program.numeric(self.ty(left))?.0, self.evaluate(left, depth)?);
                if short_circuit && a[0] == Constant::Integer((op == BinaryOp::Or).into()) {
                    return Some(a);
                }
                a.into_iter().zip(self.evaluate(right, depth)?).map(|(a, b)| a.binary(op, b, base)).collect()
            }
            ExprKind::Conditional { condition, then, otherwise, .. } => {
                self.evaluate_choice(condition, then, otherwise, depth)
            }
            ExprKind::Intrinsic { intrinsic, arguments } => {
                self.evaluate_intrinsic(intrinsic, &Operands::from(&self.program[arguments]), ty, depth)
            }
            _ => None,
        }
    }

    /// Evaluates a global integer as it is declared, so that a long chain of them never has to be followed at once.
    pub(super) fn evaluate_early(&mut self, id: VariableId) {
        let variable = &self.program[id];
        let is_integer =
            matches!(self.program.numeric(variable.ty.ty), Some((base, crate::Shape::Scalar)) if !base.is_float());
        if is_integer
            && variable.storage == Storage::Static
            && variable.initializer.is_some_and(|value| self.program.constant(value).is_none())
        {
            self.evaluate_variable(id, 0);
        }
    }

    pub(super) fn evaluate_variable(&mut self, id: VariableId, depth: u32) -> Option<Scalars> {
        if let Some(known) = self.tables.constant_variables.get(&id) {
            return known.clone();
        }
        let variable = self.program[id];
        let is_fixed = matches!(variable.storage, Storage::Local | Storage::Static | Storage::StaticLocal)
            && self.program.attribute(variable.attributes, AttributeKind::VkConstantId).is_none();
        let initializer = variable.initializer.filter(|_| is_fixed && variable.ty.is_const)?;
        // An initializer can name its own variable.
        self.tables.constant_variables.insert(id, None);
        let scalars = self.evaluate(initializer, depth);
        self.tables.constant_variables.insert(id, scalars.clone());
        scalars
    }

    fn evaluate_slice(&mut self, object: ExprId, start: u64, ty: Ty, depth: u32) -> Option<Scalars> {
        let scalars = self.evaluate(object, depth)?;
        scalars.get(start as usize..(start + self.leaf_count(ty)) as usize).map(Scalars::from_slice)
    }

    fn evaluate_conversion(&mut self, operands: &[ExprId], ty: Ty, depth: u32) -> Option<Scalars> {
        let mut sources = SmallVec::<[(Constant, Base); 4]>::new();
        for &operand in operands {
            sources.extend(self.evaluate(operand, depth)?.into_iter().zip(self.scalar_bases(self.ty(operand))?));
        }
        let shapes =
            operands.first().and_then(|&operand| self.program.numeric(self.ty(operand))).zip(self.program.numeric(ty));
        let position = |index: usize| match shapes {
            _ if sources.len() == 1 => 0,
            Some(((_, Shape::Matrix { columns: wide, .. }), (_, Shape::Matrix { columns, .. })))
                if operands.len() == 1 && columns < wide =>
            {
                index / usize::from(columns) * usize::from(wide) + index % usize::from(columns)
            }
            _ => index,
        };
        let targets = self.scalar_bases(ty)?.into_iter().enumerate();
        targets
            .map(|(index, to)| sources.get(position(index)).map(|&(value, from)| value.converted(from, to)))
            .collect()
    }

    fn evaluate_choice(&mut self, condition: ExprId, then: ExprId, otherwise: ExprId, depth: u32) -> Option<Scalars> {
        match self.evaluate(condition, depth)?.as_slice() {
            [only] => self.evaluate(if only.as_integer() != 0 { then } else { otherwise }, depth),
            conditions => {
                let choices = self.evaluate(then, depth)?.into_iter().zip(self.evaluate(otherwise, depth)?);
                Some(
                    conditions.iter().zip(choices).map(|(c, (a, b))| if c.as_integer() != 0 { a } else { b }).collect(),
                )
            }
        }
    }

    fn evaluate_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        arguments: &[ExprId],
        ty: Ty,
        depth: u32,
    ) -> Option<Scalars> {
        if let (Intrinsic::Select, &[condition, then, otherwise]) = (intrinsic, arguments) {
            return self.evaluate_choice(condition, then, otherwise, depth);
        }
        let (base, result) = (self.program.numeric(self.ty(*arguments.first()?))?.0, self.program.numeric(ty)?.0);
        let values: SmallVec<[Scalars; 3]> =
            arguments.iter().map(|&each| self.evaluate(each, depth)).collect::<Option<_>>()?;
        let is_less = |a: Constant, b| a.binary(BinaryOp::Less, b, base) == Some(Constant::Integer(1));
        let (min, max) = (|a, b| if is_less(b, a) { b } else { a }, |a, b| if is_less(a, b) { b } else { a });
        let lane = |lane: usize| {
            let (x, other) = (values[0][lane], |index: usize| values[index][lane]);
            let value = match (intrinsic, x) {
                (Intrinsic::Min, _) => min(x, other(1)),
                (Intrinsic::Max, _) => max(x, other(1)),
                (Intrinsic::Clamp, _) => min(max(x, other(1)), other(2)),
                (Intrinsic::Abs, _) if !base.is_unsigned() => max(x, x.unary(UnaryOp::Negate, base)),
                (Intrinsic::Abs | Intrinsic::Asint | Intrinsic::Asuint, Constant::Integer(_))
                | (Intrinsic::Asfloat, Constant::Float(_)) => x,
                (Intrinsic::Asint | Intrinsic::Asuint, Constant::Float(x)) => {
                    Constant::Integer((x as f32).to_bits().into())
                }
                (Intrinsic::Asfloat, Constant::Integer(x)) => Constant::Float(f32::from_bits(x as u32).into()),
                (Intrinsic::Floor, Constant::Float(x)) => Constant::Float(x.floor()),
                (Intrinsic::Ceil, Constant::Float(x)) => Constant::Float(x.ceil()),
                (Intrinsic::Trunc, Constant::Float(x)) => Constant::Float(x.trunc()),
                (Intrinsic::Round, Constant::Float(x)) => Constant::Float(x.round_ties_even()),
                (Intrinsic::Saturate, Constant::Float(x)) => Constant::Float(x.clamp(0.0, 1.0)),
                (Intrinsic::Frac, Constant::Float(x)) => Constant::Float(x - x.floor()),
                (Intrinsic::Fmod, Constant::Float(x)) => Constant::Float(x % other(1).as_float()),
                (Intrinsic::Sqrt, Constant::Float(x)) => Constant::Float(x.sqrt()),
                (Intrinsic::Exp2, Constant::Float(x)) => Constant::Float(libm::exp2(x)),
                (Intrinsic::Log2, Constant::Float(x)) => Constant::Float(libm::log2(x)),
                (Intrinsic::Pow, Constant::Float(x)) => Constant::Float(libm::pow(x, other(1).as_float())),
                _ => return None,
            };
            Some(value.wrapped(result))
        };
        (0..values[0].len()).map(lane).collect()
    }
}
