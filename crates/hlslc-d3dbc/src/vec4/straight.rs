//! Suggests a lane for each slot, so that few operands need a swizzle.

use hlslc_base::IndexVec;

use super::coalesce::Clusters;
use super::instruction::{Bank, Bundle, Instruction};
use super::{Code, Temporary, Usage};

type Lanes = IndexVec<Temporary, Option<u8>>;

struct Suggestions<'a> {
    clusters: &'a Clusters,
    lanes: Lanes,
}

impl Code {
    /// Returns the lanes that instructions demand, and those together with the ones that merely save a swizzle. These pass
    /// forwards from fixed registers and vector operands, and then backwards.
    pub(super) fn straight_lanes(&self, clusters: &Clusters) -> (Lanes, Lanes) {
        let mut suggestions = Suggestions { clusters, lanes: IndexVec::filled(None, self.halves.len()) };
        for instruction in &self.instructions {
            let traits = (self.traits)(instruction.opcode.token);
            if traits.writes_in_order {
                suggestions.in_order(instruction, Usage::Written);
            }
            if traits.reads_in_order {
                suggestions.in_order(instruction, Usage::Vector);
            }
        }
        let pins = suggestions.lanes.clone();
        let instructions = if self.straight_lanes_within > 0 { &self.instructions[..] } else { &[] };
        for instruction in instructions {
            suggestions.in_order(instruction, Usage::Vector);
            aligned(instruction).for_each(|[target, source]| suggestions.pass(source, target));
        }
        for instruction in instructions.iter().rev() {
            aligned(instruction).for_each(|[target, source]| suggestions.pass(target, source));
        }
        for instruction in instructions {
            aligned(instruction).for_each(|[target, source]| suggestions.pass(source, target));
            suggestions.in_order(instruction, Usage::Written);
        }
        (pins, suggestions.lanes)
    }
}

/// The target, with each source that had best be in the same lanes.
fn aligned(instruction: &Instruction) -> impl Iterator<Item = [&Bundle; 2]> {
    let sources = instruction.operands.iter().filter(|each| each.usage == Usage::PerLane && each.is_varied());
    sources.map(|source| [&instruction.operands[0], source])
}

impl Suggestions<'_> {
    fn in_order(&mut self, instruction: &Instruction, usage: Usage) {
        for operand in instruction.operands.iter().filter(|each| each.usage == usage && each.is_varied()) {
            operand.temporaries().zip(0..).for_each(|(temporary, lane)| self.suggest(temporary, Some(lane)));
        }
    }

    fn pass(&mut self, from: &Bundle, to: &Bundle) {
        for (&lane, temporary) in from.lanes().iter().zip(to.temporaries()) {
            let lane = match from.bank {
                Bank::Temporaries => self.lanes[self.clusters.slot(Temporary::new(lane as usize))],
                Bank::Fixed(_) => Some(lane as u8),
                Bank::Immediates => None,
            };
            self.suggest(temporary, lane);
        }
    }

    /// No two slots of a cluster get the same lane.
    fn suggest(&mut self, temporary: Temporary, lane: Option<u8>) {
        let (slot, siblings) = (self.clusters.slot(temporary), &self.clusters.slots[self.clusters.cluster(temporary)]);
        if self.lanes[slot].is_none() && siblings.iter().all(|&sibling| self.lanes[sibling] != lane) {
            self.lanes[slot] = lane;
        }
    }
}
