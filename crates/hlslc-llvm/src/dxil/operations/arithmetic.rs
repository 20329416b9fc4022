//! Operations on numbers, and across waves.

use hlslc_bitcode::dx::Opcode;
use hlslc_dxil::opcodes;
use hlslc_interface::{Scalar, TypeId};
use hlslc_ir::{DerivativePrecision, Op, PackMode, QuadDirection, Value, WaveOp};

use super::{Given, Site};
use crate::{Result, fail};

/// The operation of the IR that `opcode` is on floats, on unsigned or on signed integers, and whether the last.
fn lanewise(opcode: Opcode) -> Option<(Op, bool)> {
    let kinds = [Scalar::F32, Scalar::F64, Scalar::U32, Scalar::I32];
    let mut all = Op::ALL.iter().flat_map(|&op| kinds.map(|scalar| (op, scalar)));
    all.find(|&(op, scalar)| opcodes::lanewise(op, scalar) == Some(opcode)).map(|(op, scalar)| (op, scalar.is_signed()))
}

impl Site<'_, '_> {
    pub(super) fn arithmetic(&mut self) -> Result<Option<Given>> {
        use Opcode::*;
        let (bool, word) = (Scalar::Bool, Scalar::U32);
        let value = match self.opcode {
            opcode if let Some((op, is_signed)) = lanewise(opcode) => {
                let operands = (0..self.count()).map(|at| self.signed_if(at, is_signed)).collect::<Result<Vec<_>>>()?;
                match op {
                    Op::IsNan | Op::IsInfinite | Op::IsFinite => self.test(op, &operands),
                    Op::CountBits | Op::FirstBitLow => self.shaped(op, word, &operands),
                    _ => self.builder().arithmetic(op, &operands),
                }
            }
            FirstbitHi | FirstbitSHi => self.first_bit_from_top()?,
            IsNormal => {
                let number = self.number(0)?;
                let (ty, size) = (self.ty(number), self.builder().arithmetic(Op::Abs, &[number]));
                let is_half = self.types.scalar_of(ty).is_some_and(|scalar| scalar.size() == 2);
                let least = self
                    .builder()
                    .number(ty, if is_half { half::f16::MIN_POSITIVE.into() } else { f32::MIN_POSITIVE.into() });
                let tests = [self.test(Op::GreaterEqual, &[size, least]), self.test(Op::IsFinite, &[number])];
                self.builder().arithmetic(Op::And, &tests)
            }
            UAddc | USubb => {
                let ([a, b], adds) = (self.numbers(0)?, self.opcode == UAddc);
                let result = self.builder().arithmetic(if adds { Op::Add } else { Op::Subtract }, &[a, b]);
                let carries = self.test(Op::Less, &if adds { [result, a] } else { [a, b] });
                return Ok(Some(Given::Parts(vec![result, carries])));
            }
            Ibfe | Ubfe | Bfi => self.bit_field()?,
            Dot2 | Dot3 | Dot4 => {
                let lanes = self.count() / 2;
                let operands = [self.vector(0, lanes)?, self.vector(lanes, lanes)?];
                self.reduced(Op::Dot, &operands)
            }
            FDot => self.numbers(0).map(|operands: [_; 2]| self.reduced(Op::Dot, &operands))?,
            VectorReduceAnd | VectorReduceOr => {
                let (vector, op) = (self.number(0)?, if self.opcode == VectorReduceAnd { Op::And } else { Op::Or });
                let lanes = self.lanes_of(vector);
                lanes[1..].iter().fold(lanes[0], |all, &lane| self.builder().arithmetic(op, &[all, lane]))
            }
            Dot2AddHalf => {
                let operands = [self.vector(1, 2)?, self.vector(3, 2)?, self.number(0)?];
                self.emit(Op::DotHalves, TypeId::F32, &operands)
            }
            Dot4AddI8Packed | Dot4AddU8Packed => {
                let ([a, b], sum) = (self.numbers(1)?, self.signed_if(0, self.opcode == Dot4AddI8Packed)?);
                let ty = self.ty(sum);
                self.emit(Op::DotBytes, ty, &[a, b, sum])
            }
            Pack4x8 => {
                let (mode, lanes) = (self.choice(0, PackMode::ALL)?, self.vector(1, 4)?);
                let lanes = if mode == PackMode::Truncate { lanes } else { self.signed(lanes) };
                self.emit_with(Op::PackBytes, TypeId::U32, &[lanes], mode as u64)
            }
            Unpack4x8 => {
                let (scalar, bytes) = (self.result_scalar()?, self.number(1)?);
                let scalar = if self.constant(0)? != 0 { super::signed(scalar) } else { scalar };
                return Ok(Some(Given::Lanes(self.emit(Op::UnpackBytes, TypeId::short_vector(scalar, 4), &[bytes]))));
            }
            MakeDouble => self.plain(Op::MakeDouble, Scalar::F64)?,
            SplitDouble => {
                let whole = self.number(0)?;
                let halves = [0, 1].map(|half| self.emit_with(Op::SplitDouble, TypeId::U32, &[whole], half));
                return Ok(Some(Given::Parts(halves.into())));
            }
            LegacyF32ToF16 => self.plain(Op::PackHalf, word)?,
            LegacyF16ToF32 => self.plain(Op::UnpackHalf, Scalar::F32)?,
            LegacyDoubleToFloat | LegacyDoubleToUInt32 => {
                self.result_scalar().and_then(|to| self.plain(Op::Convert, to))?
            }
            LegacyDoubleToSInt32 => self.plain(Op::Convert, Scalar::I32)?,
            BitcastI16toF16 | BitcastF16toI16 | BitcastI32toF32 | BitcastF32toI32 => {
                self.result_scalar().and_then(|to| self.plain(Op::Bitcast, to))?
            }
            DerivCoarseX => self.derivative(Op::DerivativeX, DerivativePrecision::Coarse)?,
            DerivCoarseY => self.derivative(Op::DerivativeY, DerivativePrecision::Coarse)?,
            DerivFineX => self.derivative(Op::DerivativeX, DerivativePrecision::Fine)?,
            DerivFineY => self.derivative(Op::DerivativeY, DerivativePrecision::Fine)?,
            WaveGetLaneIndex => self.plain(Op::WaveLaneIndex, word)?,
            WaveGetLaneCount => self.plain(Op::WaveLaneCount, word)?,
            WaveIsFirstLane => self.plain(Op::WaveIsFirstLane, bool)?,
            WaveAnyTrue => self.plain(Op::WaveAny, bool)?,
            WaveAllTrue => self.plain(Op::WaveAll, bool)?,
            WaveActiveAllEqual => self.plain(Op::WaveAllEqual, bool)?,
            WaveReadLaneAt => self.result_scalar().and_then(|scalar| self.plain(Op::WaveReadLane, scalar))?,
            WaveReadLaneFirst => self.result_scalar().and_then(|scalar| self.plain(Op::WaveReadFirst, scalar))?,
            QuadReadLaneAt => self.result_scalar().and_then(|scalar| self.plain(Op::QuadReadLane, scalar))?,
            WaveActiveBallot | WaveMatch => {
                let (op, operand) =
                    (if self.opcode == WaveMatch { Op::WaveMatch } else { Op::WaveBallot }, self.number(0)?);
                return Ok(Some(Given::Lanes(self.emit(op, TypeId::short_vector(word, 4), &[operand]))));
            }
            QuadOp => {
                let (operand, direction) = (self.number(0)?, self.choice(1, QuadDirection::ALL)?);
                let ty = self.ty(operand);
                self.emit_with(Op::QuadSwap, ty, &[operand], direction as u64)
            }
            QuadVote => {
                let (operand, op) = (self.number(0)?, self.choice(1, &[Op::QuadAny, Op::QuadAll])?);
                self.shaped(op, bool, &[operand])
            }
            WaveActiveOp
            | WaveActiveBit
            | WavePrefixOp
            | WaveMultiPrefixOp
            | WaveAllBitCount
            | WavePrefixBitCount
            | WaveMultiPrefixBitCount => self.wave_arithmetic()?,
            _ => return Ok(None),
        };
        Ok(Some(Given::Value(value)))
    }

    /// An operation with the same operands, which gives a `scalar` for each lane of the first.
    fn plain(&mut self, op: Op, scalar: Scalar) -> Result<Value> {
        let operands = (0..self.count()).map(|at| self.number(at)).collect::<Result<Vec<_>>>()?;
        Ok(self.shaped(op, scalar, &operands))
    }

    fn shaped(&mut self, op: Op, scalar: Scalar, operands: &[Value]) -> Value {
        let lanes = operands.first().map_or(1, |&first| self.types.lanes(self.ty(first)));
        let ty = self.types.vector(scalar, lanes);
        self.emit(op, ty, operands)
    }

    fn reduced(&mut self, op: Op, operands: &[Value]) -> Value {
        let lane = self.types.part(self.ty(operands[0]), 0);
        self.emit(op, lane, operands)
    }

    fn derivative(&mut self, op: Op, precision: DerivativePrecision) -> Result<Value> {
        let operand = self.number(0)?;
        let ty = self.ty(operand);
        Ok(self.emit_with(op, ty, &[operand], precision as u64))
    }

    /// The IR counts from the lowest bit.
    fn first_bit_from_top(&mut self) -> Result<Value> {
        let operand = self.signed_if(0, self.opcode == Opcode::FirstbitSHi)?;
        let scalar = self.types.scalar_of(self.ty(operand)).unwrap_or(Scalar::U32);
        let from_bottom = self.shaped(Op::FirstBitHigh, Scalar::U32, &[operand]);
        let (builder, width) = (self.builder(), if scalar.is_min_precision() { 16 } else { scalar.bits() });
        let [top, none] = [width - 1, u32::MAX].map(|number| builder.number(builder.ty(from_bottom), number.into()));
        let (from_top, is_none) =
            (builder.arithmetic(Op::Subtract, &[top, from_bottom]), builder.test(Op::Equal, &[from_bottom, none]));
        Ok(builder.select(is_none, none, from_top))
    }

    /// `(width, offset, value)` extracts, and `(width, offset, value, base)` inserts.
    fn bit_field(&mut self) -> Result<Value> {
        let (opcode, [width, offset, value]) = (self.opcode, self.numbers(0)?);
        let base = (opcode == Opcode::Bfi).then(|| self.number(3)).transpose()?;
        let builder = self.builder();
        let ones = builder.u32(u32::MAX);
        let above = builder.arithmetic(Op::ShiftLeft, &[ones, width]);
        let mask = builder.arithmetic(Op::Not, &[above]);
        if let Some(base) = base {
            let [mask, value] = [mask, value].map(|each| builder.arithmetic(Op::ShiftLeft, &[each, offset]));
            let changed = builder.arithmetic(Op::Xor, &[base, value]);
            let changed = builder.arithmetic(Op::And, &[changed, mask]);
            return Ok(builder.arithmetic(Op::Xor, &[base, changed]));
        }
        let scalar = if opcode == Opcode::Ibfe { Scalar::I32 } else { Scalar::U32 };
        let [value, offset] = [value, offset].map(|each| builder.bitcast(each, scalar));
        let shifted = builder.arithmetic(Op::ShiftRight, &[value, offset]);
        let shifted = builder.bitcast(shifted, Scalar::U32);
        let field = builder.arithmetic(Op::And, &[shifted, mask]);
        if opcode == Opcode::Ubfe {
            return Ok(field);
        }
        let one = builder.u32(1);
        let below_sign = builder.arithmetic(Op::ShiftRight, &[mask, one]);
        let sign = builder.arithmetic(Op::Xor, &[mask, below_sign]);
        let flipped = builder.arithmetic(Op::Xor, &[field, sign]);
        Ok(builder.arithmetic(Op::Subtract, &[flipped, sign]))
    }

    fn wave_arithmetic(&mut self) -> Result<Value> {
        use Opcode::*;
        use WaveOp::{And, CountBits, Max, Min, Or, Product, Sum, Xor};
        let (op, sign) = match self.opcode {
            WaveActiveOp | WavePrefixOp => (self.choice(1, &[Sum, Product, Min, Max])?, Some(2)),
            WaveActiveBit => (self.choice(1, &[And, Or, Xor])?, None),
            WaveMultiPrefixOp => (self.choice(5, &[Sum, And, Or, Xor, Product])?, Some(6)),
            _ => (CountBits, None),
        };
        let is_signed = sign.map(|at| self.constant(at)).transpose()? == Some(0);
        let operand = self.signed_if(0, is_signed)?;
        let ty = if op == CountBits { TypeId::U32 } else { self.ty(operand) };
        if self.types.scalar_of(ty).is_some_and(Scalar::is_float) && matches!(op, And | Or | Xor) {
            fail!("a wave's bitwise operation is on floats");
        }
        let partition = match self.opcode {
            WaveMultiPrefixOp | WaveMultiPrefixBitCount => self.vector(1, 4)?,
            WavePrefixOp | WavePrefixBitCount => Value::ABSENT,
            _ => return Ok(self.emit_with(Op::WaveReduce, ty, &[operand], op as u64)),
        };
        Ok(self.emit_with(Op::WavePrefix, ty, &[operand, partition], op as u64))
    }
}
