//! Making the final code of each entry point, for what only that shows.

use std::sync::Arc;

use hlslc::{Options, editor};
use hlslc_base::{Diagnostic, Format, Span, Stage};
use hlslc_sema::AttributeKind;

use super::placements::Subject;
use super::{Analysis, Problem};
use crate::contained;
use crate::workspace::{OptionsSource, Unit};

pub(crate) struct Build {
    /// The entry point and the profile.
    pub(crate) title: String,
    pub(crate) problems: Vec<Problem>,
    /// Each is a line of Markdown about a register, a binding or a signature element.
    pub(crate) placements: Vec<(Subject, String)>,
}

impl Analysis {
    /// None if the front end has errors. This takes as long as compiles do, the first time.
    pub(crate) fn builds(&self) -> &[Build] {
        self.builds.get_or_init(|| {
            let mut builds = self.own_builds();
            for options in self.unit.others.iter().filter(|_| self.errors() == 0).cloned() {
                let unit =
                    Unit { root: self.unit.root.clone(), options, source: OptionsSource::List, others: Vec::new() };
                let other = Analysis::of(&Arc::new(unit), &self.files);
                builds.extend(other.own_builds());
                builds.push(Build { title: String::new(), problems: other.problems, placements: Vec::new() });
            }
            builds
        })
    }

    pub(crate) fn finished_builds(&self) -> Option<&[Build]> {
        self.builds.get().map(Vec::as_slice)
    }

    fn own_builds(&self) -> Vec<Build> {
        let (options, program) = (&self.unit.options, self.compiled());
        let Some(lowering) = editor::lowering_options(options).filter(|_| !self.parsed.diagnostics.has_errors()) else {
            return Vec::new();
        };
        let is_library = lowering.target.profile.stage == Stage::Library;
        let is_shader =
            |function: &hlslc_sema::Function| program.attribute(function.attributes, AttributeKind::Shader).is_some();
        match self.unit.source {
            OptionsSource::List => vec![self.build(options)],
            // One profile in the settings serves every file, and most files have other entry points or none.
            OptionsSource::Settings
                if is_library || !program.functions_named(&self.parsed.names, lowering.entry_point).is_empty() =>
            {
                vec![self.build(options)]
            }
            _ => {
                let guessed = self
                    .guess_entry_points()
                    .into_iter()
                    .map(|(name, stage)| editor::for_entry_point(options, name, stage));
                let library = (is_library && program.functions.values().any(is_shader)).then(|| options.clone());
                let mut builds: Vec<_> = guessed.chain(library).map(|options| self.build(&options)).collect();
                // FXC's dialect serves profiles whose rules differ too much for a guess to be held against the code.
                if lowering.target.format == Format::Dxbc || lowering.target.format == Format::D3d9 {
                    builds.iter_mut().for_each(|build| build.problems.clear());
                }
                builds
            }
        }
    }

    fn build(&self, options: &Options) -> Build {
        let title = editor::lowering_options(options).map_or(String::new(), |lowering| {
            let (profile, vulkan) =
                (lowering.target.profile, if lowering.target.format == Format::Spirv { " for Vulkan" } else { "" });
            let name = if profile.stage == Stage::Library {
                "the library".into()
            } else {
                format!("`{}`", lowering.entry_point)
            };
            format!("{name} as {profile}{vulkan}")
        });
        let built = contained(|| {
            let generated = editor::generate(self.compiled(), &self.parsed, options);
            let placements = generated.product.map(|(module, object)| self.placements(&module, &object, options));
            (self.problems_of(generated.diagnostics.as_slice()), placements.unwrap_or_default())
        });
        let (problems, placements) =
            built.unwrap_or_else(|message| (self.problems_of(&[Diagnostic::error(Span::NONE, message)]), Vec::new()));
        Build { title, problems, placements }
    }
}
