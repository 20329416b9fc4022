//! Takes out the control flow and the memory that the profile has not.
//!
//! A *flattened* construct runs all of its regions, each under a condition, and its results are selected from what
//! its exits pass. Arrays and outputs become plain values, and an index becomes a chain of selects. Only loops and
//! plain `if`s are ever *kept*.

mod loops;
mod memory;

use std::collections::BTreeMap;

use hlslc_base::{Diagnostic, HashMap, IndexVec, List};
use hlslc_interface::{Layouts, Resource, ResourceId, Signature, TypeId};
use hlslc_ir::{Builder, Effect, Function, Global, GlobalId, Hint, Label, Module, Op, Region, Value, Values};

use self::memory::Cell;
use super::loops::Bound;
use super::model::Model;
use super::uniforms::{Uniforms, uniform_lane, zero_test};

/// An `if` with fewer scalar instructions than this costs more as a branch than it can save.
const SMALL_BRANCH: u32 = 24;

type Outcome<T = ()> = Result<T, Diagnostic>;

/// No jump of `source` may leave a loop for a label outside it.
pub(super) fn flatten(
    module: &mut Module,
    source: &Function,
    model: Model,
    signature: &Signature,
    branches_statically: bool,
) -> Outcome<Function> {
    let uniforms = Uniforms::new(module);
    let layouts = Layouts::of_constants(module.target, &module.types, &module.resources);
    let mut builder =
        Builder::new(&mut module.types, Function::new(source.name.clone(), source.result, source.span), &[]);
    builder.optimize();
    let mut facts = IndexVec::filled(Facts::default(), source.controls.len());
    survey(source, source.body, 0, &HashMap::default(), &mut facts);
    let always = builder.bool(true);
    let mut flattener = Flattener {
        source,
        globals: &module.globals,
        resources: &module.resources,
        uniforms: &uniforms,
        layouts,
        signature,
        model,
        branches_statically,
        builder,
        facts,
        left_from_depth: hlslc_opt::left_from_depth(source),
        values: IndexVec::filled(None, source.instructions.len()),
        kept: IndexVec::filled(None, source.controls.len()),
        carried: IndexVec::filled(Vec::new(), source.controls.len()),
        arrivals: IndexVec::filled(Vec::new(), source.controls.len()),
        extras: HashMap::default(),
        bounds: HashMap::default(),
        exits: HashMap::default(),
        active: always,
        guards: Vec::new(),
        guards_outside: 0,
        loop_depth: 0,
        arrays: HashMap::default(),
        outputs: BTreeMap::new(),
    };
    flattener.plan_unrolling();
    if !flattener.bounds.is_empty() {
        flattener.facts.values_mut().for_each(|facts| *facts = Facts::default());
        survey(source, source.body, 0, &flattener.bounds, &mut flattener.facts);
    }
    flattener.region(source.body)?;
    flattener.write_outputs();
    let Flattener { mut builder, .. } = flattener;
    builder.append(Op::Return, TypeId::VOID, &[Value::ABSENT], 0);
    Ok(builder.finish())
}

/// What lies in a construct.
#[derive(Clone, Copy, Default)]
struct Facts {
    /// Counted from 1.
    depth: u32,
    is_left_for_flattened: bool,
    has_gradients: bool,
    /// About how many scalar instructions.
    size: u32,
}

/// The least depth, but for kept loops that are exited, to which anything in `region` jumps, and what else lies in it.
fn survey(
    function: &Function,
    region: Region,
    depth: u32,
    bounds: &HashMap<Label, Bound>,
    facts: &mut IndexVec<Label, Facts>,
) -> (u32, Facts) {
    let (mut reach, mut all) = (u32::MAX, Facts::default());
    for &value in &function.lists[region.instructions] {
        let (op, label) = (function[value].op, function[value].label());
        match op {
            _ if op.is_control() => {
                facts[label].depth = depth + 1;
                for &inner in function.regions_of(label) {
                    let (inner_reach, inner) = survey(function, inner, depth + 1, bounds, facts);
                    facts[label].is_left_for_flattened |= inner_reach <= depth;
                    facts[label].has_gradients |= inner.has_gradients;
                    facts[label].size += inner.size + if op == Op::Loop { SMALL_BRANCH } else { 0 };
                    reach = reach.min(inner_reach);
                }
                all.has_gradients |= facts[label].has_gradients;
                all.size += facts[label].size;
            }
            Op::Exit
                if function[function.controls[label].instruction].op == Op::Loop && !bounds.contains_key(&label) => {}
            Op::Exit | Op::Continue => reach = reach.min(facts[label].depth),
            Op::Return => reach = 0,
            Op::Extract | Op::Construct | Op::Resource | Op::RowLoad | Op::LoadInput | Op::Access | Op::Repeat => {}
            _ => {
                all.has_gradients |= op.effect() == Effect::Derivative;
                all.size +=
                    if matches!(op, Op::Sample | Op::SampleLevel | Op::SampleGradient) { SMALL_BRANCH } else { 1 };
            }
        }
    }
    (reach, all)
}

struct Flattener<'a> {
    source: &'a Function,
    globals: &'a IndexVec<GlobalId, Global>,
    resources: &'a IndexVec<ResourceId, Resource>,
    uniforms: &'a Uniforms,
    layouts: Layouts,
    signature: &'a Signature,
    model: Model,
    branches_statically: bool,
    builder: Builder<'a>,
    facts: IndexVec<Label, Facts>,
    left_from_depth: IndexVec<Label, bool>,
    values: IndexVec<Value, Option<Value>>,
    kept: IndexVec<Label, Option<Label>>,
    /// For each kept construct, the memory that is written in it, which its jumps pass on after their own arguments.
    carried: IndexVec<Label, Vec<Cell>>,
    /// What the exits and the repeats of a long loop pass after that.
    extras: HashMap<(Label, Op), Values>,
    /// The condition and the arguments of each exit from a flattened construct, or each `continue` of a loop.
    arrivals: IndexVec<Label, Vec<(Value, Values)>>,
    /// The loops to unroll, and the exits of the one that is being unrolled.
    bounds: HashMap<Label, Bound>,
    exits: HashMap<Label, Vec<(Value, Values)>>,
    /// Control is here if this holds, and all the guards do. A construct that only its own exits leave starts afresh,
    /// so that its results depend on no outer condition.
    active: Value,
    guards: Vec<Value>,
    /// How many of the guards lie outside the innermost kept construct.
    guards_outside: usize,
    loop_depth: u32,
    arrays: HashMap<Value, Vec<Value>>,
    /// By element, row and lane.
    outputs: BTreeMap<(u64, u32, u64), Value>,
}

impl Flattener<'_> {
    fn get(&mut self, old: Value) -> Value {
        *self.values[old].get_or_insert_with(|| self.builder.import(self.source, old))
    }

    fn operands(&mut self, old: Value) -> Values {
        self.source.operands(old).iter().map(|&operand| self.get(operand)).collect()
    }

    fn set(&mut self, old: List<Value>, new: &[Value]) {
        self.source.lists[old].iter().zip(new).for_each(|(&old, &new)| self.values[old] = Some(new));
    }

    fn types_of(&self, values: List<Value>) -> Vec<TypeId> {
        self.source.lists[values].iter().map(|&value| self.source[value].ty).collect()
    }

    fn logic(&mut self, op: Op, a: Value, b: Value) -> Value {
        let neutral = u64::from(op == Op::And);
        match [a, b].map(|each| self.builder.function.constant_bits(each)) {
            [Some(bits), _] => [a, b][usize::from(bits == neutral)],
            [_, Some(bits)] => [b, a][usize::from(bits == neutral)],
            _ => self.builder.arithmetic(op, &[a, b]),
        }
    }

    fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        match [if_true, if_false].map(|each| self.builder.function[each].op) {
            [_, Op::Undefined] => if_true,
            [Op::Undefined, _] => if_false,
            _ => self.builder.select(condition, if_true, if_false),
        }
    }

    /// Whether control is here, given that the guards before `first` hold.
    fn condition(&mut self, first: usize) -> Value {
        let always = self.builder.bool(true);
        let guarded =
            (first..self.guards.len()).fold(always, |all, index| self.logic(Op::And, all, self.guards[index]));
        self.logic(Op::And, guarded, self.active)
    }

    fn region(&mut self, region: Region) -> Outcome {
        for &old in &self.source.lists[region.instructions] {
            if !self.builder.is_reachable() {
                break;
            }
            let instruction = self.source[old];
            (self.builder.span, self.builder.flags) = (instruction.span, instruction.flags);
            match instruction.op {
                op if op.is_control() => self.control(old)?,
                op if op.is_terminator() => self.jump(old)?,
                _ => self.values[old] = Some(self.operation(old)?),
            }
        }
        Ok(())
    }

    fn control(&mut self, old: Value) -> Outcome {
        let (op, label) = (self.source[old].op, self.source[old].label());
        let (facts, outer) = (self.facts[label], self.active);
        let is_closed = !facts.is_left_for_flattened;
        if is_closed {
            self.guards.push(outer);
            self.active = self.builder.bool(true);
        }
        let is_plain_if = op == Op::If && is_closed && !self.left_from_depth[label];
        let may_branch = is_plain_if && self.source.controls[label].hint != Hint::Flatten && self.is_unguarded();
        let pays = facts.size >= SMALL_BRANCH || self.source.controls[label].hint == Hint::Branch;
        if let Some(&bound) = self.bounds.get(&label) {
            self.unrolled(old, bound)?;
        } else if op == Op::Loop {
            self.repetition(old)?;
        } else if may_branch && let Some((register, holds)) = self.boolean_register(self.source.operands(old)[0], pays)
        {
            self.branch(label, register, holds)?;
        } else if may_branch && (pays || self.loop_depth > 0) && self.model.has_dynamic_flow() && !facts.has_gradients {
            let condition = self.operands(old)[0];
            self.branch(label, condition, true)?;
        } else {
            (self.kept[label], self.carried[label]) = (None, Vec::new());
            self.flattened(old)?;
        }
        if is_closed {
            self.guards.pop();
            self.active = outer;
        }
        Ok(())
    }

    /// Whether no flattened construct lies between here and the innermost loop, which a kept `if` could break out of.
    fn is_unguarded(&mut self) -> bool {
        let condition = self.condition(self.guards_outside);
        self.loop_depth == 0 || self.builder.function.is_constant(condition)
    }

    fn flattened(&mut self, old: Value) -> Outcome {
        let (source, label, entry) = (self.source, self.source[old].label(), self.active);
        let (regions, operands) = (source.regions_of(label), self.operands(old));
        let mut taken = self.builder.bool(false);
        for (index, &region) in regions.iter().enumerate() {
            let mut condition = match operands.first() {
                _ if index + 1 == regions.len() => self.builder.arithmetic(Op::Not, &[taken]),
                Some(&condition) if source[old].op == Op::If => condition,
                _ => self.builder.bool(false),
            };
            for &selector in source.selectors[region.selectors].iter().filter(|_| index + 1 < regions.len()) {
                let ty = self.builder.ty(operands[0]);
                let constant = self.builder.floating(Op::Constant, ty, selector);
                let is_equal = self.builder.test(Op::Equal, &[operands[0], constant]);
                condition = self.logic(Op::Or, condition, is_equal);
            }
            taken = self.logic(Op::Or, taken, condition);
            self.active = self.logic(Op::And, entry, condition);
            self.region(region)?;
        }
        let results = self.meet(label, source.controls[label].results);
        self.set(source.controls[label].results, &results);
        Ok(())
    }

    /// Goes on with all that has arrived at `label`, and gives what it brings for `values`.
    fn meet(&mut self, label: Label, values: List<Value>) -> Values {
        let mut merged: Values = self.types_of(values).into_iter().map(|ty| self.builder.undefined(ty)).collect();
        self.active = self.builder.bool(false);
        for (condition, arguments) in std::mem::take(&mut self.arrivals[label]).into_iter().rev() {
            merged = arguments.iter().zip(merged).map(|(&new, old)| self.select(condition, new, old)).collect();
            self.active = self.logic(Op::Or, self.active, condition);
        }
        merged
    }

    /// For a bool uniform or its opposite: a `row_load` that gives a bool, which stands for a boolean register and has
    /// the lane as its immediate, and whether the condition holds when that is true.
    fn boolean_register(&mut self, condition: Value, pays: bool) -> Option<(Value, bool)> {
        let source = self.source;
        if source[condition].op == Op::Not {
            return self.boolean_register(source.operands(condition)[0], pays).map(|(load, holds)| (load, !holds));
        }
        let (tested, holds) = zero_test(source, condition)?;
        let (load, lane) = uniform_lane(source, tested).filter(|_| self.branches_statically)?;
        let is_bool = self.is_bool(load, lane).is_some();
        let member = self.uniforms.member(self.builder.types, self.uniforms.find(source, load)?.0);
        // An application that names only a float register for it will set no other.
        let is_free = pays && member.registers.is_empty() || member.registers.iter().any(|each| each.0 == b'b');
        (is_bool && is_free).then_some(())?;
        let operands = self.operands(load);
        Some((self.builder.append(Op::RowLoad, TypeId::BOOL, &operands, lane.into()), holds))
    }

    /// The first arm runs where `condition` is `holds`.
    fn branch(&mut self, label: Label, condition: Value, holds: bool) -> Outcome {
        let outside = std::mem::replace(&mut self.guards_outside, self.guards.len());
        self.carry(label)?;
        let before = self.contents(label);
        self.kept[label] = Some(self.builder.open(Op::If, &[condition], Hint::None));
        for arm in [!holds, holds] {
            self.builder.begin_region(&[], &[]);
            self.active = self.builder.bool(true);
            self.adopt(label, List::EMPTY, &before);
            self.region(self.source.regions_of(label)[usize::from(arm)])?;
            self.end_region();
        }
        self.guards_outside = outside;
        let results = self.close(label, &[]);
        self.adopt(label, self.source.controls[label].results, &results);
        Ok(())
    }

    fn end_region(&mut self) {
        if self.builder.is_reachable() {
            self.builder.append(Op::Unreachable, TypeId::VOID, &[], 0);
        }
        self.builder.end_region();
    }

    fn result_types(&self, label: Label) -> Vec<TypeId> {
        let mut types = self.types_of(self.source.controls[label].results);
        types.extend(self.carried[label].iter().map(|cell| cell.ty));
        types
    }

    fn close(&mut self, label: Label, further: &[TypeId]) -> Values {
        let results = self.builder.close(&[&self.result_types(label), further].concat());
        self.builder.function.lists[results].into()
    }

    fn jump(&mut self, old: Value) -> Outcome {
        let (op, label, mut arguments) = (self.source[old].op, self.source[old].label(), self.operands(old));
        let source = self.source;
        let is_loop = |label: Label| source[source.controls[label].instruction].op == Op::Loop;
        if matches!(op, Op::Exit | Op::Repeat) {
            arguments.extend(self.contents(label));
            arguments.extend(self.extras.get(&(label, op)).into_iter().flatten().copied());
        }
        match (op, matches!(op, Op::Exit | Op::Repeat).then(|| self.kept[label]).flatten()) {
            (Op::Repeat, Some(new)) => _ = self.builder.jump(Op::Continue, new, &arguments),
            (Op::Exit, Some(new)) if is_loop(label) => {
                let condition = self.condition(self.guards_outside);
                self.break_if(condition, new, &arguments);
            }
            (Op::Exit, Some(new)) => _ = self.builder.jump(Op::Exit, new, &arguments),
            (Op::Exit, _) if is_loop(label) => self.exits.entry(label).or_default().push((self.active, arguments)),
            (Op::Exit | Op::Continue | Op::Repeat, _) => self.arrivals[label].push((self.active, arguments)),
            _ => {}
        }
        self.active = self.builder.bool(false);
        Ok(())
    }

    fn break_if(&mut self, condition: Value, target: Label, arguments: &[Value]) {
        if self.builder.function.constant_bits(condition) == Some(1) && self.guards_outside == self.guards.len() {
            self.builder.jump(Op::Exit, target, arguments);
            return;
        }
        let own = self.builder.open(Op::If, &[condition], Hint::None);
        for (label, arguments) in [(target, arguments), (own, &[])] {
            self.builder.begin_region(&[], &[]);
            self.builder.jump(Op::Exit, label, arguments);
            self.builder.end_region();
        }
        self.builder.close(&[]);
    }
}
