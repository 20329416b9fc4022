//! Choosing among the user's functions of one name, and passing the arguments.

use std::cmp::Reverse;

use hlslc_base::{Diagnostic, Span};
use hlslc_syntax::ast::{Name, Segment};
use hlslc_syntax::names;

use super::Arguments;
use super::promotion::{Cost, base_cost};
use crate::check::Checker;
use crate::check::name::Callee;
use crate::{Category, Direction, ExprId, ExprKind, FunctionId, Object, Storage, Ty, Type, Variable, VariableId};

const MAX_CANDIDATE_NOTES: usize = 8;

pub(super) struct Call<'c> {
    pub segment: Segment,
    /// The object that a method would be called on.
    pub this: Option<ExprId>,
    pub arguments: &'c [ExprId],
    pub span: Span,
}

/// Lower is better. The fields are compared in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    cost: u64,
    mismatches_const: bool,
    is_template: bool,
    specificity: Reverse<u32>,
}

impl Checker<'_> {
    pub(super) fn call_best(&mut self, callees: &[Callee], call: &Call<'_>) -> ExprId {
        let mut best: Option<(Rank, FunctionId)> = None;
        let mut rival = None;
        for &callee in callees {
            let Some((rank, function)) = self.candidate(callee, call, callees.len() > 1) else { continue };
            match best {
                Some((lowest, _)) if lowest < rank => {}
                Some((lowest, other)) if lowest == rank => {
                    rival = Some(function).filter(|_| other != function).or(rival)
                }
                _ => (best, rival) = (Some((rank, function)), None),
            }
        }
        let name = call.segment.name;
        let error = match (best, rival) {
            (Some((_, function)), None) => return self.call_function(function, call),
            (Some((_, function)), Some(rival)) => {
                Diagnostic::error(name.span, format!("the call to '{}' is ambiguous", self.text(name.symbol)))
                    .with_note(self.program[function].span, "it could be this one")
                    .with_note(self.program[rival].span, "or this one")
            }
            (None, _) => callees.iter().take(MAX_CANDIDATE_NOTES).fold(
                self.no_match_error(name, call.arguments),
                |error, &callee| {
                    let (span, reason) = self.misfit(callee, call);
                    error.with_note(span, reason)
                },
            ),
        };
        self.diagnostics.report(error);
        self.invalid(call.span)
    }

    pub(super) fn any_fits(&mut self, callees: &[Callee], call: &Call<'_>) -> bool {
        callees.iter().any(|&callee| self.candidate(callee, call, true).is_some())
    }

    /// Where a candidate is, and why the call cannot mean it.
    #[cold]
    fn misfit(&mut self, callee: Callee, call: &Call<'_>) -> (Span, String) {
        let function = match callee {
            Callee::Function(id) if call.segment.arguments.is_some() => {
                return (self.program[id].span, "this one is not a template".into());
            }
            Callee::Function(id) => id,
            Callee::Template(id) => match self.template_function(id, &call.segment, call.arguments) {
                Some(instance) => instance,
                None => {
                    return (self.tables.templates[id].name.span, "no arguments for this template make it fit".into());
                }
            },
        };
        let (parameters, given) = (&self.program[self.program[function].parameters], call.arguments.len());
        let required = parameters.iter().filter(|&&each| self.program[each].initializer.is_none()).count();
        if !(required..=parameters.len()).contains(&given) {
            let (bound, count) = match required == parameters.len() {
                true => ("", required),
                false if given < required => ("at least ", required),
                false => ("at most ", parameters.len()),
            };
            let plural = if count == 1 { "" } else { "s" };
            return (
                self.program[function].span,
                format!("this one takes {bound}{count} argument{plural}, not {given}"),
            );
        }
        let fault = |((&parameter, &argument), number): ((&VariableId, &ExprId), usize)| {
            let Variable { storage, span, ty, .. } = self.program[parameter];
            let (from, is_output) = (self.ty(argument), storage != Storage::Parameter(Direction::In));
            let [given, wanted] = [from, ty.ty].map(|ty| self.type_name(ty));
            let reason = if storage != Storage::Parameter(Direction::Out) && !self.converts(from, ty.ty) {
                format!("is a '{given}', which does not convert to this '{wanted}'")
            } else if is_output && !self.converts(ty.ty, from) {
                format!("is a '{given}', which cannot take this '{wanted}' back")
            } else {
                (is_output && self.program[argument].category != Category::Place)
                    .then_some("cannot be assigned to, but this is an output")?
                    .into()
            };
            Some((span, format!("argument {number} {reason}")))
        };
        parameters
            .iter()
            .zip(call.arguments)
            .zip(1..)
            .find_map(fault)
            .unwrap_or((self.program[function].span, "this one does not fit".into()))
    }

    pub(super) fn no_match_error(&self, name: Name, arguments: &[ExprId]) -> Diagnostic {
        let types: Vec<String> = arguments.iter().map(|&argument| self.type_name(self.ty(argument))).collect();
        Diagnostic::error(
            name.span,
            format!("no matching function for the call '{}({})'", self.text(name.symbol), types.join(", ")),
        )
    }

    fn candidate(&mut self, callee: Callee, call: &Call<'_>, has_rivals: bool) -> Option<(Rank, FunctionId)> {
        let (function, specificity) = match callee {
            Callee::Function(_) if call.segment.arguments.is_some() => return None,
            Callee::Function(function) => (function, None),
            Callee::Template(id) => {
                (self.template_function(id, &call.segment, call.arguments)?, Some(self.function_specificity(id)))
            }
        };
        let parameters = &self.program[self.program[function].parameters];
        let defaulted = parameters.get(call.arguments.len()..)?;
        defaulted.iter().all(|&parameter| self.program[parameter].initializer.is_some()).then_some(())?;
        let mut cost = 0u64;
        for (&parameter, &argument) in parameters.iter().zip(call.arguments) {
            let (given, wanted) = (self.ty(argument), self.program[parameter].ty.ty);
            let Storage::Parameter(direction) = self.program[parameter].storage else { return None };
            if direction != Direction::Out {
                cost = cost.saturating_add(self.conversion_cost(given, wanted)?);
            }
            if direction != Direction::In {
                // A lone candidate is chosen all the same, for the sake of a clearer error.
                let is_object = matches!(self.program[given], Type::Object(_));
                (self.program[argument].category == Category::Place || is_object || !has_rivals).then_some(())?;
                // A derived struct lends its base, so nothing needs converting back.
                let lent = || self.conversion_cost(given, wanted).filter(|_| self.is_struct(argument));
                cost = cost.saturating_add(self.conversion_cost(wanted, given).or_else(lent)?);
            }
        }
        let is_read_only = call.this.is_some_and(|this| self.program[this].category == Category::ReadOnlyPlace);
        let mismatches_const = is_read_only != self.is_const_method(function);
        Some((
            Rank {
                cost,
                mismatches_const,
                is_template: specificity.is_some(),
                specificity: Reverse(specificity.unwrap_or(0)),
            },
            function,
        ))
    }

    fn conversion_cost(&self, from: Ty, to: Ty) -> Option<u64> {
        if from == to {
            return Some(0);
        }
        self.converts(from, to).then_some(())?;
        Some(match (self.program.numeric(from), self.program.numeric(to), self.program[from], self.program[to]) {
            (Some((from, given)), Some((to, wanted)), kind, _) => {
                let shape = match given.size().cmp(&wanted.size()) {
                    std::cmp::Ordering::Less => Cost::Splat.weight(),
                    std::cmp::Ordering::Equal => {
                        u64::from(given != wanted && self.dialect().tells_shapes_apart()) * Cost::Reshape.weight()
                    }
                    std::cmp::Ordering::Greater => Cost::Truncation.weight(),
                };
                shape + base_cost(from, to) + if matches!(kind, Type::Enum(_)) { Cost::Promotion.weight() } else { 0 }
            }
            (.., Type::Struct(derived), Type::Struct(base))
                if let Some(path) = self.program.base_path(derived, base) =>
            {
                Cost::Promotion.weight() * path.len() as u64
            }
            _ => Cost::ArgumentConversion.weight(),
        })
    }

    fn call_function(&mut self, id: FunctionId, call: &Call<'_>) -> ExprId {
        self.record(|checker| checker.record_choice(call.segment.name, id));
        let function = self.program[id];
        let this = match function.owner.filter(|_| function.takes_this()) {
            None => None,
            Some(owner) => match call.this.and_then(|object| self.base_part(object, owner)) {
                None => {
                    return self.fail(call.span, format!("the method '{}' needs an object", self.text(function.name)));
                }
                this => this,
            },
        };
        let mut arguments = Arguments::new();
        for index in 0..function.parameters.len() {
            let id = self.program[function.parameters][index];
            let parameter = self.program[id];
            if let Some(&argument) = call.arguments.get(index).filter(|_| self.tables.read_at_vertices.contains(&id)) {
                self.require_uninterpolated(argument);
            }
            arguments.extend(match (call.arguments.get(index), parameter.storage) {
                (None, _) => parameter.initializer.inspect(|default| {
                    let size = self.tables.default_sizes.get(default).copied().unwrap_or(0);
                    self.tables.used_defaults = self.tables.used_defaults.wrapping_add(size);
                }),
                (Some(&argument), Storage::Parameter(Direction::In)) => {
                    let value = self.apply_conversion(argument, parameter.ty.ty);
                    Some(self.mark_coherent(value, parameter.ty))
                }
                (Some(&argument), _) if self.is_misshapen_output(self.ty(argument), parameter.ty.ty) => {
                    let (given, wanted) = (self.type_name(self.ty(argument)), self.type_name(parameter.ty.ty));
                    Some(self.fail(self.span(argument), format!("an 'out' argument needs as many components as its parameter, and '{given}' is not '{wanted}'")))
                }
                (Some(&argument), storage) => {
                    Some(self.output(argument, parameter.ty.ty, storage == Storage::Parameter(Direction::InOut)))
                }
            });
        }
        self.note_use(id, call.span);
        let ty = self.program[function.result].ty.ty;
        self.instantiate_if_needed(ty);
        let arguments = self.program.list(&arguments);
        self.value(ExprKind::Call { function: id, this, arguments }, ty, call.span)
    }

    fn is_misshapen_output(&self, given: Ty, wanted: Ty) -> bool {
        let (Some((_, given)), Some((_, wanted))) = (self.program.numeric(given), self.program.numeric(wanted)) else {
            return false;
        };
        given.size() != wanted.size() && (given.size() > 1 || self.dialect().has_strict_declarations())
    }

    /// The argument for an `out` or `inout` parameter of type `ty`.
    pub(super) fn output(&mut self, mut place: ExprId, ty: Ty, reads: bool) -> ExprId {
        let span = self.span(place);
        if let Some(inner) = self.place_under_casts(place, true) {
            place = self.node(ExprKind::Convert(inner), self.ty(place), Category::Place, span);
        }
        let is_resource = matches!(self.program[ty], Type::Object(Object::Resource(_)));
        if reads && is_resource && self.program[place].category != Category::Place {
            // Such a parameter is often declared `inout` only because the callee writes through it.
            return self.output_copy(place, ty, span);
        }
        if !self.require_assignable(place, span) {
            return self.invalid(span);
        }
        let is_derived = self.is_struct(place) && matches!(self.program[ty], Type::Struct(_));
        let place = if is_derived && self.converts(self.ty(place), ty) && !self.converts(ty, self.ty(place)) {
            self.apply_conversion(place, ty)
        } else {
            place
        };
        self.value(ExprKind::Output { place, reads }, ty, span)
    }

    /// Passes a value through a nameless local, so that what is copied back goes nowhere.
    fn output_copy(&mut self, value: ExprId, ty: Ty, span: Span) -> ExprId {
        let initializer = Some(self.apply_conversion(value, ty));
        let local = self
            .program
            .variables
            .push(Variable { initializer, ..Variable::new(names::EMPTY, span, ty.into(), Storage::Local) });
        let place = self.node(ExprKind::Declare(local), ty, Category::Place, span);
        self.value(ExprKind::Output { place, reads: true }, ty, span)
    }
}
