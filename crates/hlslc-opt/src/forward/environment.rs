//! What each promoted leaf holds, and what is known of conditions, with a log to undo a branch's changes.

use hlslc_base::IndexVec;
use hlslc_ir::Value;

/// The content of a leaf: leaf number `leaf` of `value`. Nothing is extracted until it is wanted, so copying a large
/// struct emits no code. If `value` is a `variable`, the leaf lives there, in memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Slot {
    pub(super) value: Value,
    pub(super) leaf: u32,
}

/// Slots form a stack, since variables end with their regions.
#[derive(Default)]
pub(super) struct Environment {
    /// Each with the stamp of the scope that last logged it.
    slots: Vec<(Slot, u32)>,
    log: Vec<Change>,
    current: Scope,
    last_stamp: u32,
    truths: IndexVec<Value, Option<bool>>,
    assumed: Vec<Value>,
}

#[derive(Clone, Copy)]
struct Change {
    index: u32,
    old: (Slot, u32),
}

/// A stretch of code whose changes can be listed and undone. A slot is logged once in each scope, and not at all in
/// the scope that made it.
#[derive(Clone, Copy, Default)]
pub(super) struct Scope {
    stamp: u32,
    first_slot: u32,
    first_change: usize,
    first_assumed: usize,
}

impl Environment {
    #[inline]
    pub(super) fn len(&self) -> u32 {
        self.slots.len() as u32
    }

    /// Adds a slot for each of the `leaves` of `value`, and returns the first.
    #[inline]
    pub(super) fn allocate(&mut self, value: Value, leaves: u32) -> u32 {
        let first = self.len();
        self.slots.extend((0..leaves).map(|leaf| (Slot { value, leaf }, 0)));
        first
    }

    pub(super) fn truncate(&mut self, len: u32) {
        self.slots.truncate(len as usize);
    }

    #[inline]
    pub(super) fn get(&self, index: u32) -> Slot {
        self.slots[index as usize].0
    }

    #[inline]
    pub(super) fn set(&mut self, index: u32, slot: Slot) {
        let entry = &mut self.slots[index as usize];
        if entry.0 != slot && index < self.current.first_slot && entry.1 != self.current.stamp {
            self.log.push(Change { index, old: *entry });
            entry.1 = self.current.stamp;
        }
        entry.0 = slot;
    }

    /// Returns the new scope and the one around it.
    pub(super) fn enter(&mut self) -> (Scope, Scope) {
        self.last_stamp += 1;
        let (first_change, first_assumed) = (self.log.len(), self.assumed.len());
        let scope = Scope { stamp: self.last_stamp, first_slot: self.len(), first_change, first_assumed };
        (scope, std::mem::replace(&mut self.current, scope))
    }

    /// The slots from outside `scope` that have changed in it. One may be named more than once.
    pub(super) fn changed_in(&self, scope: Scope) -> impl Iterator<Item = u32> {
        self.log[scope.first_change..].iter().map(|change| change.index).filter(move |&index| index < scope.first_slot)
    }

    /// Goes back to how things stood when the current scope was entered.
    pub(super) fn undo(&mut self) {
        for change in self.log.drain(self.current.first_change..).rev() {
            self.slots[change.index as usize] = change.old;
        }
        for condition in self.assumed.drain(self.current.first_assumed..) {
            self.truths[condition] = None;
        }
        self.truncate(self.current.first_slot);
    }

    /// Leaves the current scope. Its changes stand, as if they had been made in `outer`.
    pub(super) fn leave(&mut self, outer: Scope) {
        let mut kept = self.current.first_change;
        for position in self.current.first_change..self.log.len() {
            let change = self.log[position];
            self.slots[change.index as usize].1 = outer.stamp;
            if change.index < outer.first_slot && change.old.1 != outer.stamp {
                self.log[kept] = change;
                kept += 1;
            }
        }
        self.log.truncate(kept);
        self.truncate(self.current.first_slot);
        self.current = outer;
    }

    /// Holds until the current scope is undone.
    pub(super) fn assume(&mut self, condition: Value, truth: bool) {
        if self.truths.slot(condition).replace(truth).is_none() {
            self.assumed.push(condition);
        }
    }

    pub(super) fn truth(&self, condition: Value) -> Option<bool> {
        self.truths.get(condition).copied().flatten()
    }
}
