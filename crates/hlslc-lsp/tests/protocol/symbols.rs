//! Outlines, the workspace's symbols, and semantic tokens.

use serde_json::{Value, json};

use crate::editor::{Editor, MAIN, strings};

fn outline(symbols: &Value) -> String {
    let one = |symbol: &Value| match outline(&symbol["children"]) {
        children if children.is_empty() => symbol["name"].as_str().unwrap().into(),
        children => format!("{}({children})", symbol["name"].as_str().unwrap()),
    };
    symbols.as_array().unwrap().iter().map(one).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_outline_nests_and_survives_unfinished_code() {
    let mut editor = Editor::with_files(&[("a.hlsli", "float elsewhere;")]);
    let text = "#include \"a.hlsli\"\n#define N 1
namespace n { struct S { float a, b; void m(int p) { int local; } }; enum E { X, Y }; }
cbuffer C { float4 c; };
template <typename T> struct Box { T item; };
float f(float x) { struct Inner { int i; }; return x; }
void unfinished() { if (";
    editor.open(MAIN, text);
    let symbols = editor.ask("textDocument/documentSymbol", editor.document(MAIN));
    assert_eq!(outline(&symbols), "N n(S(a b m) E(X Y)) C(c) Box(item) f unfinished");
    assert_eq!(editor.text_in(MAIN, &symbols[4]["range"]), "float f(float x) { struct Inner { int i; }; return x; }");
    assert_eq!((&symbols[4]["detail"], &symbols[4]["kind"]), (&json!("float f(float x)"), &json!(12)));
}

#[test]
fn the_workspace_s_symbols_follow_edits() {
    let mut editor = Editor::with_files(&[
        ("a.hlsl", "#include \"b.h\"\nfloat lightCount;"),
        ("b.h", "struct Light { int color; };"),
        ("c.h", "class LightOfTheHost {};"),
    ]);
    let found = editor.ask("workspace/symbol", json!({ "query": "lght" }));
    assert_eq!(strings(&found, "name"), ["Light", "lightCount"]);
    assert_eq!(editor.show(&found[0]["location"]), "b.h:1: Light");
    editor.open("a.hlsl", "float lightTotal;");
    assert_eq!(strings(&editor.ask("workspace/symbol", json!({ "query": "light" })), "name"), ["lightTotal"]);
}

#[test]
fn tokens_say_what_each_name_is() {
    let text = "#define M 1\nstruct S { int a; };\n#if 0\nskipped\n#endif\nint f(const S s) { return abs(s.a) + M; }";
    let mut editor = Editor::with_flags("", text);
    let legend = editor.capabilities["semanticTokensProvider"]["legend"].clone();
    let data: Vec<usize> =
        serde_json::from_value(editor.ask("textDocument/semanticTokens/full", editor.document(MAIN))["data"].take())
            .unwrap();
    let (mut line, mut column) = (0, 0);
    let describe = |token: &[usize]| {
        (line, column) = (line + token[0], token[1] + if token[0] == 0 { column } else { 0 });
        let modifiers = (0..3).filter(|bit| token[4] >> bit & 1 != 0).map(|bit| &legend["tokenModifiers"][bit]);
        let words: Vec<_> =
            [&legend["tokenTypes"][token[3]]].into_iter().chain(modifiers).map(|each| each.as_str().unwrap()).collect();
        format!("{}={}", &text.lines().nth(line).unwrap()[column..column + token[2]], words.join("."))
    };
    let expected = "M=macro.declaration S=struct.declaration int=type.defaultLibrary a=property.declaration skipped=comment \
        int=type.defaultLibrary f=function.declaration S=struct s=parameter.declaration.readonly abs=function.defaultLibrary \
        s=parameter.readonly a=property M=macro";
    assert_eq!(data.chunks(5).map(describe).collect::<Vec<_>>().join(" "), expected);
}
