//! A drop-in `d3dcompiler_47.dll`, with the functions of `d3dcompiler.h`.
//!
//! # Safety
//! Every function here trusts what that header promises: a pointer is null or valid, and a size is its buffer's.

#![allow(unsafe_code, non_snake_case, clippy::missing_safety_doc, clippy::too_many_arguments)]

mod absent;
mod blobs;
mod compile;
mod includes;
mod inspect;
#[cfg(test)]
mod tests;

use hlslc_com::{Array, Blob, Com, Error, HResult, IBlob, Out};

/// `D3DERR_INVALIDCALL`.
const INVALID_CALL: Error = Error::new(0x8876_086c);

type Bytes<'a> = Array<'a, u8>;
type OutBlob<'a> = Out<'a, Option<Com<dyn IBlob>>>;

/// # Safety
/// `size` must be the one that came with `bytes`.
unsafe fn slice<'a>(bytes: &Bytes<'a>, size: usize) -> HResult<&'a [u8]> {
    // SAFETY: as the caller promises.
    unsafe { bytes.slice(size) }.map_err(|_| INVALID_CALL)
}

fn blob(bytes: Vec<u8>) -> Com<dyn IBlob> {
    Com::new(Blob::new(bytes))
}

/// Its size counts the zero at its end.
fn text_blob(text: impl Into<Vec<u8>>) -> Com<dyn IBlob> {
    let mut bytes = text.into();
    bytes.push(0);
    blob(bytes)
}
