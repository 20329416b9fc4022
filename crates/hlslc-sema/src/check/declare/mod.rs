//! Declarations, at any scope.

mod annotations;
mod attribute_rules;
mod boundaries;
mod functions;
mod placement;
mod rules;
mod structs;
mod variables;

pub(super) use attribute_rules::Subject;
pub(super) use functions::FunctionSource;
use hlslc_syntax::ast::{self, DeclId, DeclKind};
pub(super) use structs::MAX_NESTING;
pub(super) use variables::Redeclaration;

use super::Checker;
use super::name::Entity;
use crate::{Buffer, BufferId, Global, StmtId, StructId, Ty};

/// Where a declaration stands, which decides what its variables are.
pub(super) enum Site<'s> {
    Global,
    Buffer(BufferId),
    Member(StructId),
    /// Each variable adds a statement.
    Local(&'s mut Vec<StmtId>),
}

impl Checker<'_> {
    pub(super) fn declaration(&mut self, id: DeclId, site: &mut Site<'_>) {
        self.record(|checker| checker.record_extent(id));
        let declaration = &self.ast[id];
        match declaration.kind {
            DeclKind::Variables { ty, declarators } => self.variables(ty, declarators, declaration.attributes, site),
            DeclKind::Typedef { ty, declarators } => {
                let ty = self.declared_type(ty);
                for declarator in &self.ast[declarators] {
                    let ty = self.array_of(ty, declarator.dimensions, declarator.name.span);
                    if self.dialect().has_strict_declarations()
                        && matches!(self.program[ty.ty], crate::Type::Array { len: None, .. })
                    {
                        self.error(declarator.name.span, "a typedef of an array needs a length");
                    }
                    self.refuse_semantic(declarator, "a typedef");
                    self.name_if_unnamed(ty.ty, declarator.name.symbol);
                    self.define(self.scope, declarator.name, Entity::Type(ty));
                }
            }
            DeclKind::Function(function) => self.function(function, declaration.attributes),
            DeclKind::Several(all) => self.ast[all].iter().for_each(|&each| self.declaration(each, site)),
            DeclKind::Struct(_) | DeclKind::Enum(_) => _ = self.defined_type(id),
            DeclKind::Buffer(buffer) => self.buffer(buffer, declaration, site),
            DeclKind::Template { parameters, declaration } => self.template(parameters, declaration),
            DeclKind::UsingNamespace(path) => {
                if let Some(namespace) = self.resolve_namespace(path) {
                    self.scopes.import(self.scope, namespace);
                }
            }
            DeclKind::Using(path) => self.use_name(path),
            DeclKind::NamespaceAlias { name, target } => {
                if let Some(namespace) = self.resolve_namespace(target) {
                    self.define(self.scope, name, Entity::Namespace(namespace));
                }
            }
            DeclKind::StaticAssert { condition, message } => {
                let condition = self.expression(condition);
                let condition = self.convert(condition, Ty::BOOL);
                if self
                    .require_constant(condition, "the condition of a static assertion")
                    .is_some_and(|c| c.as_integer() == 0)
                {
                    let reason = message.map_or(String::new(), |message| format!(": {}", self.text(message)));
                    self.error(declaration.span, format!("static assertion failed{reason}"));
                }
            }
            DeclKind::Technique(contents) => {
                self.ast[contents].iter().for_each(|each| self.effect_annotation(each.kind))
            }
            DeclKind::Empty => {}
        }
    }

    fn buffer(&mut self, buffer: ast::Buffer, declaration: &ast::Decl, site: &Site<'_>) {
        if matches!(site, Site::Member(_) | Site::Local(_)) {
            return self.error(buffer.name.span, "a cbuffer or tbuffer must be declared outside functions and structs");
        }
        let attributes = self.attributes(declaration.attributes);
        self.check_attributes(attributes, Subject::Buffer);
        let annotations = self.annotations(buffer.annotations);
        let id = self.program.buffers.push(Buffer {
            name: buffer.name.symbol,
            span: buffer.name.span,
            is_texture_buffer: buffer.is_texture_buffer,
            attributes,
            annotations,
            members: Vec::new(),
        });
        self.program.globals.push(Global::Buffer(id));
        for &member in &self.ast[buffer.members] {
            self.declaration(member, &mut Site::Buffer(id));
        }
        self.check_buffer_placement(id);
    }
}
