//! Listings of any compiler's Direct3D 9 bytecode, in FXC's syntax.

mod code;
mod interface;
mod level9;
mod reader;
mod table;

use hlslc_container::ReadError;

pub use self::interface::{Constant, ConstantTable, ConstantType, Interface, Varying};
pub(crate) use self::level9::disassemble_level9;

/// The error says what is wrong with the bytes, and where.
pub fn disassemble(bytes: &[u8]) -> Result<String, ReadError> {
    let (program, mut text) = (reader::read(bytes)?, String::new());
    if let Some(fields) = program.constant_table {
        table::write(ConstantTable(fields), &mut text)?;
    }
    code::write(&program, &mut text)?;
    Ok(text)
}
