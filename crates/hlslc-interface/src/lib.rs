//! What an application sees of a shader.
//!
//! This crate is internal to hlslc and has no stable API.

pub mod root_signature;
