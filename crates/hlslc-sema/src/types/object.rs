//! The built-in types that are not numbers.

use hlslc_interface::{Access, ResourceKind, Topology};

use super::{Qualified, Ty};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Object {
    Resource(ResourceObject),
    Patch {
        is_output: bool,
        element: Ty,
        len: u32,
    },
    Stream {
        topology: Topology,
        element: Ty,
    },
    RayQuery {
        flags: u32,
        allows_micromaps: bool,
    },
    /// An input or output of a work graph's node, or its records. `record` is void if they are only counted.
    Node {
        kind: hlslc_interface::NodeKind,
        record: Ty,
    },
    /// `dx::HitObject`
    Hit,
    Subobject(SubobjectKind),
    /// `vk::BufferPointer`, which is a 64-bit address. An alignment of 0 is the pointee's own.
    DevicePointer {
        pointee: Ty,
        row_major: bool,
        alignment: u32,
    },
    /// A `vk::SpirvType`, by its index among the program's.
    Inline(u32),
    /// `vk::integral_constant`, or a `vk::Literal` of it: an operand of such a type.
    InlineConstant {
        ty: Ty,
        value: i64,
        is_literal: bool,
    },
    /// `ResourceDescriptorHeap` or `SamplerDescriptorHeap`. Only the checker sees this and the next.
    Heap {
        of_samplers: bool,
    },
    /// An element of a heap, before a conversion gives it a type.
    Descriptor {
        is_sampler: bool,
    },
    /// A type of the effects framework, such as `BlendState` or `texture`. Its variables are ignored.
    Effect,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ResourceObject {
    pub kind: ResourceKind,
    pub access: Access,
    /// Void for the kinds that have no element.
    pub element: Qualified,
    /// A `vk::SampledTexture`, whose methods take no sampler.
    pub has_sampler: bool,
    /// What a `sampler2D` or one of its kin reads.
    pub sampler_shape: Option<hlslc_interface::TextureShape>,
}

impl ResourceObject {
    pub(crate) fn sampler(comparison: bool, sampler_shape: Option<hlslc_interface::TextureShape>) -> Self {
        let kind = ResourceKind::Sampler { comparison };
        Self { kind, access: Access::Read, element: Ty::VOID.into(), has_sampler: false, sampler_shape }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct InlineType {
    /// Of a `vk::ext_type`, which has nothing else until a call of a `[[vk::ext_type_def]]` function defines it.
    pub id: Option<u32>,
    pub opcode: u32,
    /// Both are 0 for an opaque type.
    pub size: u32,
    pub alignment: u32,
    pub operands: Vec<Ty>,
}

/// A part of a ray tracing pipeline. A variable of such a type has an [`Aggregate`](crate::ExprKind::Aggregate) of
/// strings and constants as its initializer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SubobjectKind {
    StateObjectConfig,
    GlobalRootSignature,
    LocalRootSignature,
    ExportsAssociation,
    ShaderConfig,
    PipelineConfig,
    PipelineConfig1,
    TriangleHitGroup,
    ProceduralHitGroup,
}

impl SubobjectKind {
    /// How many fields it has, and whether they are strings rather than numbers.
    pub(crate) fn fields(self) -> (usize, bool) {
        match self {
            Self::StateObjectConfig | Self::PipelineConfig => (1, false),
            Self::ShaderConfig | Self::PipelineConfig1 => (2, false),
            Self::GlobalRootSignature | Self::LocalRootSignature => (1, true),
            Self::ExportsAssociation | Self::TriangleHitGroup => (2, true),
            Self::ProceduralHitGroup => (3, true),
        }
    }
}
