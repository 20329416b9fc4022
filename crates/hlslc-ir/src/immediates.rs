//! The meanings of instructions' immediates.

/// Declares an enum that is stored in an immediate with `as u64`, and read back with `from_immediate`.
macro_rules! immediate_enum {
    ($(#[$attribute:meta])* $name:ident { $($variant:ident),* $(,)? }) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { $($variant),* }

        impl $name {
            pub const ALL: &[$name] = &[$($name::$variant),*];

            pub fn from_immediate(immediate: u64) -> Self {
                Self::ALL[immediate as usize]
            }
        }
    };
}

immediate_enum! {
    /// `Min` and `Max` take their signedness from the value's type.
    AtomicOp { Add, And, Or, Xor, Min, Max, Exchange, CompareExchange }
}

immediate_enum! {
    /// `CountBits` takes a bool and gives a `u32`. The others give their operand's type.
    WaveOp { Sum, Product, Min, Max, And, Or, Xor, CountBits }
}

immediate_enum! {
    QuadDirection { X, Y, Diagonal }
}

immediate_enum! {
    DerivativePrecision { Any, Coarse, Fine }
}

immediate_enum! {
    PackMode { Truncate, ClampUnsigned, ClampSigned }
}

immediate_enum! {
    /// What can be asked of a ray or a hit. The two transforms are 3x4 matrices.
    RayProperty {
        DispatchIndex, DispatchDimensions, Flags, WorldOrigin, WorldDirection, TMin, T, ObjectOrigin, ObjectDirection,
        ObjectToWorld, WorldToObject, InstanceIndex, InstanceId, InstanceContribution, GeometryIndex, PrimitiveIndex,
        HitKind, Barycentrics, FrontFace, Status, ProceduralNonOpaque,
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct BarrierFlags: u64 {
        /// Wait for the rest of the thread group.
        const GROUP_SYNC = 1;
        const SHARED_MEMORY = 1 << 1;
        /// Order accesses to writable resources, across the whole device.
        const DEVICE_MEMORY = 1 << 2;
        /// The same, within the thread group only.
        const DEVICE_MEMORY_IN_GROUP = 1 << 3;
    }
}
