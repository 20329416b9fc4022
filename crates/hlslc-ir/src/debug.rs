//! What a debugger needs: the source's scopes and variables, and what each variable holds as the code runs.
//!
//! None of it is an instruction, so no pass can decide differently because of it. An instruction names its [`Context`],
//! and a [`Note`] stands between two instructions, by their order in the arena.

use hlslc_base::{HashMap, HashSet, IndexVec, Span, define_index};
use hlslc_interface::{Scalar, Type, TypeId, Types};

use crate::{Function, Op, Region, Value};

/// A larger variable is not described.
pub const MAX_DESCRIBED_SCALARS: u32 = 256;

define_index! { pub struct ScopeId; }
define_index! { pub struct VariableId; }

/// A [`Context`], in the two bytes that an instruction has to spare.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ContextId(u16);

impl ContextId {
    pub const NONE: Self = Self(0);
}

#[derive(Clone, Debug, Default)]
pub struct Symbols {
    pub scopes: IndexVec<ScopeId, Scope>,
    pub variables: IndexVec<VariableId, Variable>,
    contexts: Vec<Context>,
    context_ids: HashMap<Context, ContextId>,
}

#[derive(Clone, Debug)]
pub struct Scope {
    pub span: Span,
    pub kind: ScopeKind,
}

#[derive(Clone, Debug)]
pub enum ScopeKind {
    /// The signature is the result, and then the parameters.
    Function {
        name: String,
        signature: Vec<TypeId>,
    },
    Block {
        parent: ScopeId,
    },
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub ty: TypeId,
    pub span: Span,
    pub scope: ScopeId,
    /// A parameter's place in its list, from 1. Otherwise 0.
    pub argument: u32,
}

/// A scope, in one inlined copy of its function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Context {
    pub scope: ScopeId,
    pub call: Option<Call>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Call {
    pub span: Span,
    pub context: ContextId,
}

/// A variable, in one inlined copy of its function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Subject {
    pub variable: VariableId,
    pub context: ContextId,
}

/// From here on, one scalar of a variable has this content.
#[derive(Clone, Copy, Debug)]
pub struct Note {
    /// The next instruction that was made.
    pub position: Value,
    pub subject: Subject,
    /// In order of members, elements, rows and lanes.
    pub scalar: u32,
    pub content: Content,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// It is undefined, or was optimised away.
    Unknown,
    Bits(u64),
    /// A value's scalar. Being noted does not keep a value alive.
    Part(Value, u32),
    /// Before optimisation only: all of the variable is this value, or lives where it points.
    Whole(Value),
}

impl Symbols {
    /// `None` once the numbers have run out.
    pub fn intern(&mut self, context: Context) -> Option<ContextId> {
        self.context_ids.get(&context).copied().or_else(|| {
            let id = ContextId(u16::try_from(self.contexts.len() + 1).ok()?);
            self.contexts.push(context);
            Some(*self.context_ids.entry(context).or_insert(id))
        })
    }

    pub fn context(&self, id: ContextId) -> Option<Context> {
        self.contexts.get(usize::from(id.0).checked_sub(1)?).copied()
    }

    /// The context of the outermost scope of `function` itself.
    pub fn root_of(&mut self, function: &Function) -> Option<ContextId> {
        let scope = self.function_of(function)?;
        self.intern(Context { scope, call: None })
    }

    /// The source's function that `function` was made from.
    pub fn function_of(&self, function: &Function) -> Option<ScopeId> {
        let mut context = function.instructions.values().find_map(|each| self.context(each.context))?;
        while let Some(call) = context.call {
            context = self.context(call.context)?;
        }
        let mut scope = context.scope;
        while let ScopeKind::Block { parent } = self.scopes[scope].kind {
            scope = parent;
        }
        Some(scope)
    }
}

/// What is not a number, such as a resource, counts as one scalar. The count stops just above
/// [`MAX_DESCRIBED_SCALARS`].
pub fn scalar_count(types: &Types, ty: TypeId) -> u32 {
    let count = match (types[ty], types.part_count(ty)) {
        (Type::Struct(_), _) => {
            let mut members = types.members(ty).iter();
            let add = |sum, member: &hlslc_interface::Member| {
                Some(sum + scalar_count(types, member.ty).max(1)).filter(|&sum| sum <= MAX_DESCRIBED_SCALARS)
            };
            members.try_fold(0, add).unwrap_or(u32::MAX)
        }
        (_, Some(parts)) => parts.saturating_mul(scalar_count(types, types.part(ty, 0))),
        (_, None) => 1,
    };
    count.clamp(1, MAX_DESCRIBED_SCALARS + 1)
}

/// The number of scalars before a part of `ty`.
pub fn scalars_before(types: &Types, ty: TypeId, part: u32) -> u32 {
    match types[ty] {
        Type::Struct(_) => (0..part).map(|index| scalar_count(types, types.part(ty, index))).sum(),
        _ => part.saturating_mul(scalar_count(types, types.part(ty, 0))),
    }
}

/// The part of `ty` that holds one of its scalars, and the scalar's number in it.
pub fn locate_scalar(types: &Types, ty: TypeId, mut scalar: u32) -> Option<(u32, u32)> {
    let parts = types.part_count(ty)?;
    if !matches!(types[ty], Type::Struct(_)) {
        let count = scalar_count(types, types.part(ty, 0));
        return Some((scalar / count, scalar % count));
    }
    (0..parts).find_map(|index| match scalar.checked_sub(scalar_count(types, types.part(ty, index))) {
        Some(rest) => {
            scalar = rest;
            None
        }
        None => Some((index, scalar)),
    })
}

/// The type of one of the scalars of `ty`, if it is a number. `step` is told each part on the way to it.
pub fn path_to_scalar(types: &Types, mut ty: TypeId, mut scalar: u32, mut step: impl FnMut(u32)) -> Option<Scalar> {
    while let Some((part, rest)) = locate_scalar(types, ty, scalar) {
        step(part);
        (ty, scalar) = (types.part(ty, part), rest);
    }
    types.scalar_of(ty)
}

/// The bits that the first `scalars` of `ty` take, for a debugger. Nothing is padded.
pub fn bit_offset(types: &Types, ty: TypeId, scalars: u32) -> u32 {
    (0..scalars).map(|scalar| path_to_scalar(types, ty, scalar, drop).map_or(4, Scalar::size) * 8).sum()
}

pub fn bit_size(types: &Types, ty: TypeId) -> u32 {
    bit_offset(types, ty, scalar_count(types, ty))
}

/// A function's notes, by the instruction that they stand before.
#[derive(Default)]
pub struct Anchors {
    notes: Vec<Note>,
    ranges: HashMap<Value, std::ops::Range<usize>>,
}

impl Anchors {
    /// A note gives a value only if that is in scope, and calls a scalar unknown only if an earlier one knew it.
    pub fn of(function: &Function) -> Self {
        if function.notes.is_empty() {
            return Self::default();
        }
        // What a pass adds or moves up is newer than the code after it, and must not draw that code's notes to itself.
        let mut oldest_ahead = Vec::new();
        function.walk(function.body, &mut |value| oldest_ahead.push(value));
        for index in (1..oldest_ahead.len()).rev() {
            oldest_ahead[index - 1] = oldest_ahead[index - 1].min(oldest_ahead[index]);
        }
        let mut placer = Placer {
            function,
            oldest_ahead: oldest_ahead.into_iter(),
            rest: &function.notes,
            in_scope: IndexVec::filled(false, function.instructions.len()),
            ever_known: HashSet::default(),
            anchors: Self::default(),
        };
        placer.region(function.body);
        placer.anchors
    }

    #[inline]
    pub fn before(&self, value: Value) -> &[Note] {
        if self.notes.is_empty() {
            return &[];
        }
        self.ranges.get(&value).map_or(&[], |range| &self.notes[range.clone()])
    }
}

struct Placer<'a> {
    function: &'a Function,
    oldest_ahead: std::vec::IntoIter<Value>,
    rest: &'a [Note],
    in_scope: IndexVec<Value, bool>,
    ever_known: HashSet<(Subject, u32)>,
    anchors: Anchors,
}

impl Placer<'_> {
    fn region(&mut self, region: Region) {
        let function = self.function;
        self.set_scope(&function.lists[region.parameters], true);
        for &value in &function.lists[region.instructions] {
            self.place_before(value);
            if function[value].op.is_control() {
                let regions = function.regions_of(function[value].label());
                regions.iter().for_each(|&inner| self.region(inner));
                regions.iter().for_each(|inner| self.set_scope(&function.lists[inner.parameters], false));
            }
            self.set_scope(&[value], true);
        }
        self.set_scope(&function.lists[region.instructions], false);
    }

    fn set_scope(&mut self, values: &[Value], is_in_scope: bool) {
        for &value in values {
            self.in_scope[value] = is_in_scope;
            if self.function[value].op.is_control() {
                self.set_scope(self.function.results_of(self.function[value].label()), is_in_scope);
            }
        }
    }

    fn place_before(&mut self, value: Value) {
        let oldest = self.oldest_ahead.next().unwrap_or(value);
        let (due, rest) = self.rest.split_at(self.rest.iter().take_while(|note| note.position <= oldest).count());
        let start = self.anchors.notes.len();
        for &(mut note) in due {
            if let Content::Part(value, _) = note.content
                && !self.in_scope[value]
                && self.function[value].op != Op::Specialization
            {
                note.content = Content::Unknown;
            }
            if note.content != Content::Unknown {
                self.ever_known.insert((note.subject, note.scalar));
            }
            if self.ever_known.contains(&(note.subject, note.scalar)) {
                self.anchors.notes.push(note);
            }
        }
        if start < self.anchors.notes.len() {
            self.anchors.ranges.insert(value, start..self.anchors.notes.len());
        }
        self.rest = rest;
    }
}
