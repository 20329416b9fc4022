//! Functions: their signatures, their redeclarations, and when their bodies are checked.

use hlslc_base::{Diagnostic, List, Span};
use hlslc_syntax::ast::{self, Modifiers, Name};
use smallvec::SmallVec;

use super::Subject;
use crate::check::Checker;
use crate::check::name::{Callee, Entity, ScopeId, ScopeKind};
use crate::check::statement::Body;
use crate::{Attribute, Direction, Function, FunctionId, Storage, Ty, Variable, VariableId};

/// Each use of a default copies it, with the defaults that it uses in turn.
const MAX_BORROWED_NODES: usize = 1024;

/// Where a function comes from.
#[derive(Clone, Copy)]
pub(in crate::check) struct FunctionSource {
    /// The declaration that has the body, or failing that the first.
    pub written: ast::FunctionId,
    /// What the body sees, beyond the parameters.
    pub scope: ScopeId,
    /// It belongs to a template, so its body is checked only if it is called.
    pub is_lazy: bool,
    /// The first call, for a lazy function.
    pub used_at: Option<Span>,
}

pub(in crate::check) struct Signature {
    pub result: VariableId,
    pub parameters: List<VariableId>,
}

impl Checker<'_> {
    pub(super) fn function(&mut self, id: ast::FunctionId, attributes: List<ast::Attribute>) {
        let written = &self.ast[id];
        let (last, qualifiers) = self.ast.split_path(written.path);
        let name = last.name;
        let Some(mut home) = self.home_of(written.path) else { return };
        if self.scopes.kind(home) == ScopeKind::Block && written.body.is_none() {
            // A declaration inside a function names one of the enclosing namespace.
            let is_namespace = |&scope: &ScopeId| matches!(self.scopes.kind(scope), ScopeKind::Namespace(_));
            home = self.scopes.outward(home).find(is_namespace).unwrap_or(ScopeId::GLOBAL);
        }
        let scope = if qualifiers.is_empty() { self.scope } else { self.scope_inside(home) };
        let signature = self.signature(id, scope);
        let attributes = self.attributes(attributes);
        self.check_attributes(attributes, Subject::Function);
        self.check_function(written, signature.result, matches!(self.scopes.kind(home), ScopeKind::Struct(_)));
        let earlier = self.own_overloads(home, name.symbol).into_iter().find_map(|callee| match callee {
            Callee::Function(other) if self.redeclares(other, id, &signature, home) => Some(other),
            _ => None,
        });
        let function = match earlier {
            Some(earlier) if self.merge_declaration(earlier, id, scope, &signature, attributes) => earlier,
            Some(_) => return,
            None if !qualifiers.is_empty() => {
                let owner = self.text(qualifiers[qualifiers.len() - 1].name.symbol);
                return self
                    .error(name.span, format!("no '{}' like this is declared in '{owner}'", self.text(name.symbol)));
            }
            None => {
                self.check_defaults(id);
                let function = self.new_function(id, home, scope, &signature, attributes);
                if let Some(owner) = self.program[function].owner {
                    self.program[owner].methods.push(function);
                }
                self.add_overload(home, name, Callee::Function(function));
                function
            }
        };
        self.record(|checker| checker.record_function(name, function, written));
        if written.body.is_some() && !attributes.is_empty() {
            self.check_entry_signature(function);
        }
        match written.body {
            Some(_) if self.tables.function_sources[function].is_lazy => {}
            Some(_) if self.open_structs > 0 => self.tables.waiting_methods.push(function),
            Some(_) => self.function_body(function),
            None => {}
        }
    }

    /// The return type is looked up in the current scope, and the parameters in `scope`.
    pub(in crate::check) fn signature(&mut self, id: ast::FunctionId, scope: ScopeId) -> Signature {
        let written = &self.ast[id];
        let name = self.ast.split_path(written.path).0.name;
        let ty = self.declared_type(written.return_type);
        let ty = self.array_of(ty, written.return_dimensions, name.span);
        let result = Variable {
            modifiers: self.ast[written.return_type].modifiers,
            annotations: self.annotations(written.annotations),
            ..Variable::new(name.symbol, name.span, ty, Storage::Result)
        };
        let result = self.program.variables.push(result);
        self.check_placement(result);
        let parameters: SmallVec<[VariableId; 8]> =
            self.in_scope(scope, |c| c.ast[written.parameters].iter().map(|each| c.parameter(each)).collect());
        Signature { result, parameters: self.program.list(&parameters) }
    }

    fn parameter(&mut self, written: &ast::Parameter) -> VariableId {
        let modifiers = self.ast[written.ty].modifiers;
        let direction = match (modifiers.contains(Modifiers::IN), modifiers.contains(Modifiers::OUT)) {
            (_, false) => Direction::In,
            (false, true) => Direction::Out,
            (true, true) => Direction::InOut,
        };
        let ty = self.declared_type(written.ty);
        let attributes = self.attributes(written.attributes);
        let id = self.new_variable(ty, Storage::Parameter(direction), modifiers, attributes, &written.declarator);
        if ty.ty == Ty::VOID {
            self.error(self.ast[written.ty].span, "a parameter cannot be 'void'");
        }
        if matches!(self.program[ty.ty], crate::Type::Object(crate::Object::Patch { len: 0, .. })) {
            self.error(self.ast[written.ty].span, "a patch needs at least one control point");
        }
        let (nodes, used) = (self.program.expressions.len(), self.tables.used_defaults);
        self.initialize_variable(id, written.declarator.initializer);
        if written.declarator.initializer.is_some() {
            let mut borrowed = self.tables.used_defaults.wrapping_sub(used);
            if borrowed > MAX_BORROWED_NODES {
                let message =
                    format!("the defaults that this one uses pass the limit of {MAX_BORROWED_NODES} operations");
                self.error(self.program[id].span, message);
                borrowed = 0;
            }
            let default = self.program[id]
                .initializer
                .map(|default| (default, self.program.expressions.len() - nodes + borrowed));
            self.tables.default_sizes.extend(default);
        }
        self.check_variable(id);
        self.check_old_declaration(id, &written.declarator);
        id
    }

    fn check_placement(&mut self, id: VariableId) {
        if let Some(fault) = self.placement_fault(&self.program[id]) {
            self.error(self.program[id].span, fault);
        }
    }

    fn check_defaults(&mut self, id: ast::FunctionId) {
        let parameters = self.ast[self.ast[id].parameters].iter().map(|each| &each.declarator);
        let mut rest = parameters.skip_while(|each| each.initializer.is_none());
        if let Some(bare) = rest.find(|each| each.initializer.is_none()) {
            self.error(bare.name.span, "this parameter needs a default, since an earlier one has one");
        }
    }

    pub(in crate::check) fn new_function(
        &mut self,
        id: ast::FunctionId,
        home: ScopeId,
        scope: ScopeId,
        signature: &Signature,
        attributes: List<Attribute>,
    ) -> FunctionId {
        let Variable { name, span, modifiers, .. } = self.program[signature.result];
        let is_lazy = self.scopes.outward(scope).any(|scope| self.scopes.kind(scope) == ScopeKind::Template);
        self.program[signature.result].attributes = attributes;
        self.tables.function_sources.push(FunctionSource { written: id, scope, is_lazy, used_at: None });
        self.program.functions.push(Function {
            name,
            span,
            namespace: self.scopes.namespace_of(home),
            owner: if let ScopeKind::Struct(owner) = self.scopes.kind(home) { Some(owner) } else { None },
            is_template_instance: is_lazy,
            modifiers,
            attributes,
            result: signature.result,
            parameters: signature.parameters,
            body: None,
            open_end: None,
        })
    }

    fn redeclares(&self, earlier: FunctionId, id: ast::FunctionId, signature: &Signature, home: ScopeId) -> bool {
        let owner = if let ScopeKind::Struct(owner) = self.scopes.kind(home) { Some(owner) } else { None };
        let is_conversion = self.program[earlier].name == hlslc_syntax::names::OPERATOR_CONVERSION;
        self.program[earlier].owner == owner
            && !is_conversion
            && self.is_const_method(earlier) == self.ast[id].is_const
            && self.same_parameters(self.program[earlier].parameters, signature.parameters)
    }

    pub(in crate::check) fn is_const_method(&self, function: FunctionId) -> bool {
        self.ast[self.tables.function_sources[function].written].is_const
    }

    pub(in crate::check) fn same_parameters(&self, a: List<VariableId>, b: List<VariableId>) -> bool {
        let key =
            |&id: &VariableId| (self.program[id].ty.ty, self.program[id].storage == Storage::Parameter(Direction::In));
        self.program[a].iter().map(key).eq(self.program[b].iter().map(key))
    }

    /// Adds a later declaration to a function. False if they conflict.
    pub(in crate::check) fn merge_declaration(
        &mut self,
        function: FunctionId,
        id: ast::FunctionId,
        scope: ScopeId,
        signature: &Signature,
        attributes: List<Attribute>,
    ) -> bool {
        let earlier = self.program[function];
        let later = self.program[signature.result];
        let is_definition = self.ast[id].body.is_some();
        let source = self.tables.function_sources[function];
        if is_definition && self.ast[source.written].body.is_some() && !self.replaces_definition() {
            self.report_redefinition(Name { symbol: later.name, span: later.span }, earlier.span);
            return false;
        }
        let results = [self.program[earlier.result].ty.ty, later.ty.ty];
        if results[0] != results[1] && !results.contains(&Ty::ERROR) {
            let error = Diagnostic::error(later.span, "overloads cannot differ in their return type alone");
            self.diagnostics.report(error.with_note(earlier.span, "the earlier declaration is here"));
            return false;
        }
        let inherits_semantics = !self.dialect().keeps_first_attributes();
        let attributes = if inherits_semantics { attributes } else { List::EMPTY };
        for index in 0..earlier.parameters.len() {
            let (old, new) = (self.program[earlier.parameters][index], self.program[signature.parameters][index]);
            let default = self.program[old].initializer.or(self.program[new].initializer);
            (self.program[old].initializer, self.program[new].initializer) = (default, default);
            if self.program[new].annotations.semantic.is_none() && inherits_semantics {
                self.program[new].annotations = self.program[old].annotations;
            }
        }
        let merged = [&self.program[attributes], &self.program[earlier.attributes]].concat();
        let attributes = self.program.list(&merged);
        self.program[function].attributes = attributes;
        self.program[function].modifiers |= later.modifiers;
        if is_definition {
            if later.annotations.semantic.is_none() && inherits_semantics {
                self.program[signature.result].annotations = self.program[earlier.result].annotations;
            }
            self.program[signature.result].attributes = attributes;
            let merged = &mut self.program[function];
            (merged.result, merged.parameters, merged.span) = (signature.result, signature.parameters, later.span);
            let source = &mut self.tables.function_sources[function];
            (source.written, source.scope) = (id, scope);
        }
        true
    }

    /// The scope for a definition outside `home`: it sees the template parameters in force here, and then `home`.
    pub(in crate::check) fn scope_inside(&mut self, home: ScopeId) -> ScopeId {
        if self.scopes.kind(self.scope) != ScopeKind::Template {
            return home;
        }
        let scope = self.scopes.add(ScopeKind::Template, home);
        self.scopes.import(scope, self.scope);
        scope
    }

    pub(in crate::check) fn function_body(&mut self, id: FunctionId) {
        let source = self.tables.function_sources[id];
        let Some(body) = self.ast[source.written].body else { return };
        let function = self.program[id];
        let scope = self.scopes.add(ScopeKind::Block, source.scope);
        for index in 0..function.parameters.len() {
            let parameter = self.program[function.parameters][index];
            let Variable { name, span, ty, .. } = self.program[parameter];
            if ty.ty != Ty::VOID {
                self.require_complete(ty.ty, span);
            }
            self.define(scope, Name { symbol: name, span }, Entity::Variable(parameter));
        }
        let result = self.program[function.result].ty.ty;
        if result != Ty::VOID {
            self.require_complete(result, function.span);
        }
        let outer = std::mem::replace(&mut self.body, Body::of(id));
        let errors = self.diagnostics.error_count();
        let body = self.in_scope(scope, |checker| checker.block_contents(body));
        self.program[id].body = Some(body);
        if !matches!(result, Ty::VOID | Ty::ERROR) && self.diagnostics.error_count() == errors {
            self.check_returns(id, body);
        }
        self.body = outer;
    }
}
