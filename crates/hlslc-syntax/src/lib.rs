//! The lexer, preprocessor, parser and syntax tree.
//!
//! This crate is internal to hlslc and has no stable API.
