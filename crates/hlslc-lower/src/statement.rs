//! Statements, as structured control flow.

use hlslc_base::List;
use hlslc_interface::{Type, TypeId};
use hlslc_ir::{Hint, Op, Value};
use hlslc_sema::{Arm, AttributeKind, Case, ExprId, ExprKind, Program, StmtId, StmtKind, Storage, VariableId};
use hlslc_syntax::ast::Modifiers;
use smallvec::SmallVec;

use crate::Attributes;
use crate::body::Body;
use crate::place::Root;

/// A longer chain of `else if` becomes a sequence instead of a nest, which every later pass would recurse into.
const MAX_NESTED_ARMS: usize = 32;

impl Body<'_, '_> {
    pub(crate) fn statement(&mut self, id: StmtId) {
        if !self.is_reachable() {
            return;
        }
        let (program, statement) = (self.program, &self.program[id]);
        self.span = statement.span;
        match statement.kind {
            StmtKind::Expression(expression) => _ = self.place(expression),
            StmtKind::Declare(variable) => self.declare(variable),
            StmtKind::Block(statements) => {
                let outer = self.builder.context;
                self.enter_block(id, &program[statements]);
                self.statements(statements);
                self.builder.context = outer;
            }
            StmtKind::If { arms, otherwise } if arms.len() > MAX_NESTED_ARMS => {
                self.sequence_of_ifs(&program[arms], otherwise)
            }
            StmtKind::If { arms, otherwise } => self.nest_of_ifs(&program[arms], otherwise),
            StmtKind::Loop { attributes, condition, step, body, tests_first } => {
                let outer = (self.break_to, self.continue_to);
                let hint = self.hint(attributes);
                if tests_first {
                    self.while_loop(hint, condition, step, body);
                } else {
                    self.do_loop(hint, condition, body);
                }
                (self.break_to, self.continue_to) = outer;
            }
            StmtKind::Switch { attributes, selector, cases } => {
                self.switch(self.hint(attributes), selector, &program[cases])
            }
            StmtKind::Break => self.jump_to(self.break_to.map(|label| (Op::Exit, label))),
            StmtKind::Continue => self.jump_to(self.continue_to),
            StmtKind::Discard => {
                let always = self.bool(true);
                self.void(Op::Discard, &[always]);
            }
            StmtKind::Return(value) => {
                let function = self.source.map(|function| &program[function]);
                let precise = function.is_some_and(|function| {
                    (function.modifiers | program[function.result].modifiers).contains(Modifiers::PRECISE)
                });
                let result = self.function.result;
                let value = self.precisely(precise, |this| match value {
                    Some(value) => this.value(value),
                    None => this.anything(result),
                });
                self.void(Op::Return, &[value]);
            }
        }
    }

    fn statements(&mut self, statements: List<StmtId>) {
        for &statement in &self.program[statements] {
            self.statement(statement);
        }
    }

    fn jump_to(&mut self, target: Option<(Op, hlslc_ir::Label)>) {
        let (op, label) = target.expect("the checker allows a jump only where it has a target");
        self.jump(op, label, &[]);
    }

    fn hint(&self, attributes: Attributes) -> Hint {
        let hint = self.program[attributes].iter().find_map(|attribute| match attribute.kind {
            AttributeKind::Unroll => Some(Hint::Unroll(
                self.context.number_argument(attributes, attribute.kind, 0).filter(|&count| count > 0),
            )),
            AttributeKind::Loop | AttributeKind::FastOpt => Some(Hint::Loop),
            AttributeKind::Branch | AttributeKind::ForceCase | AttributeKind::Call => Some(Hint::Branch),
            AttributeKind::Flatten => Some(Hint::Flatten),
            _ => None,
        });
        hint.unwrap_or_default()
    }

    pub(crate) fn declare(&mut self, id: VariableId) {
        let variable = &self.program[id];
        if variable.storage != Storage::Local {
            return self.reach_static_local(id);
        }
        self.span = variable.span;
        if self.program.is_interface(variable.ty.ty) {
            return self.declare_alias(id);
        }
        let ty = self.ty(variable.ty.ty);
        let reserved = self.context.locals.slot(id).take();
        let root = match variable.initializer {
            _ if ty == TypeId::VOID || self.is_too_large(ty) => Root::Value(self.anything(ty)),
            // A copy of a query or a stream is another name for it.
            Some(original) if self.is_reference(variable.ty.ty) => self.place(original).root,
            Some(value) => {
                let value = self.precisely(variable.modifiers.contains(Modifiers::PRECISE), |this| this.value(value));
                let value = self.with_precise_members(value);
                match reserved {
                    Some(Root::Pointer(pointer)) => {
                        self.store(pointer, value);
                        Root::Pointer(pointer)
                    }
                    _ => self.hold(id, value),
                }
            }
            None if self.summary(ty).has_hits => {
                let zero = self.bool(false);
                let value = self.fill(ty, zero);
                Root::Pointer(self.temporary(value))
            }
            None => reserved.unwrap_or_else(|| Root::Pointer(self.variable(ty))),
        };
        self.context.locals[id] = Some(root);
        self.name_variable(id, root, 0);
    }

    /// Gives a variable its first value, and storage if it will get another.
    pub(crate) fn hold(&mut self, variable: VariableId, value: Value) -> Root {
        if self.context.usage.is_written(variable) { Root::Pointer(self.temporary(value)) } else { Root::Value(value) }
    }

    /// Gives storage, ahead of its declaration, to a variable that is used outside the region that declares it.
    fn reserve(&mut self, variable: VariableId) {
        let ty = self.ty(self.program[variable].ty.ty);
        if self.program[variable].storage == Storage::Local && !matches!(self.types[ty], Type::Void) {
            *self.context.locals.slot(variable) = Some(Root::Pointer(self.variable(ty)));
        }
    }

    fn nest_of_ifs(&mut self, arms: &[Arm], otherwise: Option<StmtId>) {
        for arm in arms {
            let (condition, hint) = (self.value(arm.condition), self.hint(arm.attributes));
            self.open(Op::If, &[condition], hint);
            self.region(|this| this.statement(arm.body));
            self.begin_region(&[], &[]);
        }
        otherwise.into_iter().for_each(|otherwise| self.statement(otherwise));
        for _ in arms {
            self.end_region();
            self.close(&[]);
        }
    }

    fn sequence_of_ifs(&mut self, arms: &[Arm], otherwise: Option<StmtId>) {
        let end = self.open(Op::Block, &[], Hint::None);
        self.region(|this| {
            for arm in arms {
                let condition = this.value(arm.condition);
                this.when(condition, this.hint(arm.attributes), |this| {
                    this.statement(arm.body);
                    this.jump(Op::Exit, end, &[]);
                });
            }
            otherwise.into_iter().for_each(|otherwise| this.statement(otherwise));
        });
        self.close(&[]);
    }

    fn while_loop(&mut self, hint: Hint, condition: Option<ExprId>, step: Option<ExprId>, body: StmtId) {
        let program = self.program;
        for place in condition.into_iter().flat_map(|condition| crate::usage::enclosing_places(program, condition)) {
            if let ExprKind::Declare(variable) = program[place].kind {
                self.reserve(variable);
            }
        }
        let label = self.open(Op::Loop, &[], hint);
        (self.break_to, self.continue_to) = (Some(label), Some((Op::Continue, label)));
        self.region(|this| {
            this.break_unless(condition);
            this.statement(body);
        });
        self.region(|this| _ = step.map(|step| this.place(step)));
        self.close(&[]);
    }

    /// Only the body can leave a loop, so the test is at its end, and `continue` leaves a block in front of that.
    fn do_loop(&mut self, hint: Hint, condition: Option<ExprId>, body: StmtId) {
        let runs_once =
            condition.and_then(|each| self.program.constant(each)).is_some_and(|each| each.as_integer() == 0);
        let label = if runs_once { self.open(Op::Block, &[], Hint::None) } else { self.open(Op::Loop, &[], hint) };
        (self.break_to, self.continue_to) = (Some(label), Some((Op::Exit, label)));
        self.region(|this| {
            if !runs_once && continues(this.program, body) {
                this.continue_to = Some((Op::Exit, this.open(Op::Block, &[], Hint::None)));
                this.region(|this| this.statement(body));
                this.close(&[]);
            } else {
                this.statement(body);
            }
            this.break_unless(condition.filter(|_| !runs_once));
        });
        if !runs_once {
            self.region(|_| {});
        }
        self.close(&[]);
    }

    fn break_unless(&mut self, condition: Option<ExprId>) {
        let Some(condition) = condition.filter(|_| self.is_reachable()) else { return };
        let condition = self.value(condition);
        self.open(Op::If, &[condition], Hint::None);
        self.region(|_| {});
        self.region(|this| this.jump_to(this.break_to.map(|label| (Op::Exit, label))));
        self.close(&[]);
    }

    /// Cases that fall into each other share one region, in which each but the last tests whether it is to run.
    fn switch(&mut self, hint: Hint, selector: ExprId, cases: &[Case]) {
        let program = self.program;
        let selector = self.value(selector);
        for case in cases.iter().rev().skip(1) {
            self.reserve_all(case.body);
        }
        let mut runs: Vec<_> = cases.split_inclusive(|case| ends_with_jump(program, &program[case.body])).collect();
        let default = runs.iter().position(|run| run.iter().any(|case| case.is_default));
        let default = default.map_or(&[][..], |index| runs.remove(index));
        let label = self.open(Op::Switch, &[selector], hint);
        let outer = self.break_to.replace(label);
        let mask = u64::MAX >> (64 - self.scalar_of(selector).bits());
        for run in runs.into_iter().chain([default]) {
            let labels = run.iter().flat_map(|case| &program[case.labels]);
            let selectors: SmallVec<[u64; 8]> = labels.map(|label| label.as_integer() as u64 & mask).collect();
            self.begin_region(&[], &selectors);
            self.run_of_cases(selector, run);
            self.end_region();
        }
        self.close(&[]);
        self.break_to = outer;
    }

    fn run_of_cases(&mut self, selector: Value, run: &[Case]) {
        let Some((last, earlier)) = run.split_last() else { return };
        // Before the default, a case runs if it or an earlier one matches. From there on, unless a later one does.
        let default = earlier.iter().position(|case| case.is_default).unwrap_or(earlier.len());
        let mut conditions = vec![Value::ABSENT; earlier.len()];
        let mut matched = self.bool(false);
        for index in 0..default {
            matched = self.or_matches(matched, selector, &run[index]);
            conditions[index] = matched;
        }
        matched = self.bool(false);
        for index in (default..earlier.len()).rev() {
            matched = self.or_matches(matched, selector, &run[index + 1]);
            conditions[index] = self.arithmetic(Op::Not, &[matched]);
        }
        for (case, condition) in earlier.iter().zip(conditions) {
            self.when(condition, Hint::None, |this| this.statements(case.body));
        }
        self.statements(last.body);
    }

    fn or_matches(&mut self, earlier: Value, selector: Value, case: &Case) -> Value {
        self.program[case.labels].iter().fold(earlier, |matched, &label| {
            let label = self.literal(label, self.type_of(selector));
            let equal = self.test(Op::Equal, &[selector, label]);
            self.arithmetic(Op::Or, &[matched, equal])
        })
    }

    /// Reserves what a case declares where the following cases can see it, as they can the variable of an old `for`.
    fn reserve_all(&mut self, statements: List<StmtId>) {
        let program = self.program;
        for &statement in &program[statements] {
            match program[statement].kind {
                StmtKind::Declare(variable) => self.reserve(variable),
                StmtKind::Block(inner) => self.reserve_all(inner),
                _ => {}
            }
        }
    }
}

/// `true` only if the end of `statements` is never reached.
fn ends_with_jump(program: &Program, statements: &[StmtId]) -> bool {
    statements.iter().rev().any(|&statement| match program[statement].kind {
        StmtKind::Break | StmtKind::Continue | StmtKind::Return(_) => true,
        StmtKind::Block(inner) => ends_with_jump(program, &program[inner]),
        StmtKind::If { arms, otherwise: Some(otherwise) } => {
            program[arms].iter().map(|arm| arm.body).chain([otherwise]).all(|body| ends_with_jump(program, &[body]))
        }
        _ => false,
    })
}

/// Whether `statement` has a `continue` for the loop around it.
fn continues(program: &Program, statement: StmtId) -> bool {
    let any = |statements: List<StmtId>| program[statements].iter().any(|&inner| continues(program, inner));
    match program[statement].kind {
        StmtKind::Continue => true,
        StmtKind::Block(statements) => any(statements),
        StmtKind::If { arms, otherwise } => {
            program[arms].iter().map(|arm| arm.body).chain(otherwise).any(|body| continues(program, body))
        }
        StmtKind::Switch { cases, .. } => program[cases].iter().any(|case| any(case.body)),
        _ => false,
    }
}
