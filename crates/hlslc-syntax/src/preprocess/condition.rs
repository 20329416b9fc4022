//! The expressions of `#if` and `#elif`.

use hlslc_base::{Interner, Span};

use super::Preprocessor;
use super::directive::Line;
use crate::ast::{ExprKind, IntegerSuffix, MAX_DEPTH};
use crate::token::{Kind, Token};
use crate::{literal, names};

impl Preprocessor<'_> {
    pub(super) fn condition(&mut self, line: &[Token], directive: Span) -> bool {
        self.unread(line, line.last().map_or(directive, |last| last.span));
        let mut tokens = Line::new();
        loop {
            let token = self.next_expanded();
            tokens.push(if token.symbol == names::DEFINED { self.defined(token) } else { token });
            if token.kind == Kind::End {
                break;
            }
        }
        let mut evaluator = Evaluator {
            tokens: &tokens,
            names: &self.names,
            depth: 0,
            is_old: self.options.dialect.has_old_preprocessor(),
        };
        let result = evaluator.expression(0, true).and_then(|value| match evaluator.tokens[0] {
            Token { kind: Kind::End, .. } => Ok(value.bits != 0),
            extra => Err((extra.span, "expected an operator or the end of the condition".into())),
        });
        result.unwrap_or_else(|(span, message)| {
            self.error(span, message);
            false
        })
    }

    /// Reads the operand of `defined`, and answers with 1 or 0.
    fn defined(&mut self, keyword: Token) -> Token {
        let parenthesized = self.next_raw_if(Kind::OpenParen).is_some();
        let name = self.next_raw_if(Kind::Identifier);
        if name.is_none() || (parenthesized && self.next_raw_if(Kind::CloseParen).is_none()) {
            self.error(keyword.span, "expected the name of a macro after 'defined'");
        }
        self.record(|this| name.into_iter().for_each(|name| this.record_use(name)));
        let is_defined = name.is_some_and(|name| self.macros.get(name.symbol).is_some());
        Token { kind: Kind::Number, symbol: self.names.intern(if is_defined { "1" } else { "0" }), ..keyword }
    }

    pub(super) fn next_raw_if(&mut self, kind: Kind) -> Option<Token> {
        let token = self.next_raw();
        if token.kind != kind {
            self.pending.push(token);
        }
        (token.kind == kind).then_some(token)
    }
}

#[derive(Clone, Copy)]
struct Value {
    bits: u64,
    unsigned: bool,
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self { bits: u64::from(truth), unsigned: false }
    }
}

type Evaluated = Result<Value, (Span, String)>;

struct Evaluator<'a> {
    /// Those not yet read, up to and including the end.
    tokens: &'a [Token],
    names: &'a Interner,
    depth: u32,
    /// Values are 32 bits without a sign, and `true` is a name like any other.
    is_old: bool,
}

impl Evaluator<'_> {
    /// Operators that bind at least as tightly as `lowest`. A value that is not `used` may divide by zero.
    fn expression(&mut self, lowest: u8, used: bool) -> Evaluated {
        let mut left = self.nested(|this| this.operand(used))?;
        while let Some(level) = precedence(self.tokens[0].kind).filter(|&level| level >= lowest) {
            let operator = self.next();
            let truth = left.bits != 0;
            left = if operator.kind == Kind::Question {
                let then = self.nested(|this| this.expression(0, used && truth))?;
                self.expect(Kind::Colon)?;
                let otherwise = self.nested(|this| this.expression(level, used && !truth))?;
                Value { unsigned: then.unsigned || otherwise.unsigned, ..if truth { then } else { otherwise } }
            } else {
                let decided = operator.kind == if truth { Kind::PipePipe } else { Kind::AmpAmp };
                let right = self.expression(level + 1, used && !decided)?;
                let value =
                    apply(operator.kind, left, right).map(|value| self.narrowed(value)).or((!used).then_some(left));
                value.ok_or_else(|| (operator.span, "division by zero in a condition".to_owned()))?
            };
        }
        Ok(left)
    }

    fn operand(&mut self, used: bool) -> Evaluated {
        let token = self.next();
        let fail = |message: String| (token.span, message);
        match token.kind {
            Kind::Identifier => Ok((token.symbol == names::TRUE && !self.is_old).into()),
            Kind::Number => match literal::number(token.spelling(self.names)).map_err(fail)? {
                ExprKind::Integer { value, suffix, .. } => {
                    let signed = matches!(suffix, IntegerSuffix::None | IntegerSuffix::Long | IntegerSuffix::LongLong);
                    Ok(Value { bits: value, unsigned: !signed || value > i64::MAX as u64 })
                }
                _ => Err(fail("a condition cannot use floating-point numbers".into())),
            },
            Kind::Character => {
                Ok(Value { bits: literal::character(token.spelling(self.names)).map_err(fail)?, unsigned: false })
            }
            Kind::OpenParen => {
                let value = self.expression(0, used)?;
                self.expect(Kind::CloseParen).map(|()| value)
            }
            Kind::Plus | Kind::Minus | Kind::Tilde | Kind::Bang => {
                let value = self.nested(|this| this.operand(used))?;
                Ok(match token.kind {
                    Kind::Minus => Value { bits: value.bits.wrapping_neg(), ..value },
                    Kind::Tilde => Value { bits: !value.bits, ..value },
                    Kind::Bang => (value.bits == 0).into(),
                    _ => value,
                })
            }
            _ => Err(fail("expected a value in this condition".into())),
        }
    }

    fn nested(&mut self, evaluate: impl FnOnce(&mut Self) -> Evaluated) -> Evaluated {
        if self.depth == MAX_DEPTH {
            return Err((self.tokens[0].span, format!("this condition is nested more than {MAX_DEPTH} deep")));
        }
        self.depth += 1;
        let value = evaluate(self);
        self.depth -= 1;
        value.map(|value| self.narrowed(value))
    }

    fn narrowed(&self, value: Value) -> Value {
        if self.is_old { Value { bits: (value.bits as u32).into(), unsigned: true } } else { value }
    }

    fn next(&mut self) -> Token {
        let token = self.tokens[0];
        self.tokens = &self.tokens[usize::from(token.kind != Kind::End)..];
        token
    }

    fn expect(&mut self, kind: Kind) -> Result<(), (Span, String)> {
        let token = self.next();
        if token.kind == kind { Ok(()) } else { Err((token.span, format!("expected '{}'", kind.spelling()))) }
    }
}

fn precedence(operator: Kind) -> Option<u8> {
    Some(match operator {
        Kind::Comma => 0,
        Kind::Question => 1,
        Kind::PipePipe => 2,
        Kind::AmpAmp => 3,
        Kind::Pipe => 4,
        Kind::Caret => 5,
        Kind::Amp => 6,
        Kind::EqualEqual | Kind::BangEqual => 7,
        Kind::Less | Kind::Greater | Kind::LessEqual | Kind::GreaterEqual => 8,
        Kind::ShiftLeft | Kind::ShiftRight => 9,
        Kind::Plus | Kind::Minus => 10,
        Kind::Star | Kind::Slash | Kind::Percent => 11,
        _ => return None,
    })
}

/// `None` for a division by zero.
fn apply(operator: Kind, left: Value, right: Value) -> Option<Value> {
    let is_shift = matches!(operator, Kind::ShiftLeft | Kind::ShiftRight);
    let unsigned = left.unsigned || (right.unsigned && !is_shift);
    let [a, b] =
        [left, right].map(|value| if unsigned { i128::from(value.bits) } else { i128::from(value.bits as i64) });
    let bits = match operator {
        Kind::Comma => return Some(right),
        Kind::PipePipe => return Some((a != 0 || b != 0).into()),
        Kind::AmpAmp => return Some((a != 0 && b != 0).into()),
        Kind::EqualEqual => return Some((a == b).into()),
        Kind::BangEqual => return Some((a != b).into()),
        Kind::Less => return Some((a < b).into()),
        Kind::Greater => return Some((a > b).into()),
        Kind::LessEqual => return Some((a <= b).into()),
        Kind::GreaterEqual => return Some((a >= b).into()),
        Kind::Pipe => a | b,
        Kind::Caret => a ^ b,
        Kind::Amp => a & b,
        Kind::ShiftLeft => a << right.bits.min(64),
        Kind::ShiftRight => a >> right.bits.min(64),
        Kind::Plus => a + b,
        Kind::Minus => a - b,
        Kind::Star => a.wrapping_mul(b),
        Kind::Slash => a.checked_div(b)?,
        _ => a.checked_rem(b)?,
    };
    Some(Value { bits: bits as u64, unsigned })
}
