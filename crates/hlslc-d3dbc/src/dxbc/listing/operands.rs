//! Reads the tokens of one instruction, and spells its operands.

use hlslc_container::{Part, ReadError};

use super::pick;
use crate::dxbc::tokens::opcode::Literals;
use crate::dxbc::tokens::{EXTENDED, file};

/// An index may be a register with an index of its own, and so on. Compilers stop at two.
const DEEPEST_INDEX: u32 = 8;
const LANES: [char; 4] = ['x', 'y', 'z', 'w'];
const PRECISIONS: [&str; 6] = ["def32", "min16f", "min2_8f", "", "min16i", "min16u"];

/// What is left of an instruction.
pub(super) struct Tokens<'a> {
    pub part: Part<'a>,
    pub offset: usize,
    pub end: usize,
    pub has_ranges: bool,
}

pub(super) struct Operand {
    pub file: u8,
    /// Each as it is spelled, and whether it is a plain number.
    pub indices: Vec<(String, bool)>,
    /// All of it but its precision and modifiers.
    text: String,
    pub precision: u32,
    modifiers: u32,
}

impl Operand {
    /// `working` is the precision that the instruction reads it with.
    pub(super) fn spelled(&self, working: u32) -> String {
        let precision = match (self.precision, working) {
            (0, 0) => String::new(),
            (own, _) if own == working => format!(" {{{}}}", pick(&PRECISIONS, own)),
            (own, _) => format!(" {{{} as {}}}", pick(&PRECISIONS, own), pick(&PRECISIONS, working)),
        };
        let [sign, bar, note] = [(6, "-"), (7, "|"), (17, " { nonuniform }")]
            .map(|(bit, text)| if self.modifiers >> bit & 1 != 0 { text } else { "" });
        format!("{sign}{bar}{}{precision}{bar}{note}", self.text)
    }

    pub(super) fn plain(&self) -> String {
        self.spelled(self.precision)
    }
}

impl Tokens<'_> {
    pub(super) fn is_empty(&self) -> bool {
        self.offset >= self.end
    }

    pub(super) fn next(&mut self) -> Result<u32, ReadError> {
        if self.is_empty() {
            return Err(self.part.damage(&format!("the instruction that ends at offset {} is too short", self.end)));
        }
        self.offset += 4;
        Ok(self.part.words::<1>(self.offset - 4)?[0])
    }

    pub(super) fn operand(&mut self, literals: Literals) -> Result<Operand, ReadError> {
        self.nested_operand(literals, 0)
    }

    fn nested_operand(&mut self, literals: Literals, depth: u32) -> Result<Operand, ReadError> {
        let token = self.next()?;
        let (mut modifiers, mut last) = (0, token);
        while last & EXTENDED != 0 {
            last = self.next()?;
            modifiers |= last;
        }
        let file = (token >> 12) as u8;
        let Some(name) = file::SPELLINGS.get(usize::from(file)).filter(|_| depth < DEEPEST_INDEX) else {
            return Err(self.part.damage(&format!("there is no operand before offset {}", self.offset)));
        };
        let indices: Vec<_> = (0..token >> 20 & 3)
            .map(|index| self.index(token >> (22 + 3 * index) & 7, depth))
            .collect::<Result<_, _>>()?;
        let text = match file {
            file::IMMEDIATE => {
                let words = (0..if token & 3 == 2 { 4 } else { 1 }).map(|_| Ok(literal(self.next()?, literals)));
                let separator = if literals == Literals::Untyped { "," } else { ", " };
                format!("l({})", words.collect::<Result<Vec<_>, _>>()?.join(separator))
            }
            file::DOUBLE_IMMEDIATE => {
                let doubles = (0..if token & 3 == 2 { 2 } else { 1 })
                    .map(|_| Ok(float(f64::from_bits(u64::from(self.next()?) | u64::from(self.next()?) << 32)) + "l"));
                format!("d({})", doubles.collect::<Result<Vec<_>, _>>()?.join(", "))
            }
            _ => self.register(name, file, &indices) + &selection(token),
        };
        Ok(Operand { file, indices, text, precision: modifiers >> 14 & 7, modifiers })
    }

    fn index(&mut self, form: u32, depth: u32) -> Result<(String, bool), ReadError> {
        let number = match form {
            0 | 3 => self.next()?.into(),
            1 | 4 => u64::from(self.next()?) << 32 | u64::from(self.next()?),
            _ => 0,
        };
        if form < 2 {
            return Ok((number.to_string(), true));
        }
        Ok((format!("{} + {}", self.nested_operand(Literals::Integers, depth + 1)?.plain(), number as i32), false))
    }

    fn register(&self, name: &str, file: u8, indices: &[(String, bool)]) -> String {
        let is_range = self.has_ranges && matches!(file, file::SAMPLER..=file::CONSTANT_BUFFER | file::UAV);
        let mut text = if is_range { name.to_uppercase() } else { name.into() };
        let brackets_first = match file {
            file::IMMEDIATE_BUFFER | file::THIS => true,
            file::INPUT | file::INPUT_POINT | file::OUTPUT_POINT => indices.len() > 1,
            _ => false,
        };
        for (position, (index, is_number)) in indices.iter().enumerate() {
            match position == 0 && *is_number && !brackets_first {
                true => text += index,
                false => text += &format!("[{index}]"),
            }
        }
        text
    }
}

/// A write mask, a swizzle or one lane.
fn selection(token: u32) -> String {
    let lane = |position: u32| LANES[(token >> (4 + 2 * position) & 3) as usize];
    let lanes = match (token & 3, token >> 2 & 3) {
        (2, 0) => mask(token >> 4),
        (2, 1) => (0..4).map(lane).collect(),
        (2, _) => lane(0).into(),
        _ => String::new(),
    };
    if lanes.is_empty() { lanes } else { format!(".{lanes}") }
}

pub(super) fn mask(bits: u32) -> String {
    LANES.into_iter().zip(0..).filter(|(_, lane)| bits >> lane & 1 != 0).map(|(letter, _)| letter).collect()
}

pub(super) fn literal(bits: u32, literals: Literals) -> String {
    let value = f32::from_bits(bits);
    match literals {
        Literals::Floats => float(value.into()),
        Literals::Untyped if value.is_normal() || bits == 1 << 31 => float(value.into()),
        _ if (bits as i32).unsigned_abs() <= 10_000 => (bits as i32).to_string(),
        _ => format!("{bits:#010x}"),
    }
}

/// What is no number is spelled as by Microsoft's C library.
fn float(value: f64) -> String {
    const INDEFINITE: u64 = 0xfff8 << 48;
    let sign = if value.is_sign_negative() { "-" } else { "" };
    match value {
        _ if value.is_finite() => format!("{value:.6}"),
        _ if value.is_infinite() => format!("{sign}1.#INF00"),
        _ if value.to_bits() == INDEFINITE => "-1.#IND00".into(),
        _ => format!("{sign}1.#QNAN0"),
    }
}
