//! Sampling, texel loads and stores, and questions about resources.

use hlslc_bitcode::dx::Opcode;
use hlslc_bitcode::{TypeId, Value};
use hlslc_container::ShaderFlags;
use hlslc_interface::{ResourceKind, Scalar};
use hlslc_ir::{self as ir, Op, sample_operand};

use super::Code;
use super::calls::Padded;

const ALL_LANES: u8 = 15;
/// Of the dimensions: the number of levels, or of samples.
const COUNT_FIELD: u32 = 3;

impl Code<'_, '_> {
    pub(super) fn sample(&mut self, value: ir::Value) -> Option<Value> {
        use sample_operand::*;
        let (instruction, operands) = (&self.function[value], self.function.operands(value));
        let (texture, compare, level) = (operands[TEXTURE], operands[COMPARE].present(), operands[LEVEL].present());
        let head = (texture, operands[SAMPLER], Padded(operands[COORDINATE], 4, TypeId::FLOAT));
        let gradients =
            operands[DDX].present().map(|ddx| (Padded(ddx, 3, TypeId::FLOAT), Padded(operands[DDY], 3, TypeId::FLOAT)));
        let clamp = Padded(operands[CLAMP], 1, TypeId::FLOAT);
        if instruction.op == Op::WriteFeedback {
            let (opcode, clamp) = match (&gradients, level) {
                (Some(_), _) => (Opcode::WriteSamplerFeedbackGrad, Some(clamp)),
                _ if instruction.immediate != 0 => (Opcode::WriteSamplerFeedbackLevel, None),
                (_, Some(_)) => (Opcode::WriteSamplerFeedbackBias, Some(clamp)),
                _ => (Opcode::WriteSamplerFeedback, Some(clamp)),
            };
            if self.program.model().at_least(6, 9) {
                self.needs.flags |= ShaderFlags::SAMPLER_FEEDBACK;
            }
            return self.run(opcode, TypeId::VOID, (operands[COUNT], head, level, gradients, clamp));
        }
        let ty = self.type_of(value);
        if instruction.op == Op::Gather {
            let opcode = if compare.is_some() { Opcode::TextureGatherCmp } else { Opcode::TextureGather };
            let offsets = self.offsets(texture, operands[OFFSET]);
            let gathered = self.call(opcode, ty, (head, &offsets[..2], instruction.immediate as u32, compare));
            return Some(self.read_result(value, gathered));
        }
        let is_base_level = level.is_some_and(|level| self.is_zero(level));
        let (opcode, level, clamp) = match (instruction.op, compare, level) {
            (Op::Sample, None, None) => (Opcode::Sample, None, Some(clamp)),
            (Op::Sample, None, _) => (Opcode::SampleBias, level.map(|bias| self.bias(bias)), Some(clamp)),
            (Op::Sample, _, None) => (Opcode::SampleCmp, None, Some(clamp)),
            (Op::Sample, ..) => (Opcode::SampleCmpBias, level.map(|bias| self.bias(bias)), Some(clamp)),
            (Op::SampleLevel, None, _) => (Opcode::SampleLevel, Some(self.get(operands[LEVEL])), None),
            (Op::SampleLevel, ..) if is_base_level || level.is_none() => (Opcode::SampleCmpLevelZero, None, None),
            (Op::SampleLevel, ..) => (Opcode::SampleCmpLevel, Some(self.get(operands[LEVEL])), None),
            (_, None, _) => (Opcode::SampleGrad, None, Some(clamp)),
            _ => (Opcode::SampleCmpGrad, None, Some(clamp)),
        };
        self.note_sample(opcode, value);
        let offsets = self.offsets(texture, operands[OFFSET]);
        let sampled = self.call(opcode, ty, ((head, &offsets[..]), compare, level, gradients, clamp));
        Some(self.read_result(value, sampled))
    }

    fn note_sample(&mut self, opcode: Opcode, value: ir::Value) {
        let operands = self.function.operands(value);
        if self.function[value].op == Op::Sample {
            self.note_derivatives();
        }
        let texel = self.program.ir.types.scalar_of(self.resource(operands[sample_operand::TEXTURE]).element);
        if !texel.is_some_and(Scalar::is_float) {
            if operands[sample_operand::COMPARE].present().is_some() {
                self.fail("only a texture of floats can be sampled with a comparison".into());
            }
            self.require(7, "sampling a texture of integers");
        }
        if operands[sample_operand::CLAMP].present().is_some_and(|clamp| !self.is_zero(clamp)) {
            self.needs.flags |= ShaderFlags::TILED_RESOURCES;
        }
        self.check_offset(operands[sample_operand::OFFSET]);
        match opcode {
            Opcode::SampleCmpLevel => self.needs.flags |= ShaderFlags::ADVANCED_TEXTURE_OPERATIONS,
            Opcode::SampleLevel | Opcode::SampleCmpLevelZero => {}
            // The validator goes by the last of these calls alone.
            _ => self.needs.flags.set(
                ShaderFlags::SAMPLE_COMPARE_GRADIENT_OR_BIAS,
                matches!(opcode, Opcode::SampleCmpBias | Opcode::SampleCmpGrad),
            ),
        }
    }

    /// A constant bias must be in the range that hardware has.
    fn bias(&mut self, bias: ir::Value) -> Value {
        match self.function.constant_bits(bias) {
            Some(bits) => self.program.module.constants.float(f32::from_bits(bits as u32).clamp(-16.0, 15.99)),
            None => self.get(bias),
        }
    }

    fn check_offset(&mut self, offset: ir::Value) {
        let lanes = match self.function[offset].op {
            Op::Absent | Op::Undefined => return,
            Op::Composite => self.function.operands(offset),
            _ => &[offset],
        };
        for &lane in lanes {
            match self.function.constant_bits(lane) {
                Some(bits) if (-8..=7).contains(&(bits as i32)) => {}
                Some(bits) => self.fail(format!("a texel offset must be from -8 to 7, but this is {}", bits as i32)),
                None => {
                    self.needs.flags |= ShaderFlags::ADVANCED_TEXTURE_OPERATIONS;
                    self.require(7, "a texel offset that is not constant");
                }
            }
        }
    }

    /// One for each of the texture's dimensions, and then `undef`.
    fn offsets(&mut self, texture: ir::Value, offset: ir::Value) -> [Value; 3] {
        let count =
            self.resource(texture).kind.shape().filter(|shape| !shape.is_cube()).map_or(0, |shape| shape.dimensions());
        std::array::from_fn(|lane| match offset.present() {
            _ if lane >= count as usize => self.undef(TypeId::I32),
            Some(offset) => self.lane(offset, lane),
            None => self.i32(0),
        })
    }

    pub(super) fn texture(&mut self, value: ir::Value) -> Option<Value> {
        let (instruction, operands) = (&self.function[value], self.function.operands(value));
        Some(match instruction.op {
            Op::TexelLoad => self.texel_load(value),
            Op::TexelStore => return self.texel_store(operands),
            Op::GatherRaw => {
                self.needs.flags |= ShaderFlags::ADVANCED_TEXTURE_OPERATIONS;
                let (offsets, ty) = (self.offsets(operands[0], operands[3]), self.type_of(value));
                let arguments = (&operands[..2], Padded(operands[2], 4, TypeId::FLOAT), &offsets[..2]);
                let gathered = self.call(Opcode::TextureGatherRaw, ty, arguments);
                self.read_result(value, gathered)
            }
            // A status may go nowhere but into the check, so the program holds the check's answer in its place.
            Op::Status => {
                let Some(&read) = self.reads.get(&operands[0]) else { return Some(self.i32(1)) };
                self.needs.flags |= ShaderFlags::TILED_RESOURCES;
                let status = self.field(
                    read,
                    self.program.module.types.members(self.value_type(read)).len() as u32 - 1,
                    TypeId::I32,
                );
                let is_resident = self.call(Opcode::CheckAccessFullyMapped, TypeId::I32, status);
                self.convert(is_resident, Scalar::Bool, Scalar::U32)
            }
            Op::IsResident => {
                let status = self.get(operands[0]);
                self.convert(status, Scalar::U32, Scalar::Bool)
            }
            Op::LevelOfDetail => {
                self.note_derivatives();
                if self.resource(operands[1]).kind == (ResourceKind::Sampler { comparison: true }) {
                    self.require(8, "calculating a level of detail with a comparison sampler");
                }
                let arguments = (&operands[..2], Padded(operands[2], 3, TypeId::FLOAT), instruction.immediate != 0);
                self.call(Opcode::CalculateLod, TypeId::FLOAT, arguments)
            }
            Op::SamplePosition => match operands[0].present() {
                Some(_) => self.call(Opcode::Texture2dMsGetSamplePosition, TypeId::VOID, operands),
                None => self.call(Opcode::RenderTargetGetSamplePosition, TypeId::VOID, operands[1]),
            },
            Op::SampleCount if operands[0].present().is_none() => {
                self.call(Opcode::RenderTargetGetSampleCount, TypeId::VOID, ())
            }
            op => {
                let level = self.level(operands[0], operands.get(1).copied().unwrap_or(ir::Value::ABSENT), true);
                if let ResourceKind::FeedbackTexture { .. } = self.resource(operands[0]).kind {
                    self.fail("the size of a feedback texture cannot be asked".into());
                }
                let dimensions = self.call(Opcode::GetDimensions, TypeId::VOID, (operands[0], level));
                if op == Op::Size {
                    self.read_result(value, dimensions)
                } else {
                    self.field(dimensions, COUNT_FIELD, TypeId::I32)
                }
            }
        })
    }

    /// The level or sample operand, which is `undef` where the resource has neither.
    fn level(&mut self, handle: ir::Value, level: ir::Value, is_for_size: bool) -> Value {
        let resource = self.resource(handle);
        let is_taken = match resource.kind {
            ResourceKind::Texture(_) => is_for_size || !resource.is_writable(),
            ResourceKind::MultisampledTexture { .. } => !is_for_size,
            _ => false,
        };
        match level.present() {
            _ if !is_taken => self.undef(TypeId::I32),
            Some(level) => self.get(level),
            None => self.i32(0),
        }
    }

    fn texel_load(&mut self, value: ir::Value) -> Value {
        let &[handle, coordinate, level, offset] = self.function.operands(value) else {
            unreachable!("a load has four operands")
        };
        let (resource, ty) = (self.resource(handle), self.type_of(value));
        // The validator knows a library's array of resources only by its annotation.
        let is_known = self.program.model().at_least(6, 6) || !self.is_in_library_array(handle);
        if resource.is_writable() && self.program.ir.types.lanes(resource.element) > 1 && is_known {
            self.needs.flags |= ShaderFlags::TYPED_UAV_LOAD_FORMATS;
        }
        let loaded = if resource.kind == ResourceKind::TypedBuffer {
            self.call(Opcode::BufferLoad, ty, (handle, Padded(coordinate, 2, TypeId::I32)))
        } else {
            self.check_offset(offset);
            let level = self.level(handle, level, false);
            self.call(
                Opcode::TextureLoad,
                ty,
                (handle, level, Padded(coordinate, 3, TypeId::I32), Padded(offset, 3, TypeId::I32)),
            )
        };
        self.read_result(value, loaded)
    }

    fn texel_store(&mut self, operands: &[ir::Value]) -> Option<Value> {
        let &[handle, coordinate, sample, texel] = operands else { unreachable!("a store has four operands") };
        // A typed store writes four lanes, whatever the format has.
        let mut lanes = [self.lane(texel, 0); 4];
        (1..self.lane_count(texel).min(4)).for_each(|lane| lanes[lane] = self.lane(texel, lane));
        let (ty, stored) = (self.type_of(texel), (&lanes[..], ALL_LANES));
        match self.resource(handle).kind {
            ResourceKind::TypedBuffer => {
                self.run(Opcode::BufferStore, ty, (handle, Padded(coordinate, 2, TypeId::I32), stored))
            }
            ResourceKind::MultisampledTexture { .. } => {
                self.needs.flags |= ShaderFlags::ADVANCED_TEXTURE_OPERATIONS;
                let sample = self.level(handle, sample, false);
                self.run(Opcode::TextureStoreSample, ty, (handle, Padded(coordinate, 3, TypeId::I32), stored, sample))
            }
            _ => self.run(Opcode::TextureStore, ty, (handle, Padded(coordinate, 3, TypeId::I32), stored)),
        }
    }
}
