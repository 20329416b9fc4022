//! DXIL's numbers for the kinds of things in an interface.

use hlslc_bitcode::TypeId;
use hlslc_interface::{Element, Norm, ResourceKind, Scalar, SystemValue, TextureShape};

pub fn scalar_type(scalar: Scalar) -> TypeId {
    match scalar {
        Scalar::Bool => TypeId::I1,
        Scalar::I16 | Scalar::U16 | Scalar::MinI16 | Scalar::MinU16 => TypeId::I16,
        Scalar::I32 | Scalar::U32 => TypeId::I32,
        Scalar::I64 | Scalar::U64 => TypeId::I64,
        Scalar::F16 | Scalar::MinF16 => TypeId::HALF,
        Scalar::F32 => TypeId::FLOAT,
        Scalar::F64 => TypeId::DOUBLE,
    }
}

/// A bool is a word in memory and in signatures.
pub(crate) fn stored_type(scalar: Scalar) -> TypeId {
    if scalar == Scalar::Bool { TypeId::I32 } else { scalar_type(scalar) }
}

pub fn component_type(scalar: Scalar, norm: Norm) -> u32 {
    let float = |plain, signed| [plain, signed, signed + 1][norm as usize];
    match scalar {
        Scalar::Bool => 1,
        Scalar::I16 | Scalar::MinI16 => 2,
        Scalar::U16 | Scalar::MinU16 => 3,
        Scalar::I32 => 4,
        Scalar::U32 => 5,
        Scalar::I64 => 6,
        Scalar::U64 => 7,
        Scalar::F16 | Scalar::MinF16 => float(8, 11),
        Scalar::F32 => float(9, 13),
        Scalar::F64 => float(10, 15),
    }
}

pub(crate) fn element_type(element: &Element) -> u32 {
    let is_face = element.system_value == SystemValue::IsFrontFace;
    component_type(if is_face { element.scalar.in_memory() } else { element.scalar }, element.norm)
}

/// The container's parts number the component types differently, and have no number for `snorm` or `unorm`.
pub(crate) fn register_type(element: &Element) -> u32 {
    match element.scalar {
        _ if element.norm != Norm::None => 0,
        Scalar::Bool | Scalar::U32 => 1,
        Scalar::I32 => 2,
        Scalar::F32 => 3,
        Scalar::U16 | Scalar::MinU16 => 4,
        Scalar::I16 | Scalar::MinI16 => 5,
        Scalar::F16 | Scalar::MinF16 => 6,
        Scalar::U64 => 7,
        Scalar::I64 => 8,
        Scalar::F64 => 9,
    }
}

pub fn resource_kind(kind: ResourceKind) -> u32 {
    match kind {
        ResourceKind::Texture(TextureShape::D1) => 1,
        ResourceKind::Texture(TextureShape::D2) | ResourceKind::SubpassInput { multisampled: false } => 2,
        ResourceKind::MultisampledTexture { arrayed: false, .. }
        | ResourceKind::SubpassInput { multisampled: true } => 3,
        ResourceKind::Texture(TextureShape::D3) => 4,
        ResourceKind::Texture(TextureShape::Cube) => 5,
        ResourceKind::Texture(TextureShape::D1Array) => 6,
        ResourceKind::Texture(TextureShape::D2Array) => 7,
        ResourceKind::MultisampledTexture { arrayed: true, .. } => 8,
        ResourceKind::Texture(TextureShape::CubeArray) => 9,
        ResourceKind::TypedBuffer => 10,
        ResourceKind::RawBuffer => 11,
        ResourceKind::StructuredBuffer | ResourceKind::AppendBuffer | ResourceKind::ConsumeBuffer => 12,
        ResourceKind::ConstantBuffer => 13,
        ResourceKind::Sampler { .. } => 14,
        ResourceKind::TextureBuffer => 15,
        ResourceKind::AccelerationStructure => 16,
        ResourceKind::FeedbackTexture { arrayed, .. } => 17 + u32::from(arrayed),
    }
}

/// Whether its elements are converted from a format.
pub(crate) fn is_typed(kind: ResourceKind) -> bool {
    resource_kind(kind) <= resource_kind(ResourceKind::TypedBuffer)
}
