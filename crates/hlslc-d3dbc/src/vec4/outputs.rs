//! Lets an instruction write an output itself, where its results are only moved there.

use hlslc_base::{HashMap, IndexVec};
use smallvec::SmallVec;

use super::groups::LANES;
use super::instruction::{Bank, Bundle, Instruction};
use super::{Code, Role, Temporary, Usage};

/// The positions of the moves that take each temporary to an output.
type Moves = HashMap<Temporary, SmallVec<[usize; 4]>>;

impl Code {
    /// Runs while each move to an output still has one lane.
    pub(super) fn write_outputs_directly(&mut self) {
        let mut reads = IndexVec::<Temporary, usize>::filled(0, self.halves.len());
        let mut writes = HashMap::<(Bank, u32), u32>::default();
        let (mut moves, mut may_write_early) = (Moves::default(), !self.consumes_outputs);
        for (position, instruction) in self.instructions.iter().enumerate() {
            instruction.each_read(&self.registers, |temporary| reads[temporary] += 1);
            let Some(target) = instruction.operands.first().filter(|first| first.usage == Usage::Written) else {
                continue;
            };
            // An array of the shader's own has two indices.
            let Some(register) = target.register(&self.registers).filter(|each| each.indices().len() <= 1) else {
                continue;
            };
            target.lanes().iter().for_each(|&lane| *writes.entry((target.bank, lane)).or_default() += 1);
            if register.addresses().next().is_some() {
                may_write_early = false;
            } else if instruction.role == Role::Computes && target.lanes().len() == 1 && self.is_plain_move(instruction)
            {
                instruction.operands[1].temporaries().for_each(|each| moves.entry(each).or_default().push(position));
            }
        }
        for position in 0..if moves.is_empty() { 0 } else { self.instructions.len() } {
            let instruction = &self.instructions[position];
            let Some(result) = instruction.result() else { continue };
            let is_outside_loops = |each: &Instruction| self.blocks[each.block].outermost_loop.is_none();
            let can_replace = |&at: &usize| {
                let (onward, target) = (&self.instructions[at], self.instructions[at].operands[0]);
                onward.segment == instruction.segment
                    || may_write_early
                        && writes[&(target.bank, target.lanes()[0])] == 1
                        && is_outside_loops(onward)
                        && is_outside_loops(instruction)
            };
            // The lane of the result that each move takes.
            let mut taken = SmallVec::<[(usize, usize); 4]>::new();
            let is_only_moved = instruction.operands[result].temporaries().enumerate().all(|(lane, temporary)| {
                let onward = moves.get(&temporary).map_or(&[][..], |all| all);
                taken.extend(onward.iter().map(|&at| (lane, at)));
                onward.len() == reads[temporary] && self.halves[temporary].is_none() && onward.iter().all(can_replace)
            });
            if is_only_moved && !taken.is_empty() {
                self.redirect(position, result, &taken);
            }
        }
        self.drop_emptied();
    }

    fn redirect(&mut self, position: usize, result: usize, taken: &[(usize, usize)]) {
        let targets: SmallVec<[Bundle; 4]> = taken.iter().map(|&(_, at)| self.instructions[at].operands[0]).collect();
        let (instruction, first) = (&mut self.instructions[position], targets[0]);
        let width = instruction.operands[result].lanes().len();
        let is_dot = width == 1 && instruction.operands[result + 1..].iter().all(|each| each.usage == Usage::Vector);
        let is_new_lane = |index: usize| !targets[..index].contains(&targets[index]);
        let fits = targets.len() <= LANES
            && (0..targets.len()).all(|index| targets[index].bank == first.bank && is_new_lane(index))
            && (targets.len() == width || instruction.is_lanewise() || is_dot);
        if fits {
            instruction.pick_lanes(&taken.iter().map(|&(lane, _)| lane).collect::<SmallVec<[usize; 4]>>());
            let lanes = targets.iter().map(|target| target.lanes()[0]);
            instruction.operands[result] = Bundle::new(Usage::Written, first.modifiers, first.bank, lanes);
            taken.iter().for_each(|&(_, at)| self.instructions[at].operands.clear());
        }
    }
}
