//! Sources, names, indices, diagnostics and targets.
//!
//! This crate is internal to hlslc and has no stable API.

mod diagnostic;
mod index;
pub mod search;
mod source_map;
mod span;
mod spelling;
mod symbol;
mod target;

pub use diagnostic::{Diagnostic, Diagnostics, Note, Severity};
pub use index::{Index, IndexVec, List, ListPool};
pub use rustc_hash::{FxBuildHasher, FxHashMap as HashMap, FxHashSet as HashSet, FxHasher};
pub use source_map::{Expansion, FileId, Location, SourceFile, SourceMap};
pub use span::Span;
pub use spelling::nearest;
pub use symbol::{Interner, Symbol};
pub use target::{Format, Profile, ShaderModel, Stage, Target};
