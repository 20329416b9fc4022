//! The functions of `hlslc_shader.h` that compute something.

use hlslc_interface::{ResourceKind, ResourceType, Scalar, TypeId};
use hlslc_ir::{BarrierFlags, Effect, Op, Value, Values, WaveOp};

use crate::import::{Call, Datum, Importer};
use crate::{Result, fail, model};

/// A letter for each parameter, and then for the result: `b`ool, `f`loat, `i`nt, `u`int, or `v`oid. `T` is the type in
/// the name's suffix.
type Signature = &'static str;

const GROUP_BARRIER: BarrierFlags = BarrierFlags::GROUP_SYNC.union(BarrierFlags::SHARED_MEMORY);

/// Those that are one instruction, with its immediate.
const INSTRUCTIONS: [(&str, Signature, Op, u64); 18] = [
    ("ddx", "ff", Op::DerivativeX, 0),
    ("ddy", "ff", Op::DerivativeY, 0),
    ("group_barrier", "v", Op::Barrier, GROUP_BARRIER.bits()),
    ("device_barrier", "v", Op::Barrier, GROUP_BARRIER.union(BarrierFlags::DEVICE_MEMORY).bits()),
    ("wave_lane_index", "u", Op::WaveLaneIndex, 0),
    ("wave_lane_count", "u", Op::WaveLaneCount, 0),
    ("wave_is_first_lane", "b", Op::WaveIsFirstLane, 0),
    ("wave_any", "bb", Op::WaveAny, 0),
    ("wave_all", "bb", Op::WaveAll, 0),
    ("wave_and_u32", "uu", Op::WaveReduce, WaveOp::And as u64),
    ("wave_or_u32", "uu", Op::WaveReduce, WaveOp::Or as u64),
    ("wave_xor_u32", "uu", Op::WaveReduce, WaveOp::Xor as u64),
    ("wave_read_first", "TT", Op::WaveReadFirst, 0),
    ("wave_read_lane", "TuT", Op::WaveReadLane, 0),
    ("wave_sum", "TT", Op::WaveReduce, WaveOp::Sum as u64),
    ("wave_min", "TT", Op::WaveReduce, WaveOp::Min as u64),
    ("wave_max", "TT", Op::WaveReduce, WaveOp::Max as u64),
    ("wave_prefix_sum", "TT", Op::WavePrefix, WaveOp::Sum as u64),
];

pub(super) const PREFIX: &str = "hlsl_";

/// The signature, without `T`, and the instruction.
fn instruction_of(name: &str) -> Option<(String, Op, u64)> {
    INSTRUCTIONS.iter().find_map(|&(start, signature, op, immediate)| {
        let signature = match (name.strip_prefix(start)?, signature.contains('T')) {
            ("", false) => signature.into(),
            (suffix @ ("_f32" | "_i32" | "_u32"), true) => signature.replace('T', &suffix[1..2]),
            _ => return None,
        };
        Some((signature, op, immediate))
    })
}

pub(super) fn is_convergent(function: &str) -> bool {
    let couples_threads = |op: Op| op == Op::Barrier || matches!(op.effect(), Effect::Convergent | Effect::Derivative);
    function.strip_prefix(PREFIX).is_some_and(|name| {
        matches!(name, "texture_sample" | "wave_ballot")
            || instruction_of(name).is_some_and(|row| couples_threads(row.1))
    })
}

/// `name` is the call's, without the prefix.
pub(super) fn emit(importer: &mut Importer<'_>, name: &str, call: &Call<'_>) -> Result<Datum> {
    let result = match name {
        _ if let Some((signature, op, immediate)) = instruction_of(name) => {
            let mut operands = numbers(importer, call, &signature)?;
            operands.resize(*op.operand_counts().start(), Value::ABSENT);
            let ty = signature.bytes().last().and_then(scalar_of).map_or(TypeId::VOID, TypeId::scalar);
            importer.emit_with(op, ty, &operands, immediate)
        }
        "discard" => {
            numbers(importer, call, "v")?;
            let always = importer.bool(true);
            importer.emit(Op::Discard, TypeId::VOID, &[always])
        }
        "wave_ballot" => {
            let (condition, place) = (numbers(importer, call, "pbv")?, importer.pointer_argument(call, 0)?);
            let lanes = importer.emit(Op::WaveBallot, TypeId::short_vector(Scalar::U32, 4), &condition);
            importer.store_value(&place, lanes);
            Value::ABSENT
        }
        "buffer_size" => buffer_size(importer, call)?,
        _ if let Some(result) = super::textures::emit(importer, name, call)? => result,
        _ => fail!("'{}' is not defined, and is no function that this release of hlslc has", call.name),
    };
    if call.result == model::TypeId::VOID { Ok(Datum::Undefined) } else { importer.to_datum(result, call.result) }
}

fn scalar_of(letter: u8) -> Option<Scalar> {
    [Scalar::Bool, Scalar::F32, Scalar::I32, Scalar::U32]
        .into_iter()
        .zip(b"bfiu")
        .find(|row| *row.1 == letter)
        .map(|row| row.0)
}

/// Checks the call against a signature, in which `p` is a pointer, and returns its other arguments.
pub(super) fn numbers(importer: &mut Importer<'_>, call: &Call<'_>, signature: &str) -> Result<Values> {
    let expected = signature.bytes().map(|letter| match letter {
        b'b' => model::TypeId::I1,
        b'f' => model::TypeId::FLOAT,
        b'i' | b'u' => model::TypeId::I32,
        b'p' => model::TypeId::POINTER,
        _ => model::TypeId::VOID,
    });
    let given = call.operands.iter().map(|&operand| importer.source.type_of(operand)).chain([call.result]);
    if !given.eq(expected.clone()) {
        fail!("'{}' is not declared as it is in hlslc_shader.h", call.name);
    }
    let all = call.arguments.iter().zip(expected).zip(signature.bytes());
    let scalars = all.filter_map(|((datum, ty), letter)| Some((datum, ty, TypeId::scalar(scalar_of(letter)?))));
    scalars.map(|(datum, ty, wanted)| importer.to_ir(datum, ty, wanted)).collect()
}

pub(super) fn resource(importer: &mut Importer<'_>, call: &Call<'_>, position: usize) -> Result<(Value, ResourceType)> {
    let pointer = importer.pointer_argument(call, position)?;
    let handle = importer.handle(&pointer).ok();
    match handle.and_then(|handle| Some((handle, importer.types.resource(importer.ty(handle))?))) {
        Some(resource) => Ok(resource),
        None => fail!("argument {} of '{}' must be a declared resource, of one type", position + 1, call.name),
    }
}

fn buffer_size(importer: &mut Importer<'_>, call: &Call<'_>) -> Result<Value> {
    numbers(importer, call, "pu")?;
    let (handle, ResourceType { kind, element, .. }) = resource(importer, call, 0)?;
    let unit = match kind {
        ResourceKind::RawBuffer => 1,
        ResourceKind::StructuredBuffer => 4 * importer.types.part_count(importer.types.part(element, 0)).unwrap_or(0),
        _ => fail!("'{}' needs a raw or structured buffer", call.name),
    };
    let count = importer.emit(Op::Size, TypeId::U32, &[handle, Value::ABSENT]);
    Ok(importer.with_word(Op::Multiply, count, unit))
}
