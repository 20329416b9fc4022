//! A function's code: one array of instructions, in which each terminator ends a basic block.

use hlslc_base::{IndexVec, List, ListPool, Symbol};

use crate::{AttributesId, Label, LocalId, Location, MetadataId, MetadataKind, TypeId, Value};

#[derive(Default)]
pub struct Body {
    pub instructions: Vec<Instruction>,
    pub operands: ListPool<Value>,
    /// The types of the parameters, and then of each result that is not `void`.
    pub locals: IndexVec<LocalId, TypeId>,
    /// The number of the block that each label names.
    pub labels: IndexVec<Label, u32>,
    pub block_count: u32,
    /// In the order of their instructions.
    pub attachments: Vec<Attachment>,
    /// Of locals and labels. Most have none.
    pub names: Vec<(Value, Symbol)>,
    /// One for each instruction, or none at all.
    pub locations: Vec<Option<Location>>,
    /// The locals that debug information refers to.
    pub described_locals: Vec<LocalId>,
}

#[derive(Clone, Copy, Debug)]
pub struct Instruction {
    pub operation: Operation,
    pub ty: TypeId,
    pub operands: List<Value>,
}

#[derive(Clone, Copy, Debug)]
pub struct Attachment {
    pub instruction: u32,
    pub kind: MetadataKind,
    pub node: MetadataId,
}

/// What an instruction does. Each variant's comment lists its operands. An alignment is in bytes, or 0 for none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// Left, right. The flags are bitcode's: fast-math for floats, wrapping or exactness for integers.
    Binary {
        operator: BinaryOperator,
        flags: u8,
    },
    /// Left, right.
    Compare {
        predicate: Predicate,
        flags: u8,
    },
    /// The value.
    Cast(Cast),
    /// If true, if false, the condition.
    Select,
    /// The aggregate.
    ExtractValue(u32),
    /// The aggregate, the part.
    InsertValue(u32),
    /// The vector, the index.
    ExtractElement,
    /// The vector, the element, the index.
    InsertElement,
    /// Two vectors, the mask.
    ShuffleVector,
    /// The function, the arguments.
    Call(Option<AttributesId>),
    /// The number of items.
    Alloca {
        allocated: TypeId,
        alignment: u8,
    },
    /// The pointer, the indices.
    ElementPointer {
        pointee: TypeId,
        in_bounds: bool,
    },
    /// The pointer.
    Load {
        alignment: u8,
        volatile: bool,
    },
    /// The pointer, the value.
    Store {
        alignment: u8,
        volatile: bool,
    },
    /// The pointer, the value. Sequentially consistent, as all of DXIL's atomics are.
    Atomic(AtomicOperation),
    /// The pointer, the expected value, the new one.
    CompareExchange,
    /// Pairs of a value and the label that it comes from.
    Phi,
    /// A label; or the label if true, the label if false and the condition.
    Branch,
    /// The selector, the default label, and pairs of a constant and a label.
    Switch,
    /// Nothing, or the value.
    Return,
    Unreachable,
}

impl Operation {
    pub const FAST_MATH: u8 = 0x1f;

    pub fn is_terminator(self) -> bool {
        matches!(self, Self::Branch | Self::Switch | Self::Return | Self::Unreachable)
    }
}

/// Numbered as in bitcode, where floats use `Add`, `Sub`, `Mul`, `Div` and `Rem`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOperator {
    Add,
    Sub,
    Mul,
    UnsignedDiv,
    Div,
    UnsignedRem,
    Rem,
    ShiftLeft,
    LogicalShiftRight,
    ArithmeticShiftRight,
    And,
    Or,
    Xor,
}

/// Numbered as in bitcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cast {
    Truncate,
    ZeroExtend,
    SignExtend,
    FloatToUnsigned,
    FloatToSigned,
    UnsignedToFloat,
    SignedToFloat,
    FloatTruncate,
    FloatExtend,
    PointerToInteger,
    IntegerToPointer,
    Bits,
    AddressSpace,
}

/// Numbered as in bitcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Predicate {
    False,
    OrderedEqual,
    OrderedGreater,
    OrderedGreaterEqual,
    OrderedLess,
    OrderedLessEqual,
    OrderedNotEqual,
    Ordered,
    Unordered,
    UnorderedEqual,
    UnorderedGreater,
    UnorderedGreaterEqual,
    UnorderedLess,
    UnorderedLessEqual,
    UnorderedNotEqual,
    True,
    Equal = 32,
    NotEqual,
    UnsignedGreater,
    UnsignedGreaterEqual,
    UnsignedLess,
    UnsignedLessEqual,
    SignedGreater,
    SignedGreaterEqual,
    SignedLess,
    SignedLessEqual,
}

/// Numbered as in bitcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AtomicOperation {
    Exchange,
    Add,
    Sub,
    And,
    Nand,
    Or,
    Xor,
    SignedMax,
    SignedMin,
    UnsignedMax,
    UnsignedMin,
}

impl Body {
    pub fn new(parameters: &[TypeId], expected_instructions: usize) -> Self {
        let mut locals = Vec::with_capacity(parameters.len() + expected_instructions);
        locals.extend_from_slice(parameters);
        Self {
            instructions: Vec::with_capacity(expected_instructions),
            operands: ListPool::with_capacity(expected_instructions * 3),
            locals: locals.into(),
            ..Self::default()
        }
    }

    /// Appends an instruction that has a result.
    #[inline]
    pub fn value(&mut self, operation: Operation, ty: TypeId, operands: &[Value]) -> Value {
        debug_assert!(ty != TypeId::VOID);
        self.instructions.push(Instruction { operation, ty, operands: self.operands.add(operands) });
        self.locals.push(ty).into()
    }

    /// Appends an instruction that has none.
    #[inline]
    pub fn statement(&mut self, operation: Operation, operands: &[Value]) {
        self.instructions.push(Instruction { operation, ty: TypeId::VOID, operands: self.operands.add(operands) });
        self.block_count += u32::from(operation.is_terminator());
    }

    /// A label that names the current block until it is placed elsewhere.
    pub fn label(&mut self) -> Label {
        self.labels.push(self.block_count)
    }

    /// Makes `label` name the block that the next instruction goes into.
    pub fn place(&mut self, label: Label) {
        self.labels[label] = self.block_count;
    }

    /// Gives an earlier instruction other operands, as a loop's phi needs once its back edges are known.
    pub fn set_operands(&mut self, instruction: usize, operands: &[Value]) {
        self.instructions[instruction].operands = self.operands.add(operands);
    }

    /// Attaches metadata to the last instruction.
    pub fn attach(&mut self, kind: MetadataKind, node: MetadataId) {
        self.attachments.push(Attachment { instruction: self.instructions.len() as u32 - 1, kind, node });
    }
}
