//! Finds the points at which each temporary holds a value. Instruction `n` reads at `2n` and writes at `2n + 1`.

use hlslc_base::IndexVec;
use smallvec::{SmallVec, smallvec};

use super::instruction::Block;
use super::{Code, Temporary};

/// A temporary that is live in more blocks than this gets one range around them all, which keeps the search linear.
const MOST_BLOCKS: usize = 128;

type Range = (u32, u32);

/// Sorted ranges of points, with both ends included.
#[derive(Clone, Debug, Default)]
pub(super) struct Lifetime(SmallVec<[Range; 2]>);

impl Lifetime {
    pub(super) fn start(&self) -> Option<u32> {
        self.0.first().map(|range| range.0)
    }

    pub(super) fn overlaps(&self, other: &Lifetime) -> bool {
        let (few, many) = if self.0.len() < other.0.len() { (self, other) } else { (other, self) };
        few.0.iter().any(|&(first, last)| many.from(first).first().is_some_and(|range| range.0 <= last))
    }

    /// The ranges that reach `point` or lie beyond it.
    fn from(&self, point: u32) -> &[Range] {
        &self.0[self.0.partition_point(|range| range.1 < point)..]
    }

    pub(super) fn absorb(&mut self, mut other: Lifetime) {
        if self.0.len() < other.0.len() {
            std::mem::swap(self, &mut other);
        }
        other.0.into_iter().for_each(|range| self.insert(range));
    }

    fn insert(&mut self, (first, last): Range) {
        let start = self.0.partition_point(|range| range.1 + 1 < first);
        let count = self.0[start..].iter().take_while(|range| range.0 <= last + 1).count();
        if count == 0 {
            return self.0.insert(start, (first, last));
        }
        self.0[start] = (first.min(self.0[start].0), last.max(self.0[start + count - 1].1));
        self.0.drain(start + 1..start + count);
    }
}

struct Search<'a> {
    code: &'a Code,
    /// The points of each block that has instructions.
    extents: IndexVec<Block, Option<Range>>,
    /// At the first block of an outermost loop, the points of all of it.
    loops: IndexVec<Block, Option<Range>>,
    /// The last temporary that was found to be live at the end of each block.
    visitors: IndexVec<Block, Option<Temporary>>,
    pending: Vec<Block>,
    ranges: Vec<Range>,
}

impl Code {
    pub(super) fn lifetimes(&self) -> IndexVec<Temporary, Lifetime> {
        let mut points = IndexVec::<Temporary, SmallVec<[u32; 4]>>::filled(SmallVec::new(), self.halves.len());
        let mut extents = IndexVec::<Block, Option<Range>>::filled(None, self.blocks.len());
        let mut loops = extents.clone();
        for (instruction, now) in self.instructions.iter().zip((0..).step_by(2)) {
            instruction.each_read(&self.registers, |temporary| {
                if points[temporary].last() != Some(&now) {
                    points[temporary].push(now);
                }
            });
            instruction.writes().for_each(|temporary| points[temporary].push(now + 1));
            extents[instruction.block].get_or_insert((now, now)).1 = now + 1;
            if let Some(first) = self.blocks[instruction.block].outermost_loop {
                loops[first].get_or_insert((now, now)).1 = now + 1;
            }
        }
        let visitors = IndexVec::filled(None, self.blocks.len());
        let mut search = Search { code: self, extents, loops, visitors, pending: Vec::new(), ranges: Vec::new() };
        points.iter().map(|(temporary, points)| search.lifetime(temporary, points)).collect()
    }
}

impl Search<'_> {
    fn block_at(&self, point: u32) -> Block {
        self.code.instructions[point as usize / 2].block
    }

    /// Follows each read back to the writes that reach it.
    fn lifetime(&mut self, temporary: Temporary, points: &[u32]) -> Lifetime {
        let (Some(&first), Some(&last)) = (points.first(), points.last()) else { return Lifetime::default() };
        if first % 2 == 1 && self.block_at(first) == self.block_at(last) {
            return Lifetime(smallvec![(first, last)]);
        }
        self.ranges.clear();
        self.pending.clear();
        let (mut start, mut block) = (0, None);
        for &point in points {
            let is_first_in_block = block.replace(self.block_at(point)) != block;
            if point % 2 == 1 {
                start = point;
            } else if is_first_in_block {
                start = self.extents[self.block_at(point)].map_or(point, |extent| extent.0);
                self.pending.extend(&self.code.blocks[self.block_at(point)].predecessors);
            }
            self.ranges.push((start, point));
        }
        let mut budget = MOST_BLOCKS + 4 * points.len();
        while let Some(block) = self.pending.pop() {
            if budget == 0 {
                let around =
                    |point| self.code.blocks[self.block_at(point)].outermost_loop.and_then(|at| self.loops[at]);
                return Lifetime(smallvec![(
                    around(first).map_or(first, |all| all.0),
                    around(last).map_or(last, |all| all.1)
                )]);
            }
            budget -= 1;
            if self.visitors[block].replace(temporary) == Some(temporary) {
                continue;
            }
            let mut write = None;
            if let Some((start, end)) = self.extents[block] {
                let inside = points[..points.partition_point(|&point| point <= end)].iter().rev();
                write = inside.take_while(|&&point| point >= start).find(|&point| point % 2 == 1);
                self.ranges.push((write.map_or(start, |&point| point), end));
            }
            if write.is_none() {
                self.pending.extend(&self.code.blocks[block].predecessors);
            }
        }
        self.ranges.sort_unstable();
        let mut lifetime = Lifetime::default();
        self.ranges.iter().for_each(|&range| lifetime.insert(range));
        lifetime
    }
}
