//! Looking names up, and adding them.

use hlslc_base::{Diagnostic, Span, Symbol};
use hlslc_syntax::ast::{Name, Path, Segment};
use hlslc_syntax::names;
use smallvec::SmallVec;

use super::{Builtin, Callee, Entity, ScopeId, ScopeKind};
use crate::check::Checker;
use crate::check::editor::builtin_referent;
use crate::editor::Role;
use crate::{Namespace, Type};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::check) enum Want {
    Anything,
    /// A type or a namespace. Values of the same name do not hide these.
    Scope,
}

impl Want {
    pub(in crate::check) fn filter(self) -> fn(Entity) -> bool {
        match self {
            Want::Anything => |_| true,
            Want::Scope => |entity| {
                matches!(
                    entity,
                    Entity::Type(_)
                        | Entity::Template(_)
                        | Entity::Namespace(_)
                        | Entity::Builtin(Builtin::Type(_) | Builtin::VulkanNamespace)
                )
            },
        }
    }
}

impl Checker<'_> {
    /// What the last segment names, before its arguments are applied.
    pub(in crate::check) fn resolve(&mut self, path: Path, want: Want) -> Option<Entity> {
        self.resolve_segments(path.global, &self.ast[path.segments], want)
    }

    pub(in crate::check) fn resolve_segments(
        &mut self,
        global: bool,
        segments: &[Segment],
        want: Want,
    ) -> Option<Entity> {
        let (last, qualifiers) = segments.split_last()?;
        let symbol = last.name.symbol;
        let text = self.text(symbol);
        let Some(qualifier) = qualifiers.last() else {
            let start = if global { ScopeId::GLOBAL } else { self.scope };
            self.record(|checker| checker.record_name(start, last.name, want));
            return self
                .scopes
                .find(self.names, start, symbol, want.filter())
                .or_else(|| self.undeclared(last.name, want));
        };
        if qualifier.name.symbol == names::VK
            && let Some(builtin) = self.scopes.vulkan_builtin(text)
        {
            self.record(|checker| checker.mention(last.name, builtin_referent(builtin), Role::Use));
            return Some(Entity::Builtin(builtin));
        }
        let scope = self.qualifier_scope(global, qualifiers)?;
        self.record(|checker| checker.record_qualified(scope, qualifiers, last.name, want));
        self.scopes.member(scope, symbol, want.filter()).or_else(|| {
            self.no_member(last.name, self.text(qualifier.name.symbol), Some(scope), &[]);
            None
        })
    }

    /// The scope that `segments` name, when `::` follows them.
    pub(in crate::check) fn qualifier_scope(&mut self, global: bool, segments: &[Segment]) -> Option<ScopeId> {
        let Some(last) = segments.last() else { return Some(ScopeId::GLOBAL) };
        let ty = match self.resolve_segments(global, segments, Want::Scope)? {
            Entity::Namespace(scope) => return Some(scope),
            Entity::Builtin(Builtin::VulkanNamespace) => {
                return Some(self.scopes.add(ScopeKind::Block, ScopeId::GLOBAL));
            }
            entity => self.entity_type(entity, last).ty,
        };
        self.instantiate_if_needed(ty);
        match self.program[ty] {
            Type::Struct(id) => Some(self.scopes.of_struct[id]),
            Type::Enum(id) => Some(self.scopes.of_enum[id]),
            Type::Object(crate::Object::Hit) => Some(self.scopes.of_type[&ty]),
            Type::Error => None,
            _ => self.refuse(last.name.span, format!("'{}' has no members that '::' can name", self.type_name(ty))),
        }
    }

    /// The scope that a declaration with this name goes in: the one that qualifies it, or the current one.
    pub(in crate::check) fn home_of(&mut self, path: Path) -> Option<ScopeId> {
        match self.ast.split_path(path).1 {
            [] if !path.global => Some(self.declaring_scope()),
            qualifiers => self.qualifier_scope(path.global, qualifiers),
        }
    }

    pub(in crate::check) fn declaring_scope(&self) -> ScopeId {
        let mut scopes = self.scopes.outward(self.scope);
        scopes.find(|&scope| self.scopes.kind(scope) != ScopeKind::Template).unwrap_or(ScopeId::GLOBAL)
    }

    /// Adds the functions called `name` that a namespace has or imports.
    pub(in crate::check) fn gather_overloads(&self, scope: ScopeId, name: Symbol, found: &mut SmallVec<[Callee; 8]>) {
        for scope in self.scopes.with_imports(scope) {
            // An argument's namespace is usually the one that was searched first.
            if let Some(Entity::Overloads(id)) = self.scopes.own(scope, name)
                && !found.starts_with(&self.scopes.overloads[id])
            {
                let known = found.len();
                for &callee in &self.scopes.overloads[id] {
                    if !found[..known].contains(&callee) {
                        found.push(callee);
                    }
                }
            }
        }
    }

    /// Adds a name to `scope`, reporting a clash.
    pub(in crate::check) fn define(&mut self, scope: ScopeId, name: Name, entity: Entity) {
        if name.symbol == names::EMPTY {
            return;
        }
        self.check_effect_keyword(name);
        self.record(|checker| checker.record_definition(scope, name, entity));
        let Some(earlier) = self.scopes.insert(scope, name.symbol, entity) else { return };
        let is_value = |entity| !Want::Scope.filter()(entity);
        let is_tag = |entity| matches!(entity, Entity::Type(ty) if self.scopes.of_type.contains_key(&ty.ty));
        match (earlier, entity) {
            (Entity::Type(a), Entity::Type(b)) if a.ty == b.ty => {}
            _ if is_tag(earlier) && is_value(entity) => self.scopes.hide_type(scope, name.symbol, earlier),
            _ if is_tag(entity) && is_value(earlier) => {
                self.scopes.insert(scope, name.symbol, earlier);
                self.scopes.hide_type(scope, name.symbol, entity);
            }
            _ => self.report_redefinition(name, self.entity_span(earlier)),
        }
    }

    pub(in crate::check) fn report_redefinition(&mut self, name: Name, earlier: Span) {
        let mut error = Diagnostic::error(name.span, format!("redefinition of '{}'", self.text(name.symbol)));
        if !earlier.is_none() {
            error = error.with_note(earlier, "the earlier definition is here");
        }
        self.diagnostics.report(error);
    }

    fn entity_span(&self, entity: Entity) -> Span {
        match entity {
            Entity::Variable(id) => self.program[id].span,
            Entity::Field { owner, part } => self.program[self.field_of(owner, part)].span,
            Entity::Template(id) => self.tables.templates[id].name.span,
            _ => Span::NONE,
        }
    }

    pub(in crate::check) fn open_namespace(&mut self, name: Option<Name>) {
        let symbol = name.map_or(names::EMPTY, |name| name.symbol);
        if let Some(Entity::Namespace(scope)) = self.scopes.own(self.scope, symbol)
            && self.scopes.parent(scope) == Some(self.scope)
        {
            self.record(|checker| {
                name.into_iter().for_each(|name| checker.record_redeclaration(checker.scope, name, false))
            });
            self.scopes.open_namespace = scope;
            return;
        }
        let parent = self.scopes.namespace_of(self.scope);
        let id = name.map(|_| self.program.namespaces.push(Namespace { name: symbol, parent }));
        let scope = self.scopes.add(ScopeKind::Namespace(id), self.scope);
        match name {
            Some(name) => self.define(self.scope, name, Entity::Namespace(scope)),
            None => {
                self.scopes.insert(self.scope, symbol, Entity::Namespace(scope));
                self.scopes.import(self.scope, scope);
            }
        }
        self.scopes.open_namespace = scope;
    }

    pub(in crate::check) fn close_namespace(&mut self) {
        self.scopes.open_namespace = self.scopes.parent(self.scope).unwrap_or(ScopeId::GLOBAL);
    }

    pub(in crate::check) fn resolve_namespace(&mut self, path: Path) -> Option<ScopeId> {
        self.qualifier_scope(path.global, &self.ast[path.segments])
    }

    /// `using a::b;`
    pub(in crate::check) fn use_name(&mut self, path: Path) {
        let name = self.ast.split_path(path).0.name;
        let entity = self.resolve(path, Want::Anything);
        self.record(|checker| checker.record_import(name));
        match entity {
            Some(Entity::Overloads(id)) => {
                for callee in self.scopes.overloads[id].clone() {
                    self.add_overload(self.scope, name, callee);
                }
            }
            Some(entity) => _ = self.scopes.insert(self.scope, name.symbol, entity),
            None => {}
        }
    }

    pub(in crate::check) fn add_overload(&mut self, scope: ScopeId, name: Name, callee: Callee) {
        match self.scopes.own(scope, name.symbol) {
            Some(Entity::Overloads(id)) if self.scopes.overloads[id].contains(&callee) => {}
            Some(Entity::Overloads(id)) => self.scopes.overloads[id].push(callee),
            _ => {
                let id = self.scopes.overloads.push(smallvec::smallvec![callee]);
                self.define(scope, name, Entity::Overloads(id));
            }
        }
    }

    /// The functions called `name` that `scope` itself declares.
    pub(in crate::check) fn own_overloads(&self, scope: ScopeId, name: Symbol) -> SmallVec<[Callee; 2]> {
        match self.scopes.own(scope, name) {
            Some(Entity::Overloads(id)) => self.scopes.overloads[id].clone(),
            _ => SmallVec::new(),
        }
    }

    /// `name`, behind the namespaces and structs that `scope` lies in.
    pub(in crate::check) fn full_name(&self, scope: ScopeId, name: Symbol) -> String {
        match self.scopes.enclosing_struct(scope) {
            Some(id) => format!("{}::{}", self.program[id].name, self.text(name)),
            None => self.program.qualified_name(self.names, self.scopes.namespace_of(scope), name),
        }
    }
}
