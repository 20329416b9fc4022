//! What a compile is asked to do.

mod debug;
mod flags;
mod help;
mod imitation;
mod parse;
mod triple;
mod warnings;

use std::fmt;
use std::path::PathBuf;

use hlslc_base::{Format, Profile, Stage, Target};
use hlslc_interface::VulkanOptions;
use hlslc_sema::Legacy;
use hlslc_syntax::Dialect;

pub(crate) use debug::DebugOptions;
pub use imitation::{Imitation, Original};
pub(crate) use warnings::Warnings;

/// The settings of a compile, built from the arguments that DXC takes.
#[derive(Clone, Debug)]
pub struct Options {
    pub(crate) request: Request,
    pub(crate) input: Option<String>,
    pub(crate) files: OutputFiles,
    pub(crate) header_variable: Option<String>,
    pub(crate) header_has_windows_types: bool,
    pub(crate) preprocesses_only: bool,
    /// The input is compiled already.
    pub(crate) reads_binary: bool,
    /// The inputs are libraries.
    pub(crate) links: bool,
    pub(crate) reflects: bool,
    pub(crate) lists_dependencies: bool,
    pub(crate) reports_times: bool,
    pub(crate) traces: bool,
    pub(crate) warnings: Warnings,

    pub(crate) profile: Option<Profile>,
    pub(crate) entry_point: Option<String>,
    /// Names and bodies.
    pub(crate) defines: Vec<(String, String)>,
    pub(crate) include_folders: Vec<PathBuf>,
    /// From `-HV`.
    pub(crate) dialect: Option<Dialect>,
    pub(crate) native_16bit: bool,
    pub(crate) row_major: bool,
    pub(crate) backwards_compatible: bool,
    pub(crate) strict: bool,
    pub(crate) ignores_line_directives: bool,

    pub(crate) optimizer: hlslc_opt::Settings,
    pub(crate) debug: DebugOptions,

    pub(crate) direct3d: Direct3dOptions,
    pub(crate) parts: PartOptions,
    pub(crate) spirv: bool,
    pub(crate) vulkan: VulkanOptions,
    /// Vulkan's version is not left to a triple.
    pub(crate) has_environment: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct OutputFiles {
    pub(crate) object: Option<PathBuf>,
    pub(crate) header: Option<PathBuf>,
    pub(crate) listing: Option<PathBuf>,
    pub(crate) preprocessed: Option<PathBuf>,
    pub(crate) dependencies: Option<PathBuf>,
    pub(crate) errors: Option<PathBuf>,
    pub(crate) pdb: Option<PathBuf>,
    pub(crate) reflection: Option<PathBuf>,
    pub(crate) root_signature: Option<PathBuf>,
    pub(crate) hash: Option<PathBuf>,
    pub(crate) private: Option<PathBuf>,
}

impl OutputFiles {
    pub(crate) fn all_mut(&mut self) -> [&mut Option<PathBuf>; 11] {
        let Self {
            object,
            header,
            listing,
            preprocessed,
            dependencies,
            errors,
            pdb,
            reflection,
            root_signature,
            hash,
            private,
        } = self;
        [object, header, listing, preprocessed, dependencies, errors, pdb, reflection, root_signature, hash, private]
    }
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
    pub(crate) validator_version: Option<&'static str>,
    pub(crate) strips_reflection: bool,
}

/// What is to be done to a finished container.
#[derive(Clone, Debug, Default)]
pub(crate) struct PartOptions {
    pub(crate) strips_root_signature: bool,
    pub(crate) strips_private: bool,
    /// `-Fre` writes the parts that hold the reflection, as DXC does, and no JSON.
    pub(crate) writes_reflection_parts: bool,
    /// The root signature takes the shader's place.
    pub(crate) extracts_root_signature: bool,
    pub(crate) root_signature_to_set: Option<PathBuf>,
    pub(crate) root_signature_to_verify: Option<PathBuf>,
    pub(crate) private_to_set: Option<PathBuf>,
}

/// What a command line asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Request {
    /// A call to [`compile`](crate::compile).
    Compile,
    /// A call to [`link`](crate::link). [`Options::input`] names the libraries, with `;` between them.
    Link,
    /// The text of [`Options::help`].
    Help,
    /// The compiler's version.
    Version,
}

impl Options {
    /// Reads DXC's arguments, without the program's name. A profile (`-T`) is required, unless the request is for
    /// help, the version, preprocessing or `-dumpbin`, or the input is named as LLVM IR is.
    ///
    /// ```
    /// let options = hlslc::Options::from_args(["-T", "cs_6_6", "-E", "blur", "-DRADIUS=4", "blur.hlsl"])?;
    /// assert_eq!(options.input(), Some("blur.hlsl"));
    /// # Ok::<(), hlslc::OptionsError>(())
    /// ```
    pub fn from_args(arguments: impl IntoIterator<Item: AsRef<str>>) -> Result<Self, OptionsError> {
        let owned: Vec<_> = arguments.into_iter().collect();
        let arguments: Vec<&str> = owned.iter().map(AsRef::as_ref).collect();
        parse::parse(&arguments, false).map_err(|message| OptionsError { message })
    }

    /// Lets Vulkan's flags pass without `-spirv`, since one list of flags serves all the targets of a batch.
    pub(crate) fn for_any_target(arguments: &[&str]) -> Result<Self, String> {
        parse::parse(arguments, true)
    }

    /// The same options, for a compile that also gives its [`reflection`](crate::Compilation::reflection), as `-Fre` does.
    #[must_use]
    pub fn with_reflection(self) -> Self {
        Self { reflects: true, ..self }
    }

    /// What the arguments ask for.
    pub fn request(&self) -> Request {
        if self.links && self.request == Request::Compile { Request::Link } else { self.request }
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
            header_has_windows_types: false,
            preprocesses_only: false,
            reads_binary: false,
            links: false,
            reflects: false,
            lists_dependencies: false,
            reports_times: false,
            traces: false,
            warnings: Warnings::default(),
            profile: None,
            entry_point: None,
            defines: Vec::new(),
            include_folders: Vec::new(),
            dialect: None,
            native_16bit: false,
            row_major: false,
            backwards_compatible: false,
            strict: false,
            ignores_line_directives: false,
            optimizer: hlslc_opt::Settings::default(),
            debug: DebugOptions::default(),
            direct3d: Direct3dOptions::default(),
            parts: PartOptions::default(),
            spirv: false,
            vulkan: VulkanOptions::default(),
            has_environment: false,
        }
    }

    /// Whether `-dumpbin` comes with nothing else to do.
    pub(crate) fn only_dumps(&self) -> bool {
        let OutputFiles { object, header, root_signature, hash, private, .. } = &self.files;
        let paths = [object, header, root_signature, hash, private, &self.parts.root_signature_to_verify];
        self.reads_binary && !self.reflects && paths.iter().all(|path| path.is_none())
    }

    pub(crate) fn profile_to_link(&self) -> Result<Profile, &'static str> {
        let target = self
            .target()
            .filter(|target| target.format == Format::Dxil && target.profile.stage != Stage::RootSignature);
        match target {
            _ if self.preprocesses_only || self.lists_dependencies || self.reads_binary => {
                Err("linking cannot be combined with -P, -M or -dumpbin")
            }
            _ if self.files.pdb.is_some() => Err("a linked shader has no debug information for -Fd"),
            Some(target) => Ok(target.profile),
            None => Err("libraries link only into DXIL; give a profile such as -T ps_6_3 or -T lib_6_3"),
        }
    }

    pub(crate) fn entry_point(&self) -> &str {
        self.entry_point.as_deref().unwrap_or("main")
    }

    pub(crate) fn dialect(&self) -> Dialect {
        self.dialect.unwrap_or(match self.target().map(|target| target.format) {
            Some(Format::Dxbc | Format::D3d9) => Dialect::Fxc,
            _ if self.backwards_compatible => Dialect::Hlsl2016,
            _ => Dialect::default(),
        })
    }

    pub(crate) fn legacy(&self) -> Legacy {
        match (self.backwards_compatible, self.strict && self.dialect().has_direct3d9_names()) {
            (true, _) => Legacy::Compatible,
            (false, true) => Legacy::Strict,
            (false, false) => Legacy::Usual,
        }
    }

    /// The name of the array that `-Fh` writes. FXC puts the profile in it for Direct3D 9, as in `g_ps20_main`.
    pub(crate) fn header_variable(&self) -> String {
        let profile =
            self.target().filter(|target| target.format == Format::D3d9).map(|target| target.profile.to_string());
        let prefix = profile.map_or(String::new(), |name| name.replace('_', "").replace(['a', 'b'], "1") + "_");
        self.header_variable.clone().unwrap_or_else(|| crate::header::default_variable(&(prefix + self.entry_point())))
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
