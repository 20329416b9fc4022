//! Metadata, and its attachment to globals and to code.

use hlslc_base::List;
use hlslc_bitcode::codes::metadata as code;
use hlslc_bitcode::read::Read;
use hlslc_bitcode::read::stream::Fields;

use super::{Reader, field_or_zero, skip};
use crate::model::{Attachment, Body, FunctionId, InstructionId, Metadata, ValueKind};

/// Where a record has its file, and a file its name.
const FILE_NAME: usize = 1;
const BLOCK_FILE: usize = 2;
const SUBPROGRAM_FILE: usize = 4;

impl Reader<'_> {
    pub(super) fn metadata_block(&mut self) -> Read<()> {
        let (mut record, mut name) = (Vec::new(), None);
        while let Some(code) = self.stream.next_record(&mut record)? {
            let mut fields = Fields(&record);
            match code {
                code::INDEX_OFFSET | code::INDEX => {}
                code::KIND => _ = self.kinds.insert(fields.next()?, self.module.names.intern(&fields.text())),
                code::NAME => name = Some(self.module.names.intern(&fields.text())),
                code::NAMED_NODE => {
                    let nodes = record.iter().map(|&number| self.node(number)).collect();
                    self.module.named_metadata.push((name.take().ok_or("a list of metadata has no name")?, nodes));
                }
                code::STRINGS => self.texts(fields)?,
                code::GLOBAL_ATTACHMENT => {
                    let global = self.values.known(fields.next()?).ok_or("metadata is attached to no global")?;
                    let list = self.attachment_list(fields)?;
                    match self.module.values[global].kind {
                        ValueKind::Global(id) => self.module.globals[id].attachments = list,
                        ValueKind::Function(id) => self.module.functions[id].attachments = list,
                        _ => {}
                    }
                }
                _ => {
                    let item = self.item(code, fields)?;
                    self.define_metadata(item);
                }
            }
        }
        Ok(())
    }

    fn item(&mut self, code: u32, mut fields: Fields) -> Read<Metadata> {
        let mut reference = |position| self.optional_node(field_or_zero(&fields, position));
        Ok(match code {
            code::FILE => Metadata::File { name: reference(FILE_NAME) },
            code::SUBPROGRAM => Metadata::Scope { file: reference(SUBPROGRAM_FILE) },
            code::LEXICAL_BLOCK | code::LEXICAL_BLOCK_FILE => Metadata::Scope { file: reference(BLOCK_FILE) },
            code::NODE | code::DISTINCT_NODE => Metadata::Node((0..fields.0.len()).map(reference).collect()),
            code::VALUE => {
                self.ty(fields.next()?)?;
                Metadata::Value(self.value(fields.next()?))
            }
            code::LOCATION => {
                skip(&mut fields, 1)?;
                Metadata::Location {
                    line: fields.word()?,
                    column: fields.word()?,
                    scope: Some(self.node(fields.next()?)),
                }
            }
            _ => Metadata::Other,
        })
    }

    /// All of a block's texts are one record: their lengths, in chunks of six bits, and then their bytes.
    fn texts(&mut self, mut fields: Fields) -> Read<()> {
        const CUT_SHORT: &str = "the texts of metadata are cut short";
        let (count, offset, blob) = (fields.next()?, fields.word()? as usize, fields.bytes());
        let (lengths, mut bytes) = blob.split_at_checked(offset).ok_or(CUT_SHORT)?;
        let bit = |position: usize| usize::from(lengths[position / 8] >> (position % 8) & 1);
        let mut chunks =
            (0..8 * lengths.len() / 6).map(|chunk| (0..6).map(|at| bit(6 * chunk + at) << at).sum::<usize>());
        for _ in 0..count {
            let mut length = 0;
            for shift in (0..30).step_by(5) {
                let chunk = chunks.next().ok_or(CUT_SHORT)?;
                length |= (chunk & 31) << shift;
                if chunk < 32 {
                    break;
                }
            }
            self.define_metadata(Metadata::Text(bytes.split_off(..length).ok_or(CUT_SHORT)?.into()));
        }
        Ok(())
    }

    fn define_metadata(&mut self, item: Metadata) {
        let id = self.node(self.metadata.len() as u64);
        self.module.metadata[id] = item;
        self.metadata.advance();
    }

    pub(super) fn attachments(&mut self, function: FunctionId, body: &mut Body, added_branches: &[usize]) -> Read<()> {
        let mut record = Vec::new();
        while let Some(code) = self.stream.next_record(&mut record)? {
            let mut fields = Fields(&record);
            match record.len() % 2 {
                _ if code != code::ATTACHMENT => {}
                0 => self.module.functions[function].attachments = self.attachment_list(fields)?,
                _ => {
                    let position = fields.word()? as usize;
                    let position = position + added_branches.partition_point(|&before| before <= position);
                    if position >= body.instructions.len() {
                        return Err("metadata is attached to no instruction".into());
                    }
                    body.instructions[InstructionId::new(position)].attachments = self.attachment_list(fields)?;
                }
            }
        }
        Ok(())
    }

    fn attachment_list(&mut self, mut fields: Fields) -> Read<List<Attachment>> {
        let mut list = Vec::new();
        while let Some(kind) = fields.optional() {
            let &kind = self.kinds.get(&kind).ok_or("metadata of an unknown kind is attached")?;
            let node = self.node(fields.next()?);
            list.extend((self.module.names.text(kind) != "dbg").then_some(Attachment { kind, node }));
        }
        Ok(self.module.attachments.add(&list))
    }
}
