//! Reusing an instruction that is already in scope.
//!
//! A read of writable memory equals an earlier one only if that memory has not been written since. Each kind of
//! memory has a version, which only ever rises, so a write in a branch is still seen after it.

use std::hash::Hasher;

use hashbrown::HashTable;
use hlslc_base::{FxHasher, Span};
use hlslc_interface::TypeId;

use crate::{Builder, Effect, Flags, Function, Op, Value};

#[derive(Default)]
pub(super) struct Numbering {
    table: HashTable<Entry>,
    versions: [u32; 5],
    /// For each kind of memory, the pointer and value of the store that made its current version.
    last_stores: [Option<(Value, Value)>; 5],
}

struct Entry {
    hash: u32,
    value: Value,
    version: u32,
}

/// Two kinds never overlap. All writable resources may.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Memory {
    Variables,
    Globals,
    Parameters,
    Resources,
    /// Thread state, and what a function's pointer argument points to.
    Unknown,
}

impl Numbering {
    pub(super) fn reserve(&mut self, count: usize) {
        self.table.reserve(count, |entry| widen(entry.hash));
    }

    #[inline]
    pub(super) fn note_effect(&mut self, function: &Function, op: Op, operands: &[Value]) {
        if op.effect() != Effect::Writes {
            return;
        }
        match op {
            Op::Store | Op::Atomic => {
                let memory = memory_of(function, operands[0]);
                self.change(memory);
                // A resource may round what it is given, and other threads may write to it.
                if op == Op::Store && memory != Memory::Resources {
                    self.last_stores[memory as usize] = Some((operands[0], operands[1]));
                }
            }
            Op::RawStore | Op::RawAtomic | Op::TexelStore | Op::TexelAtomic => self.change(Memory::Resources),
            Op::Barrier => {
                [Memory::Globals, Memory::Parameters, Memory::Resources].into_iter().for_each(|each| self.change(each))
            }
            _ => self.forget_memory(),
        }
    }

    /// After a region, a store in it may not have run.
    pub(super) fn forget_stores(&mut self) {
        self.last_stores = [None; 5];
    }

    pub(super) fn forget_memory(&mut self) {
        self.versions = self.versions.map(|version| version + 1);
        self.forget_stores();
    }

    fn change(&mut self, memory: Memory) {
        if memory == Memory::Unknown {
            return self.forget_memory();
        }
        for each in [memory, Memory::Unknown] {
            self.versions[each as usize] += 1;
            self.last_stores[each as usize] = None;
        }
    }
}

impl Builder<'_> {
    pub(super) fn reuse_or_add(&mut self, op: Op, ty: TypeId, operands: &[Value], immediate: u64, depth: u32) -> Value {
        let version = match op.effect() {
            Effect::Pure | Effect::Lanewise | Effect::Derivative => 0,
            Effect::Reads if op != Op::Variable => match self.memory_read(op, operands) {
                Some(memory) => match self.numbering.last_stores[memory as usize] {
                    Some((pointer, value)) if op == Op::Load && pointer == operands[0] => {
                        return value;
                    }
                    _ => self.numbering.versions[memory as usize],
                },
                None => 0,
            },
            _ => return self.append(op, ty, operands, immediate),
        };
        let hash = hash(op, ty, operands, immediate);
        let non_uniform = self.flags & Flags::NON_UNIFORM;
        let function = &self.function;
        let is_equal = |entry: &Entry| {
            let other = &function[entry.value];
            entry.hash == hash
                && (other.op, other.ty, other.immediate) == (op, ty, immediate)
                && other.flags & Flags::NON_UNIFORM == non_uniform
                && function.lists[other.operands] == *operands
        };
        if let Ok(found) = self.numbering.table.find_entry(widen(hash), is_equal) {
            let value = found.get().value;
            if found.get().version == version && self.depths[value] <= depth {
                self.function[value].flags |= self.flags & Flags::PRECISE;
                return value;
            }
            found.remove();
        }
        let value = self.add_to_region(op, ty, operands, immediate, depth);
        self.numbering.table.insert_unique(widen(hash), Entry { hash, value, version }, |entry| widen(entry.hash));
        value
    }

    /// A constant aggregate.
    pub(crate) fn composite(&mut self, ty: TypeId, parts: &[Value]) -> Value {
        let hash = hash(Op::Composite, ty, parts, 0);
        let function = &self.function;
        let is_equal = |entry: &Entry| {
            let other = &function[entry.value];
            (other.op, other.ty) == (Op::Composite, ty) && function.lists[other.operands] == *parts
        };
        if let Some(entry) = self.numbering.table.find(widen(hash), is_equal) {
            return entry.value;
        }
        let value = self.add(Op::Composite, ty, parts, 0, 0);
        (self.function[value].flags, self.function[value].span) = (Flags::empty(), Span::NONE);
        self.numbering.table.insert_unique(widen(hash), Entry { hash, value, version: 0 }, |entry| widen(entry.hash));
        value
    }

    /// `None` if what is read never changes.
    fn memory_read(&self, op: Op, operands: &[Value]) -> Option<Memory> {
        match op {
            Op::Load => {
                (!self.function.is_read_only(self.types, operands[0])).then(|| memory_of(&self.function, operands[0]))
            }
            Op::RawLoad | Op::TexelLoad => {
                (!self.function.is_read_only(self.types, operands[0])).then_some(Memory::Resources)
            }
            _ => Some(Memory::Unknown),
        }
    }
}

fn memory_of(function: &Function, pointer: Value) -> Memory {
    match function[function.root_of(pointer)].op {
        Op::Variable => Memory::Variables,
        Op::Global => Memory::Globals,
        Op::Parameter => Memory::Parameters,
        Op::Contents => Memory::Resources,
        _ => Memory::Unknown,
    }
}

#[inline]
fn hash(op: Op, ty: TypeId, operands: &[Value], immediate: u64) -> u32 {
    let mut hasher = FxHasher::default();
    hasher.write_u64((op as u64) << 32 | ty.index() as u64);
    hasher.write_u64(immediate);
    for operand in operands {
        hasher.write_usize(operand.index());
    }
    hasher.finish() as u32
}

/// The table takes its bucket from the low bits and its tag from the high ones.
#[inline]
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}
