//! Shaders in stable Rust. `rustc` writes LLVM IR for the host, and hlslc compiles that for Direct3D or Vulkan.
//!
//! ```
//! #![no_std]
//! use core::cell::Cell;
//!
//! hlslc_shader::shader! {
//!     #[compute(64, 1, 1)]
//!     fn twice(#[input("SV_DispatchThreadID")] id: [u32; 3], #[buffer("u0")] values: &[Cell<f32>]) {
//!         values[id[0] as usize].update(|value| value * 2.0);
//!     }
//! }
//! ```
//!
//! ```sh
//! cargo rustc -- --emit=llvm-ir=shader.ll -Ccodegen-units=1 -Cpanic=abort \
//!     -Cdebug-assertions=off -Cllvm-args=-force-attribute=convergent -Cpasses='forceattrs default<O2>'
//! hlslc -T cs_6_0 -E twice -Fo shader.dxil shader.ll
//! ```
//!
//! A panic ends its thread. `docs/c-and-rust.md` in hlslc's sources is the manual.

#![no_std]
#![allow(unsafe_code)]
#![warn(missing_docs)]
// The IR that hlslc reads is that of the shader's crate, which holds only the inline functions of this one.
#![warn(clippy::missing_inline_in_public_items)]

mod entry;
mod math;
mod texture;
pub mod wave;

#[doc(hidden)]
pub use entry::expansion as __expansion;
pub use entry::{Plain, Varying};
pub use math::Float;
pub use texture::{ComparisonSampler, Sampler, Texture2D, Texture2DArray, Texture3D, TextureCube};

/// Goes before a call that threads must make together. rustc, which knows nothing of that, may copy the code between two
/// tests of one condition, but not if it has inlined assembly there.
#[inline(always)]
fn pin() {
    // SAFETY: it is empty.
    unsafe { core::arch::asm!("", options(nomem, nostack, preserves_flags)) }
}

/// Declares safe functions of hlslc's, each under a name of ours.
macro_rules! intrinsics {
    ($($(#[$doc:meta])* fn $name:ident($($parameter:ident: $ty:ty),*) $(-> $result:ty)? = $external:ident;)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        pub fn $name($($parameter: $ty),*) $(-> $result)? {
            unsafe extern "C" {
                safe fn $external($($parameter: $ty),*) $(-> $result)?;
            }
            $crate::pin();
            $external($($parameter),*)
        }
    )*};
}
use intrinsics;

intrinsics! {
    /// Waits for the whole group, whose writes to shared memory are then seen.
    fn group_barrier() = hlsl_group_barrier;
    /// Waits for the whole group, whose writes to shared memory, buffers and textures are then seen.
    fn device_barrier() = hlsl_device_barrier;
    /// Drops the pixel.
    fn discard() = hlsl_discard;
    /// How much `value` changes from one pixel to the next across.
    fn ddx(value: f32) -> f32 = hlsl_ddx;
    /// How much `value` changes from one pixel to the next down.
    fn ddy(value: f32) -> f32 = hlsl_ddy;
}
