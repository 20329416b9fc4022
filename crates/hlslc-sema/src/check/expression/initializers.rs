//! Initializer lists and constructors.

use hlslc_base::{List, Span};
use hlslc_syntax::ast;

use super::Arguments;
use super::flatten::Runs;
use crate::check::Checker;
use crate::{Base, Category, Constant, ExprId, ExprKind, Object, Qualified, Shape, Ty, Type};

impl Checker<'_> {
    /// The result has the given type, except that an array without a length gets one.
    pub(in crate::check) fn initializer(&mut self, ty: Qualified, written: ast::ExprId) -> ExprId {
        let span = self.ast[written].span;
        let ast::ExprKind::InitializerList(items) = self.ast[written].kind else {
            let value = self.expression(written);
            let value = match (self.program[ty.ty], self.program[self.ty(value)]) {
                (Type::Array { element, len: None }, Type::Array { element: given, .. }) if element == given => value,
                _ => self.convert(value, ty.ty),
            };
            return self.mark_coherent(value, ty);
        };
        let mut operands = Vec::with_capacity(items.len());
        self.list_operands(items, &mut operands);
        if ty.ty == Ty::ERROR || self.any_invalid(&operands) {
            return self.invalid(span);
        }
        let ty = match self.program[ty.ty] {
            Type::Object(Object::Subobject(_)) => return self.subobject(ty.ty, &mut operands, span),
            Type::Array { element, len: None } => {
                let len = self.operand_leaves(&operands).div_ceil(self.leaf_count(element).max(1));
                self.program.types.intern(Type::Array { element, len: Some(len as u32) })
            }
            _ => ty.ty,
        };
        self.aggregate(ty, &mut operands, span)
    }

    /// Inner braces mean nothing.
    fn list_operands(&mut self, items: List<ast::ExprId>, operands: &mut Vec<ExprId>) {
        for &item in &self.ast[items] {
            match self.ast[item].kind {
                ast::ExprKind::InitializerList(inner) => self.list_operands(inner, operands),
                _ => operands.push(self.expression(item)),
            }
        }
    }

    pub(super) fn construct(&mut self, ty: Ty, arguments: List<ast::ExprId>, span: Span) -> ExprId {
        let mut operands: Arguments = self.ast[arguments].iter().map(|&argument| self.expression(argument)).collect();
        if ty == Ty::ERROR || self.any_invalid(&operands) {
            return self.invalid(span);
        }
        match (self.program.numeric(ty), operands.as_slice()) {
            (Some((_, Shape::Scalar)) | None, &[operand]) => self.cast(operand, ty, span),
            (Some(_), _) => self.aggregate(ty, &mut operands, span),
            (None, []) if self.program[ty] == Type::Object(Object::Hit) => self.value(
                ExprKind::Intrinsic { intrinsic: crate::Intrinsic::MakeNop, arguments: List::EMPTY },
                ty,
                span,
            ),
            (None, _) => {
                self.fail(span, format!("only numbers have constructors, and '{}' is not one", self.type_name(ty)))
            }
        }
    }

    fn operand_leaves(&self, operands: &[ExprId]) -> u64 {
        operands.iter().map(|&operand| self.leaf_count(self.ty(operand))).fold(0, u64::saturating_add)
    }

    fn aggregate(&mut self, ty: Ty, operands: &mut [ExprId], span: Span) -> ExprId {
        let is_plain = self.is_plain_data(ty);
        if is_plain {
            for operand in operands.iter_mut() {
                *operand = self.buffer_contents(*operand).unwrap_or(*operand);
            }
        }
        let (wanted, given) = (self.leaf_count(ty), self.operand_leaves(operands));
        if wanted != given {
            let amount = if given < wanted { "few" } else { "many" };
            let name = self.type_name(ty);
            return self
                .fail(span, format!("too {amount} elements for '{name}', which has {wanted}: here are {given}"));
        }
        self.type_by_position(ty, operands);
        let fits = if is_plain {
            operands.iter().all(|&operand| self.is_plain_data(self.ty(operand)))
        } else {
            let mut given = Runs::new();
            operands.iter().for_each(|&operand| self.add_leaves(self.ty(operand), false, &mut given));
            given == self.leaves(ty, false)
        };
        match *operands {
            _ if !fits => self.fail(span, format!("these elements do not fit those of '{}'", self.type_name(ty))),
            [only] if self.ty(only) == ty && self.program[only].category == Category::Value => only,
            _ => {
                let operands = self.program.list(operands);
                self.value(ExprKind::Aggregate(operands), ty, span)
            }
        }
    }

    /// Literals and descriptors take the type of what they fill.
    fn type_by_position(&mut self, ty: Ty, operands: &mut [ExprId]) {
        let innermost = self.program.types.innermost(ty);
        let runs = self.leaves(innermost, true);
        let mut runs = runs.iter().copied().cycle();
        let (mut leaf, mut end, mut position) = (Ty::ERROR, 0, 0);
        for operand in operands {
            let from = self.ty(*operand);
            while position >= end
                && let Some((next, count)) = runs.next()
            {
                (leaf, end) = (next, end + count);
            }
            position += self.leaf_count(from);
            match (self.program[from], self.program.numeric(leaf)) {
                (Type::Numeric(literal, shape), Some((base, _))) if literal.is_literal() && position <= end => {
                    let to = self.program.types.shaped(base, shape);
                    *operand = self.apply_conversion(*operand, to);
                }
                (Type::Object(Object::Descriptor { .. }), _) => *operand = self.convert(*operand, leaf),
                (Type::Object(Object::Resource(_)), _) if self.converts(from, leaf) => {
                    *operand = self.apply_conversion(*operand, leaf)
                }
                _ => *operand = self.concrete(*operand),
            }
        }
    }

    fn subobject(&mut self, ty: Ty, operands: &mut [ExprId], span: Span) -> ExprId {
        let Type::Object(Object::Subobject(kind)) = self.program[ty] else { return self.invalid(span) };
        let (count, takes_strings) = kind.fields();
        if operands.len() != count {
            return self.fail(span, format!("'{}' has {count} fields, not {}", self.type_name(ty), operands.len()));
        }
        for operand in operands.iter_mut() {
            let span = self.span(*operand);
            *operand = match self.string_value(*operand).filter(|_| takes_strings) {
                Some(text) => self.value(ExprKind::String(text), Ty::STRING, span),
                None if takes_strings => return self.fail(span, "this field must be a constant string"),
                None => match self.require_integer(*operand, "a subobject's field") {
                    Some(value) => {
                        self.value(ExprKind::Constant(Constant::Integer(value).wrapped(Base::Uint)), Ty::UINT, span)
                    }
                    None => return self.invalid(span),
                },
            };
        }
        let operands = self.program.list(operands);
        self.value(ExprKind::Aggregate(operands), ty, span)
    }
}
