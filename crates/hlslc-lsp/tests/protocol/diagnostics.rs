//! Diagnostics, their notes and their fixes.

use serde_json::{Value, json};

use crate::editor::{Editor, MAIN, strings};

const NONE: [&str; 0] = [];

fn has_any(published: &Value) -> bool {
    published["diagnostics"] != json!([])
}

#[test]
fn each_edit_is_answered_unasked() {
    let mut editor = Editor::with_flags("", "float f(float2 v) { return v.x; }");
    assert_eq!(editor.published(MAIN, |_| true), json!([]));
    let version = editor.replace(MAIN, "v.x", "w.x");
    let published = editor.published(MAIN, |each| each["version"] == version);
    assert_eq!((editor.text_in(MAIN, &published[0]["range"]), &published[0]["severity"]), ("w", &json!(1)));
    editor.tell("textDocument/didClose", editor.document(MAIN));
    assert_eq!(editor.published(MAIN, |_| true), json!([]));
}

#[test]
fn notes_lead_to_other_places() {
    let mut editor = Editor::with_flags("", "float a;\n#define BAD (nothing + 1)\nint a;\nstatic int b = BAD;");
    let diagnostics = editor.diagnostics(MAIN);
    let notes = |index: usize| &diagnostics[index]["relatedInformation"][0];
    assert_eq!(
        (editor.show(&notes(0)["location"]), &notes(0)["message"]),
        ("main.hlsl:1: a".into(), &json!("the earlier definition is here"))
    );
    assert_eq!(editor.text_in(MAIN, &diagnostics[1]["range"]), "BAD");
    assert_eq!(editor.show(&notes(1)["location"]), "main.hlsl:2: nothing");
}

#[test]
fn a_suggestion_is_a_code_action() {
    let mut editor = Editor::with_flags("", "float f(float x) { return fract(x); }");
    let mut parameters = editor.document(MAIN);
    parameters["range"] = editor.diagnostics(MAIN)[0]["range"].take();
    let actions = editor.ask("textDocument/codeAction", parameters);
    assert_eq!(strings(&actions, "title"), ["Change 'fract' to 'frac'"]);
    assert_eq!(editor.applied(&actions[0]["edit"]), ["float f(float x) { return frac(x); }"]);
}

#[test]
fn flags_decide_what_a_warning_is() {
    let text = "float2 f(float3 v) { return v; }";
    let first = |flags| Editor::with_flags(flags, text).diagnostics(MAIN)[0].clone();
    assert_eq!((&first("")["severity"], &first("")["code"]), (&json!(2), &json!("conversion")));
    assert_eq!(first("-WX")["severity"], 1);
    assert_eq!(first("-Wno-conversion"), Value::Null);
}

#[test]
fn the_final_code_has_its_say_and_does_not_flicker() {
    let mut editor = Editor::with_flags("", "float4 main(float4 p : P) : SV_Position { discard; return p; }");
    let published = editor.published(MAIN, has_any);
    assert!(editor.text_in(MAIN, &published[0]["range"]).starts_with("discard"), "{published}");
    let version = editor.replace(MAIN, "return p", "return -p");
    assert_eq!(
        strings(&editor.published(MAIN, |each| each["version"] == version), "message"),
        strings(&published, "message")
    );
}

#[test]
fn an_unsaved_header_is_seen_through_include() {
    let mut editor =
        Editor::with_files(&[("a.hlsli", "float scale;"), (MAIN, "#include \"a.hlsli\"\nfloat f() { return scale; }")]);
    editor.open_from_disk(MAIN);
    editor.open_from_disk("a.hlsli");
    editor.replace("a.hlsli", "scale", "gain");
    assert_eq!(strings(&editor.published(MAIN, has_any), "message"), ["use of undeclared identifier 'scale'"]);
    editor.tell("textDocument/didClose", editor.document("a.hlsli"));
    assert_eq!(editor.problems(MAIN), NONE);
}

#[test]
fn a_header_s_error_shows_at_its_include() {
    let mut editor = Editor::with_files(&[("a.hlsli", "\nvoid f() { break; }")]);
    editor.open(MAIN, "#include \"a.hlsli\"");
    assert_eq!(editor.problems(MAIN), ["\"a.hlsli\": in a.hlsli:2: 'break' is not in a loop or a switch"]);
    editor.write("a.hlsli", "");
    editor.tell("workspace/didChangeWatchedFiles", json!({ "changes": [{ "uri": editor.uri("a.hlsli"), "type": 2 }] }));
    assert_eq!(editor.problems(MAIN), NONE);
}

#[test]
fn a_missing_include_is_one_error_and_the_rest_still_works() {
    let mut editor = Editor::with_flags("", "#include \"gone.h\"\nfloat f(float x) { return fromThere($0x); }");
    assert_eq!(editor.problems(MAIN), ["\"gone.h\": 'gone.h' file not found"]);
    assert!(editor.hover().contains("float x"));
}

#[test]
fn unused_templates_give_no_errors_as_in_a_compile() {
    let text = "template <typename T> T f(T x) { return x.whatever + missing; }\n[numthreads(1, 1, 1)] void main() {}";
    assert_eq!(Editor::with_flags("", text).problems(MAIN), NONE);
}

#[test]
fn inactive_groups_are_faded() {
    let tags = json!({ "textDocument": { "publishDiagnostics": { "tagSupport": { "valueSet": [1, 2] } } } });
    let mut editor = Editor::start(&[], tags, json!({ "flags": ["-DB"] }));
    editor
        .open(MAIN, "#ifdef A\none\n#if 1\n#endif\n#elif defined(B)\nfloat two;\n#else\nthree\n#endif\n#if 0\n#endif");
    let diagnostics = editor.diagnostics(MAIN);
    let faded: Vec<_> = diagnostics
        .as_array()
        .unwrap()
        .iter()
        .map(|each| (editor.text_in(MAIN, &each["range"]), each["tags"].clone()))
        .collect();
    assert_eq!(faded, [("one\n#if 1\n#endif", json!([1])), ("three", json!([1]))]);
}
