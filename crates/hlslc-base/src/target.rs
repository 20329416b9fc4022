//! What a shader is compiled for.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stage {
    Pixel,
    Vertex,
    Geometry,
    Hull,
    Domain,
    Compute,
    Library,
    RayGeneration,
    Intersection,
    AnyHit,
    ClosestHit,
    Miss,
    Callable,
    Mesh,
    Amplification,
    Node,
    RootSignature,
}

/// Each stage, in declaration order, with its name and the prefix of its profiles.
const STAGES: [(Stage, &str, Option<&str>); 17] = [
    (Stage::Pixel, "pixel", Some("ps")),
    (Stage::Vertex, "vertex", Some("vs")),
    (Stage::Geometry, "geometry", Some("gs")),
    (Stage::Hull, "hull", Some("hs")),
    (Stage::Domain, "domain", Some("ds")),
    (Stage::Compute, "compute", Some("cs")),
    (Stage::Library, "library", Some("lib")),
    (Stage::RayGeneration, "raygeneration", None),
    (Stage::Intersection, "intersection", None),
    (Stage::AnyHit, "anyhit", None),
    (Stage::ClosestHit, "closesthit", None),
    (Stage::Miss, "miss", None),
    (Stage::Callable, "callable", None),
    (Stage::Mesh, "mesh", Some("ms")),
    (Stage::Amplification, "amplification", Some("as")),
    (Stage::Node, "node", None),
    (Stage::RootSignature, "root signature", Some("rootsig")),
];

impl Stage {
    pub fn from_name(name: &str) -> Option<Stage> {
        STAGES.iter().find(|row| row.1 == name).map(|row| row.0)
    }

    /// As Direct3D numbers them.
    pub fn from_number(number: u32) -> Option<Stage> {
        STAGES.get(number as usize).map(|row| row.0).filter(|&stage| stage != Stage::RootSignature)
    }

    pub fn name(self) -> &'static str {
        STAGES[self as usize].1
    }

    /// `None` for the stages that exist only inside a library.
    pub fn profile_prefix(self) -> Option<&'static str> {
        STAGES[self as usize].2
    }

    pub fn is_ray_tracing(self) -> bool {
        use Stage::*;
        matches!(self, RayGeneration | Intersection | AnyHit | ClosestHit | Miss | Callable)
    }

    pub fn has_thread_groups(self) -> bool {
        matches!(self, Stage::Compute | Stage::Mesh | Stage::Amplification | Stage::Node)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ShaderModel {
    pub major: u8,
    pub minor: u8,
}

impl ShaderModel {
    pub const fn new(major: u8, minor: u8) -> Self {
        Self { major, minor }
    }

    pub fn at_least(self, major: u8, minor: u8) -> bool {
        self >= Self::new(major, minor)
    }
}

impl fmt::Display for ShaderModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

/// A stage and a shader model, such as `ps_6_0`. Direct3D 9's `2_a` and `2_b` count as 2.1 and 2.2.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Profile {
    pub stage: Stage,
    pub model: ShaderModel,
    /// The `x` of `4_0_level_9_x`.
    pub level9: Option<u8>,
}

impl Profile {
    pub const fn new(stage: Stage, model: ShaderModel) -> Self {
        Self { stage, model, level9: None }
    }

    /// `None` unless `text` names a profile that exists.
    pub fn parse(text: &str) -> Option<Profile> {
        let (prefix, version) = text.split_once('_')?;
        let stage = STAGES.iter().find(|row| row.2 == Some(prefix))?.0;
        if let ("ps" | "vs", "2_a") | ("ps", "2_b") = (prefix, version) {
            return Some(Profile::new(stage, ShaderModel::new(2, if version == "2_a" { 1 } else { 2 })));
        }
        if let ("ps" | "vs", Some(level @ ("0" | "1" | "3"))) = (prefix, version.strip_prefix("4_0_level_9_")) {
            return Some(Profile { stage, model: ShaderModel::new(4, 0), level9: level.parse().ok() });
        }
        let &[major @ b'1'..=b'6', b'_', minor @ b'0'..=b'9'] = version.as_bytes() else { return None };
        let model = ShaderModel::new(major - b'0', minor - b'0');
        let exists = match (stage, model.major, model.minor) {
            (Stage::RootSignature, major, minor) => major == 1 && minor <= 1,
            (Stage::Library, ..) => model.at_least(6, 1),
            (Stage::Mesh | Stage::Amplification, ..) => model.at_least(6, 5),
            (_, 6, _) | (_, 5, 0..=1) => true,
            (Stage::Hull | Stage::Domain, ..) => false,
            (_, 4, 0..=1) => true,
            (Stage::Pixel | Stage::Vertex, 2 | 3, 0) | (Stage::Pixel, 1, 1..=4) | (Stage::Vertex, 1, 1) => true,
            _ => false,
        };
        exists.then_some(Profile::new(stage, model))
    }

    /// The format that the profile implies when SPIR-V is not asked for.
    pub fn default_format(self) -> Format {
        match self.model.major {
            _ if self.stage == Stage::RootSignature => Format::Dxil,
            6.. => Format::Dxil,
            4 | 5 => Format::Dxbc,
            _ => Format::D3d9,
        }
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let prefix = self.stage.profile_prefix().unwrap_or("lib");
        match (self.model.major, self.model.minor) {
            _ if let Some(level) = self.level9 => write!(f, "{prefix}_4_0_level_9_{level}"),
            (2, 1) => write!(f, "{prefix}_2_a"),
            (2, 2) => write!(f, "{prefix}_2_b"),
            (major, minor) => write!(f, "{prefix}_{major}_{minor}"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    Dxil,
    Spirv,
    Dxbc,
    D3d9,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    pub profile: Profile,
    pub format: Format,
    /// Real 16-bit types, in place of minimum precision.
    pub native_16bit: bool,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stage_table_is_in_declaration_order() {
        assert!(STAGES.iter().enumerate().all(|(index, row)| row.0 as usize == index));
    }

    #[test]
    fn the_profile_picks_the_format() {
        let format = |text| Profile::parse(text).map(Profile::default_format);
        assert_eq!(format("lib_6_3"), Some(Format::Dxil));
        assert_eq!(format("cs_5_0"), Some(Format::Dxbc));
        assert_eq!(format("ps_3_0"), Some(Format::D3d9));
        assert_eq!([format("ms_6_0"), format("hs_4_0"), format("cs_3_0"), format("ps_6_10")], [None; 4]);
    }
}
