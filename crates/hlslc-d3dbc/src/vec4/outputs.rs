//! Lets an instruction write an output itself, where its results are only moved there.

use hlslc_base::{HashMap, IndexVec};

use super::{Code, Modifiers, Operand, Place, Role, Temporary, Usage};

impl Code {
    pub(super) fn write_outputs_directly(&mut self) {
        let mut reads = IndexVec::<Temporary, u32>::filled(0, self.temporaries.len());
        let operands = self.instructions.iter().flat_map(|instruction| &instruction.operands);
        operands.flat_map(Operand::reads).for_each(|temporary| reads[temporary] += 1);
        // Going back through a straight run: the move that takes each temporary, and the nearest write of each output.
        let mut moves = HashMap::<Temporary, (usize, Place)>::default();
        let mut next_writes = HashMap::<Place, usize>::default();
        for position in (0..self.instructions.len()).rev() {
            let instruction = &self.instructions[position];
            if instruction.role != Role::Computes {
                moves.clear();
                continue;
            }
            let Some(written) = instruction.operands.iter().position(|operand| operand.usage == Usage::Written) else {
                continue;
            };
            let places = instruction.operands[written].places.clone();
            let onward = |place: &Place| {
                moves.get(&place.temporary()?).copied().filter(|(at, output)| next_writes.get(output) == Some(at))
            };
            let targets: Option<Vec<(usize, Place)>> = places.iter().map(onward).collect();
            let targets = targets
                .filter(|_| instruction.operands[written].writes().all(|each| self.temporaries[each].half.is_none()));
            if let Some(targets) = targets.filter(|all| all.iter().all(|&(_, output)| self.can_share(all[0].1, output)))
            {
                for (lane, (at, output)) in targets.into_iter().enumerate() {
                    self.instructions[position].operands[written].places[lane] = output;
                    let moved = self.instructions[at].operands[0].places.iter().position(|&place| place == output);
                    self.instructions[at]
                        .operands
                        .iter_mut()
                        .for_each(|operand| _ = moved.map(|lane| operand.places.remove(lane)));
                }
            }
            let instruction = &self.instructions[position];
            let is_plain_move =
                instruction.opcode == self.move_opcode && instruction.operands[1].modifiers == Modifiers::default();
            for (lane, &place) in instruction.operands[written].places.iter().enumerate() {
                if matches!(place, Place::Fixed(register, _) if register.indices().len() <= 1) {
                    next_writes.insert(place, position);
                    let source = is_plain_move.then(|| instruction.operands[1].places[lane].temporary()).flatten();
                    moves.extend(source.filter(|&source| reads[source] == 1).map(|source| (source, (position, place))));
                }
            }
        }
        self.instructions.retain(|instruction| instruction.operands.iter().all(|operand| !operand.places.is_empty()));
    }
}
