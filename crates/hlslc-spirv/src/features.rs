//! The capabilities and extensions that a module needs, and whether its options allow them.

use std::collections::BTreeSet;

use hlslc_base::{Diagnostic, Span};
use hlslc_interface::VulkanOptions;
use hlslc_ir::InlineSpirv;
use spirv::{Capability, Op};

use crate::assembler::Section;

/// An extension's name, and the minor version of SPIR-V that took it in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Extension(pub(crate) &'static str, u32);

const NEVER: u32 = u32::MAX;

impl Extension {
    pub(crate) const DEMOTE: Self = Self("SPV_EXT_demote_to_helper_invocation", 6);
    pub(crate) const EARLY_AND_LATE_TESTS: Self = Self("SPV_AMD_shader_early_and_late_fragment_tests", NEVER);
    pub(crate) const HLSL_FUNCTIONALITY: Self = Self("SPV_GOOGLE_hlsl_functionality1", NEVER);
    pub(crate) const MAXIMAL_RECONVERGENCE: Self = Self("SPV_KHR_maximal_reconvergence", NEVER);
    pub(crate) const MESH: Self = Self("SPV_EXT_mesh_shader", NEVER);
    pub(crate) const NON_SEMANTIC_INFO: Self = Self("SPV_KHR_non_semantic_info", 6);
    pub(crate) const NV_DERIVATIVES: Self = Self("SPV_NV_compute_shader_derivatives", NEVER);
    pub(crate) const NV_MESH: Self = Self("SPV_NV_mesh_shader", NEVER);
    pub(crate) const NV_RAY_TRACING: Self = Self("SPV_NV_ray_tracing", NEVER);
    pub(crate) const USER_TYPE: Self = Self("SPV_GOOGLE_user_type", NEVER);

    pub(crate) fn is_named_in(self, options: &VulkanOptions) -> bool {
        options.extensions.iter().any(|name| name == self.0)
    }

    pub(crate) fn is_allowed_by(self, options: &VulkanOptions) -> bool {
        let is_khronos = self.0.starts_with("SPV_KHR_");
        options.extensions.is_empty()
            || options.extensions.iter().any(|name| name == self.0 || name == "KHR" && is_khronos)
    }

    fn of(capability: Capability, options: &VulkanOptions) -> Option<Self> {
        use Capability::*;
        Some(match capability {
            StorageBuffer16BitAccess
            | UniformAndStorageBuffer16BitAccess
            | StoragePushConstant16
            | StorageInputOutput16 => Self("SPV_KHR_16bit_storage", 3),
            DrawParameters => Self("SPV_KHR_shader_draw_parameters", 3),
            DenormPreserve | DenormFlushToZero => Self("SPV_KHR_float_controls", 4),
            DeviceGroup => Self("SPV_KHR_device_group", 3),
            MultiView => Self("SPV_KHR_multiview", 3),
            ShaderNonUniform | RuntimeDescriptorArray => Self("SPV_EXT_descriptor_indexing", 5),
            ShaderViewportIndexLayerEXT => Self("SPV_EXT_shader_viewport_index_layer", NEVER),
            ShaderViewportMaskNV => Self("SPV_NV_viewport_array2", NEVER),
            DemoteToHelperInvocation => Self::DEMOTE,
            DotProduct => Self("SPV_KHR_integer_dot_product", 6),
            StencilExportEXT => Self("SPV_EXT_shader_stencil_export", NEVER),
            FragmentFullyCoveredEXT => Self("SPV_EXT_fragment_fully_covered", NEVER),
            FragmentBarycentricKHR => Self("SPV_KHR_fragment_shader_barycentric", NEVER),
            FragmentShadingRateKHR => Self("SPV_KHR_fragment_shading_rate", NEVER),
            SampleMaskPostDepthCoverage => Self("SPV_KHR_post_depth_coverage", NEVER),
            FragmentShaderPixelInterlockEXT
            | FragmentShaderSampleInterlockEXT
            | FragmentShaderShadingRateInterlockEXT => Self("SPV_EXT_fragment_shader_interlock", NEVER),
            ComputeDerivativeGroupQuadsKHR | ComputeDerivativeGroupLinearKHR => match Self::NV_DERIVATIVES {
                older if older.is_named_in(options) => older,
                _ => Self("SPV_KHR_compute_shader_derivatives", NEVER),
            },
            Int64ImageEXT => Self("SPV_EXT_shader_image_int64", NEVER),
            GroupNonUniformPartitionedEXT => Self("SPV_NV_shader_subgroup_partitioned", NEVER),
            QuadControlKHR => Self("SPV_KHR_quad_control", NEVER),
            MeshShadingEXT => Self::MESH,
            MeshShadingNV => Self::NV_MESH,
            VulkanMemoryModel => Self("SPV_KHR_vulkan_memory_model", 5),
            PhysicalStorageBufferAddresses => Self("SPV_KHR_physical_storage_buffer", 5),
            ShaderClockKHR => Self("SPV_KHR_shader_clock", NEVER),
            RayQueryKHR => Self("SPV_KHR_ray_query", NEVER),
            RayTracingKHR => Self("SPV_KHR_ray_tracing", NEVER),
            RayTracingNV => Self::NV_RAY_TRACING,
            _ => return None,
        })
    }
}

/// Each with the place that first needed it.
#[derive(Default)]
pub(crate) struct Features {
    capabilities: Vec<(Capability, Span)>,
    extensions: Vec<(Extension, Span)>,
}

impl Features {
    pub(crate) fn has(&self, capability: Capability) -> bool {
        self.capabilities.iter().any(|each| each.0 == capability)
    }

    /// Its extension comes with it.
    pub(crate) fn add_capability(&mut self, capability: Capability, span: Span) {
        if !self.has(capability) {
            self.capabilities.push((capability, span));
        }
    }

    pub(crate) fn add_extension(&mut self, extension: Extension, span: Span) {
        if !self.extensions.iter().any(|each| each.0 == extension) {
            self.extensions.push((extension, span));
        }
    }

    pub(crate) fn finish(mut self, options: &VulkanOptions, inline: &InlineSpirv) -> Result<Section, Diagnostic> {
        let version = options.environment.spirv_minor_version();
        let (mut capabilities, mut extensions) = (Vec::new(), Vec::new());
        for (capability, span) in std::mem::take(&mut self.capabilities) {
            let too_old = match capability {
                Capability::GroupNonUniform if version < 3 => Some(("wave operations need", "vulkan1.1")),
                Capability::VulkanMemoryModel if version < 3 => Some(("the Vulkan memory model needs", "vulkan1.1")),
                Capability::RayTracingKHR if version < 4 => Some(("ray tracing needs", "vulkan1.1spirv1.4")),
                Capability::MeshShadingEXT if version < 4 => Some(("mesh shading needs", "vulkan1.1spirv1.4")),
                _ => None,
            };
            if let Some((what, environment)) = too_old {
                return Err(Diagnostic::error(span, format!("{what} -fspv-target-env={environment} or later")));
            }
            capabilities.push(capability as u32);
            if let Some(extension) = Extension::of(capability, options) {
                self.add_extension(extension, span);
            }
        }
        for (extension, span) in self.extensions.into_iter().filter(|(extension, _)| version < extension.1) {
            if !extension.is_allowed_by(options) {
                let message = format!("this needs the extension {}, which no -fspv-extension flag names", extension.0);
                return Err(Diagnostic::error(span, message));
            }
            extensions.push(extension.0);
        }
        capabilities.extend(&inline.capabilities);
        extensions.extend(inline.extensions.iter().map(String::as_str));
        let mut section = Section::default();
        for capability in BTreeSet::from_iter(capabilities) {
            section.push(Op::Capability, &[capability]);
        }
        for extension in BTreeSet::from_iter(extensions) {
            section.push_text(Op::Extension, &[], extension, &[]);
        }
        Ok(section)
    }
}
