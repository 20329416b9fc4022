//! Attributes, and the keywords that look like them: linkages, calling conventions and an instruction's flags.

use hlslc_base::Symbol;

use super::Reader;
use super::constants::is_value_keyword;
use super::lexer::Kind;
use super::types::is_type_keyword;
use crate::Result;
use crate::model::{Attribute, AttributeValue, Attributes, AttributesId};

/// Words that end a list of attributes, beside those that start a type or a value.
const ENDINGS: [&str; 8] = ["global", "constant", "alias", "ifunc", "personality", "prefix", "prologue", "to"];

impl Reader<'_> {
    pub(super) fn attributes(&mut self) -> Result<Vec<Attribute>> {
        let mut attributes = Vec::new();
        loop {
            let word = self.token.spelling();
            let is_attribute = match self.token.kind {
                Kind::Word => !is_type_keyword(word) && !is_value_keyword(word) && !ENDINGS.contains(&word),
                kind => kind == Kind::String,
            };
            if !is_attribute || !self.is_in_line() {
                return Ok(attributes);
            }
            attributes.push(self.attribute()?);
        }
    }

    fn attribute(&mut self) -> Result<Attribute> {
        let token = self.advance();
        let value = match token.spelling() {
            "byval" | "sret" | "elementtype" | "byref" | "inalloca" | "preallocated" if self.eat("(") => {
                let ty = self.ty()?;
                self.expect(")").map(|()| AttributeValue::Type(ty))?
            }
            "align" | "addrspace" | "dereferenceable" if self.eat("(") => {
                let number = self.number()?;
                self.expect(")").map(|()| AttributeValue::Integer(number))?
            }
            "align" | "cc" if self.token.kind == Kind::Number => AttributeValue::Integer(self.number()?),
            // These are the flags of a constant's address, whose operands follow in brackets.
            "inbounds" | "nusw" | "nuw" | "nsw" | "exact" => AttributeValue::None,
            _ if self.is_at("(") => self.skip_item().map(|()| AttributeValue::None)?,
            _ if !self.eat("=") => AttributeValue::None,
            _ if self.token.kind == Kind::Number => AttributeValue::Integer(self.number()?),
            _ => {
                let text = self.take(Kind::String, "the attribute's value")?;
                AttributeValue::Text(self.intern(text))
            }
        };
        Ok(Attribute { name: self.intern(token), value })
    }

    pub(super) fn find(&self, attributes: &[Attribute], names: &[&str]) -> Option<AttributeValue> {
        attributes.iter().find(|each| names.contains(&self.module.names.text(each.name))).map(|each| each.value)
    }

    /// Reads those of a function or a call, and adds them to the module with the others in `attributes`.
    pub(super) fn trailing_attributes(&mut self, mut attributes: Attributes) -> Result<AttributesId> {
        let id = self.module.attributes.next_id();
        loop {
            attributes.function.extend(self.attributes()?);
            if self.token.kind != Kind::Hash || !self.is_in_line() {
                return Ok(self.module.attributes.push(attributes));
            }
            let group = self.group_name()?;
            self.group_uses.push((id, group));
        }
    }

    pub(super) fn attribute_group(&mut self) -> Result<()> {
        self.advance();
        let name = self.group_name()?;
        self.expect("=")?;
        self.expect("{")?;
        let mut attributes = Vec::new();
        while matches!(self.token.kind, Kind::Word | Kind::String) {
            attributes.push(self.attribute()?);
        }
        // Each use gets a copy, so absurd groups are cut short.
        attributes.truncate(256);
        self.groups.insert(name, attributes);
        self.expect("}")
    }

    /// As in LLVM, a group that is not defined is empty.
    pub(super) fn resolve_groups(&mut self) {
        for (id, name) in &self.group_uses {
            self.module.attributes[*id].function.extend(self.groups.get(name).into_iter().flatten());
        }
    }

    fn group_name(&mut self) -> Result<Symbol> {
        self.take(Kind::Hash, "a group of attributes").map(|token| self.intern(token))
    }
}
