//! The tables of types, attributes and names.

use hlslc_base::{HashSet, Symbol};

use super::stream::Fields;
use super::{Block, DEEPEST_NESTING, Read, Reader};
use crate::codes::{attribute, symbol, types};
use crate::{Attribute, AttributeGroup, AttributeSlot, Type, TypeId};

const WIDEST_INTEGER: u32 = 64;

impl Reader<'_> {
    pub(super) fn types(&mut self) -> Read<()> {
        if !self.numbering.types.is_empty() {
            return Err("there are two tables of types".into());
        }
        let (mut record, mut members, mut depths) = (Vec::new(), Vec::new(), Vec::<u32>::new());
        let (mut name, mut taken) = (String::new(), HashSet::default());
        while let Some(code) = self.stream.next_record(&mut record)? {
            let (mut fields, mut depth) = (Fields(&record), 0);
            let mut part = |reader: &Self, number: u64| {
                let ty = reader.ty(number)?;
                depth = depth.max(depths[number as usize] + 1);
                Read::Ok(ty)
            };
            let ty = match code {
                types::COUNT => continue,
                types::STRUCT_NAME => {
                    name = fields.text();
                    continue;
                }
                types::VOID => Type::Void,
                types::HALF => Type::Half,
                types::FLOAT => Type::Float,
                types::DOUBLE => Type::Double,
                types::LABEL => Type::Label,
                types::METADATA => Type::Metadata,
                types::INTEGER => match fields.word()? {
                    bits @ 1..=WIDEST_INTEGER => Type::Integer { bits },
                    bits => return Err(format!("DXIL has no integers of {bits} bits")),
                },
                types::POINTER => Type::Pointer { pointee: part(self, fields.next()?)?, address_space: fields.word()? },
                types::ARRAY => Type::Array { length: fields.word()?, element: part(self, fields.next()?)? },
                types::VECTOR => Type::Vector { length: fields.word()?, element: part(self, fields.next()?)? },
                types::LITERAL_STRUCT => Type::Struct { name: None, packed: fields.next()? != 0 },
                types::NAMED_STRUCT | types::OPAQUE => {
                    let text = std::mem::take(&mut name);
                    let name = self.unique(if text.is_empty() { "anonymous" } else { &text }, &mut taken);
                    match code {
                        types::OPAQUE => Type::Opaque { name },
                        _ => Type::Struct { name: Some(name), packed: fields.next()? != 0 },
                    }
                }
                types::FUNCTION if fields.next()? != 0 => return Err("DXIL has no variadic functions".into()),
                types::FUNCTION => Type::Function { result: part(self, fields.next()?)? },
                _ => return Err(format!("DXIL has no type of the kind {code}")),
            };
            members.clear();
            if matches!(ty, Type::Struct { .. } | Type::Function { .. }) {
                for &number in fields.0 {
                    members.push(part(self, number)?);
                }
            }
            if depth > DEEPEST_NESTING {
                return Err(format!("a type is nested more than {DEEPEST_NESTING} deep"));
            }
            self.check_type(ty, &members)?;
            depths.push(depth);
            self.numbering.types.push(self.module.types.intern(ty, &members));
        }
        Ok(())
    }

    fn check_type(&self, ty: Type, members: &[TypeId]) -> Read<()> {
        let types = &self.module.types;
        let is_data = |ty| !matches!(types.get(ty), Type::Void | Type::Label | Type::Metadata | Type::Function { .. });
        let is_sound = match ty {
            Type::Pointer { pointee, .. } => is_data(pointee) || matches!(types.get(pointee), Type::Function { .. }),
            Type::Array { element, .. } => is_data(element),
            Type::Vector { element, length } => {
                length > 0 && (element.is_float() || matches!(types.get(element), Type::Integer { .. }))
            }
            Type::Function { result } => {
                (result == TypeId::VOID || is_data(result))
                    && members.iter().all(|&member| is_data(member) || types.get(member) == Type::Metadata)
            }
            _ => members.iter().all(|&member| is_data(member)),
        };
        if is_sound { Ok(()) } else { Err("a type is made of one that it cannot hold".into()) }
    }

    pub(super) fn attribute_groups(&mut self) -> Read<()> {
        let mut record = Vec::new();
        while let Some(code) = self.stream.next_record(&mut record)? {
            if code != attribute::GROUP {
                continue;
            }
            let mut fields = Fields(&record);
            self.numbering.groups.insert(fields.next()?, self.module.attribute_groups.len());
            let slot = match fields.word()? {
                u32::MAX => AttributeSlot::Function,
                0 => AttributeSlot::Result,
                number => AttributeSlot::Parameter(number - 1),
            };
            let mut attributes = Vec::new();
            while let Some(kind) = fields.optional() {
                attributes.push(match kind {
                    0 => Attribute::Flag(fields.word()?),
                    1 => Attribute::Integer(fields.word()?, fields.next()?),
                    3 | 4 => {
                        let mut text = || fields.terminated_text().map(|text| self.module.names.intern(&text));
                        Attribute::Text { key: text()?, value: (kind == 4).then(text).transpose()? }
                    }
                    _ => return Err(format!("an attribute has the unknown form {kind}")),
                });
            }
            if attributes.iter().any(|attribute| attribute.keyword() == Some("")) {
                return Err("an attribute is unknown to LLVM 3.7".into());
            }
            self.module.attribute_groups.push(AttributeGroup { slot, attributes });
        }
        Ok(())
    }

    pub(super) fn attribute_lists(&mut self) -> Read<()> {
        let mut record = Vec::new();
        while let Some(code) = self.stream.next_record(&mut record)? {
            let groups: Option<Vec<_>> = record.iter().map(|id| self.numbering.groups.get(id).copied()).collect();
            let groups =
                groups.filter(|_| code == attribute::LIST).ok_or("a list of attributes has an unknown group")?;
            self.module.attribute_lists.push(groups);
        }
        Ok(())
    }

    pub(super) fn symbols(&mut self, taken: &mut HashSet<Symbol>, blocks: &mut [Block]) -> Read<()> {
        let mut record = Vec::new();
        while let Some(code) = self.stream.next_record(&mut record)? {
            let mut fields = Fields(&record);
            let number = fields.word()? as usize;
            let name = (!fields.is_empty()).then(|| self.unique(&fields.text(), taken));
            match code {
                symbol::VALUE => {
                    let &value = self.numbering.values.get(number).ok_or("a name belongs to no value")?;
                    self.module.values[value].name = name;
                }
                symbol::BLOCK => blocks.get_mut(number).ok_or("a name belongs to no block")?.name = name,
                _ => {}
            }
        }
        Ok(())
    }

    /// Of two things with one name, the second is renamed.
    fn unique(&mut self, text: &str, taken: &mut HashSet<Symbol>) -> Symbol {
        let (mut name, mut suffix) = (self.module.names.intern(text), taken.len());
        while !taken.insert(name) {
            name = self.module.names.intern(&format!("{text}.{suffix}"));
            suffix += 1;
        }
        name
    }
}
