//! When each kind of memory was last written, as the builder goes along.
//!
//! A read equals an earlier one only if its memory has the same version. Versions only rise, so a write in a branch is
//! still seen after it.

use hlslc_base::HashMap;

use crate::{Builder, Effect, Function, Op, RayProperty, Value};

#[derive(Default)]
pub(super) struct Versions {
    clock: u32,
    kinds: [u32; 5],
    /// Each variable and each global is apart from the others, so it has a version of its own too.
    roots: HashMap<Value, u32>,
    /// For each kind, the pointer and the value of the last write, if that was a store that is sure to have run.
    last_stores: [Option<(Value, Value)>; 5],
    /// The version that each load of an array or a struct saw.
    pub(super) of_loads: HashMap<Value, u32>,
}

/// Two kinds never overlap. All writable resources may.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Variables,
    Globals,
    Parameters,
    Resources,
    /// Thread state, and whatever a pointer of unknown origin points to.
    Unknown,
}

impl Versions {
    #[inline]
    pub(super) fn note_effect(&mut self, function: &Function, op: Op, operands: &[Value]) {
        if op.effect() != Effect::Writes {
            return;
        }
        match op {
            Op::Store | Op::Atomic => {
                let kind = self.note_write(function, operands[0]);
                // A resource may round what it is given, and other threads may write to it.
                if op == Op::Store && !matches!(kind, Kind::Resources | Kind::Unknown) {
                    self.last_stores[kind as usize] = Some((operands[0], operands[1]));
                }
            }
            Op::RawStore | Op::RawAtomic | Op::TexelStore | Op::TexelAtomic => self.change(&[Kind::Resources]),
            Op::Barrier => self.forget_all_but_variables(),
            _ => self.forget_all(),
        }
    }

    fn note_write(&mut self, function: &Function, pointer: Value) -> Kind {
        let root = function.root_of(pointer);
        let kind = kind_of(function, root);
        match kind {
            Kind::Variables | Kind::Globals => {
                self.change(&[]);
                self.roots.insert(root, self.clock);
                self.last_stores[kind as usize] = None;
            }
            Kind::Unknown => self.forget_all(),
            _ => self.change(&[kind]),
        }
        kind
    }

    pub(super) fn forget_all(&mut self) {
        self.change(&[Kind::Variables, Kind::Globals, Kind::Parameters, Kind::Resources]);
    }

    /// A loop may be waiting for another thread to write.
    pub(super) fn forget_resources(&mut self) {
        self.change(&[Kind::Resources]);
    }

    fn forget_all_but_variables(&mut self) {
        self.change(&[Kind::Globals, Kind::Parameters, Kind::Resources]);
    }

    /// After a region, a store in it may not have run.
    pub(super) fn forget_stores(&mut self) {
        self.last_stores = [None; 5];
    }

    fn change(&mut self, kinds: &[Kind]) {
        self.clock += 1;
        for &kind in kinds.iter().chain(&[Kind::Unknown]) {
            (self.kinds[kind as usize], self.last_stores[kind as usize]) = (self.clock, None);
        }
    }
}

impl Builder<'_> {
    /// Before a loop from [`open_loop`](Self::open_loop): it may write to what `pointer` leads into.
    pub fn expect_write(&mut self, pointer: Value) {
        self.versions.note_write(&self.function, pointer);
    }

    /// The same, for all the memory that is not the function's own.
    pub fn expect_outside_writes(&mut self) {
        self.versions.forget_all_but_variables();
    }

    /// The version of what an instruction reads: 0 if that never changes.
    pub(super) fn version_read(&self, op: Op, operands: &[Value], immediate: u64) -> u32 {
        let versions = &self.versions;
        match op {
            Op::Load | Op::RawLoad | Op::TexelLoad if self.function.is_read_only(self.types, operands[0]) => 0,
            // Reporting a hit shortens the ray, but changes nothing else.
            Op::RayValue if RayProperty::with_leaf(immediate).0 != RayProperty::T => 0,
            Op::RawLoad | Op::TexelLoad => versions.kinds[Kind::Resources as usize],
            Op::Load => {
                let root = self.function.root_of(operands[0]);
                versions.kinds[kind_of(&self.function, root) as usize]
                    .max(versions.roots.get(&root).copied().unwrap_or(0))
            }
            _ => versions.kinds[Kind::Unknown as usize],
        }
    }

    /// What a load of `pointer` would give, if a store has just put it there.
    pub(super) fn just_stored(&self, pointer: Value) -> Option<Value> {
        self.versions.last_stores.iter().flatten().find(|store| store.0 == pointer).map(|store| store.1)
    }

    /// Whether a load of an array or a struct would give the same if it were made again now.
    pub(crate) fn is_repeatable(&self, load: Value) -> bool {
        let version = self.version_read(Op::Load, self.function.operands(load), 0);
        self.function.is_read_only(self.types, self.function.operands(load)[0])
            || self.versions.of_loads.get(&load) == Some(&version)
    }
}

fn kind_of(function: &Function, root: Value) -> Kind {
    match function[root].op {
        Op::Variable => Kind::Variables,
        Op::Global => Kind::Globals,
        Op::Parameter => Kind::Parameters,
        Op::Contents => Kind::Resources,
        _ => Kind::Unknown,
    }
}
