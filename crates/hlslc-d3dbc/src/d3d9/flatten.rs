//! Takes out the control flow and the memory that the profile has not.
//!
//! A *flattened* construct runs all of its regions, each under a condition, and its results are selected from what
//! its exits pass. Arrays and outputs become plain values, and an index becomes a chain of selects. Only loops and
//! plain `if`s are ever *kept*.

use std::collections::BTreeMap;
use std::ops::Range;

use hlslc_base::{Diagnostic, HashMap, IndexVec, List};
use hlslc_interface::{Scalar, Signature, TypeId};
use hlslc_ir::{
    Builder, Effect, Function, Global, GlobalId, Hint, Label, Module, Op, Region, SignatureLane, Storage, Value, Values,
};

use super::model::Model;
use super::uniforms::{Uniforms, repeat_count, stride};

/// No profile has the registers for a longer array.
const MAX_ARRAY_LENGTH: u32 = 1024;

type Outcome<T = ()> = Result<T, Diagnostic>;

/// No jump of `source` may leave a loop for a label outside it.
pub(super) fn flatten(
    module: &mut Module,
    source: &Function,
    model: Model,
    signature: &Signature,
) -> Outcome<Function> {
    let uniforms = Uniforms::new(module);
    let mut builder =
        Builder::new(&mut module.types, Function::new(source.name.clone(), source.result, source.span), &[]);
    builder.optimize();
    let mut facts = IndexVec::filled(Facts::default(), source.controls.len());
    survey(source, source.body, 0, &mut facts);
    let always = builder.bool(true);
    let mut flattener = Flattener {
        source,
        globals: &module.globals,
        uniforms: &uniforms,
        signature,
        model,
        builder,
        facts,
        left_from_depth: hlslc_opt::left_from_depth(source),
        values: IndexVec::filled(None, source.instructions.len()),
        kept: IndexVec::filled(None, source.controls.len()),
        arrivals: IndexVec::filled(Vec::new(), source.controls.len()),
        active: always,
        guards: Vec::new(),
        guards_outside: 0,
        loop_depth: 0,
        arrays: HashMap::default(),
        outputs: BTreeMap::new(),
    };
    flattener.region(source.body)?;
    let Flattener { mut builder, outputs, .. } = flattener;
    for ((element, row, lane), value) in outputs {
        let row = builder.u32(row);
        builder.emit_with(Op::StoreOutput, TypeId::VOID, &[row, Value::ABSENT, value], element * 4 + lane);
    }
    builder.append(Op::Return, TypeId::VOID, &[Value::ABSENT], 0);
    Ok(builder.finish())
}

/// What lies in a construct.
#[derive(Clone, Copy, Default)]
struct Facts {
    /// Counted from 1.
    depth: u32,
    is_left_for_flattened: bool,
    stores: bool,
    has_gradients: bool,
}

/// The least depth, but for loops that are exited, to which anything in `region` jumps, and what else lies in it.
fn survey(function: &Function, region: Region, depth: u32, facts: &mut IndexVec<Label, Facts>) -> (u32, Facts) {
    let (mut reach, mut all) = (u32::MAX, Facts::default());
    for &value in &function.lists[region.instructions] {
        let (op, label) = (function[value].op, function[value].label());
        match op {
            _ if op.is_control() => {
                facts[label].depth = depth + 1;
                for &inner in function.regions_of(label) {
                    let (inner_reach, inner) = survey(function, inner, depth + 1, facts);
                    facts[label].is_left_for_flattened |= inner_reach <= depth;
                    facts[label].stores |= inner.stores;
                    facts[label].has_gradients |= inner.has_gradients;
                    reach = reach.min(inner_reach);
                }
                all.stores |= facts[label].stores;
                all.has_gradients |= facts[label].has_gradients;
            }
            Op::Exit if function[function.controls[label].instruction].op == Op::Loop => {}
            Op::Exit | Op::Continue => reach = reach.min(facts[label].depth),
            Op::Return => reach = 0,
            Op::Store | Op::StoreOutput | Op::Variable => all.stores = true,
            _ => all.has_gradients |= op.effect() == Effect::Derivative,
        }
    }
    (reach, all)
}

struct Flattener<'a> {
    source: &'a Function,
    globals: &'a IndexVec<GlobalId, Global>,
    uniforms: &'a Uniforms,
    signature: &'a Signature,
    model: Model,
    builder: Builder<'a>,
    facts: IndexVec<Label, Facts>,
    left_from_depth: IndexVec<Label, bool>,
    values: IndexVec<Value, Option<Value>>,
    kept: IndexVec<Label, Option<Label>>,
    /// The condition and the arguments of each exit from a flattened construct, or each `continue` of a loop.
    arrivals: IndexVec<Label, Vec<(Value, Values)>>,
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
        let is_plain_if = op == Op::If && is_closed && !self.left_from_depth[label] && !facts.stores;
        let can_branch = self.model.has_dynamic_flow() && !facts.has_gradients;
        let wants_branch = self.source.controls[label].hint != Hint::Flatten;
        if op == Op::Loop {
            self.repetition(old)?;
        } else if is_plain_if && can_branch && wants_branch && self.is_unguarded() {
            self.branch(old)?;
        } else {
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

    fn branch(&mut self, old: Value) -> Outcome {
        let (label, operands) = (self.source[old].label(), self.operands(old));
        let outside = std::mem::replace(&mut self.guards_outside, self.guards.len());
        self.kept[label] = Some(self.builder.open(Op::If, &operands, Hint::None));
        for &region in self.source.regions_of(label) {
            self.builder.begin_region(&[], &[]);
            self.active = self.builder.bool(true);
            self.region(region)?;
            self.end_region();
        }
        self.guards_outside = outside;
        self.close(label);
        Ok(())
    }

    fn repetition(&mut self, old: Value) -> Outcome {
        let (label, operands, span) = (self.source[old].label(), self.operands(old), self.source[old].span);
        let (facts, is_counted) =
            (self.facts[label], self.model.has_static_flow() && repeat_count(self.source, label).is_some());
        let obstacle = [
            (!self.model.has_dynamic_flow() && !is_counted, "such loops"),
            (facts.has_gradients && !is_counted, "loops that take derivatives, or sample a texture with them"),
            (facts.stores, "loops that write to an array or an output"),
            (facts.is_left_for_flattened, "loops that return"),
        ];
        if let Some((_, what)) = obstacle.iter().find(|obstacle| obstacle.0) {
            return Err(self.model.lacks(span, &format!("{what}, and this one cannot be unrolled; try [unroll(n)]")));
        }
        let [body, continuing] = [0, 1].map(|index| self.source.regions_of(label)[index]);
        let outside = std::mem::replace(&mut self.guards_outside, self.guards.len());
        let new = self.builder.open(Op::Loop, &operands, Hint::None);
        self.kept[label] = Some(new);
        self.loop_depth += 1;
        let types = self.types_of(body.parameters);
        let parameters = self.builder.begin_region(&types, &[]);
        self.set(body.parameters, &Values::from(&self.builder.function.lists[parameters]));
        // With its `continue`s flattened, the body runs on into the continuing region.
        self.region(body)?;
        let passed = self.meet(label, continuing.parameters);
        self.set(continuing.parameters, &passed);
        self.active = self.builder.bool(true);
        self.region(continuing)?;
        self.end_region();
        let parameters = self.builder.begin_region(&types, &[]);
        self.builder.jump(Op::Repeat, new, &Values::from(&self.builder.function.lists[parameters]));
        self.builder.end_region();
        (self.guards_outside, self.loop_depth) = (outside, self.loop_depth - 1);
        self.close(label);
        Ok(())
    }

    fn end_region(&mut self) {
        if self.builder.is_reachable() {
            self.builder.append(Op::Unreachable, TypeId::VOID, &[], 0);
        }
        self.builder.end_region();
    }

    fn close(&mut self, label: Label) {
        let results = self.source.controls[label].results;
        let new = self.builder.close(&self.types_of(results));
        self.set(results, &Values::from(&self.builder.function.lists[new]));
    }

    fn jump(&mut self, old: Value) -> Outcome {
        let (op, label, arguments) = (self.source[old].op, self.source[old].label(), self.operands(old));
        let is_loop = |label: Label| self.source[self.source.controls[label].instruction].op == Op::Loop;
        match (op, matches!(op, Op::Exit | Op::Repeat).then(|| self.kept[label]).flatten()) {
            (Op::Repeat, Some(new)) => _ = self.builder.jump(Op::Continue, new, &arguments),
            (Op::Exit, Some(new)) if is_loop(label) => {
                let condition = self.condition(self.guards_outside);
                self.break_if(condition, new, &arguments);
            }
            (Op::Exit, Some(new)) => _ = self.builder.jump(Op::Exit, new, &arguments),
            (Op::Exit | Op::Continue, _) => self.arrivals[label].push((self.active, arguments)),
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

    fn operation(&mut self, old: Value) -> Outcome<Value> {
        let (source, instruction) = (self.source, self.source[old]);
        match instruction.op {
            Op::Variable | Op::Access => {}
            Op::Load => {
                let (root, index) = self.element(source.operands(old)[0])?;
                return Ok(self.pick(index, (0..).zip(self.arrays[&root].clone())));
            }
            Op::Store => {
                let (root, index) = self.element(source.operands(old)[0])?;
                let (value, condition) = (self.get(source.operands(old)[1]), self.condition(0));
                let mut elements = self.arrays.remove(&root).unwrap_or_default();
                let known = self.builder.function.constant_bits(index);
                for (at, element) in (0..).zip(&mut elements).filter(|(at, _)| known.is_none_or(|known| known == *at)) {
                    let is_here = self.equals(index, at as u32);
                    let writes = self.logic(Op::And, condition, is_here);
                    *element = self.select(writes, value, *element);
                }
                self.arrays.insert(root, elements);
            }
            Op::StoreOutput => {
                let (operands, condition) = (self.operands(old), self.condition(0));
                for row in self.rows(old, operands[0]) {
                    let (key, is_here) =
                        ((instruction.immediate / 4, row, instruction.immediate % 4), self.equals(operands[0], row));
                    let (earlier, writes) = (self.outputs.get(&key).copied(), self.logic(Op::And, condition, is_here));
                    let value = earlier.map_or(operands[2], |earlier| self.select(writes, operands[2], earlier));
                    self.outputs.insert(key, value);
                }
            }
            Op::LoadInput => {
                let index = self.operands(old)[0];
                let choices: Vec<(u32, Value)> = self
                    .rows(old, index)
                    .map(|row| {
                        let operands = [self.builder.u32(row), Value::ABSENT];
                        (row, self.builder.emit_with(Op::LoadInput, instruction.ty, &operands, instruction.immediate))
                    })
                    .collect();
                return Ok(self.pick(index, choices.into_iter()));
            }
            Op::Discard => {
                let (own, outer) = (self.operands(old)[0], self.condition(0));
                let condition = self.logic(Op::And, own, outer);
                self.builder.emit(Op::Discard, TypeId::VOID, &[condition]);
            }
            Op::RowLoad if self.model.is_pixel && !source.is_constant(source.operands(old)[1]) => {
                return Ok(self.indexed_row(old));
            }
            op => {
                let operands = self.operands(old);
                return Ok(self.builder.emit_with(op, instruction.ty, &operands, instruction.immediate));
            }
        }
        Ok(Value::ABSENT)
    }

    /// The rows of an input or an output that `index` can mean.
    fn rows(&self, access: Value, index: Value) -> Range<u32> {
        let count =
            self.signature.elements[SignatureLane::from_immediate(self.source[access].immediate).element].rows();
        self.builder
            .function
            .constant_bits(index)
            .map_or(0..count, |row| row as u32..(row as u32).saturating_add(1).min(count))
    }

    /// The array that a pointer is into, which this makes sure of, and the index.
    fn element(&mut self, pointer: Value) -> Outcome<(Value, Value)> {
        let (source, root) = (self.source, self.source.root_of(pointer));
        let index = if pointer == root { self.builder.u32(0) } else { self.get(source.operands(pointer)[1]) };
        if !self.arrays.contains_key(&root) {
            let ty = self.builder.types.pointee(source[root].ty);
            let (length, element) = (self.builder.types.flat_len(ty).unwrap_or(1), self.builder.types.innermost(ty));
            self.model.check(length, MAX_ARRAY_LENGTH, "registers for an array")?;
            let storage = (source[root].op == Op::Global).then(|| &self.globals[source[root].id::<GlobalId>()].storage);
            let elements = match storage {
                Some(Storage::Constant(all)) => {
                    all.iter().map(|&bits| self.builder.floating(Op::Constant, element, bits)).collect()
                }
                _ => vec![self.builder.undefined(element); length as usize],
            };
            self.arrays.insert(root, elements);
        }
        Ok((root, index))
    }

    fn equals(&mut self, index: Value, at: u32) -> Value {
        let (index, at) = (self.builder.convert(index, Scalar::U32), self.builder.u32(at));
        self.builder.test(Op::Equal, &[index, at])
    }

    /// The choice whose number is `index`. The numbers ascend.
    fn pick(&mut self, index: Value, choices: impl Iterator<Item = (u32, Value)>) -> Value {
        let (index, mut picked) = (self.builder.convert(index, Scalar::U32), None);
        for (at, choice) in choices {
            picked = Some(picked.map_or(choice, |earlier| {
                let at = self.builder.u32(at);
                let has_reached = self.builder.test(Op::GreaterEqual, &[index, at]);
                self.select(has_reached, choice, earlier)
            }));
        }
        picked.unwrap_or(index)
    }

    /// A pixel shader has no address register, and so reads every row that the index could mean.
    fn indexed_row(&mut self, old: Value) -> Value {
        let (instruction, operands) = (self.source[old], self.operands(old));
        let origin = instruction.immediate as u32 / 16;
        let end = self
            .uniforms
            .find(self.source, old)
            .map_or(0, |(position, row)| origin - row + self.uniforms.0[position].rows);
        let step = stride(self.source, self.source.operands(old)[1]);
        let numbers = (origin..end.max(origin + 1)).step_by(step as usize).take(MAX_ARRAY_LENGTH as usize);
        let rows: Vec<(u32, Value)> = numbers
            .map(|number| {
                let row = self.builder.u32(number);
                (number, self.builder.emit(Op::RowLoad, instruction.ty, &[operands[0], row]))
            })
            .collect();
        let lanes = [0, 1, 2, 3].map(|lane| {
            let choices: Vec<_> = rows.iter().map(|&(number, row)| (number, self.builder.extract(row, lane))).collect();
            self.pick(operands[1], choices.into_iter())
        });
        self.builder.vector(&lanes)
    }
}
