//! Direct3D registers, for the resources that the final code uses.

use hlslc_base::{Diagnostic, HashMap, IndexVec};

use crate::{Binding, Origin, RangeSet, RegisterClass, Resource, ResourceId, ResourceKind, Types};

#[derive(Clone, Copy, Debug)]
pub struct RegisterRules {
    /// The space of resources that name none. With `None`, as in a library, those without a register stay unbound.
    pub automatic_space: Option<u32>,
    /// Whether an unused resource keeps others from its explicit register.
    pub reserve_unused: bool,
}

/// All resources, in the order in which those of one class get their registers and are listed in the output.
pub fn register_order(resources: &IndexVec<ResourceId, Resource>, types: &Types) -> Vec<ResourceId> {
    let mut order: Vec<_> = resources.ids().collect();
    order.sort_by_cached_key(|&id| {
        let resource = &resources[id];
        let is_texture_buffer = types.resource(resource.ty).is_some_and(|ty| ty.kind == ResourceKind::TextureBuffer);
        (resource.origin != Origin::Globals && resource.name != "$Params", is_texture_buffer, resource.is_member())
    });
    order
}

/// Sets [`Resource::binding`] for each resource that `is_used`.
pub fn allocate_registers(
    resources: &mut IndexVec<ResourceId, Resource>,
    types: &Types,
    is_used: impl Fn(ResourceId) -> bool,
    rules: RegisterRules,
) -> Result<(), Diagnostic> {
    let (used, unused): (Vec<_>, Vec<_>) = register_order(resources, types).into_iter().partition(|&id| is_used(id));
    let mut taken = HashMap::<(RegisterClass, u32), RangeSet>::default();
    for (position, &id) in used.iter().enumerate() {
        let Some(range) = ExplicitRange::of(&resources[id], types) else { continue };
        let set = taken.entry(range.bank).or_default();
        if set.overlaps(range.first, range.last) {
            return Err(overlap_error(&resources[id], range, used[..position].iter().map(|&id| &resources[id]), types));
        }
        set.insert(range.first, range.last);
        resources[id].binding = Some(Binding { space: range.bank.1, register: range.first });
    }
    for &id in unused.iter().filter(|_| rules.reserve_unused) {
        if let Some(range) = ExplicitRange::of(&resources[id], types) {
            taken.entry(range.bank).or_default().insert(range.first, range.last);
        }
    }
    let Some(automatic_space) = rules.automatic_space else { return Ok(()) };
    for id in used {
        let resource = &mut resources[id];
        let Some(ty) = types.resource(resource.ty).filter(|_| resource.register.is_none()) else { continue };
        let (class, space) = (ty.register_class(), resource.fixed_space().unwrap_or(automatic_space));
        let set = taken.entry((class, space)).or_default();
        let register = match types.flat_len(resource.ty) {
            Some(count) => set.take(0, count),
            None => set.take_rest(),
        };
        let Some(register) = register else {
            let (name, letter) = (&resource.name, class.letter());
            let message = format!("no '{letter}' registers are left in space {space} for '{name}'");
            return Err(Diagnostic::error(resource.span, message + "; an unbounded array takes all that follow it"));
        };
        resource.binding = Some(Binding { space, register });
    }
    Ok(())
}

#[derive(Clone, Copy)]
struct ExplicitRange {
    bank: (RegisterClass, u32),
    first: u32,
    last: u32,
}

impl ExplicitRange {
    fn of(resource: &Resource, types: &Types) -> Option<Self> {
        let first = resource.register?;
        let last = types.flat_len(resource.ty).map_or(u32::MAX, |count| first.saturating_add(count.saturating_sub(1)));
        Some(Self { bank: (types.resource(resource.ty)?.register_class(), resource.space.unwrap_or(0)), first, last })
    }
}

fn overlap_error<'a>(
    resource: &Resource,
    range: ExplicitRange,
    mut earlier: impl Iterator<Item = &'a Resource>,
    types: &Types,
) -> Diagnostic {
    let (name, letter, space) = (&resource.name, range.bank.0.letter(), range.bank.1);
    let message = format!("'{name}' at register {letter}{} in space {space} overlaps another resource", range.first);
    let error = Diagnostic::error(resource.span, message);
    let overlaps =
        |other: ExplicitRange| other.bank == range.bank && other.first <= range.last && range.first <= other.last;
    match earlier.find(|other| ExplicitRange::of(other, types).is_some_and(overlaps)) {
        Some(other) => error.with_note(other.span, format!("'{}' has that register too", other.name)),
        None => error,
    }
}

#[cfg(test)]
mod tests {
    use hlslc_base::Span;

    use super::*;
    use crate::{Access, Qualifiers, ResourceType, Type, TypeId, VulkanAttributes};

    /// Each buffer has an array length, an explicit register, and whether it is used.
    fn allocate(
        buffers: &[(Option<u32>, Option<u32>, bool)],
        reserve_unused: bool,
    ) -> Result<Vec<Option<u32>>, String> {
        let mut types = Types::default();
        let (kind, qualifiers) = (ResourceKind::RawBuffer, Qualifiers::default());
        let element = types.intern(Type::Resource(ResourceType {
            kind,
            access: Access::Read,
            element: TypeId::VOID,
            qualifiers,
        }));
        let declare = |&(len, register, _)| Resource {
            name: "buffer".into(),
            ty: types.intern(Type::Array { element, len }),
            origin: Origin::Variable,
            span: Span::NONE,
            register,
            space: None,
            globally_coherent: false,
            reorder_coherent: false,
            vulkan: VulkanAttributes::default(),
            sampler_shape: None,
            binding: None,
        };
        let mut resources = buffers.iter().map(declare).collect();
        let rules = RegisterRules { automatic_space: Some(0), reserve_unused };
        allocate_registers(&mut resources, &types, |id| buffers[id.index()].2, rules).map_err(|error| error.message)?;
        Ok(resources.values().map(|each| each.binding.map(|binding| binding.register)).collect())
    }

    #[test]
    fn automatic_registers_fill_the_gaps() {
        let buffers = [
            (Some(2), None, true),
            (Some(1), Some(1), true),
            (Some(1), Some(0), false),
            (None, None, true),
            (Some(1), None, true),
        ];
        assert_eq!(allocate(&buffers, false).unwrap(), [Some(2), Some(1), None, Some(4), Some(0)]);
        assert!(allocate(&buffers, true).unwrap_err().contains("no 't' registers are left"));
    }

    #[test]
    fn only_used_resources_conflict() {
        assert!(allocate(&[(Some(3), Some(0), true), (Some(1), Some(2), false)], false).is_ok());
        assert!(allocate(&[(Some(3), Some(0), true), (Some(1), Some(2), true)], false).unwrap_err().contains("t2"));
    }
}
