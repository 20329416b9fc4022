//! Removing stores that nothing can observe. The sweep deals with variables that are never read.

use hlslc_base::{HashSet, List};
use hlslc_ir::{Effect, Function, Op, Region, Value};

/// Returns whether any went, which leaves dead code. Unless `is_whole_program`, other code may read the globals.
pub(crate) fn remove(function: &mut Function, is_whole_program: bool) -> bool {
    if !function.may_have(Op::Store) {
        return false;
    }
    let mut read_globals = HashSet::default();
    function.walk(function.body, &mut |value| {
        let op = function[value].op;
        if matches!(op.effect(), Effect::Reads | Effect::Writes) && op != Op::Store {
            read_globals.extend(
                function
                    .operands(value)
                    .iter()
                    .map(|&each| function.root_of(each))
                    .filter(|&root| function[root].op == Op::Global),
            );
        }
    });
    let mut remover = Remover { function, read_globals: is_whole_program.then_some(read_globals), has_changed: false };
    remover.function.body.instructions = remover.region(remover.function.body);
    remover.has_changed
}

struct Remover<'a> {
    function: &'a mut Function,
    /// `None` if any may be read.
    read_globals: Option<HashSet<Value>>,
    has_changed: bool,
}

impl Remover<'_> {
    fn region(&mut self, region: Region) -> List<Value> {
        // The pointers that are stored to further on, before anything could read them.
        let mut overwritten = HashSet::default();
        let mut dead = Vec::new();
        for position in (0..region.instructions.len()).rev() {
            let value = self.function.lists[region.instructions][position];
            let instruction = self.function[value];
            match (instruction.op, instruction.op.effect()) {
                (Op::Store, _) => {
                    let pointer = self.function.operands(value)[0];
                    let root = self.function.root_of(pointer);
                    let is_unread = self.function[root].op == Op::Global
                        && self.read_globals.as_ref().is_some_and(|read| !read.contains(&root));
                    if is_unread || self.function[root].op != Op::Contents && !overwritten.insert(pointer) {
                        dead.push(value);
                    }
                }
                (Op::Load, _)
                    if matches!(
                        self.function[self.function.root_of(self.function.operands(value)[0])].op,
                        Op::Contents
                    ) => {}
                (_, Effect::Pure | Effect::Lanewise | Effect::Derivative) => {}
                (_, effect) => {
                    overwritten = HashSet::default();
                    let regions = if effect == Effect::Control {
                        self.function.controls[instruction.label()].regions
                    } else {
                        List::EMPTY
                    };
                    for index in 0..regions.len() {
                        self.function.regions[regions][index].instructions =
                            self.region(self.function.regions[regions][index]);
                    }
                }
            }
        }
        if dead.is_empty() {
            return region.instructions;
        }
        self.has_changed = true;
        let list = self.function.lists[region.instructions].iter().copied();
        let kept: Vec<Value> = list.filter(|value| dead.pop_if(|next| next == value).is_none()).collect();
        self.function.lists.add(&kept)
    }
}
