//! An LLVM module as it was read, from text or from bitcode.
//!
//! Everything is in flat arenas. One arena holds all values, whether constant, global or local, so a reader resolves a
//! forward reference by reserving the value and filling it in later.
//!
//! A reader promises only that every index is in range and that it keeps to the shapes that [`Operation`] lists as far
//! as its input does. Operands are counted, and types checked, before anything is imported.
//!
//! What cannot change a shader's meaning is left out: calling conventions, sections, comdats, orderings of atomics, and
//! all of the debug information but the source lines.

mod attributes;
mod instruction;
mod layout;
mod metadata;
mod types;

use hlslc_base::{IndexVec, Interner, List, ListPool, Symbol, define_index};

pub use attributes::{Attribute, AttributeValue, Attributes, AttributesId};
pub use instruction::{AtomicOperator, BinaryOperator, Bundle, Cast, Flags, Instruction, Operation, Predicate};
pub use layout::{DataLayout, Extent};
pub use metadata::{Attachment, Metadata, MetadataId};
pub use types::{Type, TypeId, Types};

define_index! {
    /// Any value of the module: a constant, a global, a parameter or a result.
    pub struct ValueId;
}
define_index! { pub struct GlobalId; }
define_index! { pub struct FunctionId; }
define_index! {
    /// A block of one function. The first is its entry.
    pub struct BlockId;
}
define_index! {
    /// An instruction of one function.
    pub struct InstructionId;
}

#[derive(Default)]
pub struct Module {
    pub names: Interner,
    pub triple: String,
    pub layout: DataLayout,
    pub types: Types,
    pub values: IndexVec<ValueId, Value>,
    pub globals: IndexVec<GlobalId, Global>,
    pub functions: IndexVec<FunctionId, Function>,
    pub attributes: IndexVec<AttributesId, Attributes>,
    pub metadata: IndexVec<MetadataId, Metadata>,
    pub named_metadata: Vec<(Symbol, Vec<MetadataId>)>,
    pub operands: ListPool<ValueId>,
    pub targets: ListPool<BlockId>,
    pub indices: ListPool<u32>,
    pub bundles: ListPool<Bundle>,
    pub attachments: ListPool<Attachment>,
}

#[derive(Clone, Debug)]
pub struct Value {
    pub ty: TypeId,
    pub kind: ValueKind,
    /// Without its `@` or `%`.
    pub name: Option<Symbol>,
}

#[derive(Clone, Debug)]
pub enum ValueKind {
    Global(GlobalId),
    Function(FunctionId),
    /// Another name for a constant.
    Alias(ValueId),
    /// By its position.
    Parameter(u32),
    Result(InstructionId),
    /// Metadata as a call's argument.
    Metadata(MetadataId),
    /// Inline assembly, as what a call calls.
    Assembly {
        is_empty: bool,
    },
    /// `undef` or `poison`.
    Undefined,
    /// `zeroinitializer`, `null` or `none`, of any type.
    Zero,
    /// Zero-extended from its type's width. With a vector type, this and `Float` are splats.
    Integer(u128),
    /// The bits, in the type's own format.
    Float(u64),
    /// Of a struct, an array or a vector.
    Aggregate(List<ValueId>),
    /// The bits of each scalar of an array or a vector.
    Data(Box<[u64]>),
    /// A constant expression, with the operands that the instruction would have.
    Expression(Operation, List<ValueId>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    External,
    /// Also `private`.
    Internal,
    /// May be defined in several modules: `weak`, `linkonce`, `common`, `available_externally` and their like.
    Shared,
    Appending,
}

impl Linkage {
    /// By its keyword in assembly.
    pub fn from_name(name: &str) -> Option<Self> {
        Some(match name {
            "external" | "extern_weak" => Self::External,
            "internal" | "private" => Self::Internal,
            "weak" | "weak_odr" | "linkonce" | "linkonce_odr" | "common" | "available_externally" => Self::Shared,
            "appending" => Self::Appending,
            _ => return None,
        })
    }
}

/// A global variable.
#[derive(Clone, Debug)]
pub struct Global {
    /// The pointer to it, which has its name and its address space.
    pub value: ValueId,
    /// Of what it holds.
    pub ty: TypeId,
    pub initializer: Option<ValueId>,
    pub linkage: Linkage,
    pub is_constant: bool,
    /// In bytes, or 0.
    pub alignment: u32,
    /// Only `function` is filled in.
    pub attributes: Option<AttributesId>,
    pub attachments: List<Attachment>,
}

#[derive(Clone, Debug)]
pub struct Function {
    /// The pointer to it, which has its name.
    pub value: ValueId,
    /// A [`Type::Function`].
    pub ty: TypeId,
    pub linkage: Linkage,
    /// Its visibility is `hidden`.
    pub is_hidden: bool,
    pub attributes: Option<AttributesId>,
    pub attachments: List<Attachment>,
    pub body: Body,
}

/// Empty in a declaration.
#[derive(Clone, Debug, Default)]
pub struct Body {
    pub parameters: Vec<ValueId>,
    pub blocks: IndexVec<BlockId, Block>,
    pub instructions: IndexVec<InstructionId, Instruction>,
}

/// A run of instructions, of which the last is the only terminator.
#[derive(Clone, Debug, Default)]
pub struct Block {
    pub range: std::ops::Range<usize>,
}

impl Body {
    pub fn is_empty(&self) -> bool {
        self.blocks.is_empty()
    }

    pub fn instructions_of(&self, block: BlockId) -> &[Instruction] {
        &self.instructions.values().as_slice()[self.blocks[block].range.clone()]
    }
}

impl Module {
    pub fn add_value(&mut self, ty: TypeId, kind: ValueKind) -> ValueId {
        self.values.push(Value { ty, kind, name: None })
    }

    pub fn type_of(&self, value: ValueId) -> TypeId {
        self.values[value].ty
    }

    pub fn result_type(&self, instruction: &Instruction) -> TypeId {
        instruction.result.map_or(TypeId::VOID, |result| self.type_of(result))
    }

    /// Empty if it has none.
    pub fn name_of(&self, value: ValueId) -> &str {
        self.values[value].name.map_or("", |name| self.names.text(name))
    }

    pub fn function_name(&self, function: FunctionId) -> &str {
        self.name_of(self.functions[function].value)
    }

    /// Empty unless it is a named struct or a target's type.
    pub fn type_name(&self, ty: TypeId) -> &str {
        match self.types[ty] {
            Type::Struct { name: Some(name), .. } | Type::Opaque { name: Some(name) } | Type::Target { name, .. } => {
                self.names.text(name)
            }
            _ => "",
        }
    }

    /// The low 64 bits of a scalar integer constant.
    pub fn integer(&self, value: ValueId) -> Option<u64> {
        match (&self.values[value].kind, &self.types[self.type_of(value)]) {
            (&ValueKind::Integer(bits), Type::Integer(_)) => Some(bits as u64),
            (ValueKind::Zero, Type::Integer(_)) => Some(0),
            _ => None,
        }
    }

    pub fn is_undefined(&self, value: ValueId) -> bool {
        matches!(self.values[value].kind, ValueKind::Undefined)
    }

    pub fn as_function(&self, value: ValueId) -> Option<FunctionId> {
        if let ValueKind::Function(function) = self.values[value].kind { Some(function) } else { None }
    }

    pub fn as_global(&self, value: ValueId) -> Option<GlobalId> {
        if let ValueKind::Global(global) = self.values[value].kind { Some(global) } else { None }
    }

    /// The text of a global that holds a string, up to its first zero.
    pub fn string(&self, global: ValueId) -> Option<String> {
        match &self.values[self.globals[self.as_global(global)?].initializer?].kind {
            ValueKind::Data(bytes) => {
                String::from_utf8(bytes.iter().map(|&byte| byte as u8).take_while(|&byte| byte != 0).collect()).ok()
            }
            ValueKind::Zero => Some(String::new()),
            _ => None,
        }
    }
}
