//! Running a compile, and what comes out of it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use hlslc_base::{SourceMap, Span};

use crate::diagnostic::Publisher;
use crate::fault::contained;
use crate::header::c_header;
use crate::includes::IncludedFiles;
use crate::pipeline::Pipeline;
use crate::stack::with_large_stack;
use crate::{Diagnostic, Includes, Options, Severity};

/// Compiles `source`. `name` is what diagnostics call it, and its folder is where `#include "..."` looks first.
///
/// This never panics: a fault in the compiler comes back as an error that begins with "internal error".
///
/// Deeply nested input needs more stack than many threads have, so the work is done on a thread of its own. `includes`
/// is still called from this one.
pub fn compile(name: &str, source: impl AsRef<[u8]>, options: &Options, includes: &dyn Includes) -> Compilation {
    let source = source.as_ref();
    with_large_stack(includes, |includes| compile_on_this_thread(name, source, options, includes))
}

/// As [`compile`], without the cost of starting a thread. This one must have [`STACK_SIZE`](crate::STACK_SIZE) to spare.
pub fn compile_on_this_thread(name: &str, source: &[u8], options: &Options, includes: &dyn Includes) -> Compilation {
    let files = IncludedFiles(includes);
    let mut pipeline = Pipeline::new(options, &files);
    let product = contained(|| pipeline.run(name, source)).unwrap_or_else(|message| {
        pipeline.diagnostics.error(Span::NONE, message);
        None
    });
    let listing = product
        .as_deref()
        .filter(|_| options.files.listing.is_some() && !options.preprocesses_only)
        .and_then(|object| {
            crate::disassemble(object).map_err(|error| pipeline.diagnostics.error(Span::NONE, error.to_string())).ok()
        });
    if options.ignores_line_directives {
        pipeline.sources.forget_line_directives();
    }
    if options.lists_dependencies && pipeline.sources.files().any(|file| file.name.contains(['\n', '\r'])) {
        pipeline
            .diagnostics
            .error(Span::NONE, "a dependency file cannot name a file that has a line break in its name");
    }
    let (sources, pragmas) = (&pipeline.sources, &pipeline.warning_pragmas);
    let diagnostics =
        Publisher { sources, pragmas, main_file: name, flags: &options.warnings }.publish(&pipeline.diagnostics);
    let failed = diagnostics.iter().any(|each| each.severity() == Severity::Error);
    let product = product.filter(|_| !failed);
    let succeeded = product.is_some();
    let mut outputs = product.map_or_else(Vec::new, |product| outputs_of(product, name, options, &pipeline.sources));
    outputs.extend(
        listing.filter(|_| succeeded).map(|text| Output::new(OutputKind::Listing, &options.files.listing, text)),
    );
    if !pipeline.trace.is_empty() {
        outputs.push(Output::new(OutputKind::Trace, &None, pipeline.trace));
    }
    if options.files.errors.is_some() {
        let text: String = diagnostics.iter().map(|each| each.render(false)).collect();
        outputs.push(Output::new(OutputKind::Diagnostics, &options.files.errors, text));
    }
    Compilation { succeeded, outputs, diagnostics, phase_times: pipeline.phase_times }
}

fn outputs_of(product: Vec<u8>, name: &str, options: &Options, sources: &SourceMap) -> Vec<Output> {
    let files = &options.files;
    let mut outputs = Vec::new();
    if options.lists_dependencies {
        let target = files.object.as_deref().map_or(name.into(), Path::to_string_lossy);
        outputs.push(Output::new(OutputKind::Dependencies, &files.dependencies, make_rule(&target, sources)));
    }
    if options.preprocesses_only {
        let path = if files.preprocessed.is_some() { &files.preprocessed } else { &files.object };
        outputs.push(Output::new(OutputKind::Preprocessed, path, product));
        return outputs;
    }
    if files.header.is_some() {
        let variable = options.header_variable();
        outputs.push(Output::new(OutputKind::Header, &files.header, c_header(&variable, &product)));
    }
    outputs.push(Output::new(OutputKind::Object, &files.object, product));
    outputs
}

/// A rule for Make or Ninja that names every file that was read, once.
fn make_rule(target: &str, sources: &SourceMap) -> String {
    let escape = |name: &str| name.replace(' ', "\\ ").replace('\t', "\\\t").replace('#', "\\#").replace('$', "$$");
    let mut seen = hlslc_base::HashSet::default();
    let names = sources.files().map(|file| &*file.name).filter(|name| !name.starts_with('<') && seen.insert(*name));
    format!("{}: {}\n", escape(target), names.map(escape).collect::<Vec<_>>().join(" \\\n  "))
}

/// The result of [`compile`].
#[derive(Clone, Debug)]
#[must_use]
pub struct Compilation {
    succeeded: bool,
    outputs: Vec<Output>,
    diagnostics: Vec<Diagnostic>,
    phase_times: Vec<(&'static str, Duration)>,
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

    /// Everything that was produced, the object included.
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
    fn new(kind: OutputKind, path: &Option<PathBuf>, bytes: impl Into<Vec<u8>>) -> Self {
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
