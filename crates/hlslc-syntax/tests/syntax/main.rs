//! Source text in, tokens or trees out.

mod parse;
mod preprocess;

use hlslc_base::{Diagnostics, Format, Profile, Severity, SourceMap, Target};
use hlslc_syntax::{Dialect, FileText, PreprocessOptions, Source};

fn options() -> PreprocessOptions<'static> {
    PreprocessOptions {
        target: Target { profile: Profile::parse("ps_6_2").unwrap(), format: Format::Dxil, native_16bit: false },
        dialect: Dialect::Hlsl2021,
        defines: &[],
        include_dirs: &[],
        spirv_version: (1, 0),
        root_signature_macro: None,
    }
}

fn source(text: &str) -> Source<'static> {
    Source { name: "src/main.hlsl", file: Box::leak(Box::new(FileText::new(text.into()).into())) }
}

/// Each as `line: message`.
fn errors(diagnostics: &Diagnostics, sources: &SourceMap) -> Vec<String> {
    let errors = diagnostics.as_slice().iter().filter(|each| each.severity == Severity::Error);
    errors.map(|error| format!("{}: {}", sources.locate(error.span.start).unwrap().line, error.message)).collect()
}
