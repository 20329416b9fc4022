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
    },
    Subobject(SubobjectKind),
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
