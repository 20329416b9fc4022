//! Direct3D 9 bytecode, with its constant table.
//!
//! [`formulas`] and [`flatten`] first bring the IR down to what the profile has. [`select`] then picks instructions
//! as if every profile had model 3's operands, and [`legalize`] splits those that the real one cannot take.

mod batches;
mod constants;
mod flatten;
mod formulas;
mod legalize;
mod literals;
mod model;
mod select;
mod tokens;
mod uniforms;
mod varyings;

use std::collections::BTreeSet;

use hlslc_base::{Diagnostic, Span};
use hlslc_container::PutBytes;
use hlslc_interface::Signature;
use hlslc_ir::{Module, Op, sweep};

use self::constants::{Constants, Set};
use self::literals::Literals;
use self::model::Model;
use self::tokens::{Name, Step, file, opcode};
use self::varyings::Varyings;

/// The most times that `rep` can run, and so that any loop does.
const MAX_ITERATIONS: u32 = 255;
/// How many texture reads are tried together, if a shader does not fit with them where the source has them.
const BATCH_SIZES: [usize; 4] = [3, 5, 8, 10];
const END: u32 = 0xffff;
const COMMENT: u32 = 0xfffe;

/// Takes a scalar module.
pub(crate) fn write(module: &mut Module, signature: &Signature) -> Result<Vec<u8>, Diagnostic> {
    let model = Model::of(module.target.profile)?;
    lower(module, model, signature)?;
    let (id, plain) = (module.entries[0].function, assemble(module, model, signature));
    if plain.is_ok() || !model.is_basic_pixel() {
        return plain;
    }
    let order = module.functions[id].body.instructions;
    let batched = BATCH_SIZES.into_iter().find_map(|size| {
        module.functions[id].body.instructions = order;
        batches::batch_reads(&mut module.functions[id], size);
        assemble(module, model, signature).ok()
    });
    batched.map_or(plain, Ok)
}

fn assemble(module: &Module, model: Model, signature: &Signature) -> Result<Vec<u8>, Diagnostic> {
    let varyings = Varyings::new(model, signature, &module.functions[module.entries[0].function]);
    let constants = Constants::new(module, model)?;
    let program = select::select(module, model, &varyings, &constants)?.finish();
    let mut literals = Literals::new(model, constants.taken(Set::Float));
    let steps = legalize::legalize(model, &program, &mut literals);
    check_limits(model, &steps)?;
    model.check(literals.row_count(), model.constants, "constant registers")?;

    let read: BTreeSet<Name> = steps.iter().flat_map(|step| &step.sources).map(|source| source.register).collect();
    let table = constants.table(&read);
    let mut words = literals.definitions();
    if let Some(&counter) = read.get(&(file::INTEGER, constants.spare_integer())) {
        model.check(counter.1 + 1, 16, "integer registers")?;
        tokens::define(model, &mut words, counter, [MAX_ITERATIONS, 0, 0, 0]);
    }
    varyings.declare(&steps, &mut words);
    constants
        .samplers()
        .for_each(|(index, kind)| tokens::declare(model, &mut words, kind << 27, (file::SAMPLER, index), 15));
    steps.iter().for_each(|step| step.encode(model, &mut words));

    let mut bytes = Vec::new();
    model.check(table.len() as u32 + 4, 4 * 0x7fff, "bytes for its constant table")?;
    bytes.put_u32s(&[model.version(), COMMENT | (table.len() as u32 / 4 + 1) << 16]);
    bytes.extend(b"CTAB".iter().chain(&table));
    bytes.put_u32s(&words);
    bytes.put_u32(END);
    Ok(bytes)
}

fn lower(module: &mut Module, model: Model, signature: &Signature) -> Result<(), Diagnostic> {
    let id = module.entries[0].function;
    let function = &mut module.functions[id];
    if function.controls.values().any(|control| function[control.instruction].op == Op::Loop) {
        hlslc_opt::shallow_exits(function);
    }
    let function = formulas::expand(&mut module.types, &module.functions[id], model);
    let mut function = crate::formulas::expand(&mut module.types, &function);
    sweep(&module.types, &mut function);
    let mut function = flatten::flatten(module, &function, model, signature)?;
    sweep(&module.types, &mut function);
    module.functions[id] = function;
    Ok(())
}

fn check_limits(model: Model, steps: &[Step]) -> Result<(), Diagnostic> {
    if !model.has_dynamic_flow() && steps.iter().any(|step| matches!(step.opcode(), opcode::IFC | opcode::BREAKC)) {
        return Err(model.lacks(Span::NONE, "way to leave a loop early"));
    }
    let slots = |samples: bool| -> u32 {
        steps.iter().filter(|step| step.is_texture() == samples).map(|step| step.slots(model)).sum()
    };
    if model.is_pixel_2_0() {
        model.check(slots(false), 64, "arithmetic instruction slots")?;
        model.check(slots(true), 32, "texture instruction slots")?;
    }
    model.check(slots(false) + slots(true), model.slots, "instruction slots")?;
    let temporaries = steps.iter().filter_map(|step| step.target).filter(|target| target.register.0 == file::TEMPORARY);
    let count = temporaries.map(|target| target.register.1 + 1).max().unwrap_or(0);
    model.check(count, model.temporaries, "temporary registers")?;
    if model.is_basic_pixel() {
        model.check(dependent_reads(steps, count), 3, "levels of dependent texture reads")?;
    }
    Ok(())
}

/// The longest chain of texture instructions that read or overwrite what the one before has led to.
fn dependent_reads(steps: &[Step], temporary_count: u32) -> u32 {
    let mut depths = vec![[None; 4]; temporary_count as usize];
    let mut deepest = 0;
    for step in steps {
        let read =
            step.sources.iter().filter(|source| source.register.0 == file::TEMPORARY).flat_map(|source| {
                tokens::lanes(source.lanes_read()).map(|lane| depths[source.register.1 as usize][lane])
            });
        let target = step.target.filter(|target| target.register.0 == file::TEMPORARY);
        let overwritten = target.iter().filter(|_| step.is_texture()).flat_map(|each| depths[each.register.1 as usize]);
        let depth = read.chain(overwritten).flatten().max().map_or(0, |depth| depth + u32::from(step.is_texture()));
        deepest = deepest.max(depth);
        if let Some(target) = target {
            tokens::lanes(target.mask).for_each(|lane| depths[target.register.1 as usize][lane] = Some(depth));
        }
    }
    deepest
}
