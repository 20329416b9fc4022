//! Turns jumps out of several constructs at once into flags.
//!
//! SPIR-V and DXBC can only break out of the innermost *breakable* construct: a loop, a switch, or a block or `if` that
//! is left from within a nested instruction, which they write as a switch with one case. They can only continue the
//! innermost loop. So a jump that goes further leaves the innermost breakable construct instead, with a flag and its
//! own arguments as further results, and an `if` after that construct takes it on from there.

use hlslc_base::{IndexVec, List, Span};
use hlslc_interface::TypeId;
use hlslc_ir::{Control, Function, Hint, Instruction, Label, Op, Region, Value};

/// Works in place, and changes nothing in a function that has no such jump.
pub fn shallow_exits(function: &mut Function) {
    if function.controls.len() > 1 {
        let (left_from_depth, body) = (left_from_depth(function), function.body);
        function.body = Lowering { function, left_from_depth, breakables: Vec::new() }.region(body);
    }
}

/// For each label, whether a region that is not its own exits it.
pub fn left_from_depth(function: &Function) -> IndexVec<Label, bool> {
    let mut is_left = IndexVec::filled(false, function.controls.len());
    function.walk(function.body, &mut |value| {
        if function[value].op.is_control() {
            let label = function[value].label();
            let lasts = function.regions_of(label).iter().map(|&region| &function[function.terminator(region)]);
            for exit in lasts.filter(|last| last.op == Op::Exit && last.label() != label) {
                is_left[exit.label()] = true;
            }
        }
    });
    is_left
}

struct Lowering<'a> {
    function: &'a mut Function,
    left_from_depth: IndexVec<Label, bool>,
    /// Those around the current instruction, outermost first.
    breakables: Vec<Breakable>,
}

struct Breakable {
    label: Label,
    is_loop: bool,
    exits: Vec<Value>,
    /// The jumps that want to go further.
    escapes: Vec<Value>,
}

/// Where some escapes go, and the results that take them there: the flag, and then their arguments.
struct Destination {
    op: Op,
    label: Label,
    results: Vec<Value>,
}

impl Lowering<'_> {
    fn region(&mut self, region: Region) -> Region {
        let mut rewritten: Option<Vec<Value>> = None;
        for position in 0..region.instructions.len() {
            let value = self.function.lists[region.instructions][position];
            rewritten.iter_mut().for_each(|list| list.push(value));
            match self.function[value].op {
                Op::Exit | Op::Continue => self.route(value),
                op if op.is_control() => {
                    for destination in self.control(self.function[value].label(), op) {
                        let relay = self.relay(&destination, self.function[value].span);
                        let so_far = || self.function.lists[region.instructions][..=position].to_vec();
                        rewritten.get_or_insert_with(so_far).push(relay);
                    }
                }
                _ => {}
            }
        }
        rewritten.map_or(region, |list| Region { instructions: self.function.lists.add(&list), ..region })
    }

    fn control(&mut self, label: Label, op: Op) -> Vec<Destination> {
        let is_breakable = matches!(op, Op::Loop | Op::Switch) || self.left_from_depth[label];
        if is_breakable {
            self.breakables.push(Breakable { label, is_loop: op == Op::Loop, exits: Vec::new(), escapes: Vec::new() });
        }
        let regions = self.function.controls[label].regions;
        for index in 0..regions.len() {
            self.function.regions[regions][index] = self.region(self.function.regions[regions][index]);
        }
        let breakable = self.breakables.pop_if(|_| is_breakable).filter(|each| !each.escapes.is_empty());
        breakable.map_or(Vec::new(), |breakable| self.redirect(&breakable))
    }

    fn route(&mut self, jump: Value) {
        let (op, label) = (self.function[jump].op, self.function[jump].label());
        let owner = self.function[self.function.controls[label].instruction].op;
        let is_direct = match op {
            Op::Continue => self.breakables.iter().rfind(|each| each.is_loop).is_some_and(|each| each.label == label),
            _ => matches!(owner, Op::Block | Op::If) && !self.left_from_depth[label],
        };
        match self.breakables.last_mut().filter(|_| !is_direct) {
            Some(innermost) if innermost.label == label => innermost.exits.push(jump),
            Some(innermost) => innermost.escapes.push(jump),
            None => {}
        }
    }

    /// Makes the escapes of `breakable` into exits of it.
    fn redirect(&mut self, breakable: &Breakable) -> Vec<Destination> {
        let mut results = self.function.results_of(breakable.label).to_vec();
        let own_results = results.len();
        let mut idle: Vec<_> = results.iter().map(|&result| self.undefined_like(result)).collect();
        let [no, yes] = [0, 1].map(|bit| self.add(Op::Constant, TypeId::BOOL, &[], bit, Span::NONE));
        let mut destinations = Vec::<(Destination, usize)>::new();
        let mut starts = Vec::new();
        for &jump in &breakable.escapes {
            let (op, label) = (self.function[jump].op, self.function[jump].label());
            if let Some(&(_, start)) = destinations.iter().find(|(each, _)| (each.op, each.label) == (op, label)) {
                starts.push(start);
                continue;
            }
            let start = results.len();
            idle.push(no);
            results.push(self.add(Op::Result, TypeId::BOOL, &[], 0, Span::NONE));
            for index in 0..self.function.operands(jump).len() {
                let argument = self.function.operands(jump)[index];
                idle.push(self.undefined_like(argument));
                results.push(self.add(Op::Result, self.function[argument].ty, &[], 0, Span::NONE));
            }
            destinations.push((Destination { op, label, results: results[start..].to_vec() }, start));
            starts.push(start);
        }
        for &exit in &breakable.exits {
            let arguments = [self.function.operands(exit), &idle[own_results..]].concat();
            self.function[exit].operands = self.function.lists.add(&arguments);
        }
        for (&jump, start) in breakable.escapes.iter().zip(starts) {
            let (mut arguments, own) = (idle.clone(), self.function.operands(jump));
            arguments[start] = yes;
            arguments[start + 1..][..own.len()].copy_from_slice(own);
            let operands = self.function.lists.add(&arguments);
            let immediate = breakable.label.index() as u64;
            self.function[jump] = Instruction { op: Op::Exit, operands, immediate, ..self.function[jump] };
        }
        self.function.controls[breakable.label].results = self.function.lists.add(&results);
        destinations.into_iter().map(|(destination, _)| destination).collect()
    }

    /// The `if` that jumps to `destination` when its flag is set.
    fn relay(&mut self, destination: &Destination, span: Span) -> Value {
        let (flag, arguments) = destination.results.split_at(1);
        let label = self.function.controls.next_id().index() as u64;
        let instruction = self.add(Op::If, TypeId::VOID, flag, label, span);
        let jump = self.add(destination.op, TypeId::VOID, arguments, destination.label.index() as u64, span);
        let exit = self.add(Op::Exit, TypeId::VOID, &[], label, span);
        let regions =
            [jump, exit].map(|last| Region { instructions: self.function.lists.add(&[last]), ..Region::default() });
        let regions = self.function.regions.add(&regions);
        self.function.controls.push(Control { instruction, regions, results: List::EMPTY, hint: Hint::None });
        self.route(jump);
        instruction
    }

    fn undefined_like(&mut self, value: Value) -> Value {
        self.add(Op::Undefined, self.function[value].ty, &[], 0, Span::NONE)
    }

    fn add(&mut self, op: Op, ty: TypeId, operands: &[Value], immediate: u64, span: Span) -> Value {
        let operands = self.function.lists.add(operands);
        let blank = self.function[Value::ABSENT];
        self.function.instructions.push(Instruction { op, ty, immediate, operands, span, ..blank })
    }
}
