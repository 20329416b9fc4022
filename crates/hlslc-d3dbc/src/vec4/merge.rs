//! Merges instructions into ones with more lanes, and brings the lanes of each vector operand into one register.
//!
//! Every instruction has a *level* above those of all that it depends on. Two may merge if one level suits both, for
//! then neither depends on the other. That may put an instruction before what it reads, which scheduling repairs.

use hlslc_base::{HashMap, IndexVec};
use smallvec::{SmallVec, smallvec};

use super::groups::{Groups, LANES};
use super::instruction::{Bank, Bundle, Instruction};
use super::{Code, Modifiers, Role, Temporary, Usage};

/// How far back a partner is looked for. This keeps merging linear, and keeps it from lengthening lifetimes by much.
const WINDOW: usize = 32;

/// A group only grows, so the source's own vectors get the first claim on its four lanes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Partners {
    SameFamily,
    Any,
}

#[derive(Clone, Copy)]
struct Levels {
    own: u32,
    /// The lowest of those that read its result.
    readers: u32,
}

struct Merger<'a> {
    code: &'a mut Code,
    groups: &'a mut Groups,
    partners: Partners,
    levels: Vec<Levels>,
    writers: IndexVec<Temporary, Option<u32>>,
    /// For each temporary that a jump copies to a label's argument, that argument.
    heirs: IndexVec<Temporary, Option<Temporary>>,
    block_start: usize,
    /// The highest level so far, and the highest before the current segment.
    top: u32,
    floor: u32,
    /// The vectors that this block has had to copy.
    copies: HashMap<Bundle, Bundle>,
}

impl Code {
    pub(super) fn merge(&mut self, groups: &mut Groups, partners: Partners) {
        let count = self.instructions.len();
        let instructions = std::mem::replace(&mut self.instructions, Vec::with_capacity(count));
        let mut heirs = IndexVec::filled(None, self.halves.len());
        for jump in instructions.iter().filter(|each| each.role == Role::Copies && partners == Partners::Any) {
            for pair in jump.operands.chunks_exact(2) {
                pair[1].temporaries().for_each(|source| heirs[source] = pair[0].temporaries().next());
            }
        }
        let mut merger = Merger {
            heirs,
            writers: IndexVec::filled(None, self.halves.len()),
            code: self,
            groups,
            partners,
            levels: Vec::with_capacity(count),
            block_start: 0,
            top: 0,
            floor: 0,
            copies: HashMap::default(),
        };
        let mut last = None;
        for mut instruction in instructions {
            if last.is_some_and(|(_, segment)| segment != instruction.segment) {
                merger.floor = merger.top;
            }
            if last.is_some_and(|(block, _)| block != instruction.block) {
                (merger.block_start, merger.copies) = (merger.levels.len(), HashMap::default());
            }
            last = Some((instruction.block, instruction.segment));
            for index in 0..instruction.operands.len() {
                if instruction.operands[index].usage == Usage::Vector {
                    instruction.operands[index] = merger.gather(instruction.operands[index], &instruction);
                }
            }
            merger.add(instruction);
        }
    }
}

impl Merger<'_> {
    fn add(&mut self, mut instruction: Instruction) {
        let (registers, written_files) = (&self.code.registers, self.code.written_files);
        let mut named = instruction.operands.iter().filter_map(|operand| operand.register(registers));
        instruction.is_pinned |= named.any(|register| register.file_bit() & written_files != 0);

        let mut sources = SmallVec::<[usize; 16]>::new();
        instruction.each_read(registers, |temporary| {
            sources.extend(self.writers[temporary].map(|at| at as usize).filter(|&at| at >= self.block_start));
        });
        let floor = if instruction.is_pinned { self.floor } else { 0 };
        let lowest = 1 + sources.iter().map(|&source| self.levels[source].own).fold(floor, u32::max);
        let partner = self.partner(&instruction, lowest, &sources);
        let position = partner.map_or(self.levels.len(), |(position, _)| position);
        if instruction.role != Role::Copies {
            instruction.writes().for_each(|temporary| self.writers[temporary] = Some(position as u32));
        }
        if let Some((_, is_swapped)) = partner {
            self.join(position, &instruction, is_swapped);
        } else {
            self.levels.push(Levels { own: 0, readers: u32::MAX });
            self.code.instructions.push(instruction);
        }
        let level = self.levels[position].own.max(lowest);
        (self.levels[position].own, self.top) = (level, self.top.max(level));
        sources.iter().for_each(|&source| self.levels[source].readers = self.levels[source].readers.min(level));
    }

    /// The earlier instruction that takes `new` at least cost, and whether its first two sources are the other way round.
    fn partner(&self, new: &Instruction, lowest: u32, sources: &[usize]) -> Option<(usize, bool)> {
        // What is only moved to an output may yet be computed there.
        let is_output = || self.code.is_plain_move(new) && new.operands[0].bank != Bank::Temporaries;
        if !new.is_lanewise() || self.partners == Partners::SameFamily && is_output() {
            return None;
        }
        let commutes = (self.code.traits)(new.opcode.token).commutes;
        let (mut best, is_update) = (None, self.is_update(new));
        let end = self.levels.len();
        for position in (self.block_start.max(end.saturating_sub(WINDOW))..end).rev() {
            let (old, levels) = (&self.code.instructions[position], self.levels[position]);
            if old.opcode != new.opcode || self.partners == Partners::SameFamily && old.family != new.family {
                continue;
            }
            let is_in_order = if old.segment == new.segment {
                lowest < levels.readers && !sources.contains(&position)
            } else {
                lowest <= levels.own && !new.is_pinned
            };
            if !is_in_order
                || old.role != Role::Computes
                || old.operands.len() != new.operands.len()
                || is_update != self.is_update(old)
            {
                continue;
            }
            for &is_swapped in &[false, true][..1 + usize::from(commutes)] {
                match self.cost(old, new, is_swapped) {
                    // The results always cost one.
                    Some(..=1) => return Some((position, is_swapped)),
                    Some(cost) if best.is_none_or(|(least, _)| cost < least) => {
                        best = Some((cost, (position, is_swapped)));
                    }
                    _ => {}
                }
            }
        }
        best.map(|(_, partner)| partner)
    }

    /// Whether it computes a variable's next value from its last. Moving that up would cost a copy.
    fn is_update(&self, instruction: &Instruction) -> bool {
        let mut heirs = instruction.writes().filter_map(|result| self.heirs.get(result).copied().flatten());
        heirs.any(|heir| instruction.operands.iter().flat_map(Bundle::temporaries).any(|source| source == heir))
    }

    /// How many groups merging would unite, if it is possible.
    fn cost(&self, old: &Instruction, new: &Instruction, is_swapped: bool) -> Option<u32> {
        let pairs = old.operands.iter().enumerate().map(|(index, each)| (each, &new.operands[mate(index, is_swapped)]));
        let fits = |(old, new): (&Bundle, &Bundle)| {
            // The next row of a matrix begins where the factor that all lanes have shared changes.
            let begins_row = self.partners == Partners::SameFamily
                && old.bank != Bank::Immediates
                && old.lanes().len() > 1
                && !old.is_varied()
                && old.lanes()[0] != new.lanes()[0];
            match old.is_by_lane() {
                true => {
                    (old.usage, old.bank, old.modifiers) == (new.usage, new.bank, new.modifiers)
                        && old.lanes().len() + new.lanes().len() <= LANES
                        && !begins_row
                }
                false => old == new,
            }
        };
        pairs.clone().all(fits).then_some(())?;
        self.groups.cost_of_uniting(
            pairs.filter_map(|(old, new)| Some([old.temporaries().next()?, new.temporaries().next()?])),
        )
    }

    fn join(&mut self, position: usize, new: &Instruction, is_swapped: bool) {
        let old = &mut self.code.instructions[position];
        old.is_pinned |= new.is_pinned;
        for (index, operand) in old.operands.iter_mut().enumerate().filter(|(_, operand)| operand.is_by_lane()) {
            new.operands[mate(index, is_swapped)].lanes().iter().for_each(|&lane| operand.push(lane));
            self.groups.unite_all(operand.temporaries());
        }
    }

    /// Unites the lanes of a vector. Those whose groups leave no room are copied, before `reader`.
    fn gather(&mut self, vector: Bundle, reader: &Instruction) -> Bundle {
        let lanes: SmallVec<[Temporary; 4]> = vector.temporaries().collect();
        if self.groups.cost_of_uniting(lanes.iter().map(|&lane| [lanes[0], lane])).is_some() {
            self.groups.unite_all(lanes.into_iter());
            return vector;
        }
        let key = Bundle::new(Usage::Vector, Modifiers::default(), vector.bank, vector.lanes().iter().copied());
        let mut gathered = self.copies.get(&key).copied().unwrap_or_else(|| self.copy(&lanes, reader));
        self.copies.insert(key, gathered);
        gathered.modifiers = vector.modifiers;
        gathered
    }

    /// Copies all but the lanes that are alone in their groups. Coalescing may still save some of the moves.
    fn copy(&mut self, lanes: &[Temporary], reader: &Instruction) -> Bundle {
        let mut targets = SmallVec::<[Temporary; 4]>::new();
        let mut moves = SmallVec::<[[Bundle; 2]; 4]>::new();
        for (index, &lane) in lanes.iter().enumerate() {
            let earlier = lanes[..index].iter().position(|&other| other == lane).map(|other| targets[other]);
            if let Some(target) = earlier.or((self.groups.size(lane) == 1).then_some(lane)) {
                targets.push(target);
                continue;
            }
            let target = self.code.temporary();
            self.groups.add();
            self.writers.push(None);
            targets.push(target);
            let group = Some(self.groups.representative(lane));
            let pair = [Bundle::of(Usage::Written, target), Bundle::of(Usage::PerLane, lane)];
            let group_of = |source: &Bundle| source.temporaries().next().map(|each| self.groups.representative(each));
            match moves.iter_mut().find(|[_, source]| group_of(source) == group) {
                Some(sibling) => sibling.iter_mut().zip(pair).for_each(|(old, new)| old.push(new.lanes()[0])),
                None => moves.push(pair),
            }
        }
        self.groups.unite_all(targets.iter().copied());
        // A reader that acts has its segment to itself.
        let segment = reader.segment - u32::from(reader.role != Role::Computes);
        for [target, source] in moves {
            let (opcode, operands) = (self.code.move_opcode, smallvec![target, source]);
            let copy = Instruction { opcode, role: Role::Computes, is_pinned: false, segment, operands, ..*reader };
            self.add(Instruction { family: u32::MAX - target.lanes()[0], ..copy });
        }
        if reader.role != Role::Computes {
            self.floor = self.top;
        }
        let lanes = targets.iter().map(|target| target.index() as u32);
        Bundle::new(Usage::Vector, Modifiers::default(), Bank::Temporaries, lanes)
    }
}

/// The position of the operand that goes with the one at `index`.
fn mate(index: usize, is_swapped: bool) -> usize {
    if is_swapped && matches!(index, 1 | 2) { 3 - index } else { index }
}
