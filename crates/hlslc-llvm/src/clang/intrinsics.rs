//! The `llvm.dx.*` and `llvm.spv.*` intrinsics that compute, which are named alike.

use std::f64::consts::PI;

use hlslc_interface::{Scalar, TypeId as IrType};
use hlslc_ir::{BarrierFlags, DerivativePrecision, Op, Value, WaveOp};

use super::types::scalar_of;
use crate::import::{Call, Datum, Importer};
use crate::model::TypeId;
use crate::{Result, fail};

/// What an intrinsic takes. `Float`, `Signed`, `Unsigned` and `Any` are so many values of one type.
#[derive(Clone, Copy)]
enum Takes {
    Float(usize),
    Signed(usize),
    Unsigned(usize),
    /// Floats, or signed integers.
    Any(usize),
    Bools,
    Nothing,
}

/// What type it gives.
#[derive(Clone, Copy)]
enum Gives {
    Same,
    /// One lane of that.
    Lane,
    /// As many lanes, of this.
    Each(Scalar),
    Just(IrType),
}

const BALLOT: IrType = IrType::short_vector(Scalar::U32, 4);

fn plain(name: &str) -> Option<(Op, u64, Takes, Gives)> {
    use DerivativePrecision as Precision;
    use Gives::*;
    use Takes::*;
    let derivative = |op, precision: Precision| Some((op, precision as u64, Float(1), Same));
    let reduction = |op: WaveOp, takes| Some((Op::WaveReduce, op as u64, takes, Same));
    let (op, takes, gives) = match name {
        "frac" => (Op::Fraction, Float(1), Same),
        "rsqrt" => (Op::InverseSqrt, Float(1), Same),
        "saturate" => (Op::Saturate, Float(1), Same),
        "step" => (Op::Step, Float(2), Same),
        "lerp" => (Op::Lerp, Float(3), Same),
        "smoothstep" => (Op::SmoothStep, Float(3), Same),
        "nclamp" => (Op::Clamp, Float(3), Same),
        "sclamp" => (Op::Clamp, Signed(3), Same),
        "uclamp" => (Op::Clamp, Unsigned(3), Same),
        "imad" => (Op::MultiplyAdd, Signed(3), Same),
        "umad" => (Op::MultiplyAdd, Unsigned(3), Same),
        "isinf" => (Op::IsInfinite, Float(1), Each(Scalar::Bool)),
        "isnan" => (Op::IsNan, Float(1), Each(Scalar::Bool)),
        "sign" => (Op::Sign, Any(1), Each(Scalar::I32)),
        "firstbitlow" => (Op::FirstBitLow, Unsigned(1), Each(Scalar::U32)),
        "firstbituhigh" => (Op::FirstBitHigh, Unsigned(1), Each(Scalar::U32)),
        "firstbitshigh" => (Op::FirstBitHigh, Signed(1), Each(Scalar::U32)),
        "asdouble" => (Op::MakeDouble, Unsigned(2), Each(Scalar::F64)),
        "legacyf16tof32" => (Op::UnpackHalf, Unsigned(1), Each(Scalar::F32)),
        "fdot" => (Op::Dot, Float(2), Lane),
        "sdot" => (Op::Dot, Signed(2), Lane),
        "udot" => (Op::Dot, Unsigned(2), Lane),
        "cross" => (Op::Cross, Float(2), Same),
        "length" => (Op::Length, Float(1), Lane),
        "distance" => (Op::Distance, Float(2), Lane),
        "normalize" => (Op::Normalize, Float(1), Same),
        "reflect" => (Op::Reflect, Float(2), Same),
        "ddx" => return derivative(Op::DerivativeX, Precision::Any),
        "ddy" => return derivative(Op::DerivativeY, Precision::Any),
        "ddx.coarse" => return derivative(Op::DerivativeX, Precision::Coarse),
        "ddy.coarse" => return derivative(Op::DerivativeY, Precision::Coarse),
        "ddx.fine" => return derivative(Op::DerivativeX, Precision::Fine),
        "ddy.fine" => return derivative(Op::DerivativeY, Precision::Fine),
        "wave.getlaneindex" | "subgroup.local.invocation.id" => (Op::WaveLaneIndex, Nothing, Just(IrType::U32)),
        "wave.get.lane.count" | "subgroup.size" | "subgroup.max.size" => {
            (Op::WaveLaneCount, Nothing, Just(IrType::U32))
        }
        "wave.is.first.lane" => (Op::WaveIsFirstLane, Nothing, Just(IrType::BOOL)),
        "wave.any" => (Op::WaveAny, Bools, Same),
        "wave.all" => (Op::WaveAll, Bools, Same),
        "wave.ballot" => (Op::WaveBallot, Bools, Just(BALLOT)),
        "wave.active.countbits" => return Some((Op::WaveReduce, WaveOp::CountBits as u64, Bools, Just(IrType::U32))),
        "wave.reduce.sum" => return reduction(WaveOp::Sum, Any(1)),
        "wave.reduce.usum" => return reduction(WaveOp::Sum, Unsigned(1)),
        "wave.reduce.min" => return reduction(WaveOp::Min, Any(1)),
        "wave.reduce.umin" => return reduction(WaveOp::Min, Unsigned(1)),
        "wave.reduce.max" => return reduction(WaveOp::Max, Any(1)),
        "wave.reduce.umax" => return reduction(WaveOp::Max, Unsigned(1)),
        _ => return None,
    };
    Some((op, 0, takes, gives))
}

pub(super) fn emit(importer: &mut Importer<'_>, name: &str, call: &Call<'_>) -> Result<Option<Datum>> {
    let value = match plain(name) {
        Some((op, immediate, takes, gives)) => {
            let operands = operands(importer, call, takes)?;
            let value = operation(importer, op, immediate, &operands, gives)?;
            // DirectX counts from the highest bit.
            if op == Op::FirstBitHigh && call.name.starts_with("llvm.dx.") {
                from_the_top(importer, value, operands[0])
            } else {
                value
            }
        }
        None if name == "splitdouble" => return split_double(importer, call).map(Some),
        None => match formula(importer, name, call)? {
            Some(value) => value,
            None => return Ok(None),
        },
    };
    if call.result == TypeId::VOID {
        Ok(Some(Datum::Undefined))
    } else {
        importer.to_datum(value, call.result).map(Some)
    }
}

fn argument(importer: &mut Importer<'_>, call: &Call<'_>, position: usize, is_signed: bool) -> Result<Value> {
    let (datum, ty) = importer.argument(call, position)?;
    let (lane, lanes @ 1..=4) = importer.source.types.lanes(ty) else { fail!("a vector has more than four lanes") };
    let scalar = match scalar_of(importer.source, lane, is_signed)? {
        Scalar::F16 if !importer.module.target.native_16bit => Scalar::F32,
        scalar if scalar.size() == 2 && !importer.module.target.native_16bit => {
            fail!("16-bit integers need -enable-16bit-types")
        }
        scalar => scalar,
    };
    importer.to_ir(&datum, ty, IrType::short_vector(scalar, lanes))
}

fn operands(importer: &mut Importer<'_>, call: &Call<'_>, takes: Takes) -> Result<Vec<Value>> {
    let (count, is_right): (_, fn(Scalar) -> bool) = match takes {
        Takes::Float(count) => (count, Scalar::is_float),
        Takes::Signed(count) | Takes::Unsigned(count) => (count, Scalar::is_integer),
        Takes::Any(count) => (count, |scalar| scalar != Scalar::Bool),
        Takes::Bools => (1, |scalar| scalar == Scalar::Bool),
        Takes::Nothing => return Ok(Vec::new()),
    };
    let is_signed = !matches!(takes, Takes::Unsigned(_));
    let values =
        (0..count).map(|position| argument(importer, call, position, is_signed)).collect::<Result<Vec<_>>>()?;
    let ty = importer.ty(values[0]);
    if !importer.types.scalar_of(ty).is_some_and(is_right) || values.iter().any(|&value| importer.ty(value) != ty) {
        fail!("the operands do not fit the operation");
    }
    Ok(values)
}

fn operation(importer: &mut Importer<'_>, op: Op, immediate: u64, operands: &[Value], gives: Gives) -> Result<Value> {
    let first = operands.first().map_or(IrType::VOID, |&first| importer.ty(first));
    let (scalar, lanes) = (importer.types.scalar_of(first).unwrap_or(Scalar::U32), importer.types.lanes(first));
    let ty = match gives {
        Gives::Same => first,
        Gives::Lane => IrType::scalar(scalar),
        Gives::Each(scalar) => IrType::short_vector(scalar, lanes),
        Gives::Just(ty) => ty,
    };
    Ok(match (op, lanes) {
        (Op::Dot, 1) => importer.arithmetic(Op::Multiply, operands),
        (Op::Length, 1) => importer.arithmetic(Op::Abs, operands),
        (Op::Normalize, 1) => {
            let length = importer.arithmetic(Op::Abs, operands);
            importer.arithmetic(Op::Divide, &[operands[0], length])
        }
        (Op::Distance | Op::Reflect, 1)
        | (Op::Cross, 1 | 2 | 4)
        | (Op::WaveAny | Op::WaveAll | Op::WaveBallot, 2..) => {
            fail!("the operands do not fit the operation")
        }
        (Op::MakeDouble | Op::UnpackHalf, _) if scalar != Scalar::U32 => fail!("the operands do not fit the operation"),
        _ => importer.emit_with(op, ty, operands, immediate),
    })
}

fn from_the_top(importer: &mut Importer<'_>, position: Value, operand: Value) -> Value {
    let width = importer.types.scalar_of(importer.ty(operand)).map_or(32, Scalar::bits);
    let (mirrored, is_none) =
        (importer.with_word(Op::Xor, position, width - 1), importer.with_word(Op::Equal, position, u32::MAX));
    importer.select(is_none, position, mirrored)
}

fn split_double(importer: &mut Importer<'_>, call: &Call<'_>) -> Result<Datum> {
    let value = operands(importer, call, Takes::Float(1))?[0];
    let value = importer.convert(value, Scalar::F64);
    let ty = IrType::short_vector(Scalar::U32, importer.types.lanes(importer.ty(value)));
    let half = |half| {
        let words = importer.emit_with(Op::SplitDouble, ty, &[value], half);
        importer.to_datum(words, importer.source.types.part(call.result, half).unwrap_or(TypeId::VOID))
    };
    let halves = (0..2).map(half).collect::<Result<_>>()?;
    importer.aggregate(call.result, halves)
}

fn formula(importer: &mut Importer<'_>, name: &str, call: &Call<'_>) -> Result<Option<Value>> {
    Ok(Some(match name {
        "group.memory.barrier.with.group.sync" => importer.emit_with(
            Op::Barrier,
            IrType::VOID,
            &[],
            (BarrierFlags::SHARED_MEMORY | BarrierFlags::GROUP_SYNC).bits(),
        ),
        "discard" => {
            let condition =
                if call.operands.is_empty() { importer.bool(true) } else { operands(importer, call, Takes::Bools)?[0] };
            let condition = importer.lane(condition, 0);
            importer.emit(Op::Discard, IrType::VOID, &[condition])
        }
        "all" | "any" => {
            let value = argument(importer, call, 0, false)?;
            let (bools, op) = (importer.convert(value, Scalar::Bool), if name == "all" { Op::All } else { Op::Any });
            if importer.ty(bools) == IrType::BOOL { bools } else { importer.emit(op, IrType::BOOL, &[bools]) }
        }
        "degrees" | "radians" => {
            let angle = operands(importer, call, Takes::Float(1))?[0];
            importer.with_number(Op::Multiply, angle, if name == "degrees" { 180.0 / PI } else { PI / 180.0 })
        }
        "fwidth" => {
            let value = operands(importer, call, Takes::Float(1))?;
            let slopes = [Op::DerivativeX, Op::DerivativeY].map(|op| {
                let slope = importer.arithmetic(op, &value);
                importer.arithmetic(Op::Abs, &[slope])
            });
            importer.arithmetic(Op::Add, &slopes)
        }
        "faceforward" => {
            let values = operands(importer, call, Takes::Float(3))?;
            let cosine = operation(importer, Op::Dot, 0, &values[1..], Gives::Lane)?;
            let (is_facing, opposite) =
                (importer.with_number(Op::Less, cosine, 0.0), importer.arithmetic(Op::Negate, &values[..1]));
            importer.select(is_facing, values[0], opposite)
        }
        "refract" => {
            let (mut values, ratio) = (operands(importer, call, Takes::Float(2))?, argument(importer, call, 2, false)?);
            let (ty, ratio) = (importer.ty(values[0]), importer.lane(ratio, 0));
            if importer.types.part(ty, 0) != importer.ty(ratio) {
                fail!("the operands do not fit the operation");
            }
            values.push(ratio);
            importer.arithmetic(Op::Refract, &values)
        }
        "dot2" | "dot3" | "dot4" => {
            let lanes = operands(importer, call, Takes::Float(2 * usize::from(name.as_bytes()[3] - b'0')))?;
            let lanes: Vec<_> = lanes.into_iter().map(|each| importer.lane(each, 0)).collect();
            let vectors: Vec<_> = lanes.chunks(lanes.len() / 2).map(|lanes| importer.vector(lanes)).collect();
            operation(importer, Op::Dot, 0, &vectors, Gives::Lane)?
        }
        "dot2add" => {
            let mut lanes = Vec::new();
            for position in 0..5 {
                let value = argument(importer, call, position, false)?;
                let (lane, scalar) = (importer.lane(value, 0), if position == 0 { Scalar::F32 } else { Scalar::F16 });
                lanes.push(importer.convert(lane, scalar));
            }
            let operands = [importer.vector(&lanes[1..3]), importer.vector(&lanes[3..]), lanes[0]];
            importer.emit(Op::DotHalves, IrType::F32, &operands)
        }
        "dot4add.i8packed" | "dot4add.u8packed" => {
            let [sum, a, b] = [0, 1, 2].map(|position| importer.word_argument(call, position));
            let sum = importer.convert(sum?, if name.contains(".i8") { Scalar::I32 } else { Scalar::U32 });
            let ty = importer.ty(sum);
            importer.emit(Op::DotBytes, ty, &[a?, b?, sum])
        }
        "unpackhalf2x16" => {
            let word = importer.word_argument(call, 0)?;
            let halves = [word, importer.with_word(Op::ShiftRight, word, 16)]
                .map(|half| importer.emit(Op::UnpackHalf, IrType::F32, &[half]));
            importer.vector(&halves)
        }
        "wave.readlane" => {
            let operands = [argument(importer, call, 0, false)?, importer.word_argument(call, 1)?];
            importer.arithmetic(Op::WaveReadLane, &operands)
        }
        _ => return Ok(None),
    }))
}
