//! What threads do together: wave and quad operations, derivatives and clocks.

use hlslc_base::Stage;
use hlslc_interface::{Scalar, TypeId};
use hlslc_ir::{DerivativePrecision, Op, QuadDirection, Value, WaveOp};
use spirv::{BuiltIn, Capability, ExecutionMode, GroupOperation, Op as Spv, Scope};

use super::Writer;
use crate::assembler::{Id, Words};

const BALLOT: TypeId = TypeId::short_vector(Scalar::U32, 4);

impl Writer<'_> {
    pub(super) fn wave(&mut self, op: Op, ty: TypeId, operands: &[Value], immediate: u64) -> Id {
        self.require(Capability::GroupNonUniform);
        if op == Op::WaveAllEqual {
            return self.lane_by_lane(ty, operands, |writer, lane| {
                writer.in_wave(Spv::GroupNonUniformAllEqual, TypeId::BOOL, lane)
            });
        }
        let ids: Words = operands.iter().filter_map(|operand| Some(self.id(operand.present()?))).collect();
        match op {
            Op::WaveLaneIndex => self.load_built_in(BuiltIn::SubgroupLocalInvocationId),
            Op::WaveLaneCount => self.load_built_in(BuiltIn::SubgroupSize),
            Op::WaveIsFirstLane => self.in_wave(Spv::GroupNonUniformElect, ty, &[]),
            Op::WaveAny => self.in_wave(Spv::GroupNonUniformAny, ty, &ids),
            Op::WaveAll => self.in_wave(Spv::GroupNonUniformAll, ty, &ids),
            Op::WaveBallot => self.in_wave(Spv::GroupNonUniformBallot, ty, &ids),
            Op::WaveReadFirst => self.in_wave(Spv::GroupNonUniformBroadcastFirst, ty, &ids),
            Op::WaveReadLane => self.in_wave(Spv::GroupNonUniformShuffle, ty, &ids),
            Op::WaveReduce => self.combine(WaveOp::from_immediate(immediate), GroupOperation::Reduce, ty, &ids),
            Op::WavePrefix => self.combine(WaveOp::from_immediate(immediate), GroupOperation::ExclusiveScan, ty, &ids),
            Op::WaveMatch => {
                self.require(Capability::GroupNonUniformPartitionedEXT);
                self.emit(Spv::GroupNonUniformPartitionEXT, ty, &ids)
            }
            Op::QuadReadLane if self.function.is_constant(operands[1]) => {
                self.in_wave(Spv::GroupNonUniformQuadBroadcast, ty, &ids)
            }
            Op::QuadReadLane => {
                let own = self.load_built_in(BuiltIn::SubgroupLocalInvocationId);
                let parts = [
                    self.emit_with_number(Spv::BitwiseAnd, own, !3),
                    self.emit_with_number(Spv::BitwiseAnd, ids[1], 3),
                ];
                let lane = self.emit(Spv::BitwiseOr, TypeId::U32, &parts);
                self.in_wave(Spv::GroupNonUniformShuffle, ty, &[ids[0], lane])
            }
            Op::QuadSwap => self.quad_swap(ty, ids[0], QuadDirection::from_immediate(immediate)),
            _ => [QuadDirection::X, QuadDirection::Y].into_iter().fold(ids[0], |own, direction| {
                let other = self.quad_swap(ty, own, direction);
                self.emit(if op == Op::QuadAny { Spv::LogicalOr } else { Spv::LogicalAnd }, ty, &[own, other])
            }),
        }
    }

    fn quad_swap(&mut self, ty: TypeId, id: Id, direction: QuadDirection) -> Id {
        let direction = self.u32(direction as u32);
        self.in_wave(Spv::GroupNonUniformQuadSwap, ty, &[id, direction])
    }

    /// `operands` holds the value, and may hold a partition after it.
    fn combine(&mut self, op: WaveOp, mut operation: GroupOperation, ty: TypeId, operands: &[Id]) -> Id {
        let (scalar, partition) = (self.shape(ty).0, operands.get(1).copied());
        if op == WaveOp::CountBits {
            let mut bits = self.in_wave(Spv::GroupNonUniformBallot, BALLOT, &operands[..1]);
            if let Some(partition) = partition {
                bits = self.emit(Spv::BitwiseAnd, BALLOT, &[bits, partition]);
            }
            return self.in_wave(Spv::GroupNonUniformBallotBitCount, ty, words![operation, bits]);
        }
        if partition.is_some() {
            self.require(Capability::GroupNonUniformPartitionedEXT);
            operation = GroupOperation::PartitionedExclusiveScanEXT;
        }
        let op = match (op, scalar) {
            (WaveOp::And | WaveOp::Min | WaveOp::Product, Scalar::Bool) => Spv::GroupNonUniformLogicalAnd,
            (WaveOp::Xor, Scalar::Bool) => Spv::GroupNonUniformLogicalXor,
            (_, Scalar::Bool) => Spv::GroupNonUniformLogicalOr,
            (WaveOp::Sum, _) if scalar.is_float() => Spv::GroupNonUniformFAdd,
            (WaveOp::Product, _) if scalar.is_float() => Spv::GroupNonUniformFMul,
            (WaveOp::Min, _) if scalar.is_float() => Spv::GroupNonUniformFMin,
            (WaveOp::Max, _) if scalar.is_float() => Spv::GroupNonUniformFMax,
            (WaveOp::Min, _) if scalar.is_signed() => Spv::GroupNonUniformSMin,
            (WaveOp::Max, _) if scalar.is_signed() => Spv::GroupNonUniformSMax,
            (WaveOp::Sum | WaveOp::CountBits, _) => Spv::GroupNonUniformIAdd,
            (WaveOp::Product, _) => Spv::GroupNonUniformIMul,
            (WaveOp::Min, _) => Spv::GroupNonUniformUMin,
            (WaveOp::Max, _) => Spv::GroupNonUniformUMax,
            (WaveOp::And, _) => Spv::GroupNonUniformBitwiseAnd,
            (WaveOp::Or, _) => Spv::GroupNonUniformBitwiseOr,
            (WaveOp::Xor, _) => Spv::GroupNonUniformBitwiseXor,
        };
        let words: Words = [operation as u32].into_iter().chain(operands.iter().copied()).collect();
        self.in_wave(op, ty, &words)
    }

    fn in_wave(&mut self, op: Spv, ty: TypeId, operands: &[u32]) -> Id {
        self.require_for_wave(op);
        let words: Words = [self.u32(Scope::Subgroup as u32)].into_iter().chain(operands.iter().copied()).collect();
        self.emit(op, ty, &words)
    }

    /// Does nothing if `op` is not one of SPIR-V's own wave operations, which are numbered family by family.
    pub(super) fn require_for_wave(&mut self, op: Spv) {
        const FAMILIES: [(Spv, Spv, Capability); 6] = [
            (Spv::GroupNonUniformAll, Spv::GroupNonUniformAllEqual, Capability::GroupNonUniformVote),
            (Spv::GroupNonUniformBroadcast, Spv::GroupNonUniformBallotFindMSB, Capability::GroupNonUniformBallot),
            (Spv::GroupNonUniformShuffle, Spv::GroupNonUniformShuffleXor, Capability::GroupNonUniformShuffle),
            (
                Spv::GroupNonUniformShuffleUp,
                Spv::GroupNonUniformShuffleDown,
                Capability::GroupNonUniformShuffleRelative,
            ),
            (Spv::GroupNonUniformIAdd, Spv::GroupNonUniformLogicalXor, Capability::GroupNonUniformArithmetic),
            (Spv::GroupNonUniformQuadBroadcast, Spv::GroupNonUniformQuadSwap, Capability::GroupNonUniformQuad),
        ];
        if let Some(family) = FAMILIES.iter().find(|row| (row.0..=row.1).contains(&op)) {
            self.require(family.2);
        }
    }

    pub(super) fn derivative(&mut self, op: Op, value: Value, precision: u64) -> Id {
        self.require_derivatives();
        let precision = DerivativePrecision::from_immediate(precision);
        if precision != DerivativePrecision::Any {
            self.require(Capability::DerivativeControl);
        }
        let ops = match precision {
            DerivativePrecision::Any => [Spv::DPdx, Spv::DPdy],
            DerivativePrecision::Coarse => [Spv::DPdxCoarse, Spv::DPdyCoarse],
            DerivativePrecision::Fine => [Spv::DPdxFine, Spv::DPdyFine],
        };
        // Vulkan has them for 32-bit floats only.
        let ((scalar, lanes), id) = (self.shape(self.ty_of(value)), self.id(value));
        let wide = self.convert(id, scalar, Scalar::F32, lanes);
        let result =
            self.emit(ops[usize::from(op == Op::DerivativeY)], TypeId::short_vector(Scalar::F32, lanes), &[wide]);
        self.convert(result, Scalar::F32, scalar, lanes)
    }

    /// Outside pixel shaders, threads must be told how to form quads.
    pub(super) fn require_derivatives(&mut self) {
        let size = self.entry.point.and_then(|point| point.properties.thread_group_size);
        let (capability, mode) = match size {
            _ if self.entry.stage == Stage::Pixel => return,
            Some([x, y, _]) if x % 2 == 0 && y % 2 == 0 => {
                (Capability::ComputeDerivativeGroupQuadsKHR, ExecutionMode::DerivativeGroupQuadsKHR)
            }
            Some([x, y, z]) if x.wrapping_mul(y).wrapping_mul(z) % 4 == 0 => {
                (Capability::ComputeDerivativeGroupLinearKHR, ExecutionMode::DerivativeGroupLinearKHR)
            }
            Some(_) => return self.report("derivatives need a thread group whose size is a multiple of 4"),
            None => return self.report(format!("a {} shader has no derivatives", self.entry.stage.name())),
        };
        self.require(capability);
        self.add_mode(mode, &[]);
    }

    pub(super) fn read_clock(&mut self, ty: TypeId, scope: Value) -> Id {
        self.require(Capability::ShaderClockKHR);
        let named = self.function.constant_bits(scope).and_then(|bits| Scope::from_u32(bits as u32));
        if !matches!(named, Some(Scope::Device | Scope::Subgroup)) {
            self.report("only the device and the subgroup have a clock");
        }
        let scope = self.id(scope);
        self.emit(Spv::ReadClockKHR, ty, &[scope])
    }

    pub(super) fn is_helper_lane(&mut self) -> Id {
        match self.entry.stage {
            Stage::Pixel if self.version < 6 && self.demotes() => {
                self.require(Capability::DemoteToHelperInvocation);
                self.emit(Spv::IsHelperInvocationEXT, TypeId::BOOL, &[])
            }
            Stage::Pixel => self.load_built_in(BuiltIn::HelperInvocation),
            _ => self.constant(Scalar::Bool, 0),
        }
    }
}
