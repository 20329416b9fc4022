//! Reading bitcode that anyone may have written, or damaged.
//!
//! The result shares its types and attributes with the writer's module. Its code has a form of its own, with names,
//! debug information and the instructions that DXIL forbids, so that the writer pays for none of them.

mod constants;
pub(crate) mod debug;
mod function;
mod metadata;
mod model;
pub mod stream;
mod tables;

use std::collections::VecDeque;

use hlslc_base::{HashMap, HashSet, Symbol};

pub use self::debug::{DebugField, DebugKind, Form};
pub use self::model::*;
use self::stream::{Entry, Fields, Stream};
use crate::codes::{self, block};
use crate::{AttributesId, FunctionId, Type, TypeId};

/// The error says what is wrong.
pub type Read<T> = Result<T, String>;

/// Of types and of constants. Whoever walks them may recurse.
const DEEPEST_NESTING: u32 = 400;

/// The error says what is wrong and where. Time and memory are bounded by the size of `bytes`.
pub fn module(bytes: &[u8]) -> Result<Module, String> {
    let stream = Stream::new(bytes).map_err(|cause| format!("this is no bitcode: {cause}"))?;
    let mut reader = Reader { stream, module: Module::default(), numbering: Numbering::default() };
    match reader.file() {
        Ok(()) => Ok(reader.module),
        Err(cause) => Err(format!("the bitcode is invalid near byte {}: {cause}", reader.stream.byte_offset())),
    }
}

struct Reader<'a> {
    stream: Stream<'a>,
    module: Module,
    numbering: Numbering,
}

/// What the file's numbers stand for.
#[derive(Default)]
struct Numbering {
    types: Vec<TypeId>,
    groups: HashMap<u64, usize>,
    kinds: HashMap<u64, Symbol>,
    values: Vec<ValueId>,
    /// Values that were used before their definitions.
    awaited: HashMap<u32, ValueId>,
    /// Inside a function: how much metadata the module has, and where the function's own begins.
    local_metadata: Option<(usize, usize)>,
    /// The functions whose bodies are still to come.
    bodies: VecDeque<FunctionId>,
}

impl Reader<'_> {
    fn file(&mut self) -> Read<()> {
        let mut fields = Vec::new();
        if !matches!(self.stream.next(&mut fields)?, Entry::Block(block::MODULE)) {
            return Err("it holds no module".into());
        }
        let mut names = HashSet::default();
        loop {
            match self.stream.next(&mut fields)? {
                Entry::Block(block::ATTRIBUTE_GROUPS) => self.attribute_groups()?,
                Entry::Block(block::ATTRIBUTES) => self.attribute_lists()?,
                Entry::Block(block::TYPES) => self.types()?,
                Entry::Block(block::CONSTANTS) => self.constants()?,
                Entry::Block(block::METADATA) => self.metadata()?,
                Entry::Block(block::SYMBOLS) => self.symbols(&mut names, &mut [])?,
                Entry::Block(block::FUNCTION) => self.body()?,
                Entry::Block(_) => self.stream.skip_block(),
                Entry::Record(code) => self.global(code, Fields(&fields))?,
                Entry::End => break,
            }
        }
        if !self.numbering.bodies.is_empty() {
            return Err("a function's body is missing".into());
        }
        self.check_all_defined()?;
        self.check_constant_nesting()
    }

    fn global(&mut self, code: u32, mut fields: Fields) -> Read<()> {
        match code {
            codes::module::VERSION if fields.next()? != 1 => return Err("it is not of LLVM 3.7's version".into()),
            codes::module::TRIPLE => self.module.triple = fields.text(),
            codes::module::DATA_LAYOUT => self.module.data_layout = fields.text(),
            codes::module::VARIABLE => self.variable(fields)?,
            codes::module::FUNCTION => self.function(fields)?,
            codes::module::ASSEMBLY | codes::module::OLD_ALIAS | codes::module::ALIAS => {
                return Err("DXIL has neither aliases nor inline assembly".into());
            }
            _ => {}
        }
        Ok(())
    }

    fn variable(&mut self, mut fields: Fields) -> Read<()> {
        let (given, flags) = (self.ty(fields.next()?)?, fields.word()?);
        let (ty, address_space) = if flags & 2 == 0 { self.pointee(given)? } else { (given, flags >> 2) };
        let pointer = self.module.types.pointer(ty, address_space);
        let value = self.define(pointer, ValueKind::Variable(self.module.variables.next_id()))?;
        let initializer = fields.word()?.checked_sub(1).map(|number| self.value(number, ty)).transpose()?;
        let (linkage, alignment) = (linkage(fields.next()?), fields.alignment()?);
        let (is_constant, unnamed_address) = (flags & 1 != 0, fields.0.get(3) == Some(&1));
        let variable =
            Variable { value, ty, address_space, initializer, linkage, is_constant, unnamed_address, alignment };
        self.module.variables.push(variable);
        Ok(())
    }

    fn function(&mut self, mut fields: Fields) -> Read<()> {
        let given = self.ty(fields.next()?)?;
        let ty = self.module.pointee(given).map_or(given, |pointer| pointer.0);
        let Type::Function { result } = self.module.types.get(ty) else {
            return Err("a function does not have a function's type".into());
        };
        let (id, pointer) = (self.module.functions.next_id(), self.module.types.pointer(ty, 0));
        let (value, convention) = (self.define(pointer, ValueKind::Function(id))?, fields.word()?);
        if fields.next()? == 0 {
            self.numbering.bodies.push_back(id);
        }
        let (linkage, attributes) = (linkage(fields.next()?), self.attributes(fields.word()?)?);
        let (alignment, unnamed_address, body) = (fields.alignment()?, fields.0.get(3) == Some(&1), Body::default());
        let function =
            Function { value, ty, result, linkage, convention, attributes, unnamed_address, alignment, body };
        self.module.functions.push(function);
        Ok(())
    }

    fn ty(&self, number: u64) -> Read<TypeId> {
        let ty = usize::try_from(number).ok().and_then(|number| self.numbering.types.get(number));
        ty.copied().ok_or_else(|| format!("type {number} is used before it is defined"))
    }

    fn pointee(&self, ty: TypeId) -> Read<(TypeId, u32)> {
        self.module.pointee(ty).ok_or_else(|| "an address is not a pointer".into())
    }

    fn attributes(&self, number: u32) -> Read<Option<AttributesId>> {
        if number as usize > self.module.attribute_lists.len() {
            return Err(format!("there is no list of attributes {number}"));
        }
        Ok(number.checked_sub(1).map(|index| AttributesId::new(index as usize)))
    }

    /// The value of this number, which need not be defined yet.
    fn value(&mut self, number: u32, ty: TypeId) -> Read<ValueId> {
        let value = self.numbering.values.get(number as usize).copied().unwrap_or_else(|| {
            let stand_in = || self.module.values.push(Value { ty, kind: ValueKind::Undefined, name: None });
            *self.numbering.awaited.entry(number).or_insert_with(stand_in)
        });
        self.expect(value, ty)?;
        Ok(value)
    }

    fn expect(&self, value: ValueId, ty: TypeId) -> Read<()> {
        if self.module.type_of(value) == ty { Ok(()) } else { Err("an operand has the wrong type".into()) }
    }

    /// Gives the next number its value.
    fn define(&mut self, ty: TypeId, kind: ValueKind) -> Read<ValueId> {
        let value = Value { ty, kind, name: None };
        let id = match self.numbering.awaited.remove(&(self.numbering.values.len() as u32)) {
            Some(id) => {
                self.expect(id, ty)?;
                self.module.values[id] = value;
                id
            }
            None => self.module.values.push(value),
        };
        self.numbering.values.push(id);
        Ok(id)
    }

    fn check_all_defined(&self) -> Read<()> {
        match self.numbering.awaited.keys().min() {
            Some(number) => Err(format!("value {number} is used but never defined")),
            None => Ok(()),
        }
    }
}

/// As assembly spells it.
pub fn linkage(number: u64) -> &'static str {
    match number {
        2 => "appending",
        3 => "internal",
        7 => "extern_weak",
        8 => "common",
        9 | 13 | 14 => "private",
        12 => "available_externally",
        1 | 16 => "weak",
        10 | 17 => "weak_odr",
        4 | 18 => "linkonce",
        11 | 19 => "linkonce_odr",
        _ => "external",
    }
}
