//! The names of the built-in types.

use hlslc_interface::Access::{self, RasterizerOrdered, Read, ReadWrite};
use hlslc_interface::ResourceKind::{self, *};
use hlslc_interface::TextureShape::{self, *};
use hlslc_interface::Topology;
use hlslc_interface::{Launch, NodeKind};

use crate::{Base, ResourceObject, Shape, SubobjectKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum BuiltinType {
    Numeric(Base, Shape),
    Vector,
    Matrix,
    /// What a template argument decides, such as a sample count, is left at zero.
    Resource(ResourceKind, Access),
    Patch {
        is_output: bool,
    },
    Stream(Topology),
    RayQuery,
    Node {
        kind: NodeKind,
        is_empty: bool,
    },
    IsSame,
    RayDesc,
    TriangleAttributes,
    Subobject(SubobjectKind),
    String,
    Effect,
    TypedSampler(TextureShape),
    SampledTexture(ResourceKind),
    Vulkan(VulkanTemplate),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum VulkanTemplate {
    BufferPointer,
    SpirvType,
    SpirvOpaqueType,
    NumberedType,
    IntegralConstant,
    Literal,
}

impl VulkanTemplate {
    pub(crate) fn argument_counts(self) -> std::ops::RangeInclusive<usize> {
        match self {
            Self::BufferPointer => 1..=2,
            Self::SpirvType => 3..=usize::MAX,
            Self::SpirvOpaqueType => 1..=usize::MAX,
            Self::IntegralConstant => 2..=2,
            Self::Literal | Self::NumberedType => 1..=1,
        }
    }
}

impl BuiltinType {
    pub(crate) fn is_template(self) -> bool {
        match self {
            Self::Resource(kind, _) => !matches!(kind, RawBuffer | Sampler { .. } | AccelerationStructure),
            Self::Vector | Self::Matrix | Self::Patch { .. } | Self::Stream(_) | Self::RayQuery => true,
            Self::Node { is_empty, .. } => !is_empty,
            Self::IsSame | Self::SampledTexture(_) | Self::Vulkan(_) => true,
            _ => false,
        }
    }
}

/// When a scalar's name exists, and what it means.
#[derive(Clone, Copy)]
enum Meaning {
    Always(Base),
    Sized(Base),
    Sixteen(Base),
}

const SCALARS: &[(&str, Meaning)] = &[
    ("float", Meaning::Always(Base::Float)),
    ("uint", Meaning::Always(Base::Uint)),
    ("int", Meaning::Always(Base::Int)),
    ("bool", Meaning::Always(Base::Bool)),
    ("half", Meaning::Always(Base::Half)),
    ("double", Meaning::Always(Base::Double)),
    ("dword", Meaning::Always(Base::Uint)),
    ("min16float", Meaning::Always(Base::Min16Float)),
    ("min10float", Meaning::Always(Base::Min10Float)),
    ("min16int", Meaning::Always(Base::Min16Int)),
    ("min12int", Meaning::Always(Base::Min12Int)),
    ("min16uint", Meaning::Always(Base::Min16Uint)),
    ("int64_t", Meaning::Always(Base::Int64)),
    ("uint64_t", Meaning::Always(Base::Uint64)),
    ("int32_t", Meaning::Sized(Base::Int)),
    ("uint32_t", Meaning::Sized(Base::Uint)),
    ("float32_t", Meaning::Sized(Base::Float)),
    ("float64_t", Meaning::Sized(Base::Double)),
    ("int8_t4_packed", Meaning::Sized(Base::PackedInt8)),
    ("uint8_t4_packed", Meaning::Sized(Base::PackedUint8)),
    ("int16_t", Meaning::Sixteen(Base::Int16)),
    ("uint16_t", Meaning::Sixteen(Base::Uint16)),
    ("float16_t", Meaning::Sixteen(Base::Float16)),
];

const RESOURCES: &[(&str, ResourceKind, Access)] = &[
    ("SamplerState", Sampler { comparison: false }, Read),
    ("sampler", Sampler { comparison: false }, Read),
    ("SamplerComparisonState", Sampler { comparison: true }, Read),
    ("ConstantBuffer", ConstantBuffer, Read),
    ("TextureBuffer", TextureBuffer, Read),
    ("RaytracingAccelerationStructure", AccelerationStructure, Read),
    ("Buffer", TypedBuffer, Read),
    ("RWBuffer", TypedBuffer, ReadWrite),
    ("RasterizerOrderedBuffer", TypedBuffer, RasterizerOrdered),
    ("ByteAddressBuffer", RawBuffer, Read),
    ("RWByteAddressBuffer", RawBuffer, ReadWrite),
    ("RasterizerOrderedByteAddressBuffer", RawBuffer, RasterizerOrdered),
    ("StructuredBuffer", StructuredBuffer, Read),
    ("RWStructuredBuffer", StructuredBuffer, ReadWrite),
    ("RasterizerOrderedStructuredBuffer", StructuredBuffer, RasterizerOrdered),
    ("AppendStructuredBuffer", AppendBuffer, ReadWrite),
    ("ConsumeStructuredBuffer", ConsumeBuffer, ReadWrite),
    ("Texture1D", Texture(D1), Read),
    ("RWTexture1D", Texture(D1), ReadWrite),
    ("RasterizerOrderedTexture1D", Texture(D1), RasterizerOrdered),
    ("Texture1DArray", Texture(D1Array), Read),
    ("RWTexture1DArray", Texture(D1Array), ReadWrite),
    ("RasterizerOrderedTexture1DArray", Texture(D1Array), RasterizerOrdered),
    ("Texture2D", Texture(D2), Read),
    ("RWTexture2D", Texture(D2), ReadWrite),
    ("RasterizerOrderedTexture2D", Texture(D2), RasterizerOrdered),
    ("Texture2DArray", Texture(D2Array), Read),
    ("RWTexture2DArray", Texture(D2Array), ReadWrite),
    ("RasterizerOrderedTexture2DArray", Texture(D2Array), RasterizerOrdered),
    ("Texture3D", Texture(D3), Read),
    ("RWTexture3D", Texture(D3), ReadWrite),
    ("RasterizerOrderedTexture3D", Texture(D3), RasterizerOrdered),
    ("TextureCube", Texture(Cube), Read),
    ("TextureCubeArray", Texture(CubeArray), Read),
    ("Texture2DMS", MultisampledTexture { arrayed: false, samples: 0 }, Read),
    ("RWTexture2DMS", MultisampledTexture { arrayed: false, samples: 0 }, ReadWrite),
    ("Texture2DMSArray", MultisampledTexture { arrayed: true, samples: 0 }, Read),
    ("RWTexture2DMSArray", MultisampledTexture { arrayed: true, samples: 0 }, ReadWrite),
    ("FeedbackTexture2D", FeedbackTexture { arrayed: false, region_used: false }, ReadWrite),
    ("FeedbackTexture2DArray", FeedbackTexture { arrayed: true, region_used: false }, ReadWrite),
    ("SubpassInput", SubpassInput { multisampled: false }, Read),
    ("SubpassInputMS", SubpassInput { multisampled: true }, Read),
];

const SUBOBJECTS: &[(&str, SubobjectKind)] = &[
    ("StateObjectConfig", SubobjectKind::StateObjectConfig),
    ("GlobalRootSignature", SubobjectKind::GlobalRootSignature),
    ("LocalRootSignature", SubobjectKind::LocalRootSignature),
    ("SubobjectToExportsAssociation", SubobjectKind::ExportsAssociation),
    ("RaytracingShaderConfig", SubobjectKind::ShaderConfig),
    ("RaytracingPipelineConfig", SubobjectKind::PipelineConfig),
    ("RaytracingPipelineConfig1", SubobjectKind::PipelineConfig1),
    ("TriangleHitGroup", SubobjectKind::TriangleHitGroup),
    ("ProceduralPrimitiveHitGroup", SubobjectKind::ProceduralHitGroup),
];

/// With whether the records are only counted.
const NODE_OBJECTS: &[(&str, NodeKind, bool)] = &[
    ("DispatchNodeInputRecord", NodeKind::Input { launch: Launch::Broadcasting, writable: false }, false),
    ("RWDispatchNodeInputRecord", NodeKind::Input { launch: Launch::Broadcasting, writable: true }, false),
    ("GroupNodeInputRecords", NodeKind::Input { launch: Launch::Coalescing, writable: false }, false),
    ("RWGroupNodeInputRecords", NodeKind::Input { launch: Launch::Coalescing, writable: true }, false),
    ("ThreadNodeInputRecord", NodeKind::Input { launch: Launch::Thread, writable: false }, false),
    ("RWThreadNodeInputRecord", NodeKind::Input { launch: Launch::Thread, writable: true }, false),
    ("EmptyNodeInput", NodeKind::Input { launch: Launch::Coalescing, writable: false }, true),
    ("NodeOutput", NodeKind::Output { is_array: false }, false),
    ("NodeOutputArray", NodeKind::Output { is_array: true }, false),
    ("EmptyNodeOutput", NodeKind::Output { is_array: false }, true),
    ("EmptyNodeOutputArray", NodeKind::Output { is_array: true }, true),
    ("ThreadNodeOutputRecords", NodeKind::OutputRecords { per_thread: true }, false),
    ("GroupNodeOutputRecords", NodeKind::OutputRecords { per_thread: false }, false),
];

const OTHERS: &[(&str, BuiltinType)] = &[
    ("vector", BuiltinType::Vector),
    ("matrix", BuiltinType::Matrix),
    ("string", BuiltinType::String),
    ("InputPatch", BuiltinType::Patch { is_output: false }),
    ("OutputPatch", BuiltinType::Patch { is_output: true }),
    ("PointStream", BuiltinType::Stream(Topology::Point)),
    ("LineStream", BuiltinType::Stream(Topology::Line)),
    ("TriangleStream", BuiltinType::Stream(Topology::Triangle)),
    ("RayQuery", BuiltinType::RayQuery),
    ("RayDesc", BuiltinType::RayDesc),
    ("BuiltInTriangleIntersectionAttributes", BuiltinType::TriangleAttributes),
    ("vk::BufferPointer", BuiltinType::Vulkan(VulkanTemplate::BufferPointer)),
    ("vk::SpirvType", BuiltinType::Vulkan(VulkanTemplate::SpirvType)),
    ("vk::SpirvOpaqueType", BuiltinType::Vulkan(VulkanTemplate::SpirvOpaqueType)),
    ("vk::integral_constant", BuiltinType::Vulkan(VulkanTemplate::IntegralConstant)),
    ("vk::ext_type", BuiltinType::Vulkan(VulkanTemplate::NumberedType)),
    ("vk::Literal", BuiltinType::Vulkan(VulkanTemplate::Literal)),
    ("RAY_FLAG", BuiltinType::Numeric(Base::Uint, Shape::Scalar)),
    ("COMMITTED_STATUS", BuiltinType::Numeric(Base::Uint, Shape::Scalar)),
    ("CANDIDATE_TYPE", BuiltinType::Numeric(Base::Uint, Shape::Scalar)),
    ("MEMORY_TYPE_FLAG", BuiltinType::Numeric(Base::Uint, Shape::Scalar)),
    ("BARRIER_SEMANTIC_FLAG", BuiltinType::Numeric(Base::Uint, Shape::Scalar)),
];

#[rustfmt::skip]
const EFFECT_OBJECTS: &[&str] = &[
    "texture", "Texture", "BlendState", "DepthStencilState",
    "DepthStencilView", "RasterizerState", "RenderTargetView", "ComputeShader", "DomainShader", "GeometryShader",
    "HullShader", "PixelShader", "pixelshader", "VertexShader", "vertexshader", "pixelfragment", "vertexfragment",
];

const TYPED_SAMPLERS: [(&str, TextureShape); 4] =
    [("sampler1D", D1), ("sampler2D", D2), ("sampler3D", D3), ("samplerCUBE", Cube)];

/// Other names for textures.
const OLD_TEXTURES: [(&str, TextureShape); 4] =
    [("texture1D", D1), ("texture2D", D2), ("texture3D", D3), ("textureCUBE", Cube)];

const IN_ANY_CASE: [&str; 8] =
    ["float", "dword", "vector", "matrix", "string", "texture", "pixelshader", "vertexshader"];

/// The types that Direct3D 9's HLSL has, or spells in more ways.
pub(crate) fn find_old_type(name: &str, scalars: ScalarNames) -> Option<BuiltinType> {
    (TYPED_SAMPLERS.iter().find(|row| row.0 == name).map(|row| BuiltinType::TypedSampler(row.1)))
        .or_else(|| {
            OLD_TEXTURES.iter().find(|row| row.0 == name).map(|row| BuiltinType::Resource(Texture(row.1), Read))
        })
        .or_else(|| name.eq_ignore_ascii_case("stateblock").then_some(BuiltinType::Effect))
        .or_else(|| find_type(IN_ANY_CASE.iter().find(|own| own.eq_ignore_ascii_case(name))?, scalars))
}

pub(crate) fn typed_sampler_name(shape: TextureShape) -> &'static str {
    TYPED_SAMPLERS.iter().find(|row| row.1 == shape).map_or("sampler", |row| row.0)
}

/// Which of the optional scalar names exist.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ScalarNames {
    pub sized: bool,
    pub native_16bit: bool,
}

pub(crate) fn find_type(name: &str, scalars: ScalarNames) -> Option<BuiltinType> {
    numeric_type(name, scalars)
        .or_else(|| RESOURCES.iter().find(|row| row.0 == name).map(|row| BuiltinType::Resource(row.1, row.2)))
        .or_else(|| OTHERS.iter().find(|row| row.0 == name).map(|row| row.1))
        .or_else(|| sampled_texture(name))
        .or_else(|| {
            NODE_OBJECTS.iter().find(|row| row.0 == name).map(|row| BuiltinType::Node { kind: row.1, is_empty: row.2 })
        })
        .or_else(|| SUBOBJECTS.iter().find(|row| row.0 == name).map(|row| BuiltinType::Subobject(row.1)))
        .or_else(|| EFFECT_OBJECTS.contains(&name).then_some(BuiltinType::Effect))
}

/// The usual names of every dialect and target.
pub(crate) fn type_names() -> impl Iterator<Item = String> {
    let numbers = SCALARS.iter().flat_map(|row| {
        ["", "2", "3", "4", "2x2", "2x3", "2x4", "3x2", "3x3", "3x4", "4x2", "4x3", "4x4"]
            .map(|shape| [row.0, shape].concat())
    });
    let objects = (RESOURCES.iter().map(|row| row.0))
        .chain(OTHERS.iter().map(|row| row.0))
        .chain(NODE_OBJECTS.iter().map(|row| row.0))
        .chain(SUBOBJECTS.iter().map(|row| row.0))
        .chain(TYPED_SAMPLERS.iter().map(|row| row.0));
    numbers.chain(objects.map(String::from))
}

/// The built-in type that `name` is most likely a misspelling of.
pub(crate) fn nearest_type(name: &str) -> Option<String> {
    let stem = name.trim_end_matches(['1', '2', '3', '4', 'x']);
    let number =
        hlslc_base::nearest(stem, SCALARS.iter().map(|row| row.0)).map(|scalar| [scalar, &name[stem.len()..]].concat());
    let objects = RESOURCES.iter().map(|row| row.0).chain(OTHERS.iter().map(|row| row.0));
    number.or_else(|| hlslc_base::nearest(name, objects).map(String::from))
}

pub(crate) fn node_name(kind: NodeKind, is_empty: bool) -> &'static str {
    NODE_OBJECTS.iter().find(|row| (row.1, row.2) == (kind, is_empty)).map_or("node object", |row| row.0)
}

fn sampled_texture(name: &str) -> Option<BuiltinType> {
    let texture = name.strip_prefix("vk::Sampled").filter(|rest| rest.starts_with("Texture"))?;
    let row = RESOURCES.iter().find(|row| row.0.eq_ignore_ascii_case(texture) && row.1.shape().is_some())?;
    Some(BuiltinType::SampledTexture(row.1))
}

fn numeric_type(name: &str, scalars: ScalarNames) -> Option<BuiltinType> {
    let (stem, shape) = match *name.as_bytes() {
        [ref stem @ .., rows @ b'1'..=b'4', b'x', columns @ b'1'..=b'4'] => {
            (stem, Shape::Matrix { rows: rows - b'0', columns: columns - b'0' })
        }
        [ref stem @ .., lanes @ b'1'..=b'4'] => (stem, Shape::Vector((lanes - b'0').into())),
        ref stem => (stem, Shape::Scalar),
    };
    let base = match SCALARS.iter().find(|row| row.0.as_bytes() == stem)?.1 {
        Meaning::Always(base) | Meaning::Sixteen(base) if scalars.native_16bit => base.native(),
        Meaning::Always(base) => base,
        Meaning::Sized(base) if scalars.sized => base,
        Meaning::Sized(_) | Meaning::Sixteen(_) => return None,
    };
    Some(BuiltinType::Numeric(base, shape))
}

pub(crate) fn resource_name(resource: ResourceObject) -> &'static str {
    let kind = match resource.kind {
        MultisampledTexture { arrayed, .. } => MultisampledTexture { arrayed, samples: 0 },
        FeedbackTexture { arrayed, .. } => FeedbackTexture { arrayed, region_used: false },
        other => other,
    };
    RESOURCES.iter().find(|row| (row.1, row.2) == (kind, resource.access)).map_or("resource", |row| row.0)
}

pub(crate) fn subobject_name(kind: SubobjectKind) -> &'static str {
    SUBOBJECTS[kind as usize].0
}
