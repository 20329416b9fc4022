//! Operations across a wave or a quad.

use hlslc_bitcode::dx::Opcode;
use hlslc_bitcode::{TypeId, Value};
use hlslc_container::ShaderFlags;
use hlslc_ir::{self as ir, Instruction, Op, WaveOp};

use super::Code;
use super::calls::Lanes;

impl Code<'_, '_> {
    pub(super) fn wave(&mut self, instruction: &Instruction, operands: &[ir::Value]) -> Value {
        self.needs.flags |= ShaderFlags::WAVE_OPERATIONS;
        let ty = operands.first().map_or(TypeId::VOID, |&first| self.type_of(first));
        let (opcode, overload) = match instruction.op {
            Op::WaveLaneIndex => (Opcode::WaveGetLaneIndex, TypeId::VOID),
            Op::WaveLaneCount => (Opcode::WaveGetLaneCount, TypeId::VOID),
            Op::WaveIsFirstLane => (Opcode::WaveIsFirstLane, TypeId::VOID),
            Op::WaveAny => (Opcode::WaveAnyTrue, TypeId::VOID),
            Op::WaveAll => (Opcode::WaveAllTrue, TypeId::VOID),
            Op::WaveBallot => (Opcode::WaveActiveBallot, TypeId::VOID),
            Op::WaveAllEqual => (Opcode::WaveActiveAllEqual, ty),
            Op::WaveReadLane => (Opcode::WaveReadLaneAt, ty),
            Op::WaveReadFirst => (Opcode::WaveReadLaneFirst, ty),
            Op::WaveMatch => (Opcode::WaveMatch, ty),
            Op::QuadReadLane => (Opcode::QuadReadLaneAt, ty),
            Op::QuadSwap => return self.call(Opcode::QuadOp, ty, (operands, instruction.immediate as u8)),
            Op::QuadAny | Op::QuadAll => {
                return self.call(Opcode::QuadVote, ty, (operands, u8::from(instruction.op == Op::QuadAll)));
            }
            _ => return self.wave_arithmetic(WaveOp::from_immediate(instruction.immediate), ty, operands),
        };
        self.call(opcode, overload, operands)
    }

    /// A reduction has one operand. A prefix has a second, its partition, which may be absent.
    fn wave_arithmetic(&mut self, op: WaveOp, ty: TypeId, operands: &[ir::Value]) -> Value {
        let (value, is_unsigned) = (operands[0], u8::from(self.scalar_of(operands[0]).is_unsigned()));
        let bitwise = (op as u8).checked_sub(WaveOp::And as u8);
        match (op, operands.get(1).map(|partition| partition.present()), bitwise) {
            (WaveOp::CountBits, None, _) => self.call(Opcode::WaveAllBitCount, TypeId::VOID, value),
            (WaveOp::CountBits, Some(None), _) => self.call(Opcode::WavePrefixBitCount, TypeId::VOID, value),
            (WaveOp::CountBits, Some(Some(partition)), _) => {
                self.call(Opcode::WaveMultiPrefixBitCount, TypeId::VOID, (value, Lanes(partition)))
            }
            (_, None, Some(bitwise)) => self.call(Opcode::WaveActiveBit, ty, (value, bitwise)),
            (_, None, None) => self.call(Opcode::WaveActiveOp, ty, (value, op as u8, is_unsigned)),
            (_, Some(None), _) => self.call(Opcode::WavePrefixOp, ty, (value, op as u8, is_unsigned)),
            (_, Some(Some(partition)), _) => {
                let kind = bitwise.map_or(if op == WaveOp::Sum { 0 } else { 4 }, |bitwise| bitwise + 1);
                self.call(Opcode::WaveMultiPrefixOp, ty, (value, Lanes(partition), kind, is_unsigned))
            }
        }
    }
}
