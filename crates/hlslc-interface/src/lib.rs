//! What an application sees of a shader.
//!
//! This crate is internal to hlslc and has no stable API.

pub mod root_signature;

mod entry_point;
mod layout;
mod library;
mod node;
mod ranges;
mod registers;
mod resource;
mod scalar;
mod signature;
mod types;
mod vulkan;

pub use entry_point::*;
pub use layout::*;
pub use library::*;
pub use node::*;
pub use ranges::RangeSet;
pub use registers::*;
pub use resource::*;
pub use scalar::Scalar;
pub use signature::*;
pub use types::*;
pub use vulkan::*;
