//! Instructions, and the operations that they share with constant expressions.

use hlslc_base::{List, Symbol};

use super::{Attachment, AttributesId, BlockId, MetadataId, TypeId, ValueId};

#[derive(Clone, Debug)]
pub struct Instruction {
    pub operation: Operation,
    pub flags: Flags,
    /// `None` if its type is `void`.
    pub result: Option<ValueId>,
    pub operands: List<ValueId>,
    /// Where a terminator goes, or where each of a phi's operands comes from.
    pub targets: List<BlockId>,
    pub bundles: List<Bundle>,
    /// All but `!dbg`.
    pub attachments: List<Attachment>,
    /// A [`Metadata::Location`](super::Metadata::Location).
    pub location: Option<MetadataId>,
    /// Where it starts in the module's text.
    pub offset: Option<u32>,
}

impl Instruction {
    pub fn new(operation: Operation, operands: List<ValueId>) -> Self {
        Self {
            operation,
            flags: Flags::default(),
            result: None,
            operands,
            targets: List::EMPTY,
            bundles: List::EMPTY,
            attachments: List::EMPTY,
            location: None,
            offset: None,
        }
    }
}

/// Each is described by its operands.
#[derive(Clone, Copy, Debug)]
pub enum Operation {
    /// `left, right`
    Binary(BinaryOperator),
    /// `value`
    Negate,
    /// `value`
    Freeze,
    /// `left, right`
    Compare(Predicate),
    /// `value`
    Cast(Cast),
    /// `condition, if true, if false`
    Select,
    /// `aggregate`, with the path in [`Module::indices`](super::Module::indices)
    ExtractValue(List<u32>),
    /// `aggregate, part`
    InsertValue(List<u32>),
    /// `vector, index`
    ExtractElement,
    /// `vector, scalar, index`
    InsertElement,
    /// `first, second, mask`
    ShuffleVector,
    /// `callee, arguments...`
    Call {
        attributes: Option<AttributesId>,
    },
    /// `count`, or nothing for one
    Alloca {
        ty: TypeId,
    },
    /// `pointer, indices...`
    ElementPointer {
        source: TypeId,
    },
    /// `pointer`. The alignment is in bytes, or 0 for the type's own.
    Load {
        alignment: u32,
    },
    /// `pointer, value`
    Store {
        alignment: u32,
    },
    /// `pointer, value`
    Atomic(AtomicOperator),
    /// `pointer, expected, replacement`
    CompareExchange,
    Fence,
    /// A value for each target.
    Phi,
    /// Nothing and one target, or `condition` and the targets for true and false.
    Branch,
    /// `selector, cases...`, with the default target before the cases' targets
    Switch,
    /// `value`, or nothing
    Return,
    Unreachable,
}

impl Operation {
    /// As assembly spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Binary(operator) => operator.name(),
            Self::Negate => "fneg",
            Self::Freeze => "freeze",
            Self::Compare(Predicate(..Predicate::FIRST_INTEGER)) => "fcmp",
            Self::Compare(_) => "icmp",
            Self::Cast(cast) => cast.name(),
            Self::Select => "select",
            Self::ExtractValue(_) => "extractvalue",
            Self::InsertValue(_) => "insertvalue",
            Self::ExtractElement => "extractelement",
            Self::InsertElement => "insertelement",
            Self::ShuffleVector => "shufflevector",
            Self::Call { .. } => "call",
            Self::Alloca { .. } => "alloca",
            Self::ElementPointer { .. } => "getelementptr",
            Self::Load { .. } => "load",
            Self::Store { .. } => "store",
            Self::Atomic(_) => "atomicrmw",
            Self::CompareExchange => "cmpxchg",
            Self::Fence => "fence",
            Self::Phi => "phi",
            Self::Branch => "br",
            Self::Switch => "switch",
            Self::Return => "ret",
            Self::Unreachable => "unreachable",
        }
    }

    pub fn is_terminator(self) -> bool {
        matches!(self, Self::Branch | Self::Switch | Self::Return | Self::Unreachable)
    }
}

/// Flags that only promise something, such as `nsw` and `inbounds`, are dropped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flags {
    /// It has `fast` or `reassoc`, so its floats may be rearranged.
    pub is_fast: bool,
    pub is_volatile: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Bundle {
    pub tag: Symbol,
    pub operands: List<ValueId>,
}

/// Declares an enumeration with each variant's name in assembly.
macro_rules! keywords {
    ($(#[$attribute:meta])* $name:ident { $($variant:ident $text:literal,)* }) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { $($variant,)* }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $text,)* }
            }

            pub fn from_name(name: &str) -> Option<Self> {
                match name { $($text => Some(Self::$variant),)* _ => None }
            }
        }
    };
}

keywords! {
    BinaryOperator {
        Add "add", Sub "sub", Mul "mul", UDiv "udiv", SDiv "sdiv", URem "urem", SRem "srem",
        Shl "shl", LShr "lshr", AShr "ashr", And "and", Or "or", Xor "xor",
        FAdd "fadd", FSub "fsub", FMul "fmul", FDiv "fdiv", FRem "frem",
    }
}

impl BinaryOperator {
    /// By its number in bitcode, which floats share with signed integers.
    pub fn from_number(number: u64, on_floats: bool) -> Option<Self> {
        match (*Self::ALL[..Self::FAdd as usize].get(usize::try_from(number).ok()?)?, on_floats) {
            (operator, false) => Some(operator),
            (Self::Add, _) => Some(Self::FAdd),
            (Self::Sub, _) => Some(Self::FSub),
            (Self::Mul, _) => Some(Self::FMul),
            (Self::SDiv, _) => Some(Self::FDiv),
            (Self::SRem, _) => Some(Self::FRem),
            _ => None,
        }
    }
}

keywords! {
    /// In the order of their numbers in bitcode.
    Cast {
        Trunc "trunc", ZExt "zext", SExt "sext", FpToUi "fptoui", FpToSi "fptosi", UiToFp "uitofp", SiToFp "sitofp",
        FpTrunc "fptrunc", FpExt "fpext", PtrToInt "ptrtoint", IntToPtr "inttoptr", Bitcast "bitcast",
        AddressSpace "addrspacecast", PtrToAddr "ptrtoaddr",
    }
}

keywords! {
    /// In the order of their numbers in bitcode.
    AtomicOperator {
        Exchange "xchg", Add "add", Sub "sub", And "and", Nand "nand", Or "or", Xor "xor", Max "max", Min "min",
        UMax "umax", UMin "umin", FAdd "fadd", FSub "fsub", FMax "fmax", FMin "fmin", UIncWrap "uinc_wrap",
        UDecWrap "udec_wrap", USubCond "usub_cond", USubSat "usub_sat", FMaximum "fmaximum", FMinimum "fminimum",
    }
}

/// By its number in bitcode. Below 16 it compares floats, and has a bit for each outcome that makes it true: equal,
/// greater, less and unordered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Predicate(pub u8);

impl Predicate {
    pub const FLOAT_NAMES: [&str; 16] = [
        "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une",
        "true",
    ];
    pub const INTEGER_NAMES: [&str; 10] = ["eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"];
    pub const FIRST_INTEGER: u8 = 32;
}
