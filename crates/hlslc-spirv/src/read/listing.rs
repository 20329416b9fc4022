//! A module as the text that `spirv-as` takes.

use std::fmt::Write;

use spirv::{GlslStd450Op, NonsemanticShaderDebuginfo100Op, OpenclDebuginfo100Op};

use super::names::Names;
use super::{Binary, Instruction, InstructionSet, Number, Operand, grammar};

/// Where an opcode begins, unless its result has a longer name.
const MARGIN: usize = 15;

pub fn disassemble(bytes: &[u8]) -> Result<String, String> {
    let binary = Binary::read(bytes)?;
    let (version, generator, bound) = (binary.words[1].to_be_bytes(), binary.words[2], binary.words[3]);
    let mut text = format!(
        "; SPIR-V\n; Version: {}.{}\n; Generator: {}; {}\n; Bound: {bound}\n",
        version[1],
        version[2],
        generator >> 16,
        generator & 0xffff
    );
    // What is written as bare words may hold ids, so all ids must then keep their numbers.
    let mut names = Names::of(&binary);
    if binary.instructions().any(|instruction| binary.operands(instruction).is_none()) {
        text += "; Some instructions are unknown, so assemble this with --preserve-numeric-ids.\n";
        names = Names::default();
    }
    binary.instructions().for_each(|instruction| line(&binary, &names, instruction, &mut text));
    Ok(text)
}

fn line(binary: &Binary, names: &Names, instruction: Instruction, text: &mut String) {
    let (Some(op), Some(operands)) = (instruction.op(), binary.operands(instruction)) else {
        _ = write!(text, "{:MARGIN$}OpUnknown({}, {})", "", instruction.opcode, instruction.words.len() + 1);
        instruction.words.iter().for_each(|word| _ = write!(text, " {word}"));
        return text.push('\n');
    };
    let result = operands.iter().find_map(|operand| match *operand {
        Operand::Result(id) => Some(format!("%{} = ", names.get(id))),
        _ => None,
    });
    _ = write!(text, "{:>MARGIN$}Op{op:?}", result.unwrap_or_default());
    // After one word in the form `!7`, the assembler no longer knows the names of values.
    let mut is_bare = false;
    let mut named = |name: Option<String>, word: u32| {
        is_bare |= name.is_none();
        name.filter(|_| !is_bare).unwrap_or_else(|| format!("!{word}"))
    };
    for operand in operands {
        text.push_str(if matches!(operand, Operand::Result(_)) { "" } else { " " });
        *text += &match operand {
            Operand::Result(_) => continue,
            Operand::Id(id) => format!("%{}", names.get(id)),
            Operand::Literal(word) => word.to_string(),
            Operand::Typed(kind, bits) => number(kind, bits),
            Operand::Text(own) => format!("\"{}\"", own.replace('\\', "\\\\").replace('"', "\\\"")),
            Operand::Enumerated(letter, word) => named(grammar::name(letter, word), word),
            Operand::Extended(InstructionSet::NonSemantic, word) => word.to_string(),
            Operand::Extended(set, word) => named(extended_name(set, word), word),
        };
    }
    text.push('\n');
}

fn extended_name(set: InstructionSet, word: u32) -> Option<String> {
    Some(match set {
        InstructionSet::Glsl => format!("{:?}", GlslStd450Op::from_u32(word)?),
        InstructionSet::ShaderDebugInfo => format!("{:?}", NonsemanticShaderDebuginfo100Op::from_u32(word)?),
        InstructionSet::OpenClDebugInfo => format!("{:?}", OpenclDebuginfo100Op::from_u32(word)?),
        InstructionSet::DebugPrintf if word == 1 => "DebugPrintf".into(),
        _ => return None,
    })
}

/// The shortest text that gives the same bits back.
pub(super) fn number(kind: Number, bits: u64) -> String {
    let (width, fraction_bits, decimal) = match kind {
        Number::Integer { bits: width, is_signed: true } => {
            return ((bits as i64) << (64 - width) >> (64 - width)).to_string();
        }
        Number::Integer { .. } => return bits.to_string(),
        Number::Float { bits: 16 } => (16, 10, format!("{:?}", half::f16::from_bits(bits as u16).to_f32())),
        Number::Float { bits: 32 } => (32, 23, format!("{:?}", f32::from_bits(bits as u32))),
        Number::Float { .. } => (64, 52, format!("{:?}", f64::from_bits(bits))),
    };
    let (top, sign) = ((1 << (width - 1 - fraction_bits)) - 1, if bits >> (width - 1) & 1 != 0 { "-" } else { "" });
    let (fraction, bias) = (bits << (64 - fraction_bits), (top / 2) as i32);
    // Infinities, NaNs and the smallest numbers have no decimal form that the assembler takes.
    let (fraction, exponent) = match bits >> fraction_bits & top {
        0 if fraction != 0 => (fraction << fraction.leading_zeros() << 1, -bias - fraction.leading_zeros() as i32),
        exponent if exponent == top => (fraction, bias + 1),
        _ => return decimal.strip_suffix(".0").unwrap_or(&decimal).into(),
    };
    let digits = format!(".{fraction:016x}");
    format!("{sign}0x1{}p{exponent:+}", digits.trim_end_matches('0').trim_end_matches('.'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_their_bits() {
        let floats = [0x3f00_0000, 0x8000_0000, 0x7f80_0000, 0xffc0_0000, 1, 0x0060_0000, 0x7f7f_ffff];
        let expected = ["0.5", "-0", "0x1p+128", "-0x1.8p+128", "0x1p-149", "0x1.8p-127", "3.4028235e38"];
        assert_eq!(floats.map(|bits| number(Number::Float { bits: 32 }, bits)), expected);
        assert_eq!(number(Number::Float { bits: 16 }, 0x7c00), "0x1p+16");
        assert_eq!(number(Number::Integer { bits: 16, is_signed: true }, 0xffff_fffe), "-2");
    }
}
