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

    /// Also the operators that change an operand, and also outside structs.
    pub fn overloads_all_operators(self) -> bool {
        self >= Self::Hlsl202x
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

    /// Effect syntax has a grammar, keywords and types. DXC only skips it.
    pub fn checks_effects(self) -> bool {
        self == Self::Fxc
    }

    /// `sampler2D`, `tex2D`, `noise`, a resource's `Length`, and `FLOAT` and its like in any case.
    pub fn has_direct3d9_names(self) -> bool {
        self == Self::Fxc
    }

    /// A variable or a parameter of an interface stands for an instance of any class that implements it.
    pub fn has_interface_values(self) -> bool {
        self == Self::Fxc
    }

    /// `this` is a keyword. For FXC it is a name, which every method declares.
    pub fn reserves_this(self) -> bool {
        self != Self::Fxc
    }

    /// Defaults are constants, parameters have lengths, and a buffer places all its members or none.
    pub fn has_strict_declarations(self) -> bool {
        self == Self::Fxc
    }

    /// Attributes, semantics, modifiers and strings are let pass where they mean nothing.
    pub fn is_lax_about_modifiers(self) -> bool {
        self == Self::Fxc
    }

    /// A register may have any letter, and anything after its number.
    pub fn has_loose_registers(self) -> bool {
        self == Self::Fxc
    }

    /// A decimal literal wraps to an `int`, and a hexadecimal or octal one is a `uint`.
    pub fn has_32_bit_literals(self) -> bool {
        self == Self::Fxc
    }

    /// An array's length or a case's label may be a float.
    pub fn takes_floats_as_integers(self) -> bool {
        self == Self::Fxc
    }

    /// A function that fits the arguments wins over the intrinsic of its name.
    pub fn prefers_user_functions(self) -> bool {
        self == Self::Fxc
    }

    /// An intrinsic that mixes vectors and scalars of `half` gives `half`.
    pub fn keeps_half_in_intrinsics(self) -> bool {
        self == Self::Fxc
    }

    /// `reversebits` gives a `uint`, whatever it takes.
    pub fn reverses_bits_without_sign(self) -> bool {
        self == Self::Fxc
    }

    /// Of several functions with the entry point's name, the last is meant.
    pub fn takes_last_entry_point(self) -> bool {
        self == Self::Fxc
    }

    /// An array or a struct that holds nothing but one stream is a stream too.
    pub fn unwraps_streams(self) -> bool {
        self == Self::Fxc
    }

    /// A cast to another base can be a target.
    pub fn assigns_to_casts(self) -> bool {
        self == Self::Fxc
    }

    /// A matrix with several rows and columns is never cut down to an aggregate, or made from part of one.
    pub fn has_strict_matrix_casts(self) -> bool {
        self == Self::Fxc
    }

    /// A target is evaluated before its value, and an index before its array.
    pub fn evaluates_indices_first(self) -> bool {
        self == Self::Fxc
    }

    /// A function has the attributes of its first declaration, and the semantics of its definition.
    pub fn keeps_first_attributes(self) -> bool {
        self == Self::Fxc
    }

    /// An attribute whose argument is not a constant gets a warning.
    pub fn ignores_invalid_attributes(self) -> bool {
        self == Self::Fxc
    }

    /// A missing `return` or a subscript that is out of bounds is no error on a path that is never taken.
    pub fn checks_in_final_code(self) -> bool {
        self == Self::Fxc
    }

    /// `#` and `##` take expanded arguments, conditions are 32 bits without a sign, and the macros are D3DX's.
    pub fn has_old_preprocessor(self) -> bool {
        self == Self::Fxc
    }

    /// Overloads may differ in no more than `float` and `float1`, or `float4` and `float2x2`.
    pub fn tells_shapes_apart(self) -> bool {
        self != Self::Fxc
    }

    pub fn has_type_traits(self) -> bool {
        self != Self::Fxc
    }
}
