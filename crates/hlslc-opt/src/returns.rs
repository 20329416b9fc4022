//! Turns the jumps to the end of an entry point into returns, for a target on which leaving a block is dear.

use hlslc_base::{HashSet, List};
use hlslc_ir::{Effect, Function, Instruction, Label, Op, Region, Value};

/// Takes a scalar function. If only stores of outputs follow its last control instruction, each exit of that gets its own
/// stores, and those from deep inside return.
pub fn return_early(function: &mut Function) {
    let body = function.lists[function.body.instructions].to_vec();
    let Some(position) = body.iter().rposition(|&value| function[value].op.is_control()) else { return };
    let (label, Some((&end, tail))) = (function[body[position]].label(), body[position + 1..].split_last()) else {
        return;
    };
    let results: HashSet<Value> = function.results_of(label).iter().copied().collect();
    let is_plain_store =
        |&value: &Value| function[value].op == Op::StoreOutput && function.is_constant(function.operands(value)[0]);
    let needs_result = |&value: &Value| function.operands(value).iter().any(|operand| results.contains(operand));
    let (sunk, hoisted): (Vec<Value>, Vec<Value>) = tail.iter().copied().partition(needs_result);
    let is_movable = |value: &Value| is_plain_store(value) || function[*value].op == Op::LoadInput;
    let mut lanes = HashSet::default();
    let are_distinct = (tail.iter().filter(|value| is_plain_store(value)))
        .all(|&store| lanes.insert((function[store].immediate, function.operands(store)[0])));
    let mut touches_outputs = false;
    for &region in function.regions_of(label) {
        function.walk(region, &mut |value| {
            touches_outputs |= matches!(function[value].op, Op::StoreOutput | Op::EmitVertex)
        });
    }
    let is_wrapped =
        matches!(function[body[position]].op, Op::Block | Op::If) && crate::left_from_depth(function)[label];
    // Without a wrapper there is only a move to save, and only if each arm has its own values to store.
    let is_own = |&argument: &Value| argument > body[position] || function.is_constant(argument);
    let has_own_values = |&arm: &Region| function.operands(function.terminator(arm)).iter().all(is_own);
    let is_choice = matches!(function[body[position]].op, Op::If | Op::Switch) && !sunk.is_empty();
    if !(is_wrapped || is_choice && function.regions_of(label).iter().all(has_own_values))
        || function[end].op != Op::Return
        || !(sunk.iter().all(is_plain_store) && hoisted.iter().all(is_movable) && are_distinct)
        || touches_outputs && !hoisted.is_empty()
    {
        return;
    }
    Mover { results: function.results_of(label).to_vec(), function, label, sunk, end }.control(label);
    function.controls[label].results = List::EMPTY;
    function.body.instructions = function.lists.add(&[&body[..position], &hoisted, &[body[position], end]].concat());
}

struct Mover<'a> {
    function: &'a mut Function,
    label: Label,
    results: Vec<Value>,
    /// The stores that each exit gets.
    sunk: Vec<Value>,
    /// The function's own `return`.
    end: Value,
}

impl Mover<'_> {
    fn control(&mut self, owner: Label) {
        let regions = self.function.controls[owner].regions;
        for index in 0..regions.len() {
            self.function.regions[regions][index] = self.region(self.function.regions[regions][index], owner);
        }
    }

    fn region(&mut self, region: Region, owner: Label) -> Region {
        for position in 0..region.instructions.len() {
            let instruction = self.function[self.function.lists[region.instructions][position]];
            if instruction.op.effect() == Effect::Control {
                self.control(instruction.label());
            }
        }
        let exit = self.function.terminator(region);
        if self.function[exit].op != Op::Exit || self.function[exit].label() != self.label {
            return region;
        }
        let mut list = self.function.lists[region.instructions].to_vec();
        list.pop();
        for &store in &self.sunk {
            let argument = |operand: &Value| {
                let position = self.results.iter().position(|result| result == operand);
                position.map_or(*operand, |position| self.function.operands(exit)[position])
            };
            let operands: Vec<Value> = self.function.operands(store).iter().map(argument).collect();
            if self.function[operands[2]].op != Op::Undefined {
                let operands = self.function.lists.add(&operands);
                list.push(self.function.instructions.push(Instruction { operands, ..self.function[store] }));
            }
        }
        let falls_out = Instruction { operands: List::EMPTY, ..self.function[exit] };
        self.function[exit] = if owner == self.label { falls_out } else { self.function[self.end] };
        list.push(exit);
        Region { instructions: self.function.lists.add(&list), ..region }
    }
}
