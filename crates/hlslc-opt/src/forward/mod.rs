//! The forward pass. It evaluates a function into a fresh one through the folding builder, and on the way it inlines
//! calls, promotes variables and statics, folds branches, flattens cheap ones and unrolls loops.
//!
//! The pass is optimistic: it promotes every variable, and unrolls every loop that asks for it. When that proves
//! impossible it notes the lesson, carries on with unknown values so as to learn the others too, and then starts again.

mod branches;
mod debug;
mod environment;
mod frames;
mod loops;
mod shapes;
mod survey;
mod tables;
mod variables;

use hlslc_base::{Diagnostic, Format, HashMap, HashSet, IndexVec, Span};
use hlslc_interface::{Parameter, ParameterId, Resource, ResourceId, Type, TypeId};
use hlslc_ir::debug::Anchors;
use hlslc_ir::{
    Builder, Effect, Flags, Function, FunctionId, Global, GlobalId, Label, Module, Op, Value, Values, sample_operand,
};

use self::debug::Tracker;
use self::environment::Environment;
use self::frames::{Frame, FrameId};
use self::loops::RollingLoop;
use self::shapes::Shapes;
use self::survey::{Root, Survey};
use self::variables::{Home, Place, PlaceId};
use crate::Settings;

/// Calls and regions, one inside another. This bounds the stack of every later phase too.
const MAX_NESTING: u32 = 400;
const MAX_INSTRUCTIONS: usize = 2_000_000;
/// Instructions read, over all attempts.
const MAX_STEPS: usize = 16_000_000;

/// How one run of the pass behaves.
#[derive(Clone, Copy)]
pub(crate) struct Round<'a> {
    pub(crate) settings: &'a Settings,
    /// The input is lowering's, with its calls and variables, and not an earlier round's.
    pub(crate) is_first: bool,
    pub(crate) relaxes_floats: bool,
}

pub(crate) struct Outcome {
    pub(crate) function: Function,
    /// The structure changed in a way that another round may profit from.
    pub(crate) is_unsettled: bool,
}

/// Evaluates the last of `order`, in which each function follows those that it calls.
pub(crate) fn run(
    module: &mut Module,
    entry: Option<usize>,
    order: &[FunctionId],
    round: Round<'_>,
) -> Result<Outcome, Diagnostic> {
    let shapes = Shapes::new(&module.types);
    let mut surveys = IndexVec::filled(Survey::default(), module.functions.len());
    for &id in order {
        surveys[id] = survey::survey(&module.types, &shapes, &module.functions, &surveys, &module.functions[id]);
    }
    let root = *order.last().expect("the order ends with the entry point's function");
    let source = &module.functions[root];
    let mut lessons = Lessons::default();
    // What an earlier round left in memory is expected to stay there, which saves a failed attempt.
    for leaves in surveys[root].addressed.iter().filter(|_| !round.is_first) {
        if let Root::Local(variable) = leaves.root {
            lessons.keep_in_memory(Home::Local(root, variable), leaves.first, leaves.ty);
        }
    }
    let parameter_types: Vec<_> = source.lists[source.body.parameters].iter().map(|&each| source[each].ty).collect();
    let mut anchors = IndexVec::new();
    order
        .iter()
        .filter(|_| module.debug.is_some())
        .for_each(|&id| *anchors.slot(id) = Anchors::of(&module.functions[id]));
    let no_parameters = IndexVec::new();
    let mut steps = 0;
    loop {
        let mut builder = Builder::new(
            &mut module.types,
            Function::new(source.name.clone(), source.result, source.span),
            &parameter_types,
        );
        let arguments: Vec<_> =
            builder.function.lists[builder.function.body.parameters].iter().map(|&each| Binding::Value(each)).collect();
        builder.optimize();
        // Most of lowering's instructions are loads and stores that vanish, while a later round adds jumps.
        let size = surveys[root].size.min(MAX_INSTRUCTIONS / 16);
        builder.reserve(if round.is_first { size / 2 } else { size + size / 2 });
        builder.relaxed_floats = round.relaxes_floats;
        let mut evaluator = Evaluator {
            round,
            has_dynamic_offsets: module.target.format == Format::Dxil && module.target.profile.model.at_least(6, 7),
            unrolling_floor: loops::unrolling_floor(module.target),
            format: module.target.format,
            indexes_resources: crate::handles::can_index(module.target),
            must_unroll: module.target.format != Format::Spirv,
            functions: &module.functions,
            resources: &module.resources,
            parameters: entry.map_or(&no_parameters, |entry| &module.entries[entry].point.parameters),
            globals: &mut module.globals,
            shapes: &shapes,
            surveys: &surveys,
            lessons: &mut lessons,
            builder,
            call: Activation { id: root, source, survey: &surveys[root], first_binding: 0, returns_to: 0 },
            bindings: Vec::with_capacity(source.instructions.len().max(256)),
            places: IndexVec::with_capacity(if round.is_first { 64 } else { 0 }),
            statics: IndexVec::new(),
            environment: Environment::default(),
            frames: Vec::new(),
            spare_frames: Vec::new(),
            rolling: Vec::new(),
            invariants: HashMap::default(),
            tables: HashMap::default(),
            tracker: module.debug.as_mut().map(|symbols| Tracker::new(symbols, &anchors)),
            nesting: 0,
            tail_nesting: 0,
            steps,
            has_failed: false,
            is_unsettled: false,
        };
        evaluator.declare_statics();
        evaluator.name_statics();
        let (_, results) = evaluator.call(root, &arguments).map_err(|error| *error)?;
        if let Some(&result) = results.first() {
            evaluator.builder.emit(Op::Return, TypeId::VOID, &[result]);
        }
        if !evaluator.has_failed {
            return Ok(Outcome { is_unsettled: evaluator.is_unsettled, function: evaluator.builder.finish() });
        }
        steps = evaluator.steps;
    }
}

/// What failed attempts have found.
#[derive(Default)]
struct Lessons {
    /// The first leaf and the type of each part of a variable that cannot be promoted.
    in_memory: HashMap<Home, Vec<(u32, TypeId)>>,
    /// Loops that cannot be unrolled, and loops whose counters are needed as constants.
    rolled: HashSet<(FunctionId, Label)>,
    unrolled: HashSet<(FunctionId, Label)>,
}

impl Lessons {
    fn keep_in_memory(&mut self, home: Home, first: u32, ty: TypeId) {
        let parts = self.in_memory.entry(home).or_default();
        if !parts.contains(&(first, ty)) {
            parts.push((first, ty));
        }
    }
}

struct Evaluator<'a> {
    round: Round<'a>,
    /// Whether `[unroll]` is a demand, as in Direct3D, or a hint, as in Vulkan.
    must_unroll: bool,
    indexes_resources: bool,
    resources: &'a IndexVec<ResourceId, Resource>,
    format: Format,
    /// How large any loop may grow by unrolling.
    unrolling_floor: u32,
    has_dynamic_offsets: bool,
    functions: &'a IndexVec<FunctionId, Function>,
    parameters: &'a IndexVec<ParameterId, Parameter>,
    globals: &'a mut IndexVec<GlobalId, Global>,
    shapes: &'a Shapes,
    surveys: &'a IndexVec<FunctionId, Survey>,
    lessons: &'a mut Lessons,
    builder: Builder<'a>,
    call: Activation<'a>,
    /// What each value of each function that is being inlined has become, outermost function first.
    bindings: Vec<Binding>,
    places: IndexVec<PlaceId, Place>,
    statics: IndexVec<GlobalId, Binding>,
    environment: Environment,
    frames: Vec<Frame>,
    /// Emptied frames, kept for their allocations.
    spare_frames: Vec<Frame>,
    /// The rolled loops around the current instruction.
    rolling: Vec<RollingLoop>,
    /// Loop parameters that proved never to change, with their first values.
    invariants: HashMap<Value, Value>,
    /// The global that holds each constant array that is indexed dynamically.
    tables: HashMap<Value, GlobalId>,
    tracker: Option<Tracker<'a>>,
    nesting: u32,
    tail_nesting: u32,
    steps: usize,
    has_failed: bool,
    is_unsettled: bool,
}

/// One inlined call.
#[derive(Clone, Copy)]
struct Activation<'a> {
    id: FunctionId,
    source: &'a Function,
    survey: &'a Survey,
    first_binding: usize,
    returns_to: FrameId,
}

#[derive(Clone, Copy)]
enum Binding {
    Unset,
    Value(Value),
    /// A pointer into a promoted variable.
    Place(PlaceId),
    /// For a control instruction: where its exits go.
    Frame(FrameId),
}

/// Where control goes after some code.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Flow {
    Next,
    /// The arguments are stored, but the jump is not yet emitted, since it may turn out to need no instruction.
    Jump(FrameId),
    /// The current region has its terminator.
    Ended,
}

type Evaluated<T = Flow> = Result<T, Box<Diagnostic>>;

impl<'a> Evaluator<'a> {
    fn instructions(&mut self, list: &'a [Value]) -> Evaluated {
        self.steps += list.len() + 1;
        self.nesting += 1;
        self.check_limits()?;
        let mut flow = Flow::Next;
        for (position, &old) in list.iter().enumerate() {
            self.adopt_origin(old);
            if self.tracker.is_some() {
                self.follow_notes_before(old);
            }
            let op = self.call.source[old].op;
            flow = match op.effect() {
                Effect::Control if op == Op::If => self.branch(old, &list[position + 1..])?,
                Effect::Control if op == Op::Switch => self.switch(old)?,
                Effect::Control if op == Op::Loop => self.repetition(old)?,
                Effect::Control => self.chosen_region(old, 0)?,
                Effect::Terminator => self.terminator(old),
                _ if op == Op::Call => self.inline(old)?,
                _ => {
                    let binding = self.instruction(old);
                    self.bind(old, binding);
                    continue;
                }
            };
            if flow != Flow::Next {
                break;
            }
        }
        self.nesting -= 1;
        Ok(flow)
    }

    fn check_limits(&self) -> Evaluated<()> {
        let message = if self.nesting > MAX_NESTING {
            format!("calls and control flow are nested more than {MAX_NESTING} deep")
        } else if self.steps > MAX_STEPS || self.builder.function.instructions.len() > MAX_INSTRUCTIONS {
            "the shader is too large once its calls are inlined and its loops unrolled".into()
        } else {
            return Ok(());
        };
        Err(Box::new(Diagnostic::error(self.builder.span, message)))
    }

    /// Gives what is emitted next the span and flags of `old`.
    #[inline]
    fn adopt_origin(&mut self, old: Value) {
        let instruction = &self.call.source[old];
        if instruction.span != Span::NONE {
            self.builder.span = instruction.span;
        }
        self.builder.flags = instruction.flags;
        if self.round.settings.ieee_strict {
            self.builder.flags |= Flags::PRECISE;
        }
        if self.tracker.is_some() {
            self.adopt_context(old);
        }
    }

    fn instruction(&mut self, old: Value) -> Binding {
        let source = self.call.source;
        let (instruction, operands) = (&source[old], source.operands(old));
        let value = match instruction.op {
            op if op.effect() == Effect::Lanewise
                && let [a, b] = *operands =>
            {
                let operands = [self.value(a), self.value(b)];
                self.builder.emit_with(op, instruction.ty, &operands, instruction.immediate)
            }
            op @ (Op::Extract | Op::Swizzle | Op::Convert) => {
                let operand = self.value(operands[0]);
                let value = self.builder.emit_with(op, instruction.ty, &[operand], instruction.immediate);
                if self.tracker.is_some() && op == Op::Extract {
                    self.note_extraction(operand, instruction.immediate as u32, value);
                }
                value
            }
            Op::Variable => {
                return self.declare(Home::Local(self.call.id, old), self.builder.types.pointee(instruction.ty));
            }
            Op::Access if let Binding::Place(place) = self.binding(operands[0]) => {
                let index = self.value(operands[1]);
                return self.access(place, index);
            }
            // Validators refuse a constant index that is out of bounds, even in code that never runs.
            Op::Access if self.is_outside_memory(operands[0], operands[1]) => {
                return self.declare(Home::Local(self.call.id, old), self.builder.types.pointee(instruction.ty));
            }
            Op::Load if let Binding::Place(place) = self.binding(operands[0]) => self.load(place),
            Op::Store if let Binding::Place(place) = self.binding(operands[0]) => {
                let value = self.value(operands[1]);
                if instruction.flags.contains(Flags::PRECISE) || self.is_precise(place) {
                    self.make_precise(value);
                }
                self.store(place, value);
                if self.tracker.is_some() {
                    self.note_store(place);
                }
                return Binding::Unset;
            }
            Op::Index => {
                let [aggregate, index] = [0, 1].map(|position| self.value(operands[position]));
                self.index(aggregate, index)
            }
            Op::Select => {
                let [condition, if_true, if_false] = [0, 1, 2].map(|position| self.value(operands[position]));
                self.select(condition, if_true, if_false)
            }
            op => {
                let operands = self.values(operands);
                if let Some(position) = self.constant_operand_of(op) {
                    self.want_constant(operands[position]);
                }
                let value = self.builder.emit_with(op, instruction.ty, &operands, instruction.immediate);
                if op == Op::Resource { self.without_resource_index(value) } else { value }
            }
        };
        if instruction.flags.contains(Flags::PRECISE) {
            self.make_precise(value);
        }
        Binding::Value(value)
    }

    fn is_outside_memory(&mut self, pointer: Value, index: Value) -> bool {
        let [pointer, index] = [pointer, index].map(|old| self.value(old));
        let (function, types) = (&self.builder.function, &*self.builder.types);
        let bounds = function.constant_bits(index).zip(types.part_count(types.pointee(function[pointer].ty)));
        bounds.is_some_and(|(index, count)| index >= count.into())
            && matches!(function[function.root_of(pointer)].op, Op::Variable | Op::Global)
    }

    /// The operand that the target takes only as a constant.
    fn constant_operand_of(&self, op: Op) -> Option<usize> {
        match op {
            Op::Sample | Op::SampleLevel | Op::SampleGradient | Op::TexelLoad if !self.has_dynamic_offsets => {
                Some(sample_operand::OFFSET)
            }
            Op::AttributeAtVertex | Op::QueryValue => Some(1),
            _ => None,
        }
    }

    fn make_precise(&mut self, value: Value) {
        let instruction = &mut self.builder.function[value];
        if instruction.op.effect() != Effect::Floating || matches!(instruction.op, Op::Result | Op::Argument) {
            instruction.flags |= Flags::PRECISE;
        }
    }

    /// A select of any type. Structs, arrays and matrices are chosen part by part.
    fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        if let Some(truth) = self.truth(condition) {
            return if truth { if_true } else { if_false };
        }
        let ty = self.builder.ty(if_true);
        if if_true == if_false || self.shapes.is_leaf(ty) && !matches!(self.builder.types[ty], Type::Matrix { .. }) {
            return self.builder.select(condition, if_true, if_false);
        }
        let pairs = self.builder.parts(if_true).into_iter().zip(self.builder.parts(if_false));
        let parts: Values = pairs.map(|(if_true, if_false)| self.select(condition, if_true, if_false)).collect();
        self.builder.construct(ty, &parts)
    }

    fn truth(&self, condition: Value) -> Option<bool> {
        self.builder.function.constant_bits(condition).map(|bits| bits != 0).or(self.environment.truth(condition))
    }

    fn inline(&mut self, old: Value) -> Evaluated {
        let source = self.call.source;
        let arguments: smallvec::SmallVec<[Binding; 8]> =
            source.operands(old).iter().map(|&each| self.binding(each)).collect();
        let (flow, results) = self.call(source[old].id(), &arguments)?;
        if let Some(&result) = results.first() {
            if source[old].flags.contains(Flags::PRECISE) {
                self.make_precise(result);
            }
            self.bind(old, Binding::Value(result));
        }
        Ok(flow)
    }

    fn call(&mut self, id: FunctionId, arguments: &[Binding]) -> Evaluated<(Flow, Values)> {
        let (source, survey) = (&self.functions[id], &self.surveys[id]);
        let (first_binding, place_count) = (self.bindings.len(), self.places.len());
        let callee = Activation { id, source, survey, first_binding, returns_to: self.frames.len() };
        let caller = std::mem::replace(&mut self.call, callee);
        if self.tracker.is_some() {
            self.begin_inlining(id);
        }
        self.steps += source.instructions.len() / 16;
        self.bindings.resize(first_binding + source.instructions.len(), Binding::Unset);
        for (&parameter, &argument) in source.lists[source.body.parameters].iter().zip(arguments) {
            self.bind(parameter, argument);
        }
        let outcome = if survey.has_nested_return {
            let result = [source.result];
            let results = if source.result == TypeId::VOID { &[][..] } else { &result };
            self.block(results, |this, _| this.region(source.body))?
        } else {
            self.region_in_line(source.body, |terminator| terminator.op == Op::Return)?
        };
        self.bindings.truncate(first_binding);
        self.places.truncate(place_count);
        self.call = caller;
        if self.tracker.is_some() {
            self.end_inlining();
        }
        Ok(outcome)
    }

    #[inline]
    fn bind(&mut self, old: Value, binding: Binding) {
        self.bindings[self.call.first_binding + old.index()] = binding;
    }

    fn bind_each(&mut self, old: &[Value], new: &[Value]) {
        old.iter().zip(new).for_each(|(&old, &new)| self.bind(old, Binding::Value(new)));
    }

    #[inline(always)]
    fn binding(&mut self, old: Value) -> Binding {
        match self.bindings[self.call.first_binding + old.index()] {
            Binding::Unset => self.import(old),
            binding => binding,
        }
    }

    #[inline(never)]
    fn import(&mut self, old: Value) -> Binding {
        let instruction = &self.call.source[old];
        let binding = match instruction.op {
            Op::Global => self.statics[instruction.id()],
            op => {
                let value = self.builder.import(self.call.source, old);
                if op == Op::Parameter && self.parameters[instruction.id()].role.is_read_only() {
                    self.builder.function[value].flags |= Flags::READ_ONLY;
                }
                Binding::Value(value)
            }
        };
        self.bind(old, binding);
        binding
    }

    #[inline(always)]
    fn value(&mut self, old: Value) -> Value {
        match self.bindings[self.call.first_binding + old.index()] {
            Binding::Value(value) => value,
            _ => self.make_value(old),
        }
    }

    #[inline(never)]
    fn make_value(&mut self, old: Value) -> Value {
        match self.binding(old) {
            Binding::Value(value) => value,
            Binding::Place(place) => self.take_address(place),
            Binding::Unset | Binding::Frame(_) => unreachable!("an operand is a value that is in scope"),
        }
    }

    #[inline]
    fn values(&mut self, old: &[Value]) -> Values {
        let mut values = Values::new();
        for &each in old {
            values.push(self.value(each));
        }
        values
    }
}
