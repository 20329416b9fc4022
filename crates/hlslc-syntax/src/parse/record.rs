//! Declarations that hold others: structs, enums and constant buffers.

use hlslc_base::List;

use super::Cursor;
use super::annotation::Attributes;
use super::declaration::Context;
use super::path::Role;
use crate::ast::{
    Buffer, DeclId, DeclKind, Enum, Enumerator, FunctionId, Struct, StructKeyword, TypeExprId, TypeExprKind,
};
use crate::token::Kind;
use crate::{NameClass, names};

/// A method's body, which waits for the end of its struct because it may use any member.
pub(super) struct DeferredBody {
    function: FunctionId,
    position: usize,
    pub(super) template_parameters: List<crate::ast::TemplateParameter>,
}

impl Cursor<'_> {
    /// `struct S { ... }`, `struct S;`, or just the name `struct S`. A definition takes over `attributes`, unless
    /// variables follow it.
    pub(super) fn struct_specifier(&mut self, attributes: &mut Attributes) -> TypeExprKind {
        let first = self.bump();
        let keyword = match first.symbol {
            names::STRUCT => StructKeyword::Struct,
            names::CLASS => StructKeyword::Class,
            _ => StructKeyword::Interface,
        };
        let mut own_attributes = Attributes::new();
        self.attributes(&mut own_attributes);
        let path = (!matches!(self.token.kind, Kind::OpenBrace | Kind::Colon)).then(|| self.path(Role::Type));
        self.eat_word(names::FINAL);
        let mut name = None;
        if let Some(path) = path {
            if !matches!(self.token.kind, Kind::OpenBrace | Kind::Colon | Kind::Semicolon) {
                return TypeExprKind::Named(path);
            }
            let own = *name.insert(self.ast.split_path(path).0.name);
            if self.scopes.class(own.symbol) != Some(NameClass::TypeTemplate) {
                self.scopes.declare(own, NameClass::Type);
            }
        }
        let mark = self.scopes.mark();
        let bases = self.bases();
        let members = if self.at(Kind::OpenBrace) {
            let outer = std::mem::take(&mut self.deferred);
            let members = self.members(Context::Member);
            if let Some(name) = name {
                self.scopes.record_members(name.symbol, mark);
            }
            let bodies = std::mem::replace(&mut self.deferred, outer);
            self.deferred_bodies(bodies);
            Some(members)
        } else {
            if !bases.is_empty() {
                self.expected("'{'");
            }
            None
        };
        self.scopes.leave(mark);
        if self.at(Kind::Semicolon) {
            own_attributes.insert_many(0, attributes.drain(..));
        }
        let kind = DeclKind::Struct(Struct { keyword, path, bases, members });
        TypeExprKind::Defined(self.add_declaration(kind, &own_attributes, first.span))
    }

    fn bases(&mut self) -> List<TypeExprId> {
        let mut bases = Vec::new();
        let mut more = self.eat(Kind::Colon);
        while more {
            if names::is_reserved(self.token.symbol) {
                let word = self.bump();
                self.error(word.span, format!("{} is a reserved keyword in HLSL", self.describe(word)));
            }
            let base = self.specifier(&mut Attributes::new());
            if let TypeExprKind::Named(path) = self.ast[base].kind {
                self.open_scope(path);
            }
            bases.push(base);
            more = self.eat(Kind::Comma);
        }
        self.ast.list(&bases)
    }

    /// The declarations in the braces at hand.
    fn members(&mut self, context: Context) -> List<DeclId> {
        self.recovering = false;
        let mut members = Vec::new();
        self.bracketed(Kind::CloseBrace, |this| {
            while !matches!(this.token.kind, Kind::CloseBrace | Kind::End) {
                if names::is_reserved(this.token.symbol) && this.peek(1).kind == Kind::Colon {
                    let word = this.bump();
                    this.error(word.span, format!("{} is a reserved keyword in HLSL", this.describe(word)));
                    this.bump();
                } else {
                    members.push(this.declaration(context));
                }
            }
        });
        self.ast.list(&members)
    }

    pub(super) fn defer_body(&mut self, function: FunctionId) {
        self.deferred.push(DeferredBody { function, position: self.position, template_parameters: List::EMPTY });
        self.skip_group();
        self.recovering = false;
    }

    fn deferred_bodies(&mut self, bodies: Vec<DeferredBody>) {
        let (resume, start) = (self.position, self.ast.lengths());
        for DeferredBody { function, position, template_parameters } in bodies {
            if self.halted {
                return;
            }
            self.go_to(position);
            self.scoped(|this| {
                for &parameter in &this.ast[template_parameters] {
                    this.scopes.declare(parameter.name, super::template::class_of(parameter.kind));
                }
                for parameter in &this.ast[this.ast[function].parameters] {
                    this.scopes.declare(parameter.declarator.name, NameClass::Value);
                }
                this.ast.functions[function].body = Some(this.statement());
            });
        }
        self.bodies = Some((start, self.ast.lengths()));
        if !self.halted {
            self.go_to(resume);
        }
    }

    pub(super) fn enum_specifier(&mut self, attributes: &mut Attributes) -> TypeExprKind {
        let start = self.bump().span;
        self.require(self.dialect.has_enums(), start, "enums", 2017);
        let scoped = self.eat_word(names::CLASS) || self.eat_word(names::STRUCT);
        let mut own_attributes = Attributes::new();
        self.attributes(&mut own_attributes);
        let has_width = self.peek(1).kind == Kind::Colon && self.peek(2).kind == Kind::Number;
        if self.at_path()
            && (has_width || !matches!(self.peek(1).kind, Kind::OpenBrace | Kind::Colon | Kind::Semicolon))
        {
            return TypeExprKind::Named(self.path(Role::Type));
        }
        let name = (!matches!(self.token.kind, Kind::OpenBrace | Kind::Colon)).then(|| self.name());
        if let Some(name) = name {
            self.scopes.declare(name, NameClass::Type);
        }
        let underlying = self.eat(Kind::Colon).then(|| self.specifier(&mut Attributes::new()));
        let mark = self.scopes.mark();
        let enumerators = self.at(Kind::OpenBrace).then(|| self.bracketed(Kind::CloseBrace, Self::enumerators));
        if let Some(name) = name {
            self.scopes.record_members(name.symbol, mark);
        }
        if scoped {
            self.scopes.leave(mark);
        }
        if self.at(Kind::Semicolon) {
            own_attributes.insert_many(0, attributes.drain(..));
        }
        let kind = DeclKind::Enum(Enum { name, scoped, underlying, enumerators });
        TypeExprKind::Defined(self.add_declaration(kind, &own_attributes, start))
    }

    fn enumerators(&mut self) -> List<Enumerator> {
        let mut enumerators = Vec::new();
        while !self.at(Kind::CloseBrace) {
            let name = self.name();
            enumerators.push(Enumerator { name, value: self.eat(Kind::Equal).then(|| self.element()) });
            self.scopes.declare(name, NameClass::Value);
            if !self.eat(Kind::Comma) {
                break;
            }
        }
        self.ast.list(&enumerators)
    }

    pub(super) fn buffer(&mut self) -> DeclKind {
        let is_texture_buffer = self.bump().symbol == names::TBUFFER;
        let name = self.name();
        let annotations = self.annotations(false);
        if !self.at(Kind::OpenBrace) {
            self.expected("'{'");
            self.semicolon();
            return DeclKind::Empty;
        }
        DeclKind::Buffer(Buffer { is_texture_buffer, name, annotations, members: self.members(Context::Global) })
    }
}
