//! The phases of a compile, in order.

use std::time::Duration;

use hlslc_base::{Diagnostics, FileSystem, SourceMap, Span};

use crate::Options;

pub(crate) struct Pipeline<'a> {
    options: &'a Options,
    files: &'a dyn FileSystem,
    pub(crate) sources: SourceMap,
    pub(crate) diagnostics: Diagnostics,
    pub(crate) phase_times: Vec<(&'static str, Duration)>,
    pub(crate) trace: String,
}

impl<'a> Pipeline<'a> {
    pub(crate) fn new(options: &'a Options, files: &'a dyn FileSystem) -> Self {
        Self {
            options,
            files,
            sources: SourceMap::default(),
            diagnostics: Diagnostics::default(),
            phase_times: Vec::new(),
            trace: String::new(),
        }
    }

    /// The object, or the preprocessed text.
    pub(crate) fn run(&mut self, _name: &str, _source: &[u8]) -> Option<Vec<u8>> {
        self.diagnostics.error(Span::NONE, "this build has no front end");
        None
    }
}
