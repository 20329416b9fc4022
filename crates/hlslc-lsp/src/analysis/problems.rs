//! The compiler's diagnostics, after the flags have had their say, and with places in files.

use hlslc::{Severity, editor};
use hlslc_base::{Diagnostic, HashSet, Span};

use super::{Analysis, Place};

/// Of a longer chain of macro expansions, only the innermost links are shown.
const MAX_EXPANSIONS: usize = 6;
const MAX_PROBLEMS: usize = 2000;

#[derive(Clone)]
pub(crate) struct Problem {
    pub(crate) is_error: bool,
    pub(crate) warning_name: Option<&'static str>,
    pub(crate) message: String,
    /// `None` if it concerns the shader as a whole.
    pub(crate) place: Option<Place>,
    pub(crate) notes: Vec<Note>,
    /// The `#include` lines that lead to it, innermost first.
    pub(crate) inclusions: Vec<Place>,
}

#[derive(Clone)]
pub(crate) struct Note {
    pub(crate) message: String,
    pub(crate) place: Option<Place>,
    /// What would mend the problem if it took the place.
    pub(crate) replacement: Option<String>,
}

impl Analysis {
    pub(super) fn problems_of(&self, found: &[Diagnostic]) -> Vec<Problem> {
        let mut seen = HashSet::default();
        // Instances of a template, and calls of one function, repeat one mistake.
        let distinct = found.iter().filter(|each| seen.insert((each.span, &each.message)));
        let shown = distinct.filter_map(|each| Some((each, editor::severity(each, &self.parsed, &self.unit.options)?)));
        let mut room = [MAX_PROBLEMS; 2];
        let has_room = |&(_, severity): &(_, Severity)| {
            let room = &mut room[usize::from(severity == Severity::Error)];
            std::mem::replace(room, room.saturating_sub(1)) > 0
        };
        shown.filter(has_room).map(|(each, severity)| self.problem(each, severity == Severity::Error)).collect()
    }

    fn problem(&self, diagnostic: &Diagnostic, is_error: bool) -> Problem {
        let sources = &self.parsed.sources;
        let calls = std::iter::successors(Some(diagnostic.span), |span| Some(sources.expansion_at(span.start)?.call));
        let expansions = calls.take(MAX_EXPANSIONS).filter_map(|span| {
            let message = format!("expanded from the macro '{}'", self.name(sources.expansion_at(span.start)?.name));
            Some(Note { message, place: self.spelled(span), replacement: None })
        });
        let notes = diagnostic.notes.iter().map(|note| Note {
            message: note.message.clone(),
            place: self.written(note.span),
            // What a macro spells cannot be mended at its call.
            replacement: note.replacement.clone().filter(|_| sources.expansion_at(note.span.start).is_none()),
        });
        let includer = |span: &Span| Some(self.inclusion_at(sources.written_span(*span).start)?.included_at);
        let inclusions = std::iter::successors(includer(&diagnostic.span), includer);
        Problem {
            is_error,
            warning_name: match diagnostic.severity {
                hlslc_base::Severity::Warning(name) if !name.is_empty() => Some(name),
                _ => None,
            },
            message: diagnostic.message.clone(),
            place: self.written(diagnostic.span),
            notes: expansions.chain(notes).collect(),
            inclusions: inclusions.filter_map(|span| self.written(span)).collect(),
        }
    }
}
