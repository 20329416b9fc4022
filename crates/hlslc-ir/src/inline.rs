//! SPIR-V that a shader spells out itself, with the `vk::ext_` attributes. No pass looks inside it.

use hlslc_base::{IndexVec, define_index};
use hlslc_interface::{InlineDecoration, Scalar, TypeId};

define_index! { pub struct InlineInstructionId; }
define_index! { pub struct InlineVariableId; }

#[derive(Clone, Debug, Default)]
pub struct InlineSpirv {
    pub capabilities: Vec<u32>,
    pub extensions: Vec<String>,
    /// The constants that decorations refer to, which must be declared before what they decorate.
    pub decoration_operands: Vec<u32>,
    pub instructions: IndexVec<InlineInstructionId, InlineInstruction>,
    pub variables: IndexVec<InlineVariableId, InlineVariable>,
    /// By the number in a [`Type::Inline`](hlslc_interface::Type::Inline).
    pub types: Vec<InlineType>,
}

#[derive(Clone, Debug, Default)]
pub struct InlineInstruction {
    pub opcode: u32,
    /// The extended instruction set that the opcode is of.
    pub set: Option<String>,
    /// A string that goes before the operands, as `printf`'s format does.
    pub text: Option<String>,
    /// A bit for each operand that is written as a number, not as an id. Those must turn out to be constants.
    pub literals: u64,
}

impl InlineInstruction {
    /// The opcodes that set an execution mode of the entry point, with numbers or with ids after the mode.
    pub const EXECUTION_MODE: u32 = 16;
    pub const EXECUTION_MODE_ID: u32 = 331;
}

#[derive(Clone, Debug)]
pub struct InlineVariable {
    pub name: String,
    pub storage_class: u32,
    pub decorations: Vec<InlineDecoration>,
}

#[derive(Clone, Debug, Default)]
pub struct InlineType {
    /// Zero if nothing has defined the type.
    pub opcode: u32,
    pub operands: Vec<InlineOperand>,
}

#[derive(Clone, Copy, Debug)]
pub enum InlineOperand {
    Type(TypeId),
    Constant(Scalar, u64),
    Literal(Scalar, u64),
}
