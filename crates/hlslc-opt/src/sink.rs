//! Making one store after a branch, in place of a store to the same place at the end of each arm.

use hlslc_base::{IndexVec, List};
use hlslc_interface::{Type, TypeId, Types};
use hlslc_ir::{Effect, Function, Instruction, Label, Op, Region, Value, Values};
use smallvec::SmallVec;

pub(crate) fn sink_stores(types: &Types, function: &mut Function) {
    if function.controls.is_empty() || !function.may_have(Op::Store) {
        return;
    }
    let exits = IndexVec::filled(0, function.controls.len());
    let mut sinker = Sinker { types, function, exits };
    sinker.function.body.instructions = sinker.region(sinker.function.body);
}

struct Sinker<'a> {
    types: &'a Types,
    function: &'a mut Function,
    exits: IndexVec<Label, usize>,
}

impl Sinker<'_> {
    fn region(&mut self, region: Region) -> List<Value> {
        // Each with the position of the control instruction that it follows.
        let mut sunk = Vec::new();
        for position in 0..region.instructions.len() {
            let instruction = self.function[self.function.lists[region.instructions][position]];
            if instruction.op == Op::Exit {
                self.exits[instruction.label()] += 1;
            } else if instruction.op.is_control() {
                let regions = self.function.controls[instruction.label()].regions;
                for index in 0..regions.len() {
                    self.function.regions[regions][index].instructions =
                        self.region(self.function.regions[regions][index]);
                }
                while instruction.op != Op::Loop
                    && let Some(store) = self.take_last_stores(instruction.label())
                {
                    sunk.push((position, store));
                }
            }
        }
        if sunk.is_empty() {
            return region.instructions;
        }
        let mut list = Vec::with_capacity(region.instructions.len() + sunk.len());
        for (position, &value) in self.function.lists[region.instructions].iter().enumerate().rev() {
            list.extend(
                sunk[sunk.partition_point(|each| each.0 < position)..sunk.partition_point(|each| each.0 <= position)]
                    .iter()
                    .map(|each| each.1),
            );
            list.push(value);
        }
        self.function.lists.collect(list.into_iter().rev())
    }

    /// Has each arm pass on the value of its last store instead, and returns the store that must follow.
    fn take_last_stores(&mut self, label: Label) -> Option<Value> {
        let function = &*self.function;
        let is_exit = |jump: Value| function[jump].op == Op::Exit && function[jump].label() == label;
        let arms = function.regions_of(label).iter().enumerate().filter(|arm| is_exit(function.terminator(*arm.1)));
        let stores: SmallVec<[(usize, usize, Value); 4]> = arms
            .map(|(arm, region)| {
                let list = &function.lists[region.instructions];
                let is_inert = |value: Value| {
                    matches!(function[value].op.effect(), Effect::Pure | Effect::Lanewise | Effect::Terminator)
                };
                let position = list.iter().rposition(|&value| !is_inert(value))?;
                (function[list[position]].op == Op::Store).then_some((arm, position, list[position]))
            })
            .collect::<Option<_>>()?;
        let &[(_, _, first), _, ..] = &stores[..] else { return None };
        // Two arms can share only a pointer that is made before them.
        let &[pointer, value] = function.operands(first) else { return None };
        let ty = function[value].ty;
        if stores.len() != self.exits[label]
            || stores.iter().any(|store| function.operands(store.2)[0] != pointer)
            || !matches!(self.types[ty], Type::Scalar(_) | Type::Vector(..))
        {
            return None;
        }
        let function = &mut *self.function;
        let regions = function.controls[label].regions;
        for (arm, position, store) in stores {
            let list = function.regions[regions][arm].instructions;
            let exit = function.terminator(function.regions[regions][arm]);
            function[exit].operands = extended(function, function[exit].operands, function.operands(store)[1]);
            function.lists[list][position..].rotate_left(1);
            function.regions[regions][arm].instructions = list.truncated(list.len() - 1);
        }
        let result = function.instructions.push(Instruction { op: Op::Result, ty, ..function[Value::ABSENT] });
        function.controls[label].results = extended(function, function.controls[label].results, result);
        let operands = function.lists.add(&[pointer, result]);
        Some(function.instructions.push(Instruction { ty: TypeId::VOID, operands, ..function[first] }))
    }
}

fn extended(function: &mut Function, list: List<Value>, value: Value) -> List<Value> {
    let values = Values::from_slice(&function.lists[list]);
    function.lists.collect(values.into_iter().chain([value]))
}
