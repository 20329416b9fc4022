//! Picks the instruction for each scalar operation. A bool is all ones or zero. `None` is for what has no instruction.

mod arithmetic;
mod doubles;
mod integers;
mod jumps;
mod memory;
mod runs;
mod shared;
mod textures;
mod varyings;

use hlslc_base::{Diagnostic, HashMap, ShaderModel, Stage};
use hlslc_ir::{BarrierFlags, Effect, Function, Module, Op, Value};

use self::runs::Runs;
use super::arrays::Arrays;
use super::bindings::Bindings;
use super::signatures::Signatures;
use super::tokens::opcode::*;
use super::tokens::{IF_NONZERO, file};
use crate::vec4::{
    Code, DotTokens, Index, Lane, Machine, Opcode, Operand, Place, Program, Register, Role, Usage, Walk, walk,
};

pub(super) fn select<'a>(
    module: &'a Module,
    function: &'a Function,
    signatures: &Signatures<'a>,
    bindings: &Bindings,
    arrays: &mut Arrays<'a>,
) -> Result<Program, Diagnostic> {
    let mut code = Code::new(MOV.into());
    (code.traits, code.consumes_outputs) = (arithmetic::traits, module.target.profile.stage == Stage::Geometry);
    code.dot_tokens = Some(DotTokens { multiply: MUL, multiply_add: MAD, dots: [DP2, DP3, DP4].map(Some) });
    let state = Walk::new(function, &module.types, code, false);
    let mut statuses = HashMap::default();
    function.walk(function.body, &mut |value| {
        statuses.extend((function[value].op == Op::Status).then(|| (function.operands(value)[0], None)));
    });
    let runs = runs::find(function, &module.types, arrays, &|read| statuses.contains_key(&read));
    let mut selector = Selector {
        module,
        function,
        signatures,
        bindings,
        runs,
        arrays,
        refusal: None,
        breaks_loop: Vec::new(),
        walk: state,
        statuses,
    };
    walk(&mut selector)?;
    selector.act(RET, None);
    let mut program = selector.walk.code.finish();
    jumps::tidy(&mut program);
    Ok(program)
}

struct Selector<'a, 's> {
    module: &'a Module,
    function: &'a Function,
    signatures: &'s Signatures<'a>,
    bindings: &'s Bindings,
    runs: Runs,
    arrays: &'s mut Arrays<'a>,
    /// Why the operation has no instruction, if that is known.
    refusal: Option<&'static str>,
    /// For each loop and switch around the current place, whether it is a loop.
    breaks_loop: Vec<bool>,
    walk: Walk<'a>,
    /// The reads whose residency status is asked, and where they put it.
    statuses: HashMap<Value, Option<Lane>>,
}

impl<'a> Machine<'a> for Selector<'a, '_> {
    fn walk(&mut self) -> &mut Walk<'a> {
        &mut self.walk
    }

    fn operation(&mut self, value: Value) -> Result<(), Diagnostic> {
        let (first, profile) = (self.walk.code.len(), self.module.target.profile);
        self.choose(value).ok_or_else(|| self.refused(value))?;
        let Some(token) = self.walk.code.tokens_from(first).find(|&token| profile.model < first_model(token)) else {
            return Ok(());
        };
        let (mnemonic, model) = (describe(token).map_or("", |each| each.mnemonic), first_model(token));
        Err(Diagnostic::error(
            self.function[value].span,
            format!("this takes the instruction '{mnemonic}', which needs shader model {model} or later"),
        ))
    }

    fn output(&mut self, store: Value) -> Result<Place, Diagnostic> {
        self.signature_lane(store).ok_or_else(|| self.refused(store))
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
        self.breaks_loop.push(true);
        self.walk.code.push(LOOP.into(), Role::Acts, []);
    }

    fn end_loop(&mut self) {
        self.breaks_loop.pop();
        self.walk.code.push(ENDLOOP.into(), Role::Acts, []);
    }

    fn begin_switch(&mut self, selector: Option<Value>, _: Value) -> Result<(), Diagnostic> {
        self.breaks_loop.push(false);
        self.act(SWITCH, Some(selector.map_or(Lane::bits(0), |selector| self.walk.lane(selector))));
        Ok(())
    }

    fn case(&mut self, selector: Option<u64>) {
        self.act(if selector.is_some() { CASE } else { DEFAULT }, selector.map(|bits| Lane::bits(bits as u32)));
    }

    fn end_switch(&mut self) {
        self.breaks_loop.pop();
        self.act(ENDSWITCH, None);
    }

    fn break_out(&mut self, condition: Option<(Value, bool)>) {
        match condition {
            // Wine's translator takes `breakc` only in a loop.
            Some((condition, holds)) if self.breaks_loop.last() == Some(&false) => {
                self.test(IF, condition, holds);
                self.act(BREAK, None);
                self.act(ENDIF, None);
            }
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

impl Selector<'_, '_> {
    fn choose(&mut self, value: Value) -> Option<()> {
        let (instruction, operands) = (self.function[value], self.function.operands(value));
        match instruction.op {
            Op::Variable => {}
            Op::LoadInput => self.load_input(value)?,
            Op::EvaluateCentroid | Op::EvaluateAtSample | Op::EvaluateSnapped => self.evaluate(value)?,
            Op::EmitVertex | Op::EndPrimitive => self.stream(value)?,
            Op::Load | Op::Store => self.variable_access(value)?,
            Op::RowLoad => self.constant_row(value)?,
            Op::RawLoad | Op::RawStore => self.word_access(value)?,
            Op::Atomic | Op::RawAtomic | Op::TexelAtomic => self.atomic(value)?,
            Op::UpdateCounter => {
                let buffer = Operand::object(self.resource(operands[0])?.0);
                self.give(value, if instruction.immediate == 1 { ALLOC } else { CONSUME }, Role::Acts, 1, [buffer]);
            }
            Op::Sample | Op::SampleLevel | Op::SampleGradient | Op::Gather => self.sample(value)?,
            Op::TexelLoad | Op::TexelStore => self.texel_access(value)?,
            Op::LevelOfDetail | Op::Size | Op::LevelCount | Op::SampleCount | Op::SamplePosition => {
                self.question(value)?
            }
            Op::Discard => self.test(DISCARD, operands[0], true),
            Op::Barrier => {
                let flags = BarrierFlags::from_bits_truncate(instruction.immediate);
                let bits = [
                    BarrierFlags::GROUP_SYNC,
                    BarrierFlags::SHARED_MEMORY,
                    BarrierFlags::DEVICE_MEMORY_IN_GROUP,
                    BarrierFlags::DEVICE_MEMORY,
                ];
                self.act(
                    bits.into_iter()
                        .zip(11..)
                        .fold(SYNC, |token, (flag, shift)| token | u32::from(flags.contains(flag)) << shift),
                    None,
                );
            }
            Op::Dot => self.dot(value)?,
            Op::Status => self.walk.define(value, &[*self.statuses.get(&operands[0])?.as_ref()?]),
            Op::IsResident => {
                let status = self.scalar(operands[0]);
                self.give(value, CHECK_MAPPED, Role::Computes, 1, [status]);
            }
            op if op.effect() == Effect::Lanewise
                && operands.iter().chain([&value]).any(|&each| self.walk.is_double(each)) =>
            {
                self.double_arithmetic(value)?;
            }
            op if op.effect() == Effect::Lanewise || matches!(op, Op::DerivativeX | Op::DerivativeY) => {
                let lane = self.arithmetic(value)?;
                self.walk.define(value, &[lane]);
            }
            _ => return None,
        }
        Some(())
    }

    fn is_model_5(&self) -> bool {
        self.module.target.profile.model.major >= 5
    }

    fn refuse<T>(&mut self, reason: &'static str) -> Option<T> {
        self.refusal = Some(reason);
        None
    }

    fn refused(&self, value: Value) -> Diagnostic {
        let (instruction, profile) = (self.function[value], self.module.target.profile);
        let message = match self.refusal {
            Some(reason) => format!("in {profile}, {reason}"),
            None => format!("{profile} has no instruction for this '{}'", instruction.op.name()),
        };
        Diagnostic::error(instruction.span, message)
    }

    fn act(&mut self, token: u32, source: Option<Lane>) {
        self.walk.code.push(token.into(), Role::Acts, source.map(|lane| Operand::one(Usage::Scalar, lane)));
    }

    fn test(&mut self, token: u32, condition: Value, holds: bool) {
        let (lane, is_same) = self.condition(condition);
        self.act(token | if holds == is_same { IF_NONZERO } else { 0 }, Some(lane));
    }

    /// Defines `value` as the result of an instruction of its own.
    fn give(
        &mut self,
        value: Value,
        opcode: impl Into<Opcode>,
        role: Role,
        lanes: u32,
        sources: impl IntoIterator<Item = Operand>,
    ) {
        let results = self.walk.code.results(lanes);
        self.walk.define_results(value, &results);
        self.walk.code.push(opcode.into(), role, [results].into_iter().chain(sources));
    }

    /// Like [`give`](Self::give), for a read of a resource, which has another opcode if it has a status or a clamp.
    fn read(&mut self, value: Value, opcode: Opcode, mut sources: Vec<Operand>, clamp: Option<Value>) -> Option<()> {
        /// Those that have such a form, in the order of its numbers. The last four take a clamp.
        #[rustfmt::skip]
        const READS: [u32; 15] = [
            GATHER4, GATHER4_C, GATHER4_PO, GATHER4_PO_C, LD, LD_MS, LD_UAV_TYPED, LD_RAW, LD_STRUCTURED, SAMPLE_L,
            SAMPLE_C_LZ, SAMPLE, SAMPLE_B, SAMPLE_D, SAMPLE_C,
        ];
        // No level is below 0, so that clamp does nothing.
        let clamp = clamp.filter(|&clamp| self.function.constant_bits(clamp) != Some(0));
        let (lanes, has_status) = (self.walk.width(value), self.statuses.contains_key(&value));
        (lanes <= 4).then_some(())?;
        if !has_status && clamp.is_none() {
            self.give(value, opcode, Role::Computes, lanes, sources);
            return Some(());
        }
        let position = READS.iter().position(|&each| each == opcode.token)?;
        let status = if has_status { self.walk.code.results(1) } else { Operand::object(Register::of(file::NULL)) };
        self.statuses.insert(value, Some(status.places[0].into()));
        sources.insert(0, status);
        let clamp = clamp.map_or(Lane::bits(0), |clamp| self.walk.lane(clamp));
        sources.extend((position + 4 >= READS.len()).then(|| Operand::one(Usage::Scalar, clamp)));
        self.give(value, Opcode { token: GATHER4_STATUS + position as u32, ..opcode }, Role::Acts, lanes, sources);
        Some(())
    }

    fn scalar(&self, value: Value) -> Operand {
        Operand::one(Usage::Scalar, self.walk.lane(value))
    }

    fn vector(&mut self, value: Value) -> Operand {
        let lanes = self.walk.lanes(value);
        self.walk.code.vector(&lanes)
    }

    /// `base` plus an integer.
    fn index(&mut self, base: u32, value: Value) -> Index {
        match self.walk.lane(value) {
            Lane { place: Place::Immediate(offset), .. } => base.wrapping_add(offset).into(),
            lane => Index { offset: base, relative: Some(self.walk.code.in_temporary(lane)) },
        }
    }
}

/// Opcodes were numbered as models added them. Model 4 has some of 5's, for its compute shaders.
fn first_model(token: u32) -> ShaderModel {
    match token & OPCODE_BITS {
        ..LOD | LD_RAW..=STORE_STRUCTURED | SYNC => ShaderModel::new(4, 0),
        LOD..=SAMPLE_INFO => ShaderModel::new(4, 1),
        _ => ShaderModel::new(5, 0),
    }
}
