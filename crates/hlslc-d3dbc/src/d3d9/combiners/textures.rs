//! The texture instructions. Before model 1.4 each has a stage of its own, which fixes its coordinates, its sampler and
//! its register. From 1.4 on only the register and the sampler go together, and a second phase can read at computed
//! coordinates.

use hlslc_base::{HashMap, Span};
use hlslc_ir::{Function, Op, Value, sample_operand};
use smallvec::SmallVec;

use super::expressions::Expression::*;
use super::expressions::{Expressions, Id, Origin};
use super::forms::{Forms, SIGNED};
use super::{ALPHA, COLOR, Instruction, Lanes, Outcome, Read, Selector, Source};
use crate::d3d9::model::Model;
use crate::d3d9::opcodes::*;
use crate::d3d9::registers::users;
use crate::d3d9::tokens::{Name, file};

/// The source modifier that divides by the last lane.
pub(super) const DIVIDED: u32 = 10;

/// How a stage before model 1.4 reads its texture.
#[derive(Clone, Copy)]
pub(super) struct Addressing {
    token: u32,
    /// `None` if it needs no coordinates of its own, and so any stage will do.
    pub stage: Option<u32>,
    /// The instruction of the stages just before, and how many there are.
    padding: (u32, u32),
    /// The earlier sample that it starts from, with a modifier.
    base: Option<(Value, u32)>,
}

pub(super) fn coordinates(all: &mut Expressions, function: &Function, sample: Value) -> Lanes {
    let lanes = all.lanes(function, function.operands(sample)[sample_operand::COORDINATE]);
    [0, 1, 2].map(|lane| lanes.get(lane).copied())
}

/// The set of coordinates whose first lanes these are.
fn set_of(all: &Expressions, lanes: &[Id]) -> Option<u32> {
    let Lane(origin @ Origin::Input((file::COORDINATE, set)), 0) = all[*lanes.first()?] else { return None };
    lanes.iter().zip(0..).all(|(&id, lane)| all[id] == Lane(origin, lane)).then_some(set)
}

/// For a dot product of a set of coordinates with a texel: the set, the sample and its modifier.
fn row_of(forms: &Forms, id: Id) -> Option<(u32, (Value, u32))> {
    let Dot(a, b) = forms.all[id] else { return None };
    let (set, texel) = set_of(forms.all, &a).map(|set| (set, b)).or_else(|| Some((set_of(forms.all, &b)?, a)))?;
    let texel = texel.map(|lane| forms.modified(lane));
    let (Lane(origin @ Origin::Texel(sample), _), modifier @ (0 | SIGNED)) = (forms.all[texel[0].0], texel[0].1) else {
        return None;
    };
    texel
        .iter()
        .zip(0..)
        .all(|(each, lane)| (forms.all[each.0], each.1) == (Lane(origin, lane), modifier))
        .then_some((set, (sample, modifier)))
}

fn addressing(forms: &Forms, lanes: &[Id]) -> Option<Addressing> {
    let plain = Addressing { token: TEXLD, stage: None, padding: (NOP, 0), base: None };
    if let Some(set) = set_of(forms.all, lanes) {
        return Some(Addressing { stage: Some(set), ..plain });
    }
    if let Lane(origin @ Origin::Texel(sample), _) = forms.all[lanes[0]] {
        let picks = |picked: &[u8]| {
            lanes
                .iter()
                .map(|&id| forms.all[id])
                .eq(picked.iter().take(lanes.len().max(1)).map(|&lane| Lane(origin, lane)))
        };
        let kinds: [(&[u8], u32); 3] = [(&[3, 0], TEXREG2AR), (&[1, 2], TEXREG2GB), (&[0, 1, 2], TEXREG2RGB)];
        let token = kinds[..if forms.minor == 1 { 2 } else { 3 }].iter().find(|kind| picks(kind.0))?.1;
        return Some(Addressing { token, base: Some((sample, 0)), ..plain });
    }
    let (first, base) = row_of(forms, lanes[0])?;
    lanes.iter().zip(first..).all(|(&id, set)| row_of(forms, id) == Some((set, base))).then_some(())?;
    let (token, pad) = [(TEXDP3TEX, NOP), (TEXM3X2TEX, TEXM3X2PAD), (TEXM3X3TEX, TEXM3X3PAD)][lanes.len() - 1];
    let count = lanes.len() as u32 - 1;
    (count > 0 || forms.minor > 1).then_some(Addressing {
        token,
        stage: Some(first + count),
        padding: (pad, count),
        base: Some(base),
    })
}

/// How each sample is addressed before model 1.4. Those that could have any stage get the first that is left for them.
pub(super) fn plan(all: &mut Expressions, function: &Function, model: Model) -> Outcome<HashMap<Value, Addressing>> {
    let samples = users(function).into_iter().filter(|&each| function[each].op == Op::Sample);
    let (mut plans, mut order) = (HashMap::<Value, Addressing>::default(), Vec::new());
    for sample in samples {
        let (operands, span) = (function.operands(sample), function[sample].span);
        let is_projected = function[sample].immediate == 1 && model.minor == 4;
        let extras = [sample_operand::OFFSET, sample_operand::COMPARE, sample_operand::CLAMP, sample_operand::LEVEL];
        if extras[..4 - usize::from(is_projected)].iter().any(|&index| operands[index] != Value::ABSENT) {
            return Err(model.lacks(span, "such way to sample a texture"));
        }
        if model.minor < 4 {
            let lanes: SmallVec<[Id; 3]> = coordinates(all, function, sample).into_iter().flatten().collect();
            let what = "way to sample at these coordinates: they must be an input, lanes of a texel, or its dot products with inputs";
            plans.insert(
                sample,
                addressing(&Forms { all, minor: model.minor }, &lanes).ok_or_else(|| model.lacks(span, what))?,
            );
            order.push(sample);
        }
    }
    let mut taken = all.coordinate_sets();
    for sample in order {
        let after = plans[&sample].base.and_then(|(base, _)| plans[&base].stage).map_or(0, |stage| stage + 1);
        let free = (after..).find(|stage| !taken.contains(stage)).unwrap_or_default();
        taken.extend(plans.get_mut(&sample).map(|plan| *plan.stage.get_or_insert(free)));
    }
    Ok(plans)
}

impl Selector<'_> {
    /// The register that has the colour of `origin`, or else its alpha.
    pub(super) fn origin(&mut self, origin: Origin, is_alpha: bool) -> Outcome<Source> {
        let span = self.all.span_of(origin);
        let color = match origin {
            Origin::Uniform(load) => {
                let name =
                    self.registers.names.get(&load).ok_or_else(|| self.model.lacks(span, "such read of a buffer"))?;
                return Ok(Source::fixed(*name));
            }
            Origin::Input(name @ (file::INPUT, _)) if self.phase == 1 => return Ok(Source::fixed(name)),
            Origin::Input((file::INPUT, _)) => {
                return Err(self.model.lacks(span, "way to compute texture coordinates from a colour input"));
            }
            Origin::Input(_) if is_alpha => {
                return Err(self.model.lacks(span, "way to read the fourth lane of texture coordinates"));
            }
            _ if let Some(&known) = self.loads.get(&(origin, self.phase)) => known,
            Origin::Input(name) if self.model.minor == 4 => {
                self.push(Instruction::new(TEXCOORD, COLOR, &[Source::fixed(name)], span))
            }
            Origin::Input(name) => self.at_stage(TEXCOORD, name, &[], span)?,
            Origin::Texel(sample) if self.model.minor == 4 => self.sample(sample)?,
            Origin::Texel(sample) => self.sample_at_stage(sample)?,
        };
        self.loads.insert((origin, self.phase), color);
        let is_its_alpha = |each: &Instruction| each.token == NOP && each.sources[0] == Source::of(color);
        let alpha =
            Instruction { pin: self.code[color].pin, ..Instruction::new(NOP, ALPHA, &[Source::of(color)], span) };
        Ok(Source::of(if is_alpha {
            self.code.iter().position(is_its_alpha).unwrap_or_else(|| self.push(alpha))
        } else {
            color
        }))
    }

    fn at_stage(&mut self, token: u32, name: Name, sources: &[Source], span: Span) -> Outcome<usize> {
        self.model.check_at(span, name.1 + 1, self.model.samplers, "texture stages")?;
        if self.code.iter().any(|each| each.is_load() && each.pin == Some(name)) {
            let what = format!(
                "way to use stage {0} twice, for TEXCOORD{0} and for sampler s{0}, other than in one read",
                name.1
            );
            return Err(self.model.lacks(span, &what));
        }
        Ok(self.push(Instruction { pin: Some(name), ..Instruction::new(token, COLOR, sources, span) }))
    }

    fn sample_at_stage(&mut self, sample: Value) -> Outcome<usize> {
        let (plan, span, stage) = (self.plans[&sample], self.function[sample].span, self.registers.names[&sample].1);
        let needs_own = plan.base.is_none() || !matches!(plan.token, TEXREG2AR | TEXREG2GB | TEXREG2RGB);
        if let Some(set) = plan.stage.filter(|&set| needs_own && set != stage) {
            return Err(self
                .model
                .lacks(span, &format!("way to read sampler s{stage} with TEXCOORD{set}: their numbers must agree")));
        }
        let mut sources = SmallVec::<[Source; 1]>::new();
        if let Some((base, modifier)) = plan.base {
            if self.registers.names[&base].1 + plan.padding.1 >= stage {
                return Err(self.model.lacks(span, "way to sample with a texel from a later stage"));
            }
            sources.push(Source { modifier, ..self.origin(Origin::Texel(base), false)? });
        }
        for earlier in stage - plan.padding.1..stage {
            self.at_stage(plan.padding.0, (file::COORDINATE, earlier), &sources, span)?;
        }
        self.at_stage(plan.token, (file::COORDINATE, stage), &sources, span)
    }

    fn sample(&mut self, sample: Value) -> Outcome<usize> {
        let (span, register) = (self.function[sample].span, (file::TEMPORARY, self.registers.names[&sample].1));
        let lanes = coordinates(&mut self.all, self.function, sample);
        let source = match self.function.operands(sample)[sample_operand::LEVEL].present() {
            None => self.coordinates(lanes, span)?,
            Some(divisor) => {
                match (self.origin_of([lanes[0], lanes[1], None]), self.all.lanes(self.function, divisor)[0]) {
                    (Some(origin @ Origin::Input(name @ (file::COORDINATE, _))), divisor)
                        if self.all[divisor] == Lane(origin, 3) && self.registers.shapes[&register.1] < 2 =>
                    {
                        Source { modifier: DIVIDED, ..Source::fixed(name) }
                    }
                    _ => {
                        return Err(self
                            .model
                            .lacks(span, "way to project other coordinates than those of an input, for a 2D texture"));
                    }
                }
            }
        };
        if self.code.iter().any(|each| each.token == TEXLD && each.phase == self.phase && each.pin == Some(register)) {
            return Err(self.model.lacks(span, "way to read one sampler twice in a phase"));
        }
        Ok(self.push(Instruction { pin: Some(register), ..Instruction::new(TEXLD, COLOR, &[source], span) }))
    }

    /// An input as it is, or else what the first phase computes.
    fn coordinates(&mut self, lanes: Lanes, span: Span) -> Outcome<Source> {
        if let Some(Origin::Input(name @ (file::COORDINATE, _))) = self.origin_of(lanes) {
            return Ok(Source::fixed(name));
        }
        self.model.check_at(span, 2 - u32::from(self.phase), 1, "levels of dependent texture reads")?;
        // The first phase cannot use what the second has computed, and alpha does not outlast it.
        let held: Vec<Lanes> = self.code.iter_mut().map(|each| std::mem::take(&mut each.holds)).collect();
        self.phase = 0;
        let source = self.plain_color(lanes, span);
        self.phase = 1;
        self.code
            .iter_mut()
            .zip(held.into_iter().chain(std::iter::repeat([None; 3])))
            .for_each(|(each, held)| each.holds = held);
        source
    }

    /// `texkill` tests three lanes, which before model 1.4 must be those of an input.
    pub(super) fn discard(&mut self, discard: Value) -> Outcome {
        let (span, mut tested) = (self.function[discard].span, Vec::new());
        let mut rest = Some(self.all.lanes(self.function, self.function.operands(discard)[0])[0]);
        while let Some(condition) = rest.take() {
            match self.all[condition] {
                Choice(lane, others, one) if self.all.value(one) == Some(1.0) => {
                    tested.push(lane);
                    rest = Some(others).filter(|&others| self.all.value(others) != Some(0.0));
                }
                _ => tested.push(self.all.line(condition, -1.0, 0.0)),
            }
        }
        tested.sort_by_key(|&id| if let Lane(_, lane) = self.all[id] { lane } else { 0 });
        for lanes in tested.chunks(3) {
            match set_of(&self.all, lanes).filter(|_| lanes.len() == 3) {
                Some(set) if self.model.minor < 4 => _ = self.at_stage(TEXKILL, (file::COORDINATE, set), &[], span)?,
                None if self.model.minor < 4 => {
                    return Err(self.model.lacks(span, "way to discard, other than by three texture coordinates"));
                }
                _ => {
                    let source =
                        self.coordinates([0, 1, 2].map(|lane| Some(lanes[lane.min(lanes.len() - 1)])), span)?;
                    self.push(Instruction::new(TEXKILL, 0, &[source], span));
                }
            }
        }
        Ok(())
    }
}

impl Instruction {
    /// Whether it reads coordinates that an earlier phase must have computed.
    pub(super) fn is_dependent(&self) -> bool {
        self.token != NOP && self.is_load() && self.sources.iter().any(|source| matches!(source.read, Read::Result(_)))
    }
}
