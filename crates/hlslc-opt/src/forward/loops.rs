//! Loops, rolled and unrolled.

use hlslc_base::{Format, List, Stage, Target};
use hlslc_interface::Type;
use hlslc_ir::{Builder, Effect, Function, FunctionId, Hint, Label, Number, Op, Value, Values, evaluate};
use smallvec::SmallVec;

use super::environment::Slot;
use super::frames::{FrameId, TypeList};
use super::survey::Root;
use super::variables::Place;
use super::{Binding, Evaluated, Evaluator, Flow};

/// When `[unroll]` is given up: after so many iterations, so many whose exit did not fold, or so many instructions.
const MAX_ITERATIONS: u32 = 1 << 16;
const MAX_UNDECIDED_ITERATIONS: u32 = 1024;
const MAX_GROWTH: usize = 500_000;

/// Without `[unroll]`, no loop with more trips than this is unrolled.
const MAX_AUTOMATIC_TRIPS: u32 = 32;
/// What a loop spends in each trip on counting and testing, and what it spends once on being a loop.
const COUNTING_COST: u32 = 3;
const LOOP_COST: u32 = 8;
/// In DXBC, each instruction that a loop needs could have computed four lanes.
const DXBC_LOOP_COST: u32 = 40;
/// How large a loop may grow when unrolling it turns dynamic indices into constants.
const INDEXING_BUDGET: u32 = 100;

/// How many instructions are searched for the loop counters that an operand depends on.
const COUNTER_SEARCH_STEPS: usize = 64;

/// How many instructions may lie between a counter and its test, or its next value. Direct3D 9 must often unroll, and
/// compares a 64-bit counter of LLVM's in many steps.
const COUNTER_DEPTH: u32 = 4;
const DIRECT3D_9_COUNTER_DEPTH: u32 = 7;

/// Direct3D 9's loops are dear and run at most this often, and its oldest profiles have none.
const MAX_DIRECT3D_9_TRIPS: u32 = 255;
const DIRECT3D_9_BUDGET: u32 = 200;
/// Unrolled any further, a loop could not fit a vertex shader of model 2.
const VERTEX_2_BUDGET: u32 = 1000;

pub(super) fn unrolling_floor(target: Target) -> u32 {
    match target.format {
        Format::D3d9 if target.profile.model.major == 2 && target.profile.stage == Stage::Vertex => VERTEX_2_BUDGET,
        Format::D3d9 if target.profile.model.major < 3 => u32::MAX,
        Format::D3d9 => DIRECT3D_9_BUDGET,
        _ => 0,
    }
}

/// Whether the counter is doubled or halved, say. For Vulkan, DXC leaves such a loop to the driver, with its hint.
fn counts_in_ratios(function: &Function, label: Label) -> bool {
    let steps = || function.lists[function.regions_of(label)[1].instructions].iter().map(|&value| function[value].op);
    steps().any(|op| matches!(op, Op::Multiply | Op::Divide | Op::ShiftLeft | Op::ShiftRight))
        && !steps().any(|op| matches!(op, Op::Add | Op::Subtract))
}

pub(super) struct RollingLoop {
    source: (FunctionId, Label),
    parameters: List<Value>,
}

impl Evaluator<'_> {
    pub(super) fn repetition(&mut self, old: Value) -> Evaluated {
        let (source, label) = (self.call.source, self.call.source[old].label());
        let initial = self.values(source.operands(old));
        let may_unroll = !self.lessons.rolled.contains(&(self.call.id, label));
        let unrolls = match source.controls[label].hint {
            _ if self.call.survey.labels[label].continues == 0 => true,
            Hint::Unroll(_) if self.must_unroll || !counts_in_ratios(source, label) => may_unroll,
            Hint::Loop if self.unrolling_floor < u32::MAX => false,
            _ if self.lessons.unrolled.contains(&(self.call.id, label)) => may_unroll,
            _ => may_unroll && self.round.settings.optimizes && self.pays_to_unroll(old, &initial),
        };
        let results = self.types_of(source.results_of(label));
        let outcome = if unrolls {
            self.is_unsettled = true;
            self.block(&results, |this, frame| this.unroll(old, frame, initial, &results))?
        } else {
            self.roll(old, &initial, &results)?
        };
        Ok(self.conclude(label, outcome))
    }

    fn unroll(&mut self, old: Value, exit: FrameId, mut arguments: Values, results: &TypeList) -> Evaluated {
        let (source, label) = (self.call.source, self.call.source[old].label());
        let [body, continuing] = [0, 1].map(|index| source.regions_of(label)[index]);
        let passed = self.types_of(&source.lists[continuing.parameters]);
        let (hint, start) = (source.controls[label].hint, self.builder.function.instructions.len());
        let mut patience =
            if self.must_unroll && matches!(hint, Hint::Unroll(_)) { MAX_UNDECIDED_ITERATIONS } else { 1 };
        self.bind(old, Binding::Frame(exit));
        for iteration in 1..=MAX_ITERATIONS {
            self.bind_each(&source.lists[body.parameters], &arguments);
            let (mut flow, values) = self.block(&passed, |this, _| this.region(body))?;
            if flow == Flow::Next {
                self.bind_each(&source.lists[continuing.parameters], &values);
                (flow, arguments) = self.continuing(label)?;
            }
            if flow != Flow::Next {
                return Ok(flow);
            }
            // As in DXC and FXC, a count cuts the loop short.
            if self.must_unroll && matches!(hint, Hint::Unroll(Some(count)) if count <= iteration) {
                return Ok(Flow::Jump(exit));
            }
            patience -= u32::from(!std::mem::take(&mut self.frames[exit].has_folded_exit));
            if patience == 0 || self.builder.function.instructions.len() - start > MAX_GROWTH {
                break;
            }
        }
        self.lessons.rolled.insert((self.call.id, label));
        self.has_failed = true;
        for slot in self.expect_writes_of(old) {
            let leaf = self.read_leaf(slot);
            let value = self.unknown(self.builder.ty(leaf));
            self.environment.set(slot, Slot { value, leaf: 0 });
        }
        self.forget_arguments(exit, results);
        Ok(Flow::Jump(exit))
    }

    /// Gives the arguments of the next iteration.
    fn continuing(&mut self, label: Label) -> Evaluated<(Flow, Values)> {
        let source = self.call.source;
        let [body, continuing] = [0, 1].map(|index| source.regions_of(label)[index]);
        self.block(&self.types_of(&source.lists[body.parameters]), |this, _| this.region(continuing))
    }

    fn roll(&mut self, old: Value, initial: &[Value], results: &TypeList) -> Evaluated<(Flow, Values)> {
        let (source, label) = (self.call.source, self.call.source[old].label());
        let [body, continuing] = [0, 1].map(|index| source.regions_of(label)[index]);
        let parameters = &source.lists[body.parameters];
        let (types, passed) = (self.types_of(parameters), self.types_of(&source.lists[continuing.parameters]));

        let mut carried = self.expect_writes_of(old);
        let first_parameter = self.environment.len();
        self.tracker.iter_mut().for_each(|tracker| tracker.forget_slots(first_parameter));
        let repeat = source.terminator(continuing);
        let is_only_repeat = source[repeat].op == Op::Repeat && self.call.survey.labels[label].repeats == 1;
        for (index, &value) in initial.iter().enumerate() {
            let first = self.environment.allocate(value, self.shapes.leaves(types[index]));
            if !is_only_repeat
                || ![parameters[index], source.operands(old)[index]].contains(&source.operands(repeat)[index])
            {
                carried.extend(first..self.environment.len());
            }
        }
        let first_values: Values = carried.iter().map(|&slot| self.read_leaf(slot)).collect();
        let carried_types: TypeList = first_values.iter().map(|&value| self.builder.ty(value)).collect();
        self.steps += carried.len();

        let new_label = self.builder.open_loop(&first_values, source.controls[label].hint);
        let exit = self.push_frame(Op::Exit, new_label, results);
        self.bind(old, Binding::Frame(exit));
        let arguments = self.builder.begin_region(&carried_types, &[]);
        self.rolling.push(RollingLoop { source: (self.call.id, label), parameters: arguments });
        let arguments = Values::from_slice(&self.builder.function.lists[arguments]);
        carried.iter().zip(&arguments).for_each(|(&slot, &value)| self.environment.set(slot, Slot { value, leaf: 0 }));
        carried.iter().for_each(|&slot| self.note_slot(slot));
        let values = self.read_each(first_parameter, &types);
        self.bind_each(parameters, &values);
        self.push_frame(Op::Continue, new_label, &passed);
        let flow = self.region(body)?;
        self.end_region(flow);

        self.builder.begin_region(&[], &[]);
        let mut next_values = arguments.clone();
        if let Some(values) = self.merge(&passed, Builder::set_parameters) {
            // What was read of an aggregate parameter in the body is out of scope here.
            let current = self.read_each(first_parameter, &types);
            self.bind_each(parameters, &current);
            self.bind_each(&source.lists[continuing.parameters], &values);
            if let (Flow::Next, values) = self.continuing(label)? {
                self.write_each(first_parameter, &values);
                next_values = carried.iter().map(|&slot| self.read_leaf(slot)).collect();
            }
        }
        for ((&argument, next), &first) in arguments.iter().zip(&mut next_values).zip(&first_values) {
            *next = self.without_invariants(*next);
            if *next == argument || *next == first {
                self.invariants.insert(argument, first);
                self.is_unsettled = true;
            }
        }
        self.builder.jump(Op::Repeat, new_label, &next_values);
        self.end_region(Flow::Ended);
        self.rolling.pop();
        let outcome = self.close(results);
        self.environment.truncate(first_parameter);
        Ok(outcome)
    }

    /// Has the next attempt unroll the loops whose counters `value` is computed from.
    pub(super) fn want_constant(&mut self, value: Value) {
        let function = &self.builder.function;
        let mut work: Values = Values::from_slice(&[value]);
        for _ in 0..COUNTER_SEARCH_STEPS {
            let Some(value) = work.pop() else { break };
            if let Some(owner) = self
                .rolling
                .iter()
                .find(|each| function[value].op == Op::Argument && function.lists[each.parameters].contains(&value))
            {
                self.has_failed |= self.lessons.unrolled.insert(owner.source);
            }
            work.extend(function.operands(value).iter().copied().filter(|&operand| !function.is_constant(operand)));
        }
    }

    /// Tells the builder what memory a loop may write, and returns the promoted slots that it may, in order.
    fn expect_writes_of(&mut self, old: Value) -> Vec<u32> {
        let survey = self.call.survey;
        let facts = &survey.labels[self.call.source[old].label()];
        if facts.contents.writes_outside {
            self.builder.expect_outside_writes();
        }
        let mut ranges = Vec::new();
        for write in &survey.writes[facts.writes.clone()] {
            let binding = match write.root {
                Root::Local(root) if root < old || survey.outer_variables.binary_search(&root).is_ok() => {
                    self.binding(root)
                }
                Root::Local(_) => continue,
                Root::Global(id) => self.statics[id],
            };
            if let Binding::Value(pointer) = binding {
                self.builder.expect_write(pointer);
            }
            let Binding::Place(place) = binding else { continue };
            let around = self.slots_around(place);
            let (first, ty) = match self.places[place] {
                Place::Slots(_) => (around.first + write.first, write.ty),
                Place::Part { .. } => (around.first, around.ty),
            };
            ranges.push((first, first + self.shapes.leaves(ty)));
        }
        ranges.sort_unstable();
        let (mut slots, mut done) = (Vec::new(), 0);
        for (first, end) in ranges {
            for index in first.max(done)..end {
                match self.environment.get(index) {
                    slot if self.is_in_memory(slot) => self.builder.expect_write(slot.value),
                    _ => slots.push(index),
                }
            }
            done = done.max(end);
        }
        slots
    }

    fn pays_to_unroll(&mut self, old: Value, initial: &[Value]) -> bool {
        let contents = self.call.survey.labels[self.call.source[old].label()].contents;
        let overhead = if self.format == Format::Dxbc { DXBC_LOOP_COST } else { LOOP_COST };
        // A Vulkan driver gets the loop with its structure, and can weigh this for its own hardware.
        let frees_arrays = contents.indexes_local_data && self.format != Format::Spirv;
        let budget = (contents.cost + overhead).max(if frees_arrays { INDEXING_BUDGET } else { 0 });
        let is_direct3d_9 = self.unrolling_floor > 0;
        let cannot_roll = is_direct3d_9 && (contents.indexes_local_data || contents.takes_derivatives);
        let budget = if cannot_roll { u32::MAX } else { budget.max(self.unrolling_floor) };
        let most_trips = if is_direct3d_9 { MAX_DIRECT3D_9_TRIPS } else { MAX_AUTOMATIC_TRIPS };
        let affordable = budget / contents.cost.saturating_sub(COUNTING_COST).max(1);
        !self.round.is_first && self.ends_within(old, initial, affordable.min(most_trips)).is_some()
    }

    /// Follows a loop's counters on their own, to see whether it is sure to end within so many trips.
    fn ends_within(&mut self, old: Value, initial: &[Value], trips: u32) -> Option<()> {
        let (source, label) = (self.call.source, self.call.source[old].label());
        let [body, continuing] = [0, 1].map(|index| source.regions_of(label)[index]);
        let is_exit = |jump: Value| source[jump].op == Op::Exit && source[jump].label() == label;
        let (position, condition, exits_if) =
            source.lists[body.instructions].iter().enumerate().find_map(|(position, &value)| {
                let regions = (source[value].op == Op::If).then(|| source.regions_of(source[value].label()))?;
                let arm = regions.iter().position(|&region| is_exit(source.terminator(region)))?;
                Some((position, source.operands(value)[0], arm == 0))
            })?;
        let repeat = Some(source.terminator(continuing)).filter(|&jump| source[jump].op == Op::Repeat)?;
        let mut counters: SmallVec<[Option<Number>; 8]> =
            initial.iter().map(|&value| self.scalar_constant(value)).collect();
        let depth = if self.format == Format::D3d9 { DIRECT3D_9_COUNTER_DEPTH } else { COUNTER_DEPTH };
        // A test at the top runs once more than the rest of the body.
        for _ in 0..trips + u32::from(position < 3) {
            if (self.simulate(old, condition, &counters, depth)?.bits != 0) == exits_if {
                return Some(());
            }
            counters = source.operands(repeat).iter().map(|&next| self.simulate(old, next, &counters, depth)).collect();
        }
        None
    }

    /// The constant that a value of the source has in the trip of the loop `old` whose parameters are `counters`.
    fn simulate(&mut self, old: Value, value: Value, counters: &[Option<Number>], depth: u32) -> Option<Number> {
        let (source, label) = (self.call.source, self.call.source[old].label());
        let [body, continuing] = [0, 1].map(|index| source.regions_of(label)[index]);
        let position_in = |parameters| source.lists[parameters].iter().position(|&each: &Value| each == value);
        let instruction = &source[value];
        let Type::Scalar(scalar) = self.builder.types[instruction.ty] else { return None };
        match instruction.op {
            Op::Constant => Some(Number { scalar, bits: instruction.immediate }),
            _ if value < old => {
                let value = self.value(value);
                self.scalar_constant(value)
            }
            Op::Argument if let Some(index) = position_in(body.parameters) => counters[index],
            Op::Argument if self.call.survey.labels[label].continues == 1 => {
                let jump = Some(source.terminator(body))
                    .filter(|&jump| source[jump].op == Op::Continue && source[jump].label() == label)?;
                self.simulate(
                    old,
                    source.operands(jump)[position_in(continuing.parameters)?],
                    counters,
                    depth.checked_sub(1)?,
                )
            }
            op if op.effect() == Effect::Lanewise => {
                let operands = source
                    .operands(value)
                    .iter()
                    .map(|&operand| self.simulate(old, operand, counters, depth.checked_sub(1)?));
                evaluate(op, scalar, &operands.collect::<Option<SmallVec<[Number; 3]>>>()?, instruction.immediate)
            }
            _ => None,
        }
    }

    fn scalar_constant(&self, value: Value) -> Option<Number> {
        self.builder.function.constant_bits(value).and_then(|_| self.builder.uniform_constant(value))
    }
}
