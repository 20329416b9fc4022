//! Statements.

use hlslc_base::{HashSet, List, Span};
use hlslc_syntax::ast;
use smallvec::SmallVec;

use super::Checker;
use super::declare::{Site, Subject};
use super::name::ScopeKind;
use crate::{
    Arm, Base, Case, Category, Constant, ExprId, ExprKind, FunctionId, Shape, Stmt, StmtId, StmtKind, Ty, VariableId,
};

/// The state of the function whose body is being checked.
#[derive(Default)]
pub(super) struct Body {
    pub function: Option<FunctionId>,
    pub is_in_leaking_loop_head: bool,
    pub leaked_variables: Vec<VariableId>,
    /// The object of the subscript or member that is being checked.
    pub accessed: Option<ast::ExprId>,
    /// A condition, which may be constant, decides whether the code being checked runs.
    pub is_conditional: bool,
    /// Within an effect's block of states.
    pub is_in_state: bool,
    can_break: bool,
    can_continue: bool,
    /// The statements of all open blocks, outermost first.
    pending: Vec<StmtId>,
}

impl Body {
    pub(super) fn of(function: FunctionId) -> Self {
        Self { function: Some(function), ..Self::default() }
    }
}

impl Checker<'_> {
    pub(super) fn statement_node(&mut self, kind: StmtKind, span: Span) -> StmtId {
        self.program.statements.push(Stmt { kind, span })
    }

    /// Checks a block, or a single statement, in the current scope.
    pub(super) fn block_contents(&mut self, id: ast::StmtId) -> StmtId {
        let first = self.body.pending.len();
        match self.ast[id].kind {
            ast::StmtKind::Block(statements) => self.ast[statements].iter().for_each(|&each| self.statement(each)),
            _ => self.statement(id),
        }
        let statements = self.take_statements(first);
        self.statement_node(StmtKind::Block(statements), self.ast[id].span)
    }

    fn block(&mut self, id: ast::StmtId) -> StmtId {
        self.in_new_block(|checker| checker.block_contents(id))
    }

    fn in_new_block<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let scope = self.scopes.add(ScopeKind::Block, self.scope);
        self.in_scope(scope, work)
    }

    fn take_statements(&mut self, first: usize) -> List<StmtId> {
        let list = self.program.list(&self.body.pending[first..]);
        self.body.pending.truncate(first);
        list
    }

    /// Adds what the statement amounts to, which may be nothing or several statements, to the open block.
    fn statement(&mut self, id: ast::StmtId) {
        let is_conditional = matches!(
            self.ast[id].kind,
            ast::StmtKind::If { .. }
                | ast::StmtKind::Switch { .. }
                | ast::StmtKind::While { .. }
                | ast::StmtKind::For { .. }
        );
        self.conditionally(is_conditional, |checker| checker.statement_of_any_kind(id));
    }

    #[inline]
    pub(super) fn conditionally<T>(&mut self, is_conditional: bool, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.body.is_conditional;
        self.body.is_conditional |= is_conditional;
        let result = work(self);
        self.body.is_conditional = outer;
        result
    }

    fn statement_of_any_kind(&mut self, id: ast::StmtId) {
        let ast::Stmt { kind, attributes, span } = self.ast[id];
        let kind = match kind {
            ast::StmtKind::Empty | ast::StmtKind::Error => return,
            ast::StmtKind::Declaration(declaration) => return self.local_declaration(declaration),
            ast::StmtKind::Block(_) => {
                let block = self.block(id);
                return self.body.pending.push(block);
            }
            ast::StmtKind::Expression(expression) => StmtKind::Expression(self.concrete_expression(expression)),
            ast::StmtKind::If { arms, otherwise } => self.in_new_block(|checker| checker.branches(arms, otherwise)),
            ast::StmtKind::For { start, condition, step, body } if self.dialect().leaks_loop_variables() => {
                self.body.is_in_leaking_loop_head = true;
                self.statement(start);
                self.body.is_in_leaking_loop_head = false;
                self.in_new_block(|checker| checker.repetition(attributes, condition, step, body, true))
            }
            ast::StmtKind::For { start, condition, step, body } => self.in_new_block(|checker| {
                checker.statement(start);
                checker.repetition(attributes, condition, step, body, true)
            }),
            ast::StmtKind::While { condition, body } => {
                self.in_new_block(|checker| checker.repetition(attributes, Some(condition), None, body, true))
            }
            ast::StmtKind::DoWhile { body, condition } => self.repetition(
                attributes,
                Some(ast::Condition { declaration: None, value: condition }),
                None,
                body,
                false,
            ),
            ast::StmtKind::Switch { selector, body } => {
                self.in_new_block(|checker| checker.switch(attributes, selector, body))
            }
            ast::StmtKind::Case(_) | ast::StmtKind::Default => {
                return self.error(span, "this label is not directly in a switch");
            }
            ast::StmtKind::Break if self.body.can_break => StmtKind::Break,
            ast::StmtKind::Break => return self.error(span, "'break' is not in a loop or a switch"),
            ast::StmtKind::Continue if self.body.can_continue => StmtKind::Continue,
            ast::StmtKind::Continue => return self.error(span, "'continue' is not in a loop"),
            ast::StmtKind::Discard => StmtKind::Discard,
            ast::StmtKind::Return(value) => StmtKind::Return(self.returned_value(value, span)),
        };
        let statement = self.statement_node(kind, span);
        self.body.pending.push(statement);
    }

    fn statement_attributes(&mut self, written: List<ast::Attribute>) -> List<crate::Attribute> {
        let attributes = self.attributes(written);
        self.check_attributes(attributes, Subject::Statement);
        attributes
    }

    fn local_declaration(&mut self, declaration: ast::DeclId) {
        let mut pending = std::mem::take(&mut self.body.pending);
        self.declaration(declaration, &mut Site::Local(&mut pending));
        self.body.pending = pending;
    }

    fn branches(&mut self, written: List<ast::IfArm>, otherwise: Option<ast::StmtId>) -> StmtKind {
        let mut arms = SmallVec::<[Arm; 4]>::new();
        for arm in &self.ast[written] {
            if arm.condition.declaration.is_some() {
                self.scope = self.scopes.add(ScopeKind::Block, self.scope);
            }
            let attributes = self.statement_attributes(arm.attributes);
            arms.push(Arm { attributes, condition: self.condition(arm.condition), body: self.block(arm.body) });
        }
        StmtKind::If { arms: self.program.list(&arms), otherwise: otherwise.map(|body| self.block(body)) }
    }

    fn condition(&mut self, written: ast::Condition) -> ExprId {
        let value = self.tested_value(written);
        match self.program.numeric(self.ty(value)) {
            Some((_, shape)) if shape.size() > 1 => {
                let message = format!(
                    "a condition must be a scalar, not '{}'; use any() or all()",
                    self.type_name(self.ty(value))
                );
                self.fail(self.span(value), message)
            }
            _ => self.convert(value, Ty::BOOL),
        }
    }

    fn tested_value(&mut self, written: ast::Condition) -> ExprId {
        let Some(declaration) = written.declaration else { return self.expression(written.value) };
        let mut statements = Vec::new();
        self.declaration(declaration, &mut Site::Local(&mut statements));
        match statements.first().map(|&statement| self.program[statement]) {
            Some(Stmt { kind: StmtKind::Declare(id), span }) => {
                self.node(ExprKind::Declare(id), self.program[id].ty.ty, Category::Place, span)
            }
            _ => self.expression(written.value),
        }
    }

    fn repetition(
        &mut self,
        attributes: List<ast::Attribute>,
        condition: Option<ast::Condition>,
        step: Option<ast::ExprId>,
        body: ast::StmtId,
        tests_first: bool,
    ) -> StmtKind {
        let attributes = self.statement_attributes(attributes);
        let early = condition.filter(|_| tests_first).map(|condition| self.condition(condition));
        let step = step.map(|step| self.concrete_expression(step));
        let outer = (self.body.can_break, self.body.can_continue);
        (self.body.can_break, self.body.can_continue) = (true, true);
        let body = self.block(body);
        (self.body.can_break, self.body.can_continue) = outer;
        let condition = early.or_else(|| Some(self.condition(condition?)));
        StmtKind::Loop { attributes, condition, step, body, tests_first }
    }

    fn switch(
        &mut self,
        attributes: List<ast::Attribute>,
        selector: ast::Condition,
        body: List<ast::StmtId>,
    ) -> StmtKind {
        let attributes = self.statement_attributes(attributes);
        let selector = self.selector(selector);
        let could_break = std::mem::replace(&mut self.body.can_break, true);
        let ast = self.ast;
        let mut seen = HashSet::default();
        let mut cases = Vec::new();
        let mut flat = Vec::new();
        lift_labels(ast, body, &mut flat);
        let mut rest = flat.as_slice();
        while !rest.is_empty() {
            let (written, after) = rest.split_at(rest.iter().take_while(|&&id| is_label(ast, id)).count());
            let (statements, after) = after.split_at(after.iter().take_while(|&&id| !is_label(ast, id)).count());
            rest = after;
            let (mut labels, mut is_default) = (SmallVec::<[Constant; 4]>::new(), false);
            for &label in written {
                let value = match ast[label].kind {
                    ast::StmtKind::Case(value) => match self.case_value(value, self.ty(selector)) {
                        None => continue,
                        value => value,
                    },
                    _ => None,
                };
                if !seen.insert(value.map(Constant::as_integer)) {
                    self.error(ast[label].span, "the switch already has this label");
                }
                labels.extend(value);
                is_default |= value.is_none();
            }
            let first = self.body.pending.len();
            statements.iter().for_each(|&statement| self.statement(statement));
            cases.push(Case { labels: self.program.list(&labels), is_default, body: self.take_statements(first) });
        }
        self.body.can_break = could_break;
        StmtKind::Switch { attributes, selector, cases: self.program.list(&cases) }
    }

    fn selector(&mut self, written: ast::Condition) -> ExprId {
        let value = self.tested_value(written);
        let value = self.concrete(value);
        let (ty, span) = (self.ty(value), self.span(value));
        let base = match self.program.numeric(ty) {
            Some((base @ (Base::Int64 | Base::Uint64), Shape::Scalar)) => base,
            Some((base, shape)) if shape.size() == 1 && base.is_unsigned() => Base::Uint,
            Some((_, shape)) if shape.size() == 1 => Base::Int,
            _ if ty == Ty::ERROR => return value,
            _ => return self.fail(span, format!("a switch needs an integer, not '{}'", self.type_name(ty))),
        };
        self.cast(value, Ty::scalar(base), span)
    }

    fn case_value(&mut self, written: ast::ExprId, ty: Ty) -> Option<Constant> {
        let value = self.integer_constant(written, "a case label")?;
        Some(Constant::Integer(value).wrapped(self.program.numeric(ty)?.0))
    }

    fn returned_value(&mut self, written: Option<ast::ExprId>, span: Span) -> Option<ExprId> {
        let result = self.program[self.program[self.body.function?].result].ty;
        match written {
            None if matches!(result.ty, Ty::VOID | Ty::ERROR) => None,
            None => self.refuse(span, format!("this function must return '{}'", self.type_name(result.ty))),
            Some(written) if result.ty == Ty::VOID => {
                let value = self.expression(written);
                if self.ty(value) != Ty::ERROR
                    && (self.ty(value) != Ty::VOID || self.dialect().has_strict_declarations())
                {
                    self.error(span, "a void function cannot return a value");
                }
                Some(value)
            }
            Some(written) => Some(self.initializer(result, written)),
        }
    }
}

fn is_label(ast: &ast::Ast, id: ast::StmtId) -> bool {
    matches!(ast[id].kind, ast::StmtKind::Case(_) | ast::StmtKind::Default)
}

/// The statements of a switch, with any block that has labels of its own opened up.
fn lift_labels(ast: &ast::Ast, statements: List<ast::StmtId>, flat: &mut Vec<ast::StmtId>) {
    for &id in &ast[statements] {
        match ast[id].kind {
            ast::StmtKind::Block(inner) if ast[inner].iter().any(|&each| is_label(ast, each)) => {
                lift_labels(ast, inner, flat)
            }
            _ => flat.push(id),
        }
    }
}
