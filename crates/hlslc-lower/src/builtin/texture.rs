//! The methods of textures and typed buffers, and the sizes of all resources.

use hlslc_interface::{ResourceKind, Scalar, TypeId};
use hlslc_ir::sample_operand::{CLAMP, COMPARE, COORDINATE, COUNT, DDX, DDY, LEVEL, OFFSET, SAMPLER, TEXTURE};
use hlslc_ir::{Op, Value};
use hlslc_sema::Method;

use super::Arguments;
use crate::body::{Body, Values};

/// The instruction of a sampling method, its immediate, and which operand each argument after the coordinate is.
fn sampling(method: Method) -> Option<(Op, u64, &'static [usize])> {
    use Method as M;
    Some(match method {
        M::Sample => (Op::Sample, 0, &[OFFSET, CLAMP]),
        M::SampleCmp => (Op::Sample, 0, &[COMPARE, OFFSET, CLAMP]),
        M::SampleBias => (Op::Sample, 0, &[LEVEL, OFFSET, CLAMP]),
        M::SampleCmpBias => (Op::Sample, 0, &[COMPARE, LEVEL, OFFSET, CLAMP]),
        M::SampleLevel => (Op::SampleLevel, 0, &[LEVEL, OFFSET]),
        M::SampleCmpLevel => (Op::SampleLevel, 0, &[COMPARE, LEVEL, OFFSET]),
        M::SampleCmpLevelZero => (Op::SampleLevel, 0, &[COMPARE, OFFSET]),
        M::SampleGrad => (Op::SampleGradient, 0, &[DDX, DDY, OFFSET, CLAMP]),
        M::SampleCmpGrad => (Op::SampleGradient, 0, &[COMPARE, DDX, DDY, OFFSET, CLAMP]),
        M::Gather | M::GatherRed => (Op::Gather, 0, &[OFFSET]),
        M::GatherGreen => (Op::Gather, 1, &[OFFSET]),
        M::GatherBlue => (Op::Gather, 2, &[OFFSET]),
        M::GatherAlpha => (Op::Gather, 3, &[OFFSET]),
        M::GatherCmp | M::GatherCmpRed => (Op::Gather, 0, &[COMPARE, OFFSET]),
        M::GatherCmpGreen => (Op::Gather, 1, &[COMPARE, OFFSET]),
        M::GatherCmpBlue => (Op::Gather, 2, &[COMPARE, OFFSET]),
        M::GatherCmpAlpha => (Op::Gather, 3, &[COMPARE, OFFSET]),
        M::WriteSamplerFeedback => (Op::WriteFeedback, 0, &[CLAMP]),
        M::WriteSamplerFeedbackBias => (Op::WriteFeedback, 0, &[LEVEL, CLAMP]),
        M::WriteSamplerFeedbackLevel => (Op::WriteFeedback, 1, &[LEVEL]),
        M::WriteSamplerFeedbackGrad => (Op::WriteFeedback, 0, &[DDX, DDY, CLAMP]),
        _ => return None,
    })
}

impl Body<'_, '_> {
    pub(super) fn texture_method(
        &mut self,
        method: Method,
        ty: TypeId,
        handle: Value,
        arguments: &Arguments,
    ) -> Option<Value> {
        let [first, second, third] = [0, 1, 2].map(|index| arguments.input(index));
        let texel = self.resource_type(handle).element;
        if matches!(method, Method::CalculateLevelOfDetail | Method::CalculateLevelOfDetailUnclamped)
            && self.context.options.target.format == hlslc_base::Format::Dxil
            && self.resource_type(first).kind == (hlslc_interface::ResourceKind::Sampler { comparison: true })
        {
            self.require_model(8, "a level of detail from a comparison sampler");
        }
        let access = match method {
            Method::GetDimensions => return Some(self.dimensions(handle, arguments)),
            Method::GetSamplePosition => self.emit(Op::SamplePosition, ty, &[handle, first]),
            Method::LoadLevel => {
                let count = self.lanes_of(first) - 1;
                let (coordinate, level) = (self.swizzle(first, &[0, 1, 2][..count as usize]), self.lane(first, count));
                self.emit(Op::TexelLoad, texel, &[handle, coordinate, level, second])
            }
            Method::LoadSample | Method::LoadWritableSample | Method::LoadTexel => {
                self.emit(Op::TexelLoad, texel, &[handle, first, second, third])
            }
            Method::SubpassLoad | Method::SubpassLoadSample => {
                self.emit(Op::TexelLoad, texel, &[handle, Value::ABSENT, first, Value::ABSENT])
            }
            Method::CalculateLevelOfDetail => self.emit_with(Op::LevelOfDetail, ty, &[handle, first, second], 1),
            Method::CalculateLevelOfDetailUnclamped => self.emit(Op::LevelOfDetail, ty, &[handle, first, second]),
            Method::GatherRaw if !self.types.scalar_of(texel).is_some_and(Scalar::is_integer) => {
                self.error(ty, "'GatherRaw' needs a texture of unsigned integers")
            }
            Method::GatherRaw => self.emit(Op::GatherRaw, ty, &[handle, first, second, third]),
            _ => return self.sample(method, ty, handle, arguments),
        };
        self.give_status(arguments, access);
        Some(self.cast(access, ty))
    }

    fn sample(&mut self, method: Method, ty: TypeId, handle: Value, arguments: &Arguments) -> Option<Value> {
        let (op, immediate, further) = sampling(method)?;
        let mut operands = [Value::ABSENT; COUNT + 1];
        let mut inputs = arguments.inputs.iter().copied();
        operands[TEXTURE] = if op == Op::WriteFeedback { inputs.next()? } else { handle };
        for (&operand, value) in [SAMPLER, COORDINATE].iter().chain(further).zip(&mut inputs) {
            operands[operand] = value;
        }
        if method == Method::SampleCmpLevelZero {
            operands[LEVEL] = self.number(TypeId::F32, 0.0);
        }
        if op == Op::WriteFeedback {
            operands[COUNT] = handle;
            self.emit_with(op, ty, &operands, immediate);
            return Some(Value::ABSENT);
        }
        let is_texel = op != Op::Gather && operands[COMPARE] == Value::ABSENT;
        let result = if is_texel { self.resource_type(handle).element } else { ty };
        let mut access = self.emit_with(op, result, &operands[..COUNT], immediate);
        let mut value = access;
        // With four offsets, each lane comes from a gather of its own.
        for (offset, lane) in inputs.filter_map(Value::present).zip(1..) {
            operands[OFFSET] = offset;
            access = self.emit_with(op, result, &operands[..COUNT], immediate);
            let texel = self.extract(access, lane);
            value = self.emit_with(Op::Insert, result, &[value, texel], lane.into());
        }
        self.give_status(arguments, access);
        Some(self.cast(value, ty))
    }

    fn dimensions(&mut self, handle: Value, arguments: &Arguments) -> Value {
        let kind = self.resource_type(handle).kind;
        let extents = TypeId::short_vector(Scalar::U32, kind.shape().map_or(1, |shape| shape.extents()));
        let size = self.emit(Op::Size, extents, &[handle, arguments.input(0)]);
        if arguments.outputs.is_empty() {
            // FXC's `Length`.
            return size;
        }
        let mut values: Values = self.leaves(size);
        if arguments.outputs.len() > values.len() {
            let op = match kind {
                ResourceKind::MultisampledTexture { .. } => Op::SampleCount,
                _ if kind.is_structured() => Op::Stride,
                _ => Op::LevelCount,
            };
            values.push(self.emit(op, TypeId::U32, &[handle]));
        }
        self.give(arguments, &values)
    }
}
