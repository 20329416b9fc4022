//! LLVM IR to the compiler's own.
//!
//! This crate is internal to hlslc and has no stable API.

mod error;
pub mod model;

pub use error::{Error, Result, SourceLine};
