//! Legalisation, optimisation and shared lowerings.
//!
//! This crate is internal to hlslc and has no stable API.

pub mod lowering;

mod audit;
mod calls;
mod copies;
mod cost;
mod dead_stores;
mod forward;
mod handles;
mod hoist;
mod optimize;
mod precise;
mod returns;
mod shallow_exits;
mod sink;
mod sources;

pub use audit::audit;
pub use hoist::hoist;
pub use optimize::{Settings, optimize};
pub use returns::return_early;
pub use shallow_exits::{left_from_depth, shallow_exits};
