//! Legalisation, optimisation and shared lowerings.
//!
//! This crate is internal to hlslc and has no stable API.
