//! Descriptor sets and bindings. Every declared resource gets one, used or not.
//!
//! `[[vk::binding]]` goes first, then `register` with its shift, and then the rest fill the gaps in source order. A
//! counter that only `IncrementCounter` or `DecrementCounter` brings into being comes after those, and heaps come last.

use hlslc_base::{Diagnostic, HashMap, IndexVec, Span};
use hlslc_interface::{Origin, RangeSet, Resource, ResourceId, ResourceKind, VulkanOptions};
use hlslc_ir::Module;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Slot {
    pub(crate) set: u32,
    pub(crate) binding: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Heap {
    Resources,
    Samplers,
    Counters,
}

pub(crate) struct Bindings<'a> {
    module: &'a Module,
    options: &'a VulkanOptions,
    /// `None` for push constants, shader records and empty blocks.
    slots: IndexVec<ResourceId, Option<Slot>>,
    counters: HashMap<ResourceId, Slot>,
    heaps: [Option<Slot>; 3],
    taken: HashMap<u32, RangeSet>,
    /// Whether an array reserves a binding for each element. A resource in a struct brings that about too.
    widens_arrays: bool,
}

impl<'a> Bindings<'a> {
    pub(crate) fn assign(module: &'a Module, options: &'a VulkanOptions) -> Result<Self, Diagnostic> {
        let heaps = [options.resource_heap_binding, options.sampler_heap_binding, options.counter_heap_binding];
        let mut bindings = Self {
            module,
            options,
            slots: IndexVec::filled(None, module.resources.len()),
            counters: HashMap::default(),
            heaps: heaps.map(|given| given.map(|(binding, set)| Slot { set, binding })),
            taken: HashMap::default(),
            widens_arrays: options.flattens_resource_arrays
                || module.resources.values().any(|each| each.name.contains('.')),
        };
        for slot in bindings.heaps.into_iter().flatten() {
            bindings.reserve(slot, 1);
        }
        let bound = || module.resources.iter().filter(|(_, resource)| has_descriptor(module, resource));
        for (id, resource) in bound() {
            if let Some(slot) = bindings.explicit_slot(resource)? {
                bindings.slots[id] = Some(bindings.reserve(slot, bindings.width(resource)));
            }
            if let Some(binding) = resource.vulkan.counter_binding {
                let slot = bindings.reserve(Slot { set: bindings.set_of(resource), binding }, 1);
                bindings.counters.insert(id, slot);
            }
        }
        for (id, resource) in bound() {
            if bindings.slots[id].is_none() {
                bindings.slots[id] = Some(bindings.automatic_slot(resource)?);
            }
            if has_counter_from_the_start(module, resource) {
                bindings.counter(id)?;
            }
        }
        Ok(bindings)
    }

    pub(crate) fn slot(&self, id: ResourceId) -> Option<Slot> {
        self.slots[id]
    }

    pub(crate) fn counter(&mut self, id: ResourceId) -> Result<Slot, Diagnostic> {
        if let Some(&slot) = self.counters.get(&id) {
            return Ok(slot);
        }
        let resource = &self.module.resources[id];
        let slot = self.next_free(self.set_of(resource), 0, 1, resource.span)?;
        self.counters.insert(id, slot);
        Ok(slot)
    }

    pub(crate) fn heap(&mut self, heap: Heap) -> Result<Slot, Diagnostic> {
        let slot = self.heaps[heap as usize].map_or_else(|| self.next_free(0, 0, 1, Span::NONE), Ok)?;
        Ok(*self.heaps[heap as usize].insert(slot))
    }

    fn explicit_slot(&self, resource: &Resource) -> Result<Option<Slot>, Diagnostic> {
        let (set, letter) = (self.set_of(resource), self.register_type(resource));
        let is_globals = resource.origin == Origin::Globals;
        let has_own_flag = is_globals && self.options.globals_binding.is_some();
        if !self.options.register_bindings.is_empty() && !has_own_flag {
            let register =
                resource.register.map(|number| (letter, number, resource.space.unwrap_or(self.options.default_set)));
            let mut given = self.options.register_bindings.iter();
            let given = given.rfind(|each| Some((each.register_type, each.register, each.space)) == register);
            let flag = if is_globals { "-fvk-bind-globals" } else { "-fvk-bind-register" };
            let missing = || Diagnostic::error(resource.span, format!("no {flag} flag binds '{}'", resource.name));
            return given.map(|given| Some(Slot { set: given.set, binding: given.binding })).ok_or_else(missing);
        }
        let shifted = resource.register.map(|register| register.wrapping_add(self.shift(letter, set)));
        Ok(resource.vulkan.binding.or(shifted).map(|binding| Slot { set, binding }))
    }

    fn automatic_slot(&mut self, resource: &Resource) -> Result<Slot, Diagnostic> {
        if let Some((binding, set)) = self.options.globals_binding.filter(|_| resource.origin == Origin::Globals) {
            return Ok(Slot { set, binding: binding.wrapping_add(self.automatic_shift(resource, set)) });
        }
        let set = self.set_of(resource);
        self.next_free(set, self.automatic_shift(resource, set), self.width(resource), resource.span)
    }

    fn set_of(&self, resource: &Resource) -> u32 {
        let given = if resource.vulkan.binding.is_some() { resource.vulkan.set } else { resource.space };
        given.unwrap_or(self.options.default_set)
    }

    fn register_type(&self, resource: &Resource) -> char {
        let of_class = self.module.types.resource(resource.ty).map(|ty| ty.register_class().letter());
        resource.vulkan.register_type.or(of_class).filter(|_| !resource.vulkan.combined_image_sampler).unwrap_or('t')
    }

    fn shift(&self, register_type: char, set: u32) -> u32 {
        let mut shifts = self.options.shifts.iter();
        let shift =
            shifts.rfind(|each| each.register_type == register_type && each.space.is_none_or(|space| space == set));
        shift.map_or(0, |shift| shift.amount)
    }

    fn automatic_shift(&self, resource: &Resource, set: u32) -> u32 {
        if self.options.shifts_automatic_bindings { self.shift(self.register_type(resource), set) } else { 0 }
    }

    /// How many bindings `resource` takes.
    fn width(&self, resource: &Resource) -> u32 {
        self.module.types.flat_len(resource.ty).filter(|_| self.widens_arrays).unwrap_or(1).max(1)
    }

    fn reserve(&mut self, slot: Slot, width: u32) -> Slot {
        self.taken.entry(slot.set).or_default().insert(slot.binding, slot.binding.saturating_add(width - 1));
        slot
    }

    fn next_free(&mut self, set: u32, lowest: u32, width: u32, span: Span) -> Result<Slot, Diagnostic> {
        let binding = self.taken.entry(set).or_default().take(lowest, width);
        let binding = binding.ok_or_else(|| Diagnostic::error(span, format!("no bindings are left in set {set}")))?;
        Ok(Slot { set, binding })
    }
}

pub(crate) fn has_counter_from_the_start(module: &Module, resource: &Resource) -> bool {
    let kind = module.types.resource(resource.ty).map(|ty| ty.kind);
    matches!(kind, Some(ResourceKind::AppendBuffer | ResourceKind::ConsumeBuffer))
}

fn has_descriptor(module: &Module, resource: &Resource) -> bool {
    let types = &module.types;
    match resource.origin {
        Origin::Variable => true,
        Origin::Block | Origin::Globals => {
            types.resource(resource.ty).is_some_and(|block| !types.members(block.element).is_empty())
        }
        Origin::PushConstant | Origin::ShaderRecord { .. } => false,
    }
}

/// For each resource, its own set and binding, and its counter's if that does not wait for a use. Nothing if they are wrong.
pub fn slots<'a>(
    module: &'a Module,
    options: &'a VulkanOptions,
) -> impl Iterator<Item = (ResourceId, [Option<[u32; 2]>; 2])> {
    Bindings::assign(module, options).into_iter().flat_map(move |bindings| {
        module.resources.ids().map(move |id| {
            let counter = bindings
                .counters
                .get(&id)
                .copied()
                .filter(|_| has_counter_from_the_start(module, &module.resources[id]));
            (id, [bindings.slot(id), counter].map(|slot| slot.map(|slot| [slot.set, slot.binding])))
        })
    })
}
