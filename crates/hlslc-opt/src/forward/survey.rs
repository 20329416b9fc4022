//! What the forward pass must know of a function before it reaches the code in question.

use std::ops::Range;

use hlslc_base::IndexVec;
use hlslc_interface::{Type, TypeId, Types};
use hlslc_ir::{Effect, Function, FunctionId, GlobalId, Hint, Label, Op, Region, Value};

use super::shapes::Shapes;
use crate::cost;

#[derive(Clone, Default)]
pub(super) struct Survey {
    pub(super) labels: IndexVec<Label, LabelFacts>,
    /// What may be written, callees included, in the order of the code.
    pub(super) writes: Vec<Leaves>,
    /// The writes that a caller can see, once each.
    summary: Vec<Leaves>,
    /// The parts of variables that are indexed dynamically, or whose address is given to another instruction.
    pub(super) addressed: Vec<Leaves>,
    /// Those of the function's own region, in order. One may be numbered after a loop that it stands before.
    pub(super) outer_variables: Vec<Value>,
    /// How many instructions it has, callees included.
    pub(super) size: usize,
    pub(super) has_nested_return: bool,
    writes_outside: bool,
}

#[derive(Clone, Default)]
pub(super) struct LabelFacts {
    /// Whether the first region, and any later one, holds an exit to this label.
    pub(super) is_exited_from: [bool; 2],
    /// Whether a jump to this label lies in a deeper region than the label's own.
    pub(super) has_nested_jump: bool,
    pub(super) continues: u32,
    pub(super) repeats: u32,
    /// A range of [`Survey::writes`].
    pub(super) writes: Range<usize>,
    pub(super) contents: Contents,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Contents {
    pub(super) cost: u32,
    /// Whether something in it must not run unless control reaches it.
    pub(super) needs_branch: bool,
    pub(super) indexes_local_data: bool,
    pub(super) takes_derivatives: bool,
    /// Whether it may write to more than the variables and globals that [`Survey::writes`] names.
    pub(super) writes_outside: bool,
}

/// A member or an element of what `root` points to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Leaves {
    pub(super) root: Root,
    pub(super) first: u32,
    pub(super) ty: TypeId,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Root {
    /// A variable, or a pointer argument.
    Local(Value),
    Global(GlobalId),
}

/// The callees of `function` must be in `surveys` already.
pub(super) fn survey(
    types: &Types,
    shapes: &Shapes,
    functions: &IndexVec<FunctionId, Function>,
    surveys: &IndexVec<FunctionId, Survey>,
    function: &Function,
) -> Survey {
    let survey =
        Survey { labels: IndexVec::filled(LabelFacts::default(), function.controls.len()), ..Survey::default() };
    let open_region = IndexVec::filled(0, function.controls.len());
    let mut surveyor = Surveyor { types, shapes, functions, surveys, function, survey, open_region };
    surveyor.survey.writes_outside = surveyor.region(function.body, None).writes_outside;
    let mut survey = surveyor.survey;
    let is_visible = |write: &&Leaves| !matches!(write.root, Root::Local(value) if function[value].op == Op::Variable);
    survey.summary = survey.writes.iter().filter(is_visible).copied().collect();
    survey.summary.sort_unstable();
    survey.summary.dedup();
    survey
}

struct Surveyor<'a> {
    types: &'a Types,
    shapes: &'a Shapes,
    functions: &'a IndexVec<FunctionId, Function>,
    surveys: &'a IndexVec<FunctionId, Survey>,
    function: &'a Function,
    survey: Survey,
    open_region: IndexVec<Label, usize>,
}

impl Surveyor<'_> {
    fn region(&mut self, region: Region, owner: Option<Label>) -> Contents {
        let function = self.function;
        let mut contents = Contents::default();
        for &value in &function.lists[region.instructions] {
            let (instruction, operands) = (&function[value], function.operands(value));
            match (instruction.op, instruction.op.effect()) {
                (_, Effect::Control) => contents.add(self.control(instruction.op, instruction.label())),
                (Op::Exit | Op::Continue | Op::Repeat, _) => {
                    let label = instruction.label();
                    let facts = &mut self.survey.labels[label];
                    facts.is_exited_from[self.open_region[label].min(1)] |= instruction.op == Op::Exit;
                    facts.continues += u32::from(instruction.op == Op::Continue);
                    facts.repeats += u32::from(instruction.op == Op::Repeat);
                    facts.has_nested_jump |= owner != Some(label);
                    contents.needs_branch |= owner != Some(label);
                }
                (op, effect) => {
                    self.survey.size = self.survey.size.saturating_add(1);
                    self.survey.has_nested_return |= op == Op::Return && owner.is_some();
                    // Nothing weighs a whole function.
                    if owner.is_some() {
                        contents.cost += cost::of(self.types, function, value);
                        contents.needs_branch =
                            contents.needs_branch || !cost::can_speculate(self.types, function, value);
                    }
                    contents.takes_derivatives |= effect == Effect::Derivative;
                    match op {
                        Op::Call => contents.writes_outside |= self.call(instruction.id(), operands),
                        Op::Store => match self.leaves_of(operands[0]) {
                            Some((leaves, _)) => self.survey.writes.push(leaves),
                            None => contents.writes_outside = true,
                        },
                        Op::Access if !function.is_constant(operands[1]) => {
                            contents.indexes_local_data |= self.dynamic_access(operands[0])
                        }
                        Op::Variable if owner.is_none() => self.survey.outer_variables.push(value),
                        Op::Index => contents.indexes_local_data = true,
                        _ if effect == Effect::Writes => {
                            contents.writes_outside = true;
                            operands.iter().for_each(|&operand| self.escape(operand));
                        }
                        _ => {}
                    }
                }
            }
        }
        contents
    }

    fn control(&mut self, op: Op, label: Label) -> Contents {
        let (function, first_write) = (self.function, self.survey.writes.len());
        let mut contents = Contents::default();
        for (index, &region) in function.regions_of(label).iter().enumerate() {
            self.open_region[label] = index;
            contents.add(self.region(region, Some(label)));
        }
        let results = function.results_of(label).iter().map(|&result| function[result].ty);
        let can_select = results.clone().all(|ty| matches!(self.types[ty], Type::Scalar(_) | Type::Vector(..)));
        contents.needs_branch |= op != Op::If || !can_select || function.controls[label].hint == Hint::Branch;
        let facts = &mut self.survey.labels[label];
        (facts.writes, facts.contents) = (first_write..self.survey.writes.len(), contents);
        Contents { cost: contents.cost + 1 + results.len() as u32, ..contents }
    }

    /// Returns whether the call writes outside.
    fn call(&mut self, callee: FunctionId, arguments: &[Value]) -> bool {
        self.survey.size = self.survey.size.saturating_add(self.surveys[callee].size);
        let mut writes_outside = self.surveys[callee].writes_outside;
        let parameters = &self.functions[callee].lists[self.functions[callee].body.parameters];
        for &write in &self.surveys[callee].summary {
            let Root::Local(parameter) = write.root else {
                self.survey.writes.push(write);
                continue;
            };
            let position = parameters.iter().position(|&each| each == parameter);
            match position.and_then(|position| self.leaves_of(arguments[position])) {
                Some((outer, true)) => {
                    self.survey.writes.push(Leaves { first: outer.first + write.first, ty: write.ty, ..outer })
                }
                Some((outer, false)) => self.survey.writes.push(outer),
                None => writes_outside = true,
            }
        }
        writes_outside
    }

    /// Returns whether `base` is the thread's own memory.
    fn dynamic_access(&mut self, base: Value) -> bool {
        let Some((leaves, _)) = self.leaves_of(base) else { return false };
        let is_variable = matches!(leaves.root, Root::Local(root) if self.function[root].op == Op::Variable);
        if is_variable && matches!(self.types[leaves.ty], Type::Array { .. }) {
            self.survey.addressed.push(leaves);
        }
        is_variable
    }

    fn escape(&mut self, operand: Value) {
        if let Some((leaves, _)) = self.leaves_of(operand) {
            self.survey.writes.push(leaves);
            self.survey.addressed.push(leaves);
        }
    }

    /// The smallest known part that holds what `pointer` points to, and whether it is exactly that.
    fn leaves_of(&self, pointer: Value) -> Option<(Leaves, bool)> {
        let instruction = &self.function[pointer];
        let Type::Pointer(ty) = self.types[instruction.ty] else { return None };
        let root = match instruction.op {
            Op::Variable | Op::Argument => Root::Local(pointer),
            Op::Global => Root::Global(instruction.id()),
            Op::Access => {
                let operands = self.function.operands(pointer);
                let (outer, is_exact) = self.leaves_of(operands[0])?;
                let index = self.function.constant_bits(operands[1]).filter(|_| is_exact);
                return Some(match index.and_then(|index| self.shapes.part(self.types, outer.ty, index)) {
                    Some((offset, ty)) => (Leaves { first: outer.first + offset, ty, ..outer }, true),
                    None => (outer, false),
                });
            }
            _ => return None,
        };
        Some((Leaves { root, first: 0, ty }, true))
    }
}

impl Contents {
    fn add(&mut self, other: Contents) {
        self.cost += other.cost;
        self.needs_branch |= other.needs_branch;
        self.indexes_local_data |= other.indexes_local_data;
        self.takes_derivatives |= other.takes_derivatives;
        self.writes_outside |= other.writes_outside;
    }
}
