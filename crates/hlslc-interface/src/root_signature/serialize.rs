//! The RTS0 part: a header, a table of parameters, each one's payload, and then the static samplers.

use super::{ParameterKind, RangeFlags, RootSignature, Version};
use crate::RegisterClass;

const HEADER_WORDS: usize = 6;
const PARAMETER_WORDS: usize = 3;

impl RootSignature {
    /// The contents of the RTS0 part, without the part's own header.
    pub fn to_bytes(&self) -> Vec<u8> {
        let offset = |words: usize| words as u32 * 4;
        let flags_word = |flags: RangeFlags| (self.version != Version::V1_0).then_some(flags.bits());
        let mut words = vec![0; HEADER_WORDS + PARAMETER_WORDS * self.parameters.len()];
        for (index, parameter) in self.parameters.iter().enumerate() {
            let entry = [parameter_type(&parameter.kind), parameter.visibility as u32, offset(words.len())];
            words[HEADER_WORDS + PARAMETER_WORDS * index..][..PARAMETER_WORDS].copy_from_slice(&entry);
            match &parameter.kind {
                ParameterKind::Table(ranges) => {
                    words.extend([ranges.len() as u32, offset(words.len() + 2)]);
                    for range in ranges {
                        words.extend([range.first.class as u32, range.count, range.first.number, range.first.space]);
                        words.extend(flags_word(range.flags));
                        words.push(range.offset);
                    }
                }
                ParameterKind::Constants { register, count } => words.extend([register.number, register.space, *count]),
                ParameterKind::Descriptor { register, flags } => {
                    words.extend([register.number, register.space]);
                    words.extend(flags_word(*flags));
                }
            }
        }
        let header = [
            self.version as u32,
            self.parameters.len() as u32,
            offset(HEADER_WORDS),
            self.static_samplers.len() as u32,
            offset(words.len()),
            self.flags.bits(),
        ];
        words[..HEADER_WORDS].copy_from_slice(&header);
        for sampler in &self.static_samplers {
            words.push(sampler.filter);
            words.extend(sampler.address_modes);
            words.extend([sampler.mip_lod_bias.to_bits(), sampler.max_anisotropy, sampler.comparison]);
            words.extend([sampler.border_color, sampler.min_lod.to_bits(), sampler.max_lod.to_bits()]);
            words.extend([sampler.register.number, sampler.register.space, sampler.visibility as u32]);
        }
        words.into_iter().flat_map(u32::to_le_bytes).collect()
    }
}

fn parameter_type(kind: &ParameterKind) -> u32 {
    match kind {
        ParameterKind::Table(_) => 0,
        ParameterKind::Constants { .. } => 1,
        ParameterKind::Descriptor { register, .. } => match register.class {
            RegisterClass::ConstantBuffer => 2,
            RegisterClass::ShaderResource => 3,
            RegisterClass::UnorderedAccess | RegisterClass::Sampler => 4,
        },
    }
}
