//! Unary, binary, assignment and conditional operators.

use hlslc_base::{Diagnostic, Span};
use hlslc_syntax::ast::{self, BinaryOp};
use smallvec::SmallVec;

use super::promotion::{common_base, common_shape};
use crate::check::Checker;
use crate::{Base, Category, Constant, ExprId, ExprKind, Shape, Storage, Ty, Type, UnaryOp};

fn is_comparison(op: BinaryOp) -> bool {
    use BinaryOp::*;
    matches!(op, Less | Greater | LessEqual | GreaterEqual | Equal | NotEqual)
}

/// A matrix of one row can choose between vectors, and the other way round.
fn as_vector(shape: Shape) -> Shape {
    if let Shape::Matrix { rows: 1, columns } = shape { Shape::Vector(columns.into()) } else { shape }
}

fn operator_span(at: u32) -> Span {
    Span::new(at, at + 1)
}

impl Checker<'_> {
    pub(super) fn unary(&mut self, op: ast::UnaryOp, operand: ast::ExprId, span: Span) -> ExprId {
        use ast::UnaryOp::*;
        let operand = self.expression(operand);
        if self.is_struct(operand) {
            let marker = matches!(op, PostIncrement | PostDecrement)
                .then(|| self.value(ExprKind::Constant(Constant::Integer(0)), Ty::INT, span));
            if let Some(call) = self.overloaded_operator(op.spelling(), "", operand, marker.as_slice(), span) {
                return call;
            }
        }
        let Some((base, shape)) = self.operand(operand, op.spelling(), span) else { return self.invalid(span) };
        let number = if base == Base::Bool { Base::Int } else { base };
        let (checked, base) = match op {
            Plus => (None, number),
            Negate => (Some(UnaryOp::Negate), number),
            Not => (Some(UnaryOp::Not), Base::Bool),
            Complement if base.is_float() => return self.fail(span, "'~' needs an integer"),
            Complement => (Some(UnaryOp::Not), number),
            _ if base == Base::Bool => return self.fail(span, format!("'{}' cannot change a bool", op.spelling())),
            _ if !self.require_assignable(operand, span) => return self.invalid(span),
            _ => {
                let one = self.value(ExprKind::Constant(Constant::Integer(1)), Ty::INT, span);
                let ty = self.program.types.shaped(base, shape);
                let value = self.apply_conversion(one, ty);
                let gives_old = matches!(op, PostIncrement | PostDecrement);
                let op = if matches!(op, PreIncrement | PostIncrement) { BinaryOp::Add } else { BinaryOp::Subtract };
                let category = if gives_old { Category::Value } else { Category::Place };
                return self.node(
                    ExprKind::Update { op, target: operand, value, gives_old },
                    self.ty(operand),
                    category,
                    span,
                );
            }
        };
        let enumeration =
            Some(self.ty(operand)).filter(|&ty| op == Complement && matches!(self.program[ty], Type::Enum(_)));
        let ty = self.program.types.shaped(base, shape);
        let operand = self.apply_conversion(operand, ty);
        let value = match (checked, self.program.constant(operand)) {
            (None, _) => operand,
            (Some(op), Some(constant)) => self.value(ExprKind::Constant(constant.unary(op, base)), ty, span),
            (Some(op), None) => self.value(ExprKind::Unary(op, operand), ty, span),
        };
        enumeration.map_or(value, |ty| self.apply_conversion(value, ty))
    }

    /// Left operands chain without limit, so they are walked with a loop.
    pub(super) fn binary_chain(&mut self, mut id: ast::ExprId) -> ExprId {
        let mut steps = SmallVec::<[(BinaryOp, ast::ExprId, u32, Span); 8]>::new();
        while let ast::ExprKind::Binary { op, left, right, at } = self.ast[id].kind {
            steps.push((op, right, at, self.ast[id].span));
            id = left;
        }
        let mut left = self.expression(id);
        for (op, right, at, span) in steps.into_iter().rev() {
            let right =
                self.conditionally(matches!(op, BinaryOp::And | BinaryOp::Or), |checker| checker.expression(right));
            left = self.binary(op, left, right, operator_span(at), span).unwrap_or_else(|| self.invalid(span));
        }
        left
    }

    fn binary(&mut self, op: BinaryOp, left: ExprId, right: ExprId, at: Span, span: Span) -> Option<ExprId> {
        if (self.is_struct(left) || self.is_struct(right))
            && let Some(call) = self.overloaded_operator(op.spelling(), "", left, &[right], span)
        {
            return Some(call);
        }
        if op == BinaryOp::Comma {
            let left = self.concrete(left);
            return Some(self.value(ExprKind::Binary { op, left, right, short_circuit: false }, self.ty(right), span));
        }
        let shared_type = Some(self.ty(left)).filter(|&ty| ty == self.ty(right));
        let (a, b) = match self.program.numeric(self.ty(left)) {
            Some(both) if shared_type.is_some() && is_comparison(op) => (both, both),
            _ => (self.operand(left, op.spelling(), at)?, self.operand(right, op.spelling(), at)?),
        };
        let short_circuit = matches!(op, BinaryOp::And | BinaryOp::Or) && self.dialect().short_circuits();
        if short_circuit && (a.1.size() > 1 || b.1.size() > 1) {
            let function = if op == BinaryOp::And { "and" } else { "or" };
            return self
                .refuse(at, format!("'{}' takes scalars in HLSL 2021; use {function}() for vectors", op.spelling()));
        }
        let base = self.operation_base(op, a.0, b.0, at)?;
        let shape = if short_circuit {
            Shape::Scalar
        } else {
            common_shape(a.1, b.1).or_else(|| self.mismatch(left, right, at))?
        };
        let ty = self.program.types.shaped(base, shape);
        [left, right].into_iter().for_each(|operand| self.warn_of_truncation(operand, ty));
        let (mut left, mut right) = (self.apply_conversion(left, ty), self.apply_conversion(right, ty));
        let result = if is_comparison(op) { self.program.types.shaped(Base::Bool, shape) } else { ty };
        if let (Some(a), Some(b)) = (self.program.constant(left), self.program.constant(right))
            && base.is_literal()
            && let Some(constant) = self.fold_literals(op, a, b, base)
        {
            return Some(self.value(ExprKind::Constant(constant), result, span));
        }
        if base.is_literal() && is_comparison(op) {
            let [a, b] = [left, right].map(|side| {
                let side = self.concrete(side);
                self.program.numeric(self.ty(side)).map_or(base, |(base, _)| base)
            });
            let ty = self.program.types.shaped(if a == b { a } else { Base::Int64 }, shape);
            (left, right) = (self.apply_conversion(left, ty), self.apply_conversion(right, ty));
        }
        let value = self.value(ExprKind::Binary { op, left, right, short_circuit }, result, span);
        // Unlike in C++, arithmetic on two values of one enum stays in that enum.
        let enumeration = shared_type
            .filter(|&ty| base != Base::Bool && !is_comparison(op) && matches!(self.program[ty], Type::Enum(_)));
        Some(enumeration.map_or(value, |ty| self.apply_conversion(value, ty)))
    }

    /// The base that both operands are converted to.
    fn operation_base(&mut self, op: BinaryOp, left: Base, right: Base, at: Span) -> Option<Base> {
        use BinaryOp::*;
        if matches!(op, ShiftLeft | ShiftRight | BitAnd | BitOr | BitXor) && (left.is_float() || right.is_float()) {
            return self.refuse(at, format!("'{}' needs integers", op.spelling()));
        }
        let base = match op {
            And | Or => return Some(Base::Bool),
            ShiftLeft | ShiftRight if left.is_literal() && !right.is_literal() => {
                if right == Base::Uint && !self.dialect().has_32_bit_literals() { Base::Uint } else { Base::Int }
            }
            ShiftLeft | ShiftRight => left,
            _ => common_base(left, right),
        };
        match (op, base) {
            (BitAnd | BitOr | BitXor | Equal | NotEqual, _) => Some(base),
            (_, Base::Bool) => Some(Base::Int),
            (Remainder, Base::Double) => self.refuse(at, "'%' does not take doubles"),
            (Divide | Remainder, Base::Min12Int | Base::Min16Int) => {
                self.refuse(at, "signed integers of minimum precision cannot be divided; cast to 'int'")
            }
            _ => Some(base),
        }
    }

    pub(super) fn assignment(
        &mut self,
        op: Option<BinaryOp>,
        target: ast::ExprId,
        value: ast::ExprId,
        at: u32,
        span: Span,
    ) -> ExprId {
        let (target, value) = (self.expression(target), self.expression(value));
        let (ty, at) = (self.ty(target), operator_span(at));
        if self.is_struct(target)
            && let Some(call) = self.overloaded_operator(op.map_or("", BinaryOp::spelling), "=", target, &[value], span)
        {
            return call;
        }
        if op.is_none()
            && let Some(place) = self.place_under_casts(target, false)
        {
            let value = self.convert(value, ty);
            let value = self.apply_conversion(value, self.ty(place));
            return self.node(ExprKind::Assign { target: place, value }, self.ty(place), Category::Place, span);
        }
        if self.any_invalid(&[target, value]) || !self.require_assignable(target, at) {
            return self.invalid(span);
        }
        let kind = match op {
            Some(op) => match self.update_operand(op, target, value, at) {
                Some(value) => ExprKind::Update { op, target, value, gives_old: false },
                None => return self.invalid(span),
            },
            None => {
                let value = self.convert(value, ty);
                if let ExprKind::Variable(id) = self.program[target].kind {
                    self.mark_coherent(value, self.program[id].ty);
                }
                ExprKind::Assign { target, value }
            }
        };
        self.node(kind, ty, Category::Place, span)
    }

    /// The right side of `op=`, in the target's shape and the operation's base.
    fn update_operand(&mut self, op: BinaryOp, target: ExprId, value: ExprId, at: Span) -> Option<ExprId> {
        let ((left, shape), (right, _)) =
            (self.operand(target, op.spelling(), at)?, self.operand(value, op.spelling(), at)?);
        let base = self.operation_base(op, left, right, at)?;
        let ty = self.program.types.shaped(base, shape);
        Some(self.convert(value, ty))
    }

    pub(super) fn conditional(
        &mut self,
        condition: ast::ExprId,
        then: ast::ExprId,
        otherwise: ast::ExprId,
        span: Span,
    ) -> ExprId {
        let [condition, then, otherwise] =
            self.conditionally(true, |checker| [condition, then, otherwise].map(|operand| checker.expression(operand)));
        if self.any_invalid(&[condition, then, otherwise]) {
            return self.invalid(span);
        }
        self.choice(condition, then, otherwise, span).unwrap_or_else(|| self.invalid(span))
    }

    fn choice(&mut self, condition: ExprId, then: ExprId, otherwise: ExprId, span: Span) -> Option<ExprId> {
        let (_, tested) = self.operand(condition, "?:", self.span(condition))?;
        let short_circuit = self.dialect().short_circuits();
        if short_circuit && tested.size() > 1 {
            let error = Diagnostic::error(self.span(condition), "'?:' takes a scalar condition in HLSL 2021");
            self.diagnostics.report(error.with_note(Span::NONE, "for vectors, write select(condition, a, b)"));
            return None;
        }
        let (a, b) = (self.ty(then), self.ty(otherwise));
        let (ty, tested) = match (self.program.numeric(a), self.program.numeric(b)) {
            _ if a == b && tested.size() == 1 => (a, Shape::Scalar),
            (Some(a), Some(b)) => {
                let shape = match common_shape(a.1, b.1).or_else(|| self.mismatch(then, otherwise, span))? {
                    shape if tested.size() == 1 || as_vector(shape) == as_vector(tested) => shape,
                    shape if shape.size() == 1 => tested,
                    _ => return self.mismatch(condition, then, span),
                };
                let ty = self.program.types.shaped(common_base(a.0, b.0), shape);
                (ty, if tested.size() == 1 { Shape::Scalar } else { shape })
            }
            (None, None) if tested.size() == 1 && self.converts(a, b) => (b, Shape::Scalar),
            (None, None) if tested.size() == 1 && self.converts(b, a) => (a, Shape::Scalar),
            _ => return self.mismatch(then, otherwise, span),
        };
        let tested = self.program.types.shaped(Base::Bool, tested);
        let condition = self.apply_conversion(condition, tested);
        let (then, otherwise) = (self.apply_conversion(then, ty), self.apply_conversion(otherwise, ty));
        if let [Some(chosen), Some(_), Some(_)] =
            [condition, then, otherwise].map(|operand| self.program.constant(operand))
        {
            return Some(if chosen.as_integer() != 0 { then } else { otherwise });
        }
        Some(self.value(ExprKind::Conditional { condition, then, otherwise, short_circuit }, ty, span))
    }

    /// The base and shape of an operand. Reports one that is not a number.
    fn operand(&mut self, value: ExprId, operator: &str, at: Span) -> Option<(Base, Shape)> {
        let ty = self.ty(value);
        match self.program[ty] {
            Type::Numeric(base, shape) => Some((base, shape)),
            Type::Enum(id) if !self.program[id].is_scoped => Some((self.program[id].underlying, Shape::Scalar)),
            Type::Error => None,
            _ => {
                self.refuse(at, format!("'{operator}' needs a scalar, vector or matrix, not '{}'", self.type_name(ty)))
            }
        }
    }

    fn mismatch<T>(&mut self, a: ExprId, b: ExprId, at: Span) -> Option<T> {
        self.refuse(
            at,
            format!("'{}' and '{}' do not go together", self.type_name(self.ty(a)), self.type_name(self.ty(b))),
        )
    }

    pub(super) fn is_struct(&self, value: ExprId) -> bool {
        matches!(self.program[self.ty(value)], Type::Struct(_))
    }

    pub(super) fn require_assignable(&mut self, target: ExprId, at: Span) -> bool {
        if self.program[target].category == Category::Place {
            return true;
        }
        let mut root = target;
        let reason = loop {
            match self.program[root].kind {
                ExprKind::Swizzle { object, .. } if self.program[object].category == Category::Place => {
                    break "a swizzle that repeats a component cannot be assigned to".into();
                }
                ExprKind::Field { object, .. } | ExprKind::Swizzle { object, .. } | ExprKind::Index { object, .. } => {
                    root = object
                }
                ExprKind::Variable(id) => {
                    let name = self.text(self.program[id].name);
                    break match self.program[id].storage {
                        Storage::Uniform { .. } => {
                            format!("'{name}' is a uniform, which cannot be assigned to; make it 'static'")
                        }
                        _ => format!("'{name}' is const, and cannot be assigned to"),
                    };
                }
                ExprKind::Element { .. } | ExprKind::Contents(_) => break "this resource is read-only".into(),
                _ => break String::from("this is not something that can be assigned to"),
            }
        };
        self.error(at, reason);
        false
    }
}
