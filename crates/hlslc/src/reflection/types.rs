//! Data types, with their layouts.

/// A type as it lies in a buffer. Its terms are HLSL's, whatever language a SPIR-V module was written in.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Type {
    /// One number, or a vector of one.
    #[non_exhaustive]
    Scalar {
        /// Its type.
        scalar: Scalar,
    },
    /// Numbers with no gaps between them.
    #[non_exhaustive]
    Vector {
        /// The type of each.
        scalar: Scalar,
        /// Two or more.
        length: u32,
    },
    /// A `float3x4` has three rows of four columns.
    #[non_exhaustive]
    Matrix {
        /// The type of each number.
        scalar: Scalar,
        /// How many rows it has.
        rows: u32,
        /// How many columns it has.
        columns: u32,
        /// Whether each row's numbers lie together, rather than each column's.
        row_major: bool,
        /// The bytes from one such row or column to the next, or its size if there is only one.
        stride: u32,
    },
    /// An array of arrays is described as one of all their elements, since DXBC and Direct3D 9 keep no more.
    #[non_exhaustive]
    Array {
        /// How many elements it has, or 0 if that is known only when the shader runs.
        length: u32,
        /// The bytes from one to the next.
        stride: u32,
        /// Their type.
        element: Box<Type>,
    },
    /// A struct, or the contents of a buffer.
    #[non_exhaustive]
    Struct {
        /// `None` for a buffer's contents, and where the file does not hold it.
        name: Option<String>,
        /// In the order of their declarations, without those that take no room.
        members: Vec<Member>,
    },
}

/// The types of numbers. A `bool` and the types of minimum precision take four bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Scalar {
    Bool,
    Int8,
    Uint8,
    Int16,
    Uint16,
    Int32,
    Uint32,
    Int64,
    Uint64,
    Float16,
    Float32,
    Float64,
    MinInt16,
    MinUint16,
    MinFloat16,
}

/// A member of a struct or of a buffer. A base class is a member too.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Member {
    /// A stripped file does not hold it.
    pub name: Option<String>,
    /// In bytes, from the start of what it is a member of.
    pub offset: u32,
    /// The [size](Type::size) of its type.
    pub size: u32,
    /// Whether the code reads it, if that is recorded, as it is for a `cbuffer`'s own members in DXIL and DXBC.
    pub used: Option<bool>,
    /// Its type.
    pub ty: Type,
    /// If it is the integer that holds some bit fields, all of them. It then has the name of the first.
    pub bit_fields: Vec<BitField>,
    /// Its initial bytes, if it has an initialiser and the target is DXBC.
    pub default_words: Vec<u32>,
}

/// Some bits of a [`Member`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BitField {
    /// Its name.
    pub name: String,
    /// Its lowest bit.
    pub offset: u32,
    /// How many bits it has.
    pub width: u32,
}

impl Scalar {
    /// The bytes that it takes in a buffer.
    pub fn size(self) -> u32 {
        match self {
            Self::Int8 | Self::Uint8 => 1,
            Self::Int16 | Self::Uint16 | Self::Float16 => 2,
            Self::Int64 | Self::Uint64 | Self::Float64 => 8,
            _ => 4,
        }
    }
}

impl Type {
    /// The bytes from its start to the end of its last number, without any padding after that.
    pub fn size(&self) -> u32 {
        let run = |count: u32, stride: u32, last: u32| {
            count.checked_sub(1).map_or(0, |others| others.saturating_mul(stride).saturating_add(last))
        };
        match *self {
            Self::Scalar { scalar } => scalar.size(),
            Self::Vector { scalar, length } => scalar.size().saturating_mul(length),
            Self::Matrix { scalar, rows, columns, row_major, stride } => {
                let (count, lanes) = if row_major { (rows, columns) } else { (columns, rows) };
                run(count, stride, scalar.size().saturating_mul(lanes))
            }
            Self::Array { length, stride, ref element } => run(length, stride, element.size()),
            Self::Struct { ref members, .. } => {
                members.iter().map(|each| each.offset.saturating_add(each.size)).max().unwrap_or(0)
            }
        }
    }

    pub(super) fn vector(scalar: Scalar, length: u32) -> Self {
        if length > 1 { Self::Vector { scalar, length } } else { Self::Scalar { scalar } }
    }

    pub(super) fn matrix(scalar: Scalar, [rows, columns]: [u32; 2], row_major: bool, stride: u32) -> Self {
        let (count, lanes) = if row_major { (rows, columns) } else { (columns, rows) };
        let stride = if count == 1 { scalar.size().saturating_mul(lanes) } else { stride };
        Self::Matrix { scalar, rows, columns, row_major, stride }
    }

    pub(super) fn array(element: Self, length: u32, stride: u32) -> Self {
        match element {
            Self::Array { length: inner, stride: step @ 1.., element }
                if length > 0 && inner.checked_mul(step) == Some(stride) =>
            {
                Self::Array { length: length.saturating_mul(inner), stride: step, element }
            }
            _ => Self::Array { length, stride, element: Box::new(element) },
        }
    }

    pub(super) fn structure(name: Option<String>, mut members: Vec<Member>) -> Self {
        members.retain(|member| !member.ty.is_empty());
        Self::Struct { name, members }
    }

    fn is_empty(&self) -> bool {
        match self {
            Self::Array { element, .. } => element.is_empty(),
            Self::Struct { members, .. } => members.is_empty(),
            _ => false,
        }
    }
}

impl Member {
    pub(super) fn new(name: &str, offset: u32, ty: Type, bit_fields: Vec<BitField>) -> Self {
        let name = super::known(bit_fields.first().map_or(name, |first| &first.name));
        Self { name, offset, size: ty.size(), used: None, ty, bit_fields, default_words: Vec::new() }
    }
}
