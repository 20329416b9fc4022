//! The scalar types.

/// `half` without real 16-bit types is `F32`. The `Min` types have at least 16 bits, and take 32 in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Bool,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    F32,
    F64,
    MinI16,
    MinU16,
    MinF16,
}

impl Scalar {
    pub const ALL: [Scalar; 13] = {
        use Scalar::*;
        [Bool, I16, U16, I32, U32, I64, U64, F16, F32, F64, MinI16, MinU16, MinF16]
    };

    pub fn name(self) -> &'static str {
        ["bool", "i16", "u16", "i32", "u32", "i64", "u64", "f16", "f32", "f64", "mini16", "minu16", "minf16"]
            [self as usize]
    }

    pub fn hlsl_name(self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::I16 => "int16_t",
            Self::U16 => "uint16_t",
            Self::I32 => "int",
            Self::U32 => "uint",
            Self::I64 => "int64_t",
            Self::U64 => "uint64_t",
            Self::F16 => "half",
            Self::F32 => "float",
            Self::F64 => "double",
            Self::MinI16 => "min16int",
            Self::MinU16 => "min16uint",
            Self::MinF16 => "min16float",
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32 | Self::F64 | Self::MinF16)
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Self::I16 | Self::I32 | Self::I64 | Self::MinI16)
    }

    pub fn is_unsigned(self) -> bool {
        matches!(self, Self::U16 | Self::U32 | Self::U64 | Self::MinU16)
    }

    pub fn is_integer(self) -> bool {
        self.is_signed() || self.is_unsigned()
    }

    pub fn is_min_precision(self) -> bool {
        matches!(self, Self::MinI16 | Self::MinU16 | Self::MinF16)
    }

    /// The size in a buffer, in bytes.
    pub fn size(self) -> u32 {
        match self {
            Self::I16 | Self::U16 | Self::F16 => 2,
            Self::I64 | Self::U64 | Self::F64 => 8,
            _ => 4,
        }
    }

    /// The width of a constant. Minimum-precision constants are kept, and folded, at 32 bits.
    pub fn bits(self) -> u32 {
        if self == Self::Bool { 1 } else { self.size() * 8 }
    }

    /// The type that holds this one in a buffer.
    pub fn in_memory(self) -> Scalar {
        match self {
            Self::Bool | Self::MinU16 => Self::U32,
            Self::MinI16 => Self::I32,
            Self::MinF16 => Self::F32,
            other => other,
        }
    }
}
