//! Drops the lanes that nothing reads, and gives the rest real registers in one linear scan.

use hlslc_base::IndexVec;
use hlslc_interface::RangeSet;
use smallvec::SmallVec;

use super::{Code, Operand, Place, Role, Temporary, Usage};

/// A lane of a temporary register.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Home {
    pub register: u32,
    pub lane: u8,
}

/// The points at which a temporary holds a value, both ends included. Instruction `n` reads at `2n` and writes at
/// `2n + 1`.
type Lifetime = SmallVec<[(u32, u32); 1]>;

impl Code {
    pub(super) fn drop_dead_lanes(&mut self) {
        let mut is_read = IndexVec::<Temporary, bool>::filled(false, self.temporaries.len());
        for instruction in self.instructions.iter_mut().rev() {
            if instruction.role == Role::Computes
                && let Some(written) = instruction.operands.iter().position(|operand| operand.usage == Usage::Written)
            {
                for lane in (0..instruction.operands[written].places.len()).rev() {
                    if matches!(instruction.operands[written].places[lane], Place::Temporary(temporary) if !is_read[temporary])
                    {
                        let by_lane = instruction
                            .operands
                            .iter_mut()
                            .filter(|each| matches!(each.usage, Usage::Written | Usage::PerLane));
                        by_lane.for_each(|operand| _ = operand.places.remove(lane));
                    }
                }
                if instruction.operands[written].places.is_empty() {
                    instruction.operands.clear();
                }
            }
            instruction.operands.iter().flat_map(Operand::reads).for_each(|temporary| is_read[temporary] = true);
        }
        self.instructions.retain(|instruction| instruction.role != Role::Computes || !instruction.operands.is_empty());
    }

    /// Returns each temporary's home, and the number of registers.
    pub(super) fn allocate(&self) -> (IndexVec<Temporary, Home>, u32) {
        let lifetimes = self.lifetimes();
        let mut groups =
            IndexVec::<Temporary, SmallVec<[Temporary; 4]>>::filled(SmallVec::new(), self.temporaries.len());
        for temporary in self.temporaries.ids().filter(|&temporary| !lifetimes[temporary].is_empty()) {
            groups[self.group(temporary)].push(temporary);
        }
        let start =
            |group: &[Temporary]| group.iter().flat_map(|&temporary| &lifetimes[temporary]).map(|range| range.0).min();
        let mut groups: Vec<_> = groups.values().filter(|group| !group.is_empty()).collect();
        groups.sort_by_cached_key(|group| start(group));

        let (partners, straight_lanes) = (self.copy_partners(), self.straight_lanes());
        let mut homes = IndexVec::<Temporary, Option<Home>>::filled(None, self.temporaries.len());
        let mut file = RegisterFile { taken: Vec::new(), lifetimes: &lifetimes, code: self };
        for group in groups {
            let wishes: SmallVec<[Option<Home>; 4]> =
                group.iter().map(|&each| partners[each].iter().find_map(|&partner| homes[partner])).collect();
            let wished = wishes.iter().flatten().map(|home| home.register);
            let lanes: SmallVec<[Option<u8>; 4]> = group.iter().map(|&each| straight_lanes[each]).collect();
            let limit = self.straight_lanes_within.min(file.taken.len() as u32 + 1);
            let straight = (0..limit).find_map(|register| file.place_straight(register, group, &lanes));
            let placed =
                straight.or_else(|| wished.chain(0..).find_map(|register| file.place(register, group, &wishes)));
            for (&temporary, home) in group.iter().zip(placed.into_iter().flatten()) {
                homes[temporary] = Some(home);
            }
        }
        (homes.values().map(|home| home.unwrap_or_default()).collect(), file.taken.len() as u32)
    }

    /// A temporary that jumps write is live from each such write to the jump, and otherwise from where it is declared.
    fn lifetimes(&self) -> IndexVec<Temporary, Lifetime> {
        let mut lifetimes = IndexVec::<Temporary, Lifetime>::filled(Lifetime::new(), self.temporaries.len());
        let mut copies = Vec::new();
        // For each open loop, where it began and what must survive it.
        let mut loops: Vec<(u32, Vec<Temporary>)> = Vec::new();
        for (instruction, now) in self.instructions.iter().zip((0..).step_by(2)) {
            for temporary in instruction.operands.iter().flat_map(Operand::reads) {
                let Some((start, end)) = lifetimes[temporary].last_mut() else { continue };
                *end = now;
                if let Some((_, survivors)) = loops.iter_mut().find(|(begin, _)| begin > start) {
                    survivors.push(temporary);
                }
            }
            for temporary in instruction.operands.iter().flat_map(Operand::writes) {
                match instruction.role {
                    Role::Copies => copies.push((temporary, now + 1)),
                    _ => lifetimes[temporary].push((now + 1, now + 1)),
                }
            }
            match instruction.role {
                Role::BeginsLoop => loops.push((now, Vec::new())),
                Role::EndsLoop => {
                    for temporary in loops.pop().into_iter().flat_map(|(_, survivors)| survivors) {
                        lifetimes[temporary].last_mut().into_iter().for_each(|(_, end)| *end = now);
                    }
                }
                _ => {}
            }
        }
        copies.into_iter().for_each(|(temporary, point)| lifetimes[temporary].push((point, point)));
        lifetimes
    }

    /// A copy between two temporaries costs nothing if they get the same home.
    fn copy_partners(&self) -> IndexVec<Temporary, SmallVec<[Temporary; 2]>> {
        let mut partners =
            IndexVec::<Temporary, SmallVec<[Temporary; 2]>>::filled(SmallVec::new(), self.temporaries.len());
        for instruction in
            self.instructions.iter().filter(|each| each.role == Role::Copies || each.opcode == self.move_opcode)
        {
            for pair in instruction.operands.chunks_exact(2) {
                for places in pair[0].places.iter().zip(&pair[1].places) {
                    if let (&Place::Temporary(a), &Place::Temporary(b)) = places {
                        partners[a].push(b);
                        partners[b].push(a);
                    }
                }
            }
        }
        partners
    }
}

struct RegisterFile<'a> {
    /// For each lane of each register, the points at which it is in use.
    taken: Vec<[RangeSet; 4]>,
    lifetimes: &'a IndexVec<Temporary, Lifetime>,
    code: &'a Code,
}

impl RegisterFile<'_> {
    /// Like the next one, but only if the `lanes` that the group's members ask for are free.
    fn place_straight(
        &mut self,
        register: u32,
        group: &[Temporary],
        lanes: &[Option<u8>],
    ) -> Option<SmallVec<[Home; 4]>> {
        let is_free = |(&temporary, lane): (&Temporary, &Option<u8>)| {
            let taken = self.taken.get(register as usize).zip(*lane).map(|(all, lane)| &all[usize::from(lane)]);
            taken.is_none_or(|taken| !self.lifetimes[temporary].iter().any(|&(start, end)| taken.overlaps(start, end)))
        };
        let wishes: SmallVec<[Option<Home>; 4]> =
            lanes.iter().map(|lane| lane.map(|lane| Home { register, lane })).collect();
        group.iter().zip(lanes).all(is_free).then(|| self.place(register, group, &wishes))?
    }

    /// Puts a group in `register`, if there is room.
    fn place(&mut self, register: u32, group: &[Temporary], wishes: &[Option<Home>]) -> Option<SmallVec<[Home; 4]>> {
        if register as usize == self.taken.len() {
            self.taken.push(Default::default());
        }
        let taken = &mut self.taken[register as usize];
        let mut lanes = SmallVec::<[Option<u8>; 4]>::from_elem(None, group.len());
        for only_wishes in [true, false] {
            for (index, &temporary) in group.iter().enumerate() {
                let overlaps =
                    |lane: &RangeSet| self.lifetimes[temporary].iter().any(|&(start, end)| lane.overlaps(start, end));
                let fits_double = |lane: u8| match self.code.temporaries[temporary].half {
                    None => true,
                    Some(0) => lane.is_multiple_of(2),
                    Some(_) => lane % 2 == 1 && (index == 0 || lanes[0] == Some(lane - 1)),
                };
                let is_free = |&lane: &u8| {
                    fits_double(lane) && !lanes.contains(&Some(lane)) && !overlaps(&taken[usize::from(lane)])
                };
                lanes[index] = match (lanes[index], only_wishes) {
                    (None, true) => {
                        wishes[index].filter(|home| home.register == register).map(|home| home.lane).filter(is_free)
                    }
                    (None, false) => Some((0..4).find(is_free)?),
                    (chosen, _) => chosen,
                };
            }
        }
        let homes = group.iter().zip(lanes.into_iter().flatten()).map(|(&temporary, lane)| {
            self.lifetimes[temporary].iter().for_each(|&(start, end)| taken[usize::from(lane)].insert(start, end));
            Home { register, lane }
        });
        Some(homes.collect())
    }
}
