//! From regions to basic blocks, and from label arguments to phis.
//!
//! A block that would hold only a jump is skipped, and one with a single way in goes on in its predecessor.

use hlslc_base::{IndexVec, List, ListPool};
use hlslc_bitcode::{Label, MetadataId, Operation, Predicate, TypeId, Value};
use hlslc_interface::Scalar;
use hlslc_ir::{self as ir, Effect, Hint, Number, Op, Region, evaluate};
use smallvec::SmallVec;

use super::Code;

type Values = SmallVec<[Value; 16]>;

pub(super) struct Flow {
    /// The block that is being written. `None` where nothing can run.
    current: Option<Label>,
    /// Where the current block goes. The branch is held back, since the target may turn out to need no block.
    pending: Option<Label>,
    controls: IndexVec<ir::Label, Control>,
    edges: Vec<Edge>,
    arguments: ListPool<Value>,
    /// The innermost loop.
    enclosing_loop: Option<Loop>,
    /// Whether the path through the innermost loop has had a wave operation since it last could have gone on.
    waves_would_leave_loop: bool,
    /// Whether every path to here has set the mesh's counts.
    pub(super) has_mesh_counts: bool,
    /// The depth of the outermost label that the innermost loop jumps to, where a return counts as 0.
    outermost_target: u32,
    depth: u32,
}

#[derive(Clone, Copy, Default)]
struct Control {
    depth: u32,
    exit: Join,
    continuing: Join,
    /// The jump that follows the instruction at once, which its exits take in its place.
    then: Option<ir::Value>,
}

/// A place where paths meet.
#[derive(Clone, Copy, Default)]
struct Join {
    label: Option<Label>,
    last_edge: Option<u32>,
}

#[derive(Clone, Copy)]
struct Edge {
    from: Label,
    arguments: List<Value>,
    has_mesh_counts: bool,
    earlier: Option<u32>,
}

#[derive(Clone, Copy)]
struct Loop {
    label: ir::Label,
    /// The depth of its body.
    depth: u32,
}

/// A comparison, and an `if` that leaves the loop by `exit` unless it gives `stays_if`.
#[derive(Clone, Copy)]
struct Test {
    comparison: ir::Value,
    stays_if: bool,
    exit: ir::Value,
}

impl Flow {
    pub(super) fn new(function: &ir::Function) -> Self {
        Self {
            current: None,
            pending: None,
            controls: IndexVec::filled(Control::default(), function.controls.len()),
            edges: Vec::new(),
            arguments: ListPool::default(),
            enclosing_loop: None,
            waves_would_leave_loop: false,
            has_mesh_counts: false,
            outermost_target: u32::MAX,
            depth: 0,
        }
    }

    fn join(&mut self, op: Op, label: ir::Label) -> &mut Join {
        let control = &mut self.controls[label];
        if op == Op::Exit { &mut control.exit } else { &mut control.continuing }
    }
}

impl Code<'_, '_> {
    pub(super) fn function_body(&mut self) {
        self.flow.current = Some(self.body.label());
        self.region(self.function.body);
    }

    fn region(&mut self, region: Region) {
        self.region_from(region, 0);
    }

    fn region_from(&mut self, region: Region, first: usize) {
        let instructions = &self.function.lists[region.instructions][first..];
        // What a region does on its way to the next round stays in the loop anyway.
        let goes_on = instructions.last().is_some_and(|&last| self.function[last].op == Op::Continue);
        let waves_before = self.flow.waves_would_leave_loop;
        self.flow.depth += 1;
        for (position, &value) in instructions.iter().enumerate() {
            let instruction = &self.function[value];
            if goes_on {
                self.flow.waves_would_leave_loop = false;
            }
            if self.flow.current.is_none() || self.flow.pending.is_some() {
                break;
            }
            self.mark_place(value);
            match instruction.op.effect() {
                Effect::Control => self.control(value, instructions[position + 1]),
                Effect::Terminator => self.terminator(value, instructions[position.saturating_sub(1)]),
                effect => {
                    self.flow.waves_would_leave_loop |= effect == Effect::Convergent;
                    self.instruction(value);
                }
            }
        }
        self.flow.depth -= 1;
        self.flow.waves_would_leave_loop |= waves_before;
    }

    fn control(&mut self, value: ir::Value, next: ir::Value) {
        let (instruction, label) = (&self.function[value], self.function[value].label());
        let may_need_guard = self.survey.has_convergent_operation && self.flow.enclosing_loop.is_some();
        let is_jump = matches!(self.function[next].op, Op::Exit | Op::Continue);
        let then = (is_jump && !may_need_guard && instruction.op != Op::Loop).then_some(next);
        self.flow.controls[label] = Control { depth: self.flow.depth, then, ..Control::default() };
        match instruction.op {
            Op::Block => self.region(self.function.regions_of(label)[0]),
            Op::Loop => self.write_loop(label, self.function.operands(value)),
            _ => self.branch(value),
        }
        self.enter(self.flow.controls[label].exit, self.function.results_of(label));
    }

    /// An `if` or a `switch`.
    fn branch(&mut self, value: ir::Value) {
        let (function, label) = (self.function, self.function[value].label());
        let (regions, selector) = (function.regions_of(label), function.operands(value)[0]);
        let is_switch = function[value].op == Op::Switch;
        let mut targets = SmallVec::<[(Label, bool); 8]>::new();
        for (index, &region) in regions.iter().enumerate() {
            let ways = if is_switch && index + 1 < regions.len() { region.selectors.len() } else { 1 };
            targets.push(
                self.jump_directly(region, ways).map_or_else(|| (self.body.label(), false), |target| (target, true)),
            );
        }
        let (condition, last) = (self.get(selector), targets[targets.len() - 1].0.into());
        if let (true, [region, _]) = (is_switch, regions)
            && let [bits] = function.selectors[region.selectors]
        {
            let ty = self.type_of(selector);
            let case = self.program.module.constants.scalar(ty, bits);
            let is_case = self.compare(Predicate::Equal, ty, condition, case);
            self.body.statement(Operation::Branch, &[targets[0].0.into(), last, is_case]);
        } else if is_switch {
            let (mut operands, ty) = (Values::from_slice(&[condition, last]), self.type_of(selector));
            for (region, &(target, _)) in regions[..regions.len() - 1].iter().zip(&targets) {
                for &bits in &function.selectors[region.selectors] {
                    operands.extend([self.program.module.constants.scalar(ty, bits), target.into()]);
                }
            }
            self.body.statement(Operation::Switch, &operands);
        } else {
            self.body.statement(Operation::Branch, &[targets[0].0.into(), last, condition]);
        }
        self.attach_hint(function.controls[label].hint);
        self.flow.current = None;
        let (waves_before, mut waves_after) = (self.flow.waves_would_leave_loop, false);
        let has_mesh_counts = self.flow.has_mesh_counts;
        for (&region, (target, _)) in regions.iter().zip(targets).filter(|(_, (_, is_direct))| !is_direct) {
            self.begin_block(target);
            (self.flow.waves_would_leave_loop, self.flow.has_mesh_counts) = (waves_before, has_mesh_counts);
            self.region(region);
            waves_after |= self.flow.waves_would_leave_loop;
        }
        self.flow.waves_would_leave_loop = waves_before | waves_after;
    }

    /// If `region` only jumps, adds `ways` edges from the current block, and returns where they go.
    fn jump_directly(&mut self, region: Region, ways: usize) -> Option<Label> {
        let &[jump] = &self.function.lists[region.instructions] else { return None };
        if !matches!(self.function[jump].op, Op::Exit | Op::Continue) || self.needs_guard(jump) {
            return None;
        }
        let (op, label, arguments) = self.destination(jump);
        // A phi cannot tell two edges from one block apart.
        let last = self.flow.join(op, label).last_edge.map(|edge| self.flow.edges[edge as usize]);
        if last.is_some_and(|edge| {
            Some(edge.from) == self.flow.current && self.flow.arguments[edge.arguments] != *arguments
        }) {
            return None;
        }
        (0..ways).map(|_| self.add_edge(op, label, &arguments)).last()
    }

    fn write_loop(&mut self, label: ir::Label, first_values: &[ir::Value]) {
        let &[body, continuing] = self.function.regions_of(label) else { unreachable!("a loop has two regions") };
        let (Some(before), header) = (self.flow.current, self.body.label()) else { return };
        self.flow.pending = Some(header);
        self.begin_block(header);
        let first_phi = self.body.instructions.len();
        let firsts: Values = first_values.iter().map(|&value| self.get_or_undef(value)).collect();
        for (&parameter, &first) in self.function.lists[body.parameters].iter().zip(&firsts) {
            let ty = self.type_of(parameter);
            self.values[parameter] = Some(self.body.value(Operation::Phi, ty, &[first, before.into()]));
        }
        let outer_loop = self.flow.enclosing_loop.replace(Loop { label, depth: self.flow.depth + 1 });
        let outer_waves = std::mem::take(&mut self.flow.waves_would_leave_loop);
        let outer_target = std::mem::replace(&mut self.flow.outermost_target, u32::MAX);
        let test = self.first_test(label, first_values);
        self.region_from(body, if test.is_some() { 2 } else { 0 });
        self.enter(self.flow.controls[label].continuing, &self.function.lists[continuing.parameters]);
        self.region(continuing);
        if let Some(latch) = self.flow.current.take_if(|_| self.flow.pending.is_none()) {
            let repeat = self.function.terminator(continuing);
            let nexts: Values = self.function.operands(repeat).iter().map(|&next| self.get_or_undef(next)).collect();
            let own_test = self.only_way_into(latch, self.flow.controls[label].continuing).filter(|_| test.is_none());
            for (index, (&next, first)) in nexts.iter().zip(firsts).enumerate() {
                let last = own_test.unwrap_or(latch);
                self.body.set_operands(first_phi + index, &[first, before.into(), next, last.into()]);
            }
            match test {
                Some(test) => self.test_at_end(test, &self.function.lists[body.parameters], &nexts, latch, header),
                None if own_test.is_some() => self.body.labels[latch] = self.body.labels[header],
                None => self.body.statement(Operation::Branch, &[header.into()]),
            }
            self.attach_hint(self.function.controls[label].hint);
        }
        if self.flow.outermost_target > self.flow.depth {
            self.span = self.function[self.function.controls[label].instruction].span;
            self.fail("this loop never ends".into());
        }
        self.flow.outermost_target = self.flow.outermost_target.min(outer_target);
        self.flow.enclosing_loop = outer_loop;
        self.flow.waves_would_leave_loop = outer_waves || outer_loop.is_some() && self.survey.has_convergent_operation;
    }

    /// The block that has just ended with the only branch to `latch`, if `latch` is still empty and so can be skipped.
    fn only_way_into(&self, latch: Label, join: Join) -> Option<Label> {
        let edge = self.flow.edges[join.last_edge? as usize];
        let is_fresh = self.body.instructions.last()?.operation == Operation::Branch && join.label == Some(latch);
        (is_fresh && edge.earlier.is_none() && self.body.labels[edge.from] + 1 == self.body.block_count)
            .then_some(edge.from)
    }

    /// The test that a loop begins with, if the first round is sure to pass it.
    fn first_test(&self, label: ir::Label, first_values: &[ir::Value]) -> Option<Test> {
        let (function, body) = (self.function, self.function.regions_of(label)[0]);
        let &[comparison, branch, ..] = &function.lists[body.instructions] else { return None };
        if function[branch].op != Op::If
            || function.operands(branch) != [comparison]
            || self.survey.use_counts[comparison] != 1
        {
            return None;
        }
        let parameters = &function.lists[body.parameters];
        let first_number = |operand: &ir::Value| {
            let first = parameters
                .iter()
                .position(|parameter| parameter == operand)
                .map_or(*operand, |index| first_values[index]);
            Some(Number::new(self.scalar_of(first), function.constant_bits(first)?))
        };
        let [left, right] = function.operands(comparison) else { return None };
        let stays_if =
            evaluate(function[comparison].op, Scalar::Bool, &[first_number(left)?, first_number(right)?], 0)?.bits != 0;
        let only_exit = |arm: bool, target: ir::Label| {
            let &[jump] =
                &function.lists[function.regions_of(function[branch].label())[usize::from(!arm)].instructions]
            else {
                return None;
            };
            (function[jump].op == Op::Exit && function[jump].label() == target).then_some(jump)
        };
        only_exit(stays_if, function[branch].label()).filter(|&stay| function.operands(stay).is_empty())?;
        Some(Test { comparison, stays_if, exit: only_exit(!stays_if, label)? })
    }

    /// Makes the next round's test at the end of this one. That saves a branch, and is the form that drivers see most.
    fn test_at_end(&mut self, test: Test, parameters: &[ir::Value], nexts: &[Value], latch: Label, header: Label) {
        parameters.iter().zip(nexts).for_each(|(&parameter, &next)| self.values[parameter] = Some(next));
        self.instruction(test.comparison);
        self.flow.current = Some(latch);
        let (op, label, arguments) = self.destination(test.exit);
        let (after, condition) = (self.add_edge(op, label, &arguments), self.get(test.comparison));
        let (if_true, if_false) = if test.stays_if { (header, after) } else { (after, header) };
        self.body.statement(Operation::Branch, &[if_true.into(), if_false.into(), condition]);
        self.flow.current = None;
    }

    fn terminator(&mut self, value: ir::Value, previous: ir::Value) {
        match self.function[value].op {
            // The loop writes its own back edge.
            Op::Repeat => return,
            // The validator allows `unreachable` only after these.
            Op::Unreachable if matches!(self.function[previous].op, Op::IgnoreHit | Op::AcceptHit) => {
                self.body.statement(Operation::Unreachable, &[]);
            }
            Op::Unreachable => {
                let ty = self.program.passed_type((self.function.result, self.result_qualifiers));
                let result = (ty != TypeId::VOID)
                    .then(|| self.program.module.constants.intern(ty, hlslc_bitcode::Constant::Null, &[]));
                self.body.statement(Operation::Return, result.as_slice());
            }
            op => {
                if self.needs_guard(value) {
                    self.guard_exit();
                }
                if op != Op::Return {
                    let (op, label, arguments) = self.destination(value);
                    self.flow.pending = Some(self.add_edge(op, label, &arguments));
                    return;
                }
                let result =
                    self.function.operands(value)[0].present().map(|result| self.pack(result, self.result_qualifiers));
                self.body.statement(Operation::Return, result.as_slice());
            }
        }
        (self.flow.current, self.flow.outermost_target) = (None, 0);
    }

    /// Whether `jump` leaves a loop after a wave operation that nothing else keeps inside it.
    fn needs_guard(&self, jump: ir::Value) -> bool {
        let Some(enclosing) = self.flow.enclosing_loop.filter(|_| self.flow.waves_would_leave_loop) else {
            return false;
        };
        match self.function[jump].op {
            Op::Return => true,
            Op::Exit => self.flow.controls[self.function[jump].label()].depth < enclosing.depth,
            _ => self.function[jump].label() != enclosing.label,
        }
    }

    /// In a graph, a block that can only leave a loop is not part of it, and a driver would run its wave operations
    /// once, with the threads of all rounds together. An edge to the next round that is never taken keeps it inside.
    fn guard_exit(&mut self) {
        let Some(Loop { label, .. }) = self.flow.enclosing_loop else { return };
        let parameters = &self.function.lists[self.function.regions_of(label)[1].parameters];
        let mut arguments = Values::new();
        for &parameter in parameters {
            let ty = self.type_of(parameter);
            arguments.push(self.undef(ty));
        }
        let (always, leave) = (self.opaque_truth(), self.body.label());
        let stay = self.add_edge(Op::Continue, label, &arguments);
        self.body.statement(Operation::Branch, &[leave.into(), stay.into(), always]);
        self.begin_block(leave);
    }

    /// Where a jump ends up, after any jumps that follow its target, and with what arguments.
    fn destination(&mut self, mut jump: ir::Value) -> (Op, ir::Label, Values) {
        loop {
            let (op, label) = (self.function[jump].op, self.function[jump].label());
            let arguments: Values = self.function.operands(jump).iter().map(|&each| self.get_or_undef(each)).collect();
            let Some(then) = self.flow.controls[label].then.filter(|_| op == Op::Exit) else {
                return (op, label, arguments);
            };
            for (&result, argument) in self.function.results_of(label).iter().zip(arguments) {
                self.values[result] = Some(argument);
            }
            jump = then;
        }
    }

    fn add_edge(&mut self, op: Op, label: ir::Label, arguments: &[Value]) -> Label {
        let (from, number) =
            (self.flow.current.expect("only a block that can run jumps"), self.flow.edges.len() as u32);
        let arguments = self.flow.arguments.add(arguments);
        self.flow.outermost_target =
            self.flow.outermost_target.min(self.flow.controls[label].depth + u32::from(op == Op::Continue));
        let join = self.flow.join(op, label);
        let (target, earlier) = (*join.label.get_or_insert_with(|| self.body.label()), join.last_edge.replace(number));
        self.flow.edges.push(Edge { from, arguments, has_mesh_counts: self.flow.has_mesh_counts, earlier });
        target
    }

    /// Goes on where the edges of `join` meet, if it has any.
    fn enter(&mut self, join: Join, parameters: &[ir::Value]) {
        let Some(label) = join.label else { return };
        let earlier = |edge: &Edge| edge.earlier.map(|index| self.flow.edges[index as usize]);
        let edges: SmallVec<[Edge; 8]> =
            std::iter::successors(join.last_edge.map(|last| self.flow.edges[last as usize]), earlier).collect();
        if edges.len() == 1 && self.flow.pending == Some(label) {
            self.flow.pending = None;
        } else {
            self.begin_block(label);
        }
        self.flow.has_mesh_counts = edges.iter().all(|edge| edge.has_mesh_counts);
        let mut operands = Values::new();
        for (index, &parameter) in parameters.iter().enumerate() {
            operands.clear();
            operands.extend(
                edges.iter().rev().flat_map(|edge| [self.flow.arguments[edge.arguments][index], edge.from.into()]),
            );
            let (ty, first) = (self.type_of(parameter), operands[0]);
            self.values[parameter] = match operands.iter().step_by(2).all(|&other| other == first) {
                true => (first != self.undef(ty)).then_some(first),
                false => Some(self.body.value(Operation::Phi, ty, &operands)),
            };
        }
    }

    fn begin_block(&mut self, label: Label) {
        if let Some(target) = self.flow.pending.take() {
            self.body.statement(Operation::Branch, &[target.into()]);
        }
        self.body.place(label);
        self.flow.current = Some(label);
    }

    fn attach_hint(&mut self, hint: Hint) {
        let module = &mut self.program.module;
        let mut string = |text| Some(module.metadata.string(module.names.intern(text)));
        let (kind, operands): (_, &[Option<MetadataId>]) = match hint {
            Hint::None | Hint::Unroll(_) => return,
            Hint::Loop => {
                let request = string("llvm.loop.unroll.disable");
                ("llvm.loop", &[Some(module.metadata.node(&[request]))])
            }
            Hint::Branch | Hint::Flatten => {
                let name = string("dx.controlflow.hints");
                let number = module.constants.scalar(TypeId::I32, if hint == Hint::Branch { 1 } else { 2 });
                ("dx.controlflow.hints", &[name, Some(module.metadata.value(number))])
            }
        };
        let node = module.metadata.self_referring_node(operands);
        self.body.attach(module.metadata.kind(module.names.intern(kind)), node);
    }
}
