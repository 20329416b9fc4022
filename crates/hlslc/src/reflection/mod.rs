//! What a shader takes, gives and binds, described in one way for all four targets.
//!
//! [`reflect`](crate::reflect) reads a [`Reflection`] from a compiled shader, and a compile gives one if
//! [`Options::with_reflection`](crate::Options::with_reflection) asks for it. In JSON, each field has its name here,
//! but `ty` is `type`, and each variant has its name in snake case. Later releases may add fields and variants.
//!
//! ```
//! let options = hlslc::Options::from_args(["-T", "ps_6_0", "-spirv"])?.with_reflection();
//! let source = "cbuffer Light : register(b2) { float3 tint; float gain; }
//!               float4 main() : SV_Target { return gain; }";
//! let compilation = hlslc::compile("lit.hlsl", source, &options, &hlslc::NoIncludes);
//! let light = compilation.reflection().and_then(|all| all.resource("Light")).expect("it is declared");
//! assert_eq!(light.binding.map(|at| (at.space, at.index)), Some((0, 2)));
//! assert_eq!(light.members()[1].offset, 12);
//! # Ok::<(), hlslc::OptionsError>(())
//! ```

mod direct3d;
mod json;
mod schema;
mod source;
mod types;
#[cfg(feature = "spirv")]
mod vulkan;

use std::fmt;

pub(crate) use self::source::describe;
pub use self::types::{BitField, Member, Scalar, Type};

/// A shader's interface.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reflection {
    /// What it is compiled to, which decides what its bindings and features mean.
    pub format: Format,
    /// One, unless it is a library or a SPIR-V module with several.
    pub entry_points: Vec<EntryPoint>,
    /// From a compile, all that are declared. From a file, those that it holds, which are seldom unused.
    pub resources: Vec<Resource>,
    /// Only SPIR-V has them.
    pub specialization_constants: Vec<SpecializationConstant>,
    /// What it needs of a device: Direct3D's optional features, such as `wave_operations`, or SPIR-V's capabilities.
    pub features: Vec<String>,
    /// SPIR-V's extensions.
    pub extensions: Vec<String>,
}

/// The four targets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// For Direct3D 12.
    Dxil,
    /// For Vulkan.
    Spirv,
    /// For Direct3D 10 to 12.
    Dxbc,
    /// For Direct3D 9.
    D3d9,
}

/// A function that a pipeline can start.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EntryPoint {
    /// Files of DXBC and Direct3D 9 bytecode do not hold it.
    pub name: Option<String>,
    /// Its place in the pipeline.
    pub stage: Stage,
    /// For the stages that have thread groups.
    pub thread_group_size: Option<[u32; 3]>,
    /// Its input signature, and a domain shader's patch constants.
    pub inputs: Vec<Varying>,
    /// Its output signature, and a hull shader's patch constants or a mesh shader's attributes of primitives.
    pub outputs: Vec<Varying>,
    /// Those that it uses, as positions in [`Reflection::resources`].
    pub resources: Vec<usize>,
}

/// A stage, by its name in HLSL.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Stage {
    Vertex,
    Hull,
    Domain,
    Geometry,
    Pixel,
    Compute,
    Amplification,
    Mesh,
    RayGeneration,
    Intersection,
    AnyHit,
    ClosestHit,
    Miss,
    Callable,
    Node,
}

/// An input or an output: one register's share of a signature in Direct3D, or one variable in SPIR-V.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Varying {
    /// The name of SPIR-V's variable.
    pub name: Option<String>,
    /// Without its index. In SPIR-V it is known for most built-ins, and where DXC's names or `-fspv-reflect` give it.
    pub semantic: Option<String>,
    /// The number at the end of the semantic.
    pub semantic_index: u32,
    /// If the pipeline gives it a meaning, the target's name for that: `SV_Position`, or in SPIR-V `FragCoord`.
    pub built_in: Option<String>,
    /// Its register, or its first location.
    pub location: Option<u32>,
    /// Its first lane there.
    pub component: u32,
    /// A geometry shader's stream.
    pub stream: u32,
    /// It is a patch constant.
    pub per_patch: bool,
    /// It belongs to a mesh's primitive.
    pub per_primitive: bool,
    /// Whether the code reads or writes any of it. A library of DXIL does not record that, so there it is true.
    pub used: bool,
    /// It has no layout, so its offsets and strides are zero.
    pub ty: Type,
}

/// Something that the application binds or sets.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Resource {
    /// A stripped file does not hold it.
    pub name: Option<String>,
    /// What sort of resource it is.
    pub kind: ResourceKind,
    /// Whether the shader may write to it.
    pub writable: bool,
    /// For a texture, a subpass input, or Direct3D 9's sampler.
    pub dimension: Option<Dimension>,
    /// Where its first element is. `None` if it needs no place, or has been given none.
    pub binding: Option<Binding>,
    /// The elements of an array, or 0 if it is unbounded, or else 1. For [`ResourceKind::Constants`], its registers.
    pub count: u32,
    /// Whether any entry point or exported function uses it.
    pub used: bool,
    /// Whether it is a structured buffer with a counter.
    pub has_counter: bool,
    /// In SPIR-V, the counter is a buffer of its own.
    pub counter_binding: Option<Binding>,
    /// For a subpass input.
    pub input_attachment_index: Option<u32>,
    /// The format that a storage image must have, by its name in SPIR-V, such as `Rgba32f`.
    pub image_format: Option<String>,
    /// The bytes of a buffer's contents, or a structured buffer's stride.
    pub size: Option<u32>,
    /// A buffer's contents as a struct, a structured buffer's element, a texel, or Direct3D 9's uniform.
    pub ty: Option<Type>,
    /// What Direct3D 9's registers are to hold until the application sets them, if the uniform has an initialiser.
    pub default_words: Vec<u32>,
}

/// The sorts of resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ResourceKind {
    /// A `cbuffer`, a `ConstantBuffer` or `$Globals`.
    ConstantBuffer,
    /// A `tbuffer` or a `TextureBuffer`.
    TextureBuffer,
    /// A `Buffer`, which Vulkan calls a texel buffer.
    TypedBuffer,
    /// A `ByteAddressBuffer`.
    RawBuffer,
    /// A `StructuredBuffer`, or one that is appended to or consumed.
    StructuredBuffer,
    /// In a file of SPIR-V, a storage buffer that is not just an array, which is also how a `tbuffer` looks there.
    StorageBuffer,
    /// A texture of any dimension.
    Texture,
    /// A texture that takes sampler feedback.
    FeedbackTexture,
    /// A sampler. In Direct3D 9, its texture is bound to the same register.
    Sampler,
    /// A `SamplerComparisonState`, which a file of SPIR-V does not tell from other samplers.
    ComparisonSampler,
    /// Vulkan's texture with a sampler in the same descriptor.
    CombinedTextureSampler,
    /// Vulkan's input attachment.
    SubpassInput,
    /// A scene to trace rays in.
    AccelerationStructure,
    /// Vulkan's push constants.
    PushConstants,
    /// The constants in a record of Vulkan's shader binding table.
    ShaderRecord,
    /// One of Direct3D 9's uniforms, in one class of registers.
    Constants,
}

/// The shapes of textures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Dimension {
    Texture1d,
    Texture1dArray,
    Texture2d,
    Texture2dArray,
    Texture2dMultisampled,
    Texture2dMultisampledArray,
    Texture3d,
    TextureCube,
    TextureCubeArray,
}

/// A register in a space, or a binding in a descriptor set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Binding {
    /// `None` in SPIR-V.
    pub class: Option<RegisterClass>,
    /// The register space, or the descriptor set.
    pub space: u32,
    /// The register's number, or the binding's.
    pub index: u32,
}

/// The classes of Direct3D's registers, each of which is numbered apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RegisterClass {
    /// `b`
    ConstantBuffer,
    /// `t`
    ShaderResource,
    /// `u`
    UnorderedAccess,
    /// `s`
    Sampler,
    /// Direct3D 9's `c`.
    Float,
    /// Direct3D 9's `i`.
    Integer,
    /// Direct3D 9's `b`.
    Boolean,
}

/// A scalar that a Vulkan pipeline may replace.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SpecializationConstant {
    /// A stripped file does not hold it.
    pub name: Option<String>,
    /// The number that the pipeline knows it by.
    pub id: u32,
    /// Its type.
    pub scalar: Scalar,
    /// The bits of its default value, with the low word first.
    pub default_words: Vec<u32>,
}

/// Why some text is not the JSON of a [`Reflection`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct JsonError {
    message: String,
}

impl fmt::Display for JsonError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for JsonError {}

impl Reflection {
    /// The first resource with this name.
    pub fn resource(&self, name: &str) -> Option<&Resource> {
        self.resources.iter().find(|resource| resource.name.as_deref() == Some(name))
    }

    /// The text that `hlslc reflect` prints.
    pub fn to_json(&self) -> String {
        schema::to_json(self).to_text()
    }

    /// Reads what this release or an earlier one wrote. Keys that a later one has added are skipped.
    pub fn from_json(text: &str) -> Result<Self, JsonError> {
        json::Json::parse(text).and_then(|json| schema::from_json(&json)).map_err(|message| JsonError { message })
    }

    pub(crate) fn read(bytes: &[u8]) -> Result<Self, String> {
        let bytes = &*crate::binary::unwrapped(bytes)?;
        let read = match crate::binary::format_of(bytes)? {
            hlslc_base::Format::Dxil | hlslc_base::Format::Dxbc => direct3d::read(bytes),
            #[cfg(feature = "d3dbc")]
            hlslc_base::Format::D3d9 => direct3d::read_direct3d9(bytes),
            #[cfg(feature = "spirv")]
            hlslc_base::Format::Spirv => vulkan::read(bytes),
            #[cfg(not(all(feature = "spirv", feature = "d3dbc")))]
            format => return Err(crate::back_ends::missing("read", format)),
        };
        read.map_err(|error| error.0)
    }

    fn new(format: Format, entry_points: Vec<EntryPoint>, resources: Vec<Resource>) -> Self {
        let (specialization_constants, features, extensions) = Default::default();
        Self { format, entry_points, resources, specialization_constants, features, extensions }
    }
}

impl Resource {
    /// Those of its type, if that is a struct.
    pub fn members(&self) -> &[Member] {
        if let Some(Type::Struct { members, .. }) = &self.ty { members } else { &[] }
    }

    fn new(name: &str, kind: ResourceKind) -> Self {
        Self {
            name: known(name),
            kind,
            writable: false,
            dimension: None,
            binding: None,
            count: 1,
            used: true,
            has_counter: false,
            counter_binding: None,
            input_attachment_index: None,
            image_format: None,
            size: None,
            ty: None,
            default_words: Vec::new(),
        }
    }
}

impl Varying {
    fn new(semantic: Option<String>, semantic_index: u32, ty: Type) -> Self {
        let (name, built_in, location, component, stream, per_patch, per_primitive) = Default::default();
        Self {
            name,
            semantic,
            semantic_index,
            built_in,
            location,
            component,
            stream,
            per_patch,
            per_primitive,
            used: true,
            ty,
        }
    }
}

impl Stage {
    /// `None` for what is no entry point.
    fn of(stage: hlslc_base::Stage) -> Option<Self> {
        macro_rules! alike {
            ($($name:ident)*) => {
                match stage {
                    $(hlslc_base::Stage::$name => Some(Self::$name),)*
                    hlslc_base::Stage::Library | hlslc_base::Stage::RootSignature => None,
                }
            };
        }
        alike! {
            Vertex Hull Domain Geometry Pixel Compute Amplification Mesh RayGeneration Intersection AnyHit ClosestHit
            Miss Callable Node
        }
    }
}

impl RegisterClass {
    fn of(class: hlslc_interface::RegisterClass) -> Self {
        [Self::ShaderResource, Self::UnorderedAccess, Self::ConstantBuffer, Self::Sampler][class as usize]
    }
}

fn known(name: &str) -> Option<String> {
    (!name.is_empty()).then(|| name.into())
}

impl SpecializationConstant {
    fn new(name: Option<String>, id: u32, scalar: Scalar, bits: u64) -> Self {
        let bits = bits & u64::MAX >> (64 - 8 * scalar.size());
        let default_words = [bits as u32, (bits >> 32) as u32][..scalar.size().div_ceil(4) as usize].into();
        Self { name, id, scalar, default_words }
    }
}
