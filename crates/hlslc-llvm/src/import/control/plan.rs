//! Where each block of a function goes in the structured code.
//!
//! A block with one way in stands where that branch is. One that several branches meet at follows its dominator's own
//! branch. One that lies outside its dominator's loop follows that loop.
//!
//! A loop holds only the blocks that can come round again, so threads that leave it in different iterations meet
//! before they go on. The exception is a block that uses a convergence token of the loop's: it belongs to one iteration.

use hlslc_base::{HashMap, IndexVec};
use hlslc_ir::Hint;

use super::Goal;
use super::graph::{ENTRY, Graph, Intervals, NodeId};
use crate::import::check;
use crate::import::{Sizes, describe};
use crate::model::{BlockId, Body, FunctionId, Instruction, InstructionId, Module, Operation, ValueId, ValueKind};
use crate::{Result, fail};

#[derive(Default)]
pub(in crate::import) struct Plan {
    pub(super) graph: Graph,
    pub(super) nodes: IndexVec<NodeId, Node>,
    /// Of the code that is emitted with each node.
    pub(super) subtrees: Intervals,
    loops: Loops,
    /// The value of each local variable that is stored to once, before it is ever loaded, and has no other use. These
    /// are most variables of code that was not optimised.
    pub(in crate::import) constant_variables: HashMap<ValueId, ValueId>,
}

#[derive(Clone, Default)]
pub(super) struct Node {
    /// Present if it is a loop's header.
    pub(super) loop_hint: Option<Hint>,
    /// It stands in the place of the one branch to it.
    pub(super) is_inline: bool,
}

impl Plan {
    pub(in crate::import) fn of(module: &Module, sizes: &Sizes, function: FunctionId) -> Result<Self> {
        let body = &module.functions[function].body;
        let in_function = || format!("function '{}'", module.function_name(function));
        check_blocks(module, body).map_err(|error| error.within(in_function))?;
        let graph = Graph::of(module, body).map_err(|error| error.within(in_function))?;
        let mut homes = IndexVec::filled(ENTRY, body.instructions.len());
        for (block, range) in body.blocks.iter().map(|(id, block)| (id, block.range.clone())) {
            range.for_each(|position| homes[InstructionId::new(position)] = NodeId::new(block.index()));
        }
        for (id, instruction) in body.instructions.iter().filter(|&(id, _)| graph.rank[homes[id]].is_some()) {
            check_instruction(module, sizes, body, id)
                .map_err(|error| describe(error, module, function, instruction))?;
        }

        let loops = Loops::of(&graph, &token_users(module, body, &homes, &graph));
        let mut nodes = IndexVec::filled(Node::default(), graph.edges.len());
        let mut parents = graph.dominator.clone();
        for &node in &graph.order[1..] {
            let (latches, ways_in): (Vec<NodeId>, Vec<_>) =
                graph.predecessors[node].iter().partition(|&&from| graph.goes_back(from, node));
            let is_kept =
                latches.iter().filter_map(|&latch| terminator(body, latch)).any(|each| keeps_loop(module, each));
            nodes[node].loop_hint = (!latches.is_empty()).then_some(if is_kept { Hint::Loop } else { Hint::None });
            match loops.outermost_left(&graph, graph.dominator[node], node) {
                Some(header) => parents[node] = header,
                None => nodes[node].is_inline = ways_in.len() == 1,
            }
        }
        Ok(Self {
            subtrees: Intervals::of(&graph.order, &parents),
            constant_variables: constant_variables(module, body, &homes, &graph),
            nodes,
            loops,
            graph,
        })
    }

    pub(super) fn goal_of(&self, node: NodeId) -> Goal {
        self.graph.rank[node].expect("an edge that is taken leads to a node that can be reached")
    }

    pub(super) fn is_in_loop(&self, goal: Goal, header: NodeId) -> bool {
        self.graph.order.get(goal).is_some_and(|&node| self.loops.around(node).any(|each| each == header))
    }
}

/// `None` for a dispatch.
pub(super) fn block_of(body: &Body, node: NodeId) -> Option<BlockId> {
    (node.index() < body.blocks.len()).then(|| BlockId::new(node.index()))
}

fn terminator(body: &Body, node: NodeId) -> Option<&Instruction> {
    body.instructions_of(block_of(body, node)?).last()
}

fn keeps_loop(module: &Module, latch: &Instruction) -> bool {
    let properties = module.attached(latch.attachments, "llvm.loop").map_or(&[][..], |node| module.items(node));
    let mut names = properties.iter().filter_map(|&property| module.metadata_text(module.item(property?, 0)?));
    names.any(|name| name == "llvm.loop.unroll.disable")
}

fn check_blocks(module: &Module, body: &Body) -> Result<()> {
    for block in body.blocks.ids() {
        let Some((last, others)) = body.instructions_of(block).split_last() else { fail!("a block is empty") };
        let count = match last.operation {
            Operation::Branch => last.operands.len() + 1,
            Operation::Switch => last.operands.len(),
            _ => 0,
        };
        if !last.operation.is_terminator() || others.iter().any(|each| each.operation.is_terminator()) {
            fail!("a block does not end with its only terminator");
        }
        if last.targets.len() != count || module.targets[last.targets].iter().any(|&to| body.blocks.get(to).is_none()) {
            fail!("a branch has the wrong targets");
        }
    }
    Ok(())
}

fn check_instruction(module: &Module, sizes: &Sizes, body: &Body, id: InstructionId) -> Result<()> {
    let instruction = &body.instructions[id];
    let operands = &module.operands[instruction.operands];
    for &value in operands.iter().chain(&instruction.result) {
        check::value_type(module, sizes, module.type_of(value))?;
        let is_own = match module.values[value].kind {
            ValueKind::Result(source) => body.instructions.get(source).is_some_and(|each| each.result == Some(value)),
            ValueKind::Parameter(position) => body.parameters.get(position as usize) == Some(&value),
            _ => true,
        };
        if !is_own {
            fail!("an operand belongs to another function");
        }
    }
    check::operation(module, instruction.operation, operands, module.result_type(instruction))
}

/// For each node, those that use a convergence token which it makes.
fn token_users(
    module: &Module,
    body: &Body,
    homes: &IndexVec<InstructionId, NodeId>,
    graph: &Graph,
) -> IndexVec<NodeId, Vec<NodeId>> {
    let mut users = IndexVec::filled(Vec::new(), graph.edges.len());
    for (id, instruction) in body.instructions.iter() {
        let bundles = module.bundles[instruction.bundles].iter();
        for bundle in bundles.filter(|bundle| module.names.text(bundle.tag) == "convergencectrl") {
            if let [token] = module.operands[bundle.operands]
                && let ValueKind::Result(source) = module.values[token].kind
                && let Some(&home) = homes.get(source)
            {
                users[home].push(homes[id]);
            }
        }
    }
    users
}

/// Each loop is known by its header.
#[derive(Default)]
struct Loops {
    innermost: IndexVec<NodeId, Option<NodeId>>,
    outer: IndexVec<NodeId, Option<NodeId>>,
}

impl Loops {
    fn of(graph: &Graph, token_users: &IndexVec<NodeId, Vec<NodeId>>) -> Self {
        let none = IndexVec::filled(None, graph.edges.len());
        let mut loops = Self { innermost: none.clone(), outer: none };
        for &header in graph.order.iter().rev() {
            let latches = graph.predecessors[header].iter().copied().filter(|&from| graph.goes_back(from, header));
            let mut work: Vec<_> = latches.collect();
            if work.is_empty() {
                continue;
            }
            loops.innermost[header] = Some(header);
            work.extend(&token_users[header]);
            while let Some(node) = work.pop() {
                let whole = loops.around(node).last().unwrap_or(node);
                if whole == header || !graph.dominates(header, whole) {
                    continue;
                }
                let link = if loops.innermost[whole].is_some() { &mut loops.outer } else { &mut loops.innermost };
                link[whole] = Some(header);
                work.extend(graph.predecessors[whole].iter().chain(&token_users[whole]));
            }
        }
        loops
    }

    /// From the innermost out.
    fn around(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(self.innermost[node], |&header| self.outer[header])
    }

    /// The outermost loop that holds `from` but not `to`, which it dominates.
    fn outermost_left(&self, graph: &Graph, from: NodeId, to: NodeId) -> Option<NodeId> {
        let shared = self.around(to).find(|&header| graph.dominates(header, from));
        self.around(from).take_while(|&header| Some(header) != shared).last()
    }
}

fn constant_variables(
    module: &Module,
    body: &Body,
    homes: &IndexVec<InstructionId, NodeId>,
    graph: &Graph,
) -> HashMap<ValueId, ValueId> {
    let is_variable = |value: ValueId| match module.values[value].kind {
        ValueKind::Result(id) => {
            body.instructions.get(id).is_some_and(|each| matches!(each.operation, Operation::Alloca { .. }))
        }
        _ => false,
    };
    let mut stores = HashMap::default();
    for (id, instruction) in body.instructions.iter() {
        if let (Operation::Store { .. }, &[pointer, value]) =
            (instruction.operation, &module.operands[instruction.operands])
            && is_variable(pointer)
        {
            stores.insert(pointer, (id, value));
        }
    }
    for (id, instruction) in body.instructions.iter().filter(|&(id, _)| graph.rank[homes[id]].is_some()) {
        let operands = &module.operands[instruction.operands];
        for (position, operand) in operands.iter().enumerate() {
            let Some(&(store, value)) = stores.get(operand) else { continue };
            let is_harmless = match instruction.operation {
                Operation::Store { .. } => id == store && position == 0,
                Operation::Load { .. } if homes[store] == homes[id] && id < store => false,
                Operation::Load { .. } => {
                    module.result_type(instruction) == module.type_of(value) && graph.dominates(homes[store], homes[id])
                }
                Operation::Call { .. } => module.name_of(operands[0]).starts_with("llvm.lifetime."),
                _ => false,
            };
            if !is_harmless {
                stores.remove(operand);
            }
        }
    }
    stores.into_iter().map(|(variable, (_, value))| (variable, value)).collect()
}
