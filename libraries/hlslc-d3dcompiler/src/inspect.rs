//! Reflection and listings.

use std::fmt::Write;

use hlslc_com::{Error, Guid, HResult, NarrowStr, OutObject, contain, reflection};
use hlslc_container::Parts;

use crate::{Bytes, INVALID_CALL, OutBlob, slice, text_blob};

const NUMBERS_INSTRUCTIONS: u32 = 4;
const LISTS_ONLY_CODE: u32 = 0x40;

#[unsafe(no_mangle)]
pub(crate) unsafe extern "system" fn D3DReflect(
    data: Bytes<'_>,
    size: usize,
    iid: Option<&Guid>,
    out: OutObject<'_>,
) -> HResult {
    contain(|| {
        // SAFETY: the size came with the data.
        let bytes = unsafe { slice(&data, size) }?;
        let parts = Parts::read(bytes).map_err(|_| INVALID_CALL)?;
        if !parts.is_signed() && !parts.holds_dxil() {
            return Err(Error::FAIL);
        }
        reflection::create(bytes, iid, out)
            .map_err(|error| if error == Error::NO_INTERFACE { Error::INVALID_ARGUMENT } else { error })
    })
}

#[unsafe(no_mangle)]
unsafe extern "system" fn D3DReflectLibrary(
    data: Bytes<'_>,
    size: usize,
    iid: Option<&Guid>,
    out: OutObject<'_>,
) -> HResult {
    // SAFETY: the size came with the data.
    unsafe { D3DReflect(data, size, iid, out) }
}

#[unsafe(no_mangle)]
pub(crate) unsafe extern "system" fn D3DDisassemble(
    data: Bytes<'_>,
    size: usize,
    flags: u32,
    comment: NarrowStr<'_>,
    out: OutBlob<'_>,
) -> HResult {
    contain(|| {
        out.fill(|| {
            // SAFETY: the size came with the data.
            let listing = hlslc::disassemble(unsafe { slice(&data, size) }?).map_err(|_| Error::FAIL)?;
            Ok(text_blob(restyle(&listing, flags, &comment.read().unwrap_or_default())))
        })
    })
}

fn restyle(listing: &str, flags: u32, comment: &str) -> String {
    let (mut text, mut count, mut has_profile) = (String::new(), 0, false);
    for (index, line) in listing.lines().enumerate() {
        let (code, is_comment) = (line.trim_start(), line.starts_with("//"));
        if flags & LISTS_ONLY_CODE != 0 && is_comment {
            continue;
        }
        // The caller's comment follows the compiler's name.
        text += if index == 3 && flags & LISTS_ONLY_CODE == 0 { comment } else { "" };
        if flags & NUMBERS_INSTRUCTIONS != 0 && !is_comment && !code.is_empty() {
            let is_instruction = std::mem::replace(&mut has_profile, true)
                && code.starts_with(|letter: char| letter.is_ascii_lowercase() || "+(".contains(letter))
                && !["dcl", "def ", "defi ", "defb ", "hs_"].iter().any(|start| code.starts_with(start));
            _ = if is_instruction { write!(text, "{count:4}: ") } else { write!(text, "{:6}", "") };
            count += u32::from(is_instruction);
        }
        text.extend([line, "\n"]);
    }
    text
}
