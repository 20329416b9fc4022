//! The flags in a DXIL module's metadata, from which the SFI0 part follows.

use crate::Features;

macro_rules! shader_flags {
    ($($bit:literal $flag:ident $(=> $feature:ident)?;)*) => {
        bitflags::bitflags! {
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
            pub struct ShaderFlags: u64 {
                $(const $flag = 1 << $bit;)*
            }
        }

        const FEATURES: &[(ShaderFlags, Features)] = &[$($((ShaderFlags::$flag, Features::$feature),)?)*];
    };
}

// Each flag's bit, and the feature of a device that it calls for.
shader_flags! {
    0 DISABLE_OPTIMIZATIONS;
    2 DOUBLES => DOUBLES;
    3 EARLY_DEPTH_STENCIL;
    4 RAW_AND_STRUCTURED_BUFFERS;
    5 LOW_PRECISION;
    6 DOUBLE_EXTENSIONS => DOUBLE_EXTENSIONS;
    7 MASKED_SAD => SHADER_EXTENSIONS_11_1;
    8 ALL_RESOURCES_BOUND;
    9 ARRAY_INDEX_FROM_ANY_STAGE => ARRAY_INDEX_FROM_ANY_STAGE;
    10 INNER_COVERAGE => INNER_COVERAGE;
    11 STENCIL_REF => STENCIL_REF;
    12 TILED_RESOURCES => TILED_RESOURCES;
    13 TYPED_UAV_LOAD_FORMATS => TYPED_UAV_LOAD_FORMATS;
    15 UAVS_64 => UAVS_64;
    16 UAVS_AT_EVERY_STAGE => UAVS_AT_EVERY_STAGE;
    18 RASTERIZER_ORDERED_VIEWS => RASTERIZER_ORDERED_VIEWS;
    19 WAVE_OPERATIONS => WAVE_OPERATIONS;
    20 INT64 => INT64;
    21 VIEW_ID => VIEW_ID;
    22 BARYCENTRICS => BARYCENTRICS;
    23 NATIVE_16BIT;
    24 SHADING_RATE => SHADING_RATE;
    25 RAY_TRACING_TIER_1_1 => RAY_TRACING_TIER_1_1;
    26 SAMPLER_FEEDBACK => SAMPLER_FEEDBACK;
    27 INT64_ATOMICS_ON_TYPED_RESOURCES => INT64_ATOMICS_ON_TYPED_RESOURCES;
    28 INT64_ATOMICS_ON_GROUP_SHARED => INT64_ATOMICS_ON_GROUP_SHARED;
    29 DERIVATIVES_IN_MESH_STAGES => DERIVATIVES_IN_MESH_STAGES;
    30 RESOURCE_HEAP => RESOURCE_HEAP;
    31 SAMPLER_HEAP => SAMPLER_HEAP;
    32 INT64_ATOMICS_ON_HEAP_RESOURCES => INT64_ATOMICS_ON_HEAP_RESOURCES;
    33 RESOURCES_DO_NOT_ALIAS;
    34 ADVANCED_TEXTURE_OPERATIONS => ADVANCED_TEXTURE_OPERATIONS;
    35 WRITABLE_MULTISAMPLED_TEXTURES => WRITABLE_MULTISAMPLED_TEXTURES;
    37 SAMPLE_COMPARE_GRADIENT_OR_BIAS => SAMPLE_COMPARE_GRADIENT_OR_BIAS;
    38 EXTENDED_COMMAND_INFO => EXTENDED_COMMAND_INFO;
    39 USES_DERIVATIVES => USES_DERIVATIVES;
    40 REQUIRES_GROUP => REQUIRES_GROUP;
}

impl ShaderFlags {
    /// More writable views than this need a larger table.
    pub const FEW_WRITABLE_VIEWS: u32 = 8;

    pub fn features(self) -> Features {
        let precision =
            if self.contains(Self::NATIVE_16BIT) { Features::NATIVE_16BIT } else { Features::MINIMUM_PRECISION };
        let rows = FEATURES.iter().copied().chain([(Self::LOW_PRECISION, precision)]);
        rows.filter(|&(flag, _)| self.contains(flag)).map(|(_, feature)| feature).collect()
    }
}
