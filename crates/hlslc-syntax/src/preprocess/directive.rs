//! Lines that start with `#`, and conditional groups.

use hlslc_base::{Span, Symbol};
use smallvec::SmallVec;

use super::Preprocessor;
use super::include::Guard;
use crate::token::{Flags, Kind, Token};
use crate::{literal, names};

/// An `#if` whose `#endif` is still to come.
pub(super) struct Conditional {
    pub(super) span: Span,
    seen_else: bool,
}

pub(super) type Line = SmallVec<[Token; 16]>;

impl Preprocessor<'_> {
    /// Obeys the directive whose `#` was just read.
    #[inline(never)]
    pub(super) fn directive(&mut self) {
        let name = self.next_in_line();
        self.file.items += 1;
        match name.symbol {
            names::DEFINE => self.define(),
            names::UNDEF => {
                if let Some(name) = self.macro_name() {
                    self.record(|this| this.record_use(name));
                    self.macros.remove(name.symbol);
                }
            }
            names::INCLUDE => return self.include(name.span),
            names::IF | names::IFDEF | names::IFNDEF => return self.open_conditional(name),
            names::ELIF | names::ELSE | names::ENDIF if self.conditionals.len() == self.file.outer_conditionals => {
                self.error(name.span, format!("#{} without #if", name.spelling(&self.names)));
            }
            names::ELIF | names::ELSE => {
                self.start_alternative(name);
                return self.skip_group(true);
            }
            names::ENDIF => self.close_conditional(),
            names::PRAGMA => {
                let line = self.rest_of_line();
                self.pragma(&line, name.span);
            }
            names::ERROR | names::WARNING => {
                let line = self.rest_of_line();
                let message =
                    if line.is_empty() { format!("#{}", name.spelling(&self.names)) } else { self.spell(&line) };
                match name.symbol {
                    names::ERROR => self.error(name.span, message),
                    _ => self.diagnostics.warning("#warnings", name.span, message),
                }
            }
            names::LINE => self.line_directive(None, name.span),
            _ if name.kind == Kind::Number => self.line_directive(Some(name), name.span),
            _ if name.kind == Kind::End => {}
            _ => self.error(name.span, format!("'#{}' is not a preprocessing directive", name.spelling(&self.names))),
        }
        self.skip_line();
    }

    pub(super) fn next_in_line(&mut self) -> Token {
        self.file.lexer.next_in_line(&mut self.names)
    }

    pub(super) fn rest_of_line(&mut self) -> Line {
        std::iter::from_fn(|| Some(self.next_in_line()).filter(|token| token.kind != Kind::End)).collect()
    }

    pub(super) fn skip_line(&mut self) {
        while self.next_in_line().kind != Kind::End {}
    }

    pub(super) fn spell(&self, tokens: &[Token]) -> String {
        let mut text = String::new();
        for token in tokens {
            if !text.is_empty() && token.flags.intersects(Flags::SPACING) {
                text.push(' ');
            }
            text.push_str(token.spelling(&self.names));
        }
        text
    }

    fn open_conditional(&mut self, directive: Token) {
        let (taken, guard) = if directive.symbol == names::IF {
            let line = self.rest_of_line();
            (self.condition(&line, directive.span), tested_for_absence(&line))
        } else {
            let name =
                self.macro_name().inspect(|&name| self.record(|this| this.record_use(name))).map(|name| name.symbol);
            self.skip_line();
            let wanted = directive.symbol == names::IFDEF;
            (name.is_some_and(|name| self.macros.get(name).is_some() == wanted), name.filter(|_| !wanted))
        };
        if self.halted {
            return;
        }
        if let Some(name) = guard.filter(|_| self.file.items == 1) {
            self.file.guard = Guard::Open(name);
        }
        self.conditionals.push(Conditional { span: directive.span, seen_else: false });
        if !taken {
            self.skip_group(false);
        }
    }

    fn start_alternative(&mut self, directive: Token) {
        if self.conditionals.len() == self.file.outer_conditionals + 1 {
            self.file.guard = Guard::None;
        }
        let Some(conditional) = self.conditionals.last_mut() else { return };
        if std::mem::replace(&mut conditional.seen_else, directive.symbol == names::ELSE) {
            self.error(directive.span, format!("#{} after #else", directive.spelling(&self.names)));
        }
    }

    fn close_conditional(&mut self) {
        self.conditionals.pop();
        if let Guard::Open(name) = self.file.guard
            && self.conditionals.len() == self.file.outer_conditionals
        {
            self.file.guard = Guard::Closed { name, items: self.file.items };
        }
    }

    /// Skips to the next group that is taken, or past the `#endif`.
    fn skip_group(&mut self, already_taken: bool) {
        let (mut depth, start) = (0u32, self.file.lexer.position());
        while self.file.lexer.skip_to_directive() {
            let name = self.next_in_line();
            match name.symbol {
                names::IF | names::IFDEF | names::IFNDEF => depth += 1,
                names::ENDIF if depth > 0 => depth -= 1,
                names::ENDIF => {
                    self.close_conditional();
                    break;
                }
                names::ELSE | names::ELIF if depth == 0 => {
                    self.start_alternative(name);
                    if !already_taken {
                        let line = self.rest_of_line();
                        if name.symbol == names::ELSE || self.condition(&line, name.span) {
                            break;
                        }
                    }
                }
                _ => {}
            }
        }
        self.record(|this| this.record_inactive_group(start));
        self.skip_line();
    }

    /// `#line 7 "file"`, or `# 7 "file"` with its `number` already read.
    fn line_directive(&mut self, number: Option<Token>, span: Span) {
        let line: Line = number.into_iter().chain(self.rest_of_line()).collect();
        let tokens = self.expand_all(&line);
        let Some(number) = tokens.first().and_then(|token| token.spelling(&self.names).parse().ok()) else {
            return self.error(span, "#line needs a line number");
        };
        let name = match tokens.get(1) {
            None => None,
            Some(token) if token.kind == Kind::String => {
                let quoted = token.spelling(&self.names);
                let mut name = String::new();
                // Tools write Windows paths both with and without escapes.
                if quoted.contains("\\\\") {
                    literal::unescape(quoted, &mut name);
                } else {
                    name.push_str(&quoted[1..quoted.len() - 1]);
                }
                Some(name.into())
            }
            Some(token) => return self.error(token.span, "expected a file name in quotation marks"),
        };
        self.sources.add_line_directive(self.file.lexer.next_line_position(), number, name);
    }
}

/// The `X` of `!defined(X)`.
fn tested_for_absence(line: &[Token]) -> Option<Symbol> {
    match line {
        [not, defined, name] | [not, defined, Token { kind: Kind::OpenParen, .. }, name, _]
            if not.kind == Kind::Bang && defined.symbol == names::DEFINED =>
        {
            Some(name.symbol)
        }
        _ => None,
    }
}
