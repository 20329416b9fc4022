//! Operations across the lanes of a wave: the threads that run in step, as far as they are active.

use crate::{intrinsics, pin};

intrinsics! {
    /// This thread's place in its wave.
    fn lane_index() -> u32 = hlsl_wave_lane_index;
    /// The size of a wave, active or not.
    fn lane_count() -> u32 = hlsl_wave_lane_count;
    /// Whether no lower lane is active.
    fn is_first_lane() -> bool = hlsl_wave_is_first_lane;
    /// Whether it holds in some lane.
    fn any(condition: bool) -> bool = hlsl_wave_any;
    /// Whether it holds in every lane.
    fn all(condition: bool) -> bool = hlsl_wave_all;
    /// The bits that every lane has.
    fn and(bits: u32) -> u32 = hlsl_wave_and_u32;
    /// The bits that some lane has.
    fn or(bits: u32) -> u32 = hlsl_wave_or_u32;
    /// The bits that an odd number of lanes have.
    fn xor(bits: u32) -> u32 = hlsl_wave_xor_u32;
}

/// A bit for each lane in which it holds.
#[inline(always)]
pub fn ballot(condition: bool) -> [u32; 4] {
    unsafe extern "C" {
        safe fn hlsl_wave_ballot(lanes: &mut [u32; 4], condition: bool);
    }
    let mut lanes = [0; 4];
    pin();
    hlsl_wave_ballot(&mut lanes, condition);
    lanes
}

/// An `f32`, `i32` or `u32`.
pub trait Number: Operations {}

macro_rules! operations {
    ($($(#[$doc:meta])* fn $name:ident($($lane:ident)?);)*) => {
        mod sealed {
            #[allow(unreachable_pub)]
            pub trait Operations {
                $(fn $name(value: Self $(, $lane: u32)?) -> Self;)*
            }
        }
        use sealed::Operations;

        $(
            $(#[$doc])*
            #[inline(always)]
            pub fn $name<T: Number>(value: T $(, $lane: u32)?) -> T {
                T::$name(value $(, $lane)?)
            }
        )*
        operations!(f32: $($name($($lane)?))*);
        operations!(i32: $($name($($lane)?))*);
        operations!(u32: $($name($($lane)?))*);
    };
    ($ty:ident: $($name:ident($($lane:ident)?))*) => {
        impl Number for $ty {}
        impl Operations for $ty {$(
            #[inline(always)]
            fn $name(value: Self $(, $lane: u32)?) -> Self {
                unsafe extern "C" {
                    #[link_name = concat!("hlsl_wave_", stringify!($name), "_", stringify!($ty))]
                    safe fn external(value: $ty $(, $lane: u32)?) -> $ty;
                }
                pin();
                external(value $(, $lane)?)
            }
        )*}
    };
}

operations! {
    /// The value of the lowest lane.
    fn read_first();
    /// The value of one lane, which must be active.
    fn read_lane(lane);
    /// The sum over all lanes.
    fn sum();
    /// The least of all lanes.
    fn min();
    /// The greatest of all lanes.
    fn max();
    /// The sum over the lower lanes.
    fn prefix_sum();
}
