//! The preprocessor.

use hlslc_syntax::{FileText, MemoryFiles, PreprocessOptions, PreprocessedText, Source, WarningLevel, preprocess};

use crate::{errors, options, source};

/// The output on one line, and then the errors.
fn outcome(result: &PreprocessedText) -> String {
    let lines = result.text.lines().filter(|line| !line.starts_with("#line"));
    let words = lines.flat_map(str::split_whitespace).map(str::to_owned);
    words.chain(errors(&result.diagnostics, &result.sources)).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn check(text: &str, expected: &str) {
    // A shared file's tokens are replayed, which must make no difference.
    for file in [FileText::new(text.into()), FileText::shared(text.into())] {
        let source = Source { file: &file.into(), ..source("") };
        assert_eq!(outcome(&preprocess(source, &options(), &MemoryFiles::default())), expected);
    }
}

#[test]
fn macros_are_rescanned_but_never_inside_themselves() {
    check("#define A B + A\n#define B A\nA", "A + A");
    check("#define F(x) x G\n#define G(y) [y]\nF(1)(2) F", "1 [2] F");
    check("#define N N + 1\n#define ID(x) x\nID(ID(N))", "N + 1");
    check("#define F(a, b) b a\nF((1, 2),\n#if 1\n3\n#endif\n)", "3 (1, 2)");
}

#[test]
fn operands_of_hash_are_not_expanded() {
    check("#define V 7\n#define S(x) #x\n#define T(x) S(x)\nS(V) T(V) S(a  \"b\")", r#""V" "7" "a \"b\"""#);
    check("#define V 7\n#define J(a, b, c) a##b##c\nJ(V,1,x) J(,V,) J(,,) J(p q,,r s)", "V1x 7 p qr s");
    check("#define J(a, b) a##b\nJ(+,/)", "+/ 2: pasting forms '+/', which is not one token");
}

#[test]
fn variable_arguments() {
    check("#define F(a, ...) f(a, ##__VA_ARGS__)\nF(1) F(1,2,3)", "f(1) f(1,2,3)");
    check("#define F(rest...) [rest]\nF() F(1,2)", "[] [1,2]");
}

#[test]
fn conditions_follow_the_arithmetic_of_c() {
    for truth in
        ["-1 < 0", "-1 > 0u", "1 || 1 / 0", "(0 ? 1 : 2) == 2", "!defined X && !X", "'a' == 0x61", "-8 >> 1 == -4"]
    {
        check(&format!("#if {truth}\nyes\n#else\nno\n#endif"), "yes");
    }
    check("#if 0\n#if 1\na\n#else\nb\n#endif\n#elif __SHADER_TARGET_MINOR == 2\nc\n#elif 1\nd\n#endif", "c");
    check("#if 1 / 0\n#endif", "1: division by zero in a condition");
    check("#if 1\n", "1: this conditional has no #endif");
}

#[test]
fn dead_groups_know_comments_strings_and_splices() {
    check("#if 0\n/*\n#endif\n*/ don't \"/*\" x \\\n#endif\n/* c */ #else\nlive\n#endif", "live");
}

#[test]
fn splices_join_tokens_and_extend_comments() {
    check("ab\\\ncd +\\ \r\n= 1 // c \\\nhidden\n1.xx 1.#INF", "abcd += 1 1.xx 1.#INF");
}

#[test]
fn computed_macros() {
    check("__LINE__ __COUNTER__ __COUNTER__\n#line 40 \"b\"\n__LINE__ __FILE__", "1 0 1 40 \"b\"");
    check("#define P(x) _Pragma(#x)\na P(pack_matrix(row_major)) b", "a #pragma pack_matrix(row_major) b");
    check("#define A 1\n#pragma push_macro(\"A\")\n#undef A\nA\n#pragma pop_macro(\"A\")\nA", "A 1");
}

#[test]
fn includes_are_searched_for_and_read_once() {
    let mut files = MemoryFiles::default();
    files.insert("src/lib/a.h", "#pragma once\na\n#include \"b.h\"\n#include <c.h>");
    files.insert("src/b.h", "#ifndef B\n#define B\nb\n#endif");
    files.insert("inc/c.h", "#ifndef C\n#define C\n#endif\nc");
    let text = "#include \"lib\\a.h\"\n#include \"lib/../lib/a.h\"\n#define H \"b.h\"\n#include H\n#include <c.h>\n\
                #if __has_include(\"b.h\") && !__has_include(<d.h>)\nVALUE\n#endif";
    let (include_dirs, defines) = (["inc".into()], [("VALUE".to_owned(), "4".to_owned())]);
    let options = PreprocessOptions { include_dirs: &include_dirs, defines: &defines, ..options() };
    let result = preprocess(source(text), &options, &files);
    assert_eq!(outcome(&result), "a b c c 4");
    assert_eq!(result.facts.included_files.len(), 3);
    check("x\n#include \"gone.h\"", "2: 'gone.h' file not found");
}

#[test]
fn encodings() {
    let utf16: Vec<u8> = "\u{feff}a é".encode_utf16().take(2).flat_map(u16::to_be_bytes).collect();
    for bytes in [&utf16[..], b"\xef\xbb\xbfa", b"a // caf\xe9", b"\xc2\xa0a\x1a"] {
        assert_eq!(
            outcome(&preprocess(
                Source { name: "a", file: &FileText::new(bytes.into()).into() },
                &options(),
                &MemoryFiles::default()
            )),
            "a"
        );
    }
}

#[test]
fn the_root_signature_macro_becomes_one_string() {
    let options = PreprocessOptions { root_signature_macro: Some("RS"), ..options() };
    let result = preprocess(source("#define A \"a, \"\n#define RS A \"b\""), &options, &MemoryFiles::default());
    assert_eq!(result.facts.root_signature.unwrap().0, "a, b");
}

#[test]
fn warning_pragmas_hold_until_they_are_popped() {
    let text = "#pragma dxc diagnostic push\n#pragma dxc diagnostic ignored \"-W#warnings\"\n#warning a\n\
                #pragma dxc diagnostic pop\n#warning b";
    let result = preprocess(source(text), &options(), &MemoryFiles::default());
    let level = |index: usize| {
        result.facts.warning_pragmas.level(&result.sources, "#warnings", result.diagnostics.as_slice()[index].span)
    };
    assert_eq!([level(0), level(1)], [Some(WarningLevel::Ignored), None]);
}

#[test]
fn endless_input_ends() {
    check("#include \"main.hlsl\"", "1: #include is nested more than 200 deep");
    check(
        &format!("#define F(x) x\n{}{}", "F(".repeat(300), ")".repeat(300)),
        "2: macro calls are nested more than 256 deep",
    );
    check("a /* b", "1: this comment is never closed");
}
