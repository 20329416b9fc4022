//! Loads, stores and atomics at an offset in a buffer, and atomics on texels.

use hlslc_bitcode::dx::Opcode;
use hlslc_bitcode::{TypeId, Value};
use hlslc_container::ShaderFlags;
use hlslc_interface::{ResourceKind, Scalar};
use hlslc_ir::{self as ir, AtomicOp, Op};

use super::Code;
use super::calls::{Arguments, Padded};
use crate::numbers::{self, scalar_type};

const ROW_BYTES: u32 = 16;

impl Code<'_, '_> {
    pub(super) fn buffer(&mut self, value: ir::Value) -> Option<Value> {
        let (instruction, operands) = (&self.function[value], self.function.operands(value));
        let (handle, has_raw_operations) = (operands[0], self.program.model().at_least(6, 2));
        match instruction.op {
            Op::RowLoad => Some(self.row_load(value)),
            Op::RawLoad => {
                let (address, ty) = (self.raw_address(operands), self.type_of(value));
                let used = self.survey.used_lanes[value] & lane_mask(self.lane_count(value));
                let (mask, alignment) = (lane_mask((used | 1).ilog2() as usize + 1), self.scalar_of(value).size());
                let loaded = match has_raw_operations {
                    true => self.run(Opcode::RawBufferLoad, ty, (handle, address, mask, alignment))?,
                    false => self.call(Opcode::BufferLoad, ty, (handle, address)),
                };
                Some(self.read_result(value, loaded))
            }
            Op::RawStore => {
                let (address, stored, ty) = (self.raw_address(operands), operands[3], self.type_of(operands[3]));
                let arguments = (handle, address, Padded(stored, 4, ty), lane_mask(self.lane_count(stored)));
                match has_raw_operations {
                    true => self.run(Opcode::RawBufferStore, ty, (arguments, self.scalar_of(stored).size())),
                    false => self.run(Opcode::BufferStore, ty, arguments),
                }
            }
            Op::RawAtomic => {
                let address = (self.raw_address(operands), self.undef(TypeId::I32));
                Some(self.resource_atomic(value, address, &operands[3..]))
            }
            Op::TexelAtomic => Some(self.resource_atomic(value, Padded(operands[1], 3, TypeId::I32), &operands[2..])),
            _ => {
                let step: i8 = if instruction.immediate != 0 { 1 } else { -1 };
                if self.bound(handle).is_some_and(|bound| bound.counter_step.replace(step) == Some(-step)) {
                    self.fail("a buffer's counter can go up or down, but not both".into());
                }
                Some(self.call(Opcode::BufferUpdateCounter, TypeId::VOID, (handle, step as u8)))
            }
        }
    }

    /// The element and the offset; or the offset and `undef`.
    pub(super) fn raw_address(&mut self, operands: &[ir::Value]) -> (Value, Value) {
        let offset = self.get(operands[2]);
        match operands[1].present() {
            Some(element) => (self.get(element), offset),
            None => (offset, self.undef(TypeId::I32)),
        }
    }

    fn row_load(&mut self, value: ir::Value) -> Value {
        let &[handle, row] = self.function.operands(value) else { unreachable!("a row has a handle and a number") };
        let (ty, lane_size, used) = (self.type_of(value), self.scalar_of(value).size(), self.survey.used_lanes[value]);
        let start = self
            .function
            .constant_bits(row)
            .map_or(self.function[value].immediate as u32, |row| (row as u32).wrapping_mul(ROW_BYTES));
        if let Some(bound) = self.bound(handle) {
            let lanes = (0..ROW_BYTES / lane_size).filter(|lane| used >> lane & 1 != 0);
            bound.read_offsets.extend(lanes.map(|lane| start.wrapping_add(lane * lane_size)));
        }
        if self.resource(handle).kind == ResourceKind::ConstantBuffer {
            return self.call(Opcode::CBufferLoadLegacy, ty, (handle, row));
        }
        let no_offset = self.undef(TypeId::I32);
        self.call(Opcode::BufferLoad, ty, (handle, row, no_offset))
    }

    /// `operands` are the value and the comparand.
    fn resource_atomic(&mut self, value: ir::Value, address: impl Arguments, operands: &[ir::Value]) -> Value {
        let (handle, scalar) = (self.function.operands(value)[0], self.scalar_of(operands[0]));
        if scalar.size() == 8 {
            self.require(6, "a 64-bit atomic operation");
            self.needs.model.minor = self.needs.model.minor.max(6);
            if numbers::is_typed(self.resource(handle).kind) {
                self.needs.flags |= ShaderFlags::INT64_ATOMICS_ON_TYPED_RESOURCES;
            }
            match (self.is_in_library_array(handle), self.bound(handle)) {
                (false, Some(bound)) => bound.has_64bit_atomics = true,
                _ => self.needs.flags |= ShaderFlags::INT64_ATOMICS_ON_HEAP_RESOURCES,
            }
        }
        let ty = if scalar == Scalar::F32 { TypeId::I32 } else { scalar_type(scalar) };
        let [operand, comparand] = [operands[0], operands[1]].map(|operand| {
            let operand = self.get(operand.present()?);
            Some(if scalar == Scalar::F32 { self.bits_as(operand, ty) } else { operand })
        });
        let unsigned = if scalar.is_signed() { 0 } else { 2 };
        let operation: u32 = match AtomicOp::from_immediate(self.function[value].immediate) {
            op @ (AtomicOp::Min | AtomicOp::Max) => op as u32 + unsigned,
            AtomicOp::Exchange => 8,
            op => op as u32,
        };
        let old = match comparand {
            Some(comparand) => self.call(Opcode::AtomicCompareExchange, ty, (handle, address, comparand, operand)),
            None => self.call(Opcode::AtomicBinOp, ty, (handle, operation, address, operand)),
        };
        if scalar == Scalar::F32 && self.survey.used_lanes[value] != 0 { self.bits_as(old, TypeId::FLOAT) } else { old }
    }

    /// The value of a read that returned the struct `loaded`.
    pub(super) fn read_result(&mut self, value: ir::Value, loaded: Value) -> Value {
        if self.survey.asks_status {
            self.reads.insert(value, loaded);
        }
        let ty = self.type_of(value);
        if self.lane_count(value) == 1 || self.is_long(value) { self.field(loaded, 0, ty) } else { loaded }
    }
}

fn lane_mask(lanes: usize) -> u8 {
    (1 << lanes) - 1
}
