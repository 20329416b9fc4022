//! LLVM IR to the compiler's own.
//!
//! [`text`] and [`bitcode`] read a module into the [`model`]. [`import`] turns that into the IR, with the help of the
//! conventions of the language that it was compiled from.
//!
//! This crate is internal to hlslc and has no stable API.

pub mod bitcode;
mod clang;
mod error;
pub mod import;
pub mod model;
pub mod text;

use hlslc_base::Target;
use hlslc_interface::BufferLayout;

pub use error::{Error, Result, SourceLine};

#[derive(Clone, Copy, Debug)]
pub struct Options<'a> {
    pub target: Target,
    /// It need not be given if there is only one.
    pub entry_point: Option<&'a str>,
    /// A flag says how Vulkan's buffers are to be laid out.
    pub has_layout: bool,
    /// The position in the source map of the module's text, if it has any.
    pub first_position: Option<u32>,
}

pub struct Translation {
    pub module: hlslc_ir::Module,
    /// What Vulkan's buffers need in order to be laid out as the source has them.
    pub layout: Option<BufferLayout>,
}

/// Whether `bytes` start as a module does.
pub fn is_module(bytes: &[u8]) -> bool {
    bitcode::is_bitcode(bytes) || text::is_assembly(bytes)
}

pub fn read(bytes: &[u8]) -> Result<model::Module> {
    if bitcode::is_bitcode(bytes) { bitcode::read(bytes) } else { text::read(bytes) }
}

pub fn translate(source: &model::Module, options: &Options<'_>) -> Result<Translation> {
    clang::translate(source, options)
}
