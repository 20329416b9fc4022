//! The DXIL back end.
//!
//! This crate is internal to hlslc and has no stable API.
