//! Textures and samplers.

use core::ffi::{c_char, c_void};
use core::marker::PhantomData;
use core::mem::MaybeUninit;

use crate::Varying;
use crate::entry::expansion::{self, Parameter};

type Handle = *const c_void;

unsafe extern "C" {
    fn hlsl_texture_sample(texel: *mut c_void, texture: Handle, sampler: Handle, x: f32, y: f32, z: f32);
    fn hlsl_texture_sample_level(texel: *mut c_void, _: Handle, _: Handle, x: f32, y: f32, z: f32, level: f32);
    fn hlsl_texture_compare(texture: Handle, sampler: Handle, x: f32, y: f32, z: f32, reference: f32) -> f32;
    fn hlsl_texture_load(texel: *mut c_void, texture: Handle, x: u32, y: u32, z: u32, level: u32);
    fn hlsl_texture_store(texel: *const c_void, texture: Handle, x: u32, y: u32, z: u32);
    fn hlsl_texture_size(extents: *mut u32, texture: Handle, level: u32);
}

/// Room for the four lanes that hlslc reads or writes, of which a `T` is the first.
#[repr(C)]
union Texel<T: Varying> {
    value: T,
    lanes: MaybeUninit<[u32; 4]>,
}

impl<T: Varying> Texel<T> {
    /// `fill` must write all four lanes.
    #[inline(always)]
    unsafe fn from(fill: impl FnOnce(*mut c_void)) -> T {
        let mut texel = Self { lanes: MaybeUninit::uninit() };
        fill((&raw mut texel).cast());
        unsafe { texel.value }
    }
}

macro_rules! samplers {
    ($($(#[$doc:meta])* $name:ident $ty:literal)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $name(Handle);

        impl Parameter<expansion::sampler> for $name {
            const TYPE: *const c_char = $ty.as_ptr();

            #[inline(always)]
            unsafe fn new(declared: *mut c_void) -> Self {
                Self(declared)
            }
        }
    )*};
}

samplers! {
    /// How a texture is filtered.
    Sampler c"SamplerState"
    /// How a texture's depths are compared, and the outcomes filtered.
    ComparisonSampler c"SamplerComparisonState"
}

/// The third coordinate, if there is one.
macro_rules! third {
    ($at:ident 2 $zero:literal) => {
        $zero
    };
    ($at:ident 3 $zero:literal) => {
        $at[2]
    };
}

macro_rules! textures {
    ($($(#[$doc:meta])* $name:ident = $index:literal, coordinates: $count:tt, extents: $extents:literal [$($extent:literal)*];)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $name<T = [f32; 4]>(Handle, PhantomData<T>);

        impl<T: Varying> Parameter<expansion::texture> for $name<T> {
            const TYPE: *const c_char = T::TEXTURES[$index];

            #[inline(always)]
            unsafe fn new(declared: *mut c_void) -> Self {
                Self(declared, PhantomData)
            }
        }

        impl<T: Varying> $name<T> {
            /// A filtered value, from the level that suits how fast `at` changes between pixels.
            #[inline(always)]
            pub fn sample(self, sampler: Sampler, at: [f32; $count]) -> T {
                let z = third!(at $count 0.0);
                crate::pin();
                unsafe { Texel::from(|texel| hlsl_texture_sample(texel, self.0, sampler.0, at[0], at[1], z)) }
            }

            /// A filtered value, from the given level.
            #[inline(always)]
            pub fn sample_level(self, sampler: Sampler, at: [f32; $count], level: f32) -> T {
                let z = third!(at $count 0.0);
                unsafe { Texel::from(|texel| hlsl_texture_sample_level(texel, self.0, sampler.0, at[0], at[1], z, level)) }
            }

            /// The extents of a level, with the layers last.
            #[inline(always)]
            pub fn size(self, level: u32) -> [u32; $extents] {
                let extents: [u32; 3] = unsafe { Texel::from(|texel| hlsl_texture_size(texel.cast(), self.0, level)) };
                [$(extents[$extent]),*]
            }
        }
    )*};
}

textures! {
    /// A flat texture, whose texels are `T`s.
    Texture2D = 0, coordinates: 2, extents: 2 [0 1];
    /// Layers of flat textures. The last coordinate is the layer.
    Texture2DArray = 1, coordinates: 3, extents: 3 [0 1 2];
    /// A volume.
    Texture3D = 2, coordinates: 3, extents: 3 [0 1 2];
    /// Six faces. The coordinates are a direction.
    TextureCube = 3, coordinates: 3, extents: 2 [0 1];
}

macro_rules! with_texels {
    ($($name:ident $count:tt)*) => {$(
        impl<T: Varying> $name<T> {
            /// One texel. A texture with a `u` register has only level 0.
            #[inline(always)]
            pub fn load(self, at: [u32; $count], level: u32) -> T {
                unsafe { Texel::from(|texel| hlsl_texture_load(texel, self.0, at[0], at[1], third!(at $count 0), level)) }
            }

            /// Writes one texel of a texture with a `u` register.
            #[inline(always)]
            pub fn store(self, at: [u32; $count], value: T) {
                let texel = Texel { value };
                unsafe { hlsl_texture_store((&raw const texel).cast(), self.0, at[0], at[1], third!(at $count 0)) }
            }
        }
    )*};
}
with_texels!(Texture2D 2 Texture2DArray 3 Texture3D 3);

macro_rules! with_depths {
    ($($name:ident $count:tt)*) => {$(
        impl $name<f32> {
            /// How much of the filtered area of level 0 passes the sampler's comparison with `reference`.
            #[inline(always)]
            pub fn compare(self, sampler: ComparisonSampler, at: [f32; $count], reference: f32) -> f32 {
                unsafe { hlsl_texture_compare(self.0, sampler.0, at[0], at[1], third!(at $count 0.0), reference) }
            }
        }
    )*};
}
with_depths!(Texture2D 2 Texture2DArray 3 TextureCube 3);
