//! From blocks and branches to regions.
//!
//! The code has only the jumps that HLSL has, since a driver must find its structure again in DXIL, and the other
//! targets have no more. An arm that wants to get to a block elsewhere notes that as its *goal*, and runs off its end, or
//! breaks out of its loop. Where threads with several goals come together, each block stands in an `if` that tests for
//! it. In code that was structured to begin with, nothing tests, and the optimiser removes the notes.

mod branches;
mod calls;
mod graph;
mod plan;
mod regions;
mod traps;

use std::collections::BTreeSet;

use hlslc_base::Format;
use hlslc_interface::TypeId;
use hlslc_ir::{Hint, Label, Op, Value};

use self::branches::Arm;
pub(super) use self::calls::{Activation, ActivationId};
use self::graph::{Edge, NodeId};
pub(super) use self::plan::Plan;
use self::plan::block_of;
pub(super) use self::traps::Traps;
use super::carry::Slot;
use super::{Datum, Importer};
use crate::model::{self, Instruction, Operation};

/// From this depth on, blocks stand one after another, and not one inside another.
const FLAT_DEPTH: u32 = 20;

/// A node's rank, or one more than any for leaving the function.
type Goal = usize;

/// Those of the threads that get to some place in the code. If there are none, its region has ended.
type Goals = BTreeSet<Goal>;

pub(super) struct OpenLoop {
    header: NodeId,
    label: Label,
    /// Of the threads that have broken out of it.
    breaks: Goals,
    /// How many switches in it are open. Nothing jumps out of those.
    switches: u32,
}

impl<'a> Importer<'a> {
    /// Emits `root`, and all below it that is reached within the current loop.
    fn tree(&mut self, root: NodeId) -> Goals {
        let goals = self.visit(root);
        self.below_root(root, goals)
    }

    fn below_root(&mut self, root: NodeId, mut goals: Goals) -> Goals {
        let plan = self.activation.plan.clone();
        loop {
            let node_of = |&goal: &Goal| Some((goal, *plan.graph.order.get(goal)?));
            let is_own = |&(goal, node): &_| node != root && plan.subtrees.contains(root, node) && self.is_inside(goal);
            let Some((goal, node)) = goals.iter().filter_map(node_of).find(is_own) else { return goals };
            goals.remove(&goal);
            if goals.is_empty() {
                goals = self.visit(node);
                continue;
            }
            let is_wanted = self.has_goal([goal]);
            self.open(Op::If, &[is_wanted], Hint::None);
            self.begin_region(&[], &[]);
            goals.extend(if self.depth() < FLAT_DEPTH { self.tree(node) } else { self.visit(node) });
            self.close_with_empty_region();
        }
    }

    /// Emits a node and its branch, or the whole loop that it is the header of.
    fn visit(&mut self, node: NodeId) -> Goals {
        let mut goals = Goals::new();
        if self.go_deeper() {
            goals = match self.activation.plan.nodes[node].loop_hint {
                Some(hint) => self.repetition(node, hint),
                None => self.node(node),
            };
            self.nesting -= 1;
        }
        if goals.is_empty() {
            self.emit(Op::Unreachable, TypeId::VOID, &[]);
        }
        goals
    }

    fn repetition(&mut self, header: NodeId, hint: Hint) -> Goals {
        // `loop {}` is how a program stops that has no system to stop it.
        let is_bare = block_of(self.body(), header).is_some_and(|block| self.body().instructions_of(block).len() == 1);
        if is_bare && self.activation.plan.graph.edges[header].iter().all(|edge| edge.to == header) {
            self.end_thread();
            return Goals::new();
        }
        // Direct3D 9 must be free to unroll.
        let hint = if self.module.target.format == Format::D3d9 { Hint::None } else { hint };
        let label = self.open_breakable(Op::Loop, &[], hint);
        self.activation.loops.push(OpenLoop { header, label, breaks: Goals::new(), switches: 0 });
        self.begin_region(&[], &[]);
        let goals = self.node(header);
        if self.below_root(header, goals).is_empty() {
            self.emit(Op::Unreachable, TypeId::VOID, &[]);
        }
        self.close_with_empty_region();
        let breaks = self.activation.loops.pop().map(|open| open.breaks).unwrap_or_default();
        self.pass_traps_on(!breaks.is_empty());
        self.break_out(breaks)
    }

    fn node(&mut self, node: NodeId) -> Goals {
        let body = self.body();
        let code = block_of(body, node).and_then(|block| body.instructions_of(block).split_last());
        if let Some((last, others)) = code {
            for instruction in others {
                self.instruction(instruction);
                if !self.is_reachable() {
                    return Goals::new();
                }
            }
            self.arrive_at(last);
        }
        let terminator = code.map(|(last, _)| last);
        let (selector, mut arms) = self.arms(node, terminator).unwrap_or_else(|error| {
            self.report(error);
            (Value::ABSENT, Vec::new())
        });
        if let Some(bits) = self.function.constant_bits(selector) {
            let taken = arms.iter().position(|arm| arm.selectors.contains(&bits)).unwrap_or(arms.len() - 1);
            arms = vec![arms.swap_remove(taken)];
        }
        let hint = terminator.map_or(Hint::None, |each| self.branch_hint(each));
        match arms[..] {
            [] => self.leave(terminator),
            [Arm { edge, .. }] => self.take(node, edge, false),
            [Arm { edge: a, .. }, Arm { edge: b, .. }] if self.ty(selector) == TypeId::BOOL => {
                self.branch(node, selector, [a, b], hint)
            }
            _ => self.switch(node, selector, &arms, hint),
        }
    }

    /// If the smaller arm never comes back, the other stands after the `if`.
    fn branch(&mut self, node: NodeId, mut condition: Value, mut edges: [Edge; 2], hint: Hint) -> Goals {
        let plan = &self.activation.plan;
        let size = |edge: Edge| match self.is_inline(node, edge) {
            true => 2 + plan.subtrees.size(edge.to),
            false => usize::from(self.is_inside(plan.goal_of(edge.to))),
        };
        if size(edges[1]) < size(edges[0]) && size(edges[1]) != 1 {
            edges.reverse();
            condition = self.arithmetic(Op::Not, &[condition]);
        }
        self.open(Op::If, &[condition], hint);
        self.begin_region(&[], &[]);
        let mut goals = self.take(node, edges[0], true);
        if goals.is_empty() {
            self.close_with_empty_region();
            return self.take(node, edges[1], false);
        }
        self.end_region();
        self.begin_region(&[], &[]);
        goals.extend(self.take(node, edges[1], true));
        self.end_region();
        self.close(&[]);
        goals
    }

    fn switch(&mut self, node: NodeId, selector: Value, arms: &[Arm], hint: Hint) -> Goals {
        let mut goals = Goals::new();
        self.open_breakable(Op::Switch, &[selector], hint);
        self.activation.loops.last_mut().into_iter().for_each(|open| open.switches += 1);
        for arm in arms {
            self.begin_region(&[], &arm.selectors);
            goals.extend(self.take(node, arm.edge, true));
            self.end_region();
        }
        self.activation.loops.last_mut().into_iter().for_each(|open| open.switches -= 1);
        self.close(&[]);
        self.pass_traps_on(!goals.is_empty());
        self.break_out(goals)
    }

    /// With `may_nest`, a block that has no other way in is emitted here.
    fn take(&mut self, from: NodeId, edge: Edge, may_nest: bool) -> Goals {
        if let Some(from) = block_of(self.body(), from) {
            self.pass_to_phis(from, edge.block);
            if edge.to.index() != edge.block.index() {
                let wanted = self.u32(edge.block.index() as u32);
                self.carry(Slot::Destination, &wanted.into());
            }
        }
        if may_nest && self.is_inline(from, edge) && self.depth() < FLAT_DEPTH {
            return self.tree(edge.to);
        }
        self.go_to(self.activation.plan.goal_of(edge.to))
    }

    fn leave(&mut self, terminator: Option<&'a Instruction>) -> Goals {
        let Some(instruction) = terminator.filter(|each| matches!(each.operation, Operation::Return)) else {
            return Goals::new();
        };
        let returned = self.source.operands[instruction.operands].first();
        let is_only =
            !std::mem::replace(&mut self.activation.has_returned, true) && self.depth() == self.activation.depth;
        match returned.map_or(Ok(Datum::Undefined), |&value| self.operand(value)) {
            Ok(datum) if is_only => self.activation.only_result = Some(datum),
            Ok(datum) => self.carry(Slot::Result, &datum),
            Err(error) => self.report(error),
        }
        self.go_to(self.activation.plan.graph.order.len())
    }

    fn go_to(&mut self, goal: Goal) -> Goals {
        let number = self.u32(goal as u32);
        self.carry(Slot::Goal, &number.into());
        self.break_out([goal].into())
    }

    /// Takes the threads whose goals lie outside the current loop out of it, and returns the others' goals.
    fn break_out(&mut self, goals: Goals) -> Goals {
        let Some(&OpenLoop { label, switches: 0, .. }) = self.activation.loops.last() else { return goals };
        let (inside, outside): (Goals, Goals) = goals.into_iter().partition(|&goal| self.is_inside(goal));
        match (inside.is_empty(), outside.is_empty()) {
            (_, true) => {}
            (true, false) => _ = self.jump(Op::Exit, label, &[]),
            (false, false) => {
                let leaves = self.has_goal(outside.iter().copied());
                self.exit_if(leaves, label);
            }
        }
        self.activation.loops.last_mut().into_iter().for_each(|open| open.breaks.extend(&outside));
        inside
    }

    fn has_goal(&mut self, goals: impl IntoIterator<Item = Goal>) -> Value {
        let (noted, no) = (self.carried(Slot::Goal), self.bool(false));
        let noted = self.value_of(&noted, model::TypeId::I32).expect("a goal is noted as a word");
        goals.into_iter().fold(no, |others, goal| {
            let is_it = self.with_word(Op::Equal, noted, goal as u32);
            self.arithmetic(Op::Or, &[others, is_it])
        })
    }

    fn is_inline(&self, from: NodeId, edge: Edge) -> bool {
        self.activation.plan.nodes[edge.to].is_inline && !self.activation.plan.graph.goes_back(from, edge.to)
    }

    /// Of the current loop, if there is one.
    fn is_inside(&self, goal: Goal) -> bool {
        self.activation.loops.last().is_none_or(|open| self.activation.plan.is_in_loop(goal, open.header))
    }
}
