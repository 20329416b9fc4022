//! The instructions of a listing.

use std::fmt::Write;

use hlslc_container::ReadError;

use super::reader::{Instruction, Outcome, Program, Version};
use crate::d3d9::opcodes::{self, *};
use crate::d3d9::tokens::{COISSUED, PREDICATED, RELATIVE, USAGES, file};

const TESTS: [&str; 8] = ["", "_gt", "_eq", "_ge", "_lt", "_ne", "_le", ""];
/// What stands before and after a source's register, by the number of its modifier.
#[rustfmt::skip]
const SOURCE_MODIFIERS: [(&str, &str); 14] = [
    ("", ""), ("-", ""), ("", "_bias"), ("-", "_bias"), ("", "_bx2"), ("-", "_bx2"), ("1-", ""), ("", "_x2"),
    ("-", "_x2"), ("", "_dz"), ("", "_dw"), ("", "_abs"), ("-", "_abs"), ("!", ""),
];
const SHIFTS: [(u32, &str); 6] = [(1, "_x2"), (2, "_x4"), (3, "_x8"), (13, "_d8"), (14, "_d4"), (15, "_d2")];
const RESULT_MODIFIERS: [&str; 3] = ["_sat", "_pp", "_centroid"];
/// Nothing valid is nested deeper, and each level lengthens every line in it.
const MAX_INDENT: usize = 32;

pub(super) fn write(program: &Program, text: &mut String) -> Outcome<()> {
    let Version { is_pixel, major, minor } = program.version;
    let minor = match (major, minor) {
        (2, 1) => "x".into(),
        (_, 0xff) => "sw".into(),
        _ => minor.to_string(),
    };
    _ = writeln!(text, "    {}s_{major}_{minor}", if is_pixel { 'p' } else { 'v' });
    let (mut depth, mut slots) = (0usize, [0; 2]);
    for instruction in &program.instructions {
        let opcode = instruction.token & 0xffff;
        depth = depth.saturating_sub(matches!(opcode, ELSE | ENDIF | ENDREP | ENDLOOP).into());
        let is_coissued = instruction.token & COISSUED != 0;
        _ = write!(text, "  {}{:2$}", if is_coissued { "+ " } else { "  " }, "", 2 * depth.min(MAX_INDENT));
        let line = Line { version: program.version, parameters: instruction.parameters }.of(instruction);
        *text += &line.ok_or_else(|| {
            ReadError(format!(
                "the '{}' at byte {} has malformed operands",
                instruction.description.name, instruction.offset
            ))
        })?;
        text.push('\n');
        depth += usize::from(matches!(opcode, IF | IFC | ELSE | REP | LOOP));
        slots[usize::from(is_texture(opcode))] += if is_coissued { 0 } else { opcodes::slots(opcode, major) };
    }
    let ([arithmetic, texture], total) = (slots, slots[0] + slots[1]);
    _ = write!(text, "\n// approximately {total} instruction slot{} used", if total == 1 { "" } else { "s" });
    if texture > 0 {
        _ = write!(text, " ({texture} texture, {arithmetic} arithmetic)");
    }
    text.push('\n');
    Ok(())
}

struct Line<'a> {
    version: Version,
    /// Those that are still to be read.
    parameters: &'a [[u8; 4]],
}

impl Line<'_> {
    fn next(&mut self) -> Option<u32> {
        self.parameters.split_off_first().map(|&word| u32::from_le_bytes(word))
    }

    fn of(mut self, instruction: &Instruction) -> Option<String> {
        let (token, opcode) = (instruction.token, instruction.token & 0xffff);
        let is_1_4 = (self.version.major, self.version.minor) == (1, 4);
        let mut line = String::from(match opcode {
            TEXCOORD if is_1_4 => "texcrd",
            TEXLD if self.version.major == 1 && !is_1_4 => "tex",
            TEXLD if token & PROJECTED != 0 => "texldp",
            TEXLD if token & BIASED != 0 => "texldb",
            _ => instruction.description.name,
        });
        match opcode {
            IFC | BREAKC | SETP => line += TESTS[(token >> 16 & 7) as usize],
            DCL => line += &self.usage()?,
            _ => {}
        }
        let mut operands = Vec::new();
        if instruction.description.has_target {
            let target = self.next()?;
            line += SHIFTS.iter().find(|shift| shift.0 == target >> 24 & 15).map_or("", |shift| shift.1);
            line.extend(RESULT_MODIFIERS.iter().zip(20..).filter(|each| target >> each.1 & 1 != 0).map(|each| *each.0));
            let mask = "xyzw".chars().zip(16..).filter(|each| target >> each.1 & 1 != 0).map(|each| each.0);
            operands.push(self.register(target)? + &selection(mask.collect()));
        }
        if token & PREDICATED != 0 {
            line = format!("({}) {line}", self.source()?);
        }
        while !self.parameters.is_empty() {
            operands.push(match opcode {
                DEF => float(f32::from_bits(self.next()?)),
                DEFI => (self.next()? as i32).to_string(),
                DEFB => (self.next()? != 0).to_string(),
                _ => self.source()?,
            });
        }
        Some(if operands.is_empty() { line } else { format!("{line} {}", operands.join(", ")) })
    }

    /// What follows `dcl` in its name.
    fn usage(&mut self) -> Option<String> {
        let (usage, file) = (self.next()?, file_of(u32::from_le_bytes(*self.parameters.first()?)));
        Some(match (file, usage >> 16 & 15) {
            (file::SAMPLER, _) => {
                format!("_{}", ["unknown", "1d", "2d", "cube", "volume"].get((usage >> 27 & 15) as usize)?)
            }
            _ if file == file::PIXEL || self.version.is_pixel && self.version.major < 3 => String::new(),
            (_, index) => {
                let name = USAGES.get((usage & 31) as usize)?.to_ascii_lowercase();
                if index == 0 { format!("_{name}") } else { format!("_{name}{index}") }
            }
        })
    }

    fn source(&mut self) -> Option<String> {
        let token = self.next()?;
        let (before, after) = SOURCE_MODIFIERS.get((token >> 24 & 15) as usize)?;
        let (name, lanes) = (self.register(token)?, swizzle(token));
        // The modifier belongs to the name, before any index.
        let (name, index) = name.split_at(name.find('[').unwrap_or(name.len()));
        Some(format!("{before}{name}{after}{index}{lanes}"))
    }

    /// With the register that is added to its index, if there is one.
    fn register(&mut self, token: u32) -> Option<String> {
        let name = self.name(token)?;
        Some(match (token & RELATIVE != 0, self.version.major) {
            (false, _) => name,
            (true, 1) => name + "[a0.x]",
            (true, _) => {
                let address = self.next()?;
                let lane = if file_of(address) == file::LOOP { String::new() } else { swizzle(address) };
                format!("{name}[{}{lane}]", self.name(address)?)
            }
        })
    }

    fn name(&self, token: u32) -> Option<String> {
        let index = (token & 0x7ff) as usize;
        let letters = match file_of(token) {
            file::TEMPORARY => "r",
            file::INPUT => "v",
            file::CONSTANT => "c",
            file::COORDINATE if self.version.is_pixel => "t",
            file::ADDRESS => "a",
            file::RASTERIZER => return ["oPos", "oFog", "oPts"].get(index).map(|name| name.to_string()),
            file::VERTEX_COLOR => "oD",
            file::OUTPUT if self.version.major < 3 => "oT",
            file::OUTPUT => "o",
            file::INTEGER => "i",
            file::COLOR_OUTPUT => "oC",
            file::DEPTH => return Some("oDepth".into()),
            file::SAMPLER => "s",
            // Further banks of constants, for software vertex processing.
            bank @ 11..=13 => return Some(format!("c{}", index + 2048 * usize::from(bank - 10))),
            file::BOOLEAN => "b",
            file::LOOP => return Some("aL".into()),
            file::PIXEL => return ["vPos", "vFace"].get(index).map(|name| name.to_string()),
            file::LABEL => "l",
            file::PREDICATE => "p",
            _ => return None,
        };
        Some(format!("{letters}{index}"))
    }
}

pub(super) fn file_of(token: u32) -> u8 {
    (token >> 28 & 7 | token >> 8 & 0x18) as u8
}

fn swizzle(token: u32) -> String {
    let lanes = [16, 18, 20, 22].map(|shift| ['x', 'y', 'z', 'w'][(token >> shift & 3) as usize]);
    selection(lanes[..if lanes == [lanes[0]; 4] { 1 } else { 4 }].iter().collect())
}

fn selection(lanes: String) -> String {
    if lanes == "xyzw" { String::new() } else { format!(".{lanes}") }
}

/// Nine significant digits, as Microsoft's C library writes them.
fn float(value: f32) -> String {
    if !value.is_finite() {
        let sign = if value.is_sign_negative() { "-" } else { "" };
        return format!("{sign}1.#{}", if value.is_nan() { "QNAN" } else { "INF" });
    }
    let trimmed = |digits: &str| match digits.contains('.') {
        true => digits.trim_end_matches('0').trim_end_matches('.').to_owned(),
        false => digits.to_owned(),
    };
    let scientific = format!("{value:.8e}");
    let (digits, exponent) = scientific.split_once('e').unwrap_or_default();
    match exponent.parse().unwrap_or(0) {
        exponent @ -4..9i32 => trimmed(&format!("{value:.*}", (8 - exponent) as usize)),
        exponent => format!("{}e{exponent:+04}", trimmed(digits)),
    }
}
