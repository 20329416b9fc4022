//! A container's interface, with the numbers and the order that Direct3D's reflection has.

#[cfg(feature = "d3dbc")]
mod dxbc;
#[cfg(feature = "dxil")]
mod dxil;
#[cfg(feature = "dxil")]
mod dxil_types;

use hlslc_base::Stage;
use hlslc_container::{BindingRecord, Features, Parts, ReadError, SignatureRow};

#[derive(Default)]
pub struct Shader {
    pub is_dxil: bool,
    /// The stage and the shader model.
    pub version: u32,
    pub creator: Option<String>,
    /// Those of `D3DCompile`.
    pub flags: u32,
    pub features: Features,
    /// A shader has one. A library has its entry points and exports, in the order of their symbols.
    pub functions: Vec<Function>,
    pub bindings: Vec<Binding>,
    pub buffers: Vec<Buffer>,
    /// Whether it was stripped, and its bindings, which then have no names, are from its code.
    pub is_stripped: bool,
    /// The counts of instructions and the stage's settings, laid out as in DXBC's part STAT.
    pub statistics: Vec<u32>,
    pub interface_slots: u32,
    /// The `x` of `4_0_level_9_x`.
    pub level9: Option<u32>,
}

pub struct Function {
    /// Both are empty in DXBC.
    pub symbol: String,
    pub name: String,
    /// `Library` for what is no entry point.
    pub stage: Stage,
    /// The inputs, the outputs, and the patch constants or a mesh's primitives.
    pub signatures: [Vec<Parameter>; 3],
    pub group_size: [u32; 3],
    pub tests_depth_early: bool,
    pub features: Features,
    /// The positions of those that it uses.
    pub bindings: Vec<usize>,
}

pub struct Parameter {
    pub semantic: String,
    /// Its own semantic is empty.
    pub row: SignatureRow<'static>,
}

pub struct Binding {
    pub name: String,
    pub record: BindingRecord,
    /// The position of the description of its contents.
    pub buffer: Option<usize>,
    /// A texel's `D3D_SHADER_VARIABLE_TYPE`.
    pub texel: u32,
}

pub struct Buffer {
    pub name: String,
    pub kind: u32,
    pub size: u32,
    pub flags: u32,
    pub variables: Vec<Variable>,
}

pub struct Variable {
    /// Its offset is from the start of the buffer.
    pub member: Member,
    pub size: u32,
    pub flags: u32,
    pub default: Option<Vec<u8>>,
    /// The first register and the count of its textures, and then of its samplers.
    pub objects: [u32; 4],
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Member {
    pub name: String,
    pub offset: u32,
    pub ty: Type,
    /// The name and the width of each, from the lowest bits up.
    pub bit_fields: Vec<(String, u32)>,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Type {
    pub name: Option<String>,
    pub class: u32,
    pub scalar: u32,
    pub rows: u32,
    /// For a struct, its scalars.
    pub columns: u32,
    /// Of all its dimensions together, or zero if it is no array.
    pub elements: u32,
    pub members: Vec<Member>,
    /// The interface of a pointer to one, and the base class.
    pub relatives: [Option<Box<Type>>; 2],
    pub interfaces: Vec<Type>,
}

/// Each `D3D_SHADER_VARIABLE_CLASS`.
pub mod class {
    pub const SCALAR: u32 = 0;
    pub const VECTOR: u32 = 1;
    pub const ROW_MAJOR: u32 = 2;
    pub const COLUMN_MAJOR: u32 = 3;
    pub const OBJECT: u32 = 4;
    pub const STRUCT: u32 = 5;
    pub const INTERFACE_POINTER: u32 = 7;
    pub const BIT_FIELD: u32 = 8;
}

/// The `D3D_SHADER_VARIABLE_TYPE` of each scalar.
pub mod scalar {
    pub const BOOL: u32 = 1;
    pub const INT: u32 = 2;
    pub const FLOAT: u32 = 3;
    pub const UINT: u32 = 19;
    pub const DOUBLE: u32 = 39;
    pub const MIN8FLOAT: u32 = 52;
    pub const MIN10FLOAT: u32 = 53;
    pub const MIN16FLOAT: u32 = 54;
    pub const MIN12INT: u32 = 55;
    pub const MIN16INT: u32 = 56;
    pub const MIN16UINT: u32 = 57;
    pub const INT16: u32 = 58;
    pub const UINT16: u32 = 59;
    pub const FLOAT16: u32 = 60;
    pub const INT64: u32 = 61;
    pub const UINT64: u32 = 62;

    pub fn size(scalar: u32) -> u32 {
        match scalar {
            INT16 | UINT16 | FLOAT16 => 2,
            DOUBLE | INT64 | UINT64 => 8,
            _ => 4,
        }
    }
}

/// Positions in [`Shader::statistics`].
pub mod statistic {
    pub const INSTRUCTIONS: usize = 0;
    pub const TEMPORARIES: usize = 1;
    pub const DEFINITIONS: usize = 2;
    pub const DECLARATIONS: usize = 3;
    pub const FLOAT: usize = 4;
    pub const SIGNED: usize = 5;
    pub const UNSIGNED: usize = 6;
    pub const STATIC_FLOW: usize = 7;
    pub const DYNAMIC_FLOW: usize = 8;
    pub const MACROS: usize = 9;
    pub const ARRAY_SIZE: usize = 10;
    pub const ARRAY_INSTRUCTIONS: usize = 11;
    pub const CUTS: usize = 12;
    pub const EMITS: usize = 13;
    pub const SAMPLES: usize = 14;
    pub const LOADS: usize = 15;
    pub const COMPARISONS: usize = 16;
    pub const BIASES: usize = 17;
    pub const GRADIENTS: usize = 18;
    pub const MOVES: usize = 19;
    pub const CHOICES: usize = 20;
    pub const CONVERSIONS: usize = 21;
    pub const BITWISE: usize = 22;
    pub const INPUT_PRIMITIVE: usize = 23;
    pub const OUTPUT_TOPOLOGY: usize = 24;
    pub const MAX_VERTICES: usize = 25;
    pub const RUNS_FOR_EACH_SAMPLE: usize = 28;
    pub const INSTANCES: usize = 29;
    pub const CONTROL_POINTS: usize = 30;
    pub const TESSELLATOR_OUTPUT: usize = 31;
    pub const PARTITIONING: usize = 32;
    pub const DOMAIN: usize = 33;
    pub const BARRIERS: usize = 34;
    pub const ATOMICS: usize = 35;
    pub const STORES: usize = 36;
    pub const COUNT: usize = 37;
}

impl Shader {
    /// DXIL's part STAT is enough, with RDAT for a library.
    pub fn read(bytes: &[u8]) -> Result<Self, ReadError> {
        let parts = Parts::read(bytes)?;
        match parts.holds_dxil() {
            #[cfg(feature = "dxil")]
            true => dxil::read(&parts),
            #[cfg(feature = "d3dbc")]
            false => dxbc::read(&parts),
            #[cfg(not(all(feature = "dxil", feature = "d3dbc")))]
            is_dxil => {
                Err(ReadError(format!("this build of hlslc cannot read {}", if is_dxil { "DXIL" } else { "DXBC" })))
            }
        }
    }

    pub fn is_library(&self) -> bool {
        self.version >> 16 == Stage::Library as u32
    }

    pub fn statistic(&self, position: usize) -> u32 {
        self.statistics.get(position).copied().unwrap_or(0)
    }
}

impl Buffer {
    pub const CONSTANTS: u32 = 0;
    pub const TEXTURE: u32 = 1;
    /// Its one variable is a structured buffer's element.
    pub const ELEMENT: u32 = 3;
}

impl Variable {
    pub const IS_USED: u32 = 2;
}

impl Parameter {
    pub fn new(row: SignatureRow, budget: &mut crate::Budget) -> Result<Self, ReadError> {
        Ok(Self { semantic: budget.text(row.semantic)?, row: SignatureRow { semantic: "", ..row } })
    }
}

impl Type {
    /// The bytes from one of a matrix's rows or columns to the next, in a constant buffer.
    pub fn row_stride(&self) -> u32 {
        let lanes = if self.class == class::COLUMN_MAJOR { self.rows } else { self.columns };
        lanes.saturating_mul(scalar::size(self.scalar)).checked_next_multiple_of(16).unwrap_or(u32::MAX)
    }
}
