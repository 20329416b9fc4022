//! Reading the part RTS0.

use hlslc_interface::RegisterClass;
use hlslc_interface::root_signature::{
    DescriptorRange, Parameter, ParameterKind, RangeFlags, Register, RootFlags, RootSignature, StaticSampler, Version,
    Visibility,
};

use crate::{Part, ReadError};

const CLASSES: [RegisterClass; 4] = [
    RegisterClass::ShaderResource,
    RegisterClass::UnorderedAccess,
    RegisterClass::ConstantBuffer,
    RegisterClass::Sampler,
];

/// It must be sound as well as whole.
pub fn read_root_signature(part: Part) -> Result<RootSignature, String> {
    let root_signature = read(part).map_err(|error| error.0)?;
    root_signature.check().map_err(|message| format!("in the root signature: {message}"))?;
    Ok(root_signature)
}

fn read(part: Part) -> Result<RootSignature, ReadError> {
    let [version, parameter_count, first_parameter, sampler_count, first_sampler, flags] = part.words(0)?;
    let version = pick(part, &[Version::V1_0, Version::V1_1], version.wrapping_sub(1), "version")?;
    let flags = RootFlags::from_bits(flags).ok_or_else(|| part.damage("it has an unknown flag"))?;
    let (mut parameters, mut ranges_left) = (Vec::new(), part.bytes.len());
    for offset in part.records(first_parameter, parameter_count, 12)? {
        let [kind, visible, payload] = part.words(offset)?;
        let kind = parameter(part, version, kind, payload as usize)?;
        if let ParameterKind::Table(ranges) = &kind {
            ranges_left = ranges_left.checked_sub(ranges.len()).ok_or_else(|| part.damage("its tables overlap"))?;
        }
        parameters.push(Parameter { visibility: visibility(part, visible)?, kind });
    }
    let static_samplers = part.records(first_sampler, sampler_count, 52)?.map(|offset| sampler(part, offset));
    Ok(RootSignature { version, flags, parameters, static_samplers: static_samplers.collect::<Result<_, _>>()? })
}

fn parameter(part: Part, version: Version, kind: u32, offset: usize) -> Result<ParameterKind, ReadError> {
    let has_flags = version != Version::V1_0;
    let flags = |offset: usize| match has_flags {
        true => {
            RangeFlags::from_bits(part.words::<1>(offset)?[0]).ok_or_else(|| part.damage("a range has an unknown flag"))
        }
        false => Ok(RangeFlags::empty()),
    };
    let [first, second] = part.words(offset)?;
    let register = |class| Register { class, space: second, number: first };
    Ok(match kind {
        0 => {
            let size = if has_flags { 24 } else { 20 };
            let range = |at: usize| {
                let ([class, count, number, space], [offset]) = (part.words(at)?, part.words(at + size - 4)?);
                let first = Register { class: pick(part, &CLASSES, class, "kind of range")?, space, number };
                Ok(DescriptorRange { first, count, flags: flags(at + 16)?, offset })
            };
            ParameterKind::Table(part.records(second, first, size)?.map(range).collect::<Result<_, _>>()?)
        }
        1 => ParameterKind::Constants {
            register: register(RegisterClass::ConstantBuffer),
            count: part.words::<1>(offset + 8)?[0],
        },
        _ => {
            let classes =
                [RegisterClass::ConstantBuffer, RegisterClass::ShaderResource, RegisterClass::UnorderedAccess];
            ParameterKind::Descriptor {
                register: register(pick(part, &classes, kind - 2, "kind of parameter")?),
                flags: flags(offset + 8)?,
            }
        }
    })
}

fn sampler(part: Part, offset: usize) -> Result<StaticSampler, ReadError> {
    let [filter, u, v, w, bias, max_anisotropy, comparison, border_color, least, most, number, space, visible] =
        part.words(offset)?;
    let [mip_lod_bias, min_lod, max_lod] = [bias, least, most].map(f32::from_bits);
    let (register, visibility) =
        (Register { class: RegisterClass::Sampler, space, number }, visibility(part, visible)?);
    let address_modes = [u, v, w];
    Ok(StaticSampler {
        register,
        visibility,
        filter,
        address_modes,
        mip_lod_bias,
        max_anisotropy,
        comparison,
        border_color,
        min_lod,
        max_lod,
    })
}

fn visibility(part: Part, number: u32) -> Result<Visibility, ReadError> {
    use Visibility::*;
    pick(part, &[All, Vertex, Hull, Domain, Geometry, Pixel, Amplification, Mesh], number, "visibility")
}

fn pick<T: Copy>(part: Part, choices: &[T], number: u32, what: &str) -> Result<T, ReadError> {
    choices.get(number as usize).copied().ok_or_else(|| part.damage(&format!("it has an unknown {what}")))
}
