//! Picks the instructions for each scalar operation. Every number is a float here, and a bool is 0 or 1.

use hlslc_base::{Diagnostic, Stage};
use hlslc_interface::{ResourceId, Scalar};
use hlslc_ir::{Effect, Module, Op, SignatureLane, Value, sample_operand};

use super::constants::Constants;
use super::tokens::file;
use super::tokens::opcode::*;
use super::varyings::Varyings;
use crate::unsupported;
use crate::vec4::{Code, Lane, Machine, Operand, Place, Register, Role, Usage, Walk, walk};

/// The tests of `if` and `break`, in their place in a token.
const EQUAL: u32 = 2 << 16;
const NOT_EQUAL: u32 = 5 << 16;
const MAX_LOOP_DEPTH: u32 = 4;
const MAX_BRANCH_DEPTH: u32 = 24;

pub(super) fn select<'a>(
    module: &'a Module,
    varyings: &'a Varyings,
    constants: &mut Constants<'a>,
) -> Result<Code, Diagnostic> {
    let function = &module.functions[module.entries[0].function];
    let is_pixel = module.target.profile.stage == Stage::Pixel;
    let walk_state = Walk::new(function, &module.types, Code::new(MOV.into()), true);
    let mut selector = Selector {
        module,
        varyings,
        constants,
        is_pixel,
        walk: walk_state,
        last_inverse: None,
        loops: Depth::default(),
        branches: Depth::default(),
    };
    walk(&mut selector)?;
    super::check_limit(module, selector.loops.deepest, MAX_LOOP_DEPTH, "levels of loops")?;
    super::check_limit(module, selector.branches.deepest, MAX_BRANCH_DEPTH, "levels of branches")?;
    Ok(selector.walk.code)
}

#[derive(Default)]
struct Depth {
    current: u32,
    deepest: u32,
}

impl Depth {
    fn enter(&mut self) {
        self.current += 1;
        self.deepest = self.deepest.max(self.current);
    }
}

struct Selector<'a, 'c> {
    module: &'a Module,
    varyings: &'a Varyings,
    constants: &'c mut Constants<'a>,
    is_pixel: bool,
    walk: Walk<'a>,
    /// The latest divisor and its reciprocal, which the other lanes of a division share.
    last_inverse: Option<(Value, Lane)>,
    loops: Depth,
    branches: Depth,
}

impl<'a> Machine<'a> for Selector<'a, '_> {
    fn walk(&mut self) -> &mut Walk<'a> {
        &mut self.walk
    }

    fn operation(&mut self, value: Value) -> Result<(), Diagnostic> {
        let instruction = self.walk.function[value];
        self.last_inverse.take_if(|_| instruction.op != Op::Divide);
        let done = match instruction.op {
            Op::RowLoad => self.constant_row(value),
            Op::Sample | Op::SampleLevel => self.sample(value),
            op => {
                let lane = match op {
                    Op::LoadInput => self.signature_lane(value).map(Lane::from),
                    Op::Dot => Some(self.dot(value)),
                    Op::DerivativeX | Op::DerivativeY => self.arithmetic(value),
                    _ if op.effect() == Effect::Lanewise => self.arithmetic(value),
                    _ => None,
                };
                lane.map(|lane| self.walk.define(value, &[lane]))
            }
        };
        done.ok_or_else(|| self.unsupported(value, &format!("this use of '{}'", instruction.op.name())))
    }

    fn output(&mut self, store: Value) -> Result<Place, Diagnostic> {
        self.signature_lane(store).ok_or_else(|| self.unsupported(store, "indexing an output at run time"))
    }

    fn begin_if(&mut self, condition: Value, holds: bool) {
        self.branches.enter();
        self.test(IFC, self.walk.lane(condition), holds);
    }

    fn begin_else(&mut self) {
        self.last_inverse = None;
        self.walk.code.push(ELSE.into(), Role::Acts, []);
    }

    fn end_if(&mut self) {
        self.last_inverse = None;
        self.branches.current -= 1;
        self.walk.code.push(ENDIF.into(), Role::Acts, []);
    }

    fn begin_loop(&mut self) {
        self.loops.enter();
        self.walk.code.push(REP.into(), Role::BeginsLoop, [Operand::object(Register::new(file::INTEGER, 0))]);
    }

    fn end_loop(&mut self) {
        self.last_inverse = None;
        self.loops.current -= 1;
        self.walk.code.push(ENDREP.into(), Role::EndsLoop, []);
    }

    /// Only a loop can be broken out of, so a wrapper is one that ends in a break.
    fn begin_switch(&mut self, selector: Option<Value>, control: Value) -> Result<(), Diagnostic> {
        if selector.is_some() {
            return Err(self.unsupported(control, "a switch"));
        }
        self.begin_loop();
        Ok(())
    }

    fn case(&mut self, _: Option<u64>) {}

    fn end_switch(&mut self) {
        self.end_loop();
    }

    fn break_out(&mut self, condition: Option<(Value, bool)>) {
        let (lane, holds) =
            condition.map_or((Lane::float(1.0), true), |(condition, holds)| (self.walk.lane(condition), holds));
        self.test(BREAKC, lane, holds);
    }

    fn continue_loop(&mut self, jump: Value) -> Result<(), Diagnostic> {
        Err(self.unsupported(jump, "this way of continuing a loop"))
    }

    fn return_early(&mut self, jump: Value) -> Result<(), Diagnostic> {
        Err(self.unsupported(jump, "this early return"))
    }
}

impl Selector<'_, '_> {
    fn unsupported(&self, value: Value, what: &str) -> Diagnostic {
        unsupported(self.module, self.walk.function[value].span, what)
    }

    /// A bool differs from its negation exactly if it is true.
    fn test(&mut self, token: u32, condition: Lane, holds: bool) {
        let sources = [condition, condition.negated()].map(|lane| Operand::one(Usage::Scalar, lane));
        self.walk.code.push((token | if holds { NOT_EQUAL } else { EQUAL }).into(), Role::Acts, sources);
    }

    fn emit(&mut self, token: u32, sources: &[Lane]) -> Lane {
        self.walk.code.lanewise(token.into(), None, sources)
    }

    /// An instruction that gives one result for all lanes.
    fn single(&mut self, token: u32, sources: impl IntoIterator<Item = Operand>) -> Lane {
        let result = self.walk.code.results(1);
        let lane = result.places[0].into();
        self.walk.code.push(token.into(), Role::Computes, [result].into_iter().chain(sources));
        lane
    }

    fn scalar(&mut self, token: u32, source: Lane) -> Lane {
        self.single(token, [Operand::one(Usage::Scalar, source)])
    }

    fn arithmetic(&mut self, value: Value) -> Option<Lane> {
        let (op, operands) = (self.walk.function[value].op, self.walk.function.operands(value));
        let (from, to) = (self.walk.scalar_of(operands[0]), self.walk.scalar_of(value));
        if matches!(op, Op::Add | Op::Subtract) {
            let sources = self.walk.sum_sources(value);
            return Some(self.last(value, if sources.len() == 3 { MAD } else { ADD }, &sources));
        }
        let sources = self.walk.operand_lanes(value);
        let (a, b) = (sources[0], sources[sources.len().min(2) - 1]);
        Some(match op {
            Op::Multiply => self.last(value, MUL, &sources),
            Op::MultiplyAdd => self.last(value, MAD, &sources),
            Op::Min => self.last(value, MIN, &sources),
            Op::Max => self.last(value, MAX, &sources),
            Op::Fraction => self.emit(FRC, &sources),
            Op::DerivativeX => self.emit(DSX, &sources),
            Op::DerivativeY => self.emit(DSY, &sources),
            Op::Divide if to.is_float() => {
                let inverse = match self.last_inverse {
                    Some((divisor, inverse)) if divisor == operands[1] => inverse,
                    _ => self.scalar(RCP, b),
                };
                self.last_inverse = Some((operands[1], inverse));
                self.last(value, MUL, &[a, inverse])
            }
            Op::InverseSqrt => self.scalar(RSQ, a),
            Op::Sqrt => {
                let inverse = self.scalar(RSQ, a);
                self.scalar(RCP, inverse)
            }
            Op::Exp2 => self.scalar(EXP, a),
            Op::Log2 => self.scalar(LOG, a),
            Op::Floor => self.floor(a),
            Op::Ceil => self.floor(a.negated()).negated(),
            Op::Convert if to == Scalar::Bool => self.is_at_least_zero(a.absolute().negated(), false),
            Op::Convert if to.is_float() || !from.is_float() => a,
            Op::Convert | Op::Truncate => {
                let (magnitude, is_positive) = (self.floor(a.absolute()), self.is_at_least_zero(a, true));
                self.choose(is_positive, magnitude, magnitude.negated())
            }
            Op::Less | Op::GreaterEqual | Op::Greater | Op::LessEqual | Op::Equal | Op::NotEqual => {
                let difference = self.emit(ADD, &[a, b.negated()]);
                let tested = match op {
                    Op::Less | Op::GreaterEqual => difference,
                    Op::Greater | Op::LessEqual => difference.negated(),
                    _ => difference.absolute().negated(),
                };
                self.is_at_least_zero(tested, matches!(op, Op::GreaterEqual | Op::LessEqual | Op::Equal))
            }
            Op::Select => self.choose(a, b, sources[2]),
            Op::Not if to == Scalar::Bool => self.emit(ADD, &[a.negated(), Lane::float(1.0)]),
            Op::And if to == Scalar::Bool => self.emit(MUL, &sources),
            Op::Or if to == Scalar::Bool => self.emit(MAX, &sources),
            Op::Xor if to == Scalar::Bool => self.emit(ADD, &[a, b.negated()]).absolute(),
            _ => return None,
        })
    }

    /// The instruction that gives `value` itself, and so may saturate it.
    fn last(&mut self, value: Value, token: u32, sources: &[Lane]) -> Lane {
        let opcode = self.walk.with_saturation(value, token.into());
        self.walk.code.lanewise(opcode, None, sources)
    }

    fn floor(&mut self, x: Lane) -> Lane {
        let fraction = self.emit(FRC, &[x]);
        self.emit(ADD, &[x, fraction.negated()])
    }

    fn is_at_least_zero(&mut self, x: Lane, holds: bool) -> Lane {
        if self.is_pixel {
            self.emit(CMP, &[x, Lane::float(holds.into()), Lane::float((!holds).into())])
        } else {
            self.emit(if holds { SGE } else { SLT }, &[x, Lane::float(0.0)])
        }
    }

    fn choose(&mut self, condition: Lane, if_true: Lane, if_false: Lane) -> Lane {
        if self.is_pixel {
            return self.emit(CMP, &[condition.negated(), if_false, if_true]);
        }
        let otherwise = self.emit(MAD, &[condition.negated(), if_false, if_false]);
        self.emit(MAD, &[condition, if_true, otherwise])
    }

    fn dot(&mut self, value: Value) -> Lane {
        let [a, b] = [0, 1].map(|index| self.walk.lanes(self.walk.function.operands(value)[index]));
        if a.len() == 2 {
            let first = self.emit(MUL, &[a[0], b[0]]);
            return self.last(value, MAD, &[a[1], b[1], first]);
        }
        let sources = [self.walk.code.vector(&a), self.walk.code.vector(&b)];
        self.single(if a.len() == 3 { DP3 } else { DP4 }, sources)
    }

    fn signature_lane(&self, value: Value) -> Option<Place> {
        let SignatureLane { element, column } = SignatureLane::from_immediate(self.walk.function[value].immediate);
        let row = self.walk.function.constant_bits(self.walk.function.operands(value)[0])?;
        Some(Place::Fixed(self.varyings.register(element, row as usize)?, column))
    }

    /// The declaration of a resource that is not an array.
    fn declaration(&self, handle: Value) -> Option<ResourceId> {
        let function = self.walk.function;
        (function[handle].op == Op::Resource && function.operands(handle) == [Value::ABSENT])
            .then(|| function[handle].id())
    }

    fn constant_row(&mut self, value: Value) -> Option<()> {
        let operands = self.walk.function.operands(value);
        let row = self.walk.function.constant_bits(operands[1])?;
        let register = Register::new(file::CONSTANT, self.constants.row(self.declaration(operands[0])?, row as u32)?);
        self.walk.define(value, &[0, 1, 2, 3].map(|lane| Place::Fixed(register, lane).into()));
        Some(())
    }

    fn sample(&mut self, value: Value) -> Option<()> {
        use sample_operand::*;
        const WITH_BIAS: u32 = 2 << 16;
        let (instruction, operands) = (self.walk.function[value], self.walk.function.operands(value));
        [OFFSET, COMPARE, CLAMP].iter().all(|&index| operands[index] == Value::ABSENT).then_some(())?;
        let shape = self.module.types.resource(self.walk.function[operands[TEXTURE]].ty)?.kind.shape()?;
        let register = self
            .constants
            .sampler([self.declaration(operands[TEXTURE])?, self.declaration(operands[SAMPLER])?], shape)?;
        let mut coordinate = self.walk.lanes(operands[COORDINATE]);
        let token = match operands[LEVEL].present() {
            None => TEXLD,
            Some(level) => {
                coordinate.resize(4, self.walk.lane(level));
                if instruction.op == Op::Sample { TEXLD | WITH_BIAS } else { TEXLDL }
            }
        };
        let is_plain = |lane: &Lane| {
            *lane == lane.place.into()
                && !matches!(lane.place, Place::Immediate(_) | Place::Fixed(Register { file: file::CONSTANT, .. }, _))
        };
        let code = &mut self.walk.code;
        let coordinate =
            if coordinate.iter().all(is_plain) { code.vector(&coordinate) } else { code.copied_vector(&coordinate) };
        // The whole register is written, whichever lanes are wanted.
        let (results, sampler) = (code.results(4), Operand::texel(Register::new(file::SAMPLER, register), 4));
        self.walk.define_results(value, &results);
        self.walk.code.push(token.into(), Role::Acts, [results, coordinate, sampler]);
        Some(())
    }
}
