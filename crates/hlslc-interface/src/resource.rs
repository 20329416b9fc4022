//! Buffers, textures and samplers, and their declarations.

use hlslc_base::{Span, define_index};

use crate::{InlineDecoration, Qualifiers, TypeId};

define_index! { pub struct ResourceId; }
define_index! { pub struct SpecializationId; }

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ResourceType {
    pub kind: ResourceKind,
    pub access: Access,
    /// A constant or texture buffer's struct, a structured buffer's element, or the scalar or vector of a texel. Void
    /// for the other kinds.
    pub element: TypeId,
    pub qualifiers: Qualifiers,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ResourceKind {
    ConstantBuffer,
    TextureBuffer,
    TypedBuffer,
    RawBuffer,
    StructuredBuffer,
    AppendBuffer,
    ConsumeBuffer,
    Texture(TextureShape),
    /// `samples` is 0 when the declaration gives no count.
    MultisampledTexture {
        arrayed: bool,
        samples: u8,
    },
    FeedbackTexture {
        arrayed: bool,
        region_used: bool,
    },
    SubpassInput {
        multisampled: bool,
    },
    Sampler {
        comparison: bool,
    },
    AccelerationStructure,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TextureShape {
    D1,
    D1Array,
    D2,
    D2Array,
    D3,
    Cube,
    CubeArray,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    Read,
    ReadWrite,
    RasterizerOrdered,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum RegisterClass {
    ShaderResource,
    UnorderedAccess,
    ConstantBuffer,
    Sampler,
}

impl RegisterClass {
    pub fn letter(self) -> char {
        ['t', 'u', 'b', 's'][self as usize]
    }
}

impl TextureShape {
    /// The number of coordinates, without the layer.
    pub fn dimensions(self) -> u32 {
        match self {
            Self::D1 | Self::D1Array => 1,
            Self::D2 | Self::D2Array => 2,
            Self::D3 | Self::Cube | Self::CubeArray => 3,
        }
    }

    pub fn is_arrayed(self) -> bool {
        matches!(self, Self::D1Array | Self::D2Array | Self::CubeArray)
    }

    pub fn is_cube(self) -> bool {
        matches!(self, Self::Cube | Self::CubeArray)
    }

    /// The number of coordinates, with the layer.
    pub fn coordinates(self) -> u32 {
        self.dimensions() + u32::from(self.is_arrayed())
    }

    /// The number of extents in a size: width, height, depth and layers, as far as the shape has them.
    pub fn extents(self) -> u32 {
        self.coordinates() - u32::from(self.is_cube())
    }
}

impl ResourceType {
    /// As a shader spells it, without the element.
    pub fn name(self) -> String {
        let access = match (self.access, self.kind) {
            (Access::Read, _)
            | (_, ResourceKind::AppendBuffer | ResourceKind::ConsumeBuffer | ResourceKind::FeedbackTexture { .. }) => {
                ""
            }
            (Access::ReadWrite, _) => "RW",
            (Access::RasterizerOrdered, _) => "RasterizerOrdered",
        };
        [access, self.kind.name()].concat()
    }
}

impl ResourceKind {
    fn name(self) -> &'static str {
        match self {
            ResourceKind::ConstantBuffer => "ConstantBuffer",
            ResourceKind::TextureBuffer => "TextureBuffer",
            ResourceKind::TypedBuffer => "Buffer",
            ResourceKind::RawBuffer => "ByteAddressBuffer",
            ResourceKind::StructuredBuffer => "StructuredBuffer",
            ResourceKind::AppendBuffer => "AppendStructuredBuffer",
            ResourceKind::ConsumeBuffer => "ConsumeStructuredBuffer",
            ResourceKind::Texture(TextureShape::D1) => "Texture1D",
            ResourceKind::Texture(TextureShape::D1Array) => "Texture1DArray",
            ResourceKind::Texture(TextureShape::D2) => "Texture2D",
            ResourceKind::Texture(TextureShape::D2Array) => "Texture2DArray",
            ResourceKind::Texture(TextureShape::D3) => "Texture3D",
            ResourceKind::Texture(TextureShape::Cube) => "TextureCube",
            ResourceKind::Texture(TextureShape::CubeArray) => "TextureCubeArray",
            ResourceKind::MultisampledTexture { arrayed: false, .. } => "Texture2DMS",
            ResourceKind::MultisampledTexture { arrayed: true, .. } => "Texture2DMSArray",
            ResourceKind::FeedbackTexture { arrayed: false, .. } => "FeedbackTexture2D",
            ResourceKind::FeedbackTexture { arrayed: true, .. } => "FeedbackTexture2DArray",
            ResourceKind::SubpassInput { multisampled: false } => "SubpassInput",
            ResourceKind::SubpassInput { multisampled: true } => "SubpassInputMS",
            ResourceKind::Sampler { comparison: false } => "SamplerState",
            ResourceKind::Sampler { comparison: true } => "SamplerComparisonState",
            ResourceKind::AccelerationStructure => "RaytracingAccelerationStructure",
        }
    }

    /// The shape of any kind of texture.
    pub fn shape(self) -> Option<TextureShape> {
        match self {
            Self::Texture(shape) => Some(shape),
            Self::MultisampledTexture { arrayed, .. } | Self::FeedbackTexture { arrayed, .. } => {
                Some(if arrayed { TextureShape::D2Array } else { TextureShape::D2 })
            }
            _ => None,
        }
    }

    pub fn is_structured(self) -> bool {
        matches!(self, Self::StructuredBuffer | Self::AppendBuffer | Self::ConsumeBuffer)
    }

    pub fn register_class(self, access: Access) -> RegisterClass {
        match self {
            Self::ConstantBuffer => RegisterClass::ConstantBuffer,
            Self::Sampler { .. } => RegisterClass::Sampler,
            _ if access == Access::Read => RegisterClass::ShaderResource,
            _ => RegisterClass::UnorderedAccess,
        }
    }
}

impl ResourceType {
    pub fn is_writable(self) -> bool {
        self.access != Access::Read
    }

    pub fn register_class(self) -> RegisterClass {
        self.kind.register_class(self.access)
    }
}

/// One declared resource, or array of them. A module lists all that the source declares, used or not, in source
/// order; `$Globals` stands where its first member does.
#[derive(Clone, Debug)]
pub struct Resource {
    /// A resource inside a global struct is named by its path, such as `lights.0.shadow`.
    pub name: String,
    /// A resource type, inside any array dimensions.
    pub ty: TypeId,
    pub origin: Origin,
    pub span: Span,
    /// As written in `register(...)`.
    pub register: Option<u32>,
    pub space: Option<u32>,
    pub globally_coherent: bool,
    /// Writes stay visible when threads are reordered. Never set together with `globally_coherent`, which implies it.
    pub reorder_coherent: bool,
    /// What it reads, if it is declared as a `sampler2D` or one of its kin.
    pub sampler_shape: Option<TextureShape>,
    pub vulkan: VulkanAttributes,
    /// Its Direct3D registers, once they are allocated. It stays `None` for a resource that the code does not use.
    pub binding: Option<Binding>,
}

impl Resource {
    /// Its space, if that is not left to be chosen. `$Globals` and the members of structs are in the first.
    pub fn fixed_space(&self) -> Option<u32> {
        self.space.or((self.origin == Origin::Globals || self.is_member()).then_some(0))
    }

    /// Whether it is declared inside a struct.
    pub fn is_member(&self) -> bool {
        self.name.contains('.')
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// A variable of a resource type, `ConstantBuffer<T>` included.
    Variable,
    /// A `cbuffer` or `tbuffer` block.
    Block,
    /// The implicit constant buffer of the global uniform variables.
    Globals,
    /// A struct variable with `[[vk::push_constant]]`, as a constant buffer.
    PushConstant,
    /// A constant buffer with `[[vk::shader_record_ext]]`, or with the `_nv` form.
    ShaderRecord { nv: bool },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Binding {
    pub space: u32,
    pub register: u32,
}

#[derive(Clone, Debug, Default)]
pub struct VulkanAttributes {
    /// Of the attribute that makes it a push constant.
    pub origin_span: Span,
    pub binding: Option<u32>,
    pub set: Option<u32>,
    /// The letter of the register, which picks its shift and need not be that of the resource's class.
    pub register_type: Option<char>,
    pub counter_binding: Option<u32>,
    pub input_attachment_index: Option<u32>,
    pub image_format: Option<String>,
    pub combined_image_sampler: bool,
    pub decorations: Vec<InlineDecoration>,
}

/// A scalar whose value the Vulkan application may replace.
#[derive(Clone, Debug)]
pub struct SpecializationConstant {
    pub name: String,
    pub id: u32,
    pub ty: TypeId,
    pub default_bits: u64,
}
