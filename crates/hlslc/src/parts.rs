//! Taking parts out of a finished container, and putting others in.

use std::path::Path;

use hlslc_container::{BindingRecord, Container, Part, Parts, read_root_signature};
use hlslc_interface::root_signature::{Register, ShaderRange, UNBOUNDED};
use hlslc_reflect::direct3d::Shader;
use hlslc_syntax::FileSystem;

use crate::{Options, Output, OutputKind};

const ROOT_SIGNATURE: &[u8; 4] = b"RTS0";
const PRIVATE: &[u8; 4] = b"PRIV";

/// Does to `object` what the options ask, and returns the parts that they name files for.
pub(crate) fn rework(object: &mut Vec<u8>, options: &Options, files: &dyn FileSystem) -> Result<Vec<Output>, String> {
    let (asked, paths) = (&options.parts, &options.files);
    let needs_container = [
        &asked.root_signature_to_set,
        &asked.root_signature_to_verify,
        &asked.private_to_set,
        &paths.hash,
        &paths.private,
    ];
    let needs_container = asked.extracts_root_signature || needs_container.iter().any(|path| path.is_some());
    let stripped = stripped_parts(options);
    if !object.starts_with(b"DXBC") && needs_container {
        return Err("only DXIL and DXBC have a root signature, a hash or private data".into());
    }
    if !object.starts_with(b"DXBC")
        || !needs_container && stripped.is_empty() && paths.root_signature.is_none() && !asked.writes_reflection_parts
    {
        return Ok(Vec::new());
    }

    let parts = Parts::read(object).map_err(|error| error.0)?;
    let read =
        |path: &Path| files.read_binary(path).map_err(|error| format!("cannot read '{}': {error}", path.display()));
    let fitting = |path: &Path| {
        fitting_root_signature(&read(path)?, object).map_err(|cause| format!("'{}': {cause}", path.display()))
    };
    asked.root_signature_to_verify.as_deref().map(fitting).transpose()?;
    let new = [
        (ROOT_SIGNATURE, asked.root_signature_to_set.as_deref().map(fitting).transpose()?),
        (PRIVATE, asked.private_to_set.as_deref().map(read).transpose()?),
    ];
    let added: Vec<_> =
        new.iter().filter_map(|(name, bytes)| Some(Part { name: **name, bytes: bytes.as_ref()? })).collect();
    let find = |name: &[u8; 4]| added.iter().copied().find(|part| part.name == *name).or(parts.find(&[name]));

    let (mut outputs, root_signature) = (Vec::new(), find(ROOT_SIGNATURE).map(|part| Container::of(&[part])));
    let wanted = [
        (OutputKind::Hash, &paths.hash, b"HASH", "hash"),
        (OutputKind::Private, &paths.private, PRIVATE, "private data"),
    ];
    for (kind, path, name, what) in wanted.into_iter().filter(|row| row.1.is_some()) {
        outputs.push(Output::new(kind, path, find(name).ok_or(format!("the shader has no {what}"))?.bytes));
    }
    if let Some(bytes) = root_signature.clone().filter(|_| paths.root_signature.is_some()) {
        outputs.push(Output::new(OutputKind::RootSignature, &paths.root_signature, bytes));
    }
    if asked.writes_reflection_parts && paths.reflection.is_some() {
        let own = [b"STAT", b"RDAT"].into_iter().filter_map(find);
        let bytes = own.flat_map(|part| [&part.name, &(part.bytes.len() as u32).to_le_bytes(), part.bytes].concat());
        outputs.push(Output::new(OutputKind::Reflection, &paths.reflection, bytes.collect::<Vec<_>>()));
    }
    if asked.extracts_root_signature {
        *object = root_signature.ok_or("the shader has no root signature")?;
    } else if !added.is_empty() || parts.find(&stripped).is_some() {
        *object = parts.edited(|name| !stripped.contains(&name), &added);
    }
    Ok(outputs)
}

fn stripped_parts(options: &Options) -> Vec<&'static [u8; 4]> {
    // A compile leaves these out by itself, if nothing needs them.
    let (has_reflection, has_debug) = (options.reflects || options.reads_binary, options.reads_binary);
    let kinds: [(bool, &[_]); 4] = [
        (options.direct3d.strips_reflection && has_reflection, &[b"RDEF", b"STAT"]),
        (options.debug.is_stripped && has_debug, &[b"ILDB", b"SRCI", b"SDBG", b"SPDB"]),
        (options.parts.strips_root_signature, &[ROOT_SIGNATURE]),
        (options.parts.strips_private, &[PRIVATE]),
    ];
    kinds.into_iter().filter(|kind| kind.0).flat_map(|kind| kind.1).copied().collect()
}

/// The root signature in `file`, if it binds every resource of `object`.
fn fitting_root_signature(file: &[u8], object: &[u8]) -> Result<Vec<u8>, String> {
    let part =
        Parts::read(file).map_err(|error| error.0)?.find(&[ROOT_SIGNATURE]).ok_or("it holds no root signature")?;
    let (root_signature, shader) = (read_root_signature(part)?, Shader::read(object).map_err(|error| error.0)?);
    let function =
        shader.functions.first().filter(|_| !shader.is_library()).ok_or("a library cannot have this root signature")?;
    for binding in &shader.bindings {
        let BindingRecord { kind, register, space, count, .. } = binding.record;
        let class = binding.record.class();
        let needs_table = matches!(
            kind,
            BindingRecord::TEXTURE | BindingRecord::WRITABLE_TEXTURE | BindingRecord::APPEND
                ..=BindingRecord::COUNTED | BindingRecord::FEEDBACK_TEXTURE
        );
        let (first, count) = (Register { class, space, number: register }, if count == 0 { UNBOUNDED } else { count });
        let name = if binding.name.is_empty() { format!("{}{register}", class.letter()) } else { binding.name.clone() };
        root_signature
            .covers(function.stage, ShaderRange { first, count, needs_table })
            .map_err(|fault| format!("'{name}' {fault}"))?;
    }
    Ok(part.bytes.into())
}
