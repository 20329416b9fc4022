//! Functions, their instructions and their regions.

use hlslc_base::{IndexVec, List, ListPool, Span, define_index};
use hlslc_interface::{TypeId, Types};

use crate::Op;
use crate::debug::{ContextId, Note};

/// Room for the instructions of a small function.
pub(crate) const FIRST_CAPACITY: usize = 32;

define_index! {
    /// An instruction, and the value that it gives.
    pub struct Value;
}
define_index! {
    /// A `block`, `if`, `switch` or `loop`, as the target of jumps.
    pub struct Label;
}

impl Value {
    /// Stands in the place of an optional operand that is not given. Every function has it, with type void.
    pub const ABSENT: Value = Value::new(0);

    #[inline]
    pub fn present(self) -> Option<Value> {
        (self != Value::ABSENT).then_some(self)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Instruction {
    pub op: Op,
    pub flags: Flags,
    pub ty: TypeId,
    /// What it holds is given with each [`Op`]; otherwise 0.
    pub immediate: u64,
    pub operands: List<Value>,
    pub span: Span,
    pub context: ContextId,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u8 {
        /// No rewrite may change this float result.
        const PRECISE = 1;
        /// On a resource handle: its index may differ between the threads of a wave.
        const NON_UNIFORM = 1 << 1;
        /// On a `global` or a `parameter`: nothing writes to it.
        const READ_ONLY = 1 << 2;
        /// Its float result is a `half`, which a Direct3D 9 pixel shader may compute with fewer bits.
        const PARTIAL = 1 << 3;
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Region {
    /// [`Op::Argument`] values. Only a function's body and the two regions of a loop have any.
    pub parameters: List<Value>,
    /// The last is the terminator.
    pub instructions: List<Value>,
    /// In a `switch`, the bits of the selectors that lead here.
    pub selectors: List<u64>,
}

/// What a control instruction owns.
#[derive(Clone, Copy, Debug)]
pub struct Control {
    pub instruction: Value,
    /// `block`: one. `if`: then and else. `loop`: body and continuing. `switch`: the cases, of which the last is also
    /// the default.
    pub regions: List<Region>,
    /// [`Op::Result`] values, in scope after the instruction.
    pub results: List<Value>,
    pub hint: Hint,
}

/// What the source asks for a branch or a loop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Hint {
    #[default]
    None,
    Branch,
    Flatten,
    /// Unroll fully, or at most so many times.
    Unroll(Option<u32>),
    /// Do not unroll.
    Loop,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    pub span: Span,
    pub result: TypeId,
    pub body: Region,
    pub instructions: IndexVec<Value, Instruction>,
    pub controls: IndexVec<Label, Control>,
    pub lists: ListPool<Value>,
    pub regions: ListPool<Region>,
    pub selectors: ListPool<u64>,
    /// In the order of their positions.
    pub notes: Vec<Note>,
}

impl Instruction {
    /// The label that a control instruction owns, or that a jump goes to.
    #[inline]
    pub fn label(&self) -> Label {
        self.id()
    }

    /// The immediate, as the index of a function, global, resource or parameter.
    #[inline]
    pub fn id<I: hlslc_base::Index>(&self) -> I {
        I::from_index(self.immediate as usize)
    }
}

impl Function {
    /// A function with no body yet.
    pub fn new(name: impl Into<String>, result: TypeId, span: Span) -> Self {
        let mut instructions = IndexVec::with_capacity(FIRST_CAPACITY);
        instructions.push(Instruction {
            op: Op::Absent,
            flags: Flags::empty(),
            ty: TypeId::VOID,
            immediate: 0,
            operands: List::EMPTY,
            span: Span::NONE,
            context: ContextId::NONE,
        });
        Self {
            name: name.into(),
            span,
            result,
            body: Region::default(),
            instructions,
            controls: IndexVec::new(),
            lists: ListPool::with_capacity(2 * FIRST_CAPACITY),
            regions: ListPool::default(),
            selectors: ListPool::default(),
            notes: Vec::new(),
        }
    }

    #[inline]
    pub fn operands(&self, value: Value) -> &[Value] {
        &self.lists[self[value].operands]
    }

    #[inline]
    pub fn regions_of(&self, label: Label) -> &[Region] {
        &self.regions[self.controls[label].regions]
    }

    #[inline]
    pub fn results_of(&self, label: Label) -> &[Value] {
        &self.lists[self.controls[label].results]
    }

    /// The bits of a scalar constant.
    #[inline]
    pub fn constant_bits(&self, value: Value) -> Option<u64> {
        (self[value].op == Op::Constant).then_some(self[value].immediate)
    }

    /// Whether `value` is a constant scalar or aggregate.
    #[inline]
    pub fn is_constant(&self, value: Value) -> bool {
        matches!(self[value].op, Op::Constant | Op::Composite)
    }

    /// The pointer that the path of `pointer` starts from.
    pub fn root_of(&self, mut pointer: Value) -> Value {
        while self[pointer].op == Op::Access {
            pointer = self.operands(pointer)[0];
        }
        pointer
    }

    /// Whether what a pointer or a resource handle leads to never changes.
    pub fn is_read_only(&self, types: &Types, pointer_or_handle: Value) -> bool {
        let root = self.root_of(pointer_or_handle);
        let root = &self[if self[root].op == Op::Contents { self.operands(root)[0] } else { root }];
        root.flags.contains(Flags::READ_ONLY) || types.resource(root.ty).is_some_and(|resource| !resource.is_writable())
    }

    /// Whether any instruction, live or dead, is an `op`. It is much quicker than a [`walk`](Self::walk).
    pub fn may_have(&self, op: Op) -> bool {
        self.instructions.values().any(|instruction| instruction.op == op)
    }

    /// The last instruction of `region`.
    #[inline]
    pub fn terminator(&self, region: Region) -> Value {
        self.lists[region.instructions].last().copied().unwrap_or(Value::ABSENT)
    }

    /// Visits the instructions of `region` in order, each control instruction before its own regions.
    pub fn walk(&self, region: Region, visit: &mut impl FnMut(Value)) {
        for &value in &self.lists[region.instructions] {
            visit(value);
            if self[value].op.is_control() {
                for &inner in self.regions_of(self[value].label()) {
                    self.walk(inner, visit);
                }
            }
        }
    }
}

impl std::ops::Index<Value> for Function {
    type Output = Instruction;

    #[inline]
    fn index(&self, value: Value) -> &Instruction {
        &self.instructions[value]
    }
}

impl std::ops::IndexMut<Value> for Function {
    #[inline]
    fn index_mut(&mut self, value: Value) -> &mut Instruction {
        &mut self.instructions[value]
    }
}
