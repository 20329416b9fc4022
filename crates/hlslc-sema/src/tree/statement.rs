//! Checked statements.

use hlslc_base::{List, Span};

use super::{Attribute, Constant, ExprId, StmtId, VariableId};

#[derive(Clone, Copy, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

/// Conditions are scalar bools.
#[derive(Clone, Copy, Debug)]
pub enum StmtKind {
    Expression(ExprId),
    /// A local or a static local. It may be used after the end of the `Block` or the case that declares it.
    Declare(VariableId),
    Block(List<StmtId>),
    If {
        arms: List<Arm>,
        otherwise: Option<StmtId>,
    },
    /// The start of a `for` is a statement before it. `tests_first` is false for `do`.
    Loop {
        attributes: List<Attribute>,
        condition: Option<ExprId>,
        step: Option<ExprId>,
        body: StmtId,
        tests_first: bool,
    },
    /// The selector is an integer scalar of 32 or 64 bits. Each case falls into the next.
    Switch {
        attributes: List<Attribute>,
        selector: ExprId,
        cases: List<Case>,
    },
    Break,
    Continue,
    Discard,
    /// In a void function, the value is void too.
    Return(Option<ExprId>),
}

#[derive(Clone, Copy, Debug)]
pub struct Arm {
    pub attributes: List<Attribute>,
    pub condition: ExprId,
    pub body: StmtId,
}

/// A run of labels, and the statements up to the next.
#[derive(Clone, Copy, Debug)]
pub struct Case {
    pub labels: List<Constant>,
    pub is_default: bool,
    pub body: List<StmtId>,
}
