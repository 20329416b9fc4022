//! Values and metadata are numbered in the order of their definitions, and may be mentioned before them.

use hlslc_base::HashMap;
use hlslc_bitcode::read::Read;

pub(super) struct Numbering<Id> {
    what: &'static str,
    defined: Vec<Id>,
    awaited: HashMap<u64, Id>,
}

impl<Id: Copy> Numbering<Id> {
    pub(super) fn new(what: &'static str) -> Self {
        Self { what, defined: Vec::new(), awaited: HashMap::default() }
    }

    pub(super) fn len(&self) -> usize {
        self.defined.len()
    }

    pub(super) fn known(&self, number: u64) -> Option<Id> {
        self.defined.get(usize::try_from(number).ok()?).copied()
    }

    /// `reserve` makes room for what is mentioned for the first time.
    pub(super) fn get(&mut self, number: u64, reserve: impl FnOnce() -> Id) -> Id {
        self.known(number).unwrap_or_else(|| *self.awaited.entry(number).or_insert_with(reserve))
    }

    /// The next number, which is reserved, is now defined.
    pub(super) fn advance(&mut self) {
        self.defined.extend(self.awaited.remove(&(self.defined.len() as u64)));
    }

    pub(super) fn check_all_defined(&self) -> Read<()> {
        match self.awaited.keys().min() {
            Some(number) => Err(format!("{} {number} is used but never defined", self.what)),
            None => Ok(()),
        }
    }

    /// Ends a function, whose own numbers began at `first`.
    pub(super) fn forget_from(&mut self, first: usize) -> Read<()> {
        self.defined.truncate(first);
        self.check_all_defined()
    }
}
