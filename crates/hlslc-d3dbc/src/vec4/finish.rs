//! Turns lists of lanes into write masks and swizzles, and simultaneous copies into moves.

use hlslc_base::IndexVec;
use smallvec::SmallVec;

use super::allocate::Home;
use super::{Code, Modifiers, Opcode, Operand, Place, Register, Role, Temporary, Usage};

pub(crate) struct Program {
    pub instructions: Vec<Finished>,
    pub temporary_count: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Finished {
    pub opcode: Opcode,
    pub operands: SmallVec<[FinishedOperand; 4]>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct FinishedOperand {
    pub usage: Usage,
    pub location: Location,
    /// The lanes that are written, or the positions of `swizzle` that matter.
    pub mask: u8,
    pub swizzle: [u8; 4],
    pub modifiers: Modifiers,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Location {
    Temporary(u32),
    /// With the register and lane that each index adds.
    Fixed(Register, [Option<(u32, u8)>; 3]),
    /// Already in the order of the swizzle.
    Immediate([u32; 4]),
}

impl FinishedOperand {
    /// The lanes of its register that a source reads.
    pub(crate) fn lanes_read(&self) -> u8 {
        (0..4)
            .filter(|position| self.mask >> position & 1 != 0)
            .fold(0, |lanes, position| lanes | 1 << self.swizzle[position])
    }

    pub(crate) fn swizzle_bits(&self) -> u32 {
        self.swizzle.iter().rev().fold(0, |bits, &lane| bits << 2 | u32::from(lane))
    }
}

impl Code {
    pub(crate) fn finish(mut self) -> Program {
        self.drop_dead_lanes();
        self.write_outputs_directly();
        let (homes, temporary_count) = self.allocate();
        let mut finisher = Finisher {
            homes,
            move_opcode: self.move_opcode,
            program: Program { instructions: Vec::new(), temporary_count },
            spare: None,
        };
        for instruction in &self.instructions {
            match instruction.role {
                Role::Copies => finisher.copies(&instruction.operands),
                _ if instruction.opcode.token == Code::NOTHING => {}
                _ => finisher.instruction(instruction.opcode, &instruction.operands),
            }
        }
        finisher.program
    }

    /// The token of an instruction that is there only to shape lifetimes.
    pub(super) const NOTHING: u32 = u32::MAX;
}

struct Finisher {
    homes: IndexVec<Temporary, Home>,
    move_opcode: Opcode,
    program: Program,
    /// A lane that nothing else uses, for breaking a cycle of copies.
    spare: Option<Temporary>,
}

impl Finisher {
    fn instruction(&mut self, opcode: Opcode, operands: &[Operand]) {
        let written = operands.iter().find(|operand| operand.usage == Usage::Written);
        let targets: SmallVec<[u8; 4]> =
            written.into_iter().flat_map(|operand| &operand.places).map(|&place| self.locate(place).1).collect();
        let operands: SmallVec<[FinishedOperand; 4]> =
            operands.iter().map(|operand| self.operand(operand, &targets)).collect();
        let is_idle = opcode == self.move_opcode
            && operands[0].location == operands[1].location
            && operands[1].modifiers == Modifiers::default()
            && targets.iter().all(|&lane| operands[1].swizzle[usize::from(lane)] == lane);
        if !is_idle {
            self.program.instructions.push(Finished { opcode, operands });
        }
    }

    fn operand(&self, operand: &Operand, targets: &[u8]) -> FinishedOperand {
        let (mut location, first) = self.locate(operand.places[0]);
        let (mut mask, mut swizzle) = (0, [first; 4]);
        for (index, &place) in operand.places.iter().enumerate() {
            let position = match operand.usage {
                Usage::Written => self.locate(place).1.into(),
                Usage::PerLane => targets[index].into(),
                _ => index,
            };
            mask |= 1 << position;
            swizzle[position] = self.locate(place).1;
            if let (Location::Immediate(values), Place::Immediate(bits)) = (&mut location, place) {
                values[position] = bits;
            }
        }
        FinishedOperand { usage: operand.usage, location, mask, swizzle, modifiers: operand.modifiers }
    }

    fn locate(&self, place: Place) -> (Location, u8) {
        match place {
            Place::Temporary(temporary) => {
                (Location::Temporary(self.homes[temporary].register), self.homes[temporary].lane)
            }
            Place::Fixed(register, lane) => {
                let address = register
                    .indices
                    .map(|index| index.relative.map(|each| (self.homes[each].register, self.homes[each].lane)));
                (Location::Fixed(register, address), lane)
            }
            Place::Immediate(bits) => (Location::Immediate([bits; 4]), 0),
        }
    }

    /// Emits each copy once nothing still needs its target's old value.
    fn copies(&mut self, operands: &[Operand]) {
        let mut pending: Vec<[Operand; 2]> =
            operands.chunks_exact(2).map(|pair| [pair[0].clone(), pair[1].clone()]).collect();
        while !pending.is_empty() {
            let home = |operand: &Operand| operand.places[0].temporary().map(|temporary| self.homes[temporary]);
            let is_clear = |index: usize| {
                pending
                    .iter()
                    .enumerate()
                    .all(|(other, copy)| other == index || home(&copy[1]) != home(&pending[index][0]))
            };
            let clear: Vec<usize> = (0..pending.len()).filter(|&index| is_clear(index)).collect();
            if clear.is_empty() {
                self.break_cycle(&mut pending);
                continue;
            }
            let mut moves: Vec<[Operand; 2]> = Vec::new();
            for copy in clear.into_iter().rev().map(|index| pending.remove(index)) {
                match moves
                    .iter_mut()
                    .find(|other| self.is_sibling(&other[0], &copy[0]) && self.is_sibling(&other[1], &copy[1]))
                {
                    Some(other) => {
                        other.iter_mut().zip(copy).for_each(|(operand, lane)| operand.places.extend(lane.places))
                    }
                    None => moves.push(copy),
                }
            }
            moves.iter().for_each(|pair| self.instruction(self.move_opcode, pair));
        }
    }

    /// Moves one source that another copy would overwrite out of the way.
    fn break_cycle(&mut self, pending: &mut [[Operand; 2]]) {
        let spare = *self.spare.get_or_insert_with(|| {
            self.program.temporary_count += 1;
            self.homes.push(Home { register: self.program.temporary_count - 1, lane: 0 })
        });
        let saved = Operand::one(Usage::PerLane, Place::Temporary(spare).into());
        let source = std::mem::replace(&mut pending[0][1], saved.clone());
        self.instruction(self.move_opcode, &[Operand { usage: Usage::Written, ..saved }, source]);
    }

    fn is_sibling(&self, a: &Operand, b: &Operand) -> bool {
        let locations = (self.locate(a.places[0]).0, self.locate(b.places[0]).0);
        a.modifiers == b.modifiers
            && (locations.0 == locations.1 || matches!(locations, (Location::Immediate(_), Location::Immediate(_))))
    }
}
