//! Shifts, bit counts and packing. Vulkan counts and reverses bits only in 32-bit integers.

use hlslc_interface::{Scalar, TypeId};
use hlslc_ir::{Op, PackMode, Value};
use spirv::{Capability, GlslStd450Op as Glsl, Op as Spv};

use super::Writer;
use super::arithmetic::unsigned_like;
use crate::assembler::{Id, Words};

const WORD_PAIR: TypeId = TypeId::short_vector(Scalar::U32, 2);
const FLOAT_PAIR: TypeId = TypeId::short_vector(Scalar::F32, 2);

impl Writer<'_> {
    pub(super) fn bit_operation(&mut self, op: Op, ty: TypeId, operands: &[Value], immediate: u64) -> Id {
        match op {
            Op::ShiftLeft | Op::ShiftRight => self.shift(op, ty, operands[0], operands[1]),
            Op::CountBits | Op::FirstBitHigh | Op::FirstBitLow => self.scan_bits(op, ty, operands[0]),
            Op::ReverseBits => self.reverse_bits(ty, operands[0]),
            Op::MakeDouble => self.lane_by_lane(ty, operands, |writer, words| {
                let pair = writer.vector(Scalar::U32, words);
                writer.emit(Spv::Bitcast, TypeId::scalar(Scalar::F64), &[pair])
            }),
            Op::SplitDouble => self.lane_by_lane(ty, operands, |writer, double| {
                let pair = writer.emit(Spv::Bitcast, WORD_PAIR, double);
                writer.lane(pair, WORD_PAIR, immediate as u32)
            }),
            Op::PackHalf => self.lane_by_lane(ty, operands, |writer, float| {
                let zero = writer.number(TypeId::F32, 0.0);
                let pair = writer.vector(Scalar::F32, &[float[0], zero]);
                writer.emit_glsl(Glsl::PackHalf2x16, TypeId::U32, &[pair])
            }),
            Op::UnpackHalf => self.lane_by_lane(ty, operands, |writer, word| {
                let pair = writer.emit_glsl(Glsl::UnpackHalf2x16, FLOAT_PAIR, word);
                writer.lane(pair, FLOAT_PAIR, 0)
            }),
            Op::MaskedSad => self.lane_by_lane(ty, operands, Self::masked_sad),
            Op::DotBytes => self.dot_bytes(ty, operands),
            Op::DotHalves => {
                let widen = |value| {
                    let id = self.id(value);
                    self.convert(id, self.scalar_of(value), Scalar::F32, 2)
                };
                let factors = [operands[0], operands[1]].map(widen);
                let terms = [self.emit(Spv::Dot, ty, &factors), self.id(operands[2])];
                self.emit(Spv::FAdd, ty, &terms)
            }
            Op::PackBytes => self.pack_bytes(operands[0], PackMode::from_immediate(immediate)),
            Op::UnpackBytes => {
                let (word, scalar) = (self.id(operands[0]), self.shape(ty).0);
                let wide = if scalar.is_signed() { Scalar::I32 } else { Scalar::U32 };
                let bytes = self.unpack_bytes(word, wide);
                self.convert(bytes, wide, scalar, 4)
            }
            _ => self.fail(format!("the operation '{}' is not supported on Vulkan", op.name())),
        }
    }

    fn shift(&mut self, op: Op, ty: TypeId, value: Value, count: Value) -> Id {
        let scalar = self.shape(ty).0;
        let (value, mut count_id) = (self.bits_id(value), self.bits_id(count));
        if !self.is_below(count, scalar.bits().into()) {
            let mask = self.number(ty, (scalar.bits() - 1).into());
            count_id = self.emit(Spv::BitwiseAnd, ty, &[count_id, mask]);
        }
        let op = match op {
            Op::ShiftLeft => Spv::ShiftLeftLogical,
            _ if scalar.is_signed() => Spv::ShiftRightArithmetic,
            _ => Spv::ShiftRightLogical,
        };
        self.emit(op, ty, &[value, count_id])
    }

    /// Whether every lane of `value` is plainly less than `limit`.
    fn is_below(&self, value: Value, limit: u64) -> bool {
        let operands = self.function.operands(value);
        match self.function[value].op {
            Op::Constant => self.function[value].immediate < limit,
            Op::Composite => operands.iter().all(|&lane| self.is_below(lane, limit)),
            Op::And => operands.iter().any(|&mask| self.function.is_constant(mask) && self.is_below(mask, limit)),
            _ => false,
        }
    }

    fn scan_bits(&mut self, op: Op, ty: TypeId, value: Value) -> Id {
        let own = self.ty_of(value);
        let ((scalar, lanes), mut id) = (self.shape(own), self.id(value));
        let looks_for_zero = op == Op::FirstBitHigh && scalar.is_signed();
        let scan = |writer: &mut Self, word: Id, is_signed: bool| match op {
            Op::CountBits => writer.emit(Spv::BitCount, ty, &[word]),
            Op::FirstBitLow => writer.emit_glsl(Glsl::FindILsb, ty, &[word]),
            _ => writer.emit_glsl(if is_signed { Glsl::FindSMsb } else { Glsl::FindUMsb }, ty, &[word]),
        };
        if scalar.size() == 2 {
            id = if looks_for_zero {
                self.convert(id, scalar, Scalar::I32, lanes)
            } else {
                self.emit(Spv::UConvert, TypeId::short_vector(Scalar::U32, lanes), &[id])
            };
        }
        if scalar.size() != 8 {
            return scan(self, id, looks_for_zero);
        }
        if looks_for_zero {
            let top = self.number(own, 63.0);
            let sign = self.emit(Spv::ShiftRightArithmetic, own, &[id, top]);
            id = self.emit(Spv::BitwiseXor, own, &[id, sign]);
        }
        let [low, high] = self.split_words(id, own).map(|word| scan(self, word, false));
        if op == Op::CountBits {
            return self.emit(Spv::IAdd, ty, &[low, high]);
        }
        // "None" is all ones: it survives the `or`, and loses both comparisons.
        let thirty_two = self.number(ty, 32.0);
        let high = self.emit(Spv::BitwiseOr, ty, &[high, thirty_two]);
        self.emit_glsl(if op == Op::FirstBitLow { Glsl::UMin } else { Glsl::SMax }, ty, &[low, high])
    }

    /// The low and the high words of 64-bit integers.
    fn split_words(&mut self, id: Id, ty: TypeId) -> [Id; 2] {
        let (words, count) = (TypeId::short_vector(Scalar::U32, self.shape(ty).1), self.number(ty, 32.0));
        let high = self.emit(Spv::ShiftRightLogical, ty, &[id, count]);
        [id, high].map(|half| self.emit(Spv::UConvert, words, &[half]))
    }

    fn reverse_bits(&mut self, ty: TypeId, value: Value) -> Id {
        let ((scalar, lanes), id) = (self.shape(ty), self.id(value));
        let (words, unsigned) = (TypeId::short_vector(Scalar::U32, lanes), unsigned_like(scalar));
        match scalar.size() {
            2 => {
                let wide = self.emit(Spv::UConvert, words, &[id]);
                let shifted = [self.emit(Spv::BitReverse, words, &[wide]), self.number(words, 16.0)];
                let reversed = self.emit(Spv::ShiftRightLogical, words, &shifted);
                self.convert(reversed, Scalar::U32, scalar, lanes)
            }
            8 => {
                let [high, low] = self.split_words(id, ty).map(|word| {
                    let reversed = self.emit(Spv::BitReverse, words, &[word]);
                    self.convert(reversed, Scalar::U32, unsigned, lanes)
                });
                let count = self.number(ty, 32.0);
                let high = self.emit(Spv::ShiftLeftLogical, ty, &[high, count]);
                self.emit(Spv::BitwiseOr, ty, &[high, low])
            }
            _ => self.emit(Spv::BitReverse, ty, &[id]),
        }
    }

    /// The four bytes of `word`, extended to the 32-bit `scalar`.
    fn unpack_bytes(&mut self, word: Id, scalar: Scalar) -> Id {
        let ty = TypeId::short_vector(scalar, 4);
        let counts = [24, 16, 8, 0].map(|count| self.constant(scalar, count));
        let words = [self.vector(Scalar::U32, &[word; 4]), self.constant_composite(ty, &counts)];
        let at_top = [self.emit(Spv::ShiftLeftLogical, ty, &words), self.number(ty, 24.0)];
        self.emit(if scalar.is_signed() { Spv::ShiftRightArithmetic } else { Spv::ShiftRightLogical }, ty, &at_top)
    }

    fn pack_bytes(&mut self, value: Value, mode: PackMode) -> Id {
        let (ty, mut id) = (self.ty_of(value), self.id(value));
        let range = match mode {
            PackMode::Truncate => None,
            PackMode::ClampUnsigned => Some([0.0, 255.0]),
            PackMode::ClampSigned => Some([-128.0, 127.0]),
        };
        if let Some([low, high]) = range.map(|range| range.map(|bound| self.number(ty, bound))) {
            id = self.emit_glsl(Glsl::SClamp, ty, &[id, low, high]);
        }
        let words = TypeId::short_vector(Scalar::U32, 4);
        let id = self.convert(id, self.shape(ty).0, Scalar::U32, 4);
        (1..4).fold(self.lane(id, words, 0), |packed, lane| {
            let operands = [packed, self.lane(id, words, lane), self.u32(lane * 8), self.u32(8)];
            self.emit(Spv::BitFieldInsert, TypeId::U32, &operands)
        })
    }

    fn dot_bytes(&mut self, ty: TypeId, operands: &[Value]) -> Id {
        let (ids, scalar) = (self.ids(operands), self.shape(ty).0);
        let dot = if self.version >= 6 {
            self.require(Capability::DotProduct);
            self.require(Capability::DotProductInput4x8BitPacked);
            let format = spirv::PackedVectorFormat::PackedVectorFormat4x8Bit;
            self.emit(if scalar.is_signed() { Spv::SDot } else { Spv::UDot }, ty, words![ids[0], ids[1], format])
        } else {
            let vector = TypeId::short_vector(scalar, 4);
            let factors: Words = ids[..2].iter().map(|&word| self.unpack_bytes(word, scalar)).collect();
            let products = self.emit(Spv::IMul, vector, &factors);
            self.sum_lanes(products, vector)
        };
        self.emit(Spv::IAdd, ty, &[dot, ids[2]])
    }

    fn masked_sad(&mut self, operands: &[Id]) -> Id {
        let bytes = TypeId::short_vector(Scalar::U32, 4);
        let pair = [operands[0], operands[1]].map(|word| self.unpack_bytes(word, Scalar::U32));
        let difference = self.emit(Spv::ISub, bytes, &pair);
        let distance = self.emit_glsl(Glsl::SAbs, bytes, &[difference]);
        let words = [self.convert(pair[0], Scalar::U32, Scalar::Bool, 4), distance, self.number(bytes, 0.0)];
        let masked = self.emit(Spv::Select, bytes, &words);
        let sum = self.sum_lanes(masked, bytes);
        self.emit(Spv::IAdd, TypeId::U32, &[sum, operands[2]])
    }
}
