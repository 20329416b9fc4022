//! Tools for DXIL that any compiler has written.
//!
//! [`program`] finds the bitcode in a container, and [`shader`] decodes what its metadata says. [`listing`] prints
//! both, and [`mod@validate`] checks them.
//!
//! This crate is internal to hlslc and has no stable API.

mod annotations;
mod listing;
mod node;
mod program;
mod shader;
mod validate;

pub use listing::disassemble;
pub use validate::validate;
