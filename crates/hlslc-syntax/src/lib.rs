//! The lexer, preprocessor, parser and syntax tree.
//!
//! This crate is internal to hlslc and has no stable API.

pub mod ast;
mod dialect;
mod lookup;
pub mod names;

pub use dialect::Dialect;
pub use lookup::{NameClass, NameLookup};
