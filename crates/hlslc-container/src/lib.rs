//! The DXBC container, its checksum, and the parts that DXIL and DXBC share.
//!
//! This crate is internal to hlslc and has no stable API.

mod container;
mod definitions;
mod features;
mod md5;
mod pdb;
mod reader;
mod root_signature;
mod shader_flags;
mod signature;

pub use container::{Container, PutBytes};
pub use definitions::{BindingRecord, BufferRecord, Definitions, TypeRecord, VariableRecord};
pub use features::Features;
pub use md5::{checksum, md5};
pub use pdb::{read_pdb, write_pdb};
pub use reader::{Part, Parts, ReadError};
pub use root_signature::read_root_signature;
pub use shader_flags::ShaderFlags;
pub use signature::{SignatureRow, read_signature, system_value_name, write_signature};
