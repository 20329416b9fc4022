//! A module as it was read. It can hold what DXIL forbids, and every index in it is in range.

use hlslc_base::{IndexVec, Interner, List, ListPool, Symbol, define_index};

use super::debug::DebugKind;
use crate::dx::Opcode;
use crate::{
    Attribute, AttributeGroup, AttributeSlot, AttributesId, BinaryOperator, FunctionId, MetadataId, Type, TypeId,
    Types, VariableId,
};

define_index! {
    /// Any value of the module, whether global or local.
    pub struct ValueId;
}

#[derive(Default)]
pub struct Module {
    pub names: Interner,
    pub triple: String,
    pub data_layout: String,
    pub types: Types,
    pub attribute_groups: Vec<AttributeGroup>,
    /// Positions in `attribute_groups`.
    pub attribute_lists: IndexVec<AttributesId, Vec<usize>>,
    pub values: IndexVec<ValueId, Value>,
    pub operands: ListPool<ValueId>,
    pub numbers: ListPool<u32>,
    pub variables: IndexVec<VariableId, Variable>,
    pub functions: IndexVec<FunctionId, Function>,
    pub metadata: IndexVec<MetadataId, Metadata>,
    pub named_metadata: Vec<(Symbol, Vec<MetadataId>)>,
}

pub struct Value {
    pub ty: TypeId,
    pub kind: ValueKind,
    pub name: Option<Symbol>,
}

pub enum ValueKind {
    Variable(VariableId),
    Function(FunctionId),
    Parameter,
    /// The result of the instruction at this position in its function.
    Result(usize),
    /// Metadata as a call's argument.
    Metadata(MetadataId),
    Undefined,
    /// Of a pointer, vector or aggregate.
    Null,
    /// Sign-extended.
    Integer(i64),
    /// The bits, in the type's own format.
    Float(u64),
    Aggregate(List<ValueId>),
    /// The bits of each scalar of an array or vector.
    Data(Box<[u64]>),
    Expression(Operation, List<ValueId>),
}

pub struct Variable {
    pub value: ValueId,
    pub ty: TypeId,
    pub address_space: u32,
    pub initializer: Option<ValueId>,
    /// As assembly spells it.
    pub linkage: &'static str,
    pub is_constant: bool,
    pub unnamed_address: bool,
    pub alignment: u32,
}

pub struct Function {
    pub value: ValueId,
    pub ty: TypeId,
    pub result: TypeId,
    /// As assembly spells it.
    pub linkage: &'static str,
    pub convention: u32,
    pub attributes: Option<AttributesId>,
    pub unnamed_address: bool,
    pub alignment: u32,
    pub body: Body,
}

/// Empty in a declaration.
#[derive(Default)]
pub struct Body {
    pub parameters: Vec<ValueId>,
    pub blocks: Vec<Block>,
    pub instructions: Vec<Instruction>,
    pub attachments: Vec<Attachment>,
}

/// A kind's name, and a node.
pub type Attachment = (Symbol, MetadataId);

pub struct Block {
    /// Its instructions, of which the last is its only terminator.
    pub range: std::ops::Range<usize>,
    pub name: Option<Symbol>,
}

pub struct Instruction {
    pub operation: Operation,
    pub ty: TypeId,
    pub result: Option<ValueId>,
    /// In the order of assembly, but a call has its function first. Their types fit the operation.
    pub operands: List<ValueId>,
    /// The blocks of a terminator or a phi, or the path into an aggregate.
    pub numbers: List<u32>,
    pub block: u32,
    pub attachments: Vec<Attachment>,
}

/// Casts, predicates, orderings and flags have their numbers in bitcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Binary {
        operator: BinaryOperator,
        flags: u8,
    },
    Compare {
        predicate: u8,
        flags: u8,
    },
    Cast(u8),
    Select,
    ExtractValue,
    InsertValue,
    ExtractElement,
    InsertElement,
    ShuffleVector,
    Call {
        attributes: Option<AttributesId>,
        convention: u32,
        is_tail: bool,
    },
    Alloca {
        alignment: u32,
    },
    ElementPointer {
        in_bounds: bool,
    },
    Load {
        alignment: u32,
        volatile: bool,
    },
    Store {
        alignment: u32,
        volatile: bool,
    },
    Atomic {
        operator: u8,
        volatile: bool,
        ordering: Ordering,
    },
    CompareExchange {
        volatile: bool,
        weak: bool,
        ordering: Ordering,
        on_failure: u8,
    },
    Fence(Ordering),
    Phi,
    Branch,
    /// The selector and the cases; the default block and the cases' blocks.
    Switch,
    Return,
    Unreachable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ordering {
    pub strength: u8,
    pub is_single_thread: bool,
}

impl Operation {
    pub const POINTER_TO_INTEGER: Self = Self::Cast(9);
    pub const INTEGER_TO_POINTER: Self = Self::Cast(10);
    pub const BITCAST: Self = Self::Cast(11);
    pub const ADDRESS_SPACE_CAST: Self = Self::Cast(12);

    pub fn is_terminator(self) -> bool {
        matches!(self, Self::Branch | Self::Switch | Self::Return | Self::Unreachable)
    }
}

pub enum Metadata {
    Text(Box<[u8]>),
    Value(ValueId),
    Node {
        is_distinct: bool,
        items: Box<[Option<MetadataId>]>,
    },
    /// There is a field for each of the kind's. One that refers to metadata holds its index plus one.
    Debug {
        is_distinct: bool,
        kind: &'static DebugKind,
        fields: Box<[u64]>,
    },
    /// How to find a variable, as DWARF operations.
    Expression(Box<[u64]>),
}

impl Module {
    pub fn type_of(&self, value: ValueId) -> TypeId {
        self.values[value].ty
    }

    /// Empty if it has none.
    pub fn name_of(&self, value: ValueId) -> &str {
        self.values[value].name.map_or("", |name| self.names.text(name))
    }

    /// Empty unless it is a named struct.
    pub fn type_name(&self, ty: TypeId) -> &str {
        match self.types.get(ty) {
            Type::Struct { name: Some(name), .. } | Type::Opaque { name } => self.names.text(name),
            _ => "",
        }
    }

    /// What a pointer points to, and its address space.
    pub fn pointee(&self, ty: TypeId) -> Option<(TypeId, u32)> {
        match self.types.get(ty) {
            Type::Pointer { pointee, address_space } => Some((pointee, address_space)),
            _ => None,
        }
    }

    pub fn integer(&self, value: ValueId) -> Option<i64> {
        if let ValueKind::Integer(integer) = self.values[value].kind { Some(integer) } else { None }
    }

    pub fn float(&self, value: ValueId) -> Option<f64> {
        let ValueKind::Float(bits) = self.values[value].kind else { return None };
        Some(match self.type_of(value) {
            TypeId::HALF => half::f16::from_bits(bits as u16).into(),
            TypeId::FLOAT => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits),
        })
    }

    pub fn is_undefined(&self, value: ValueId) -> bool {
        matches!(self.values[value].kind, ValueKind::Undefined)
    }

    pub fn function(&self, value: ValueId) -> Option<FunctionId> {
        if let ValueKind::Function(id) = self.values[value].kind { Some(id) } else { None }
    }

    /// The operation of a call to a `dx.op` function, if its first argument names one.
    pub fn opcode(&self, instruction: &Instruction) -> Option<Opcode> {
        match (instruction.operation, &self.operands[instruction.operands]) {
            (Operation::Call { .. }, &[callee, number, ..]) if self.name_of(callee).starts_with("dx.op.") => {
                Opcode::from_number(self.integer(number)?)
            }
            _ => None,
        }
    }

    /// The values that a constant is made of.
    pub fn parts(&self, value: ValueId) -> &[ValueId] {
        match self.values[value].kind {
            ValueKind::Aggregate(parts) | ValueKind::Expression(_, parts) => &self.operands[parts],
            _ => &[],
        }
    }

    pub fn attributes(&self, list: Option<AttributesId>, slot: AttributeSlot) -> &[Attribute] {
        let positions = list.map_or(&[][..], |list| &self.attribute_lists[list]);
        let group = positions.iter().map(|&position| &self.attribute_groups[position]).find(|group| group.slot == slot);
        group.map_or(&[], |group| &group.attributes)
    }

    pub fn named(&self, name: &str) -> &[MetadataId] {
        let found = self.named_metadata.iter().find(|each| self.names.text(each.0) == name);
        found.map_or(&[], |each| &each.1)
    }
}
