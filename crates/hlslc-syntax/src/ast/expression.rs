//! Expressions and literals.

use hlslc_base::{List, Span, Symbol};

use super::{ExprId, Path, TypeExprId};

#[derive(Clone, Copy, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

/// Parentheses leave no node.
#[derive(Clone, Copy, Debug)]
pub enum ExprKind {
    Bool(bool),
    /// Character literals are integers too. Unless `decimal`, C lets a large value make the type unsigned.
    Integer {
        value: u64,
        suffix: IntegerSuffix,
        decimal: bool,
    },
    /// With `f`, the value is already rounded to 32 bits.
    Float {
        value: f64,
        suffix: FloatSuffix,
    },
    /// The contents, with escapes replaced and adjacent strings joined.
    String(Symbol),
    Name(Path),
    This,
    Unary(UnaryOp, ExprId),
    /// The span of the operator starts at `at`.
    Binary {
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        at: u32,
    },
    /// `target = value`, or `target op= value`.
    Assign {
        op: Option<BinaryOp>,
        target: ExprId,
        value: ExprId,
        at: u32,
    },
    Conditional {
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
    },
    /// A method call has a `Member` as its callee.
    Call {
        callee: ExprId,
        arguments: List<ExprId>,
    },
    /// `T(arguments)`.
    Construct {
        ty: TypeExprId,
        arguments: List<ExprId>,
    },
    /// `(T)operand`.
    Cast {
        ty: TypeExprId,
        operand: ExprId,
    },
    /// A field, swizzle or method: `a.xy`, `a.Load<T>`, `a.Base::f`.
    Member {
        object: ExprId,
        member: Path,
    },
    Index {
        object: ExprId,
        index: ExprId,
    },
    SizeOfType(TypeExprId),
    SizeOfValue(ExprId),
    /// `{ a, b }`.
    InitializerList(List<ExprId>),
    Effect(Effect),
    Error,
}

/// A value that only the effects framework uses. Only FXC's dialect has these.
#[derive(Clone, Copy, Debug)]
pub enum Effect {
    Null,
    /// The values in a block of states, such as `sampler_state { ... }`.
    States(List<ExprId>),
    /// The call in `compile ps_2_0 f()` or `CompileShader(ps_4_0, f())`.
    Compiled(ExprId),
    /// `asm { ... }`, or a shader that is made from these values, as by `ConstructGSWithSO`.
    Shader(List<ExprId>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IntegerSuffix {
    None,
    /// `u`
    Unsigned,
    /// `l`
    Long,
    /// `ul`
    UnsignedLong,
    /// `ll`
    LongLong,
    /// `ull`
    UnsignedLongLong,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatSuffix {
    None,
    /// `h`
    Half,
    /// `f`
    Float,
    /// `l`
    Double,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Plus,
    Negate,
    Not,
    Complement,
    PreIncrement,
    PreDecrement,
    PostIncrement,
    PostDecrement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Multiply,
    Divide,
    Remainder,
    Add,
    Subtract,
    ShiftLeft,
    ShiftRight,
    Less,
    Greater,
    LessEqual,
    GreaterEqual,
    Equal,
    NotEqual,
    BitAnd,
    BitXor,
    BitOr,
    And,
    Or,
    Comma,
}

impl UnaryOp {
    pub fn spelling(self) -> &'static str {
        ["+", "-", "!", "~", "++", "--", "++", "--"][self as usize]
    }
}

impl BinaryOp {
    pub fn spelling(self) -> &'static str {
        ["*", "/", "%", "+", "-", "<<", ">>", "<", ">", "<=", ">=", "==", "!=", "&", "^", "|", "&&", "||", ","]
            [self as usize]
    }
}
