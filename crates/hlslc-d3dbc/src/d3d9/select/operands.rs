//! Emits one lane of an instruction, with sources that the profile can read together.

use smallvec::{SmallVec, smallvec};

use hlslc_interface::TypeId;
use hlslc_ir::{Flags, Value};

use super::Selector;
use crate::d3d9::opcodes::*;
use crate::d3d9::tokens::{PARTIAL, file, port};
use crate::vec4::{Lane, Modifiers, Opcode, Operand, Place, Register, Role, Usage};

/// A copy is used again for so many instructions. After that it is made anew, so as not to hold a register.
const COPY_REACH: usize = 96;

/// Sets a move apart from those that register allocation may try to save.
const LASTING: u32 = 1;

type Sources = SmallVec<[Lane; 4]>;

/// A lane times a number plus a number, of which either may be left out.
#[derive(Clone, Copy)]
pub(super) struct Line {
    pub base: Lane,
    scale: Option<f32>,
    offset: Option<f32>,
}

pub(super) fn number(lane: Lane) -> Option<f32> {
    if let Place::Immediate(bits) = lane.place { Some(f32::from_bits(bits)) } else { None }
}

/// Literals end up in constant registers.
pub(super) fn is_constant(lane: Lane) -> bool {
    port_of(lane.place) == Some(file::CONSTANT)
}

fn port_of(place: Place) -> Option<u8> {
    match place {
        Place::Temporary(_) => None,
        Place::Fixed(register, _) => Some(port(register.file)),
        Place::Immediate(_) => Some(file::CONSTANT),
    }
}

fn register_of(place: Place) -> Option<Register> {
    if let Place::Fixed(register, _) = place { Some(register) } else { None }
}

impl Line {
    fn of(token: u32, sources: &[Lane]) -> Option<Line> {
        let (base, first) = match (number(sources[0]), number(*sources.get(1)?)) {
            (None, Some(first)) => (sources[0], first),
            (Some(first), None) => (sources[1], first),
            _ => return None,
        };
        let (scale, offset) = match token {
            ADD => (None, Some(first)),
            MUL => (Some(first), None),
            MAD if sources[2] == base => (Some(first + 1.0), None),
            MAD => (Some(first), Some(number(sources[2])?)),
            _ => return None,
        };
        Some(Line { base, scale, offset })
    }

    /// `self` of what `inner` gives.
    fn after(self, inner: Line) -> Option<Line> {
        let factor = self.scale.unwrap_or(1.0) * if self.base.modifiers.negate { -1.0 } else { 1.0 };
        let (base, scale) = match (inner.scale, self.scale) {
            (None, None) => (if factor < 0.0 { inner.base.negated() } else { inner.base }, None),
            _ => (inner.base, Some(inner.scale.unwrap_or(1.0) * factor)),
        };
        let offset = inner.offset.map(|offset| offset * factor + self.offset.unwrap_or(0.0)).or(self.offset);
        let is_sound = scale.is_none_or(f32::is_normal) && offset.is_none_or(f32::is_finite);
        (is_sound && !self.base.modifiers.absolute).then_some(Line { base, scale, offset })
    }

    fn instruction(self) -> (u32, Sources) {
        match [self.scale, self.offset].map(|each| each.map(Lane::float)) {
            [Some(scale), Some(offset)] => (MAD, smallvec![self.base, scale, offset]),
            [Some(scale), None] => (MUL, smallvec![self.base, scale]),
            [None, offset] => (ADD, smallvec![self.base, offset.unwrap_or(Lane::float(0.0))]),
        }
    }
}

impl Selector<'_> {
    pub(super) fn emit(&mut self, token: u32, sources: &[Lane]) -> Lane {
        self.lanewise(token.into(), sources)
    }

    /// The instruction that gives `value` itself, and so may saturate it.
    pub(super) fn last(&mut self, value: Option<Value>, token: u32, sources: &[Lane]) -> Lane {
        let opcode = self.opcode(value, token);
        self.lanewise(opcode, sources)
    }

    fn opcode(&mut self, value: Option<Value>, token: u32) -> Opcode {
        let Some(value) = value else { return token.into() };
        let instruction = self.walk.function[value];
        let is_half = instruction.flags.contains(Flags::PARTIAL) && !self.is_precise && instruction.ty == TypeId::F32;
        // A choice may come from a branch, whatever the types in it.
        let extra = if is_half && self.model.is_pixel && token != CMP { PARTIAL } else { 0 };
        self.walk.with_saturation(value, Opcode { extra, ..token.into() })
    }

    /// Scaling and shifting by numbers takes one instruction, however often the source does it.
    fn lanewise(&mut self, mut opcode: Opcode, sources: &[Lane]) -> Lane {
        let (mut sources, mut line) =
            (Sources::from(sources), Line::of(opcode.token, sources).filter(|_| !self.is_precise));
        if let Some(joined) = line.and_then(|outer| outer.after(*self.lines.get(&outer.base.place)?)) {
            ((opcode.token, sources), line) = (joined.instruction(), Some(joined));
        }
        if let Some(Line { base, scale: Some(2.0), offset: None }) = line.filter(|line| is_constant(line.base)) {
            (opcode.token, sources) = (ADD, smallvec![base, base]);
        }
        let sources = self.readable(&sources);
        let result = self.walk.code.lanewise(opcode, None, &sources);
        self.lines.extend(line.filter(|_| !opcode.saturate).map(|line| (result.place, line)));
        result
    }

    /// An instruction that gives one result for all lanes, which is `value` itself if there is one.
    pub(super) fn single(
        &mut self,
        value: Option<Value>,
        token: u32,
        sources: impl IntoIterator<Item = Operand>,
    ) -> Lane {
        let (opcode, result) = (self.opcode(value, token), self.walk.code.results(1));
        let lane = result.places[0].into();
        self.walk.code.push(opcode, Role::Computes, [result].into_iter().chain(sources));
        lane
    }

    pub(super) fn scalar(&mut self, value: Option<Value>, token: u32, source: Lane) -> Lane {
        let source = self.readable(&[source])[0];
        self.single(value, token, [Operand::one(Usage::Scalar, source)])
    }

    /// One lane of an instruction whose lanes mean different things. As for a texel, a last operand says which.
    pub(super) fn part(&mut self, token: u32, source: Operand, lane: u8) -> Lane {
        self.single(None, token, [source, Operand::picked(Register::of(file::SAMPLER), [lane].into_iter())])
    }

    /// Where swizzles are few, a texel stays in its lanes. So one texel may become the vector, and others are moved there.
    pub(super) fn vector(&mut self, lanes: &[Lane]) -> Operand {
        let (mut lanes, mut host) = (Sources::from(lanes), None);
        let is_varied = lanes.windows(2).all(|pair| pair[0] != pair[1]);
        for (index, lane) in lanes.iter_mut().enumerate().filter(|_| self.model.is_basic_pixel() && is_varied) {
            if let Some(&(sample, position)) = self.texels.get(&lane.place)
                && (position != index || *host.get_or_insert(sample) != sample)
            {
                let copy = || self.walk.code.lanewise(Opcode { extra: LASTING, ..MOV.into() }, None, &[*lane]);
                *lane = *self.results.entry((MOV, *lane)).or_insert_with(copy);
            }
        }
        self.walk.code.vector(&lanes)
    }

    /// An instruction reads one register of each file other than the temporaries, and only model 3 has `_abs`.
    pub(super) fn readable(&mut self, sources: &[Lane]) -> Sources {
        let (mut sources, has_absolute) = (Sources::from(sources), self.model.major == 3);
        for source in sources.iter_mut().filter(|source| source.modifiers.absolute && !has_absolute) {
            *source = self.copied(*source);
        }
        for later in 1..sources.len() {
            for earlier in 0..later {
                if let Some(loser) = self.loser([sources[earlier], sources[later]]) {
                    let register = register_of(sources[[earlier, later][loser]].place);
                    for source in sources.iter_mut().filter(|source| register_of(source.place) == register) {
                        *source = self.copied(*source);
                    }
                }
            }
        }
        sources
    }

    /// Which of two sources must be copied, if they cannot be read together: the one that more instructions will want.
    pub(super) fn loser(&self, sources: [Lane; 2]) -> Option<usize> {
        let (ports, registers) = (sources.map(|each| port_of(each.place)), sources.map(|each| register_of(each.place)));
        let demand =
            registers.map(|register| register.map(|register| self.demands.get(&register).copied().unwrap_or(0)));
        (ports[0].is_some() && ports[0] == ports[1] && registers[0] != registers[1])
            .then(|| usize::from(demand[1] > demand[0]))
    }

    /// The same number in a temporary, without any modifier that the profile lacks.
    pub(super) fn copied(&mut self, lane: Lane) -> Lane {
        let (plain, now) = (Lane::from(lane.place), self.walk.code.len());
        let takes_absolute = lane.modifiers.absolute && self.model.major < 3;
        let known = self.copies.get(&(lane.place, takes_absolute)).filter(|known| now - known.1 < COPY_REACH);
        let place = known.map(|known| known.0).unwrap_or_else(|| {
            let (token, sources): (_, &[Lane]) = match (takes_absolute, self.model.major) {
                (false, _) => (MOV, &[plain]),
                (true, 1) => (MAX, &[plain, plain.negated()]),
                (true, _) => (ABS, &[plain]),
            };
            self.walk.code.lanewise(token.into(), None, sources).place
        });
        self.copies.insert((lane.place, takes_absolute), (place, now));
        Lane { place, modifiers: Modifiers { absolute: lane.modifiers.absolute && !takes_absolute, ..lane.modifiers } }
    }
}
