//! Orders the instructions, pairs those of the two pipes, and finds registers for them.

use hlslc_base::{Diagnostic, Span};

use super::{ALPHA, Instruction, Outcome, Read};
use crate::d3d9::model::Model;
use crate::d3d9::opcodes::*;
use crate::d3d9::tokens::{Name, file};

/// How many registers the search may try before it gives up.
const PATIENCE: u32 = 20_000;

pub(super) struct Schedule {
    /// Positions in the code, each with whether it runs together with the one before.
    pub order: Vec<(usize, bool)>,
    /// By position in the code.
    pub registers: Vec<Name>,
}

fn needs(instruction: &Instruction) -> impl Iterator<Item = usize> {
    let read = |source: &super::Source| if let Read::Result(position) = source.read { Some(position) } else { None };
    instruction.sources.iter().filter_map(read).chain(instruction.under)
}

/// `results` must last to the end. Pairs save slots but need more registers, so fewer and fewer are tried.
pub(super) fn schedule(model: Model, code: &mut [Instruction], results: [usize; 2]) -> Outcome<Schedule> {
    let comparisons = code.iter().filter(|each| each.token == CMP && model.minor < 4);
    model.check_at(
        comparisons.clone().nth(3).map_or(Span::NONE, |each| each.span),
        comparisons.count() as u32,
        3,
        "cmp instructions",
    )?;
    let mut first = attempt(model, code, results, usize::MAX);
    for reach in [2, 1, 0] {
        first = first.or_else(|error| attempt(model, code, results, reach).map_err(|_| error));
    }
    if first.is_ok() || model.minor < 4 || code.iter().any(|each| each.phase == 0) {
        return first;
    }
    // What is too long for one phase may fit in two.
    (1..code.len())
        .find_map(|cut| split(code, results, cut).and_then(|()| attempt(model, code, results, usize::MAX).ok()))
        .map_or(first, Ok)
}

/// Moves the instructions before `cut` to the first phase, unless they read colour inputs or leave an alpha behind.
fn split(code: &mut [Instruction], results: [usize; 2], cut: usize) -> Option<()> {
    code.iter_mut().enumerate().for_each(|(position, each)| each.phase = (position >= cut).into());
    let reads_color = code[..cut]
        .iter()
        .flat_map(|each| &each.sources)
        .any(|each| matches!(each.read, Read::Fixed((file::INPUT, _))));
    let is_parted = code[cut..].iter().any(|each| each.token == NOP && needs(each).any(|load| load < cut));
    let mut kept = code[cut..].iter().flat_map(needs).chain(results).filter(|&position| position < cut);
    (!reads_color && !is_parted && kept.all(|position| code[position].mask != ALPHA)).then_some(())
}

fn attempt(model: Model, code: &[Instruction], results: [usize; 2], reach: usize) -> Outcome<Schedule> {
    let mut order = Vec::new();
    for phase in 0..2 {
        let (mut loads, mut rest): (Vec<usize>, Vec<usize>) = (0..code.len())
            .filter(|&position| code[position].phase == phase)
            .partition(|&position| code[position].is_load());
        loads.sort_by_key(|&position| (code[position].token != TEXKILL && model.minor == 4, code[position].pin));
        let count = loads.iter().filter(|&&position| code[position].token != NOP).count() as u32;
        model.check_at(
            loads.last().map_or(Span::NONE, |&last| code[last].span),
            count,
            model.samplers,
            "texture instructions",
        )?;
        order.extend(loads.into_iter().map(|position| (position, false)));
        let (mut slots, mut span) = (0, Span::NONE);
        while !rest.is_empty() {
            let first = rest.remove(0);
            let is_ready = |&other: &usize| needs(&code[other]).all(|need| need != first && !rest.contains(&need));
            let partner = rest
                .iter()
                .take(reach)
                .position(|other| is_ready(other) && can_pair(model, &code[first], &code[*other]));
            let mut pair: Vec<usize> = [first].into_iter().chain(partner.map(|index| rest.remove(index))).collect();
            pair.sort_by_key(|&position| code[position].mask == ALPHA);
            order.extend(pair.into_iter().zip([false, true]));
            span = if slots <= model.slots { code[first].span } else { span };
            slots += 1 + u32::from(code[first].token == CMP && model.minor < 4);
        }
        model.check_at(span, slots, model.slots, "arithmetic instruction slots")?;
    }
    let mut search = Search::new(model, code, &order, results);
    if !search.place(0) {
        let message = format!("the shader needs more registers than {} has, or needs two values in one", model.profile);
        return Err(Diagnostic::error(code[order[search.deepest].0].span, message));
    }
    Ok(Schedule { registers: search.registers, order })
}

fn can_pair(model: Model, a: &Instruction, b: &Instruction) -> bool {
    let is_alone = |each: &Instruction| each.token == CMP && model.minor < 4 || each.token == CND;
    (a.mask == ALPHA) != (b.mask == ALPHA) && !is_alone(a) && !is_alone(b)
}

struct Search<'a> {
    model: Model,
    code: &'a [Instruction],
    order: &'a [(usize, bool)],
    /// By position in the code: when it is written, and when it is last read.
    lifetimes: Vec<(usize, usize)>,
    registers: Vec<Name>,
    patience: u32,
    deepest: usize,
}

impl<'a> Search<'a> {
    fn new(model: Model, code: &'a [Instruction], order: &'a [(usize, bool)], results: [usize; 2]) -> Self {
        let (mut lifetimes, mut block) = (vec![(0, 0); code.len()], 0);
        for (index, &(position, _)) in order.iter().enumerate() {
            // The loads of a phase all write at once, and none may overwrite what another reads.
            let begins_block = index == 0
                || !code[order[index - 1].0].is_load()
                || code[order[index - 1].0].phase != code[position].phase;
            block = if code[position].is_load() && !begins_block { block } else { 2 * index };
            let (instruction, read) = (&code[position], block + usize::from(code[position].is_load()));
            needs(instruction)
                .filter(|_| instruction.token != NOP)
                .for_each(|need| lifetimes[need].1 = lifetimes[need].1.max(read));
            lifetimes[position] = (block + 1, block + 1);
        }
        results.into_iter().for_each(|result| lifetimes[result].1 = usize::MAX);
        Self { model, code, order, lifetimes, registers: vec![(0, 0); code.len()], patience: PATIENCE, deepest: 0 }
    }

    /// Finds registers for the instructions from `index` on.
    fn place(&mut self, index: usize) -> bool {
        let Some(&(position, _)) = self.order.get(index) else { return true };
        let (instruction, model) = (&self.code[position], self.model);
        self.deepest = self.deepest.max(index);
        let textures = (0..if model.minor < 4 { model.samplers } else { 0 }).map(|stage| (file::COORDINATE, stage));
        for name in (0..model.temporaries).map(|number| (file::TEMPORARY, number)).chain(textures) {
            let is_allowed = instruction.pin.is_none_or(|pin| pin == name)
                && instruction.under.is_none_or(|under| self.registers[under] == name);
            if is_allowed && self.patience > 0 && self.is_free(index, name) && self.keeps_to_ports(index) {
                (self.registers[position], self.patience) = (name, self.patience - 1);
                if self.place(index + 1) {
                    return true;
                }
            }
        }
        false
    }

    fn is_free(&self, index: usize, name: Name) -> bool {
        let position = self.order[index].0;
        let (own, (start, end)) = (&self.code[position], self.lifetimes[position]);
        // Later instructions that have no choice count too.
        let holders =
            self.order.iter().enumerate().filter(|&(other_index, &(other, _))| match other_index.cmp(&index) {
                std::cmp::Ordering::Less => self.registers[other] == name,
                std::cmp::Ordering::Equal => false,
                std::cmp::Ordering::Greater => self.code[other].pin == Some(name),
            });
        let rivals = holders
            .map(|(_, &(other, _))| other)
            .filter(|&other| self.code[other].mask != 0 && (self.code[other].mask == ALPHA) == (own.mask == ALPHA));
        let is_padding =
            |other: &Instruction| matches!(other.token, TEXM3X2PAD | TEXM3X3PAD | TEXKILL) && other.pin == Some(name);
        // Before model 1.4, `cmp` takes two steps, and cannot write to either half of a register that it reads.
        let overwrites = own.token == CMP
            && self.model.minor < 4
            && own.sources.iter().any(|source| source.name(&self.registers) == name);
        !overwrites
            && (own.is_load() || !self.code.iter().any(is_padding))
            && (own.mask == 0 || rivals.map(|other| self.lifetimes[other]).all(|(from, to)| to < start || end < from))
    }

    /// Of one file, an instruction reads two registers, or three where the model allows. A pair reads three.
    fn keeps_to_ports(&self, index: usize) -> bool {
        let (position, is_paired) = self.order[index];
        let names = |position: usize| self.code[position].sources.iter().map(|source| source.name(&self.registers));
        let most = |names: &mut dyn Iterator<Item = Name>, file: u8| {
            names.filter(|name| name.0 == file).collect::<std::collections::BTreeSet<_>>().len()
        };
        let pair = || names(position).chain(is_paired.then(|| names(self.order[index - 1].0)).into_iter().flatten());
        (self.model.minor > 1 || most(&mut names(position), file::COORDINATE) <= 2)
            && [file::TEMPORARY, file::CONSTANT, file::COORDINATE].into_iter().all(|file| most(&mut pair(), file) <= 3)
    }
}
