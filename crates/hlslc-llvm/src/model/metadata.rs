//! Metadata, and the source lines that debug information gives.

use hlslc_base::{List, Symbol, define_index};

use super::{Module, ValueId};
use crate::SourceLine;

define_index! { pub struct MetadataId; }

#[derive(Clone, Debug, Default)]
pub enum Metadata {
    Text(Box<[u8]>),
    Value(ValueId),
    /// Nodes may form cycles.
    Node(Box<[Option<MetadataId>]>),
    /// A `DILocation`.
    Location {
        line: u32,
        column: u32,
        scope: Option<MetadataId>,
    },
    /// A `DISubprogram`, `DILexicalBlock` or `DILexicalBlockFile`.
    Scope {
        file: Option<MetadataId>,
    },
    /// A `DIFile`, whose name is a `Text`.
    File {
        name: Option<MetadataId>,
    },
    /// Any other debug information.
    #[default]
    Other,
}

#[derive(Clone, Copy, Debug)]
pub struct Attachment {
    /// Without its `!`.
    pub kind: Symbol,
    pub node: MetadataId,
}

impl Module {
    pub fn named(&self, name: &str) -> &[MetadataId] {
        let found = self.named_metadata.iter().find(|each| self.names.text(each.0) == name);
        found.map_or(&[], |each| &each.1)
    }

    pub fn attached(&self, attachments: List<Attachment>, kind: &str) -> Option<MetadataId> {
        self.attachments[attachments].iter().find(|each| self.names.text(each.kind) == kind).map(|each| each.node)
    }

    /// Empty unless it is a node.
    pub fn items(&self, node: MetadataId) -> &[Option<MetadataId>] {
        if let Metadata::Node(items) = &self.metadata[node] { items } else { &[] }
    }

    pub fn item(&self, node: MetadataId, position: usize) -> Option<MetadataId> {
        *self.items(node).get(position)?
    }

    pub fn metadata_text(&self, id: MetadataId) -> Option<&str> {
        if let Metadata::Text(bytes) = &self.metadata[id] { str::from_utf8(bytes).ok() } else { None }
    }

    pub fn metadata_value(&self, id: MetadataId) -> Option<ValueId> {
        if let Metadata::Value(value) = self.metadata[id] { Some(value) } else { None }
    }

    pub fn metadata_integer(&self, id: MetadataId) -> Option<u64> {
        self.integer(self.metadata_value(id)?)
    }

    pub fn source_line(&self, location: MetadataId) -> Option<SourceLine> {
        let Metadata::Location { line: line @ 1.., column, scope } = self.metadata[location] else { return None };
        let Metadata::Scope { file } = self.metadata[scope?] else { return None };
        let Metadata::File { name } = self.metadata[file?] else { return None };
        Some(SourceLine { file: self.metadata_text(name?)?.to_owned(), line, column })
    }
}
