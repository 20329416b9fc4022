//! An entry point as its source describes it.

use hlslc_base::{IndexVec, Span, Stage, define_index};

use crate::root_signature::Declared;
use crate::{InlineDecoration, Location, Qualifiers, TypeId};

define_index! { pub struct ParameterId; }

#[derive(Clone, Debug)]
pub struct EntryPoint {
    pub name: String,
    pub stage: Stage,
    pub span: Span,
    /// The return value first, unless it is void. An `inout` parameter appears twice, as an input and then as an output,
    /// unless it is a stream or a payload. Those of a patch constant function follow, in the same way.
    pub parameters: IndexVec<ParameterId, Parameter>,
    pub properties: Properties,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    /// Empty for a return value.
    pub name: String,
    /// A patch, a primitive or a mesh output is an array of its vertices. A stream is one vertex.
    pub ty: TypeId,
    pub qualifiers: Qualifiers,
    pub role: Role,
    pub of_patch_constant_function: bool,
    pub varying: Varying,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Input,
    Output,
    InputPatch,
    OutputPatch,
    /// The vertices that a geometry shader reads.
    InputPrimitive(InputPrimitive),
    Stream {
        index: u8,
        topology: Topology,
    },
    MeshVertices,
    MeshPrimitives,
    MeshIndices,
    MeshPayload,
    /// A ray's payload, or the argument of a callable shader. It is read and written in place.
    RayPayload,
    HitAttributes,
}

impl Role {
    pub fn is_read_only(self) -> bool {
        use Role::*;
        matches!(self, Input | InputPatch | OutputPatch | InputPrimitive(_) | MeshPayload | HitAttributes)
    }
}

/// What a parameter or member declares about its passage between stages.
#[derive(Clone, Debug, Default)]
pub struct Varying {
    pub semantic: Option<Semantic>,
    pub interpolation: InterpolationModifiers,
    pub precise: bool,
    /// From `[[vk::location]]`, `[[vk::index]]` and `[[vk::builtin]]`.
    pub location: Option<u32>,
    pub blend_index: Option<u32>,
    pub built_in: Option<String>,
    pub decorations: Vec<InlineDecoration>,
    /// In a ray payload, four bits for each of caller, closest hit, miss and any hit, from the lowest: 1 if that stage
    /// reads the member, and 2 if it writes it.
    pub payload_access: u16,
    pub placement: Option<Box<Placement>>,
}

/// What a compiled library has settled about an element of a signature.
#[derive(Clone, Debug)]
pub struct Placement {
    /// The semantic index of each row.
    pub indices: Vec<u32>,
    pub location: Option<Location>,
}

#[derive(Clone, Debug)]
pub struct Semantic {
    /// As written, with any trailing index.
    pub text: String,
    pub span: Span,
}

impl Semantic {
    /// The text without its index.
    pub fn name(&self) -> &str {
        self.text.trim_end_matches(|c: char| c.is_ascii_digit())
    }

    pub fn index(&self) -> u32 {
        let digits = &self.text[self.name().len()..];
        if digits.is_empty() { 0 } else { digits.parse().unwrap_or(u32::MAX) }
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct InterpolationModifiers: u8 {
        const LINEAR = 1;
        const NO_INTERPOLATION = 1 << 1;
        const NO_PERSPECTIVE = 1 << 2;
        const CENTROID = 1 << 3;
        const SAMPLE = 1 << 4;
    }
}

/// What an entry point's attributes say. Each stage uses its own few.
#[derive(Clone, Debug, Default)]
pub struct Properties {
    /// From `[RootSignature]`, with its place.
    pub root_signature: Option<(Declared, Span)>,
    pub thread_group_size: Option<[u32; 3]>,
    pub wave_size: Option<WaveSize>,
    pub early_depth_stencil: bool,
    pub wave_ops_include_helper_lanes: bool,
    pub max_vertex_count: Option<u32>,
    pub instance_count: Option<u32>,
    pub domain: Option<TessellationDomain>,
    pub partitioning: Option<Partitioning>,
    pub output_topology: Option<Topology>,
    pub output_control_points: Option<u32>,
    pub max_tess_factor: Option<f32>,
    pub node: Option<crate::Node>,
    /// The names of the `vk::` attributes that set an execution mode, such as `post_depth_coverage`.
    pub vulkan_modes: Vec<String>,
}

/// A single size has only `min`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WaveSize {
    pub min: u32,
    pub max: Option<u32>,
    pub preferred: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputPrimitive {
    Point,
    Line,
    Triangle,
    LineAdjacency,
    TriangleAdjacency,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Topology {
    Point,
    Line,
    Triangle,
    TriangleClockwise,
    TriangleCounterclockwise,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TessellationDomain {
    Isoline,
    Triangle,
    Quad,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Partitioning {
    Integer,
    PowerOfTwo,
    FractionalOdd,
    FractionalEven,
}

// What the attributes call these.

impl Topology {
    pub const NAMES: [(&str, Self); 5] = [
        ("point", Self::Point),
        ("line", Self::Line),
        ("triangle", Self::Triangle),
        ("triangle_cw", Self::TriangleClockwise),
        ("triangle_ccw", Self::TriangleCounterclockwise),
    ];
}

impl TessellationDomain {
    pub const NAMES: [(&str, Self); 3] = [("isoline", Self::Isoline), ("tri", Self::Triangle), ("quad", Self::Quad)];
}

impl Partitioning {
    pub const NAMES: [(&str, Self); 4] = [
        ("integer", Self::Integer),
        ("pow2", Self::PowerOfTwo),
        ("fractional_odd", Self::FractionalOdd),
        ("fractional_even", Self::FractionalEven),
    ];
}
