//! What an application sees of a shader.
//!
//! This crate is internal to hlslc and has no stable API.

pub mod root_signature;

mod entry_point;
mod resource;
mod scalar;
mod types;

pub use entry_point::*;
pub use resource::*;
pub use scalar::Scalar;
pub use types::*;
