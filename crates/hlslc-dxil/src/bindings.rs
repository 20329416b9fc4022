//! The resources that the final code uses, with their registers and their places in DXIL's four tables.

use hlslc_base::{Diagnostic, IndexVec, Stage};
use hlslc_bitcode::Value;
use hlslc_interface::root_signature::{Register, ShaderRange};
use hlslc_interface::{
    Binding, RegisterClass, RegisterRules, ResourceId, ResourceKind, ResourceType, allocate_registers, register_order,
};
use hlslc_ir::{FunctionId, Module, Op};

use crate::program::Program;
use crate::survey::Survey;
use crate::{Options, numbers};

/// The count of an unbounded array, and the register and space of a library's unbound resource.
pub(crate) const UNKNOWN: u32 = u32::MAX;

pub(crate) struct Bindings {
    /// In the order of the container's tables: constant buffers, samplers, read-only views, writable views.
    pub(crate) list: Vec<Bound>,
    positions: IndexVec<ResourceId, u32>,
}

pub(crate) struct Bound {
    pub(crate) resource: ResourceId,
    pub(crate) ty: ResourceType,
    /// Its number within its class.
    pub(crate) id: u32,
    pub(crate) binding: Binding,
    pub(crate) count: u32,
    /// What stands for it in metadata, and in a library's code.
    pub(crate) symbol: Option<Value>,
    pub(crate) global: Option<Value>,
    pub(crate) has_counter: bool,
    /// Which way its counter goes, once code that moves it is written.
    pub(crate) counter_step: Option<i8>,
    pub(crate) has_64bit_atomics: bool,
    /// Of a constant or texture buffer. Reflection marks the members that hold them as used.
    pub(crate) read_offsets: Vec<u32>,
}

pub(crate) fn bind(
    module: &mut Module,
    surveys: &IndexVec<FunctionId, Survey>,
    options: &Options,
) -> Result<Bindings, Diagnostic> {
    let mut is_used = IndexVec::<ResourceId, _>::filled(false, module.resources.len());
    let mut has_counter = is_used.clone();
    for (function, survey) in module.functions.values().zip(surveys.values()) {
        survey.handles.iter().for_each(|&handle| is_used[function[handle].id()] = true);
        let declared = survey.counters.iter().filter(|&&handle| function[handle].op == Op::Resource);
        declared.for_each(|&handle| has_counter[function[handle].id()] = true);
    }
    let is_library = module.target.profile.stage == Stage::Library;
    let automatic_space = options.automatic_space.or((!is_library).then_some(0));
    let rules = RegisterRules { automatic_space, reserve_unused: options.reserve_unused_registers };
    allocate_registers(&mut module.resources, &module.types, |id| is_used[id], rules)?;

    let (mut list, mut next_ids) = (Vec::new(), [0; 4]);
    for id in register_order(&module.resources, &module.types).into_iter().filter(|&id| is_used[id]) {
        let resource = &module.resources[id];
        let Some(ty) = module.types.resource(resource.ty) else { continue };
        if let ResourceKind::SubpassInput { .. } = ty.kind {
            return Err(Diagnostic::error(resource.span, "a subpass input exists only in Vulkan"));
        }
        let next_id = &mut next_ids[ty.register_class() as usize];
        list.push(Bound {
            resource: id,
            ty,
            id: std::mem::replace(next_id, *next_id + 1),
            binding: resource
                .binding
                .unwrap_or(Binding { space: resource.fixed_space().unwrap_or(UNKNOWN), register: UNKNOWN }),
            count: module.types.flat_len(resource.ty).unwrap_or(UNKNOWN),
            symbol: None,
            global: None,
            has_counter: has_counter[id],
            counter_step: None,
            has_64bit_atomics: false,
            read_offsets: Vec::new(),
        });
    }
    list.sort_by_key(|bound| (bound.class() < RegisterClass::ConstantBuffer, bound.class()));
    let mut positions = IndexVec::filled(0, module.resources.len());
    (0..).zip(&list).for_each(|(position, bound)| positions[bound.resource] = position);
    Ok(Bindings { list, positions })
}

impl Bindings {
    pub(crate) fn position(&self, resource: ResourceId) -> usize {
        self.positions[resource] as usize
    }
}

impl Bound {
    pub(crate) fn class(&self) -> RegisterClass {
        self.ty.register_class()
    }

    pub(crate) fn last_register(&self) -> u32 {
        if self.count == UNKNOWN { UNKNOWN } else { self.binding.register.wrapping_add(self.count).wrapping_sub(1) }
    }
}

impl Program<'_> {
    pub(crate) fn check_root_signature(&self) -> Result<(), Diagnostic> {
        let Some(root_signature) = self.options.root_signature.as_ref().filter(|_| !self.is_library()) else {
            return Ok(());
        };
        self.bindings.list.iter().try_for_each(|bound| {
            let first = Register { class: bound.class(), space: bound.binding.space, number: bound.binding.register };
            let needs_table = bound.has_counter || numbers::is_typed(bound.ty.kind);
            let resource = &self.ir.resources[bound.resource];
            root_signature
                .covers(self.ir.target.profile.stage, ShaderRange { first, count: bound.count, needs_table })
                .map_err(|reason| Diagnostic::error(resource.span, format!("'{}' {reason}", resource.name)))
        })
    }
}
