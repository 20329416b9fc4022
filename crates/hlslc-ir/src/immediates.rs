//! The meanings of instructions' immediates.

use hlslc_interface::ElementId;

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
    Fault { MissingReturn, IndexOutOfBounds }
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
        HitKind, Barycentrics, FrontFace, Status, ProceduralNonOpaque, IsMiss, IsHit, IsNop, ShaderTableIndex,
    }
}

impl RayProperty {
    /// Once vectors and matrices are split, the immediate also says which of the property's scalars is meant.
    pub const LEAF_SHIFT: u32 = 8;

    pub fn with_leaf(immediate: u64) -> (Self, u32) {
        (Self::from_immediate(immediate % (1 << Self::LEAF_SHIFT)), (immediate >> Self::LEAF_SHIFT) as u32)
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

/// A column of an element of the entry point's [`Signature`](hlslc_interface::Signature).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SignatureLane {
    pub element: ElementId,
    pub column: u8,
}

impl SignatureLane {
    pub fn from_immediate(immediate: u64) -> Self {
        Self { element: ElementId::new(immediate as usize / 4), column: immediate as u8 % 4 }
    }

    pub fn to_immediate(self) -> u64 {
        self.element.index() as u64 * 4 + u64::from(self.column)
    }
}
