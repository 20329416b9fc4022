//! What `d3d12shader.h` and `d3d11shader.h` declare. The two differ only in their IIDs and in one struct.

use std::ffi::{c_char, c_void};

use hlslc_container::BindingRecord;

use super::buffers::{Buffer, Type, Variable};
use super::library::{Function, NoParameter};
use crate::{Bare, BareObject, HResult, IUnknown, NarrowStr, Out, interface};

/// An object that its shader owns.
pub type Owned<T> = *const BareObject<T>;
pub type Text = *const c_char;

#[repr(C)]
pub struct ShaderDescription {
    pub version: u32,
    pub creator: Text,
    pub flags: u32,
    pub buffers: u32,
    pub bindings: u32,
    pub inputs: u32,
    pub outputs: u32,
    /// Counts of instructions, and then a geometry shader's settings.
    pub counts: [u32; 22],
    pub patch_constants: u32,
    /// The settings of later stages, and then further counts.
    pub later: [u32; 8],
}

#[repr(C)]
pub struct ParameterDescription {
    pub semantic: Text,
    pub semantic_index: u32,
    pub register: u32,
    pub system_value: u32,
    pub component_type: u32,
    pub mask: u8,
    pub usage_mask: u8,
    pub stream: u32,
    pub minimum_precision: u32,
}

#[repr(C)]
pub struct BindingDescription {
    pub name: Text,
    pub record: BindingRecord,
}

/// Direct3D 11's lacks the space and the id.
#[repr(C)]
pub struct OldBindingDescription {
    pub name: Text,
    pub record: [u32; 7],
}

#[repr(C)]
pub struct BufferDescription {
    pub name: Text,
    pub kind: u32,
    pub variables: u32,
    pub size: u32,
    pub flags: u32,
}

#[repr(C)]
pub struct VariableDescription {
    pub name: Text,
    pub offset: u32,
    pub size: u32,
    pub flags: u32,
    pub default: *const c_void,
    /// The first register and the count of its textures, and then of its samplers.
    pub objects: [u32; 4],
}

#[repr(C)]
pub struct TypeDescription {
    /// The class, the scalar, the rows, the columns and the elements.
    pub shape: [u32; 5],
    pub members: u32,
    pub offset: u32,
    pub name: Text,
}

#[repr(C)]
pub struct LibraryDescription {
    pub creator: Text,
    pub flags: u32,
    pub functions: u32,
}

#[repr(C)]
pub struct FunctionDescription {
    pub version: u32,
    pub creator: Text,
    pub flags: u32,
    pub buffers: u32,
    pub bindings: u32,
    /// Counts of instructions and a feature level, which DXIL's libraries do not record.
    pub counts: [u32; 22],
    pub required_features: u64,
    pub name: Text,
    /// The count of parameters, and whether there is a result and two kinds of level 9 code.
    pub signature: [u32; 4],
}

macro_rules! shader_interfaces {
    ($($name:ident $iid:literal $binding:ident;)*) => {
        interface! {$(
            pub trait $name: IUnknown = $iid {
                fn GetDesc(&self, out: Out<'_, ShaderDescription>) -> HResult;
                fn GetConstantBufferByIndex(&self, index: u32) -> Owned<Buffer>;
                fn GetConstantBufferByName(&self, name: NarrowStr<'_>) -> Owned<Buffer>;
                fn GetResourceBindingDesc(&self, index: u32, out: Out<'_, $binding>) -> HResult;
                fn GetInputParameterDesc(&self, index: u32, out: Out<'_, ParameterDescription>) -> HResult;
                fn GetOutputParameterDesc(&self, index: u32, out: Out<'_, ParameterDescription>) -> HResult;
                fn GetPatchConstantParameterDesc(&self, index: u32, out: Out<'_, ParameterDescription>) -> HResult;
                fn GetVariableByName(&self, name: NarrowStr<'_>) -> Owned<Variable>;
                fn GetResourceBindingDescByName(&self, name: NarrowStr<'_>, out: Out<'_, $binding>) -> HResult;
                fn GetMovInstructionCount(&self) -> u32;
                fn GetMovcInstructionCount(&self) -> u32;
                fn GetConversionInstructionCount(&self) -> u32;
                fn GetBitwiseInstructionCount(&self) -> u32;
                fn GetGSInputPrimitive(&self) -> u32;
                fn IsSampleFrequencyShader(&self) -> u32;
                fn GetNumInterfaceSlots(&self) -> u32;
                fn GetMinFeatureLevel(&self, out: Out<'_, u32>) -> HResult;
                fn GetThreadGroupSize(&self, x: Out<'_, u32>, y: Out<'_, u32>, z: Out<'_, u32>) -> u32;
                fn GetRequiresFlags(&self) -> u64;
            }
        )*}
    };
}

shader_interfaces! {
    ID3D12ShaderReflection "5a58797d-a72c-478d-8ba2-efc6b0efe88e" BindingDescription;
    ID3D11ShaderReflection "8d536ca1-0cca-4956-a837-786963755584" OldBindingDescription;
}

interface! {
    pub trait IShaderReflectionConstantBuffer: Bare {
        fn GetDesc(&self, out: Out<'_, BufferDescription>) -> HResult;
        fn GetVariableByIndex(&self, index: u32) -> Owned<Variable>;
        fn GetVariableByName(&self, name: NarrowStr<'_>) -> Owned<Variable>;
    }

    pub trait IShaderReflectionVariable: Bare {
        fn GetDesc(&self, out: Out<'_, VariableDescription>) -> HResult;
        fn GetType(&self) -> Owned<Type>;
        fn GetBuffer(&self) -> Owned<Buffer>;
        fn GetInterfaceSlot(&self, index: u32) -> u32;
    }

    pub trait IShaderReflectionType: Bare {
        fn GetDesc(&self, out: Out<'_, TypeDescription>) -> HResult;
        fn GetMemberTypeByIndex(&self, index: u32) -> Owned<Type>;
        fn GetMemberTypeByName(&self, name: NarrowStr<'_>) -> Owned<Type>;
        fn GetMemberTypeName(&self, index: u32) -> Text;
        fn IsEqual(&self, other: Option<&BareObject<Type>>) -> HResult;
        fn GetSubType(&self) -> Owned<Type>;
        fn GetBaseClass(&self) -> Owned<Type>;
        fn GetNumInterfaces(&self) -> u32;
        fn GetInterfaceByIndex(&self, index: u32) -> Owned<Type>;
        fn IsOfType(&self, other: Option<&BareObject<Type>>) -> HResult;
        fn ImplementsInterface(&self, other: Option<&BareObject<Type>>) -> HResult;
    }

    pub trait ID3D12LibraryReflection: IUnknown = "8e349d19-54db-4a56-9dc9-119d87bdb804" {
        fn GetDesc(&self, out: Out<'_, LibraryDescription>) -> HResult;
        fn GetFunctionByIndex(&self, index: i32) -> Owned<Function>;
    }

    pub trait ID3D12FunctionReflection: Bare {
        fn GetDesc(&self, out: Out<'_, FunctionDescription>) -> HResult;
        fn GetConstantBufferByIndex(&self, index: u32) -> Owned<Buffer>;
        fn GetConstantBufferByName(&self, name: NarrowStr<'_>) -> Owned<Buffer>;
        fn GetResourceBindingDesc(&self, index: u32, out: Out<'_, BindingDescription>) -> HResult;
        fn GetVariableByName(&self, name: NarrowStr<'_>) -> Owned<Variable>;
        fn GetResourceBindingDescByName(&self, name: NarrowStr<'_>, out: Out<'_, BindingDescription>) -> HResult;
        fn GetFunctionParameter(&self, index: i32) -> Owned<NoParameter>;
    }

    pub trait ID3D12FunctionParameterReflection: Bare {
        fn GetDesc(&self, out: *mut c_void) -> HResult;
    }
}
