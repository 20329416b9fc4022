//! What a terminator chooses between, and what goes along each edge.

use hlslc_base::{HashMap, HashSet};
use hlslc_interface::Scalar;
use hlslc_ir::{Hint, Op, Value};

use super::graph::{Edge, NodeId};
use crate::import::Importer;
use crate::import::carry::Slot;
use crate::model::{BlockId, Instruction, Operation, TypeId, ValueId};
use crate::{Error, Result};

pub(super) struct Arm {
    pub(super) edge: Edge,
    pub(super) selectors: Vec<u64>,
}

impl<'a> Importer<'a> {
    /// What a node chooses by, and its ways on. The last is the default, and a condition's true comes first.
    pub(super) fn arms(&mut self, node: NodeId, terminator: Option<&'a Instruction>) -> Result<(Value, Vec<Arm>)> {
        let (source, plan) = (self.source, self.activation.plan.clone());
        let mut arms: Vec<_> = plan.graph.edges[node].iter().map(|&edge| Arm { edge, selectors: Vec::new() }).collect();
        if arms.len() < 2 {
            return Ok((Value::ABSENT, arms));
        }
        let selector = match terminator {
            None => {
                arms.iter_mut().skip(1).for_each(|arm| arm.selectors.push(arm.edge.block.index() as u64));
                let wanted = self.carried(Slot::Destination);
                self.value_of(&wanted, TypeId::I32)?
            }
            Some(branch) if matches!(branch.operation, Operation::Branch) => {
                arms[0].selectors.push(1);
                let condition = self.operand(source.operands[branch.operands][0])?;
                return Ok((self.value_of(&condition, TypeId::I1)?, arms));
            }
            Some(switch) => {
                let (selector, numbers) = self.switch_numbers(&source.operands[switch.operands])?;
                let positions: HashMap<_, _> = arms.iter().map(|arm| arm.edge.block).zip(0..).collect();
                let mut seen = HashSet::default();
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
    fn switch_numbers(&mut self, operands: &[ValueId]) -> Result<(Value, Vec<u64>)> {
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

    pub(super) fn pass_to_phis(&mut self, from: BlockId, to: BlockId) {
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

    pub(super) fn branch_hint(&self, branch: &Instruction) -> Hint {
        let kinds = ["hlsl.controlflow.hint", "dx.controlflow.hints"];
        let node = kinds.iter().find_map(|kind| self.source.attached(branch.attachments, kind));
        match node.and_then(|node| self.source.metadata_integer((*self.source.items(node).last()?)?)) {
            Some(1) => Hint::Branch,
            Some(2) => Hint::Flatten,
            _ => Hint::None,
        }
    }
}
