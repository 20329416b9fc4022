//! The types and formats of textures and typed buffers.

use hlslc_interface::{Resource, ResourceKind, ResourceType, Scalar, TextureShape, TypeId};
use spirv::{Capability, Dim, ImageFormat, Op as Spv};

use super::Writer;
use crate::assembler::Id;

/// The names that `[[vk::image_format]]` takes.
#[rustfmt::skip]
const FORMATS: [(&str, ImageFormat); 42] = {
    use ImageFormat::*;
    [
        ("unknown", Unknown), ("rgba32f", Rgba32f), ("rgba16f", Rgba16f), ("r32f", R32f), ("rgba8", Rgba8),
        ("rgba8snorm", Rgba8Snorm), ("rg32f", Rg32f), ("rg16f", Rg16f), ("r11g11b10f", R11fG11fB10f), ("r16f", R16f),
        ("rgba16", Rgba16), ("rgb10a2", Rgb10A2), ("rg16", Rg16), ("rg8", Rg8), ("r16", R16), ("r8", R8),
        ("rgba16snorm", Rgba16Snorm), ("rg16snorm", Rg16Snorm), ("rg8snorm", Rg8Snorm), ("r16snorm", R16Snorm),
        ("r8snorm", R8Snorm), ("rgba32i", Rgba32i), ("rgba16i", Rgba16i), ("rgba8i", Rgba8i), ("r32i", R32i),
        ("rg32i", Rg32i), ("rg16i", Rg16i), ("rg8i", Rg8i), ("r16i", R16i), ("r8i", R8i), ("rgba32ui", Rgba32ui),
        ("rgba16ui", Rgba16ui), ("rgba8ui", Rgba8ui), ("r32ui", R32ui), ("rgb10a2ui", Rgb10a2ui), ("rg32ui", Rg32ui),
        ("rg16ui", Rg16ui), ("rg8ui", Rg8ui), ("r16ui", R16ui), ("r8ui", R8ui), ("r64ui", R64ui), ("r64i", R64i),
    ]
};

impl Writer<'_> {
    pub(super) fn image_type(&mut self, resource: ResourceType, declaration: Option<&Resource>) -> Id {
        let (is_storage, shape) = (resource.is_writable(), resource.kind.shape());
        let (dimension, capability) = match (resource.kind, shape) {
            (ResourceKind::FeedbackTexture { .. }, _) => return self.fail("Vulkan has no sampler feedback"),
            (ResourceKind::SubpassInput { .. }, _) => (Dim::DimSubpassData, Some(Capability::InputAttachment)),
            (_, None) if is_storage => (Dim::DimBuffer, Some(Capability::ImageBuffer)),
            (_, None) => (Dim::DimBuffer, Some(Capability::SampledBuffer)),
            (_, Some(TextureShape::D1 | TextureShape::D1Array)) if is_storage => {
                (Dim::Dim1D, Some(Capability::Image1D))
            }
            (_, Some(TextureShape::D1 | TextureShape::D1Array)) => (Dim::Dim1D, Some(Capability::Sampled1D)),
            (_, Some(TextureShape::D2 | TextureShape::D2Array)) => (Dim::Dim2D, None),
            (_, Some(TextureShape::D3)) => (Dim::Dim3D, None),
            (_, Some(TextureShape::Cube | TextureShape::CubeArray)) => (Dim::DimCube, None),
        };
        capability.into_iter().for_each(|capability| self.require(capability));
        let (is_arrayed, is_multisampled) = (shape.is_some_and(TextureShape::is_arrayed), is_multisampled(resource));
        if is_multisampled && is_storage {
            self.require(Capability::StorageImageMultisample);
            if is_arrayed {
                self.require(Capability::ImageMSArray);
            }
        }
        let scalar = self.texel_scalar(resource);
        match scalar {
            Scalar::F64 => self.report("Vulkan has no textures or typed buffers of doubles"),
            Scalar::I64 | Scalar::U64 => self.require(Capability::Int64ImageEXT),
            _ => {}
        }
        let format = self.image_format(resource, declaration);
        if is_extended(format) {
            self.require(Capability::StorageImageExtendedFormats);
        }
        let (texel, may_be_depth) = (self.ty(TypeId::scalar(scalar)), 2);
        let usage = if is_storage || dimension == Dim::DimSubpassData { 2 } else { 1 };
        self.out.ty(Spv::TypeImage, words![texel, dimension, may_be_depth, is_arrayed, is_multisampled, usage, format])
    }

    /// What an image gives and takes, which is never narrower than 32 bits.
    pub(super) fn texel_scalar(&self, resource: ResourceType) -> Scalar {
        match self.shape(resource.element).0 {
            Scalar::F16 => Scalar::F32,
            Scalar::I16 => Scalar::I32,
            Scalar::U16 => Scalar::U32,
            other => other.in_memory(),
        }
    }

    /// Only storage images have one.
    pub(super) fn image_format(&mut self, resource: ResourceType, declaration: Option<&Resource>) -> ImageFormat {
        use ImageFormat::*;
        if !resource.is_writable() {
            return Unknown;
        }
        if let Some(name) = declaration.and_then(|each| each.vulkan.image_format.as_deref()) {
            return FORMATS.iter().find(|row| row.0 == name).map(|row| row.1).unwrap_or_else(|| {
                self.report(format!("'{name}' is not an image format"));
                Unknown
            });
        }
        let (scalar, lanes) = self.shape(resource.element);
        let by_lanes = match scalar {
            _ if self.options.unknown_image_formats => return Unknown,
            Scalar::F32 if !resource.qualifiers.half => [R32f, Rg32f, Unknown, Rgba32f],
            Scalar::F32 | Scalar::MinF16 => [R16f, Rg16f, Unknown, Rgba16f],
            Scalar::I32 => [R32i, Rg32i, Unknown, Rgba32i],
            Scalar::U32 => [R32ui, Rg32ui, Unknown, Rgba32ui],
            Scalar::MinI16 => [R16i, Rg16i, Unknown, Rgba16i],
            Scalar::MinU16 => [R16ui, Rg16ui, Unknown, Rgba16ui],
            Scalar::I64 => [R64i, Unknown, Unknown, Unknown],
            Scalar::U64 => [R64ui, Unknown, Unknown, Unknown],
            _ => return Unknown,
        };
        by_lanes[lanes as usize - 1]
    }
}

pub(super) fn is_multisampled(resource: ResourceType) -> bool {
    matches!(
        resource.kind,
        ResourceKind::MultisampledTexture { .. } | ResourceKind::SubpassInput { multisampled: true }
    )
}

fn is_extended(format: ImageFormat) -> bool {
    use ImageFormat::*;
    !matches!(
        format,
        Unknown
            | Rgba32f
            | Rgba16f
            | R32f
            | Rgba8
            | Rgba8Snorm
            | Rgba32i
            | Rgba16i
            | Rgba8i
            | R32i
            | Rgba32ui
            | Rgba16ui
            | Rgba8ui
            | R32ui
            | R64i
            | R64ui
    )
}
