//! The DXBC and Direct3D 9 back ends.
//!
//! This crate is internal to hlslc and has no stable API.
