//! What an operand can refer to.

use std::fmt;

use hlslc_base::define_index;

use crate::{ConstantId, FunctionId, MetadataId, VariableId};

define_index! {
    /// A function's parameter or an instruction's result, numbered in order of definition.
    pub struct LocalId;
}

define_index! {
    /// A name for a basic block, which can be used before the block has a place.
    pub struct Label;
}

/// A [`ValueKind`] packed into four bytes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Value(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueKind {
    Variable(VariableId),
    Function(FunctionId),
    Constant(ConstantId),
    Local(LocalId),
    Label(Label),
    /// Only a debugger's calls take these two.
    Metadata(MetadataId),
    /// A position in [`Body::described_locals`](crate::Body::described_locals).
    DescribedLocal(usize),
}

const TAG_BITS: u32 = 3;

impl Value {
    #[inline]
    pub fn kind(self) -> ValueKind {
        let index = self.index();
        match self.tag() {
            0 => ValueKind::Variable(VariableId::new(index)),
            1 => ValueKind::Function(FunctionId::new(index)),
            2 => ValueKind::Constant(ConstantId::new(index)),
            3 => ValueKind::Local(LocalId::new(index)),
            4 => ValueKind::Label(Label::new(index)),
            5 => ValueKind::Metadata(MetadataId::new(index)),
            _ => ValueKind::DescribedLocal(index),
        }
    }

    pub(crate) fn described_local(index: usize) -> Self {
        Self((index as u32) << TAG_BITS | 6)
    }

    /// The position of the value's variant in [`ValueKind`], which is also the order in which bitcode numbers them.
    #[inline]
    pub(crate) fn tag(self) -> usize {
        (self.0 & ((1 << TAG_BITS) - 1)) as usize
    }

    #[inline]
    pub(crate) fn index(self) -> usize {
        (self.0 >> TAG_BITS) as usize
    }
}

macro_rules! value_from {
    ($($id:ty = $tag:literal),*) => {$(
        impl From<$id> for Value {
            #[inline]
            fn from(id: $id) -> Self {
                Self((id.index() as u32) << TAG_BITS | $tag)
            }
        }
    )*};
}

value_from!(VariableId = 0, FunctionId = 1, ConstantId = 2, LocalId = 3, Label = 4, MetadataId = 5);

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind().fmt(f)
    }
}
