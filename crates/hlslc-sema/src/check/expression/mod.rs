//! Expressions.

mod builtin_calls;
mod builtin_help;
mod calls;
mod conversions;
mod flatten;
mod initializers;
mod literals;
mod members;
mod operators;
mod overloads;
mod promotion;

pub(super) use builtin_help::methods_of;
use hlslc_base::Span;
use hlslc_syntax::ast::{self, Path};

use super::Checker;
use super::name::{Builtin, Entity, Want};
use crate::{Category, Constant, ExprId, ExprKind, Object, Storage, Ty, Type, VariableId};

pub(super) type Arguments = smallvec::SmallVec<[ExprId; 8]>;

impl Checker<'_> {
    /// The result may have a literal type, which a conversion or [`concrete`](Self::concrete) must then settle.
    #[inline]
    pub(super) fn expression(&mut self, id: ast::ExprId) -> ExprId {
        self.deeper(|checker| checker.expression_of_any_kind(id))
    }

    fn expression_of_any_kind(&mut self, id: ast::ExprId) -> ExprId {
        let span = self.ast[id].span;
        match self.ast[id].kind {
            ast::ExprKind::Bool(value) => {
                self.value(ExprKind::Constant(Constant::Integer(value.into())), Ty::BOOL, span)
            }
            ast::ExprKind::Integer { value, suffix, decimal } => self.integer_literal(value, suffix, decimal, span),
            ast::ExprKind::Float { value, suffix } => self.float_literal(value, suffix, span),
            ast::ExprKind::String(text) => self.value(ExprKind::String(text), Ty::STRING, span),
            ast::ExprKind::Name(path)
                if self.body.is_in_state
                    && let Some(constant) = self.state_constant(path, span) =>
            {
                constant
            }
            ast::ExprKind::Name(path) => self.name(path, span),
            ast::ExprKind::This => self.this(span).unwrap_or_else(|| self.fail(span, "'this' is not in a method")),
            ast::ExprKind::Unary(op, operand) => self.unary(op, operand, span),
            ast::ExprKind::Binary { .. } => self.binary_chain(id),
            ast::ExprKind::Assign { op, target, value, at } => self.assignment(op, target, value, at, span),
            ast::ExprKind::Conditional { condition, then, otherwise } => {
                self.conditional(condition, then, otherwise, span)
            }
            ast::ExprKind::Call { callee, arguments } => self.call(callee, arguments, span),
            ast::ExprKind::Construct { ty, arguments } => {
                let ty = self.written_type(ty).ty;
                self.construct(ty, arguments, span)
            }
            ast::ExprKind::Cast { ty, operand } => {
                let ty = self.written_type(ty);
                let operand = self.expression(operand);
                let value = self.cast(operand, ty.ty, span);
                self.mark_coherent(value, ty)
            }
            ast::ExprKind::Member { object, member } => {
                self.body.accessed = Some(object);
                let object = self.expression(object);
                self.member(object, member, span)
            }
            ast::ExprKind::Index { object, index } => {
                let is_last = self.body.accessed.replace(object) != Some(id);
                self.subscript(object, index, is_last, span)
            }
            ast::ExprKind::SizeOfType(ty) => {
                let ty = self.written_type(ty).ty;
                self.size_of(ty, span)
            }
            ast::ExprKind::SizeOfValue(operand) => {
                let is_cast = matches!(self.ast[operand].kind, ast::ExprKind::Cast { .. });
                let operand = self.expression(operand);
                if is_cast { self.size_of(self.ty(operand), span) } else { self.size_of_value(operand, span) }
            }
            ast::ExprKind::InitializerList(_) => self.fail(span, "a list in braces can only initialise a variable"),
            ast::ExprKind::Effect(_) => self.effect_operand(id, span),
            ast::ExprKind::Error => self.invalid(span),
        }
    }

    pub(super) fn concrete_expression(&mut self, id: ast::ExprId) -> ExprId {
        let value = self.expression(id);
        self.concrete(value)
    }

    pub(super) fn name(&mut self, path: Path, span: Span) -> ExprId {
        let last = self.ast.split_path(path).0;
        match self.resolve(path, Want::Anything) {
            Some(entity) => self.entity_value(entity, last, span),
            None => self.invalid(span),
        }
    }

    fn entity_value(&mut self, entity: Entity, segment: &ast::Segment, span: Span) -> ExprId {
        let name = self.text(segment.name.symbol);
        match entity {
            Entity::Variable(id) => self.variable_place(id, span),
            Entity::Constant(ty, value) => self.value(ExprKind::Constant(value), ty, span),
            Entity::Field { owner, part } => match self.this(span).and_then(|this| self.base_part(this, owner)) {
                Some(object) => self.field(object, owner, part, span),
                None => self.fail(span, format!("the field '{name}' needs an object")),
            },
            Entity::Template(id) if self.is_variable_template(id) => match self.template_variable(id, segment) {
                Some(variable) => self.variable_place(variable, span),
                None => self.invalid(span),
            },
            Entity::Builtin(Builtin::Constant(value)) => self.uint(value, span),
            Entity::Builtin(Builtin::Heap { of_samplers }) => {
                let ty = self.program.types.intern(Type::Object(Object::Heap { of_samplers }));
                self.value(ExprKind::Absent, ty, span)
            }
            Entity::Overloads(_) | Entity::Builtin(Builtin::Function(_)) => {
                self.fail(span, format!("'{name}' is a function, and must be called"))
            }
            _ => self.fail(span, format!("'{name}' is not a value")),
        }
    }

    pub(super) fn variable_place(&mut self, id: VariableId, span: Span) -> ExprId {
        let variable = &self.program[id];
        // Under -Gec, the uniforms that are numbers have already been replaced by copies.
        let is_replaceable = || {
            self.options.legacy == crate::Legacy::Compatible
                && self.targets_bytecode()
                && matches!(self.program[variable.ty.ty], Type::Object(_))
        };
        let is_read_only =
            variable.ty.is_const || matches!(variable.storage, Storage::Uniform { .. }) && !is_replaceable();
        let category = if is_read_only { Category::ReadOnlyPlace } else { Category::Place };
        self.node(ExprKind::Variable(id), variable.ty.ty, category, span)
    }

    fn this(&mut self, span: Span) -> Option<ExprId> {
        let function = &self.program[self.body.function?];
        let owner = function.owner.filter(|_| function.takes_this())?;
        Some(self.node(ExprKind::This, self.program[owner].ty, Category::Place, span))
    }

    fn uint(&mut self, value: u32, span: Span) -> ExprId {
        self.value(ExprKind::Constant(Constant::Integer(value.into())), Ty::UINT, span)
    }

    fn size_of_value(&mut self, mut operand: ExprId, span: Span) -> ExprId {
        if let ExprKind::Update { target, .. } = self.program[operand].kind {
            operand = target;
        }
        if self.program.numeric(self.ty(operand)).is_some_and(|(base, _)| base.is_literal()) {
            return self.fail(span, "a literal has no size, since its type adapts to its use; give it a suffix");
        }
        if let ExprKind::Field { object, part } = self.program[operand].kind
            && let Type::Struct(owner) = self.program[self.ty(object)]
            && part as usize >= self.program[owner].bases.len()
            && matches!(self.program[self.field_of(owner, part)].storage, Storage::Field { bit_width: Some(_) })
        {
            return self.fail(span, "a bit-field has no size in bytes");
        }
        self.size_of(self.ty(operand), span)
    }

    fn size_of(&mut self, ty: Ty, span: Span) -> ExprId {
        if !self.require_complete(ty, span) {
            return self.invalid(span);
        }
        match self.natural_layout(ty).and_then(|layout| u32::try_from(layout.size).ok()) {
            Some(size) => self.uint(size, span),
            None => self.fail(span, format!("'{}' has no size in bytes", self.type_name(ty))),
        }
    }

    fn any_invalid(&self, values: &[ExprId]) -> bool {
        values.iter().any(|&value| self.ty(value) == Ty::ERROR)
    }
}
