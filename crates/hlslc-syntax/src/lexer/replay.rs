//! The tokens of a file that many compiles read, lexed once for all of them.
//!
//! What follows the end of a token depends on nothing but the text. So whenever a lexer stands at the end of a recorded
//! token, it can take the next from the recording. Anywhere else, as after a header's name, it reads the text.

use std::sync::Arc;

use hlslc_base::{IndexVec, Interner, Span, Symbol};

use super::Lexer;
use crate::names;
use crate::token::{Kind, Token};

/// A compile's symbol for each of a recording's that it has met.
type Symbols = IndexVec<Symbol, Option<Symbol>>;

pub(crate) struct Recording {
    /// Their spans are offsets in the file, and their symbols are of `names`.
    tokens: Vec<Token>,
    names: Interner,
}

impl Recording {
    pub(crate) fn of(text: &Arc<String>) -> Self {
        let (mut lexer, mut names) = (Lexer::new(text.clone(), 0), names::interner(0));
        let tokens =
            std::iter::from_fn(|| Some(lexer.next(&mut names)).filter(|token| token.kind != Kind::End)).collect();
        Self { tokens, names }
    }

    #[inline(always)]
    fn adopt(&self, token: Token, base: u32, symbols: &mut Symbols, names: &mut Interner) -> Token {
        let symbol = symbols[token.symbol].unwrap_or_else(|| self.translate(token.symbol, symbols, names));
        Token { symbol, span: Span::new(base + token.span.start, base + token.span.end), ..token }
    }

    #[inline(never)]
    fn translate(&self, symbol: Symbol, symbols: &mut Symbols, names: &mut Interner) -> Symbol {
        *symbols[symbol].insert(names.intern(self.names.text(symbol)))
    }
}

/// One compile's place in a recording.
pub(super) struct Replay {
    recording: Arc<Recording>,
    /// The token that was given last.
    index: usize,
    symbols: Symbols,
}

impl Replay {
    pub(super) fn new(recording: Arc<Recording>) -> Self {
        Self { symbols: IndexVec::filled(None, recording.names.len()), recording, index: 0 }
    }

    /// The token after the one that ends at `offset`.
    #[inline(always)]
    pub(super) fn after(&mut self, offset: u32) -> Option<Token> {
        let tokens = &self.recording.tokens;
        if tokens.get(self.index)?.span.end != offset {
            self.index = self.find(offset)?;
        }
        self.recording.tokens.get(self.index + 1).copied()
    }

    /// Searches onward, since a lexer never goes back and seldom far.
    #[inline(never)]
    fn find(&self, offset: u32) -> Option<usize> {
        let rest = &self.recording.tokens[self.index..];
        let reaches = |&count: &usize| rest.get(count - 1).is_none_or(|last| last.span.end >= offset);
        let near = &rest[..(1..).map(|step| 1 << (2 * step)).find(reaches)?.min(rest.len())];
        Some(self.index + near.binary_search_by_key(&offset, |token| token.span.end).ok()?)
    }

    /// Appends the tokens after the last one given, for as long as `keep` takes them. Returns where the last ends.
    #[inline]
    pub(super) fn copy_while(
        &mut self,
        base: u32,
        names: &mut Interner,
        output: &mut Vec<Token>,
        mut keep: impl FnMut(Token) -> Option<Token>,
    ) -> u32 {
        let (recording, start) = (&*self.recording, output.len());
        for &token in &recording.tokens[self.index + 1..] {
            let Some(token) = keep(recording.adopt(token, base, &mut self.symbols, names)) else { break };
            output.push(token);
        }
        self.index += output.len() - start;
        recording.tokens[self.index].span.end
    }

    /// Moves on to `token`, and makes it the compile's own.
    #[inline(always)]
    pub(super) fn take(&mut self, token: Token, base: u32, names: &mut Interner) -> Token {
        self.index += 1;
        self.recording.adopt(token, base, &mut self.symbols, names)
    }
}
