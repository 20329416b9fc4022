//! The interned data types that outlive the front end. The IR's values have these types too.

use hlslc_base::{HashMap, IndexVec, Span, define_index};

use crate::{ResourceType, Scalar, Varying};

define_index! {
    /// Equal types have equal ids. Structs are equal only to themselves.
    pub struct TypeId;
}
define_index! { pub struct StructId; }

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Scalar(Scalar),
    /// Two lanes or more: a vector of one is a scalar with [`Qualifiers::single_lane`].
    Vector(Scalar, u32),
    /// A sequence of rows, whatever its order in memory. Either dimension may be 1.
    Matrix {
        scalar: Scalar,
        rows: u8,
        columns: u8,
    },
    /// `len` is `None` for an unbounded array of resources, and for the contents of a structured buffer.
    Array {
        element: TypeId,
        len: Option<u32>,
    },
    Struct(StructId),
    Resource(ResourceType),
    /// A logical pointer: a root and a path, with no size. Its address space is that of its root.
    Pointer(TypeId),
    /// Lives only in a variable, and is never loaded or stored.
    RayQuery {
        flags: u32,
        allows_micromaps: bool,
    },
    Node(crate::NodeObject),
    /// What a ray has found, before any shader has run for it.
    Hit,
    /// A `vk::SpirvType`, which the module describes under this index. Its size and alignment may be zero.
    Inline {
        index: u32,
        size: u32,
        alignment: u32,
    },
}

/// What a declaration says of its innermost element (below any arrays) that changes how it is stored or reflected, but
/// not what its values are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Qualifiers {
    /// Set only for matrices.
    pub row_major: bool,
    /// The scalar was declared as a vector of one.
    pub single_lane: bool,
    /// The 32-bit float was declared as `half`, which gives a Vulkan storage image a 16-bit format.
    pub half: bool,
    /// The 16-bit number was declared with minimum precision, so it starts a word in a constant buffer's struct.
    pub starts_word: bool,
    /// The number was declared as `min10float` or `min12int`, which only DXBC tells from their 16-bit kin.
    pub narrowest: bool,
    /// The texel is of a `vk::SampledTexture`, which brings its own sampler.
    pub sampled: bool,
    pub norm: Norm,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Norm {
    #[default]
    None,
    Signed,
    Unsigned,
}

#[derive(Clone, Debug, Default)]
pub struct Struct {
    pub name: String,
    pub members: Vec<Member>,
    /// The room that DXC's constant buffers keep for resources that have left the struct: each has the size of this
    /// member, and comes before the member with this index. Only an array is aligned.
    pub gaps: Vec<(usize, Member)>,
}

#[derive(Clone, Debug)]
pub struct Member {
    pub name: String,
    pub ty: TypeId,
    pub qualifiers: Qualifiers,
    pub span: Span,
    /// A base class. These come before the other members.
    pub is_base: bool,
    /// When not empty, the member is the integer that holds these fields.
    pub bit_fields: Vec<BitField>,
    /// In bytes, from `packoffset` or `register(c)`.
    pub pack_offset: Option<u32>,
    /// In bytes, from `[[vk::offset]]`.
    pub vulkan_offset: Option<u32>,
    /// For DXBC and Direct3D 9: the scalars of a uniform's initializer, matrices by rows. Empty if it has none.
    pub default_bits: Vec<u64>,
    /// For DXBC and Direct3D 9: the lower-case letter and the number of each `register` of a uniform.
    pub registers: Vec<(u8, u32)>,
    pub varying: Varying,
}

#[derive(Clone, Debug)]
pub struct BitField {
    pub name: String,
    pub scalar: Scalar,
    pub offset: u8,
    pub width: u8,
}

impl Member {
    pub fn new(name: impl Into<String>, ty: TypeId) -> Self {
        Self {
            name: name.into(),
            ty,
            qualifiers: Qualifiers::default(),
            span: Span::NONE,
            is_base: false,
            bit_fields: Vec::new(),
            pack_offset: None,
            vulkan_offset: None,
            default_bits: Vec::new(),
            registers: Vec::new(),
            varying: Varying::default(),
        }
    }
}

/// Scalars, and vectors up to this length, have fixed ids and need no look-up.
const FIXED_LANES: u32 = 4;

impl TypeId {
    pub const VOID: TypeId = TypeId::new(0);
    pub const BOOL: TypeId = TypeId::scalar(Scalar::Bool);
    pub const I32: TypeId = TypeId::scalar(Scalar::I32);
    pub const U32: TypeId = TypeId::scalar(Scalar::U32);
    pub const F32: TypeId = TypeId::scalar(Scalar::F32);

    pub const fn scalar(scalar: Scalar) -> TypeId {
        TypeId::short_vector(scalar, 1)
    }

    /// A scalar for one lane, or a vector of up to four.
    pub const fn short_vector(scalar: Scalar, lanes: u32) -> TypeId {
        assert!(1 <= lanes && lanes <= FIXED_LANES);
        TypeId::new((scalar as u32 * FIXED_LANES + lanes) as usize)
    }
}

#[derive(Clone, Debug)]
pub struct Types {
    types: IndexVec<TypeId, Type>,
    ids: HashMap<Type, TypeId>,
    structs: IndexVec<StructId, Struct>,
}

impl Default for Types {
    fn default() -> Self {
        let mut types = IndexVec::with_capacity(128);
        types.push(Type::Void);
        for scalar in Scalar::ALL {
            types.push(Type::Scalar(scalar));
            for lanes in 2..=FIXED_LANES {
                types.push(Type::Vector(scalar, lanes));
            }
        }
        Self { types, ids: HashMap::default(), structs: IndexVec::new() }
    }
}

impl Types {
    pub fn intern(&mut self, ty: Type) -> TypeId {
        match ty {
            Type::Void => TypeId::VOID,
            Type::Scalar(scalar) => TypeId::scalar(scalar),
            Type::Vector(scalar, lanes) if lanes <= FIXED_LANES => TypeId::short_vector(scalar, lanes),
            _ => *self.ids.entry(ty).or_insert_with(|| self.types.push(ty)),
        }
    }

    /// A scalar when `lanes` is 1.
    pub fn vector(&mut self, scalar: Scalar, lanes: u32) -> TypeId {
        self.intern(Type::Vector(scalar, lanes))
    }

    pub fn matrix(&mut self, scalar: Scalar, rows: u32, columns: u32) -> TypeId {
        self.intern(Type::Matrix { scalar, rows: rows as u8, columns: columns as u8 })
    }

    pub fn array(&mut self, element: TypeId, len: u32) -> TypeId {
        self.intern(Type::Array { element, len: Some(len) })
    }

    pub fn pointer(&mut self, pointee: TypeId) -> TypeId {
        self.intern(Type::Pointer(pointee))
    }

    pub fn add_struct(&mut self, definition: Struct) -> TypeId {
        let id = self.structs.push(definition);
        self.intern(Type::Struct(id))
    }

    /// Every type, each after those that it is made of.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = TypeId> + use<> {
        self.types.ids()
    }

    /// The scalar of a scalar, vector or matrix.
    #[inline]
    pub fn scalar_of(&self, ty: TypeId) -> Option<Scalar> {
        match self[ty] {
            Type::Scalar(scalar) | Type::Vector(scalar, _) | Type::Matrix { scalar, .. } => Some(scalar),
            _ => None,
        }
    }

    /// The length of a vector, and 1 for anything else.
    #[inline]
    pub fn lanes(&self, ty: TypeId) -> u32 {
        if let Type::Vector(_, lanes) = self[ty] { lanes } else { 1 }
    }

    /// The scalar, vector or matrix that is shaped like `ty` and made of `scalar`.
    pub fn with_scalar(&mut self, ty: TypeId, scalar: Scalar) -> TypeId {
        match self[ty] {
            Type::Matrix { rows, columns, .. } => self.intern(Type::Matrix { scalar, rows, columns }),
            _ => self.vector(scalar, self.lanes(ty)),
        }
    }

    /// How many lanes, rows, elements or members `ty` has. `None` if it has no parts, or no bound.
    pub fn part_count(&self, ty: TypeId) -> Option<u32> {
        match self[ty] {
            Type::Vector(_, lanes) => Some(lanes),
            Type::Matrix { rows, .. } => Some(rows.into()),
            Type::Array { len, .. } => len,
            Type::Struct(id) => Some(self[id].members.len() as u32),
            _ => None,
        }
    }

    /// The type of a lane, row, element or member; void if `ty` has none. Only a struct looks at `index`.
    #[inline]
    pub fn part(&self, ty: TypeId, index: u32) -> TypeId {
        match self[ty] {
            Type::Vector(scalar, _) => TypeId::scalar(scalar),
            Type::Matrix { scalar, columns, .. } => TypeId::short_vector(scalar, columns.into()),
            Type::Array { element, .. } => element,
            Type::Struct(id) => self[id].members.get(index as usize).map_or(TypeId::VOID, |member| member.ty),
            _ => TypeId::VOID,
        }
    }

    /// The members of a struct; none for any other type.
    pub fn members(&self, ty: TypeId) -> &[Member] {
        if let Type::Struct(id) = self[ty] { &self[id].members } else { &[] }
    }

    /// Void if `ty` is not a pointer.
    #[inline]
    pub fn pointee(&self, ty: TypeId) -> TypeId {
        if let Type::Pointer(pointee) = self[ty] { pointee } else { TypeId::VOID }
    }

    /// `ty` without its array dimensions.
    pub fn innermost(&self, mut ty: TypeId) -> TypeId {
        while let Type::Array { element, .. } = self[ty] {
            ty = element;
        }
        ty
    }

    /// The product of the array dimensions of `ty`: 1 if it is no array, and `None` if it is unbounded.
    pub fn flat_len(&self, ty: TypeId) -> Option<u32> {
        match self[ty] {
            Type::Array { element, len } => Some(len?.saturating_mul(self.flat_len(element)?)),
            _ => Some(1),
        }
    }

    /// The resource that `ty` is, or is an array of.
    pub fn resource(&self, ty: TypeId) -> Option<ResourceType> {
        if let Type::Resource(resource) = self[self.innermost(ty)] { Some(resource) } else { None }
    }
}

impl std::ops::Index<TypeId> for Types {
    type Output = Type;

    #[inline]
    fn index(&self, id: TypeId) -> &Type {
        &self.types[id]
    }
}

impl std::ops::Index<StructId> for Types {
    type Output = Struct;

    fn index(&self, id: StructId) -> &Struct {
        &self.structs[id]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fixed_ids_name_the_right_types() {
        let mut types = Types::default();
        for scalar in Scalar::ALL {
            assert_eq!(types[TypeId::scalar(scalar)], Type::Scalar(scalar));
            assert_eq!(types[TypeId::short_vector(scalar, 4)], Type::Vector(scalar, 4));
            assert_eq!(types.vector(scalar, 1), TypeId::scalar(scalar));
        }
    }

    #[test]
    fn arrays_are_interned_and_flatten() {
        let mut types = Types::default();
        let row = types.array(TypeId::F32, 3);
        let grid = types.array(row, 2);
        assert_eq!(types.array(TypeId::F32, 3), row);
        assert_eq!((types.flat_len(grid), types.innermost(grid)), (Some(6), TypeId::F32));
    }
}
