//! Checked programs to IR.
//!
//! This crate is internal to hlslc and has no stable API.
