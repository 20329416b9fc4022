//! The SPIR-V back end, and the reader of any compiler's modules.
//!
//! One walk over each entry point writes its words. Types, constants, variables and capabilities are declared when the
//! code first needs them, so that a module asks for nothing that it does not use.
//!
//! This crate is internal to hlslc and has no stable API.

#[macro_use]
mod assembler;
mod bindings;
mod features;
mod locations;
mod places;
pub mod read;
mod survey;
mod writer;

use hlslc_base::Diagnostic;
use hlslc_interface::VulkanOptions;
use hlslc_ir::Module;

pub use crate::bindings::slots;

pub use self::places::{StagePlace, descriptors, stage_places};
pub use crate::writer::Origin;

/// `module` must be legalised: calls inlined, and every resource that is used traced to its declaration.
pub fn write(module: &mut Module, options: &VulkanOptions, origin: Option<Origin<'_>>) -> Result<Vec<u8>, Diagnostic> {
    for entry in &module.entries {
        for function in [entry.function].into_iter().chain(entry.patch_constant_function) {
            hlslc_opt::shallow_exits(&mut module.functions[function]);
        }
    }
    for export in &module.exports {
        hlslc_opt::shallow_exits(&mut module.functions[export.function]);
    }
    writer::write(module, options, origin)
}
