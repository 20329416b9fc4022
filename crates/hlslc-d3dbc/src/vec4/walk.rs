//! Walks a scalar function for either format. It does what they share: control flow, label arguments, vectors as mere
//! lists of lanes, and the fusions that come free with an operand or an instruction.

use hlslc_base::{Diagnostic, IndexVec, List, ListPool};
use hlslc_interface::{Scalar, Types};
use hlslc_ir::{Flags, Function, Label, Op, Region, Value};
use smallvec::SmallVec;

use super::instruction::Block;
use super::{Code, Lane, Opcode, Operand, Place, Role, Usage};

pub(crate) type Lanes = SmallVec<[Lane; 4]>;
type Outcome = Result<(), Diagnostic>;

/// One format's choice of instructions.
pub(crate) trait Machine<'a> {
    fn walk(&mut self) -> &mut Walk<'a>;
    /// Anything but control flow, and what [`walk`] does itself.
    fn operation(&mut self, value: Value) -> Outcome;
    /// The lane that a `store_output` writes.
    fn output(&mut self, store: Value) -> Result<Place, Diagnostic>;
    fn begin_if(&mut self, condition: Value, holds: bool);
    fn begin_else(&mut self);
    fn end_if(&mut self);
    fn begin_loop(&mut self);
    fn end_loop(&mut self);
    /// With no selector, it wraps a block or an `if` that is left from within a nested instruction.
    fn begin_switch(&mut self, selector: Option<Value>, control: Value) -> Outcome;
    /// `None` is the default.
    fn case(&mut self, selector: Option<u64>);
    fn end_switch(&mut self);
    fn break_out(&mut self, condition: Option<(Value, bool)>);
    fn continue_loop(&mut self, jump: Value) -> Outcome;
    fn return_early(&mut self, jump: Value) -> Outcome;
}

#[derive(Clone, Copy, Default)]
pub(super) struct Fate {
    pub uses: u32,
    /// How many of its uses are as a term of a sum.
    pub uses_in_sums: u32,
    /// Its last user, and the region that holds that.
    user: Option<(Value, u32)>,
    pub region: u32,
    is_saturated: bool,
}

/// The blocks that a label's jumps lead to.
#[derive(Clone, Copy)]
struct Targets {
    start: Block,
    after: Block,
}

pub(crate) struct Walk<'a> {
    pub function: &'a Function,
    pub types: &'a Types,
    pub code: Code,
    /// Integers and bools are held as floats.
    floats_only: bool,
    pub(super) fates: IndexVec<Value, Fate>,
    left_from_depth: IndexVec<Label, bool>,
    exit_counts: IndexVec<Label, u32>,
    targets: IndexVec<Label, Targets>,
    lanes: IndexVec<Value, List<Lane>>,
    pool: ListPool<Lane>,
}

impl<'a> Walk<'a> {
    pub(crate) fn new(function: &'a Function, types: &'a Types, code: Code, floats_only: bool) -> Self {
        let mut walk = Self {
            function,
            types,
            code,
            floats_only,
            fates: IndexVec::filled(Fate::default(), function.instructions.len()),
            left_from_depth: hlslc_opt::left_from_depth(function),
            exit_counts: IndexVec::filled(0, function.controls.len()),
            targets: IndexVec::filled(Targets { start: Block::new(0), after: Block::new(0) }, function.controls.len()),
            lanes: IndexVec::filled(List::EMPTY, function.instructions.len()),
            pool: ListPool::default(),
        };
        walk.count_uses(function.body, &mut 0);
        walk
    }

    fn count_uses(&mut self, region: Region, regions: &mut u32) {
        *regions += 1;
        let (function, number) = (self.function, *regions);
        for &value in &function.lists[region.instructions] {
            self.fates[value].region = number;
            // Before model 5, no token says which instructions are precise.
            self.code.dot_tokens.take_if(|_| function[value].flags.contains(Flags::PRECISE));
            for &operand in function.operands(value) {
                self.fates[operand].uses += 1;
                self.fates[operand].uses_in_sums += u32::from(self.is_loose_sum(value));
                self.fates[operand].user = Some((value, number));
            }
            if function[value].op == Op::Exit {
                self.exit_counts[function[value].label()] += 1;
            }
            if function[value].op.is_control() {
                function.regions_of(function[value].label()).iter().for_each(|&inner| self.count_uses(inner, regions));
            }
        }
    }

    pub(crate) fn is_used(&self, value: Value) -> bool {
        self.fates[value].uses > 0
    }

    /// The one instruction that uses `value`, if that is in the same region.
    pub(crate) fn only_user(&self, value: Value) -> Option<Value> {
        let fate = self.fates[value];
        fate.user.filter(|&(_, region)| fate.uses == 1 && region == fate.region).map(|(user, _)| user)
    }

    pub(crate) fn scalar_of(&self, value: Value) -> Scalar {
        self.types
            .scalar_of(self.function[value].ty)
            .map_or(Scalar::U32, |scalar| if scalar == Scalar::Bool { scalar } else { scalar.in_memory() })
    }

    /// Each of its scalars then takes two lanes, the low word first.
    pub(crate) fn is_double(&self, value: Value) -> bool {
        self.scalar_of(value) == Scalar::F64
    }

    /// The number of lanes that a value takes.
    pub(crate) fn width(&self, value: Value) -> u32 {
        self.types.lanes(self.function[value].ty) << u32::from(self.is_double(value))
    }

    pub(crate) fn lane(&self, value: Value) -> Lane {
        let bits = match self.function[value].op {
            Op::Constant => self.function[value].immediate as u32,
            Op::Undefined => 0,
            _ => return self.pool[self.lanes[value]][0],
        };
        match (self.scalar_of(value), self.floats_only) {
            (Scalar::Bool, false) => Place::Immediate(bits.wrapping_neg()).into(),
            (Scalar::I32, true) => Lane::float(bits as i32 as f32),
            (Scalar::U32 | Scalar::Bool, true) => Lane::float(bits as f32),
            _ => Place::Immediate(bits).into(),
        }
    }

    pub(crate) fn lanes(&self, value: Value) -> Lanes {
        match self.function[value].op {
            Op::Composite => self.function.operands(value).iter().flat_map(|&part| self.lanes(part)).collect(),
            Op::Constant | Op::Undefined if self.is_double(value) => {
                let bits = self.function[value].immediate;
                [bits as u32, (bits >> 32) as u32]
                    .map(Lane::bits)
                    .repeat(self.types.lanes(self.function[value].ty) as usize)
                    .into()
            }
            Op::Constant | Op::Undefined => {
                Lanes::from_elem(self.lane(value), self.types.lanes(self.function[value].ty) as usize)
            }
            _ => self.pool[self.lanes[value]].into(),
        }
    }

    /// The first lane of each operand.
    pub(crate) fn operand_lanes(&self, value: Value) -> Lanes {
        self.function.operands(value).iter().map(|&operand| self.lane(operand)).collect()
    }

    pub(crate) fn define(&mut self, value: Value, lanes: &[Lane]) {
        self.lanes[value] = self.pool.add(lanes);
    }

    /// Defines `value` as what an instruction of its own writes to `results`.
    pub(crate) fn define_results(&mut self, value: Value, results: &Operand) {
        self.lanes[value] = self.pool.collect(results.places.iter().map(|&place| place.into()));
    }

    /// Makes the instruction that gives a float do the saturation that is its only use.
    pub(crate) fn with_saturation(&mut self, value: Value, opcode: Opcode) -> Opcode {
        let saturate = self.only_user(value).is_some_and(|user| self.function[user].op == Op::Saturate);
        self.fates[value].is_saturated = saturate;
        Opcode { saturate, ..opcode }
    }

    /// Gives label arguments or results their temporaries.
    fn declare(&mut self, values: &[Value]) {
        for &value in values {
            let home = if self.is_double(value) { self.code.pair() } else { self.code.results(1) };
            self.define_results(value, &home);
        }
    }

    fn copy(&mut self, targets: &[Value], sources: &[Value]) {
        let mut operands = Vec::new();
        for (&target, &source) in targets.iter().zip(sources) {
            let usage = if self.function[source].op == Op::Undefined { Usage::Object } else { Usage::PerLane };
            for (target, source) in self.lanes(target).into_iter().zip(self.lanes(source)) {
                operands.extend([Operand::one(Usage::Written, target), Operand::one(usage, source)]);
            }
        }
        if !operands.is_empty() {
            self.code.push(Opcode { token: u32::MAX, ..Opcode::default() }, Role::Copies, operands);
        }
    }

    /// Makes the results of a loop that has only this exit the very temporaries of its arguments, if they all have one.
    fn lend(&mut self, exit: Value) -> bool {
        let (label, arguments) = (self.function[exit].label(), self.function.operands(exit));
        let is_loop = self.function[self.function.controls[label].instruction].op == Op::Loop;
        let lanes = self.operand_lanes(exit);
        let can_lend = is_loop
            && !arguments.iter().any(|&argument| self.is_double(argument))
            && self.exit_counts[label] == 1
            && lanes.iter().all(|lane| lane.place.temporary().is_some());
        if can_lend {
            self.function.results_of(label).iter().zip(lanes).for_each(|(&result, lane)| self.define(result, &[lane]));
        }
        can_lend || arguments.is_empty()
    }

    /// Lets the current block lead to what follows `label`.
    fn leave(&mut self, label: Label) {
        self.code.link(self.code.block, self.targets[label].after);
    }
}

/// Hands the whole function to `machine`.
pub(crate) fn walk<'a>(machine: &mut impl Machine<'a>) -> Outcome {
    let body = machine.walk().function.body;
    region(machine, body, None)
}

/// `owner` is the label whose region this is.
fn region<'a>(machine: &mut impl Machine<'a>, region: Region, owner: Option<Label>) -> Outcome {
    let function = machine.walk().function;
    for &value in &function.lists[region.instructions] {
        let code = &mut machine.walk().code;
        if std::mem::replace(&mut code.span, function[value].span) != function[value].span {
            code.begin_family();
        }
        match function[value].op {
            op if op.is_control() => control(machine, value)?,
            op if op.is_terminator() => jump(machine, value, owner)?,
            _ => operation(machine, value)?,
        }
    }
    Ok(())
}

fn operation<'a>(machine: &mut impl Machine<'a>, value: Value) -> Outcome {
    let walk = machine.walk();
    let (instruction, operands) = (walk.function[value], walk.function.operands(value));
    if walk
        .types
        .scalar_of(instruction.ty)
        .is_some_and(|scalar| scalar.size() != 4 && (scalar != Scalar::F64 || walk.floats_only))
    {
        return Err(Diagnostic::error(instruction.span, "this profile has no numbers of this width"));
    }
    let is_float = walk.floats_only || walk.scalar_of(value) == Scalar::F32;
    let lanes: Lanes = match instruction.op {
        Op::Construct => operands.iter().flat_map(|&part| walk.lanes(part)).collect(),
        Op::Extract => {
            let width = walk.width(value) as usize;
            walk.lanes(operands[0])[instruction.immediate as usize * width..][..width].into()
        }
        Op::Swizzle | Op::Saturate if walk.is_double(value) => return machine.operation(value),
        Op::Swizzle => {
            let (source, count) = (walk.lanes(operands[0]), walk.types.lanes(instruction.ty) as usize);
            instruction.immediate.to_le_bytes()[..count].iter().map(|&lane| source[usize::from(lane)]).collect()
        }
        Op::Negate if is_float => smallvec::smallvec![walk.lane(operands[0]).negated()],
        Op::Abs if is_float => smallvec::smallvec![walk.lane(operands[0]).absolute()],
        Op::Saturate if walk.fates[operands[0]].is_saturated => walk.lanes(operands[0]),
        Op::Saturate => {
            let (opcode, source) = (Opcode { saturate: true, ..walk.code.move_opcode }, walk.lane(operands[0]));
            smallvec::smallvec![walk.code.lanewise(opcode, None, &[source])]
        }
        Op::StoreOutput => {
            let (source, target) = (walk.lane(operands[2]), machine.output(value)?);
            let code = &mut machine.walk().code;
            let is_relative = matches!(target, Place::Fixed(register, _) if register.index().relative.is_some());
            if is_relative {
                code.push(
                    code.move_opcode,
                    Role::Acts,
                    [Operand::one(Usage::Written, target.into()), Operand::one(Usage::PerLane, source)],
                );
            } else {
                code.lanewise(code.move_opcode, Some(target), &[source]);
            }
            return Ok(());
        }
        // Handles and pointers are looked at where they are used.
        Op::Resource | Op::Access => return Ok(()),
        _ => return machine.operation(value),
    };
    walk.define(value, &lanes);
    Ok(())
}

fn control<'a>(machine: &mut impl Machine<'a>, value: Value) -> Outcome {
    let walk = machine.walk();
    let (function, label) = (walk.function, walk.function[value].label());
    let (regions, operands, results) =
        (function.regions_of(label), function.operands(value), function.results_of(label));
    walk.declare(results);
    walk.targets[label].after = walk.code.new_block();
    let is_wrapped = walk.left_from_depth[label] && matches!(function[value].op, Op::Block | Op::If);
    if is_wrapped {
        machine.begin_switch(None, value)?;
        machine.case(None);
    }
    match function[value].op {
        Op::If => branch(machine, operands[0], [regions[0], regions[1]], label)?,
        Op::Loop => {
            let parameters = &function.lists[regions[0].parameters];
            machine.walk().declare(parameters);
            machine.walk().copy(parameters, operands);
            machine.begin_loop();
            let walk = machine.walk();
            walk.code.fence();
            walk.targets[label].start = walk.code.block;
            walk.code.blocks[walk.code.block].outermost_loop.get_or_insert(walk.code.block);
            region(machine, regions[0], Some(label))?;
            machine.end_loop();
        }
        Op::Switch => {
            machine.begin_switch(Some(operands[0]), value)?;
            let head = machine.walk().code.block;
            for (index, &case) in regions.iter().enumerate() {
                function.selectors[case.selectors].iter().for_each(|&selector| machine.case(Some(selector)));
                if index + 1 == regions.len() {
                    machine.case(None);
                }
                machine.walk().code.follow(head);
                region(machine, case, Some(label))?;
            }
            machine.end_switch();
        }
        _ => region(machine, regions[0], Some(label))?,
    }
    if is_wrapped {
        machine.break_out(None);
        machine.end_switch();
    }
    let walk = machine.walk();
    walk.code.enter(walk.targets[label].after);
    Ok(())
}

fn branch<'a>(machine: &mut impl Machine<'a>, condition: Value, arms: [Region; 2], label: Label) -> Outcome {
    let function = machine.walk().function;
    let only_exit = |arm: Region| match function.lists[arm.instructions] {
        [jump] if function[jump].op == Op::Exit => Some(jump),
        _ => None,
    };
    // An arm that gives nothing but constants need not be one: the other can overwrite them.
    let gives_constants = |&side: &usize| {
        only_exit(arms[side]).is_some_and(|jump| {
            function[jump].label() == label && function.operands(jump).iter().all(|&each| function.is_constant(each))
        })
    };
    let idle = (0..2).rfind(gives_constants);
    if let Some(side) = idle {
        machine.walk().copy(function.results_of(label), function.operands(function.terminator(arms[side])));
    }
    let holds = idle != Some(0);
    let [first, second] = if holds { arms } else { [arms[1], arms[0]] };
    let has_second = idle.is_none();
    if let Some(exit) = only_exit(first).filter(|&exit| !has_second && function[exit].label() != label)
        && machine.walk().lend(exit)
    {
        machine.break_out(Some((condition, holds)));
        machine.walk().leave(function[exit].label());
        machine.walk().leave(label);
        return Ok(());
    }
    machine.begin_if(condition, holds);
    let head = machine.walk().code.block;
    if !has_second {
        machine.walk().leave(label);
    }
    machine.walk().code.follow(head);
    region(machine, first, Some(label))?;
    if has_second {
        machine.begin_else();
        machine.walk().code.follow(head);
        region(machine, second, Some(label))?;
    }
    machine.end_if();
    Ok(())
}

fn jump<'a>(machine: &mut impl Machine<'a>, value: Value, owner: Option<Label>) -> Outcome {
    let walk = machine.walk();
    let (function, label, arguments) = (walk.function, walk.function[value].label(), walk.function.operands(value));
    match function[value].op {
        Op::Exit => {
            walk.copy(function.results_of(label), arguments);
            walk.leave(label);
            let falls_out = matches!(function[function.controls[label].instruction].op, Op::If | Op::Block);
            if owner != Some(label) || !falls_out {
                machine.break_out(None);
            }
        }
        // These formats continue at the top of a loop, so each jump gets its own copy of the continuing region.
        Op::Continue => {
            let continuing = function.regions_of(label)[1];
            for (&parameter, &argument) in function.lists[continuing.parameters].iter().zip(arguments) {
                walk.define(parameter, &walk.lanes(argument));
            }
            region(machine, continuing, Some(label))?;
            if owner != Some(label) {
                machine.continue_loop(value)?;
            }
        }
        Op::Repeat => {
            walk.copy(&function.lists[function.regions_of(label)[0].parameters], arguments);
            walk.code.link(walk.code.block, walk.targets[label].start);
        }
        _ if owner.is_some() => machine.return_early(value)?,
        _ => {}
    }
    Ok(())
}
