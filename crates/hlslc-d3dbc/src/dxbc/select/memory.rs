//! Variables, buffers and atomics.

use hlslc_interface::{ResourceId, ResourceKind, ResourceType};
use hlslc_ir::{AtomicOp, Flags, Op, Value};
use smallvec::{SmallVec, smallvec};

use super::Selector;
use super::runs::split_constant;
use crate::dxbc::arrays::Column;
use crate::dxbc::resources::{file_of, has_ranges};
use crate::dxbc::rules::MOST_CONSTANT_ROWS;
use crate::dxbc::tokens::file;
use crate::dxbc::tokens::opcode::*;
use crate::vec4::{Index, Lane, Operand, Place, Register, Role, Usage};

impl Selector<'_, '_> {
    pub(super) fn resource(&mut self, handle: Value) -> Option<(Register, ResourceType)> {
        let (instruction, index) = (self.function[handle], self.function.operands(handle).first()?.present());
        (instruction.op == Op::Resource).then_some(())?;
        let (id, ty): (ResourceId, _) = (instruction.id(), self.module.types.resource(instruction.ty)?);
        let first = self.module.resources[id].binding?.register;
        let index = index.map_or(first.into(), |index| self.index(first, index));
        if has_ranges(self.module) {
            let mut register = Register::new(file_of(ty), self.bindings.range_ids[id]).at(index);
            register.is_non_uniform = instruction.flags.contains(Flags::NON_UNIFORM) && index.relative.is_some();
            return Some((register, ty));
        }
        if index.relative.is_some() {
            return self.refuse("an index into so long an array of resources must be known when compiling");
        }
        Some((Register::of(file_of(ty)).at(index), ty))
    }

    /// Like [`index`](Self::index), but the operand also adds the constant in `i + 1`, if that is below `rows`.
    fn row_index(&mut self, base: u32, rows: u32, value: Value) -> Index {
        match split_constant(self.function, value) {
            (variable, constant) if variable != Value::ABSENT && constant < rows => {
                self.index(base + constant, variable)
            }
            _ => self.index(base, value),
        }
    }

    /// The column that a pointer leads into, and the index of the element.
    fn pointee(&mut self, pointer: Value) -> Option<(Column, Option<Value>)> {
        let root = self.function.root_of(pointer);
        let column = match self.function[root].op {
            Op::Global => self.arrays.global(self.function[root].id())?,
            _ => self.arrays.local(root, self.module.types.pointee(self.function[root].ty)),
        };
        Some((column, self.function.operands(pointer).get(1).copied()))
    }

    pub(super) fn variable_access(&mut self, value: Value) -> Option<()> {
        let operands = self.function.operands(value);
        let ((column, row), stored) = (self.pointee(operands[0])?, operands.get(1).copied());
        if column.array.file == file::SHARED {
            return self.word_access(value);
        }
        // No operand may name a row outside its array, so such a load gives zero and such a store does nothing.
        if row.and_then(|row| self.function.constant_bits(row)) >= Some(column.rows.into()) {
            self.walk.define(value, &[Lane::bits(0); 2][..self.walk.width(stored.unwrap_or(value)) as usize]);
            return Some(());
        }
        let row = row.map_or(column.first_row.into(), |row| self.row_index(column.first_row, column.rows, row));
        let words = column.word..column.word + self.walk.width(stored.unwrap_or(value));
        let places = words.map(|lane| Place::Fixed(column.array.at(row), lane as u8));
        let lanes: SmallVec<[Lane; 2]> = match stored {
            Some(stored) => {
                let sources = places.zip(self.walk.lanes(stored));
                sources.map(|(place, source)| self.walk.code.lanewise(MOV.into(), Some(place), &[source])).collect()
            }
            None if column.array.file == file::IMMEDIATE_BUFFER => places.map(Lane::from).collect(),
            None => places.map(|place| self.walk.code.copy(place.into())).collect(),
        };
        self.walk.define(value, &lanes);
        Some(())
    }

    pub(super) fn constant_row(&mut self, value: Value) -> Option<()> {
        let operands = self.function.operands(value);
        let (buffer, ty) = self.resource(operands[0])?;
        if ty.kind == ResourceKind::TextureBuffer {
            let row = self.vector(operands[1]);
            self.give(value, LD, Role::Computes, 4, [row, Operand::texel(buffer, 4)]);
        } else {
            let register = buffer.at(self.row_index(0, MOST_CONSTANT_ROWS, operands[1]));
            self.walk.define(value, &[0, 1, 2, 3].map(|lane| Place::Fixed(register, lane).into()));
        }
        Some(())
    }

    /// A load or a store in a raw or structured buffer or in shared memory, and any others of its run.
    pub(super) fn word_access(&mut self, value: Value) -> Option<()> {
        if self.runs.done.contains(&value) {
            return Some(());
        }
        let (function, run) = (self.function, self.runs.by_doer.remove(&value).unwrap_or(smallvec![(value, 0)]));
        let lowest = function.operands(run[0].0);
        let (memory, address): (_, SmallVec<[Lane; 2]>) = if matches!(function[value].op, Op::Load | Op::Store) {
            let (column, index) = self.pointee(lowest[0])?;
            (column.array, self.shared_address(run[0].0, column, index)?.into())
        } else {
            (
                self.resource(lowest[0])?.0,
                lowest[1..3].iter().filter_map(|part| part.present()).map(|part| self.walk.lane(part)).collect(),
            )
        };
        let load = if address.len() == 2 { LD_STRUCTURED } else { LD_RAW };
        let address = address.into_iter().map(|lane| Operand::one(Usage::Scalar, lane));
        if matches!(function[value].op, Op::Store | Op::RawStore) {
            let stored = run.iter().filter_map(|&(store, _)| function.operands(store).last());
            let lanes: SmallVec<[Lane; 4]> = stored.flat_map(|&stored| self.walk.lanes(stored)).collect();
            return self.store(load + 1, memory, address, &lanes);
        }
        if let [_] = run[..] {
            let texel = Operand::texel(memory, self.walk.width(value));
            return self.read(value, load.into(), address.chain([texel]).collect(), None);
        }
        let words = run.iter().map(|&(load, word)| word + self.walk.width(load)).max()?;
        let results = self.walk.code.results(words);
        for (load, word) in run {
            let places = &results.places[word as usize..][..self.walk.width(load) as usize];
            self.walk.define(load, &places.iter().map(|&place| place.into()).collect::<SmallVec<[Lane; 4]>>());
        }
        self.walk.code.push(
            load.into(),
            Role::Computes,
            [results].into_iter().chain(address).chain([Operand::texel(memory, words)]),
        );
        Some(())
    }

    pub(super) fn store(
        &mut self,
        token: u32,
        memory: Register,
        address: impl IntoIterator<Item = Operand>,
        lanes: &[Lane],
    ) -> Option<()> {
        (lanes.len() <= 4).then_some(())?;
        let lanes: SmallVec<[Lane; 4]> = lanes.iter().map(|&lane| self.walk.code.unmodified(lane)).collect();
        let target = Operand { usage: Usage::Written, ..Operand::texel(memory, lanes.len() as u32) };
        let data = self.walk.code.vector(&lanes);
        self.walk.code.push(token.into(), Role::Acts, [target].into_iter().chain(address).chain([data]));
        Some(())
    }

    pub(super) fn atomic(&mut self, value: Value) -> Option<()> {
        let (instruction, operands) = (self.function[value], self.function.operands(value));
        let (place, &[operand, comparand]) = operands.split_last_chunk()?;
        if !self.is_model_5() {
            return self.refuse("there are no atomic operations");
        }
        let (memory, address): (Register, Vec<Lane>) = if instruction.op == Op::Atomic {
            let (column, index) = self.pointee(place[0])?;
            (column.array, self.shared_address(value, column, index)?.into())
        } else {
            (
                self.resource(place[0])?.0,
                place[1..].iter().filter_map(|part| part.present()).flat_map(|part| self.walk.lanes(part)).collect(),
            )
        };
        // The opcode that gives nothing, and the one that gives the old value.
        let (silent, giving) =
            match (AtomicOp::from_immediate(instruction.immediate), self.walk.scalar_of(operand).is_signed()) {
                (AtomicOp::And, _) => (Some(ATOMIC_AND), IMM_ATOMIC_AND),
                (AtomicOp::Or, _) => (Some(ATOMIC_OR), IMM_ATOMIC_OR),
                (AtomicOp::Xor, _) => (Some(ATOMIC_XOR), IMM_ATOMIC_XOR),
                (AtomicOp::CompareExchange, _) => (Some(ATOMIC_CMP_STORE), IMM_ATOMIC_CMP_EXCH),
                (AtomicOp::Add, _) => (Some(ATOMIC_IADD), IMM_ATOMIC_IADD),
                (AtomicOp::Max, true) => (Some(ATOMIC_IMAX), IMM_ATOMIC_IMAX),
                (AtomicOp::Max, false) => (Some(ATOMIC_UMAX), IMM_ATOMIC_UMAX),
                (AtomicOp::Min, true) => (Some(ATOMIC_IMIN), IMM_ATOMIC_IMIN),
                (AtomicOp::Min, false) => (Some(ATOMIC_UMIN), IMM_ATOMIC_UMIN),
                (AtomicOp::Exchange, _) => (None, IMM_ATOMIC_EXCH),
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
