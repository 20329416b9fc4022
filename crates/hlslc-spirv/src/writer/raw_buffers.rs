//! Raw buffers, which are arrays of 32-bit words, and the sizes and counters of all buffers.

use hlslc_interface::{LayoutRule, Placed, ResourceKind, Scalar, Type, TypeId};
use hlslc_ir::{AtomicOp, Op, Value};
use spirv::Op as Spv;

use super::descriptors::{Descriptor, View};
use super::places::Index;
use super::{Derived, Writer};
use crate::assembler::{Id, Words};

const WORD_PAIR: TypeId = TypeId::short_vector(Scalar::U32, 2);

/// The start of one load or store.
struct Cursor<'a> {
    descriptor: Descriptor<'a>,
    offset: Value,
    /// How far into its word it lies, if that is known.
    misalignment: Option<u32>,
}

impl<'a> Writer<'a> {
    pub(super) fn raw_load(&mut self, ty: TypeId, operands: &[Value], row_major: bool) -> Id {
        let placed = Placed::new(ty, row_major || self.options.legacy_buffer_matrix_order);
        let cursor = self.cursor(operands, placed);
        self.load_bytes(&cursor, placed, 0)
    }

    pub(super) fn raw_store(&mut self, operands: &[Value], row_major: bool) {
        let placed = Placed::new(self.ty_of(operands[3]), row_major || self.options.legacy_buffer_matrix_order);
        let (mut cursor, mut scalars) = (self.cursor(operands, placed), Vec::new());
        self.gather_scalars(Part::Value(operands[3]), placed, 0, &mut scalars);
        scalars.sort_by_key(|&(at, ..)| at);
        if cursor.misalignment.is_some() || scalars.len() < 2 {
            return self.store_scalars(&cursor, &scalars);
        }
        // Halves that fill a word need no atomics, which is worth a branch on where they start.
        let offset = self.id(cursor.offset);
        self.word_index(cursor.offset);
        let within = self.emit_with_number(Spv::BitwiseAnd, offset, 2);
        for misalignment in [0, 2] {
            cursor.misalignment = Some(misalignment);
            let expected = self.u32(misalignment);
            let applies = self.emit(Spv::IEqual, TypeId::BOOL, &[within, expected]);
            self.only_if(applies, |writer| writer.store_scalars(&cursor, &scalars));
        }
    }

    /// Each with its byte offset, in order.
    fn store_scalars(&mut self, cursor: &Cursor, mut rest: &[(u32, Scalar, Id)]) {
        while let [(at, scalar, id), ref after @ ..] = *rest {
            rest = after;
            match (scalar.size(), after.first()) {
                (2, Some(&(next_at, next_scalar, next)))
                    if (next_at, next_scalar.size()) == (at + 2, 2)
                        && cursor.misalignment.is_some_and(|by| (by + at) % 4 == 0) =>
                {
                    let halves =
                        [self.bitcast(id, scalar, Scalar::U16, 1), self.bitcast(next, next_scalar, Scalar::U16, 1)];
                    let pair = self.vector(Scalar::U16, &halves);
                    let word = self.emit(Spv::Bitcast, TypeId::U32, &[pair]);
                    self.store_word(cursor, at, word);
                    rest = &after[1..];
                }
                (2, _) => self.store_half(cursor, at, id, scalar),
                (8, _) => {
                    let pair = self.emit(Spv::Bitcast, WORD_PAIR, &[id]);
                    for lane in 0..2 {
                        let word = self.lane(pair, WORD_PAIR, lane);
                        self.store_word(cursor, at + 4 * lane, word);
                    }
                }
                _ => {
                    let word = match scalar {
                        Scalar::Bool => self.convert(id, scalar, Scalar::U32, 1),
                        _ => self.bitcast(id, scalar, Scalar::U32, 1),
                    };
                    self.store_word(cursor, at, word);
                }
            }
        }
    }

    fn cursor(&mut self, operands: &[Value], placed: Placed) -> Cursor<'a> {
        let (descriptor, offset, types) = (self.descriptor(operands[0], View::Main), operands[2], self.types);
        let is_aligned = self.layouts(LayoutRule::Natural).alignment(types, placed) >= 4;
        let misalignment = if is_aligned { Some(0) } else { self.remainder_by_four(offset, 4) };
        Cursor { descriptor, offset, misalignment }
    }

    /// Of an integer, if a look at `depth` levels of its operands shows it.
    fn remainder_by_four(&self, value: Value, depth: u32) -> Option<u32> {
        let operand =
            |index: usize| self.remainder_by_four(self.function.operands(value)[index], depth.checked_sub(1)?);
        match self.function[value].op {
            Op::Constant => Some(self.function[value].immediate as u32 % 4),
            Op::Add => Some((operand(0)? + operand(1)?) % 4),
            Op::Multiply | Op::And => [operand(0), operand(1)].contains(&Some(0)).then_some(0),
            Op::ShiftLeft => {
                self.function.constant_bits(self.function.operands(value)[1]).filter(|count| count % 32 >= 2).map(|_| 0)
            }
            _ => None,
        }
    }

    fn load_bytes(&mut self, cursor: &Cursor, placed: Placed, at: u32) -> Id {
        let (types, (scalar, lanes)) = (self.types, self.shape(placed.ty));
        let is_words = scalar.size() == 4 && matches!(types[placed.ty], Type::Scalar(_) | Type::Vector(..));
        if is_words {
            let stride = placed.lane_stride.unwrap_or(4);
            let words: Words = (0..lanes).map(|lane| self.load_word(cursor, at + lane * stride)).collect();
            let id = self.vector(Scalar::U32, &words);
            return match scalar {
                Scalar::Bool => self.convert(id, Scalar::U32, scalar, lanes),
                _ => self.bitcast(id, Scalar::U32, scalar, lanes),
            };
        }
        if types.part_count(placed.ty).is_none() {
            if scalar.size() == 8 {
                let words = [at, at + 4].map(|at| self.load_word(cursor, at));
                let pair = self.vector(Scalar::U32, &words);
                return self.emit(Spv::Bitcast, placed.ty, &[pair]);
            }
            return self.load_half(cursor, at, scalar);
        }
        let count = self.parts_to_write(placed.ty);
        let load_part = |index| {
            let step = self.layouts(LayoutRule::Natural).step(types, placed, index);
            let part =
                Placed { row_major: step.part.row_major || self.options.legacy_buffer_matrix_order, ..step.part };
            self.load_bytes(cursor, part, at.wrapping_add(step.offset).wrapping_add(step.stride.wrapping_mul(index)))
        };
        let parts: Words = (0..count).map(load_part).collect();
        if self.is_single_row(placed.ty) { parts[0] } else { self.emit(Spv::CompositeConstruct, placed.ty, &parts) }
    }

    /// Lists each scalar of `whole` that is not undefined, with its byte offset.
    fn gather_scalars(&mut self, whole: Part, placed: Placed, at: u32, scalars: &mut Vec<(u32, Scalar, Id)>) {
        let types = self.types;
        let whole = match whole {
            Part::Value(value) => match self.function[value].op {
                Op::Undefined => return,
                Op::Construct | Op::Composite => whole,
                _ => Part::Id(self.id(value)),
            },
            Part::Id(_) => whole,
        };
        if let (Part::Id(id), Type::Scalar(scalar)) = (whole, types[placed.ty]) {
            return scalars.push((at, scalar, id));
        }
        for index in 0..self.parts_to_write(placed.ty) {
            let step = self.layouts(LayoutRule::Natural).step(types, placed, index);
            let part = match whole {
                Part::Value(value) => Part::Value(self.function.operands(value)[index as usize]),
                Part::Id(_) if self.is_single_row(placed.ty) => whole,
                Part::Id(id) => Part::Id(self.emit(Spv::CompositeExtract, step.part.ty, &[id, index])),
            };
            let placed =
                Placed { row_major: step.part.row_major || self.options.legacy_buffer_matrix_order, ..step.part };
            self.gather_scalars(
                part,
                placed,
                at.wrapping_add(step.offset).wrapping_add(step.stride.wrapping_mul(index)),
                scalars,
            );
        }
    }

    /// The word that holds the byte `at` bytes after the cursor, and how many bits into it that byte lies.
    fn locate(&mut self, cursor: &Cursor, at: u32) -> (Id, Index) {
        let (index, bits) = if let Some(offset) = self.function.constant_bits(cursor.offset) {
            let byte = (offset as u32).wrapping_add(at);
            (self.u32(byte / 4), Index::Constant(byte % 4 * 8))
        } else if let Some(misalignment) = cursor.misalignment {
            let (first, byte) = (self.word_index(cursor.offset), misalignment.wrapping_add(at));
            let index = if byte < 4 { first } else { self.emit_with_number(Spv::IAdd, first, byte / 4) };
            (index, Index::Constant(byte % 4 * 8))
        } else {
            let first = self.id(cursor.offset);
            let byte = if at == 0 { first } else { self.emit_with_number(Spv::IAdd, first, at) };
            let within = self.emit_with_number(Spv::BitwiseAnd, byte, 2);
            let bits = self.emit_with_number(Spv::ShiftLeftLogical, within, 3);
            (self.emit_with_number(Spv::ShiftRightLogical, byte, 2), Index::Dynamic(bits))
        };
        let (word, member) = (self.ty(TypeId::U32), self.u32(0));
        (self.descriptor_pointer(&cursor.descriptor, word, &[member, index]), bits)
    }

    fn word_index(&mut self, offset: Value) -> Id {
        self.derive(offset, Derived::WordIndex, |writer| {
            let offset = writer.bits_id(offset);
            writer.emit_with_number(Spv::ShiftRightLogical, offset, 2)
        })
    }

    fn load_word(&mut self, cursor: &Cursor, at: u32) -> Id {
        let (pointer, _) = self.locate(cursor, at);
        self.load_word_at(cursor, pointer)
    }

    fn load_word_at(&mut self, cursor: &Cursor, pointer: Id) -> Id {
        let words = self.with_access(&[pointer], cursor.descriptor.variable, false);
        self.emit(Spv::Load, TypeId::U32, &words)
    }

    fn store_word(&mut self, cursor: &Cursor, at: u32, word: Id) {
        let (pointer, _) = self.locate(cursor, at);
        self.emit_store(cursor.descriptor.variable, pointer, word);
    }

    fn load_half(&mut self, cursor: &Cursor, at: u32, scalar: Scalar) -> Id {
        let (pointer, bits) = self.locate(cursor, at);
        let mut word = self.load_word_at(cursor, pointer);
        if !matches!(bits, Index::Constant(0)) {
            let bits = self.index_id(bits);
            word = self.emit(Spv::ShiftRightLogical, TypeId::U32, &[word, bits]);
        }
        let half = self.convert(word, Scalar::U32, Scalar::U16, 1);
        self.bitcast(half, Scalar::U16, scalar, 1)
    }

    /// Another thread may be storing to the other half of the word, so this one changes just its own bits, atomically.
    fn store_half(&mut self, cursor: &Cursor, at: u32, id: Id, scalar: Scalar) {
        let (pointer, bits) = self.locate(cursor, at);
        let (bits, half) = (self.index_id(bits), self.bitcast(id, scalar, Scalar::U16, 1));
        let (half, all) = (self.convert(half, Scalar::U16, Scalar::U32, 1), self.u32(0xffff));
        let [half, mask] = [half, all].map(|id| self.emit(Spv::ShiftLeftLogical, TypeId::U32, &[id, bits]));
        let others = self.emit(Spv::Not, TypeId::U32, &[mask]);
        let (scope, relaxed) = (self.u32(self.device_scope() as u32), self.u32(0));
        self.emit(Spv::AtomicAnd, TypeId::U32, &[pointer, scope, relaxed, others]);
        self.emit(Spv::AtomicOr, TypeId::U32, &[pointer, scope, relaxed, half]);
    }

    pub(super) fn raw_atomic(&mut self, op: AtomicOp, operands: &[Value]) -> Id {
        let is_wide = self.scalar_of(operands[3]).size() == 8;
        let (view, scalar, shift) = if is_wide { (View::Wide, Scalar::U64, 3) } else { (View::Main, Scalar::U32, 2) };
        let descriptor = self.descriptor(operands[0], view);
        let index = match self.index_of(operands[2]) {
            Index::Constant(offset) => self.u32(offset >> shift),
            Index::Dynamic(offset) => self.emit_with_number(Spv::ShiftRightLogical, offset, shift),
        };
        let (word, member) = (self.ty(TypeId::scalar(scalar)), self.u32(0));
        let pointer = self.descriptor_pointer(&descriptor, word, &[member, index]);
        self.atomic(op, pointer, scalar, self.device_scope(), [operands[3], operands[4]])
    }

    pub(super) fn update_counter(&mut self, ty: TypeId, handle: Value, increments: bool) -> Id {
        let (descriptor, counter, zero) = (self.descriptor(handle, View::Counter), self.ty(TypeId::I32), self.u32(0));
        let pointer = self.descriptor_pointer(&descriptor, counter, &[zero]);
        let step = self.number(TypeId::I32, if increments { 1.0 } else { -1.0 });
        let scope = self.u32(self.device_scope() as u32);
        let old = self.emit(Spv::AtomicIAdd, TypeId::I32, &[pointer, scope, zero, step]);
        if increments {
            self.bitcast(old, Scalar::I32, self.shape(ty).0, 1)
        } else {
            self.emit(Spv::IAdd, ty, &[old, step])
        }
    }

    pub(super) fn buffer_size(&mut self, handle: Value) -> Id {
        let descriptor = self.descriptor(handle, View::Main);
        let block = self.descriptor_pointer(&descriptor, descriptor.ty, &[]);
        let len = self.emit(Spv::ArrayLength, TypeId::U32, &[block, 0]);
        if descriptor.resource.kind == ResourceKind::RawBuffer { self.emit_with_number(Spv::IMul, len, 4) } else { len }
    }
}

/// Some of a value that is being stored: still the IR's while it is built of parts, or else already written.
#[derive(Clone, Copy)]
enum Part {
    Value(Value),
    Id(Id),
}
