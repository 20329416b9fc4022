//! The values of expressions.

use hlslc_base::Format;
use hlslc_interface::{Scalar, Type, TypeId};
use hlslc_ir::{Flags, Op, Value};
use hlslc_sema::{self as sema, Base, Constant, ExprId, ExprKind, UnaryOp};
use hlslc_syntax::ast::{BinaryOp, Modifiers};
use smallvec::SmallVec;

use crate::body::Body;
use crate::place::{Place, Selection};
use crate::usage::enclosing_places;

impl Body<'_, '_> {
    /// [`Value::ABSENT`] if the expression is void.
    pub(crate) fn value(&mut self, id: ExprId) -> Value {
        let expression = &self.program[id];
        let outer = std::mem::replace(&mut self.span, expression.span);
        let ty = self.ty(expression.ty);
        let value = match expression.kind {
            ExprKind::Constant(constant) => self.literal(constant, ty),
            ExprKind::Convert(operand) if self.base_path(operand, id).is_none() => {
                let operand = self.value(operand);
                self.cast(operand, ty)
            }
            ExprKind::Variable(_)
            | ExprKind::Declare(_)
            | ExprKind::This
            | ExprKind::Field { .. }
            | ExprKind::Swizzle { .. }
            | ExprKind::Index { .. }
            | ExprKind::Contents(_)
            | ExprKind::Element { .. }
            | ExprKind::Convert(_) => {
                let place = self.place(id);
                self.read(&place)
            }
            ExprKind::Descriptor { index, globally_coherent, reorder_coherent } => {
                let index = self.value(index);
                self.emit_with(
                    Op::HeapResource,
                    ty,
                    &[index],
                    if globally_coherent { 1 } else { 2 * u64::from(reorder_coherent) },
                )
            }
            ExprKind::Aggregate(operands) => self.aggregate(ty, operands),
            ExprKind::Unary(op, operand) => {
                let operand = self.value(operand);
                self.componentwise(if op == UnaryOp::Negate { Op::Negate } else { Op::Not }, ty, &[operand], 0)
            }
            ExprKind::Binary { .. } => self.chain(id),
            ExprKind::Conditional { condition, then, otherwise, short_circuit: true } => {
                let condition = self.value(condition);
                self.choose(condition, ty, |this, taken| this.value(if taken { then } else { otherwise }))
            }
            ExprKind::Conditional { condition, then, otherwise, .. } => {
                let operands = [condition, then, otherwise].map(|operand| self.value(operand));
                self.select_any(ty, operands)
            }
            ExprKind::Assign { target, value } => self.assign(target, value).1,
            ExprKind::Update { op, target, value, gives_old } => {
                let (_, old, new) = self.update(op, target, value);
                if gives_old { old } else { new }
            }
            ExprKind::Call { function, this, arguments } => self.call(function, this, arguments),
            ExprKind::Intrinsic { intrinsic, arguments } => self.intrinsic(intrinsic, ty, arguments),
            ExprKind::Method { method, arguments, row_major } => self.method(method, ty, arguments, row_major),
            ExprKind::String(_) | ExprKind::Output { .. } | ExprKind::Absent | ExprKind::Error => Value::ABSENT,
        };
        self.span = outer;
        value
    }

    pub(crate) fn literal(&mut self, constant: Constant, ty: TypeId) -> Value {
        match (constant, self.types[ty]) {
            (Constant::Integer(value), Type::Scalar(scalar)) if scalar.is_integer() => {
                self.constant(scalar, value as u64)
            }
            _ => self.number(ty, constant.as_float()),
        }
    }

    /// A binary operator, and all those down its left side, without recursion.
    fn chain(&mut self, top: ExprId) -> Value {
        let program = self.program;
        let (mut links, mut first) = (SmallVec::<[ExprId; 8]>::new(), top);
        loop {
            let next = match program[first].kind {
                ExprKind::Binary { left, .. } => left,
                ExprKind::Convert(operand) if program.numeric(program[first].ty).is_some() => operand,
                _ => break,
            };
            links.push(std::mem::replace(&mut first, next));
        }
        let mut value = self.value(first);
        for &link in links.iter().rev() {
            self.span = program[link].span;
            let ty = self.ty(program[link].ty);
            value = match program[link].kind {
                ExprKind::Binary { op: BinaryOp::Comma, right, .. } => self.value(right),
                ExprKind::Binary { op: op @ (BinaryOp::And | BinaryOp::Or), right, short_circuit: true, .. } => {
                    let goes_on = op == BinaryOp::And;
                    self.choose(
                        value,
                        ty,
                        |this, taken| if taken == goes_on { this.value(right) } else { this.bool(taken) },
                    )
                }
                ExprKind::Binary { op, right, .. } => {
                    let right = self.value(right);
                    self.as_declared(program[link].ty, |this| this.binary(op, ty, value, right))
                }
                _ => self.cast(value, ty),
            };
        }
        value
    }

    fn binary(&mut self, op: BinaryOp, ty: TypeId, left: Value, right: Value) -> Value {
        let op = match op {
            BinaryOp::Multiply => Op::Multiply,
            BinaryOp::Divide => Op::Divide,
            BinaryOp::Remainder => Op::Remainder,
            BinaryOp::Add => Op::Add,
            BinaryOp::Subtract => Op::Subtract,
            BinaryOp::ShiftLeft => Op::ShiftLeft,
            BinaryOp::ShiftRight => Op::ShiftRight,
            BinaryOp::Less => Op::Less,
            BinaryOp::Greater => Op::Greater,
            BinaryOp::LessEqual => Op::LessEqual,
            BinaryOp::GreaterEqual => Op::GreaterEqual,
            BinaryOp::Equal => Op::Equal,
            BinaryOp::NotEqual => Op::NotEqual,
            BinaryOp::BitAnd | BinaryOp::And => Op::And,
            BinaryOp::BitOr | BinaryOp::Or => Op::Or,
            BinaryOp::BitXor => Op::Xor,
            BinaryOp::Comma => return right,
        };
        let is_ordering = matches!(op, Op::Less | Op::Greater | Op::LessEqual | Op::GreaterEqual);
        if is_ordering && self.scalar_of(left) == Scalar::Bool {
            let integers = self.types.with_scalar(ty, Scalar::U32);
            let operands = [left, right].map(|operand| self.cast(operand, integers));
            return self.componentwise(op, ty, &operands, 0);
        }
        self.componentwise(op, ty, &[left, right], 0)
    }

    /// `condition ? then : otherwise` on values of any type, all of which are already evaluated.
    pub(crate) fn select_any(&mut self, ty: TypeId, [condition, then, otherwise]: [Value; 3]) -> Value {
        match self.types[ty] {
            Type::Void => Value::ABSENT,
            Type::Struct(_) | Type::Array { .. } => {
                self.choose(condition, ty, |_, taken| if taken { then } else { otherwise })
            }
            _ => self.componentwise(Op::Select, ty, &[condition, then, otherwise], 0),
        }
    }

    /// Returns the target and its new value.
    pub(crate) fn assign(&mut self, target: ExprId, value: ExprId) -> (Place, Value) {
        if self.is_reference(self.program[target].ty) {
            // A fresh query is as good as an old one, since tracing resets it.
            if !matches!(self.program[value].kind, ExprKind::Aggregate(_)) {
                self.error(TypeId::VOID, "a ray query or a stream can be initialised from another, but not assigned");
            }
            return (self.place(target), Value::ABSENT);
        }
        if self.program.is_interface(self.program[target].ty) {
            self.assign_alias(target, value);
            let place = self.place(target);
            let nothing = self.undefined(place.ty);
            return (place, nothing);
        }
        let early = self.early_place(target);
        let value = self.precisely(self.is_precise(target), |this| this.value(value));
        let value = self.with_precise_members(value);
        let place = early.unwrap_or_else(|| self.place(target));
        let value = self.write_and_read(&place, value);
        (place, value)
    }

    /// Returns the target, its old value and its new one.
    pub(crate) fn update(&mut self, op: BinaryOp, target: ExprId, value: ExprId) -> (Place, Value, Value) {
        let precise = self.is_precise(target);
        let early = self.early_place(target);
        let right = self.precisely(precise, |this| this.value(value));
        let place = early.unwrap_or_else(|| self.place(target));
        let old = self.read(&place);
        let new = self.precisely(precise, |this| {
            let ty = this.type_of(right);
            let left = this.cast(old, ty);
            let result = this.as_declared(this.program[value].ty, |this| this.binary(op, ty, left, right));
            this.cast(result, place.ty)
        });
        let new = self.write_and_read(&place, new);
        (place, old, new)
    }

    /// Marks what `emit` computes if `ty` is made of `half`s, and the target has a use for that.
    fn as_declared(&mut self, ty: sema::Ty, emit: impl FnOnce(&mut Self) -> Value) -> Value {
        let is_half = self.context.options.target.format == Format::D3d9
            && matches!(self.program.numeric(ty), Some((Base::Half, _)));
        self.flags.set(Flags::PARTIAL, is_half);
        let value = emit(self);
        self.flags.remove(Flags::PARTIAL);
        value
    }

    /// The target's place, if the dialect finds it before the value.
    fn early_place(&mut self, target: ExprId) -> Option<Place> {
        self.program.dialect.evaluates_indices_first().then(|| self.place(target))
    }

    /// Returns what the place then holds, which for a bit-field may be less than `value`.
    fn write_and_read(&mut self, place: &Place, value: Value) -> Value {
        self.write(place, value);
        if matches!(place.selection, Selection::Bits { .. }) { self.read(place) } else { value }
    }

    /// Whether `place` is, or is part of, something that is declared `precise`.
    pub(crate) fn is_precise(&self, place: ExprId) -> bool {
        let program = self.program;
        let declaration = |place: ExprId| match program[place].kind {
            ExprKind::Variable(variable) => Some(variable),
            ExprKind::Field { object, part } => {
                let sema::Type::Struct(id) = program[program[object].ty] else { return None };
                Some(program[id].fields[(part as usize).checked_sub(program[id].bases.len())?])
            }
            _ => None,
        };
        enclosing_places(program, place)
            .filter_map(declaration)
            .any(|each| program[each].modifiers.contains(Modifiers::PRECISE))
    }
}
