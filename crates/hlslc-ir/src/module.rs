//! A whole program: its code, and what an application sees of it.

use hlslc_base::{IndexVec, Span, Target, define_index};
use hlslc_interface::{
    EntryPoint, ImportId, Linkage, Resource, ResourceId, SpecializationConstant, SpecializationId, Subobject, TypeId,
    Types,
};

use crate::debug::Symbols;
use crate::{Function, InlineSpirv};

define_index! { pub struct FunctionId; }
define_index! { pub struct GlobalId; }

#[derive(Clone, Debug)]
pub struct Module {
    pub target: Target,
    pub types: Types,
    pub resources: IndexVec<ResourceId, Resource>,
    pub specialization_constants: IndexVec<SpecializationId, SpecializationConstant>,
    pub globals: IndexVec<GlobalId, Global>,
    pub functions: IndexVec<FunctionId, Function>,
    /// Exactly one, unless the module is a library.
    pub entries: Vec<Entry>,
    pub exports: Vec<Export>,
    pub imports: IndexVec<ImportId, Linkage>,
    pub subobjects: Vec<Subobject>,
    pub inline: InlineSpirv,
    /// Present if debug information is wanted.
    pub debug: Option<Symbols>,
}

/// A function that other libraries can call. Its parameters and result are those of the linkage.
#[derive(Clone, Debug)]
pub struct Export {
    pub linkage: Linkage,
    pub function: FunctionId,
}

/// An entry point and its code. These functions take and return nothing: they initialise the statics, and reach their
/// inputs and outputs through [`Op::Parameter`](crate::Op::Parameter). A function's name is its symbol, which for ray
/// tracing stages and patch constant functions is mangled.
#[derive(Clone, Debug)]
pub struct Entry {
    pub point: EntryPoint,
    pub function: FunctionId,
    pub patch_constant_function: Option<FunctionId>,
}

#[derive(Clone, Debug)]
pub struct Global {
    pub name: String,
    pub ty: TypeId,
    pub storage: Storage,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Storage {
    /// One for each thread, undefined until it is stored to.
    Private,
    /// One for each thread, zero at first, and kept from one call of a library's function to the next.
    Kept,
    /// One for each thread group.
    Shared,
    /// The bits of each scalar, in order of members, elements, rows and lanes.
    Constant(Vec<u64>),
}

impl Module {
    pub fn new(target: Target) -> Self {
        Self {
            target,
            types: Types::default(),
            resources: IndexVec::new(),
            specialization_constants: IndexVec::new(),
            globals: IndexVec::new(),
            functions: IndexVec::new(),
            entries: Vec::new(),
            exports: Vec::new(),
            imports: IndexVec::new(),
            subobjects: Vec::new(),
            inline: InlineSpirv::default(),
            debug: None,
        }
    }
}
