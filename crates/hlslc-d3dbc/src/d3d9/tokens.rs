//! The numbers of the token format, and the encoding of an instruction. The format has no immediates, so literals
//! get constant registers here.

use std::collections::BTreeSet;

use smallvec::SmallVec;

use crate::vec4::{Finished, FinishedOperand, Location, Modifiers, Usage};

#[rustfmt::skip]
pub(super) mod opcode {
    macro_rules! opcodes { ($($name:ident $number:literal)*) => { $(pub(crate) const $name: u32 = $number;)* }; }
    opcodes! {
        MOV 1 ADD 2 MAD 4 MUL 5 RCP 6 RSQ 7 DP3 8 DP4 9 MIN 10 MAX 11 SLT 12 SGE 13 EXP 14 LOG 15 FRC 19 DCL 31 REP 38
        ENDREP 39 IFC 41 ELSE 42 ENDIF 43 BREAKC 45 DEFI 48 TEXLD 66 DEF 81 CMP 88 DSX 91 DSY 92 TEXLDL 95
    }
}

pub(super) mod file {
    pub(crate) const TEMPORARY: u8 = 0;
    pub(crate) const INPUT: u8 = 1;
    pub(crate) const CONSTANT: u8 = 2;
    pub(crate) const OUTPUT: u8 = 6;
    pub(crate) const INTEGER: u8 = 7;
    pub(crate) const COLOR_OUTPUT: u8 = 8;
    pub(crate) const SAMPLER: u8 = 10;
}

/// The most times that `rep` can run, and so that any loop does.
const MAX_ITERATIONS: u32 = 255;
const PARAMETER: u32 = 1 << 31;
const IDENTITY: u32 = 0b11_10_01_00;

fn register(file: u8, index: u32) -> u32 {
    PARAMETER | u32::from(file & 7) << 28 | u32::from(file & 0x18) << 8 | index
}

fn push(words: &mut Vec<u32>, token: u32, parameters: &[u32]) {
    words.push(token | (parameters.len() as u32) << 24);
    words.extend(parameters);
}

pub(super) fn declare(words: &mut Vec<u32>, usage: u32, file: u8, index: u32, mask: u32) {
    push(words, opcode::DCL, &[PARAMETER | usage, register(file, index) | mask << 16]);
}

/// An operand once it has a register.
#[derive(Clone, Copy)]
struct Placed {
    file: u8,
    index: u32,
    swizzle: u32,
}

pub(super) struct Encoder {
    pub words: Vec<u32>,
    pub temporary_count: u32,
    /// The first register beyond the program's own.
    first_scratch: u32,
    taken_rows: BTreeSet<u32>,
    literals: Vec<(u32, SmallVec<[u32; 4]>)>,
    has_loops: bool,
}

impl Encoder {
    pub(super) fn new(taken_rows: BTreeSet<u32>, temporary_count: u32) -> Self {
        Self {
            words: Vec::new(),
            temporary_count,
            first_scratch: temporary_count,
            taken_rows,
            literals: Vec::new(),
            has_loops: false,
        }
    }

    pub(super) fn instruction(&mut self, instruction: &Finished) {
        self.has_loops |= instruction.opcode.token == opcode::REP;
        let mut parameters = SmallVec::<[u32; 4]>::new();
        let mut read = SmallVec::<[Placed; 3]>::new();
        for operand in &instruction.operands {
            let mut placed = self.place(operand);
            if operand.usage == Usage::Written {
                parameters.push(
                    register(placed.file, placed.index)
                        | u32::from(operand.mask) << 16
                        | u32::from(instruction.opcode.saturate) << 20,
                );
                continue;
            }
            // An instruction reads at most one constant register, and one input.
            if matches!(placed.file, file::CONSTANT | file::INPUT)
                && read.iter().any(|other| other.file == placed.file && other.index != placed.index)
            {
                placed = self.copy_to_scratch(placed, read.len() as u32 - 1);
            }
            read.push(placed);
            let modifier = match operand.modifiers {
                Modifiers { absolute: true, negate } => 11 + u32::from(negate),
                Modifiers { negate, .. } => negate.into(),
            };
            parameters.push(register(placed.file, placed.index) | placed.swizzle << 16 | modifier << 24);
        }
        push(&mut self.words, instruction.opcode.token, &parameters);
    }

    fn place(&mut self, operand: &FinishedOperand) -> Placed {
        let swizzle = if operand.usage == Usage::Object { IDENTITY } else { operand.swizzle_bits() };
        match operand.location {
            Location::Temporary(index) => Placed { file: file::TEMPORARY, index, swizzle },
            Location::Fixed(register, _) => Placed { file: register.file, index: register.index().offset, swizzle },
            Location::Immediate(values) => self.literal(values),
        }
    }

    fn literal(&mut self, values: [u32; 4]) -> Placed {
        let extended = |row: &SmallVec<[u32; 4]>| {
            let mut row = row.clone();
            for value in values {
                row.extend(Some(value).filter(|value| !row.contains(value)));
            }
            row
        };
        let position = self.literals.iter().position(|(_, row)| extended(row).len() <= 4).unwrap_or_else(|| {
            let index = (0..).find(|index| !self.taken_rows.contains(index)).unwrap_or_default();
            self.taken_rows.insert(index);
            self.literals.push((index, SmallVec::new()));
            self.literals.len() - 1
        });
        let (index, row) = &mut self.literals[position];
        *row = extended(row);
        let lane = |value: &u32| row.iter().position(|each| each == value).unwrap_or(0) as u32;
        Placed {
            file: file::CONSTANT,
            index: *index,
            swizzle: values.iter().rev().fold(0, |bits, value| bits << 2 | lane(value)),
        }
    }

    fn copy_to_scratch(&mut self, source: Placed, slot: u32) -> Placed {
        let index = self.first_scratch + slot;
        self.temporary_count = self.temporary_count.max(index + 1);
        let parameters =
            [register(file::TEMPORARY, index) | 15 << 16, register(source.file, source.index) | source.swizzle << 16];
        push(&mut self.words, opcode::MOV, &parameters);
        Placed { file: file::TEMPORARY, index, swizzle: IDENTITY }
    }

    pub(super) fn constant_count(&self) -> u32 {
        self.taken_rows.last().map_or(0, |last| last + 1)
    }

    pub(super) fn literal_definitions(&self) -> Vec<u32> {
        let mut words = Vec::new();
        for (index, row) in &self.literals {
            let value = |lane: usize| row.get(lane).copied().unwrap_or(0);
            push(
                &mut words,
                opcode::DEF,
                &[register(file::CONSTANT, *index) | 15 << 16, value(0), value(1), value(2), value(3)],
            );
        }
        if self.has_loops {
            push(&mut words, opcode::DEFI, &[register(file::INTEGER, 0) | 15 << 16, MAX_ITERATIONS, 0, 0, 0]);
        }
        words
    }
}
