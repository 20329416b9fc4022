//! Whether Direct3D would accept a root signature, alone and beside a shader.

use hlslc_base::Stage;

use super::keywords::{COMPARING, NO_COMPARISON, REDUCTION_MASK};
use super::{
    APPEND, DescriptorRange, ParameterKind, RangeFlags, Register, RootSignature, StaticSampler, UNBOUNDED, Visibility,
};
use crate::RegisterClass;

const FIRST_RESERVED_SPACE: u32 = 0xffff_fff0;

/// The registers of one resource that a shader uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ShaderRange {
    pub first: Register,
    /// Or [`UNBOUNDED`].
    pub count: u32,
    /// A texture, a typed buffer or a buffer with a counter, none of which a root descriptor can describe.
    pub needs_table: bool,
}

/// Registers that the root signature binds.
#[derive(Clone, Copy)]
struct Bound {
    first: Register,
    last: u32,
    visibility: Visibility,
    is_root_descriptor: bool,
}

impl RootSignature {
    /// Whether a shader of `stage` can reach all of `range`. The error says why not, in words that follow the
    /// resource's name.
    pub fn covers(&self, stage: Stage, range: ShaderRange) -> Result<(), String> {
        let ShaderRange { first, count, needs_table } = range;
        let (visibility, denial) = Visibility::of_stage(stage);
        if self.flags.intersects(denial) {
            return Err(format!("is used, but the root signature denies access to the {} stage", stage.name()));
        }
        // An unbounded array may be bound to a range of any size.
        let last = if count == UNBOUNDED { first.number } else { last_register(first, count) };
        let covering = self.bound_ranges().find(|bound| {
            (bound.first.class, bound.first.space) == (first.class, first.space)
                && bound.visibility.includes(visibility)
                && (bound.first.number <= first.number && last <= bound.last)
        });
        match covering {
            None => Err(format!("({first}) is not fully bound in the root signature for the {} stage", stage.name())),
            Some(bound) if bound.is_root_descriptor && needs_table => Err(format!(
                "({first}) is bound to a root descriptor, which can only be a raw or structured buffer with no counter"
            )),
            Some(_) => Ok(()),
        }
    }

    pub fn check(&self) -> Result<(), String> {
        for (index, parameter) in self.parameters.iter().enumerate() {
            let checked = match &parameter.kind {
                ParameterKind::Table(ranges) => check_table(ranges),
                ParameterKind::Descriptor { register, flags } => check_flags(register.class, *flags),
                ParameterKind::Constants { .. } => Ok(()),
            };
            checked.map_err(|fault| format!("root parameter {index}: {fault}"))?;
        }
        for (index, sampler) in self.static_samplers.iter().enumerate() {
            check_sampler(sampler).map_err(|fault| format!("static sampler {index}: {fault}"))?;
        }
        self.check_registers()
    }

    fn check_registers(&self) -> Result<(), String> {
        let mut ranges: Vec<_> = self.bound_ranges().collect();
        ranges.sort_by_key(|bound| bound.first);
        for group in ranges.chunk_by(|a, b| (a.first.class, a.first.space) == (b.first.class, b.first.space)) {
            if group[0].first.space >= FIRST_RESERVED_SPACE {
                return Err(format!("register space {} is reserved for the system", group[0].first.space));
            }
            let mut latest: [Option<Bound>; Visibility::Mesh as usize + 1] = Default::default();
            for bound in group {
                let overlaps = |other: &Bound| {
                    other.last >= bound.first.number
                        && (other.visibility.includes(bound.visibility) || bound.visibility == Visibility::All)
                };
                if latest.iter().flatten().any(overlaps) {
                    return Err(format!("register {} is bound twice for the same stage", bound.first));
                }
                latest[bound.visibility as usize] = Some(*bound);
            }
        }
        Ok(())
    }

    fn bound_ranges(&self) -> impl Iterator<Item = Bound> {
        let bound = |first, count, visibility, is_root_descriptor| Bound {
            first,
            last: last_register(first, count),
            visibility,
            is_root_descriptor,
        };
        let parameters = self.parameters.iter().flat_map(move |parameter| {
            let visibility = parameter.visibility;
            let (single, ranges) = match &parameter.kind {
                ParameterKind::Table(ranges) => (None, &ranges[..]),
                ParameterKind::Constants { register, .. } => (Some(bound(*register, 1, visibility, false)), &[][..]),
                ParameterKind::Descriptor { register, .. } => (Some(bound(*register, 1, visibility, true)), &[][..]),
            };
            ranges.iter().map(move |range| bound(range.first, range.count, visibility, false)).chain(single)
        });
        parameters.chain(self.static_samplers.iter().map(move |each| bound(each.register, 1, each.visibility, false)))
    }
}

fn last_register(first: Register, count: u32) -> u32 {
    if count == UNBOUNDED { u32::MAX } else { first.number.saturating_add(count.saturating_sub(1)) }
}

fn check_table(ranges: &[DescriptorRange]) -> Result<(), &'static str> {
    let samplers = ranges.iter().filter(|range| range.first.class == RegisterClass::Sampler).count();
    if samplers != 0 && samplers != ranges.len() {
        return Err("a descriptor table cannot mix samplers with other resources");
    }
    // `None` once the table has reached the last offset that there is.
    let mut next_offset = Some(0u32);
    for range in ranges {
        check_flags(range.first.class, range.flags)?;
        let offset = if range.offset == APPEND { next_offset } else { Some(range.offset) };
        let offset = offset.ok_or("a range that follows an unbounded one needs an 'offset'")?;
        next_offset = match range.count {
            0 => return Err("'numDescriptors' cannot be 0"),
            UNBOUNDED => None,
            count => {
                range.first.number.checked_add(count - 1).ok_or("a range runs past the last register")?;
                offset.checked_add(count - 1).ok_or("a range runs past the last offset of a table")?.checked_add(1)
            }
        };
    }
    Ok(())
}

fn check_flags(class: RegisterClass, flags: RangeFlags) -> Result<(), &'static str> {
    match (flags & RangeFlags::DATA).bits().count_ones() {
        1.. if class == RegisterClass::Sampler => Err("samplers have no data, and so take no DATA_ flag"),
        2.. => Err("only one DATA_ flag can be given"),
        _ if flags.contains(RangeFlags::DATA_STATIC | RangeFlags::DESCRIPTORS_VOLATILE) => {
            Err("DATA_STATIC cannot be combined with DESCRIPTORS_VOLATILE")
        }
        _ => Ok(()),
    }
}

fn check_sampler(sampler: &StaticSampler) -> Result<(), &'static str> {
    if !(-16.0..=15.99).contains(&sampler.mip_lod_bias) {
        Err("'mipLODBias' must be from -16 to 15.99")
    } else if sampler.max_anisotropy > 16 {
        Err("'maxAnisotropy' must be from 0 to 16")
    } else if sampler.filter & REDUCTION_MASK == COMPARING && sampler.comparison == NO_COMPARISON {
        Err("a comparison filter needs a 'comparisonFunc' other than COMPARISON_NONE")
    } else {
        Ok(())
    }
}
