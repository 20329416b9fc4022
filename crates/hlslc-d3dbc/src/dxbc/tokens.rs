//! The numbers of the token format, and the encoding of an instruction.

use crate::vec4::{Finished, FinishedOperand, Location, Modifiers, Usage};

#[rustfmt::skip]
pub(super) mod opcode {
    macro_rules! opcodes { ($($name:ident $number:literal)*) => { $(pub(crate) const $name: u32 = $number;)* }; }
    opcodes! {
        ADD 0 AND 1 BREAK 2 BREAKC 3 CASE 6 CONTINUE 7 DEFAULT 10 DISCARD 13 DIV 14 DP2 15 ELSE 18 ENDIF 21 ENDLOOP 22
        ENDSWITCH 23 EQ 24 EXP 25 FRC 26 FTOI 27 FTOU 28 GE 29 IADD 30 IF 31 IEQ 32 IGE 33 ILT 34 IMAD 35 IMAX 36
        IMIN 37 INE 39 INEG 40 ISHL 41 ISHR 42 ITOF 43 LD 45 LOG 47 LOOP 48 LT 49 MAD 50 MIN 51 MAX 52 MOV 54 MOVC 55
        MUL 56 NE 57 NOT 59 OR 60 RET 62 ROUND_NE 64 ROUND_NI 65 ROUND_PI 66 ROUND_Z 67 RSQ 68 SAMPLE 69 SAMPLE_L 72
        SAMPLE_D 73 SAMPLE_B 74 SQRT 75 SWITCH 76 SINCOS 77 UDIV 78 ULT 79 UGE 80 UMAX 83 UMIN 84 USHR 85 UTOF 86
        XOR 87 DCL_RESOURCE 88 DCL_CONSTANT_BUFFER 89 DCL_SAMPLER 90 DCL_INPUT 95 DCL_INPUT_PS 98 DCL_OUTPUT 101
        DCL_TEMPS 104 DCL_GLOBAL_FLAGS 106 RTX_COARSE 122 RTX_FINE 123 RTY_COARSE 124 RTY_FINE 125
    }
}

pub(super) mod file {
    pub(crate) const INPUT: u8 = 1;
    pub(crate) const OUTPUT: u8 = 2;
    pub(crate) const SAMPLER: u8 = 6;
    pub(crate) const RESOURCE: u8 = 7;
    pub(crate) const CONSTANT_BUFFER: u8 = 8;
    pub(crate) const NULL: u8 = 13;
}

/// Makes a test succeed on a value that is not zero.
pub(super) const IF_NONZERO: u32 = 1 << 18;
pub(super) const PRECISE: u32 = 15 << 19;
const SATURATE: u32 = 1 << 13;
const EXTENDED: u32 = 1 << 31;
const IMMEDIATE: u32 = 4;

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
    let (file, indices, address) = match operand.location {
        Location::Immediate(values) if operand.usage == Usage::Scalar => {
            return words.extend([1 | IMMEDIATE << 12, values[0]]);
        }
        Location::Immediate(values) => return words.extend([2 | IMMEDIATE << 12].into_iter().chain(values)),
        Location::Temporary(index) => (0, [None, Some(index)], None),
        Location::Fixed(register, _) if register.file == file::NULL => (register.file, [None; 2], None),
        Location::Fixed(register, address) => {
            let buffer = (register.file == file::CONSTANT_BUFFER).then_some(register.buffer.into());
            (register.file, [buffer, Some(register.index)], address)
        }
    };
    let dimensions = indices.iter().flatten().count() as u32;
    // The last index becomes a number plus a register.
    let relative = if address.is_some() { 3 << (19 + 3 * dimensions) } else { 0 };
    let is_modified = operand.modifiers != Modifiers::default();
    words
        .push(selection | u32::from(file) << 12 | dimensions << 20 | relative | if is_modified { EXTENDED } else { 0 });
    if is_modified {
        words.push(1 | u32::from(operand.modifiers.negate) << 6 | u32::from(operand.modifiers.absolute) << 7);
    }
    words.extend(indices.into_iter().flatten());
    if let Some((register, lane)) = address {
        words.extend([2 | 2 << 2 | u32::from(lane) << 4 | 1 << 20, register]);
    }
}
