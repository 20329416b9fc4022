//! Attributes of functions, their results and their parameters.

use hlslc_base::{Symbol, define_index};

define_index! {
    /// All the attributes of a function or a call: a list of [`AttributeGroup`]s.
    pub struct AttributesId;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AttributeGroup {
    pub slot: AttributeSlot,
    pub attributes: Vec<Attribute>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AttributeSlot {
    Function,
    Result,
    Parameter(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attribute {
    /// By its number in bitcode.
    Flag(u32),
    Integer(u32, u64),
    Text {
        key: Symbol,
        value: Option<Symbol>,
    },
}

impl Attribute {
    pub const NO_ALIAS: Self = Self::Flag(9);
    pub const NO_DUPLICATE: Self = Self::Flag(12);
    pub const NO_INLINE: Self = Self::Flag(14);
    pub const NO_RETURN: Self = Self::Flag(17);
    pub const NO_UNWIND: Self = Self::Flag(18);
    pub const READ_NONE: Self = Self::Flag(20);
    pub const READ_ONLY: Self = Self::Flag(21);
    pub const STRUCT_RETURN: Self = Self::Flag(29);
    pub const ARGUMENT_MEMORY_ONLY: Self = Self::Flag(45);
}

/// By number, from 1.
const KEYWORDS: &str = "align alwaysinline byval inlinehint inreg minsize naked nest noalias nobuiltin nocapture \
    noduplicate noimplicitfloat noinline nonlazybind noredzone noreturn nounwind optsize readnone readonly returned \
    returns_twice signext alignstack ssp sspreq sspstrong sret sanitize_address sanitize_thread sanitize_memory \
    uwtable zeroext builtin cold optnone inalloca nonnull jumptable dereferenceable dereferenceable_or_null \
    convergent safestack argmemonly";

impl Attribute {
    /// Its spelling in assembly, which is empty for an unknown number. `None` for text.
    pub fn keyword(self) -> Option<&'static str> {
        let (Self::Flag(number) | Self::Integer(number, _)) = self else { return None };
        Some(number.checked_sub(1).and_then(|index| KEYWORDS.split(' ').nth(index as usize)).unwrap_or(""))
    }
}
