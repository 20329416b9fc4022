//! Arithmetic on doubles, one to an instruction.

use hlslc_interface::Scalar;
use hlslc_ir::{Op, Value};

use super::Selector;
use crate::dxbc::tokens::opcode::*;
use crate::vec4::{Lane, Opcode, Operand, Role};

impl Selector<'_, '_> {
    /// For an operation that takes or gives a double.
    pub(super) fn double_arithmetic(&mut self, value: Value) -> Option<()> {
        let (instruction, operands) = (self.function[value], self.function.operands(value));
        let (from, to) = (self.walk.scalar_of(operands[0]), self.walk.scalar_of(value));
        let words = |selector: &Self, index: usize| selector.walk.lanes(operands[index]);
        let lanes: Vec<Lane> = match instruction.op {
            Op::MakeDouble => self.walk.operand_lanes(value).to_vec(),
            Op::SplitDouble => vec![words(self, 0)[instruction.immediate as usize]],
            Op::Select => self.choose_words(self.walk.lane(operands[0]), &words(self, 1), &words(self, 2)),
            Op::Convert if from == Scalar::Bool => {
                let one = [Lane::bits(0), Lane::bits((1f64.to_bits() >> 32) as u32)];
                self.choose_words(self.walk.lane(operands[0]), &one, &[Lane::bits(0); 2])
            }
            _ => return self.double_instruction(value, from, to),
        };
        self.walk.define(value, &lanes);
        Some(())
    }

    fn choose_words(&mut self, condition: Lane, if_true: &[Lane], if_false: &[Lane]) -> Vec<Lane> {
        let targets = self.walk.code.pair().places;
        (0..2)
            .map(|word| {
                self.walk.code.lanewise(MOVC.into(), Some(targets[word]), &[condition, if_true[word], if_false[word]])
            })
            .collect()
    }

    fn double_instruction(&mut self, value: Value, from: Scalar, to: Scalar) -> Option<()> {
        let op = self.function[value].op;
        let mut sources: Vec<Operand> =
            self.function.operands(value).iter().map(|&operand| self.double_source(operand)).collect();
        let token = match (op, from, to) {
            (Op::Convert, _, Scalar::Bool) => {
                sources.push(self.walk.code.double(&[Lane::bits(0); 2]));
                DNE
            }
            (Op::Convert, Scalar::F32, _) => FTOD,
            (Op::Convert, Scalar::I32, _) => ITOD,
            (Op::Convert, Scalar::U32, _) => UTOD,
            (Op::Convert, _, Scalar::F32) => DTOF,
            (Op::Convert, _, Scalar::I32) => DTOI,
            (Op::Convert, _, Scalar::U32) => DTOU,
            (Op::Negate | Op::Abs | Op::Saturate, ..) => DMOV,
            (Op::Add | Op::Subtract, ..) => DADD,
            (Op::Multiply, ..) => DMUL,
            (Op::Divide, ..) => DDIV,
            (Op::MultiplyAdd | Op::FusedMultiplyAdd, ..) => DFMA,
            (Op::Min, ..) => DMIN,
            (Op::Max, ..) => DMAX,
            (Op::Equal, ..) => DEQ,
            (Op::NotEqual, ..) => DNE,
            (Op::Less | Op::Greater, ..) => DLT,
            (Op::GreaterEqual | Op::LessEqual, ..) => DGE,
            _ => return None,
        };
        match op {
            Op::Negate | Op::Subtract => sources.last_mut()?.modifiers.negate = true,
            Op::Abs => sources[0].modifiers.absolute = true,
            Op::Greater | Op::LessEqual => sources.swap(0, 1),
            _ => {}
        }
        let results = if to == Scalar::F64 { self.walk.code.pair() } else { self.walk.code.results(1) };
        self.walk.define_results(value, &results);
        // It acts, so that a word that nothing reads is written all the same.
        self.walk.code.push(
            Opcode { saturate: op == Op::Saturate, ..token.into() },
            Role::Acts,
            [results].into_iter().chain(sources),
        );
        Some(())
    }

    fn double_source(&mut self, value: Value) -> Operand {
        let lanes = self.walk.lanes(value);
        if self.walk.is_double(value) { self.walk.code.double(&lanes) } else { self.walk.code.vector(&lanes) }
    }
}
