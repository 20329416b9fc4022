//! What a compiled shader, from any compiler, says of its interface.
//!
//! Each module reads in its own API's terms: [`direct3d`] for DXIL and DXBC, `direct3d9`, and `vulkan` for SPIR-V. The
//! `hlslc` crate makes one portable description of them, and the COM interfaces hand out the first as it is.
//!
//! This crate is internal to hlslc and has no stable API.

pub mod direct3d;
#[cfg(feature = "d3dbc")]
pub mod direct3d9;
#[cfg(feature = "spirv")]
pub mod vulkan;

use hlslc_container::ReadError;

/// Files share types and names, and descriptions spell them out, so a small file could ask for any amount of memory.
#[derive(Default)]
pub struct Budget {
    spent: usize,
}

impl Budget {
    pub const DEEPEST_TYPE: usize = 64;
    const BYTES: usize = 128 << 20;
    const RECORD_BYTES: usize = 256;

    /// Pays for a record that owns `bytes` more, and is inside `depth` types.
    pub fn spend(&mut self, bytes: usize, depth: usize) -> Result<(), ReadError> {
        self.spent = self.spent.saturating_add(bytes).saturating_add(Self::RECORD_BYTES);
        match self.spent {
            _ if depth > Self::DEEPEST_TYPE => {
                Err(ReadError("a type holds itself, or is nested too deeply to describe".into()))
            }
            ..=Self::BYTES => Ok(()),
            _ => Err(ReadError("the interface is too large to describe".into())),
        }
    }

    pub fn text(&mut self, text: &str) -> Result<String, ReadError> {
        self.spend(text.len(), 0).map(|()| text.into())
    }
}
