//! Finds out how often a loop runs, since `rep` must be told.

use hlslc_interface::{Scalar, TypeId};
use hlslc_ir::{Function, Label, Op, Value};

use super::uniforms::{split_index, stride, unconverted, uniform_lane};

/// The most times that `rep` can run.
pub(super) const MAX_ITERATIONS: u32 = 255;
/// Counts are followed no further than this, which is more than two nested `rep`s can do.
const MAX_FOLLOWED: u32 = 1 << 16;

#[derive(Clone, Copy)]
pub(super) enum Trips {
    Known(u32),
    /// From 0 up to an integer in this lane of a `row_load`.
    Uniform(Value, u32),
}

/// What the test at the top of a loop makes of it.
#[derive(Clone, Copy)]
pub(super) struct Counting {
    pub trips: Trips,
    /// Nothing else leaves the loop, and the test passes on only the loop's parameters, so `rep` can stand for it.
    pub is_only_exit: bool,
}

impl Counting {
    pub(super) fn needs_no_test(self) -> bool {
        self.is_only_exit && !matches!(self.trips, Trips::Known(trips) if trips > MAX_ITERATIONS)
    }
}

/// A parameter that goes in even steps from a known start, and that the test at the top of its loop compares with a limit.
struct Counter {
    parameter: Value,
    start: f64,
    step: f64,
    limit: Value,
    /// The comparison, whether the limit is on its left, and what it gives while the loop goes on.
    test: (Op, bool, bool),
    /// The test's jump, if nothing happens before it.
    plain_exit: Option<Value>,
}

impl Counter {
    fn of(function: &Function, label: Label) -> Option<Self> {
        let body = function.regions_of(label)[0];
        let (instructions, parameters) = (&function.lists[body.instructions], &function.lists[body.parameters]);
        let position = instructions.iter().position(|&value| function[value].op.is_control())?;
        let test = Some(instructions[position]).filter(|&test| function[test].op == Op::If)?;
        let arms = function.regions_of(function[test].label());
        let leaving = arms.iter().position(|&arm| exits(function, function.terminator(arm), label))?;
        let has_effect = |&value: &Value| matches!(function[value].op, Op::Discard | Op::Store | Op::StoreOutput);
        let is_plain =
            !instructions[..position].iter().any(has_effect) && arms.iter().all(|arm| arm.instructions.len() == 1);

        let (condition, stays_if) = match function.operands(test)[0] {
            condition if function[condition].op == Op::Not => (function.operands(condition)[0], leaving == 0),
            condition => (condition, leaving == 1),
        };
        let &[left, right] = function.operands(condition) else { return None };
        let slot_of = |counter: Value| {
            let is_widened = function[counter].op == Op::Convert && function[counter].ty == TypeId::F32;
            let counter = unconverted(function, if is_widened { function.operands(counter)[0] } else { counter });
            parameters.iter().position(|&each| each == counter)
        };
        let (slot, limit, is_mirrored) =
            slot_of(left).map(|slot| (slot, right, false)).or_else(|| Some((slot_of(right)?, left, true)))?;
        Some(Self {
            parameter: parameters[slot],
            start: number(function, function.operands(function.controls[label].instruction)[slot])?,
            step: step(function, label, slot)?,
            limit,
            test: (function[condition].op, is_mirrored, stays_if),
            plain_exit: is_plain.then(|| function.terminator(arms[leaving])),
        })
    }

    fn stays(&self, counter: f64, limit: f64) -> Option<bool> {
        let (op, is_mirrored, stays_if) = self.test;
        let (a, b) = if is_mirrored { (limit, counter) } else { (counter, limit) };
        Some(compare(op, a, b)? == stays_if)
    }

    fn trips(&self, limit: f64) -> Option<u32> {
        let (mut counter, mut trips) = (self.start as f32, 0);
        while trips < MAX_FOLLOWED && self.stays(counter.into(), limit)? {
            (counter, trips) = (counter + self.step as f32, trips + 1);
        }
        Some(trips)
    }

    /// Whether a counter that is below the limit, at it or above it stays.
    fn staying(&self) -> [Option<bool>; 3] {
        [0.0, 1.0, 2.0].map(|counter| self.stays(counter, 1.0))
    }
}

fn exits(function: &Function, jump: Value, label: Label) -> bool {
    function[jump].op == Op::Exit && function[jump].label() == label
}

pub(super) fn counting(function: &Function, label: Label) -> Option<Counting> {
    let (counter, regions) = (Counter::of(function, label)?, function.regions_of(label));
    let mut count = 0;
    regions
        .iter()
        .for_each(|&region| function.walk(region, &mut |value| count += u32::from(exits(function, value, label))));
    let passes_parameters =
        |exit: Value| function.operands(exit).iter().all(|each| function.lists[regions[0].parameters].contains(each));
    let trips = if let Some(limit) = number(function, counter.limit) {
        Trips::Known(counter.trips(limit)?)
    } else {
        let limit = unconverted(function, counter.limit);
        let is_plain =
            counter.staying() == [true, false, false].map(Some) && (counter.start, counter.step) == (0.0, 1.0);
        let (load, lane) = uniform_lane(function, limit).filter(|_| is_plain && function[limit].ty == TypeId::U32)?;
        Trips::Uniform(load, lane)
    };
    Some(Counting { trips, is_only_exit: count == 1 && counter.plain_exit.is_some_and(passes_parameters) })
}

/// The most trips that a loop can make.
#[derive(Clone, Copy)]
pub(super) struct Bound {
    pub trips: u32,
    /// One more would index beyond an array.
    pub is_by_index: bool,
    /// The jump that ends the loop then. It passes nothing that a further trip would compute.
    pub exit: Value,
}

/// `length` tells how many values the index of a `row_load`, a `resource` or an `access` can have.
pub(super) fn bound(function: &Function, label: Label, length: &mut dyn FnMut(Value) -> Option<u32>) -> Option<Bound> {
    let (counter, body) = (Counter::of(function, label)?, function.regions_of(label)[0]);
    let (exit, instructions) = (counter.plain_exit?, &function.lists[body.instructions]);
    (counter.step > 0.0 && !function.operands(exit).iter().any(|each| instructions.contains(each))).then_some(())?;
    let limit = unconverted(function, counter.limit);
    let ceiling = match *function.operands(limit) {
        [a, b] if function[limit].op == Op::Min && counter.staying()[2] == Some(false) => {
            number(function, b).or(number(function, a))
        }
        _ => number(function, limit),
    };
    let by_limit =
        ceiling.and_then(|ceiling| counter.trips(ceiling)).map(|trips| Bound { trips, is_by_index: false, exit });

    // Only an index that every trip reaches says anything.
    let may_skip = |value: Value| {
        let mut jumps = false;
        for &region in if function[value].op.is_control() { function.regions_of(function[value].label()) } else { &[] }
        {
            function.walk(region, &mut |jump| {
                jumps |= matches!(function[jump].op, Op::Continue | Op::Exit) && function[jump].label() == label
            });
        }
        jumps
    };
    let after_test = instructions.iter().skip_while(|&&value| !function[value].op.is_control()).skip(1);
    let by_index = after_test.take_while(|&&value| !may_skip(value)).filter_map(|&access| {
        let index = *function
            .operands(access)
            .last()
            .filter(|_| matches!(function[access].op, Op::RowLoad | Op::Resource | Op::Access))?;
        let ((base, offset), stride) = (split_index(function, index), stride(function, index));
        let base = if stride > 1 { unconverted(function, function.operands(base)[0]) } else { base };
        (base == counter.parameter).then_some(())?;
        let last = length(access)?.checked_sub(offset + 1)? / stride;
        let trips = ((f64::from(last) - counter.start) / counter.step + 1.0) as u32;
        Some(Bound { trips, is_by_index: true, exit })
    });
    by_index.chain(by_limit).min_by_key(|bound| bound.trips).filter(|bound| bound.trips <= MAX_ITERATIONS)
}

fn compare(op: Op, a: f64, b: f64) -> Option<bool> {
    Some(match op {
        Op::Less => a < b,
        Op::LessEqual => a <= b,
        Op::Greater => a > b,
        Op::GreaterEqual => a >= b,
        Op::Equal => a == b,
        Op::NotEqual => a != b,
        _ => return None,
    })
}

/// A constant as the machine holds it.
pub(super) fn number(function: &Function, value: Value) -> Option<f64> {
    let bits = function.constant_bits(value)? as u32;
    let is_float = [Scalar::F32, Scalar::MinF16].map(TypeId::scalar).contains(&function[value].ty);
    Some(if is_float { f32::from_bits(bits).into() } else { (bits as i32).into() })
}

/// The constant that each trip adds to a parameter.
fn step(function: &Function, label: Label, slot: usize) -> Option<f64> {
    let [body, continuing] = *function.regions_of(label) else { return None };
    let repeat = Some(function.terminator(continuing)).filter(|&jump| function[jump].op == Op::Repeat)?;
    let through_continuing = |value: Value| {
        let value = unconverted(function, value);
        let passed = function.lists[continuing.parameters].iter().position(|&each| each == value);
        let mut sources = Vec::new();
        function.walk(body, &mut |jump| {
            let is_continue = function[jump].op == Op::Continue && function[jump].label() == label;
            sources.extend(passed.filter(|_| is_continue).map(|passed| function.operands(jump)[passed]));
        });
        let only = sources.first().filter(|&first| sources.iter().all(|each| each == first));
        unconverted(function, only.copied().unwrap_or(value))
    };
    let next = through_continuing(function.operands(repeat)[slot]);
    let &[base, amount] = function.operands(next) else { return None };
    let amount =
        number(function, amount).filter(|_| through_continuing(base) == function.lists[body.parameters][slot])?;
    match function[next].op {
        Op::Add => Some(amount),
        Op::Subtract => Some(-amount),
        _ => None,
    }
}
