//! Pixel shaders of model 1, which ran on a chain of eight combiners after the texture stages.
//!
//! Each combiner has a pipe for the colour and one for alpha, and each register has a half for either. So the two are
//! selected as separate programs, from [`expressions`] by their [`forms`], and [`schedule`] pairs their instructions.

mod expressions;
mod forms;
mod pipes;
mod schedule;
mod textures;

use std::collections::{BTreeMap, BTreeSet};

use hlslc_base::{Diagnostic, HashMap, Span};
use hlslc_interface::Signature;
use hlslc_ir::{Function, Module, Op, SignatureLane, Value};
use smallvec::SmallVec;

use self::expressions::{Expression, Expressions, Id, Origin};
use self::schedule::Schedule;
use self::textures::{Addressing, DIVIDED};
use super::Code;
use super::constants::Constants;
use super::model::Model;
use super::opcodes::*;
use super::registers::Registers;
use super::tokens::{self, COISSUED, Name, file};
use super::varyings::Varyings;

/// A shader with more than so many is far beyond the limits. Stopping there keeps selection shallow and quick.
const MOST_OPERATIONS: u32 = 600;
const MOST_INSTRUCTIONS: u32 = 100;

const COLOR: u8 = 0b0111;
const ALPHA: u8 = 0b1000;

type Outcome<T = ()> = Result<T, Diagnostic>;

/// By their constant registers.
type Literals = BTreeMap<u32, [Option<f32>; 4]>;
/// The lanes of a colour. `None` where anything will do.
type Lanes = [Option<Id>; 3];

#[derive(Clone, Copy, PartialEq)]
enum Read {
    Fixed(Name),
    /// Of the instruction at this position.
    Result(usize),
}

#[derive(Clone, Copy, PartialEq)]
struct Source {
    read: Read,
    /// The one lane that is read for all.
    lane: Option<u8>,
    modifier: u32,
}

#[derive(Clone)]
struct Instruction {
    /// A `nop` stands for the alpha of the texture instruction that it reads.
    token: u32,
    mask: u8,
    shift: i32,
    saturate: bool,
    sources: SmallVec<[Source; 3]>,
    /// The register that it must write.
    pin: Option<Name>,
    /// The instruction whose register it writes, and whose other lanes it keeps.
    under: Option<usize>,
    /// What later instructions can find in it.
    holds: Lanes,
    /// 1, but for the first of model 1.4's two.
    phase: u8,
    span: Span,
}

#[derive(Clone)]
struct Selector<'a> {
    function: &'a Function,
    model: Model,
    registers: &'a Registers,
    plans: HashMap<Value, Addressing>,
    all: Expressions,
    code: Vec<Instruction>,
    loads: HashMap<(Origin, u8), usize>,
    literals: Literals,
    phase: u8,
    /// The result and computed coordinates are copied to where they are needed, since that register may be busy until then.
    moves: bool,
}

pub(super) fn code<'a>(
    module: &'a Module,
    function: &Function,
    model: Model,
    signature: &Signature,
) -> Outcome<(Constants<'a>, Code)> {
    let instructions = &function.lists[function.body.instructions];
    model.check(instructions.len() as u32, MOST_OPERATIONS, "scalar operations")?;
    let varyings = Varyings::new(model, signature, function);
    let mut all = Expressions::of(function, &module.types, model, &varyings)?;
    let plans = textures::plan(&mut all, function, model)?;
    let (constants, registers) = Constants::new(module, function, model, &[], &|sample| plans.get(&sample)?.stage)?;
    let (code, loads, literals) = Default::default();
    let mut selector =
        Selector { function, model, registers: &registers, plans, all, code, loads, literals, phase: 1, moves: false };

    let mut result = [selector.all.number(0.0); 4];
    for &value in instructions {
        match function[value].op {
            Op::Discard => selector.discard(value)?,
            Op::StoreOutput => {
                let SignatureLane { element, column } = SignatureLane::from_immediate(function[value].immediate);
                varyings.register(
                    element,
                    function.constant_bits(function.operands(value)[0]).unwrap_or(0) as usize,
                    column,
                )?;
                let lane = selector.all.lanes(function, function.operands(value)[2])[0];
                // The result is clamped anyway.
                result[usize::from(column)] = match selector.all[lane] {
                    Expression::Number(number) => selector.all.number(number.get().clamp(0.0, 1.0)),
                    _ => lane,
                };
            }
            _ => {}
        }
    }
    let (code, literals, schedule) =
        selector.clone().finish(result, false).or_else(|error| selector.finish(result, true).map_err(|_| error))?;
    model.check(literals.keys().last().map_or(0, |last| last + 1), model.constants, "constant registers")?;

    let mut words = Vec::new();
    for (&index, row) in &literals {
        tokens::define(model, &mut words, (file::CONSTANT, index), row.map(|number| number.unwrap_or(0.0).to_bits()));
    }
    encode(model, &code, &schedule, &mut words)?;
    let names = code.iter().flat_map(|each| &each.sources).map(|source| source.name(&schedule.registers));
    let mut read: BTreeSet<Name> = names.collect();
    read.extend(registers.shapes.keys().map(|&index| (file::SAMPLER, index)));
    Ok((constants, Code { words, read }))
}

fn encode(model: Model, code: &[Instruction], schedule: &Schedule, words: &mut Vec<u32>) -> Outcome {
    let mut phase = u8::from(!code.iter().any(|each| each.phase == 0 || each.is_dependent() && model.minor == 4));
    // The last instruction's position in the code and in the words.
    let mut last = None::<(&Instruction, usize)>;
    for &(position, is_paired) in schedule.order.iter().filter(|each| code[each.0].token != NOP) {
        let (instruction, target) = (&code[position], schedule.registers[position]);
        if std::mem::replace(&mut phase, instruction.phase) < instruction.phase {
            words.push(PHASE);
        }
        if let [source @ Source { read: Read::Fixed((file::COORDINATE, _)), .. }] = instruction.sources[..]
            && code
                .iter()
                .flat_map(|each| &each.sources)
                .any(|other| other.read == source.read && other.modifier != source.modifier)
        {
            return Err(
                model.lacks(instruction.span, "way to read one set of coordinates both with and without projection")
            );
        }
        let mut own = instruction.words(model, target, &schedule.registers);
        // Two halves of the same operation on the same registers are one instruction.
        if let Some((color, start)) = last.filter(|_| is_paired)
            && color.mask == COLOR
            && words[start..].len() == own.len()
            && [words[start], words[start + 1] ^ 15 << 16] == own[..2]
            && words[start + 2..].iter().zip(&own[2..]).all(|(&color, &alpha)| color | 0xff << 16 == alpha)
        {
            words[start + 1] |= 15 << 16;
            continue;
        }
        own[0] |= if is_paired { COISSUED } else { 0 };
        last = Some((instruction, words.len()));
        words.extend(own);
    }
    words.push(END);
    Ok(())
}

impl Selector<'_> {
    fn finish(mut self, result: [Id; 4], moves: bool) -> Outcome<(Vec<Instruction>, Literals, Schedule)> {
        self.moves = moves;
        let results = self.write_result(result)?;
        let schedule = schedule::schedule(self.model, &mut self.code, results)?;
        Ok((self.code, self.literals, schedule))
    }

    fn push(&mut self, mut instruction: Instruction) -> usize {
        // What was written with `_sat` cannot be negated. The odd modifiers negate.
        for source in instruction.sources.iter_mut().filter(|source| source.modifier % 2 == 1 && source.modifier < 6) {
            if let Read::Result(position) = source.read
                && self.code[position].saturate
                && self.model.minor < 4
            {
                let Instruction { mask, span, .. } = self.code[position];
                let whole = Source { lane: (mask == ALPHA).then_some(3), ..Source::of(position) };
                source.read = Read::Result(self.push(Instruction::new(MOV, mask, &[whole], span)));
            }
        }
        self.code.push(Instruction { phase: self.phase, ..instruction });
        self.code.len() - 1
    }
}

impl Source {
    fn of(position: usize) -> Self {
        Self { read: Read::Result(position), lane: None, modifier: 0 }
    }

    fn fixed(name: Name) -> Self {
        Self { read: Read::Fixed(name), lane: None, modifier: 0 }
    }

    fn name(&self, registers: &[Name]) -> Name {
        match self.read {
            Read::Fixed(name) => name,
            Read::Result(position) => registers[position],
        }
    }
}

impl Instruction {
    fn new(token: u32, mask: u8, sources: &[Source], span: Span) -> Self {
        let (sources, holds) = (sources.into(), [None; 3]);
        Self { token, mask, shift: 0, saturate: false, sources, pin: None, under: None, holds, phase: 1, span }
    }

    fn is_load(&self) -> bool {
        self.token == NOP || is_texture(self.token)
    }

    fn words(&self, model: Model, target: Name, registers: &[Name]) -> SmallVec<[u32; 5]> {
        const STRAIGHT: u32 = 0xe4;
        const WITH_LAST: u32 = 0xf4;
        let (target, sources) = match (self.token, &self.sources[..]) {
            (TEXKILL, [tested]) => (tested.name(registers), &[][..]),
            (_, sources) => (target, sources),
        };
        let mask = if self.is_load() && (self.token != TEXCOORD || model.minor < 4) { 15 } else { self.mask.into() };
        let modifiers = u32::from(self.saturate) << 20 | (self.shift as u32 & 15) << 24;
        let source = |source: &Source| {
            let swizzle = source
                .lane
                .map_or(if source.modifier == DIVIDED { WITH_LAST } else { STRAIGHT }, |lane| u32::from(lane) * 0x55);
            tokens::register(source.name(registers)) | swizzle << 16 | source.modifier << 24
        };
        [self.token, tokens::register(target) | mask << 16 | modifiers]
            .into_iter()
            .chain(sources.iter().map(source))
            .collect()
    }
}
