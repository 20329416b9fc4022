//! A function's control flow graph, made reducible, with its dominators.
//!
//! A cycle that has several entries gets a node of its own in front of them. Every edge to one of the entries goes to
//! that *dispatch* instead, and says which it wants. Nothing is copied.

use hlslc_base::{HashSet, IndexVec, define_index};

use crate::model::{BlockId, Body, Module};
use crate::{Result, fail};

/// Nodes visited in the search for cycles, which takes a pass for each level of them.
const MAX_SEARCH: usize = 1 << 24;

define_index! {
    /// A block has the same number as a node. The dispatches come after the blocks.
    pub(super) struct NodeId;
}

pub(super) const ENTRY: NodeId = NodeId::new(0);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Edge {
    pub(super) to: NodeId,
    /// Where it leads in the end, after any dispatch.
    pub(super) block: BlockId,
}

#[derive(Default)]
pub(super) struct Graph {
    /// Each node's distinct edges.
    pub(super) edges: IndexVec<NodeId, Vec<Edge>>,
    /// One for each edge from a node that can be reached.
    pub(super) predecessors: IndexVec<NodeId, Vec<NodeId>>,
    /// The nodes that can be reached, in reverse postorder.
    pub(super) order: Vec<NodeId>,
    /// Each node's position in `order`.
    pub(super) rank: IndexVec<NodeId, Option<usize>>,
    pub(super) dominator: IndexVec<NodeId, NodeId>,
    dominance: Intervals,
}

impl Graph {
    pub(super) fn of(module: &Module, body: &Body) -> Result<Self> {
        let edges_of = |block| {
            let targets = body.instructions_of(block).last().map_or(&[][..], |last| &module.targets[last.targets]);
            let mut seen = HashSet::default();
            let distinct = targets.iter().filter(|&&target| seen.insert(target));
            distinct.map(|&block| Edge { to: NodeId::new(block.index()), block }).collect()
        };
        let mut graph = Self::from_edges(body.blocks.ids().map(edges_of).collect());
        if !graph.predecessors[ENTRY].is_empty() {
            fail!("a branch leads to the first block");
        }
        let is_sound = |&from: &NodeId| {
            graph.edges[from].iter().all(|edge| !graph.goes_back(from, edge.to) || graph.dominates(edge.to, from))
        };
        if !graph.order.iter().all(is_sound) {
            graph.add_dispatches()?;
            graph = Self::from_edges(graph.edges);
        }
        Ok(graph)
    }

    pub(super) fn goes_back(&self, from: NodeId, to: NodeId) -> bool {
        self.rank[to] <= self.rank[from]
    }

    pub(super) fn dominates(&self, above: NodeId, below: NodeId) -> bool {
        self.dominance.contains(above, below)
    }

    fn from_edges(edges: IndexVec<NodeId, Vec<Edge>>) -> Self {
        let mut order = postorder(&edges, &[ENTRY], &mut edges.ids().collect());
        order.reverse();
        let mut rank = IndexVec::filled(None, edges.len());
        let mut predecessors = IndexVec::filled(Vec::new(), edges.len());
        for (position, &node) in order.iter().enumerate() {
            rank[node] = Some(position);
            edges[node].iter().for_each(|edge| predecessors[edge.to].push(node));
        }
        let dominator = dominators(&order, &rank, &predecessors);
        let dominance = Intervals::of(&order, &dominator);
        Self { edges, predecessors, order, rank, dominator, dominance }
    }

    fn add_dispatches(&mut self) -> Result<()> {
        let (mut regions, mut searched) = (vec![self.order.clone()], 0);
        while let Some(region) = regions.pop() {
            searched += region.len();
            if searched > MAX_SEARCH {
                fail!("the loops are nested too deeply");
            }
            for mut cycle in self.cycles(&region) {
                let members: HashSet<NodeId> = cycle.iter().copied().collect();
                let is_entry = |node: &NodeId| self.predecessors[*node].iter().any(|from| !members.contains(from));
                let entries: Vec<_> = cycle.iter().copied().filter(is_entry).collect();
                if entries.len() > 1 {
                    self.add_dispatch(&entries);
                } else {
                    cycle.retain(|node| !entries.contains(node));
                }
                // Without its header, what is left of the cycle holds the cycles inside it.
                regions.push(cycle);
            }
        }
        Ok(())
    }

    fn add_dispatch(&mut self, entries: &[NodeId]) {
        let (dispatch, mut sources, mut onward) = (self.edges.next_id(), Vec::new(), Vec::new());
        for &entry in entries {
            for from in std::mem::replace(&mut self.predecessors[entry], vec![dispatch]) {
                for edge in self.edges[from].iter_mut().filter(|edge| edge.to == entry) {
                    onward.push(*edge);
                    edge.to = dispatch;
                }
                sources.push(from);
            }
        }
        onward.sort_unstable();
        onward.dedup();
        self.edges.push(onward);
        self.predecessors.push(sources);
    }

    /// The strongly connected parts of `region` that have more than one node.
    fn cycles(&self, region: &[NodeId]) -> Vec<Vec<NodeId>> {
        let mut unplaced: HashSet<NodeId> = region.iter().copied().collect();
        let mut cycles = Vec::new();
        for start in postorder(&self.edges, region, &mut unplaced.clone()).into_iter().rev() {
            let mut cycle: Vec<_> = unplaced.take(&start).into_iter().collect();
            let mut next = 0;
            while let Some(&node) = cycle.get(next) {
                cycle.extend(self.predecessors[node].iter().filter(|from| unplaced.remove(from)));
                next += 1;
            }
            cycles.extend((cycle.len() > 1).then_some(cycle));
        }
        cycles
    }
}

/// Of the nodes in `unvisited` that `starts` lead to. A node's last edge is followed first, so that the reverse has the
/// order of the source.
fn postorder(edges: &IndexVec<NodeId, Vec<Edge>>, starts: &[NodeId], unvisited: &mut HashSet<NodeId>) -> Vec<NodeId> {
    let mut order = Vec::new();
    let mut work: Vec<_> = starts.iter().map(|&start| (start, false)).collect();
    while let Some((node, is_finished)) = work.pop() {
        if is_finished {
            order.push(node);
        } else if unvisited.remove(&node) {
            work.push((node, true));
            work.extend(edges[node].iter().map(|edge| (edge.to, false)));
        }
    }
    order
}

/// Each node's immediate dominator, by the iteration of Cooper, Harvey and Kennedy.
fn dominators(
    order: &[NodeId],
    rank: &IndexVec<NodeId, Option<usize>>,
    predecessors: &IndexVec<NodeId, Vec<NodeId>>,
) -> IndexVec<NodeId, NodeId> {
    let mut dominator = IndexVec::filled(ENTRY, rank.len());
    for round in 0.. {
        let mut has_changed = false;
        for &node in &order[1..] {
            let known = predecessors[node].iter().rev().copied().filter(|&from| round > 0 || rank[from] < rank[node]);
            let common = known.reduce(|mut a, mut b| {
                while a != b {
                    if rank[a] > rank[b] { a = dominator[a] } else { b = dominator[b] }
                }
                a
            });
            let common = common.unwrap_or(ENTRY);
            has_changed |= std::mem::replace(&mut dominator[node], common) != common;
        }
        if round > 0 && !has_changed {
            break;
        }
    }
    dominator
}

/// Numbers a tree's nodes so that those below each one are a range.
#[derive(Default)]
pub(super) struct Intervals(IndexVec<NodeId, std::ops::Range<usize>>);

impl Intervals {
    /// In `order`, each node comes after its parent.
    pub(super) fn of(order: &[NodeId], parent: &IndexVec<NodeId, NodeId>) -> Self {
        let mut sizes = IndexVec::filled(1, parent.len());
        for &node in order[1..].iter().rev() {
            sizes[parent[node]] += sizes[node];
        }
        // Each range grows to its full size as its children are placed.
        let mut ranges = IndexVec::filled(usize::MAX..usize::MAX, parent.len());
        ranges[ENTRY] = 0..1;
        for &node in &order[1..] {
            let start = ranges[parent[node]].end;
            ranges[parent[node]].end += sizes[node];
            ranges[node] = start..start + 1;
        }
        Self(ranges)
    }

    pub(super) fn contains(&self, above: NodeId, below: NodeId) -> bool {
        self.0[above].contains(&self.0[below].start)
    }

    pub(super) fn size(&self, node: NodeId) -> usize {
        self.0[node].len()
    }
}
