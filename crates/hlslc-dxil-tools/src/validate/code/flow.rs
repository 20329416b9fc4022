//! Control flow, the order of definitions and uses, and the metadata on instructions.

use hlslc_base::HashSet;
use hlslc_bitcode::TypeId;
use hlslc_bitcode::read::Operation;

use super::graph::flood;
use super::{Code, Site};
use crate::node::Node;

const BRANCH: u32 = 1;
const FLATTEN: u32 = 2;
const FORCE_CASE: u32 = 5;
const LAST_HINT: u32 = 6;

impl Code<'_> {
    pub(super) fn check_flow(&self) {
        let graph = &self.graph;
        require!(self.place(), graph.predecessors[0].is_empty(), "BITCODE.VALID", "a branch leads to the first block");
        let ends = graph.order.iter().copied().filter(|&block| graph.successors[block as usize].is_empty());
        let can_end = flood(&graph.predecessors, ends.collect(), None);
        for &block in &graph.order {
            let site = self.site(self.body.blocks[block as usize].range.end - 1);
            for &target in
                site.numbers().iter().filter(|&&target| graph.ranks[target as usize] <= graph.ranks[block as usize])
            {
                require!(
                    site,
                    graph.dominates(target, block),
                    "FLOW.REDUCIBLE",
                    "a loop can be entered at more than one block"
                );
                require!(site, can_end[block as usize], "FLOW.DEADLOOP", "a loop has no way out");
            }
        }
    }
}

impl Site<'_> {
    pub(super) fn check_definitions(self) {
        let (graph, block) = (&self.code.graph, self.instruction.block);
        if self.instruction.operation == Operation::Switch {
            let mut cases = HashSet::default();
            let are_distinct = self.operands[1..].iter().all(|&case| cases.insert(self.module.integer(case)));
            require!(self, are_distinct, "BITCODE.VALID", "a switch has one case twice");
        }
        if self.instruction.operation != Operation::Phi {
            let is_defined =
                self.operands.iter().filter_map(|&operand| self.source(operand)).all(|source| source.dominates(self));
            require!(
                self,
                is_defined || !graph.is_reached(block),
                "BITCODE.VALID",
                "an operand is not defined on every path to its use"
            );
            return;
        }
        let is_first = self.position == self.code.body.blocks[block as usize].range.start
            || self.code.body.instructions[self.position - 1].operation == Operation::Phi;
        require!(self, is_first, "BITCODE.VALID", "a phi follows another kind of instruction");
        let mut sources = self.numbers().to_vec();
        sources.sort_unstable();
        require!(
            self,
            sources == graph.predecessors[block as usize],
            "BITCODE.VALID",
            "a phi does not have one value for each edge into its block"
        );
        let is_defined = self.operands.iter().zip(self.numbers()).all(|(&operand, &from)| {
            self.source(operand).is_none_or(|source| graph.dominates(source.instruction.block, from))
        });
        require!(self, is_defined, "BITCODE.VALID", "a phi's value is not defined on every path to its edge");
    }

    pub(super) fn check_attachments(self) {
        for &(kind, id) in &self.instruction.attachments {
            match (self.module.names.text(kind), Node::new(self.module, Some(id), "an attachment")) {
                ("dbg" | "tbaa" | "range" | "noalias" | "alias.scope" | "llvm.loop", _) => {}
                ("dx.controlflow.hints", Ok(node)) => self.check_hints(node),
                (name @ ("dx.precise" | "dx.nonuniform"), Ok(node)) => {
                    let is_flag = node.len() == 1 && matches!(node.word(0), Ok(0 | 1));
                    require!(self, is_flag, "META.VALUERANGE", "{name} is not 0 or 1");
                    let is_narrow = self
                        .operands
                        .iter()
                        .any(|&each| matches!(self.module.type_of(each), TypeId::HALF | TypeId::I16));
                    let is_vague = is_narrow && self.code.validator.has_minimum_precision();
                    require!(
                        self,
                        name != "dx.precise" || node.word(0) == Ok(0) || !is_vague,
                        "INSTR.MINPRECISIONNOTPRECISE",
                        "a precise instruction has an operand of minimum precision"
                    );
                }
                (name, _) => self.report("META.USED", format_args!("DXIL has no use for the attachment '{name}'")),
            }
        }
    }

    /// The hints follow the node itself and its name.
    fn check_hints(self, node: Node) {
        let operation = self.instruction.operation;
        require!(
            self,
            operation.is_terminator(),
            "META.CONTROLFLOWHINTNOTONCONTROLFLOW",
            "a hint for control flow is on another kind of instruction"
        );
        let hints = || (2..node.len().min(16)).map(|index| node.word(index).unwrap_or(0));
        let has = |wanted| hints().any(|hint| hint == wanted);
        require!(
            self,
            hints().all(|hint| (BRANCH..=LAST_HINT).contains(&hint)),
            "META.INVALIDCONTROLFLOWHINT",
            "a hint for control flow is unknown"
        );
        require!(
            self,
            !(has(BRANCH) && has(FLATTEN)),
            "META.BRANCHFLATTEN",
            "a branch is both to be kept and to be flattened"
        );
        require!(
            self,
            !has(FORCE_CASE) || operation == Operation::Switch,
            "META.FORCECASEONSWITCH",
            "only a switch can have the hint 'forcecase'"
        );
    }
}
