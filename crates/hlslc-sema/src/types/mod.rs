//! HLSL's types, interned.

mod base;
mod object;

pub use base::Base;
use hlslc_base::{HashMap, IndexVec, define_index};
use hlslc_interface::Norm;
use hlslc_syntax::ast::Orientation;
pub use object::{InlineType, Object, ResourceObject, SubobjectKind};

use crate::{EnumId, StructId};

define_index! {
    /// A type without qualifiers. Equal types have equal ids.
    pub struct Ty;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// Stands where an error was reported, and silences further ones.
    Error,
    Void,
    String,
    Numeric(Base, Shape),
    /// `len` is `None` for an unbounded array of resources.
    Array {
        element: Ty,
        len: Option<u32>,
    },
    Struct(StructId),
    Enum(EnumId),
    Object(Object),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Scalar,
    Vector(u16),
    Matrix { rows: u8, columns: u8 },
}

impl Shape {
    /// The number of scalars.
    pub fn size(self) -> u32 {
        match self {
            Shape::Scalar => 1,
            Shape::Vector(lanes) => lanes.into(),
            Shape::Matrix { rows, columns } => u32::from(rows * columns),
        }
    }

    /// A scalar for one lane.
    pub fn of_lanes(lanes: u32) -> Shape {
        if lanes == 1 { Shape::Scalar } else { Shape::Vector(lanes as u16) }
    }
}

/// A type as a declaration or a template argument has it. An array's qualifiers are those of its elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Qualified {
    pub ty: Ty,
    pub is_const: bool,
    /// Of a matrix. `None` is the default orientation.
    pub row_major: Option<bool>,
    pub norm: Norm,
    pub globally_coherent: bool,
    pub reorder_coherent: bool,
}

impl From<Ty> for Qualified {
    fn from(ty: Ty) -> Self {
        Self {
            ty,
            is_const: false,
            row_major: None,
            norm: Norm::None,
            globally_coherent: false,
            reorder_coherent: false,
        }
    }
}

impl Qualified {
    pub(crate) fn with_type(self, ty: Ty) -> Self {
        Self { ty, ..self }
    }

    pub(crate) fn orient(&mut self, orientation: Orientation) {
        self.row_major = Some(orientation == Orientation::RowMajor);
    }
}

/// Scalars, and vectors up to this length, have fixed ids and need no look-up.
const FIXED_LANES: u16 = 4;
const FIRST_NUMERIC: usize = 3;

impl Ty {
    pub const ERROR: Ty = Ty::new(0);
    pub const VOID: Ty = Ty::new(1);
    pub const STRING: Ty = Ty::new(2);
    pub const BOOL: Ty = Ty::scalar(Base::Bool);
    pub const INT: Ty = Ty::scalar(Base::Int);
    pub const UINT: Ty = Ty::scalar(Base::Uint);
    pub const FLOAT: Ty = Ty::scalar(Base::Float);

    pub const fn scalar(base: Base) -> Ty {
        Ty::fixed(base, 0)
    }

    const fn fixed(base: Base, lanes: u16) -> Ty {
        Ty::new(FIRST_NUMERIC + base as usize * (FIXED_LANES as usize + 1) + lanes as usize)
    }
}

#[derive(Clone, Debug)]
pub struct Types {
    types: IndexVec<Ty, Type>,
    ids: HashMap<Type, Ty>,
}

impl Default for Types {
    fn default() -> Self {
        let numeric = Base::ALL.into_iter().flat_map(|base| {
            std::iter::once(Shape::Scalar)
                .chain((1..=FIXED_LANES).map(Shape::Vector))
                .map(move |shape| Type::Numeric(base, shape))
        });
        Self {
            types: [Type::Error, Type::Void, Type::String].into_iter().chain(numeric).collect(),
            ids: HashMap::default(),
        }
    }
}

impl Types {
    pub(crate) fn intern(&mut self, ty: Type) -> Ty {
        match ty {
            Type::Numeric(base, Shape::Scalar) => Ty::scalar(base),
            Type::Numeric(base, Shape::Vector(lanes @ ..=FIXED_LANES)) => Ty::fixed(base, lanes),
            _ => *self.ids.entry(ty).or_insert_with(|| self.types.push(ty)),
        }
    }

    #[inline]
    pub(crate) fn shaped(&mut self, base: Base, shape: Shape) -> Ty {
        self.intern(Type::Numeric(base, shape))
    }

    /// `ty` without its array dimensions.
    pub fn innermost(&self, mut ty: Ty) -> Ty {
        while let Type::Array { element, .. } = self[ty] {
            ty = element;
        }
        ty
    }
}

impl std::ops::Index<Ty> for Types {
    type Output = Type;

    #[inline]
    fn index(&self, ty: Ty) -> &Type {
        &self.types[ty]
    }
}
