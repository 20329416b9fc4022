//! Vectors of more than four lanes, which are LLVM's own vectors.

use hlslc_bitcode::dx::Opcode;
use hlslc_bitcode::{Constant, Operation, Type, TypeId, Value};
use hlslc_ir::{self as ir, Op};

use super::Code;

impl Code<'_, '_> {
    #[inline]
    pub(super) fn is_long(&self, value: ir::Value) -> bool {
        // A constant buffer's row of 16-bit numbers is a struct.
        self.program.ir.types.lanes(self.function[value].ty) > 4 && self.function[value].op != Op::RowLoad
    }

    /// `None` unless the instruction makes, takes apart, reduces, loads or stores a long vector.
    pub(super) fn long_vector(&mut self, value: ir::Value) -> Option<Option<Value>> {
        let (instruction, operands) = (&self.function[value], self.function.operands(value));
        let vector = match instruction.op {
            Op::Construct | Op::Insert | Op::RawLoad => value,
            Op::Index | Op::Any | Op::All | Op::Dot => operands[0],
            Op::RawStore => operands[3],
            _ => return None,
        };
        if !self.is_long(vector) {
            return None;
        }
        let (ty, alignment) = (self.type_of(vector), self.scalar_of(vector).size());
        Some(Some(match instruction.op {
            Op::Construct => self.construct(ty, operands),
            Op::Insert => {
                let operands = [self.get(operands[0]), self.get(operands[1]), self.i32(instruction.immediate as u32)];
                self.body.value(Operation::InsertElement, ty, &operands)
            }
            Op::Index => {
                let (lane, operands) = (self.type_of(value), [self.get(vector), self.get(operands[1])]);
                self.body.value(Operation::ExtractElement, lane, &operands)
            }
            Op::Any => self.call(Opcode::VectorReduceOr, ty, vector),
            Op::All => self.call(Opcode::VectorReduceAnd, ty, vector),
            Op::Dot => self.call(Opcode::FDot, ty, operands),
            Op::RawLoad => {
                let address = self.raw_address(operands);
                let loaded = self.call(Opcode::RawBufferVectorLoad, ty, (operands[0], address, alignment));
                self.read_result(value, loaded)
            }
            _ => {
                let address = self.raw_address(operands);
                return Some(self.run(Opcode::RawBufferVectorStore, ty, (operands[0], address, vector, alignment)));
            }
        }))
    }

    fn construct(&mut self, ty: TypeId, lanes: &[ir::Value]) -> Value {
        let (undef, is_splat) = (self.undef(ty), lanes.iter().all(|&lane| lane == lanes[0]));
        let filled = if is_splat { &lanes[..1] } else { lanes };
        let vector = (0..).zip(filled).fold(undef, |vector, (index, &lane)| {
            let operands = [vector, self.get(lane), self.i32(index)];
            self.body.value(Operation::InsertElement, ty, &operands)
        });
        if !is_splat {
            return vector;
        }
        let mask = self.shaped_like(ty, TypeId::I32);
        let mask = self.splat(mask, 0);
        self.body.value(Operation::ShuffleVector, ty, &[vector, undef, mask])
    }

    /// `scalar`, or a vector of it if `ty` is a vector.
    #[inline]
    pub(super) fn shaped_like(&mut self, ty: TypeId, scalar: TypeId) -> TypeId {
        match self.program.module.types.get(ty) {
            Type::Vector { length, .. } => self.program.module.types.vector(scalar, length),
            _ => scalar,
        }
    }

    /// A constant with `bits` in every lane.
    pub(super) fn splat(&mut self, ty: TypeId, bits: u64) -> Value {
        let constants = &mut self.program.module.constants;
        match self.program.module.types.get(ty) {
            Type::Vector { .. } if bits == 0 => constants.intern(ty, Constant::Null, &[]),
            Type::Vector { element, length } => {
                let lanes = vec![constants.scalar(element, bits); length as usize];
                constants.aggregate(ty, &lanes)
            }
            _ => constants.scalar(ty, bits),
        }
    }
}
