//! The kinds of register.

macro_rules! files {
    ($($name:ident $number:literal $spelling:literal;)*) => {
        $(#[allow(dead_code)] pub(crate) const $name: u8 = $number;)*

        /// How a listing names each.
        pub(crate) const SPELLINGS: &[&str] = &[$($spelling),*];
    };
}

#[rustfmt::skip]
files! {
    TEMPORARY 0 "r"; INPUT 1 "v"; OUTPUT 2 "o"; INDEXABLE 3 "x"; IMMEDIATE 4 "l"; DOUBLE_IMMEDIATE 5 "d"; SAMPLER 6 "s";
    RESOURCE 7 "t"; CONSTANT_BUFFER 8 "cb"; IMMEDIATE_BUFFER 9 "icb"; LABEL 10 "label"; PRIMITIVE_ID 11 "vPrim";
    DEPTH 12 "oDepth"; NULL 13 "null"; RASTERIZER 14 "rasterizer"; OUTPUT_COVERAGE 15 "oMask"; STREAM 16 "m";
    FUNCTION_BODY 17 "fb"; FUNCTION_TABLE 18 "ft"; INTERFACE 19 "fp"; FUNCTION_INPUT 20 "iv"; FUNCTION_OUTPUT 21 "ov";
    CONTROL_POINT_ID 22 "vOutputControlPointID"; FORK_INSTANCE 23 "vForkInstanceID"; JOIN_INSTANCE 24 "vJoinInstanceID";
    INPUT_POINT 25 "vicp"; OUTPUT_POINT 26 "vocp"; PATCH_CONSTANT 27 "vpc"; DOMAIN_POINT 28 "vDomain"; THIS 29 "this";
    UAV 30 "u"; SHARED 31 "g"; THREAD_ID 32 "vThreadID"; GROUP_ID 33 "vThreadGroupID"; ID_IN_GROUP 34 "vThreadIDInGroup";
    INPUT_COVERAGE 35 "vCoverage"; INDEX_IN_GROUP 36 "vThreadIDInGroupFlattened"; INSTANCE_ID 37 "vGSInstanceID";
    DEPTH_GREATER 38 "oDepthGE"; DEPTH_LESS 39 "oDepthLE"; CYCLE_COUNTER 40 "vCycleCounter";
    STENCIL_REF 41 "oStencilRef"; INNER_COVERAGE 42 "vInnerCoverage";
}

/// The registers that have one component, and so no mask or swizzle.
pub(crate) const SCALARS: [u8; 7] =
    [PRIMITIVE_ID, DEPTH, OUTPUT_COVERAGE, CONTROL_POINT_ID, DEPTH_GREATER, DEPTH_LESS, STENCIL_REF];
