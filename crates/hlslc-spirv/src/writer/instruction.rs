//! From each opcode to the code that writes it.

use hlslc_interface::TypeId;
use hlslc_ir::{AtomicOp, BarrierFlags, Flags, Op, RayProperty, Value};
use spirv::Op as Spv;

use super::{Derived, Writer};

impl Writer<'_> {
    pub(super) fn instruction(&mut self, value: Value) {
        if self.debug.is_some() {
            self.mark(value);
        }
        self.translate(value);
        if !self.body.survey.indexed_in_loops.is_empty() {
            self.spill_early(value);
        }
    }

    fn translate(&mut self, value: Value) {
        let (instruction, operands) = (&self.function[value], self.function.operands(value));
        let (op, ty, immediate) = (instruction.op, instruction.ty, instruction.immediate);
        if !instruction.span.is_none() {
            self.span = instruction.span;
        }
        self.precise = instruction.flags.contains(Flags::PRECISE);
        let id = match op {
            // These are written where they are used.
            Op::Access | Op::Contents | Op::AtAddress | Op::InlineVariable | Op::Resource | Op::HeapResource => return,
            Op::Construct | Op::Extract | Op::Insert | Op::Swizzle | Op::Convert | Op::Bitcast if self.defer(value) => {
                return;
            }

            Op::Block | Op::If => return self.block_or_if(instruction.label(), operands.first().copied()),
            Op::Switch => return self.switch(instruction.label(), operands[0]),
            Op::Loop => return self.loop_(instruction.label(), operands),
            Op::Exit | Op::Continue => return self.jump(value),
            Op::Return if let Some(result) = operands.first().and_then(|result| result.present()) => {
                let result = self.id(result);
                return self.leave_function(Spv::ReturnValue, &[result]);
            }
            Op::Return => return self.return_(),
            Op::Unreachable => return self.leave_function(Spv::Unreachable, &[]),
            Op::Discard => return self.discard(operands[0]),
            Op::Barrier => return self.barrier(BarrierFlags::from_bits_retain(immediate)),

            Op::Variable => {
                let pointee = self.ty(self.types.pointee(ty));
                self.local_variable(pointee)
            }
            Op::Load => return self.load(value, operands[0]),
            Op::Store => return self.store(operands[0], operands[1]),
            Op::Atomic => self.memory_atomic(AtomicOp::from_immediate(immediate), operands),

            Op::Extract => self.extract(value),
            Op::Construct => self.construct(ty, operands),
            Op::Insert => self.insert(operands[0], operands[1], immediate as u32),
            Op::Index => self.index(ty, operands[0], operands[1]),
            Op::Swizzle => {
                let vector = self.id(operands[0]);
                self.swizzle(vector, ty, immediate)
            }

            Op::RawLoad => self.raw_load(ty, operands, immediate != 0),
            Op::RawStore => return self.raw_store(operands, immediate != 0),
            Op::RawAtomic => self.raw_atomic(AtomicOp::from_immediate(immediate), operands),
            Op::UpdateCounter => self.update_counter(ty, operands[0], immediate != 0),
            Op::Stride => self.element_stride(operands[0]),
            Op::Size => self.size(ty, operands[0], operands[1]),
            Op::TexelLoad => self.texel_load(value),
            Op::TexelStore => return self.texel_store(operands),
            Op::TexelAtomic => self.texel_atomic(AtomicOp::from_immediate(immediate), operands),
            Op::Sample | Op::SampleLevel | Op::SampleGradient | Op::Gather => self.sample(value),
            Op::Status => self.derive(operands[0], Derived::Status, |writer| {
                writer.fail("on Vulkan, only textures and typed buffers report a residency status")
            }),
            Op::IsResident => {
                self.require(spirv::Capability::SparseResidency);
                let status = self.id(operands[0]);
                self.emit(Spv::ImageSparseTexelsResident, TypeId::BOOL, &[status])
            }
            Op::LevelOfDetail => self.level_of_detail(operands, immediate != 0),
            Op::LevelCount => self.query_image(Spv::ImageQueryLevels, ty, operands[0], None),
            Op::SampleCount => self.sample_count(operands[0]),
            Op::SamplePosition => self.sample_position(operands[0], operands[1]),

            Op::DerivativeX | Op::DerivativeY => self.derivative(op, operands[0], immediate),
            Op::EvaluateCentroid | Op::EvaluateAtSample | Op::EvaluateSnapped | Op::AttributeAtVertex => {
                self.evaluate_input(op, operands)
            }
            Op::IsHelperLane => self.is_helper_lane(),

            Op::WaveLaneIndex
            | Op::WaveLaneCount
            | Op::WaveIsFirstLane
            | Op::WaveAny
            | Op::WaveAll
            | Op::WaveAllEqual
            | Op::WaveBallot
            | Op::WaveReadLane
            | Op::WaveReadFirst
            | Op::WaveReduce
            | Op::WavePrefix
            | Op::WaveMatch
            | Op::QuadReadLane
            | Op::QuadSwap
            | Op::QuadAny
            | Op::QuadAll => self.wave(op, ty, operands, immediate),

            Op::EmitVertex | Op::EndPrimitive => return self.stream(op, operands[0]),
            Op::SetMeshOutputCounts => return self.set_mesh_output_counts(operands),
            Op::DispatchMesh => return self.dispatch_mesh(operands),

            Op::TraceRay | Op::CallShader => return self.call_with_payload(op, operands),
            Op::ReportHit => self.report_hit(operands),
            Op::IgnoreHit | Op::AcceptHit => return self.end_any_hit(op),
            Op::RayValue => self.ray_value(ty, RayProperty::from_immediate(immediate)),
            Op::QueryTrace => return self.query_trace(operands),
            Op::QueryAbort | Op::QueryCommit => return self.query_action(op, operands),
            Op::QueryProceed => {
                let query = self.pointer(operands[0]);
                self.emit(Spv::RayQueryProceedKHR, ty, &[query])
            }
            Op::QueryValue => self.query_value(ty, operands, RayProperty::from_immediate(immediate)),

            Op::Inline => self.inline_instruction(instruction.id(), ty, operands),
            Op::ReadClock => self.read_clock(ty, operands[0]),
            Op::CallImport => self.fail("this function is never defined, and SPIR-V libraries cannot import"),
            Op::GatherRaw => self.fail("Vulkan has no raw gathers"),
            Op::WriteFeedback => self.fail("Vulkan has no sampler feedback"),
            _ => self.arithmetic(op, ty, operands, immediate),
        };
        self.define(value, id);
    }
}
