//! Splits bytecode into instructions, and reads fields at offsets. Nothing here trusts a length or an offset.

use hlslc_container::{Part, ReadError};

use crate::d3d9::opcodes::{self, COMMENT, DCL, Description, END, TEXCOORD, TEXLD};

pub(super) type Outcome<T> = Result<T, ReadError>;

#[derive(Clone, Copy)]
pub(super) struct Version {
    pub is_pixel: bool,
    pub major: u8,
    pub minor: u8,
}

pub(super) struct Instruction<'a> {
    pub token: u32,
    pub description: Description,
    pub parameters: &'a [[u8; 4]],
    /// In bytes, from the start of the program.
    pub offset: usize,
}

pub(super) struct Program<'a> {
    pub version: Version,
    pub constant_table: Option<Part<'a>>,
    pub instructions: Vec<Instruction<'a>>,
}

pub(super) fn read(bytes: &[u8]) -> Outcome<Program<'_>> {
    let words = bytes.as_chunks::<4>().0;
    let Some(&[minor, major @ 1..=3, kind @ (0xfe | 0xff), 0xff]) = words.first() else {
        return Err(ReadError("this is not Direct3D 9 bytecode, as it does not begin with a known version".into()));
    };
    let version = Version { is_pixel: kind == 0xff, major, minor };
    let mut program = Program { version, constant_table: None, instructions: Vec::new() };
    let mut position = 1;
    loop {
        let offset = 4 * position;
        let token = u32::from_le_bytes(
            *words.get(position).ok_or_else(|| ReadError("the bytecode stops before its end token".into()))?,
        );
        let opcode = token & 0xffff;
        if opcode == END {
            return Ok(program);
        }
        let description = opcodes::describe(opcode);
        let length = match description {
            None if opcode == COMMENT => token >> 16 & 0x7fff,
            None => return Err(ReadError(format!("the opcode {opcode} at byte {offset} is unknown"))),
            Some(_) if major > 1 => token >> 24 & 15,
            Some(_) if matches!(opcode, TEXCOORD | TEXLD) && minor == 4 => 2,
            Some(_) if opcode == DCL => 2,
            Some(description) => u32::from(description.has_target) + u32::from(description.sources),
        } as usize;
        let parameters = words[position + 1..]
            .get(..length)
            .ok_or_else(|| ReadError(format!("the instruction at byte {offset} runs past the end of the bytecode")))?;
        match (description, parameters) {
            (Some(description), _) => program.instructions.push(Instruction { token, description, parameters, offset }),
            (None, [tag, table @ ..]) if tag == b"CTAB" => {
                program.constant_table = Some(Part { name: *tag, bytes: table.as_flattened() });
            }
            _ => {}
        }
        position += 1 + length;
    }
}

pub(super) fn halves<const N: usize>(part: Part, offset: usize) -> Outcome<[usize; N]> {
    let halves = part.slice(offset, 2 * N)?.as_chunks().0;
    Ok(std::array::from_fn(|index| u16::from_le_bytes(halves[index]).into()))
}

pub(super) fn offsets<const N: usize>(part: Part, offset: usize) -> Outcome<[usize; N]> {
    Ok(part.words(offset)?.map(|word| word as usize))
}
