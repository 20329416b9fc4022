//! One version of a file, and between its bytes and the protocol's positions.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use hlslc_syntax::Lexeme;
use serde_json::{Value, json};

/// What a column counts.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Encoding {
    Utf8,
    #[default]
    Utf16,
    Utf32,
}

impl Encoding {
    pub(crate) const NAMES: [(&str, Self); 3] =
        [("utf-8", Self::Utf8), ("utf-16", Self::Utf16), ("utf-32", Self::Utf32)];

    fn units(self, letter: char) -> usize {
        match self {
            Self::Utf8 => letter.len_utf8(),
            Self::Utf16 => letter.len_utf16(),
            Self::Utf32 => 1,
        }
    }

    pub(crate) fn width(self, text: &str) -> usize {
        if text.is_ascii() { text.len() } else { text.chars().map(|letter| self.units(letter)).sum() }
    }
}

pub(crate) struct Text {
    pub(crate) content: Arc<String>,
    line_starts: OnceLock<Vec<usize>>,
    lexemes: OnceLock<Vec<Lexeme>>,
}

impl Text {
    pub(crate) fn new(content: impl Into<Arc<String>>) -> Self {
        Self { content: content.into(), line_starts: OnceLock::new(), lexemes: OnceLock::new() }
    }

    pub(crate) fn with_replacement(&self, range: Range<usize>, replacement: &str) -> Self {
        Self::new([&self.content[..range.start], replacement, &self.content[range.end..]].concat())
    }

    pub(crate) fn lexemes(&self) -> &[Lexeme] {
        self.lexemes.get_or_init(|| hlslc_syntax::lexemes(&self.content))
    }

    pub(crate) fn spelling(&self, lexeme: &Lexeme) -> &str {
        &self.content[lexeme.range.clone()]
    }

    /// Those that start before `offset`.
    pub(crate) fn lexemes_before(&self, offset: usize) -> &[Lexeme] {
        &self.lexemes()[..self.lexemes().partition_point(|each| each.range.start < offset)]
    }

    /// The word that `offset` is in, or at either end of.
    pub(crate) fn word_at(&self, offset: usize) -> Option<Range<usize>> {
        let mut near = self.lexemes_before(offset + 1).iter().rev().take(2);
        near.find(|each| each.is_word && offset <= each.range.end).map(|word| word.range.clone())
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let bytes = self.content.as_bytes();
            let ends_line = |&at: &usize| bytes[at] == b'\n' || bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n');
            std::iter::once(0).chain((0..bytes.len()).filter(ends_line).map(|at| at + 1)).collect()
        })
    }

    pub(crate) fn line_of(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= offset) - 1
    }

    /// Without its ending. A line that is not there is empty, at the end of the text.
    pub(crate) fn line_range(&self, line: usize) -> Range<usize> {
        let start_of = |line: usize| self.line_starts().get(line).copied().unwrap_or(self.content.len());
        let (start, end) = (start_of(line), start_of(line.saturating_add(1)));
        start..start + self.content[start..end].trim_end_matches(['\n', '\r']).len()
    }

    pub(crate) fn line(&self, line: usize) -> &str {
        &self.content[self.line_range(line)]
    }

    /// A column past the end of its line means that end.
    pub(crate) fn offset(&self, position: &Value, encoding: Encoding) -> Option<usize> {
        let number = |name: &str| position[name].as_u64().map(|number| usize::try_from(number).unwrap_or(usize::MAX));
        let (line, column, mut passed) = (self.line_range(number("line")?), number("character")?, 0);
        let reached = self.content[line.clone()].char_indices().find(|&(_, letter)| {
            passed += encoding.units(letter);
            passed > column
        });
        Some(reached.map_or(line.end, |(index, _)| line.start + index))
    }

    pub(crate) fn offsets(&self, range: &Value, encoding: Encoding) -> Option<Range<usize>> {
        let (start, end) = (self.offset(&range["start"], encoding)?, self.offset(&range["end"], encoding)?);
        Some(start.min(end)..start.max(end))
    }

    pub(crate) fn line_and_column(&self, offset: usize, encoding: Encoding) -> (usize, usize) {
        let offset = self.content.floor_char_boundary(offset);
        let line = self.line_of(offset);
        (line, encoding.width(&self.content[self.line_starts()[line]..offset]))
    }

    pub(crate) fn range(&self, range: &Range<usize>, encoding: Encoding) -> Value {
        let [start, end] = [range.start, range.end].map(|offset| {
            let (line, character) = self.line_and_column(offset, encoding);
            json!({ "line": line, "character": character })
        });
        json!({ "start": start, "end": end })
    }
}
