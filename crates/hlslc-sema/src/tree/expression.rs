//! Checked expressions.

use hlslc_base::{List, Span, Symbol};
use hlslc_syntax::ast::BinaryOp;

use super::{ExprId, FunctionId, VariableId};
use crate::{Intrinsic, Method, Ty};

#[derive(Clone, Copy, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Ty,
    pub category: Category,
    pub span: Span,
}

/// A place is read wherever its value is needed; no node says so.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    Value,
    ReadOnlyPlace,
    Place,
}

/// A scalar, already rounded or wrapped to its type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Constant {
    /// Also bools and enumerators. A `uint64_t` may look negative.
    Integer(i64),
    Float(f64),
}

#[derive(Clone, Copy, Debug)]
pub enum ExprKind {
    Constant(Constant),
    String(Symbol),
    Variable(VariableId),
    /// A declaration in a condition: initialises the local, and stands for it.
    Declare(VariableId),
    This,
    /// A base or a field, by its number among the struct's parts. It is a place if `object` is, like the next two.
    Field {
        object: ExprId,
        part: u32,
    },
    /// Of a scalar, vector or matrix.
    Swizzle {
        object: ExprId,
        lanes: Lanes,
    },
    /// An element of an array or patch, a row or a lane, by an `int` or `uint`.
    Index {
        object: ExprId,
        index: ExprId,
    },
    /// The struct in a `ConstantBuffer<T>` or `TextureBuffer<T>`.
    Contents(ExprId),
    /// `buffer[i]`, `texture[xy]`, `texture.mips[level][xy]` or `texture.sample[level][xy]`, all in `uint`s.
    Element {
        resource: ExprId,
        coordinate: ExprId,
        level: Option<ExprId>,
    },
    /// An element of the descriptor heap that holds this expression's type.
    Descriptor {
        index: ExprId,
        globally_coherent: bool,
        reorder_coherent: bool,
    },

    /// To this expression's type, by the first rule that applies:
    /// 1. A derived struct gives its base.
    /// 2. A number with one component fills every scalar of the result.
    /// 3. A matrix gives its upper left corner to a matrix that fits in it.
    /// 4. Otherwise the scalars go over in order (matrices by rows), and any left over are dropped.
    Convert(ExprId),
    /// A constructor or an initializer list: the scalars and objects of all operands, in order, each converted to the
    /// type of the one that it fills.
    Aggregate(List<ExprId>),

    /// On each component. The operand has the result's type.
    Unary(UnaryOp, ExprId),
    /// On each component. Both operands have one type, and both are evaluated unless the operator is `&&` or `||` with
    /// `short_circuit`. A comma is the exception to the first rule. Left operands form chains of any length, which may
    /// pass through `Convert`.
    Binary {
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        short_circuit: bool,
    },
    /// With `short_circuit`, the condition is a scalar and only one branch runs. Otherwise both do, and the condition
    /// is a scalar or has the result's shape.
    Conditional {
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
        short_circuit: bool,
    },
    /// As a place, this and the next stand for their target.
    Assign {
        target: ExprId,
        value: ExprId,
    },
    /// `op=`, `++` or `--`: the target is converted to the type of `value`, combined with it, and converted back.
    Update {
        op: BinaryOp,
        target: ExprId,
        value: ExprId,
        gives_old: bool,
    },

    /// `this` has the type of the function's owner, and need not be a place.
    Call {
        function: FunctionId,
        this: Option<ExprId>,
        arguments: List<ExprId>,
    },
    /// The arguments are those of one signature in the built-in table; optional ones at the end may be missing.
    Intrinsic {
        intrinsic: Intrinsic,
        arguments: List<ExprId>,
    },
    /// Likewise, with the object as the first argument.
    Method {
        method: Method,
        arguments: List<ExprId>,
        row_major: bool,
    },
    /// The argument of an `out` or `inout` parameter. It has the parameter's type, and is converted from and to that of
    /// the place as `Convert` would.
    Output {
        place: ExprId,
        reads: bool,
    },
    /// An argument that this object's method does not have, such as the offset for a cube.
    Absent,
    Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Negate,
    /// `!` on bools, and `~` on integers.
    Not,
}

/// One to four components, each by its position among the object's scalars: `row * columns + column` in a matrix.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lanes {
    len: u8,
    lanes: [u8; 4],
}

impl Lanes {
    /// `None` if there are four already.
    pub(crate) fn push(&mut self, lane: u8) -> Option<()> {
        *self.lanes.get_mut(usize::from(self.len))? = lane;
        self.len += 1;
        Some(())
    }

    pub fn as_slice(&self) -> &[u8] {
        &self.lanes[..usize::from(self.len)]
    }
}

impl Constant {
    /// Truncates a float.
    pub fn as_integer(self) -> i64 {
        match self {
            Constant::Integer(value) => value,
            Constant::Float(value) => value as i64,
        }
    }

    pub fn as_float(self) -> f64 {
        match self {
            Constant::Integer(value) => value as f64,
            Constant::Float(value) => value,
        }
    }
}
