//! The LLVM 3.7 bitstream and module model.
//!
//! This crate is internal to hlslc and has no stable API.
