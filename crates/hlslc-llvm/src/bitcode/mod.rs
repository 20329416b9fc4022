//! Reads the bitcode of LLVM 15 to 22, which anyone may have written or damaged.

mod attributes;
mod constants;
mod function;
mod globals;
mod metadata;
mod numbering;
mod types;

use std::collections::VecDeque;

use hlslc_base::{HashMap, Symbol};
use hlslc_bitcode::codes::block;
use hlslc_bitcode::read::Read;
use hlslc_bitcode::read::stream::{Entry, Fields, Stream};

use self::attributes::Group;
use self::numbering::Numbering;
use crate::model::{FunctionId, Metadata, MetadataId, Module, TypeId, Value, ValueId, ValueKind};
use crate::{Error, Result};

const MARK: &[u8] = b"BC\xc0\xde";
/// Apple's targets put a header in front, which gives the bitcode's offset and size.
const WRAPPER_MARK: &[u8] = b"\xde\xc0\x17\x0b";

pub fn is_bitcode(bytes: &[u8]) -> bool {
    bytes.starts_with(MARK) || bytes.starts_with(WRAPPER_MARK)
}

/// Time and memory are bounded by the size of `bytes`.
pub fn read(bytes: &[u8]) -> Result<Module> {
    let bytes = unwrapped(bytes).ok_or_else(|| Error::new("the bitcode is shorter than its wrapper says"))?;
    let start = || Stream::new(bytes).map_err(|cause| Error::new(format!("this is no bitcode: {cause}")));
    let failure = |stream: &Stream, cause| {
        Error::new(format!("cannot read the bitcode near byte {}: {cause}", stream.byte_offset()))
    };
    let mut stream = start()?;
    let strings = string_table(&mut stream).map_err(|cause| failure(&stream, cause))?;
    let mut reader = Reader {
        stream: start()?,
        strings,
        module: Module::default(),
        types: Vec::new(),
        values: Numbering::new("value"),
        metadata: Numbering::new("metadata"),
        groups: HashMap::default(),
        kinds: HashMap::default(),
        bundle_tags: Vec::new(),
        bodies: VecDeque::new(),
    };
    reader.file().map_err(|cause| failure(&reader.stream, cause))?;
    Ok(reader.module)
}

fn unwrapped(bytes: &[u8]) -> Option<&[u8]> {
    if !bytes.starts_with(WRAPPER_MARK) {
        return Some(bytes);
    }
    let word = |position: usize| Some(u32::from_le_bytes(*bytes.as_chunks().0.get(position)?) as usize);
    bytes.get(word(2)?..)?.get(..word(3)?)
}

/// The names of the globals, which follow the module.
fn string_table(stream: &mut Stream) -> Read<Vec<u8>> {
    let (mut record, mut has_module) = (Vec::new(), false);
    loop {
        match stream.next(&mut record) {
            Ok(Entry::Block(block::STRINGS)) => {
                stream.next_record(&mut record)?;
                return Ok(Fields(&record).bytes());
            }
            Ok(Entry::Block(block::MODULE)) if has_module => return Err("it holds several modules".into()),
            Ok(Entry::Block(other)) => {
                has_module |= other == block::MODULE;
                stream.skip_block();
            }
            Err(cause) if !has_module => return Err(cause),
            _ => return Err("it has no table of names, so it is cut short or older than LLVM 15".into()),
        }
    }
}

struct Reader<'a> {
    stream: Stream<'a>,
    strings: Vec<u8>,
    module: Module,
    /// From here on, what the file's numbers stand for.
    types: Vec<TypeId>,
    values: Numbering<ValueId>,
    metadata: Numbering<MetadataId>,
    groups: HashMap<u64, Group>,
    kinds: HashMap<u64, Symbol>,
    bundle_tags: Vec<Symbol>,
    /// The functions whose bodies are still to come.
    bodies: VecDeque<FunctionId>,
}

impl Reader<'_> {
    fn file(&mut self) -> Read<()> {
        let mut record = Vec::new();
        loop {
            match self.stream.next(&mut record)? {
                Entry::Block(block::MODULE) => break,
                Entry::Block(_) => self.stream.skip_block(),
                _ => return Err("it holds no module".into()),
            }
        }
        loop {
            match self.stream.next(&mut record)? {
                Entry::Block(block::TYPES) => self.type_table()?,
                Entry::Block(block::ATTRIBUTE_GROUPS) => self.attribute_groups()?,
                Entry::Block(block::ATTRIBUTES) => self.attribute_lists()?,
                Entry::Block(block::CONSTANTS) => self.constants()?,
                Entry::Block(block::METADATA | block::METADATA_KINDS) => self.metadata_block()?,
                Entry::Block(block::BUNDLE_TAGS) => {
                    while self.stream.next_record(&mut record)?.is_some() {
                        self.bundle_tags.push(self.module.names.intern(&Fields(&record).text()));
                    }
                }
                Entry::Block(block::FUNCTION) => self.body()?,
                Entry::Block(_) => self.stream.skip_block(),
                Entry::Record(code) => self.global(code, Fields(&record))?,
                Entry::End => break,
            }
        }
        if !self.bodies.is_empty() {
            return Err("a function's body is missing".into());
        }
        self.values.check_all_defined()?;
        self.metadata.check_all_defined()
    }

    /// The value of this number, which need not be defined yet.
    fn value(&mut self, number: u64) -> ValueId {
        self.values.get(number, || self.module.add_value(TypeId::VOID, ValueKind::Undefined))
    }

    /// Gives the next number its value.
    fn define(&mut self, ty: TypeId, kind: ValueKind) -> ValueId {
        let id = self.value(self.values.len() as u64);
        self.module.values[id] = Value { ty, kind, name: None };
        self.values.advance();
        id
    }

    fn node(&mut self, number: u64) -> MetadataId {
        self.metadata.get(number, || self.module.metadata.push(Metadata::Other))
    }

    /// A field that holds a number plus one, or zero for nothing.
    fn optional_node(&mut self, field: u64) -> Option<MetadataId> {
        field.checked_sub(1).map(|number| self.node(number))
    }
}

/// The field at `position`, in a record that later versions of LLVM have made longer.
fn field_or_zero(fields: &Fields, position: usize) -> u64 {
    fields.0.get(position).copied().unwrap_or(0)
}

fn skip(fields: &mut Fields, count: u64) -> Read<()> {
    (0..count).try_for_each(|_| fields.next().map(drop))
}

/// Skips two bounds of `bits` bits.
fn skip_range(fields: &mut Fields, bits: u64) -> Read<()> {
    let count = if bits > 64 { fields.next().map(|lengths| (lengths & 0xffff_ffff) + (lengths >> 32))? } else { 2 };
    skip(fields, count)
}
