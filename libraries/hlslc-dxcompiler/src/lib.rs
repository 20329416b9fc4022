//! `libdxcompiler.so` and `dxcompiler.dll`: hlslc behind both generations of DXC's API.
//!
//! [`api`] declares the interfaces, and each other module implements those of one class. The manual's `drop-in.md`
//! lists what differs from Microsoft's library.

#![allow(non_snake_case, unsafe_code)]

mod api;
mod arguments;
mod blobs;
mod compiler;
mod containers;
mod includes;
mod linker;
mod result;
#[cfg(test)]
mod tests;
mod utils;
mod validator;
mod version;

use hlslc_com::{Error, Guid, HResult, OutObject, Ref, contain};

use crate::api::{IMalloc, class};

#[unsafe(no_mangle)]
extern "system" fn DxcCreateInstance(class: Option<&Guid>, iid: Option<&Guid>, out: OutObject<'_>) -> HResult {
    contain(|| match class.copied() {
        Some(class::COMPILER) => out.create(iid, || Ok(compiler::Compiler)),
        Some(class::COMPILER_ARGS) => out.create(iid, || Ok(arguments::Arguments::default())),
        Some(class::UTILS) => out.create(iid, || Ok(utils::Utils)),
        Some(class::LINKER) => out.create(iid, || Ok(linker::Linker::default())),
        Some(class::VALIDATOR) => out.create(iid, || Ok(validator::Validator)),
        Some(class::CONTAINER_REFLECTION) => out.create(iid, || Ok(containers::Reader::default())),
        Some(class::CONTAINER_BUILDER) => out.create(iid, || Ok(containers::Builder::default())),
        _ => out.fill(|| Err(Error::NO_INTERFACE)),
    })
}

/// The host's allocator is not used: nothing that we give out is freed through it.
#[unsafe(no_mangle)]
extern "system" fn DxcCreateInstance2(
    _allocator: Ref<'_, dyn IMalloc>,
    class: Option<&Guid>,
    iid: Option<&Guid>,
    out: OutObject<'_>,
) -> HResult {
    DxcCreateInstance(class, iid, out)
}
