//! LLVM IR to the compiler's own.
//!
//! This crate is internal to hlslc and has no stable API.

pub mod bitcode;
mod error;
pub mod import;
pub mod model;
pub mod text;

pub use error::{Error, Result, SourceLine};
