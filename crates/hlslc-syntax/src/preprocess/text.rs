//! Preprocessed tokens as text.

use std::fmt::Write;

use hlslc_base::{Diagnostics, Interner, SourceMap};

use super::{Consumer, PreprocessOptions, Preprocessed, Source, SourceFacts};
use crate::token::{Flags, Kind, Token};
use crate::{FileSystem, lexer, literal};

/// A gap of more lines than this becomes a `#line`.
const MAX_BLANK_LINES: u32 = 8;

#[derive(Clone, Debug)]
pub struct PreprocessedText {
    /// Compiles as the source does, with errors on the same lines.
    pub text: String,
    pub sources: SourceMap,
    pub diagnostics: Diagnostics,
    pub facts: SourceFacts,
}

pub fn preprocess(source: Source<'_>, options: &PreprocessOptions<'_>, files: &dyn FileSystem) -> PreprocessedText {
    let Preprocessed { tokens, names, sources, diagnostics, facts } =
        super::run(source, options, files, Consumer::Text);
    let mut text = String::new();
    let (mut file, mut line) = (None, 0);
    let mut previous: Option<Token> = None;
    for &token in &tokens[..tokens.len() - 1] {
        let starts_line = token.flags.contains(Flags::LINE_START)
            || token.kind == Kind::Pragma
            || previous.is_none_or(|previous| previous.kind == Kind::Pragma);
        if let Some(place) = starts_line.then(|| sources.locate(token.span.start)).flatten() {
            if file == Some(place.name) && place.line > line && place.line - line <= MAX_BLANK_LINES {
                text.extend((line..place.line).map(|_| '\n'));
            } else {
                let _ = write!(text, "{}#line {} \"", if file.is_some() { "\n" } else { "" }, place.line);
                literal::escape(place.name, &mut text);
                text.push_str("\"\n");
            }
            (file, line) = (Some(place.name), place.line);
            if token.kind != Kind::Pragma {
                text.extend(place.line_text.chars().take_while(|&each| each == ' ' || each == '\t'));
            }
        } else if token.flags.intersects(Flags::SPACING) || previous.is_some_and(|left| would_join(left, token, &names))
        {
            text.push(' ');
        }
        text.push_str(token.spelling(&names));
        previous = Some(token);
    }
    text.push('\n');
    PreprocessedText { text, sources, diagnostics, facts }
}

/// Whether two tokens would be read differently with nothing between them.
fn would_join(left: Token, right: Token, names: &Interner) -> bool {
    if left.span.end == right.span.start {
        return false;
    }
    let text = [left.spelling(names), right.spelling(names)].concat();
    lexer::scan(text.as_bytes(), 0).1 != left.spelling(names).len() || text.starts_with("//") || text.starts_with("/*")
}
