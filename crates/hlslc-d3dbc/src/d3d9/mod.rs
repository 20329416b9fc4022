//! Direct3D 9 bytecode, with its constant table.
//!
//! [`formulas`] and [`flatten`] first bring the IR down to what the profile has. [`select`] then picks instructions
//! as if every profile had model 3's operands, and [`legalize`] splits those that the real one cannot take. Pixel
//! shaders of model 1 are another kind of machine, and [`combiners`] writes them.

mod batches;
mod combiners;
mod constants;
mod flatten;
mod formulas;
mod legalize;
pub(crate) mod level9;
mod limits;
mod listing;
mod literals;
mod loops;
mod model;
mod opcodes;
mod peephole;
mod registers;
mod select;
mod table;
mod tokens;
mod uniforms;
mod varyings;

use std::collections::BTreeSet;

use hlslc_base::Diagnostic;
use hlslc_container::PutBytes;
use hlslc_interface::Signature;
use hlslc_ir::{Function, Module, Op, sweep};

use self::constants::Constants;
pub(crate) use self::listing::disassemble_level9;
pub use self::listing::{Constant, ConstantTable, ConstantType, Interface, Varying, disassemble};
use self::literals::Literals;
use self::model::Model;
use self::opcodes::{COMMENT, END};
use self::registers::Registers;
use self::tokens::{Name, file};
use self::varyings::Varyings;

/// How many texture reads are tried together, if a shader does not fit with them where the source has them.
const BATCH_SIZES: [usize; 7] = [3, 5, 8, 10, 14, 19, 25];

/// A constant register that the application promises to keep filled with these numbers.
pub(crate) type Definition = (u32, [f32; 4]);

/// Takes a scalar module.
pub(crate) fn write(
    module: &mut Module,
    signature: &Signature,
    definitions: &[Definition],
) -> Result<Vec<u8>, Diagnostic> {
    let model = Model::of(module.target.profile)?;
    let mut attempt = |branches_statically: bool| {
        let function = lower(module, model, signature, branches_statically)?;
        with_batches(model, function, |function| assemble(module, function, model, signature, definitions))
    };
    // Static branches take registers and slots of their own, so what fails with them may still fit without.
    attempt(model.has_static_flow())
        .or_else(|error| if model.has_static_flow() { attempt(false).map_err(|_| error) } else { Err(error) })
}

fn lower(
    module: &mut Module,
    model: Model,
    signature: &Signature,
    branches_statically: bool,
) -> Result<Function, Diagnostic> {
    let mut function = formulas::expand(&mut module.types, &module.functions[module.entries[0].function], model);
    if function.controls.values().any(|control| function[control.instruction].op == Op::Loop) {
        hlslc_opt::shallow_exits(&mut function);
    }
    let mut function = crate::formulas::expand(&mut module.types, &function);
    sweep(&module.types, &mut function);
    let mut function = flatten::flatten(module, &function, model, signature, branches_statically)?;
    sweep(&module.types, &mut function);
    Ok(function)
}

/// Tries other orders of the texture reads, until one is within the profile's limits.
fn with_batches<T>(
    model: Model,
    mut function: Function,
    attempt: impl Fn(&Function) -> Result<T, Diagnostic>,
) -> Result<T, Diagnostic> {
    let (plain, order) = (attempt(&function), function.body.instructions);
    if plain.is_ok() || !model.is_basic_pixel() {
        return plain;
    }
    let batched = BATCH_SIZES.into_iter().find_map(|size| {
        function.body.instructions = order;
        batches::batch_reads(&mut function, size);
        attempt(&function).ok()
    });
    batched.map_or(plain, Ok)
}

fn assemble(
    module: &Module,
    function: &Function,
    model: Model,
    signature: &Signature,
    definitions: &[Definition],
) -> Result<Vec<u8>, Diagnostic> {
    let (constants, code) = if model.is_pixel && model.major == 1 {
        combiners::code(module, function, model, signature)?
    } else {
        let varyings = Varyings::new(model, signature, function);
        let (constants, registers) = Constants::new(module, function, model, definitions, &|_| None)?;
        (constants, code(module, function, model, &varyings, &registers, definitions)?)
    };
    let table = table::write(&constants, &code.read);
    model.check(table.len() as u32 + 4, 4 * 0x7fff, "bytes for its constant table")?;
    let mut bytes = Vec::new();
    bytes.put_u32s(&[model.version(), COMMENT | (table.len() as u32 / 4 + 1) << 16]);
    bytes.extend(b"CTAB".iter().chain(&table));
    bytes.put_u32s(&code.words);
    Ok(bytes)
}

struct Code {
    /// From the definitions to the end token.
    words: Vec<u32>,
    read: BTreeSet<Name>,
}

fn code(
    module: &Module,
    function: &Function,
    model: Model,
    varyings: &Varyings,
    registers: &Registers,
    definitions: &[Definition],
) -> Result<Code, Diagnostic> {
    let program = select::select(module, function, model, varyings, registers)?.finish();
    let mut literals = Literals::new(model, &registers.taken, definitions);
    let mut steps = legalize::legalize(model, &program, &mut literals);
    peephole::remove_moves(model, &mut steps);
    limits::check(model, &steps)?;
    model.check(literals.row_count(), model.constants, "constant registers")?;

    let read: BTreeSet<Name> = steps.iter().flat_map(|step| &step.sources).map(|source| source.register).collect();
    let mut words = literals.definitions();
    registers.tables.iter().for_each(|&(index, row)| tokens::define(model, &mut words, (file::CONSTANT, index), row));
    for (&count, &index) in registers.counts.iter().filter(|each| read.contains(&(file::INTEGER, *each.1))) {
        tokens::define(model, &mut words, (file::INTEGER, index), [count, 0, 0, 0]);
    }
    varyings.declare(&mut steps, &mut words);
    for (&index, &shape) in &registers.shapes {
        tokens::declare(model, &mut words, [2, 2, 4, 3][shape as usize] << 27, (file::SAMPLER, index), 15);
    }
    steps.iter().for_each(|step| step.encode(model, &mut words));
    words.push(END);
    Ok(Code { words, read })
}
