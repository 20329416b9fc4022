//! Statements.

use hlslc_base::List;
use smallvec::SmallVec;

use super::Cursor;
use super::annotation::Attributes;
use super::declaration::Context;
use crate::ast::{Attribute, Condition, DeclKind, ExprKind, IfArm, Stmt, StmtId, StmtKind};
use crate::token::Kind;
use crate::{NameClass, names};

impl Cursor<'_> {
    pub(super) fn statement(&mut self) -> StmtId {
        self.nested(|this| {
            let start = this.token.span;
            let mut attributes = List::EMPTY;
            let kind = if this.at_declaration() {
                StmtKind::Declaration(this.declaration(Context::Local))
            } else {
                attributes = this.attribute_list();
                this.statement_kind(&mut attributes)
            };
            let span = this.since(start);
            this.ast.statements.push(Stmt { kind, attributes, span })
        })
    }

    fn statement_kind(&mut self, attributes: &mut List<Attribute>) -> StmtKind {
        let word = self.token.symbol;
        let kind = match word {
            _ if self.at(Kind::OpenBrace) => return StmtKind::Block(self.block()),
            _ if self.at(Kind::Semicolon) => StmtKind::Empty,
            names::IF => return self.scoped(|this| this.if_chain(std::mem::take(attributes))),
            names::FOR if self.dialect.leaks_loop_variables() => return self.for_loop(),
            names::FOR => return self.scoped(Self::for_loop),
            names::WHILE => return self.scoped(Self::while_loop),
            names::SWITCH => return self.scoped(Self::switch),
            names::CASE | names::DEFAULT => return self.label(),
            names::DO => self.do_loop(),
            _ if self.eat_word(names::BREAK) => StmtKind::Break,
            _ if self.eat_word(names::CONTINUE) => StmtKind::Continue,
            _ if self.eat_word(names::DISCARD) => StmtKind::Discard,
            _ if self.eat_word(names::RETURN) => StmtKind::Return(
                (!self.at(Kind::Semicolon))
                    .then(|| if self.at(Kind::OpenBrace) { self.initializer() } else { self.expression() }),
            ),
            _ => StmtKind::Expression(self.expression()),
        };
        self.semicolon();
        kind
    }

    fn at_declaration(&self) -> bool {
        let position = self.after_attributes(self.position);
        let (first, second) = (self.token_at(position), self.token_at(position + 1));
        if !first.is_name() && first.kind != Kind::ColonColon {
            return matches!(first.symbol, names::TYPEDEF | names::USING | names::C_STATIC_ASSERT | names::TEMPLATE)
                || matches!(first.symbol, names::CBUFFER | names::TBUFFER | names::NAMESPACE)
                || self.starts_type_with_keyword(position);
        }
        match second.kind {
            Kind::Identifier if first.kind == Kind::Identifier => true,
            Kind::Identifier | Kind::Less | Kind::ColonColon | Kind::Semicolon | Kind::Star | Kind::Amp => {
                match self.classify_ahead(position) {
                    (NameClass::Type | NameClass::TypeTemplate, end) => self.token_at(end).kind != Kind::OpenParen,
                    (_, end) => {
                        self.token_at(end).kind == Kind::Identifier && self.token_at(end).symbol != names::OPERATOR
                    }
                }
            }
            Kind::OpenParen if self.is_parenthesized_declarator(position + 1) => {
                self.classify_ahead(position).0 == NameClass::Type || self.is_static_assert(first.symbol)
            }
            _ => self.is_static_assert(first.symbol),
        }
    }

    /// The statements in the braces at hand.
    pub(super) fn block(&mut self) -> List<StmtId> {
        self.recovering = false;
        let mut statements = SmallVec::<[StmtId; 16]>::new();
        self.scoped(|this| {
            this.bracketed(Kind::CloseBrace, |this| {
                while !matches!(this.token.kind, Kind::CloseBrace | Kind::End) {
                    let position = this.position;
                    statements.push(this.statement());
                    if this.position == position {
                        this.bump();
                    }
                }
            });
        });
        self.ast.list(&statements)
    }

    /// The body of a branch or loop, which is a scope even without braces.
    fn body(&mut self) -> StmtId {
        self.scoped(Self::statement)
    }

    fn if_chain(&mut self, mut attributes: List<Attribute>) -> StmtKind {
        let mut arms = SmallVec::<[IfArm; 2]>::new();
        let otherwise = loop {
            self.bump();
            let condition = self.parenthesized_condition();
            arms.push(IfArm { attributes, condition, body: self.body() });
            if !self.eat_word(names::ELSE) {
                break None;
            }
            if self.token_at(self.after_attributes(self.position)).symbol != names::IF {
                break Some(self.body());
            }
            attributes = self.attribute_list();
        };
        StmtKind::If { arms: self.ast.list(&arms), otherwise }
    }

    fn for_loop(&mut self) -> StmtKind {
        self.bump();
        if !self.at(Kind::OpenParen) {
            self.expected("'(' after 'for'");
            self.semicolon();
            return StmtKind::Error;
        }
        let (start, condition, step) = self.bracketed(Kind::CloseParen, |this| {
            let start = this.statement();
            let Stmt { kind, span, .. } = this.ast[start];
            if !matches!(kind, StmtKind::Empty | StmtKind::Expression(_) | StmtKind::Declaration(_)) {
                this.error(span, "a 'for' must start with an expression or a declaration");
            }
            let condition = (!this.at(Kind::Semicolon)).then(|| this.condition());
            this.expect(Kind::Semicolon);
            (start, condition, (!this.at(Kind::CloseParen)).then(|| this.expression()))
        });
        StmtKind::For { start, condition, step, body: self.body() }
    }

    fn while_loop(&mut self) -> StmtKind {
        self.bump();
        StmtKind::While { condition: self.parenthesized_condition(), body: self.body() }
    }

    fn do_loop(&mut self) -> StmtKind {
        self.bump();
        let body = self.body();
        if !self.at_word(names::WHILE) || self.peek(1).kind != Kind::OpenParen {
            self.expected("'while (' after the body of 'do'");
            return StmtKind::Error;
        }
        self.bump();
        StmtKind::DoWhile { body, condition: self.bracketed(Kind::CloseParen, Self::expression) }
    }

    fn switch(&mut self) -> StmtKind {
        self.bump();
        let selector = self.parenthesized_condition();
        if self.at(Kind::OpenBrace) {
            return StmtKind::Switch { selector, body: self.block() };
        }
        let mut body = Vec::new();
        while self.at_word(names::CASE) || self.at_word(names::DEFAULT) {
            body.push(self.statement());
        }
        body.push(self.statement());
        StmtKind::Switch { selector, body: self.ast.list(&body) }
    }

    fn label(&mut self) -> StmtKind {
        let kind = if self.bump().symbol == names::CASE { StmtKind::Case(self.element()) } else { StmtKind::Default };
        if self.expect(Kind::Colon) && self.at(Kind::CloseBrace) {
            self.error(self.previous().span, "a statement must follow this label; add 'break;'");
        }
        kind
    }

    fn parenthesized_condition(&mut self) -> Condition {
        if self.at(Kind::OpenParen) {
            return self.bracketed(Kind::CloseParen, Self::condition);
        }
        self.expected("'('");
        Condition { declaration: None, value: self.add_expression(ExprKind::Error, self.token.span) }
    }

    fn condition(&mut self) -> Condition {
        let declares = match self.peek(1).kind {
            Kind::Identifier if self.token.is_name() => true,
            Kind::Identifier | Kind::Less | Kind::ColonColon => self.starts_type(self.position),
            _ => false,
        };
        if !declares {
            return Condition { declaration: None, value: self.expression() };
        }
        let start = self.token.span;
        let mut attributes = Attributes::new();
        let ty = self.specifier(&mut attributes);
        let declarator = self.declarator(Context::Local, NameClass::Value);
        if declarator.initializer.is_none() {
            self.expected("'=' and the variable's value");
        }
        let kind = DeclKind::Variables { ty, declarators: self.ast.list(&[declarator]) };
        let declaration = Some(self.add_declaration(kind, &attributes, start));
        let value = ExprKind::Name(self.simple_path(declarator.name));
        Condition { declaration, value: self.add_expression(value, declarator.name.span) }
    }
}
