//! The named values of the root signature language. Case never matters.

use super::Visibility;
use crate::RegisterClass;

/// Names that share a prefix, and the value of each.
pub(super) struct Keywords<T: 'static> {
    pub(super) prefix: &'static str,
    pub(super) values: &'static [(&'static str, T)],
}

pub(super) const CLASSES: Keywords<RegisterClass> = Keywords {
    prefix: "",
    values: &[
        ("CBV", RegisterClass::ConstantBuffer),
        ("SRV", RegisterClass::ShaderResource),
        ("UAV", RegisterClass::UnorderedAccess),
        ("Sampler", RegisterClass::Sampler),
    ],
};

pub(super) const VISIBILITIES: Keywords<Visibility> = Keywords {
    prefix: "SHADER_VISIBILITY_",
    values: &[
        ("ALL", Visibility::All),
        ("VERTEX", Visibility::Vertex),
        ("HULL", Visibility::Hull),
        ("DOMAIN", Visibility::Domain),
        ("GEOMETRY", Visibility::Geometry),
        ("PIXEL", Visibility::Pixel),
        ("AMPLIFICATION", Visibility::Amplification),
        ("MESH", Visibility::Mesh),
    ],
};

pub(super) const WRAP: u32 = 1;
pub(super) const ADDRESS_MODES: Keywords<u32> = Keywords {
    prefix: "TEXTURE_ADDRESS_",
    values: &[("WRAP", WRAP), ("MIRROR", 2), ("CLAMP", 3), ("BORDER", 4), ("MIRROR_ONCE", 5)],
};

pub(super) const NO_COMPARISON: u32 = 0;
pub(super) const LESS_EQUAL: u32 = 4;
pub(super) const COMPARISONS: Keywords<u32> = Keywords {
    prefix: "COMPARISON_",
    values: &[
        ("NONE", NO_COMPARISON),
        ("NEVER", 1),
        ("LESS", 2),
        ("EQUAL", 3),
        ("LESS_EQUAL", LESS_EQUAL),
        ("GREATER", 5),
        ("NOT_EQUAL", 6),
        ("GREATER_EQUAL", 7),
        ("ALWAYS", 8),
    ],
};

pub(super) const OPAQUE_WHITE: u32 = 2;
pub(super) const BORDER_COLORS: Keywords<u32> = Keywords {
    prefix: "STATIC_BORDER_COLOR_",
    values: &[
        ("TRANSPARENT_BLACK", 0),
        ("OPAQUE_BLACK", 1),
        ("OPAQUE_WHITE", OPAQUE_WHITE),
        ("OPAQUE_BLACK_UINT", 3),
        ("OPAQUE_WHITE_UINT", 4),
    ],
};

pub(super) const ANISOTROPIC: u32 = 0x55;
pub(super) const REDUCTION_MASK: u32 = 0x180;
pub(super) const COMPARING: u32 = 0x80;

/// A filter's name and number are each one of these reductions followed by one of the `FILTERINGS`.
const REDUCTIONS: [(&str, u32); 4] =
    [("FILTER_", 0), ("FILTER_COMPARISON_", COMPARING), ("FILTER_MINIMUM_", 0x100), ("FILTER_MAXIMUM_", 0x180)];

const FILTERINGS: &[(&str, u32)] = &[
    ("MIN_MAG_MIP_POINT", 0x0),
    ("MIN_MAG_POINT_MIP_LINEAR", 0x1),
    ("MIN_POINT_MAG_LINEAR_MIP_POINT", 0x4),
    ("MIN_POINT_MAG_MIP_LINEAR", 0x5),
    ("MIN_LINEAR_MAG_MIP_POINT", 0x10),
    ("MIN_LINEAR_MAG_POINT_MIP_LINEAR", 0x11),
    ("MIN_MAG_LINEAR_MIP_POINT", 0x14),
    ("MIN_MAG_MIP_LINEAR", 0x15),
    ("ANISOTROPIC", ANISOTROPIC),
];

pub(super) fn filter(word: &str) -> Option<u32> {
    REDUCTIONS.iter().find_map(|&(prefix, bits)| Some(bits | Keywords { prefix, values: FILTERINGS }.find(word)?))
}

impl<T: Copy> Keywords<T> {
    pub(super) fn find(&self, word: &str) -> Option<T> {
        let (prefix, rest) = word.split_at_checked(self.prefix.len())?;
        let row = self.values.iter().find(|row| row.0.eq_ignore_ascii_case(rest))?;
        prefix.eq_ignore_ascii_case(self.prefix).then_some(row.1)
    }
}
