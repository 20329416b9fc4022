//! What the two formats' tables of constants share: records that point at each other, and the shapes of types.

use hlslc_container::PutBytes;
use hlslc_interface::{Member, Scalar, Type, Types};

/// Bytes that refer to each other by their offsets. What is pointed at is added first.
#[derive(Default)]
pub(crate) struct Table {
    pub bytes: Vec<u8>,
}

impl Table {
    /// Starts with room for a header.
    pub(crate) fn new(header_words: usize) -> Self {
        Self { bytes: vec![0; 4 * header_words] }
    }

    pub(crate) fn text(&mut self, text: &str) -> u32 {
        let offset = self.bytes.len() as u32;
        self.bytes.put_text(text);
        self.bytes.pad_to_word();
        offset
    }

    pub(crate) fn words(&mut self, words: &[u32]) -> u32 {
        let offset = self.bytes.len() as u32;
        self.bytes.put_u32s(words);
        offset
    }

    pub(crate) fn finish(mut self, header: &[u32]) -> Vec<u8> {
        header.iter().enumerate().for_each(|(index, &word)| self.bytes.set_u32(4 * index, word));
        self.bytes
    }
}

/// A member's type without its array dimensions, in the terms that both formats use.
pub(crate) struct Shape {
    /// Scalar, vector, row-major matrix, column-major matrix or, as 5, struct.
    pub class: u32,
    pub scalar: Option<Scalar>,
    pub rows: u32,
    pub columns: u32,
}

impl Shape {
    pub(crate) fn of(types: &Types, member: &Member) -> Self {
        let ty = types.innermost(member.ty);
        let (class, rows, columns) = match types[ty] {
            Type::Scalar(_) => (member.qualifiers.single_lane.into(), 1, 1),
            Type::Vector(_, lanes) => (1, 1, lanes),
            Type::Matrix { rows, columns, .. } => {
                (3 - u32::from(member.qualifiers.row_major), rows.into(), columns.into())
            }
            _ => {
                let scalars = |inner: &Member| {
                    let shape = Shape::of(types, inner);
                    (shape.rows * shape.columns).saturating_mul(types.flat_len(inner.ty).unwrap_or(0))
                };
                // Each resource that has left the struct still counts as one.
                let gaps = if let Type::Struct(id) = types[ty] { &types[id].gaps[..] } else { &[] };
                let resources = gaps.iter().map(|gap| types.flat_len(gap.1.ty).unwrap_or(0));
                (5, 1, types.members(ty).iter().map(scalars).chain(resources).fold(0, u32::saturating_add))
            }
        };
        Self { class, scalar: types.scalar_of(ty), rows, columns }
    }
}
