//! The scalar types.

use hlslc_interface::Scalar;

/// With real 16-bit types, `half` means `Float16`, and the minimum-precision names mean the `Native` bases.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Base {
    Bool,
    LiteralInt,
    Min12Int,
    Min16Int,
    Min16Uint,
    Int16,
    Uint16,
    Int,
    Uint,
    PackedInt8,
    PackedUint8,
    Int64,
    Uint64,
    LiteralFloat,
    Min10Float,
    Min16Float,
    Float16,
    /// A `float` that overloads can tell apart.
    Half,
    Float,
    Double,
    /// These are 16-bit types that overloads still tell apart.
    NativeMin12Int,
    NativeMin16Int,
    NativeMin16Uint,
    NativeMin10Float,
    NativeMin16Float,
}

/// Each base, in declaration order, with its name and its representation.
const BASES: [(Base, &str, Scalar); 25] = [
    (Base::Bool, "bool", Scalar::Bool),
    (Base::LiteralInt, "literal int", Scalar::I64),
    (Base::Min12Int, "min12int", Scalar::MinI16),
    (Base::Min16Int, "min16int", Scalar::MinI16),
    (Base::Min16Uint, "min16uint", Scalar::MinU16),
    (Base::Int16, "int16_t", Scalar::I16),
    (Base::Uint16, "uint16_t", Scalar::U16),
    (Base::Int, "int", Scalar::I32),
    (Base::Uint, "uint", Scalar::U32),
    (Base::PackedInt8, "int8_t4_packed", Scalar::U32),
    (Base::PackedUint8, "uint8_t4_packed", Scalar::U32),
    (Base::Int64, "int64_t", Scalar::I64),
    (Base::Uint64, "uint64_t", Scalar::U64),
    (Base::LiteralFloat, "literal float", Scalar::F64),
    (Base::Min10Float, "min10float", Scalar::MinF16),
    (Base::Min16Float, "min16float", Scalar::MinF16),
    (Base::Float16, "float16_t", Scalar::F16),
    (Base::Half, "half", Scalar::F32),
    (Base::Float, "float", Scalar::F32),
    (Base::Double, "double", Scalar::F64),
    (Base::NativeMin12Int, "min12int", Scalar::I16),
    (Base::NativeMin16Int, "min16int", Scalar::I16),
    (Base::NativeMin16Uint, "min16uint", Scalar::U16),
    (Base::NativeMin10Float, "min10float", Scalar::F16),
    (Base::NativeMin16Float, "min16float", Scalar::F16),
];

/// Each minimum-precision base, and what its name means with real 16-bit types.
const NATIVE_FORMS: [(Base, Base); 5] = [
    (Base::Min12Int, Base::NativeMin12Int),
    (Base::Min16Int, Base::NativeMin16Int),
    (Base::Min16Uint, Base::NativeMin16Uint),
    (Base::Min10Float, Base::NativeMin10Float),
    (Base::Min16Float, Base::NativeMin16Float),
];

impl Base {
    pub(crate) const ALL: [Base; BASES.len()] = {
        let mut all = [Base::Bool; BASES.len()];
        let mut index = 0;
        while index < all.len() {
            all[index] = BASES[index].0;
            assert!(all[index] as usize == index);
            index += 1;
        }
        all
    };

    pub fn name(self) -> &'static str {
        BASES[self as usize].1
    }

    #[inline]
    pub fn scalar(self) -> Scalar {
        BASES[self as usize].2
    }

    /// What this base's name means with real 16-bit types.
    pub(crate) fn native(self) -> Base {
        let own = if self == Base::Half { Base::Float16 } else { self };
        NATIVE_FORMS.iter().find(|forms| forms.0 == self).map_or(own, |forms| forms.1)
    }

    /// The base whose rules of promotion this one follows.
    pub(crate) fn nominal(self) -> Base {
        NATIVE_FORMS.iter().find(|forms| forms.1 == self).map_or(self, |forms| forms.0)
    }

    pub fn is_literal(self) -> bool {
        matches!(self, Base::LiteralInt | Base::LiteralFloat)
    }

    pub fn is_float(self) -> bool {
        self.scalar().is_float()
    }

    pub fn is_integer(self) -> bool {
        self.scalar().is_integer()
    }

    pub fn is_unsigned(self) -> bool {
        self.scalar().is_unsigned()
    }
}
