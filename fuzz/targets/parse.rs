//! The parser, with a checker that calls each name a type, a template or a value by its length.

#![no_main]

use hlslc_base::{Format, Interner, Profile, Target};
use hlslc_syntax::ast::{Ast, Segment};
use hlslc_syntax::{Dialect, FileText, MemoryFiles, NameClass, NameLookup, Parser, PreprocessOptions, Source};

struct ByLength;

impl NameLookup for ByLength {
    fn classify(&self, _: &Ast, names: &Interner, _: bool, path: &[Segment]) -> NameClass {
        use NameClass::*;
        let length = path.last().map_or(0, |last| names.text(last.name.symbol).len());
        [Unknown, Value, Value, Type, Type, Type, Type, TypeTemplate, ValueTemplate, Namespace][length % 10]
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let profile = Profile::parse("ps_6_0").expect("a valid profile");
    for dialect in [Dialect::Fxc, Dialect::Hlsl202x] {
        let options = PreprocessOptions {
            target: Target { profile, format: Format::Dxil, native_16bit: false },
            dialect,
            defines: &[],
            include_dirs: &[],
            spirv_version: (1, 0),
            root_signature_macro: None,
        };
        let mut parser = Parser::new(
            Source { name: "fuzz.hlsl", file: &FileText::shared(bytes.into()).into() },
            &options,
            &MemoryFiles::default(),
        );
        while parser.next_item(&ByLength).is_some() {}
    }
});
