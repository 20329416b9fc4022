//! The graph of a function's blocks, and their dominators.

use hlslc_bitcode::read::{Body, Module};

const UNREACHED: u32 = u32::MAX;

pub(super) struct Graph {
    pub(super) successors: Vec<Vec<u32>>,
    /// In order, once for each edge.
    pub(super) predecessors: Vec<Vec<u32>>,
    /// The blocks that can be reached, in reverse postorder.
    pub(super) order: Vec<u32>,
    /// Each block's position in `order`.
    pub(super) ranks: Vec<u32>,
    /// Each block's subtree of dominators, as a range of numbers.
    subtrees: Vec<std::ops::Range<u32>>,
}

impl Graph {
    pub(super) fn of(module: &Module, body: &Body) -> Self {
        let terminators = body.blocks.iter().map(|block| &body.instructions[block.range.end - 1]);
        let successors: Vec<_> = terminators.map(|each| module.numbers[each.numbers].to_vec()).collect();
        let mut predecessors = vec![Vec::new(); successors.len()];
        for (targets, block) in successors.iter().zip(0..) {
            targets.iter().for_each(|&target| predecessors[target as usize].push(block));
        }
        let (order, mut ranks) = (reverse_postorder(&successors), vec![UNREACHED; successors.len()]);
        order.iter().zip(0..).for_each(|(&block, rank)| ranks[block as usize] = rank);
        let mut graph = Self { successors, predecessors, order, ranks, subtrees: Vec::new() };
        graph.find_dominators();
        graph
    }

    /// Edges that lead back are left out. That changes nothing in a reducible graph, and in any other one of them
    /// leads to a block that does not dominate it.
    fn find_dominators(&mut self) {
        // All by rank.
        let mut parents = vec![0; self.order.len()];
        for (rank, &block) in self.order.iter().enumerate().skip(1) {
            let earlier = self.predecessors[block as usize].iter().map(|&from| self.ranks[from as usize] as usize);
            let common = earlier.filter(|&from| from < rank).reduce(|mut one, mut other| {
                while one != other {
                    (one, other) = (parents[one.max(other)], one.min(other));
                }
                one
            });
            parents[rank] = common.unwrap_or(0);
        }
        let mut sizes = vec![1; parents.len()];
        (1..parents.len()).rev().for_each(|rank| sizes[parents[rank]] += sizes[rank]);
        let mut next_free = vec![0; parents.len()];
        self.subtrees = vec![0..0; self.ranks.len()];
        for (rank, &block) in self.order.iter().enumerate() {
            let start = next_free[parents[rank]];
            next_free[parents[rank]] += sizes[rank];
            next_free[rank] = start + 1;
            self.subtrees[block as usize] = start..start + sizes[rank];
        }
    }

    pub(super) fn is_reached(&self, block: u32) -> bool {
        self.ranks[block as usize] != UNREACHED
    }

    /// Everything dominates a block that cannot be reached.
    pub(super) fn dominates(&self, one: u32, other: u32) -> bool {
        !self.is_reached(other) || self.subtrees[one as usize].contains(&self.subtrees[other as usize].start)
    }
}

fn reverse_postorder(successors: &[Vec<u32>]) -> Vec<u32> {
    let (mut order, mut is_seen) = (Vec::new(), vec![false; successors.len()]);
    let mut path = vec![(0, successors[0].iter())];
    is_seen[0] = true;
    while let Some((block, targets)) = path.last_mut() {
        match targets.find(|&&target| !std::mem::replace(&mut is_seen[target as usize], true)) {
            Some(&target) => path.push((target, successors[target as usize].iter())),
            None => {
                order.push(*block);
                path.pop();
            }
        }
    }
    order.reverse();
    order
}

/// Whether each block can be reached from `starts` along `edges`, without entering `barred`.
pub(super) fn flood(edges: &[Vec<u32>], mut starts: Vec<u32>, barred: Option<u32>) -> Vec<bool> {
    let mut is_reached = vec![false; edges.len()];
    while let Some(block) = starts.pop() {
        if Some(block) != barred && !std::mem::replace(&mut is_reached[block as usize], true) {
            starts.extend(&edges[block as usize]);
        }
    }
    is_reached
}
