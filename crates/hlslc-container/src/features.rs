//! The SFI0 part: the optional features that a shader needs of a device.

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Features: u64 {
        const DOUBLES = 1 << 0;
        const RAW_BUFFERS_IN_MODEL_4 = 1 << 1;
        const UAVS_AT_EVERY_STAGE = 1 << 2;
        const UAVS_64 = 1 << 3;
        const MINIMUM_PRECISION = 1 << 4;
        const DOUBLE_EXTENSIONS = 1 << 5;
        const SHADER_EXTENSIONS_11_1 = 1 << 6;
        const LEVEL_9_COMPARISON_FILTERING = 1 << 7;
        const TILED_RESOURCES = 1 << 8;
        const STENCIL_REF = 1 << 9;
        const INNER_COVERAGE = 1 << 10;
        const TYPED_UAV_LOAD_FORMATS = 1 << 11;
        const RASTERIZER_ORDERED_VIEWS = 1 << 12;
        const ARRAY_INDEX_FROM_ANY_STAGE = 1 << 13;
        const WAVE_OPERATIONS = 1 << 14;
        const INT64 = 1 << 15;
        const VIEW_ID = 1 << 16;
        const BARYCENTRICS = 1 << 17;
        const NATIVE_16BIT = 1 << 18;
        const SHADING_RATE = 1 << 19;
        const RAY_TRACING_TIER_1_1 = 1 << 20;
        const SAMPLER_FEEDBACK = 1 << 21;
        const INT64_ATOMICS_ON_TYPED_RESOURCES = 1 << 22;
        const INT64_ATOMICS_ON_GROUP_SHARED = 1 << 23;
        const DERIVATIVES_IN_MESH_STAGES = 1 << 24;
        const RESOURCE_HEAP = 1 << 25;
        const SAMPLER_HEAP = 1 << 26;
        const INT64_ATOMICS_ON_HEAP_RESOURCES = 1 << 28;
        const ADVANCED_TEXTURE_OPERATIONS = 1 << 29;
        const WRITABLE_MULTISAMPLED_TEXTURES = 1 << 30;
        const SAMPLE_COMPARE_GRADIENT_OR_BIAS = 1 << 31;
        const EXTENDED_COMMAND_INFO = 1 << 32;
        /// These two describe a library's function, and ask nothing of a device.
        const USES_DERIVATIVES = 1 << 40;
        const REQUIRES_GROUP = 1 << 41;
    }
}

impl Features {
    pub fn of(parts: &crate::Parts) -> Result<Self, crate::ReadError> {
        let [low, high] = parts.find(&[b"SFI0"]).map_or(Ok([0; 2]), |part| part.words(0))?;
        Ok(Self::from_bits_retain(u64::from(high) << 32 | u64::from(low)))
    }

    pub fn write(self, bytes: &mut Vec<u8>) {
        bytes.extend_from_slice(&self.bits().to_le_bytes());
    }
}
