//! DXIL's operation for each of the IR's that has one. The linker reads these tables backwards.

use hlslc_bitcode::dx::Opcode;
use hlslc_interface::{Scalar, SystemValue};
use hlslc_ir::{BarrierFlags, Op, RayProperty};

/// Each of the IR's barrier flags, and its bit in DXIL.
pub const BARRIER_BITS: [(BarrierFlags, u32); 4] = [
    (BarrierFlags::GROUP_SYNC, 1),
    (BarrierFlags::DEVICE_MEMORY, 2),
    (BarrierFlags::DEVICE_MEMORY_IN_GROUP, 4),
    (BarrierFlags::SHARED_MEMORY, 8),
];

/// The system values that have an operation of their own, and whether that takes a lane.
pub const SYSTEM_VALUES: [(SystemValue, Opcode, bool); 14] = [
    (SystemValue::DomainLocation, Opcode::DomainLocation, true),
    (SystemValue::DispatchThreadId, Opcode::ThreadId, true),
    (SystemValue::GroupId, Opcode::GroupId, true),
    (SystemValue::GroupThreadId, Opcode::ThreadIdInGroup, true),
    (SystemValue::GroupIndex, Opcode::FlattenedThreadIdInGroup, false),
    (SystemValue::OutputControlPointId, Opcode::OutputControlPointId, false),
    (SystemValue::PrimitiveId, Opcode::PrimitiveId, false),
    (SystemValue::GsInstanceId, Opcode::GsInstanceId, false),
    (SystemValue::SampleIndex, Opcode::SampleIndex, false),
    (SystemValue::Coverage, Opcode::Coverage, false),
    (SystemValue::InnerCoverage, Opcode::InnerCoverage, false),
    (SystemValue::ViewId, Opcode::ViewId, false),
    (SystemValue::StartVertexLocation, Opcode::StartVertexLocation, false),
    (SystemValue::StartInstanceLocation, Opcode::StartInstanceLocation, false),
];

/// One of three choices: for floats, for signed integers, and for unsigned ones and bools.
pub(crate) fn by_kind<T>(scalar: Scalar, float: T, signed: T, unsigned: T) -> T {
    if scalar.is_float() {
        float
    } else if scalar.is_signed() {
        signed
    } else {
        unsigned
    }
}

/// The operations that are one call with the same operands.
pub fn lanewise(op: Op, scalar: Scalar) -> Option<Opcode> {
    use Opcode::*;
    Some(match op {
        Op::Abs => FAbs,
        Op::Min => by_kind(scalar, FMin, IMin, UMin),
        Op::Max => by_kind(scalar, FMax, IMax, UMax),
        Op::Saturate => Saturate,
        Op::MultiplyAdd => by_kind(scalar, FMad, IMad, UMad),
        Op::FusedMultiplyAdd if scalar == Scalar::F64 => Fma,
        Op::FusedMultiplyAdd => FMad,
        Op::Floor => RoundDown,
        Op::Ceil => RoundUp,
        Op::Truncate => RoundTowardZero,
        Op::Round => RoundNearestEven,
        Op::Fraction => Frc,
        Op::Sqrt => Sqrt,
        Op::InverseSqrt => Rsqrt,
        Op::Exp2 => Exp,
        Op::Log2 => Log,
        Op::Sin => Sin,
        Op::Cos => Cos,
        Op::Tan => Tan,
        Op::Asin => Asin,
        Op::Acos => Acos,
        Op::Atan => Atan,
        Op::Sinh => Hsin,
        Op::Cosh => Hcos,
        Op::Tanh => Htan,
        Op::IsNan => IsNaN,
        Op::IsInfinite => IsInf,
        Op::IsFinite => IsFinite,
        Op::CountBits => Countbits,
        Op::FirstBitLow => FirstbitLo,
        Op::ReverseBits => Bfrev,
        Op::MaskedSad => Msad,
        _ => return None,
    })
}

/// How a stage asks for a property of its ray or hit.
pub fn of_ray(property: RayProperty) -> Option<Opcode> {
    use Opcode::*;
    Some(match property {
        RayProperty::DispatchIndex => DispatchRaysIndex,
        RayProperty::DispatchDimensions => DispatchRaysDimensions,
        RayProperty::Flags => RayFlags,
        RayProperty::WorldOrigin => WorldRayOrigin,
        RayProperty::WorldDirection => WorldRayDirection,
        RayProperty::TMin => RayTMin,
        RayProperty::T => RayTCurrent,
        RayProperty::ObjectOrigin => ObjectRayOrigin,
        RayProperty::ObjectDirection => ObjectRayDirection,
        RayProperty::ObjectToWorld => ObjectToWorld,
        RayProperty::WorldToObject => WorldToObject,
        RayProperty::InstanceIndex => InstanceIndex,
        RayProperty::InstanceId => InstanceId,
        RayProperty::GeometryIndex => GeometryIndex,
        RayProperty::PrimitiveIndex => PrimitiveIndex,
        RayProperty::HitKind => HitKind,
        _ => return None,
    })
}

/// How a query is asked for a property of its candidate, and of its committed hit.
pub fn of_query(property: RayProperty) -> Option<[Opcode; 2]> {
    use Opcode::*;
    Some(match property {
        RayProperty::Flags => [RayQueryRayFlags; 2],
        RayProperty::WorldOrigin => [RayQueryWorldRayOrigin; 2],
        RayProperty::WorldDirection => [RayQueryWorldRayDirection; 2],
        RayProperty::TMin => [RayQueryRayTMin; 2],
        RayProperty::T => [RayQueryCandidateTriangleRayT, RayQueryCommittedRayT],
        RayProperty::ObjectOrigin => [RayQueryCandidateObjectRayOrigin, RayQueryCommittedObjectRayOrigin],
        RayProperty::ObjectDirection => [RayQueryCandidateObjectRayDirection, RayQueryCommittedObjectRayDirection],
        RayProperty::ObjectToWorld => [RayQueryCandidateObjectToWorld3x4, RayQueryCommittedObjectToWorld3x4],
        RayProperty::WorldToObject => [RayQueryCandidateWorldToObject3x4, RayQueryCommittedWorldToObject3x4],
        RayProperty::InstanceIndex => [RayQueryCandidateInstanceIndex, RayQueryCommittedInstanceIndex],
        RayProperty::InstanceId => [RayQueryCandidateInstanceId, RayQueryCommittedInstanceId],
        RayProperty::InstanceContribution => {
            [RayQueryCandidateInstanceContributionToHitGroupIndex, RayQueryCommittedInstanceContributionToHitGroupIndex]
        }
        RayProperty::GeometryIndex => [RayQueryCandidateGeometryIndex, RayQueryCommittedGeometryIndex],
        RayProperty::PrimitiveIndex => [RayQueryCandidatePrimitiveIndex, RayQueryCommittedPrimitiveIndex],
        RayProperty::Barycentrics => [RayQueryCandidateTriangleBarycentrics, RayQueryCommittedTriangleBarycentrics],
        RayProperty::FrontFace => [RayQueryCandidateTriangleFrontFace, RayQueryCommittedTriangleFrontFace],
        RayProperty::Status => [RayQueryCandidateType, RayQueryCommittedStatus],
        RayProperty::ProceduralNonOpaque => [RayQueryCandidateProceduralPrimitiveNonOpaque; 2],
        _ => return None,
    })
}

/// How a hit object is asked for a property.
pub fn of_hit(property: RayProperty) -> Option<Opcode> {
    use Opcode::*;
    Some(match property {
        RayProperty::IsMiss => HitObjectIsMiss,
        RayProperty::IsHit => HitObjectIsHit,
        RayProperty::IsNop => HitObjectIsNop,
        RayProperty::Flags => HitObjectRayFlags,
        RayProperty::TMin => HitObjectRayTMin,
        RayProperty::T => HitObjectRayTCurrent,
        RayProperty::WorldOrigin => HitObjectWorldRayOrigin,
        RayProperty::WorldDirection => HitObjectWorldRayDirection,
        RayProperty::ObjectOrigin => HitObjectObjectRayOrigin,
        RayProperty::ObjectDirection => HitObjectObjectRayDirection,
        RayProperty::ObjectToWorld => HitObjectObjectToWorld3x4,
        RayProperty::WorldToObject => HitObjectWorldToObject3x4,
        RayProperty::GeometryIndex => HitObjectGeometryIndex,
        RayProperty::InstanceIndex => HitObjectInstanceIndex,
        RayProperty::InstanceId => HitObjectInstanceId,
        RayProperty::PrimitiveIndex => HitObjectPrimitiveIndex,
        RayProperty::HitKind => HitObjectHitKind,
        RayProperty::ShaderTableIndex => HitObjectShaderTableIndex,
        _ => return None,
    })
}
