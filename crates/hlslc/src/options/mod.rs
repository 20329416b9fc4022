//! What a compile is asked to do.

mod flags;
mod help;
mod parse;
mod warnings;

use std::fmt;
use std::path::PathBuf;

use hlslc_base::{Format, Profile, Target};

pub(crate) use warnings::Warnings;

/// The settings of a compile, built from the arguments that DXC takes.
#[derive(Clone, Debug)]
pub struct Options {
    pub(crate) request: Request,
    pub(crate) input: Option<String>,
    pub(crate) files: OutputFiles,
    pub(crate) header_variable: Option<String>,
    pub(crate) preprocesses_only: bool,
    pub(crate) lists_dependencies: bool,
    pub(crate) reports_times: bool,
    pub(crate) traces: bool,
    pub(crate) warnings: Warnings,

    pub(crate) profile: Option<Profile>,
    pub(crate) entry_point: Option<String>,
    /// Each as it was given: `NAME` or `NAME=VALUE`.
    pub(crate) defines: Vec<String>,
    pub(crate) include_folders: Vec<PathBuf>,
    /// The year, with 202x as 2029.
    pub(crate) language_version: u32,
    pub(crate) native_16bit: bool,
    pub(crate) row_major: bool,
    pub(crate) backwards_compatible: bool,
    pub(crate) ignores_line_directives: bool,

    pub(crate) optimization_level: u8,
    pub(crate) ieee_strict: bool,
    /// From `-Gfp` (true) or `-Gfa` (false).
    pub(crate) prefers_branches: Option<bool>,

    pub(crate) direct3d: Direct3dOptions,
    pub(crate) spirv: bool,
    pub(crate) vulkan: VulkanOptions,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct OutputFiles {
    pub(crate) object: Option<PathBuf>,
    pub(crate) header: Option<PathBuf>,
    pub(crate) preprocessed: Option<PathBuf>,
    pub(crate) dependencies: Option<PathBuf>,
    pub(crate) errors: Option<PathBuf>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Direct3dOptions {
    pub(crate) root_signature_macro: Option<String>,
    pub(crate) root_signature_1_0: bool,
    pub(crate) auto_binding_space: Option<u32>,
    pub(crate) reserves_unused_registers: bool,
    pub(crate) packs_optimized: bool,
    pub(crate) all_resources_bound: bool,
    pub(crate) resources_may_alias: bool,
    pub(crate) denormals: Option<&'static str>,
    pub(crate) exports: Vec<String>,
    pub(crate) exports_shaders_only: bool,
    pub(crate) external_by_default: Option<bool>,
    pub(crate) payload_qualifiers: Option<bool>,
    pub(crate) strips_reflection: bool,
    pub(crate) strips_root_signature: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct VulkanOptions {
    pub(crate) environment: Option<&'static str>,
    pub(crate) extensions: Vec<String>,
    pub(crate) entry_point_name: Option<String>,
    pub(crate) layout: Option<BufferLayout>,
    pub(crate) shifts: Vec<BindingShift>,
    pub(crate) shifts_automatic_bindings: bool,
    pub(crate) register_bindings: Vec<RegisterBinding>,
    /// Each of these four is a binding and a set.
    pub(crate) globals_binding: Option<(u32, u32)>,
    pub(crate) resource_heap_binding: Option<(u32, u32)>,
    pub(crate) sampler_heap_binding: Option<(u32, u32)>,
    pub(crate) counter_heap_binding: Option<(u32, u32)>,
    pub(crate) inverts_y: bool,
    pub(crate) reciprocal_position_w: bool,
    pub(crate) nonzero_base_instance: bool,
    pub(crate) nonzero_base_vertex: bool,
    pub(crate) alphabetical_locations: bool,
    pub(crate) preserves_bindings: bool,
    pub(crate) preserves_interface: bool,
    pub(crate) reflects: bool,
    pub(crate) flattens_resource_arrays: bool,
    pub(crate) legacy_buffer_matrix_order: bool,
    pub(crate) maximal_reconvergence: bool,
    pub(crate) vulkan_memory_model: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BufferLayout {
    Direct3d,
    OpenGl,
    Scalar,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BindingShift {
    /// `b`, `t`, `s` or `u`.
    pub(crate) register_type: char,
    pub(crate) amount: u32,
    /// `None` for all spaces.
    pub(crate) space: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RegisterBinding {
    pub(crate) register_type: char,
    pub(crate) register: u32,
    pub(crate) space: u32,
    pub(crate) binding: u32,
    pub(crate) set: u32,
}

/// What a command line asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Request {
    /// A call to [`compile`](crate::compile).
    Compile,
    /// The text of [`Options::help`].
    Help,
    /// The compiler's version.
    Version,
}

impl Options {
    /// Reads DXC's arguments, without the program's name. A profile (`-T`) is required, unless the request is for
    /// help, the version or preprocessing.
    ///
    /// ```
    /// let options = hlslc::Options::from_args(["-T", "cs_6_6", "-E", "blur", "-DRADIUS=4", "blur.hlsl"])?;
    /// assert_eq!(options.input(), Some("blur.hlsl"));
    /// # Ok::<(), hlslc::OptionsError>(())
    /// ```
    pub fn from_args(arguments: impl IntoIterator<Item: AsRef<str>>) -> Result<Self, OptionsError> {
        let owned: Vec<_> = arguments.into_iter().collect();
        let arguments: Vec<&str> = owned.iter().map(AsRef::as_ref).collect();
        parse::parse(&arguments).map_err(|message| OptionsError { message })
    }

    /// What the arguments ask for.
    pub fn request(&self) -> Request {
        self.request
    }

    /// The source file that the arguments name, if any. The library does not open it.
    pub fn input(&self) -> Option<&str> {
        self.input.as_deref()
    }

    /// A description of every flag.
    pub fn help() -> String {
        help::flag_list()
    }

    fn new() -> Self {
        Self {
            request: Request::Compile,
            input: None,
            files: OutputFiles::default(),
            header_variable: None,
            preprocesses_only: false,
            lists_dependencies: false,
            reports_times: false,
            traces: false,
            warnings: Warnings::default(),
            profile: None,
            entry_point: None,
            defines: Vec::new(),
            include_folders: Vec::new(),
            language_version: 2021,
            native_16bit: false,
            row_major: false,
            backwards_compatible: false,
            ignores_line_directives: false,
            optimization_level: 3,
            ieee_strict: false,
            prefers_branches: None,
            direct3d: Direct3dOptions::default(),
            spirv: false,
            vulkan: VulkanOptions::default(),
        }
    }

    pub(crate) fn entry_point(&self) -> &str {
        self.entry_point.as_deref().unwrap_or("main")
    }

    pub(crate) fn target(&self) -> Option<Target> {
        let profile = self.profile?;
        let format = if self.spirv { Format::Spirv } else { profile.default_format() };
        Some(Target { profile, format, native_16bit: self.native_16bit })
    }
}

/// Why a list of arguments was refused.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OptionsError {
    message: String,
}

impl fmt::Display for OptionsError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for OptionsError {}
