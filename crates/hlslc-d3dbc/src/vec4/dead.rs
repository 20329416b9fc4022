//! Drops the lanes that nothing reads. A format can so offer a value in several forms, and pay only for those in use.

use hlslc_base::IndexVec;
use smallvec::SmallVec;

use super::instruction::Bank;
use super::{Code, Temporary};

impl Code {
    pub(super) fn drop_dead_lanes(&mut self) {
        let mut is_read = IndexVec::<Temporary, bool>::filled(false, self.halves.len());
        for instruction in self.instructions.iter_mut().rev() {
            let result = instruction.result().map(|index| instruction.operands[index]);
            if let Some(result) = result.filter(|result| result.bank == Bank::Temporaries) {
                let live: SmallVec<[usize; 4]> =
                    result.temporaries().enumerate().filter(|&(_, each)| is_read[each]).map(|(at, _)| at).collect();
                if live.is_empty() {
                    instruction.operands.clear();
                } else if live.len() < result.lanes().len() {
                    instruction.pick_lanes(&live);
                }
            }
            instruction.each_read(&self.registers, |temporary| is_read[temporary] = true);
        }
        self.drop_emptied();
    }

    /// A pass deletes an instruction that computes by clearing its operands.
    pub(super) fn drop_emptied(&mut self) {
        self.instructions.retain(|each| each.role != super::Role::Computes || !each.operands.is_empty());
    }
}
