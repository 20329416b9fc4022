//! The tags in DXIL's metadata, whose lists are pairs of a tag and its value.

/// An entry point's properties.
pub mod entry {
    pub const FLAGS: u32 = 0;
    pub const GEOMETRY_STATE: u32 = 1;
    pub const DOMAIN_STATE: u32 = 2;
    pub const HULL_STATE: u32 = 3;
    pub const THREAD_GROUP_SIZE: u32 = 4;
    pub const AUTOMATIC_SPACE: u32 = 5;
    pub const PAYLOAD_SIZE: u32 = 6;
    pub const ATTRIBUTES_SIZE: u32 = 7;
    pub const STAGE: u32 = 8;
    pub const MESH_STATE: u32 = 9;
    pub const AMPLIFICATION_STATE: u32 = 10;
    pub const WAVE_SIZE: u32 = 11;
    pub const ROOT_SIGNATURE: u32 = 12;
    pub const LAUNCH: u32 = 13;
    pub const IS_PROGRAM_ENTRY: u32 = 14;
    pub const ID: u32 = 15;
    pub const ROOT_ARGUMENTS_INDEX: u32 = 16;
    pub const SHARES_INPUT_OF: u32 = 17;
    pub const DISPATCH_GRID: u32 = 18;
    pub const MAX_RECURSION_DEPTH: u32 = 19;
    pub const INPUTS: u32 = 20;
    pub const OUTPUTS: u32 = 21;
    pub const MAX_DISPATCH_GRID: u32 = 22;
    pub const WAVE_SIZE_RANGE: u32 = 23;
}

/// A signature's element.
pub mod element {
    pub const STREAM: u32 = 0;
    pub const INDEXED_COLUMNS: u32 = 2;
    pub const USED_COLUMNS: u32 = 3;
}

pub mod resource {
    pub const TEXEL_TYPE: u32 = 0;
    pub const STRIDE: u32 = 1;
    pub const FEEDBACK_KIND: u32 = 2;
    pub const HAS_64BIT_ATOMICS: u32 = 3;
    pub const REORDER_COHERENT: u32 = 4;
}

/// A node's input or output.
pub mod port {
    pub const ID: u32 = 0;
    pub const FLAGS: u32 = 1;
    pub const RECORD: u32 = 2;
    pub const MAX_RECORDS: u32 = 3;
    pub const SHARES_RECORDS_WITH: u32 = 4;
    pub const ARRAY_SIZE: u32 = 5;
    pub const ALLOWS_SPARSE_NODES: u32 = 6;
}

/// The records of such an input or output.
pub mod record {
    pub const SIZE: u32 = 0;
    pub const GRID: u32 = 1;
    pub const ALIGNMENT: u32 = 2;
}

/// The bits above the kind, in the first word of a handle's annotation.
pub mod handle {
    pub const WRITABLE: u32 = 1 << 12;
    pub const RASTERIZER_ORDERED: u32 = 1 << 13;
    pub const GLOBALLY_COHERENT: u32 = 1 << 14;
    pub const COMPARES_OR_COUNTS: u32 = 1 << 15;
    pub const REORDER_COHERENT: u32 = 1 << 16;
}

/// What a list of annotations describes.
pub mod annotation {
    pub const STRUCTS: u32 = 0;
    pub const FUNCTIONS: u32 = 1;
}

/// The annotation of a struct's member.
pub mod member {
    pub const MATRIX: u32 = 2;
    pub const OFFSET: u32 = 3;
    pub const NAME: u32 = 6;
    pub const COMPONENT_TYPE: u32 = 7;
    pub const USED: u32 = 9;
    pub const BIT_FIELDS: u32 = 11;
    pub const BIT_WIDTH: u32 = 12;
    pub const VECTOR_SIZE: u32 = 13;

    /// The orders of a matrix.
    pub const ROW_MAJOR: u32 = 1;
    pub const COLUMN_MAJOR: u32 = 2;
}

/// The annotation of a ray payload's member.
pub mod payload {
    pub const ACCESS: u32 = 0;
}
