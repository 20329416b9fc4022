//! The program in a listing.

use hlslc_container::{Part, ReadError};

use super::declarations::{DIMENSIONS, declaration, return_types};
use super::operands::{Operand, Tokens, literal, mask};
use super::{Listing, Outcome, flag_names, pick, say};
use crate::dxbc::declared::instructions;
use crate::dxbc::tokens::opcode::*;
use crate::dxbc::tokens::{EARLY_DEPTH_STENCIL, EXTENDED, IF_NONZERO, IMMEDIATE_BUFFER, PRECISE, SATURATE, file};

const MESSAGE: u32 = CUSTOM_DATA | 4 << 11;
const DEEPEST_INDENT: usize = 64;

/// The text, and what the comments above it say of the code.
#[derive(Default)]
pub(super) struct Program {
    pub text: String,
    pub is_hull_shader: bool,
    pub runs_for_each_sample: bool,
    pub tests_depth_early: bool,
    pub needs_debug_layer: bool,
}

pub(super) fn list(part: Part<'_>, limit: usize) -> Result<Program, ReadError> {
    let [version] = part.words(0)?;
    let (stage, major, minor) =
        (pick(&["ps", "vs", "gs", "hs", "ds", "cs"], version >> 16), version >> 4 & 15, version & 15);
    let mut program = Program { is_hull_shader: stage == "hs", ..Program::default() };
    let mut listing = Listing { text: String::new(), limit };
    say!(listing, "{stage}_{major}_{minor}");
    let mut depth = 0usize;
    for (token, description, operands) in instructions(part)? {
        let opcode = token & OPCODE_BITS;
        let mut tokens =
            Tokens { part, offset: operands.start, end: operands.end, has_ranges: (major, minor) >= (5, 1) };
        depth = depth.saturating_sub(matches!(opcode, ELSE | ENDIF | ENDLOOP | ENDSWITCH).into());
        let indent = 2 * depth.min(DEEPEST_INDENT);
        depth += usize::from(matches!(opcode, IF | ELSE | LOOP | SWITCH));
        let text = match token {
            IMMEDIATE_BUFFER => {
                immediate_buffer(&mut tokens, &mut listing)?;
                continue;
            }
            MESSAGE => message(&mut tokens)?,
            _ if opcode == CUSTOM_DATA => continue,
            _ if description.mnemonic.starts_with("dcl_") => declaration(token, description.mnemonic, &mut tokens)?,
            _ => instruction(token, description, &mut tokens)?,
        };
        program.needs_debug_layer |= token == MESSAGE || matches!(opcode, ABORT | DEBUG_BREAK);
        program.tests_depth_early |= opcode == DCL_GLOBAL_FLAGS && token & EARLY_DEPTH_STENCIL != 0;
        program.runs_for_each_sample |= matches!(opcode, DCL_INPUT_PS..=DCL_INPUT_PS_SIV) && text.contains(" sample");
        say!(listing, "{:indent$}{text}", "");
    }
    Ok(Program { text: listing.text, ..program })
}

fn instruction(token: u32, description: Description, tokens: &mut Tokens<'_>) -> Result<String, ReadError> {
    let opcode = token & OPCODE_BITS;
    let mut text = description.mnemonic.to_owned() + &extensions(token, tokens)?;
    match opcode {
        BREAKC | CALLC | CONTINUEC | DISCARD | IF | RETC => text += if token & IF_NONZERO != 0 { "_nz" } else { "_z" },
        RESINFO => text += &flag_names(&[(1 << 11, "_rcpfloat"), (2 << 11, "_uint")], token, ""),
        SAMPLE_INFO => text += &flag_names(&[(1 << 11, "_uint")], token, ""),
        SYNC => {
            let scopes = [(1 << 14, "_uglobal"), (1 << 13, "_ugroup"), (1 << 12, "_g"), (1 << 11, "_t")];
            return Ok(text + &flag_names(&scopes, token, ""));
        }
        INTERFACE_CALL => {
            let function = tokens.next()?;
            return Ok(format!("{text} {}[{function}]", tokens.operand(Literals::Integers)?.plain()));
        }
        _ => {}
    }
    if token & SATURATE != 0 {
        text += "_sat";
    }
    match token & PRECISE {
        0 => {}
        PRECISE => text += " [precise]",
        lanes => text += &format!(" [precise({})]", mask(lanes >> PRECISE.trailing_zeros())),
    }
    let mut operands = Vec::new();
    // FXC leaves a stray zero at the end of some instructions.
    while !tokens.is_empty() && (tokens.offset + 4 < tokens.end || tokens.part.words(tokens.offset)? != [0]) {
        operands.push(tokens.operand(description.literals)?);
    }
    let spelled: Vec<String> = (0..operands.len())
        .map(|index| operands[index].spelled(working_precision(opcode, description, index, &operands)))
        .collect();
    Ok(format!("{text} {}", spelled.join(", ")))
}

/// Arithmetic works with the precision of its result. Anything else takes each operand as it is.
fn working_precision(opcode: u32, description: Description, index: usize, operands: &[Operand]) -> u32 {
    let is_arithmetic = match opcode {
        EQ | NE | GE | LT | IEQ | INE | IGE | ILT | UGE | ULT => false,
        MOVC => index != 1,
        MOV => true,
        _ => matches!(description.kind, Kind::Float | Kind::Rounding | Kind::Signed | Kind::Unsigned),
    };
    let result = operands.iter().find(|operand| operand.file != file::NULL).filter(|_| is_arithmetic);
    result.unwrap_or(&operands[index]).precision
}

/// A texel offset, and the resource's dimension and types.
fn extensions(mut token: u32, tokens: &mut Tokens<'_>) -> Result<String, ReadError> {
    const STRUCTURED: u32 = 12;
    let (mut names, mut arguments) = (String::new(), String::new());
    while token & EXTENDED != 0 {
        token = tokens.next()?;
        match (token & 63, token >> 6 & 31) {
            (1, _) => {
                let [u, v, w] = [19, 15, 11].map(|shift| (token << shift) as i32 >> 28);
                names += "_aoffimmi";
                arguments += &format!("({u},{v},{w})");
            }
            (2, dimension) => {
                let stride =
                    if dimension == STRUCTURED { format!(", stride={}", token >> 11 & 0xfff) } else { String::new() };
                names += "_indexable";
                arguments += &format!("({}{stride})", pick(&DIMENSIONS, dimension));
            }
            (3, _) => arguments += &return_types(token >> 6),
            _ => {}
        }
    }
    Ok(names + &arguments)
}

fn immediate_buffer(tokens: &mut Tokens<'_>, listing: &mut Listing) -> Outcome {
    let mut opening = "dcl_immediateConstantBuffer {";
    while !tokens.is_empty() {
        let row: Vec<String> =
            (0..4).map(|_| Ok(literal(tokens.next()?, Literals::Untyped))).collect::<Result<_, _>>()?;
        say!(listing, "{opening:29} {{ {}}}{}", row.join(", "), if tokens.is_empty() { " }" } else { "," });
        opening = "";
    }
    Ok(())
}

fn message(tokens: &mut Tokens<'_>) -> Result<String, ReadError> {
    const ERROR: u32 = 0x20_0103;
    let (id, _, length, count, _) = (tokens.next()?, tokens.next()?, tokens.next()?, tokens.next()?, tokens.next()?);
    let arguments: String = (0..count)
        .map(|_| Ok(format!(", {}", tokens.operand(Literals::Untyped)?.plain())))
        .collect::<Result<_, _>>()?;
    let own = Part { bytes: tokens.part.slice(tokens.offset, tokens.end - tokens.offset)?, ..tokens.part };
    let format = own.slice(0, length as usize)?.escape_ascii();
    Ok(format!("{} \"{format}\"{arguments}", if id == ERROR { "errorf" } else { "printf" }))
}
