//! The checked program: small `Copy` nodes in flat arenas. Index a [`Program`] with any id or list.

mod attribute;
mod declaration;
mod expression;
mod queries;
mod statement;

pub use attribute::*;
pub use declaration::*;
pub use expression::*;
use hlslc_base::{IndexVec, List, ListPool, define_index};
pub use statement::*;

use crate::{Ty, Type, Types};

define_index! { pub struct ExprId; }
define_index! { pub struct StmtId; }
define_index! { pub struct VariableId; }
define_index! { pub struct FunctionId; }
define_index! { pub struct StructId; }
define_index! { pub struct EnumId; }
define_index! { pub struct BufferId; }
define_index! { pub struct NamespaceId; }

/// A kind of node that a [`Program`] keeps lists of.
pub(crate) trait Pooled: Copy {
    fn pool(program: &mut Program) -> &mut ListPool<Self>;
}

macro_rules! storage {
    (arenas { $($arena:ident: $id:ty => $node:ty,)* } pools { $($pool:ident: $item:ty,)* }) => {
        #[derive(Clone, Debug, Default)]
        pub struct Program {
            pub dialect: hlslc_syntax::Dialect,
            pub types: Types,
            /// What is declared outside functions and buffers, static members included, in source order.
            pub globals: Vec<Global>,
            /// The orientation of a matrix that has none of its own.
            pub row_major_by_default: bool,
            pub inline_types: Vec<crate::InlineType>,
            $(pub $arena: IndexVec<$id, $node>,)*
            $($pool: ListPool<$item>,)*
        }

        $(impl std::ops::Index<$id> for Program {
            type Output = $node;

            #[inline]
            fn index(&self, id: $id) -> &$node {
                &self.$arena[id]
            }
        }

        impl std::ops::IndexMut<$id> for Program {
            #[inline]
            fn index_mut(&mut self, id: $id) -> &mut $node {
                &mut self.$arena[id]
            }
        })*

        $(impl std::ops::Index<List<$item>> for Program {
            type Output = [$item];

            #[inline]
            fn index(&self, list: List<$item>) -> &[$item] {
                &self.$pool[list]
            }
        }

        impl Pooled for $item {
            #[inline]
            fn pool(program: &mut Program) -> &mut ListPool<Self> {
                &mut program.$pool
            }
        })*
    };
}

storage! {
    arenas {
        expressions: ExprId => Expr,
        statements: StmtId => Stmt,
        variables: VariableId => Variable,
        functions: FunctionId => Function,
        structs: StructId => Struct,
        enums: EnumId => Enum,
        buffers: BufferId => Buffer,
        namespaces: NamespaceId => Namespace,
    }
    pools {
        expression_lists: ExprId,
        statement_lists: StmtId,
        variable_lists: VariableId,
        attributes: Attribute,
        registers: Register,
        payload_accesses: PayloadAccess,
        arms: Arm,
        cases: Case,
        labels: Constant,
    }
}

impl Program {
    pub(crate) fn new(dialect: hlslc_syntax::Dialect, row_major_by_default: bool) -> Self {
        Self { dialect, row_major_by_default, ..Self::default() }
    }

    #[inline]
    pub(crate) fn list<T: Pooled>(&mut self, items: &[T]) -> List<T> {
        T::pool(self).add(items)
    }
}

impl std::ops::Index<Ty> for Program {
    type Output = Type;

    #[inline]
    fn index(&self, ty: Ty) -> &Type {
        &self.types[ty]
    }
}
