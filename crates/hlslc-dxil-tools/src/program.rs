//! A part that holds a module: DXIL, ILDB or STAT.

use hlslc_bitcode::read::{self, Module};
use hlslc_container::Part;

/// Where the mark `DXIL` is, from which the bitcode's offset counts.
const MARK_OFFSET: usize = 8;

pub struct Program {
    /// The stage and the shader model.
    pub version: u32,
    pub module: Module,
}

impl Program {
    pub fn read(part: Part) -> Result<Self, String> {
        let [version, _, mark, _, offset, size] = part.words(0).map_err(|error| error.0)?;
        if mark.to_le_bytes() != *b"DXIL" {
            return Err(part.damage("its header lacks the mark 'DXIL'").0);
        }
        let bitcode =
            part.slice(MARK_OFFSET.saturating_add(offset as usize), size as usize).map_err(|error| error.0)?;
        Ok(Self { version, module: read::module(bitcode)? })
    }
}
