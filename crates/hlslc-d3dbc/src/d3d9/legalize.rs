//! Splits the instructions that a profile cannot take as they are, with spare registers for what passes between them.

use hlslc_base::Span;
use smallvec::SmallVec;

use super::literals::{Literal, Literals};
use super::model::Model;
use super::opcodes::*;
use super::select::AS_NUMBER;
use super::tokens::{IDENTITY, Name, Source, Step, Target, file, lanes};
use crate::vec4::{Finished, FinishedOperand, Location, Modifiers, Program, Usage};

/// All that `ps_2_0` and `ps_2_b` have.
const BASIC_SWIZZLES: [[u8; 4]; 8] =
    [IDENTITY, [0; 4], [1; 4], [2; 4], [3; 4], [1, 2, 0, 3], [2, 0, 1, 3], [3, 2, 1, 0]];

/// The terms of the series that model 2's `sincos` must be given.
const SINCOS_TERMS: [[f32; 4]; 2] = [
    [-1.0 / (5040.0 * 128.0), -1.0 / (720.0 * 64.0), 1.0 / (24.0 * 16.0), 1.0 / (120.0 * 32.0)],
    [-1.0 / 48.0, -1.0 / 8.0, 1.0, 0.5],
];

pub(super) fn legalize(model: Model, program: &Program, literals: &mut Literals) -> Vec<Step> {
    let mut legalizer =
        Legalizer { model, literals, steps: Vec::new(), busy: 0, addresses: [None; 4], next_address: 0 };
    let (instructions, staged) = stage_outputs(model, program);
    let needed = needed_registers(&instructions, &staged);
    for (instruction, busy) in instructions.iter().zip(needed) {
        legalizer.busy = busy;
        legalizer.instruction(instruction);
    }
    for (output, temporary) in staged {
        let (mask, swizzle) = if output.0 == file::DEPTH { (1, [0; 4]) } else { (15, IDENTITY) };
        let source = Source { swizzle, ..Source::new((file::TEMPORARY, temporary), mask) };
        legalizer.steps.push(Step::new(MOV, Target { register: output, mask }, &[source]));
    }
    legalizer.steps
}

/// A set of temporary registers. Those past the last bit are far beyond every limit, and need no care.
type Registers = u64;

fn only(index: u32) -> Registers {
    1u64.checked_shl(index).unwrap_or(0)
}

fn temporaries(operand: &FinishedOperand) -> Registers {
    match operand.location {
        Location::Temporary(index) | Location::Fixed(_, [Some((index, _)), ..]) => only(index),
        _ => 0,
    }
}

/// A pixel shader of model 2 can only write an output with one plain `mov`, so it is put together in a temporary.
fn stage_outputs(model: Model, program: &Program) -> (Vec<Finished>, Vec<(Name, u32)>) {
    let (mut instructions, mut staged) = (program.instructions.clone(), Vec::<(Name, u32)>::new());
    for position in 0..if model.is_pixel_2() { instructions.len() } else { 0 } {
        let Some(written) = instructions[position].operands.first().filter(|each| each.usage == Usage::Written) else {
            continue;
        };
        let Location::Fixed(register, _) = written.location else { continue };
        let output = (register.file, register.index().offset);
        let (opcode, source) = (instructions[position].opcode, instructions[position].operands[1]);
        let is_plain = opcode == MOV.into() && source.modifiers == Modifiers::default();
        let is_straight = match source.location {
            Location::Immediate(_) => false,
            _ => written.mask == 15 && source.swizzle == IDENTITY,
        };
        if is_plain && (is_straight || output.0 == file::DEPTH) {
            continue;
        }
        let temporary = staged.iter().find(|each| each.0 == output).map(|each| each.1).unwrap_or_else(|| {
            let later = instructions[position + 1..].iter().flat_map(|instruction| &instruction.operands);
            let busy =
                later.map(temporaries).chain(staged.iter().map(|each| only(each.1))).fold(0, |all, one| all | one);
            staged.push((output, busy.trailing_ones()));
            busy.trailing_ones()
        });
        instructions[position].operands[0].location = Location::Temporary(temporary);
    }
    (instructions, staged)
}

/// For each instruction, the registers that it names or that must keep their values across it.
fn needed_registers(instructions: &[Finished], staged: &[(Name, u32)]) -> Vec<Registers> {
    let named = |instruction: &Finished| instruction.operands.iter().map(temporaries).fold(0, |all, one| all | one);
    if instructions.iter().any(|instruction| matches!(instruction.opcode.token & 0xffff, REP | IF | IFC)) {
        return vec![instructions.iter().map(named).fold(0, |all, one| all | one); instructions.len()];
    }
    let mut live = [0; 4];
    for &(output, temporary) in staged {
        live[..if output.0 == file::DEPTH { 1 } else { 4 }].iter_mut().for_each(|lane| *lane |= only(temporary));
    }
    let mut needed = vec![0; instructions.len()];
    for (instruction, needed) in instructions.iter().zip(&mut needed).rev() {
        *needed = live.iter().fold(named(instruction), |all, lane| all | lane);
        for operand in &instruction.operands {
            let registers = temporaries(operand);
            match (operand.usage, operand.location) {
                (Usage::Written, _) => lanes(operand.mask).for_each(|lane| live[lane] &= !registers),
                (_, Location::Fixed(_, [Some((_, lane)), ..])) => live[usize::from(lane)] |= registers,
                _ => lanes(operand.lanes_read()).for_each(|lane| live[lane] |= registers),
            }
        }
    }
    needed
}

struct Legalizer<'a> {
    model: Model,
    literals: &'a mut Literals,
    steps: Vec<Step>,
    busy: Registers,
    /// The temporary and the lane that each lane of the address register holds.
    addresses: [Option<(u32, u8)>; 4],
    next_address: usize,
}

impl Legalizer<'_> {
    fn instruction(&mut self, instruction: &Finished) {
        let literal = |operand: &FinishedOperand| match operand.location {
            Location::Immediate(values) => Some((values, operand.mask)),
            _ => None,
        };
        let literals: SmallVec<[Literal; 3]> = instruction.operands.iter().filter_map(literal).collect();
        let gathered = if literals.is_empty() { None } else { self.literals.gather(&literals) };
        let (token, saturate) = (instruction.opcode.token, instruction.opcode.saturate);
        let mut step = Step { token, saturate, target: None, sources: SmallVec::new(), span: Span::NONE };
        for operand in &instruction.operands {
            let (register, address) = match operand.location {
                Location::Temporary(index) => ((file::TEMPORARY, index), None),
                Location::Fixed(register, address) => ((register.file, register.index().offset), address[0]),
                Location::Immediate(_) => Default::default(),
            };
            let source = match (operand.usage, literal(operand)) {
                (Usage::Written, _) => {
                    step.target = Some(Target { register, mask: operand.mask });
                    continue;
                }
                (Usage::Object, _) => Source::new(register, 0),
                (_, Some(literal)) => self.literals.source(literal, gathered),
                _ => Source {
                    register,
                    swizzle: operand.swizzle,
                    positions: operand.mask,
                    modifiers: operand.modifiers,
                    relative: address.map(|address| self.address(address, &mut step.sources)),
                },
            };
            let source = self.readable(source, &step.sources);
            step.sources.push(source);
        }
        self.step(step);
    }

    /// The lane of the address register that holds a lane of a temporary. `earlier` may be using another.
    fn address(&mut self, wanted @ (index, lane): (u32, u8), earlier: &mut [Source]) -> u8 {
        if let Some(known) = self.addresses.iter().position(|&held| held == Some(wanted)) {
            return known as u8;
        }
        let (token, slot) = if self.model.major == 1 { (MOV, 0) } else { (MOVA, self.next_address % 4) };
        self.next_address += 1;
        for source in earlier.iter_mut().filter(|source| source.relative == Some(slot as u8)) {
            *source = self.copied(*source);
        }
        let source = Source { swizzle: [lane; 4], ..Source::new((file::TEMPORARY, index), 1 << slot) };
        self.push(Step::new(token, Target { register: (file::ADDRESS, 0), mask: 1 << slot }, &[source]));
        self.addresses[slot] = Some(wanted);
        slot as u8
    }

    /// An instruction reads only one register of each file other than the temporaries, and `earlier` has chosen them.
    fn readable(&mut self, source: Source, earlier: &[Source]) -> Source {
        let rivals = earlier.iter().filter(|other| other.register.0 == source.register.0);
        let is_other = |other: &Source| (other.register, other.relative) != (source.register, source.relative);
        let clashes = source.register.0 != file::TEMPORARY && (rivals.clone().any(is_other) || rivals.count() > 1);
        if clashes || self.lacks_absolute(source) { self.copied(source) } else { source }
    }

    fn lacks_absolute(&self, source: Source) -> bool {
        source.modifiers.absolute && self.model.major < 3
    }

    /// The same values in a temporary, in the same lanes.
    fn copied(&mut self, source: Source) -> Source {
        let lacks_absolute = self.lacks_absolute(source);
        let target = Target { register: self.spare(), mask: source.lanes_read() };
        let whole = Source { relative: source.relative, ..Source::new(source.register, target.mask) };
        let negated = Source { modifiers: Modifiers { absolute: false, negate: true }, ..whole };
        self.push(match (lacks_absolute, self.model.major) {
            (false, _) => Step::new(MOV, target, &[whole]),
            (true, 1) => Step::new(MAX, target, &[whole, negated]),
            (true, _) => Step::new(ABS, target, &[whole]),
        });
        let modifiers = Modifiers { absolute: source.modifiers.absolute && !lacks_absolute, ..source.modifiers };
        Source { register: target.register, relative: None, modifiers, ..source }
    }

    fn spare(&mut self) -> Name {
        let index = self.busy.trailing_ones();
        self.busy |= only(index);
        (file::TEMPORARY, index)
    }

    fn step(&mut self, mut step: Step) {
        match step.opcode() {
            TEXKILL => {
                step.sources[0] = self.straight(Source { positions: 15, ..step.sources[0] });
                self.push(step);
            }
            TEXLD | TEXLDD | TEXLDL => self.sample(step),
            SINCOS => self.sine(step),
            AS_NUMBER => self.count(step),
            FRC if self.model.major == 1 => self.fraction(&step),
            DP3 | DP4 if self.model.is_basic_pixel() => {
                for index in 0..2 {
                    let source = step.sources[index];
                    step.sources[index] =
                        with_basic_swizzle(source, source.positions).unwrap_or_else(|| self.straight(source));
                }
                self.push(step);
            }
            RCP | RSQ | EXP | LOG => self.push(step),
            _ => self.lanewise(step),
        }
    }

    /// The same values in a temporary, with no swizzle or modifier.
    fn straight(&mut self, source: Source) -> Source {
        let target = Target { register: self.spare(), mask: source.positions };
        self.lanewise(Step::new(MOV, target, &[source]));
        Source::new(target.register, source.positions)
    }

    /// The sampler's swizzle says where the lanes of the texel go.
    fn sample(&mut self, mut step: Step) {
        let (texel, is_old) = (step.sources[1], self.model.major < 3);
        for source in step.sources.iter_mut().filter(|source| source.register.0 != file::SAMPLER) {
            let is_straight = source.agrees(IDENTITY, source.positions);
            let is_legal = match source.register.0 {
                file::TEMPORARY => is_straight || !is_old,
                file::CONSTANT | file::PIXEL => false,
                file::INPUT => !is_old,
                _ => is_straight,
            };
            if !is_legal || source.modifiers != Modifiers::default() {
                *source = self.straight(*source);
            } else if is_straight {
                source.swizzle = IDENTITY;
            }
        }
        if !is_old || texel.swizzle == IDENTITY {
            return self.push(step);
        }
        step.sources[1].swizzle = IDENTITY;
        self.through_spare(step, 15, texel.swizzle);
    }

    /// `sincos` gives the cosine in `x` and the sine in `y`. The token's control bits say which one is wanted.
    fn sine(&mut self, mut step: Step) {
        let lane = (step.token >> 16) as u8;
        step.token = SINCOS;
        if self.model.major < 3 {
            if step.sources[0].register.0 == file::CONSTANT {
                step.sources[0] = Source { swizzle: [0; 4], ..self.straight(step.sources[0]) };
            }
            step.sources.extend(SINCOS_TERMS.map(|terms| self.literals.whole(terms)));
        }
        self.through_spare(step, 1 << lane, [lane; 4]);
    }

    /// Only `if` and `rep` can read these registers, so this counts how often one of them runs.
    fn count(&mut self, mut step: Step) {
        let (begin, end) = if step.sources[0].register.0 == file::BOOLEAN { (IF, ENDIF) } else { (REP, ENDREP) };
        let [zero, one] = [0f32, 1.0].map(|number| self.literals.source(([number.to_bits(); 4], 1), None));
        let total = Source { swizzle: [0; 4], ..Source::new(self.spare(), 1) };
        let target = Target { register: total.register, mask: 1 };
        self.push(Step::new(MOV, target, &[zero]));
        self.push(Step { token: begin, target: None, ..step.clone() });
        self.push(Step::new(ADD, target, &[total, one]));
        self.push(Step { token: end, target: None, saturate: false, sources: SmallVec::new(), span: step.span });
        (step.token, step.sources[0]) = (MOV, total);
        self.push(step);
    }

    /// Has `step` write `mask` of a spare register, from which its own target then takes its lanes by `swizzle`.
    fn through_spare(&mut self, mut step: Step, mask: u8, swizzle: [u8; 4]) {
        let spare = self.spare();
        let Some(target) = step.target.replace(Target { register: spare, mask }) else { return };
        self.push(step);
        self.lanewise(Step::new(MOV, target, &[Source { swizzle, ..Source::new(spare, target.mask) }]));
    }

    /// Model 1 has it only as the `y` of `expp`.
    fn fraction(&mut self, step: &Step) {
        let (Some(target), source) = (step.target, step.sources[0]) else { return };
        let (part, all) = (self.spare(), self.spare());
        let is_lone = target.mask.count_ones() == 1;
        for lane in lanes(target.mask) {
            let source = Source { swizzle: [source.swizzle[lane]; 4], positions: 1, ..source };
            self.push(Step::new(EXPP, Target { register: part, mask: 2 }, &[source]));
            let fraction = Source { swizzle: [1; 4], ..Source::new(part, 1 << lane) };
            let register = if is_lone { target.register } else { all };
            self.push(Step::new(MOV, Target { register, mask: 1 << lane }, &[fraction]));
        }
        if !is_lone {
            self.push(Step::new(MOV, target, &[Source::new(all, target.mask)]));
        }
    }

    /// Takes as many lanes at a time as the profile's swizzles allow.
    fn lanewise(&mut self, step: Step) {
        let Some(target) = step.target.filter(|_| self.model.is_basic_pixel()) else { return self.push(step) };
        let part = |mask: u8| {
            let sources = step.sources.iter().map(|&source| with_basic_swizzle(source, mask)).collect::<Option<_>>()?;
            Some(Step { target: Some(Target { mask, ..target }), sources, ..step })
        };
        let (mut parts, mut left, mut is_clobbered) = (SmallVec::<[Step; 4]>::new(), target.mask, false);
        while left != 0 {
            let subsets = (1..16u8).filter(|subset| subset & !left == 0);
            let widest = subsets.filter(|&subset| part(subset).is_some()).max_by_key(|subset| subset.count_ones());
            let mask = widest.expect("one lane can always be read");
            parts.extend(part(mask));
            let reads = parts.last().into_iter().flat_map(|part| &part.sources);
            let own = reads.filter(|source| source.register == target.register);
            is_clobbered |= own.fold(0, |read, source| read | source.lanes_read()) & target.mask & !left != 0;
            left &= !mask;
        }
        let register = if is_clobbered { self.spare() } else { target.register };
        for part in parts {
            self.push(Step { target: part.target.map(|target| Target { register, ..target }), ..part });
        }
        if is_clobbered {
            self.push(Step::new(MOV, target, &[Source::new(register, target.mask)]));
        }
    }

    fn push(&mut self, step: Step) {
        let overwrites = |(index, lane): (u32, u8)| {
            step.target
                .is_some_and(|target| target.register == (file::TEMPORARY, index) && target.mask >> lane & 1 != 0)
        };
        for held in &mut self.addresses {
            held.take_if(|&mut held| step.is_flow() || overwrites(held));
        }
        self.steps.push(step);
    }
}

fn with_basic_swizzle(source: Source, positions: u8) -> Option<Source> {
    let swizzle = BASIC_SWIZZLES.into_iter().find(|&swizzle| source.agrees(swizzle, positions))?;
    Some(Source { swizzle, positions, ..source })
}
