//! Splits the instructions that a profile cannot take as they are, with spare registers for what passes between them.

use hlslc_base::Span;
use smallvec::SmallVec;

use super::literals::{Literal, Literals};
use super::model::Model;
use super::opcodes::*;
use super::select::{AS_NUMBER, OUTPUT};
use super::tokens::{IDENTITY, Name, PARTIAL, Source, Step, Target, file, lanes};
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
        Legalizer { model, literals, steps: Vec::new(), busy: 0, span: Span::NONE, addresses: Addresses::default() };
    let instructions = pad_inputs(model, &program.instructions);
    for (instruction, busy) in instructions.iter().zip(needed_registers(&instructions)) {
        (legalizer.busy, legalizer.span) = (busy, instruction.span);
        legalizer.instruction(instruction);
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

/// A vertex's position with a 1 after it takes two moves, or one `mad` by ones and zeros.
fn pad_inputs(model: Model, instructions: &[Finished]) -> Vec<Finished> {
    let mut all = Vec::<Finished>::with_capacity(instructions.len());
    for next in instructions {
        let padded = |[input, literal]: [&Finished; 2]| {
            let ([target, source], [other, numbers]) = (*input.operands.as_array()?, *literal.operands.as_array()?);
            let (Location::Fixed(register, _), Location::Immediate(values)) = (source.location, numbers.location)
            else {
                return None;
            };
            let are_moves = [input, literal].iter().all(|each| each.opcode == MOV.into());
            (are_moves
                && register.file == file::INPUT
                && target.location == other.location
                && target.mask & other.mask == 0)
                .then_some(())?;
            let (mask, is_input) = (target.mask | other.mask, |lane: usize| target.mask >> lane & 1 != 0);
            let spare = source.swizzle[target.mask.trailing_zeros() as usize];
            let swizzle = std::array::from_fn(|lane| if is_input(lane) { source.swizzle[lane] } else { spare });
            let factors = std::array::from_fn(|lane| f32::from(is_input(lane)).to_bits());
            let terms = std::array::from_fn(|lane| if is_input(lane) { 0 } else { values[lane] });
            let [factors, terms] = [factors, terms].map(|values| FinishedOperand {
                location: Location::Immediate(values),
                mask,
                ..numbers
            });
            let operands =
                [FinishedOperand { mask, ..target }, FinishedOperand { mask, swizzle, ..source }, factors, terms];
            Some(Finished { opcode: MAD.into(), span: input.span, operands: operands.into() })
        };
        match all
            .last()
            .filter(|_| !model.is_pixel)
            .and_then(|last| padded([last, next]).or_else(|| padded([next, last])))
        {
            Some(both) => *all.last_mut().expect("it is one of the two") = both,
            None => all.push(next.clone()),
        }
    }
    all
}

/// For each instruction, the registers that it names or that must keep their values across it. Wherever control can
/// jump, that is all which any straight run begins by needing.
fn needed_registers(instructions: &[Finished]) -> Vec<Registers> {
    let before = |mut live: [Registers; 4], instruction: &Finished| {
        for operand in &instruction.operands {
            let registers = temporaries(operand);
            match (operand.usage, operand.location) {
                (Usage::Written, _) => lanes(operand.mask).for_each(|lane| live[lane] &= !registers),
                (_, Location::Fixed(_, [Some((_, lane)), ..])) => live[usize::from(lane)] |= registers,
                _ => lanes(operand.lanes_read()).for_each(|lane| live[lane] |= registers),
            }
        }
        live
    };
    let jumps = |instruction: &Finished| is_flow(instruction.opcode.token & 0xffff);
    let starts = instructions.split_inclusive(jumps).skip(1).map(|run| run.iter().rev().fold([0; 4], before));
    let shared = starts.fold([0; 4], |all: [Registers; 4], one| std::array::from_fn(|lane| all[lane] | one[lane]));
    let (mut live, mut needed) = ([0; 4], vec![0; instructions.len()]);
    for (instruction, needed) in instructions.iter().zip(&mut needed).rev() {
        live = if jumps(instruction) { shared } else { live };
        *needed = instruction.operands.iter().map(temporaries).chain(live).fold(0, |all, one| all | one);
        live = before(live, instruction);
    }
    needed
}

#[derive(Default)]
struct Addresses {
    /// The temporary and the lane that each lane of the address register holds.
    held: [Option<(u32, u8)>; 4],
    /// For each lane, the position of the last step that needs it.
    needed_until: [usize; 4],
    /// The position of the last `mova` of this straight run, and the lanes of its source that have not changed since.
    last: Option<(usize, u8)>,
}

struct Legalizer<'a> {
    model: Model,
    literals: &'a mut Literals,
    steps: Vec<Step>,
    busy: Registers,
    span: Span,
    addresses: Addresses,
}

impl Legalizer<'_> {
    fn instruction(&mut self, instruction: &Finished) {
        let literal = |operand: &FinishedOperand| match operand.location {
            Location::Immediate(values) => Some((values, operand.mask)),
            _ => None,
        };
        let literals: SmallVec<[Literal; 3]> = instruction.operands.iter().filter_map(literal).collect();
        if let (OUTPUT, [(values, _)]) = (instruction.opcode.token, &literals[..]) {
            self.literals.whole(values.map(f32::from_bits));
        }
        let gathered = if literals.is_empty() { None } else { self.literals.gather(&literals) };
        let (token, saturate) = (instruction.opcode.token, instruction.opcode.saturate);
        let mut step = Step {
            token,
            saturate,
            is_partial: instruction.opcode.extra == PARTIAL,
            target: None,
            sources: SmallVec::new(),
            span: Span::NONE,
        };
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
        let slots: SmallVec<[u8; 4]> = step.sources.iter().filter_map(|source| source.relative).collect();
        self.step(step);
        slots.into_iter().for_each(|slot| self.addresses.needed_until[usize::from(slot)] = self.steps.len());
    }

    /// The lane of the address register that holds a lane of a temporary. `earlier` may be using another.
    fn address(&mut self, wanted @ (index, lane): (u32, u8), earlier: &mut [Source]) -> u8 {
        let Addresses { held, needed_until, last } = &mut self.addresses;
        let (token, count) = if self.model.major == 1 { (MOV, 1) } else { (MOVA, 4) };
        let known = held.iter().position(|&held| held == Some(wanted));
        let slot = known.or((0..count).min_by_key(|&slot| needed_until[slot])).unwrap_or(0);
        let freed = std::mem::replace(&mut needed_until[slot], self.steps.len() + 1);
        held[slot] = Some(wanted);
        if known.is_some() {
            return slot as u8;
        }
        // An earlier `mova` can take one more lane.
        if let Some((position, unchanged)) = *last
            && let Step { target: Some(target), sources, .. } = &mut self.steps[position]
            && token == MOVA
            && freed <= position
            && unchanged >> lane & 1 != 0
            && sources[0].register == (file::TEMPORARY, index)
        {
            (target.mask, sources[0].swizzle[slot]) = (target.mask | 1 << slot, lane);
            sources[0].positions = target.mask;
            return slot as u8;
        }
        for source in earlier.iter_mut().filter(|source| source.relative == Some(slot as u8)) {
            *source = self.copied(*source);
        }
        let source = Source { swizzle: [lane; 4], ..Source::new((file::TEMPORARY, index), 1 << slot) };
        self.push(Step::new(token, Target { register: (file::ADDRESS, 0), mask: 1 << slot }, &[source]));
        self.addresses.last = Some((self.steps.len() - 1, 15));
        self.addresses.needed_until[slot] = self.steps.len();
        slot as u8
    }

    /// An instruction reads only one register of each file other than the temporaries, and `earlier` has chosen them.
    fn readable(&mut self, source: Source, earlier: &[Source]) -> Source {
        if source.clashes_with(earlier) || self.lacks_absolute(source) { self.copied(source) } else { source }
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
                // It takes the four lanes in any order.
                let source = step.sources[0];
                let is_whole = source.register.0 == file::TEMPORARY
                    && source.lanes_read() == 15
                    && source.modifiers == Modifiers::default();
                step.sources[0] = if is_whole { source } else { self.straight(source) };
                self.push(step);
            }
            OUTPUT => self.output(step.sources[0].register, 15, step.sources[1]),
            _ if self.model.is_pixel_2()
                && let Some(Target { register: depth @ (file::DEPTH, _), .. }) = step.target =>
            {
                let mut source = step.sources[0];
                if step.token != MOV || step.saturate || source.modifiers != Modifiers::default() {
                    source = Source::new(self.spare(), 1);
                    self.step(Step { target: Some(Target { register: source.register, mask: 1 }), ..step });
                }
                let source = Source { swizzle: [source.swizzle[0]; 4], ..source };
                self.push(Step::new(MOV, Target { register: depth, mask: 1 }, &[source]));
            }
            LRP if step.overwrites_source() => {
                let mask = step.target.map_or(0, |target| target.mask);
                self.through_spare(step, mask, IDENTITY);
            }
            LIT => self.parts(step),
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

    fn output(&mut self, register: Name, mask: u8, source: Source) {
        let is_plain = source.swizzle == IDENTITY && source.modifiers == Modifiers::default();
        let source = if is_plain { source } else { self.straight(source) };
        self.push(Step::new(MOV, Target { register, mask }, &[source]));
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

    fn sine(&mut self, mut step: Step) {
        if self.model.major < 3 {
            if step.sources[0].register.0 == file::CONSTANT {
                step.sources[0] = Source { swizzle: [0; 4], ..self.straight(step.sources[0]) };
            }
            step.sources.insert_many(1, SINCOS_TERMS.map(|terms| self.literals.whole(terms)));
        }
        self.parts(step);
    }

    /// For an instruction whose lanes mean different things. Its last source only says which go where.
    fn parts(&mut self, mut step: Step) {
        let (Some(parts), Some(target)) = (step.sources.pop(), step.target) else { return };
        let is_apart = target.register.0 == file::TEMPORARY && target.register != step.sources[0].register;
        if is_apart && parts.agrees(IDENTITY, target.mask) {
            return self.push(step);
        }
        self.through_spare(step, parts.lanes_read(), parts.swizzle);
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
        self.push(Step { token: end, target: None, sources: SmallVec::new(), ..step });
        (step.token, step.sources[0]) =
            (MOV, Source { positions: step.target.map_or(1, |target| target.mask), ..total });
        self.push(step);
    }

    /// Has `step` write `mask` of a spare register, from which its own target then takes its lanes by `swizzle`.
    fn through_spare(&mut self, mut step: Step, mask: u8, swizzle: [u8; 4]) {
        let spare = self.spare();
        let Some(target) = step.target.replace(Target { register: spare, mask }) else { return };
        if step.token == LRP {
            self.lanewise(step)
        } else {
            self.push(step)
        }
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
        let own_reads = |mask: u8| {
            let own = step.sources.iter().filter(|source| source.register == target.register);
            own.fold(0, |read, &source| read | Source { positions: mask, ..source }.lanes_read())
        };
        let (mut parts, mut left, mut is_clobbered) = (SmallVec::<[Step; 4]>::new(), target.mask, false);
        while left != 0 {
            let subsets = (1..16u8).filter(|subset| subset & !left == 0);
            let widest = subsets
                .filter(|&subset| part(subset).is_some())
                .max_by_key(|&subset| (subset & own_reads(left & !subset) == 0, subset.count_ones()));
            let mask = widest.expect("one lane can always be read");
            parts.extend(part(mask));
            is_clobbered |= own_reads(mask) & target.mask & !left != 0;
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
        for held in &mut self.addresses.held {
            held.take_if(|&mut held| step.is_flow() || overwrites(held));
        }
        self.addresses.last.take_if(|_| step.is_flow());
        if let (Some((position, unchanged)), Some(target)) = (&mut self.addresses.last, step.target)
            && self.steps[*position].sources[0].register == target.register
        {
            *unchanged &= !target.mask;
        }
        self.steps.push(Step { span: self.span, ..step });
    }
}

pub(super) fn with_basic_swizzle(source: Source, positions: u8) -> Option<Source> {
    let swizzle = BASIC_SWIZZLES.into_iter().find(|&swizzle| source.agrees(swizzle, positions))?;
    Some(Source { swizzle, positions, ..source })
}
