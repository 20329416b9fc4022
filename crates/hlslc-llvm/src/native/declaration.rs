//! What a call of `hlsl_declare` asks for.

use hlslc_interface::{InterpolationModifiers, ResourceKind, Role, Scalar, TextureShape, TypeId};

use crate::{Result, fail};

const SCALARS: [(&str, Scalar); 3] = [("float", Scalar::F32), ("int", Scalar::I32), ("uint", Scalar::U32)];
const FLOAT4: TypeId = TypeId::short_vector(Scalar::F32, 4);

const MODIFIERS: [(&str, InterpolationModifiers); 4] = [
    ("nointerpolation", InterpolationModifiers::NO_INTERPOLATION),
    ("noperspective", InterpolationModifiers::NO_PERSPECTIVE),
    ("centroid", InterpolationModifiers::CENTROID),
    ("sample", InterpolationModifiers::SAMPLE),
];

/// Each with the letters that its register can have.
const RESOURCES: [(&str, ResourceKind, &str); 9] = [
    ("ConstantBuffer", ResourceKind::ConstantBuffer, "b"),
    ("ByteAddressBuffer", ResourceKind::RawBuffer, "tu"),
    ("StructuredBuffer", ResourceKind::StructuredBuffer, "tu"),
    ("Texture2D", ResourceKind::Texture(TextureShape::D2), "tu"),
    ("Texture2DArray", ResourceKind::Texture(TextureShape::D2Array), "tu"),
    ("Texture3D", ResourceKind::Texture(TextureShape::D3), "tu"),
    ("TextureCube", ResourceKind::Texture(TextureShape::Cube), "t"),
    ("SamplerState", ResourceKind::Sampler { comparison: false }, "s"),
    ("SamplerComparisonState", ResourceKind::Sampler { comparison: true }, "s"),
];

/// Direct3D's limits, in bytes.
const MAX_CONSTANT_BUFFER: u32 = 65536;
const MAX_STRIDE: u32 = 2048;

pub(super) enum Declaration {
    Varying { role: Role, ty: TypeId, semantic: String, interpolation: InterpolationModifiers },
    Resource(Request),
    Shared { size: u32 },
}

pub(super) struct Request {
    pub(super) kind: ResourceKind,
    pub(super) texel: TypeId,
    pub(super) size: u32,
    pub(super) register: Register,
}

#[derive(Clone, Copy)]
pub(super) struct Register {
    pub(super) letter: char,
    pub(super) number: u32,
    pub(super) space: Option<u32>,
}

impl Declaration {
    pub(super) fn parse(ty: &str, place: &str, size: u32) -> Result<Self> {
        let words: Vec<&str> = ty.split([' ', '<', '>']).filter(|word| !word.is_empty()).collect();
        let place: Vec<&str> = place.split(',').map(str::trim).collect();
        let resource = RESOURCES.iter().find(|row| words.first() == Some(&row.0));
        match (&words[..], resource) {
            (["in", ty], _) => varying(Role::Input, ty, &place),
            (["out", ty], _) => varying(Role::Output, ty, &place),
            (["groupshared"], _) if size > 0 => Ok(Self::Shared { size }),
            (["groupshared"], _) => fail!("shared memory cannot be empty"),
            ([_], Some(&(_, kind, letters))) => {
                check_size(kind, size)?;
                Ok(Self::Resource(Request { kind, texel: FLOAT4, size, register: register(&place, letters)? }))
            }
            ([_, texel], Some(&(_, kind @ ResourceKind::Texture(_), letters))) => {
                Ok(Self::Resource(Request { kind, texel: numbers(texel)?, size, register: register(&place, letters)? }))
            }
            _ => fail!("'{ty}' is not a type that this release of hlslc can declare"),
        }
    }
}

fn varying(role: Role, ty: &str, place: &[&str]) -> Result<Declaration> {
    let Some((semantic, modifiers)) = place.split_first().filter(|place| is_name(place.0)) else {
        fail!("'{}' is not a semantic, such as 'TEXCOORD0'", place.join(", "));
    };
    let mut interpolation = InterpolationModifiers::empty();
    for modifier in modifiers {
        let Some(row) = MODIFIERS.iter().find(|row| row.0 == *modifier) else {
            fail!("'{modifier}' is none of {}", MODIFIERS.map(|row| row.0).join(", "));
        };
        interpolation |= row.1;
    }
    Ok(Declaration::Varying { role, ty: numbers(ty)?, semantic: (*semantic).into(), interpolation })
}

pub(super) fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_ascii_digit())
        && text.chars().all(|each| each.is_alphanumeric() || each == '_')
}

fn numbers(name: &str) -> Result<TypeId> {
    let with = |&(start, scalar): &(&str, Scalar)| {
        let lanes = ["", "2", "3", "4"].into_iter().position(|end| name.strip_prefix(start) == Some(end))?;
        Some(TypeId::short_vector(scalar, lanes as u32 + 1))
    };
    match SCALARS.iter().find_map(with) {
        Some(ty) => Ok(ty),
        None => fail!("'{name}' is not float, int or uint, or a vector of two to four of them"),
    }
}

fn register(place: &[&str], letters: &str) -> Result<Register> {
    let read = || {
        let letter = place.first()?.chars().next().filter(|&letter| letters.contains(letter))?;
        let space = match place[1..] {
            [] => None,
            [space] => Some(space.strip_prefix("space")?.parse().ok()?),
            _ => return None,
        };
        Some(Register { letter, number: place[0][1..].parse().ok()?, space })
    };
    let examples: Vec<_> = letters.chars().map(|letter| format!("'{letter}0'")).collect();
    match read() {
        Some(register) => Ok(register),
        None => {
            fail!("'{}' is not a register such as {}, with perhaps ', space1'", place.join(", "), examples.join(" or "))
        }
    }
}

fn check_size(kind: ResourceKind, size: u32) -> Result<()> {
    match kind {
        ResourceKind::ConstantBuffer if !(1..=MAX_CONSTANT_BUFFER).contains(&size) => {
            fail!("a constant buffer has 1 to {MAX_CONSTANT_BUFFER} bytes, not {size}")
        }
        ResourceKind::StructuredBuffer if !(4..=MAX_STRIDE).contains(&size) || !size.is_multiple_of(4) => {
            fail!("a structured buffer's element has a multiple of 4 bytes, up to {MAX_STRIDE}, not {size}")
        }
        _ => Ok(()),
    }
}
