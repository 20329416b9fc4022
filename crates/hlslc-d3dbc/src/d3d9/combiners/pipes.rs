//! Picks the instructions of the colour pipe and the alpha pipe, from the results back to what they need.

use hlslc_base::{Diagnostic, Span};
use smallvec::SmallVec;

use super::expressions::Expression::*;
use super::expressions::{Id, Origin};
use super::forms::{Form, Forms};
use super::{ALPHA, COLOR, Instruction, Lanes, Outcome, Read, Selector, Source};
use crate::d3d9::opcodes::*;
use crate::d3d9::tokens::{Name, file};

const BLUE: u8 = 2;
const RESULT: Name = (file::TEMPORARY, 0);

fn wanted(lanes: Lanes) -> impl Iterator<Item = (usize, Id)> + Clone {
    lanes.into_iter().enumerate().filter_map(|(lane, id)| Some((lane, id?)))
}

/// The one number that all the wanted lanes have.
fn only(lanes: Lanes) -> Option<Id> {
    let first = wanted(lanes).next()?.1;
    wanted(lanes).all(|(_, id)| id == first).then_some(first)
}

impl Selector<'_> {
    fn forms(&mut self) -> Forms<'_> {
        Forms { all: &mut self.all, minor: self.model.minor }
    }

    pub(super) fn write_result(&mut self, [red, green, blue, alpha]: [Id; 4]) -> Outcome<[usize; 2]> {
        let (color, span) = (self.color([red, green, blue].map(Some))?, self.all.span(red));
        let halves = [(color, COLOR), (self.scalar(alpha, ALPHA)?, ALPHA)];
        Ok(halves.map(|(source, mask)| {
            let moved = |this: &mut Self| Source {
                lane: (mask == ALPHA).then_some(3),
                ..Source::of(this.moved(source, mask, span))
            };
            let source = if self.moves { moved(self) } else { source };
            self.pinned(source, mask, span)
        }))
    }

    /// An instruction that only copies `source`.
    fn moved(&mut self, source: Source, mask: u8, span: Span) -> usize {
        let is_same = |each: &Instruction| {
            (each.token, each.mask, each.shift, each.saturate, each.phase) == (MOV, mask, 0, false, self.phase)
                && mask == ALPHA
                && each.sources[..] == [source]
        };
        self.code.iter().position(is_same).unwrap_or_else(|| self.push(Instruction::new(MOV, mask, &[source], span)))
    }

    /// An instruction that leaves `source` in its pipe's half of `r0`.
    fn pinned(&mut self, source: Source, mask: u8, span: Span) -> usize {
        let own_lane = (mask == ALPHA).then_some(3);
        let can_pin =
            |each: &Instruction| each.pin.is_none_or(|pin| pin == RESULT) && (each.mask == ALPHA) == (mask == ALPHA);
        let position = match source.read {
            Read::Result(position)
                if (source.lane, source.modifier) == (own_lane, 0) && can_pin(&self.code[position]) =>
            {
                position
            }
            _ => self.moved(source, mask, span),
        };
        self.code[position].pin = Some(RESULT);
        position
    }

    /// The lanes in a register of their own, with no modifier.
    pub(super) fn plain_color(&mut self, lanes: Lanes, span: Span) -> Outcome<Source> {
        let source = self.color(lanes)?;
        let is_plain = !self.moves && matches!(source, Source { read: Read::Result(_), lane: None, modifier: 0 });
        Ok(if is_plain { source } else { Source::of(self.push(Instruction::new(MOV, COLOR, &[source], span))) })
    }

    fn color(&mut self, lanes: Lanes) -> Outcome<Source> {
        if let Some(source) = self.at_hand(lanes)? {
            return Ok(source);
        }
        let first = wanted(lanes).next().expect("some lane is wanted").1;
        let is_dot = self.forms().of(first, true).token == DP3;
        if only(lanes).is_some() && !is_dot && (wanted(lanes).count() > 1 || matches!(self.all[first], Lane(..))) {
            return self.scalar(first, COLOR);
        }
        let position = match self.instruction(lanes, COLOR)? {
            Some(position) => position,
            None => self.assemble(lanes)?,
        };
        self.code[position].holds = if is_dot && only(lanes).is_some() { [Some(first); 3] } else { lanes };
        Ok(Source::of(position))
    }

    /// A colour that needs no instruction of its own.
    fn at_hand(&mut self, lanes: Lanes) -> Outcome<Option<Source>> {
        if wanted(lanes).all(|(_, id)| self.all.value(id).is_some_and(|value| value.abs() <= 1.0)) {
            let [red, green, blue] = lanes.map(|id| self.all.value(id?));
            return Ok(Some(self.literal([red, green, blue, None])));
        }
        if let Some(origin) = self.origin_of(lanes) {
            return self.origin(origin, false).map(Some);
        }
        let modified = lanes.map(|id| Some(self.forms().modified(id?)));
        let mut modifiers = modified.iter().flatten().map(|each| each.1);
        if let Some(modifier @ 1..) = modifiers.next().filter(|&first| modifiers.all(|each| each == first)) {
            return Ok(Some(Source { modifier, ..self.color(modified.map(|each| Some(each?.0)))? }));
        }
        let holds =
            |each: &Instruction| each.mask != ALPHA && wanted(lanes).all(|(lane, id)| each.holds[lane] == Some(id));
        Ok(self.code.iter().position(holds).map(Source::of))
    }

    /// What has all of `lanes` just where they are wanted.
    pub(super) fn origin_of(&self, lanes: Lanes) -> Option<Origin> {
        let Lane(origin, _) = self.all[wanted(lanes).next()?.1] else { return None };
        wanted(lanes).all(|(lane, id)| self.all[id] == Lane(origin, lane as u8)).then_some(origin)
    }

    /// One number for all the lanes of `mask`.
    fn scalar(&mut self, id: Id, mask: u8) -> Outcome<Source> {
        let (base, modifier) = self.forms().modified(id);
        if modifier != 0 {
            return Ok(Source { modifier, ..self.scalar(base, mask)? });
        }
        let holder = |each: &Instruction| each.holds.iter().rposition(|&held| held == Some(id));
        let held = self.code.iter().enumerate().find_map(|(position, each)| Some((position, holder(each)? as u8)));
        let (source, lane) = match (self.all[id], held) {
            (Number(value), _) if value.get().abs() <= 1.0 => (self.literal([None, None, None, Some(value.get())]), 3),
            (_, Some((position, _))) if self.code[position].mask == ALPHA => (Source::of(position), 3),
            (_, Some((position, _))) if mask != ALPHA && self.code[position].holds == [Some(id); 3] => {
                return Ok(Source::of(position));
            }
            (_, Some((position, lane))) if lane == BLUE && mask == ALPHA || self.model.minor == 4 => {
                (Source::of(position), lane)
            }
            (Lane(origin, lane), _) => (self.origin(origin, lane == 3)?, lane),
            _ if self.forms().of(id, true).token == DP3 => {
                return Ok(Source { lane: (mask == ALPHA).then_some(BLUE), ..self.color([Some(id); 3])? });
            }
            _ => {
                let position = self.instruction([Some(id), None, None], ALPHA)?.expect("one lane has one form");
                self.code[position].holds = [Some(id); 3];
                (Source::of(position), 3)
            }
        };
        if lane == 3 || self.model.minor == 4 || lane == BLUE && mask == ALPHA {
            return Ok(Source { lane: Some(lane), ..source });
        }
        // Only a dot product can reach the other lanes.
        let unit = self.literal([0, 1, 2, 3].map(|each| (each < 3).then_some(f32::from(each == lane))));
        let position = self.push(Instruction {
            holds: [Some(id); 3],
            ..Instruction::new(DP3, COLOR, &[source, unit], self.all.span(id))
        });
        Ok(Source { lane: (mask == ALPHA).then_some(BLUE), ..Source::of(position) })
    }

    /// One form for each wanted lane, if they agree.
    fn common_forms(&mut self, lanes: Lanes) -> Option<[Option<Form>; 3]> {
        let tested = lanes.map(|id| id.map(|id| if let Choice(tested, ..) = self.all[id] { tested } else { id }));
        let forms = lanes.map(|id| Some(self.forms().of(id?, only(tested).is_some())));
        let (first, mut all) = (forms.iter().flatten().next()?, forms.iter().flatten());
        let agrees = |form: &Form| {
            let shared = [(DP3, 6), (CND, 1)].iter().find(|each| each.0 == form.token).map_or(0, |each| each.1);
            (form.token, form.shift, form.saturate) == (first.token, first.shift, first.saturate)
                && form.sources[..shared] == first.sources[..shared]
        };
        // A plain move would only hand the same lanes on.
        let moves_on = first.token == MOV && (first.shift, first.saturate) == (0, false) && wanted(lanes).count() > 1;
        if all.all(agrees) && !moves_on && (first.token, self.all.value(first.sources[0]).is_some()) != (MOV, true) {
            return Some(forms);
        }
        let sum = |id: Id| if let Sum(a, b) = self.all[id] { Some(Form::new(ADD, &[a, b])) } else { None };
        if wanted(lanes).all(|(_, id)| sum(id).is_some()) {
            return Some(lanes.map(|id| sum(id?)));
        }
        let lines =
            lanes.map(|id| id.map(|id| self.all.value(id).map_or(self.all.as_line(id), |value| (id, 0.0, value))));
        let has_line = wanted(lanes).any(|(_, id)| matches!(self.all[id], Line(..)));
        let (is_literal, zero) = (lines.iter().flatten().all(|line| line.1 == 0.0), self.all.number(0.0));
        let mut line = |(base, scale, offset)| self.forms().line(if scale == 0.0 { zero } else { base }, scale, offset);
        (has_line || is_literal).then(|| lines.map(|each| each.map(&mut line)))
    }

    /// `None` if no one instruction gives all the lanes. The alpha pipe's number comes as the first.
    fn instruction(&mut self, lanes: Lanes, mask: u8) -> Outcome<Option<usize>> {
        let Some(mut forms) = self.common_forms(lanes) else { return Ok(None) };
        let span = wanted(lanes).next().map_or(Span::NONE, |(_, id)| self.all.span(id));
        self.model.check_at(span, self.code.len() as u32, super::MOST_INSTRUCTIONS, "instructions")?;
        self.scale_down(&mut forms, span)?;
        let form = forms.iter().flatten().next().expect("some lane is wanted").clone();
        let mut sources = SmallVec::<[Source; 3]>::new();
        for index in 0..if form.token == DP3 { 2 } else { form.sources.len() } {
            let id = form.sources[index];
            sources.push(match form.token {
                DP3 => self.color([0, 1, 2].map(|lane| Some(form.sources[3 * index + lane])))?,
                CND if index == 0 => {
                    let tested = self.scalar(id, ALPHA)?;
                    Source { lane: Some(3), ..Source::of(self.pinned(tested, ALPHA, span)) }
                }
                _ if mask == ALPHA => self.scalar(id, ALPHA)?,
                _ => {
                    // What is multiplied by zero may be anything.
                    let matters =
                        |each: &&Form| (each.token, index) != (MAD, 0) || self.all.value(each.sources[1]) != Some(0.0);
                    let lanes = forms.each_ref().map(|each| Some(each.as_ref().filter(matters)?.sources[index]));
                    self.color(if lanes == [None; 3] { [Some(id); 3] } else { lanes })?
                }
            });
        }
        self.keep_to_ports(&mut sources, span);
        Ok(Some(self.push(Instruction {
            shift: form.shift,
            saturate: form.saturate,
            ..Instruction::new(form.token, mask, &sources, span)
        })))
    }

    /// No constant can be beyond 1, so larger ones are made smaller, and the result is shifted up again.
    fn scale_down(&mut self, forms: &mut [Option<Form>; 3], span: Span) -> Outcome {
        let is_line =
            |form: &Form| form.token == MAD && form.sources[1..].iter().all(|&id| self.all.value(id).is_some());
        if !forms.iter().flatten().all(is_line) {
            return Ok(());
        }
        let numbers = forms.iter().flatten().flat_map(|form| &form.sources[1..]).filter_map(|&id| self.all.value(id));
        let largest = numbers.map(f32::abs).fold(1.0, f32::max);
        let shift = (0..8).find(|&shift| largest <= 2f32.powi(shift)).unwrap_or(8);
        let adds = forms.iter().flatten().any(|form| self.all.value(form.sources[2]) != Some(0.0));
        let scales = shift > 0 || forms.iter().flatten().any(|form| self.all.value(form.sources[1]) != Some(1.0));
        for form in forms.iter_mut().flatten() {
            form.shift += shift;
            form.sources[1..].iter_mut().for_each(|id| *id = self.all.line(*id, 2f32.powi(-shift), 0.0));
            if !self.forms().shifts().contains(&form.shift) {
                let most = 1 << self.forms().shifts().end();
                return Err(Diagnostic::error(
                    span,
                    format!("{} has no numbers beyond {most}, and this needs {largest}", self.model.profile),
                ));
            }
            if !adds {
                (form.token, _) = (MUL, form.sources.pop());
            } else if !scales {
                (form.token, _) = (ADD, form.sources.remove(1));
            }
        }
        Ok(())
    }

    /// An instruction reads only two constants, and in model 1.1 only two textures.
    fn keep_to_ports(&mut self, sources: &mut [Source], span: Span) {
        let name = |source: &Source| match source.read {
            Read::Fixed(name) => Some(name),
            Read::Result(position) => {
                self.code[position].pin.filter(|pin| pin.0 == file::COORDINATE && self.model.minor == 1)
            }
        };
        if let [a, b, c] = &*sources
            && let [Some(a), Some(b), Some(c)] = [a, b, c].map(name)
            && a.0 == b.0
            && b.0 == c.0
            && a != b
            && b != c
            && a != c
        {
            let source = sources[0];
            let mask = if source.lane.is_some() { ALPHA } else { COLOR };
            let copy = self.moved(Source { modifier: 0, ..source }, mask, span);
            sources[0] = Source { read: Read::Result(copy), lane: source.lane.map(|_| 3), ..source };
        }
    }

    /// Puts a colour together from lanes that have nothing in common: with write masks, or else with sums.
    fn assemble(&mut self, lanes: Lanes) -> Outcome<usize> {
        let mut parts = SmallVec::<[Lanes; 3]>::new();
        for (lane, id) in wanted(lanes) {
            let joined = |mut part: Lanes| {
                part[lane] = Some(id);
                part
            };
            let is_literal = |part: Lanes| wanted(part).all(|(_, id)| self.all.value(id).is_some());
            let fits = |part: Lanes| only(part).is_some() || is_literal(part) || self.origin_of(part).is_some();
            match parts.iter_mut().find(|part| fits(joined(**part))) {
                Some(part) => *part = joined(*part),
                None => parts.push(joined([None; 3])),
            }
        }
        parts.sort_by_key(|&part| wanted(part).any(|(_, id)| self.all.value(id).is_none()));
        let (span, mut whole) = (self.all.span(wanted(lanes).next().expect("some lane is wanted").1), None::<Source>);
        for part in parts {
            let (count, source) = (self.code.len(), self.color(part)?);
            let position = match (self.model.minor, whole) {
                (4, _) => {
                    let is_new = source == Source::of(self.code.len().wrapping_sub(1)) && self.code.len() > count;
                    let last = self.code.last().filter(|last| is_new && !last.is_load() && last.under.is_none());
                    let position = last
                        .map(|_| self.code.len() - 1)
                        .unwrap_or_else(|| self.push(Instruction::new(MOV, COLOR, &[source], span)));
                    let instruction = &mut self.code[position];
                    instruction.holds = [None; 3];
                    if let Some(Source { read: Read::Result(under), .. }) = whole {
                        (instruction.under, instruction.mask) =
                            (Some(under), wanted(part).map(|(lane, _)| 1 << lane).sum());
                    }
                    position
                }
                (_, None) if let Some(numbers) = self.numbers_of(part) => {
                    whole = Some(self.literal(numbers));
                    continue;
                }
                _ => {
                    let mut sources = SmallVec::<[Source; 3]>::from_slice(&[
                        source,
                        self.literal([0, 1, 2, 3].map(|lane| part.get(lane).map(|id| f32::from(id.is_some())))),
                    ]);
                    sources.extend(whole);
                    self.keep_to_ports(&mut sources, span);
                    self.push(Instruction::new(if whole.is_some() { MAD } else { MUL }, COLOR, &sources, span))
                }
            };
            whole = Some(Source::of(position));
        }
        match whole {
            Some(Source { read: Read::Result(position), .. }) => Ok(position),
            _ => unreachable!("a colour of mere numbers is not assembled"),
        }
    }

    /// With zeros in the other lanes of the colour.
    fn numbers_of(&self, part: Lanes) -> Option<[Option<f32>; 4]> {
        let [red, green, blue] =
            part.map(|id| id.map_or(Some(0.0), |id| self.all.value(id).filter(|value| value.abs() <= 1.0)));
        Some([Some(red?), Some(green?), Some(blue?), None])
    }

    fn literal(&mut self, numbers: [Option<f32>; 4]) -> Source {
        let fits = |row: &[Option<f32>; 4]| {
            row.iter().zip(numbers).all(|(&old, new)| old.is_none() || new.is_none() || old == new)
        };
        let growth = |row: &[Option<f32>; 4]| {
            row.iter().zip(numbers).filter(|(old, new)| old.is_none() && new.is_some()).count()
        };
        let known = self
            .literals
            .iter()
            .filter(|(_, row)| fits(row))
            .min_by_key(|(_, row)| growth(row))
            .map(|(&index, _)| index);
        let is_free = |index: &u32| {
            !self.literals.contains_key(index) && !self.registers.taken.contains(&(file::CONSTANT, *index))
        };
        let index = known.or_else(|| (0..).find(is_free)).unwrap_or_default();
        self.literals.entry(index).or_default().iter_mut().zip(numbers).for_each(|(old, new)| *old = old.or(new));
        Source::fixed((file::CONSTANT, index))
    }
}
