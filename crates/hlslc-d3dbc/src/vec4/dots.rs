//! Makes a dot product of a sum of products whose factors turn out to lie in two registers.

use hlslc_base::IndexVec;
use smallvec::{SmallVec, smallvec};

use super::groups::{Groups, LANES};
use super::instruction::{Bundle, Instruction};
use super::{Code, Modifiers, Opcode, Role, Temporary, Usage};

/// A format's tokens for this.
#[derive(Clone, Copy)]
pub(crate) struct DotTokens {
    pub multiply: u32,
    pub multiply_add: u32,
    /// For two, three and four lanes.
    pub dots: [Option<u32>; 3],
}

impl Code {
    /// Runs once it is known which instructions have no siblings.
    pub(super) fn form_dots(&mut self, groups: &mut Groups) {
        let Some(tokens) = self.dot_tokens else { return };
        let mut reads = IndexVec::<Temporary, u32>::filled(0, self.halves.len());
        let mut writers = IndexVec::<Temporary, Option<usize>>::filled(None, self.halves.len());
        for (position, instruction) in self.instructions.iter().enumerate() {
            instruction.each_read(&self.registers, |temporary| reads[temporary] += 1);
            instruction.writes().for_each(|temporary| writers[temporary] = Some(position));
        }
        for last in (0..self.instructions.len()).rev() {
            let is_lone = |each: &Instruction, opcode: Opcode| {
                each.opcode == opcode
                    && (each.role, each.is_pinned, each.block) == (Role::Computes, false, self.instructions[last].block)
                    && each.operands.first().is_some_and(|result| result.lanes().len() == 1)
            };
            let saturate = self.instructions[last].opcode.saturate;
            let mut chain: SmallVec<[usize; LANES]> = smallvec![last];
            let mut link = &self.instructions[last];
            while chain.len() < LANES
                && is_lone(link, Opcode { saturate: saturate && chain.len() == 1, ..tokens.multiply_add.into() })
            {
                let sum = link.operands[3].temporaries().next().filter(|&sum| reads[sum] == 1);
                let Some(earlier) = sum.and_then(|sum| writers[sum]) else { break };
                if link.operands[3].modifiers != Modifiers::default() {
                    break;
                }
                chain.push(earlier);
                link = &self.instructions[earlier];
            }
            if chain.len() > 1
                && is_lone(link, tokens.multiply.into())
                && let Some(token) = tokens.dots[chain.len() - 2]
                && let Some([a, b]) = self.factors(&chain, groups)
            {
                [a, b].iter().for_each(|vector| groups.unite_all(vector.temporaries()));
                let dot = &mut self.instructions[last];
                (dot.opcode.token, dot.operands) = (token, smallvec![dot.operands[0], a, b]);
                chain[1..].iter().for_each(|&earlier| self.instructions[earlier].operands.clear());
            }
        }
        self.drop_emptied();
    }

    /// The two vectors of the products at `chain`, which lists the last one first.
    fn factors(&self, chain: &[usize], groups: &Groups) -> Option<[Bundle; 2]> {
        let mut products = chain.iter().rev().map(|&at| [1, 2].map(|side| self.instructions[at].operands[side]));
        let mut vectors = products.next()?.map(|factor| factor.with_usage(Usage::Vector));
        for [a, b] in products {
            let misfit = |vector: &Bundle, factor: Bundle| {
                let (first, lane) = (vector.temporaries().next(), factor.temporaries().next());
                let is_alike = (vector.bank, vector.modifiers) == (factor.bank, factor.modifiers);
                is_alike.then(|| groups.cost_of_uniting(first.zip(lane).map(<[_; 2]>::from).into_iter()))?
            };
            let cost = |[a, b]: [Bundle; 2]| Some((misfit(&vectors[0], a)? + misfit(&vectors[1], b)?, [a, b]));
            let (_, factors) = [[a, b], [b, a]].into_iter().filter_map(cost).min_by_key(|&(cost, _)| cost)?;
            vectors.iter_mut().zip(factors).for_each(|(vector, factor)| vector.push(factor.lanes()[0]));
        }
        let pairs = vectors.iter().flat_map(|vector| vector.temporaries().zip(vector.temporaries().skip(1)));
        groups.cost_of_uniting(pairs.map(<[_; 2]>::from)).map(|_| vectors)
    }
}
