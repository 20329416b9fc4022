//! Suggests a lane for each temporary, so that few operands need a swizzle.

use hlslc_base::IndexVec;

use super::{Code, Instruction, Operand, Place, Temporary, Usage};

type Suggestions = IndexVec<Temporary, Option<u8>>;

impl Code {
    /// Lanes pass forwards from fixed registers and vector operands, and then backwards.
    pub(super) fn straight_lanes(&self) -> Suggestions {
        let mut lanes = IndexVec::filled(None, self.temporaries.len());
        let instructions = self.instructions.iter().filter(|_| self.straight_lanes_within > 0);
        for instruction in instructions.clone() {
            for operand in
                instruction.operands.iter().filter(|operand| operand.usage == Usage::Vector && is_varied(operand))
            {
                operand.places.iter().zip(0..).for_each(|(&place, lane)| suggest(&mut lanes, place, Some(lane)));
            }
            aligned(instruction).for_each(|(target, source)| pass(&mut lanes, source, target));
        }
        for instruction in instructions.clone().rev() {
            aligned(instruction).for_each(|(target, source)| pass(&mut lanes, target, source));
        }
        for instruction in instructions {
            let written =
                instruction.operands.iter().filter(|operand| operand.usage == Usage::Written && is_varied(operand));
            aligned(instruction).for_each(|(target, source)| pass(&mut lanes, source, target));
            written
                .flat_map(|operand| operand.places.iter().zip(0..))
                .for_each(|(&place, lane)| suggest(&mut lanes, place, Some(lane)));
        }
        lanes
    }
}

/// One lane can be read for all positions, wherever it is.
fn is_varied(operand: &Operand) -> bool {
    operand.places.iter().any(|&place| place != operand.places[0])
}

/// The targets and the sources that had best be in the same lane.
fn aligned(instruction: &Instruction) -> impl Iterator<Item = (Place, Place)> {
    let sources = instruction.operands.iter().filter(|operand| operand.usage == Usage::PerLane && is_varied(operand));
    sources.flat_map(|source| instruction.operands[0].places.iter().copied().zip(source.places.iter().copied()))
}

fn pass(lanes: &mut Suggestions, from: Place, to: Place) {
    let lane = match from {
        Place::Temporary(temporary) => lanes[temporary],
        Place::Fixed(_, lane) => Some(lane),
        Place::Immediate(_) => None,
    };
    suggest(lanes, to, lane);
}

fn suggest(lanes: &mut Suggestions, place: Place, lane: Option<u8>) {
    if let Place::Temporary(temporary) = place {
        lanes[temporary] = lanes[temporary].or(lane);
    }
}
