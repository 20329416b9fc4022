//! Building a function, one instruction after another.

mod memory;
mod notes;
mod numbering;
mod shorthand;

use hlslc_base::{HashMap, IndexVec, List, Span};
use hlslc_interface::{TypeId, Types};

use self::memory::Versions;
use self::numbering::Numbering;
use crate::debug::ContextId;
use crate::function::FIRST_CAPACITY;
use crate::{Control, Flags, Function, Hint, Instruction, Label, Op, Region, Value, Values};

/// The depth of a value whose region has ended.
const OUT_OF_SCOPE: u32 = u32::MAX;

/// `int` and `uint` constants below this are found without hashing.
const SMALL_INTEGERS: u64 = 64;

/// Appends to the innermost open region. What is emitted after that region's terminator is dropped.
///
/// An instruction is folded as it is emitted, so the value that comes back may be any that equals it.
///
/// A control instruction is built with [`open`](Self::open), then [`begin_region`](Self::begin_region) and
/// [`end_region`](Self::end_region) for each of its regions, then [`close`](Self::close).
pub struct Builder<'a> {
    pub types: &'a mut Types,
    pub function: Function,
    /// These three are given to each new instruction.
    pub span: Span,
    pub flags: Flags,
    pub context: ContextId,
    /// Allows the folds that can change a float result, where `flags` does not forbid them. It must stay off until
    /// `PRECISE` has been spread to everything that a precise value is computed from.
    pub relaxed_floats: bool,
    /// How many folds are under way, each caused by the one before.
    pub(crate) fold_depth: u32,
    optimizes: bool,
    floating: HashMap<(Op, TypeId, u64), Value>,
    small_integers: [[Option<Value>; SMALL_INTEGERS as usize]; 2],
    numbering: Numbering,
    versions: Versions,
    /// The place in `open_regions` of each value's region.
    depths: IndexVec<Value, u32>,
    open_regions: Vec<OpenRegion>,
    /// The finished regions of all open control instructions, outermost first.
    finished_regions: Vec<Region>,
    open_controls: Vec<OpenControl>,
    /// Emptied lists, kept for their allocations.
    spare_lists: Vec<Vec<Value>>,
}

struct OpenRegion {
    parameters: List<Value>,
    selectors: List<u64>,
    /// An open control instruction is not yet among these, so more can still be put in front of it.
    instructions: Vec<Value>,
    terminated: bool,
}

struct OpenControl {
    label: Label,
    first_region: usize,
}

impl<'a> Builder<'a> {
    /// Starts the body of `function`, which must have none yet.
    pub fn new(types: &'a mut Types, function: Function, parameters: &[TypeId]) -> Self {
        let mut depths = IndexVec::with_capacity(FIRST_CAPACITY);
        function.instructions.ids().for_each(|_| _ = depths.push(0));
        let mut builder = Self {
            types,
            span: function.span,
            flags: Flags::empty(),
            context: ContextId::NONE,
            relaxed_floats: false,
            fold_depth: 0,
            optimizes: false,
            floating: HashMap::with_capacity_and_hasher(FIRST_CAPACITY / 4, Default::default()),
            small_integers: [[None; SMALL_INTEGERS as usize]; 2],
            numbering: Numbering::default(),
            versions: Versions::default(),
            depths,
            function,
            open_regions: Vec::new(),
            finished_regions: Vec::new(),
            open_controls: Vec::new(),
            spare_lists: Vec::new(),
        };
        builder.function.body.parameters = builder.begin_region(parameters, &[]);
        builder
    }

    /// From now on, reuses an equal instruction that is in scope, and relaxes floats.
    pub fn optimize(&mut self) {
        (self.optimizes, self.relaxed_floats) = (true, true);
    }

    /// Makes room for `count` more instructions.
    pub fn reserve(&mut self, count: usize) {
        self.function.instructions.reserve(count);
        self.function.lists.reserve(3 * count);
        self.depths.reserve(count);
        self.floating.reserve((count / 16).min(200));
        self.numbering.reserve(count);
    }

    /// Ends the body, with a return of an undefined value if it has no terminator.
    pub fn finish(mut self) -> Function {
        let result = self.function.result;
        let value = if result == TypeId::VOID { Value::ABSENT } else { self.undefined(result) };
        self.emit(Op::Return, TypeId::VOID, &[value]);
        self.function.body = self.take_region();
        if self.function.notes.len() == notes::MAX_NOTES {
            self.function.notes = Vec::new();
        }
        self.function
    }

    #[inline]
    pub fn ty(&self, value: Value) -> TypeId {
        self.function[value].ty
    }

    /// False once the current region has its terminator.
    #[inline]
    pub fn is_reachable(&self) -> bool {
        self.open_regions.last().is_some_and(|region| !region.terminated)
    }

    /// Whether an instruction that is emitted now may use `value`.
    #[inline]
    pub fn is_in_scope(&self, value: Value) -> bool {
        self.depths[value] <= self.depth()
    }

    /// How many regions lie around the current one.
    #[inline]
    pub fn depth(&self) -> u32 {
        self.open_regions.len() as u32 - 1
    }

    #[inline]
    pub fn emit(&mut self, op: Op, ty: TypeId, operands: &[Value]) -> Value {
        self.emit_with(op, ty, operands, 0)
    }

    pub fn emit_with(&mut self, op: Op, ty: TypeId, operands: &[Value], immediate: u64) -> Value {
        match self.fold(op, ty, operands, immediate) {
            Some(value) => value,
            None if self.optimizes => self.reuse_or_add(op, ty, operands, immediate, self.natural_depth(op, operands)),
            None => self.append(op, ty, operands, immediate),
        }
    }

    /// Emits exactly this instruction, with no folding and no reuse.
    pub fn append(&mut self, op: Op, ty: TypeId, operands: &[Value], immediate: u64) -> Value {
        if self.optimizes {
            self.versions.note_effect(&self.function, op, operands);
        }
        self.add_to_region(op, ty, operands, immediate, self.depth())
    }

    /// A variable that is in scope from here to the end of the function.
    pub fn outer_variable(&mut self, ty: TypeId) -> Value {
        let pointer = self.types.pointer(ty);
        self.add_to_region(Op::Variable, pointer, &[], 0, 0)
    }

    /// A constant, undefined value, specialisation constant, global or parameter.
    pub fn floating(&mut self, op: Op, ty: TypeId, immediate: u64) -> Value {
        let add = || {
            let (flags, operands, span, context) = (Flags::empty(), List::EMPTY, Span::NONE, ContextId::NONE);
            self.depths.push(0);
            self.function.instructions.push(Instruction { op, flags, ty, immediate, operands, span, context })
        };
        if op == Op::Constant && immediate < SMALL_INTEGERS && (ty == TypeId::I32 || ty == TypeId::U32) {
            return *self.small_integers[usize::from(ty == TypeId::U32)][immediate as usize].get_or_insert_with(add);
        }
        *self.floating.entry((op, ty, immediate)).or_insert_with(add)
    }

    /// The equal of a floating value of another function.
    pub fn import(&mut self, source: &Function, value: Value) -> Value {
        let Instruction { op, flags, ty, immediate, .. } = source[value];
        match op {
            Op::Absent => Value::ABSENT,
            Op::Composite => {
                let parts: Values = source.operands(value).iter().map(|&part| self.import(source, part)).collect();
                self.composite(ty, &parts)
            }
            _ => {
                debug_assert!(matches!(
                    op,
                    Op::Undefined | Op::Constant | Op::Specialization | Op::Global | Op::Parameter
                ));
                let imported = self.floating(op, ty, immediate);
                self.function[imported].flags |= flags;
                imported
            }
        }
    }

    /// Emits `exit`, `continue` or `repeat`.
    pub fn jump(&mut self, op: Op, label: Label, arguments: &[Value]) -> Value {
        self.append(op, TypeId::VOID, arguments, label.index() as u64)
    }

    /// Starts a `block`, `if`, `switch` or `loop`.
    pub fn open(&mut self, op: Op, operands: &[Value], hint: Hint) -> Label {
        if op == Op::Loop {
            self.versions.forget_all();
        }
        self.open_control(op, operands, hint)
    }

    /// Starts a loop whose writes have all been announced with [`expect_write`](Self::expect_write) and its like.
    pub fn open_loop(&mut self, operands: &[Value], hint: Hint) -> Label {
        self.versions.forget_resources();
        self.open_control(Op::Loop, operands, hint)
    }

    fn open_control(&mut self, op: Op, operands: &[Value], hint: Hint) -> Label {
        let label = self.function.controls.next_id();
        let instruction = self.add(op, TypeId::VOID, operands, label.index() as u64, self.depth());
        self.function.controls.push(Control { instruction, regions: List::EMPTY, results: List::EMPTY, hint });
        self.open_controls.push(OpenControl { label, first_region: self.finished_regions.len() });

        label
    }

    /// Starts the next region of the innermost open control instruction, and returns its parameters.
    pub fn begin_region(&mut self, parameters: &[TypeId], selectors: &[u64]) -> List<Value> {
        let parameters = self.add_each(Op::Argument, parameters, self.open_regions.len() as u32);
        let selectors = self.function.selectors.add(selectors);
        let instructions = self.spare_lists.pop().unwrap_or_else(|| Vec::with_capacity(FIRST_CAPACITY));
        self.open_regions.push(OpenRegion { parameters, selectors, instructions, terminated: false });
        parameters
    }

    /// Gives the current region its parameters, when they were not known at its beginning.
    pub fn set_parameters(&mut self, types: &[TypeId]) -> List<Value> {
        let depth = self.depth();
        let parameters = self.add_each(Op::Argument, types, depth);
        self.open_regions[depth as usize].parameters = parameters;
        parameters
    }

    /// A region with no terminator gets its natural one, with no arguments.
    pub fn end_region(&mut self) {
        let control = self.open_controls.last().expect("a region belongs to an open control instruction");
        let op = match self.function[self.function.controls[control.label].instruction].op {
            Op::Loop if self.finished_regions.len() == control.first_region => Op::Continue,
            Op::Loop => Op::Repeat,
            _ => Op::Exit,
        };
        if self.is_reachable() {
            self.jump(op, control.label, &[]);
        }
        let region = self.take_region();
        self.finished_regions.push(region);
    }

    /// Ends the innermost open control instruction, and returns its results.
    pub fn close(&mut self, results: &[TypeId]) -> List<Value> {
        let OpenControl { label, first_region } = self.open_controls.pop().expect("a control instruction is open");
        for region in &self.finished_regions[first_region..] {
            for &parameter in &self.function.lists[region.parameters] {
                self.depths[parameter] = OUT_OF_SCOPE;
            }
        }
        let regions = self.function.regions.collect(self.finished_regions.drain(first_region..));
        let results = self.add_each(Op::Result, results, self.depth());
        let control = &mut self.function.controls[label];
        (control.regions, control.results) = (regions, results);
        let instruction = control.instruction;
        self.list_in_region(instruction, self.depth());
        results
    }

    /// In place of `end_region` and `close`, for a `block` that nothing exits: its instructions join the region around.
    pub fn dissolve(&mut self) {
        self.open_controls.pop();
        let mut region = self.open_regions.pop().expect("a region is open");
        let depth = self.depth();
        self.set_depths(&region.instructions, depth);
        let outer = &mut self.open_regions[depth as usize];
        if !outer.terminated {
            outer.instructions.append(&mut region.instructions);
            outer.terminated = region.terminated;
        }
        self.recycle(region.instructions);
    }

    /// Emits a pure instruction into the region that holds `anchor`, or into a deeper one if an operand needs it.
    pub(crate) fn emit_beside(&mut self, anchor: Value, op: Op, ty: TypeId, operands: &[Value]) -> Value {
        if !self.optimizes {
            return self.append(op, ty, operands, 0);
        }
        let depth = self.deepest(operands).max(self.deepest(&[anchor]));
        self.reuse_or_add(op, ty, operands, 0, depth)
    }

    /// What only names a part of something stands beside it, where every branch can share it.
    fn natural_depth(&self, op: Op, operands: &[Value]) -> u32 {
        match op {
            Op::Extract | Op::Contents => self.deepest(operands),
            Op::Access if self.function.is_constant(operands[1]) => self.deepest(operands),
            Op::Resource if operands[0] == Value::ABSENT || self.function.is_constant(operands[0]) => 0,
            _ => self.depth(),
        }
    }

    fn deepest(&self, values: &[Value]) -> u32 {
        values.iter().map(|&value| self.depths[value]).max().unwrap_or(0).min(self.depth())
    }

    fn take_region(&mut self) -> Region {
        let OpenRegion { parameters, selectors, instructions, .. } = self.open_regions.pop().expect("a region is open");
        self.set_depths(&instructions, OUT_OF_SCOPE);
        self.versions.forget_stores();
        let region = Region { parameters, selectors, instructions: self.function.lists.add(&instructions) };
        self.recycle(instructions);
        region
    }

    fn recycle(&mut self, mut list: Vec<Value>) {
        list.clear();
        self.spare_lists.push(list);
    }

    fn set_depths(&mut self, instructions: &[Value], depth: u32) {
        for &value in instructions {
            self.depths[value] = depth;
            if self.function[value].op.is_control() {
                for &result in self.function.results_of(self.function[value].label()) {
                    self.depths[result] = depth;
                }
            }
        }
    }

    #[inline]
    fn add_to_region(&mut self, op: Op, ty: TypeId, operands: &[Value], immediate: u64, depth: u32) -> Value {
        let value = self.add(op, ty, operands, immediate, depth);
        self.list_in_region(value, depth);
        value
    }

    #[inline]
    fn list_in_region(&mut self, value: Value, depth: u32) {
        let region = &mut self.open_regions[depth as usize];
        if region.terminated {
            self.depths[value] = OUT_OF_SCOPE;
        } else {
            region.instructions.push(value);
            region.terminated = self.function[value].op.is_terminator();
        }
    }

    fn add_each(&mut self, op: Op, types: &[TypeId], depth: u32) -> List<Value> {
        if types.is_empty() {
            return List::EMPTY;
        }
        let values: Values = types.iter().map(|&ty| self.add(op, ty, &[], 0, depth)).collect();
        self.function.lists.add(&values)
    }

    #[inline]
    fn add(&mut self, op: Op, ty: TypeId, operands: &[Value], immediate: u64, depth: u32) -> Value {
        // Most lists are this short, and a copy of known length needs no call.
        let operands = match *operands {
            [a] => self.function.lists.add(&[a]),
            [a, b] => self.function.lists.add(&[a, b]),
            _ => self.function.lists.add(operands),
        };
        self.depths.push(depth);
        let Self { flags, span, context, .. } = *self;
        self.function.instructions.push(Instruction { op, flags, ty, immediate, operands, span, context })
    }
}
