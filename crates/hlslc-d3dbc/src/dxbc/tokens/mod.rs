//! The numbers of the token format, and the encoding of an instruction.

pub(super) mod file;
pub(super) mod opcode;

use super::precision::Precisions;
use crate::vec4::{Finished, FinishedOperand, Location, Modifiers, Register, Usage};

/// Makes a test succeed on a value that is not zero.
pub(super) const IF_NONZERO: u32 = 1 << 18;
pub(super) const PRECISE: u32 = 15 << 19;
pub(super) const GLOBALLY_COHERENT: u32 = 1 << 16;
pub(super) const RASTERIZER_ORDERED: u32 = 1 << 17;
pub(super) const HAS_COUNTER: u32 = 1 << 23;
pub(super) const EARLY_DEPTH_STENCIL: u32 = 1 << 13;
/// The whole first token of the table of constants.
pub(super) const IMMEDIATE_BUFFER: u32 = opcode::CUSTOM_DATA | 3 << 11;
pub(super) const SATURATE: u32 = 1 << 13;
pub(super) const EXTENDED: u32 = 1 << 31;

/// Appends an instruction whose operands `rest` writes, and fills in its length.
pub(super) fn instruction(words: &mut Vec<u32>, token: u32, rest: impl FnOnce(&mut Vec<u32>)) {
    let start = words.len();
    words.push(token);
    rest(words);
    words[start] |= ((words.len() - start) as u32) << 24;
}

/// An opcode's `extra`, unless it is zero, is its first extended token, and `described` are the others.
pub(super) fn encode(finished: &Finished, described: &[u32], precisions: &Precisions, words: &mut Vec<u32>) {
    let opcode = finished.opcode;
    instruction(words, opcode.token | if opcode.saturate { SATURATE } else { 0 }, |words| {
        for &extension in Some(&opcode.extra).filter(|&&extra| extra != 0).into_iter().chain(described) {
            words.last_mut().into_iter().for_each(|previous| *previous |= EXTENDED);
            words.push(extension);
        }
        finished.operands.iter().for_each(|each| operand(&shortest(*each, opcode.token), precisions.of(each), words));
    });
}

/// A number of which one lane is read names only that lane, wherever FXC's does.
fn shortest(mut operand: FinishedOperand, token: u32) -> FinishedOperand {
    let is_view = matches!(
        operand.location,
        Location::Fixed(Register { file: file::RESOURCE | file::UAV | file::SHARED | file::RASTERIZER, .. }, _)
    );
    let can_select = match (operand.usage, token & opcode::OPCODE_BITS) {
        (_, opcode::EVAL_SNAPPED..=opcode::EVAL_CENTROID) => false,
        (Usage::PerLane, _) => !is_view,
        (usage, token) => usage == Usage::Vector && matches!(token, opcode::STORE_RAW..=opcode::IMM_ATOMIC_UMIN),
    };
    if can_select && operand.mask.is_power_of_two() {
        let position = operand.mask.trailing_zeros() as usize;
        (operand.usage, operand.swizzle[0]) = (Usage::Scalar, operand.swizzle[position]);
        if let Location::Immediate(values) = &mut operand.location {
            values[0] = values[position];
        }
    }
    operand
}

fn operand(operand: &FinishedOperand, precision: u32, words: &mut Vec<u32>) {
    let selection = match operand.usage {
        Usage::Object => 0,
        Usage::Written => 2 | u32::from(operand.mask) << 4,
        Usage::PerLane | Usage::Vector => 2 | 1 << 2 | operand.swizzle_bits() << 4,
        Usage::Scalar => 2 | 2 << 2 | u32::from(operand.swizzle[0]) << 4,
    };
    let (register, addresses) = match operand.location {
        Location::Immediate(values) if operand.usage == Usage::Scalar => {
            return words.extend([1 | u32::from(file::IMMEDIATE) << 12, values[0]]);
        }
        Location::Immediate(values) => {
            return words.extend([2 | u32::from(file::IMMEDIATE) << 12].into_iter().chain(values));
        }
        Location::Temporary(index) => (Register::new(file::TEMPORARY, index), [None; 3]),
        Location::Fixed(register, addresses) => (register, addresses),
    };
    let selection = if file::SCALARS.contains(&register.file) { selection.min(1) } else { selection };
    // Such an index is a number plus a register.
    let relative: u32 =
        addresses.iter().zip([22, 25, 28]).map(|(address, shift)| address.map_or(0, |_| 3 << shift)).sum();
    let shape = u32::from(register.file) << 12 | (register.indices().len() as u32) << 20 | relative;
    let Modifiers { negate, absolute } = operand.modifiers;
    let modifiers = u32::from(negate) << 6 | u32::from(absolute) << 7 | u32::from(register.is_non_uniform) << 17;
    operand_token(selection | shape, modifiers, precision, words);
    for (index, address) in register.indices().iter().zip(addresses) {
        words.push(index.offset);
        words.extend(
            address.into_iter().flat_map(|(register, lane)| [2 | 2 << 2 | u32::from(lane) << 4 | 1 << 20, register]),
        );
    }
}

/// An operand's first token, and its extended one if it needs that.
pub(super) fn operand_token(token: u32, modifiers: u32, precision: u32, words: &mut Vec<u32>) {
    match modifiers | precision << 14 {
        0 => words.push(token),
        extension => words.extend([token | EXTENDED, 1 | extension]),
    }
}

/// A register as a declaration names it.
pub(super) fn declared(register: Register, usage: Usage, mask: u8, precision: u32, words: &mut Vec<u32>) {
    let (location, modifiers) = (Location::Fixed(register, [None; 3]), Modifiers::default());
    operand(&FinishedOperand { usage, location, mask, swizzle: [0, 1, 2, 3], modifiers }, precision, words);
}
