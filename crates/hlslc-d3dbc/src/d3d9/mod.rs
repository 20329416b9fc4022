//! Direct3D 9 bytecode, with its constant table.

mod constants;
mod select;
mod tokens;
mod varyings;

use hlslc_base::{Diagnostic, Span, Stage};
use hlslc_container::PutBytes;
use hlslc_interface::Signature;
use hlslc_ir::Module;

use self::constants::Constants;
use self::tokens::{Encoder, file};
use self::varyings::Varyings;

const MAX_TEMPORARIES: u32 = 32;
const END: u32 = 0xffff;
const COMMENT: u32 = 0xfffe;

pub(crate) fn write(module: &Module, signature: &Signature) -> Result<Vec<u8>, Diagnostic> {
    let is_pixel = module.target.profile.stage == Stage::Pixel;
    let version = if is_pixel { 0xffff_0300 } else { 0xfffe_0300 };
    let varyings = Varyings::new(module, signature)?;
    let mut constants = Constants::new(module);
    let program = select::select(module, &varyings, &mut constants)?.finish();

    let mut encoder = Encoder::new(constants.taken_rows(), program.temporary_count);
    program.instructions.iter().for_each(|instruction| encoder.instruction(instruction));
    check_limit(module, encoder.temporary_count, MAX_TEMPORARIES, "temporary registers")?;
    check_limit(module, encoder.constant_count(), if is_pixel { 224 } else { 256 }, "constant registers")?;
    check_limit(module, constants.sampler_count(), if is_pixel { 16 } else { 4 }, "samplers")?;

    let table = constants.table(version);
    let mut bytes = Vec::new();
    bytes.put_u32s(&[version, COMMENT | (table.len() as u32 / 4 + 1) << 16]);
    bytes.extend(b"CTAB".iter().chain(&table));
    let mut head = encoder.literal_definitions();
    varyings.declare(&program, &mut head);
    constants.samplers().for_each(|(index, kind)| tokens::declare(&mut head, kind << 27, file::SAMPLER, index, 15));
    bytes.put_u32s(&head);
    bytes.put_u32s(&encoder.words);
    bytes.put_u32(END);
    Ok(bytes)
}

fn check_limit(module: &Module, needed: u32, limit: u32, what: &str) -> Result<(), Diagnostic> {
    if needed <= limit {
        return Ok(());
    }
    Err(Diagnostic::error(
        Span::NONE,
        format!("the shader needs {needed} {what}, and {} has {limit}", module.target.profile),
    ))
}
