//! LLVM's types, interned.

use hlslc_base::{Symbol, define_index};

use crate::interned::Interned;

define_index! { pub struct TypeId; }

/// A type, but for its list of members, which [`Types::members`] gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Half,
    Float,
    Double,
    Label,
    Metadata,
    Integer {
        bits: u32,
    },
    Pointer {
        pointee: TypeId,
        address_space: u32,
    },
    Array {
        element: TypeId,
        length: u32,
    },
    Vector {
        element: TypeId,
        length: u32,
    },
    /// Of two structs with one name and different members, a reader renames the second.
    Struct {
        name: Option<Symbol>,
        packed: bool,
    },
    Opaque {
        name: Symbol,
    },
    /// The members are the parameters.
    Function {
        result: TypeId,
    },
}

/// The types that every module starts with, in the order of their constants in [`TypeId`].
const PRIMITIVES: [Type; 9] = [
    Type::Integer { bits: 32 },
    Type::Float,
    Type::Void,
    Type::Integer { bits: 1 },
    Type::Integer { bits: 8 },
    Type::Integer { bits: 16 },
    Type::Integer { bits: 64 },
    Type::Half,
    Type::Double,
];

impl TypeId {
    pub const I32: Self = Self::new(0);
    pub const FLOAT: Self = Self::new(1);
    pub const VOID: Self = Self::new(2);
    pub const I1: Self = Self::new(3);
    pub const I8: Self = Self::new(4);
    pub const I16: Self = Self::new(5);
    pub const I64: Self = Self::new(6);
    pub const HALF: Self = Self::new(7);
    pub const DOUBLE: Self = Self::new(8);

    pub fn is_float(self) -> bool {
        matches!(self, Self::HALF | Self::FLOAT | Self::DOUBLE)
    }
}

/// A type comes after all that it mentions.
pub struct Types(Interned<TypeId, Type, TypeId>);

impl Default for Types {
    fn default() -> Self {
        let mut table = Interned::with_capacity(96);
        for primitive in PRIMITIVES {
            table.intern(primitive, &[]);
        }
        Self(table)
    }
}

impl Types {
    pub fn intern(&mut self, ty: Type, members: &[TypeId]) -> TypeId {
        self.0.intern(ty, members)
    }

    pub fn pointer(&mut self, pointee: TypeId, address_space: u32) -> TypeId {
        self.intern(Type::Pointer { pointee, address_space }, &[])
    }

    pub fn array(&mut self, element: TypeId, length: u32) -> TypeId {
        self.intern(Type::Array { element, length }, &[])
    }

    pub fn vector(&mut self, element: TypeId, length: u32) -> TypeId {
        self.intern(Type::Vector { element, length }, &[])
    }

    pub fn function(&mut self, result: TypeId, parameters: &[TypeId]) -> TypeId {
        self.intern(Type::Function { result }, parameters)
    }

    #[inline]
    pub fn get(&self, id: TypeId) -> Type {
        self.0.get(id).0
    }

    /// A struct's fields or a function's parameters.
    #[inline]
    pub fn members(&self, id: TypeId) -> &[TypeId] {
        self.0.get(id).1
    }

    /// The type of an aggregate's or a vector's part, or what a pointer points to.
    pub fn part(&self, id: TypeId, index: usize) -> TypeId {
        match self.0.get(id) {
            (
                Type::Array { element, .. } | Type::Vector { element, .. } | Type::Pointer { pointee: element, .. },
                _,
            ) => element,
            (_, members) => members[index],
        }
    }

    /// A vector's element, or else the type itself.
    pub fn scalar(&self, id: TypeId) -> TypeId {
        if let Type::Vector { element, .. } = self.get(id) { element } else { id }
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Type, &[TypeId])> {
        self.0.iter()
    }
}
