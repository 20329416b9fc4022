//! DXBC: shader model 4 and 5 tokens, in a container with signatures and reflection.

mod declarations;
mod reflection;
mod select;
mod signatures;
mod tokens;

use hlslc_base::{Diagnostic, IndexVec};
use hlslc_container::{Container, PutBytes};
use hlslc_interface::{RegisterRules, ResourceId, Signature, allocate_registers};
use hlslc_ir::{Module, Op};

use self::signatures::Signatures;

pub(crate) fn write(module: &mut Module, signature: &Signature) -> Result<Vec<u8>, Diagnostic> {
    bind(module)?;
    let mut signatures = Signatures::new(module, signature)?;
    let program = select::select(module, &signatures)?.finish();
    let usage = declarations::Usage::of(&program, &mut signatures);

    let mut container = Container::default();
    let reflection = reflection::write(module, &usage)?;
    container.part(b"RDEF", |bytes| bytes.extend(reflection));
    container.part(b"ISGN", |bytes| signatures.write_inputs(bytes));
    container.part(b"OSGN", |bytes| signatures.write_outputs(bytes));
    let mut words = declarations::write(module, &signatures, &usage, program.temporary_count);
    program.instructions.iter().for_each(|instruction| tokens::encode(instruction, &mut words));
    words[1] = words.len() as u32;
    container.part(b"SHEX", |bytes| bytes.put_u32s(&words));
    Ok(container.sign())
}

fn bind(module: &mut Module) -> Result<(), Diagnostic> {
    let function = &module.functions[module.entries[0].function];
    let mut is_used = IndexVec::<ResourceId, bool>::filled(false, module.resources.len());
    function.walk(function.body, &mut |value| {
        if function[value].op == Op::Resource {
            is_used[function[value].id()] = true;
        }
    });
    let rules = RegisterRules { automatic_space: Some(0), reserve_unused: true };
    allocate_registers(&mut module.resources, &module.types, |id| is_used[id], rules)
}
