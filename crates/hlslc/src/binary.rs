//! Reading compiled shaders, whichever compiler wrote them.

use std::borrow::Cow;
use std::fmt;

use hlslc_base::Format;

use crate::Reflection;
use crate::fault::contained;

const SPIRV_MAGIC: u32 = 0x0723_0203;

/// Why a compiled shader cannot be read, or is not valid. Each fault begins a line, and its place is indented below.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BinaryError {
    message: String,
}

impl fmt::Display for BinaryError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for BinaryError {}

/// The listing of a compiled shader, in the syntax of its format's usual tools. The format is told by the content.
///
/// Damaged input is an error, never a panic.
pub fn disassemble(bytes: &[u8]) -> Result<String, BinaryError> {
    contained(|| listing(bytes)).flatten().map_err(|message| BinaryError { message })
}

/// The interface of a compiled shader, as far as the file records it. The format is told by the content.
///
/// Damaged input is an error, never a panic.
pub fn reflect(bytes: &[u8]) -> Result<Reflection, BinaryError> {
    contained(|| Reflection::read(bytes)).flatten().map_err(|message| BinaryError { message })
}

/// Checks a DXIL container against the rules of its format. It need not be signed, but a signature must be right.
///
/// Damaged input is an error, never a panic.
pub fn validate(bytes: &[u8]) -> Result<(), BinaryError> {
    contained(|| check_dxil(bytes)).flatten().map_err(|message| BinaryError { message })
}

/// The same DXIL container with the signature that Direct3D 12 asks for, if it passes [`validate`].
///
/// ```
/// let options = hlslc::Options::from_args(["-T", "vs_6_0"])?;
/// let compilation = hlslc::compile("a.hlsl", "void main() {}", &options, &hlslc::NoIncludes);
/// let signed = compilation.object().unwrap();
/// let unsigned = [&signed[..4], &[0; 16], &signed[20..]].concat();
/// assert_eq!(hlslc::sign(&unsigned)?, signed);
/// assert!(hlslc::sign(&unsigned[..100]).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn sign(bytes: &[u8]) -> Result<Vec<u8>, BinaryError> {
    validate(bytes)?;
    hlslc_container::Parts::read(bytes).map(|parts| parts.signed()).map_err(|error| BinaryError { message: error.0 })
}

#[cfg(feature = "dxil")]
fn check_dxil(bytes: &[u8]) -> Result<(), String> {
    let violations = hlslc_dxil_tools::validate(bytes);
    if violations.is_empty() { Ok(()) } else { Err(violations.join("\n")) }
}

#[cfg(not(feature = "dxil"))]
fn check_dxil(_: &[u8]) -> Result<(), String> {
    Err(crate::back_ends::missing("validate", Format::Dxil))
}

fn listing(bytes: &[u8]) -> Result<String, String> {
    let bytes = &*unwrapped(bytes)?;
    match format_of(bytes)? {
        #[cfg(feature = "dxil")]
        Format::Dxil => hlslc_dxil_tools::disassemble(bytes),
        #[cfg(feature = "d3dbc")]
        Format::Dxbc => hlslc_d3dbc::disassemble_dxbc(bytes).map_err(|error| error.0),
        #[cfg(feature = "d3dbc")]
        Format::D3d9 => hlslc_d3dbc::disassemble_d3d9(bytes).map_err(|error| error.0),
        #[cfg(feature = "spirv")]
        Format::Spirv => hlslc_spirv::read::disassemble(bytes),
        #[cfg(not(all(feature = "dxil", feature = "spirv", feature = "d3dbc")))]
        format => Err(crate::back_ends::missing("list", format)),
    }
}

/// The container in a PDB, or else the same bytes.
pub(crate) fn unwrapped(bytes: &[u8]) -> Result<Cow<'_, [u8]>, String> {
    Ok(hlslc_container::read_pdb(bytes).transpose().map_err(|error| error.0)?.map_or(bytes.into(), Cow::from))
}

/// Whether it begins as a compiled shader does, rather than as source. It may still be damaged.
pub fn is_compiled(bytes: &[u8]) -> bool {
    bytes.starts_with(b"DXBC") && bytes.iter().take(32).any(|&byte| byte == 0)
        || hlslc_container::read_pdb(bytes).is_some()
        || format_of(bytes).is_ok()
}

pub(crate) fn format_of(bytes: &[u8]) -> Result<Format, String> {
    match bytes.first_chunk() {
        Some(b"DXBC") => {
            let parts = hlslc_container::Parts::read(bytes).map_err(|error| error.0)?;
            Ok(if parts.holds_dxil() { Format::Dxil } else { Format::Dxbc })
        }
        Some(&word) if [SPIRV_MAGIC.to_le_bytes(), SPIRV_MAGIC.to_be_bytes()].contains(&word) => Ok(Format::Spirv),
        Some([_, _, 0xfe | 0xff, 0xff]) => Ok(Format::D3d9),
        _ => Err("this is not DXIL, SPIR-V, DXBC or Direct3D 9 bytecode".into()),
    }
}
