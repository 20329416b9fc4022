//! Entry points, and the types that their parameters can have.

use core::cell::Cell;
use core::ffi::{c_char, c_void};
use core::sync::atomic::{AtomicI32, AtomicU32};

use self::expansion::{Parameter, text};

/// Defines entry points, each `#[vertex]`, `#[pixel]` or `#[compute(x, y, z)]`. Each parameter says what it is:
///
/// | Attribute | Type |
/// |---|---|
/// | `#[input("TEXCOORD0")]`, `#[input("COLOR, nointerpolation")]` | a [`Varying`] |
/// | `#[output("SV_Target")]` | `&mut` a [`Varying`], which starts as zeros |
/// | `#[constants("b0")]`, `#[constants("b0, space1")]` | `&` something [`Plain`] |
/// | `#[buffer("t0")]`, `#[structured_buffer("t0")]` | `&[T]`, where `T` is [`Plain`] |
/// | `#[buffer("u0")]`, `#[structured_buffer("u0")]` | the same, with cells or atomics to write to |
/// | `#[shared]` | `&` something [`Plain`], with cells or atomics; what it holds at first is arbitrary |
/// | `#[texture("t0")]`, `#[texture("u0")]` | a [`Texture2D`](crate::Texture2D) or one of its kin |
/// | `#[sampler("s0")]` | a [`Sampler`](crate::Sampler) or a [`ComparisonSampler`](crate::ComparisonSampler) |
///
/// A cell is shared with other threads, as in any shading language: a barrier must part a write from another thread's
/// read or write.
#[macro_export]
macro_rules! shader {
    ($(
        $(#[$stage:ident $(($($size:expr),*))? $(= $doc:literal)?])+
        fn $entry:ident($(#[$kind:ident $(($place:literal))?] $name:ident: $ty:ty),* $(,)?) $body:block
    )*) => {$(
        $($(#[doc = $doc])?)+
        #[unsafe(no_mangle)]
        pub extern "C" fn $entry() {
            #[allow(clippy::too_many_arguments)]
            fn $entry($($name: $ty),*) $body

            // These calls must come before any branch, with constants for arguments, whatever the optimisation.
            $($crate::__expansion::$stage($($(const { $size }),*)?);)+
            $(let $name = unsafe {
                $crate::__expansion::declare(
                    <$ty as $crate::__expansion::Parameter<$crate::__expansion::$kind>>::TYPE,
                    const { $crate::__expansion::text(concat!(stringify!($name), "\0")) },
                    const { $crate::__expansion::text(concat!($($place,)? "\0")) },
                    <$ty as $crate::__expansion::Parameter<$crate::__expansion::$kind>>::SIZE,
                )
            };)*
            $entry($(unsafe { $crate::__expansion::Parameter::<$crate::__expansion::$kind>::new($name) }),*)
        }
    )*};
}

/// What [`shader!`] expands to. It may change in any release.
pub mod expansion {
    #![allow(missing_docs, non_camel_case_types)]

    use core::ffi::{c_char, c_void};

    unsafe extern "C" {
        #[link_name = "hlsl_vertex"]
        pub safe fn vertex();
        #[link_name = "hlsl_pixel"]
        pub safe fn pixel();
        #[link_name = "hlsl_compute"]
        pub safe fn compute(x: u32, y: u32, z: u32);
        #[link_name = "hlsl_declare"]
        pub fn declare(ty: *const c_char, name: *const c_char, place: *const c_char, size: u32) -> *mut c_void;
    }

    /// A macro cannot tell a comment from the stage's attribute, so it calls this for each.
    #[inline(always)]
    pub fn doc() {}

    pub enum input {}
    pub enum output {}
    pub enum constants {}
    pub enum buffer {}
    pub enum structured_buffer {}
    pub enum shared {}
    pub enum texture {}
    pub enum sampler {}

    #[diagnostic::on_unimplemented(message = "a parameter with this attribute cannot have the type `{Self}`")]
    pub trait Parameter<Kind> {
        const TYPE: *const c_char;
        const SIZE: u32 = 0;

        /// # Safety
        /// `declared` is what [`declare`] gave for this type and size.
        unsafe fn new(declared: *mut c_void) -> Self;
    }

    #[inline]
    pub const fn text(with_zero: &'static str) -> *const c_char {
        with_zero.as_ptr().cast()
    }
}

/// A type that memory from the application or from other threads can hold.
///
/// # Safety
/// Any bits must be a valid value. A struct of such types qualifies, and wants `#[repr(C)]`.
pub unsafe trait Plain {}

macro_rules! plain {
    ($($ty:ty)*) => {$(unsafe impl Plain for $ty {})*};
}
plain!(u8 i8 u16 i16 u32 i32 u64 i64 f32 f64 AtomicU32 AtomicI32);
unsafe impl<T: Plain> Plain for Cell<T> {}
unsafe impl<T: Plain, const N: usize> Plain for [T; N] {}

/// An `f32`, `i32` or `u32`, or an array of two to four: what passes between stages, or makes a texel.
pub trait Varying: Copy + Default + Names {}

/// What HLSL calls things of this type. It cannot be named outside, which keeps other types from being [`Varying`].
#[allow(unreachable_pub)]
pub trait Names {
    const INPUT: *const c_char;
    const OUTPUT: *const c_char;
    /// 2D, 2D array, 3D and cube.
    const TEXTURES: [*const c_char; 4];
}

macro_rules! varyings {
    ($($scalar:ty: $name:literal),*) => {$(
        varyings!($scalar = $name "");
        varyings!([$scalar; 2] = $name "2");
        varyings!([$scalar; 3] = $name "3");
        varyings!([$scalar; 4] = $name "4");
    )*};
    ($ty:ty = $name:literal $lanes:literal) => {
        impl Varying for $ty {}
        impl Names for $ty {
            const INPUT: *const c_char = text(concat!("in ", $name, $lanes, "\0"));
            const OUTPUT: *const c_char = text(concat!("out ", $name, $lanes, "\0"));
            const TEXTURES: [*const c_char; 4] = [
                text(concat!("Texture2D<", $name, $lanes, ">\0")),
                text(concat!("Texture2DArray<", $name, $lanes, ">\0")),
                text(concat!("Texture3D<", $name, $lanes, ">\0")),
                text(concat!("TextureCube<", $name, $lanes, ">\0")),
            ];
        }
    };
}
varyings!(f32: "float", i32: "int", u32: "uint");

impl<T: Varying> Parameter<expansion::input> for T {
    const TYPE: *const c_char = T::INPUT;

    #[inline(always)]
    unsafe fn new(declared: *mut c_void) -> Self {
        unsafe { *declared.cast() }
    }
}

impl<T: Varying> Parameter<expansion::output> for &mut T {
    const TYPE: *const c_char = T::OUTPUT;

    #[inline(always)]
    unsafe fn new(declared: *mut c_void) -> Self {
        unsafe { &mut *declared.cast() }
    }
}

macro_rules! references {
    ($($kind:ident $name:literal)*) => {$(
        impl<T: Plain> Parameter<expansion::$kind> for &T {
            const TYPE: *const c_char = $name.as_ptr();
            const SIZE: u32 = size_of::<T>() as u32;

            #[inline(always)]
            unsafe fn new(declared: *mut c_void) -> Self {
                unsafe { &*declared.cast() }
            }
        }
    )*};
}
references!(constants c"ConstantBuffer" shared c"groupshared");

unsafe extern "C" {
    fn hlsl_buffer_size(buffer: *const c_void) -> u32;
}

macro_rules! slices {
    ($($kind:ident $name:literal $stride:expr;)*) => {$(
        impl<T: Plain> Parameter<expansion::$kind> for &[T] {
            const TYPE: *const c_char = $name.as_ptr();
            const SIZE: u32 = $stride as u32;

            #[inline(always)]
            unsafe fn new(declared: *mut c_void) -> Self {
                let len = unsafe { hlsl_buffer_size(declared) } / const { size_of::<T>() as u32 };
                unsafe { &*core::ptr::slice_from_raw_parts(declared.cast(), len as usize) }
            }
        }
    )*};
}
slices! {
    buffer c"ByteAddressBuffer" 0;
    structured_buffer c"StructuredBuffer" size_of::<T>();
}
