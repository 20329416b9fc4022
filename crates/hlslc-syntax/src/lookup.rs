//! The one question that the parser asks the checker.

use hlslc_base::Interner;

use crate::ast::{Ast, Segment};

/// What a name stands for, as far as parsing cares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameClass {
    Type,
    /// A type that may be followed by `<arguments>`, such as `vector`, `Texture2D` or a struct template.
    TypeTemplate,
    /// A function or variable that may be followed by `<arguments>`.
    ValueTemplate,
    Namespace,
    Value,
    Unknown,
}

/// Knows the built-in names and the items that the parser has already returned.
pub trait NameLookup {
    /// Classifies the last segment of `path`, as seen from the namespace that is open, or from the outermost one if
    /// `global`. The last segment's arguments are not parsed yet. Those of earlier segments may name things that only
    /// the current item declares, so a member of `S<...>` is best looked up in `S` as written. Reports nothing.
    fn classify(&self, ast: &Ast, names: &Interner, global: bool, path: &[Segment]) -> NameClass;
}
