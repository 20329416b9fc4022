//! What the language server needs of a compile: its options as each phase takes them, and the phases after checking.

use hlslc_base::{Diagnostic, Diagnostics, Profile, Stage};
use hlslc_interface::{Packing, VulkanOptions};
use hlslc_ir::Module;
use hlslc_sema::Program;
use hlslc_syntax::{MemoryFiles, Parsed, PreprocessOptions};

use crate::pipeline::{self, Pipeline};
use crate::{Options, Severity};

pub struct Generated {
    pub diagnostics: Diagnostics,
    /// The module as the back end has left it, and the object. `None` if there are errors.
    pub product: Option<(Module, Vec<u8>)>,
}

/// What decides where the back ends put things.
pub struct Placement<'a> {
    pub vulkan: &'a VulkanOptions,
    pub packing: Packing,
    pub legacy_semantics: bool,
}

/// `None` without a profile.
pub fn front_end_options(options: &Options) -> Option<(PreprocessOptions<'_>, hlslc_sema::Options)> {
    Some((pipeline::preprocess_options(options), pipeline::check_options(options)?))
}

pub fn lowering_options(options: &Options) -> Option<hlslc_lower::Options<'_>> {
    pipeline::lowering_options(options)
}

pub fn placement(options: &Options) -> Placement<'_> {
    Placement {
        vulkan: &options.vulkan,
        packing: if options.direct3d.packs_optimized { Packing::Optimized } else { Packing::PrefixStable },
        legacy_semantics: options.backwards_compatible,
    }
}

/// The same options for another function of the source.
pub fn for_entry_point(options: &Options, name: &str, stage: Stage) -> Options {
    let profile = options.profile.map(|profile| Profile { stage, ..profile });
    Options { profile, entry_point: Some(name.into()), ..options.clone() }
}

/// What the flags and pragmas make of `diagnostic`. `None` if it is hidden.
pub fn severity(diagnostic: &Diagnostic, parsed: &Parsed, options: &Options) -> Option<Severity> {
    let hlslc_base::Severity::Warning(name) = diagnostic.severity else { return Some(Severity::Error) };
    options.warnings.severity(name, parsed.facts.warning_pragmas.level(&parsed.sources, name, diagnostic.span))
}

/// `program` must be free of errors.
pub fn generate(program: &Program, parsed: &Parsed, options: &Options) -> Generated {
    let (files, facts) = (MemoryFiles::default(), &parsed.facts);
    let mut pipeline = Pipeline::new(options, &files);
    pipeline.sources = parsed.sources.clone();
    let product = pipeline.lower(program, &parsed.names).and_then(|mut module| {
        let object = pipeline.generate(&mut module, facts.root_signature.clone(), facts.definitions.clone())?;
        Some((module, object))
    });
    Generated { diagnostics: pipeline.diagnostics, product }
}
