//! The shader flags, which a validator derives from the code and expects to find exactly.

use hlslc_base::Stage;
use hlslc_bitcode::{self as bitcode, BinaryOperator, Body, Cast, Instruction, Operation, TypeId, ValueKind};
use hlslc_container::Features;
use hlslc_interface::{Access, ResourceKind, SignatureKind, SystemValue};

use crate::interface::Interface;
use crate::program::Program;

/// More writable views than this need a larger table.
const FEW_WRITABLE_VIEWS: u32 = 8;

macro_rules! shader_flags {
    ($($bit:literal $flag:ident $(=> $feature:ident)?;)*) => {
        bitflags::bitflags! {
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
            pub(crate) struct ShaderFlags: u64 {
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
    pub(crate) fn features(self) -> Features {
        let precision =
            if self.contains(Self::NATIVE_16BIT) { Features::NATIVE_16BIT } else { Features::MINIMUM_PRECISION };
        let rows = FEATURES.iter().copied().chain([(Self::LOW_PRECISION, precision)]);
        rows.filter(|&(flag, _)| self.contains(flag)).map(|(_, feature)| feature).collect()
    }

    /// What the types of a function's instructions call for.
    pub(crate) fn of_types(module: &bitcode::Module, body: &Body) -> Self {
        let of_type = |ty| match ty {
            TypeId::DOUBLE => Self::DOUBLES,
            TypeId::I64 => Self::INT64,
            TypeId::HALF | TypeId::I16 => Self::LOW_PRECISION,
            _ => Self::empty(),
        };
        let mut all = Self::empty();
        let types = body.locals.values().copied().chain(module.constants.iter().map(|(ty, ..)| ty));
        if types.map(of_type).all(|flags| flags.is_empty()) {
            return all;
        }
        for instruction in body.instructions.iter().filter(|&instruction| is_counted(module, body, instruction)) {
            let operands = &body.operands[instruction.operands];
            let types = operands.iter().filter_map(|&operand| match operand.kind() {
                ValueKind::Local(local) => Some(body.locals[local]),
                _ => module.type_of(operand),
            });
            let mut flags: Self = types.chain([instruction.ty]).map(of_type).collect();
            match instruction.operation {
                Operation::Binary { operator: BinaryOperator::Div, .. }
                | Operation::Cast(
                    Cast::FloatToSigned | Cast::FloatToUnsigned | Cast::SignedToFloat | Cast::UnsignedToFloat,
                ) => {
                    flags.set(Self::DOUBLE_EXTENSIONS, flags.contains(Self::DOUBLES));
                }
                Operation::Atomic(_) | Operation::CompareExchange => {
                    flags.set(Self::INT64_ATOMICS_ON_GROUP_SHARED, flags.contains(Self::INT64));
                }
                _ => {}
            }
            all |= flags;
        }
        all
    }

    /// What the system values of an entry point call for.
    pub(crate) fn of_interface(interface: &Interface) -> Self {
        let stage = interface.point.stage;
        let mut flags = Self::empty();
        for kind in [SignatureKind::Input, SignatureKind::Output] {
            let passes_array_index = match stage {
                Stage::Hull | Stage::Domain => true,
                Stage::Geometry => kind == SignatureKind::Input,
                _ => stage == Stage::Vertex && kind == SignatureKind::Output,
            };
            for (_, element) in interface.listed(kind) {
                flags |= match element.system_value {
                    SystemValue::RenderTargetArrayIndex | SystemValue::ViewportArrayIndex if passes_array_index => {
                        Self::ARRAY_INDEX_FROM_ANY_STAGE
                    }
                    SystemValue::ShadingRate => Self::SHADING_RATE,
                    SystemValue::Barycentrics => Self::BARYCENTRICS,
                    SystemValue::StencilRef => Self::STENCIL_REF,
                    _ => continue,
                };
            }
        }
        flags
    }
}

/// The validator passes over the making and unmaking of vectors, and over calls to other libraries.
fn is_counted(module: &bitcode::Module, body: &Body, instruction: &Instruction) -> bool {
    match (instruction.operation, body.operands[instruction.operands].first().map(|first| first.kind())) {
        (Operation::ExtractElement | Operation::InsertElement, _) => false,
        (Operation::Call(_), Some(ValueKind::Function(callee))) => {
            module.names.text(module.functions[callee].name).starts_with("dx.op.")
        }
        _ => true,
    }
}

impl Program<'_> {
    /// The flags of all functions, and those that the resources and options call for.
    pub(crate) fn module_flags(&self) -> ShaderFlags {
        let mut flags: ShaderFlags = self.functions.values().map(|function| function.needs.flags).collect();
        flags -= ShaderFlags::USES_DERIVATIVES | ShaderFlags::REQUIRES_GROUP;
        let mut writable_views = 0u32;
        for bound in &self.bindings.list {
            if bound.ty.is_writable() {
                writable_views = writable_views.saturating_add(bound.count);
            }
            if bound.ty.access == Access::RasterizerOrdered {
                flags |= ShaderFlags::RASTERIZER_ORDERED_VIEWS;
            }
            if bound.ty.kind == ResourceKind::RawBuffer || bound.ty.kind.is_structured() {
                flags |= ShaderFlags::RAW_AND_STRUCTURED_BUFFERS;
            }
        }
        let is_early =
            matches!(self.ir.target.profile.stage, Stage::Vertex | Stage::Hull | Stage::Domain | Stage::Geometry);
        flags.set(ShaderFlags::UAVS_64, writable_views > FEW_WRITABLE_VIEWS);
        flags.set(ShaderFlags::UAVS_AT_EVERY_STAGE, writable_views > 0 && is_early);
        flags
    }

    /// The flags that every function has.
    pub(crate) fn option_flags(&self) -> ShaderFlags {
        let mut flags = ShaderFlags::empty();
        flags.set(ShaderFlags::NATIVE_16BIT, self.ir.target.native_16bit);
        flags.set(ShaderFlags::DISABLE_OPTIMIZATIONS, self.options.disable_optimizations);
        flags.set(ShaderFlags::ALL_RESOURCES_BOUND, self.options.all_resources_bound);
        flags
    }
}
