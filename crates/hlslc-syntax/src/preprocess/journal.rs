//! What the preprocessor notes for an editor. A compile keeps no journal, and pays one test at each of these places.

use std::sync::Arc;

use hlslc_base::{Interner, SourceMap, Span, Symbol};

use super::Preprocessor;
use super::define::Form;
use crate::ast::Name;
use crate::token::{Flags, Kind, Token};

#[derive(Clone, Debug, Default)]
pub struct Journal {
    /// In the order read, with the predefined ones first.
    pub macros: Vec<MacroDefinition>,
    pub macro_uses: Vec<MacroUse>,
    /// Each starts on the line of the directive before the group, and ends on the line of the one after it.
    pub inactive_groups: Vec<Span>,
    pub includes: Vec<Include>,
    /// How many diagnostics a compile would have given, if it would have stopped. The rest may only be consequences.
    pub reported_at_stop: Option<usize>,
    pub(crate) tokens: Vec<Token>,
}

#[derive(Clone, Copy, Debug)]
pub struct MacroDefinition {
    /// A predefined macro has no span.
    pub name: Name,
    /// Where its line ends.
    pub end: u32,
    pub has_parameters: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct MacroUse {
    pub name: Name,
    /// The name in the definition that is in force.
    pub definition: Span,
}

#[derive(Clone, Debug)]
pub struct Include {
    pub span: Span,
    pub written: String,
    /// `None` if it was not found.
    pub file: Option<Arc<str>>,
}

impl Journal {
    /// What the parser was given in place of the text in `written`.
    pub fn expansion(&self, written: Span, sources: &SourceMap, names: &Interner) -> String {
        let is_inside = |token: &&Token| (written.start..written.end).contains(&sources.written_span(token.span).start);
        let (mut text, mut is_joined) = (String::new(), true);
        for token in self.tokens.iter().filter(|token| token.kind != Kind::End).filter(is_inside) {
            text.extend((!is_joined && token.flags.intersects(Flags::SPACING)).then_some(' '));
            text.push_str(token.spelling(names));
            is_joined = token.flags.contains(Flags::JOINED);
        }
        text
    }
}

impl Preprocessor<'_> {
    #[inline(always)]
    pub(super) fn record(&mut self, note: impl FnOnce(&mut Self)) {
        if self.facts.journal.is_some() {
            std::hint::cold_path();
            note(self);
        }
    }

    fn journal(&mut self) -> &mut Journal {
        self.facts.journal.get_or_insert_default()
    }

    /// The lexer must be at the end of the definition.
    #[cold]
    pub(super) fn record_definition(&mut self, symbol: Symbol) {
        let Some(definition) = self.macros.get(symbol) else { return };
        let (name, end) = (Name { symbol, span: definition.name_span }, self.file.lexer.position());
        let has_parameters = matches!(definition.form, Form::Function { .. });
        self.journal().macros.push(MacroDefinition { name, end, has_parameters });
    }

    #[cold]
    pub(super) fn record_use(&mut self, Token { symbol, span, .. }: Token) {
        if let Some(definition) = self.macros.get(symbol).map(|definition| definition.name_span) {
            self.journal().macro_uses.push(MacroUse { name: Name { symbol, span }, definition });
        }
    }

    #[cold]
    pub(super) fn record_inactive_group(&mut self, start: u32) {
        let end = self.file.lexer.position();
        self.journal().inactive_groups.extend((start < end).then_some(Span::new(start, end)));
    }

    #[cold]
    pub(super) fn record_include(&mut self, span: Span, written: &str, file: Option<Arc<str>>) {
        self.journal().includes.push(Include { span, written: written.into(), file });
    }

    #[cold]
    pub(super) fn record_stop(&mut self) {
        let reported = self.diagnostics.as_slice().len();
        self.journal().reported_at_stop.get_or_insert(reported);
    }

    /// A compile ends here. An editor still has a use for the rest of the file.
    #[cold]
    pub(super) fn missing_include(&mut self, span: Span, name: &str) {
        let message = format!("'{name}' file not found");
        if self.facts.journal.is_none() {
            return self.halt(span, message);
        }
        self.error(span, message);
        self.record_include(span, name, None);
        self.record_stop();
    }
}
