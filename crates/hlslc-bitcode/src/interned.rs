//! A table that stores each item once, with its list of parts in a shared pool.

use std::hash::{BuildHasher, Hash};

use hashbrown::HashTable;
use hlslc_base::{FxBuildHasher, Index, IndexVec, List, ListPool};

pub(crate) struct Interned<I, Head, Part> {
    items: IndexVec<I, (Head, List<Part>)>,
    parts: ListPool<Part>,
    /// The hash is kept so that growing the table does not read the items again.
    table: HashTable<(u64, I)>,
}

impl<I: Index, Head: Copy + Eq + Hash, Part: Copy + Eq + Hash> Interned<I, Head, Part> {
    pub(crate) fn with_capacity(capacity: usize) -> Self {
        Self {
            items: IndexVec::with_capacity(capacity),
            parts: ListPool::with_capacity(capacity),
            table: HashTable::with_capacity(capacity),
        }
    }

    #[inline]
    pub(crate) fn intern(&mut self, head: Head, parts: &[Part]) -> I {
        let hash = FxBuildHasher.hash_one((head, parts));
        if let Some(&(_, id)) = self.table.find(hash, |&(other, id)| other == hash && self.get(id) == (head, parts)) {
            return id;
        }
        let id = self.push_distinct(head, parts);
        self.table.insert_unique(hash, (hash, id), |entry| entry.0);
        id
    }

    /// Adds an item that `intern` will never return.
    pub(crate) fn push_distinct(&mut self, head: Head, parts: &[Part]) -> I {
        self.items.push((head, self.parts.add(parts)))
    }

    #[inline]
    pub(crate) fn get(&self, id: I) -> (Head, &[Part]) {
        let (head, parts) = self.items[id];
        (head, &self.parts[parts])
    }

    pub(crate) fn next_id(&self) -> I {
        self.items.next_id()
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = (Head, &[Part])> {
        self.items.values().map(|&(head, parts)| (head, &self.parts[parts]))
    }
}
