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
    /// The lanes that instructions demand. No two temporaries of a group get the same one.
    pub(super) fn pin_lanes(&self, clusters: &Clusters) -> Lanes {
        let mut pins = Suggestions { clusters, lanes: IndexVec::filled(None, self.halves.len()) };
        for instruction in self.instructions.iter().filter(|each| (self.traits)(each.opcode.token).writes_in_order) {
            pins.in_order(instruction, Usage::Written);
        }
        for instruction in &self.instructions {
            if self.straight_lanes_within > 0 || (self.traits)(instruction.opcode.token).reads_in_order {
                pins.in_order(instruction, Usage::Vector);
            }
        }
        pins.lanes
    }

    /// Those, and the lanes that merely save a swizzle. These pass forwards, and then backwards.
    pub(super) fn straight_lanes(&self, clusters: &Clusters) -> Lanes {
        let mut suggestions = Suggestions { clusters, lanes: clusters.pins.clone() };
        let instructions = if self.straight_lanes_within > 0 { &self.instructions[..] } else { &[] };
        for instruction in instructions {
            aligned(instruction).for_each(|[target, source]| suggestions.pass(source, target));
        }
        for instruction in instructions.iter().rev() {
            aligned(instruction).for_each(|[target, source]| suggestions.pass(target, source));
        }
        for instruction in instructions {
            aligned(instruction).for_each(|[target, source]| suggestions.pass(source, target));
            suggestions.in_order(instruction, Usage::Written);
        }
        suggestions.lanes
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
