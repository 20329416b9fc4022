//! The instructions that do several operations on integers or bools at once. What they make needless is dropped as dead.

use hlslc_interface::Scalar;
use hlslc_ir::{Op, Value};

use super::Selector;
use crate::dxbc::tokens::opcode::*;
use crate::vec4::{Lane, Place};

const TRUE: u32 = u32::MAX;

impl Selector<'_, '_> {
    /// A test takes any integer. Gives one that is zero exactly if the bool is false, or else exactly if it is true.
    pub(super) fn condition(&self, mut value: Value) -> (Lane, bool) {
        let mut holds = true;
        if self.function[value].op == Op::Not {
            (value, holds) = (self.function.operands(value)[0], false);
        }
        let is_word = |x: Value| matches!(self.walk.scalar_of(x), Scalar::I32 | Scalar::U32);
        match (self.function[value].op, self.function.operands(value)) {
            (Op::Convert, &[x]) if is_word(x) => (self.walk.lane(x), holds),
            (op @ (Op::Equal | Op::NotEqual), &[x, zero]) if is_word(x) && self.number(zero) == Some(0) => {
                (self.walk.lane(x), holds == (op == Op::NotEqual))
            }
            _ => (self.walk.lane(value), holds),
        }
    }

    /// The sources of a `movc`.
    pub(super) fn choice(&self, condition: Value, if_true: Lane, if_false: Lane) -> [Lane; 3] {
        match self.condition(condition) {
            (lane, true) => [lane, if_true, if_false],
            (lane, false) => [lane, if_false, if_true],
        }
    }

    /// For an operation on 32-bit integers or on bools.
    pub(super) fn fused_integers(&mut self, value: Value) -> Option<Lane> {
        let (op, operands) = (self.function[value].op, self.function.operands(value));
        let is_bool = self.walk.scalar_of(operands[0]) == Scalar::Bool;
        match (op, operands) {
            (Op::And | Op::Or, &[a, b]) if is_bool => {
                let is_indirect = |&[x, _]: &[Value; 2]| self.condition(x) != (self.walk.lane(x), true);
                let [tested, other] = [[a, b], [b, a]].into_iter().find(is_indirect)?;
                let other = self.walk.lane(other);
                let [if_true, if_false] =
                    if op == Op::And { [other, Lane::bits(0)] } else { [Lane::bits(TRUE), other] };
                Some(self.emit(MOVC, &self.choice(tested, if_true, if_false)))
            }
            (Op::Convert, &[x]) if is_bool && self.condition(x) != (self.walk.lane(x), true) => {
                let one = if self.walk.scalar_of(value).is_float() { Lane::float(1.0) } else { Lane::bits(1) };
                Some(self.emit(MOVC, &self.choice(x, one, Lane::bits(0))))
            }
            _ if is_bool => None,
            (Op::Add | Op::Subtract, &[a, b]) => Some(self.integer_sum([a, b], op == Op::Subtract, value)),
            (Op::Multiply, &[a, b]) => Some(self.emit(IMAD, &[self.signed(a), self.signed(b), Lane::bits(0)])),
            (Op::Min | Op::Max, &[a, b]) if self.walk.scalar_of(a).is_signed() => {
                Some(self.emit(if op == Op::Min { IMIN } else { IMAX }, &[self.signed(a), self.signed(b)]))
            }
            (Op::And | Op::ShiftLeft | Op::Or, _) if self.is_model_5() => self.bit_field(value),
            _ => None,
        }
    }

    fn number(&self, value: Value) -> Option<u32> {
        self.function.constant_bits(value).map(|bits| bits as u32)
    }

    /// Looks through a change of signedness.
    fn word(&self, value: Value) -> Value {
        let is_word = |x: Value| matches!(self.walk.scalar_of(x), Scalar::I32 | Scalar::U32);
        match (self.function[value].op, self.function.operands(value)) {
            (Op::Convert, &[x]) if is_word(x) && is_word(value) && self.walk.only_user(x) == Some(value) => x,
            _ => value,
        }
    }

    /// The operands of `value`, if it is an `op` that only `user` needs.
    fn part(&self, op: Op, value: Value, user: Value) -> Option<[Value; 2]> {
        let inner = self.word(value);
        (self.function[inner].op == op && self.walk.only_user(value) == Some(user)).then_some(())?;
        self.function.operands(inner).try_into().ok()
    }

    /// As a source of an instruction that can negate it.
    fn signed(&self, value: Value) -> Lane {
        match (self.function[value].op, self.function.operands(value)) {
            (Op::Negate, &[x]) => negated(self.walk.lane(x)),
            (Op::Convert, &[x])
                if self.walk.scalar_of(x) == Scalar::Bool && self.condition(x).0 == self.walk.lane(x) =>
            {
                negated(self.walk.lane(x))
            }
            _ => self.walk.lane(value),
        }
    }

    fn integer_sum(&mut self, terms: [Value; 2], subtracts: bool, sum: Value) -> Lane {
        let with_sign = |lane: Lane, side: usize| if subtracts && side == 1 { negated(lane) } else { lane };
        let factors = |side: usize| match self.part(Op::Multiply, terms[side], sum) {
            Some([a, b]) => Some([self.signed(a), self.signed(b)]),
            None => {
                let [a, count] = self.part(Op::ShiftLeft, terms[side], sum)?;
                Some([self.signed(a), Lane::bits(1u32.wrapping_shl(self.number(count)?))])
            }
        };
        match [1, 0].into_iter().find_map(|side| Some((factors(side)?, side))) {
            Some(([a, b], side)) => {
                self.emit(IMAD, &[a, with_sign(b, side), with_sign(self.signed(terms[1 - side]), 1 - side)])
            }
            None => self.emit(IADD, &[self.signed(terms[0]), with_sign(self.signed(terms[1]), 1)]),
        }
    }

    /// `ubfe` and `bfi` take a width and an offset.
    fn bit_field(&mut self, value: Value) -> Option<Lane> {
        let &[a, b] = self.function.operands(value) else { return None };
        if self.function[value].op == Op::Or {
            let (field, base) = [[a, b], [b, a]].into_iter().find_map(|[field, base]| {
                let field = self.field(self.word(field)).filter(|_| self.walk.only_user(field) == Some(value))?;
                Some((field, self.outside(field.mask(), base, value)?))
            })?;
            return Some(self.insert(field, base));
        }
        if let Some([source, count]) =
            self.part(Op::ShiftRight, a, value).filter(|_| self.function[value].op == Op::And)
        {
            let (width, offset) = (low_mask_width(self.number(b)?)?, self.number(count)? % 32);
            let sources = [Lane::bits(width), Lane::bits(offset), self.walk.lane(source)];
            return (width + offset <= 32).then(|| self.emit(UBFE, &sources));
        }
        let field = self.field(value).filter(|field| field.saves_an_instruction)?;
        Some(self.insert(field, Lane::bits(0)))
    }

    fn insert(&mut self, field: Field, base: Lane) -> Lane {
        self.emit(BFI, &[Lane::bits(field.width), Lane::bits(field.offset), self.walk.lane(field.source), base])
    }

    /// Sees `value` as some low bits of another, moved up.
    fn field(&self, value: Value) -> Option<Field> {
        let &[x, constant] = self.function.operands(value) else { return None };
        let constant = self.number(constant)?;
        let inner = |op| self.part(op, x, value).and_then(|[source, other]| Some((source, self.number(other)?)));
        let (source, mask, offset) = match self.function[value].op {
            Op::ShiftLeft => {
                let (source, mask) = inner(Op::And).unwrap_or((x, u32::MAX));
                (source, mask.wrapping_shl(constant), constant % 32)
            }
            Op::And => {
                let (source, offset) = inner(Op::ShiftLeft).map_or((x, 0), |(source, count)| (source, count % 32));
                (source, constant & u32::MAX << offset, offset)
            }
            _ => return None,
        };
        Some(Field { source, width: low_mask_width(mask >> offset)?, offset, saves_an_instruction: source != x })
    }

    /// A lane that equals `base` outside `mask`, if `base` is zero inside it.
    fn outside(&self, mask: u32, base: Value, user: Value) -> Option<Lane> {
        match self.part(Op::And, base, user) {
            Some([whole, kept]) if self.number(kept) == Some(!mask) => Some(self.walk.lane(whole)),
            _ => {
                (self.function.possible_bits(&self.module.types, base) as u32 & mask == 0).then(|| self.walk.lane(base))
            }
        }
    }
}

/// `width` low bits of `source`, at `offset`.
#[derive(Clone, Copy)]
struct Field {
    source: Value,
    width: u32,
    offset: u32,
    saves_an_instruction: bool,
}

impl Field {
    fn mask(self) -> u32 {
        ((1 << self.width) - 1) << self.offset
    }
}

/// The instructions take widths from 1 to 31.
fn low_mask_width(mask: u32) -> Option<u32> {
    Some(mask.trailing_ones()).filter(|&width| (1..32).contains(&width) && mask >> width == 0)
}

fn negated(mut lane: Lane) -> Lane {
    match &mut lane.place {
        Place::Immediate(bits) => *bits = bits.wrapping_neg(),
        _ => lane.modifiers.negate ^= true,
    }
    lane
}
