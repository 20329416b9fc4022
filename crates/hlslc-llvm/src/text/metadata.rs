//! Metadata. Of debug information, only what leads from an instruction to its source line is kept.

use super::Reader;
use super::lexer::Kind;
use crate::Result;
use crate::model::{Attachment, Metadata, MetadataId};

impl Reader<'_> {
    pub(super) fn metadata_definition(&mut self) -> Result<()> {
        let token = self.advance();
        let name = self.intern(token);
        self.expect("=")?;
        if token.text[0].is_ascii_digit() {
            let id = self.nodes.define(name, token.offset, || self.module.metadata.push(Metadata::Other))?;
            self.module.metadata[id] = self.metadata_in_place()?;
        } else {
            self.expect("!")?;
            self.expect("{")?;
            let nodes = self.list("}", Self::metadata)?;
            self.module.named_metadata.push((name, nodes));
        }
        Ok(())
    }

    pub(super) fn metadata(&mut self) -> Result<MetadataId> {
        if self.token.kind == Kind::Metadata && self.token.text[0].is_ascii_digit() {
            let token = self.advance();
            let name = self.intern(token);
            return Ok(self.nodes.refer(name, token.offset, || self.module.metadata.push(Metadata::Other)));
        }
        let metadata = self.nested(Self::metadata_in_place)?;
        Ok(self.module.metadata.push(metadata))
    }

    pub(super) fn attachment(&mut self) -> Result<Attachment> {
        let kind = self.take(Kind::Metadata, "a kind of metadata")?;
        Ok(Attachment { kind: self.intern(kind), node: self.metadata()? })
    }

    fn metadata_in_place(&mut self) -> Result<Metadata> {
        self.eat("distinct");
        if self.token.kind == Kind::Metadata {
            self.debug_node()
        } else if !self.eat("!") {
            self.typed_value().map(Metadata::Value)
        } else if self.eat("{") {
            Ok(Metadata::Node(self.list("}", Self::optional_metadata)?.into()))
        } else {
            self.metadata_string()
        }
    }

    fn optional_metadata(&mut self) -> Result<Option<MetadataId>> {
        if self.eat("null") { Ok(None) } else { self.metadata().map(Some) }
    }

    fn metadata_string(&mut self) -> Result<Metadata> {
        Ok(Metadata::Text(self.take(Kind::String, "a string")?.unescaped().into()))
    }

    fn debug_node(&mut self) -> Result<Metadata> {
        let mut node = match self.advance().text {
            b"DILocation" => Metadata::Location { line: 0, column: 0, scope: None },
            b"DISubprogram" | b"DILexicalBlock" | b"DILexicalBlockFile" => Metadata::Scope { file: None },
            b"DIFile" => Metadata::File { name: None },
            _ => Metadata::Other,
        };
        self.expect("(")?;
        while !self.eat(")") {
            if self.token.kind != Kind::Label {
                self.skip_item()?;
                continue;
            }
            match (&mut node, self.advance().text) {
                (Metadata::Location { line: number, .. }, b"line")
                | (Metadata::Location { column: number, .. }, b"column") => *number = self.number()?,
                (Metadata::Location { scope: other, .. }, b"scope") | (Metadata::Scope { file: other }, b"file") => {
                    *other = self.optional_metadata()?;
                }
                (Metadata::File { name }, b"filename") => {
                    let text = self.metadata_string()?;
                    *name = Some(self.module.metadata.push(text));
                }
                _ => {}
            }
        }
        Ok(node)
    }
}
