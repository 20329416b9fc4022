//! The phases of a compile, in order.

use std::time::{Duration, Instant};

use hlslc_base::{Diagnostics, FileSystem, Format, Profile, ShaderModel, SourceMap, Span, Stage, Target};
use hlslc_ir::Module;
use hlslc_syntax::{PreprocessOptions, Source, WarningPragmas};

use crate::Options;

/// The predefined macros describe this when `-P` comes with no profile.
const DEFAULT_PROFILE: Profile = Profile { stage: Stage::Library, model: ShaderModel::new(6, 3) };

pub(crate) struct Pipeline<'a> {
    options: &'a Options,
    files: &'a dyn FileSystem,
    /// When the current phase began. There is no clock on some platforms, so it is read only on request.
    phase_start: Option<Instant>,
    pub(crate) sources: SourceMap,
    pub(crate) warning_pragmas: WarningPragmas,
    pub(crate) diagnostics: Diagnostics,
    pub(crate) phase_times: Vec<(&'static str, Duration)>,
    pub(crate) trace: String,
}

impl<'a> Pipeline<'a> {
    pub(crate) fn new(options: &'a Options, files: &'a dyn FileSystem) -> Self {
        Self {
            options,
            files,
            phase_start: options.reports_times.then(Instant::now),
            sources: SourceMap::default(),
            warning_pragmas: WarningPragmas::default(),
            diagnostics: Diagnostics::default(),
            phase_times: Vec::new(),
            trace: String::new(),
        }
    }

    /// The object, or the preprocessed text.
    pub(crate) fn run(&mut self, name: &str, bytes: &[u8]) -> Option<Vec<u8>> {
        let source = Source { name, bytes };
        if self.options.preprocesses_only {
            return Some(self.preprocess(source));
        }
        let mut module = self.translate(source)?;
        self.end_code_phase("lower", &module)?;
        hlslc_opt::optimize(&mut module, &self.options.optimizer, &mut self.diagnostics);
        self.end_code_phase("optimise", &module)?;
        hlslc_opt::audit(&module, &mut self.diagnostics);
        self.end_phase("audit")?;
        let object = self.write(&mut module);
        self.end_phase("write").and(object)
    }

    fn preprocess(&mut self, source: Source<'_>) -> Vec<u8> {
        let result = hlslc_syntax::preprocess(source, &preprocess_options(self.options), self.files);
        (self.sources, self.diagnostics, self.warning_pragmas) =
            (result.sources, result.diagnostics, result.facts.warning_pragmas);
        self.end_phase("preprocess");
        result.text.into_bytes()
    }

    fn translate(&mut self, _source: Source<'_>) -> Option<Module> {
        self.diagnostics.error(Span::NONE, "this build has no front end");
        None
    }

    fn write(&mut self, module: &mut Module) -> Option<Vec<u8>> {
        self.diagnostics.error(Span::NONE, format!("this build has no back end for {}", module.target.profile));
        None
    }

    /// `None` if there are errors.
    fn end_phase(&mut self, phase: &'static str) -> Option<()> {
        if let Some(start) = &mut self.phase_start {
            self.phase_times.push((phase, std::mem::replace(start, Instant::now()).elapsed()));
        }
        (!self.diagnostics.has_errors()).then_some(())
    }

    fn end_code_phase(&mut self, phase: &'static str, module: &Module) -> Option<()> {
        self.end_phase(phase)?;
        if self.options.traces {
            self.trace += &format!("; after {phase}\n{}", hlslc_ir::print(module));
        }
        if cfg!(debug_assertions)
            && let Err(fault) = hlslc_ir::verify(module)
        {
            panic!("after {phase}: {fault}");
        }
        Some(())
    }
}

fn preprocess_options(options: &Options) -> PreprocessOptions<'_> {
    let format = if options.spirv { Format::Spirv } else { Format::Dxil };
    PreprocessOptions {
        target: options.target().unwrap_or(Target {
            profile: DEFAULT_PROFILE,
            format,
            native_16bit: options.native_16bit,
        }),
        dialect: options.dialect(),
        defines: &options.defines,
        include_dirs: &options.include_folders,
        spirv_version: (1, options.vulkan.environment.spirv_minor_version() as u8),
        root_signature_macro: options.direct3d.root_signature_macro.as_deref(),
    }
}
