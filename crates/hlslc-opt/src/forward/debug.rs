//! Carrying debug information through the pass.
//!
//! The first round gives each inlined copy of a scope its own context, and notes what a named variable holds wherever its
//! slots change. Later rounds only copy contexts and notes.

use hlslc_base::{HashMap, IndexVec, Span};
use hlslc_interface::{Type, TypeId};
use hlslc_ir::debug::{
    self, Anchors, Call, Content, Context, ContextId, MAX_DESCRIBED_SCALARS, Note, Subject, Symbols, Variable,
};
use hlslc_ir::{FunctionId, Op, Storage, Value};

use super::variables::{Place, PlaceId};
use super::{Binding, Evaluator};

/// A value that is passed around is held by many variables, of which only the latest can still be in scope.
const MAX_HOLDERS: usize = 8;

pub(super) struct Tracker<'a> {
    symbols: &'a mut Symbols,
    anchors: &'a IndexVec<FunctionId, Anchors>,
    /// Those that are being inlined, outermost first.
    calls: Vec<Inlining>,
    /// The variables whose slots are in use. A pointer parameter names its caller's slots again.
    names: Vec<Name>,
    /// The variables that hold a load of an aggregate, and from which scalar. Only its parts will really be loaded.
    lazy: HashMap<Value, Vec<(Subject, u32)>>,
    /// Where the function that the wrapper stands for returns, once it has been called.
    end: Option<Span>,
}

#[derive(Clone, Copy)]
struct Inlining {
    /// `None` for the function that an entry point's wrapper stands for.
    call: Option<Call>,
    caller: ContextId,
    first_name: usize,
}

#[derive(Clone, Copy)]
struct Name {
    subject: Subject,
    first_slot: u32,
    ty: TypeId,
}

impl<'a> Tracker<'a> {
    pub(super) fn new(symbols: &'a mut Symbols, anchors: &'a IndexVec<FunctionId, Anchors>) -> Self {
        Self { symbols, anchors, calls: Vec::new(), names: Vec::new(), lazy: HashMap::default(), end: None }
    }

    /// What a context of the function that is being inlined becomes.
    fn inlined(&mut self, context: ContextId) -> Option<ContextId> {
        let scope = self.symbols.context(context)?.scope;
        self.symbols.intern(Context { scope, call: self.calls.last()?.call })
    }

    /// The slots from `first` on belong to something new.
    pub(super) fn forget_slots(&mut self, first: u32) {
        while self.names.pop_if(|name| name.first_slot >= first).is_some() {}
    }
}

impl Evaluator<'_> {
    /// Statics are shown as variables of the entry point.
    pub(super) fn name_statics(&mut self) {
        let Some(tracker) = self.tracker.as_mut().filter(|_| self.round.is_first) else { return };
        let Some(context) = tracker.symbols.root_of(self.call.source) else { return };
        let Some(Context { scope, .. }) = tracker.symbols.context(context) else { return };
        self.builder.context = context;
        for (id, global) in self.globals.iter().filter(|(_, global)| global.storage == Storage::Private) {
            if let Binding::Place(place) = self.statics[id]
                && let Place::Slots(slots) = self.places[place]
                && debug::scalar_count(self.builder.types, global.ty) <= MAX_DESCRIBED_SCALARS
            {
                let variable =
                    Variable { name: global.name.clone(), ty: global.ty, span: global.span, scope, argument: 0 };
                let subject = Subject { variable: tracker.symbols.variables.push(variable), context };
                tracker.names.push(Name { subject, first_slot: slots.first, ty: slots.ty });
            }
        }
    }

    #[cold]
    pub(super) fn begin_inlining(&mut self, callee: FunctionId) {
        let Some(tracker) = &mut self.tracker else { return };
        tracker.forget_slots(self.environment.len());
        let (span, caller) = (self.builder.span, self.builder.context);
        let scope = tracker.symbols.context(caller).map(|context| context.scope);
        let is_wrapped = scope.is_none() || scope == tracker.symbols.function_of(&self.functions[callee]);
        if is_wrapped && scope.is_some() && tracker.calls.len() == 1 {
            let callee = &self.functions[callee];
            tracker.end = Some(callee[callee.terminator(callee.body)].span);
        }
        let call = (!is_wrapped).then_some(Call { span, context: caller });
        tracker.calls.push(Inlining { call, caller, first_name: tracker.names.len() });
    }

    #[cold]
    pub(super) fn end_inlining(&mut self) {
        if let Some(tracker) = &mut self.tracker
            && let Some(inlining) = tracker.calls.pop()
        {
            tracker.names.truncate(inlining.first_name);
            self.builder.context = inlining.caller;
        }
    }

    #[cold]
    pub(super) fn adopt_context(&mut self, old: Value) {
        let (Some(tracker), instruction) = (&mut self.tracker, &self.call.source[old]) else { return };
        if !self.round.is_first {
            self.builder.context = instruction.context;
        } else if !instruction.span.is_none() {
            let caller = tracker.calls.last().map(|inlining| inlining.caller);
            self.builder.context = tracker.inlined(instruction.context).or(caller).unwrap_or_default();
            // To someone who steps through the source, outputs are written by `return`.
            if tracker.calls.len() == 1 && matches!(instruction.op, Op::Store | Op::Return) {
                self.builder.span = tracker.end.unwrap_or(self.builder.span);
            }
        }
    }

    #[cold]
    pub(super) fn follow_notes_before(&mut self, old: Value) {
        let Some(anchors) = self.tracker.as_ref().map(|tracker| tracker.anchors) else { return };
        for &Note { subject, scalar, content, .. } in anchors[self.call.id].before(old) {
            let content = match content {
                Content::Whole(old) => {
                    self.name(subject, old);
                    continue;
                }
                Content::Part(old, part) => match self.bindings[self.call.first_binding + old.index()] {
                    Binding::Value(value) => self.builder.content_of(value, part),
                    _ => Content::Unknown,
                },
                other => other,
            };
            self.builder.note(subject, scalar, content);
        }
    }

    fn name(&mut self, subject: Subject, old: Value) {
        let Some(tracker) = &mut self.tracker else { return };
        let Some(context) = tracker.inlined(subject.context) else { return };
        let (subject, source) = (Subject { context, ..subject }, self.call.source);
        match self.bindings[self.call.first_binding + old.index()] {
            Binding::Place(place) => {
                let Place::Slots(slots) = self.places[place] else { return };
                let name = Name { subject, first_slot: slots.first, ty: slots.ty };
                tracker.names.push(name);
                (0..self.shapes.leaves(slots.ty)).for_each(|leaf| self.describe_leaf(name, leaf));
            }
            Binding::Value(value) if !matches!(self.builder.types[source[old].ty], Type::Pointer(_)) => {
                self.describe(subject, 0, value);
            }
            // Importing a constant before the code does would change the order of values.
            Binding::Unset if source.is_constant(old) => self.describe_constant(subject, 0, old),
            _ => {}
        }
    }

    fn describe_constant(&mut self, subject: Subject, first: u32, old: Value) {
        let source = self.call.source;
        if let Some(bits) = source.constant_bits(old) {
            self.builder.note(subject, first, Content::Bits(bits));
        }
        for (&part, index) in source.operands(old).iter().zip(0..) {
            self.describe_constant(
                subject,
                first + debug::scalars_before(self.builder.types, source[old].ty, index),
                part,
            );
        }
    }

    fn describe(&mut self, subject: Subject, first: u32, value: Value) {
        self.builder.describe(subject, first, value);
        self.await_parts(subject, first, value);
    }

    fn await_parts(&mut self, subject: Subject, first: u32, value: Value) {
        let ty = self.builder.ty(value);
        match self.builder.function[value].op {
            Op::Load if !matches!(self.builder.types[ty], Type::Scalar(_) | Type::Vector(..)) => {
                self.tracker
                    .iter_mut()
                    .for_each(|tracker| tracker.lazy.entry(value).or_default().push((subject, first)));
            }
            Op::Construct if !self.shapes.is_leaf(ty) => {
                for index in 0..self.builder.function.operands(value).len() {
                    let first = first + debug::scalars_before(self.builder.types, ty, index as u32);
                    self.await_parts(subject, first, self.builder.function.operands(value)[index]);
                }
            }
            _ => {}
        }
    }

    /// `part` has just been taken from `whole`.
    #[cold]
    pub(super) fn note_extraction(&mut self, whole: Value, index: u32, part: Value) {
        let holders = self.tracker.as_ref().and_then(|tracker| tracker.lazy.get(&whole));
        let holders = holders.map_or(Vec::new(), |all| all[all.len().saturating_sub(MAX_HOLDERS)..].to_vec());
        for (subject, first) in holders {
            self.describe(
                subject,
                first + debug::scalars_before(self.builder.types, self.builder.ty(whole), index),
                part,
            );
        }
    }

    /// Something has been stored to `place`.
    #[cold]
    pub(super) fn note_store(&mut self, place: PlaceId) {
        let slots = self.slots_around(place);
        (slots.first..slots.first + self.shapes.leaves(slots.ty)).for_each(|slot| self.note_slot(slot));
    }

    /// `slot` has changed.
    #[inline]
    pub(super) fn note_slot(&mut self, slot: u32) {
        if self.tracker.is_some() {
            self.for_each_name_of(slot, Self::describe_leaf);
        }
    }

    /// `value` has just been loaded for `slot`, which holds a part of a lazy load.
    #[cold]
    pub(super) fn note_late_load(&mut self, slot: u32, value: Value) {
        self.for_each_name_of(slot, |this, name, leaf| {
            let first = this.leaf_within(name.ty, leaf).0;
            this.builder.describe(name.subject, first, value);
        });
    }

    #[cold]
    fn for_each_name_of(&mut self, slot: u32, mut visit: impl FnMut(&mut Self, Name, u32)) {
        for index in 0..self.tracker.as_ref().map_or(0, |tracker| tracker.names.len()) {
            let Some(name) = self.tracker.as_ref().map(|tracker| tracker.names[index]) else { return };
            if let Some(leaf) = slot.checked_sub(name.first_slot).filter(|&leaf| leaf < self.shapes.leaves(name.ty)) {
                visit(self, name, leaf);
            }
        }
    }

    fn describe_leaf(&mut self, name: Name, leaf: u32) {
        let slot = self.environment.get(name.first_slot + leaf);
        let (first, ty) = self.leaf_within(name.ty, leaf);
        let from = self.leaf_within(self.builder.ty(slot.value), slot.leaf).0;
        for scalar in 0..debug::scalar_count(self.builder.types, ty) {
            let content = self.builder.content_of(slot.value, from + scalar);
            self.builder.note(name.subject, first + scalar, content);
        }
    }

    /// The first scalar and the type of a leaf of `ty`.
    fn leaf_within(&self, mut ty: TypeId, mut leaf: u32) -> (u32, TypeId) {
        let (types, mut first) = (&*self.builder.types, 0);
        while !self.shapes.is_leaf(ty) {
            let (part, rest) = self.shapes.locate(types, ty, leaf);
            first += debug::scalars_before(types, ty, part);
            (ty, leaf) = (types.part(ty, part), rest);
        }
        (first, ty)
    }
}
