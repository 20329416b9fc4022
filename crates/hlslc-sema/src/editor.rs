//! What the checker notes for an editor: each name in the source, and what it refers to.

use hlslc_base::{HashMap, Span};
use hlslc_syntax::ast::Name;

use crate::{AttributeKind, BufferId, Constant, FunctionId, Intrinsic, Method, Program, Ty, VariableId};

/// Where the source has this name, the checker lists the [`Index::candidates`] for that place.
pub const CURSOR: &str = "__hlslc_cursor";

pub struct Indexed {
    /// What the index refers to. It also has the templates that nothing uses, checked with made-up arguments.
    pub program: Program,
    /// What a compile would have, if that is less.
    pub compiled: Option<Program>,
    pub index: Index,
}

#[derive(Clone, Default)]
pub struct Index {
    /// In no order. A name in a template or a macro has one for each time that it was checked.
    pub mentions: Vec<Mention>,
    /// The whole of each namespace, and of each declaration outside functions.
    pub extents: Vec<Span>,
    /// The names that could stand in place of [`CURSOR`], or the global ones if the checker never looked it up.
    pub candidates: Vec<(String, Referent)>,
    pub has_met_cursor: bool,
    /// The scalars of small constants.
    pub values: HashMap<VariableId, Vec<Constant>>,
    /// For each intrinsic and method that is mentioned or is a candidate.
    pub signatures: HashMap<Referent, Vec<BuiltinSignature>>,
    /// Where each function, or its template, was first declared.
    pub(crate) first_declarations: HashMap<FunctionId, Span>,
}

#[derive(Clone, Copy, Debug)]
pub struct Mention {
    pub name: Name,
    pub referent: Referent,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Use,
    Declaration,
    /// A declaration that is known to have the body.
    Definition,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Referent {
    Variable(VariableId),
    Function(FunctionId),
    Buffer(BufferId),
    /// Something that the program does not keep by name, with the name in its first declaration.
    Declared(Span, Meaning),
    Intrinsic(Intrinsic),
    /// With the type of the object.
    Method(Method, Ty),
    /// Of a number of this type.
    Swizzle(Ty),
    /// A member that is in no table, such as `mips`.
    BuiltinMember,
    BuiltinType,
    BuiltinConstant(u32),
    /// A descriptor heap, or a built-in namespace.
    BuiltinName,
    Attribute(AttributeKind),
    Semantic(VariableId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Meaning {
    /// A struct or an enum.
    Type(Ty),
    Alias(Ty),
    Enumerator(Ty, i64),
    Namespace,
    /// With its argument in the instance that was checked.
    TypeParameter(Ty),
    ValueParameter(Ty, i64),
    TypeTemplate,
    FunctionTemplate,
    VariableTemplate,
}

#[derive(Clone, Debug)]
pub struct BuiltinSignature {
    pub result: String,
    /// Each type, with its position in the table's signature. Some objects lack some parameters.
    pub parameters: Vec<(usize, String)>,
    /// How many of them cannot be left out.
    pub required: usize,
    /// How many parameters the table's signature has.
    pub arity: usize,
    pub documentation: &'static str,
}

impl Index {
    /// The name in the first declaration of `referent`, which tells it from all others. `None` if it is built in.
    pub fn origin(&self, program: &Program, referent: Referent) -> Option<Span> {
        let span = match referent {
            Referent::Variable(id) => program[id].span,
            Referent::Function(id) => self.first_declarations.get(&id).copied().unwrap_or(program[id].span),
            Referent::Buffer(id) => program[id].span,
            Referent::Declared(span, _) => span,
            _ => return None,
        };
        (!span.is_none()).then_some(span)
    }
}
