//! Errors and warnings, before they are put into words for a terminal.

use crate::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    /// With the name that `-Wno-` and `#pragma dxc diagnostic` know it by.
    Warning(&'static str),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub span: Span,
    pub message: String,
    pub notes: Vec<Note>,
}

/// Another place, or a remark, that helps to explain a diagnostic.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    pub span: Span,
    pub message: String,
    /// Text that would mend the error if it took the place of `span`.
    pub replacement: Option<String>,
}

impl Diagnostic {
    #[cold]
    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, span, message: message.into(), notes: Vec::new() }
    }

    #[cold]
    pub fn warning(name: &'static str, span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning(name), span, message: message.into(), notes: Vec::new() }
    }

    #[must_use]
    pub fn with_note(mut self, span: Span, message: impl Into<String>) -> Self {
        self.notes.push(Note { span, message: message.into(), replacement: None });
        self
    }

    #[must_use]
    pub fn with_fix(mut self, span: Span, message: impl Into<String>, replacement: impl Into<String>) -> Self {
        self.notes.push(Note { span, message: message.into(), replacement: Some(replacement.into()) });
        self
    }
}

/// All that a compile has reported so far, in order.
#[derive(Clone, Debug, Default)]
pub struct Diagnostics {
    list: Vec<Diagnostic>,
    errors: usize,
}

impl Diagnostics {
    #[cold]
    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.errors += usize::from(diagnostic.severity == Severity::Error);
        self.list.push(diagnostic);
    }

    pub fn error(&mut self, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::error(span, message));
    }

    pub fn warning(&mut self, name: &'static str, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::warning(name, span, message));
    }

    pub fn error_count(&self) -> usize {
        self.errors
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    pub fn as_slice(&self) -> &[Diagnostic] {
        &self.list
    }

    /// Takes back everything after the first `len` diagnostics, as when a trial fails.
    pub fn split_off(&mut self, len: usize) -> Vec<Diagnostic> {
        let taken = self.list.split_off(len);
        self.errors -= taken.iter().filter(|each| each.severity == Severity::Error).count();
        taken
    }
}
