//! What the language server needs of a compile: its options as each phase takes them, and the phases after checking.
//!
//! This is not part of the API, and may change in any release.

use std::path::{Path, PathBuf};

use hlslc_base::{Diagnostic, Diagnostics, Profile, Stage};
use hlslc_interface::VulkanOptions;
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

/// `None` without a profile.
pub fn front_end_options(options: &Options) -> Option<(PreprocessOptions<'_>, hlslc_sema::Options)> {
    Some((pipeline::preprocess_options(options), pipeline::check_options(options)?))
}

pub fn lowering_options(options: &Options) -> Option<hlslc_lower::Options<'_>> {
    pipeline::lowering_options(options)
}

pub fn vulkan_options(options: &Options) -> &VulkanOptions {
    &options.vulkan
}

pub fn has_legacy_semantics(options: &Options) -> bool {
    options.backwards_compatible
}

pub fn include_folders(options: &Options) -> &[PathBuf] {
    &options.include_folders
}

/// The same options, with relative include folders found from `folder`.
pub fn from_folder(options: &Options, folder: &Path) -> Options {
    Options {
        include_folders: options.include_folders.iter().map(|each| folder.join(each)).collect(),
        ..options.clone()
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
