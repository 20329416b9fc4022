//! The phases of a compile, in order.

use std::time::{Duration, Instant};

use hlslc_base::{
    Diagnostic, Diagnostics, Format, Interner, Profile, Severity, ShaderModel, SourceMap, Span, Stage, Target,
};
use hlslc_ir::Module;
use hlslc_syntax::{FileSystem, Parser, PreprocessOptions, Source, SourceFacts, WarningPragmas};

use crate::back_ends::{self, RootSignatureText};
use crate::{Options, Reflection};

/// The predefined macros describe this when `-P` comes with no profile.
const DEFAULT_PROFILE: Profile = Profile::new(Stage::Library, ShaderModel::new(6, 3));

pub(crate) struct Pipeline<'a> {
    options: &'a Options,
    files: &'a dyn FileSystem,
    /// When the current phase began. The clock is read only on request, and bare WebAssembly has none.
    phase_start: Option<Instant>,
    pub(crate) sources: SourceMap,
    pub(crate) warning_pragmas: WarningPragmas,
    pub(crate) diagnostics: Diagnostics,
    pub(crate) phase_times: Vec<(&'static str, Duration)>,
    pub(crate) trace: String,
    pub(crate) reflection: Option<Reflection>,
}

impl<'a> Pipeline<'a> {
    pub(crate) fn new(options: &'a Options, files: &'a dyn FileSystem) -> Self {
        Self {
            options,
            files,
            phase_start: (options.reports_times && !cfg!(target_os = "unknown")).then(Instant::now),
            sources: SourceMap::default(),
            warning_pragmas: WarningPragmas::default(),
            diagnostics: Diagnostics::default(),
            phase_times: Vec::new(),
            trace: String::new(),
            reflection: None,
        }
    }

    #[cfg(feature = "llvm")]
    pub(crate) fn with_options(self, options: &'a Options) -> Self {
        Self { options, ..self }
    }

    /// Preprocesses, if what follows needs tokens.
    pub(crate) fn parser(&mut self, source: Source<'_>) -> Option<Parser> {
        self.options
            .target()
            .filter(|target| !self.options.preprocesses_only && target.profile.stage != Stage::RootSignature)?;
        let parser = Parser::new(source, &preprocess_options(self.options), self.files);
        self.end_phase("preprocess");
        Some(parser)
    }

    /// The preprocessed text, or the root signature in it.
    pub(crate) fn run_on_text(&mut self, source: Source<'_>) -> Option<Vec<u8>> {
        let (text, root_signature) = self.preprocess(source)?;
        match self.options.profile.filter(|_| !self.options.preprocesses_only) {
            None => Some(text.into_bytes()),
            Some(profile) => self.accept(back_ends::write_root_signature(&root_signature?, profile.model.minor)),
        }
    }

    fn preprocess(&mut self, source: Source<'_>) -> Option<(String, Option<RootSignatureText>)> {
        let result = hlslc_syntax::preprocess(source, &preprocess_options(self.options), self.files);
        let root_signature = self.adopt(result.sources, result.diagnostics, result.facts);
        self.end_phase("preprocess").map(|()| (result.text, root_signature))
    }

    /// Whether nothing that was reported can be shown, wherever it stands.
    pub(crate) fn is_silent(&self) -> bool {
        self.diagnostics.as_slice().iter().all(|each| match each.severity {
            Severity::Warning(name) => {
                self.options.warnings.severity(name, None).is_none() && !self.warning_pragmas.may_show(name)
            }
            Severity::Error => false,
        })
    }

    pub(crate) fn compile(
        &mut self,
        mut parser: Parser,
        check: impl FnOnce(&mut Parser, &hlslc_sema::Options) -> hlslc_sema::Program,
    ) -> Option<Vec<u8>> {
        let checking = check_options(self.options)?;
        let program = check(&mut parser, &checking);
        let mut parsed = parser.finish();
        let definitions = std::mem::take(&mut parsed.facts.definitions);
        let root_signature = self.adopt(parsed.sources, parsed.diagnostics, parsed.facts);
        self.end_phase("check")?;

        let mut module = self.lower(&program, &parsed.names)?;
        drop((program, parsed.ast));
        self.generate(&mut module, root_signature, definitions)
    }

    pub(crate) fn lower(&mut self, program: &hlslc_sema::Program, names: &Interner) -> Option<Module> {
        hlslc_lower::lower(program, names, &lowering_options(self.options)?, &mut self.diagnostics)
    }

    pub(crate) fn generate(
        &mut self,
        module: &mut Module,
        root_signature: Option<RootSignatureText>,
        definitions: Vec<(u32, [f32; 4])>,
    ) -> Option<Vec<u8>> {
        let options = self.options;
        self.end_code_phase("lower", module)?;
        hlslc_opt::optimize(module, &options.optimizer, &mut self.diagnostics);
        self.end_code_phase("optimise", module)?;
        hlslc_opt::audit(module, &mut self.diagnostics);
        self.end_phase("audit")?;
        if options.ignores_line_directives {
            self.sources.forget_line_directives();
        }
        let object = self.accept(back_ends::write(module, options, &self.sources, root_signature, definitions));
        let object = self.end_code_phase("write", module).and(object)?;
        if options.reflects {
            let described = crate::reflection::describe(module, options, &object);
            self.reflection = Some(self.accept(described.map_err(|message| Diagnostic::error(Span::NONE, message)))?);
        }
        Some(object)
    }

    /// Takes over what the front end has gathered, and returns the root signature that a macro was to give. As in
    /// DXC, a shader does without one that is not defined.
    fn adopt(&mut self, sources: SourceMap, diagnostics: Diagnostics, facts: SourceFacts) -> Option<RootSignatureText> {
        (self.sources, self.diagnostics, self.warning_pragmas) = (sources, diagnostics, facts.warning_pragmas);
        if let Some(name) = root_signature_macro(self.options)
            && facts.root_signature.is_none()
            && self.options.profile.is_some_and(|profile| profile.stage == Stage::RootSignature)
            && !self.diagnostics.has_errors()
        {
            self.diagnostics.error(Span::NONE, format!("the root signature's macro '{name}' is not defined"));
        }
        facts.root_signature
    }

    fn accept<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|error| self.diagnostics.report(error)).ok()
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

pub(crate) fn check_options(options: &Options) -> Option<hlslc_sema::Options> {
    let target = options.target()?;
    Some(hlslc_sema::Options {
        target: target.into(),
        dialect: options.dialect(),
        row_major_by_default: options.row_major,
        legacy: options.legacy(),
        checks_payload_access: options.direct3d.payload_qualifiers.unwrap_or(target.profile.model.at_least(6, 7)),
    })
}

pub(crate) fn lowering_options(options: &Options) -> Option<hlslc_lower::Options<'_>> {
    let target = options.target()?;
    Some(hlslc_lower::Options {
        target,
        entry_point: options.entry_point(),
        keeps_symbols: options.debug.has_symbols,
        library: hlslc_lower::LibraryOptions {
            exports: &options.direct3d.exports,
            exports_shaders_only: options.direct3d.exports_shaders_only,
            external_by_default: options.direct3d.external_by_default.unwrap_or(!target.profile.model.at_least(6, 3)),
            cannot_link: options.spirv && options.vulkan.environment != hlslc_interface::Environment::Universal1_5,
        },
    })
}

pub(crate) fn preprocess_options(options: &Options) -> PreprocessOptions<'_> {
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
        root_signature_macro: root_signature_macro(options),
    }
}

/// With a root signature profile, `-E` names the macro.
fn root_signature_macro(options: &Options) -> Option<&str> {
    let named = options.direct3d.root_signature_macro.as_deref();
    match options.profile.filter(|_| !options.preprocesses_only && !options.spirv)?.stage {
        Stage::RootSignature => named.or(Some(options.entry_point())),
        _ => named,
    }
}
