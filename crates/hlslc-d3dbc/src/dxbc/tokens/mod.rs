//! The numbers of the token format, and the encoding of an instruction.

pub(super) mod file;
pub(super) mod opcode;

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

/// An opcode's `extra`, unless it is zero, is its extended token.
pub(super) fn encode(finished: &Finished, words: &mut Vec<u32>) {
    let opcode = finished.opcode;
    let token =
        opcode.token | if opcode.saturate { SATURATE } else { 0 } | if opcode.extra != 0 { EXTENDED } else { 0 };
    instruction(words, token, |words| {
        words.extend(Some(opcode.extra).filter(|&extra| extra != 0));
        finished.operands.iter().for_each(|each| operand(each, words));
    });
}

pub(super) fn operand(operand: &FinishedOperand, words: &mut Vec<u32>) {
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
    let is_modified = operand.modifiers != Modifiers::default() || register.is_non_uniform;
    let shape = u32::from(register.file) << 12 | (register.indices().len() as u32) << 20 | relative;
    words.push(selection | shape | if is_modified { EXTENDED } else { 0 });
    if is_modified {
        words.push(
            1 | u32::from(operand.modifiers.negate) << 6
                | u32::from(operand.modifiers.absolute) << 7
                | u32::from(register.is_non_uniform) << 17,
        );
    }
    for (index, address) in register.indices().iter().zip(addresses) {
        words.push(index.offset);
        words.extend(
            address.into_iter().flat_map(|(register, lane)| [2 | 2 << 2 | u32::from(lane) << 4 | 1 << 20, register]),
        );
    }
}

/// A register as a declaration names it.
pub(super) fn declared(register: Register, usage: Usage, mask: u8, words: &mut Vec<u32>) {
    let location = Location::Fixed(register, [None; 3]);
    operand(&FinishedOperand { usage, location, mask, swizzle: [0, 1, 2, 3], modifiers: Modifiers::default() }, words);
}
