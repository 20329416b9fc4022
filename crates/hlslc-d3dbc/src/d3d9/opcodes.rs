//! The format's instructions: one table for the writer and the reader.

/// What an instruction is called, and what it takes.
#[derive(Clone, Copy)]
pub(super) struct Description {
    pub name: &'static str,
    pub has_target: bool,
    /// Model 1 stores no lengths, so its instructions are measured by this.
    pub sources: u8,
    /// From model 2 on.
    pub slots: u8,
}

macro_rules! opcodes {
    ($($constant:ident $number:literal $name:literal $targets:literal $sources:literal $slots:literal;)*) => {
        $(#[allow(dead_code, reason = "some are only ever read")] pub(super) const $constant: u32 = $number;)*

        pub(super) fn describe(opcode: u32) -> Option<Description> {
            match opcode {
                $($number => Some(Description { name: $name, has_target: $targets == 1, sources: $sources, slots: $slots }),)*
                _ => None,
            }
        }
    };
}

opcodes! {
    NOP 0 "nop" 0 0 1;
    MOV 1 "mov" 1 1 1;
    ADD 2 "add" 1 2 1;
    SUB 3 "sub" 1 2 1;
    MAD 4 "mad" 1 3 1;
    MUL 5 "mul" 1 2 1;
    RCP 6 "rcp" 1 1 1;
    RSQ 7 "rsq" 1 1 1;
    DP3 8 "dp3" 1 2 1;
    DP4 9 "dp4" 1 2 1;
    MIN 10 "min" 1 2 1;
    MAX 11 "max" 1 2 1;
    SLT 12 "slt" 1 2 1;
    SGE 13 "sge" 1 2 1;
    EXP 14 "exp" 1 1 1;
    LOG 15 "log" 1 1 1;
    LIT 16 "lit" 1 1 1;
    DST 17 "dst" 1 2 1;
    LRP 18 "lrp" 1 3 1;
    FRC 19 "frc" 1 1 1;
    M4X4 20 "m4x4" 1 2 4;
    M4X3 21 "m4x3" 1 2 3;
    M3X4 22 "m3x4" 1 2 4;
    M3X3 23 "m3x3" 1 2 3;
    M3X2 24 "m3x2" 1 2 2;
    CALL 25 "call" 0 1 2;
    CALLNZ 26 "callnz" 0 2 3;
    LOOP 27 "loop" 0 2 3;
    RET 28 "ret" 0 0 1;
    ENDLOOP 29 "endloop" 0 0 2;
    LABEL 30 "label" 0 1 0;
    DCL 31 "dcl" 1 1 0;
    POW 32 "pow" 1 2 3;
    CRS 33 "crs" 1 2 2;
    SGN 34 "sgn" 1 3 3;
    ABS 35 "abs" 1 1 1;
    NRM 36 "nrm" 1 1 3;
    SINCOS 37 "sincos" 1 3 8;
    REP 38 "rep" 0 1 3;
    ENDREP 39 "endrep" 0 0 2;
    IF 40 "if" 0 1 3;
    IFC 41 "if" 0 2 3;
    ELSE 42 "else" 0 0 1;
    ENDIF 43 "endif" 0 0 1;
    BREAK 44 "break" 0 0 1;
    BREAKC 45 "break" 0 2 3;
    MOVA 46 "mova" 1 1 1;
    DEFB 47 "defb" 1 1 0;
    DEFI 48 "defi" 1 4 0;
    TEXCOORD 64 "texcoord" 1 0 1;
    TEXKILL 65 "texkill" 1 0 1;
    TEXLD 66 "texld" 1 0 1;
    TEXBEM 67 "texbem" 1 1 1;
    TEXBEML 68 "texbeml" 1 1 1;
    TEXREG2AR 69 "texreg2ar" 1 1 1;
    TEXREG2GB 70 "texreg2gb" 1 1 1;
    TEXM3X2PAD 71 "texm3x2pad" 1 1 1;
    TEXM3X2TEX 72 "texm3x2tex" 1 1 1;
    TEXM3X3PAD 73 "texm3x3pad" 1 1 1;
    TEXM3X3TEX 74 "texm3x3tex" 1 1 1;
    TEXM3X3SPEC 76 "texm3x3spec" 1 2 1;
    TEXM3X3VSPEC 77 "texm3x3vspec" 1 1 1;
    EXPP 78 "expp" 1 1 1;
    LOGP 79 "logp" 1 1 1;
    CND 80 "cnd" 1 3 1;
    DEF 81 "def" 1 4 0;
    TEXREG2RGB 82 "texreg2rgb" 1 1 1;
    TEXDP3TEX 83 "texdp3tex" 1 1 1;
    TEXM3X2DEPTH 84 "texm3x2depth" 1 1 1;
    TEXDP3 85 "texdp3" 1 1 1;
    TEXM3X3 86 "texm3x3" 1 1 1;
    TEXDEPTH 87 "texdepth" 1 0 1;
    CMP 88 "cmp" 1 3 1;
    BEM 89 "bem" 1 2 2;
    DP2ADD 90 "dp2add" 1 3 2;
    DSX 91 "dsx" 1 1 2;
    DSY 92 "dsy" 1 1 2;
    TEXLDD 93 "texldd" 1 4 3;
    SETP 94 "setp" 1 2 1;
    TEXLDL 95 "texldl" 1 2 2;
    BREAKP 96 "breakp" 0 1 3;
    PHASE 0xfffd "phase" 0 0 0;
}

pub(super) const COMMENT: u32 = 0xfffe;
pub(super) const END: u32 = 0xffff;
/// The control bits of `texld`.
pub(super) const PROJECTED: u32 = 1 << 16;
pub(super) const BIASED: u32 = 2 << 16;

pub(super) fn is_texture(opcode: u32) -> bool {
    matches!(opcode, TEXCOORD..=TEXM3X3VSPEC | TEXREG2RGB..=TEXDEPTH | TEXLDD | TEXLDL)
}

pub(super) fn is_flow(opcode: u32) -> bool {
    matches!(opcode, REP..=BREAKC)
}

/// How much of a profile's room an instruction takes.
pub(super) fn slots(opcode: u32, major: u8) -> u32 {
    match opcode {
        EXP | LOG if major == 1 => 10,
        FRC if major == 1 => 3,
        _ => describe(opcode).map_or(0, |description| description.slots.into()),
    }
}
