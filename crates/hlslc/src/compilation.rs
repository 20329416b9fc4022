//! Running a compile, and what comes out of it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use hlslc_base::SourceMap;
use hlslc_syntax::{FileSystem, FileText, Source};

use crate::batch::Sharing;
use crate::diagnostic::Publisher;
use crate::fault::contained;
use crate::header::c_header;
use crate::includes::IncludedFiles;
use crate::pipeline::Pipeline;
use crate::stack::with_large_stack;
use crate::{Diagnostic, Includes, Options, Reflection, Severity};

/// Compiles `source`. `name` is what diagnostics call it, and its folder is where `#include "..."` looks first.
///
/// This never panics: a fault in the compiler comes back as an error that begins with "internal error". That takes
/// unwinding, so with `panic = "abort"`, as on WebAssembly, such a fault ends the program.
///
/// Deeply nested input needs more stack than many threads have, so the work is done on a thread of its own. `includes`
/// is still called from this one.
pub fn compile(name: &str, source: impl AsRef<[u8]>, options: &Options, includes: &dyn Includes) -> Compilation {
    let (name, source, options) = (name.to_owned(), source.as_ref().to_owned(), options.clone());
    with_large_stack(includes, move |includes| compile_on_this_thread(&name, &source, &options, includes))
}

/// As [`compile`], without the cost of starting a thread. This one must have [`STACK_SIZE`](crate::STACK_SIZE) to spare.
pub fn compile_on_this_thread(name: &str, source: &[u8], options: &Options, includes: &dyn Includes) -> Compilation {
    if options.links {
        return crate::link::link_on_this_thread(&[(name, source)], options, includes);
    }
    if options.reads_binary {
        return conclude(contained(|| load(source, options)).flatten(), name, options, &IncludedFiles(includes), &[]);
    }
    compile_with(name, &Arc::new(FileText::new(source.into())), options, &IncludedFiles(includes), None)
}

/// What a compile comes to, before it is made into outputs.
#[derive(Clone, Default)]
pub(crate) struct Verdict {
    /// `None` if there are errors.
    pub(crate) product: Option<Vec<u8>>,
    pub(crate) reflection: Option<Reflection>,
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// It was reached for another permutation.
    pub(crate) is_shared: bool,
}

pub(crate) fn compile_with(
    name: &str,
    file: &Arc<FileText>,
    options: &Options,
    files: &dyn FileSystem,
    sharing: Option<&Sharing>,
) -> Compilation {
    #[cfg(feature = "llvm")]
    if hlslc_llvm::is_module(file.bytes()) {
        return crate::llvm::compile(name, file, options, files);
    }
    if options.profile.is_none() && !options.preprocesses_only {
        let message = "this is not LLVM IR that this build can read, so it needs a profile; add one such as -T ps_6_0";
        return conclude(Err(message.into()), name, options, files, &[]);
    }
    let (source, mut pipeline) = (Source { name, file }, Pipeline::new(options, files));
    // Debug information holds each permutation's own macros and places.
    let shared = sharing.filter(|_| !options.debug.is_written);
    let mut names_read = Vec::new();
    let mut note_names = |sources: &SourceMap| {
        names_read.extend(sources.files().filter(|_| options.lists_dependencies).map(|file| file.name.clone()));
    };
    let verdict = contained(|| match pipeline.parser(source) {
        Some(mut parser) => {
            note_names(parser.parts().sources);
            let Some((sharing, essence)) = shared.and_then(|sharing| Some((sharing, parser.essence()?))) else {
                return verdict(pipeline.compile(parser, hlslc_sema::check), &mut pipeline, name, options);
            };
            sharing.verdict(name, options, &essence, || {
                let mut has_resumed = false;
                let mut product = pipeline.compile(parser, |parser, options| {
                    let program;
                    (program, has_resumed) = sharing.check(parser, options, &essence);
                    program
                });
                // Diagnostics need this source's own places.
                if has_resumed && !pipeline.is_silent() {
                    pipeline = Pipeline::new(options, files);
                    product = pipeline.parser(source).and_then(|parser| pipeline.compile(parser, hlslc_sema::check));
                }
                verdict(product, &mut pipeline, name, options)
            })
        }
        None => {
            let product = pipeline.run_on_text(source);
            note_names(&pipeline.sources);
            verdict(product, &mut pipeline, name, options)
        }
    });
    conclude_pipeline(verdict, pipeline, name, options, files, &names_read)
}

pub(crate) fn conclude_pipeline(
    verdict: Result<Verdict, String>,
    pipeline: Pipeline<'_>,
    name: &str,
    options: &Options,
    files: &dyn FileSystem,
    names_read: &[Arc<str>],
) -> Compilation {
    let mut compilation = conclude(verdict, name, options, files, names_read);
    let trace = (!pipeline.trace.is_empty()).then(|| Output::new(OutputKind::Trace, &None, pipeline.trace));
    compilation.outputs.extend(trace);
    Compilation { phase_times: pipeline.phase_times, ..compilation }
}

/// What `-dumpbin` has in place of a compile.
fn load(bytes: &[u8], options: &Options) -> Result<Verdict, String> {
    crate::binary::format_of(&crate::binary::unwrapped(bytes)?)?;
    let reflection = options.reflects.then(|| Reflection::read(bytes)).transpose()?;
    Ok(Verdict { product: Some(bytes.into()), reflection, ..Verdict::default() })
}

fn conclude(
    verdict: Result<Verdict, String>,
    name: &str,
    options: &Options,
    files: &dyn FileSystem,
    names_read: &[Arc<str>],
) -> Compilation {
    let failure = |message| Diagnostic::about_file(name, message, options);
    let Verdict { product, reflection, mut diagnostics, is_shared } =
        verdict.unwrap_or_else(|message| Verdict { diagnostics: vec![failure(message)], ..Verdict::default() });
    let outputs = product.and_then(|product| {
        let outputs = contained(|| outputs_of(product, name, options, files, names_read)).flatten();
        outputs.map_err(|message| diagnostics.push(failure(message))).ok()
    });
    let (succeeded, mut outputs) = (outputs.is_some(), outputs.unwrap_or_default());
    let reflection = reflection.filter(|_| succeeded);
    if let Some(reflection) =
        reflection.as_ref().filter(|_| options.files.reflection.is_some() && !options.parts.writes_reflection_parts)
    {
        outputs.push(Output::new(OutputKind::Reflection, &options.files.reflection, reflection.to_json()));
    }
    if options.files.errors.is_some() {
        let text: String = diagnostics.iter().map(|each| each.render(false)).collect();
        outputs.push(Output::new(OutputKind::Diagnostics, &options.files.errors, text));
    }
    Compilation { succeeded, outputs, reflection, diagnostics, phase_times: Vec::new(), is_shared }
}

pub(crate) fn verdict(product: Option<Vec<u8>>, pipeline: &mut Pipeline<'_>, name: &str, options: &Options) -> Verdict {
    if options.ignores_line_directives {
        pipeline.sources.forget_line_directives();
    }
    let (sources, pragmas) = (&pipeline.sources, &pipeline.warning_pragmas);
    let diagnostics =
        Publisher { sources, pragmas, main_file: name, flags: &options.warnings }.publish(&pipeline.diagnostics);
    let failed = diagnostics.iter().any(|each| each.severity() == Severity::Error);
    Verdict {
        product: product.filter(|_| !failed),
        reflection: pipeline.reflection.take(),
        diagnostics,
        is_shared: false,
    }
}

fn outputs_of(
    mut product: Vec<u8>,
    name: &str,
    options: &Options,
    inputs: &dyn FileSystem,
    names_read: &[Arc<str>],
) -> Result<Vec<Output>, String> {
    let files = &options.files;
    let mut outputs = Vec::new();
    if options.lists_dependencies {
        let target = files.object.as_deref().map_or(name.into(), Path::to_string_lossy);
        outputs.push(Output::new(OutputKind::Dependencies, &files.dependencies, make_rule(&target, names_read)?));
    }
    if options.preprocesses_only {
        let path = if files.preprocessed.is_some() { &files.preprocessed } else { &files.object };
        outputs.push(Output::new(OutputKind::Preprocessed, path, product));
        return Ok(outputs);
    }
    if options.debug.is_written && !options.spirv && !options.reads_binary {
        let pdb = crate::pdb::separate(&mut product, options).map_err(|error| error.0)?;
        outputs.push(Output::new(OutputKind::Pdb, &pdb.path, pdb.bytes));
    }
    outputs.extend(crate::parts::rework(&mut product, options, inputs)?);
    if files.listing.is_some() || options.only_dumps() {
        let listing = crate::disassemble(&product).map_err(|error| error.to_string())?;
        outputs.push(Output::new(OutputKind::Listing, &files.listing, listing));
    }
    if files.header.is_some() {
        let variable = options.header_variable();
        let byte_type = if options.header_has_windows_types { "BYTE" } else { "unsigned char" };
        outputs.push(Output::new(OutputKind::Header, &files.header, c_header(byte_type, &variable, &product)));
    }
    outputs.push(Output::new(OutputKind::Object, &files.object, product));
    Ok(outputs)
}

/// A rule for Make or Ninja that names every file that was read, once.
fn make_rule(target: &str, names_read: &[Arc<str>]) -> Result<String, &'static str> {
    if names_read.iter().map(|name| &**name).chain([target]).any(|name| name.contains(['\n', '\r'])) {
        return Err("a dependency file cannot name a file that has a line break in its name");
    }
    let escape = |name: &str| name.replace(' ', "\\ ").replace('\t', "\\\t").replace('#', "\\#").replace('$', "$$");
    let mut seen = hlslc_base::HashSet::default();
    let names = names_read.iter().map(|name| &**name).filter(|name| !name.starts_with('<') && seen.insert(*name));
    Ok(format!("{}: {}\n", escape(target), names.map(escape).collect::<Vec<_>>().join(" \\\n  ")))
}

/// The result of [`compile`].
#[derive(Clone, Debug)]
#[must_use]
pub struct Compilation {
    succeeded: bool,
    outputs: Vec<Output>,
    reflection: Option<Reflection>,
    diagnostics: Vec<Diagnostic>,
    phase_times: Vec<(&'static str, Duration)>,
    pub(crate) is_shared: bool,
}

impl Compilation {
    /// Whether there was no error.
    pub fn succeeded(&self) -> bool {
        self.succeeded
    }

    /// The compiled shader, unless there was an error or `-P` was given.
    pub fn object(&self) -> Option<&[u8]> {
        self.outputs.iter().find(|output| output.kind == OutputKind::Object).map(Output::bytes)
    }

    /// The shader's interface, if `-Fre` or [`Options::with_reflection`] asked for it and there was no error.
    pub fn reflection(&self) -> Option<&Reflection> {
        self.reflection.as_ref()
    }

    /// Everything that was produced, the object included. A flag asks for each of the others.
    ///
    /// ```
    /// let options = hlslc::Options::from_args(["-T", "vs_5_0", "-Fc", "a.asm"])?;
    /// let compilation = hlslc::compile("a.hlsl", "void main() {}", &options, &hlslc::NoIncludes);
    /// let listing = compilation.outputs().iter().find(|output| output.kind() == hlslc::OutputKind::Listing).unwrap();
    /// assert_eq!(listing.path(), Some("a.asm".as_ref()));
    /// assert!(String::from_utf8_lossy(listing.bytes()).contains("vs_5_0"));
    /// # Ok::<(), hlslc::OptionsError>(())
    /// ```
    pub fn outputs(&self) -> &[Output] {
        &self.outputs
    }

    /// The errors and warnings, in the order that they were found.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// How long each phase took, if `-ftime-report` was given. The phases and their names may change in any release.
    pub fn phase_times(&self) -> impl Iterator<Item = (&str, Duration)> {
        self.phase_times.iter().copied()
    }
}

/// One product of a compile.
#[derive(Clone, Debug)]
pub struct Output {
    kind: OutputKind,
    path: Option<PathBuf>,
    bytes: Vec<u8>,
}

/// What an [`Output`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum OutputKind {
    /// The compiled shader (`-Fo`).
    Object,
    /// The object as a C array (`-Fh`).
    Header,
    /// The object disassembled (`-Fc`).
    Listing,
    /// The debug information of DXIL, as a PDB (`-Zi` or `-Zs`, and `-Fd`).
    Pdb,
    /// The [`Reflection`] as JSON (`-Fre`).
    Reflection,
    /// The root signature, in a container of its own (`-Frs`).
    RootSignature,
    /// DXIL's hash, after a word of flags (`-Fsh`).
    Hash,
    /// The container's private data (`-getprivate`).
    Private,
    /// The preprocessed source (`-P`).
    Preprocessed,
    /// A Make rule that names the files read (`-MD`).
    Dependencies,
    /// The rendered diagnostics (`-Fe`).
    Diagnostics,
    /// The compiler's intermediate code (`-print-after-all`), in a form that may change in any release.
    Trace,
}

impl Output {
    pub(crate) fn new(kind: OutputKind, path: &Option<PathBuf>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { kind, path: path.clone(), bytes: bytes.into() }
    }

    /// What this is.
    pub fn kind(&self) -> OutputKind {
        self.kind
    }

    /// The file that the options name for it. The library writes no files.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Its contents.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}
