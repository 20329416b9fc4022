//! Declarations of variables, functions and aliases.

use hlslc_base::{List, Span, Symbol};
use smallvec::SmallVec;

use super::Cursor;
use super::annotation::Attributes;
use super::path::Role;
use crate::ast::{
    Decl, DeclId, DeclKind, Declarator, Function, FunctionId, Name, Parameter, Path, TypeExprId, TypeExprKind,
};
use crate::token::Kind;
use crate::{NameClass, names};

/// Where a declaration stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Context {
    Global,
    Member,
    Local,
    Parameter,
}

impl Cursor<'_> {
    pub(super) fn declaration(&mut self, context: Context) -> DeclId {
        self.declaration_with(context, Attributes::new())
    }

    /// A declaration to which `attributes` belong, as well as its own.
    pub(super) fn declaration_with(&mut self, context: Context, mut attributes: Attributes) -> DeclId {
        let (start, position) = (self.token.span, self.position);
        self.attributes(&mut attributes);
        let has_effects = self.dialect.checks_effects() && context == Context::Global;
        if has_effects
            && matches!(self.token.symbol, names::SINGLE | names::SHARED)
            && matches!(self.peek(1).symbol, names::CBUFFER | names::TBUFFER)
            && self.classify_ahead(self.position).0 != NameClass::Type
        {
            self.bump();
        }
        let word = self.token.symbol;
        let kind = match word {
            _ if has_effects && self.at_technique() => self.technique(),
            _ if self.eat(Kind::Semicolon) => DeclKind::Empty,
            names::TEMPLATE => return self.nested(|this| this.template(context, attributes)),
            names::CBUFFER | names::TBUFFER => self.nested(Self::buffer),
            names::USING => self.using(),
            names::NAMESPACE => self.namespace_alias(),
            _ if self.is_static_assert(word) => self.static_assert(),
            names::TECHNIQUE | names::TECHNIQUE_CAPITAL | names::TECHNIQUE10 | names::TECHNIQUE11
                if context == Context::Global && self.classify_ahead(self.position).0 == NameClass::Unknown =>
            {
                self.skip_effect_block("technique");
                DeclKind::Empty
            }
            names::OPERATOR => self.conversion_operator(context),
            _ => {
                let is_typedef = self.eat_word(names::TYPEDEF);
                let ty = self.specifier(&mut attributes);
                let written = self.ast[ty].kind;
                match written {
                    TypeExprKind::Defined(definition) if self.at(Kind::Semicolon) && !is_typedef => {
                        if context != Context::Member
                            && matches!(self.ast[definition].kind, DeclKind::Struct(own) if own.path.is_none())
                        {
                            self.error(start, "a struct without a name needs a variable or a typedef");
                        }
                        self.semicolon();
                        return definition;
                    }
                    TypeExprKind::Error => {
                        self.semicolon();
                        DeclKind::Empty
                    }
                    _ if is_typedef || self.eat_word(names::TYPEDEF) => {
                        DeclKind::Typedef { ty, declarators: self.declarators(context, NameClass::Type) }
                    }
                    _ => self.functions_and_variables(ty, context, &attributes, start),
                }
            }
        };
        if self.position == position && context != Context::Local {
            self.bump();
        }
        self.add_declaration(kind, &attributes, start)
    }

    fn functions_and_variables(
        &mut self,
        ty: TypeExprId,
        context: Context,
        attributes: &Attributes,
        start: Span,
    ) -> DeclKind {
        let mut earlier = SmallVec::<[DeclId; 2]>::new();
        loop {
            let kind = self.function_or_variables(ty, context);
            let goes_on = self.at(Kind::Comma) && !matches!(self.previous().kind, Kind::Semicolon | Kind::CloseBrace);
            if earlier.is_empty() && !goes_on {
                return kind;
            }
            earlier.push(self.add_declaration(kind, attributes, start));
            if !goes_on {
                return DeclKind::Several(self.ast.list(&earlier));
            }
            self.bump();
        }
    }

    /// Stops at a comma that has a function on either side.
    fn function_or_variables(&mut self, ty: TypeExprId, context: Context) -> DeclKind {
        let is_plain =
            self.token.is_name() && !matches!(self.peek(1).kind, Kind::OpenParen | Kind::ColonColon | Kind::Less);
        if is_plain
            || self.is_parenthesized_declarator(self.position)
            || matches!(self.token.kind, Kind::Semicolon | Kind::Colon)
        {
            return DeclKind::Variables { ty, declarators: self.declarators(context, NameClass::Value) };
        }
        if self.at(Kind::OpenParen) && context == Context::Member {
            self.lose_track(self.ast[ty].span, "a method needs a return type and a name; HLSL has no constructors");
        }
        let path = self.path(Role::Declarator);
        if self.recovering {
            self.semicolon();
            return DeclKind::Empty;
        }
        if self.at(Kind::OpenParen) {
            return DeclKind::Function(self.function(ty, path, context));
        }
        let name = self.ast.split_path(path).0.name;
        self.scopes.declare(name, NameClass::Value);
        let qualified = self.ast.simple_name(path).is_none().then_some(path);
        let first = self.scoped(|this| {
            this.open_qualifier(path);
            this.declarator_after(name, qualified, context)
        });
        DeclKind::Variables { ty, declarators: self.more_declarators(first, context, NameClass::Value) }
    }

    /// Whether `position`, after a type, has the `(x)` of `float (x) = 1`, as macros write it.
    pub(super) fn is_parenthesized_declarator(&self, position: usize) -> bool {
        let [open, name, close, next] = [0, 1, 2, 3].map(|ahead| self.token_at(position + ahead));
        (open.kind, close.kind) == (Kind::OpenParen, Kind::CloseParen)
            && name.is_name()
            && matches!(next.kind, Kind::Equal | Kind::Semicolon | Kind::Comma | Kind::Colon | Kind::OpenBracket)
    }

    /// Any number of declarators, and the semicolon after them.
    fn declarators(&mut self, context: Context, class: NameClass) -> List<Declarator> {
        if self.eat(Kind::Semicolon) {
            return List::EMPTY;
        }
        let first = self.declarator(context, class);
        self.more_declarators(first, context, class)
    }

    fn more_declarators(&mut self, first: Declarator, context: Context, class: NameClass) -> List<Declarator> {
        let mut declarators = SmallVec::<[Declarator; 2]>::new();
        declarators.push(first);
        while self.at(Kind::Comma) {
            if class == NameClass::Value && self.peek(2).kind == Kind::OpenParen {
                return self.ast.list(&declarators);
            }
            self.bump();
            declarators.push(self.declarator(context, class));
        }
        self.semicolon();
        self.ast.list(&declarators)
    }

    pub(super) fn declarator(&mut self, context: Context, class: NameClass) -> Declarator {
        let may_be_unnamed = context == Context::Parameter || (context == Context::Member && self.at(Kind::Colon));
        let name = if self.at(Kind::OpenParen) && self.peek(2).kind == Kind::CloseParen {
            self.bracketed(Kind::CloseParen, Self::name)
        } else if may_be_unnamed && !self.at(Kind::Identifier) {
            Name { symbol: names::EMPTY, span: self.previous().span }
        } else {
            self.name()
        };
        self.scopes.declare(name, class);
        self.declarator_after(name, None, context)
    }

    fn declarator_after(&mut self, name: Name, path: Option<Path>, context: Context) -> Declarator {
        let dimensions = self.dimensions();
        let mut bit_width = None;
        if context == Context::Member && self.at(Kind::Colon) && self.at_bit_width() {
            let colon = self.bump().span;
            self.require(self.dialect.has_bit_fields(), colon, "bit-fields", 2021);
            bit_width = Some(self.element());
        }
        let annotations = self.annotations(context != Context::Parameter);
        let mut initializer = None;
        let has_states = self.previous().kind == Kind::CloseBrace;
        if !has_states && self.eat(Kind::Equal) {
            if self.dialect.checks_effects() {
                initializer = Some(self.initializer());
            } else if self.at_word(names::SAMPLER_STATE) {
                self.skip_effect_block("sampler state");
            } else if self.at_word(names::COMPILE) && self.peek(1).is_name() {
                self.ignore_effect_syntax(self.token.span, "shader");
                self.skip_until(|kind| matches!(kind, Kind::Semicolon | Kind::Comma));
            } else {
                initializer = Some(self.initializer());
            }
        }
        Declarator { name, path, dimensions, annotations, bit_width, initializer }
    }

    /// A lone name after the colon is a semantic, even if there is a constant of that name.
    fn at_bit_width(&self) -> bool {
        !self.at_annotation()
            || !matches!(
                self.peek(2).kind,
                Kind::Semicolon
                    | Kind::Comma
                    | Kind::Colon
                    | Kind::OpenParen
                    | Kind::Equal
                    | Kind::Identifier
                    | Kind::CloseBrace
                    | Kind::Less
            )
    }

    /// Lets the members of `S` be seen in the rest of the declaration of `S::name`.
    fn open_qualifier(&mut self, path: Path) {
        if path.segments.len() > 1 {
            self.open_scope(Path { segments: path.segments.truncated(path.segments.len() - 1), ..path });
        }
    }

    fn function(&mut self, return_type: TypeExprId, path: Path, context: Context) -> FunctionId {
        let name = self.ast.split_path(path).0.name;
        if context != Context::Global && self.scopes.class(name.symbol) != Some(NameClass::ValueTemplate) {
            self.scopes.declare(name, NameClass::Value);
        }
        self.scoped(|this| {
            this.open_qualifier(path);
            let parameters = this.bracketed(Kind::CloseParen, Self::parameters);
            let return_dimensions = this.dimensions();
            let is_const = this.eat_word(names::CONST);
            let annotations = this.annotations(false);
            let function =
                Function { return_type, return_dimensions, path, parameters, is_const, annotations, body: None };
            let id = this.ast.functions.push(function);
            if !this.at(Kind::OpenBrace) {
                if !this.at(Kind::Comma) {
                    this.semicolon();
                }
            } else if context == Context::Member {
                this.defer_body(id);
            } else {
                if context == Context::Local {
                    this.error(this.token.span, "a function cannot be defined inside another");
                }
                let start = this.ast.lengths();
                this.ast.functions[id].body = Some(this.statement());
                this.bodies = Some((start, this.ast.lengths()));
            }
            id
        })
    }

    fn parameters(&mut self) -> List<Parameter> {
        if self.at_word(names::VOID) && self.peek(1).kind == Kind::CloseParen {
            self.bump();
        }
        let mut parameters = SmallVec::<[Parameter; 6]>::new();
        let mut more = !self.at(Kind::CloseParen);
        while more {
            let mut attributes = Attributes::new();
            let ty = self.specifier(&mut attributes);
            let declarator = self.declarator(Context::Parameter, NameClass::Value);
            self.attributes(&mut attributes);
            parameters.push(Parameter { attributes: self.ast.list(&attributes), ty, declarator });
            more = self.eat(Kind::Comma);
        }
        self.ast.list(&parameters)
    }

    /// `operator T() ...`
    fn conversion_operator(&mut self, context: Context) -> DeclKind {
        let span = self.bump().span;
        self.require(self.dialect.has_operator_overloading(), span, "overloaded operators", 2021);
        let ty = self.specifier(&mut Attributes::new());
        if !self.at(Kind::OpenParen) {
            self.expected("'('");
            self.semicolon();
            return DeclKind::Empty;
        }
        let path = self.simple_path(Name { symbol: names::OPERATOR_CONVERSION, span });
        DeclKind::Function(self.function(ty, path, context))
    }

    fn using(&mut self) -> DeclKind {
        self.bump();
        let kind = if self.eat_word(names::NAMESPACE) {
            let path = self.path(Role::Type);
            self.open_scope(path);
            DeclKind::UsingNamespace(path)
        } else if self.peek(1).kind == Kind::Equal {
            let name = self.name();
            self.expect(Kind::Equal);
            let ty = self.abstract_type();
            self.scopes.declare(name, NameClass::Type);
            let declarator = Declarator {
                name,
                path: None,
                dimensions: List::EMPTY,
                annotations: List::EMPTY,
                bit_width: None,
                initializer: None,
            };
            DeclKind::Typedef { ty, declarators: self.ast.list(&[declarator]) }
        } else {
            let is_type = self.eat_word(names::TYPENAME);
            let path = self.path(Role::Type);
            let class = if is_type { NameClass::Type } else { self.classify(path.global, &self.ast[path.segments]) };
            self.scopes.declare(self.ast.split_path(path).0.name, class);
            DeclKind::Using(path)
        };
        self.semicolon();
        kind
    }

    fn namespace_alias(&mut self) -> DeclKind {
        let keyword = self.bump().span;
        let kind = if self.peek(1).kind == Kind::Equal {
            let name = self.name();
            self.expect(Kind::Equal);
            DeclKind::NamespaceAlias { name, target: self.path(Role::Type) }
        } else {
            self.lose_track(keyword, "a namespace can only be defined at global scope or in another namespace");
            DeclKind::Empty
        };
        self.semicolon();
        kind
    }

    pub(super) fn is_static_assert(&self, word: Symbol) -> bool {
        word == names::C_STATIC_ASSERT
            || (word == names::STATIC_ASSERT
                && (self.dialect.has_static_assert_keyword()
                    || self.classify_ahead(self.position).0 == NameClass::Unknown))
    }

    fn static_assert(&mut self) -> DeclKind {
        self.bump();
        let kind = if self.at(Kind::OpenParen) {
            self.bracketed(Kind::CloseParen, |this| {
                let condition = this.element();
                DeclKind::StaticAssert { condition, message: this.eat(Kind::Comma).then(|| this.string()) }
            })
        } else {
            self.expected("'('");
            DeclKind::Empty
        };
        self.semicolon();
        kind
    }

    #[inline]
    pub(super) fn add_declaration(&mut self, kind: DeclKind, attributes: &Attributes, start: Span) -> DeclId {
        let declaration = Decl { kind, attributes: self.ast.list(attributes), span: self.since(start) };
        self.ast.declarations.push(declaration)
    }
}
