//! Whether a function can end without returning a value.

use hlslc_base::{List, Span};
use hlslc_syntax::ast::BinaryOp;

use super::Checker;
use crate::{ExprId, ExprKind, Intrinsic, StmtId, StmtKind, Type};

/// The ways out of a statement that stay in the function.
#[derive(Clone, Copy, Default)]
struct Exits {
    ends: bool,
    breaks: bool,
    continues: bool,
}

impl Exits {
    const PLAIN: Self = Self { ends: true, breaks: false, continues: false };

    fn or(self, other: Self) -> Self {
        Self {
            ends: self.ends || other.ends,
            breaks: self.breaks || other.breaks,
            continues: self.continues || other.continues,
        }
    }
}

impl Checker<'_> {
    pub(super) fn check_returns(&mut self, function: crate::FunctionId, body: StmtId) {
        let StmtKind::Block(statements) = self.program[body].kind else { return };
        let ends_with_return =
            self.program[statements].last().is_some_and(|&last| matches!(self.program[last].kind, StmtKind::Return(_)));
        if !ends_with_return && self.exits(body).ends {
            let end = self.program[body].span.end;
            let end = Span::new(end - 1, end);
            if self.dialect().checks_in_final_code() {
                self.program[function].open_end = Some(end);
            } else {
                self.diagnostics.warning(
                    "return-type",
                    end,
                    "the function can reach its end without returning a value",
                );
            }
        }
    }

    fn exits(&mut self, statement: StmtId) -> Exits {
        match self.program[statement].kind {
            StmtKind::Return(_) => Exits::default(),
            StmtKind::Break => Exits { breaks: true, ..Exits::default() },
            StmtKind::Continue => Exits { continues: true, ..Exits::default() },
            StmtKind::Expression(value) => {
                use Intrinsic::{AcceptHitAndEndSearch, IgnoreHit};
                let stops = matches!(
                    self.program[value].kind,
                    ExprKind::Intrinsic { intrinsic: IgnoreHit | AcceptHitAndEndSearch, .. }
                );
                Exits { ends: !stops, ..Exits::default() }
            }
            StmtKind::Declare(_) | StmtKind::Discard => Exits::PLAIN,
            StmtKind::Block(statements) => self.exits_of_all(statements),
            StmtKind::If { arms, otherwise } => {
                let mut exits = Exits::default();
                for index in 0..arms.len() {
                    let arm = self.program[arms][index];
                    match self.truth(arm.condition) {
                        Some(true) => return exits.or(self.exits(arm.body)),
                        Some(false) => {}
                        None => exits = exits.or(self.exits(arm.body)),
                    }
                }
                exits.or(otherwise.map_or(Exits::PLAIN, |otherwise| self.exits(otherwise)))
            }
            StmtKind::Loop { condition, body, tests_first, .. } => {
                let body = self.exits(body);
                let can_fail = condition.is_some_and(|condition| self.truth(condition) != Some(true));
                Exits {
                    ends: body.breaks || (can_fail && (tests_first || body.ends || body.continues)),
                    ..Exits::default()
                }
            }
            StmtKind::Switch { selector, cases, .. } => {
                // The cases of an enum, or of a constant, are taken to be enough.
                let is_enum = matches!(self.program[selector].kind, ExprKind::Convert(value) if matches!(self.program[self.ty(value)], Type::Enum(_)));
                let is_covered =
                    is_enum || self.program[cases].iter().any(|case| case.is_default) || self.truth(selector).is_some();
                let mut exits = Exits { ends: true, breaks: !is_covered, continues: false };
                for index in 0..cases.len() {
                    exits = Exits { ends: false, ..exits }.or(self.exits_of_all(self.program[cases][index].body));
                }
                Exits { ends: exits.ends || exits.breaks, breaks: false, ..exits }
            }
        }
    }

    fn exits_of_all(&mut self, statements: List<StmtId>) -> Exits {
        let mut exits = Exits::PLAIN;
        for index in 0..statements.len() {
            if exits.ends {
                exits = Exits { ends: false, ..exits }.or(self.exits(self.program[statements][index]));
            }
        }
        exits
    }

    /// One constant operand of `&&` or `||` may be enough.
    fn truth(&mut self, mut condition: ExprId) -> Option<bool> {
        let whole = self.constant_truth(condition);
        let (None, ExprKind::Binary { op: op @ (BinaryOp::And | BinaryOp::Or), .. }) =
            (whole, self.program[condition].kind)
        else {
            return whole;
        };
        let deciding = Some(op == BinaryOp::Or);
        while let ExprKind::Binary { op: inner, left, right, .. } = self.program[condition].kind
            && inner == op
        {
            if self.truth(right) == deciding {
                return deciding;
            }
            condition = left;
        }
        deciding.filter(|_| self.constant_truth(condition) == deciding)
    }

    fn constant_truth(&mut self, condition: ExprId) -> Option<bool> {
        self.quietly(|checker| checker.require_constant(condition, "")).map(|value| value.as_integer() != 0)
    }
}
