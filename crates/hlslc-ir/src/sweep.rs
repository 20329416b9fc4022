//! Removing what no effect depends on: instructions, lanes, results, loop parameters, whole branches and loops, and
//! stores to variables that nothing reads.

use hlslc_base::{HashMap, IndexVec, List};
use hlslc_interface::{Type, TypeId, Types};

use crate::debug::Content;
use crate::{Effect, Function, Instruction, Op, Region, Value};

/// One bit for each lane of a short vector. Any other value is wholly live or wholly dead.
type Lanes = u8;
const ALL: Lanes = Lanes::MAX;

/// Dead instructions leave their regions, but stay in the arena.
pub fn sweep(types: &Types, function: &mut Function) {
    let count = function.instructions.len();
    let mut marker = Marker {
        types,
        function,
        nodes: IndexVec::filled(Node::default(), count),
        live: IndexVec::filled(0, count),
        work: Vec::with_capacity(count / 4),
    };
    marker.survey(function.body, None);
    while let Some(value) = marker.work.pop() {
        marker.propagate(value);
    }
    let live = marker.live;
    forget_dead_values(types, function, &live);
    let mut pruner = Pruner { types, function, live, undefined: HashMap::default() };
    pruner.function.body.instructions = pruner.region(pruner.function.body);
    pruner.drop_dead_parameters_and_results();
}

/// Leaves notes only of the live lanes of scalars and short vectors.
fn forget_dead_values(types: &Types, function: &mut Function, live: &IndexVec<Value, Lanes>) {
    for note in &mut function.notes {
        if let Content::Part(value, lane) = note.content {
            let is_plain = matches!(types[function.instructions[value].ty], Type::Scalar(_) | Type::Vector(_, ..=4));
            if !is_plain || live[value] >> lane & 1 == 0 {
                note.content = Content::Unknown;
            }
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Node {
    /// The control instruction around an instruction, or the owner of an argument or a result.
    parent: Option<Value>,
    /// For an argument or a result: the kind of jump that supplies it, and which operand of it does.
    supplier: Option<(Op, u32)>,
    /// A list of what lives if this does: a control instruction's jumps, or a variable's stores.
    first_dependent: Option<Value>,
    next_dependent: Option<Value>,
}

struct Marker<'a> {
    types: &'a Types,
    function: &'a Function,
    nodes: IndexVec<Value, Node>,
    live: IndexVec<Value, Lanes>,
    work: Vec<Value>,
}

impl Marker<'_> {
    fn survey(&mut self, region: Region, parent: Option<Value>) {
        let function = self.function;
        for &value in &function.lists[region.instructions] {
            self.nodes[value].parent = parent;
            let instruction = &function[value];
            match (instruction.op, instruction.op.effect()) {
                (_, Effect::Pure | Effect::Lanewise) => {}
                (_, Effect::Control) => {
                    // A loop that carries nothing can only be waiting for another thread.
                    if instruction.op == Op::Loop && instruction.operands.is_empty() {
                        self.mark(value, ALL);
                    }
                    let label = instruction.label();
                    self.adopt(function.controls[label].results, value, Op::Exit);
                    for (index, &inner) in function.regions_of(label).iter().enumerate() {
                        self.adopt(inner.parameters, value, if index == 0 { Op::Repeat } else { Op::Continue });
                        self.survey(inner, Some(value));
                    }
                }
                (Op::Exit | Op::Continue | Op::Repeat, _) => {
                    self.depend(value, function.controls[instruction.label()].instruction);
                }
                (Op::Store, _) => match function.root_of(function.operands(value)[0]) {
                    root if function[root].op == Op::Variable => self.depend(value, root),
                    _ => self.mark(value, ALL),
                },
                (Op::Return, _) | (_, Effect::Writes) => self.mark(value, ALL),
                _ => {}
            }
        }
    }

    fn adopt(&mut self, values: List<Value>, control: Value, jump: Op) {
        for (index, &value) in self.function.lists[values].iter().enumerate() {
            (self.nodes[value].parent, self.nodes[value].supplier) = (Some(control), Some((jump, index as u32)));
        }
    }

    fn depend(&mut self, value: Value, owner: Value) {
        self.nodes[value].next_dependent = self.nodes[owner].first_dependent.replace(value);
    }

    #[inline(always)]
    fn mark(&mut self, value: Value, lanes: Lanes) {
        let known = self.live[value];
        if lanes & !known == 0 {
            return;
        }
        if lanes != ALL {
            return self.mark_some(value, known, lanes);
        }
        self.live[value] = ALL;
        if self.function[value].op != Op::Constant {
            self.work.push(value);
        }
    }

    #[inline(never)]
    fn mark_some(&mut self, value: Value, known: Lanes, lanes: Lanes) {
        let instruction = &self.function[value];
        // The bits of lanes that a value lacks count as set, so that most later visits end above.
        let missing = match self.types[instruction.ty] {
            Type::Vector(_, count @ ..=4) => ALL << count,
            _ => ALL,
        };
        if missing == ALL || lanes & !known & !missing != 0 {
            self.live[value] = known | lanes | missing;
            if instruction.op != Op::Constant {
                self.work.push(value);
            }
        }
    }

    fn propagate(&mut self, value: Value) {
        let (function, node, lanes) = (self.function, self.nodes[value], self.live[value]);
        if let Some(control) = node.parent {
            self.mark(control, ALL);
            if let Some((kind, index)) = node.supplier {
                return self.mark_supplied(control, kind, index as usize, lanes);
            }
        }
        let mut dependent = node.first_dependent;
        while let Some(each) = dependent {
            self.mark(each, ALL);
            dependent = self.nodes[each].next_dependent;
        }
        let Instruction { op, ty, immediate, .. } = function[value];
        let operands = function.operands(value);
        let is_vector = || is_short_vector(self.types, ty);
        if op.effect() == Effect::Lanewise {
            return operands.iter().for_each(|&operand| self.mark(operand, lanes));
        }
        match op {
            Op::Loop | Op::Exit | Op::Continue | Op::Repeat | Op::Composite => {}
            Op::Extract => self.mark(operands[0], 1 << immediate.min(7)),
            Op::Swizzle => {
                let used = (0..self.types.lanes(ty)).filter(|lane| lanes >> lane & 1 != 0);
                self.mark(operands[0], used.fold(0, |mask, lane| mask | 1 << (immediate >> (8 * lane) & 7)));
            }
            Op::Construct if is_vector() => {
                for (lane, &operand) in operands.iter().enumerate() {
                    self.mark(operand, lanes >> lane & 1);
                }
            }
            Op::Insert if is_vector() => {
                self.mark(operands[0], lanes & !(1 << immediate));
                self.mark(operands[1], lanes >> immediate & 1);
            }
            _ => operands.iter().for_each(|&operand| self.mark(operand, ALL)),
        }
    }

    fn mark_supplied(&mut self, control: Value, kind: Op, index: usize, lanes: Lanes) {
        let function = self.function;
        if kind == Op::Repeat {
            self.mark(function.operands(control)[index], lanes);
        }
        let mut jump = self.nodes[control].first_dependent;
        while let Some(each) = jump {
            if function[each].op == kind {
                self.mark(function.operands(each)[index], lanes);
            }
            jump = self.nodes[each].next_dependent;
        }
    }
}

fn is_short_vector(types: &Types, ty: TypeId) -> bool {
    matches!(types[ty], Type::Vector(_, ..=4))
}

struct Pruner<'a> {
    types: &'a Types,
    function: &'a mut Function,
    live: IndexVec<Value, Lanes>,
    undefined: HashMap<TypeId, Value>,
}

impl Pruner<'_> {
    fn region(&mut self, region: Region) -> List<Value> {
        let mut kept = 0;
        for position in 0..region.instructions.len() {
            let value = self.function.lists[region.instructions][position];
            let effect = self.function[value].op.effect();
            if self.live[value] != 0 || effect == Effect::Terminator {
                if effect != Effect::Lanewise {
                    self.instruction(value);
                }
                self.function.lists[region.instructions][kept] = value;
                kept += 1;
            }
        }
        region.instructions.truncated(kept)
    }

    fn instruction(&mut self, value: Value) {
        let instruction = self.function[value];
        let receivers = match instruction.op {
            Op::Exit => Some(self.function.controls[instruction.label()].results),
            Op::Loop | Op::Repeat => Some(self.function.regions_of(instruction.label())[0].parameters),
            Op::Continue => Some(self.function.regions_of(instruction.label())[1].parameters),
            _ => None,
        };
        if let Some(receivers) = receivers {
            self.function[value].operands = self.retain(instruction.operands, receivers);
        }
        if matches!(instruction.op, Op::Construct | Op::Insert) && is_short_vector(self.types, instruction.ty) {
            self.undefine_dead_operands(instruction.operands);
        }
        if instruction.op.is_control() {
            let regions = self.function.controls[instruction.label()].regions;
            for index in 0..regions.len() {
                self.function.regions[regions][index].instructions = self.region(self.function.regions[regions][index]);
            }
        }
    }

    /// A constant stays, since it costs nothing and may complete a constant vector.
    fn undefine_dead_operands(&mut self, operands: List<Value>) {
        for index in 0..operands.len() {
            let operand = self.function.lists[operands][index];
            let dead = self.function[operand];
            if self.live[operand] == 0 && !matches!(dead.op, Op::Constant | Op::Composite | Op::Undefined) {
                let undefined = Instruction { op: Op::Undefined, ty: dead.ty, ..self.function[Value::ABSENT] };
                let instructions = &mut self.function.instructions;
                let undefined = *self.undefined.entry(dead.ty).or_insert_with(|| instructions.push(undefined));
                self.function.lists[operands][index] = undefined;
            }
        }
    }

    /// This comes last, because the jumps are pruned by looking at these lists.
    fn drop_dead_parameters_and_results(&mut self) {
        for label in self.function.controls.ids() {
            let control = self.function.controls[label];
            self.function.controls[label].results = self.retain(control.results, control.results);
            for index in 0..control.regions.len() {
                let parameters = self.function.regions[control.regions][index].parameters;
                self.function.regions[control.regions][index].parameters = self.retain(parameters, parameters);
            }
        }
    }

    /// Keeps the items of `list` whose counterparts in `receivers` are live.
    fn retain(&mut self, list: List<Value>, receivers: List<Value>) -> List<Value> {
        let lists = &mut self.function.lists;
        let mut kept = 0;
        for index in 0..list.len() {
            if self.live[lists[receivers][index]] != 0 {
                lists[list][kept] = lists[list][index];
                kept += 1;
            }
        }
        list.truncated(kept)
    }
}
