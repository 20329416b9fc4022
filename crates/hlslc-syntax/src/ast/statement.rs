//! Statements.

use hlslc_base::{List, Span};

use super::{Attribute, DeclId, ExprId, StmtId};

#[derive(Clone, Copy, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    /// Empty for a declaration or an `if`, whose attributes are on the [`Decl`](super::Decl) or the [`IfArm`].
    pub attributes: List<Attribute>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum StmtKind {
    Empty,
    Expression(ExprId),
    Declaration(DeclId),
    Block(List<StmtId>),
    /// A whole chain of `else if`.
    If {
        arms: List<IfArm>,
        otherwise: Option<StmtId>,
    },
    /// `start` is an expression, a declaration or empty.
    For {
        start: StmtId,
        condition: Option<Condition>,
        step: Option<ExprId>,
        body: StmtId,
    },
    While {
        condition: Condition,
        body: StmtId,
    },
    DoWhile {
        body: StmtId,
        condition: ExprId,
    },
    /// The labels are statements of `body`, beside those that they lead to.
    Switch {
        selector: Condition,
        body: List<StmtId>,
    },
    /// `case value:`. The parser does not check that a label is directly in a switch.
    Case(ExprId),
    Default,
    Break,
    Continue,
    Discard,
    Return(Option<ExprId>),
    Error,
}

#[derive(Clone, Copy, Debug)]
pub struct IfArm {
    pub attributes: List<Attribute>,
    pub condition: Condition,
    pub body: StmtId,
}

/// For `if (int x = f())`, `declaration` declares `x` and `value` names it.
#[derive(Clone, Copy, Debug)]
pub struct Condition {
    pub declaration: Option<DeclId>,
    pub value: ExprId,
}
