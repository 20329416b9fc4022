//! Minimum precision. Only inputs and outputs have it: all else is computed with 32 bits, as the types allow.
//!
//! Each operand must repeat the precision that its register is declared with, and only a move or an instruction on
//! floats converts it on the way. Any other goes through a temporary. So does an operand that spans lanes which are
//! declared differently, as Wine's translator cannot take a system value together with its neighbours.

use hlslc_base::{HashMap, Stage};
use hlslc_interface::{SignatureKind, SystemValue};

use super::signatures::{Row, Signatures, special_file};
use super::tokens::file;
use super::tokens::opcode::{EVAL_CENTROID, EVAL_SNAPPED, Kind, MOV, OPCODE_BITS, describe};
use crate::vec4::{Finished, FinishedOperand, Location, Modifiers, Program, Usage};

const FIRST_INTEGER: u32 = 4;

/// A lane's precision, and its system value if it has neighbours.
type Form = (u32, Option<SystemValue>);

/// By file, register and lane, for those that are not plain.
pub(super) struct Precisions(HashMap<(u8, u32, u8), Form>);

impl Precisions {
    pub(super) fn new(signatures: &Signatures<'_>, stage: Stage, is_fork: bool) -> Self {
        let mut lanes = HashMap::default();
        for row in &signatures.rows {
            let is_shared =
                |other: &Row<'_>| (other.kind, other.register) == (row.kind, row.register) && other.id != row.id;
            let value = Some(row.element.system_value).filter(|&value| {
                value != SystemValue::Arbitrary && row.register.is_some() && signatures.rows.iter().any(is_shared)
            });
            let form = (row.precision(), value);
            if form == Form::default() {
                continue;
            }
            let own = special_file(row.element).filter(|_| row.register.is_none());
            let files: &[u8] = match row.kind {
                _ if own.is_some() => own.as_slice(),
                SignatureKind::Input => &[file::INPUT, file::INPUT_POINT],
                SignatureKind::Output if is_fork => &[file::OUTPUT_POINT],
                SignatureKind::Output => &[file::OUTPUT],
                _ if is_fork => &[file::OUTPUT],
                _ if stage == Stage::Domain => &[file::PATCH_CONSTANT],
                _ => &[],
            };
            for &file in files {
                let register = row.register.unwrap_or(0);
                lanes.extend((row.column..row.column + row.element.columns).map(|lane| ((file, register, lane), form)));
            }
        }
        Self(lanes)
    }

    /// That of its first lane.
    pub(super) fn of(&self, operand: &FinishedOperand) -> u32 {
        if self.0.is_empty() { 0 } else { self.of_lane(operand, lanes(operand).trailing_zeros() as u8).0 }
    }

    fn of_lane(&self, operand: &FinishedOperand, lane: u8) -> Form {
        let Location::Fixed(register, _) = operand.location else { return Form::default() };
        self.0.get(&(register.file, register.index().offset, lane)).copied().unwrap_or_default()
    }

    pub(super) fn legalize(&self, program: &mut Program) {
        if self.0.is_empty() {
            return;
        }
        let first_spare = program.temporary_count;
        for mut instruction in std::mem::take(&mut program.instructions).into_iter().flat_map(|each| self.split(each)) {
            let (token, mut after) = (instruction.opcode.token & OPCODE_BITS, Vec::new());
            let takes_floats = describe(token).is_some_and(|description| description.kind == Kind::Float);
            let takes_any = matches!(token, MOV | EVAL_SNAPPED..=EVAL_CENTROID);
            let (plain, mut spare) = (Finished { opcode: MOV.into(), ..instruction.clone() }, first_spare);
            for operand in &mut instruction.operands {
                let groups = self.groups(operand);
                if let [] | [((0, _), _)] = groups[..] {
                    continue;
                } else if let [((precision, _), _)] = groups[..]
                    && (takes_any || takes_floats && precision < FIRST_INTEGER)
                {
                    continue;
                }
                let own = std::mem::replace(&mut operand.location, Location::Temporary(spare));
                let (ends, moves) = match operand.usage {
                    Usage::Written => ([own, operand.location], &mut after),
                    _ => ([operand.location, own], &mut program.instructions),
                };
                moves.extend(groups.into_iter().map(|(_, mask)| Finished {
                    operands: move_operands(ends, mask).into_iter().collect(),
                    ..plain.clone()
                }));
                spare += 1;
            }
            program.temporary_count = program.temporary_count.max(spare);
            program.instructions.push(instruction);
            program.instructions.append(&mut after);
        }
    }

    /// An instruction whose lanes are independent can write each form itself, as it never reads an output.
    fn split(&self, instruction: Finished) -> Vec<Finished> {
        let groups = match &instruction.operands[..] {
            [target, sources @ ..]
                if target.usage == Usage::Written && sources.iter().all(|each| each.usage == Usage::PerLane) =>
            {
                self.groups(target)
            }
            _ => Vec::new(),
        };
        if groups.len() < 2 {
            return vec![instruction];
        }
        let part = |(_, mask): (Form, u8)| {
            let mut part = instruction.clone();
            part.operands.iter_mut().for_each(|operand| operand.mask = mask);
            part
        };
        groups.into_iter().map(part).collect()
    }

    /// Each form among the operand's lanes, with their mask.
    fn groups(&self, operand: &FinishedOperand) -> Vec<(Form, u8)> {
        let mut groups: Vec<(Form, u8)> = Vec::new();
        for lane in (0..4).filter(|lane| lanes(operand) >> lane & 1 != 0) {
            let form = self.of_lane(operand, lane);
            match groups.iter_mut().find(|group| group.0 == form) {
                Some(group) => group.1 |= 1 << lane,
                None => groups.push((form, 1 << lane)),
            }
        }
        groups
    }
}

fn lanes(operand: &FinishedOperand) -> u8 {
    if operand.usage == Usage::Written { operand.mask } else { operand.lanes_read() }
}

fn move_operands([target, source]: [Location; 2], mask: u8) -> [FinishedOperand; 2] {
    let swizzle = [0, 1, 2, 3].map(|lane| if mask >> lane & 1 != 0 { lane } else { mask.trailing_zeros() as u8 });
    [(Usage::Written, target), (Usage::PerLane, source)].map(|(usage, location)| FinishedOperand {
        usage,
        location,
        mask,
        swizzle,
        modifiers: Modifiers::default(),
    })
}
