//! Collects instructions, merging each new lane into an earlier instruction where it fits.

use hlslc_base::{HashMap, IndexVec};
use smallvec::SmallVec;

use super::{Instruction, Lane, Modifiers, Opcode, Operand, Place, Role, Temporary, Usage};

/// How many earlier instructions of the same opcode are tried, so that merging takes constant time.
const CANDIDATES: usize = 6;

#[derive(Clone, Copy)]
pub(super) struct TemporaryInfo {
    /// Leads to the group's representative.
    parent: Temporary,
    /// At the representative, the number of temporaries in the group.
    size: u8,
    /// The instructions before this position suffice to give it its value.
    ready: u32,
    /// It is half of a double, and must be in an even lane (0) or the odd one after it (1).
    pub(super) half: Option<u8>,
}

pub(crate) struct Code {
    pub(super) instructions: Vec<Instruction>,
    pub(super) temporaries: IndexVec<Temporary, TemporaryInfo>,
    pub(super) move_opcode: Opcode,
    /// For a machine with few swizzles: how many registers may be spent on keeping values in their lanes.
    pub straight_lanes_within: u32,
    /// The instructions of the current straight run that can take more lanes.
    open: HashMap<Opcode, SmallVec<[u32; 4]>>,
    /// The last instruction that wrote each lane of a fixed register.
    fixed_writes: HashMap<((u8, u32), u8), u32>,
}

impl Code {
    pub(crate) fn new(move_opcode: Opcode) -> Self {
        Self {
            instructions: Vec::new(),
            temporaries: IndexVec::new(),
            move_opcode,
            straight_lanes_within: 0,
            open: HashMap::default(),
            fixed_writes: HashMap::default(),
        }
    }

    pub(crate) fn temporary(&mut self) -> Temporary {
        let ready = self.instructions.len() as u32;
        self.temporaries.push(TemporaryInfo { parent: self.temporaries.next_id(), size: 1, ready, half: None })
    }

    /// Computes one lane with an instruction whose lanes are independent. Returns where the result is.
    pub(crate) fn lanewise(&mut self, opcode: Opcode, target: Option<Place>, sources: &[Lane]) -> Lane {
        let target = target.unwrap_or_else(|| Place::Temporary(self.temporary()));
        let candidates = self.open.get(&opcode).map_or(&[][..], |open| &open[open.len().saturating_sub(CANDIDATES)..]);
        let position = match candidates.iter().rev().copied().find(|&position| self.fits(position, target, sources)) {
            Some(position) => {
                for (index, place) in
                    std::iter::once(target).chain(sources.iter().map(|source| source.place)).enumerate()
                {
                    self.unite(self.instructions[position as usize].operands[index].places[0], place);
                    self.instructions[position as usize].operands[index].places.push(place);
                }
                position
            }
            None => {
                let position = self.instructions.len() as u32;
                let sources = sources.iter().map(|&source| Operand::one(Usage::PerLane, source));
                let operands = std::iter::once(Operand::one(Usage::Written, target.into())).chain(sources).collect();
                self.instructions.push(Instruction { opcode, role: Role::Computes, operands });
                self.open.entry(opcode).or_default().push(position);
                position
            }
        };
        self.note_write(target, position);
        target.into()
    }

    /// Appends an instruction that takes no further lanes.
    pub(crate) fn push(&mut self, opcode: Opcode, role: Role, operands: impl IntoIterator<Item = Operand>) {
        let instruction = Instruction { opcode, role, operands: operands.into_iter().collect() };
        for operand in instruction.operands.iter().filter(|operand| operand.usage == Usage::Written) {
            operand.places.iter().for_each(|&place| self.note_write(place, self.instructions.len() as u32));
        }
        if role != Role::Computes {
            self.open.clear();
        }
        self.instructions.push(instruction);
    }

    pub(crate) fn len(&self) -> usize {
        self.instructions.len()
    }

    pub(crate) fn tokens_from(&self, first: usize) -> impl Iterator<Item = u32> {
        self.instructions[first..].iter().map(|instruction| instruction.opcode.token)
    }

    /// Keeps what comes next from joining any earlier instruction.
    pub(crate) fn fence(&mut self) {
        self.open.clear();
    }

    /// New temporaries in one register, to be written.
    pub(crate) fn results(&mut self, lanes: u32) -> Operand {
        let places: SmallVec<[Place; 4]> = (0..lanes).map(|_| Place::Temporary(self.temporary())).collect();
        places.iter().for_each(|&place| self.unite(places[0], place));
        Operand { usage: Usage::Written, places, modifiers: Modifiers::default() }
    }

    /// Two new temporaries that can hold a double, to be written.
    pub(crate) fn pair(&mut self) -> Operand {
        let pair = self.results(2);
        for (temporary, half) in pair.writes().zip(0..) {
            // Counted as a full register, so that nothing joins them.
            (self.temporaries[temporary].half, self.temporaries[temporary].size) = (Some(half), 4);
        }
        pair
    }

    /// The source operand for a double, given as its low and high words.
    pub(crate) fn double(&mut self, words: &[Lane]) -> Operand {
        let half = |lane: Lane| match lane.place {
            Place::Temporary(temporary) => self.temporaries[temporary].half,
            Place::Fixed(_, lane) => Some(lane % 2),
            Place::Immediate(_) => None,
        };
        let is_adjacent = match (words[0].place, words[1].place) {
            (Place::Fixed(a, low), Place::Fixed(b, high)) => a == b && low + 1 == high,
            (low, high) => self.can_share(low, high),
        };
        let mut places: SmallVec<[Place; 4]> = words.iter().map(|word| word.place).collect();
        if !is_adjacent || [half(words[0]), half(words[1])] != [Some(0), Some(1)] {
            places = self.pair().places;
            places
                .iter()
                .zip(words)
                .for_each(|(&place, &word)| _ = self.lanewise(self.move_opcode, Some(place), &[word]));
        }
        Operand { usage: Usage::Vector, places: places.repeat(2).into(), modifiers: Modifiers::default() }
    }

    /// One operand that holds all of `lanes`. They are copied if they cannot share a register.
    pub(crate) fn vector(&mut self, lanes: &[Lane]) -> Operand {
        let first = lanes[0];
        let mut groups = SmallVec::<[Temporary; 4]>::new();
        for lane in lanes {
            if let Place::Temporary(temporary) = lane.place
                && !groups.contains(&self.group(temporary))
            {
                groups.push(self.group(temporary));
            }
        }
        let is_alike = |lane: &Lane| lane.modifiers == first.modifiers && self.can_share(first.place, lane.place);
        if !lanes.iter().all(is_alike) || groups.iter().map(|&group| self.temporaries[group].size).sum::<u8>() > 4 {
            return self.copied_vector(lanes);
        }
        lanes.iter().for_each(|lane| self.unite(first.place, lane.place));
        Operand {
            usage: Usage::Vector,
            places: lanes.iter().map(|lane| lane.place).collect(),
            modifiers: first.modifiers,
        }
    }

    /// Copies `lanes` into a temporary register of their own.
    pub(crate) fn copied_vector(&mut self, lanes: &[Lane]) -> Operand {
        let copy = self.results(lanes.len() as u32);
        for (&place, &lane) in copy.places.iter().zip(lanes) {
            self.lanewise(self.move_opcode, Some(place), &[lane]);
        }
        Operand { usage: Usage::Vector, ..copy }
    }

    pub(crate) fn copy(&mut self, lane: Lane) -> Lane {
        self.lanewise(self.move_opcode, None, &[lane])
    }

    /// For an instruction that would misread a float's modifiers.
    pub(crate) fn unmodified(&mut self, lane: Lane) -> Lane {
        if lane.modifiers == Modifiers::default() { lane } else { self.copy(lane) }
    }

    /// For an address.
    pub(crate) fn in_temporary(&mut self, mut lane: Lane) -> Temporary {
        loop {
            match lane.place {
                Place::Temporary(temporary) if lane.modifiers == Modifiers::default() => return temporary,
                _ => lane = self.copy(lane),
            }
        }
    }

    fn fits(&self, position: u32, target: Place, sources: &[Lane]) -> bool {
        let operands = &self.instructions[position as usize].operands;
        let is_ready =
            |place: Place| place.temporaries().all(|temporary| self.temporaries[temporary].ready <= position);
        let is_free = match target {
            Place::Fixed(register, lane) => {
                is_ready(target)
                    && self.fixed_writes.get(&(register.alias_class(), lane)).is_none_or(|&last| last < position)
            }
            _ => true,
        };
        // Each union is judged alone, so one that joins two groups must be the only one to touch them.
        let pairs = std::iter::once(target).chain(sources.iter().map(|source| source.place)).zip(operands);
        let mut joined = SmallVec::<[[Temporary; 2]; 4]>::new();
        for (place, operand) in pairs {
            if !self.can_share(operand.places[0], place) {
                return false;
            }
            if let (Place::Temporary(a), Place::Temporary(b)) = (operand.places[0], place) {
                let pair = [self.group(a), self.group(b)];
                if pair[0] != pair[1]
                    && joined.iter().any(|other| *other != pair && pair.iter().any(|group| other.contains(group)))
                {
                    return false;
                }
                joined.extend((pair[0] != pair[1]).then_some(pair));
            }
        }
        is_free
            && operands[0].places.len() < 4
            && sources
                .iter()
                .zip(&operands[1..])
                .all(|(source, operand)| source.modifiers == operand.modifiers && is_ready(source.place))
    }

    pub(super) fn can_share(&self, a: Place, b: Place) -> bool {
        match (a, b) {
            (Place::Temporary(a), Place::Temporary(b)) => {
                let (a, b) = (self.group(a), self.group(b));
                a == b || self.temporaries[a].size + self.temporaries[b].size <= 4
            }
            (Place::Fixed(a, _), Place::Fixed(b, _)) => a == b,
            (Place::Immediate(_), Place::Immediate(_)) => true,
            _ => false,
        }
    }

    fn unite(&mut self, a: Place, b: Place) {
        let (Place::Temporary(a), Place::Temporary(b)) = (a, b) else { return };
        let (a, b) = (self.group(a), self.group(b));
        if a != b {
            self.temporaries[b].parent = a;
            self.temporaries[a].size += self.temporaries[b].size;
        }
    }

    /// The representative of the temporaries that must share a register with this one.
    pub(super) fn group(&self, mut temporary: Temporary) -> Temporary {
        while self.temporaries[temporary].parent != temporary {
            temporary = self.temporaries[temporary].parent;
        }
        temporary
    }

    fn note_write(&mut self, place: Place, position: u32) {
        match place {
            Place::Temporary(temporary) => self.temporaries[temporary].ready = position + 1,
            Place::Fixed(register, lane) => _ = self.fixed_writes.insert((register.alias_class(), lane), position),
            Place::Immediate(_) => {}
        }
    }
}
