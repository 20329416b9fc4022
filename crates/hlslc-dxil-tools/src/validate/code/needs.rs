//! The shader flags that an instruction calls for.

use hlslc_bitcode::dx::Opcode;
use hlslc_bitcode::read::{Operation, ValueKind};
use hlslc_bitcode::{BinaryOperator, TypeId};
use hlslc_container::ShaderFlags;
use hlslc_interface::RegisterClass;

use super::{Call, Site};
use crate::validate::declarations::SHARED_MEMORY;

fn flag_if(condition: bool, flag: ShaderFlags) -> ShaderFlags {
    if condition { flag } else { ShaderFlags::empty() }
}

impl Site<'_> {
    pub(super) fn flags(self) -> ShaderFlags {
        let operation = self.instruction.operation;
        if matches!(operation, Operation::ExtractElement | Operation::InsertElement)
            || self.is_call() && self.opcode().is_none()
        {
            return ShaderFlags::empty();
        }
        let types = self.operands.iter().map(|&operand| self.module.type_of(operand)).chain([self.instruction.ty]);
        let of_type = |ty| match ty {
            TypeId::DOUBLE => ShaderFlags::DOUBLES,
            TypeId::I64 => ShaderFlags::INT64,
            TypeId::HALF | TypeId::I16 => ShaderFlags::LOW_PRECISION,
            _ => flag_if(matches!(self.module.pointee(ty), Some((_, SHARED_MEMORY))), ShaderFlags::REQUIRES_GROUP),
        };
        let flags: ShaderFlags = types.map(of_type).collect();
        flags
            | match operation {
                // These casts go between floats and integers.
                Operation::Binary { operator: BinaryOperator::Div, .. } | Operation::Cast(3..=6) => {
                    flag_if(flags.contains(ShaderFlags::DOUBLES), ShaderFlags::DOUBLE_EXTENSIONS)
                }
                Operation::Atomic { .. } | Operation::CompareExchange { .. } => {
                    flag_if(flags.contains(ShaderFlags::INT64), ShaderFlags::INT64_ATOMICS_ON_GROUP_SHARED)
                }
                _ => ShaderFlags::empty(),
            }
    }
}

impl Call<'_> {
    pub(super) fn flags(self) -> ShaderFlags {
        use Opcode::*;
        let writable =
            |value| self.site.handle(value).filter(|handle| handle.resource.class == RegisterClass::UnorderedAccess);
        match self.opcode {
            CheckAccessFullyMapped => ShaderFlags::TILED_RESOURCES,
            Msad => ShaderFlags::MASKED_SAD,
            Fma => flag_if(self.site.instruction.ty == TypeId::DOUBLE, ShaderFlags::DOUBLE_EXTENSIONS),
            InnerCoverage => ShaderFlags::INNER_COVERAGE,
            ViewId => ShaderFlags::VIEW_ID,
            AttributeAtVertex => ShaderFlags::BARYCENTRICS,
            AllocateRayQuery | AllocateRayQuery2 | GeometryIndex => ShaderFlags::RAY_TRACING_TIER_1_1,
            StartVertexLocation | StartInstanceLocation => ShaderFlags::EXTENDED_COMMAND_INFO,
            WriteSamplerFeedback | WriteSamplerFeedbackBias | WriteSamplerFeedbackLevel | WriteSamplerFeedbackGrad => {
                ShaderFlags::SAMPLER_FEEDBACK
            }
            DerivCoarseX | DerivCoarseY | DerivFineX | DerivFineY | CalculateLod => ShaderFlags::USES_DERIVATIVES,
            Sample | SampleBias | SampleCmp | SampleCmpBias => {
                ShaderFlags::USES_DERIVATIVES | self.of_offsets(7) | self.of_clamp()
            }
            SampleGrad | SampleCmpGrad => self.of_offsets(7) | self.of_clamp(),
            SampleLevel | SampleCmpLevelZero => self.of_offsets(7),
            SampleCmpLevel | TextureGatherRaw => ShaderFlags::ADVANCED_TEXTURE_OPERATIONS,
            TextureStoreSample => {
                ShaderFlags::ADVANCED_TEXTURE_OPERATIONS | ShaderFlags::WRITABLE_MULTISAMPLED_TEXTURES
            }
            TextureLoad | BufferLoad => {
                let is_wide = writable(self.argument(1))
                    .is_some_and(|handle| handle.resource.kind.is_typed() && handle.components > 1);
                let of_offsets = if self.opcode == TextureLoad { self.of_offsets(6) } else { ShaderFlags::empty() };
                flag_if(is_wide, ShaderFlags::TYPED_UAV_LOAD_FORMATS) | of_offsets
            }
            AtomicBinOp | AtomicCompareExchange if self.overload == TypeId::I64 => {
                let is_typed = writable(self.argument(1)).is_some_and(|handle| handle.resource.kind.is_typed());
                flag_if(is_typed, ShaderFlags::INT64_ATOMICS_ON_TYPED_RESOURCES)
            }
            CreateHandleFromHeap if self.integer(2) == Some(0) => ShaderFlags::RESOURCE_HEAP,
            CreateHandleFromHeap => ShaderFlags::SAMPLER_HEAP,
            CreateHandle | AnnotateHandle => {
                let handle = self.site.instruction.result.and_then(writable);
                flag_if(
                    handle.is_some_and(|handle| handle.resource.kind.is_multisampled()),
                    ShaderFlags::WRITABLE_MULTISAMPLED_TEXTURES,
                )
            }
            opcode => {
                let name = opcode.class().name();
                flag_if(name.starts_with("wave") || name.starts_with("quad"), ShaderFlags::WAVE_OPERATIONS)
            }
        }
    }

    fn of_offsets(self, first: usize) -> ShaderFlags {
        let varies = |index| {
            matches!(self.site.module.values[self.argument(index)].kind, ValueKind::Result(_) | ValueKind::Parameter)
        };
        flag_if((first..first + 3).any(varies), ShaderFlags::ADVANCED_TEXTURE_OPERATIONS)
    }

    /// The clamp on the level is the last argument.
    fn of_clamp(self) -> ShaderFlags {
        let last = self.site.operands.len() - 2;
        flag_if(
            self.is_given(last) && self.site.module.float(self.argument(last)) != Some(0.0),
            ShaderFlags::TILED_RESOURCES,
        )
    }
}
