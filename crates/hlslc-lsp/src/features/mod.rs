//! The answers to requests, each from an analysis and in the protocol's terms.

mod comments;
mod description;

pub(crate) mod completion;
pub(crate) mod diagnostics;
pub(crate) mod highlighting;
pub(crate) mod hover;
pub(crate) mod navigation;
pub(crate) mod outline;
pub(crate) mod signature_help;

use std::path::Path;
use std::sync::Arc;

use serde_json::{Value, json};

use crate::analysis::{Analysis, Place};
use crate::protocol::{Encoding, Text};

/// An open document, with what is known of it and of the editor.
pub(crate) struct View<'a> {
    pub(crate) path: &'a Arc<Path>,
    pub(crate) text: &'a Text,
    pub(crate) analysis: &'a Analysis,
    pub(crate) client: &'a Client,
    pub(crate) uri_of: &'a dyn Fn(&Path) -> String,
}

/// What the editor can take.
#[derive(Default)]
pub(crate) struct Client {
    pub(crate) encoding: Encoding,
    /// It fades code that a diagnostic calls unnecessary.
    pub(crate) fades_code: bool,
    pub(crate) nests_symbols: bool,
    pub(crate) watches_files: bool,
}

impl View<'_> {
    fn range(&self, range: &std::ops::Range<usize>) -> Value {
        self.text.range(range, self.client.encoding)
    }

    pub(crate) fn location(&self, place: &Place) -> Value {
        json!({ "uri": (self.uri_of)(&place.path), "range": place.text.range(&place.range, self.client.encoding) })
    }
}

fn markdown(text: &str) -> Value {
    json!({ "kind": "markdown", "value": text })
}
