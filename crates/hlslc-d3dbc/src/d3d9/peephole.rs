//! Takes out the moves that making instructions legal has left, where the instructions around them can do without.

use smallvec::SmallVec;

use super::legalize::with_basic_swizzle;
use super::model::Model;
use super::opcodes::*;
use super::tokens::{Name, Source, Step, Target, file, lanes};
use crate::vec4::Modifiers;

/// How far ahead the readers of a result are looked for.
const WINDOW: usize = 48;

/// Four bits for each temporary register.
type Lanes = u128;

fn lanes_of(register: Name, mask: u8) -> Lanes {
    if register.0 == file::TEMPORARY { Lanes::from(mask) << (4 * register.1) } else { 0 }
}

fn read_by(source: &Source) -> Lanes {
    lanes_of(source.register, source.lanes_read())
}

fn reads(step: &Step) -> Lanes {
    step.sources.iter().fold(0, |all, source| all | read_by(source))
}

fn writes(step: &Step) -> Lanes {
    step.target.map_or(0, |target| lanes_of(target.register, target.mask))
}

fn is_lanewise(opcode: u32) -> bool {
    matches!(opcode, MOV | MOVA | ADD | MUL | MAD | MIN | MAX | SLT | SGE | CMP | FRC | ABS | LRP)
}

/// It gives one result, to whichever lanes it writes.
fn is_uniform(opcode: u32) -> bool {
    matches!(opcode, DP3 | DP4 | RCP | RSQ | EXP | LOG)
}

pub(super) fn remove_moves(model: Model, steps: &mut Vec<Step>) {
    let mut targets = steps.iter().filter_map(|step| step.target);
    if targets.any(|target| target.register.0 == file::TEMPORARY && 4 * target.register.1 >= Lanes::BITS) {
        return;
    }
    let live = liveness(steps);
    let mut pass = Pass { model, steps, live };
    for position in 0..pass.steps.len() {
        while writes(&pass.steps[position]) != 0
            && let Some(readers) = pass.readers(position)
            && pass.retarget(position, &readers).or_else(|| pass.forward(position, &readers)).is_some()
        {}
    }
    steps.retain(|step| step.token != NOP);
    // That may have emptied an `else`.
    steps.dedup_by(|later, earlier| {
        let is_empty = (earlier.token, later.token) == (ELSE, ENDIF);
        earlier.token = if is_empty { ENDIF } else { earlier.token };
        is_empty
    });
}

/// What is needed before each step. Wherever control can jump, that is all which any straight run begins by needing.
fn liveness(steps: &[Step]) -> Vec<Lanes> {
    let before = |live: Lanes, step: &Step| live & !writes(step) | reads(step);
    let runs = steps.split_inclusive(Step::is_flow).skip(1);
    let shared = runs.fold(0, |all, run| all | run.iter().rev().fold(0, before));
    let mut live = vec![0; steps.len() + 1];
    for (position, step) in steps.iter().enumerate().rev() {
        live[position] = before(if step.is_flow() { shared } else { live[position + 1] }, step);
    }
    live
}

struct Pass<'a> {
    model: Model,
    steps: &'a mut [Step],
    /// Only read beyond all that has been changed.
    live: Vec<Lanes>,
}

/// A step, and one of its sources.
type Readers = SmallVec<[(usize, usize); 4]>;

impl Pass<'_> {
    /// All that read what a step writes, each with the lanes of the source that do. `None` if some may be far away.
    fn readers(&self, writer: usize) -> Option<Readers> {
        let (mut left, mut readers) = (writes(&self.steps[writer]), Readers::new());
        for position in writer + 1..self.steps.len() {
            let step = &self.steps[position];
            if left == 0 || step.is_flow() || position == writer + WINDOW {
                return (left & self.live[position] == 0).then_some(readers);
            }
            let sources = step.sources.iter().enumerate().filter(|(_, source)| read_by(source) & left != 0);
            for (index, source) in sources {
                // A lane that has been written again would be taken for the writer's.
                (read_by(source) & writes(&self.steps[writer]) & !left == 0).then_some(())?;
                readers.push((position, index));
            }
            left &= !writes(step);
        }
        Some(readers)
    }

    /// Lets a step write where its only reader would move the result.
    fn retarget(&mut self, writer: usize, readers: &Readers) -> Option<()> {
        let [(reader, _)] = readers[..] else { return None };
        let (step, copy) = (&self.steps[writer], &self.steps[reader]);
        let (from, to, source) = (step.target?, copy.target?, copy.sources[0]);
        let is_plain = copy.token == MOV && source.modifiers == Modifiers::default();
        (is_plain && to.register.0 == file::TEMPORARY && (is_lanewise(step.token) || is_uniform(step.token)))
            .then_some(())?;
        let taken = lanes(to.mask).filter(|&lane| from.mask >> source.swizzle[lane] & 1 != 0);
        let target = Target { register: to.register, mask: taken.fold(0, |mask, lane| mask | 1 << lane) };
        let rest = Source { positions: to.mask & !target.mask, ..source };
        let between =
            self.steps[writer + 1..reader].iter().fold(read_by(&rest), |all, each| all | reads(each) | writes(each));
        (between & lanes_of(target.register, target.mask) == 0).then_some(())?;

        let mut new = Step { target: Some(target), saturate: step.saturate || copy.saturate, ..step.clone() };
        for own in new.sources.iter_mut().filter(|_| is_lanewise(step.token)) {
            (own.swizzle, own.positions) = (source.swizzle.map(|lane| own.swizzle[usize::from(lane)]), target.mask);
        }
        self.steps[writer] = self.legal(new)?;
        let copy = &mut self.steps[reader];
        (copy.target, copy.sources[0]) = (Some(Target { mask: rest.positions, ..to }), rest);
        copy.token = if rest.positions == 0 { NOP } else { MOV };
        Some(())
    }

    /// Lets the readers of a move read its source.
    fn forward(&mut self, writer: usize, readers: &Readers) -> Option<()> {
        let copy = Some(&self.steps[writer]).filter(|step| step.token == MOV && !step.saturate)?;
        let (origin, mut changed) = (copy.sources[0], SmallVec::<[(usize, Step); 4]>::new());
        let last = readers.last().filter(|_| origin.relative.is_none())?.0;
        (self.steps[writer + 1..last].iter().all(|step| writes(step) & read_by(&origin) == 0)).then_some(())?;
        for &(position, index) in readers {
            if changed.last().is_none_or(|(at, _)| *at != position) {
                changed.push((position, self.steps[position].clone()));
            }
            let step = &mut changed.last_mut()?.1;
            let old = step.sources[index];
            (read_by(&old) & !writes(copy) == 0).then_some(())?;
            let negate = old.modifiers.negate ^ (origin.modifiers.negate && !old.modifiers.absolute);
            let modifiers = Modifiers { absolute: old.modifiers.absolute || origin.modifiers.absolute, negate };
            let swizzle = old.swizzle.map(|lane| origin.swizzle[usize::from(lane)]);
            step.sources[index] = Source { swizzle, modifiers, positions: old.positions, ..origin };
        }
        let changed: SmallVec<[_; 4]> =
            changed.into_iter().map(|(at, step)| Some((at, self.legal(step)?))).collect::<Option<_>>()?;
        changed.into_iter().for_each(|(position, step)| self.steps[position] = step);
        self.steps[writer] = Step { token: NOP, target: None, sources: SmallVec::new(), ..self.steps[writer] };
        Some(())
    }

    /// With swizzles that the profile has, if it can take the step at all.
    fn legal(&self, mut step: Step) -> Option<Step> {
        let target = step.target.filter(|_| is_lanewise(step.token) || is_uniform(step.token))?;
        let is_output = self.model.is_pixel_2() && target.register.0 != file::TEMPORARY;
        (!is_output && !step.overwrites_source()).then_some(())?;
        for index in 0..step.sources.len() {
            let source = step.sources[index];
            (!source.clashes_with(&step.sources[..index]) && source.register.0 != file::PIXEL).then_some(())?;
            if self.model.is_basic_pixel() {
                step.sources[index] = with_basic_swizzle(source, source.positions)?;
            }
        }
        Some(step)
    }
}
