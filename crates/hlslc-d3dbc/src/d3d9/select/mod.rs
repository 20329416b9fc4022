//! Picks the instructions for each scalar operation: here control flow, inputs, constants and textures.

mod arithmetic;
mod logic;
mod operands;

use hlslc_base::{Diagnostic, HashMap, IndexVec};
use hlslc_interface::TypeId;
use hlslc_ir::{Effect, Flags, Function, Module, Op, SignatureLane, Value, sample_operand};

use self::logic::{Sign, TESTS};
use self::operands::Line;
use super::loops::{Trips, counting};
use super::model::Model;
use super::opcodes::*;
use super::registers::{Registers, users};
use super::tokens::{Name, file};
use super::uniforms::split_index;
use super::varyings::Varyings;
use crate::unsupported;
use crate::vec4::{Code, DotTokens, Index, Lane, Machine, Operand, Place, Register, Role, Traits, Usage, Walk, walk};

/// Not the format's: it stands for the instructions that turn a boolean or an integer register into a float.
pub(super) const AS_NUMBER: u32 = 0xfff0;
/// Nor this: it is the one plain `mov` with which a pixel shader of model 2 must write an output.
pub(super) const OUTPUT: u32 = 0xfff1;

pub(super) fn select<'a>(
    module: &'a Module,
    function: &'a Function,
    model: Model,
    varyings: &'a Varyings,
    registers: &'a Registers,
) -> Result<Code, Diagnostic> {
    let mut code = Code::new(MOV.into());
    code.traits = if model.is_pixel_2() { traits::<true> } else { traits::<false> };
    let dots = DotTokens { multiply: MUL, multiply_add: MAD, dots: [None, Some(DP3), Some(DP4)] };
    code.dot_tokens = Some(dots).filter(|_| !model.is_pixel_2());
    code.straight_lanes_within = if model.is_basic_pixel() { model.temporaries - 2 } else { 0 };
    let mut loops = users(function);
    loops.retain(|&value| function[value].op == Op::Loop);
    let mut selector = Selector {
        module,
        model,
        varyings,
        registers,
        walk: Walk::new(function, &module.types, code, true),
        loops: loops.into_iter(),
        is_counted: false,
        is_precise: false,
        is_address: IndexVec::new(),
        demands: HashMap::default(),
        signs: HashMap::default(),
        lines: HashMap::default(),
        copies: HashMap::default(),
        results: HashMap::default(),
        texels: HashMap::default(),
        staged: Vec::new(),
    };
    selector.survey();
    walk(&mut selector)?;
    selector.write_staged();
    Ok(selector.walk.code)
}

fn traits<const IS_PIXEL_2: bool>(token: u32) -> Traits {
    let is_sample = matches!(token & 0xffff, TEXLD | TEXLDD);
    Traits {
        commutes: matches!(token, ADD | MUL | MAD | MIN | MAX),
        is_derivative: matches!(token, DSX | DSY),
        writes_in_order: is_sample && IS_PIXEL_2,
        reads_in_order: (is_sample || token == OUTPUT) && IS_PIXEL_2,
    }
}

struct Selector<'a> {
    module: &'a Module,
    model: Model,
    varyings: &'a Varyings<'a>,
    registers: &'a Registers,
    walk: Walk<'a>,
    /// Those that are still to come.
    loops: std::vec::IntoIter<Value>,
    /// The next break is the test of a loop, which `rep` makes itself.
    is_counted: bool,
    /// Of the operation at hand.
    is_precise: bool,
    /// Whether a value only goes into the indices of rows.
    is_address: IndexVec<Value, bool>,
    /// How often the lanes of each constant and input register are read.
    demands: HashMap<Register, u32>,
    /// By the place that has the bool as a number.
    signs: HashMap<Place, Sign>,
    /// The next three hold for the current straight run.
    lines: HashMap<Place, Line>,
    /// Of a lane or of its magnitude, with the time of the last use.
    copies: HashMap<(Place, bool), (Place, usize)>,
    results: HashMap<(u32, Lane), Lane>,
    /// For each lane of a texel, its sample and its position.
    texels: HashMap<Place, (Value, usize)>,
    /// The lanes of the outputs that [`OUTPUT`] will write.
    staged: Vec<(Name, Lane)>,
}

impl<'a> Machine<'a> for Selector<'a> {
    fn walk(&mut self) -> &mut Walk<'a> {
        &mut self.walk
    }

    fn operation(&mut self, value: Value) -> Result<(), Diagnostic> {
        let instruction = self.walk.function[value];
        self.is_precise = instruction.flags.contains(Flags::PRECISE);
        let lane = match instruction.op {
            Op::RowLoad => return self.constant_row(value).ok_or_else(|| self.lacks(value, "such read of a buffer")),
            Op::Sample | Op::SampleLevel | Op::SampleGradient => return self.sample(value),
            Op::Discard => {
                self.discard(self.walk.function.operands(value)[0]);
                return Ok(());
            }
            Op::LoadInput => Some(self.input(value)?),
            Op::Dot => Some(self.dot(value)),
            op if matches!(op.effect(), Effect::Lanewise) || matches!(op, Op::DerivativeX | Op::DerivativeY) => {
                self.arithmetic(value)
            }
            _ => None,
        };
        let lane =
            lane.ok_or_else(|| self.lacks(value, &format!("instruction for this '{}'", instruction.op.name())))?;
        self.walk.define(value, &[lane]);
        Ok(())
    }

    fn output(&mut self, store: Value) -> Result<Place, Diagnostic> {
        let (name, column) = self.signature_lane(store)?;
        if !self.model.is_pixel_2() || name.0 == file::DEPTH {
            return Ok(Place::Fixed(Register::new(name.0, name.1), column));
        }
        // The move that follows is dropped, as nothing reads it.
        self.staged.push((name, self.walk.lane(self.walk.function.operands(store)[2])));
        Ok(Place::Temporary(self.walk.code.temporary()))
    }

    fn begin_if(&mut self, condition: Value, holds: bool) {
        match self.registers.names.get(&condition) {
            Some(&(file, index)) => {
                self.flow(IF, Role::Acts, [Operand::object(Register::new(file, index))]);
                // Only profiles with predicates can negate the register.
                if !holds {
                    self.begin_else();
                }
            }
            None => self.test(IFC, condition, holds),
        }
    }

    fn begin_else(&mut self) {
        self.flow(ELSE, Role::Acts, []);
    }

    fn end_if(&mut self) {
        self.flow(ENDIF, Role::Acts, []);
    }

    fn begin_loop(&mut self) {
        let (function, value) = (self.walk.function, self.loops.next().expect("each loop begins once"));
        let (file, index) = self.registers.names[&value];
        self.is_counted = counting(function, function[value].label()).is_some_and(|counting| {
            let is_defined = self.registers.counts.values().any(|&each| each == index);
            counting.needs_no_test() && is_defined == matches!(counting.trips, Trips::Known(_))
        });
        let register = Register::new(file, index);
        self.flow(REP, Role::Acts, [Operand::object(register)]);
    }

    fn end_loop(&mut self) {
        self.flow(ENDREP, Role::Acts, []);
    }

    fn begin_switch(&mut self, _: Option<Value>, control: Value) -> Result<(), Diagnostic> {
        Err(unsupported(self.module, self.walk.function[control].span, "this jump"))
    }

    fn case(&mut self, _: Option<u64>) {}

    fn end_switch(&mut self) {}

    fn break_out(&mut self, condition: Option<(Value, bool)>) {
        match condition {
            _ if std::mem::take(&mut self.is_counted) => {}
            Some((condition, holds)) if self.registers.names.contains_key(&condition) => {
                self.begin_if(condition, holds);
                self.break_out(None);
                self.end_if();
            }
            Some((condition, holds)) => self.test(BREAKC, condition, holds),
            None => self.flow(BREAK, Role::Acts, []),
        }
    }

    fn continue_loop(&mut self, jump: Value) -> Result<(), Diagnostic> {
        self.begin_switch(None, jump)
    }

    /// Flattening leaves no such return, but only places that are never reached.
    fn return_early(&mut self, _: Value) -> Result<(), Diagnostic> {
        Ok(())
    }
}

impl Selector<'_> {
    fn survey(&mut self) {
        let (function, mut order) = (self.walk.function, Vec::new());
        function.walk(function.body, &mut |value| order.push(value));
        self.is_address = IndexVec::filled(true, function.instructions.len());
        for &user in order.iter().rev() {
            let is_sum = matches!(function[user].op, Op::Add | Op::Multiply | Op::Convert | Op::Bitcast);
            let passes = function[user].op == Op::RowLoad || is_sum && self.is_address[user];
            for &operand in function.operands(user) {
                self.is_address[operand] &= passes && function[operand].ty != TypeId::F32;
                let name = match function[operand].op {
                    Op::LoadInput => self.signature_lane(operand).ok().map(|(name, _)| name),
                    Op::Extract => self.registers.names.get(&function.operands(operand)[0]).copied(),
                    _ => None,
                };
                name.into_iter().for_each(|name| *self.demands.entry(Register::new(name.0, name.1)).or_default() += 1);
            }
        }
    }

    /// Flattening has written the four lanes of each colour in order.
    fn write_staged(&mut self) {
        for lanes in std::mem::take(&mut self.staged).as_chunks::<4>().0 {
            let (source, (file, index)) = (self.vector(&lanes.map(|each| each.1)), lanes[0].0);
            self.walk.code.push(OUTPUT.into(), Role::Acts, [Operand::object(Register::new(file, index)), source]);
        }
    }

    fn lacks(&self, value: Value, what: &str) -> Diagnostic {
        self.model.lacks(self.walk.function[value].span, what)
    }

    fn flow(&mut self, token: u32, role: Role, operands: impl IntoIterator<Item = Operand>) {
        self.lines.clear();
        self.copies.clear();
        self.results.clear();
        self.walk.code.push(token.into(), role, operands);
    }

    fn test(&mut self, token: u32, condition: Value, holds: bool) {
        let (op, lane) = (self.walk.function[condition].op, self.walk.lane(condition));
        let (number, sources) = match TESTS.iter().position(|&test| test == op) {
            Some(position) => (position as u32 + 1, self.walk.operand_lanes(condition)),
            // A bool is above its negation exactly if it is true.
            None => (1, [lane, lane.negated()][..].into()),
        };
        let sources = self.readable(&sources);
        let token = token | if holds { number } else { 7 - number } << 16;
        self.flow(token, Role::Acts, sources.into_iter().map(|lane| Operand::one(Usage::Scalar, lane)));
    }

    fn signature_lane(&self, value: Value) -> Result<(Name, u8), Diagnostic> {
        let SignatureLane { element, column } = SignatureLane::from_immediate(self.walk.function[value].immediate);
        let row = self.walk.function.constant_bits(self.walk.function.operands(value)[0]);
        self.varyings.register(element, row.expect("flattening leaves only constant rows") as usize, column)
    }

    fn input(&mut self, value: Value) -> Result<Lane, Diagnostic> {
        let (name, column) = self.signature_lane(value)?;
        let lane = |column| Lane::from(Place::Fixed(Register::new(name.0, name.1), column));
        Ok(match name {
            (file::PIXEL, 0) if column > 1 => Lane::float(0.0),
            // Only the sign of the face means anything.
            (file::PIXEL, 1) => {
                let back = if self.walk.function[value].ty == TypeId::F32 { -1.0 } else { 0.0 };
                self.emit(CMP, &[lane(0), Lane::float(1.0), Lane::float(back)])
            }
            _ => lane(column),
        })
    }

    fn constant_row(&mut self, value: Value) -> Option<()> {
        let (function, (file, index)) = (self.walk.function, *self.registers.names.get(&value)?);
        if function[value].ty == TypeId::BOOL {
            self.walk.define(value, &[Lane::float(0.0)]);
            return Some(());
        }
        if file != file::CONSTANT {
            let number = self.single(None, AS_NUMBER, [Operand::object(Register::new(file, index))]);
            self.walk.define(value, &[number; 4]);
            return Some(());
        }
        let mut index = Index::from(index);
        if !function.is_constant(function.operands(value)[1]) {
            let ((base, offset), origin) =
                (split_index(function, function.operands(value)[1]), function[value].immediate as u32 / 16);
            let mut lane = self.walk.lane(base);
            if (origin..origin + self.model.constants - index.offset).contains(&offset) {
                index.offset += offset - origin;
            } else {
                lane = self.emit(ADD, &[lane, Lane::float(offset as f32 - origin as f32)]);
            }
            index.relative = Some(self.walk.code.in_temporary(lane));
        }
        let register = Register::of(file).at(index);
        self.walk.define(value, &[0, 1, 2, 3].map(|lane| Place::Fixed(register, lane).into()));
        Some(())
    }

    fn sample(&mut self, value: Value) -> Result<(), Diagnostic> {
        use sample_operand::*;
        let (op, operands) = (self.walk.function[value].op, self.walk.function.operands(value));
        let is_zero = |offset: Value| {
            offset == Value::ABSENT || self.walk.lanes(offset).iter().all(|&lane| lane == Lane::float(0.0))
        };
        let is_plain = is_zero(operands[OFFSET]) && operands[CLAMP] == Value::ABSENT;
        let reference = operands[COMPARE].present();
        let (token, exists) = match op {
            // Level 9 compares with the third coordinate, in a texture that has only one level.
            _ if reference.is_some() => {
                (TEXLD, self.model.is_pixel && self.model.profile.level9.is_some() && is_zero(operands[LEVEL]))
            }
            Op::SampleLevel => (TEXLDL, self.model.major == 3),
            Op::SampleGradient => (TEXLDD, self.model.is_pixel && !self.model.is_basic_pixel()),
            _ if operands[LEVEL] == Value::ABSENT => (TEXLD, self.model.is_pixel),
            _ => {
                (TEXLD | if self.walk.function[value].immediate == 1 { PROJECTED } else { BIASED }, self.model.is_pixel)
            }
        };
        let register = Some(self.registers.names[&value].1).filter(|_| is_plain && exists);
        let register = register.ok_or_else(|| self.lacks(value, "such way to sample a texture"))?;
        let mut vector = |index: usize, level: Option<Value>| {
            // A 1D texture is a 2D one with a single row.
            let mut lanes = self.walk.lanes(operands[index]);
            lanes.resize(lanes.len().max(2), lanes[0]);
            lanes.extend(reference.filter(|_| lanes.len() == 2).map(|reference| self.walk.lane(reference)));
            level.into_iter().for_each(|level| lanes.resize(4, self.walk.lane(level)));
            self.vector(&lanes)
        };
        let coordinate = vector(COORDINATE, operands[LEVEL].present().filter(|_| reference.is_none()));
        let gradients: Vec<Operand> =
            [DDX, DDY].into_iter().filter(|_| token == TEXLDD).map(|index| vector(index, None)).collect();
        // The whole register is written, whichever lanes are wanted.
        let (results, sampler) = (self.walk.code.results(4), Operand::texel(Register::new(file::SAMPLER, register), 4));
        self.walk.define_results(value, &results);
        self.texels.extend(results.places.iter().zip(0..).map(|(&place, position)| (place, (value, position))));
        self.walk.code.push(token.into(), Role::Acts, [results, coordinate, sampler].into_iter().chain(gradients));
        Ok(())
    }
}
