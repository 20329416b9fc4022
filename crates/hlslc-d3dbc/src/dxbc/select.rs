//! Picks the instruction for each scalar operation. A bool is all ones or zero.

use hlslc_base::Diagnostic;
use hlslc_interface::{Access, ResourceId, ResourceKind, Scalar};
use hlslc_ir::{DerivativePrecision, Flags, Module, Op, SignatureLane, Value, sample_operand};

use super::signatures::Signatures;
use super::tokens::opcode::*;
use super::tokens::{IF_NONZERO, PRECISE, file};
use crate::unsupported;
use crate::vec4::{Code, Lane, Machine, Opcode, Operand, Place, Register, Role, Usage, Walk, walk};

const NONE: u32 = u32::MAX;

/// The operations that are one instruction: on floats, on signed integers, and on unsigned integers or bools.
#[rustfmt::skip]
const LANEWISE: &[(Op, [u32; 3])] = &[
    (Op::Negate, [NONE, INEG, INEG]), (Op::Add, [ADD, IADD, IADD]), (Op::Multiply, [MUL, NONE, NONE]),
    (Op::Divide, [DIV, NONE, NONE]), (Op::MultiplyAdd, [MAD, IMAD, IMAD]),
    (Op::Min, [MIN, IMIN, UMIN]), (Op::Max, [MAX, IMAX, UMAX]),
    (Op::Not, [NONE, NOT, NOT]), (Op::And, [NONE, AND, AND]), (Op::Or, [NONE, OR, OR]), (Op::Xor, [NONE, XOR, XOR]),
    (Op::ShiftLeft, [NONE, ISHL, ISHL]), (Op::ShiftRight, [NONE, ISHR, USHR]),
    (Op::Equal, [EQ, IEQ, IEQ]), (Op::NotEqual, [NE, INE, INE]),
    (Op::Less, [LT, ILT, ULT]), (Op::GreaterEqual, [GE, IGE, UGE]),
    (Op::Floor, [ROUND_NI, NONE, NONE]), (Op::Ceil, [ROUND_PI, NONE, NONE]), (Op::Truncate, [ROUND_Z, NONE, NONE]),
    (Op::Round, [ROUND_NE, NONE, NONE]), (Op::Fraction, [FRC, NONE, NONE]), (Op::Sqrt, [SQRT, NONE, NONE]),
    (Op::InverseSqrt, [RSQ, NONE, NONE]), (Op::Exp2, [EXP, NONE, NONE]), (Op::Log2, [LOG, NONE, NONE]),
];

pub(super) fn select(module: &Module, signatures: &Signatures<'_>) -> Result<Code, Diagnostic> {
    let function = &module.functions[module.entries[0].function];
    let mut selector =
        Selector { module, signatures, walk: Walk::new(function, &module.types, Code::new(MOV.into()), false) };
    walk(&mut selector)?;
    selector.act(RET, None);
    Ok(selector.walk.code)
}

struct Selector<'a> {
    module: &'a Module,
    signatures: &'a Signatures<'a>,
    walk: Walk<'a>,
}

impl<'a> Machine<'a> for Selector<'a> {
    fn walk(&mut self) -> &mut Walk<'a> {
        &mut self.walk
    }

    fn operation(&mut self, value: Value) -> Result<(), Diagnostic> {
        let (instruction, operands) = (self.walk.function[value], self.walk.function.operands(value));
        let done = match instruction.op {
            Op::LoadInput => {
                self.signature_lane(value, file::INPUT).map(|place| self.walk.define(value, &[place.into()]))
            }
            Op::RowLoad => self.constant_row(value),
            Op::Sample | Op::SampleLevel | Op::SampleGradient => self.sample(value),
            Op::TexelLoad => self.load_texel(value),
            Op::Discard => {
                self.test(DISCARD, operands[0], true);
                Some(())
            }
            Op::Dot => {
                let [a, b] = [0, 1].map(|index| self.walk.lanes(operands[index]));
                let opcode = self.float_opcode(value, DP2 + a.len() as u32 - 2);
                let sources = [self.walk.code.vector(&a), self.walk.code.vector(&b)];
                self.walk.scalar_of(value).is_float().then(|| self.compute(value, opcode, 1, sources))
            }
            _ if instruction.op.effect() == hlslc_ir::Effect::Lanewise
                || matches!(instruction.op, Op::DerivativeX | Op::DerivativeY) =>
            {
                self.arithmetic(value).map(|lane| self.walk.define(value, &[lane]))
            }
            _ => None,
        };
        done.ok_or_else(|| {
            unsupported(self.module, instruction.span, &format!("this use of '{}'", instruction.op.name()))
        })
    }

    fn output(&mut self, store: Value) -> Result<Place, Diagnostic> {
        self.signature_lane(store, file::OUTPUT)
            .ok_or_else(|| unsupported(self.module, self.walk.function[store].span, "indexing an output at run time"))
    }

    fn begin_if(&mut self, condition: Value, holds: bool) {
        self.test(IF, condition, holds);
    }

    fn begin_else(&mut self) {
        self.act(ELSE, None);
    }

    fn end_if(&mut self) {
        self.act(ENDIF, None);
    }

    fn begin_loop(&mut self) {
        self.walk.code.push(LOOP.into(), Role::BeginsLoop, []);
    }

    fn end_loop(&mut self) {
        self.walk.code.push(ENDLOOP.into(), Role::EndsLoop, []);
    }

    fn begin_switch(&mut self, selector: Option<Value>, _: Value) -> Result<(), Diagnostic> {
        self.act(SWITCH, Some(selector.map_or(Place::Immediate(0).into(), |selector| self.walk.lane(selector))));
        Ok(())
    }

    fn case(&mut self, selector: Option<u64>) {
        self.act(
            if selector.is_some() { CASE } else { DEFAULT },
            selector.map(|bits| Place::Immediate(bits as u32).into()),
        );
    }

    fn end_switch(&mut self) {
        self.act(ENDSWITCH, None);
    }

    fn break_out(&mut self, condition: Option<(Value, bool)>) {
        match condition {
            Some((condition, holds)) => self.test(BREAKC, condition, holds),
            None => self.act(BREAK, None),
        }
    }

    fn continue_loop(&mut self, _: Value) -> Result<(), Diagnostic> {
        self.act(CONTINUE, None);
        Ok(())
    }

    fn return_early(&mut self, _: Value) -> Result<(), Diagnostic> {
        self.act(RET, None);
        Ok(())
    }
}

impl Selector<'_> {
    fn act(&mut self, token: u32, source: Option<Lane>) {
        self.walk.code.push(token.into(), Role::Acts, source.map(|lane| Operand::one(Usage::Scalar, lane)));
    }

    fn test(&mut self, token: u32, condition: Value, holds: bool) {
        self.act(token | if holds { IF_NONZERO } else { 0 }, Some(self.walk.lane(condition)));
    }

    fn float_opcode(&mut self, value: Value, token: u32) -> Opcode {
        let precise = if self.walk.function[value].flags.contains(Flags::PRECISE) { PRECISE } else { 0 };
        self.walk.with_saturation(value, (token | precise).into())
    }

    fn compute(&mut self, value: Value, opcode: Opcode, lanes: u32, sources: impl IntoIterator<Item = Operand>) {
        let results = self.walk.code.results(lanes);
        self.walk.define_results(value, &results);
        self.walk.code.push(opcode, Role::Computes, [results].into_iter().chain(sources));
    }

    fn arithmetic(&mut self, value: Value) -> Option<Lane> {
        let instruction = self.walk.function[value];
        let (from, to) = (self.walk.scalar_of(self.walk.function.operands(value)[0]), self.walk.scalar_of(value));
        let is_sum = from.is_float() && matches!(instruction.op, Op::Add | Op::Subtract);
        let mut sources = if is_sum { self.walk.sum_sources(value) } else { self.walk.operand_lanes(value) };
        let is_fine = instruction.immediate == DerivativePrecision::Fine as u64;
        let token = match instruction.op {
            Op::Convert => return Some(self.convert(sources[0], from, to)),
            Op::Bitcast => return Some(self.walk.code.unmodified(sources[0])),
            Op::Sin | Op::Cos => return Some(self.one_of_two(SINCOS, instruction.op == Op::Sin, &sources)),
            Op::Divide | Op::Remainder if from.is_unsigned() => {
                return Some(self.one_of_two(UDIV, instruction.op == Op::Divide, &sources));
            }
            Op::Select => MOVC,
            Op::DerivativeX => {
                if is_fine {
                    RTX_FINE
                } else {
                    RTX_COARSE
                }
            }
            Op::DerivativeY => {
                if is_fine {
                    RTY_FINE
                } else {
                    RTY_COARSE
                }
            }
            _ if is_sum => {
                if sources.len() == 3 {
                    MAD
                } else {
                    ADD
                }
            }
            Op::Subtract => {
                match &mut sources[1].place {
                    Place::Immediate(bits) => *bits = bits.wrapping_neg(),
                    _ => sources[1].modifiers.negate = true,
                }
                IADD
            }
            Op::Multiply if !from.is_float() => {
                sources.push(Place::Immediate(0).into());
                IMAD
            }
            Op::Greater | Op::LessEqual => {
                sources.swap(0, 1);
                lanewise(if instruction.op == Op::Greater { Op::Less } else { Op::GreaterEqual }, from)?
            }
            op => lanewise(op, from)?,
        };
        let opcode = if to.is_float() { self.float_opcode(value, token) } else { token.into() };
        Some(self.walk.code.lanewise(opcode, None, &sources))
    }

    fn convert(&mut self, source: Lane, from: Scalar, to: Scalar) -> Lane {
        let (token, other) = match (from, to) {
            (Scalar::Bool, _) => (AND, Some(if to.is_float() { 1f32.to_bits() } else { 1 })),
            (_, Scalar::Bool) => (if from.is_float() { NE } else { INE }, Some(0)),
            _ if from.is_float() == to.is_float() => return source,
            (Scalar::I32, _) => (ITOF, None),
            (Scalar::U32, _) => (UTOF, None),
            _ => (if to.is_signed() { FTOI } else { FTOU }, None),
        };
        let sources = [source, Place::Immediate(other.unwrap_or(0)).into()];
        self.walk.code.lanewise(token.into(), None, &sources[..1 + usize::from(other.is_some())])
    }

    /// An instruction with two results, of which one is wanted.
    fn one_of_two(&mut self, token: u32, wants_first: bool, sources: &[Lane]) -> Lane {
        let mut targets = [self.walk.code.results(1), Operand::object(Register::new(file::NULL, 0))];
        let result = targets[0].places[0];
        targets.rotate_left(usize::from(!wants_first));
        let sources = sources.iter().map(|&source| Operand::one(Usage::PerLane, source));
        self.walk.code.push(token.into(), Role::Computes, targets.into_iter().chain(sources));
        result.into()
    }

    fn signature_lane(&self, value: Value, file: u8) -> Option<Place> {
        let SignatureLane { element, column } = SignatureLane::from_immediate(self.walk.function[value].immediate);
        let row = self.walk.function.constant_bits(self.walk.function.operands(value)[0])?;
        let (index, first_column) = self.signatures.location(element, row as usize)?;
        Some(Place::Fixed(Register::new(file, index), first_column + column))
    }

    /// The register of a read-only resource that is not chosen at run time, and the resource's kind.
    fn resource(&self, handle: Value) -> Option<(u32, ResourceKind)> {
        let function = self.walk.function;
        (function[handle].op == Op::Resource).then_some(())?;
        let index = function.operands(handle)[0].present().map_or(Some(0), |index| function.constant_bits(index))?;
        let ty = self.module.types.resource(function[handle].ty).filter(|ty| ty.access == Access::Read)?;
        Some((self.module.resources[function[handle].id::<ResourceId>()].binding?.register + index as u32, ty.kind))
    }

    fn constant_row(&mut self, value: Value) -> Option<()> {
        let operands = self.walk.function.operands(value);
        let (buffer, ResourceKind::ConstantBuffer) = self.resource(operands[0])? else { return None };
        let (index, relative) = match self.walk.lane(operands[1]) {
            Lane { place: Place::Immediate(row), .. } => (row, None),
            row => (0, Some(self.walk.code.in_temporary(row))),
        };
        let register = Register { file: file::CONSTANT_BUFFER, buffer: u8::try_from(buffer).ok()?, index, relative };
        self.walk.define(value, &[0, 1, 2, 3].map(|lane| Place::Fixed(register, lane).into()));
        Some(())
    }

    fn sample(&mut self, value: Value) -> Option<()> {
        use sample_operand::*;
        let (instruction, operands) = (self.walk.function[value], self.walk.function.operands(value));
        (operands[COMPARE] == Value::ABSENT && operands[CLAMP] == Value::ABSENT).then_some(())?;
        let token = match (instruction.op, operands[LEVEL].present()) {
            (Op::SampleGradient, _) => SAMPLE_D,
            (Op::SampleLevel, _) => SAMPLE_L,
            (_, bias) => {
                if bias.is_some() {
                    SAMPLE_B
                } else {
                    SAMPLE
                }
            }
        };
        let lanes = self.module.types.lanes(instruction.ty);
        let texture = Operand::texel(Register::new(file::RESOURCE, self.resource(operands[TEXTURE])?.0), lanes);
        let sampler = Operand::object(Register::new(file::SAMPLER, self.resource(operands[SAMPLER])?.0));
        let mut sources = vec![self.vector(operands[COORDINATE]), texture, sampler];
        sources.extend(operands[LEVEL].present().map(|level| Operand::one(Usage::Scalar, self.walk.lane(level))));
        sources.extend(
            operands[DDX..=DDY].iter().filter_map(|gradient| gradient.present()).map(|gradient| self.vector(gradient)),
        );
        self.compute(value, self.with_offset(token, operands[OFFSET])?, lanes, sources);
        Some(())
    }

    fn load_texel(&mut self, value: Value) -> Option<()> {
        let &[handle, coordinate, level, offset] = self.walk.function.operands(value) else { return None };
        let (register, ResourceKind::Texture(_) | ResourceKind::TypedBuffer) = self.resource(handle)? else {
            return None;
        };
        let mut address = self.walk.lanes(coordinate);
        address.resize(4, level.present().map_or(Place::Immediate(0).into(), |level| self.walk.lane(level)));
        let lanes = self.module.types.lanes(self.walk.function[value].ty);
        let sources = [self.walk.code.vector(&address), Operand::texel(Register::new(file::RESOURCE, register), lanes)];
        self.compute(value, self.with_offset(LD, offset)?, lanes, sources);
        Some(())
    }

    fn vector(&mut self, value: Value) -> Operand {
        let lanes = self.walk.lanes(value);
        self.walk.code.vector(&lanes)
    }

    /// `None` unless the offset is absent or constant.
    fn with_offset(&self, token: u32, offset: Value) -> Option<Opcode> {
        let mut extra = 0;
        for (lane, shift) in offset.present().into_iter().flat_map(|offset| self.walk.lanes(offset)).zip([9, 13, 17]) {
            let Place::Immediate(bits) = lane.place else { return None };
            extra |= 1 | (bits & 15) << shift;
        }
        Some(Opcode { extra, ..token.into() })
    }
}

fn lanewise(op: Op, scalar: Scalar) -> Option<u32> {
    let column = if scalar.is_float() { 0 } else { 2 - usize::from(scalar.is_signed()) };
    LANEWISE.iter().find(|row| row.0 == op).map(|row| row.1[column]).filter(|&token| token != NONE)
}
