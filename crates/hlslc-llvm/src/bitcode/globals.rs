//! The module's own records: its target, variables, functions and aliases.

use hlslc_base::List;
use hlslc_bitcode::codes::module as code;
use hlslc_bitcode::read::Read;
use hlslc_bitcode::read::stream::Fields;

use super::{Reader, field_or_zero};
use crate::model::{Body, DataLayout, Function, Global, Linkage, ValueId, ValueKind};

/// The version that keeps names in a table of their own.
const VERSION: u64 = 2;

/// Of a variable's flags. Its address space is above them.
const IS_CONSTANT: u64 = 1;
const HIDDEN: u64 = 1;

/// The positions of fields, counted from the one after the alignment.
const VISIBILITY: usize = 1;
const VARIABLE_ATTRIBUTES: usize = 7;
const FUNCTION_ADDRESS_SPACE: usize = 10;

impl Reader<'_> {
    pub(super) fn global(&mut self, code: u32, mut fields: Fields) -> Read<()> {
        match code {
            code::VERSION if fields.next()? != VERSION => return Err("it is not of LLVM 15 to 22".into()),
            code::TRIPLE => self.module.triple = fields.text(),
            code::DATA_LAYOUT => {
                self.module.layout = DataLayout::parse(&fields.text()).map_err(|error| error.to_string())?;
            }
            code::VARIABLE | code::FUNCTION | code::ALIAS => {
                let (start, length) = (fields.word()? as usize, fields.word()? as usize);
                let name = self.strings.get(start..).and_then(|rest| rest.get(..length));
                let name = String::from_utf8_lossy(name.ok_or("a name lies outside the table of names")?);
                self.stream.spend(length)?;
                let name = (length > 0).then(|| self.module.names.intern(&name));
                let value = match code {
                    code::VARIABLE => self.variable(fields),
                    code::FUNCTION => self.function(fields),
                    _ => self.alias(fields),
                }?;
                self.module.values[value].name = name;
            }
            code::INDIRECT_FUNCTION => return Err("a shader cannot have an 'ifunc'".into()),
            _ => {}
        }
        Ok(())
    }

    fn variable(&mut self, mut fields: Fields) -> Read<ValueId> {
        let (ty, flags) = (self.ty(fields.next()?)?, fields.next()?);
        let pointer = self.pointer_type(flags >> 2);
        let value = self.define(pointer, ValueKind::Global(self.module.globals.next_id()));
        let global = Global {
            value,
            ty,
            initializer: fields.next()?.checked_sub(1).map(|number| self.value(number)),
            linkage: linkage(fields.next()?),
            is_constant: flags & IS_CONSTANT != 0,
            alignment: fields.alignment()?,
            attributes: self.attributes(field_or_zero(&fields, VARIABLE_ATTRIBUTES))?,
            attachments: List::EMPTY,
        };
        self.module.globals.push(global);
        Ok(value)
    }

    fn function(&mut self, mut fields: Fields) -> Read<ValueId> {
        let (id, ty, _convention) = (self.module.functions.next_id(), self.ty(fields.next()?)?, fields.next()?);
        self.module.types.signature(ty).ok_or("a function does not have a function's type")?;
        if fields.next()? == 0 {
            self.bodies.push_back(id);
        }
        let (linkage, attributes, _) = (linkage(fields.next()?), self.attributes(fields.next()?)?, fields.alignment()?);
        let pointer = self.pointer_type(field_or_zero(&fields, FUNCTION_ADDRESS_SPACE));
        let (value, is_hidden) =
            (self.define(pointer, ValueKind::Function(id)), field_or_zero(&fields, VISIBILITY) == HIDDEN);
        let (attachments, body) = (List::EMPTY, Body::default());
        self.module.functions.push(Function { value, ty, linkage, is_hidden, attributes, attachments, body });
        Ok(value)
    }

    fn alias(&mut self, mut fields: Fields) -> Read<ValueId> {
        self.ty(fields.next()?)?;
        let (pointer, other) = (self.pointer_type(fields.next()?), self.value(fields.next()?));
        Ok(self.define(pointer, ValueKind::Alias(other)))
    }
}

fn linkage(number: u64) -> Linkage {
    Linkage::from_name(hlslc_bitcode::read::linkage(number)).unwrap_or(Linkage::External)
}
