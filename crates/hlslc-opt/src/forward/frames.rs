//! The targets of jumps, and the merging of variables where jumps meet.
//!
//! A jump's arguments are stored to slots like any variable, so one mechanism decides which values a label needs as
//! results. A jump is emitted bare, and gets its operands when all the jumps to its label are known.

use hlslc_base::List;
use hlslc_interface::TypeId;
use hlslc_ir::{Builder, Hint, Instruction, Label, Op, Region, Value, Values};
use smallvec::SmallVec;

use super::environment::{Scope, Slot};
use super::{Binding, Evaluated, Evaluator, Flow};

/// A position in the stack of frames.
pub(super) type FrameId = usize;

pub(super) type TypeList = SmallVec<[TypeId; 8]>;

/// Equal results are looked for among this many of the ones before.
const SHARING_WINDOW: usize = 16;

pub(super) struct Frame {
    op: Op,
    label: Label,
    /// The first of the slots that take the arguments.
    first_argument: u32,
    scope: Scope,
    outer_scope: Scope,
    jumps: Vec<Value>,
    arrivals: Vec<Arrival>,
    /// Whether a branch that could have exited here was folded.
    pub(super) has_folded_exit: bool,
}

/// What a changed slot holds at one jump.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Arrival {
    slot: u32,
    jump: u32,
    value: Value,
}

impl<'a> Evaluator<'a> {
    pub(super) fn region(&mut self, region: Region) -> Evaluated {
        self.instructions(&self.call.source.lists[region.instructions])
    }

    /// Evaluates a region that is left for its owner only by its terminator, if at all. Gives that jump's arguments.
    pub(super) fn region_in_line(
        &mut self,
        region: Region,
        is_own: impl Fn(&Instruction) -> bool,
    ) -> Evaluated<(Flow, Values)> {
        let (source, slot_count) = (self.call.source, self.environment.len());
        let list = &source.lists[region.instructions];
        let (list, terminator) = match list.split_last() {
            Some((&terminator, rest)) if is_own(&source[terminator]) => (rest, terminator),
            _ => (list, Value::ABSENT),
        };
        let (flow, arguments) = (self.instructions(list)?, source.operands(terminator));
        if self.tracker.is_some() && flow == Flow::Next {
            self.follow_notes_before(terminator);
        }
        let is_void = arguments == [Value::ABSENT];
        let results = if flow == Flow::Next && !is_void { self.values(arguments) } else { Values::new() };
        self.environment.truncate(slot_count);
        Ok((flow, results))
    }

    /// Evaluates code that may jump to its own end, and wraps it in a `block` only if a jump comes from a branch.
    pub(super) fn block(
        &mut self,
        results: &[TypeId],
        body: impl FnOnce(&mut Self, FrameId) -> Evaluated,
    ) -> Evaluated<(Flow, Values)> {
        let label = self.builder.open(Op::Block, &[], Hint::None);
        self.builder.begin_region(&[], &[]);
        let frame = self.push_frame(Op::Exit, label, results);
        let flow = body(self, frame)?;
        if !self.frames[frame].jumps.is_empty() {
            self.end_region(flow);
            return Ok(self.close(results));
        }
        self.builder.dissolve();
        let first_argument = self.frames[frame].first_argument;
        self.pop_frame();
        let outcome = match flow {
            Flow::Jump(target) if target == frame => (Flow::Next, self.read_each(first_argument, results)),
            _ => (flow, Values::new()),
        };
        self.environment.truncate(first_argument);
        Ok(outcome)
    }

    pub(super) fn push_frame(&mut self, op: Op, label: Label, arguments: &[TypeId]) -> FrameId {
        let first_argument = self.environment.len();
        for &ty in arguments {
            self.allocate(ty);
        }
        let (scope, outer_scope) = self.environment.enter();
        let (jumps, arrivals) = self.spare_frames.pop().map(|frame| (frame.jumps, frame.arrivals)).unwrap_or_default();
        self.frames.push(Frame {
            op,
            label,
            first_argument,
            scope,
            outer_scope,
            jumps,
            arrivals,
            has_folded_exit: false,
        });
        self.frames.len() - 1
    }

    fn pop_frame(&mut self) {
        let mut frame = self.frames.pop().expect("a frame is open");
        self.environment.leave(frame.outer_scope);
        frame.jumps.clear();
        frame.arrivals.clear();
        self.spare_frames.push(frame);
    }

    pub(super) fn terminator(&mut self, old: Value) -> Flow {
        let Some(frame) = self.target_of(old) else {
            self.builder.emit(Op::Unreachable, TypeId::VOID, &[]);
            return Flow::Ended;
        };
        let source = self.call.source;
        if source.operands(old) != [Value::ABSENT] {
            let arguments = self.values(source.operands(old));
            self.write_each(self.frames[frame].first_argument, &arguments);
        }
        Flow::Jump(frame)
    }

    /// The frame that a terminator of the source goes to. A loop's second frame serves its body, then its continuing.
    pub(super) fn target_of(&self, old: Value) -> Option<FrameId> {
        let (source, op) = (self.call.source, self.call.source[old].op);
        match op {
            Op::Return => Some(self.call.returns_to),
            Op::Exit | Op::Continue | Op::Repeat => {
                let control = source.controls[source[old].label()].instruction;
                let Binding::Frame(frame) = self.bindings[self.call.first_binding + control.index()] else {
                    return None;
                };
                Some(frame + usize::from(op != Op::Exit))
            }
            _ => None,
        }
    }

    /// Emits the jump that ends a region of the innermost frame, and undoes what the region did to the variables.
    pub(super) fn end_region(&mut self, flow: Flow) {
        if let Flow::Jump(target) = flow {
            let changed: SmallVec<[u32; 32]> = self.environment.changed_in(self.frames[target].scope).collect();
            self.steps += changed.len() / 2;
            for slot in changed {
                let (value, jump) = (self.read_leaf(slot), self.frames[target].jumps.len() as u32);
                self.frames[target].arrivals.push(Arrival { slot, jump, value });
            }
            let jump = self.builder.jump(self.frames[target].op, self.frames[target].label, &[]);
            self.frames[target].jumps.push(jump);
        }
        self.builder.end_region();
        self.environment.undo();
    }

    /// Closes the control instruction of the innermost frame, and gives the arguments of its exits.
    pub(super) fn close(&mut self, results: &[TypeId]) -> (Flow, Values) {
        self.merge(results, Builder::close).map_or_else(
            || {
                self.builder.emit(Op::Unreachable, TypeId::VOID, &[]);
                (Flow::Ended, Values::new())
            },
            |results| (Flow::Next, results),
        )
    }

    /// Ends the innermost frame, and gives its arguments, or `None` if nothing jumps to it. `receive` must make a value
    /// for each slot on which the jumps disagree.
    pub(super) fn merge(
        &mut self,
        arguments: &[TypeId],
        receive: impl FnOnce(&mut Builder<'a>, &[TypeId]) -> List<Value>,
    ) -> Option<Values> {
        let mut frame = self.frames.pop().expect("a frame is open");
        self.environment.leave(frame.outer_scope);
        frame.arrivals.sort_unstable();
        frame.arrivals.dedup();
        let count = frame.jumps.len();
        // One row for each new value, with what each jump passes for it.
        let mut rows: SmallVec<[Value; 32]> = SmallVec::new();
        let mut merged: SmallVec<[(u32, usize); 16]> = SmallVec::new();
        for arrivals in frame.arrivals.chunk_by(|a, b| a.slot == b.slot) {
            let (slot, start) = (arrivals[0].slot, rows.len());
            let unchanged = if arrivals.len() < count { self.read_leaf(slot) } else { Value::ABSENT };
            rows.resize(start + count, unchanged);
            for arrival in arrivals {
                rows[start + arrival.jump as usize] = self.without_invariants(arrival.value);
            }
            let (earlier, row) = rows.split_at(start);
            let shared = earlier.chunks(count).enumerate().rev().take(SHARING_WINDOW).find(|other| other.1 == row);
            match (self.common_value(row), shared) {
                (Some(value), _) => self.environment.set(slot, Slot { value, leaf: 0 }),
                (None, Some((number, _))) => merged.push((slot, number)),
                (None, None) => {
                    merged.push((slot, start / count));
                    continue;
                }
            }
            rows.truncate(start);
        }
        self.steps += rows.len();
        let types: TypeList = rows.iter().step_by(count.max(1)).map(|&value| self.builder.ty(value)).collect();
        self.builder.flags = hlslc_ir::Flags::empty();
        let received = receive(&mut self.builder, &types);
        for (slot, number) in merged {
            self.environment.set(slot, Slot { value: self.builder.function.lists[received][number], leaf: 0 });
        }
        if self.tracker.is_some() {
            frame.arrivals.chunk_by(|a, b| a.slot == b.slot).for_each(|arrivals| self.note_slot(arrivals[0].slot));
        }
        let function = &mut self.builder.function;
        for (number, &jump) in frame.jumps.iter().enumerate().filter(|_| !rows.is_empty()) {
            function[jump].operands = function.lists.collect(rows[number..].iter().step_by(count).copied());
        }
        let arguments = (count > 0).then(|| self.read_each(frame.first_argument, arguments));
        self.environment.truncate(frame.first_argument);
        frame.jumps.clear();
        frame.arrivals.clear();
        self.spare_frames.push(frame);
        arguments
    }

    /// The one value that all the jumps pass, if it can be used where they meet.
    fn common_value(&self, row: &[Value]) -> Option<Value> {
        let mut defined = row.iter().copied().filter(|&value| self.builder.function[value].op != Op::Undefined);
        let first = defined.next().unwrap_or(row[0]);
        (defined.all(|value| value == first) && self.builder.is_in_scope(first)).then_some(first)
    }

    pub(super) fn without_invariants(&self, mut value: Value) -> Value {
        while self.builder.function[value].op == Op::Argument
            && let Some(&first) = self.invariants.get(&value)
        {
            value = first;
        }
        value
    }

    pub(super) fn read_each(&mut self, mut first: u32, types: &[TypeId]) -> Values {
        let mut values = Values::new();
        for &ty in types {
            values.push(self.read(first, ty));
            first += self.shapes.leaves(ty);
        }
        values
    }

    pub(super) fn write_each(&mut self, mut first: u32, values: &[Value]) {
        for &value in values {
            let ty = self.builder.ty(value);
            self.write(first, ty, value);
            first += self.shapes.leaves(ty);
        }
    }

    /// Makes the arguments of a frame unknown, in an attempt that has already failed.
    pub(super) fn forget_arguments(&mut self, frame: FrameId, types: &[TypeId]) {
        let unknown: Values = types.iter().map(|&ty| self.unknown(ty)).collect();
        self.write_each(self.frames[frame].first_argument, &unknown);
    }

    pub(super) fn types_of(&self, old: &[Value]) -> TypeList {
        old.iter().map(|&value| self.call.source[value].ty).collect()
    }

    /// Binds the results of a control instruction of the source, and passes the flow on.
    pub(super) fn conclude(&mut self, label: Label, (flow, results): (Flow, Values)) -> Flow {
        let source = self.call.source;
        for (&old, &new) in source.results_of(label).iter().zip(&results) {
            self.bind(old, Binding::Value(new));
        }
        flow
    }
}
