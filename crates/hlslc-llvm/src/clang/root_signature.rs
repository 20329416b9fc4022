//! The root signatures in `!dx.rootsignatures`, which Clang has already parsed.

use hlslc_interface::RegisterClass;
use hlslc_interface::root_signature::{
    Declared, DescriptorRange, Parameter, ParameterKind, RangeFlags, Register, RootFlags, RootSignature, StaticSampler,
    Version, Visibility,
};

use crate::model::{FunctionId, MetadataId, Module, ValueKind};
use crate::{Error, Result};

const VISIBILITIES: [Visibility; 8] = {
    use Visibility::*;
    [All, Vertex, Hull, Domain, Geometry, Pixel, Amplification, Mesh]
};

const CLASSES: [(&str, RegisterClass); 4] = [
    ("CBV", RegisterClass::ConstantBuffer),
    ("SRV", RegisterClass::ShaderResource),
    ("UAV", RegisterClass::UnorderedAccess),
    ("Sampler", RegisterClass::Sampler),
];

/// Each node has a function, the list of elements, and the version.
pub(super) fn of(source: &Module, function: FunctionId) -> Result<Option<Declared>> {
    let owner = |node| source.as_function(source.metadata_value(source.item(node, 0)?)?);
    let Some(&node) = source.named("dx.rootsignatures").iter().find(|&&node| owner(node) == Some(function)) else {
        return Ok(None);
    };
    let signature =
        read(source, node).ok_or_else(|| Error::new("the root signature is not one of version 1.0 or 1.1"))?;
    signature.check().map_err(|message| Error::new(format!("in the root signature: {message}")))?;
    Ok(Some(Declared::Compiled(signature)))
}

fn read(source: &Module, node: MetadataId) -> Option<RootSignature> {
    let version = match source.metadata_integer(source.item(node, 2)?)? {
        1 => Version::V1_0,
        2 => Version::V1_1,
        _ => return None,
    };
    let mut signature =
        RootSignature { version, flags: RootFlags::empty(), parameters: Vec::new(), static_samplers: Vec::new() };
    for &element in source.items(source.item(node, 1)?) {
        let (name, numbers) = fields(source, element?)?;
        let (visibility, kind) = match (name, &numbers[..]) {
            ("RootFlags", &[flags]) => {
                signature.flags |= RootFlags::from_bits(flags)?;
                continue;
            }
            ("StaticSampler", _) => {
                signature.static_samplers.push(sampler(&numbers)?);
                continue;
            }
            ("RootConstants", &[visibility, number, space, count]) => {
                let register = Register { class: RegisterClass::ConstantBuffer, space, number };
                (visibility, ParameterKind::Constants { register, count })
            }
            ("DescriptorTable", &[visibility]) => {
                let ranges = source.items(element?)[2..].iter().map(|&node| range(source, node?));
                (visibility, ParameterKind::Table(ranges.collect::<Option<_>>()?))
            }
            (_, &[visibility, number, space, flags]) => {
                let register = Register { class: class(name.strip_prefix("Root")?)?, space, number };
                (visibility, ParameterKind::Descriptor { register, flags: RangeFlags::from_bits(flags)? })
            }
            _ => return None,
        };
        signature.parameters.push(Parameter { visibility: *VISIBILITIES.get(visibility as usize)?, kind });
    }
    Some(signature)
}

/// A node's name, and the bits of the numbers that follow it.
fn fields(source: &Module, node: MetadataId) -> Option<(&str, Vec<u32>)> {
    let bits = |item: &Option<MetadataId>| match source.values[source.metadata_value((*item)?)?].kind {
        ValueKind::Integer(bits) => Some(bits as u32),
        ValueKind::Float(bits) => Some(bits as u32),
        ValueKind::Zero => Some(0),
        _ => None,
    };
    Some((source.metadata_text(source.item(node, 0)?)?, source.items(node)[1..].iter().map_while(bits).collect()))
}

fn class(name: &str) -> Option<RegisterClass> {
    CLASSES.iter().find(|row| row.0 == name).map(|row| row.1)
}

fn range(source: &Module, node: MetadataId) -> Option<DescriptorRange> {
    let (name, numbers) = fields(source, node)?;
    let [count, number, space, offset, flags] = numbers[..] else { return None };
    Some(DescriptorRange {
        first: Register { class: class(name)?, space, number },
        count,
        flags: RangeFlags::from_bits(flags)?,
        offset,
    })
}

fn sampler(numbers: &[u32]) -> Option<StaticSampler> {
    let (
        &[filter, u, v, w, bias, max_anisotropy, comparison, border_color, min_lod, max_lod, number, space, visibility],
        [] | [0],
    ) = numbers.split_first_chunk()?
    else {
        return None;
    };
    Some(StaticSampler {
        register: Register { class: RegisterClass::Sampler, space, number },
        visibility: *VISIBILITIES.get(visibility as usize)?,
        filter,
        address_modes: [u, v, w],
        mip_lod_bias: f32::from_bits(bias),
        max_anisotropy,
        comparison,
        border_color,
        min_lod: f32::from_bits(min_lod),
        max_lod: f32::from_bits(max_lod),
    })
}
