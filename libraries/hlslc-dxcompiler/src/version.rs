//! What the compiler and the validator say of themselves.

use std::ffi::CStr;

use hlslc_com::{HResult, Out, TaskString};

use crate::api::{IDxcVersionInfo, IDxcVersionInfo2, IDxcVersionInfo3};
use crate::compiler::Compiler;
use crate::validator::Validator;

/// Hosts choose flags and shader models by the version of DXC, so this is the one whose behaviour we follow.
const DXC_VERSION: (u32, u32) = (1, 8);

/// Hosts put the commit's hash into the keys of their shader caches, so it changes with each release.
const RELEASE: &CStr = match CStr::from_bytes_with_nul(concat!("hlslc-", env!("CARGO_PKG_VERSION"), "\0").as_bytes()) {
    Ok(text) => text,
    Err(_) => unreachable!(),
};

trait Versioned {}
impl Versioned for Compiler {}
impl Versioned for Validator {}

impl<T: Versioned> IDxcVersionInfo for T {
    fn GetVersion(&self, major: Out<'_, u32>, minor: Out<'_, u32>) -> HResult {
        major.set(DXC_VERSION.0)?;
        minor.set(DXC_VERSION.1)
    }

    fn GetFlags(&self, flags: Out<'_, u32>) -> HResult {
        flags.set(0)
    }
}

impl<T: Versioned> IDxcVersionInfo2 for T {
    fn GetCommitInfo(&self, count: Out<'_, u32>, hash: Out<'_, Option<TaskString<u8>>>) -> HResult {
        count.set(0)?;
        hash.fill(|| TaskString::narrow(RELEASE))
    }
}

impl IDxcVersionInfo3 for Compiler {
    fn GetCustomVersionString(&self, text: Out<'_, Option<TaskString<u8>>>) -> HResult {
        text.fill(|| TaskString::narrow(RELEASE))
    }
}
