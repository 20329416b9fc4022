//! From blocks and branches to regions and exits.

mod calls;
mod graph;
mod plan;

use hlslc_base::{Format, HashMap};
use hlslc_interface::{Scalar, TypeId};
use hlslc_ir::{Hint, Label, Op, Value};

pub(super) use self::calls::{Activation, ActivationId};
use self::graph::{ENTRY, Edge, NodeId};
pub(super) use self::plan::Plan;
use self::plan::block_of;
use super::carry::Slot;
use super::{Datum, Importer};
use crate::model::{BlockId, Instruction, Operation, ValueKind};
use crate::{Error, Result};

/// From this depth on, a branch exits where it can, in place of nesting its other arm.
const FLAT_DEPTH: u32 = 24;

/// Where a jump can go: to a node, or out of the function.
type Goal = Option<NodeId>;

/// How a goal is reached from the code that is being emitted, and how often it has been.
#[derive(Clone, Copy, Default)]
pub(super) struct Route {
    jump: Option<(Op, Label)>,
    uses: u32,
}

/// An arm of a branch.
#[derive(Clone)]
struct Arm {
    edge: Edge,
    selectors: Vec<u64>,
}

impl<'a> Importer<'a> {
    /// Emits `node` and all that is planned below it. What runs off the end of the current region gets to `follow`.
    fn tree(&mut self, node: NodeId, follow: Goal) {
        if !self.go_deeper() {
            return;
        }
        let (plan, mut next) = (self.activation.plan.clone(), Some(node));
        while let Some(node) = next {
            next = match plan.nodes[node].loop_hint {
                Some(hint) => self.before(&plan.nodes[node].exits, follow, |this, follow| {
                    this.repetition(node, hint, follow);
                    None
                }),
                None => self.node(node, follow),
            };
        }
        self.nesting -= 1;
    }

    /// Emits `first`, and then each of `nodes` that is reached. Like the others here, it returns a node to go on with.
    fn before(&mut self, nodes: &[NodeId], follow: Goal, first: impl FnOnce(&mut Self, Goal) -> Goal) -> Goal {
        let Some((&earliest, later)) = nodes.split_first() else { return first(self, follow) };
        // The earliest is reached by leaving the branch or the loop itself.
        for &node in later.iter().rev() {
            let label = self.open(Op::Block, &[], Hint::None);
            self.begin_region(&[], &[]);
            self.route(Some(node)).jump = Some((Op::Exit, label));
        }
        first(self, Some(earliest));
        for pair in nodes.windows(2) {
            if self.route(Some(pair[0])).uses > 0 {
                self.tree(pair[0], Some(pair[1]));
            }
            self.end_region();
            self.close(&[]);
            if self.route(Some(pair[1])).uses == 0 {
                self.emit(Op::Unreachable, TypeId::VOID, &[]);
            }
        }
        nodes.last().copied().filter(|&last| self.route(Some(last)).uses > 0)
    }

    fn repetition(&mut self, header: NodeId, hint: Hint, follow: Goal) {
        // Direct3D 9 must be free to unroll.
        let hint = if self.module.target.format == Format::D3d9 { Hint::None } else { hint };
        self.control(Op::Loop, &[], hint, follow, |this, label| {
            let entering = this.route(Some(header)).jump.replace((Op::Continue, label));
            this.begin_region(&[], &[]);
            if let Some(next) = this.node(header, Some(header)) {
                this.tree(next, Some(header));
            }
            this.end_region();
            this.begin_region(&[], &[]);
            this.end_region();
            this.route(Some(header)).jump = entering;
        });
    }

    /// Emits a control instruction that nothing stands between and `follow`, so that leaving it gets there.
    fn control(
        &mut self,
        op: Op,
        operands: &[Value],
        hint: Hint,
        follow: Goal,
        regions: impl FnOnce(&mut Self, Label),
    ) {
        let label = self.open(op, operands, hint);
        let outer = *self.route(follow);
        self.route(follow).jump = Some((Op::Exit, label));
        regions(self, label);
        self.close(&[]);
        self.route(follow).jump = outer.jump;
        if self.route(follow).uses == outer.uses {
            self.emit(Op::Unreachable, TypeId::VOID, &[]);
        }
    }

    fn node(&mut self, node: NodeId, follow: Goal) -> Goal {
        let (plan, body) = (self.activation.plan.clone(), self.body());
        let terminator = block_of(body, node).and_then(|block| body.instructions_of(block).split_last());
        if let Some((last, others)) = terminator {
            for instruction in others {
                self.instruction(instruction);
                if !self.is_reachable() {
                    return None;
                }
            }
            self.arrive_at(last);
        }
        let terminator = terminator.map(|(last, _)| last);
        let (selector, mut arms) = match self.arms(node, terminator) {
            Ok(choice) => choice,
            Err(error) => {
                self.report(error);
                (Value::ABSENT, Vec::new())
            }
        };
        if let Some(bits) = self.function.constant_bits(selector) {
            let taken = arms.iter().position(|arm| arm.selectors.contains(&bits)).unwrap_or(arms.len() - 1);
            arms = vec![arms.swap_remove(taken)];
        }
        if arms.is_empty() {
            self.leave(terminator, follow);
            return None;
        }
        let (merges, hint) = (&plan.nodes[node].merges, terminator.map_or(Hint::None, |each| self.branch_hint(each)));
        let op = match arms[..] {
            [Arm { edge, .. }] if merges.is_empty() => return self.take(node, edge, follow),
            [_] => Op::Block,
            _ if self.ty(selector) == TypeId::BOOL => Op::If,
            _ => Op::Switch,
        };
        if op == Op::If
            && merges.is_empty()
            && let Some(leaving) = self.leaving_arm([arms[0].edge, arms[1].edge], follow)
        {
            self.open(Op::If, &[selector], hint);
            for (position, arm) in arms.iter().enumerate() {
                self.begin_region(&[], &[]);
                if position == leaving {
                    // No branch leads to the first block, so all that this arm does, it does by jumps.
                    self.take_all(node, arm.edge, Some(ENTRY));
                }
                self.end_region();
            }
            self.close(&[]);
            return self.take(node, arms[1 - leaving].edge, follow);
        }
        self.before(merges, follow, |this, follow| {
            let operands = if op == Op::Block { &[][..] } else { &[selector] };
            this.control(op, operands, hint, follow, |this, _| {
                for arm in &arms {
                    this.begin_region(&[], if op == Op::Switch { &arm.selectors } else { &[] });
                    this.take_all(node, arm.edge, follow);
                    this.end_region();
                }
            });
            None
        })
    }

    /// What a node chooses by, and its ways on. The last is the default, and a condition's true comes first.
    fn arms(&mut self, node: NodeId, terminator: Option<&'a Instruction>) -> Result<(Value, Vec<Arm>)> {
        let (source, plan) = (self.source, self.activation.plan.clone());
        let mut arms: Vec<_> = plan.graph.edges[node].iter().map(|&edge| Arm { edge, selectors: Vec::new() }).collect();
        if arms.len() < 2 {
            return Ok((Value::ABSENT, arms));
        }
        let selector = match terminator {
            None => {
                arms.iter_mut().skip(1).for_each(|arm| arm.selectors.push(arm.edge.block.index() as u64));
                let wanted = self.carried(Slot::Destination);
                self.value_of(&wanted, crate::model::TypeId::I32)?
            }
            Some(branch) if matches!(branch.operation, Operation::Branch) => {
                arms[0].selectors.push(1);
                let condition = self.operand(source.operands[branch.operands][0])?;
                return Ok((self.value_of(&condition, crate::model::TypeId::I1)?, arms));
            }
            Some(switch) => {
                let (selector, numbers) = self.switch_numbers(&source.operands[switch.operands])?;
                let positions: HashMap<_, _> = arms.iter().map(|arm| arm.edge.block).zip(0..).collect();
                let mut seen = hlslc_base::HashSet::default();
                for (block, number) in source.targets[switch.targets][1..].iter().zip(numbers) {
                    if seen.insert(number) && positions[block] != 0 {
                        arms[positions[block]].selectors.push(number);
                    }
                }
                selector
            }
        };
        arms.rotate_left(1);
        if let [Arm { ref selectors, .. }, _] = arms[..]
            && let [number] = selectors[..]
        {
            let number = self.u32(number as u32);
            arms[0].selectors[0] = 1;
            return Ok((self.test(Op::Equal, &[selector, number]), arms));
        }
        Ok((selector, arms))
    }

    /// A `u32` to switch on, and its value for each case.
    fn switch_numbers(&mut self, operands: &[crate::model::ValueId]) -> Result<(Value, Vec<u64>)> {
        let selector = self.integer_operand(operands[0])?;
        if selector.bits <= 32 {
            let numbers: Option<_> = operands[1..].iter().map(|&case| self.source.integer(case)).collect();
            let numbers = numbers.ok_or_else(|| Error::new("a case is not a constant"))?;
            return Ok((self.convert(selector.words[0], Scalar::U32), numbers));
        }
        let mut position = self.u32(0);
        for (&case, number) in operands[1..].iter().zip(1..) {
            let case = self.integer_operand(case)?;
            let (is_equal, number) = (self.equal(&selector, &case), self.u32(number));
            position = self.select(is_equal, number, position);
        }
        Ok((position, (1..operands.len() as u64).collect()))
    }

    /// The arm that should stand alone in its `if`, with the other after it: one that never gets to `follow`.
    fn leaving_arm(&self, edges: [Edge; 2], follow: Goal) -> Option<usize> {
        let plan = &self.activation.plan;
        let sources = follow.map_or(&plan.returns, |node| &plan.graph.predecessors[node]);
        let is_inline = |edge: Edge| plan.nodes[edge.to].is_inline && !self.is_looping(edge.to);
        let leaves = |edge: Edge| match is_inline(edge) {
            _ if self.depth() >= FLAT_DEPTH => true,
            true => !sources.iter().any(|&source| plan.subtrees.contains(edge.to, source)),
            false => Some(edge.to) != follow,
        };
        let size = |edge: Edge| if is_inline(edge) { plan.subtrees.size(edge.to) } else { 0 };
        (0..2).filter(|&arm| leaves(edges[arm])).min_by_key(|&arm| size(edges[arm]))
    }

    fn is_looping(&self, header: NodeId) -> bool {
        self.activation.routes.get(&Some(header)).is_some_and(|route| route.jump.is_some())
    }

    fn take_all(&mut self, from: NodeId, edge: Edge, follow: Goal) {
        if let Some(next) = self.take(from, edge, follow) {
            self.tree(next, follow);
        }
    }

    fn take(&mut self, from: NodeId, edge: Edge, follow: Goal) -> Goal {
        if let Some(from) = block_of(self.body(), from) {
            self.pass_to_phis(from, edge.block);
            if edge.to.index() != edge.block.index() {
                let wanted = Datum::Value(self.u32(edge.block.index() as u32));
                self.carry(Slot::Destination, &wanted);
            }
        }
        if self.activation.plan.nodes[edge.to].is_inline && !self.is_looping(edge.to) {
            return Some(edge.to);
        }
        self.go_to(Some(edge.to), follow);
        None
    }

    fn pass_to_phis(&mut self, from: BlockId, to: BlockId) {
        let (source, instructions) = (self.source, self.body().instructions_of(to));
        let mut passed = Vec::new();
        for phi in instructions.iter().take_while(|each| matches!(each.operation, Operation::Phi)) {
            let mut incoming = source.targets[phi.targets].iter().zip(&source.operands[phi.operands]);
            let value = incoming.find(|each| *each.0 == from).ok_or_else(|| Error::new("a phi lacks this branch"));
            match value.and_then(|(_, &value)| self.operand(value)) {
                Ok(datum) => passed.extend(phi.result.map(|result| (result, datum))),
                Err(error) => self.report(error),
            }
        }
        passed.iter().for_each(|(phi, datum)| self.carry(Slot::Phi(*phi), datum));
    }

    fn go_to(&mut self, goal: Goal, follow: Goal) {
        self.route(goal).uses += 1;
        if let Some((op, label)) = self.route(goal).jump.filter(|_| goal != follow) {
            self.jump(op, label, &[]);
        }
    }

    fn leave(&mut self, terminator: Option<&'a Instruction>, follow: Goal) {
        let Some(instruction) = terminator.filter(|each| matches!(each.operation, Operation::Return)) else {
            self.emit(Op::Unreachable, TypeId::VOID, &[]);
            return;
        };
        let returned = self.source.operands[instruction.operands].first();
        let returned = returned.filter(|&&value| !matches!(self.source.values[value].kind, ValueKind::Undefined));
        match returned.map_or(Ok(Datum::Undefined), |&value| self.operand(value)) {
            Ok(datum) if self.depth() == self.activation.depth && self.route(None).uses == 0 => {
                return self.activation.only_result = Some(datum);
            }
            Ok(datum) => self.carry(Slot::Result, &datum),
            Err(error) => self.report(error),
        }
        self.go_to(None, follow);
    }

    fn route(&mut self, goal: Goal) -> &mut Route {
        self.activation.routes.entry(goal).or_default()
    }

    fn branch_hint(&self, branch: &Instruction) -> Hint {
        let kinds = ["hlsl.controlflow.hint", "dx.controlflow.hints"];
        let node = kinds.iter().find_map(|kind| self.source.attached(branch.attachments, kind));
        match node.and_then(|node| self.source.metadata_integer((*self.source.items(node).last()?)?)) {
            Some(1) => Hint::Branch,
            Some(2) => Hint::Flatten,
            _ => Hint::None,
        }
    }
}
