//! Checking, for an editor, the templates and members that nothing uses.
//!
//! Each type parameter becomes an empty struct of its name, and each value 1. What does not depend on them then means
//! what it would in any instance. The errors are dropped, and the program must not be lowered.

use hlslc_base::{HashSet, Span};
use hlslc_syntax::ast::{self, DeclId, DeclKind, TemplateParameterKind};

use super::{Argument, ArgumentList, Instance, StructOrigin, TemplateId, Written};
use crate::check::Checker;
use crate::check::declare::Site;
use crate::check::name::{ScopeId, ScopeKind};
use crate::{FunctionId, Ty};

impl Checker<'_> {
    pub(in crate::check) fn has_templates(&self) -> bool {
        !self.tables.templates.templates.is_empty()
    }

    pub(in crate::check) fn template_of(&self, function: FunctionId) -> Option<TemplateId> {
        self.tables.templates.function_origins.get(&function).map(|origin| origin.0)
    }

    /// Each written declaration and each body is checked at most once, so this ends although it makes more templates.
    pub(in crate::check) fn sketch_templates(&mut self) {
        let has_body = |id: &FunctionId| self.program[*id].body.is_some();
        let mut bodies: HashSet<ast::FunctionId> =
            self.program.functions.ids().filter(has_body).map(|id| self.tables.function_sources[id].written).collect();
        let mut declarations: HashSet<DeclId> = HashSet::default();
        let (mut functions, mut templates) = (0, 0);
        loop {
            // The members of real instances go first, since they say more.
            if functions < self.program.functions.len() {
                let id = FunctionId::new(functions);
                functions += 1;
                let source = self.tables.function_sources[id];
                if source.is_lazy && bodies.insert(source.written) {
                    self.function_body(id);
                }
            } else if templates < self.tables.templates.templates.len() {
                let id = TemplateId::new(templates);
                templates += 1;
                let template = &self.tables.templates[id];
                let all = [&[template.primary, template.first], &template.specializations[..]].concat();
                for written in all.into_iter().filter(|each| declarations.insert(each.declaration)) {
                    self.instantiating(Span::NONE, |checker| checker.sketch(id, written));
                }
            } else {
                return;
            }
        }
    }

    fn sketch(&mut self, id: TemplateId, written: Written) -> Option<()> {
        let parameters = &self.ast[written.parameters];
        let made_up = |parameter: &ast::TemplateParameter| match parameter.kind {
            TemplateParameterKind::Type => {
                let name = self.text(parameter.name.symbol).into();
                let placeholder = self.new_struct(name, parameter.name.span, ScopeId::GLOBAL);
                self.finish_struct(placeholder);
                Some(Argument::Type(self.program[placeholder].ty.into()))
            }
            TemplateParameterKind::Value(_) => Some(Argument::Value(Ty::INT, 1)),
            TemplateParameterKind::Template => Some(Argument::Template(id)),
        };
        let known = parameters.iter().map(made_up).collect();
        let (arguments, scope) = self.bind_arguments(id, written, &known, Span::NONE)?;
        self.in_scope(scope, |checker| match checker.ast[written.declaration].kind {
            DeclKind::Struct(_) => checker.sketch_struct(id, written, arguments),
            DeclKind::Function(function) => {
                let signature = checker.signature(function, scope);
                let attributes = checker.attributes(checker.ast[written.declaration].attributes);
                let instance =
                    checker.new_function(function, checker.tables.templates[id].home, scope, &signature, attributes);
                checker.tables.templates.function_origins.insert(instance, (id, arguments));
            }
            DeclKind::Typedef { ty, .. } => _ = checker.declared_type(ty),
            _ => {
                let block = checker.scopes.add(ScopeKind::Block, scope);
                checker.in_scope(block, |checker| {
                    checker.declaration(written.declaration, &mut Site::Local(&mut Vec::new()))
                });
            }
        });
        Some(())
    }

    fn sketch_struct(&mut self, id: TemplateId, written: Written, arguments: ArgumentList) {
        let instance =
            self.new_struct(self.instance_name(id, &arguments), self.tables.templates[id].name.span, self.scope);
        let origin = StructOrigin { template: id, arguments: arguments.clone(), is_started: true };
        let is_primary = written.declaration == self.tables.templates[id].primary.declaration;
        if is_primary {
            self.tables.templates.instances.insert((id, arguments), Instance::Type(self.program[instance].ty.into()));
        }
        self.tables.templates.struct_origins.insert(instance, origin);
        self.fill_struct(instance, written.declaration);
        for member in self.tables.templates[id].members.clone().into_iter().filter(|_| is_primary) {
            self.define_member(instance, member);
        }
    }
}
