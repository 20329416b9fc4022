//! The maths that `core` lacks. It calls C's functions, which hlslc knows.

macro_rules! functions {
    ($($name:ident($($other:ident)?) = $external:ident;)*) => {
        /// The methods of `f32` that only `std` has, with the same meanings and a GPU's precision.
        pub trait Float: Sealed {$(
            #[doc = concat!("C's `", stringify!($external), "`.")]
            fn $name(self $(, $other: Self)?) -> Self;
        )*}

        impl Float for f32 {$(
            #[inline(always)]
            fn $name(self $(, $other: Self)?) -> Self {
                unsafe extern "C" {
                    safe fn $external(x: f32 $(, $other: f32)?) -> f32;
                }
                $external(self $(, $other)?)
            }
        )*}
    };
}

#[allow(unreachable_pub)]
pub trait Sealed: Sized {}
impl Sealed for f32 {}

functions! {
    floor() = floorf;
    ceil() = ceilf;
    trunc() = truncf;
    round() = roundf;
    round_ties_even() = rintf;
    sqrt() = sqrtf;
    exp() = expf;
    exp2() = exp2f;
    ln() = logf;
    log2() = log2f;
    log10() = log10f;
    powf(exponent) = powf;
    sin() = sinf;
    cos() = cosf;
    tan() = tanf;
    asin() = asinf;
    acos() = acosf;
    atan() = atanf;
    atan2(other) = atan2f;
    sinh() = sinhf;
    cosh() = coshf;
    tanh() = tanhf;
}
