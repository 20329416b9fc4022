//! Barriers, and how one thread's writes reach another.
//!
//! In GLSL's memory model, a variable is decorated as coherent or volatile. In Vulkan's, each access says so, and
//! barriers order only the accesses that are marked as not private.

use hlslc_ir::BarrierFlags;
use spirv::{Decoration, MemoryAccess, MemorySemantics, Op as Spv, Scope, StorageClass};

use super::{Variable, Writer};
use crate::assembler::{Id, Words};

/// Who else may see a variable.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sharing {
    /// Other threads, after a barrier.
    Ordered,
    Coherent,
    /// An input that changes by itself.
    Volatile,
}

impl Writer<'_> {
    pub(super) fn share(&mut self, variable: Id, sharing: Sharing) {
        match sharing {
            _ if self.options.vulkan_memory_model => _ = self.sharing.insert(variable, sharing),
            Sharing::Ordered => {}
            Sharing::Coherent => self.out.decorate(variable, Decoration::Coherent, &[]),
            Sharing::Volatile => self.out.decorate(variable, Decoration::Volatile, &[]),
        }
    }

    pub(super) fn device_scope(&self) -> Scope {
        if self.options.vulkan_memory_model { Scope::QueueFamily } else { Scope::Device }
    }

    /// `operands`, and after them what a load or a store through a pointer into `variable` must say.
    pub(super) fn with_access(&mut self, operands: &[Id], variable: Variable, is_store: bool) -> Words {
        let mut words = Words::from_slice(operands);
        match self.sharing.get(&variable.id) {
            None => {}
            Some(Sharing::Volatile) => words.push(MemoryAccess::VOLATILE.bits()),
            Some(Sharing::Ordered) => words.push(MemoryAccess::NON_PRIVATE_POINTER.bits()),
            Some(Sharing::Coherent) => {
                let flush =
                    if is_store { MemoryAccess::MAKE_POINTER_AVAILABLE } else { MemoryAccess::MAKE_POINTER_VISIBLE };
                words.extend([(flush | MemoryAccess::NON_PRIVATE_POINTER).bits(), self.u32(Scope::QueueFamily as u32)]);
            }
        }
        words
    }

    pub(super) fn emit_store(&mut self, variable: Variable, pointer: Id, value: Id) {
        let words = self.with_access(&[pointer, value], variable, true);
        self.emit_void(Spv::Store, &words);
    }

    pub(super) fn barrier(&mut self, flags: BarrierFlags) {
        let has_group = self.entry.stage.has_thread_groups();
        let mut memory = MemorySemantics::empty();
        memory.set(MemorySemantics::WORKGROUP_MEMORY, flags.contains(BarrierFlags::SHARED_MEMORY) && has_group);
        if flags.intersects(BarrierFlags::DEVICE_MEMORY | BarrierFlags::DEVICE_MEMORY_IN_GROUP) {
            memory |= MemorySemantics::UNIFORM_MEMORY | MemorySemantics::IMAGE_MEMORY;
        }
        let is_wide = flags.contains(BarrierFlags::DEVICE_MEMORY) || !has_group;
        let words = self.barrier_operands(if is_wide { self.device_scope() } else { Scope::Workgroup }, memory);
        if flags.contains(BarrierFlags::GROUP_SYNC) {
            if !has_group {
                self.report(format!("a {} shader has no thread group to wait for", self.entry.stage.name()));
            }
            self.emit_void(Spv::ControlBarrier, &words);
        } else if !memory.is_empty() {
            self.emit_void(Spv::MemoryBarrier, &words[1..]);
        }
    }

    /// Waits until all of a patch's control points can be read.
    pub(super) fn patch_barrier(&mut self) {
        let words = match self.options.vulkan_memory_model {
            true => self.barrier_operands(Scope::Workgroup, MemorySemantics::OUTPUT_MEMORY),
            false => self.barrier_operands(Scope::Invocation, MemorySemantics::empty()),
        };
        self.emit_void(Spv::ControlBarrier, &words);
    }

    fn barrier_operands(&mut self, scope: Scope, mut memory: MemorySemantics) -> [Id; 3] {
        if !memory.is_empty() {
            memory |= MemorySemantics::ACQUIRE_RELEASE;
            memory
                .set(MemorySemantics::MAKE_AVAILABLE | MemorySemantics::MAKE_VISIBLE, self.options.vulkan_memory_model);
        }
        [Scope::Workgroup as u32, scope as u32, memory.bits()].map(|word| self.u32(word))
    }
}

pub(super) fn is_group_shared(storage: StorageClass) -> bool {
    matches!(storage, StorageClass::Workgroup | StorageClass::TaskPayloadWorkgroupEXT)
}
