//! A library of DXIL, and its functions.

use std::ffi::{CString, c_void};
use std::ptr;
use std::sync::Arc;

use hlslc_reflect::direct3d as file;

use super::api::*;
use super::buffers::{Buffer, NO_BUFFER, NO_VARIABLE, Variable};
use super::{Resources, required_features, text};
use crate::{BareObject, Class, Error, Face, HResult, NarrowStr, Out};

static NO_FUNCTION: BareObject<Function> = BareObject::new::<dyn ID3D12FunctionReflection>(Function(None));
static NO_PARAMETER: BareObject<NoParameter> = BareObject::new::<dyn ID3D12FunctionParameterReflection>(NoParameter);

pub(super) struct Library(Vec<BareObject<Function>>);

pub struct Function(Option<Facts>);

struct Facts {
    symbol: CString,
    version: u32,
    required_features: u64,
    resources: Arc<Resources>,
    /// The positions of those that it uses.
    bindings: Vec<usize>,
    buffers: Vec<usize>,
}

/// DXIL's libraries do not describe their functions' parameters.
pub struct NoParameter;

impl Library {
    pub(super) fn new(library: &file::Shader) -> Self {
        let resources = Arc::new(Resources::new(library));
        let function = |function: &file::Function| {
            BareObject::new::<dyn ID3D12FunctionReflection>(Function(Some(Facts {
                symbol: text(&function.symbol),
                version: (function.stage as u32) << 16 | library.version & 0xffff,
                required_features: required_features(function),
                resources: resources.clone(),
                bindings: function.bindings.clone(),
                buffers: function.bindings.iter().filter_map(|&position| library.bindings[position].buffer).collect(),
            })))
        };
        Self(library.functions.iter().map(function).collect())
    }
}

impl Class for Library {
    const FACES: &[Face<Self>] = &[Face::of::<dyn ID3D12LibraryReflection>()];
}

impl ID3D12LibraryReflection for Library {
    fn GetDesc(&self, out: Out<'_, LibraryDescription>) -> HResult {
        out.set(LibraryDescription { creator: ptr::null(), flags: 0, functions: self.0.len() as u32 })
    }

    fn GetFunctionByIndex(&self, index: i32) -> Owned<Function> {
        self.0.get(index as usize).unwrap_or(&NO_FUNCTION)
    }
}

impl Function {
    fn facts(&self) -> HResult<&Facts> {
        self.0.as_ref().ok_or(Error::FAIL)
    }
}

impl ID3D12FunctionReflection for Function {
    fn GetDesc(&self, out: Out<'_, FunctionDescription>) -> HResult {
        let facts = self.facts()?;
        out.set(FunctionDescription {
            version: facts.version,
            creator: ptr::null(),
            flags: 0,
            buffers: facts.buffers.len() as u32,
            bindings: facts.bindings.len() as u32,
            counts: [0; 22],
            required_features: facts.required_features,
            name: facts.symbol.as_ptr(),
            signature: [0; 4],
        })
    }

    fn GetConstantBufferByIndex(&self, index: u32) -> Owned<Buffer> {
        self.facts()
            .map_or(&raw const NO_BUFFER, |facts| facts.resources.buffer(facts.buffers.get(index as usize).copied()))
    }

    fn GetConstantBufferByName(&self, name: NarrowStr<'_>) -> Owned<Buffer> {
        self.facts().map_or(&raw const NO_BUFFER, |facts| facts.resources.buffer_named(name))
    }

    fn GetResourceBindingDesc(&self, index: u32, out: Out<'_, BindingDescription>) -> HResult {
        let facts = self.facts()?;
        out.set(facts.resources.binding(facts.bindings.get(index as usize).copied())?)
    }

    fn GetVariableByName(&self, name: NarrowStr<'_>) -> Owned<Variable> {
        self.facts().map_or(&raw const NO_VARIABLE, |facts| facts.resources.variable_named(name))
    }

    fn GetResourceBindingDescByName(&self, name: NarrowStr<'_>, out: Out<'_, BindingDescription>) -> HResult {
        out.set(self.facts()?.resources.binding_named(name)?)
    }

    fn GetFunctionParameter(&self, _: i32) -> Owned<NoParameter> {
        &NO_PARAMETER
    }
}

impl ID3D12FunctionParameterReflection for NoParameter {
    fn GetDesc(&self, _: *mut c_void) -> HResult {
        Err(Error::FAIL)
    }
}
