//! Types as they are written, and the modifiers in front of them.

use bitflags::bitflags;
use hlslc_base::{List, Span};

use super::{DeclId, ExprId, Path, TypeExprId};

#[derive(Clone, Copy, Debug)]
pub struct TypeExpr {
    pub kind: TypeExprKind,
    /// All that were written around the type, including those that belong to the declaration, such as `static`.
    pub modifiers: Modifiers,
    /// The `#pragma pack_matrix` in force here, if any.
    pub pack_matrix: Option<Orientation>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum TypeExprKind {
    Void,
    /// Any named type, built in or not. `typename T::x` and `struct S` arrive as this too.
    Named(Path),
    /// `unsigned int3`, or `unsigned` alone.
    Unsigned(Option<Path>),
    /// A struct or enum defined in place, as in `struct S { ... } a, b;`.
    Defined(DeclId),
    /// `float[2][3]` in a cast, `sizeof`, template argument or alias. The modifiers are on the element. Elsewhere the
    /// dimensions follow a name, and are part of its [`Declarator`](super::Declarator).
    Array(TypeExprId, List<Dimension>),
    /// `__decltype(x)`.
    Of(ExprId),
    Auto,
    Error,
}

/// The length between square brackets, if there is one. Lists of these go from the outermost array inwards.
pub type Dimension = Option<ExprId>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Orientation {
    RowMajor,
    ColumnMajor,
}

bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Modifiers: u64 {
        const STATIC = 1 << 0;
        const EXTERN = 1 << 1;
        const UNIFORM = 1 << 2;
        const GROUPSHARED = 1 << 3;
        const SHARED = 1 << 4;
        const INLINE = 1 << 5;
        const EXPORT = 1 << 6;
        const CONST = 1 << 7;
        const VOLATILE = 1 << 8;
        const PRECISE = 1 << 9;
        const ROW_MAJOR = 1 << 10;
        const COLUMN_MAJOR = 1 << 11;
        const SNORM = 1 << 12;
        const UNORM = 1 << 13;
        const LINEAR = 1 << 14;
        const CENTROID = 1 << 15;
        const NOINTERPOLATION = 1 << 16;
        const NOPERSPECTIVE = 1 << 17;
        const SAMPLE = 1 << 18;
        const CENTER = 1 << 19;
        /// `inout` sets both this and `OUT`.
        const IN = 1 << 20;
        const OUT = 1 << 21;
        const GLOBALLYCOHERENT = 1 << 22;
        const REORDERCOHERENT = 1 << 23;
        const POINT = 1 << 24;
        const LINE = 1 << 25;
        const TRIANGLE = 1 << 26;
        const LINEADJ = 1 << 27;
        const TRIANGLEADJ = 1 << 28;
        const INDICES = 1 << 29;
        const VERTICES = 1 << 30;
        const PRIMITIVES = 1 << 31;
        const PAYLOAD = 1 << 32;
        /// The keyword of `struct S x;`.
        const STRUCT = 1 << 40;
    }
}
