//! Arithmetic, comparisons and conversions.

use hlslc_interface::{Scalar, Type, TypeId};
use hlslc_ir::{Op, Value};
use spirv::{GlslStd450Op as Glsl, Op as Spv};

use super::Writer;
use crate::assembler::{Id, Words};

/// The one instruction that does an operation.
enum Single {
    Core(Spv),
    Extended(Glsl),
    /// GLSL has it for floats of 16 and 32 bits only.
    Transcendental(Glsl),
}

fn single(op: Op, scalar: Scalar) -> Option<Single> {
    use Single::*;
    let kind = [scalar.is_float(), scalar.is_signed()].iter().position(|&is| is).unwrap_or(2);
    let core = |float, signed, unsigned| Core([float, signed, unsigned][kind]);
    let extended = |float, signed, unsigned| Extended([float, signed, unsigned][kind]);
    let is_bool = scalar == Scalar::Bool;
    Some(match op {
        Op::Not if is_bool => Core(Spv::LogicalNot),
        Op::And if is_bool => Core(Spv::LogicalAnd),
        Op::Or if is_bool => Core(Spv::LogicalOr),
        Op::Xor | Op::NotEqual if is_bool => Core(Spv::LogicalNotEqual),
        Op::Equal if is_bool => Core(Spv::LogicalEqual),
        Op::Not => Core(Spv::Not),
        Op::And => Core(Spv::BitwiseAnd),
        Op::Or => Core(Spv::BitwiseOr),
        Op::Xor => Core(Spv::BitwiseXor),
        Op::Negate => core(Spv::FNegate, Spv::SNegate, Spv::SNegate),
        Op::Add => core(Spv::FAdd, Spv::IAdd, Spv::IAdd),
        Op::Subtract => core(Spv::FSub, Spv::ISub, Spv::ISub),
        Op::Multiply => core(Spv::FMul, Spv::IMul, Spv::IMul),
        Op::Divide => core(Spv::FDiv, Spv::SDiv, Spv::UDiv),
        Op::Remainder | Op::FloatModulo => core(Spv::FRem, Spv::SRem, Spv::UMod),
        Op::Equal => core(Spv::FOrdEqual, Spv::IEqual, Spv::IEqual),
        Op::NotEqual => core(Spv::FUnordNotEqual, Spv::INotEqual, Spv::INotEqual),
        Op::Less => core(Spv::FOrdLessThan, Spv::SLessThan, Spv::ULessThan),
        Op::LessEqual => core(Spv::FOrdLessThanEqual, Spv::SLessThanEqual, Spv::ULessThanEqual),
        Op::Greater => core(Spv::FOrdGreaterThan, Spv::SGreaterThan, Spv::UGreaterThan),
        Op::GreaterEqual => core(Spv::FOrdGreaterThanEqual, Spv::SGreaterThanEqual, Spv::UGreaterThanEqual),
        Op::IsNan => Core(Spv::IsNan),
        Op::IsInfinite => Core(Spv::IsInf),
        Op::Any => Core(Spv::Any),
        Op::All => Core(Spv::All),
        Op::Dot => Core(Spv::Dot),
        Op::Transpose => Core(Spv::Transpose),
        Op::Abs => extended(Glsl::FAbs, Glsl::SAbs, Glsl::SAbs),
        Op::Min => extended(Glsl::NMin, Glsl::SMin, Glsl::UMin),
        Op::Max => extended(Glsl::NMax, Glsl::SMax, Glsl::UMax),
        Op::Clamp => extended(Glsl::FClamp, Glsl::SClamp, Glsl::UClamp),
        Op::MultiplyAdd | Op::FusedMultiplyAdd => Extended(Glsl::Fma),
        Op::Floor => Extended(Glsl::Floor),
        Op::Ceil => Extended(Glsl::Ceil),
        Op::Truncate => Extended(Glsl::Trunc),
        Op::Round => Extended(Glsl::RoundEven),
        Op::Fraction => Extended(Glsl::Fract),
        Op::Sqrt => Extended(Glsl::Sqrt),
        Op::InverseSqrt => Extended(Glsl::InverseSqrt),
        Op::Lerp => Extended(Glsl::FMix),
        Op::Step => Extended(Glsl::Step),
        Op::SmoothStep => Extended(Glsl::SmoothStep),
        Op::Cross => Extended(Glsl::Cross),
        Op::Length => Extended(Glsl::Length),
        Op::Distance => Extended(Glsl::Distance),
        Op::Normalize => Extended(Glsl::Normalize),
        Op::Reflect => Extended(Glsl::Reflect),
        Op::Refract => Extended(Glsl::Refract),
        Op::Determinant => Extended(Glsl::Determinant),
        Op::Exp => Transcendental(Glsl::Exp),
        Op::Exp2 => Transcendental(Glsl::Exp2),
        Op::Log => Transcendental(Glsl::Log),
        Op::Log2 => Transcendental(Glsl::Log2),
        Op::Pow => Transcendental(Glsl::Pow),
        Op::Sin => Transcendental(Glsl::Sin),
        Op::Cos => Transcendental(Glsl::Cos),
        Op::Tan => Transcendental(Glsl::Tan),
        Op::Asin => Transcendental(Glsl::Asin),
        Op::Acos => Transcendental(Glsl::Acos),
        Op::Atan => Transcendental(Glsl::Atan),
        Op::Atan2 => Transcendental(Glsl::Atan2),
        Op::Sinh => Transcendental(Glsl::Sinh),
        Op::Cosh => Transcendental(Glsl::Cosh),
        Op::Tanh => Transcendental(Glsl::Tanh),
        _ => return None,
    })
}

impl Writer<'_> {
    pub(super) fn arithmetic(&mut self, op: Op, ty: TypeId, operands: &[Value], immediate: u64) -> Id {
        let scalar = operands.first().map_or(Scalar::U32, |&first| self.scalar_of(first));
        match op {
            Op::NonUniform => self.id(operands[0]),
            Op::Abs if scalar.is_unsigned() => self.id(operands[0]),
            Op::Multiply => self.multiply(ty, operands[0], operands[1]),
            Op::MultiplyAdd if self.precise || !scalar.is_float() => {
                let terms = [self.multiply(ty, operands[0], operands[1]), self.id(operands[2])];
                self.emit(if scalar.is_float() { Spv::FAdd } else { Spv::IAdd }, ty, &terms)
            }
            // Vulkan leaves its own remainder undefined for negative operands, and some drivers do get it wrong.
            Op::Remainder if scalar.is_signed() => {
                let ids = self.ids(operands);
                let quotient = self.emit(Spv::SDiv, ty, &ids);
                let whole = self.emit(Spv::IMul, ty, &[quotient, ids[1]]);
                self.emit(Spv::ISub, ty, &[ids[0], whole])
            }
            Op::Dot if !scalar.is_float() => {
                let vector = self.ty_of(operands[0]);
                let products = self.multiply(vector, operands[0], operands[1]);
                self.sum_lanes(products, vector)
            }
            Op::MatrixMultiply => {
                let is_matrix = |value| matches!(self.types[self.ty_of(value)], Type::Matrix { .. });
                // Matrices are transposed, so the operands change sides.
                let op = match (is_matrix(operands[1]), is_matrix(operands[0])) {
                    (true, true) => Spv::MatrixTimesMatrix,
                    (true, false) => Spv::MatrixTimesVector,
                    (false, _) => Spv::VectorTimesMatrix,
                };
                let factors = self.ids(&[operands[1], operands[0]]);
                self.emit(op, ty, &factors)
            }
            Op::Select => self.select(ty, operands),
            Op::Convert => {
                let (to, lanes) = self.shape(ty);
                let id = if to.is_float() { self.bits_id(operands[0]) } else { self.id(operands[0]) };
                self.convert(id, scalar, to, lanes)
            }
            Op::Bitcast => {
                let (id, (to, lanes)) = (self.id(operands[0]), self.shape(ty));
                self.bitcast(id, scalar, to, lanes)
            }
            Op::Saturate => {
                let words = [self.id(operands[0]), self.number(ty, 0.0), self.number(ty, 1.0)];
                self.emit_glsl(Glsl::FClamp, ty, &words)
            }
            Op::Sign => self.sign(ty, operands[0]),
            Op::IsFinite => {
                let id = self.id(operands[0]);
                let tests = [self.emit(Spv::IsNan, ty, &[id]), self.emit(Spv::IsInf, ty, &[id])];
                let either = self.emit(Spv::LogicalOr, ty, &tests);
                self.emit(Spv::LogicalNot, ty, &[either])
            }
            _ => match single(op, scalar) {
                Some(single) => self.emit_single(single, ty, operands),
                None => self.bit_operation(op, ty, operands, immediate),
            },
        }
    }

    fn emit_single(&mut self, single: Single, ty: TypeId, operands: &[Value]) -> Id {
        let takes_any_sign = matches!(single, Single::Core(op) if !matches!(op, Spv::UDiv | Spv::UMod));
        let ids: Words =
            operands.iter().map(|&each| if takes_any_sign { self.bits_id(each) } else { self.id(each) }).collect();
        match (single, self.shape(ty)) {
            (Single::Core(op), _) => self.emit(op, ty, &ids),
            (Single::Transcendental(op), (Scalar::F64, lanes)) => {
                let narrow: Words =
                    ids.into_iter().map(|id| self.convert(id, Scalar::F64, Scalar::F32, lanes)).collect();
                let result = self.emit_glsl(op, TypeId::short_vector(Scalar::F32, lanes), &narrow);
                self.convert(result, Scalar::F32, Scalar::F64, lanes)
            }
            (Single::Extended(op) | Single::Transcendental(op), _) => self.emit_glsl(op, ty, &ids),
        }
    }

    fn multiply(&mut self, ty: TypeId, left: Value, right: Value) -> Id {
        let (vector, (source, lane)) = match (self.shape(ty).0.is_float(), self.splat_of(left), self.splat_of(right)) {
            (false, ..) => return self.emit_single(Single::Core(Spv::IMul), ty, &[left, right]),
            (_, Some(factor), _) if !self.function.is_constant(left) => (right, factor),
            (_, _, Some(factor)) => (left, factor),
            _ => return self.emit_single(Single::Core(Spv::FMul), ty, &[left, right]),
        };
        let factors = [self.id(vector), self.lane_of(source, lane)];
        self.emit(Spv::VectorTimesScalar, ty, &factors)
    }

    /// Of a vector of integers.
    pub(super) fn sum_lanes(&mut self, vector: Id, ty: TypeId) -> Id {
        let (scalar, lanes) = self.shape(ty);
        (1..lanes).fold(self.lane(vector, ty, 0), |sum, lane| {
            let term = self.lane(vector, ty, lane);
            self.emit(Spv::IAdd, TypeId::scalar(scalar), &[sum, term])
        })
    }

    fn select(&mut self, ty: TypeId, operands: &[Value]) -> Id {
        let condition = self
            .splat_of(operands[0])
            .map(|(source, _)| source)
            .filter(|&source| self.version >= 4 && self.ty_of(source) == TypeId::BOOL)
            .unwrap_or(operands[0]);
        let [mut choice, if_true, if_false] = [condition, operands[1], operands[2]].map(|value| self.id(value));
        if self.version < 4 && self.types.lanes(self.ty_of(condition)) == 1 {
            choice = self.vector(Scalar::Bool, &[choice; 4][..self.shape(ty).1 as usize]);
        }
        self.emit(Spv::Select, ty, &[choice, if_true, if_false])
    }

    fn sign(&mut self, ty: TypeId, value: Value) -> Id {
        let (id, own) = (self.id(value), self.ty_of(value));
        let (scalar, lanes) = self.shape(own);
        let sign = if scalar.is_unsigned() {
            let one = self.number(own, 1.0);
            self.emit_glsl(Glsl::UMin, own, &[id, one])
        } else {
            self.emit_glsl(if scalar.is_float() { Glsl::FSign } else { Glsl::SSign }, own, &[id])
        };
        self.convert(sign, scalar, self.shape(ty).0, lanes)
    }

    pub(super) fn convert(&mut self, id: Id, from: Scalar, to: Scalar, lanes: u32) -> Id {
        let (source, target) = (TypeId::short_vector(from, lanes), TypeId::short_vector(to, lanes));
        let op = match (from.is_float(), to.is_float()) {
            _ if from == to => return id,
            _ if from == Scalar::Bool => {
                let words = [id, self.number(target, 1.0), self.number(target, 0.0)];
                return self.emit(Spv::Select, target, &words);
            }
            (is_float, _) if to == Scalar::Bool => {
                let zero = self.number(source, 0.0);
                return self.emit(if is_float { Spv::FUnordNotEqual } else { Spv::INotEqual }, target, &[id, zero]);
            }
            (true, false) if to.is_signed() => Spv::ConvertFToS,
            (true, false) => Spv::ConvertFToU,
            (false, true) if from.is_signed() => Spv::ConvertSToF,
            (false, true) => Spv::ConvertUToF,
            _ if from.size() == to.size() => return self.bitcast(id, from, to, lanes),
            (true, true) => Spv::FConvert,
            _ if from.is_signed() || to.is_signed() && to.size() < from.size() => Spv::SConvert,
            // Only an unsigned type can be the result of a zero extension.
            _ if to.is_signed() => {
                let wide = self.convert(id, from, unsigned_like(to), lanes);
                return self.emit(Spv::Bitcast, target, &[wide]);
            }
            _ => Spv::UConvert,
        };
        self.emit(op, target, &[id])
    }

    pub(super) fn bitcast(&mut self, id: Id, from: Scalar, to: Scalar, lanes: u32) -> Id {
        if from.in_memory() == to.in_memory() {
            id
        } else {
            self.emit(Spv::Bitcast, TypeId::short_vector(to, lanes), &[id])
        }
    }
}

/// The unsigned integer of the same size.
pub(super) fn unsigned_like(scalar: Scalar) -> Scalar {
    match scalar.size() {
        2 => Scalar::U16,
        8 => Scalar::U64,
        _ => Scalar::U32,
    }
}
