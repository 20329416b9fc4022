//! Variables, functions and user types.

use hlslc_base::{List, Span, Symbol};
use hlslc_syntax::ast::{Modifiers, Name};

use super::{Attribute, BufferId, ExprId, NamespaceId, StmtId, StructId, VariableId};
use crate::{Base, Qualified, Ty};

#[derive(Clone, Copy, Debug)]
pub enum Global {
    Variable(VariableId),
    Buffer(BufferId),
}

/// Anything that has a name and holds a value. Fields, parameters and return values are variables too.
#[derive(Clone, Copy, Debug)]
pub struct Variable {
    pub name: Symbol,
    pub span: Span,
    pub namespace: Option<NamespaceId>,
    pub ty: Qualified,
    pub storage: Storage,
    /// As written. The type's own are in `ty`.
    pub modifiers: Modifiers,
    pub attributes: List<Attribute>,
    pub annotations: Annotations,
    /// Of the variable's type. For a parameter, its default. For a uniform, a default that the code must not assume.
    pub initializer: Option<ExprId>,
}

impl Variable {
    pub(crate) fn new(name: Symbol, span: Span, ty: Qualified, storage: Storage) -> Self {
        let (modifiers, attributes, annotations) = (Modifiers::empty(), List::EMPTY, Annotations::default());
        Self { name, span, namespace: None, ty, storage, modifiers, attributes, annotations, initializer: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Local,
    Parameter(Direction),
    Result,
    Field {
        bit_width: Option<u8>,
    },
    /// A `static` global or member.
    Static,
    /// Initialised when its declaration is first reached.
    StaticLocal,
    GroupShared,
    /// Any other global: a constant that the application supplies, a resource, or a struct or array of either.
    Uniform {
        buffer: Option<BufferId>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    In,
    Out,
    InOut,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Annotations {
    pub semantic: Option<Name>,
    /// Those for other profiles are left out.
    pub registers: List<Register>,
    /// In bytes.
    pub pack_offset: Option<u32>,
    pub payload_accesses: List<PayloadAccess>,
}

#[derive(Clone, Copy, Debug)]
pub struct Register {
    /// The letter, in lower case, and the number.
    pub slot: Option<(u8, u32)>,
    pub space: Option<u32>,
    pub span: Span,
}

/// One stage in `read(...)` or `write(...)`.
#[derive(Clone, Copy, Debug)]
pub struct PayloadAccess {
    pub write: bool,
    pub stage: Name,
}

#[derive(Clone, Copy, Debug)]
pub struct Function {
    pub name: Symbol,
    pub span: Span,
    pub namespace: Option<NamespaceId>,
    /// The struct that it is a member of. Unless it is `static`, it takes `this`.
    pub owner: Option<StructId>,
    pub is_template_instance: bool,
    pub modifiers: Modifiers,
    pub attributes: List<Attribute>,
    pub result: VariableId,
    pub parameters: List<VariableId>,
    /// `None` if it is only declared.
    pub body: Option<StmtId>,
    /// Where it may reach its end without a value, if only the final code can tell whether that is an error.
    pub open_end: Option<Span>,
}

impl Function {
    pub fn takes_this(&self) -> bool {
        self.owner.is_some() && !self.modifiers.contains(Modifiers::STATIC)
    }
}

/// Its parts, which [`ExprKind::Field`](super::ExprKind::Field) numbers, are its bases and then its fields.
#[derive(Clone, Debug)]
pub struct Struct {
    /// With its qualifiers and template arguments. Empty for an unnamed struct.
    pub name: String,
    pub span: Span,
    pub ty: Ty,
    /// The struct that it is declared in.
    pub owner: Option<StructId>,
    /// Empty unless it is an instance of a template.
    pub arguments: Vec<InstanceArgument>,
    pub attributes: List<Attribute>,
    /// Interfaces are left out.
    pub bases: Vec<StructId>,
    pub interfaces: Vec<StructId>,
    pub fields: Vec<VariableId>,
    pub methods: Vec<super::FunctionId>,
    pub is_complete: bool,
    pub is_interface: bool,
    /// It is written with `class`, which shows only in mangled names.
    pub is_class: bool,
    pub summary: Summary,
}

#[derive(Clone, Debug)]
pub enum InstanceArgument {
    Type(Qualified),
    Value(i64),
    Template(String),
}

/// What a type amounts to when it is flattened. A struct keeps its own, so that asking is not a traversal.
#[derive(Clone, Copy, Debug, Default)]
pub struct Summary {
    /// The number of scalars and objects.
    pub leaves: u64,
    pub has_objects: bool,
    pub has_hit_object: bool,
    pub has_long_vector: bool,
    /// How many structs and arrays lie within each other.
    pub depth: u32,
}

#[derive(Clone, Debug)]
pub struct Enum {
    pub name: String,
    pub underlying: Base,
    /// No base is written and no value is negative, so that Direct3D reflects it as `uint`.
    pub is_implicitly_unsigned: bool,
    pub is_scoped: bool,
}

/// A `cbuffer` or `tbuffer`.
#[derive(Clone, Debug)]
pub struct Buffer {
    pub name: Symbol,
    pub span: Span,
    pub is_texture_buffer: bool,
    pub attributes: List<Attribute>,
    pub annotations: Annotations,
    /// Its uniforms, resources included. Statics declared in it are among the program's globals.
    pub members: Vec<VariableId>,
}

#[derive(Clone, Copy, Debug)]
pub struct Namespace {
    pub name: Symbol,
    pub parent: Option<NamespaceId>,
}
