//! Names, types, overloads, templates and constants: from a syntax tree to a checked [`Program`].
//!
//! The checked tree is explicit. Every conversion is a node, operands have the types that their operator needs,
//! templates are instantiated, default arguments are filled in, and no literal type is left.
//!
//! This crate is internal to hlslc and has no stable API.

pub mod editor;

mod builtins;
mod check;
mod tree;
mod types;

pub use builtins::{Function as Intrinsic, Method};
pub use check::{Checking, Legacy, Options, TargetTraits, check, check_for_editor};
pub use tree::*;
pub use types::*;
