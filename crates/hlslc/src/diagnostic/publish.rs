//! From what the phases found to what the caller sees: filtered by the flags, located, and traced back through macros
//! and includes.

use hlslc_base::{Diagnostics, Note, SourceMap, Span};
use hlslc_syntax::WarningPragmas;

use super::render::Excerpt;
use super::{Diagnostic, Location, Severity};
use crate::options::Warnings;

/// Of a longer chain of macro expansions or includes, only the innermost links are shown.
const MAX_CHAIN: usize = 6;
/// Past this many, warnings are dropped, so that the output stays in proportion to the input.
const MAX_WARNINGS: usize = 10_000;

pub(crate) struct Publisher<'a> {
    pub(crate) sources: &'a SourceMap,
    pub(crate) pragmas: &'a WarningPragmas,
    pub(crate) main_file: &'a str,
    pub(crate) flags: &'a Warnings,
}

impl Publisher<'_> {
    pub(crate) fn publish(&self, found: &Diagnostics) -> Vec<Diagnostic> {
        let mut published: Vec<Diagnostic> = Vec::new();
        let mut seen = hlslc_base::HashSet::default();
        let mut errors = 0;
        // Instances of a template, and calls of one function, repeat one mistake.
        for each in found.as_slice().iter().filter(|each| seen.insert((each.span, &each.message))) {
            let (severity, warning_name) = match each.severity {
                hlslc_base::Severity::Error => (Some(Severity::Error), None),
                hlslc_base::Severity::Warning(name) => {
                    (self.flags.severity(name, self.pragmas.level(self.sources, name, each.span)), Some(name))
                }
            };
            let is_wanted =
                |&severity: &Severity| severity == Severity::Error || published.len() - errors < MAX_WARNINGS;
            let Some(severity) = severity.filter(is_wanted) else { continue };
            errors += usize::from(severity == Severity::Error);
            if self.flags.error_limit != 0 && errors > self.flags.error_limit {
                published.push(self.at(Severity::Error, "too many errors; -ferror-limit=0 shows them all", Span::NONE));
                break;
            }
            let notes = self.expansions(each.span).chain(each.notes.iter().map(|note| self.note(note)));
            published.push(Diagnostic {
                warning_name: warning_name.filter(|name| !name.is_empty()),
                notes: notes.chain(self.inclusions(each.span)).collect(),
                ..self.at(severity, &each.message, each.span)
            });
        }
        published
    }

    fn at(&self, severity: Severity, message: &str, span: Span) -> Diagnostic {
        let (place, written) = (self.sources.locate(span.start), self.sources.written_span(span));
        let width = (written.end - written.start) as usize;
        Diagnostic {
            severity,
            message: message.into(),
            warning_name: None,
            location: place.map(|place| Location {
                file: place.name.into(),
                line: place.line,
                column: place.column,
                end_column: (place.column as usize + width).min(place.line_text.len() + 1) as u32,
            }),
            main_file: self.main_file.into(),
            style: self.flags.style,
            excerpt: place.map(|place| Excerpt::new(place.line_text, place.column as usize - 1, width)),
            replacement: None,
            notes: Vec::new(),
        }
    }

    fn note(&self, note: &Note) -> Diagnostic {
        // What a macro spells cannot be mended at its call.
        let replacement = note.replacement.clone().filter(|_| self.sources.expansion_at(note.span.start).is_none());
        Diagnostic { replacement, ..self.at(Severity::Note, &note.message, note.span) }
    }

    fn expansions(&self, span: Span) -> impl Iterator<Item = Diagnostic> {
        let links = std::iter::successors(Some(span), |span| Some(self.sources.expansion_at(span.start)?.call));
        links.take(MAX_CHAIN).filter_map(|span| {
            let expansion = self.sources.expansion_at(span.start)?;
            let start = expansion.spelling(span.start);
            let end = start.saturating_add(span.end.saturating_sub(span.start)).min(expansion.body.end).max(start);
            let message = format!("expanded from the macro '{}'", self.word_at(expansion.call.start));
            Some(self.at(Severity::Note, &message, Span::new(start, end)))
        })
    }

    /// The name that is spelled at `position`, which may itself come from a macro.
    fn word_at(&self, position: u32) -> &str {
        let spelling = self.sources.expansion_at(position).map_or(position, |outer| outer.spelling(position));
        let rest = self.sources.locate(spelling).and_then(|place| place.line_text.get(place.column as usize - 1..));
        rest.and_then(|rest| rest.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next()).unwrap_or("")
    }

    fn inclusions(&self, span: Span) -> impl Iterator<Item = Diagnostic> {
        let includer = |span: &Span| Some(self.sources.file(self.sources.locate(span.start)?.file).included_at);
        let links = std::iter::successors(includer(&span), includer).filter(|span| !span.is_none());
        links
            .take(MAX_CHAIN)
            .map(|span| Diagnostic { excerpt: None, ..self.at(Severity::Note, "included from here", span) })
    }
}
