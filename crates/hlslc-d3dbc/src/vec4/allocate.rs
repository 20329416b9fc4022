//! Gives each cluster the first register that has room for it, the widest clusters first.

use std::cmp::Reverse;

use hlslc_base::IndexVec;
use smallvec::SmallVec;

use super::coalesce::Clusters;
use super::groups::LANES;
use super::liveness::Lifetime;
use super::{Code, Temporary};

/// A lane of a temporary register.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Home {
    pub register: u32,
    pub lane: u8,
}

type Lanes = SmallVec<[u8; 4]>;

/// A cluster tries so many of the first registers, and as many from where the last search among the rest ended.
const TRIES: usize = 48;
const ANY_LANE: u8 = 0b1111;

impl Code {
    /// Returns each temporary's home, and the number of registers.
    pub(super) fn allocate(&self, mut clusters: Clusters) -> (IndexVec<Temporary, Home>, u32) {
        let suggestions = self.straight_lanes(&clusters);
        let start = |slots: &[Temporary]| slots.iter().filter_map(|&slot| clusters.lifetimes[slot].start()).min();
        let mut order: Vec<_> = (clusters.slots.iter())
            .filter_map(|(cluster, slots)| Some((Reverse(slots.len()), start(slots)?, cluster)))
            .collect();
        order.sort_unstable();

        let mut homes = IndexVec::filled(Home::default(), self.halves.len());
        // For each lane of each register, the points at which it is in use. The last register is still empty.
        let mut taken: Vec<[Lifetime; LANES]> = vec![Default::default()];
        let mut cursor = 0;
        for (.., cluster) in order {
            let slots = &clusters.slots[cluster];
            let place = |register: usize, is_straight: bool| {
                let mut choices = Lanes::new();
                for &slot in slots {
                    let suggestion = if is_straight { suggestions[slot] } else { clusters.pins[slot] };
                    let allowed = suggestion.map_or(ANY_LANE, |lane| 1 << lane);
                    let is_free = |&lane: &usize| {
                        allowed >> lane & 1 != 0 && !taken[register][lane].overlaps(&clusters.lifetimes[slot])
                    };
                    choices.push((0..LANES).filter(is_free).map(|lane| 1 << lane).reduce(|all, one| all | one)?);
                }
                let mut lanes = Lanes::new();
                self.choose(slots, &choices, &mut lanes).then_some((register, lanes))
            };
            let straight = (0..taken.len().min(self.straight_lanes_within as usize)).find_map(|at| place(at, true));
            let (empty, rest) = (taken.len() - 1, (taken.len() - 1).saturating_sub(TRIES));
            let roving = (0..rest.min(TRIES)).map(|step| TRIES + (cursor + step) % rest);
            let mut candidates = (0..empty.min(TRIES)).chain(roving).chain(empty.saturating_sub(1)..=empty);
            let placed = straight.or_else(|| candidates.find_map(|register| place(register, false)));
            let (register, lanes) = placed.expect("an empty register holds any cluster");
            if register >= TRIES {
                cursor = if register + 1 < empty { register - TRIES } else { cursor + TRIES };
            }
            for (&slot, lane) in slots.iter().zip(lanes) {
                homes[slot] = Home { register: register as u32, lane };
                taken[register][usize::from(lane)].absorb(std::mem::take(&mut clusters.lifetimes[slot]));
            }
            if register + 1 == taken.len() {
                taken.push(Default::default());
            }
        }
        (homes.ids().map(|temporary| homes[clusters.slot(temporary)]).collect(), taken.len() as u32 - 1)
    }

    /// Extends `lanes` with one of its `choices` for each slot, all different. A double's high word follows its low one.
    fn choose(&self, slots: &[Temporary], choices: &[u8], lanes: &mut Lanes) -> bool {
        let Some(&slot) = slots.get(lanes.len()) else { return true };
        let allowed = choices[lanes.len()]
            & match self.halves[slot] {
                None => ANY_LANE,
                Some(0) => 0b0101,
                Some(_) => 2 << lanes[lanes.len() - 1],
            };
        for lane in 0..LANES as u8 {
            if allowed >> lane & 1 != 0 && !lanes.contains(&lane) {
                lanes.push(lane);
                if self.choose(slots, choices, lanes) {
                    return true;
                }
                lanes.pop();
            }
        }
        false
    }
}
