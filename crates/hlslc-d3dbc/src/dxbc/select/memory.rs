//! Variables, buffers and atomics.

use hlslc_interface::{ResourceId, ResourceKind, ResourceType};
use hlslc_ir::{AtomicOp, Flags, Op, Value};

use super::Selector;
use crate::dxbc::arrays::Column;
use crate::dxbc::resources::{file_of, has_ranges, range_id};
use crate::dxbc::tokens::file;
use crate::dxbc::tokens::opcode::*;
use crate::vec4::{Lane, Operand, Place, Register, Role, Usage};

impl Selector<'_, '_> {
    /// Before model 5.1, a resource cannot be chosen at run time.
    pub(super) fn resource(&mut self, handle: Value) -> Option<(Register, ResourceType)> {
        let (instruction, index) = (self.function[handle], self.function.operands(handle).first()?.present());
        (instruction.op == Op::Resource).then_some(())?;
        let (resource, ty) =
            (&self.module.resources[instruction.id::<ResourceId>()], self.module.types.resource(instruction.ty)?);
        let first = resource.binding?.register;
        let index = index.map_or(first.into(), |index| self.index(first, index));
        if has_ranges(self.module) {
            let mut register = Register::new(file_of(ty), range_id(self.module, instruction.id())).at(index);
            register.is_non_uniform = instruction.flags.contains(Flags::NON_UNIFORM) && index.relative.is_some();
            return Some((register, ty));
        }
        let is_inside = index.offset.wrapping_sub(first) < self.module.types.flat_len(resource.ty)?;
        (index.relative.is_none() && is_inside).then(|| (Register::of(file_of(ty)).at(index), ty))
    }

    /// The column that a pointer leads into, and the index of the row.
    fn pointee(&mut self, pointer: Value) -> Option<(Column, Option<Value>)> {
        let root = self.function.root_of(pointer);
        let column = match self.function[root].op {
            Op::Global => self.arrays.global(self.function[root].id())?,
            _ => {
                self.arrays.local(root, self.module.types.flat_len(self.module.types.pointee(self.function[root].ty))?)
            }
        };
        Some((column, self.function.operands(pointer).get(1).copied()))
    }

    fn shared_address(&self, column: Column, row: Option<Value>) -> [Lane; 2] {
        [row.map_or(Lane::bits(0), |row| self.walk.lane(row)), Lane::bits(4 * u32::from(column.lane))]
    }

    pub(super) fn variable_access(&mut self, value: Value) -> Option<()> {
        let operands = self.function.operands(value);
        let (column, row) = self.pointee(operands[0])?;
        let stored = operands.get(1).copied();
        (self.walk.scalar_of(stored.unwrap_or(value)).size() == 4).then_some(())?;
        if column.array.file == file::SHARED {
            let address = self.shared_address(column, row).map(|lane| Operand::one(Usage::Scalar, lane));
            return self.memory_access(value, LD_STRUCTURED, column.array, address.into(), stored);
        }
        let row = row.map_or(column.first_row.into(), |row| self.index(column.first_row, row));
        let place = Place::Fixed(column.array.at(row), column.lane);
        if column.array.file == file::IMMEDIATE_BUFFER {
            self.walk.define(value, &[place.into()]);
            return Some(());
        }
        let source = stored.map_or(place.into(), |stored| self.walk.lane(stored));
        let lane = self.walk.code.lanewise(MOV.into(), stored.map(|_| place), &[source]);
        self.walk.define(value, &[lane]);
        Some(())
    }

    pub(super) fn constant_row(&mut self, value: Value) -> Option<()> {
        let operands = self.function.operands(value);
        let (buffer, ty) = self.resource(operands[0])?;
        if ty.kind == ResourceKind::TextureBuffer {
            let row = self.vector(operands[1]);
            self.give(value, LD, Role::Computes, 4, [row, Operand::texel(buffer, 4)]);
        } else {
            let register = buffer.at(self.index(0, operands[1]));
            self.walk.define(value, &[0, 1, 2, 3].map(|lane| Place::Fixed(register, lane).into()));
        }
        Some(())
    }

    pub(super) fn raw_access(&mut self, value: Value) -> Option<()> {
        let operands = self.function.operands(value);
        let address: Vec<Operand> =
            operands[1..3].iter().filter_map(|part| part.present()).map(|part| self.scalar(part)).collect();
        let load = if address.len() == 2 { LD_STRUCTURED } else { LD_RAW };
        (self.walk.scalar_of(operands.get(3).copied().unwrap_or(value)).size() == 4).then_some(())?;
        let buffer = self.resource(operands[0])?.0;
        self.memory_access(value, load, buffer, address, operands.get(3).copied())
    }

    /// A load, or the store whose opcode follows that of the load.
    pub(super) fn memory_access(
        &mut self,
        value: Value,
        load: u32,
        memory: Register,
        address: Vec<Operand>,
        stored: Option<Value>,
    ) -> Option<()> {
        let Some(stored) = stored else {
            let lanes = self.module.types.lanes(self.function[value].ty);
            return self.read(
                value,
                load.into(),
                address.into_iter().chain([Operand::texel(memory, lanes)]).collect(),
                None,
            );
        };
        let mut lanes: Vec<Lane> =
            self.walk.lanes(stored).into_iter().map(|lane| self.walk.code.unmodified(lane)).collect();
        if load == LD_UAV_TYPED {
            lanes.resize(4, lanes[0]);
        }
        let target = Operand { usage: Usage::Written, ..Operand::texel(memory, lanes.len() as u32) };
        let data = self.walk.code.vector(&lanes);
        self.walk.code.push((load + 1).into(), Role::Acts, [target].into_iter().chain(address).chain([data]));
        Some(())
    }

    pub(super) fn atomic(&mut self, value: Value) -> Option<()> {
        let (instruction, operands) = (self.function[value], self.function.operands(value));
        let (place, &[operand, comparand]) = operands.split_last_chunk()?;
        let (memory, address): (Register, Vec<Lane>) = if instruction.op == Op::Atomic {
            let (column, row) = self.pointee(place[0])?;
            (column.array, self.shared_address(column, row).into())
        } else {
            (
                self.resource(place[0])?.0,
                place[1..].iter().filter_map(|part| part.present()).flat_map(|part| self.walk.lanes(part)).collect(),
            )
        };
        let unsigned = if self.walk.scalar_of(operand).is_signed() { 0 } else { 2 };
        // The opcode that gives nothing, and the one that gives the old value.
        let (silent, giving) = match AtomicOp::from_immediate(instruction.immediate) {
            AtomicOp::And => (Some(169), 181),
            AtomicOp::Or => (Some(170), 182),
            AtomicOp::Xor => (Some(171), 183),
            AtomicOp::CompareExchange => (Some(172), 185),
            AtomicOp::Add => (Some(173), 180),
            AtomicOp::Max => (Some(174 + unsigned), 186 + unsigned),
            AtomicOp::Min => (Some(175 + unsigned), 187 + unsigned),
            AtomicOp::Exchange => (None, 184),
        };
        let mut sources = vec![Operand::object(memory), self.walk.code.vector(&address)];
        for source in comparand.present().into_iter().chain([operand]) {
            let lane = self.walk.lane(source);
            sources.push(Operand::one(Usage::Scalar, self.walk.code.unmodified(lane)));
        }
        match silent.filter(|_| !self.walk.is_used(value)) {
            Some(token) => self.walk.code.push(token.into(), Role::Acts, sources),
            None => self.give(value, giving, Role::Acts, 1, sources),
        }
        Some(())
    }
}
