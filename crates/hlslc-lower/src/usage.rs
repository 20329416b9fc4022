//! Which variables are ever written. The others need no storage.

use hlslc_base::IndexVec;
use hlslc_sema::{Category, ExprId, ExprKind, Program, VariableId};

use crate::builtin::atomic_operation;
use crate::vulkan::is_inline_reference;

pub(crate) struct Usage(IndexVec<VariableId, Use>);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Use {
    Read,
    Written,
    Atomic,
}

impl Usage {
    pub(crate) fn of(program: &Program) -> Self {
        let mut uses = IndexVec::filled(Use::Read, program.variables.len());
        for expression in program.expressions.values() {
            let (place, kind) = match expression.kind {
                ExprKind::Assign { target: place, .. }
                | ExprKind::Update { target: place, .. }
                | ExprKind::Output { place, .. } => (place, Use::Written),
                ExprKind::Call { function, arguments, this: None } if !program[function].attributes.is_empty() => {
                    let pairs = program[arguments].iter().zip(&program[program[function].parameters]);
                    let lent = pairs.filter(|&(&argument, &parameter)| {
                        program[argument].category == Category::Place && is_inline_reference(program, parameter)
                    });
                    for variable in lent.filter_map(|(&argument, _)| root_variable(program, argument)) {
                        uses[variable] = Use::Written.max(uses[variable]);
                    }
                    continue;
                }
                ExprKind::Call { this: Some(this), .. } | ExprKind::Convert(this)
                    if program[this].category == Category::Place && is_lent(program, expression, this) =>
                {
                    (this, Use::Written)
                }
                ExprKind::Method { method: hlslc_sema::Method::SetShaderTableIndex, arguments, .. } => {
                    (program[arguments][0], Use::Written)
                }
                ExprKind::Intrinsic { intrinsic, arguments } if atomic_operation(intrinsic).is_some() => {
                    (program[arguments][0], Use::Atomic)
                }
                _ => continue,
            };
            if let Some(variable) = root_variable(program, place) {
                uses[variable] = kind.max(uses[variable]);
            }
        }
        Self(uses)
    }

    pub(crate) fn is_written(&self, variable: VariableId) -> bool {
        self.0[variable] >= Use::Written
    }

    pub(crate) fn is_atomic(&self, variable: VariableId) -> bool {
        self.0[variable] == Use::Atomic
    }
}

/// Whether `expression`, a call or a conversion, takes a pointer to `object`. An interface is one already.
fn is_lent(program: &Program, expression: &hlslc_sema::Expr, object: ExprId) -> bool {
    match expression.kind {
        ExprKind::Convert(_) => program.is_interface(expression.ty),
        _ => !program.is_interface(program[object].ty),
    }
}

/// The variable that `place` is a part of.
pub(crate) fn root_variable(program: &Program, place: ExprId) -> Option<VariableId> {
    match program[enclosing_places(program, place).last()?].kind {
        ExprKind::Variable(variable) | ExprKind::Declare(variable) => Some(variable),
        _ => None,
    }
}

/// `place`, and each place that it is a part of, from the inside out.
pub(crate) fn enclosing_places(program: &Program, place: ExprId) -> impl Iterator<Item = ExprId> {
    std::iter::successors(Some(place), |&place| match program[place].kind {
        ExprKind::Field { object, .. }
        | ExprKind::Swizzle { object, .. }
        | ExprKind::Index { object, .. }
        | ExprKind::Convert(object)
        | ExprKind::Assign { target: object, .. }
        | ExprKind::Update { target: object, .. } => Some(object),
        _ => None,
    })
}

/// Whether evaluating `expression` might change anything.
pub(crate) fn may_have_effects(program: &Program, expression: ExprId) -> bool {
    let mut pending = vec![expression];
    while let Some(expression) = pending.pop() {
        match program[expression].kind {
            ExprKind::Assign { .. }
            | ExprKind::Update { .. }
            | ExprKind::Call { .. }
            | ExprKind::Method { .. }
            | ExprKind::Output { .. } => return true,
            ExprKind::Field { object, .. }
            | ExprKind::Swizzle { object, .. }
            | ExprKind::Contents(object)
            | ExprKind::Convert(object)
            | ExprKind::Descriptor { index: object, .. }
            | ExprKind::Unary(_, object) => pending.push(object),
            ExprKind::Index { object: left, index: right }
            | ExprKind::Element { resource: left, coordinate: right, .. }
            | ExprKind::Binary { left, right, .. } => pending.extend([left, right]),
            ExprKind::Conditional { condition, then, otherwise, .. } => pending.extend([condition, then, otherwise]),
            ExprKind::Aggregate(arguments) | ExprKind::Intrinsic { arguments, .. } => {
                pending.extend(&program[arguments])
            }
            _ => {}
        }
    }
    false
}
