//! Gives the resources that the code uses their registers, as FXC does.
//!
//! Before model 5.1, a variable takes one run of registers of each class, whatever arrays and structs it is made of.

use std::cmp::Reverse;

use hlslc_base::{Diagnostic, HashMap, HashSet, IndexVec};
use hlslc_interface::{
    Binding, RangeSet, RegisterClass, RegisterRules, Resource, ResourceId, ResourceKind, allocate_registers,
};
use hlslc_ir::{Module, Op};

use super::resources::has_ranges;

pub(super) struct Bindings {
    /// For each resource, the number of its elements up to the last that is used.
    pub reaches: IndexVec<ResourceId, u32>,
    /// What an operand's first index is in model 5.1: a bound resource's position among those of its class.
    pub range_ids: IndexVec<ResourceId, u32>,
    /// For each struct variable and class, the first register and their number.
    pub of_structs: HashMap<(String, RegisterClass), [u32; 2]>,
}

/// One variable's resources of one class.
struct Run {
    class: RegisterClass,
    /// Each with the distance of its first register from the run's.
    members: Vec<(ResourceId, u32)>,
    size: u32,
    /// Runs are placed in this order, and then in that of the source.
    turn: (u8, Reverse<u32>),
}

/// A pixel shader's render targets take the first `u` registers, unless the model has ranges.
pub(super) fn bind(module: &mut Module, render_targets: u32) -> Result<Bindings, Diagnostic> {
    let (reaches, has_ranges) = (reaches(module), has_ranges(module));
    let rules = RegisterRules { automatic_space: has_ranges.then_some(0), reserve_unused: false };
    allocate_registers(&mut module.resources, &module.types, |id| reaches[id] > 0, rules)?;
    let mut of_structs = HashMap::default();
    if !has_ranges {
        let mut taken = reserved(module);
        if let Some(last) = render_targets.checked_sub(1) {
            taken[RegisterClass::UnorderedAccess as usize].insert(0, last);
        }
        for run in runs(module, &reaches) {
            let leader = &module.resources[run.members[0].0];
            let first = leader.register.or_else(|| taken[run.class as usize].take(0, run.size)).unwrap_or(u32::MAX);
            of_structs.extend(variable_of(leader).map(|name| ((name.to_owned(), run.class), [first, run.size])));
            for &(id, offset) in run.members.iter().filter(|member| reaches[member.0] > 0) {
                let resource = &mut module.resources[id];
                let binding = Binding { space: resource.space.unwrap_or(0), register: first.saturating_add(offset) };
                resource.binding.get_or_insert(binding);
            }
        }
    }
    Ok(Bindings { reaches, range_ids: range_ids(module), of_structs })
}

fn reaches(module: &Module) -> IndexVec<ResourceId, u32> {
    let mut reaches = IndexVec::<ResourceId, u32>::filled(0, module.resources.len());
    for function in module.functions.values() {
        function.walk(function.body, &mut |value| {
            if function[value].op == Op::Resource {
                let (id, index) = (function[value].id(), function.constant_bits(function.operands(value)[0]));
                let reach =
                    index.map_or(count(module, &module.resources[id]), |index| (index as u32).saturating_add(1));
                reaches[id] = reach.max(reaches[id]);
            }
        });
    }
    reaches
}

fn count(module: &Module, resource: &Resource) -> u32 {
    module.types.flat_len(resource.ty).unwrap_or(1).max(1)
}

fn class(module: &Module, resource: &Resource) -> Option<RegisterClass> {
    module.types.resource(resource.ty).map(|ty| ty.register_class())
}

/// The name of the struct variable that holds the resource.
fn variable_of(resource: &Resource) -> Option<&str> {
    resource.name.split(['.', '[']).next().filter(|_| resource.is_member())
}

/// For each class, the registers that the source names, even for what is not used.
fn reserved(module: &Module) -> [RangeSet; 4] {
    let mut taken: [RangeSet; 4] = Default::default();
    for resource in module.resources.values() {
        if let (Some(first), Some(class)) = (resource.register, class(module, resource)) {
            taken[class as usize].insert(first, first.saturating_add(count(module, resource) - 1));
        }
    }
    taken
}

/// Those that are used, in their turns.
fn runs(module: &Module, reaches: &IndexVec<ResourceId, u32>) -> Vec<Run> {
    let samplers = module.resources.values().filter(|resource| class(module, resource) == Some(RegisterClass::Sampler));
    let sampler_names: HashSet<&str> = samplers.map(|resource| resource.name.as_str()).collect();
    let (mut runs, mut positions) = (Vec::<Run>::new(), HashMap::default());
    for (id, resource) in module.resources.iter() {
        let Some(ty) = module.types.resource(resource.ty) else { continue };
        let class = ty.register_class();
        // The texture that `tex2D` reads has its sampler's name.
        let is_combined = class == RegisterClass::ShaderResource && sampler_names.contains(resource.name.as_str());
        let turn = match ty.kind {
            ResourceKind::TextureBuffer => 0,
            ResourceKind::ConstantBuffer if resource.name.starts_with('$') => 0,
            _ if is_combined || class == RegisterClass::Sampler => 1,
            _ => 2,
        };
        let variable = variable_of(resource).filter(|_| !is_combined);
        let position = variable.map_or(runs.len(), |name| *positions.entry((name, class)).or_insert(runs.len()));
        if position == runs.len() {
            runs.push(Run { class, members: Vec::new(), size: 0, turn: (turn, Reverse(0)) });
        }
        let run = &mut runs[position];
        run.members.push((id, run.size));
        run.size = run.size.saturating_add(count(module, resource));
    }
    runs.retain_mut(|run| {
        let last = run.members.iter().rfind(|member| reaches[member.0] > 0);
        let reach = last.map_or(0, |&(id, offset)| offset.saturating_add(reaches[id]));
        // Samplers end with the last that is used, and the longest come first.
        if run.turn.0 == 1 {
            (run.size, run.turn.1) = (reach, Reverse(reach));
        }
        reach > 0
    });
    runs.sort_by_key(|run| run.turn);
    runs
}

fn range_ids(module: &Module) -> IndexVec<ResourceId, u32> {
    let place = |(id, resource): (_, &Resource)| {
        let Binding { space, register } = resource.binding?;
        Some((class(module, resource)?, space, register, id))
    };
    let mut places: Vec<_> = module.resources.iter().filter_map(place).collect();
    places.sort_unstable_by_key(|&(class, space, register, _)| (class, space, register));
    let mut ids = IndexVec::filled(0, module.resources.len());
    for of_class in places.chunk_by(|a, b| a.0 == b.0) {
        of_class.iter().zip(0..).for_each(|(place, number)| ids[place.3] = number);
    }
    ids
}
