//! The tokens of a text as it is written, for an editor.

use std::ops::Range;
use std::sync::Arc;

use super::Lexer;
use crate::names;
use crate::token::{Flags, Kind};

#[derive(Clone, Debug)]
pub struct Lexeme {
    /// In bytes.
    pub range: Range<usize>,
    /// A name or a keyword.
    pub is_word: bool,
    pub starts_line: bool,
}

/// Directives are not obeyed, and what lies between two lexemes is white space and comments.
pub fn lexemes(text: &Arc<String>) -> Vec<Lexeme> {
    let (mut lexer, mut names) = (Lexer::new(text.clone(), 0), names::interner(0));
    let tokens = std::iter::from_fn(|| Some(lexer.next(&mut names)).filter(|token| token.kind != Kind::End));
    tokens
        .map(|token| Lexeme {
            range: token.span.start as usize..token.span.end as usize,
            is_word: token.kind == Kind::Identifier,
            starts_line: token.flags.contains(Flags::LINE_START),
        })
        .collect()
}
