//! Expressions, by precedence climbing.

use hlslc_base::{List, Span, Symbol};
use smallvec::SmallVec;

use super::Cursor;
use super::annotation::Attributes;
use super::path::Role;
use crate::ast::{BinaryOp, Expr, ExprId, ExprKind, IntegerSuffix, MAX_DEPTH, Modifiers, TypeExprKind, UnaryOp};
use crate::token::{Flags, Kind};
use crate::{NameClass, literal, names};

const COMMA: u8 = 0;
/// And `?:`. Both group from the right.
const ASSIGNMENT: u8 = 1;

#[derive(Clone, Copy)]
enum Infix {
    Binary(BinaryOp),
    Assign(Option<BinaryOp>),
    Conditional,
}

impl Cursor<'_> {
    pub(super) fn expression(&mut self) -> ExprId {
        self.operators(COMMA)
    }

    /// An expression that a comma ends.
    pub(super) fn element(&mut self) -> ExprId {
        self.operators(ASSIGNMENT)
    }

    /// An element, or a list of them in braces.
    pub(super) fn initializer(&mut self) -> ExprId {
        if !self.at(Kind::OpenBrace) {
            return self.element();
        }
        let start = self.token.span;
        let elements = self.nested(|this| {
            this.bracketed(Kind::CloseBrace, |this| {
                let mut elements = SmallVec::<[ExprId; 16]>::new();
                while !matches!(this.token.kind, Kind::CloseBrace | Kind::End) {
                    elements.push(this.initializer());
                    if !this.eat(Kind::Comma) {
                        break;
                    }
                }
                this.ast.list(&elements)
            })
        });
        self.add_expression(ExprKind::InitializerList(elements), start)
    }

    fn operators(&mut self, lowest: u8) -> ExprId {
        let start = self.token.span;
        let mut left = self.nested(Self::prefix);
        while let Some((infix, level, len)) = self.infix().filter(|&(_, level, _)| level >= lowest) {
            let at = self.token.span.start;
            self.go_to(self.position + len);
            let kind = match infix {
                Infix::Binary(op) => ExprKind::Binary { op, left, right: self.operators(level + 1), at },
                Infix::Assign(op) => ExprKind::Assign { op, target: left, value: self.nested(Self::initializer), at },
                Infix::Conditional => self.nested(|this| {
                    let then = this.expression();
                    this.expect(Kind::Colon);
                    ExprKind::Conditional { condition: left, then, otherwise: this.element() }
                }),
            };
            left = self.add_expression(kind, start);
        }
        left
    }

    /// The operator at hand, its precedence, and how many tokens it takes.
    #[inline]
    fn infix(&self) -> Option<(Infix, u8, usize)> {
        use BinaryOp::*;
        let binary = |op, level| Some((Infix::Binary(op), level, 1));
        let assign = |op| Some((Infix::Assign(op), ASSIGNMENT, 1));
        match self.token.kind {
            Kind::Comma => binary(Comma, COMMA),
            Kind::Question => Some((Infix::Conditional, ASSIGNMENT, 1)),
            Kind::Equal => assign(None),
            Kind::PlusEqual => assign(Some(Add)),
            Kind::MinusEqual => assign(Some(Subtract)),
            Kind::StarEqual => assign(Some(Multiply)),
            Kind::SlashEqual => assign(Some(Divide)),
            Kind::PercentEqual => assign(Some(Remainder)),
            Kind::AmpEqual => assign(Some(BitAnd)),
            Kind::PipeEqual => assign(Some(BitOr)),
            Kind::CaretEqual => assign(Some(BitXor)),
            Kind::ShiftLeftEqual => assign(Some(ShiftLeft)),
            Kind::PipePipe => binary(Or, 2),
            Kind::AmpAmp => binary(And, 3),
            Kind::Pipe => binary(BitOr, 4),
            Kind::Caret => binary(BitXor, 5),
            Kind::Amp => binary(BitAnd, 6),
            Kind::EqualEqual => binary(Equal, 7),
            Kind::BangEqual => binary(NotEqual, 7),
            Kind::Less => binary(Less, 8),
            Kind::LessEqual => binary(LessEqual, 8),
            Kind::Greater => {
                let next = self.peek(1);
                match (self.token.flags.contains(Flags::JOINED), next.kind, next.flags.contains(Flags::JOINED)) {
                    (true, Kind::Equal, _) => Some((Infix::Binary(GreaterEqual), 8, 2)),
                    _ if self.in_template_arguments => None,
                    (false, ..) => binary(Greater, 8),
                    (true, _, false) => Some((Infix::Binary(ShiftRight), 9, 2)),
                    (true, _, true) => Some((Infix::Assign(Some(ShiftRight)), ASSIGNMENT, 3)),
                }
            }
            Kind::ShiftLeft => binary(ShiftLeft, 9),
            Kind::Plus => binary(Add, 10),
            Kind::Minus => binary(Subtract, 10),
            Kind::Star => binary(Multiply, 11),
            Kind::Slash => binary(Divide, 11),
            Kind::Percent => binary(Remainder, 11),
            _ => None,
        }
    }

    fn prefix(&mut self) -> ExprId {
        let start = self.token.span;
        let op = match self.token.kind {
            Kind::Plus => UnaryOp::Plus,
            Kind::Minus => UnaryOp::Negate,
            Kind::Bang => UnaryOp::Not,
            Kind::Tilde => UnaryOp::Complement,
            Kind::PlusPlus => UnaryOp::PreIncrement,
            Kind::MinusMinus => UnaryOp::PreDecrement,
            Kind::OpenParen if self.at_cast() => {
                let ty = self.bracketed(Kind::CloseParen, Self::abstract_type);
                let operand = self.nested(Self::prefix);
                return self.add_expression(ExprKind::Cast { ty, operand }, start);
            }
            Kind::Identifier if self.at_word(names::SIZEOF) => return self.size_of(),
            _ => return self.postfix(),
        };
        self.bump();
        let operand = self.nested(Self::prefix);
        self.add_expression(ExprKind::Unary(op, operand), start)
    }

    fn at_cast(&self) -> bool {
        let inside = self.position + 1;
        let first = self.peek(1);
        if !first.is_name() && first.kind != Kind::ColonColon {
            return self.starts_type(inside);
        }
        if !matches!(
            self.peek(2).kind,
            Kind::CloseParen | Kind::Less | Kind::ColonColon | Kind::OpenBracket | Kind::Identifier
        ) {
            return false;
        }
        match self.classify_ahead(inside) {
            (NameClass::Type | NameClass::TypeTemplate, end) => self.token_at(end).kind != Kind::OpenParen,
            _ if self.starts_type_with_keyword(inside) => true,
            // Nothing but a cast puts an operand right after a parenthesis.
            (NameClass::Unknown, end) => {
                self.token_at(end).kind == Kind::CloseParen
                    && matches!(self.token_at(end + 1).kind, Kind::Identifier | Kind::Number)
            }
            _ => false,
        }
    }

    fn size_of(&mut self) -> ExprId {
        let start = self.bump().span;
        let kind = if self.at(Kind::OpenParen) && self.starts_type(self.position + 1) {
            ExprKind::SizeOfType(self.bracketed(Kind::CloseParen, Self::abstract_type))
        } else {
            ExprKind::SizeOfValue(self.nested(Self::prefix))
        };
        self.add_expression(kind, start)
    }

    fn postfix(&mut self) -> ExprId {
        let start = self.token.span;
        let outer = std::mem::replace(&mut self.deepest, self.depth);
        let mut object = self.primary();
        loop {
            let kind = match self.token.kind {
                Kind::OpenParen => ExprKind::Call { callee: object, arguments: self.arguments() },
                Kind::OpenBracket => {
                    ExprKind::Index { object, index: self.bracketed(Kind::CloseBracket, Self::expression) }
                }
                Kind::Dot | Kind::Arrow => {
                    let operator = self.bump();
                    if operator.kind == Kind::Arrow {
                        self.error(operator.span, "HLSL has no pointers; use '.' instead of '->'");
                    }
                    let member = self.path(Role::Member);
                    let is_missing = self.ast.split_path(member).0.name.symbol == names::EMPTY;
                    if is_missing { ExprKind::Error } else { ExprKind::Member { object, member } }
                }
                Kind::PlusPlus | Kind::MinusMinus => {
                    let increments = self.bump().kind == Kind::PlusPlus;
                    ExprKind::Unary(if increments { UnaryOp::PostIncrement } else { UnaryOp::PostDecrement }, object)
                }
                _ => break,
            };
            object = self.add_expression(kind, start);
            self.deepest += 1;
            if self.deepest > MAX_DEPTH {
                self.too_deep();
            }
        }
        self.deepest = self.deepest.max(outer);
        object
    }

    fn primary(&mut self) -> ExprId {
        let token = self.token;
        let kind = match token.kind {
            Kind::OpenParen => return self.bracketed(Kind::CloseParen, Self::expression),
            _ if self.dialect.checks_effects()
                && let Some(kind) = self.effect_value() =>
            {
                kind
            }
            _ if token.symbol == names::THIS && self.scopes.class(names::THIS).is_none() => {
                self.bump();
                ExprKind::This
            }
            _ if self.at_path() || token.symbol == names::OPERATOR => self.name_or_constructor(),
            Kind::Number | Kind::Character => self.number(),
            Kind::String => ExprKind::String(self.string()),
            _ if self.eat_word(names::TRUE) => ExprKind::Bool(true),
            _ if self.eat_word(names::FALSE) => ExprKind::Bool(false),
            _ if matches!(token.symbol, names::UNSIGNED | names::TYPENAME | names::VOID | names::DECLTYPE) => {
                let ty = self.specifier(&mut Attributes::new());
                if self.at(Kind::OpenParen) {
                    ExprKind::Construct { ty, arguments: self.arguments() }
                } else {
                    self.expected("'(' after this type");
                    ExprKind::Error
                }
            }
            _ => {
                self.expected("an expression");
                ExprKind::Error
            }
        };
        self.add_expression(kind, token.span)
    }

    #[inline]
    fn name_or_constructor(&mut self) -> ExprKind {
        let first = self.token;
        let path = self.path(Role::Expression);
        if self.at(Kind::OpenParen)
            && matches!(self.classify(path.global, &self.ast[path.segments]), NameClass::Type | NameClass::TypeTemplate)
        {
            let ty = self.add_type(TypeExprKind::Named(path), Modifiers::empty(), first, self.since(first.span));
            return ExprKind::Construct { ty, arguments: self.arguments() };
        }
        ExprKind::Name(path)
    }

    fn number(&mut self) -> ExprKind {
        let token = self.bump();
        let text = self.names.text(token.symbol);
        let value = match token.kind {
            Kind::Number => literal::number(text),
            _ => literal::character(text).map(|value| ExprKind::Integer {
                value,
                suffix: IntegerSuffix::None,
                decimal: true,
            }),
        };
        value.unwrap_or_else(|message| {
            self.error(token.span, message);
            ExprKind::Error
        })
    }

    /// One or more strings, joined.
    pub(super) fn string(&mut self) -> Symbol {
        let mut text = String::new();
        while self.at(Kind::String) {
            let symbol = self.bump().symbol;
            literal::unescape(self.names.text(symbol), &mut text);
        }
        self.names.intern(&text)
    }

    /// A list in parentheses.
    pub(super) fn arguments(&mut self) -> List<ExprId> {
        self.bracketed(Kind::CloseParen, |this| {
            let mut arguments = SmallVec::<[ExprId; 8]>::new();
            let mut more = !this.at(Kind::CloseParen);
            while more {
                arguments.push(this.initializer());
                more = this.eat(Kind::Comma);
            }
            this.ast.list(&arguments)
        })
    }

    #[inline]
    pub(super) fn add_expression(&mut self, kind: ExprKind, start: Span) -> ExprId {
        let span = self.since(start);
        self.ast.expressions.push(Expr { kind, span })
    }
}
