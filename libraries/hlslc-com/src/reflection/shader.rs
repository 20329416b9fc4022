//! One shader, as Direct3D 12 and Direct3D 11 see it.

use std::ffi::CString;

use hlslc_base::Stage;
use hlslc_container::{BindingRecord, SignatureRow, system_value_name};
use hlslc_interface::SystemValue;
use hlslc_reflect::direct3d::statistic::*;
use hlslc_reflect::direct3d::{self as file, Parameter};

use super::api::*;
use super::buffers::{Buffer, Variable};
use super::{Resources, pointer, required_features, text};
use crate::{Class, Error, Face, HResult, NarrowStr, Out};

#[rustfmt::skip]
const COUNTS: [usize; 22] = [
    INSTRUCTIONS, TEMPORARIES, ARRAY_SIZE, DEFINITIONS, DECLARATIONS, SAMPLES, LOADS, COMPARISONS, BIASES, GRADIENTS, FLOAT,
    SIGNED, UNSIGNED, STATIC_FLOW, DYNAMIC_FLOW, MACROS, ARRAY_INSTRUCTIONS, CUTS, EMITS, OUTPUT_TOPOLOGY, MAX_VERTICES,
    INPUT_PRIMITIVE,
];
const LATER: [usize; 8] =
    [INSTANCES, CONTROL_POINTS, TESSELLATOR_OUTPUT, PARTITIONING, DOMAIN, BARRIERS, ATOMICS, STORES];

pub(super) struct Shader {
    file: file::Shader,
    creator: Option<CString>,
    resources: Resources,
    signatures: [Vec<(CString, SignatureRow<'static>)>; 3],
}

impl Class for Shader {
    const FACES: &[Face<Self>] = &[Face::of::<dyn ID3D12ShaderReflection>(), Face::of::<dyn ID3D11ShaderReflection>()];
}

impl Shader {
    pub(super) fn new(mut file: file::Shader) -> Self {
        let function = &file.functions[0];
        let signatures = [0, 1, 2].map(|kind| {
            let are_targets = kind == 1 && function.stage == Stage::Pixel;
            let parameter = |each| if file.is_dxil { as_dxc_has_it(each) } else { as_fxc_has_it(each, are_targets) };
            function.signatures[kind].iter().map(parameter).collect()
        });
        let (creator, resources) = (file.creator.as_deref().map(text), Resources::new(&file));
        (file.bindings, file.buffers) = (Vec::new(), Vec::new());
        Self { file, creator, resources, signatures }
    }

    fn description(&self) -> ShaderDescription {
        let [inputs, outputs, patch_constants] = self.signatures.each_ref().map(|list| list.len() as u32);
        ShaderDescription {
            version: self.file.version,
            creator: pointer(&self.creator),
            flags: self.file.flags,
            buffers: self.resources.buffers.len() as u32,
            bindings: self.resources.bindings.len() as u32,
            inputs,
            outputs,
            counts: COUNTS.map(|position| self.file.statistic(position)),
            patch_constants,
            later: LATER.map(|position| self.file.statistic(position)),
        }
    }

    fn parameter(&self, kind: usize, index: u32) -> HResult<ParameterDescription> {
        let (name, row) = self.signatures[kind].get(index as usize).ok_or(Error::INVALID_ARGUMENT)?;
        let SignatureRow {
            stream,
            semantic_index,
            system_value,
            component_type,
            register,
            mask,
            usage_mask,
            minimum_precision,
            ..
        } = *row;
        let semantic = name.as_ptr();
        Ok(ParameterDescription {
            semantic,
            semantic_index,
            register,
            system_value,
            component_type,
            mask,
            usage_mask,
            stream,
            minimum_precision,
        })
    }

    /// A `D3D_FEATURE_LEVEL`.
    fn feature_level(&self) -> u32 {
        match (self.file.level9, self.file.version & 0xff) {
            (Some(minor), _) => 0x9000 | minor << 8,
            (_, 0x40) => 0xa000,
            (_, 0x41) => 0xa100,
            _ if self.file.is_dxil => 0xc000,
            _ => 0xb000,
        }
    }
}

/// It spells system values in capitals, and reports all 16-bit types as minimum precision.
fn as_dxc_has_it(Parameter { semantic, row }: &Parameter) -> (CString, SignatureRow<'static>) {
    let (component_type, minimum_precision) = match row.component_type {
        4 => (1, 5),
        5 => (2, 4),
        6 => (3, 1),
        7.. => (0, 0),
        number => (number, 0),
    };
    let name = if row.system_value == 0 { text(semantic) } else { text(&semantic.to_ascii_uppercase()) };
    (name, SignatureRow { component_type, minimum_precision, ..*row })
}

/// The file knows what a pixel shader writes only by its semantic.
fn as_fxc_has_it(Parameter { semantic, row }: &Parameter, is_target: bool) -> (CString, SignatureRow<'static>) {
    let named =
        SystemValue::from_name(semantic).filter(|_| row.system_value == 0 && (is_target || row.register == u32::MAX));
    (
        text(semantic),
        SignatureRow {
            system_value: named.map_or(row.system_value, |value| system_value_name(value, None, 0)),
            ..*row
        },
    )
}

impl From<BindingDescription> for OldBindingDescription {
    fn from(BindingDescription { name, record }: BindingDescription) -> Self {
        let BindingRecord { kind, register, count, flags, returned, dimension, samples, .. } = record;
        Self { name, record: [kind, register, count, flags, returned, dimension, samples] }
    }
}

macro_rules! implement {
    ($($name:ident $binding:ident;)*) => {$(
        impl $name for Shader {
            fn GetDesc(&self, out: Out<'_, ShaderDescription>) -> HResult {
                out.set(self.description())
            }

            fn GetConstantBufferByIndex(&self, index: u32) -> Owned<Buffer> {
                self.resources.buffer(Some(index as usize))
            }

            fn GetConstantBufferByName(&self, name: NarrowStr<'_>) -> Owned<Buffer> {
                self.resources.buffer_named(name)
            }

            fn GetResourceBindingDesc(&self, index: u32, out: Out<'_, $binding>) -> HResult {
                out.set(self.resources.binding(Some(index as usize))?.into())
            }

            fn GetInputParameterDesc(&self, index: u32, out: Out<'_, ParameterDescription>) -> HResult {
                out.set(self.parameter(0, index)?)
            }

            fn GetOutputParameterDesc(&self, index: u32, out: Out<'_, ParameterDescription>) -> HResult {
                out.set(self.parameter(1, index)?)
            }

            fn GetPatchConstantParameterDesc(&self, index: u32, out: Out<'_, ParameterDescription>) -> HResult {
                out.set(self.parameter(2, index)?)
            }

            fn GetVariableByName(&self, name: NarrowStr<'_>) -> Owned<Variable> {
                self.resources.variable_named(name)
            }

            fn GetResourceBindingDescByName(&self, name: NarrowStr<'_>, out: Out<'_, $binding>) -> HResult {
                out.set(self.resources.binding_named(name)?.into())
            }

            fn GetMovInstructionCount(&self) -> u32 {
                self.file.statistic(MOVES)
            }

            fn GetMovcInstructionCount(&self) -> u32 {
                self.file.statistic(CHOICES)
            }

            fn GetConversionInstructionCount(&self) -> u32 {
                self.file.statistic(CONVERSIONS)
            }

            fn GetBitwiseInstructionCount(&self) -> u32 {
                self.file.statistic(BITWISE)
            }

            fn GetGSInputPrimitive(&self) -> u32 {
                let is_dxil_patch = self.file.is_dxil && self.file.functions[0].stage == Stage::Hull;
                if is_dxil_patch { 0 } else { self.file.statistic(INPUT_PRIMITIVE) }
            }

            fn IsSampleFrequencyShader(&self) -> u32 {
                self.file.statistic(RUNS_FOR_EACH_SAMPLE)
            }

            fn GetNumInterfaceSlots(&self) -> u32 {
                self.file.interface_slots
            }

            fn GetMinFeatureLevel(&self, out: Out<'_, u32>) -> HResult {
                out.set(self.feature_level())
            }

            fn GetThreadGroupSize(&self, x: Out<'_, u32>, y: Out<'_, u32>, z: Out<'_, u32>) -> u32 {
                let size = self.file.functions[0].group_size;
                [x, y, z].iter().zip(size).for_each(|(out, extent)| out.offer(extent));
                size.into_iter().fold(1, u32::wrapping_mul)
            }

            fn GetRequiresFlags(&self) -> u64 {
                required_features(&self.file.functions[0])
            }
        }
    )*};
}

implement! {
    ID3D12ShaderReflection BindingDescription;
    ID3D11ShaderReflection OldBindingDescription;
}
