//! The opcodes: one table of each one's number, mnemonic and kind, for the writer and the reader.

/// The bits of an instruction's first token that are its opcode.
pub(crate) const OPCODE_BITS: u32 = 0x7ff;

#[derive(Clone, Copy)]
pub(crate) struct Description {
    pub mnemonic: &'static str,
    pub literals: Literals,
    pub kind: Kind,
}

/// How a listing shows an instruction's immediate operands. That follows FXC, even where it is not what they are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Literals {
    Floats,
    Integers,
    Untyped,
}

/// What the part STAT counts an instruction as. The number is the position of its count there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Varying = 3,
    Float = 4,
    Signed = 5,
    Unsigned = 6,
    StaticFlow = 7,
    DynamicFlow = 8,
    Cut = 12,
    Emit = 13,
    Sample = 14,
    Load = 15,
    Comparison = 16,
    Bias = 17,
    Gradient = 18,
    Move = 19,
    Choice = 20,
    Conversion = 21,
    Gather = 26,
    Level = 27,
    Barrier = 34,
    Atomic = 35,
    Store = 36,
    /// Both `Float` and `Conversion`.
    Rounding,
    Other,
}

macro_rules! opcodes {
    ($($name:ident $number:literal $mnemonic:literal $literals:ident $kind:ident;)*) => {
        $(pub(crate) const $name: u32 = $number;)*

        /// Takes an instruction's first token.
        pub(crate) fn describe(token: u32) -> Option<Description> {
            let (mnemonic, literals, kind) = match token & OPCODE_BITS {
                $($name => ($mnemonic, Literals::$literals, Kind::$kind),)*
                _ => return None,
            };
            Some(Description { mnemonic, literals, kind })
        }
    };
}

opcodes! {
    // Model 4.0.
    ADD 0 "add" Floats Float;
    AND 1 "and" Integers Unsigned;
    BREAK 2 "break" Integers StaticFlow;
    BREAKC 3 "breakc" Integers DynamicFlow;
    CALL 4 "call" Integers StaticFlow;
    CALLC 5 "callc" Integers DynamicFlow;
    CASE 6 "case" Integers Other;
    CONTINUE 7 "continue" Integers StaticFlow;
    CONTINUEC 8 "continuec" Integers DynamicFlow;
    CUT 9 "cut" Integers Cut;
    DEFAULT 10 "default" Integers Other;
    RTX 11 "deriv_rtx" Floats Float;
    RTY 12 "deriv_rty" Floats Float;
    DISCARD 13 "discard" Integers Other;
    DIV 14 "div" Floats Float;
    DP2 15 "dp2" Floats Float;
    DP3 16 "dp3" Floats Float;
    DP4 17 "dp4" Floats Float;
    ELSE 18 "else" Integers StaticFlow;
    EMIT 19 "emit" Integers Emit;
    EMIT_THEN_CUT 20 "emit_then_cut" Integers Emit;
    ENDIF 21 "endif" Integers Other;
    ENDLOOP 22 "endloop" Integers Other;
    ENDSWITCH 23 "endswitch" Integers Other;
    EQ 24 "eq" Floats Float;
    EXP 25 "exp" Floats Float;
    FRC 26 "frc" Floats Rounding;
    FTOI 27 "ftoi" Floats Conversion;
    FTOU 28 "ftou" Floats Conversion;
    GE 29 "ge" Floats Float;
    IADD 30 "iadd" Integers Signed;
    IF 31 "if" Integers DynamicFlow;
    IEQ 32 "ieq" Integers Signed;
    IGE 33 "ige" Integers Signed;
    ILT 34 "ilt" Integers Signed;
    IMAD 35 "imad" Integers Signed;
    IMAX 36 "imax" Integers Signed;
    IMIN 37 "imin" Integers Signed;
    IMUL 38 "imul" Integers Signed;
    INE 39 "ine" Integers Signed;
    INEG 40 "ineg" Integers Signed;
    ISHL 41 "ishl" Integers Signed;
    ISHR 42 "ishr" Integers Signed;
    ITOF 43 "itof" Integers Conversion;
    LABEL 44 "label" Integers Other;
    LD 45 "ld" Integers Load;
    LD_MS 46 "ldms" Integers Load;
    LOG 47 "log" Floats Float;
    LOOP 48 "loop" Integers DynamicFlow;
    LT 49 "lt" Floats Float;
    MAD 50 "mad" Floats Float;
    MIN 51 "min" Floats Float;
    MAX 52 "max" Floats Float;
    CUSTOM_DATA 53 "customdata" Integers Other;
    MOV 54 "mov" Untyped Move;
    MOVC 55 "movc" Untyped Choice;
    MUL 56 "mul" Floats Float;
    NE 57 "ne" Floats Float;
    NOP 58 "nop" Integers Other;
    NOT 59 "not" Integers Unsigned;
    OR 60 "or" Integers Unsigned;
    RESINFO 61 "resinfo" Integers Other;
    RET 62 "ret" Integers StaticFlow;
    RETC 63 "retc" Integers DynamicFlow;
    ROUND_NE 64 "round_ne" Floats Rounding;
    ROUND_NI 65 "round_ni" Floats Rounding;
    ROUND_PI 66 "round_pi" Floats Rounding;
    ROUND_Z 67 "round_z" Floats Rounding;
    RSQ 68 "rsq" Floats Float;
    SAMPLE 69 "sample" Floats Sample;
    SAMPLE_C 70 "sample_c" Floats Comparison;
    SAMPLE_C_LZ 71 "sample_c_lz" Floats Comparison;
    SAMPLE_L 72 "sample_l" Floats Load;
    SAMPLE_D 73 "sample_d" Floats Gradient;
    SAMPLE_B 74 "sample_b" Floats Bias;
    SQRT 75 "sqrt" Floats Float;
    SWITCH 76 "switch" Integers DynamicFlow;
    SINCOS 77 "sincos" Floats Float;
    UDIV 78 "udiv" Integers Unsigned;
    ULT 79 "ult" Integers Unsigned;
    UGE 80 "uge" Integers Unsigned;
    UMUL 81 "umul" Integers Unsigned;
    UMAD 82 "umad" Integers Unsigned;
    UMAX 83 "umax" Integers Unsigned;
    UMIN 84 "umin" Integers Unsigned;
    USHR 85 "ushr" Integers Unsigned;
    UTOF 86 "utof" Integers Conversion;
    XOR 87 "xor" Integers Unsigned;
    DCL_RESOURCE 88 "dcl_resource" Integers Other;
    DCL_CONSTANT_BUFFER 89 "dcl_constantbuffer" Integers Other;
    DCL_SAMPLER 90 "dcl_sampler" Integers Other;
    DCL_INDEX_RANGE 91 "dcl_indexrange" Integers Other;
    DCL_OUTPUT_TOPOLOGY 92 "dcl_outputtopology" Integers Other;
    DCL_INPUT_PRIMITIVE 93 "dcl_inputprimitive" Integers Other;
    DCL_MAX_OUTPUT 94 "dcl_maxout" Integers Other;
    DCL_INPUT 95 "dcl_input" Integers Varying;
    DCL_INPUT_SGV 96 "dcl_input_sgv" Integers Varying;
    DCL_INPUT_SIV 97 "dcl_input_siv" Integers Varying;
    DCL_INPUT_PS 98 "dcl_input_ps" Integers Varying;
    DCL_INPUT_PS_SGV 99 "dcl_input_ps_sgv" Integers Varying;
    DCL_INPUT_PS_SIV 100 "dcl_input_ps_siv" Integers Varying;
    DCL_OUTPUT 101 "dcl_output" Integers Varying;
    DCL_OUTPUT_SGV 102 "dcl_output_sgv" Integers Varying;
    DCL_OUTPUT_SIV 103 "dcl_output_siv" Integers Varying;
    DCL_TEMPS 104 "dcl_temps" Integers Other;
    DCL_INDEXABLE_TEMP 105 "dcl_indexableTemp" Integers Other;
    DCL_GLOBAL_FLAGS 106 "dcl_globalFlags" Integers Other;
    // Model 4.1.
    LOD 108 "lod" Integers Level;
    GATHER4 109 "gather4" Floats Gather;
    SAMPLE_POS 110 "samplepos" Integers Other;
    SAMPLE_INFO 111 "sampleinfo" Integers Other;
    // Model 5.0, of which the compute shaders of model 4 have a few.
    HS_DECLS 113 "hs_decls" Integers Other;
    HS_CONTROL_POINT_PHASE 114 "hs_control_point_phase" Integers Other;
    HS_FORK_PHASE 115 "hs_fork_phase" Integers Other;
    HS_JOIN_PHASE 116 "hs_join_phase" Integers Other;
    EMIT_STREAM 117 "emit_stream" Integers Emit;
    CUT_STREAM 118 "cut_stream" Integers Cut;
    EMIT_THEN_CUT_STREAM 119 "emit_then_cut_stream" Integers Emit;
    INTERFACE_CALL 120 "fcall" Integers Other;
    BUFINFO 121 "bufinfo" Integers Other;
    RTX_COARSE 122 "deriv_rtx_coarse" Integers Float;
    RTX_FINE 123 "deriv_rtx_fine" Integers Float;
    RTY_COARSE 124 "deriv_rty_coarse" Integers Float;
    RTY_FINE 125 "deriv_rty_fine" Integers Float;
    GATHER4_C 126 "gather4_c" Floats Gather;
    GATHER4_PO 127 "gather4_po" Integers Gather;
    GATHER4_PO_C 128 "gather4_po_c" Integers Gather;
    RCP 129 "rcp" Integers Float;
    F32TOF16 130 "f32tof16" Floats Other;
    F16TOF32 131 "f16tof32" Integers Other;
    UADDC 132 "uaddc" Integers Other;
    USUBB 133 "usubb" Integers Other;
    COUNTBITS 134 "countbits" Integers Other;
    FIRSTBIT_HI 135 "firstbit_hi" Integers Other;
    FIRSTBIT_LO 136 "firstbit_lo" Integers Other;
    FIRSTBIT_SHI 137 "firstbit_shi" Integers Other;
    UBFE 138 "ubfe" Integers Other;
    IBFE 139 "ibfe" Integers Other;
    BFI 140 "bfi" Integers Other;
    BFREV 141 "bfrev" Integers Other;
    SWAPC 142 "swapc" Untyped Other;
    DCL_STREAM 143 "dcl_stream" Integers Other;
    DCL_FUNCTION_BODY 144 "dcl_function_body" Integers Other;
    DCL_FUNCTION_TABLE 145 "dcl_function_table" Integers Other;
    DCL_INTERFACE 146 "dcl_interface" Integers Other;
    DCL_INPUT_POINTS 147 "dcl_input_control_point_count" Integers Other;
    DCL_OUTPUT_POINTS 148 "dcl_output_control_point_count" Integers Other;
    DCL_DOMAIN 149 "dcl_tessellator_domain" Integers Other;
    DCL_PARTITIONING 150 "dcl_tessellator_partitioning" Integers Other;
    DCL_TESSELLATOR_OUTPUT 151 "dcl_tessellator_output_primitive" Integers Other;
    DCL_MAX_TESS_FACTOR 152 "dcl_hs_max_tessfactor" Integers Other;
    DCL_FORK_INSTANCES 153 "dcl_hs_fork_phase_instance_count" Integers Other;
    DCL_JOIN_INSTANCES 154 "dcl_hs_join_phase_instance_count" Integers Other;
    DCL_THREAD_GROUP 155 "dcl_thread_group" Integers Other;
    DCL_UAV_TYPED 156 "dcl_uav_typed" Integers Other;
    DCL_UAV_RAW 157 "dcl_uav_raw" Integers Other;
    DCL_UAV_STRUCTURED 158 "dcl_uav_structured" Integers Other;
    DCL_TGSM_RAW 159 "dcl_tgsm_raw" Integers Other;
    DCL_TGSM_STRUCTURED 160 "dcl_tgsm_structured" Integers Other;
    DCL_RESOURCE_RAW 161 "dcl_resource_raw" Integers Other;
    DCL_RESOURCE_STRUCTURED 162 "dcl_resource_structured" Integers Other;
    LD_UAV_TYPED 163 "ld_uav_typed" Integers Load;
    STORE_UAV_TYPED 164 "store_uav_typed" Untyped Store;
    LD_RAW 165 "ld_raw" Integers Load;
    STORE_RAW 166 "store_raw" Untyped Store;
    LD_STRUCTURED 167 "ld_structured" Integers Load;
    STORE_STRUCTURED 168 "store_structured" Untyped Store;
    ATOMIC_AND 169 "atomic_and" Integers Atomic;
    ATOMIC_OR 170 "atomic_or" Integers Atomic;
    ATOMIC_XOR 171 "atomic_xor" Integers Atomic;
    ATOMIC_CMP_STORE 172 "atomic_cmp_store" Integers Atomic;
    ATOMIC_IADD 173 "atomic_iadd" Integers Atomic;
    ATOMIC_IMAX 174 "atomic_imax" Integers Atomic;
    ATOMIC_IMIN 175 "atomic_imin" Integers Atomic;
    ATOMIC_UMAX 176 "atomic_umax" Integers Atomic;
    ATOMIC_UMIN 177 "atomic_umin" Integers Atomic;
    ALLOC 178 "imm_atomic_alloc" Integers Atomic;
    CONSUME 179 "imm_atomic_consume" Integers Atomic;
    IMM_ATOMIC_IADD 180 "imm_atomic_iadd" Integers Atomic;
    IMM_ATOMIC_AND 181 "imm_atomic_and" Integers Atomic;
    IMM_ATOMIC_OR 182 "imm_atomic_or" Integers Atomic;
    IMM_ATOMIC_XOR 183 "imm_atomic_xor" Integers Atomic;
    IMM_ATOMIC_EXCH 184 "imm_atomic_exch" Integers Atomic;
    IMM_ATOMIC_CMP_EXCH 185 "imm_atomic_cmp_exch" Integers Atomic;
    IMM_ATOMIC_IMAX 186 "imm_atomic_imax" Integers Atomic;
    IMM_ATOMIC_IMIN 187 "imm_atomic_imin" Integers Atomic;
    IMM_ATOMIC_UMAX 188 "imm_atomic_umax" Integers Atomic;
    IMM_ATOMIC_UMIN 189 "imm_atomic_umin" Integers Atomic;
    SYNC 190 "sync" Integers Barrier;
    DADD 191 "dadd" Floats Other;
    DMAX 192 "dmax" Floats Other;
    DMIN 193 "dmin" Floats Other;
    DMUL 194 "dmul" Floats Other;
    DEQ 195 "deq" Floats Other;
    DGE 196 "dge" Floats Other;
    DLT 197 "dlt" Floats Other;
    DNE 198 "dne" Floats Other;
    DMOV 199 "dmov" Floats Other;
    DMOVC 200 "dmovc" Floats Other;
    DTOF 201 "dtof" Floats Conversion;
    FTOD 202 "ftod" Floats Conversion;
    EVAL_SNAPPED 203 "eval_snapped" Integers Other;
    EVAL_SAMPLE_INDEX 204 "eval_sample_index" Integers Other;
    EVAL_CENTROID 205 "eval_centroid" Integers Other;
    DCL_INSTANCES 206 "dcl_gsinstances" Integers Other;
    ABORT 207 "abort" Integers Other;
    DEBUG_BREAK 208 "debug_break" Integers Other;
    // Extensions of Direct3D 11.1.
    DDIV 210 "ddiv" Floats Other;
    DFMA 211 "dfma" Integers Other;
    DRCP 212 "drcp" Integers Other;
    MSAD 213 "msad" Integers Other;
    DTOI 214 "dtoi" Integers Conversion;
    DTOU 215 "dtou" Integers Conversion;
    ITOD 216 "itod" Integers Conversion;
    UTOD 217 "utod" Integers Conversion;
    // Tiled resources.
    GATHER4_STATUS 219 "gather4_s" Floats Gather;
    GATHER4_C_STATUS 220 "gather4_c_s" Floats Gather;
    GATHER4_PO_STATUS 221 "gather4_po_s" Integers Gather;
    GATHER4_PO_C_STATUS 222 "gather4_po_c_s" Integers Gather;
    LD_STATUS 223 "ld_s" Integers Load;
    LD_MS_STATUS 224 "ldms_s" Integers Load;
    LD_UAV_TYPED_STATUS 225 "ld_uav_typed_s" Integers Load;
    LD_RAW_STATUS 226 "ld_raw_s" Integers Load;
    LD_STRUCTURED_STATUS 227 "ld_structured_s" Integers Load;
    SAMPLE_L_STATUS 228 "sample_l_s" Floats Load;
    SAMPLE_C_LZ_STATUS 229 "sample_c_lz_s" Floats Comparison;
    SAMPLE_STATUS 230 "sample_cl_s" Floats Sample;
    SAMPLE_B_STATUS 231 "sample_b_cl_s" Floats Bias;
    SAMPLE_D_STATUS 232 "sample_d_cl_s" Floats Gradient;
    SAMPLE_C_STATUS 233 "sample_c_cl_s" Floats Comparison;
    CHECK_MAPPED 234 "check_access_fully_mapped" Integers Other;
}
