//! How diagnostics read.

use std::io;
use std::path::Path;

use expect_test::{Expect, expect};
use hlslc::Options;

/// `header` is the text of any included file.
#[track_caller]
fn check(arguments: &str, source: &str, header: &str, expected: Expect) {
    let options = Options::from_args(arguments.split(' ')).unwrap();
    let includes = |_: &Path| io::Result::Ok(header.as_bytes().to_vec());
    let compilation = hlslc::compile("a.hlsl", source, &options, &includes);
    expected.assert_eq(&compilation.diagnostics().iter().map(|each| each.rendered()).collect::<String>());
}

#[test]
fn a_slip_gets_a_guess() {
    let source = "struct Light { float3 color; };\nTexture2D image;\nflaot4 a;\nvec3 b;\n\
                  float3 f(Light light) { return normalise(light.colour) + image.Lod(0); }";
    check(
        "-T lib_6_3",
        source,
        "",
        expect![[r#"
        a.hlsl:3:1: error: unknown type name 'flaot4'
            3 | flaot4 a;
              | ^~~~~~
        a.hlsl:3:1: note: did you mean 'float4'?
            3 | float4 a;
              | ++++++
        a.hlsl:4:1: error: unknown type name 'vec3'
            4 | vec3 b;
              | ^~~~
        a.hlsl:4:1: note: did you mean 'float3'?
            4 | float3 b;
              | ++++++
        a.hlsl:5:48: error: no member named 'colour' in 'Light'
            5 | float3 f(Light light) { return normalise(light.colour) + image.Lod(0); }
              |                                                ^~~~~~
        a.hlsl:5:48: note: did you mean 'color'?
            5 | float3 f(Light light) { return normalise(light.color) + image.Lod(0); }
              |                                                +++++
        a.hlsl:5:64: error: no member named 'Lod' in 'Texture2D<float4>'
            5 | float3 f(Light light) { return normalise(light.colour) + image.Lod(0); }
              |                                                                ^~~
        a.hlsl:5:64: note: did you mean 'Load'?
            5 | float3 f(Light light) { return normalise(light.colour) + image.Load(0); }
              |                                                                ++++
    "#]],
    );
}

#[test]
fn each_candidate_says_why_it_fails() {
    let source = "struct S {};\nvoid f(int a);\nvoid f(S s, int b);\nvoid f(int a, out int b);\n\
                  void g(Texture2D t) { f(1, 2); clamp(1, 2); t.Load(); }";
    check(
        "-T lib_6_3",
        source,
        "",
        expect![[r#"
        a.hlsl:5:23: error: no matching function for the call 'f(literal int, literal int)'
            5 | void g(Texture2D t) { f(1, 2); clamp(1, 2); t.Load(); }
              |                       ^
        a.hlsl:2:6: note: this one takes 1 argument, not 2
            2 | void f(int a);
              |      ^
        a.hlsl:3:10: note: argument 1 is a 'literal int', which does not convert to this 'S'
            3 | void f(S s, int b);
              |          ^
        a.hlsl:4:23: note: argument 2 cannot be assigned to, but this is an output
            4 | void f(int a, out int b);
              |                       ^
        a.hlsl:5:32: error: no matching function for the call 'clamp(literal int, literal int)'
            5 | void g(Texture2D t) { f(1, 2); clamp(1, 2); t.Load(); }
              |                                ^~~~~
              = note: it can be called as clamp(T, T, T)
        a.hlsl:5:47: error: no matching function for the call 'Load()'
            5 | void g(Texture2D t) { f(1, 2); clamp(1, 2); t.Load(); }
              |                                               ^~~~
              = note: it can be called as Load(int3[, int2][, out uint])
    "#]],
    );
}

#[test]
fn an_error_leads_back_through_macros_includes_and_instances() {
    let header = "#define INNER(v) v.q\n#define OUTER(v) INNER(v)\ntemplate <class T> T get(T v) { return OUTER(v); }";
    check(
        "-T lib_6_3",
        "#include \"b.h\"\nexport int f() { return get(1); }",
        header,
        expect![[r#"
        b.h:3:40: error: no member named 'q' in 'int'
            3 | template <class T> T get(T v) { return OUTER(v); }
              |                                        ^~~~~~~~
        b.h:1:20: note: expanded from the macro 'INNER'
            1 | #define INNER(v) v.q
              |                    ^
        b.h:2:18: note: expanded from the macro 'OUTER'
            2 | #define OUTER(v) INNER(v)
              |                  ^~~~~~~~
        a.hlsl:2:25: note: in the instance that this call needs
            2 | export int f() { return get(1); }
              |                         ^~~~~~
        a.hlsl:1:10: note: included from here
    "#]],
    );
}

#[test]
fn a_signature_error_names_the_path_to_each_place() {
    let types = "struct Light { float3 color : COLOR; };\nstruct In { Light lights[2]; float depth; };\n";
    let main = "void main(In input) {}";
    check(
        "-T ps_6_0",
        &[types, main].concat(),
        "",
        expect![[r#"
        a.hlsl:2:36: error: 'input.depth' needs a semantic, as it is a pixel shader's input
            2 | struct In { Light lights[2]; float depth; };
              |                                    ^~~~~
        a.hlsl:3:14: note: it belongs to this
            3 | void main(In input) {}
              |              ^~~~~
    "#]],
    );
    let types = "struct In { float weights[3] : WEIGHT;\n float extra : WEIGHT2; };\n";
    check(
        "-T ps_6_0",
        &[types, main].concat(),
        "",
        expect![[r#"
        a.hlsl:2:16: error: the semantic 'WEIGHT2' is used twice on a pixel shader's input: by 'input.weights[2]' and by 'input.extra'
            2 |  float extra : WEIGHT2; };
              |                ^~~~~~~
        a.hlsl:1:32: note: 'input.weights[2]' gets it here
            1 | struct In { float weights[3] : WEIGHT;
              |                                ^~~~~~
    "#]],
    );
}

#[test]
fn flags_choose_the_form() {
    let source = "static float2 wide;\n\tstatic float /*é*/ x = wide;\n";
    check(
        "-T lib_6_3",
        source,
        "",
        expect![[r#"
        a.hlsl:2:26: warning: implicit truncation of a vector or matrix [-Wconversion]
            2 | 	static float /*é*/ x = wide;
              | 	                       ^~~~
    "#]],
    );
    check(
        "-T lib_6_3 -fdiagnostics-format=msvc -WX",
        source,
        "",
        expect![[r#"
        a.hlsl(2,26): error: implicit truncation of a vector or matrix [-Wconversion]
            2 | 	static float /*é*/ x = wide;
              | 	                       ^~~~
    "#]],
    );
    check("-T lib_6_3 -WX -Wno-conversion", source, "", expect![""]);
    check(
        "-T lib_6_3 -fdiagnostics-format=json",
        "#line 7 \"q\\\"\\n.h\"\nstatic int one, two = on;",
        "",
        expect![[r#"
        {"severity":"error","message":"use of undeclared identifier 'on'","file":"q\\\"\\n.h","line":7,"column":23,"end_column":25,"notes":[]}
    "#]],
    );
}

#[test]
fn colour_marks_the_severity() {
    let options = Options::from_args(["-T", "lib_6_3", "-fcolor-diagnostics"]).unwrap();
    let compilation = hlslc::compile("a.hlsl", "#error \x1b[2J", &options, &hlslc::NoIncludes);
    let text = compilation.diagnostics()[0].rendered();
    assert!(text.contains("\x1b[1;31merror:\x1b[0m") && !text.contains("\x1b[2J"), "{text:?}");
}

#[test]
fn a_long_line_is_cut_around_the_caret() {
    let (options, padding) = (Options::from_args(["-T", "lib_6_3"]).unwrap(), " ".repeat(5_000));
    let compilation = hlslc::compile("a.hlsl", format!("{padding}what x;{padding}"), &options, &hlslc::NoIncludes);
    let text = compilation.diagnostics()[0].rendered();
    assert!(text.starts_with("a.hlsl:1:5001: error: ") && text.len() < 600, "{text}");
}
