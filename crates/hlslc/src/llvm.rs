//! LLVM IR as the input, in place of HLSL.

use hlslc_base::{Diagnostic, Span};
use hlslc_llvm::{Error, Translation};
use hlslc_syntax::{FileSystem, FileText};

use crate::compilation::{conclude_pipeline, verdict};
use crate::fault::contained;
use crate::pipeline::Pipeline;
use crate::{Compilation, Options};

pub(crate) fn compile(name: &str, file: &FileText, given: &Options, files: &dyn FileSystem) -> Compilation {
    let mut front = Pipeline::new(given, files);
    let text = if hlslc_llvm::bitcode::is_bitcode(file.bytes()) { Default::default() } else { file.text().clone() };
    let added = front.sources.add_file(name.into(), text, Span::NONE);
    let first_position = added.map(|id| front.sources.file(id).start);
    let translated =
        contained(|| translate(file.bytes(), given, first_position)).unwrap_or_else(|fault| Err(Error::new(fault)));

    let (options, module) = match translated {
        Ok((options, module)) => (options, Some(module)),
        Err(error) => {
            let start = first_position.zip(error.offset()).map(|(first, offset)| first + offset);
            let span = start.map_or(Span::NONE, |start| Span::new(start, start + 1));
            front.diagnostics.report(Diagnostic::error(span, error.to_string()));
            (given.clone(), None)
        }
    };
    let mut pipeline = front.with_options(&options);
    let verdict = contained(|| {
        let product = module.and_then(|mut module| pipeline.generate(&mut module, None, Vec::new()));
        verdict(product, &mut pipeline, name, &options)
    });
    conclude_pipeline(verdict, pipeline, name, &options, files, &[name.into()])
}

/// Returns the options too, since the module has a say in them.
fn translate(bytes: &[u8], given: &Options, first_position: Option<u32>) -> Result<(Options, hlslc_ir::Module), Error> {
    if given.preprocesses_only {
        return Err(Error::new("LLVM IR cannot be preprocessed"));
    }
    let source = hlslc_llvm::read(bytes)?;
    let mut options = given.with_defaults_of(&source.triple).map_err(Error::new)?;
    let settings = hlslc_llvm::Options {
        target: options.target().expect("the triple gives a profile if the options do not"),
        entry_point: options.entry_point.as_deref(),
        can_link: !options.spirv || options.vulkan.environment == hlslc_interface::Environment::Universal1_5,
        first_position,
    };
    let Translation { mut module, layout } = hlslc_llvm::translate(&source, &settings)?;
    if options.debug.has_symbols {
        hlslc_llvm::add_scopes(&mut module);
    }
    options.vulkan.layout = options.vulkan.layout.or(layout);
    if let [entry] = &module.entries[..] {
        options.entry_point.get_or_insert_with(|| entry.point.name.clone());
    }
    Ok((options, module))
}
