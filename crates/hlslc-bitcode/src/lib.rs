//! The LLVM 3.7 bitstream and module model, and DXIL's table of operations.
//!
//! A [`Module`] is flat: types, constants and metadata are interned and only refer to each other by index, and a
//! function's [`Body`] is one array of instructions. [`write`] turns it into bitcode in a single pass.
//!
//! [`read`] goes the other way, for bitcode from any writer, and [`listing`] prints what it read as assembly.
//!
//! This crate is internal to hlslc and has no stable API.

mod attributes;
mod body;
pub mod codes;
mod constants;
mod debug;
pub mod dx;
mod interned;
pub mod listing;
mod metadata;
mod module;
pub mod read;
mod types;
mod value;
mod writer;

pub use attributes::{Attribute, AttributeGroup, AttributeSlot, AttributesId};
pub use body::{AtomicOperation, Attachment, BinaryOperator, Body, Cast, Instruction, Operation, Predicate};
pub use constants::{Constant, ConstantId, Constants};
pub use debug::{Annotation, DebugNode, DebugValue, Location};
pub use metadata::{Metadata, MetadataId, MetadataKind, MetadataTable};
pub use module::{Function, FunctionId, Linkage, Module, Variable, VariableId};
pub use types::{Type, TypeId, Types};
pub use value::{Label, LocalId, Value, ValueKind};
pub use writer::write;
