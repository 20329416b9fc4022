//! Metadata, and its attachment to code.

use super::debug::{self, DebugKind};
use super::stream::Fields;
use super::{Body, Metadata, Read, Reader};
use crate::codes::metadata;
use crate::{MetadataId, Type};

impl Reader<'_> {
    pub(super) fn metadata(&mut self) -> Read<()> {
        let (mut record, mut name) = (Vec::new(), None);
        let (first, first_named) = (self.module.metadata.len(), self.module.named_metadata.len());
        while let Some(code) = self.stream.next_record(&mut record)? {
            let mut fields = Fields(&record);
            let item = match code {
                metadata::NAME => {
                    name = Some(self.module.names.intern(&fields.text()));
                    continue;
                }
                metadata::NAMED_NODE => {
                    let nodes = record.iter().map(|&number| self.metadata_id(number)).collect();
                    self.module.named_metadata.push((name.take().ok_or("a list of metadata has no name")?, nodes));
                    continue;
                }
                metadata::KIND => {
                    self.numbering.kinds.insert(fields.next()?, self.module.names.intern(&fields.text()));
                    continue;
                }
                metadata::STRING => Metadata::Text(fields.bytes().into()),
                metadata::VALUE => {
                    let ty = self.ty(fields.next()?)?;
                    if self.module.types.get(ty) == Type::Metadata {
                        return Err("metadata is wrapped twice".into());
                    }
                    Metadata::Value(self.value(fields.word()?, ty)?)
                }
                metadata::NODE | metadata::DISTINCT_NODE => Metadata::Node {
                    is_distinct: code == metadata::DISTINCT_NODE,
                    items: record.iter().map(|&number| Some(self.metadata_id(number.checked_sub(1)?))).collect(),
                },
                metadata::EXPRESSION => Metadata::Expression(record.get(1..).unwrap_or_default().into()),
                _ => {
                    let kind = debug::KINDS.iter().find(|kind| kind.code == code);
                    let kind = kind.ok_or_else(|| format!("DXIL has no metadata of the kind {code}"))?;
                    let (is_distinct, mut fields) = (fields.next()? & 1 != 0, fields.0.to_vec());
                    // A location always has a scope, so its record leaves no number for none.
                    if let Some(scope) = fields.get_mut(2).filter(|_| code == debug::LOCATION.code) {
                        *scope = scope.saturating_add(1);
                    }
                    self.debug_node(is_distinct, kind, fields)
                }
            };
            self.module.metadata.push(item);
        }
        (first..self.module.metadata.len()).try_for_each(|index| self.check_references(MetadataId::new(index)))?;
        self.module.named_metadata[first_named..].iter().flat_map(|each| &each.1).try_for_each(|&id| self.known(id))
    }

    fn debug_node(&self, is_distinct: bool, kind: &'static DebugKind, mut fields: Vec<u64>) -> Metadata {
        fields.resize(kind.fields.len(), 0);
        for (field, value) in kind.fields.iter().zip(&mut fields) {
            if field.is_reference() && *value != 0 {
                *value = self.metadata_id(*value - 1).index() as u64 + 1;
            }
        }
        Metadata::Debug { is_distinct, kind, fields: fields.into() }
    }

    /// The node for an instruction's place in the source.
    pub(super) fn location(&mut self, fields: &[u64]) -> Read<MetadataId> {
        let node = self.debug_node(false, debug::LOCATION, fields.to_vec());
        let id = self.module.metadata.push(node);
        self.check_references(id)?;
        Ok(id)
    }

    /// It may not be defined yet, or ever.
    pub(super) fn metadata_id(&self, number: u64) -> MetadataId {
        let index = match self.numbering.local_metadata {
            Some((shared, first_own)) if number >= shared as u64 => {
                (number - shared as u64).saturating_add(first_own as u64)
            }
            _ => number,
        };
        MetadataId::new(index.min(u64::from(u32::MAX - 1)) as usize)
    }

    pub(super) fn known(&self, id: MetadataId) -> Read<()> {
        if id.index() < self.module.metadata.len() { Ok(()) } else { Err("metadata is used but never defined".into()) }
    }

    fn check_references(&self, id: MetadataId) -> Read<()> {
        match &self.module.metadata[id] {
            Metadata::Node { items, .. } => items.iter().flatten().try_for_each(|&item| self.known(item)),
            Metadata::Debug { kind, fields, .. } => kind.references(fields).try_for_each(|item| self.known(item)),
            _ => Ok(()),
        }
    }

    pub(super) fn attachments(&mut self, body: &mut Body) -> Read<()> {
        let mut record = Vec::new();
        while let Some(code) = self.stream.next_record(&mut record)? {
            let mut fields = Fields(&record);
            let list = match record.len() % 2 {
                _ if code != metadata::ATTACHMENT => continue,
                0 => &mut body.attachments,
                _ => {
                    let instruction = body.instructions.get_mut(fields.word()? as usize);
                    &mut instruction.ok_or("metadata is attached to no instruction")?.attachments
                }
            };
            while let Some(kind) = fields.optional() {
                let &kind = self.numbering.kinds.get(&kind).ok_or("metadata of an unknown kind is attached")?;
                let node = self.metadata_id(fields.next()?);
                self.known(node)?;
                list.push((kind, node));
            }
        }
        Ok(())
    }
}
