//! The one instruction that could give a number, with its modifiers.

use smallvec::{SmallVec, smallvec};

use super::expressions::Expression::*;
use super::expressions::{Expressions, Id, Origin};
use crate::d3d9::opcodes::*;

/// The modifier `_bx2`.
pub(super) const SIGNED: u32 = 4;
/// The scale and the offset of each source modifier, by its number. The last two need model 1.4.
const MODIFIERS: [(f32, f32); 9] =
    [(1.0, 0.0), (-1.0, 0.0), (1.0, -0.5), (-1.0, 0.5), (2.0, -1.0), (-2.0, 1.0), (-1.0, 1.0), (2.0, 0.0), (-2.0, 0.0)];

#[derive(Clone)]
pub(super) struct Form {
    pub token: u32,
    /// The result is multiplied by two to this power, and then perhaps saturated.
    pub shift: i32,
    pub saturate: bool,
    /// Six for `dp3`.
    pub sources: SmallVec<[Id; 6]>,
}

impl Form {
    pub(super) fn new(token: u32, sources: &[Id]) -> Self {
        Self { token, shift: 0, saturate: false, sources: sources.into() }
    }
}

pub(super) struct Forms<'a> {
    pub all: &'a mut Expressions,
    pub minor: u8,
}

impl Forms<'_> {
    pub(super) fn shifts(&self) -> std::ops::RangeInclusive<i32> {
        if self.minor == 4 { -3..=3 } else { -1..=2 }
    }

    /// What a source reads, and the number of its modifier. The hardware shifts only numbers from 0 to 1.
    pub(super) fn modified(&self, id: Id) -> (Id, u32) {
        let (base, scale, offset) = self.all.as_line(id);
        let number = MODIFIERS[..if self.minor == 4 { 9 } else { 7 }].iter().position(|&each| each == (scale, offset));
        let is_allowed = match self.all[base] {
            Lane(Origin::Uniform(_), _) => false,
            // What is computed is better doubled as it is written.
            _ if (scale, offset) == (2.0, 0.0) => matches!(self.all[base], Lane(..)),
            _ => offset == 0.0 || self.all.is_unit(base, 4),
        };
        number.filter(|_| is_allowed).map_or((id, 0), |number| (base, number as u32))
    }

    /// `is_uniform` if all the lanes of a colour would test the same number, as `cnd` needs before model 1.4.
    pub(super) fn of(&mut self, id: Id, is_uniform: bool) -> Form {
        match self.all[id] {
            Number(_) | Lane(..) => Form::new(MOV, &[id]),
            Saturate(inner) => Form { saturate: true, ..self.of(inner, is_uniform) },
            Product(a, b) => Form::new(MUL, &[a, b]),
            Dot(a, b) => Form::new(DP3, &[a, b].concat()),
            Sum(a, b) => self.sum(a, b),
            // Such a maximum cannot pass 1, since no register can.
            Choice(tested, kept, zero) if self.minor < 4 && tested == kept && self.all.value(zero) == Some(0.0) => {
                Form { saturate: true, ..self.of(kept, is_uniform) }
            }
            Choice(tested, first, second) if self.minor == 1 || self.minor < 4 && is_uniform => {
                Form::new(CND, &[self.all.line(tested, -1.0, 0.5), second, first])
            }
            Choice(tested, first, second) => Form::new(CMP, &[tested, first, second]),
            Line(base, scale, offset) => {
                let (scale, offset) = (scale.get(), offset.get());
                let shift = self.shifts().find(|&shift| 2f32.powi(shift) == scale && offset == 0.0);
                let inner = self.of(base, is_uniform);
                match (shift, self.all[base]) {
                    (Some(shift), _) if inner.shift == 0 && !inner.saturate => Form { shift, ..inner },
                    (_, Product(a, b)) if scale.abs() == 1.0 && offset.abs() <= 1.0 => {
                        let [a, b] = self.factors(a, b, scale);
                        Form::new(MAD, &[a, b, self.all.number(offset)])
                    }
                    _ if self.modified(id).1 != 0 => Form::new(MOV, &[id]),
                    _ => self.line(base, scale, offset),
                }
            }
        }
    }

    /// One form for every scale and offset, so that lanes with different ones can share an instruction.
    pub(super) fn line(&mut self, base: Id, scale: f32, offset: f32) -> Form {
        Form::new(MAD, &[base, self.all.number(scale), self.all.number(offset)])
    }

    /// With `sign` on one that can take it.
    fn factors(&mut self, a: Id, b: Id, sign: f32) -> [Id; 2] {
        let [a, b] = if matches!(self.all[a], Lane(Origin::Uniform(_), _) | Saturate(_))
            && !matches!(self.all[b], Lane(Origin::Uniform(_), _))
        {
            [b, a]
        } else {
            [a, b]
        };
        [self.all.line(a, sign, 0.0), b]
    }

    fn sum(&mut self, a: Id, b: Id) -> Form {
        let orders = [[a, b], [b, a]];
        if let Some(sources) = orders.into_iter().find_map(|[product, other]| self.interpolation(product, other)) {
            return Form::new(LRP, &sources);
        }
        for [term, other] in orders {
            let mut sources: SmallVec<[Id; 6]> = match self.all.as_line(term) {
                (base, scale @ (1.0 | -1.0), 0.0) if let Product(x, y) = self.all[base] => {
                    self.factors(x, y, scale)[..].into()
                }
                (base, scale, 0.0) if scale.abs() < 1.0 => smallvec![base, self.all.number(scale)],
                _ => continue,
            };
            sources.push(other);
            return Form::new(MAD, &sources);
        }
        match orders.into_iter().find(|&[_, last]| matches!(self.all.as_line(last), (_, -1.0, 0.0))) {
            Some([first, last]) => Form::new(SUB, &[first, self.all.as_line(last).0]),
            None => Form::new(ADD, &[a, b]),
        }
    }

    /// The sources of `lrp`, for `(end - start) * part + start` or `end * part + start * (1 - part)`.
    fn interpolation(&mut self, product: Id, other: Id) -> Option<[Id; 3]> {
        let Product(x, y) = self.all[product] else { return None };
        [[x, y], [y, x]].into_iter().find_map(|[factor, part]| {
            self.all.is_unit(part, 4).then_some(())?;
            let (negated, rest) = (self.all.line(other, -1.0, 0.0), self.all.line(part, -1.0, 1.0));
            match (self.all[factor], self.all[other]) {
                (Sum(end, subtracted), _) if subtracted == negated => Some([part, end, other]),
                (_, Product(start, weight) | Product(weight, start)) if weight == rest => Some([part, factor, start]),
                _ => None,
            }
        })
    }
}
