//! The sets of temporaries that must share a register, since some operand holds several of them.

use hlslc_base::IndexVec;
use smallvec::SmallVec;

use super::{Code, Temporary, Usage};

pub(super) const LANES: usize = 4;

pub(super) struct Groups {
    /// Leads to the group's representative, at which the number is the size of the group.
    links: IndexVec<Temporary, (Temporary, u8)>,
}

impl Groups {
    /// Only what one instruction writes, or one double holds, is together so far.
    pub(super) fn of(code: &Code) -> Self {
        let mut groups = Self { links: code.halves.ids().map(|each| (each, 1)).collect() };
        for (low, _) in code.halves.iter().filter(|&(_, &half)| half == Some(0)) {
            groups.unite(low, Temporary::new(low.index() + 1));
        }
        for operand in code.instructions.iter().flat_map(|instruction| &instruction.operands) {
            if operand.usage == Usage::Written && operand.lanes().len() > 1 {
                groups.unite_all(operand.temporaries());
            }
        }
        groups
    }

    /// For the newest temporary.
    pub(super) fn add(&mut self) {
        self.links.push((self.links.next_id(), 1));
    }

    pub(super) fn representative(&self, mut temporary: Temporary) -> Temporary {
        while self.links[temporary].0 != temporary {
            temporary = self.links[temporary].0;
        }
        temporary
    }

    pub(super) fn size(&self, temporary: Temporary) -> usize {
        self.links[self.representative(temporary)].1.into()
    }

    pub(super) fn unite(&mut self, a: Temporary, b: Temporary) {
        let (a, b) = (self.representative(a), self.representative(b));
        if a != b {
            self.links[b].0 = a;
            self.links[a].1 += self.links[b].1;
        }
    }

    pub(super) fn unite_all(&mut self, mut temporaries: impl Iterator<Item = Temporary>) {
        if let Some(first) = temporaries.next() {
            temporaries.for_each(|other| self.unite(first, other));
        }
    }

    /// How many groups fewer there would be with each pair united, unless one would then be too large.
    pub(super) fn cost_of_uniting(&self, pairs: impl Iterator<Item = [Temporary; 2]>) -> Option<u32> {
        // Each group that has been seen, the first of those that it is now with, and at that one their size.
        let mut seen = SmallVec::<[(Temporary, usize, usize); 8]>::new();
        let mut cost = 0;
        for pair in pairs.map(|pair| pair.map(|each| self.representative(each))).filter(|[a, b]| a != b) {
            let [a, b] = pair.map(|group| {
                seen.iter().find(|each| each.0 == group).map(|each| each.1).unwrap_or_else(|| {
                    seen.push((group, seen.len(), self.size(group)));
                    seen.len() - 1
                })
            });
            if a != b {
                seen[a].2 += seen[b].2;
                seen.iter_mut().filter(|each| each.1 == b).for_each(|each| each.1 = a);
                cost += (seen[a].2 <= LANES).then_some(1)?;
            }
        }
        Some(cost)
    }
}
