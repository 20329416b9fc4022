//! Writes a module as bitcode.
//!
//! Everything is written in the order of its table, and all constants at module level, so a value's number is its
//! index plus the first number of its kind. Nothing is counted, sorted or looked up.

mod function;
mod stream;
mod tables;

use hlslc_base::Symbol;

use self::stream::{FIRST_ABBREVIATION, Field, Stream};
use crate::codes::{block, module, symbol};
use crate::{AttributesId, Module, Type, TypeId, Value};

const MAGIC: u32 = u32::from_le_bytes(*b"BC\xc0\xde");
/// Instructions name their operands by distance.
const RELATIVE_IDS: u64 = 1;

/// Appends the module's bitcode, a whole number of 32-bit words, to `bytes`.
pub fn write(module: &Module, bytes: &mut Vec<u8>) {
    let first_function = module.variables.len() as u32;
    let first_constant = first_function + module.functions.len() as u32;
    let first_local = first_constant + module.constants.iter().len() as u32;
    let first_numbers = [0, first_function, first_constant, first_local, 0, 0, module.metadata.iter().len() as u32, 0];
    Writer { module, stream: Stream::new(bytes), first_numbers }.module();
}

struct Writer<'a> {
    module: &'a Module,
    stream: Stream<'a>,
    /// By a value's tag.
    first_numbers: [u32; 8],
}

impl Writer<'_> {
    fn module(&mut self) {
        let Module { variables, functions, .. } = self.module;
        self.stream.fixed(MAGIC, 32);
        let block = self.stream.enter(block::MODULE, &[]);
        self.stream.record(module::VERSION, &[RELATIVE_IDS]);
        self.attributes();
        self.types();
        self.text_record(module::TRIPLE, &[], self.module.triple);
        self.text_record(module::DATA_LAYOUT, &[], self.module.data_layout);
        self.globals();
        self.constants();
        self.metadata();
        let variable_names = variables.iter().map(|(id, variable)| (id.into(), variable.name));
        self.symbols(variable_names.chain(functions.iter().map(|(id, function)| (id.into(), function.name))), &[]);
        functions.values().filter_map(|function| function.body.as_ref()).for_each(|body| self.function(body));
        self.stream.exit(block);
    }

    fn globals(&mut self) {
        const EXPLICIT_TYPE: u64 = 2;
        for variable in self.module.variables.values() {
            let Type::Pointer { pointee, address_space } = self.module.types.get(variable.pointer) else {
                unreachable!("a variable's value is a pointer")
            };
            let flags = u64::from(address_space) << 2 | EXPLICIT_TYPE | u64::from(variable.is_constant);
            let initializer = variable.initializer.map_or(0, |value| self.number(value) + 1);
            let (linkage, alignment) = (variable.linkage as u64, alignment_field(variable.alignment));
            let unnamed = variable.unnamed_address.into();
            let fields = [type_field(pointee), flags, initializer, linkage, alignment, 0, 0, 0, unnamed, 0, 0, 0];
            self.stream.record(module::VARIABLE, &fields);
        }
        for function in self.module.functions.values() {
            let (ty, is_declaration) = (type_field(function.ty), function.body.is_none().into());
            let fields = [ty, 0, is_declaration, function.linkage as u64, attributes_field(function.attributes)];
            self.stream.record_of(module::FUNCTION, &fields, [0; 10].into_iter());
        }
    }

    /// `blocks` gives the number of each label's block.
    fn symbols(&mut self, names: impl Iterator<Item = (Value, Symbol)>, blocks: &[u32]) {
        const ENTRY: &[Field] = &[Field::Fixed(3), Field::Variable(8), Field::Array, Field::Fixed(8)];
        let block = self.stream.enter(block::SYMBOLS, &[ENTRY]);
        for (value, name) in names {
            let (code, number) = match value.kind() {
                crate::ValueKind::Label(label) => (symbol::BLOCK, blocks[label.index()].into()),
                _ => (symbol::VALUE, self.number(value)),
            };
            self.stream.abbreviation(FIRST_ABBREVIATION);
            self.stream.fixed(code, 3);
            self.stream.variable(number, 8);
            self.stream.text(self.module.names.text(name));
        }
        self.stream.exit(block);
    }

    fn text_record(&mut self, code: u32, first: &[u64], text: Symbol) {
        self.stream.record_of(code, first, self.module.names.text(text).bytes().map(u64::from));
    }

    #[inline]
    fn number(&self, value: Value) -> u64 {
        u64::from(self.first_numbers[value.tag()]) + value.index() as u64
    }
}

#[inline]
fn type_field(ty: TypeId) -> u64 {
    ty.index() as u64
}

#[inline]
fn attributes_field(attributes: Option<AttributesId>) -> u64 {
    attributes.map_or(0, |id| id.index() as u64 + 1)
}

fn alignment_field(bytes: u8) -> u64 {
    bytes.checked_ilog2().map_or(0, |power| u64::from(power) + 1)
}

/// The magnitude, with the sign in the lowest bit.
fn signed_field(value: i64) -> u64 {
    value.unsigned_abs() << 1 | u64::from(value < 0)
}
