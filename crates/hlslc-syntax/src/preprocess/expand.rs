//! Macro expansion.

use std::ops::Range;

use hlslc_base::Span;
use smallvec::SmallVec;

use super::Preprocessor;
use super::define::{Form, Macro};
use crate::ast::MAX_DEPTH;
use crate::token::{Flags, Kind, Token};
use crate::{lexer, literal};

/// How many tokens the macros of one compile may handle. Fifty lines of macros can ask for more than any memory holds.
pub(super) const TOKEN_BUDGET: usize = 1 << 24;

/// Places in the scratch stack.
struct Argument {
    written: Range<usize>,
    expanded: Option<Range<usize>>,
}

type Arguments = SmallVec<[Argument; 8]>;

impl Preprocessor<'_> {
    /// The next token that is not a macro to expand.
    #[inline(always)]
    pub(super) fn next_expanded(&mut self) -> Token {
        let mut spacing = Flags::empty();
        loop {
            let mut token = self.next_raw();
            token.flags |= spacing;
            // Only identifiers have the symbols that macros do.
            let Some(definition) = self.macros.get(token.symbol) else { return token };
            if definition.active || token.flags.contains(Flags::PAINTED) {
                token.flags |= Flags::PAINTED;
                return token;
            }
            if !self.expand(token, *definition) {
                return token;
            }
            spacing = token.flags & Flags::SPACING;
        }
    }

    /// Makes `tokens` the next to be read, followed by [`Kind::End`].
    pub(super) fn unread(&mut self, tokens: &[Token], end: Span) {
        self.pending.push(Token::end(end));
        self.pending.extend(tokens.iter().rev());
    }

    pub(super) fn expand_all(&mut self, tokens: &[Token]) -> Vec<Token> {
        self.unread(tokens, Span::NONE);
        std::iter::from_fn(|| Some(self.next_expanded()).filter(|token| token.kind != Kind::End)).collect()
    }

    /// Replaces a use of a macro with its body, in `pending`. `false` if `name` is not a use after all.
    #[inline(never)]
    fn expand(&mut self, name: Token, definition: Macro) -> bool {
        let base = self.scratch.len();
        let mut arguments = Arguments::new();
        let call = match definition.form {
            Form::Object => Some(name.span),
            Form::Builtin(builtin) => return self.expand_builtin(builtin, name),
            Form::Function { parameters, variadic } => {
                let next = self.next_raw();
                if next.kind != Kind::OpenParen {
                    self.pending.push(next);
                    return false;
                }
                self.collect_arguments(name, parameters as usize, variadic, &mut arguments)
            }
        };
        self.record(|this| this.record_use(name));
        if let Some(call) = call.filter(|_| !definition.body.is_empty()) {
            self.substitute(name, call, definition, &mut arguments);
        }
        self.scratch.truncate(base);
        true
    }

    /// Reads up to the closing parenthesis, and returns the span of the whole call.
    fn collect_arguments(
        &mut self,
        name: Token,
        parameters: usize,
        variadic: bool,
        arguments: &mut Arguments,
    ) -> Option<Span> {
        let base = self.scratch.len();
        let (mut start, mut depth) = (base, 0u32);
        let close = loop {
            let mut token = self.next_raw();
            let takes_commas = variadic && arguments.len() + 1 == parameters;
            match token.kind {
                Kind::CloseParen if depth == 0 => break token,
                Kind::Comma if depth == 0 && !takes_commas => {
                    arguments.push(Argument { written: start..self.scratch.len(), expanded: None });
                    start = self.scratch.len();
                    continue;
                }
                Kind::OpenParen => depth += 1,
                Kind::CloseParen => depth -= 1,
                Kind::End => {
                    self.pending.push(token);
                    self.error(name.span, "this macro's arguments have no closing ')'");
                    return None;
                }
                _ if self.macros.get(token.symbol).is_some_and(|each| each.active) => token.flags |= Flags::PAINTED,
                _ => {}
            }
            token.flags.remove(Flags::LINE_START);
            self.scratch.push(token);
        };
        let end = self.scratch.len();
        if parameters > 0 || end > start || !arguments.is_empty() {
            arguments.push(Argument { written: start..end, expanded: None });
        }
        if variadic && arguments.len() + 1 == parameters {
            arguments.push(Argument { written: end..end, expanded: None });
        }
        if arguments.len() != parameters {
            let (name, given) = (self.names.text(name.symbol), arguments.len());
            let amount = if given < parameters { "few" } else { "many" };
            let message = format!("too {amount} arguments for the macro '{name}': it takes {parameters}, not {given}");
            self.error(close.span, message);
            return None;
        }
        self.spend(end - base, name.span).then_some(name.span.to(close.span))
    }

    fn substitute(&mut self, name: Token, call: Span, definition: Macro, arguments: &mut Arguments) {
        let len = definition.body.len();
        let kind_at = |this: &Self, index: usize| this.macros.bodies[definition.body].get(index).map(|each| each.kind);
        let is_operand = |this: &Self, index: usize| {
            definition.has_operators
                && !this.options.dialect.has_old_preprocessor()
                && (matches!(kind_at(this, index.wrapping_sub(1)), Some(Kind::Hash | Kind::HashHash))
                    || kind_at(this, index + 1) == Some(Kind::HashHash))
        };
        for index in 0..if arguments.is_empty() { 0 } else { len } {
            let token = self.macros.bodies[definition.body][index];
            if token.kind == Kind::Parameter && !is_operand(self, index) {
                let argument = &mut arguments[token.symbol.index()];
                if argument.expanded.is_none() {
                    argument.expanded = Some(self.expand_argument(argument.written.clone(), call));
                }
            }
        }
        let body = &self.macros.bodies[definition.body];
        let body_span = body[0].span.to(body[len - 1].span);
        let Some(position) = self.sources.add_expansion(name.symbol, body_span, call) else {
            return self.halt(call, "macros expand to too much text");
        };
        let shift = position.wrapping_sub(body_span.start);

        self.pending.push(Token::new(Kind::EndOfMacro, name.symbol, call));
        let start = self.pending.len();
        // Where the operand that a following `##` would extend starts.
        let mut operand = start;
        let (mut index, mut pasting) = (0, false);
        while index < len && self.pending.len() - start <= self.budget {
            let mut token = self.macros.bodies[definition.body][index];
            token.span = Span::new(token.span.start.wrapping_add(shift), token.span.end.wrapping_add(shift));
            let piece = self.pending.len();
            match token.kind {
                Kind::HashHash => {
                    (index, pasting) = (index + 1, true);
                    continue;
                }
                Kind::Hash if definition.form != Form::Object => {
                    index += 1;
                    let parameter = self.macros.bodies[definition.body][index].symbol.index();
                    let Argument { written, expanded } = &arguments[parameter];
                    let is_expanded = self.options.dialect.has_old_preprocessor();
                    let string =
                        self.stringize(expanded.as_ref().filter(|_| is_expanded).unwrap_or(written).clone(), token);
                    self.pending.push(string);
                }
                Kind::Parameter => {
                    let Argument { written, expanded } = &arguments[token.symbol.index()];
                    let range = expanded.as_ref().filter(|_| !is_operand(self, index)).unwrap_or(written).clone();
                    let is_rest = matches!(definition.form, Form::Function { variadic: true, .. })
                        && token.symbol.index() + 1 == arguments.len();
                    // In `, ## __VA_ARGS__` the comma is there only if the arguments are.
                    if pasting && is_rest && piece > operand && self.pending[piece - 1].kind == Kind::Comma {
                        self.pending.truncate(piece - usize::from(range.is_empty()));
                        pasting = false;
                    }
                    self.pending.extend_from_slice(&self.scratch[range]);
                    if let Some(first) = self.pending.get_mut(piece) {
                        *first = first.with_spacing(token.flags);
                    }
                }
                _ => self.pending.push(token),
            }
            if !pasting {
                operand = piece.min(self.pending.len());
            } else if operand < piece && piece < self.pending.len() {
                self.paste(piece);
            }
            (index, pasting) = (index + 1, false);
        }
        if let Some(first) = self.pending.get_mut(start) {
            *first = first.with_spacing(Flags::empty());
        }
        self.pending[start..].reverse();
        self.macros.set_active(name.symbol, true);
        self.spend(self.pending.len() - start + 1, call);
    }

    fn expand_argument(&mut self, written: Range<usize>, call: Span) -> Range<usize> {
        if self.scratch[written.clone()].iter().all(|token| self.macros.get(token.symbol).is_none()) {
            return written;
        }
        if self.argument_depth == MAX_DEPTH {
            self.halt(call, format!("macro calls are nested more than {MAX_DEPTH} deep"));
        }
        let start = self.scratch.len();
        if !self.halted {
            self.argument_depth += 1;
            self.pending.push(Token::end(call));
            self.pending.extend(self.scratch[written].iter().rev());
            loop {
                let token = self.next_expanded();
                if token.kind == Kind::End {
                    break;
                }
                self.scratch.push(token);
            }
            self.argument_depth -= 1;
        }
        start..self.scratch.len()
    }

    /// Joins the pending token at `right` to the one before it.
    fn paste(&mut self, right: usize) {
        let left = self.pending[right - 1];
        let text = [left.spelling(&self.names), self.pending[right].spelling(&self.names)].concat();
        self.budget = self.budget.saturating_sub(text.len() / 16);
        match lexer::single_token(&text, left.span, &mut self.names) {
            Some(joined) => {
                self.pending[right - 1] = joined.with_spacing(left.flags);
                self.pending.remove(right);
            }
            // FXC pastes text, so what does not form a token simply stays two.
            None if self.options.dialect.has_old_preprocessor() => {}
            None if self.diagnostics.error_count() >= super::MAX_ERRORS => self.budget = 0,
            None => self.diagnostics.error(left.span, format!("pasting forms '{text}', which is not one token")),
        }
    }

    fn stringize(&mut self, tokens: Range<usize>, hash: Token) -> Token {
        let mut text = String::from('"');
        for (index, token) in self.scratch[tokens].iter().enumerate() {
            if index > 0 && token.flags.intersects(Flags::SPACING) {
                text.push(' ');
            }
            literal::escape(token.spelling(&self.names), &mut text);
        }
        text.push('"');
        self.budget = self.budget.saturating_sub(text.len() / 16);
        Token { kind: Kind::String, symbol: self.names.intern(&text), ..hash }
    }

    /// `false` if the budget is spent, which ends the input.
    fn spend(&mut self, tokens: usize, span: Span) -> bool {
        self.budget = self.budget.saturating_sub(tokens);
        if self.budget == 0 || self.halted {
            self.halt(span, format!("macros expand to more than {TOKEN_BUDGET} tokens"));
        }
        !self.halted
    }
}
