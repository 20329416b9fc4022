//! Sampling, texel loads and stores, and questions about resources.

use hlslc_interface::ResourceKind;
use hlslc_ir::{Op, Value, sample_operand};

use super::Selector;
use crate::dxbc::tokens::file;
use crate::dxbc::tokens::opcode::*;
use crate::vec4::{Lane, Opcode, Operand, Place, Register, Role, Usage};

const BAD_OFFSET: &str = "a texel offset must be a constant from -8 to 7";

impl Selector<'_, '_> {
    pub(super) fn sample(&mut self, value: Value) -> Option<()> {
        use sample_operand::*;
        let (instruction, operands) = (self.function[value], self.function.operands(value));
        let (compare, level) = (operands[COMPARE].present(), operands[LEVEL].present());
        let offset = self.immediate_offset(operands[OFFSET]);
        let token = match (instruction.op, compare, level) {
            (Op::Gather, ..) if offset.is_none() => GATHER4_PO + u32::from(compare.is_some()),
            (Op::Gather, ..) => {
                if compare.is_some() {
                    GATHER4_C
                } else {
                    GATHER4
                }
            }
            (Op::Sample, Some(_), None) => SAMPLE_C,
            (Op::SampleLevel, Some(_), Some(level)) if self.function.constant_bits(level) == Some(0) => SAMPLE_C_LZ,
            (_, Some(_), _) => return self.refuse("a comparison can be made only at the implicit level or at level 0"),
            (Op::SampleGradient, ..) => SAMPLE_D,
            (Op::SampleLevel, ..) => SAMPLE_L,
            (_, _, bias) => {
                if bias.is_some() {
                    SAMPLE_B
                } else {
                    SAMPLE
                }
            }
        };
        let lanes = self.module.types.lanes(instruction.ty);
        let (texture, sampler) = (self.resource(operands[TEXTURE])?.0, self.resource(operands[SAMPLER])?.0);
        let mut sources = vec![self.vector(operands[COORDINATE])];
        let sampler = if instruction.op == Op::Gather {
            if instruction.immediate != 0 && !self.is_model_5() {
                return self.refuse("only the red channel can be gathered");
            }
            sources.extend(offset.is_none().then(|| self.vector(operands[OFFSET])));
            Operand::one(Usage::Scalar, Place::Fixed(sampler, instruction.immediate as u8).into())
        } else {
            Operand::object(sampler)
        };
        sources.extend([Operand::texel(texture, lanes), sampler]);
        sources.extend(compare.or(level).map(|scalar| self.scalar(scalar)));
        for gradient in operands[DDX..=DDY].iter().filter_map(|gradient| gradient.present()) {
            sources.push(self.vector(gradient));
        }
        let extra = if instruction.op == Op::Gather {
            offset.unwrap_or(0)
        } else {
            offset.or_else(|| self.refuse(BAD_OFFSET))?
        };
        self.read(value, Opcode { extra, ..token.into() }, sources, operands[CLAMP].present())
    }

    pub(super) fn texel_access(&mut self, value: Value) -> Option<()> {
        let &[handle, coordinate, level, last] = self.function.operands(value) else { return None };
        let (register, ty) = self.resource(handle)?;
        let is_multisampled = matches!(ty.kind, ResourceKind::MultisampledTexture { .. });
        if ty.is_writable() {
            let address = self.vector(coordinate);
            if self.function[value].op == Op::TexelLoad {
                let texel = Operand::texel(register, self.walk.width(value));
                return self.read(value, LD_UAV_TYPED.into(), vec![address, texel], None);
            }
            let mut lanes = self.walk.lanes(last);
            lanes.resize(4, lanes[0]);
            return self.store(STORE_UAV_TYPED, register, [address], &lanes);
        }
        let (mut address, level) =
            (self.walk.lanes(coordinate), level.present().map_or(Lane::bits(0), |level| self.walk.lane(level)));
        if matches!(ty.kind, ResourceKind::Texture(_)) {
            address.resize(4, level);
        }
        let lanes = self.module.types.lanes(self.function[value].ty);
        let mut sources = vec![self.walk.code.vector(&address), Operand::texel(register, lanes)];
        sources.extend(is_multisampled.then(|| Operand::one(Usage::Scalar, level)));
        let extra = self.immediate_offset(last).or_else(|| self.refuse(BAD_OFFSET))?;
        let opcode = Opcode { extra, ..if is_multisampled { LD_MS } else { LD }.into() };
        self.read(value, opcode, sources, None)
    }

    pub(super) fn question(&mut self, value: Value) -> Option<()> {
        const SIZES_AS_INTEGERS: u32 = 2 << 11;
        const COUNT_AS_INTEGER: u32 = 1 << 11;
        let (instruction, operands) = (self.function[value], self.function.operands(value));
        let resource = operands[0].present().map_or(Some(None), |handle| self.resource(handle).map(Some))?;
        let register = resource.map_or(Register::of(file::RASTERIZER), |(register, _)| register);
        let lanes = self.module.types.lanes(instruction.ty);
        let (all, one) = (Operand::texel(register, lanes), |lane: u8| Operand::picked(register, [lane].into_iter()));
        let level = operands.get(1).and_then(|level| level.present()).filter(|_| instruction.op == Op::Size);
        let level = Operand::one(Usage::Scalar, level.map_or(Lane::bits(0), |level| self.walk.lane(level)));
        let (token, sources) = match instruction.op {
            Op::Size if resource?.1.kind.shape().is_none() => (BUFINFO, vec![all]),
            Op::Size => (RESINFO | SIZES_AS_INTEGERS, vec![level, all]),
            Op::LevelCount => (RESINFO | SIZES_AS_INTEGERS, vec![level, one(3)]),
            Op::SampleCount => (SAMPLE_INFO | COUNT_AS_INTEGER, vec![all]),
            Op::SamplePosition => (SAMPLE_POS, vec![all, self.scalar(operands[1])]),
            _ => {
                let sampler = Operand::object(self.resource(operands[1])?.0);
                (LOD, vec![self.vector(operands[2]), one(u8::from(instruction.immediate == 0)), sampler])
            }
        };
        self.give(value, token, Role::Computes, lanes, sources);
        Some(())
    }

    /// The extended token for an offset that is a small constant, and 0 for none at all.
    fn immediate_offset(&self, offset: Value) -> Option<u32> {
        let lanes = offset.present().into_iter().flat_map(|offset| self.walk.lanes(offset));
        lanes.zip([9, 13, 17]).try_fold(0, |token, (lane, shift)| match lane.place {
            Place::Immediate(bits) if (-8..8).contains(&(bits as i32)) => Some(token | 1 | (bits & 15) << shift),
            _ => None,
        })
    }
}
