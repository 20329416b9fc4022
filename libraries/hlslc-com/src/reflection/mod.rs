//! Direct3D's reflection interfaces, for DXIL and DXBC.
//!
//! A shader owns all the objects that it hands out. A search that fails gives an object whose `GetDesc` fails, and not
//! null, since hosts chain their calls.

pub mod api;
mod buffers;
mod library;
mod shader;
#[cfg(test)]
mod tests;

use std::ffi::{CStr, CString};
use std::sync::Arc;

use hlslc_container::{BindingRecord, Features};
use hlslc_reflect::direct3d as file;

use self::api::{BindingDescription, Owned, Text};
use self::buffers::{Buffer, Identities, Variable};
use crate::{BareObject, Error, Guid, HResult, NarrowStr, OutObject};

/// Gives the interface `iid` of a container's reflection.
pub fn create(bytes: &[u8], iid: Option<&Guid>, out: OutObject<'_>) -> HResult {
    out.set(None)?;
    let shader = file::Shader::read(bytes).map_err(|_| Error::INVALID_ARGUMENT)?;
    match shader.is_library() {
        true => out.create(iid, || Ok(library::Library::new(&shader))),
        false => out.create(iid, || Ok(shader::Shader::new(shader))),
    }
}

/// The bindings and buffers of a shader, or those that all of a library's functions share.
struct Resources {
    bindings: Vec<(CString, BindingRecord)>,
    buffers: Vec<Arc<BareObject<Buffer>>>,
    /// What a search for a binding gives if there is none.
    not_found: Error,
}

impl Resources {
    fn new(shader: &file::Shader) -> Self {
        let binding = |file::Binding { name, record, .. }: &file::Binding| {
            // DXC gives an unbounded array of constant buffers the largest count.
            let is_largest = shader.is_dxil && record.kind == BindingRecord::CONSTANT_BUFFER && record.count == 0;
            (text(name), BindingRecord { count: if is_largest { u32::MAX } else { record.count }, ..*record })
        };
        let mut identities = Identities::default();
        Self {
            bindings: shader.bindings.iter().filter(|_| shader.is_dxil || !shader.is_stripped).map(binding).collect(),
            buffers: shader.buffers.iter().map(|buffer| Buffer::new(buffer, &mut identities)).collect(),
            not_found: if shader.is_dxil { Error::NOT_FOUND } else { Error::INVALID_ARGUMENT },
        }
    }

    fn buffer(&self, position: Option<usize>) -> Owned<Buffer> {
        position.and_then(|position| self.buffers.get(position)).map_or(&raw const buffers::NO_BUFFER, Arc::as_ptr)
    }

    fn buffer_named(&self, name: NarrowStr<'_>) -> Owned<Buffer> {
        self.buffer(self.buffers.iter().position(|buffer| Some(buffer.value.name()) == name.get()))
    }

    fn variable_named(&self, name: NarrowStr<'_>) -> Owned<Variable> {
        self.buffers.iter().find_map(|buffer| buffer.value.variable_named(name)).unwrap_or(&buffers::NO_VARIABLE)
    }

    fn binding(&self, position: Option<usize>) -> HResult<BindingDescription> {
        let (name, record) =
            position.and_then(|position| self.bindings.get(position)).ok_or(Error::INVALID_ARGUMENT)?;
        Ok(BindingDescription { name: name.as_ptr(), record: *record })
    }

    fn binding_named(&self, name: NarrowStr<'_>) -> HResult<BindingDescription> {
        let name: &CStr = name.get().ok_or(Error::INVALID_ARGUMENT)?;
        self.binding(Some(self.bindings.iter().position(|binding| *binding.0 == *name).ok_or(self.not_found)?))
    }
}

/// Reflection gives early depth tests the bit of a feature that it does not report.
fn required_features(function: &file::Function) -> u64 {
    let hidden = Features::RAW_BUFFERS_IN_MODEL_4 | Features::USES_DERIVATIVES;
    (function.features - hidden).bits() | u64::from(function.tests_depth_early) << 1
}

fn text(own: &str) -> CString {
    CString::new(own.split('\0').next().unwrap_or("")).unwrap_or_default()
}

fn pointer(text: &Option<CString>) -> Text {
    text.as_deref().map_or(std::ptr::null(), CStr::as_ptr)
}
