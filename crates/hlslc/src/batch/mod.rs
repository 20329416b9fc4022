//! Whole shader builds: many permutations for several targets, on all cores, and only what changed.
//!
//! ```no_run
//! use hlslc::batch::{Batch, Settings};
//!
//! let mut settings = Settings::default();
//! settings.output_folder = "build/shaders".into();
//! let report = Batch::read("shaders/shaders.cfg", settings)?.run(|_done, _total| {});
//! for message in report.messages() {
//!     eprint!("{}", message.diagnostic().rendered());
//! }
//! assert!(report.succeeded());
//! # Ok::<(), hlslc::batch::ListError>(())
//! ```
//!
//! Unlike the rest of the library, this module reads and writes files. The manual's `batch.md` has the list's format.

mod files;
mod jobs;
mod list;
mod record;
mod report;
mod sharing;

use std::fmt;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use hlslc_syntax::FileSystem;

use self::files::{Files, Reader};
use self::record::{Entry, Record};
use self::report::Outcome;
pub use self::report::{Message, Report};
pub(crate) use self::sharing::Sharing;
use crate::compilation::compile_with;
use crate::{Diagnostic, Options, STACK_SIZE};

/// How to build a list.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Settings {
    /// Where the outputs and the record of the build go. By default it is the current folder.
    pub output_folder: PathBuf,
    /// Each shader is compiled for each of these. With none, its own profile and flags decide.
    pub targets: Vec<Target>,
    /// The shader model, such as `6_6`, of DXIL and SPIR-V profiles that name only a stage. By default it is `6_5`.
    pub shader_model: Option<String>,
    /// Flags for every shader, which come before the line's own.
    pub arguments: Vec<String>,
    /// By default, as many as the machine has.
    pub threads: Option<NonZero<usize>>,
    /// Whether to go on to the other shaders after an error.
    pub keeps_going: bool,
    /// Whether to compile even what is up to date.
    pub forces: bool,
}

/// A format to compile for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Target {
    /// Direct3D 12.
    Dxil,
    /// Vulkan.
    Spirv,
    /// Direct3D 10 and 11.
    Dxbc,
    /// Direct3D 9.
    D3d9,
}

/// The compiles that a list asks for.
#[derive(Clone, Debug)]
pub struct Batch {
    settings: Settings,
    jobs: Vec<Job>,
    record_path: PathBuf,
}

/// One permutation of one shader, for one target.
#[derive(Clone, Debug)]
pub struct Job {
    source: String,
    options: Options,
}

impl Job {
    /// The path of the shader.
    pub fn source(&self) -> &Path {
        Path::new(&self.source)
    }

    /// The path of the compiled shader.
    pub fn output(&self) -> &Path {
        self.options.files.object.as_deref().expect("every job names its object")
    }

    /// All that it is compiled with.
    pub fn options(&self) -> &Options {
        &self.options
    }
}

/// Why a list cannot be built. It displays with the line that is at fault.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ListError {
    place: String,
    message: String,
}

impl fmt::Display for ListError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: error: {}", self.place, self.message)
    }
}

impl std::error::Error for ListError {}

impl Batch {
    /// Reads the list at `path`. The shaders and include folders that it names are found from its own folder.
    pub fn read(path: impl AsRef<Path>, settings: Settings) -> Result<Self, ListError> {
        let path = path.as_ref();
        let failure = |(line, message): (usize, String)| {
            let place = if line == 0 { path.display().to_string() } else { format!("{}:{line}", path.display()) };
            ListError { place, message }
        };
        let bytes = std::fs::read(path).map_err(|error| failure((0, format!("cannot read the list: {error}"))))?;
        let lines = list::parse(&hlslc_syntax::decode(bytes), &settings.arguments).map_err(failure)?;
        let jobs = jobs::of(&lines, path.parent().unwrap_or(path), &settings).map_err(failure)?;
        let mut name = std::ffi::OsString::from(".hlslc-");
        name.extend(path.file_name());
        Ok(Self { record_path: settings.output_folder.join(name), settings, jobs })
    }

    /// In the order of the list.
    pub fn jobs(&self) -> &[Job] {
        &self.jobs
    }

    /// Compiles what has changed, and writes the outputs. `progress` is told on this thread how many jobs are done, and
    /// how many there are.
    pub fn run(&self, mut progress: impl FnMut(usize, usize)) -> Report {
        let build = Build {
            batch: self,
            record: if self.settings.forces { Record::default() } else { Record::read(&self.record_path) },
            compiler: record::compiler_identity(),
            files: Files::default(),
            sharing: Sharing::default(),
            next: AtomicUsize::new(0),
            is_stopped: AtomicBool::new(false),
        };
        let threads = self.settings.threads.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZero::get);
        let mut outcomes: Vec<_> = self.jobs.iter().map(|_| Outcome::Skipped).collect();
        thread::scope(|scope| {
            let (results, inbox) = mpsc::channel();
            let start = |_: &usize| {
                let (build, results) = (&build, results.clone());
                thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, move || build.work(&results)).is_ok()
            };
            if (0..threads.min(self.jobs.len())).filter(start).count() == 0 {
                build.work(&results);
            }
            drop(results);
            for ((index, outcome), done) in inbox.into_iter().zip(1..) {
                outcomes[index] = outcome;
                progress(done, self.jobs.len());
            }
        });
        build.save(&mut outcomes);
        Report::new(&self.jobs, outcomes)
    }
}

/// What the threads of one run share.
struct Build<'a> {
    batch: &'a Batch,
    record: Record,
    compiler: String,
    files: Files,
    sharing: Sharing,
    next: AtomicUsize,
    is_stopped: AtomicBool,
}

impl Build<'_> {
    fn work(&self, results: &mpsc::Sender<(usize, Outcome)>) {
        while !self.is_stopped.load(Ordering::Relaxed) {
            let index = self.next.fetch_add(1, Ordering::Relaxed);
            let Some(job) = self.batch.jobs.get(index) else { return };
            let outcome = self.bring_up_to_date(job);
            if matches!(outcome, Outcome::Failed(_)) && !self.batch.settings.keeps_going {
                self.is_stopped.store(true, Ordering::Relaxed);
            }
            _ = results.send((index, outcome));
        }
    }

    fn bring_up_to_date(&self, job: &Job) -> Outcome {
        let request = files::digest(format!("{} {} {:?}", self.compiler, job.source, job.options).as_bytes());
        if self.record.is_up_to_date(job, request, &self.files) {
            return Outcome::UpToDate;
        }
        let failure = |message| Diagnostic::about_file(&job.source, message, &job.options);
        let reader = Reader::new(&self.files);
        let source = match reader.open(job.source()) {
            Ok(source) => source,
            Err(error) => return Outcome::Failed(vec![failure(format!("cannot read it: {error}"))]),
        };
        let compilation = compile_with(&job.source, &source, &job.options, &reader, Some(&self.sharing));
        let mut diagnostics = compilation.diagnostics().to_vec();
        let named = || compilation.outputs().iter().filter_map(|output| Some((output.path()?, output.bytes())));
        match files::write_changed(named(), &job.source) {
            Ok(()) if compilation.succeeded() => {
                let outputs = named().map(|(path, bytes)| (path.into(), files::digest(bytes))).collect();
                let entry = Entry { request, inputs: reader.into_inputs(), outputs };
                return Outcome::Built { entry, diagnostics, is_shared: compilation.is_shared };
            }
            Ok(()) => {}
            Err(message) => diagnostics.push(failure(message)),
        }
        Outcome::Failed(diagnostics)
    }

    fn save(mut self, outcomes: &mut [Outcome]) {
        let mut has_news = false;
        for (job, outcome) in self.batch.jobs.iter().zip(outcomes) {
            if let Outcome::Built { entry, .. } = outcome {
                self.record.insert(job, std::mem::take(entry));
                has_news = true;
            }
        }
        // Without its record, the next run merely compiles more.
        if has_news {
            _ = files::write_changed([(&*self.batch.record_path, &*self.record.to_bytes())], "");
        }
    }
}
