//! Types, which are interned.

use hlslc_base::{HashMap, IndexVec, Symbol, define_index};

define_index! { pub struct TypeId; }

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Label,
    Metadata,
    Token,
    /// Of this many bits.
    Integer(u32),
    Half,
    Float,
    Double,
    /// One that no shader has, such as `fp128` or `bfloat`, by its name in assembly.
    Foreign(&'static str),
    /// Only DXIL's pointers say what they point to.
    Pointer {
        address_space: u32,
        pointee: Option<TypeId>,
    },
    Vector {
        element: TypeId,
        count: u32,
    },
    Array {
        element: TypeId,
        count: u64,
    },
    Struct {
        name: Option<Symbol>,
        fields: Box<[TypeId]>,
        is_packed: bool,
    },
    /// A struct whose fields are not known, or not yet.
    Opaque {
        name: Option<Symbol>,
    },
    Function {
        result: TypeId,
        parameters: Box<[TypeId]>,
        is_variadic: bool,
    },
    /// `target("name", types..., integers...)`
    Target {
        name: Symbol,
        types: Box<[TypeId]>,
        integers: Box<[u32]>,
    },
}

/// The types that every table starts with.
const COMMON: [Type; 10] = [
    Type::Void,
    Type::Integer(1),
    Type::Integer(8),
    Type::Integer(16),
    Type::Integer(32),
    Type::Integer(64),
    Type::Half,
    Type::Float,
    Type::Double,
    Type::Pointer { address_space: 0, pointee: None },
];

impl TypeId {
    pub const VOID: Self = Self::new(0);
    pub const I1: Self = Self::new(1);
    pub const I8: Self = Self::new(2);
    pub const I16: Self = Self::new(3);
    pub const I32: Self = Self::new(4);
    pub const I64: Self = Self::new(5);
    pub const HALF: Self = Self::new(6);
    pub const FLOAT: Self = Self::new(7);
    pub const DOUBLE: Self = Self::new(8);
    pub const POINTER: Self = Self::new(9);
}

#[derive(Clone)]
pub struct Types {
    list: IndexVec<TypeId, Type>,
    known: HashMap<Type, TypeId>,
}

impl Default for Types {
    fn default() -> Self {
        let mut types = Self { list: IndexVec::new(), known: HashMap::default() };
        for ty in COMMON {
            types.intern(ty);
        }
        types
    }
}

impl Types {
    pub fn intern(&mut self, ty: Type) -> TypeId {
        *self.known.entry(ty).or_insert_with_key(|ty| self.list.push(ty.clone()))
    }

    /// Adds a struct that is like no other, and is opaque until it is [defined](Self::define).
    pub fn declare(&mut self, name: Option<Symbol>) -> TypeId {
        self.list.push(Type::Opaque { name })
    }

    /// Says what a [declared](Self::declare) type is.
    pub fn define(&mut self, declared: TypeId, ty: Type) {
        self.list[declared] = ty;
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (TypeId, &Type)> {
        self.list.iter()
    }

    /// The type of a field of a struct, or of any element of an array or a vector.
    pub fn part(&self, ty: TypeId, index: u64) -> Option<TypeId> {
        match &self[ty] {
            Type::Vector { element, .. } | Type::Array { element, .. } => Some(*element),
            Type::Struct { fields, .. } => fields.get(usize::try_from(index).ok()?).copied(),
            _ => None,
        }
    }

    /// How many fields or elements it has, if it has parts.
    pub fn part_count(&self, ty: TypeId) -> Option<u64> {
        match &self[ty] {
            Type::Vector { count, .. } => Some(u64::from(*count)),
            Type::Array { count, .. } => Some(*count),
            Type::Struct { fields, .. } => Some(fields.len() as u64),
            _ => None,
        }
    }

    /// A vector's element and length. Any other type is its own one lane.
    pub fn lanes(&self, ty: TypeId) -> (TypeId, u32) {
        if let Type::Vector { element, count } = self[ty] { (element, count) } else { (ty, 1) }
    }

    /// The result and the parameters of a function type.
    pub fn signature(&self, ty: TypeId) -> Option<(TypeId, &[TypeId])> {
        if let Type::Function { result, parameters, .. } = &self[ty] { Some((*result, parameters)) } else { None }
    }
}

impl std::ops::Index<TypeId> for Types {
    type Output = Type;

    fn index(&self, ty: TypeId) -> &Type {
        &self.list[ty]
    }
}
