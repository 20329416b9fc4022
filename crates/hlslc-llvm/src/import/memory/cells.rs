//! What the IR can load and store, and getting at fewer bytes than one of those has.

use hlslc_interface::{Scalar, TypeId};
use hlslc_ir::{AtomicOp, Op, Value};

use super::access::{Action, Unit};
use crate::import::Importer;

#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub(super) address: Address,
    pub(super) unit: Unit,
    /// Other threads may write to it.
    pub(super) is_shared: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Address {
    Pointer(Value),
    /// A handle and a byte offset.
    Raw(Value, Value),
    /// A handle and a coordinate.
    Texel(Value, Value),
}

impl Importer<'_> {
    /// Acts on `unit`, which starts `byte` bytes into `cell`. Returns what was there, unless it only writes.
    pub(super) fn act_on_cell(&mut self, cell: Cell, byte: Value, unit: Unit, action: Action) -> Value {
        match action {
            Action::Read => {
                let whole = self.load_cell(cell);
                return self.part_of_cell(whole, cell.unit, byte, unit);
            }
            Action::Update(update) => return self.update_cell(cell, byte, unit, update),
            Action::Write(value) if unit.size == cell.unit.size => {
                let value = self.reinterpret(value, unit.width(), cell.unit.scalar);
                self.store_cell(cell, value);
            }
            // Another thread may be writing to the bytes beside these.
            Action::Write(value) if cell.is_shared && matches!(cell.unit.scalar, Scalar::U32 | Scalar::I32) => {
                let (kept, bits) = self.mask_and_bits(value, byte, unit);
                for (op, word) in [(AtomicOp::And, kept), (AtomicOp::Or, bits)] {
                    let word = self.convert(word, cell.unit.scalar);
                    self.atomic_on_cell(cell, op, word, Value::ABSENT);
                }
            }
            Action::Write(value) => {
                let old = self.load_cell(cell);
                let new = self.cell_with_part(old, cell.unit, byte, unit, value);
                self.store_cell(cell, new);
            }
        }
        Value::ABSENT
    }

    pub(super) fn load_cell(&mut self, cell: Cell) -> Value {
        let (ty, none) = (TypeId::short_vector(cell.unit.scalar, cell.unit.lanes), Value::ABSENT);
        match cell.address {
            Address::Pointer(pointer) => self.load(pointer),
            Address::Raw(handle, offset) => self.emit(Op::RawLoad, ty, &[handle, none, offset]),
            Address::Texel(handle, coordinate) => self.emit(Op::TexelLoad, ty, &[handle, coordinate, none, none]),
        }
    }

    pub(super) fn store_cell(&mut self, cell: Cell, value: Value) {
        match cell.address {
            Address::Pointer(pointer) => self.store(pointer, value),
            Address::Raw(handle, offset) => {
                _ = self.emit(Op::RawStore, TypeId::VOID, &[handle, Value::ABSENT, offset, value])
            }
            Address::Texel(handle, at) => {
                _ = self.emit(Op::TexelStore, TypeId::VOID, &[handle, at, Value::ABSENT, value])
            }
        }
    }

    pub(super) fn atomic_on_cell(&mut self, cell: Cell, op: AtomicOp, value: Value, comparand: Value) -> Value {
        let (ty, op) = (self.ty(value), op as u64);
        match cell.address {
            Address::Pointer(pointer) => self.emit_with(Op::Atomic, ty, &[pointer, value, comparand], op),
            Address::Raw(handle, offset) => {
                self.emit_with(Op::RawAtomic, ty, &[handle, Value::ABSENT, offset, value, comparand], op)
            }
            Address::Texel(handle, at) => self.emit_with(Op::TexelAtomic, ty, &[handle, at, value, comparand], op),
        }
    }

    pub(super) fn part_of_cell(&mut self, whole: Value, of: Unit, byte: Value, part: Unit) -> Value {
        if part.size == of.size {
            return self.reinterpret(whole, part.width(), part.scalar);
        }
        let mut word = self.word_of(whole, of.width(), 0);
        if of.size > 4 {
            let (high, is_low) = (self.word_of(whole, of.width(), 1), self.with_word(Op::Less, byte, 4));
            word = self.select(is_low, word, high);
        }
        if part.size < 4 {
            let count = self.bit_position(byte);
            word = self.arithmetic(Op::ShiftRight, &[word, count]);
            word = self.with_word(Op::And, word, (1 << part.width()) - 1);
        }
        self.reinterpret(word, part.width(), part.scalar)
    }

    pub(super) fn cell_with_part(&mut self, whole: Value, of: Unit, byte: Value, part: Unit, value: Value) -> Value {
        if part.size == of.size {
            return self.reinterpret(value, part.width(), of.scalar);
        }
        let (kept, bits) = self.mask_and_bits(value, byte, part);
        let is_low = if of.size > 4 { self.with_word(Op::Less, byte, 4) } else { self.bool(true) };
        let mut word = |half| {
            let old = self.word_of(whole, of.width(), half);
            let others = self.arithmetic(Op::And, &[old, kept]);
            let new = self.arithmetic(Op::Or, &[others, bits]);
            if half == 0 { self.select(is_low, new, old) } else { self.select(is_low, old, new) }
        };
        let (low, high) = (word(0), (of.size > 4).then(|| word(1)));
        self.join_words(low, high, of.width(), of.scalar)
    }

    /// The bits of a word that are not the part's, and the part in its place.
    fn mask_and_bits(&mut self, value: Value, byte: Value, part: Unit) -> (Value, Value) {
        let (count, ones) = (self.bit_position(byte), self.u32(u32::MAX >> (32 - part.width())));
        let (mask, word) = (self.arithmetic(Op::ShiftLeft, &[ones, count]), self.word_of(value, part.width(), 0));
        (self.arithmetic(Op::Not, &[mask]), self.arithmetic(Op::ShiftLeft, &[word, count]))
    }

    fn bit_position(&mut self, byte: Value) -> Value {
        let in_word = self.with_word(Op::And, byte, 3);
        self.with_word(Op::ShiftLeft, in_word, 3)
    }
}
