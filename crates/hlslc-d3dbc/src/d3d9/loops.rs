//! Finds out how often a loop runs, since `rep` must be told.

use hlslc_interface::{Scalar, TypeId};
use hlslc_ir::{Function, Label, Op, Value};

use super::uniforms::{unconverted, uniform_lane};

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

pub(super) fn counting(function: &Function, label: Label) -> Option<Counting> {
    let [body, continuing] = *function.regions_of(label) else { return None };
    let (instructions, parameters) = (&function.lists[body.instructions], &function.lists[body.parameters]);
    let position = instructions.iter().position(|&value| function[value].op.is_control())?;
    let test = Some(instructions[position]).filter(|&test| function[test].op == Op::If)?;
    let arms = function.regions_of(function[test].label());
    let is_exit = |value: Value| function[value].op == Op::Exit && function[value].label() == label;
    let leaving = arms.iter().position(|&arm| is_exit(function.terminator(arm)))?;
    let mut exits = 0;
    for region in [body, continuing] {
        function.walk(region, &mut |value| exits += u32::from(is_exit(value)));
    }
    let has_effect = |&value: &Value| matches!(function[value].op, Op::Discard | Op::Store | Op::StoreOutput);
    let is_only_exit = exits == 1
        && !instructions[..position].iter().any(has_effect)
        && arms.iter().all(|arm| arm.instructions.len() == 1)
        && function.operands(function.terminator(arms[leaving])).iter().all(|each| parameters.contains(each));

    let (condition, stays_if) = match function.operands(test)[0] {
        condition if function[condition].op == Op::Not => (function.operands(condition)[0], leaving == 0),
        condition => (condition, leaving == 1),
    };
    let &[left, right] = function.operands(condition) else { return None };
    let slot_of = |counter: Value| parameters.iter().position(|&each| each == unconverted(function, counter));
    let (slot, limit, is_mirrored) =
        slot_of(left).map(|slot| (slot, right, false)).or_else(|| Some((slot_of(right)?, left, true)))?;
    let stays = |counter: f64, limit: f64| {
        let (a, b) = if is_mirrored { (limit, counter) } else { (counter, limit) };
        Some(compare(function[condition].op, a, b)? == stays_if)
    };
    let start = number(function, function.operands(function.controls[label].instruction)[slot])?;
    let step = step(function, label, slot)?;

    let trips = if let Some(limit) = number(function, limit) {
        let (mut counter, mut trips) = (start as f32, 0);
        while trips < MAX_FOLLOWED && stays(counter.into(), limit)? {
            (counter, trips) = (counter + step as f32, trips + 1);
        }
        Trips::Known(trips)
    } else {
        let is_below = [stays(0.0, 1.0)?, stays(1.0, 1.0)?, stays(2.0, 1.0)?] == [true, false, false];
        let limit = unconverted(function, limit);
        let is_plain = is_below && (start, step) == (0.0, 1.0) && function[limit].ty == TypeId::U32;
        let (load, lane) = uniform_lane(function, limit).filter(|_| is_plain)?;
        Trips::Uniform(load, lane)
    };
    Some(Counting { trips, is_only_exit })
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
