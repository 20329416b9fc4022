//! Instantiating struct, alias, variable and function templates, each as late as possible.

use hlslc_base::{Diagnostic, Span};
use hlslc_syntax::ast::{self, DeclKind, Segment, TemplateArgument};

use super::arguments::Known;
use super::deduction::Deduction;
use super::{Argument, ArgumentList, Instance, StructOrigin, TemplateId, Written};
use crate::check::Checker;
use crate::check::declare::Site;
use crate::check::name::{Callee, ScopeId, ScopeKind};
use crate::{ExprId, FunctionId, Global, Qualified, Storage, StructId, Ty, Type, VariableId};

/// How deeply one instantiation may need another.
const MAX_DEPTH: u32 = 128;
/// How deeply expressions, types and structs may nest, over all the instances that are under way.
const MAX_TOTAL_NESTING: u32 = 1024;
const MAX_INSTANCES: usize = 1 << 16;

impl Checker<'_> {
    /// Runs a step that may need further instances, outside whatever function asked for it.
    pub(super) fn instantiating<T>(&mut self, span: Span, work: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let limit = if self.instantiation_depth >= MAX_DEPTH {
            format!("templates are instantiated deeper than the limit of {MAX_DEPTH}")
        } else if self.depth + self.open_structs >= MAX_TOTAL_NESTING {
            format!("templates and the code in them nest deeper than the limit of {MAX_TOTAL_NESTING}")
        } else if self.tables.templates.instances.len() >= MAX_INSTANCES {
            format!("templates have more instances than the limit of {MAX_INSTANCES}")
        } else {
            self.instantiation_depth += 1;
            let body = std::mem::take(&mut self.body);
            let result = work(self);
            self.body = body;
            self.instantiation_depth -= 1;
            return result;
        };
        if !std::mem::replace(&mut self.tables.templates.passed_limit, true) {
            self.tables.instantiation_errors.push(Diagnostic::error(span, limit));
        }
        None
    }

    /// The type that a struct or alias template gives with the arguments of `segment`.
    pub(in crate::check) fn template_type(&mut self, id: TemplateId, segment: &Segment) -> Option<Qualified> {
        let (template, span) = (self.tables.templates[id].primary, segment.name.span);
        let Some(given) = segment.arguments else {
            return self.enclosing_instance(id).or_else(|| {
                self.refuse(span, format!("'{}' needs template arguments", self.text(segment.name.symbol)))
            });
        };
        let known = self.explicit_arguments(template, &self.ast[given], span)?;
        let (arguments, scope) =
            self.instantiating(span, |checker| checker.bind_arguments(id, template, &known, span))?;
        let key = (id, arguments);
        if let Some(&Instance::Type(ty)) = self.tables.templates.instances.get(&key) {
            return Some(ty);
        }
        let ty = match self.ast[template.declaration].kind {
            DeclKind::Struct(_) => {
                let instance =
                    self.new_struct(self.instance_name(id, &key.1), self.tables.templates[id].name.span, scope);
                self.program[instance].arguments = key.1.iter().map(|&each| self.published(each)).collect();
                let origin = StructOrigin { template: id, arguments: key.1.clone(), is_started: false };
                self.tables.templates.struct_origins.insert(instance, origin);
                self.program[instance].ty.into()
            }
            DeclKind::Typedef { ty, declarators } => self.instantiating(span, |checker| {
                let ty = checker.in_scope(scope, |checker| {
                    let element = checker.declared_type(ty);
                    checker.array_of(element, checker.ast[declarators][0].dimensions, span)
                });
                Some(ty).filter(|ty| ty.ty != Ty::ERROR)
            })?,
            _ => return self.refuse(span, format!("'{}' is not a type", self.text(segment.name.symbol))),
        };
        self.tables.templates.instances.insert(key, Instance::Type(ty));
        Some(ty)
    }

    /// Inside an instance, the template's bare name means that instance.
    fn enclosing_instance(&self, id: TemplateId) -> Option<Qualified> {
        self.scopes.outward(self.scope).find_map(|scope| {
            let ScopeKind::Struct(instance) = self.scopes.kind(scope) else { return None };
            (self.tables.templates.struct_origins.get(&instance)?.template == id)
                .then(|| self.program[instance].ty.into())
        })
    }

    /// Gives an instance of a struct template its members, if it has none yet and its template is defined.
    #[inline]
    pub(in crate::check) fn instantiate_if_needed(&mut self, ty: Ty) {
        if let Type::Struct(id) = self.program[ty]
            && !self.program[id].is_complete
        {
            self.instantiate_struct(id);
        }
    }

    fn instantiate_struct(&mut self, instance: StructId) {
        let Some(origin) = self.tables.templates.struct_origins.get(&instance).filter(|origin| !origin.is_started)
        else {
            return;
        };
        let (id, arguments, span) = (origin.template, origin.arguments.clone(), self.program[instance].span);
        let reported = self.diagnostics.as_slice().len();
        self.instantiating(span, |checker| {
            let (written, scope) = checker.choose_specialization(id, &arguments, span)?;
            checker.is_definition(written.declaration).then_some(())?;
            checker.tables.templates.struct_origins.get_mut(&instance)?.is_started = true;
            checker.scopes.set_parent(checker.scopes.of_struct[instance], scope);
            checker.fill_struct(instance, written.declaration);
            checker.tables.templates.templates[id].structs.push(instance);
            for member in checker.tables.templates[id].members.clone() {
                checker.define_member(instance, member);
            }
            Some(())
        });
        let note = format!("in '{}'", self.program[instance].name);
        let errors = self.diagnostics.split_off(reported).into_iter().map(|error| error.with_note(span, &note));
        self.tables.instantiation_errors.extend(errors);
    }

    /// The most specialised declaration that takes these arguments, and a scope that binds its parameters.
    fn choose_specialization(
        &mut self,
        id: TemplateId,
        arguments: &ArgumentList,
        span: Span,
    ) -> Option<(Written, ScopeId)> {
        let mut best = None;
        for written in self.tables.templates[id].specializations.clone() {
            let patterns =
                self.declared_name(written.declaration)?.1.and_then(|path| self.ast.split_path(path).0.arguments)?;
            let Some(scope) = self.match_patterns(id, written, &self.ast[patterns], arguments) else { continue };
            let rank = (
                written.parameters.is_empty(),
                self.specificity(written, self.ast[patterns].iter().copied()),
                self.is_definition(written.declaration),
            );
            if best.is_none_or(|(highest, _, _)| rank > highest) {
                best = Some((rank, written, scope));
            }
        }
        if let Some((_, written, scope)) = best {
            return Some((written, scope));
        }
        let primary = self.tables.templates[id].primary;
        let known = arguments.iter().copied().map(Some).collect();
        Some((primary, self.bind_arguments(id, primary, &known, span)?.1))
    }

    /// Binds the parameters of `written` so that `patterns` mean `arguments`, if that can be done.
    fn match_patterns(
        &mut self,
        id: TemplateId,
        written: Written,
        patterns: &[TemplateArgument],
        arguments: &ArgumentList,
    ) -> Option<ScopeId> {
        self.quietly(|checker| {
            let mut deduction =
                Deduction { template: written, known: Known::from_elem(None, written.parameters.len()), settled: 0 };
            for (&pattern, &argument) in patterns.iter().zip(arguments) {
                checker.deduce(&mut deduction, pattern, argument)?;
            }
            let scope = checker.bind_arguments(id, written, &deduction.known, Span::NONE)?.1;
            let primary = checker.tables.templates[id].primary;
            let known = checker.in_scope(scope, |checker| checker.explicit_arguments(primary, patterns, Span::NONE))?;
            (checker.bind_arguments(id, primary, &known, Span::NONE)?.0 == *arguments).then_some(scope)
        })
    }

    /// Applies a member's definition from outside the struct to one instance, if it is meant for that one.
    pub(super) fn define_member(&mut self, instance: StructId, member: Written) {
        let origin = &self.tables.templates.struct_origins[&instance];
        let (id, arguments) = (origin.template, origin.arguments.clone());
        let path = self.declared_name(member.declaration).and_then(|(_, path)| path);
        let Some(patterns) = path.and_then(|path| self.ast[path.segments].iter().find_map(|segment| segment.arguments))
        else {
            return;
        };
        // The members of the primary template are not those of a specialisation.
        let chosen =
            self.choose_specialization(id, &arguments, Span::NONE).map(|(written, _)| written.parameters.len());
        let is_full = member.parameters.is_empty();
        if !is_full && chosen != Some(member.parameters.len()) {
            return;
        }
        let Some(scope) = self.match_patterns(id, member, &self.ast[patterns], &arguments) else { return };
        let replaces = std::mem::replace(&mut self.tables.templates.replaces_definition, is_full);
        self.in_scope(scope, |checker| checker.declaration(member.declaration, &mut Site::Global));
        self.tables.templates.replaces_definition = replaces;
    }

    pub(in crate::check) fn is_variable_template(&self, id: TemplateId) -> bool {
        matches!(self.ast[self.tables.templates[id].primary.declaration].kind, DeclKind::Variables { .. })
    }

    pub(in crate::check) fn template_variable(&mut self, id: TemplateId, segment: &Segment) -> Option<VariableId> {
        let (primary, span) = (self.tables.templates[id].primary, segment.name.span);
        let known = self.explicit_arguments(primary, &self.ast[segment.arguments.unwrap_or_default()], span)?;
        self.instantiating(span, |checker| {
            let key = (id, checker.bind_arguments(id, primary, &known, span)?.0);
            if let Some(&Instance::Variable(variable)) = checker.tables.templates.instances.get(&key) {
                return Some(variable);
            }
            let (written, scope) = checker.choose_specialization(id, &key.1, span)?;
            let DeclKind::Variables { ty, declarators } = checker.ast[written.declaration].kind else { return None };
            let (declarator, modifiers) = (&checker.ast[declarators][0], checker.ast[ty].modifiers);
            let storage =
                if modifiers.contains(ast::Modifiers::GROUPSHARED) { Storage::GroupShared } else { Storage::Static };
            checker.in_scope(scope, |checker| {
                let ty = checker.declared_type(ty);
                let variable = checker.new_variable(ty, storage, modifiers, Default::default(), declarator);
                checker.require_complete(ty.ty, span).then_some(())?;
                checker.initialize_variable(variable, declarator.initializer);
                checker.program.globals.push(Global::Variable(variable));
                checker.tables.templates.instances.insert(key, Instance::Variable(variable));
                Some(variable)
            })
        })
    }

    /// The instance that a call would use. `None`, and no error, if there is none.
    pub(in crate::check) fn template_function(
        &mut self,
        id: TemplateId,
        segment: &Segment,
        given: &[ExprId],
    ) -> Option<FunctionId> {
        let types: smallvec::SmallVec<[Ty; 8]> = given.iter().map(|&argument| self.ty(argument)).collect();
        self.function_instance(id, segment, &types, None)
    }

    fn function_instance(
        &mut self,
        id: TemplateId,
        segment: &Segment,
        types: &[Ty],
        result: Option<Ty>,
    ) -> Option<FunctionId> {
        let (template, span) = (self.tables.templates[id].primary, segment.name.span);
        let DeclKind::Function(function) = self.ast[template.declaration].kind else { return None };
        let (arguments, scope) = self.quietly(|checker| {
            let explicit = &checker.ast[segment.arguments.unwrap_or_default()];
            let mut deduction = Deduction {
                template,
                known: checker.explicit_arguments(template, explicit, span)?,
                settled: explicit.len(),
            };
            checker.deduce_call(&mut deduction, function, types)?;
            if let Some(result) = result {
                checker.deduce(
                    &mut deduction,
                    TemplateArgument::Type(checker.ast[function].return_type),
                    Argument::Type(result.into()),
                )?;
            }
            checker.instantiating(span, |checker| checker.bind_arguments(id, template, &deduction.known, span))
        })?;
        let key = (id, arguments);
        let instance = match self.tables.templates.instances.get(&key) {
            Some(&instance) => instance,
            None => self.instantiating(span, |checker| Some(checker.declare_instance(id, function, scope)))?,
        };
        if let Instance::Function(function) = instance {
            self.tables.templates.function_origins.entry(function).or_insert_with(|| key.clone());
        }
        self.tables.templates.instances.insert(key, instance);
        if let Instance::Function(function) = instance { Some(function) } else { None }
    }

    /// Literals have their say last, and only where nothing else had.
    fn deduce_call(&mut self, deduction: &mut Deduction, function: ast::FunctionId, types: &[Ty]) -> Option<()> {
        for of_literals in [false, true] {
            for (parameter, &ty) in self.ast[self.ast[function].parameters].iter().zip(types) {
                let concrete = self.concrete_type(ty);
                if (concrete != ty) == of_literals {
                    self.deduce_array(deduction, parameter.ty, parameter.declarator.dimensions, concrete.into())?;
                }
            }
            deduction.settled = usize::MAX;
        }
        Some(())
    }

    fn declare_instance(&mut self, id: TemplateId, function: ast::FunctionId, scope: ScopeId) -> Instance {
        let (home, declaration) = (self.tables.templates[id].home, self.tables.templates[id].primary.declaration);
        self.in_scope(scope, |checker| {
            let Some(signature) = checker.quietly(|checker| Some(checker.signature(function, scope))) else {
                return Instance::Invalid;
            };
            let attributes = checker.attributes(checker.ast[declaration].attributes);
            Instance::Function(checker.new_function(function, home, scope, &signature, attributes))
        })
    }

    /// `template <> float f<float>(float x) { ... }`
    pub(super) fn specialize_function(&mut self, written: Written, function: ast::FunctionId, home: ScopeId) {
        let segment = self.ast.split_path(self.ast[function].path).0;
        let signature = self.signature(function, written.scope);
        let types: Vec<Ty> = self.program[signature.parameters].iter().map(|&id| self.program[id].ty.ty).collect();
        let result = self.program[signature.result].ty.ty;
        let instances = self.own_overloads(home, segment.name.symbol).into_iter().filter_map(|callee| {
            let Callee::Template(id) = callee else { return None };
            let instance = self.function_instance(id, segment, &types, Some(result))?;
            self.same_parameters(self.program[instance].parameters, signature.parameters)
                .then(|| (self.function_specificity(id), instance))
        });
        let Some((_, instance)) = instances.max().filter(|_| written.parameters.is_empty()) else {
            return self.error(
                segment.name.span,
                format!("no template '{}' has this as an instance", self.text(segment.name.symbol)),
            );
        };
        if self.ast[function].body.is_some() {
            let attributes = self.attributes(self.ast[written.declaration].attributes);
            let replaces = std::mem::replace(&mut self.tables.templates.replaces_definition, true);
            self.merge_declaration(instance, function, written.scope, &signature, attributes);
            self.tables.templates.replaces_definition = replaces;
            self.note_use(instance, segment.name.span);
        }
    }

    /// Whether the declaration being checked is a full specialisation, whose body takes the place of the template's.
    pub(in crate::check) fn replaces_definition(&self) -> bool {
        self.tables.templates.replaces_definition
    }

    pub(in crate::check) fn note_use(&mut self, function: FunctionId, span: Span) {
        let source = &mut self.tables.function_sources[function];
        if source.is_lazy && source.used_at.is_none() {
            source.used_at = Some(span);
            self.tables.used_instances.push(function);
        }
    }

    pub(in crate::check) fn check_used_instances(&mut self) {
        let mut next = 0;
        while let Some(&function) = self.tables.used_instances.get(next) {
            next += 1;
            let reported = self.diagnostics.as_slice().len();
            self.adopt_late_definition(function);
            self.function_body(function);
            let call = self.tables.function_sources[function].used_at.unwrap_or_default();
            for diagnostic in self.diagnostics.split_off(reported) {
                self.diagnostics.report(diagnostic.with_note(call, "in the instance that this call needs"));
            }
        }
    }

    /// An instance that was made from a mere declaration takes the definition that came later.
    fn adopt_late_definition(&mut self, instance: FunctionId) -> Option<()> {
        self.ast[self.tables.function_sources[instance].written].body.is_none().then_some(())?;
        let (id, arguments) = self.tables.templates.function_origins.get(&instance)?.clone();
        let template = self.tables.templates[id].primary;
        let DeclKind::Function(function) = self.ast[template.declaration].kind else { return None };
        let scope = self.bind_arguments(id, template, &arguments.into_iter().map(Some).collect(), Span::NONE)?.1;
        let signature = self.in_scope(scope, |checker| checker.signature(function, scope));
        self.merge_declaration(instance, function, scope, &signature, Default::default()).then_some(())
    }
}
