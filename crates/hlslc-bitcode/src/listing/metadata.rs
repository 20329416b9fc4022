//! Metadata, with debug information.

use std::fmt::{self, Write};

use super::{Printer, Text, section, separated, values, word_if};
use crate::MetadataId;
use crate::read::{Attachment, DebugField, Form, Metadata, ValueKind};

/// DWARF's names for the numbers that shaders use. Assembly also takes the numbers themselves.
const TAGS: &[(u64, &str)] = &[
    (0x01, "array_type"),
    (0x02, "class_type"),
    (0x04, "enumeration_type"),
    (0x0d, "member"),
    (0x0f, "pointer_type"),
    (0x10, "reference_type"),
    (0x13, "structure_type"),
    (0x16, "typedef"),
    (0x1c, "inheritance"),
    (0x24, "base_type"),
    (0x26, "const_type"),
    (0x30, "template_value_parameter"),
    (0x37, "restrict_type"),
    (0x100, "auto_variable"),
    (0x101, "arg_variable"),
];
const ENCODINGS: &[(u64, &str)] = &[(2, "boolean"), (4, "float"), (5, "signed"), (7, "unsigned")];
/// Each with the number of its operands.
const OPERATIONS: &[(u64, &str, usize)] = &[(0x06, "deref", 0), (0x22, "plus", 1), (0x9d, "bit_piece", 2)];

impl Printer<'_> {
    /// Each node comes before those that only it leads to.
    pub(super) fn number_nodes(&mut self) {
        let module = self.module;
        let mut pending: Vec<_> = module.named_metadata.iter().flat_map(|named| &named.1).copied().collect();
        for body in module.functions.values().map(|function| &function.body) {
            pending.extend(body.attachments.iter().map(|attachment| attachment.1));
            for instruction in &body.instructions {
                for &operand in &module.operands[instruction.operands] {
                    if let ValueKind::Metadata(node) = module.values[operand].kind {
                        pending.push(node);
                    }
                }
                pending.extend(instruction.attachments.iter().map(|attachment| attachment.1));
            }
        }
        pending.reverse();
        while let Some(id) = pending.pop() {
            match &module.metadata[id] {
                _ if self.nodes[id].is_some() => continue,
                Metadata::Text(_) | Metadata::Value(_) => continue,
                Metadata::Node { items, .. } => pending.extend(items.iter().rev().flatten()),
                Metadata::Debug { kind, fields, .. } => pending.extend(kind.references(fields).rev()),
                Metadata::Expression(_) => {}
            }
            self.nodes[id] = Some(self.node_order.len() as u32);
            self.node_order.push(id);
        }
    }

    pub(super) fn all_metadata(&self, out: &mut Text) -> fmt::Result {
        section(out, &self.module.named_metadata, |out, (name, nodes)| {
            metadata_name(out, self.module.names.text(*name))?;
            out.write_str(" = !{")?;
            separated(out, nodes, |out, &node| self.metadata(out, Some(node)))?;
            out.write_char('}')
        })?;
        section(out, self.node_order.iter().enumerate(), |out, (number, &id)| {
            write!(out, "!{number} = ")?;
            self.node(out, &self.module.metadata[id])
        })
    }

    pub(super) fn attachments(&self, out: &mut Text, attachments: &[Attachment], separator: &str) -> fmt::Result {
        attachments.iter().try_for_each(|&(kind, node)| {
            out.write_str(separator)?;
            metadata_name(out, self.module.names.text(kind))?;
            out.write_char(' ')?;
            self.metadata(out, Some(node))
        })
    }

    /// A mention of it.
    pub(super) fn metadata(&self, out: &mut Text, id: Option<MetadataId>) -> fmt::Result {
        let Some(id) = id else { return out.write_str("null") };
        match &self.module.metadata[id] {
            Metadata::Text(text) => out.write_char('!').and_then(|()| values::quoted(out, text)),
            &Metadata::Value(value) => self.typed(out, value),
            _ => write!(out, "!{}", self.nodes[id].unwrap_or(0)),
        }
    }

    fn node(&self, out: &mut Text, node: &Metadata) -> fmt::Result {
        match node {
            Metadata::Node { is_distinct, items } => {
                word_if(out, *is_distinct, "distinct ")?;
                out.write_str("!{")?;
                separated(out, items, |out, &item| self.metadata(out, item))?;
                out.write_char('}')
            }
            Metadata::Debug { is_distinct, kind, fields } => {
                word_if(out, *is_distinct, "distinct ")?;
                write!(out, "!{}(", kind.name)?;
                let is_shown = |&(field, &value): &(&DebugField, &u64)| {
                    value != 0 || field.is_required || field.form == Form::Truth
                };
                let fields = kind.fields.iter().zip(fields).filter(is_shown);
                separated(out, fields, |out, (field, &value)| self.field(out, field, value))?;
                out.write_char(')')
            }
            Metadata::Expression(elements) => expression(out, elements),
            Metadata::Text(_) | Metadata::Value(_) => Ok(()),
        }
    }

    fn field(&self, out: &mut Text, field: &DebugField, value: u64) -> fmt::Result {
        write!(out, "{}: ", field.name)?;
        let mut named = |prefix, names: &[(u64, &str)]| match names.iter().find(|row| row.0 == value) {
            Some((_, name)) => write!(out, "DW_{prefix}_{name}"),
            None => write!(out, "{value}"),
        };
        let target = || value.checked_sub(1).map(|index| MetadataId::new(index as usize));
        match field.form {
            Form::Tag => named("TAG", TAGS),
            Form::Encoding => named("ATE", ENCODINGS),
            Form::Number => write!(out, "{value}"),
            Form::Signed => write!(out, "{}", value as i64),
            Form::Rotated => write!(out, "{}", (if value & 1 == 0 { value >> 1 } else { !(value >> 1) }) as i64),
            Form::Truth => write!(out, "{}", value != 0),
            Form::Reference => self.metadata(out, target()),
            Form::Text => match target().map(|id| &self.module.metadata[id]) {
                Some(Metadata::Text(text)) => values::quoted(out, text),
                _ => out.write_str("\"\""),
            },
        }
    }
}

fn expression(out: &mut Text, elements: &[u64]) -> fmt::Result {
    out.write_str("!DIExpression(")?;
    let mut operands_left = 0;
    separated(out, elements, |out, &element| match OPERATIONS.iter().find(|row| row.0 == element) {
        Some(&(_, name, operands)) if operands_left == 0 => {
            operands_left = operands;
            write!(out, "DW_OP_{name}")
        }
        _ => {
            operands_left = operands_left.saturating_sub(1);
            write!(out, "{element}")
        }
    })?;
    out.write_char(')')
}

fn metadata_name(out: &mut Text, name: &str) -> fmt::Result {
    out.write_char('!')?;
    values::escaped(out, name.as_bytes(), values::is_plain)
}
