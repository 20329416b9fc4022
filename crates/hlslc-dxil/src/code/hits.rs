//! Hit objects, and the reordering of threads by them.

use hlslc_bitcode::dx::{Class, Opcode};
use hlslc_bitcode::{TypeId, Value};
use hlslc_ir::{self as ir, Op, RayProperty};

use super::Code;
use super::calls::Lanes;
use crate::opcodes;

impl Code<'_, '_> {
    pub(super) fn hit(&mut self, value: ir::Value) -> Option<Value> {
        let (instruction, operands) = (&self.function[value], self.function.operands(value));
        let ray = |first: usize| {
            (Lanes(operands[first]), operands[first + 1], Lanes(operands[first + 2]), operands[first + 3])
        };
        let void = TypeId::VOID;
        match instruction.op {
            Op::MakeNop => self.run(Opcode::HitObjectMakeNop, void, ()),
            Op::MakeMiss => self.run(Opcode::HitObjectMakeMiss, void, (&operands[..2], ray(2))),
            Op::Reorder => self.run(Opcode::MaybeReorderThread, void, operands),
            Op::WithTableIndex => self.run(Opcode::HitObjectSetShaderTableIndex, void, operands),
            Op::HitRootConstant => self.run(Opcode::HitObjectLoadLocalRootTableConstant, void, operands),
            Op::HitValue => {
                let (property, leaf) = RayProperty::with_leaf(instruction.immediate);
                let (opcode, ty) = (opcodes::of_hit(property)?, self.type_of(value));
                let (row, column) = match opcode.class() {
                    Class::HitObjectStateMatrix => (Some(leaf / 4), Some(leaf % 4)),
                    class => (None, (class == Class::HitObjectStateVector).then_some(leaf)),
                };
                self.run(opcode, ty, (operands, row, column))
            }
            Op::HitFromQuery if operands[2] == ir::Value::ABSENT => {
                let query = self.query(operands[0]);
                self.run(Opcode::HitObjectFromRayQuery, void, query)
            }
            op => {
                let record = self.pointer(*operands.last()?);
                let ty = self.value_type(record);
                match op {
                    Op::TraceHit => self.run(Opcode::HitObjectTraceRay, ty, (&operands[..6], ray(6), record)),
                    Op::InvokeHit => self.run(Opcode::HitObjectInvoke, ty, (operands[0], record)),
                    Op::HitAttributes => self.run(Opcode::HitObjectAttributes, ty, (operands[0], record)),
                    _ => {
                        let query = self.query(operands[0]);
                        self.run(Opcode::HitObjectFromRayQueryWithAttrs, ty, (query, operands[1], record))
                    }
                }
            }
        }
    }
}
