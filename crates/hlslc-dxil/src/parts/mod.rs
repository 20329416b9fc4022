//! The container's parts. A validator makes each again from the module, and expects the same bytes.

mod pipeline_state;
mod runtime_data;
mod signatures;

use hlslc_base::{Diagnostic, Profile};
use hlslc_bitcode::{self as bitcode, Linkage};
use hlslc_container::{Container, PutBytes, ShaderFlags, md5};
use hlslc_interface::SignatureKind;

use crate::Origin;
use crate::interface::{Interface, SIGNATURE_KINDS};
use crate::metadata::Reader;
use crate::program::Program;
use crate::view_dependencies::ViewDependencies;

const PROGRAM_HEADER_SIZE: usize = 24;
/// From the mark `DXIL` in that header to the bitcode.
const BITCODE_OFFSET: u32 = 16;

pub(crate) fn assemble(mut program: Program, origin: Option<Origin<'_>>) -> Result<Vec<u8>, Diagnostic> {
    let (interfaces, flags, profile) =
        (std::mem::take(&mut program.interfaces), program.module_flags(), program.ir.target.profile);
    let instructions: usize =
        program.module.functions.values().flat_map(|each| &each.body).map(|body| body.instructions.len()).sum();
    let mut code = Vec::with_capacity(2048 + 8 * instructions);
    let mut container = Container::with_capacity(code.capacity() + 4096);
    container.part(b"SFI0", |bytes| flags.features().write(bytes));

    let mut view_state = Vec::new();
    if program.is_library() {
        let tables = runtime_data::gather(&mut program, &interfaces)?;
        container.part(b"RDAT", |bytes| tables.write(bytes));
    } else {
        view_state = add_pipeline_parts(&mut container, &mut program, &interfaces[0], flags);
    }
    program.describe(Reader::Driver, &interfaces, flags, &view_state);
    write_program(&mut code, &program.module, profile);
    if !program.options.strip_reflection {
        // Reflection reads the same module, with other metadata and without its code.
        let metadata = std::mem::take(&mut program.module.metadata);
        let take_code =
            |each: &mut bitcode::Function| (each.body.take(), std::mem::replace(&mut each.linkage, Linkage::External));
        let bodies: Vec<_> = program.module.functions.values_mut().map(take_code).collect();
        program.describe(Reader::Reflection, &interfaces, flags, &view_state);
        container.part(b"STAT", |bytes| write_program(bytes, &program.module, profile));
        program.module.metadata = metadata;
        program.module.functions.values_mut().zip(bodies).for_each(|(each, code)| (each.body, each.linkage) = code);
    }
    let (mut hash, mut hashes_source) = (md5(&code[PROGRAM_HEADER_SIZE..]), false);
    if let Some((symbols, origin)) = program.ir.debug.as_ref().zip(origin) {
        program.add_debug_information(symbols, origin);
        container.part(b"ILDB", |bytes| {
            let start = bytes.len() + PROGRAM_HEADER_SIZE;
            write_program(bytes, &program.module, profile);
            if origin.hashes_source {
                (hash, hashes_source) = (md5(&bytes[start..]), true);
            }
        });
        let by_hash = format!("{:032x}.pdb", u128::from_be_bytes(hash));
        let name = origin.pdb_name.unwrap_or(&by_hash);
        container.part(b"ILDN", |bytes| {
            bytes.put_u32((name.len() as u32) << 16);
            bytes.put_text(name);
        });
    }
    container.part(b"HASH", |bytes| {
        bytes.put_u32(hashes_source.into());
        bytes.extend(hash);
    });
    container.part(b"DXIL", |bytes| bytes.extend(code));
    Ok(container.sign())
}

/// Returns the dependencies on the view, for the metadata.
fn add_pipeline_parts(
    container: &mut Container,
    program: &mut Program,
    interface: &Interface,
    flags: ShaderFlags,
) -> Vec<u32> {
    for (name, kind) in [b"ISG1", b"OSG1", b"PSG1"].into_iter().zip(SIGNATURE_KINDS) {
        if kind != SignatureKind::PatchOrPrimitive || interface.listed(kind).len() > 0 {
            container.part(name, |bytes| signatures::write(bytes, interface, kind));
        }
    }
    let (dependencies, uses_view) = (ViewDependencies::of(program.ir, interface), flags.contains(ShaderFlags::VIEW_ID));
    container.part(b"PSV0", |bytes| pipeline_state::write(bytes, program, interface, &dependencies, uses_view));
    if let Some(root_signature) = &program.options.root_signature {
        container.part(b"RTS0", |bytes| bytes.extend(root_signature.to_bytes()));
    }
    dependencies.serialize(interface, uses_view)
}

fn write_program(bytes: &mut Vec<u8>, module: &bitcode::Module, profile: Profile) {
    let (start, minor) = (bytes.len(), u32::from(profile.model.minor));
    bytes.put_u32s(&[program_version(profile), 0, u32::from_le_bytes(*b"DXIL"), 1 << 8 | minor, BITCODE_OFFSET, 0]);
    bitcode::write(module, bytes);
    let size = bytes.len() - start;
    bytes.set_u32(start + 4, size as u32 / 4);
    bytes.set_u32(start + PROGRAM_HEADER_SIZE - 4, (size - PROGRAM_HEADER_SIZE) as u32);
}

fn program_version(profile: Profile) -> u32 {
    (profile.stage as u32) << 16 | u32::from(profile.model.major) << 4 | u32::from(profile.model.minor)
}
