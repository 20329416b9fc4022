//! Picks the instructions for each scalar operation. Every number is a float here, and a bool is 0 or 1.

use hlslc_base::{Diagnostic, HashMap, Span};
use hlslc_interface::{Scalar, TypeId};
use hlslc_ir::{Effect, Function, Module, Op, SignatureLane, Value, sample_operand};

use super::formulas::is_whole;
use super::loops::{Trips, counting};
use super::model::Model;
use super::opcodes::*;
use super::registers::{Registers, users};
use super::tokens::{Name, file};
use super::uniforms::split_index;
use super::varyings::Varyings;
use crate::unsupported;
use crate::vec4::{Code, DotTokens, Index, Lane, Machine, Operand, Place, Register, Role, Traits, Usage, Walk, walk};

/// The tests of `if` and `break`, by their numbers in a token. The opposite of each is 7 less it.
const TESTS: [Op; 6] = [Op::Greater, Op::Equal, Op::GreaterEqual, Op::Less, Op::NotEqual, Op::LessEqual];
/// Not the format's: it stands for the instructions that turn a boolean or an integer register into a float.
pub(super) const AS_NUMBER: u32 = 0xfff0;

pub(super) fn select<'a>(
    module: &'a Module,
    function: &'a Function,
    model: Model,
    varyings: &'a Varyings,
    registers: &'a Registers,
) -> Result<Code, Diagnostic> {
    let mut code = Code::new(MOV.into());
    code.traits = |token| Traits {
        commutes: matches!(token, ADD | MUL | MAD | MIN | MAX),
        is_derivative: matches!(token, DSX | DSY),
        writes_in_order: token & 0xffff == TEXLD,
        reads_in_order: false,
    };
    code.dot_tokens = Some(DotTokens { multiply: MUL, multiply_add: MAD, dots: [None, Some(DP3), Some(DP4)] })
        .filter(|_| !model.is_pixel_2());
    code.straight_lanes_within = if model.is_pixel_2() { model.temporaries - 2 } else { 0 };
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
        signs: HashMap::default(),
        inverses: HashMap::default(),
        vectors: HashMap::default(),
    };
    walk(&mut selector)?;
    Ok(selector.walk.code)
}

/// A bool as `cmp` takes it: whether it is true where the lane is at least zero, or else where it is below.
type Sign = (Lane, bool);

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
    signs: HashMap<Value, Sign>,
    /// The reciprocals of the current straight run, and the vectors that it has put together.
    inverses: HashMap<Value, Lane>,
    vectors: HashMap<Value, Operand>,
}

impl<'a> Machine<'a> for Selector<'a> {
    fn walk(&mut self) -> &mut Walk<'a> {
        &mut self.walk
    }

    fn operation(&mut self, value: Value) -> Result<(), Diagnostic> {
        let instruction = self.walk.function[value];
        let lane = match instruction.op {
            Op::RowLoad => return self.constant_row(value).ok_or_else(|| self.lacks(value, "such read of a buffer")),
            Op::Sample | Op::SampleLevel | Op::SampleGradient => return self.sample(value),
            Op::Discard => {
                self.discard(self.walk.function.operands(value)[0]);
                return Ok(());
            }
            Op::LoadInput => Some(self.input(value)?),
            Op::Dot => Some(self.dot(value)),
            Op::DerivativeX | Op::DerivativeY => self.arithmetic(value),
            op if op.effect() == Effect::Lanewise => self.arithmetic(value),
            _ => None,
        };
        let lane =
            lane.ok_or_else(|| self.lacks(value, &format!("instruction for this '{}'", instruction.op.name())))?;
        self.walk.define(value, &[lane]);
        Ok(())
    }

    fn output(&mut self, store: Value) -> Result<Place, Diagnostic> {
        let (name, column) = self.signature_lane(store)?;
        Ok(Place::Fixed(Register::new(name.0, name.1), column))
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
    fn span(&self, value: Value) -> Span {
        self.walk.function[value].span
    }

    fn lacks(&self, value: Value, what: &str) -> Diagnostic {
        self.model.lacks(self.span(value), what)
    }

    fn flow(&mut self, token: u32, role: Role, operands: impl IntoIterator<Item = Operand>) {
        self.inverses.clear();
        self.vectors.clear();
        self.walk.code.push(token.into(), role, operands);
    }

    fn test(&mut self, token: u32, condition: Value, holds: bool) {
        let (op, lane) = (self.walk.function[condition].op, self.walk.lane(condition));
        let (number, sources) = match TESTS.iter().position(|&test| test == op) {
            Some(position) => (position as u32 + 1, self.walk.operand_lanes(condition)),
            // A bool is above its negation exactly if it is true.
            None => (1, [lane, lane.negated()][..].into()),
        };
        let token = token | if holds { number } else { 7 - number } << 16;
        self.flow(token, Role::Acts, sources.into_iter().map(|lane| Operand::one(Usage::Scalar, lane)));
    }

    fn emit(&mut self, token: u32, sources: &[Lane]) -> Lane {
        self.walk.code.lanewise(token.into(), None, sources)
    }

    /// The instruction that gives `value` itself, and so may saturate it.
    fn last(&mut self, value: Value, token: u32, sources: &[Lane]) -> Lane {
        let opcode = self.walk.with_saturation(value, token.into());
        self.walk.code.lanewise(opcode, None, sources)
    }

    /// An instruction that gives one result for all lanes, which is `value` itself if there is one.
    fn single(&mut self, value: Option<Value>, token: u32, sources: impl IntoIterator<Item = Operand>) -> Lane {
        let opcode = value.map_or(token.into(), |value| self.walk.with_saturation(value, token.into()));
        let result = self.walk.code.results(1);
        let lane = result.places[0].into();
        self.walk.code.push(opcode, Role::Computes, [result].into_iter().chain(sources));
        lane
    }

    fn scalar(&mut self, value: Option<Value>, token: u32, source: Lane) -> Lane {
        self.single(value, token, [Operand::one(Usage::Scalar, source)])
    }

    fn arithmetic(&mut self, value: Value) -> Option<Lane> {
        let (instruction, operands) = (self.walk.function[value], self.walk.function.operands(value));
        let (from, to) = (self.walk.scalar_of(operands[0]), self.walk.scalar_of(value));
        if matches!(instruction.op, Op::Add | Op::Subtract) {
            let sources = self.walk.sum_sources(value);
            return Some(self.last(value, if sources.len() == 3 { MAD } else { ADD }, &sources));
        }
        let sources = self.walk.operand_lanes(value);
        let (a, b) = (sources[0], sources[sources.len().min(2) - 1]);
        Some(match instruction.op {
            Op::Multiply => self.last(value, MUL, &sources),
            Op::MultiplyAdd => self.last(value, MAD, &sources),
            Op::Min => self.last(value, MIN, &sources),
            Op::Max => self.last(value, MAX, &sources),
            Op::Fraction => self.emit(FRC, &sources),
            Op::DerivativeX | Op::DerivativeY => {
                // These take no constant.
                let is_constant =
                    matches!(a.place, Place::Immediate(_) | Place::Fixed(Register { file: file::CONSTANT, .. }, _));
                let token = if instruction.op == Op::DerivativeX { DSX } else { DSY };
                if is_constant {
                    Lane::float(0.0)
                } else {
                    (!self.model.is_basic_pixel()).then(|| self.emit(token, &sources))?
                }
            }
            Op::Divide if a == Lane::float(1.0) => self.scalar(Some(value), RCP, b),
            Op::Divide => {
                let inverse = self.inverse(operands[1]);
                self.last(value, MUL, &[a, inverse])
            }
            Op::InverseSqrt => self.scalar(Some(value), RSQ, a),
            Op::Sqrt => {
                let inverse = self.scalar(None, RSQ, a);
                self.scalar(Some(value), RCP, inverse)
            }
            Op::Exp2 => self.scalar(Some(value), EXP, a),
            Op::Log2 => self.scalar(None, LOG, a),
            Op::Cos | Op::Sin => self.scalar(None, SINCOS | u32::from(instruction.op == Op::Sin) << 16, a),
            Op::Floor => self.floor(a),
            Op::Ceil => self.floor(a.negated()).negated(),
            Op::Convert if to == Scalar::Bool => self.truth(value, (a.absolute().negated(), false)),
            Op::Convert if to.is_float() || !from.is_float() || is_whole(self.walk.function, operands[0], 5) => a,
            // As in FXC, an integer is the float that it has been all along.
            Op::Bitcast if from.is_integer() && (to.is_integer() || self.model.profile.level9.is_none()) => a,
            Op::Convert if to.is_unsigned() => self.floor(a.absolute()),
            Op::Convert | Op::Truncate => {
                let magnitude = self.floor(a.absolute());
                self.choose((a, true), None, magnitude, magnitude.negated())
            }
            op if TESTS.contains(&op) => self.compare(value, op, a, b),
            Op::Select if self.model.is_pixel => self.choose(self.sign(operands[0]), Some(value), b, sources[2]),
            Op::Select => self.blend(a, b, sources[2]),
            Op::Not if to == Scalar::Bool && self.model.is_pixel => {
                let (lane, holds) = self.sign(operands[0]);
                self.truth(value, (lane, !holds))
            }
            Op::Not if to == Scalar::Bool => self.emit(ADD, &[a.negated(), Lane::float(1.0)]),
            Op::And if to == Scalar::Bool => self.emit(MUL, &sources),
            Op::Or if to == Scalar::Bool => self.emit(MAX, &sources),
            Op::Xor if to == Scalar::Bool => self.emit(ADD, &[a, b.negated()]).absolute(),
            _ => return None,
        })
    }

    fn inverse(&mut self, divisor: Value) -> Lane {
        let lane = self.walk.lane(divisor);
        let inverse = match (lane.place, self.inverses.get(&divisor)) {
            (Place::Immediate(bits), _) => Lane::float(f32::from_bits(bits).recip()),
            (_, Some(&known)) => known,
            _ if self.walk.function[divisor].op == Op::Sqrt => {
                self.scalar(None, RSQ, self.walk.operand_lanes(divisor)[0])
            }
            _ => self.scalar(None, RCP, lane),
        };
        self.inverses.insert(divisor, inverse);
        inverse
    }

    fn floor(&mut self, x: Lane) -> Lane {
        let fraction = self.emit(FRC, &[x]);
        self.emit(ADD, &[x, fraction.negated()])
    }

    fn compare(&mut self, value: Value, op: Op, a: Lane, b: Lane) -> Lane {
        let holds = matches!(op, Op::GreaterEqual | Op::LessEqual | Op::Equal);
        let [a, b] = if matches!(op, Op::Greater | Op::LessEqual) { [b, a] } else { [a, b] };
        let is_ordered = !matches!(op, Op::Equal | Op::NotEqual);
        if is_ordered && !self.model.is_pixel {
            return self.emit(if holds { SGE } else { SLT }, &[a, b]);
        }
        let difference = match [a, b].map(|lane| lane == Lane::float(0.0)) {
            [_, true] => a,
            [true, _] => b.negated(),
            _ => self.emit(ADD, &[a, b.negated()]),
        };
        self.truth(value, (if is_ordered { difference } else { difference.absolute().negated() }, holds))
    }

    /// Notes the sign of the bool `value`, and gives it as 0 or 1 too. Whichever nothing reads is dropped later.
    fn truth(&mut self, value: Value, sign: Sign) -> Lane {
        self.signs.insert(value, sign);
        self.as_number(sign)
    }

    fn as_number(&mut self, (lane, holds): Sign) -> Lane {
        if self.model.is_pixel {
            self.emit(CMP, &[lane, Lane::float(holds.into()), Lane::float((!holds).into())])
        } else {
            self.emit(if holds { SGE } else { SLT }, &[lane, Lane::float(0.0)])
        }
    }

    fn sign(&self, condition: Value) -> Sign {
        self.signs.get(&condition).copied().unwrap_or_else(|| (self.walk.lane(condition).negated(), false))
    }

    fn choose(&mut self, sign: Sign, value: Option<Value>, if_true: Lane, if_false: Lane) -> Lane {
        if !self.model.is_pixel {
            let condition = self.as_number(sign);
            return self.blend(condition, if_true, if_false);
        }
        let sources = if sign.1 { [sign.0, if_true, if_false] } else { [sign.0, if_false, if_true] };
        match value {
            Some(value) => self.last(value, CMP, &sources),
            None => self.emit(CMP, &sources),
        }
    }

    /// Unlike an interpolation, this gives either value exactly.
    fn blend(&mut self, condition: Lane, if_true: Lane, if_false: Lane) -> Lane {
        let zero = Lane::float(0.0);
        if if_false == zero {
            return self.emit(MUL, &[condition, if_true]);
        }
        let otherwise = self.emit(MAD, &[condition.negated(), if_false, if_false]);
        if if_true == zero { otherwise } else { self.emit(MAD, &[condition, if_true, otherwise]) }
    }

    /// `texkill` discards where its operand is below zero.
    fn discard(&mut self, condition: Value) {
        let tested = match self.sign(condition) {
            (lane, false) => lane,
            _ => self.walk.lane(condition).negated(),
        };
        self.walk.code.push(TEXKILL.into(), Role::Acts, [Operand::one(Usage::Scalar, tested)]);
    }

    fn dot(&mut self, value: Value) -> Lane {
        let [a, b] = [0, 1].map(|index| self.walk.lanes(self.walk.function.operands(value)[index]));
        if a.len() == 2 {
            let first = self.emit(MUL, &[a[0], b[0]]);
            return self.last(value, MAD, &[a[1], b[1], first]);
        }
        let sources = [0, 1].map(|index| self.vector(self.walk.function.operands(value)[index]));
        self.single(Some(value), if a.len() == 3 { DP3 } else { DP4 }, sources)
    }

    /// If most lanes are in temporaries, only the others are copied to join them.
    fn vector(&mut self, value: Value) -> Operand {
        let (mut lanes, code) = (self.walk.lanes(value), &mut self.walk.code);
        let is_temporary = |lane: &Lane| matches!(lane.place, Place::Temporary(_)) && *lane == lane.place.into();
        let vector = self.vectors.entry(value).or_insert_with(|| {
            if lanes.iter().filter(|lane| is_temporary(lane)).count() > lanes.len() / 2 {
                lanes.iter_mut().filter(|lane| !is_temporary(lane)).for_each(|lane| *lane = code.copy(*lane));
            }
            code.vector(&lanes)
        });
        vector.clone()
    }

    fn signature_lane(&self, value: Value) -> Result<(Name, u8), Diagnostic> {
        let SignatureLane { element, column } = SignatureLane::from_immediate(self.walk.function[value].immediate);
        let row = self.walk.function.constant_bits(self.walk.function.operands(value)[0]);
        let (name, first) =
            self.varyings.register(element, row.expect("flattening leaves only constant rows") as usize)?;
        Ok((name, first + column))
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
            if offset != origin {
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
        let is_plain = [OFFSET, COMPARE, CLAMP].iter().all(|&index| operands[index] == Value::ABSENT);
        let (token, exists) = match op {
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
            level.into_iter().for_each(|level| lanes.resize(4, self.walk.lane(level)));
            self.walk.code.vector(&lanes)
        };
        let coordinate = vector(COORDINATE, operands[LEVEL].present());
        let gradients: Vec<Operand> =
            [DDX, DDY].into_iter().filter(|_| token == TEXLDD).map(|index| vector(index, None)).collect();
        // The whole register is written, whichever lanes are wanted.
        let (results, sampler) = (self.walk.code.results(4), Operand::texel(Register::new(file::SAMPLER, register), 4));
        self.walk.define_results(value, &results);
        self.walk.code.push(token.into(), Role::Acts, [results, coordinate, sampler].into_iter().chain(gradients));
        Ok(())
    }
}
