//! The DXBC container and its shared parts.
//!
//! This crate is internal to hlslc and has no stable API.
