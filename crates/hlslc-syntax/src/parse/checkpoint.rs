//! Letting one source take over the parse of another that begins with the same tokens.

use hlslc_base::{Diagnostic, IndexVec, Interner, Severity, SourceMap, Span};

use super::Parser;
use crate::ast::{Ast, Lengths};
use crate::token::{Flags, Kind};

/// How many tokens at least lie between two marks.
const MARK_SPACING: usize = 256;
/// The parser may have looked at this many tokens beyond the end of an item.
const LOOKAHEAD: usize = 3;
const TOKEN_BYTES: usize = 6;

/// A source without its spacing, its places, and the macros that made it.
pub struct Essence {
    /// Equal for two sources that compile alike.
    pub bytes: Vec<u8>,
    /// Positions at which an item ends, each with how many of the bytes decide the parse up to there.
    pub marks: Vec<(usize, usize)>,
}

/// A parser between two items.
#[derive(Clone)]
pub struct Checkpoint {
    position: usize,
    ast: Ast,
    names: Interner,
    bodies: Option<(Lengths, Lengths)>,
    /// Added to another source's places, it keeps them apart from these. Later passes tell constructs apart by place.
    shift: u32,
    /// The first of each name.
    warnings: Vec<Diagnostic>,
}

impl Parser {
    /// How many tokens have been parsed.
    pub fn position(&self) -> usize {
        self.position
    }

    /// `None` if preprocessing reported anything.
    pub fn essence(&self) -> Option<Essence> {
        let (names, facts) = (&self.parsed.names, &self.parsed.facts);
        self.parsed.diagnostics.as_slice().is_empty().then_some(())?;
        let mut bytes = Vec::with_capacity(self.tokens.len() * 8);
        // Symbols are numbered anew, since the macros that were never used have taken some.
        let (mut numbers, mut count) = (IndexVec::filled(0, names.len()), 0u32);
        let (mut marks, mut new_symbols) = (Vec::new(), Vec::new());
        let mut start = 0;
        for end in self.item_ends().into_iter().map(|end| end + LOOKAHEAD).chain([self.tokens.len()]) {
            bytes.extend(((end - start) as u32).to_le_bytes());
            let first = bytes.len();
            bytes.resize(first + TOKEN_BYTES * (end - start), 0);
            for (token, record) in self.tokens[start..end].iter().zip(bytes[first..].as_chunks_mut::<TOKEN_BYTES>().0) {
                let number = &mut numbers[token.symbol];
                if *number == 0 {
                    count += 1;
                    *number = count;
                    new_symbols.push(token.symbol);
                }
                let [a, b, c, d] = number.to_le_bytes();
                *record = [a, b, c, d, token.kind as u8, (token.flags - Flags::SPACING).bits()];
            }
            for symbol in new_symbols.drain(..) {
                bytes.extend_from_slice(names.text(symbol).as_bytes());
                // No byte of UTF-8 has this value.
                bytes.push(u8::MAX);
            }
            marks.extend((end < self.tokens.len()).then(|| (end - LOOKAHEAD, bytes.len())));
            start = end;
        }
        let root_signature = facts.root_signature.as_ref().map(|(text, _)| text);
        bytes.extend(format!("{root_signature:?} {:?} {:?}", facts.definitions, facts.warning_pragmas).bytes());
        Some(Essence { bytes, marks })
    }

    /// Some of the positions after a `;` or a function's body, outside all braces.
    fn item_ends(&self) -> Vec<usize> {
        let (mut ends, mut depth, mut is_function) = (Vec::new(), 0usize, false);
        for (index, pair) in self.tokens[..self.tokens.len().saturating_sub(LOOKAHEAD)].windows(2).enumerate() {
            if !matches!(pair[1].kind, Kind::OpenBrace | Kind::CloseBrace)
                && (depth > 0 || pair[1].kind != Kind::Semicolon)
            {
                continue;
            }
            let is_end = match pair[1].kind {
                Kind::OpenBrace => {
                    is_function = if depth == 0 { pair[0].kind == Kind::CloseParen } else { is_function };
                    depth += 1;
                    false
                }
                Kind::CloseBrace => {
                    depth = depth.saturating_sub(1);
                    is_function
                }
                _ => true,
            };
            if is_end && depth == 0 && index + 2 >= ends.last().unwrap_or(&0) + MARK_SPACING {
                ends.push(index + 2);
            }
        }
        ends
    }

    /// `None` after an error, or inside a namespace.
    pub fn checkpoint(&self) -> Option<Checkpoint> {
        let mut warnings: Vec<Diagnostic> = Vec::new();
        for diagnostic in self.parsed.diagnostics.as_slice() {
            (diagnostic.severity != Severity::Error).then_some(())?;
            if warnings.iter().all(|earlier| earlier.severity != diagnostic.severity) {
                warnings.push(diagnostic.clone());
            }
        }
        let ends = self.tokens[..self.position].iter().map(|token| SourceMap::offset_in_its_range(token.span.end));
        let shift = ends.max().unwrap_or(0) + 1;
        let (ast, names) = (self.parsed.ast.clone(), self.parsed.names.clone());
        self.namespaces.is_empty().then_some(Checkpoint {
            position: self.position,
            ast,
            names,
            bodies: self.bodies,
            shift,
            warnings,
        })
    }

    /// Skips what the checkpoint's parser has done. This one must be new, and have the same essence so far. Places
    /// then no longer lead to the source.
    pub fn resume(&mut self, Checkpoint { position, ast, mut names, bodies, shift, warnings }: Checkpoint) {
        let own = &self.parsed.names;
        let mut symbols = IndexVec::filled(None, own.len());
        for token in &mut self.tokens[position.saturating_sub(1)..] {
            token.symbol = *symbols[token.symbol].get_or_insert_with(|| names.intern(own.text(token.symbol)));
            if !token.span.is_none() {
                token.span = Span::new(token.span.start.saturating_add(shift), token.span.end.saturating_add(shift));
            }
        }
        warnings.into_iter().for_each(|warning| self.parsed.diagnostics.report(warning));
        (self.position, self.parsed.ast, self.parsed.names, self.bodies) = (position, ast, names, bodies);
    }
}
