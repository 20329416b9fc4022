//! Definitions, references and renaming.

use serde_json::json;

use crate::editor::{Editor, MAIN};

const HEADER: &str = "\
#define LIMIT 4
float shade(float x);
namespace scene { struct Light; }
namespace scene { struct Light { float power; }; }";

const SHADER: &str = "\
#include \"common.hlsli\"
float shade(int x) { return x; }
float early() { return shade(1.5f); }
float shade(float x) { { float x = LIMIT; x++; } return x; }
float use(scene::Light light) { return light.power + shade(1); }";

const OTHER: &str =
    "#include \"common.hlsli\"\nfloat power;\nfloat f(scene::Light a) { return a.power + power + LIMIT; }";

fn workspace() -> Editor {
    let mut editor = Editor::with_files(&[("common.hlsli", HEADER), (MAIN, SHADER), ("other.hlsl", OTHER)]);
    editor.open_from_disk(MAIN);
    editor
}

#[test]
fn names_lead_to_their_definitions() {
    let mut editor = workspace();
    for (method, place, expected) in [
        ("definition", "$0shade(1.5f)", "main.hlsl:4: shade"),
        ("declaration", "$0shade(1.5f)", "common.hlsli:2: shade"),
        ("definition", "shade$0(1)", "main.hlsl:2: shade"),
        ("definition", "$0LIMIT", "common.hlsli:1: LIMIT"),
        ("definition", "scene::$0Light", "common.hlsli:4: Light"),
        ("definition", "$0scene::", "common.hlsli:3: scene"),
        ("definition", ".$0power", "common.hlsli:4: power"),
        ("definition", "common.$0hlsli", "common.hlsli:1: "),
    ] {
        editor.find(MAIN, place);
        let location = editor.ask_at_cursor(method);
        assert_eq!(editor.show(&location), expected, "{method} of {place}");
    }
}

#[test]
fn references_reach_shaders_that_are_not_open() {
    let mut editor = workspace();
    let mut references = |place, with_declaration| {
        editor.find(MAIN, place);
        let found = editor.ask(
            "textDocument/references",
            editor.at_cursor(json!({ "context": { "includeDeclaration": with_declaration } })),
        );
        found.as_array().unwrap().iter().map(|each| editor.show(each)).collect::<Vec<_>>()
    };
    assert_eq!(references(".$0power", true), ["common.hlsli:4: power", "main.hlsl:5: power", "other.hlsl:3: power"]);
    assert_eq!(references("$0LIMIT", false), ["main.hlsl:4: LIMIT", "other.hlsl:3: LIMIT"]);
    assert_eq!(
        references("$0shade(1.5f)", true),
        ["common.hlsli:2: shade", "main.hlsl:3: shade", "main.hlsl:4: shade"]
    );
    editor.find(MAIN, "$0x++");
    assert_eq!(editor.ask_at_cursor("documentHighlight").as_array().unwrap().len(), 2);
}

#[test]
fn a_rename_changes_every_shader_and_nothing_else() {
    let mut editor = workspace();
    editor.find(MAIN, ".$0power");
    let range = editor.ask_at_cursor("prepareRename");
    assert_eq!(editor.text_in(MAIN, &range), "power");
    let edit = editor.ask("textDocument/rename", editor.at_cursor(json!({ "newName": "watts" })));
    assert_eq!(
        editor.applied(&edit),
        [HEADER.replace("power", "watts"), SHADER.replace("power", "watts"), OTHER.replace(".power", ".watts")]
    );
}

/// Each `@` is the name that is renamed, and `$0` is at one of them.
#[track_caller]
fn check_rename(text: &str) {
    let mut editor = Editor::with_flags("", &text.replace('@', "old"));
    let edit = editor.ask("textDocument/rename", editor.at_cursor(json!({ "newName": "fresh" })));
    assert_eq!(editor.applied(&edit), [text.replace('@', "fresh").replace("$0", "")]);
}

#[test]
fn a_rename_reaches_into_templates_macros_and_inactive_groups() {
    check_rename(
        "float $0@; template <typename T> T f(T x) { return x * @; } float g(float old) { return old; } // old",
    );
    check_rename(
        "template <typename T> T $0@(T x) { return x; } template <> int @<int>(int x) { return 1; } static float a = @(1.5f) + @(1);",
    );
    check_rename("template <typename $0@> struct S { @ a; vector<@, 2> f(@ b) { return (@)b; } };");
    check_rename(
        "template <typename T> struct $0@ { T f(); }; template <typename T> T @<T>::f() { return 0; } template <> struct @<int> {}; @<float> a;",
    );
    check_rename("float @;\n#define USED (@ * 2)\n#define UNUSED (@ + s.old)\nfloat f() { return USED + $0@; }");
    check_rename("float f(float $0@) {\n#if 0\nreturn -@;\n#endif\nreturn @; }\n#if 0\nfloat old;\n#endif");
    check_rename("#ifndef @\n#define $0@ 1\n#else\n#undef @\n#endif\n#if defined(@) && @\n#endif");
    check_rename("namespace n { enum E { @ }; } using n::@; static int a = $0@ + n::E::@;");
    check_rename("struct S { static const int $0@; }; const int S::@ = 1;");
    check_rename("void $0@() {} [patchconstantfunc(\"@\")] void hull() {}");
}

#[test]
fn a_rename_that_would_break_the_code_is_refused() {
    for (text, new_name, reason) in [
        ("static float a = $0sin(1.0);", "b", "built in"),
        ("#define MAKE(x) float g_##x;\nMAKE(a)\nstatic float b = $0g_a;", "c", "pasted"),
        ("#define GET x\nint f(int $0x) { return GET; } int g(int x) { return GET; }", "y", "something else"),
        ("float $0a;", "struct", "cannot be a name"),
        ("float $0a;", "b c", "cannot be a name"),
    ] {
        let mut editor = Editor::with_flags("", text);
        let response = editor.request("textDocument/rename", editor.at_cursor(json!({ "newName": new_name })));
        assert!(
            response["error"]["message"].as_str().is_some_and(|message| message.contains(reason)),
            "{text}: {response}"
        );
    }
}
