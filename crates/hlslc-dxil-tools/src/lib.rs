//! Tools for DXIL that any compiler has written.
//!
//! [`program`] finds the bitcode in a container, and [`shader`] decodes what its metadata says. [`listing`] prints
//! both, and [`mod@validate`] checks them.
//!
//! This crate is internal to hlslc and has no stable API.

mod annotations;
mod layout;
mod listing;
mod node;
mod program;
pub mod runtime_data;
pub mod shader;
mod validate;

pub use annotations::{Annotations, Member as Annotated, is_resource};
pub use layout::Layouts;
pub use listing::disassemble;
pub use node::Node;
pub use program::Program;
pub use validate::validate;
