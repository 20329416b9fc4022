//! The DXIL back end: from an optimised module to a signed container.
//!
//! The module is lowered to scalars, and surveyed for the resources that survive. [`code`] then writes each function
//! as LLVM instructions and notes what it needs of a device. [`metadata`] and [`parts`] describe the result.
//!
//! This crate is internal to hlslc and has no stable API.

mod bindings;
mod code;
mod data_types;
mod debug;
mod flags;
mod functions;
mod interface;
mod limits;
mod metadata;
pub mod nodes;
pub mod numbers;
pub mod opcodes;
mod parts;
mod program;
mod rules;
mod survey;
#[cfg(test)]
mod tests;
mod view_dependencies;

use hlslc_base::{Diagnostic, Span};
use hlslc_interface::root_signature::{Declared, RootSignature, Scope, Version};
use hlslc_interface::{Packing, Signature};
use hlslc_ir::Module;

pub use crate::data_types::SCALAR_NAMES;
pub use crate::debug::Origin;
use crate::program::Program;
use crate::survey::Survey;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The entry point's, which must bind every resource that the code uses.
    pub root_signature: Option<RootSignature>,
    /// For a library's root signatures.
    pub root_signature_1_0: bool,

    pub strip_reflection: bool,
    pub packing: Packing,
    /// Whether Direct3D 9's semantics name system values.
    pub legacy_semantics: bool,
    /// The space of resources that name none. Without one, a library leaves them unbound.
    pub automatic_space: Option<u32>,
    /// Whether an unused resource keeps others from its explicit register.
    pub reserve_unused_registers: bool,
    /// Asks the driver not to optimise either.
    pub disable_optimizations: bool,
    pub all_resources_bound: bool,
    pub resources_may_alias: bool,
    pub denormals: Denormals,
}

impl Options {
    fn serialize_root_signature(&self, declared: &Declared, span: Span, scope: Scope) -> Result<Vec<u8>, Diagnostic> {
        match declared.resolve(if self.root_signature_1_0 { Version::V1_0 } else { Version::V1_1 }, scope) {
            Ok(parsed) => Ok(parsed.to_bytes()),
            Err(message) => Err(Diagnostic::error(span, format!("in the root signature: {message}"))),
        }
    }
}

/// What becomes of 32-bit floats that are too small to be normal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Denormals {
    #[default]
    Any,
    Preserve,
    FlushToZero,
}

/// Lowers `module`, gives its resources their registers, and returns the container. With an `origin`, that holds the
/// module's debug information too.
pub fn write(module: &mut Module, options: &Options, origin: Option<Origin<'_>>) -> Result<Vec<u8>, Diagnostic> {
    parts::assemble(translate(module, options)?, origin)
}

fn translate<'a>(module: &'a mut Module, options: &'a Options) -> Result<Program<'a>, Diagnostic> {
    let signatures = (module.entries.iter())
        .map(|entry| Signature::of(&entry.point, &module.types, module.target, options.legacy_semantics))
        .collect::<Result<Vec<_>, _>>()?;
    hlslc_opt::lowering::scalarize(module, &signatures)?;
    for function in module.functions.values_mut() {
        hlslc_ir::sweep(&module.types, function);
        hlslc_opt::hoist(&module.types, function);
    }

    let surveys = module.functions.values().map(|function| Survey::of(&module.types, function)).collect();
    let bindings = bindings::bind(module, &surveys, options)?;
    limits::check(module, &signatures, &bindings)?;
    let mut program = Program::new(module, options, bindings, signatures)?;
    program.write_functions(&surveys)?;
    program.check_rules()?;
    program.check_root_signature()?;
    Ok(program)
}

/// A container that holds only a root signature.
pub fn write_root_signature(root_signature: &RootSignature) -> Vec<u8> {
    let mut container = hlslc_container::Container::default();
    container.part(b"RTS0", |bytes| bytes.extend(root_signature.to_bytes()));
    container.sign()
}
