//! Intrinsic functions and the methods of built-in objects.

mod algebra;
mod combined;
mod math;
mod memory;
mod ray;
mod tessellation;
mod texture;

use hlslc_base::List;
use hlslc_interface::{Scalar, TypeId};
use hlslc_ir::{BarrierFlags, DerivativePrecision, Op, PackMode, QuadDirection, Value, WaveOp};
use hlslc_sema::{ExprId, ExprKind, Intrinsic, Method, Object, Type};
pub(crate) use memory::atomic_operation;
use smallvec::SmallVec;

use crate::body::{Body, Values};
use crate::call::Output;

/// Evaluated arguments, with the outputs set apart.
#[derive(Default)]
struct Arguments {
    inputs: Values,
    /// Each with the type of its parameter.
    outputs: SmallVec<[(Output, TypeId); 2]>,
}

impl Arguments {
    /// [`Value::ABSENT`] for an optional argument that is not given.
    fn input(&self, index: usize) -> Value {
        self.inputs.get(index).copied().unwrap_or(Value::ABSENT)
    }
}

/// The instruction and immediate of each intrinsic that is no more than that, on each row of its arguments.
fn instruction_of(intrinsic: Intrinsic) -> Option<(Op, u64)> {
    use Intrinsic as I;
    let derivative = |op, precision: DerivativePrecision| Some((op, precision as u64));
    let wave = |op, operation: WaveOp| Some((op, operation as u64));
    let barrier = |flags: BarrierFlags| Some((Op::Barrier, flags.bits()));
    let (shared, device, sync) = (BarrierFlags::SHARED_MEMORY, BarrierFlags::DEVICE_MEMORY, BarrierFlags::GROUP_SYNC);
    let op = match intrinsic {
        I::Abs => Op::Abs,
        I::Sign => Op::Sign,
        I::Min => Op::Min,
        I::Max => Op::Max,
        I::Clamp => Op::Clamp,
        I::Saturate => Op::Saturate,
        I::Mad => Op::MultiplyAdd,
        I::Fma => Op::FusedMultiplyAdd,
        I::Floor => Op::Floor,
        I::Ceil => Op::Ceil,
        I::Trunc => Op::Truncate,
        I::Frac => Op::Fraction,
        I::Sqrt => Op::Sqrt,
        I::Rsqrt => Op::InverseSqrt,
        I::Exp => Op::Exp,
        I::Exp2 => Op::Exp2,
        I::Log => Op::Log,
        I::Log2 => Op::Log2,
        I::Sin => Op::Sin,
        I::Cos => Op::Cos,
        I::Tan => Op::Tan,
        I::Asin => Op::Asin,
        I::Acos => Op::Acos,
        I::Atan => Op::Atan,
        I::Sinh => Op::Sinh,
        I::Cosh => Op::Cosh,
        I::Tanh => Op::Tanh,
        I::Atan2 => Op::Atan2,
        I::Pow => Op::Pow,
        I::Fmod => Op::FloatModulo,
        I::Step => Op::Step,
        I::Lerp => Op::Lerp,
        I::Smoothstep => Op::SmoothStep,
        I::Isnan => Op::IsNan,
        I::Isinf => Op::IsInfinite,
        I::Isfinite => Op::IsFinite,
        I::And => Op::And,
        I::Or => Op::Or,
        I::Cross => Op::Cross,
        I::Asdouble => Op::MakeDouble,
        I::F16tof32 => Op::UnpackHalf,
        I::F32tof16 => Op::PackHalf,
        I::Countbits => Op::CountBits,
        I::Firstbithigh => Op::FirstBitHigh,
        I::Firstbitlow => Op::FirstBitLow,
        I::Reversebits => Op::ReverseBits,
        I::Dot4addU8packed | I::Dot4addI8packed => Op::DotBytes,
        I::Dot2add => Op::DotHalves,
        I::UnpackS8s16 | I::UnpackU8u16 | I::UnpackS8s32 | I::UnpackU8u32 => Op::UnpackBytes,
        I::PackS8 | I::PackU8 => return Some((Op::PackBytes, PackMode::Truncate as u64)),
        I::PackClampS8 => return Some((Op::PackBytes, PackMode::ClampSigned as u64)),
        I::PackClampU8 => return Some((Op::PackBytes, PackMode::ClampUnsigned as u64)),
        I::Ddx => return derivative(Op::DerivativeX, DerivativePrecision::Any),
        I::DdxCoarse => return derivative(Op::DerivativeX, DerivativePrecision::Coarse),
        I::DdxFine => return derivative(Op::DerivativeX, DerivativePrecision::Fine),
        I::Ddy => return derivative(Op::DerivativeY, DerivativePrecision::Any),
        I::DdyCoarse => return derivative(Op::DerivativeY, DerivativePrecision::Coarse),
        I::DdyFine => return derivative(Op::DerivativeY, DerivativePrecision::Fine),
        I::EvaluateAttributeCentroid => Op::EvaluateCentroid,
        I::EvaluateAttributeAtSample => Op::EvaluateAtSample,
        I::EvaluateAttributeSnapped => Op::EvaluateSnapped,
        I::GetAttributeAtVertex => Op::AttributeAtVertex,
        I::GetRenderTargetSampleCount => Op::SampleCount,
        I::IsHelperLane => Op::IsHelperLane,
        I::CheckAccessFullyMapped => Op::IsResident,
        I::NonUniformResourceIndex => Op::NonUniform,
        I::GroupMemoryBarrier => return barrier(shared),
        I::GroupMemoryBarrierWithGroupSync => return barrier(shared | sync),
        I::DeviceMemoryBarrier => return barrier(device),
        I::DeviceMemoryBarrierWithGroupSync => return barrier(device | sync),
        I::AllMemoryBarrier => return barrier(shared | device),
        I::AllMemoryBarrierWithGroupSync => return barrier(shared | device | sync),
        I::WaveIsFirstLane => Op::WaveIsFirstLane,
        I::WaveGetLaneIndex => Op::WaveLaneIndex,
        I::WaveGetLaneCount => Op::WaveLaneCount,
        I::WaveActiveAnyTrue => Op::WaveAny,
        I::WaveActiveAllTrue => Op::WaveAll,
        I::WaveActiveAllEqual => Op::WaveAllEqual,
        I::WaveActiveBallot => Op::WaveBallot,
        I::WaveReadLaneAt => Op::WaveReadLane,
        I::WaveReadLaneFirst => Op::WaveReadFirst,
        I::WaveActiveCountBits => return wave(Op::WaveReduce, WaveOp::CountBits),
        I::WaveActiveSum => return wave(Op::WaveReduce, WaveOp::Sum),
        I::WaveActiveProduct => return wave(Op::WaveReduce, WaveOp::Product),
        I::WaveActiveMin => return wave(Op::WaveReduce, WaveOp::Min),
        I::WaveActiveMax => return wave(Op::WaveReduce, WaveOp::Max),
        I::WaveActiveBitAnd => return wave(Op::WaveReduce, WaveOp::And),
        I::WaveActiveBitOr => return wave(Op::WaveReduce, WaveOp::Or),
        I::WaveActiveBitXor => return wave(Op::WaveReduce, WaveOp::Xor),
        I::WavePrefixCountBits | I::WaveMultiPrefixCountBits => return wave(Op::WavePrefix, WaveOp::CountBits),
        I::WavePrefixSum | I::WaveMultiPrefixSum => return wave(Op::WavePrefix, WaveOp::Sum),
        I::WavePrefixProduct | I::WaveMultiPrefixProduct => return wave(Op::WavePrefix, WaveOp::Product),
        I::WaveMultiPrefixBitAnd => return wave(Op::WavePrefix, WaveOp::And),
        I::WaveMultiPrefixBitOr => return wave(Op::WavePrefix, WaveOp::Or),
        I::WaveMultiPrefixBitXor => return wave(Op::WavePrefix, WaveOp::Xor),
        I::QuadReadLaneAt => Op::QuadReadLane,
        I::QuadReadAcrossX => return Some((Op::QuadSwap, QuadDirection::X as u64)),
        I::QuadReadAcrossY => return Some((Op::QuadSwap, QuadDirection::Y as u64)),
        I::QuadReadAcrossDiagonal => return Some((Op::QuadSwap, QuadDirection::Diagonal as u64)),
        I::QuadAny => Op::QuadAny,
        I::QuadAll => Op::QuadAll,
        I::MakeNop => Op::MakeNop,
        I::GetRemainingRecursionLevels => Op::RemainingRecursion,
        I::SetMeshOutputCounts => Op::SetMeshOutputCounts,
        _ => return None,
    };
    Some((op, 0))
}

impl Body<'_, '_> {
    pub(crate) fn intrinsic(&mut self, intrinsic: Intrinsic, ty: TypeId, arguments: List<ExprId>) -> Value {
        use Intrinsic as I;
        let arguments = &self.program[arguments];
        if self.types[ty] == hlslc_interface::Type::Hit && !self.context.is_library() {
            return self.error(ty, "only a ray generation, closest hit or miss shader can make a dx::HitObject");
        }
        if let Some((op, immediate)) = instruction_of(intrinsic) {
            let mut operands = self.inputs(arguments);
            operands.resize(*op.operand_counts().start(), Value::ABSENT);
            let value = self.componentwise(op, ty, &operands, immediate);
            return if ty == TypeId::VOID { Value::ABSENT } else { value };
        }
        if let Some(operation) = atomic_operation(intrinsic) {
            return self.atomic(operation, arguments);
        }
        if let Some(value) =
            self.ray_intrinsic(intrinsic, ty, arguments).or_else(|| self.vulkan_intrinsic(intrinsic, ty, arguments))
        {
            return value;
        }
        if let (I::DispatchMesh, &[x, y, z, payload]) = (intrinsic, arguments) {
            let operands = [self.value(x), self.value(y), self.value(z), self.pointer_to(payload)];
            return self.void(Op::DispatchMesh, &operands);
        }
        let arguments = self.arguments(arguments);
        let first = arguments.input(0);
        match intrinsic {
            I::Select => self.select_any(ty, [first, arguments.input(1), arguments.input(2)]),
            I::Clip => {
                let any = self.reduce_rows(first, Op::Or, |this, row| {
                    let zero = this.like(row, 0.0);
                    let negative = this.test(Op::Less, &[row, zero]);
                    this.reduce(Op::Any, negative)
                });
                self.void(Op::Discard, &[any])
            }
            I::GetRenderTargetSamplePosition => self.emit(Op::SamplePosition, ty, &[Value::ABSENT, first]),
            I::WaveMatch => self.reduce_rows(first, Op::And, |this, row| this.emit(Op::WaveMatch, ty, &[row])),
            I::Barrier => self.barrier(first, arguments.input(1)),
            _ => (self.math(intrinsic, ty, &arguments))
                .or_else(|| self.algebra(intrinsic, ty, &arguments.inputs))
                .or_else(|| self.sample_combined(intrinsic, ty, &arguments))
                .or_else(|| self.tessellation_factors(intrinsic, &arguments))
                .unwrap_or_else(|| self.error(ty, format!("'{}' is not supported", intrinsic.name()))),
        }
    }

    pub(crate) fn method(&mut self, method: Method, ty: TypeId, arguments: List<ExprId>, row_major: bool) -> Value {
        let (&object, rest) = self.program[arguments].split_first().expect("a method has an object");
        if self.is_reference(self.program[object].ty) {
            let pointer = self.pointer_to(object);
            let arguments = self.arguments(rest);
            return match method {
                Method::AppendVertex => {
                    let vertex = self.with_precise_members(arguments.input(0));
                    self.store(pointer, vertex);
                    self.void(Op::EmitVertex, &[pointer])
                }
                Method::RestartStrip => self.void(Op::EndPrimitive, &[pointer]),
                _ => self.query_method(method, ty, pointer, &arguments),
            };
        }
        match self.program[self.program[object].ty] {
            Type::Object(Object::Hit) => return self.hit_method(method, ty, object, rest),
            Type::Object(Object::Node { .. }) => {
                let operands: Values = self.program[arguments].iter().map(|&argument| self.value(argument)).collect();
                return self.node_method(method, ty, &operands);
            }
            _ => {}
        }
        let (handle, arguments) = (self.value(object), self.arguments(rest));
        (self.buffer_method(method, ty, handle, &arguments, row_major))
            .or_else(|| self.texture_method(method, ty, handle, &arguments))
            .unwrap_or_else(|| self.error(ty, format!("'{}' is not supported", method.name())))
    }

    fn arguments(&mut self, arguments: &[ExprId]) -> Arguments {
        let (mut evaluated, mut inputs) = (Arguments::default(), SmallVec::<[ExprId; 8]>::new());
        for &argument in arguments {
            match self.program[argument].kind {
                ExprKind::Output { place, .. } => {
                    evaluated.outputs.push((self.output(place), self.ty(self.program[argument].ty)))
                }
                _ => inputs.push(argument),
            }
        }
        Arguments { inputs: self.inputs(&inputs), ..evaluated }
    }

    /// Writes the outputs, as far as there are any.
    fn give(&mut self, arguments: &Arguments, values: &[Value]) -> Value {
        for ((output, ty), &value) in arguments.outputs.iter().zip(values) {
            let value = self.cast(value, *ty);
            self.copy_out(output, value);
        }
        Value::ABSENT
    }

    /// Writes the status of `access`, if the caller asks for it.
    fn give_status(&mut self, arguments: &Arguments, access: Value) {
        if !arguments.outputs.is_empty() {
            let status = self.emit(Op::Status, TypeId::scalar(Scalar::U32), &[access]);
            self.give(arguments, &[status]);
        }
    }
}
