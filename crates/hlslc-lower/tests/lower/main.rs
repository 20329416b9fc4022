//! Source text in; out come the interface, or the values that the optimiser folds the code to.

mod interface;
mod values;

use hlslc_base::{Format, Profile, Severity, Target};
use hlslc_ir::Module;
use hlslc_lower::{LibraryOptions, Options};
use hlslc_syntax::{Dialect, MemoryFiles, Parser, PreprocessOptions, Source};

#[derive(Clone, Copy)]
struct Setup<'a> {
    profile: &'a str,
    format: Format,
    dialect: Dialect,
    library: LibraryOptions<'a>,
}

impl<'a> Setup<'a> {
    fn new(profile: &'a str) -> Self {
        Self { profile, format: Format::Dxil, dialect: Dialect::Hlsl2021, library: LibraryOptions::default() }
    }

    /// The verified module, or the first error.
    fn lower(self, text: &str) -> Result<Module, String> {
        let target =
            Target { profile: Profile::parse(self.profile).unwrap(), format: self.format, native_16bit: false };
        let dialect = self.dialect;
        let options = PreprocessOptions {
            target,
            dialect,
            defines: &[],
            include_dirs: &[],
            spirv_version: (1, 0),
            root_signature_macro: None,
        };
        let mut parser = Parser::new(
            Source { name: "test", file: &hlslc_syntax::FileText::new(text.into()).into() },
            &options,
            &MemoryFiles::default(),
        );
        let checking = hlslc_sema::Options {
            target: target.into(),
            dialect,
            row_major_by_default: false,
            legacy: hlslc_sema::Legacy::Compatible,
            checks_payload_access: false,
        };
        let program = hlslc_sema::check(&mut parser, &checking);
        let mut parsed = parser.finish();
        let options = Options { target, entry_point: "main", library: self.library, keeps_symbols: false };
        let module = (!parsed.diagnostics.has_errors())
            .then(|| hlslc_lower::lower(&program, &parsed.names, &options, &mut parsed.diagnostics))
            .flatten();
        let error = parsed.diagnostics.as_slice().iter().find(|each| each.severity == Severity::Error);
        let module = module.ok_or_else(|| error.unwrap().message.clone())?;
        hlslc_ir::verify(&module).unwrap();
        Ok(module)
    }
}
