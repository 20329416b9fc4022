//! Legalisation, optimisation and shared lowerings.
//!
//! This crate is internal to hlslc and has no stable API.

mod audit;
mod calls;
mod cost;
mod forward;
mod handles;
mod optimize;
mod precise;
mod sources;

pub use audit::audit;
pub use optimize::{Settings, optimize};
