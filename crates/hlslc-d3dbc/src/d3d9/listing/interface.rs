//! What any compiler's bytecode takes and gives: its constant table's records, and its inputs and outputs.

use std::collections::BTreeMap;

use hlslc_container::{Part, ReadError};

use super::code::file_of;
use super::reader::{self, Instruction, Outcome, Version, halves};
use crate::d3d9::opcodes::*;
use crate::d3d9::tokens::{USAGES, file};

const MAX_NAME: usize = 4096;

pub struct Interface<'a> {
    pub is_pixel: bool,
    pub table: Option<ConstantTable<'a>>,
    /// The inputs, and then the outputs.
    pub varyings: [Vec<Varying>; 2],
}

pub struct Varying {
    pub semantic: &'static str,
    pub semantic_index: u32,
    /// `None` for a register that has a name and no number.
    pub register: Option<u32>,
    pub mask: u8,
}

#[derive(Clone, Copy)]
pub struct ConstantTable<'a>(pub Part<'a>);

pub struct Constant<'a> {
    pub name: &'a str,
    /// Booleans, integers, floats or samplers.
    pub set: usize,
    pub first: usize,
    pub count: usize,
    /// The offset of its record.
    pub ty: u32,
    pub default: &'a [u8],
}

pub struct ConstantType<'a> {
    /// Direct3D's numbers for the class and for the scalar or object, and the counts of rows, columns and elements.
    pub shape: [usize; 5],
    /// Each with the offset of its type's record.
    pub members: Vec<(&'a str, u32)>,
}

impl<'a> ConstantTable<'a> {
    pub fn creator(self) -> Outcome<&'a str> {
        self.name(self.0.words::<2>(0)?[1])
    }

    /// A variable has one for each set of registers that holds it.
    pub fn constants(self) -> Outcome<Vec<Constant<'a>>> {
        let [.., count, records] = self.0.words::<5>(0)?;
        let constant = |record| {
            let ([name, _, _, ty, default], [set, first, count]) = (self.0.words(record)?, halves(self.0, record + 4)?);
            let name = self.name(name)?;
            if set > 3 {
                return Err(ReadError(format!("'{name}' is in an unknown register set")));
            }
            let size = count * if set == 0 { 4 } else { 16 };
            let default = if default == 0 { &[] } else { self.0.slice(default as usize, size)? };
            Ok(Constant { name, set, first, count, ty, default })
        };
        if count == 0 { Ok(Vec::new()) } else { self.0.records(records, count, 20)?.map(constant).collect() }
    }

    pub fn ty(self, record: u32) -> Outcome<ConstantType<'a>> {
        let ([shape @ .., count], [.., members]) =
            (halves::<6>(self.0, record as usize)?, self.0.words::<4>(record as usize)?);
        let member = |at| self.0.words(at).and_then(|[name, ty]| Ok((self.name(name)?, ty)));
        let members = self.0.records(if count == 0 { 0 } else { members }, count as u32, 8)?;
        Ok(ConstantType { shape, members: members.map(member).collect::<Outcome<_>>()? })
    }

    /// Many records can point at one name, so its length bounds that of all that is made from them.
    fn name(self, offset: u32) -> Outcome<&'a str> {
        let name = self.0.text(offset)?;
        if name.len() > MAX_NAME { Err(self.0.damage("a name is absurdly long")) } else { Ok(name) }
    }
}

/// By direction, register file, register and semantic, the lanes.
type Found = BTreeMap<(bool, u8, u32, &'static str, u32), u8>;

impl<'a> Interface<'a> {
    pub fn read(bytes: &'a [u8]) -> Outcome<Self> {
        let (program, mut found) = (reader::read(bytes)?, Found::new());
        let version = program.version;
        program.instructions.iter().for_each(|instruction| note(version, instruction, &mut found));
        if version.is_pixel && version.major == 1 {
            found.insert((true, file::COLOR_OUTPUT, 0, "COLOR", 0), 15);
        }
        let mut varyings = [Vec::new(), Vec::new()];
        for ((is_output, file, register, semantic, semantic_index), mask) in found {
            let register = (!matches!(file, file::RASTERIZER | file::DEPTH | file::PIXEL)).then_some(register);
            varyings[usize::from(is_output)].push(Varying { semantic, semantic_index, register, mask });
        }
        Ok(Self { is_pixel: version.is_pixel, table: program.constant_table.map(ConstantTable), varyings })
    }
}

/// Where a model has no declarations, a register's file and number are its semantic, and its uses give its lanes.
fn note(version: Version, instruction: &Instruction, found: &mut Found) {
    let (opcode, mut tokens) =
        (instruction.token & 0xffff, instruction.parameters.iter().map(|&word| u32::from_le_bytes(word)));
    if matches!(opcode, DEF | DEFI | DEFB) {
        return;
    }
    if opcode == TEXDEPTH || opcode == TEXM3X2DEPTH {
        found.insert((true, file::DEPTH, 0, "DEPTH", 0), 1);
    }
    let usage = if opcode == DCL { tokens.next() } else { None };
    let declared = usage.and_then(|usage| Some((*USAGES.get(usage as usize & 31)?, usage >> 16 & 15)));
    let (is_first_model, is_late_first) = (version.major == 1, version.major == 1 && version.minor == 4);
    for (position, token) in tokens.enumerate() {
        let (file, number, is_target) =
            (file_of(token), token & 0x7ff, position == 0 && instruction.description.has_target);
        let lanes = if is_target { (token >> 16 & 15) as u8 } else { 15 };
        let reads_coordinates = usage.is_some() || is_late_first || is_first_model && is_target && is_texture(opcode);
        let (is_output, semantic, lanes) = match (file, version.is_pixel) {
            (file::INPUT, true) if version.major < 3 => {
                (false, (usage.is_some() || is_first_model).then_some(("COLOR", number)), lanes)
            }
            (file::INPUT, _) => (false, declared, lanes),
            (file::COORDINATE, true) => (false, reads_coordinates.then_some(("TEXCOORD", number)), lanes),
            (file::PIXEL, true) if usage.is_some() && number == 0 => (false, Some(("VPOS", 0)), lanes),
            (file::PIXEL, true) if usage.is_some() => (false, Some(("VFACE", 0)), 1),
            (file::OUTPUT, false) if version.major == 3 => (true, declared, lanes),
            (file::OUTPUT, false) => (true, Some(("TEXCOORD", number)), lanes),
            (file::VERTEX_COLOR, false) | (file::COLOR_OUTPUT, true) => (true, Some(("COLOR", number)), lanes),
            (file::RASTERIZER, false) if number == 0 => (true, Some(("POSITION", 0)), lanes),
            (file::RASTERIZER, false) => (true, Some((if number == 1 { "FOG" } else { "PSIZE" }, 0)), 1),
            (file::DEPTH, true) => (true, Some(("DEPTH", 0)), 1),
            _ => continue,
        };
        if let Some((semantic, index)) = semantic {
            *found.entry((is_output, file, number, semantic, index)).or_default() |= lanes;
        }
    }
}
