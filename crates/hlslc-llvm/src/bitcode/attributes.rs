//! Attributes come in groups, each for a function, its result or a parameter. A list names some groups.

use hlslc_bitcode::codes::attribute as code;
use hlslc_bitcode::read::Read;
use hlslc_bitcode::read::stream::Fields;

use super::{Reader, skip_range};
use crate::model::{Attribute, AttributeValue, Attributes, AttributesId};

/// Those that came after LLVM 3.7 and say something of use here.
const LATER_KEYWORDS: [(u32, &str); 5] =
    [(52, "writeonly"), (65, "preallocated"), (68, "noundef"), (69, "byref"), (77, "elementtype")];

const FLAG: u64 = 0;
const INTEGER: u64 = 1;
const KEY: u64 = 3;
const KEY_AND_TEXT: u64 = 4;
const NO_TYPE: u64 = 5;
const TYPE: u64 = 6;
const RANGE: u64 = 7;
const RANGES: u64 = 8;

pub(super) struct Group {
    /// 0 for the result, a parameter's position plus one, or all ones for the function.
    slot: u32,
    attributes: Vec<Attribute>,
}

impl Reader<'_> {
    pub(super) fn attribute_groups(&mut self) -> Read<()> {
        let mut record = Vec::new();
        while let Some(code) = self.stream.next_record(&mut record)? {
            let mut fields = Fields(&record);
            if code == code::GROUP {
                let (number, slot, mut attributes) = (fields.next()?, fields.word()?, Vec::new());
                while let Some(form) = fields.optional() {
                    attributes.extend(self.attribute(form, &mut fields)?);
                }
                self.groups.insert(number, Group { slot, attributes });
            }
        }
        Ok(())
    }

    /// `None` for one that has no name here.
    fn attribute(&mut self, form: u64, fields: &mut Fields) -> Read<Option<Attribute>> {
        if let KEY | KEY_AND_TEXT = form {
            let mut text = || fields.terminated_text().map(|text| self.module.names.intern(&text));
            let (name, value) = (text()?, (form == KEY_AND_TEXT).then(text).transpose()?);
            return Ok(Some(Attribute { name, value: value.map_or(AttributeValue::None, AttributeValue::Text) }));
        }
        let number = fields.word()?;
        let value = match form {
            FLAG | NO_TYPE => AttributeValue::None,
            INTEGER => AttributeValue::Integer(fields.next()?),
            TYPE => AttributeValue::Type(self.ty(fields.next()?)?),
            RANGE | RANGES => {
                let (count, bits) = (if form == RANGE { 1 } else { fields.next()? }, fields.next()?);
                (0..count).try_for_each(|_| skip_range(fields, bits))?;
                AttributeValue::None
            }
            _ => return Err(format!("an attribute has the unknown form {form}")),
        };
        let early = hlslc_bitcode::Attribute::Flag(number).keyword().filter(|keyword| !keyword.is_empty());
        let keyword = early.or_else(|| LATER_KEYWORDS.iter().find(|each| each.0 == number).map(|each| each.1));
        Ok(keyword.map(|keyword| Attribute { name: self.module.names.intern(keyword), value }))
    }

    pub(super) fn attribute_lists(&mut self) -> Read<()> {
        let mut record = Vec::new();
        while self.stream.next_record(&mut record)?.is_some() {
            let mut list = Attributes::default();
            for number in &record {
                let Group { slot, attributes } = self.groups.get(number).ok_or("a group of attributes is unknown")?;
                self.stream.spend(attributes.len())?;
                let own = match *slot {
                    u32::MAX => &mut list.function,
                    0 => &mut list.result,
                    count => {
                        self.stream.spend(count as usize)?;
                        list.parameters.resize_with(list.parameters.len().max(count as usize), Vec::new);
                        &mut list.parameters[count as usize - 1]
                    }
                };
                own.extend(attributes);
            }
            self.module.attributes.push(list);
        }
        Ok(())
    }

    /// By its number plus one, or zero for none.
    pub(super) fn attributes(&self, field: u64) -> Read<Option<AttributesId>> {
        if field > self.module.attributes.len() as u64 {
            return Err(format!("there is no list of attributes {field}"));
        }
        Ok(field.checked_sub(1).map(|index| AttributesId::new(index as usize)))
    }
}
