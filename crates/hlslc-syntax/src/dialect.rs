//! The versions of the language, and the questions that they answer differently.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Dialect {
    Fxc,
    Hlsl2016,
    Hlsl2017,
    Hlsl2018,
    #[default]
    Hlsl2021,
    Hlsl202x,
}

impl Dialect {
    /// From the argument of `-HV`.
    pub fn from_version(text: &str) -> Option<Dialect> {
        Some(match text {
            "2016" => Self::Hlsl2016,
            "2017" => Self::Hlsl2017,
            "2018" => Self::Hlsl2018,
            "2021" => Self::Hlsl2021,
            "202x" => Self::Hlsl202x,
            _ => return None,
        })
    }

    /// The value of `__HLSL_VERSION`.
    pub fn version_number(self) -> u32 {
        [2015, 2016, 2017, 2018, 2021, 2029][self as usize]
    }

    pub fn is_fxc(self) -> bool {
        self == Self::Fxc
    }

    /// `&&`, `||` and `?:` take scalar conditions and skip the operand that they do not need.
    pub fn short_circuits(self) -> bool {
        self >= Self::Hlsl2021
    }

    /// A literal without a suffix has a type of its own, which gives way to the other operand's.
    pub fn has_literal_types(self) -> bool {
        self < Self::Hlsl202x
    }

    /// A variable declared in the head of a `for` lives on after the loop.
    pub fn leaks_loop_variables(self) -> bool {
        self < Self::Hlsl2021
    }

    pub fn has_enums(self) -> bool {
        self >= Self::Hlsl2017
    }

    /// A constant subscript that is out of bounds is an error, even where it is never run.
    pub fn checks_constant_subscripts(self) -> bool {
        self >= Self::Hlsl2017
    }

    pub fn has_templates(self) -> bool {
        self >= Self::Hlsl2021
    }

    pub fn has_bit_fields(self) -> bool {
        self >= Self::Hlsl2021
    }

    pub fn has_operator_overloading(self) -> bool {
        self >= Self::Hlsl2021
    }

    /// Structs of the same layout no longer convert to each other without a cast.
    pub fn has_strict_struct_casts(self) -> bool {
        self >= Self::Hlsl2021
    }

    /// `int32_t`, `float32_t` and the like.
    pub fn has_sized_type_names(self) -> bool {
        self >= Self::Hlsl2018
    }

    /// `auto` deduces a type instead of being reserved.
    pub fn has_auto(self) -> bool {
        self >= Self::Hlsl202x
    }

    /// `static_assert` is a keyword. `_Static_assert` always is.
    pub fn has_static_assert_keyword(self) -> bool {
        self >= Self::Hlsl202x
    }
}
