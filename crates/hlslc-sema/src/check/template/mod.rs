//! Templates. Each is kept as it was written, and checked anew for every set of arguments.

mod arguments;
mod deduction;
mod instances;
mod sketches;

use hlslc_base::{HashMap, IndexVec, List, define_index};
use hlslc_syntax::ast::{self, DeclId, DeclKind, Name, Path, TemplateArgument, TemplateParameter, TypeExprKind};
use smallvec::SmallVec;

use super::Checker;
use super::name::{Callee, Entity, ScopeId, ScopeKind, Want};
use crate::{FunctionId, Qualified, StructId, Ty, VariableId};

define_index! { pub(super) struct TemplateId; }

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Argument {
    Type(Qualified),
    Value(Ty, i64),
    Template(TemplateId),
}

type ArgumentList = SmallVec<[Argument; 3]>;

/// `template <parameters> declaration`.
#[derive(Clone, Copy)]
pub(super) struct Written {
    pub parameters: List<TemplateParameter>,
    pub declaration: DeclId,
    /// What the declaration sees, beyond its parameters.
    scope: ScopeId,
}

#[derive(Clone)]
pub(super) struct Template {
    pub name: Name,
    pub home: ScopeId,
    /// The definition, or until there is one, the first declaration.
    pub primary: Written,
    /// The first declaration, which may be the one with the defaults.
    first: Written,
    /// Partial and full, of a struct or a variable.
    specializations: Vec<Written>,
    /// Members that are defined outside the struct.
    members: Vec<Written>,
    structs: Vec<StructId>,
    /// The functions and templates that existed when it was defined.
    horizon: (FunctionId, TemplateId),
}

#[derive(Clone, Copy)]
enum Instance {
    Type(Qualified),
    Function(FunctionId),
    Variable(VariableId),
    /// The function's signature has no meaning with these arguments.
    Invalid,
}

#[derive(Clone)]
struct StructOrigin {
    template: TemplateId,
    arguments: ArgumentList,
    is_started: bool,
}

#[derive(Clone, Default)]
pub(super) struct Templates {
    templates: IndexVec<TemplateId, Template>,
    instances: HashMap<(TemplateId, ArgumentList), Instance>,
    struct_origins: HashMap<StructId, StructOrigin>,
    function_origins: HashMap<FunctionId, (TemplateId, ArgumentList)>,
    replaces_definition: bool,
    passed_limit: bool,
    /// The template that each scope of arguments belongs to.
    scope_origins: HashMap<ScopeId, TemplateId>,
}

impl std::ops::Index<TemplateId> for Templates {
    type Output = Template;

    fn index(&self, id: TemplateId) -> &Template {
        &self.templates[id]
    }
}

impl Template {
    pub(super) fn declarations(&self) -> impl Iterator<Item = DeclId> {
        std::iter::once(&self.primary).chain(&self.specializations).map(|written| written.declaration)
    }
}

impl Checker<'_> {
    pub(super) fn template(&mut self, parameters: List<TemplateParameter>, declaration: DeclId) {
        let span = self.ast[declaration].span;
        if !self.dialect().has_templates() {
            return self.error(span, "templates need HLSL 2021");
        }
        let written = Written { parameters, declaration, scope: self.scope };
        let Some((name, path)) = self.declared_name(declaration) else {
            return self.error(span, "this cannot be a template");
        };
        let segments = path.map_or(&[][..], |path| &self.ast[path.segments]);
        let qualifiers = &segments[..segments.len().saturating_sub(1)];
        if let Some(owner) = qualifiers.iter().position(|segment| segment.arguments.is_some())
            && self.scopes.kind(self.scope) != ScopeKind::Template
        {
            return self.member_of_template(written, path, owner);
        }
        let Some(home) = path.map_or(Some(self.declaring_scope()), |path| self.home_of(path)) else { return };
        let written =
            Written { scope: if qualifiers.is_empty() { self.scope } else { self.scope_inside(home) }, ..written };
        let is_specialization = parameters.is_empty() || segments.last().is_some_and(|last| last.arguments.is_some());
        match (self.ast[declaration].kind, self.scopes.own(home, name.symbol)) {
            (DeclKind::Function(function), _) if is_specialization => self.specialize_function(written, function, home),
            (DeclKind::Function(function), _) => self.function_template(written, function, name, home),
            (_, Some(Entity::Template(id))) if is_specialization => {
                self.tables.templates.templates[id].specializations.push(written)
            }
            _ if is_specialization => self.error(name.span, format!("'{}' is not a template", self.text(name.symbol))),
            (DeclKind::Struct(_), Some(Entity::Template(id))) => self.redeclare_template(id, written, name),
            _ => {
                let id = self.new_template(written, name, home);
                self.define(home, name, Entity::Template(id));
            }
        }
        self.record(|checker| checker.record_template(home, name, declaration));
    }

    /// The name that a declaration gives, and its whole path if it may have more.
    fn declared_name(&self, declaration: DeclId) -> Option<(Name, Option<Path>)> {
        let path = match self.ast[declaration].kind {
            DeclKind::Function(function) => self.ast[function].path,
            DeclKind::Struct(structure) => structure.path?,
            DeclKind::Template { declaration, .. } => return self.declared_name(declaration),
            DeclKind::Variables { declarators, .. } | DeclKind::Typedef { declarators, .. } => {
                let [declarator] = self.ast[declarators] else { return None };
                return Some((declarator.name, declarator.path));
            }
            _ => return None,
        };
        Some((self.ast.split_path(path).0.name, Some(path)))
    }

    fn new_template(&mut self, written: Written, name: Name, home: ScopeId) -> TemplateId {
        let horizon = self.horizon();
        self.tables.templates.templates.push(Template {
            name,
            home,
            primary: written,
            first: written,
            specializations: Vec::new(),
            members: Vec::new(),
            structs: Vec::new(),
            horizon,
        })
    }

    fn horizon(&self) -> (FunctionId, TemplateId) {
        (self.program.functions.next_id(), self.tables.templates.templates.next_id())
    }

    pub(super) fn is_definition(&self, declaration: DeclId) -> bool {
        match self.ast[declaration].kind {
            DeclKind::Struct(structure) => structure.members.is_some(),
            DeclKind::Function(function) => self.ast[function].body.is_some(),
            _ => true,
        }
    }

    fn redeclare_template(&mut self, id: TemplateId, written: Written, name: Name) {
        let template = &self.tables.templates[id];
        match (self.is_definition(template.primary.declaration), self.is_definition(written.declaration)) {
            (true, true) => self.report_redefinition(name, template.name.span),
            (false, true) => {
                let horizon = self.horizon();
                let template = &mut self.tables.templates.templates[id];
                (template.primary, template.horizon) = (written, horizon);
            }
            (_, false) => {}
        }
    }

    fn function_template(&mut self, written: Written, function: ast::FunctionId, name: Name, home: ScopeId) {
        let earlier = self.own_overloads(home, name.symbol).into_iter().find_map(|callee| match callee {
            Callee::Template(id) => {
                self.is_written_alike(self.tables.templates[id].primary, written, function).then_some(id)
            }
            Callee::Function(_) => None,
        });
        match earlier {
            Some(id) => self.redeclare_template(id, written, name),
            None => {
                let id = self.new_template(written, name, home);
                self.add_overload(home, name, Callee::Template(id));
            }
        }
    }

    /// Whether one of two function templates declares what the other defines.
    fn is_written_alike(&self, earlier: Written, later: Written, function: ast::FunctionId) -> bool {
        let DeclKind::Function(other) = self.ast[earlier.declaration].kind else { return false };
        let (a, b) = (&self.ast[other], &self.ast[function]);
        let same = |a: &ast::Parameter, b: &ast::Parameter| self.is_type_written_alike((earlier, a.ty), (later, b.ty));
        (a.body.is_none() || b.body.is_none())
            && (earlier.parameters.len(), a.parameters.len(), a.is_const)
                == (later.parameters.len(), b.parameters.len(), b.is_const)
            && self.ast[a.parameters].iter().zip(&self.ast[b.parameters]).all(|(a, b)| same(a, b))
    }

    fn is_type_written_alike(&self, a: (Written, ast::TypeExprId), b: (Written, ast::TypeExprId)) -> bool {
        let (TypeExprKind::Named(left), TypeExprKind::Named(right)) = (self.ast[a.1].kind, self.ast[b.1].kind) else {
            return std::mem::discriminant(&self.ast[a.1].kind) == std::mem::discriminant(&self.ast[b.1].kind);
        };
        let (left, right) = (self.ast.split_path(left).0, self.ast.split_path(right).0);
        let key = |written: Written, name: Name| self.parameter_index(written, name.symbol).ok_or(name.symbol);
        let arguments = |segment: &ast::Segment| &self.ast[segment.arguments.unwrap_or_default()];
        key(a.0, left.name) == key(b.0, right.name)
            && arguments(left).len() == arguments(right).len()
            && arguments(left).iter().zip(arguments(right)).all(|pair| match pair {
                (&TemplateArgument::Type(left), &TemplateArgument::Type(right)) => {
                    self.is_type_written_alike((a.0, left), (b.0, right))
                }
                (&TemplateArgument::Value(left), &TemplateArgument::Value(right)) => {
                    match (self.ast[left].kind, self.ast[right].kind) {
                        (ast::ExprKind::Integer { value: left, .. }, ast::ExprKind::Integer { value: right, .. }) => {
                            left == right
                        }
                        (left, right) => std::mem::discriminant(&left) == std::mem::discriminant(&right),
                    }
                }
                _ => false,
            })
    }

    /// `template <class T> void S<T>::f() {}`, where `S` is the segment at `owner`.
    fn member_of_template(&mut self, written: Written, path: Option<Path>, owner: usize) {
        let Some(path) = path else { return };
        let segments = &self.ast[path.segments];
        match self.resolve_segments(path.global, &segments[..=owner], Want::Scope) {
            Some(Entity::Template(id)) => {
                self.tables.templates.templates[id].members.push(written);
                for instance in self.tables.templates[id].structs.clone() {
                    self.define_member(instance, written);
                }
                // A full specialisation of one member defines it for that instance, which must exist first.
                if written.parameters.is_empty() {
                    self.qualifier_scope(path.global, &segments[..=owner]);
                }
            }
            Some(_) => self.error(segments[owner].name.span, "this is not a template"),
            None => {}
        }
    }

    pub(super) fn is_in_template(&self) -> bool {
        self.body.function.is_some_and(|function| self.program[function].is_template_instance)
    }

    /// A template's body is checked last, yet it sees only the functions that came before it.
    pub(super) fn drop_later_functions(&self, callees: &mut SmallVec<[Callee; 8]>) {
        let templates = &self.tables.templates;
        let origin = || self.scopes.outward(self.scope).filter_map(|scope| templates.scope_origins.get(&scope)).last();
        let Some(&id) = self.is_in_template().then(origin).flatten() else { return };
        let is_earlier = |callee: &Callee| match *callee {
            Callee::Function(function) => function < templates[id].horizon.0,
            Callee::Template(template) => template <= templates[id].horizon.1,
        };
        if callees.iter().any(is_earlier) {
            callees.retain(|callee| is_earlier(callee));
        }
    }
}
