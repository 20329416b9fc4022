//! Runs the passes, and then turns lists of lanes into write masks and swizzles.

use hlslc_base::{IndexVec, Span};
use smallvec::SmallVec;

use super::allocate::Home;
use super::groups::Groups;
use super::instruction::{Bank, Bundle};
use super::merge::Partners;
use super::{Code, Modifiers, Opcode, Register, Role, Temporary, Usage};

pub(crate) struct Program {
    pub instructions: Vec<Finished>,
    pub temporary_count: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Finished {
    pub opcode: Opcode,
    pub span: Span,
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
        let mut groups = Groups::of(&self);
        self.merge(&mut groups, Partners::SameFamily);
        self.restore_order();
        self.form_dots(&mut groups);
        self.write_outputs_directly();
        self.merge(&mut groups, Partners::Any);
        self.restore_order();
        self.relieve_pressure();
        let (homes, temporary_count) = self.allocate(self.coalesce(&groups));
        let program = Program { instructions: Vec::with_capacity(self.instructions.len()), temporary_count };
        let mut finisher = Finisher { code: &self, homes, program, spare: None };
        for instruction in &self.instructions {
            match instruction.role {
                Role::Copies => finisher.copies(instruction),
                _ => finisher.instruction(instruction.opcode, instruction.span, &instruction.operands),
            }
        }
        finisher.program
    }
}

pub(super) struct Finisher<'a> {
    pub code: &'a Code,
    pub homes: IndexVec<Temporary, Home>,
    pub program: Program,
    pub spare: Option<Temporary>,
}

/// A target and its source.
pub(super) type Move = [Bundle; 2];

impl Finisher<'_> {
    pub(super) fn instruction(&mut self, opcode: Opcode, span: Span, operands: &[Bundle]) {
        let needed: Move;
        let mut operands = operands;
        if let [target, source] = operands
            && opcode == self.code.move_opcode
            && source.usage == Usage::PerLane
        {
            let lanes = (0..target.lanes().len()).filter(|&lane| !self.is_idle(target, source, lane));
            needed = [target.picked(lanes.clone()), source.picked(lanes)];
            operands = &needed;
            if needed[0].lanes().is_empty() {
                return;
            }
        }
        let written = operands.iter().find(|operand| operand.usage == Usage::Written);
        let targets: SmallVec<[u8; 4]> = written.into_iter().flat_map(|operand| self.lanes(operand)).collect();
        let operands = operands.iter().map(|operand| self.operand(operand, &targets)).collect();
        self.program.instructions.push(Finished { opcode, span, operands });
    }

    pub(super) fn is_idle(&self, target: &Bundle, source: &Bundle, lane: usize) -> bool {
        let home = self.home(target, lane);
        home.is_some() && home == self.home(source, lane) && source.modifiers == Modifiers::default()
    }

    pub(super) fn home(&self, operand: &Bundle, lane: usize) -> Option<Home> {
        operand.temporaries().nth(lane).map(|temporary| self.homes[temporary])
    }

    fn operand(&self, operand: &Bundle, targets: &[u8]) -> FinishedOperand {
        let (mut location, lanes) = (self.locate(operand), self.lanes(operand));
        let (mut mask, mut swizzle) = (0, [lanes[0]; 4]);
        for (index, lane) in lanes.into_iter().enumerate() {
            let position = match operand.usage {
                Usage::Written => lane.into(),
                Usage::PerLane => targets[index].into(),
                _ => index,
            };
            mask |= 1 << position;
            swizzle[position] = lane;
            if let Location::Immediate(values) = &mut location {
                values[position] = operand.lanes()[index];
            }
        }
        FinishedOperand { usage: operand.usage, location, mask, swizzle, modifiers: operand.modifiers }
    }

    fn lanes(&self, operand: &Bundle) -> SmallVec<[u8; 4]> {
        match operand.bank {
            Bank::Temporaries => operand.temporaries().map(|temporary| self.homes[temporary].lane).collect(),
            Bank::Fixed(_) => operand.lanes().iter().map(|&lane| lane as u8).collect(),
            Bank::Immediates => SmallVec::from_elem(0, operand.lanes().len()),
        }
    }

    fn locate(&self, operand: &Bundle) -> Location {
        let first = operand.lanes()[0];
        match operand.bank {
            Bank::Temporaries => Location::Temporary(self.homes[Temporary::new(first as usize)].register),
            Bank::Fixed(id) => {
                let register = self.code.registers[id];
                let address = |each: Temporary| (self.homes[each].register, self.homes[each].lane);
                Location::Fixed(register, register.indices.map(|index| index.relative.map(address)))
            }
            Bank::Immediates => Location::Immediate([first; 4]),
        }
    }
}
