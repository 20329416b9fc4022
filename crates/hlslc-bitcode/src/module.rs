//! A module and its globals.

use hlslc_base::{IndexVec, Interner, Symbol, define_index};

use crate::{
    AttributeGroup, AttributesId, Body, Constants, MetadataId, MetadataTable, Type, TypeId, Types, Value, ValueKind,
};

define_index! { pub struct VariableId; }
define_index! { pub struct FunctionId; }

pub struct Module {
    pub names: Interner,
    pub triple: Symbol,
    pub data_layout: Symbol,
    pub types: Types,
    pub constants: Constants,
    pub attributes: IndexVec<AttributesId, Vec<AttributeGroup>>,
    pub metadata: MetadataTable,
    pub variables: IndexVec<VariableId, Variable>,
    pub functions: IndexVec<FunctionId, Function>,
}

pub struct Variable {
    /// Of two globals with one name, a reader renames the second.
    pub name: Symbol,
    /// The type of the variable as a value: a pointer, which gives the address space.
    pub pointer: TypeId,
    pub initializer: Option<Value>,
    pub linkage: Linkage,
    pub is_constant: bool,
    pub unnamed_address: bool,
    /// In bytes, or 0 for none.
    pub alignment: u8,
}

pub struct Function {
    pub name: Symbol,
    pub ty: TypeId,
    /// The type of the function as a value.
    pub pointer: TypeId,
    pub linkage: Linkage,
    pub attributes: Option<AttributesId>,
    pub body: Option<Body>,
}

/// Numbered as in bitcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    External = 0,
    Appending = 2,
    Internal = 3,
    Private = 9,
}

impl Module {
    pub fn new(triple: &str, data_layout: &str) -> Self {
        let mut names = Interner::with_capacity(96);
        Self {
            triple: names.intern(triple),
            data_layout: names.intern(data_layout),
            names,
            types: Types::default(),
            constants: Constants::default(),
            attributes: IndexVec::new(),
            metadata: MetadataTable::default(),
            variables: IndexVec::new(),
            functions: IndexVec::with_capacity(24),
        }
    }

    pub fn named_struct(&mut self, name: &str, fields: &[TypeId]) -> TypeId {
        self.types.intern(Type::Struct { name: Some(self.names.intern(name)), packed: false }, fields)
    }

    pub fn intern_attributes(&mut self, groups: Vec<AttributeGroup>) -> AttributesId {
        let known = self.attributes.iter().find(|&(_, each)| *each == groups).map(|(id, _)| id);
        known.unwrap_or_else(|| self.attributes.push(groups))
    }

    /// Adds an external function with no body.
    pub fn declare(&mut self, name: &str, ty: TypeId, attributes: Option<AttributesId>) -> FunctionId {
        let (name, pointer) = (self.names.intern(name), self.types.pointer(ty, 0));
        self.functions.push(Function { name, ty, pointer, linkage: Linkage::External, attributes, body: None })
    }

    pub fn name_metadata(&mut self, name: &str, nodes: &[MetadataId]) {
        self.metadata.named.push((self.names.intern(name), nodes.to_vec()));
    }

    /// The type of a global or a constant.
    pub fn type_of(&self, value: Value) -> Option<TypeId> {
        match value.kind() {
            ValueKind::Variable(id) => Some(self.variables[id].pointer),
            ValueKind::Function(id) => Some(self.functions[id].pointer),
            ValueKind::Constant(id) => Some(self.constants.get(id).0),
            _ => None,
        }
    }
}
