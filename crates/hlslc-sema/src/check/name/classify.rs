//! Answers the parser's question about a name, without instantiating anything.

use hlslc_base::{Interner, Symbol};
use hlslc_syntax::ast::{Ast, DeclId, DeclKind, Segment, TypeExprKind};
use hlslc_syntax::{NameClass, NameLookup, names};

use super::{Builtin, Callee, Entity, ScopeId, Scopes, Want};
use crate::Intrinsic;
use crate::check::template::Templates;

pub(in crate::check) struct Classifier<'a> {
    pub scopes: &'a Scopes,
    pub templates: &'a Templates,
}

impl NameLookup for Classifier<'_> {
    fn classify(&self, ast: &Ast, names: &Interner, global: bool, path: &[Segment]) -> NameClass {
        let filter = |index: usize| if index + 1 == path.len() { Want::Anything } else { Want::Scope }.filter();
        let start = if global { ScopeId::GLOBAL } else { self.scopes.open_namespace };
        let mut found = self.scopes.find(names, start, path[0].name.symbol, filter(0));
        for (index, segment) in path.iter().enumerate().skip(1) {
            let name = segment.name.symbol;
            let scope = match found {
                Some(Entity::Namespace(scope)) => Some(scope),
                Some(Entity::Type(ty)) => self.scopes.of_type.get(&ty.ty).copied(),
                Some(Entity::Template(id)) if index + 1 == path.len() => {
                    let mut classes =
                        self.templates[id].declarations().filter_map(|each| member_class(ast, each, name));
                    return classes.next().unwrap_or(NameClass::Unknown);
                }
                _ => None,
            };
            found = scope.and_then(|scope| self.scopes.member(scope, name, filter(index)));
            if found.is_none() && path[index - 1].name.symbol == names::VK {
                found = self.scopes.vulkan_builtin(names.text(name)).map(Entity::Builtin);
            }
        }
        found.map_or(NameClass::Unknown, |entity| self.class_of(ast, entity))
    }
}

impl Classifier<'_> {
    fn class_of(&self, ast: &Ast, entity: Entity) -> NameClass {
        match entity {
            Entity::Builtin(Builtin::Type(ty)) if ty.is_template() => NameClass::TypeTemplate,
            Entity::Type(_) | Entity::Builtin(Builtin::Type(_)) => NameClass::Type,
            Entity::Namespace(_) | Entity::Builtin(Builtin::VulkanNamespace) => NameClass::Namespace,
            Entity::Template(id) => template_class(ast, self.templates[id].primary.declaration),
            Entity::Overloads(id)
                if self.scopes.overloads[id].iter().any(|each| matches!(each, Callee::Template(_))) =>
            {
                NameClass::ValueTemplate
            }
            Entity::Builtin(Builtin::Function(Intrinsic::VkRawBufferLoad | Intrinsic::VkRawBufferStore)) => {
                NameClass::ValueTemplate
            }
            _ => NameClass::Value,
        }
    }
}

fn template_class(ast: &Ast, declaration: DeclId) -> NameClass {
    match ast[declaration].kind {
        DeclKind::Struct(_) | DeclKind::Typedef { .. } => NameClass::TypeTemplate,
        _ => NameClass::ValueTemplate,
    }
}

/// What `name` is in a struct as it is written.
fn member_class(ast: &Ast, structure: DeclId, name: Symbol) -> Option<NameClass> {
    let DeclKind::Struct(structure) = ast[structure].kind else { return None };
    ast[structure.members?].iter().find_map(|&member| declared_class(ast, member, name))
}

fn declared_class(ast: &Ast, declaration: DeclId, name: Symbol) -> Option<NameClass> {
    let is_last = |path| ast.split_path(path).0.name.symbol == name;
    match ast[declaration].kind {
        DeclKind::Typedef { declarators, .. } => {
            ast[declarators].iter().any(|each| each.name.symbol == name).then_some(NameClass::Type)
        }
        DeclKind::Variables { declarators, .. } if ast[declarators].iter().any(|each| each.name.symbol == name) => {
            Some(NameClass::Value)
        }
        DeclKind::Variables { ty, .. } => match ast[ty].kind {
            TypeExprKind::Defined(inner) => declared_class(ast, inner, name),
            _ => None,
        },
        DeclKind::Function(function) => is_last(ast[function].path).then_some(NameClass::Value),
        DeclKind::Several(all) => ast[all].iter().find_map(|&each| declared_class(ast, each, name)),
        DeclKind::Struct(structure) => is_last(structure.path?).then_some(NameClass::Type),
        DeclKind::Enum(definition) => (definition.name?.symbol == name).then_some(NameClass::Type),
        DeclKind::Template { declaration, .. } => {
            declared_class(ast, declaration, name).map(|_| template_class(ast, declaration))
        }
        _ => None,
    }
}
