//! Splitting any compiler's program into instructions, and what its declarations say of it.

use hlslc_container::{BindingRecord, Part, ReadError};

use super::tokens::opcode::*;
use super::tokens::{EARLY_DEPTH_STENCIL, EXTENDED, HAS_COUNTER};

/// By a declaration's number for a shape, reflection's.
const DIMENSIONS: [u32; 11] = [0, 1, 2, 4, 6, 8, 9, 3, 5, 7, 10];

#[derive(Default)]
pub struct Declared {
    /// The stage and the shader model.
    pub version: u32,
    pub group_size: [u32; 3],
    pub tests_depth_early: bool,
    /// For a file without reflection. A constant buffer has its size in the place of a stride.
    pub bindings: Vec<BindingRecord>,
}

/// An instruction's first token, and where in the part its operands are.
pub(super) type Instruction = (u32, Description, std::ops::Range<usize>);

pub(super) fn instructions(part: Part<'_>) -> Result<Vec<Instruction>, ReadError> {
    let [_, length] = part.words(0)?;
    let (mut offset, end, mut all) = (8, part.slice(0, (length as usize).saturating_mul(4))?.len(), Vec::new());
    while offset < end {
        let [token] = part.words(offset)?;
        let opcode = token & OPCODE_BITS;
        // These can be too long for the first token's field.
        let has_length_token =
            opcode == CUSTOM_DATA || matches!(opcode, DCL_FUNCTION_BODY..=DCL_INTERFACE) && token & EXTENDED != 0;
        let [length] = if has_length_token { part.words(offset + 4)? } else { [token >> 24 & 127] };
        let (head, size) = (if has_length_token { 8 } else { 4 }, (length as usize).saturating_mul(4));
        let Some(description) = describe(token).filter(|_| (head..=end - offset).contains(&size)) else {
            return Err(part.damage(&format!("there is no instruction at offset {offset}")));
        };
        all.push((token, description, offset + head..offset + size));
        offset += size;
    }
    Ok(all)
}

impl Declared {
    /// Takes the part SHDR or SHEX.
    pub fn read(part: Part<'_>) -> Result<Self, ReadError> {
        let mut this = Self { version: part.words::<1>(0)?[0], ..Self::default() };
        for (token, _, operands) in instructions(part)? {
            let operands = Part { bytes: &part.bytes[operands], ..part };
            match token & OPCODE_BITS {
                DCL_THREAD_GROUP => this.group_size = operands.words(0)?,
                DCL_GLOBAL_FLAGS => this.tests_depth_early = token & EARLY_DEPTH_STENCIL != 0,
                _ => this.bindings.extend(binding(token, operands, this.version & 0xff >= 0x51)?),
            }
        }
        Ok(this)
    }
}

fn binding(token: u32, operands: Part<'_>, has_ranges: bool) -> Result<Option<BindingRecord>, ReadError> {
    let kind = match token & OPCODE_BITS {
        DCL_CONSTANT_BUFFER => BindingRecord::CONSTANT_BUFFER,
        DCL_SAMPLER => BindingRecord::SAMPLER,
        DCL_RESOURCE => BindingRecord::TEXTURE,
        DCL_RESOURCE_RAW => BindingRecord::RAW,
        DCL_RESOURCE_STRUCTURED => BindingRecord::STRUCTURED,
        DCL_UAV_TYPED => BindingRecord::WRITABLE_TEXTURE,
        DCL_UAV_RAW => BindingRecord::WRITABLE_RAW,
        DCL_UAV_STRUCTURED if token & HAS_COUNTER != 0 => BindingRecord::COUNTED,
        DCL_UAV_STRUCTURED => BindingRecord::WRITABLE_STRUCTURED,
        _ => return Ok(None),
    };
    let ([_, id], setting) = (operands.words(0)?, token >> 11 & 31);
    let mut record = BindingRecord { kind, register: id, count: 1, id, ..BindingRecord::default() };
    if has_ranges {
        let ([first, last], [space]) = (operands.words(8)?, operands.words(operands.bytes.len() - 4)?);
        let count = if last == u32::MAX { 0 } else { last.wrapping_sub(first).wrapping_add(1) };
        record = BindingRecord { register: first, count, space, ..record };
    }
    let detail = || operands.words(if has_ranges { 16 } else { 8 }).map(|[word]| word);
    match kind {
        BindingRecord::CONSTANT_BUFFER => record.samples = detail()?.saturating_mul(16),
        BindingRecord::SAMPLER if setting == 1 => record.flags = BindingRecord::IS_COMPARISON,
        BindingRecord::TEXTURE | BindingRecord::WRITABLE_TEXTURE => {
            (record.returned, record.dimension) =
                (detail()? & 15, DIMENSIONS.get(setting as usize).copied().unwrap_or(0));
        }
        _ if record.is_structured() => record.samples = detail()?,
        _ => {}
    }
    Ok(Some(record))
}
