//! Makes copies vanish, by giving the target and the source one lane wherever they are not needed at once.
//!
//! The temporaries that will share a lane are a *slot*, and up to four slots that will share a register are a *cluster*.
//! Each group starts as a cluster. A copy lays one cluster over another.

use hlslc_base::IndexVec;
use smallvec::SmallVec;

use super::groups::{Groups, LANES};
use super::instruction::{Bank, Bundle};
use super::liveness::Lifetime;
use super::{Code, Modifiers, Role, Temporary, Usage};

/// How many of a jump's copies are looked at together.
pub(super) const NEIGHBOURS: usize = 16;
const JUMPS_IN_REVERSE: usize = 512;

/// A slot or a cluster is named by one of its temporaries.
pub(super) struct Clusters {
    /// Leads to the slot's name.
    parents: IndexVec<Temporary, Temporary>,
    /// The next five are at a slot's name.
    pub lifetimes: IndexVec<Temporary, Lifetime>,
    pub pins: IndexVec<Temporary, Option<u8>>,
    clusters: IndexVec<Temporary, Temporary>,
    sizes: IndexVec<Temporary, u32>,
    /// Its temporaries are all copies of one value.
    is_one_value: IndexVec<Temporary, bool>,
    /// At a cluster's name.
    pub slots: IndexVec<Temporary, SmallVec<[Temporary; 4]>>,
}

/// A target and its source.
type Copy = [Temporary; 2];

impl Code {
    pub(super) fn coalesce(&self, groups: &Groups) -> Clusters {
        let (lifetimes, count) = (self.lifetimes(), self.halves.len());
        let mut slots = IndexVec::<Temporary, SmallVec<[Temporary; 4]>>::filled(SmallVec::new(), count);
        for (temporary, lifetime) in lifetimes.iter() {
            if lifetime.start().is_some() || self.halves[temporary].is_some() {
                slots[groups.representative(temporary)].push(temporary);
            }
        }
        let mut all = Clusters {
            parents: lifetimes.ids().collect(),
            clusters: lifetimes.ids().map(|temporary| groups.representative(temporary)).collect(),
            sizes: IndexVec::filled(1, count),
            is_one_value: IndexVec::filled(true, count),
            pins: IndexVec::new(),
            lifetimes,
            slots,
        };
        all.pins = self.pin_lanes(&all);
        for instruction in self.instructions.iter().filter(|each| self.is_plain_move(each)) {
            all.save(self, &copies_of(&instruction.operands), true);
        }
        let jumps: Vec<_> = self.instructions.iter().filter(|instruction| instruction.role == Role::Copies).collect();
        // A jump that repeats a loop matters more than those before it. But lifetimes grow cheaply only at their ends.
        let jumps = jumps.chunks(JUMPS_IN_REVERSE).flat_map(|stretch| stretch.iter().rev());
        let runs = jumps.flat_map(|jump| jump.operands.chunks(2 * NEIGHBOURS));
        runs.clone().for_each(|run| all.save(self, &copies_of(run), false));
        runs.for_each(|run| all.line_up(self, run));
        all
    }
}

fn copies_of(operands: &[Bundle]) -> SmallVec<[Copy; NEIGHBOURS]> {
    let pairs = operands.chunks_exact(2).filter(|pair| pair[1].modifiers == Modifiers::default());
    pairs.flat_map(|pair| pair[0].temporaries().zip(pair[1].temporaries())).map(Copy::from).collect()
}

impl Clusters {
    pub(super) fn slot(&self, mut temporary: Temporary) -> Temporary {
        while self.parents[temporary] != temporary {
            temporary = self.parents[temporary];
        }
        temporary
    }

    pub(super) fn cluster(&self, temporary: Temporary) -> Temporary {
        self.clusters[self.slot(temporary)]
    }

    /// Doubles have lanes of their own, which laying one cluster over another would not respect.
    fn are_separate(&self, code: &Code, [a, b]: [Temporary; 2]) -> bool {
        a != b && self.slots[a].iter().chain(&self.slots[b]).all(|&slot| code.halves[slot].is_none())
    }

    /// Whether two slots can be in the same lane.
    fn agree(&self, a: Temporary, b: Temporary) -> bool {
        self.pins[a].zip(self.pins[b]).is_none_or(|(a, b)| a == b)
    }

    /// With `are_only_writes`, nothing else writes a target, which so equals its source for as long as both live.
    fn save(&mut self, code: &Code, copies: &[Copy], are_only_writes: bool) {
        for (index, &copy) in copies.iter().enumerate() {
            let clusters = copy.map(|each| self.cluster(each));
            if !self.are_separate(code, clusters) {
                self.save_within(code, copy);
                continue;
            }
            let (mut matches, mut equals) = (SmallVec::<[Copy; 4]>::new(), SmallVec::<[Temporary; 4]>::new());
            for &other in copies[index..].iter().filter(|other| other.map(|each| self.cluster(each)) == clusters) {
                let [target, source] = other.map(|each| self.slot(each));
                let [of_target, of_source] = [target, source].map(|slot| &self.lifetimes[slot]);
                let are_equal = are_only_writes && self.is_one_value[target] && self.is_one_value[source];
                let is_new = matches.iter().all(|known| known[0] != target && known[1] != source);
                if is_new && self.agree(target, source) && (are_equal || !of_target.overlaps(of_source)) {
                    matches.push([target, source]);
                    equals.extend(are_equal.then_some(target));
                }
            }
            if !matches.is_empty() {
                self.overlay(clusters, matches);
            }
            for slot in equals.into_iter().map(|each| self.slot(each)).collect::<SmallVec<[Temporary; 4]>>() {
                self.is_one_value[slot] = true;
            }
        }
    }

    /// Two slots of one cluster can become one too, if they are never live at once.
    fn save_within(&mut self, code: &Code, copy: Copy) {
        let ([a, b], cluster) = (copy.map(|each| self.slot(each)), self.cluster(copy[0]));
        let has_doubles = self.slots[cluster].iter().any(|&slot| code.halves[slot].is_some());
        if a != b
            && cluster == self.clusters[b]
            && !has_doubles
            && self.agree(a, b)
            && !self.lifetimes[a].overlaps(&self.lifetimes[b])
        {
            self.slots[cluster].retain(|slot| *slot != a && *slot != b);
            let slot = self.unite(a, b);
            self.slots[cluster].push(slot);
        }
    }

    /// Makes one cluster of two, in which each of `matches` is one slot, if the other slots find room.
    fn overlay(&mut self, [upper, lower]: [Temporary; 2], mut matches: SmallVec<[Copy; 4]>) {
        let rest = |side: usize, cluster: Temporary, matches: &[Copy]| -> SmallVec<[Temporary; 4]> {
            self.slots[cluster].iter().copied().filter(|&slot| matches.iter().all(|each| each[side] != slot)).collect()
        };
        let excess = (self.slots[upper].len() + self.slots[lower].len()).saturating_sub(LANES);
        for slot in rest(0, upper, &matches) {
            let is_free =
                |&other: &Temporary| self.agree(slot, other) && !self.lifetimes[slot].overlaps(&self.lifetimes[other]);
            let shared = rest(1, lower, &matches).into_iter().filter(|_| matches.len() < excess).find(is_free);
            matches.extend(shared.map(|other| [slot, other]));
        }
        if matches.len() < excess {
            return;
        }
        let mut slots = rest(0, upper, &matches);
        slots.extend(rest(1, lower, &matches));
        let of_matches = matches.iter().filter_map(|&[a, b]| self.pins[a].or(self.pins[b]));
        let mut pins = slots.iter().filter_map(|&slot| self.pins[slot]).chain(of_matches);
        if pins.try_fold(0u8, |taken, lane| (taken >> lane & 1 == 0).then_some(taken | 1 << lane)).is_none() {
            return;
        }
        slots.extend(matches.into_iter().map(|[a, b]| self.unite(a, b)));
        slots.iter().for_each(|&slot| self.clusters[slot] = lower);
        (self.slots[upper], self.slots[lower]) = (SmallVec::new(), slots);
    }

    fn unite(&mut self, a: Temporary, b: Temporary) -> Temporary {
        let [small, large] = if self.sizes[a] < self.sizes[b] { [a, b] } else { [b, a] };
        let lifetime = std::mem::take(&mut self.lifetimes[small]);
        self.lifetimes[large].absorb(lifetime);
        self.pins[large] = self.pins[large].or(self.pins[small]);
        self.sizes[large] += self.sizes[small];
        (self.parents[small], self.is_one_value[large]) = (large, false);
        large
    }

    /// Puts in one register the targets of the copies that remain, where one move can then serve them.
    fn line_up(&mut self, code: &Code, operands: &[Bundle]) {
        let mut earlier = SmallVec::<[(Temporary, (Bank, Modifiers, Option<Temporary>)); NEIGHBOURS]>::new();
        for pair in operands.chunks_exact(2).filter(|pair| pair[1].usage == Usage::PerLane) {
            let (Some(target), source) = (pair[0].temporaries().next(), pair[1].temporaries().next()) else { continue };
            if source.is_some_and(|source| self.slot(source) == self.slot(target)) {
                continue;
            }
            let origin = (pair[1].bank, pair[1].modifiers, source.map(|source| self.cluster(source)));
            let siblings = earlier.iter().rev().filter(|(_, other)| *other == origin);
            let roomy =
                siblings.map(|&(sibling, _)| [target, sibling].map(|each| self.cluster(each))).find(|&[a, b]| {
                    a == b || self.are_separate(code, [a, b]) && self.slots[a].len() + self.slots[b].len() <= LANES
                });
            if let Some(clusters) = roomy.filter(|[a, b]| a != b) {
                self.overlay(clusters, SmallVec::new());
            }
            earlier.push((target, origin));
        }
    }
}
