//! Orders the instructions: so that each follows what it reads, and then so that few lanes are live at once.

use std::ops::Range;

use hlslc_base::IndexVec;
use smallvec::SmallVec;

use super::{Code, Role, Temporary};

/// For each instruction, those in its block whose results it reads.
struct Dependencies {
    ends: Vec<u32>,
    sources: Vec<u32>,
}

impl Dependencies {
    fn of(code: &Code) -> Self {
        let mut writers = IndexVec::<Temporary, Option<u32>>::filled(None, code.halves.len());
        for (instruction, position) in code.instructions.iter().zip(0..).filter(|(each, _)| each.role != Role::Copies) {
            instruction.writes().for_each(|temporary| writers[temporary] = Some(position));
        }
        let (mut ends, mut sources) = (vec![0], Vec::new());
        for instruction in &code.instructions {
            let start = sources.len();
            instruction.each_read(&code.registers, |temporary| {
                let writer = writers[temporary].filter(|&at| code.instructions[at as usize].block == instruction.block);
                sources.extend(writer.filter(|writer| sources[start..].last() != Some(writer)));
            });
            ends.push(sources.len() as u32);
        }
        Self { ends, sources }
    }

    fn range(&self, position: usize) -> Range<usize> {
        self.ends[position] as usize..self.ends[position + 1] as usize
    }

    /// Appends `root` to `order`, after those of its sources that are not yet placed.
    fn place(&self, root: usize, is_placed: &mut [bool], order: &mut Vec<usize>) {
        let mut stack = SmallVec::<[(usize, Range<usize>); 16]>::new();
        if !std::mem::replace(&mut is_placed[root], true) {
            stack.push((root, self.range(root)));
        }
        while let Some((position, rest)) = stack.last_mut() {
            match rest.next().map(|index| self.sources[index] as usize) {
                Some(source) if std::mem::replace(&mut is_placed[source], true) => {}
                Some(source) => stack.push((source, self.range(source))),
                None => {
                    order.push(*position);
                    stack.pop();
                }
            }
        }
    }
}

impl Code {
    /// Moves up whatever a merged instruction needs.
    pub(super) fn restore_order(&mut self) {
        let (dependencies, count) = (Dependencies::of(self), self.instructions.len());
        let (mut is_placed, mut order) = (vec![false; count], Vec::with_capacity(count));
        for root in 0..count {
            let (start, segment) = (order.len(), self.instructions[root].segment);
            dependencies.place(root, &mut is_placed, &mut order);
            order[start..].iter().for_each(|&moved| self.instructions[moved].segment = segment);
        }
        self.reorder(order);
    }

    /// In each segment, computes every value as late as possible, if that needs fewer lanes than the source's order.
    pub(super) fn relieve_pressure(&mut self) {
        let (mut dependencies, count) = (Dependencies::of(self), self.instructions.len());
        let mut is_root = vec![true; count];
        let mut heights = vec![0u32; count];
        let mut reads = IndexVec::<Temporary, u32>::filled(0, self.halves.len());
        for (position, instruction) in self.instructions.iter().enumerate() {
            instruction.each_read(&self.registers, |temporary| reads[temporary] += 1);
            let range = dependencies.range(position);
            let sources = &mut dependencies.sources[range];
            // The longest chain goes first, while the least is held.
            sources.sort_by_key(|&source| std::cmp::Reverse(heights[source as usize]));
            for source in sources.iter().map(|&source| source as usize) {
                if self.instructions[source].segment == instruction.segment {
                    (is_root[source], heights[position]) = (false, heights[position].max(heights[source] + 1));
                }
            }
        }
        let (mut is_placed, mut order) = (vec![false; count], Vec::with_capacity(count));
        for segment in self.instructions.chunk_by(|a, b| a.segment == b.segment) {
            let range = order.len()..order.len() + segment.len();
            for root in range.clone().filter(|&position| is_root[position]) {
                dependencies.place(root, &mut is_placed, &mut order);
            }
            let late = self.peak(order[range.clone()].iter().copied(), &mut reads);
            segment.iter().for_each(|each| each.each_read(&self.registers, |temporary| reads[temporary] += 1));
            if self.peak(range.clone(), &mut reads) <= late {
                order.splice(range.clone(), range);
            }
        }
        self.reorder(order);
    }

    /// By how much the number of live lanes grows at most. Counts down the `reads` that each temporary has left.
    fn peak(&self, order: impl Iterator<Item = usize>, reads: &mut IndexVec<Temporary, u32>) -> i64 {
        let (mut live, mut peak) = (0, 0);
        for instruction in order.map(|position| &self.instructions[position]) {
            instruction.each_read(&self.registers, |temporary| {
                reads[temporary] -= 1;
                live -= i64::from(reads[temporary] == 0);
            });
            live += instruction.writes().count() as i64;
            peak = peak.max(live);
        }
        peak
    }

    /// `order` lists the old positions.
    fn reorder(&mut self, mut order: Vec<usize>) {
        for start in 0..order.len() {
            let mut position = start;
            while order[position] != start {
                let next = std::mem::replace(&mut order[position], position);
                self.instructions.swap(position, next);
                position = next;
            }
            order[position] = position;
        }
    }
}
