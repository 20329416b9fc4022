//! Blobs and files, and the parts of containers.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};

use hlslc_com::{Error, HResult, IBlob, Ref, WideStr, contain};
use hlslc_container::{Container, Part, Parts};

use crate::{Bytes, INVALID_CALL, OutBlob, blob, slice};

type Names = &'static [&'static [u8; 4]];

const INPUTS: Names = &[b"ISGN", b"ISG1"];
const OUTPUTS: Names = &[b"OSGN", b"OSG5", b"OSG1"];
const PATCH_CONSTANTS: Names = &[b"PCSG", b"PSG1"];

/// By `D3D_BLOB_PART`: the parts, each of which may have several names, and whether they come in a container.
const KINDS: [(&[Names], bool); 13] = [
    (&[INPUTS], true),
    (&[OUTPUTS], true),
    (&[INPUTS, OUTPUTS], true),
    (&[PATCH_CONSTANTS], true),
    (&[INPUTS, OUTPUTS, PATCH_CONSTANTS], true),
    (&[&[b"SDBG"]], false),
    (&[&[b"Aon9"]], false),
    (&[&[b"XNAP"]], false),
    (&[&[b"XNAS"]], false),
    (&[&[b"SPDB"]], false),
    (&[&[b"PRIV"]], false),
    (&[&[b"RTS0"]], true),
    (&[&[b"ILDN"]], false),
];
const DEBUG_INFO: u32 = 5;
const PRIVATE_DATA: u32 = 10;
const ROOT_SIGNATURE: u32 = 11;
const DEBUG_NAME: u32 = 12;

/// By the bits of `D3DCOMPILER_STRIP_FLAGS`.
const STRIPPED: [Names; 5] = [&[b"RDEF", b"STAT"], &[b"SDBG", b"SPDB", b"ILDB", b"SRCI"], &[], &[b"PRIV"], &[b"RTS0"]];

const FILE_EXISTS: Error = Error::new(0x8007_0050);

/// Gives out what `make` makes of a container.
///
/// # Safety
/// `size` must be the one that came with `data`.
unsafe fn from_parts(
    data: Bytes<'_>,
    size: usize,
    out: OutBlob<'_>,
    make: impl FnOnce(&Parts<'_>) -> HResult<Vec<u8>>,
) -> HResult {
    contain(|| {
        // SAFETY: as the caller promises.
        let parts = Parts::read(unsafe { slice(&data, size) }?).map_err(|_| INVALID_CALL)?;
        out.set(Some(blob(make(&parts)?)))
    })
}

#[unsafe(no_mangle)]
pub(crate) unsafe extern "system" fn D3DGetBlobPart(
    data: Bytes<'_>,
    size: usize,
    kind: u32,
    flags: u32,
    out: OutBlob<'_>,
) -> HResult {
    let &(wanted, is_wrapped) = KINDS.get(kind as usize).filter(|_| flags == 0).ok_or(INVALID_CALL)?;
    let extract = |parts: &Parts<'_>| {
        let found: Vec<_> = wanted.iter().map(|names| parts.find(names).ok_or(Error::FAIL)).collect::<HResult<_>>()?;
        Ok(if is_wrapped { Container::of(&found) } else { found[0].bytes.into() })
    };
    // SAFETY: the size came with the data.
    unsafe { from_parts(data, size, out, extract) }
}

macro_rules! getters {
    ($($name:ident $kind:expr;)*) => {$(
        #[unsafe(no_mangle)]
        pub(crate) unsafe extern "system" fn $name(data: Bytes<'_>, size: usize, out: OutBlob<'_>) -> HResult {
            // SAFETY: the size came with the data.
            unsafe { D3DGetBlobPart(data, size, $kind, 0, out) }
        }
    )*};
}

getters! {
    D3DGetInputSignatureBlob 0;
    D3DGetOutputSignatureBlob 1;
    D3DGetInputAndOutputSignatureBlob 2;
    D3DGetDebugInfo DEBUG_INFO;
}

#[unsafe(no_mangle)]
pub(crate) unsafe extern "system" fn D3DSetBlobPart(
    data: Bytes<'_>,
    size: usize,
    kind: u32,
    flags: u32,
    part: Bytes<'_>,
    part_size: usize,
    out: OutBlob<'_>,
) -> HResult {
    // SAFETY: the size came with the part.
    let bytes = unsafe { slice(&part, part_size) }?;
    let part = match (kind, flags) {
        (PRIVATE_DATA, 0) => Part { name: *b"PRIV", bytes },
        (DEBUG_NAME, 0) => Part { name: *b"ILDN", bytes },
        (ROOT_SIGNATURE, 0) => Parts::read(bytes).ok().and_then(|parts| parts.find(&[b"RTS0"])).ok_or(INVALID_CALL)?,
        _ => return Err(INVALID_CALL),
    };
    // SAFETY: the size came with the data.
    unsafe { from_parts(data, size, out, |parts| Ok(parts.edited(|_| true, &[part]))) }
}

#[unsafe(no_mangle)]
pub(crate) unsafe extern "system" fn D3DStripShader(
    data: Bytes<'_>,
    size: usize,
    flags: u32,
    out: OutBlob<'_>,
) -> HResult {
    let keeps =
        |name: &[u8; 4]| STRIPPED.iter().zip(0..).all(|(names, bit)| flags >> bit & 1 == 0 || !names.contains(&name));
    // SAFETY: the size came with the data.
    unsafe { from_parts(data, size, out, |parts| Ok(parts.edited(keeps, &[]))) }
}

#[unsafe(no_mangle)]
pub(crate) extern "system" fn D3DCreateBlob(size: usize, out: OutBlob<'_>) -> HResult {
    contain(|| {
        let mut bytes = Vec::new();
        // A blob keeps some zeros after its bytes.
        bytes.try_reserve_exact(size.saturating_add(4)).map_err(|_| Error::OUT_OF_MEMORY)?;
        bytes.resize(size, 0);
        out.set(Some(blob(bytes)))
    })
}

#[unsafe(no_mangle)]
pub(crate) extern "system" fn D3DReadFileToBlob(name: WideStr<'_>, out: OutBlob<'_>) -> HResult {
    contain(|| out.fill(|| Ok(blob(fs::read(name.read().ok_or(INVALID_CALL)?)?))))
}

#[unsafe(no_mangle)]
pub(crate) extern "system" fn D3DWriteBlobToFile(
    contents: Ref<'_, dyn IBlob>,
    name: WideStr<'_>,
    overwrites: i32,
) -> HResult {
    contain(|| {
        let (bytes, name) = (contents.get()?.bytes(), name.read().ok_or(INVALID_CALL)?);
        let file = OpenOptions::new().write(true).create(true).truncate(true).create_new(overwrites == 0).open(name);
        let failure =
            |error: io::Error| if error.kind() == io::ErrorKind::AlreadyExists { FILE_EXISTS } else { error.into() };
        file.and_then(|mut file| file.write_all(bytes)).map_err(failure)
    })
}
