//! Template arguments: from their written form, and into a scope.

use hlslc_base::Span;
use hlslc_syntax::ast::{self, TemplateArgument, TemplateParameter, TemplateParameterKind, TypeExprKind};

use super::{Argument, ArgumentList, TemplateId, Written};
use crate::check::Checker;
use crate::check::name::{Entity, ScopeId, ScopeKind, Want};
use crate::{Base, Constant, InstanceArgument, Qualified, Shape, Ty, Type};

/// For each parameter, its argument if that is known yet.
pub(super) type Known = smallvec::SmallVec<[Option<Argument>; 3]>;

impl Checker<'_> {
    pub(in crate::check) fn type_argument(&mut self, written: TemplateArgument) -> Option<Qualified> {
        let ty = match written {
            TemplateArgument::Type(ty) => self.written_type(ty),
            TemplateArgument::Value(value) => match self.ast[value].kind {
                ast::ExprKind::Name(path) => self.named_type(path),
                ast::ExprKind::Error => return None,
                _ => return self.refuse(self.ast[value].span, "this template argument must be a type"),
            },
        };
        Some(ty).filter(|ty| ty.ty != Ty::ERROR)
    }

    pub(in crate::check) fn value_argument(&mut self, written: TemplateArgument) -> Option<(Ty, i64)> {
        let value = match written {
            TemplateArgument::Value(value) => self.expression(value),
            TemplateArgument::Type(ty) => match self.ast[ty].kind {
                TypeExprKind::Named(path) => self.name(path, self.ast[ty].span),
                _ => return self.refuse(self.ast[ty].span, "this template argument must be a value"),
            },
        };
        Some((self.ty(value), self.require_integer(value, "a template argument")?))
    }

    pub(super) fn template_argument(&mut self, written: TemplateArgument) -> Option<TemplateId> {
        let (path, span) = match written {
            TemplateArgument::Type(ty) => {
                (if let TypeExprKind::Named(path) = self.ast[ty].kind { Some(path) } else { None }, self.ast[ty].span)
            }
            TemplateArgument::Value(value) => (
                if let ast::ExprKind::Name(path) = self.ast[value].kind { Some(path) } else { None },
                self.ast[value].span,
            ),
        };
        match path.map(|path| self.resolve(path, Want::Scope)) {
            Some(None) => None,
            Some(Some(Entity::Template(id))) => Some(id),
            _ => self.refuse(span, "this template argument must be a template of the program's own"),
        }
    }

    fn argument(&mut self, parameter: &TemplateParameter, written: TemplateArgument) -> Option<Argument> {
        match parameter.kind {
            TemplateParameterKind::Type => self.type_argument(written).map(Argument::Type),
            TemplateParameterKind::Value(_) => {
                self.value_argument(written).map(|(ty, value)| Argument::Value(ty, value))
            }
            TemplateParameterKind::Template => self.template_argument(written).map(Argument::Template),
        }
    }

    /// The arguments that are written out, which are the first few.
    pub(super) fn explicit_arguments(
        &mut self,
        template: Written,
        given: &[TemplateArgument],
        span: Span,
    ) -> Option<Known> {
        let parameters = &self.ast[template.parameters];
        if given.len() > parameters.len() {
            return self.refuse(span, "too many template arguments");
        }
        let each = |(index, parameter)| {
            given.get(index).map_or(Some(None), |&written| self.argument(parameter, written).map(Some))
        };
        parameters.iter().enumerate().map(each).collect()
    }

    /// Fills in defaults, and gives values the types of their parameters. Returns all of them, and a scope that has them.
    pub(super) fn bind_arguments(
        &mut self,
        id: TemplateId,
        written: Written,
        known: &Known,
        span: Span,
    ) -> Option<(ArgumentList, ScopeId)> {
        let scope = self.scopes.add(ScopeKind::Template, written.scope);
        self.tables.templates.scope_origins.insert(scope, id);
        let template = &self.tables.templates[id];
        let first = if written.declaration == template.primary.declaration {
            &self.ast[template.first.parameters]
        } else {
            &[]
        };
        let mut arguments = ArgumentList::new();
        for (index, (parameter, &known)) in self.ast[written.parameters].iter().zip(known).enumerate() {
            let argument = self.in_scope(scope, |checker| {
                let argument = match (known, parameter.default.or_else(|| first.get(index)?.default)) {
                    (Some(argument), _) => argument,
                    (None, Some(default)) => checker.argument(parameter, default)?,
                    (None, None) => return checker.refuse(span, "too few template arguments"),
                };
                checker.fit_argument(parameter, argument, span)
            })?;
            let entity = match argument {
                Argument::Type(ty) => Entity::Type(ty),
                Argument::Value(ty, value) => Entity::Constant(ty, Constant::Integer(value)),
                Argument::Template(id) => Entity::Template(id),
            };
            // A default speaks of the parameters by the names that its own declaration gave them.
            if let Some(earlier) = first.get(index).filter(|earlier| earlier.name.symbol != parameter.name.symbol) {
                self.scopes.insert(scope, earlier.name.symbol, entity);
            }
            self.scopes.insert(scope, parameter.name.symbol, entity);
            self.record(|checker| checker.record_template_parameter(scope, parameter.name, entity));
            arguments.push(argument);
        }
        Some((arguments, scope))
    }

    fn fit_argument(&mut self, parameter: &TemplateParameter, argument: Argument, span: Span) -> Option<Argument> {
        let (TemplateParameterKind::Value(ty), Argument::Value(_, value)) = (parameter.kind, argument) else {
            return Some(argument);
        };
        let ty = self.written_type(ty).ty;
        match self.program.numeric(ty) {
            Some((base, Shape::Scalar)) if !base.is_float() => {
                Some(Argument::Value(ty, Constant::Integer(value).converted(Base::Int64, base).as_integer()))
            }
            _ if ty == Ty::ERROR => None,
            _ => self.refuse(span, format!("a template's parameter cannot be a '{}'", self.type_name(ty))),
        }
    }

    pub(super) fn published(&self, argument: Argument) -> InstanceArgument {
        match argument {
            Argument::Type(ty) => InstanceArgument::Type(ty),
            Argument::Value(_, value) => InstanceArgument::Value(value),
            Argument::Template(id) => {
                let template = &self.tables.templates[id];
                InstanceArgument::Template(self.full_name(template.home, template.name.symbol))
            }
        }
    }

    pub(super) fn instance_name(&self, id: TemplateId, arguments: &[Argument]) -> String {
        let spell = |argument: &Argument| match *argument {
            Argument::Type(ty) => self.type_name(ty.ty),
            Argument::Value(ty, value) if matches!(self.program[ty], Type::Numeric(Base::Bool, _)) => {
                (value != 0).to_string()
            }
            Argument::Value(_, value) => value.to_string(),
            Argument::Template(id) => self.text(self.tables.templates[id].name.symbol).into(),
        };
        let template = &self.tables.templates[id];
        let mut arguments = arguments.iter().map(spell).collect::<Vec<_>>().join(", ");
        // Names can double with each level of nesting, and only people read them.
        arguments.truncate(arguments.floor_char_boundary(1024));
        format!("{}<{arguments}>", self.full_name(template.home, template.name.symbol))
    }
}
