//! Names, types, overloads, templates and constants.
//!
//! This crate is internal to hlslc and has no stable API.
