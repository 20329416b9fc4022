//! Attributes as FXC takes them: it drops those that it cannot use, and goes on.

use hlslc_base::Span;
use hlslc_syntax::ast;

use crate::check::Checker;
use crate::{AttributeKind, ExprId, ExprKind, Shape, Storage, Ty};

/// These tune the Xbox 360's compiler, and FXC ignores them without a word.
const CONSOLE_ATTRIBUTES: &str = "ifAll ifAny isolate maxexports maxInstructionCount maxtempreg noExpressionOptimizations \
    predicate predicateBlock reduceTempRegUsage removeUnusedInputs sampreg unused xps";

impl Checker<'_> {
    pub(in crate::check) fn is_console_attribute(&self, name: &str) -> bool {
        self.dialect().ignores_invalid_attributes()
            && CONSOLE_ATTRIBUTES.split(' ').any(|own| own.eq_ignore_ascii_case(name))
    }

    /// An attribute's argument, as a constant of type `ty`. With `None`, the attribute is dropped.
    pub(in crate::check) fn old_attribute_number(&mut self, mut value: ExprId, ty: Ty, span: Span) -> Option<ExprId> {
        if let ExprKind::Variable(id) = self.program[value].kind
            && self.program[id].storage == Storage::Static
        {
            value = self.program[id].initializer.unwrap_or(value);
        }
        let (base, shape) = self.program.numeric(self.ty(value)).unwrap_or((crate::Base::Bool, Shape::Vector(0)));
        let wants_float = ty == Ty::FLOAT;
        let constant = self.scalar_constant(value).filter(|_| shape == Shape::Scalar && base.is_float() == wants_float);
        if constant.is_none() && self.ty(value) != Ty::ERROR {
            let wanted = if wants_float { "a floating-point constant" } else { "an integer constant" };
            self.diagnostics.warning(
                "ignored-attributes",
                span,
                format!("the attribute is ignored, since this is not {wanted}"),
            );
        }
        let constant = constant?.wrapped(self.program.numeric(ty)?.0);
        Some(self.value(ExprKind::Constant(constant), ty, span))
    }

    /// `[unroll(n)]`, where `n` is a parameter or a variable. The loop's own condition then has to bound it.
    pub(in crate::check) fn has_open_unroll_count(&mut self, kind: AttributeKind, written: &ast::Attribute) -> bool {
        let (AttributeKind::Unroll, &[count]) = (kind, &self.ast[written.arguments]) else { return false };
        self.dialect().ignores_invalid_attributes()
            && self
                .quietly(|checker| {
                    let count = checker.expression(count);
                    checker.scalar_constant(count).is_none().then_some(())
                })
                .is_some()
    }
}
