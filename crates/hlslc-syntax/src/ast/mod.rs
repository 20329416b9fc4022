//! The syntax tree: small `Copy` nodes in flat arenas.
//!
//! Index an [`Ast`] with any id or list: `ast[expression].kind`, `for &argument in &ast[arguments]`.
//! An `Error` node stands where the parser has already reported something.
//!
//! The body of a function lasts only until the next item is parsed, unless the item has a template in it. Most of a
//! shader is bodies, so they all share a little memory that stays in the cache.
//!
//! Nesting is limited to [`MAX_DEPTH`], with one exception: the left operands of [`ExprKind::Binary`] form chains of
//! any length, which a consumer walks with a loop.

mod declaration;
mod expression;
mod statement;
mod types;

pub use declaration::*;
pub use expression::*;
use hlslc_base::{IndexVec, List, ListPool, Span, Symbol, define_index};
pub use statement::*;
pub use types::*;

/// How deeply expressions, statements, types and declarations may nest, together.
pub const MAX_DEPTH: u32 = 256;

define_index! { pub struct ExprId; }
define_index! { pub struct StmtId; }
define_index! { pub struct TypeExprId; }
define_index! { pub struct DeclId; }
define_index! { pub struct FunctionId; }

/// What the parser hands over at a time. Namespaces arrive in pieces, so that each declaration in one is checked
/// before the next is parsed.
#[derive(Clone, Copy, Debug)]
pub enum Item {
    /// `None` for an unnamed namespace.
    OpenNamespace(Option<Name>),
    CloseNamespace,
    Declaration(DeclId),
}

#[derive(Clone, Copy, Debug)]
pub struct Name {
    pub symbol: Symbol,
    pub span: Span,
}

/// `a`, `a<T>` or `::a<T>::b`. Never empty.
#[derive(Clone, Copy, Debug)]
pub struct Path {
    /// Starts with `::`.
    pub global: bool,
    pub segments: List<Segment>,
}

#[derive(Clone, Copy, Debug)]
pub struct Segment {
    /// An operator is named by its spelling without spaces, such as `operator+`.
    pub name: Name,
    /// `None` without angle brackets.
    pub arguments: Option<List<TemplateArgument>>,
}

#[derive(Clone, Copy, Debug)]
pub enum TemplateArgument {
    Type(TypeExprId),
    /// A name that the parser cannot classify, such as `T::x` without `typename`, arrives as a value.
    Value(ExprId),
}

/// `[name(arguments)]` or `[[namespace::name(arguments)]]`. The name's case is as written.
#[derive(Clone, Copy, Debug)]
pub struct Attribute {
    pub namespace: Option<Symbol>,
    pub name: Name,
    pub arguments: List<ExprId>,
    pub double_brackets: bool,
}

/// A kind of node that an [`Ast`] keeps lists of.
pub(crate) trait Pooled: Copy {
    fn pool(ast: &mut Ast) -> &mut ListPool<Self>;
}

macro_rules! storage {
    (arenas { $($arena:ident: $id:ty => $node:ty,)* } pools { $($pool:ident: $item:ty,)* }) => {
        #[derive(Clone, Debug, Default)]
        pub struct Ast {
            $(pub(crate) $arena: IndexVec<$id, $node>,)*
            $($pool: ListPool<$item>,)*
        }

        /// How full each arena and pool is.
        #[derive(Clone, Copy)]
        pub(crate) struct Lengths {
            $($arena: usize,)*
            $($pool: usize,)*
        }

        impl Ast {
            pub(crate) fn lengths(&self) -> Lengths {
                Lengths { $($arena: self.$arena.len(),)* $($pool: self.$pool.len(),)* }
            }

            /// Frees what was added between `start` and `end`, wherever nothing has been added since.
            pub(crate) fn reclaim(&mut self, start: Lengths, end: Lengths) {
                // A template may yet call the methods of a local struct.
                if start.functions != end.functions {
                    return;
                }
                $(if self.$arena.len() == end.$arena { self.$arena.truncate(start.$arena) })*
                $(if self.$pool.len() == end.$pool { self.$pool.truncate(start.$pool) })*
            }
        }

        $(impl std::ops::Index<$id> for Ast {
            type Output = $node;

            #[inline]
            fn index(&self, id: $id) -> &$node {
                &self.$arena[id]
            }
        })*

        $(impl std::ops::Index<List<$item>> for Ast {
            type Output = [$item];

            #[inline]
            fn index(&self, list: List<$item>) -> &[$item] {
                &self.$pool[list]
            }
        }

        impl Pooled for $item {
            #[inline]
            fn pool(ast: &mut Ast) -> &mut ListPool<Self> {
                &mut ast.$pool
            }
        })*
    };
}

storage! {
    arenas {
        expressions: ExprId => Expr,
        statements: StmtId => Stmt,
        types: TypeExprId => TypeExpr,
        declarations: DeclId => Decl,
        functions: FunctionId => Function,
    }
    pools {
        expression_lists: ExprId,
        statement_lists: StmtId,
        type_lists: TypeExprId,
        declaration_lists: DeclId,
        dimensions: Dimension,
        segments: Segment,
        template_arguments: TemplateArgument,
        template_parameters: TemplateParameter,
        attributes: Attribute,
        annotations: Annotation,
        declarators: Declarator,
        parameters: Parameter,
        enumerators: Enumerator,
        arms: IfArm,
        names: Name,
    }
}

impl Ast {
    /// The last segment of `path`, and those that qualify it.
    pub fn split_path(&self, path: Path) -> (&Segment, &[Segment]) {
        self[path.segments].split_last().expect("a path has a segment")
    }

    /// The name that `path` consists of, if it has neither qualifiers nor arguments.
    #[inline]
    pub fn simple_name(&self, path: Path) -> Option<Name> {
        match self[path.segments] {
            [Segment { name, arguments: None }] if !path.global => Some(name),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn list<T: Pooled>(&mut self, items: &[T]) -> List<T> {
        T::pool(self).add(items)
    }
}
