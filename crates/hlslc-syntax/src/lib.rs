//! The lexer, preprocessor, parser and syntax tree.
//!
//! A [`Parser`] preprocesses its whole input into flat tokens, then yields one [`ast::Item`] at a time, so that the
//! checker can answer its questions about the names declared so far. [`preprocess`] gives text instead.
//!
//! This crate is internal to hlslc and has no stable API.

pub mod ast;
mod dialect;
mod files;
mod lexer;
mod literal;
mod lookup;
pub mod names;
mod parse;
mod preprocess;
mod token;

pub use dialect::Dialect;
pub use files::{FileSystem, FileText, MemoryFiles, decode};
pub use lexer::lexemes::{Lexeme, lexemes};
pub use lookup::{NameClass, NameLookup};
pub use parse::{Checkpoint, Essence, Parsed, Parser, Parts};
pub use preprocess::journal;
pub use preprocess::{
    PreprocessOptions, PreprocessedText, Source, SourceFacts, WarningLevel, WarningPragmas, preprocess,
};
