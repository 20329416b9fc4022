//! How the application wants a shader to meet Vulkan: the `-fvk-` and `-fspv-` options.

use crate::{LayoutRule, ResourceKind};

#[derive(Clone, Debug, Default)]
pub struct VulkanOptions {
    pub environment: Environment,
    pub debug: DebugLevel,
    /// The only extensions that may be used, where `KHR` stands for all of Khronos's. If empty, any may.
    pub extensions: Vec<String>,
    pub entry_point_name: Option<String>,
    pub layout: Option<BufferLayout>,
    /// The last one that fits a register applies.
    pub shifts: Vec<BindingShift>,
    pub shifts_automatic_bindings: bool,
    pub register_bindings: Vec<RegisterBinding>,
    /// Each of these four is a binding and a set.
    pub globals_binding: Option<(u32, u32)>,
    pub resource_heap_binding: Option<(u32, u32)>,
    pub sampler_heap_binding: Option<(u32, u32)>,
    pub counter_heap_binding: Option<(u32, u32)>,
    /// The set of resources that name none, from `-auto-binding-space`.
    pub default_set: u32,
    pub inverts_y: bool,
    pub reciprocal_position_w: bool,
    pub nonzero_base_instance: bool,
    pub nonzero_base_vertex: bool,
    pub alphabetical_locations: bool,
    /// Lets stage variables share a location, from `-pack-optimized`.
    pub packs_locations: bool,
    /// Takes Direct3D 9's semantics as system values, from `-Gec`.
    pub legacy_semantics: bool,
    pub preserves_bindings: bool,
    pub preserves_interface: bool,
    pub reflects: bool,
    pub flattens_resource_arrays: bool,
    pub unknown_image_formats: bool,
    pub legacy_buffer_matrix_order: bool,
    pub maximal_reconvergence: bool,
    pub vulkan_memory_model: bool,
}

impl VulkanOptions {
    /// That of a buffer's contents. Push constants and shader records are in the pipeline.
    pub fn layout_of(&self, kind: ResourceKind, is_in_pipeline: bool) -> LayoutRule {
        self.layout_rule(match kind {
            ResourceKind::ConstantBuffer => !is_in_pipeline,
            ResourceKind::TextureBuffer => self.layout == Some(BufferLayout::Direct3d),
            _ => false,
        })
    }

    /// That of uniform buffers, or else of all others.
    pub fn layout_rule(&self, is_uniform: bool) -> LayoutRule {
        let relaxed = self.layout.is_none();
        match (self.layout, is_uniform) {
            (Some(BufferLayout::Scalar), _) => LayoutRule::Scalar,
            (Some(BufferLayout::Direct3d), true) => LayoutRule::VulkanRows,
            (Some(BufferLayout::Direct3d), false) => LayoutRule::VulkanNatural,
            (_, true) => LayoutRule::Std140 { relaxed },
            (_, false) => LayoutRule::Std430 { relaxed },
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Environment {
    #[default]
    Vulkan1_0,
    Vulkan1_1,
    Vulkan1_1Spirv1_4,
    Universal1_5,
    Vulkan1_2,
    Vulkan1_3,
    Vulkan1_4,
}

/// Each environment, in declaration order, with its name and the minor version of its SPIR-V.
const ENVIRONMENTS: [(Environment, &str, u32); 7] = [
    (Environment::Vulkan1_0, "vulkan1.0", 0),
    (Environment::Vulkan1_1, "vulkan1.1", 3),
    (Environment::Vulkan1_1Spirv1_4, "vulkan1.1spirv1.4", 4),
    (Environment::Universal1_5, "universal1.5", 5),
    (Environment::Vulkan1_2, "vulkan1.2", 5),
    (Environment::Vulkan1_3, "vulkan1.3", 6),
    (Environment::Vulkan1_4, "vulkan1.4", 6),
];

impl Environment {
    pub fn from_name(name: &str) -> Option<Self> {
        ENVIRONMENTS.iter().find(|row| row.1 == name).map(|row| row.0)
    }

    pub fn names() -> impl Iterator<Item = &'static str> {
        ENVIRONMENTS.iter().map(|row| row.1)
    }

    /// The `n` of SPIR-V 1.`n`.
    pub fn spirv_minor_version(self) -> u32 {
        ENVIRONMENTS[self as usize].2
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BufferLayout {
    Direct3d,
    OpenGl,
    Scalar,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BindingShift {
    /// `b`, `t`, `s` or `u`.
    pub register_type: char,
    pub amount: u32,
    /// `None` for all spaces.
    pub space: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RegisterBinding {
    pub register_type: char,
    pub register: u32,
    pub space: u32,
    pub binding: u32,
    pub set: u32,
}

/// From `[[vk::ext_decorate]]`: a decoration's number, the numbers that it takes, and then any string.
#[derive(Clone, Debug)]
pub struct InlineDecoration {
    pub words: Vec<u32>,
    pub text: Option<String>,
    /// The numbers are written as the ids of constants.
    pub takes_ids: bool,
}

bitflags::bitflags! {
    /// Which debug information to write.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct DebugLevel: u8 {
        /// The names of the source files.
        const FILES = 1;
        /// Their text.
        const TEXT = 1 << 1;
        const LINES = 1 << 2;
        /// The compiler and its arguments.
        const TOOL = 1 << 3;
        /// Scopes and variables. Files and lines then take the form that goes with those.
        const SYMBOLS = 1 << 4;
    }
}
