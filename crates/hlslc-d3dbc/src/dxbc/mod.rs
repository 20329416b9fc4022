//! DXBC: shader model 4 and 5 tokens, in a container with signatures and reflection.

mod arrays;
pub(crate) mod combined;
mod declarations;
mod listing;
mod reflection;
mod resources;
mod select;
mod signatures;
mod stage;
mod tokens;
mod usage;

use hlslc_base::{Diagnostic, IndexVec, Stage};
use hlslc_container::{Container, PutBytes};
use hlslc_interface::{RegisterRules, ResourceId, Signature, SystemValue, allocate_registers};
use hlslc_ir::{Module, Op};

use self::arrays::Arrays;
pub use self::listing::disassemble;
use self::signatures::Signatures;
use self::tokens::opcode::{HS_CONTROL_POINT_PHASE, HS_FORK_PHASE};
use self::usage::Usage;
use crate::Options;

/// `for_level9` is the module as it was before it became scalar, if the profile embeds a Direct3D 9 program.
pub(crate) fn write(
    module: &mut Module,
    signature: &Signature,
    options: &Options,
    for_level9: Option<Module>,
) -> Result<Vec<u8>, Diagnostic> {
    bind(module, signature)?;
    let (entry, profile) = (&module.entries[0], module.target.profile);
    let mut signatures = Signatures::new(module, signature)?;
    let (mut arrays, mut usage) = (Arrays::new(module), Usage::default());

    // A hull shader has two phases, each with declarations of its own.
    let mut phases = Vec::new();
    for (function, marker) in
        [(Some(entry.function), HS_CONTROL_POINT_PHASE), (entry.patch_constant_function, HS_FORK_PHASE)]
    {
        let Some(function) = function else { continue };
        let program = select::select(module, &module.functions[function], &signatures, &mut arrays)?;
        usage.add(&program);
        if profile.stage == Stage::Hull {
            tokens::instruction(&mut phases, marker, |_| {});
        }
        declarations::write(module, &mut signatures, &program, marker == HS_FORK_PHASE, &mut phases);
        arrays.declare_locals(&mut phases);
        program.instructions.iter().for_each(|instruction| tokens::encode(instruction, &mut phases));
    }
    let features = usage.features(module, signature);
    let mut words = stage::head(module, signature, features);
    arrays.declare_globals(&mut words);
    resources::declare(module, &usage, &mut words)?;
    words.extend(phases);
    words[1] = words.len() as u32;

    let mut container = Container::default();
    if let Some(whole) = for_level9 {
        let location = |element, row| signatures.location(element, row);
        let part = crate::d3d9::level9::write(whole, &module.resources, signature, &location)?;
        container.part(b"Aon9", |bytes| bytes.extend(part));
    }
    container.part(b"RDEF", |bytes| bytes.extend(reflection::write(module, &usage)));
    signatures.write(module, &mut container);
    container.part(if profile.model.major == 4 { b"SHDR" } else { b"SHEX" }, |bytes| bytes.put_u32s(&words));
    if !features.is_empty() {
        container.part(b"SFI0", |bytes| features.write(bytes));
    }
    if let Some(root_signature) = &options.root_signature {
        container.part(b"RTS0", |bytes| bytes.extend(root_signature.to_bytes()));
    }
    container.part(b"STAT", |bytes| bytes.put_u32s(&stage::statistics(module, signature, &usage)));
    Ok(container.sign())
}

fn bind(module: &mut Module, signature: &Signature) -> Result<(), Diagnostic> {
    let mut is_used = IndexVec::<ResourceId, bool>::filled(false, module.resources.len());
    for function in module.functions.values() {
        function.walk(function.body, &mut |value| {
            if function[value].op == Op::Resource {
                is_used[function[value].id()] = true;
            }
        });
    }
    let has_slots = !resources::has_ranges(module);
    let targets =
        signature.elements.values().filter(|element| has_slots && element.system_value == SystemValue::Target);
    let render_targets = targets.flat_map(|element| &element.indices).max().map_or(0, |last| last + 1);
    let rules = RegisterRules { automatic_space: Some(0), reserve_unused: has_slots, render_targets };
    allocate_registers(&mut module.resources, &module.types, |id| is_used[id], rules)
}
