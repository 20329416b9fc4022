//! Direct3D 12 root signatures, versions 1.0 and 1.1: from their string language to the bytes of an RTS0 part.
//!
//! Enumerations that only pass through, such as a sampler's filter, are kept as the numbers that Direct3D gives them.

mod check;
mod keywords;
mod parse;
mod serialize;
#[cfg(test)]
mod tests;

use hlslc_base::Stage;

use crate::RegisterClass;
pub use check::ShaderRange;

/// A count of descriptors that has no end.
pub const UNBOUNDED: u32 = u32::MAX;
/// The offset of a range that follows the one before it.
pub const APPEND: u32 = u32::MAX;

#[derive(Clone, Debug, PartialEq)]
pub struct RootSignature {
    pub version: Version,
    pub flags: RootFlags,
    pub parameters: Vec<Parameter>,
    pub static_samplers: Vec<StaticSampler>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Version {
    V1_0 = 1,
    #[default]
    V1_1 = 2,
}

/// What declares a root signature, which decides whether it may or must be local.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// A `rootsig_1_x` target, whose flags alone say which it is.
    Either,
    Global,
    Local,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct RootFlags: u32 {
        const ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT = 0x1;
        const DENY_VERTEX_SHADER_ROOT_ACCESS = 0x2;
        const DENY_HULL_SHADER_ROOT_ACCESS = 0x4;
        const DENY_DOMAIN_SHADER_ROOT_ACCESS = 0x8;
        const DENY_GEOMETRY_SHADER_ROOT_ACCESS = 0x10;
        const DENY_PIXEL_SHADER_ROOT_ACCESS = 0x20;
        const ALLOW_STREAM_OUTPUT = 0x40;
        const LOCAL_ROOT_SIGNATURE = 0x80;
        const DENY_AMPLIFICATION_SHADER_ROOT_ACCESS = 0x100;
        const DENY_MESH_SHADER_ROOT_ACCESS = 0x200;
        const CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED = 0x400;
        const SAMPLER_HEAP_DIRECTLY_INDEXED = 0x800;
    }

    /// What may change, and when. A root descriptor takes only the `DATA_` flags.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct RangeFlags: u32 {
        const DESCRIPTORS_VOLATILE = 0x1;
        const DATA_VOLATILE = 0x2;
        const DATA_STATIC_WHILE_SET_AT_EXECUTE = 0x4;
        const DATA_STATIC = 0x8;
        const DESCRIPTORS_STATIC_KEEPING_BUFFER_BOUNDS_CHECKS = 0x10000;
    }
}

impl RangeFlags {
    const DATA: Self = Self::DATA_VOLATILE.union(Self::DATA_STATIC_WHILE_SET_AT_EXECUTE).union(Self::DATA_STATIC);
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameter {
    pub visibility: Visibility,
    pub kind: ParameterKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ParameterKind {
    Table(Vec<DescriptorRange>),
    Constants { register: Register, count: u32 },
    Descriptor { register: Register, flags: RangeFlags },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DescriptorRange {
    pub first: Register,
    /// Or [`UNBOUNDED`].
    pub count: u32,
    pub flags: RangeFlags,
    /// In descriptors from the start of the table, or [`APPEND`].
    pub offset: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Register {
    pub class: RegisterClass,
    pub space: u32,
    pub number: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visibility {
    All,
    Vertex,
    Hull,
    Domain,
    Geometry,
    Pixel,
    Amplification,
    Mesh,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StaticSampler {
    pub register: Register,
    pub visibility: Visibility,
    pub filter: u32,
    /// For u, v and w.
    pub address_modes: [u32; 3],
    pub mip_lod_bias: f32,
    pub max_anisotropy: u32,
    pub comparison: u32,
    pub border_color: u32,
    pub min_lod: f32,
    pub max_lod: f32,
}

impl RootSignature {
    /// Parses and checks `text`. The error is a message for the place where the text was written.
    pub fn parse(text: &str, version: Version, scope: Scope) -> Result<Self, String> {
        let signature = parse::parse(text, version, scope)?;
        signature.check()?;
        Ok(signature)
    }
}

/// A root signature as a program gives it.
#[derive(Clone, Debug, PartialEq)]
pub enum Declared {
    Text(String),
    /// From a compiled library.
    Compiled(RootSignature),
}

impl Declared {
    /// As [`RootSignature::parse`]. One that is compiled keeps its version.
    pub fn resolve(&self, version: Version, scope: Scope) -> Result<RootSignature, String> {
        match self {
            Self::Text(text) => RootSignature::parse(text, version, scope),
            Self::Compiled(compiled) => Ok(compiled.clone()),
        }
    }
}

impl std::fmt::Display for Register {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{} in space {}", self.class.letter(), self.number, self.space)
    }
}

impl Visibility {
    /// The visibility that only `stage` has, and the flag that denies it access.
    fn of_stage(stage: Stage) -> (Self, RootFlags) {
        match stage {
            Stage::Vertex => (Self::Vertex, RootFlags::DENY_VERTEX_SHADER_ROOT_ACCESS),
            Stage::Hull => (Self::Hull, RootFlags::DENY_HULL_SHADER_ROOT_ACCESS),
            Stage::Domain => (Self::Domain, RootFlags::DENY_DOMAIN_SHADER_ROOT_ACCESS),
            Stage::Geometry => (Self::Geometry, RootFlags::DENY_GEOMETRY_SHADER_ROOT_ACCESS),
            Stage::Pixel => (Self::Pixel, RootFlags::DENY_PIXEL_SHADER_ROOT_ACCESS),
            Stage::Amplification => (Self::Amplification, RootFlags::DENY_AMPLIFICATION_SHADER_ROOT_ACCESS),
            Stage::Mesh => (Self::Mesh, RootFlags::DENY_MESH_SHADER_ROOT_ACCESS),
            _ => (Self::All, RootFlags::empty()),
        }
    }

    fn includes(self, other: Self) -> bool {
        self == Self::All || self == other
    }
}
