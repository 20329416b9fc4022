//! Data as runs of bits, for casts and for memory.
//!
//! A value that comes out as it went in, at the same place and width, is passed on with no arithmetic.

use hlslc_interface::{Scalar, TypeId as IrType};
use hlslc_ir::{Op, Value};

use super::Class;
use super::integers::with_sign;
use crate::import::{Datum, Importer};
use crate::model::{Type, TypeId};
use crate::{Result, fail};

/// A scalar that stands for `width` bits. An integer is zero above those, and a float of width 16 is a `half` by value.
#[derive(Clone, Copy)]
pub(in crate::import) struct Piece {
    pub(in crate::import) value: Value,
    pub(in crate::import) offset: u64,
    pub(in crate::import) width: u32,
}

impl Importer<'_> {
    /// Where a part starts in its whole, in bits.
    pub(in crate::import) fn bit_offset(&self, whole: TypeId, index: u32) -> Result<(u64, TypeId)> {
        let Some(part) = self.source.types.part(whole, index.into()) else { fail!("a value has no such part") };
        let offset = match self.source.types[whole] {
            Type::Vector { .. } => u64::from(self.lane_width(whole)) * u64::from(index),
            Type::Array { .. } => 8 * u64::from(self.sizes.size(part)?) * u64::from(index),
            _ => self.sizes.size(whole).map(|_| 8 * u64::from(self.sizes.offsets(whole)[index as usize]))?,
        };
        Ok((offset, part))
    }

    /// Appends them in the order of their offsets. A pointer gives the number that stands for its address.
    pub(in crate::import) fn add_pieces(
        &mut self,
        datum: &Datum,
        ty: TypeId,
        offset: u64,
        pieces: &mut Vec<Piece>,
    ) -> Result<()> {
        if matches!(datum, Datum::Undefined) {
            return Ok(());
        }
        if let Some(count) = self.source.types.part_count(ty) {
            return (0..count as u32).try_for_each(|index| {
                let ((part, _), (start, ty)) = (self.part(datum, ty, index)?, self.bit_offset(ty, index)?);
                self.add_pieces(&part, ty, offset + start, pieces)
            });
        }
        let width = self.lane_width(ty);
        let words = match (self.class(ty), datum) {
            (Class::Pointer, Datum::Pointer(pointer)) => self.address(pointer, width),
            (Class::Words(_), _) => self.integer(datum, ty)?.words,
            _ => {
                pieces.push(Piece { value: self.value_of(datum, ty)?, offset, width });
                return Ok(());
            }
        };
        let starts = (0..width).step_by(32);
        pieces.extend(starts.zip(words).map(|(at, value)| Piece {
            value,
            offset: offset + u64::from(at),
            width: (width - at).min(32),
        }));
        Ok(())
    }

    /// The datum at `offset`. Its pointers are taken from `pointers`.
    pub(in crate::import) fn assemble(
        &mut self,
        ty: TypeId,
        offset: u64,
        pieces: &[Piece],
        pointers: &mut std::vec::IntoIter<Datum>,
    ) -> Result<Datum> {
        if let Some(count) = self.source.types.part_count(ty) {
            let part = |index| {
                let (start, part) = self.bit_offset(ty, index)?;
                self.assemble(part, offset + start, pieces, pointers)
            };
            let parts = (0..count as u32).map(part).collect::<Result<_>>()?;
            return self.aggregate(ty, parts);
        }
        let width = self.lane_width(ty);
        Ok(match self.class(ty) {
            Class::Value(scalar, _) => self.gather(pieces, offset, width, scalar).into(),
            Class::Words(_) => {
                let word = |at: u32| self.gather(pieces, offset + u64::from(at), (width - at).min(32), Scalar::U32);
                Datum::Words((0..width).step_by(32).map(word).collect())
            }
            Class::Pointer => pointers.next().unwrap_or(Datum::Undefined),
            _ => Datum::Undefined,
        })
    }

    /// The `width` bits at `offset`, as a `scalar`.
    pub(in crate::import) fn gather(&mut self, pieces: &[Piece], offset: u64, width: u32, scalar: Scalar) -> Value {
        let first = pieces.partition_point(|piece| piece.offset + u64::from(piece.width) <= offset);
        let count = pieces[first..].partition_point(|piece| piece.offset < offset + u64::from(width));
        let mut pieces = pieces[first..first + count].to_vec();
        pieces.retain(|piece| self.function[piece.value].op != Op::Undefined);
        match pieces[..] {
            [] => return self.undefined(IrType::scalar(scalar)),
            [only] if only.offset == offset && only.width == width => {
                return self.reinterpret(only.value, width, scalar);
            }
            _ => {}
        }
        let low = self.gather_word(&pieces, offset, width.min(32));
        let high = (width > 32).then(|| self.gather_word(&pieces, offset + 32, width - 32));
        self.join_words(low, high, width, scalar)
    }

    fn gather_word(&mut self, pieces: &[Piece], offset: u64, width: u32) -> Value {
        let (mut word, end) = (self.u32(0), offset + u64::from(width));
        for piece in pieces {
            for half in 0..piece.width.div_ceil(32) {
                let start = piece.offset + u64::from(32 * half);
                let stop = start + u64::from((piece.width - 32 * half).min(32));
                if start >= end || stop <= offset {
                    continue;
                }
                let mut bits = self.word_of(piece.value, piece.width, half);
                bits = self.with_word(Op::ShiftRight, bits, offset.saturating_sub(start) as u32);
                bits = self.with_word(Op::ShiftLeft, bits, start.saturating_sub(offset) as u32);
                if stop > end {
                    bits = self.with_word(Op::And, bits, u32::MAX >> (32 - width));
                }
                word = self.arithmetic(Op::Or, &[word, bits]);
            }
        }
        word
    }

    /// The same bits as another scalar, in each lane.
    pub(in crate::import) fn reinterpret(&mut self, value: Value, width: u32, to: Scalar) -> Value {
        let from = self.scalar(value);
        if from == to {
            return value;
        }
        if from.bits() == 64 && from.is_integer() || to.bits() == 64 && to.is_integer() {
            self.want_int64();
        }
        if from.is_float() && to.is_float() {
            self.convert(value, to)
        } else if !from.is_float() && !to.is_float() {
            let unsigned = self.convert(value, with_sign(from, false));
            let is_short = to.is_min_precision() || from.is_min_precision();
            self.convert(if is_short { value } else { unsigned }, to)
        } else if from.bits() == width && to.bits() == width && !from.is_min_precision() && !to.is_min_precision() {
            self.bitcast(value, to)
        } else {
            let (low, high) = (self.word_of(value, width, 0), (width > 32).then(|| self.word_of(value, width, 1)));
            self.join_words(low, high, width, to)
        }
    }

    /// The low or the high 32 of a value's `width` bits.
    pub(in crate::import) fn word_of(&mut self, value: Value, width: u32, half: u32) -> Value {
        let ty = self.ty(value);
        let (words, from) = (self.types.with_scalar(ty, Scalar::U32), self.scalar(value));
        match from {
            Scalar::F64 => self.emit_with(Op::SplitDouble, words, &[value], half.into()),
            _ if from.bits() < 64 && half > 0 => self.number(words, 0.0),
            _ if from.is_float() => {
                let single = self.convert(value, Scalar::F32);
                if width == 16 { self.emit(Op::PackHalf, words, &[single]) } else { self.bitcast(single, Scalar::U32) }
            }
            _ => {
                let mut unsigned = self.convert(value, with_sign(from, false));
                if from.bits() == 64 {
                    self.want_int64();
                    unsigned = self.with_word(Op::ShiftRight, unsigned, 32 * half);
                }
                self.convert(unsigned, Scalar::U32)
            }
        }
    }

    pub(in crate::import) fn join_words(&mut self, low: Value, high: Option<Value>, width: u32, to: Scalar) -> Value {
        let words = self.ty(low);
        let ty = self.types.with_scalar(words, to);
        match (to, high) {
            (Scalar::F64, Some(high)) => self.emit(Op::MakeDouble, ty, &[low, high]),
            (Scalar::U64 | Scalar::I64, Some(high)) => {
                self.want_int64();
                let [low, high] = [low, high].map(|word| self.convert(word, Scalar::U64));
                let high = self.with_word(Op::ShiftLeft, high, 32);
                let whole = self.arithmetic(Op::Or, &[low, high]);
                self.convert(whole, to)
            }
            _ if to.is_float() => {
                let singles = self.types.with_scalar(words, Scalar::F32);
                let single = self.emit(if width == 16 { Op::UnpackHalf } else { Op::Bitcast }, singles, &[low]);
                self.convert(single, to)
            }
            _ => self.convert(low, to),
        }
    }

    /// Of a scalar or a vector.
    pub(in crate::import) fn scalar(&self, value: Value) -> Scalar {
        self.types.scalar_of(self.ty(value)).unwrap_or(Scalar::U32)
    }

    /// An operation or a comparison between each lane of an integer and a constant.
    pub fn with_word(&mut self, op: Op, value: Value, word: u32) -> Value {
        self.with_bits(op, value, word.into())
    }

    pub(super) fn with_bits(&mut self, op: Op, value: Value, bits: u64) -> Value {
        let (scalar, lanes) = (self.scalar(value), self.types.lanes(self.ty(value)));
        let lane = self.constant(scalar, bits);
        let operands = [value, self.splat(lane, lanes)];
        match op {
            Op::Equal | Op::NotEqual | Op::Less | Op::LessEqual | Op::Greater | Op::GreaterEqual => {
                self.test(op, &operands)
            }
            _ => self.arithmetic(op, &operands),
        }
    }
}
