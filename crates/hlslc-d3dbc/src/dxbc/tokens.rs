//! The numbers of the token format, and the encoding of an instruction.

use crate::vec4::{Finished, FinishedOperand, Location, Modifiers, Register, Usage};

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
        DCL_TEMPS 104 DCL_GLOBAL_FLAGS 106 RTX_COARSE 122 RTY_COARSE 124
        CUT 9 RTX 11 RTY 12 EMIT 19 LD_MS 46 CUSTOM_DATA 53 RESINFO 61 SAMPLE_C 70 SAMPLE_C_LZ 71 DCL_INDEX_RANGE 91
        DCL_OUTPUT_TOPOLOGY 92 DCL_INPUT_PRIMITIVE 93 DCL_MAX_OUTPUT 94 DCL_INDEXABLE_TEMP 105 LOD 108 GATHER4 109
        SAMPLE_POS 110 SAMPLE_INFO 111 HS_DECLS 113 HS_CONTROL_POINT_PHASE 114 HS_FORK_PHASE 115 EMIT_STREAM 117
        CUT_STREAM 118 BUFINFO 121 GATHER4_C 126 GATHER4_PO 127 F32TOF16 130 F16TOF32 131 COUNTBITS 134 FIRSTBIT_HI 135
        FIRSTBIT_LO 136 FIRSTBIT_SHI 137 BFREV 141 DCL_STREAM 143 DCL_INPUT_POINTS 147 DCL_OUTPUT_POINTS 148
        DCL_DOMAIN 149 DCL_PARTITIONING 150 DCL_TESSELLATOR_OUTPUT 151 DCL_MAX_TESS_FACTOR 152 DCL_THREAD_GROUP 155
        DCL_UAV_TYPED 156 DCL_UAV_RAW 157 DCL_UAV_STRUCTURED 158 DCL_TGSM_STRUCTURED 160 DCL_RESOURCE_RAW 161
        DCL_RESOURCE_STRUCTURED 162 LD_UAV_TYPED 163 LD_RAW 165 LD_STRUCTURED 167
        STORE_STRUCTURED 168 ALLOC 178 CONSUME 179 SYNC 190 EVAL_SNAPPED 203 EVAL_SAMPLE_INDEX 204 EVAL_CENTROID 205
        DCL_INSTANCES 206 DADD 191 DMAX 192 DMIN 193 DMUL 194 DEQ 195 DGE 196 DLT 197 DNE 198 DMOV 199 DTOF 201 FTOD 202
        DDIV 210 DFMA 211 MSAD 213 DTOI 214 DTOU 215 ITOD 216 UTOD 217 FIRST_FEEDBACK 219 CHECK_MAPPED 234
    }
}

#[rustfmt::skip]
pub(super) mod file {
    macro_rules! files { ($($name:ident $number:literal)*) => { $(pub(crate) const $name: u8 = $number;)* }; }
    files! {
        TEMPORARY 0 INPUT 1 OUTPUT 2 INDEXABLE 3 SAMPLER 6 RESOURCE 7 CONSTANT_BUFFER 8 IMMEDIATE_BUFFER 9
        PRIMITIVE_ID 11 DEPTH 12 NULL 13 RASTERIZER 14 OUTPUT_COVERAGE 15 STREAM 16 CONTROL_POINT_ID 22 INPUT_POINT 25
        OUTPUT_POINT 26 PATCH_CONSTANT 27 DOMAIN_POINT 28 UAV 30 SHARED 31 THREAD_ID 32 GROUP_ID 33 ID_IN_GROUP 34
        INPUT_COVERAGE 35 INDEX_IN_GROUP 36 INSTANCE_ID 37 DEPTH_GREATER 38 DEPTH_LESS 39 STENCIL_REF 41
    }

    /// The registers that have one component, and so no mask or swizzle.
    pub(crate) const SCALARS: [u8; 7] =
        [PRIMITIVE_ID, DEPTH, OUTPUT_COVERAGE, CONTROL_POINT_ID, DEPTH_GREATER, DEPTH_LESS, STENCIL_REF];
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
    let (register, addresses) = match operand.location {
        Location::Immediate(values) if operand.usage == Usage::Scalar => {
            return words.extend([1 | IMMEDIATE << 12, values[0]]);
        }
        Location::Immediate(values) => return words.extend([2 | IMMEDIATE << 12].into_iter().chain(values)),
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
