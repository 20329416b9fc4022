//! The shader flags, which must be those that the code and the declarations call for.

use hlslc_base::{IndexVec, Stage};
use hlslc_bitcode::FunctionId;
use hlslc_container::ShaderFlags;
use hlslc_interface::{RegisterClass, SystemValue};

use super::Validator;
use super::code::Summary;
use crate::shader::{Entry, Kind};

/// These follow from options or describe one function.
const NOT_DERIVED: ShaderFlags = ShaderFlags::DISABLE_OPTIMIZATIONS
    .union(ShaderFlags::EARLY_DEPTH_STENCIL)
    .union(ShaderFlags::ALL_RESOURCES_BOUND)
    .union(ShaderFlags::NATIVE_16BIT)
    .union(ShaderFlags::RESOURCES_DO_NOT_ALIAS)
    .union(ShaderFlags::USES_DERIVATIVES)
    .union(ShaderFlags::REQUIRES_GROUP);

/// Flags that compilers have derived in other ways, each with the first validator from which its rule is settled.
const SETTLED_BY: [(ShaderFlags, u32); 11] = [
    (ShaderFlags::TYPED_UAV_LOAD_FORMATS, 1),
    (ShaderFlags::ARRAY_INDEX_FROM_ANY_STAGE, 4),
    (ShaderFlags::BARYCENTRICS, 6),
    (ShaderFlags::UAVS_64, 6),
    (ShaderFlags::UAVS_AT_EVERY_STAGE, 8),
    (ShaderFlags::TILED_RESOURCES, 8),
    (ShaderFlags::WRITABLE_MULTISAMPLED_TEXTURES, 8),
    (ShaderFlags::DERIVATIVES_IN_MESH_STAGES, 8),
    (ShaderFlags::SAMPLER_FEEDBACK, 9),
    (ShaderFlags::INT64_ATOMICS_ON_HEAP_RESOURCES, u32::MAX),
    (ShaderFlags::SAMPLE_COMPARE_GRADIENT_OR_BIAS, u32::MAX),
];

impl Validator<'_> {
    /// A library's flags are derived anew when it is linked.
    pub(super) fn check_flags(&self, summaries: &IndexVec<FunctionId, Summary>) {
        if self.shader.is_library() {
            return;
        }
        let mut derived: ShaderFlags = summaries.values().map(|summary| summary.flags).collect();
        derived |= self.resource_flags() | signature_flags(&self.shader.entries[0]);
        if matches!(self.shader.stage, Stage::Mesh | Stage::Amplification) {
            derived.set(ShaderFlags::DERIVATIVES_IN_MESH_STAGES, derived.contains(ShaderFlags::USES_DERIVATIVES));
        }
        let unsettled: ShaderFlags =
            SETTLED_BY.iter().filter(|row| self.written_for < row.1).map(|row| row.0).collect();
        for (name, flag) in ((derived ^ self.flags) - NOT_DERIVED - unsettled).iter_names() {
            let fault = if derived.contains(flag) { "needed but not set" } else { "set but not needed" };
            self.report("META.FLAGSUSAGE", format_args!("the shader flag {name} is {fault}"));
        }
    }

    fn resource_flags(&self) -> ShaderFlags {
        let (mut flags, mut writable_views) = (ShaderFlags::empty(), 0u32);
        for resource in &self.shader.resources {
            if resource.class == RegisterClass::UnorderedAccess {
                writable_views = writable_views.saturating_add(resource.count);
            }
            if resource.is_ordered {
                flags |= ShaderFlags::RASTERIZER_ORDERED_VIEWS;
            }
            if matches!(resource.kind, Kind::RawBuffer | Kind::StructuredBuffer) {
                flags |= ShaderFlags::RAW_AND_STRUCTURED_BUFFERS;
            }
        }
        let is_early = matches!(self.shader.stage, Stage::Vertex | Stage::Hull | Stage::Domain | Stage::Geometry);
        flags.set(ShaderFlags::UAVS_64, writable_views > ShaderFlags::FEW_WRITABLE_VIEWS);
        flags.set(ShaderFlags::UAVS_AT_EVERY_STAGE, writable_views > 0 && is_early);
        flags
    }
}

fn signature_flags(entry: &Entry) -> ShaderFlags {
    let mut flags = ShaderFlags::empty();
    for (elements, early_stage) in entry.signatures.iter().zip([Stage::Geometry, Stage::Vertex]) {
        let passes_array_index = [early_stage, Stage::Hull, Stage::Domain].contains(&entry.stage);
        for element in elements {
            flags |= match element.system_value {
                SystemValue::RenderTargetArrayIndex | SystemValue::ViewportArrayIndex if passes_array_index => {
                    ShaderFlags::ARRAY_INDEX_FROM_ANY_STAGE
                }
                SystemValue::ShadingRate => ShaderFlags::SHADING_RATE,
                SystemValue::Barycentrics => ShaderFlags::BARYCENTRICS,
                SystemValue::StencilRef => ShaderFlags::STENCIL_REF,
                _ => continue,
            };
        }
    }
    flags
}
