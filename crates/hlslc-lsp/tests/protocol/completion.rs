//! Completion.

use serde_json::json;

use crate::editor::{Editor, MAIN, strings};

/// `expected` has the labels that must be offered, and after `!` those that must not.
#[track_caller]
fn check(flags: &str, text: &str, expected: &str) {
    let items = Editor::with_flags(flags, text).ask_at_cursor("completion");
    let labels = strings(&items, "label");
    for wanted in expected.split(' ') {
        let is_right =
            wanted.strip_prefix('!').map_or(labels.contains(&wanted), |unwanted| !labels.contains(&unwanted));
        assert!(is_right, "{wanted} in {text:?}, which offers {:?}", &labels[..labels.len().min(20)]);
    }
}

#[test]
fn names_are_those_in_scope() {
    let before = "#define M 1\nfloat global; struct S {}; void f(int other) {}\n";
    let everywhere = "global S f M lerp float4 Texture2D return !other !tex2D !__hlslc_cursor";
    check(
        "",
        &format!("{before}void g(int p) {{ {{ int gone; }} int local; lo$0 int later; }}"),
        &format!("{everywhere} p local !gone !later"),
    );
    check("", &format!("{before}void g(int p) {{ for (int i = 0; i < max(p, $0"), &format!("{everywhere} p i"));
    check("", &format!("{before}$0"), everywhere);
    check("", &format!("{before}namespace n {{ struct Inner {{}}; struct T {{ In$0 }}; }}"), "Inner S");
    check("", "struct B { int base; }; struct D : B { int f() { return $0 } int after; };", "base after f");
    check("-T ps_3_0", "float4 main() : COLOR { return $0", "tex2D");
    check("", "#define WRAP(x) (x)\nvoid g(int p) { WRAP($0); }", "p");
    check("", "#define WRAP(x) (x)\nvoid g(int p) { sin(WRAP($0\n}", "p");
    check("", "void g(int p) { switch (p) { case 1: $0\nbreak; } }", "p !SV_Target");
    check("", "void g(int p) { if (p) $0\nreturn; }", "p");
    check("", &format!("{before}#if 0\n$0\n#endif"), everywhere);
}

#[test]
fn members_are_those_of_the_type_before_the_dot() {
    let types =
        "struct B { int base; }; struct S : B { float2 uv; int m() { return 0; } typedef int Alias; }; S make();\n";
    check("", &format!("{types}void g() {{ make().$0\n int next; }}"), "base uv m !Alias !lerp");
    check("", &format!("{types}ConstantBuffer<S> c; void g() {{ if (c.u$0v"), "uv !Load");
    check("", &format!("{types}StructuredBuffer<S> b; void g() {{ sin(b[0].uv.$0"), "x y xy r rg !z");
    check("", "void g(float2x3 m) { m.$0 }", "_m12 _23 !_m20 !x");
    check("", "Texture2D t; void g() { t.$0", "Sample Load GetDimensions mips !Store");
    check("", "RWByteAddressBuffer b; void g() { b.Lo$0(0); }", "Load4 InterlockedAdd !Sample");
    check("", "void g() { RayQuery<0> q; q.$0", "Proceed");
    check("", "namespace n { float inner; enum class E { A }; } float outer; void g() { n::$0", "inner E !outer !A");
    check("-spirv", "void g() { vk::$0", "RawBufferLoad BufferPointer !lerp");
}

#[test]
fn templates_complete_with_or_without_an_instance() {
    let light = "struct Light { float3 color; };\n";
    check("", &format!("{light}template <typename T> T f(T x, Light l) {{ return l.$0 }}"), "color");
    check("", "template <typename T, int N> T f(T x) { T local; $0 }", "T N x local");
    check(
        "",
        &format!("{light}template <typename T> float3 f(T x) {{ return x.$0; }} void g(Light l) {{ f(l); }}"),
        "color",
    );
    check(
        "",
        "template <typename T> struct Box { T item; }; template <typename U> void f(Box<U> box) { box.$0 }",
        "item",
    );
}

#[test]
fn semantics_attributes_and_directives_have_their_places() {
    check("", "struct V { float4 p : $0", "SV_Position TEXCOORD register !lerp");
    check("", "float4 main(uint i : SV_$0) : SV_Target { return 0; }", "SV_VertexID");
    check("", "float f(bool b, float x) { return b ? 1 : $0", "x !SV_Position");
    check("", "[$0", "numthreads RootSignature !lerp");
    check("", "void f() { [un$0] for (;;) {} }", "unroll");
    check("", "void f(int a[2], int i) { a[$0] }", "i !unroll");
    check("", "[[vk::$0]] Texture2D t;", "binding !numthreads");
    check("", "#inc$0", "include define !lerp");
    check("", "#define M\n#if $0\n#endif", "M __HLSL_VERSION defined !lerp");
    check("", "float a; // a.$0", "!a !x");
    check("", "static float a = 1.$0", "!a !x");
}

#[test]
fn a_trigger_that_is_only_an_operator_offers_nothing() {
    for text in ["int f(int a) { return a <$0", "int f(int a) { return a ? 1 :$0"] {
        let mut editor = Editor::with_flags("", text);
        assert_eq!(
            editor.ask("textDocument/completion", editor.at_cursor(json!({ "context": { "triggerKind": 2 } }))),
            json!([])
        );
    }
}

#[test]
fn include_paths_come_from_the_folders_that_are_searched() {
    let files =
        [("near.hlsli", ""), ("notes.txt", ""), ("include/far.h", ""), ("include/sub/deep.hlsli", ""), (MAIN, "")];
    let mut editor = Editor::start(&files, json!({}), json!({ "flags": ["-Iinclude"] }));
    editor.open(MAIN, "#include \"$0");
    assert_eq!(strings(&editor.ask_at_cursor("completion"), "label"), ["far.h", "near.hlsli", "include/", "sub/"]);
    editor.replace(MAIN, "\"", "<sub/de$0");
    let items = editor.ask_at_cursor("completion");
    assert_eq!(
        (strings(&items, "label"), editor.text_in(MAIN, &items[0]["textEdit"]["range"])),
        (vec!["deep.hlsli"], "de")
    );
}

#[test]
fn every_built_in_function_method_and_type_is_documented() {
    let objects = "Texture2D Texture2DMS<float> RWTexture2DMS<float> RWTexture2D<float> RWByteAddressBuffer RWStructuredBuffer<R> \
        AppendStructuredBuffer<R> ConsumeStructuredBuffer<R> FeedbackTexture2D<0> PointStream<R> RayQuery<0> dx::HitObject \
        NodeOutput<R> EmptyNodeOutput GroupNodeInputRecords<R> RWDispatchNodeInputRecord<R> ThreadNodeOutputRecords<R>";
    let members =
        objects.split(' ').map(|ty| ("-T lib_6_9", format!("struct R {{ int a; }}; void f(inout {ty} o) {{ o.$0")));
    let names = [
        ("-enable-16bit-types", ""),
        ("-T ps_3_0", ""),
        ("-spirv", "vk::"),
        ("-T lib_6_9", "dx::"),
        ("-T lib_6_9", "dx::HitObject::"),
    ];
    let mut seen = std::collections::BTreeSet::new();
    for (flags, text) in members
        .chain([("-spirv", "SubpassInput o; void f() { o.$0".into())])
        .chain(names.map(|(flags, before)| (flags, format!("static int a = {before}$0"))))
    {
        let items = Editor::with_flags(flags, &text).ask_at_cursor("completion");
        for item in items.as_array().unwrap().iter().filter(|item| [2, 3, 7].iter().any(|kind| item["kind"] == *kind)) {
            assert!(item["documentation"]["value"].as_str().is_some_and(|line| line.ends_with('.')), "{item}");
            let parameters = item["detail"].as_str().unwrap().split_once('(').map_or(")", |parts| parts.1);
            assert!(
                parameters == ")" || parameters.split(", ").all(|each| each.contains([' ', '.'])),
                "a parameter has no name in {item}"
            );
            seen.insert(item["label"].as_str().unwrap().to_owned());
        }
    }
    let all =
        hlslc_sema::Intrinsic::all().map(|each| each.name()).chain(hlslc_sema::Method::all().map(|each| each.name()));
    assert_eq!(all.filter(|name| !seen.contains(name.rsplit(':').next().unwrap())).collect::<Vec<_>>(), [""; 0]);
}
