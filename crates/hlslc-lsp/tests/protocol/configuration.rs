//! Where a file's flags and its includer come from.

use serde_json::{Value, json};

use crate::editor::{Editor, MAIN};

const NONE: [&str; 0] = [];

#[test]
fn a_list_gives_defines_folders_dialect_and_target() {
    let shader = "#include <a.hlsli>\nstatic const int n = COUNT;\nTexture2D t;\nbool2 both(bool2 a) { return a && a; }\nfloat4 draw() : SV_Target { return t[int2(0, 0)]; }";
    let list =
        "src/a.hlsl -T ps -E draw -D COUNT={3,4} -I lib -HV 2018 -spirv -fvk-t-shift 7 0 -fvk-auto-shift-bindings";
    let mut editor = Editor::with_files(&[
        ("build/all.cfg", list),
        ("build/src/a.hlsl", shader),
        ("build/lib/a.hlsli", ""),
        ("game.cfg", "volume 11"),
    ]);
    editor.open_from_disk("build/src/a.hlsl");
    assert_eq!(editor.problems("build/src/a.hlsl"), NONE);
    editor.find("build/src/a.hlsl", "int $0n");
    assert!(editor.hover().contains("n = 3"));
    editor.find("build/src/a.hlsl", "Texture2D $0t");
    assert!(editor.hover().contains("`draw` as ps_6_5 for Vulkan:\n- `t`: set 0, binding 7"), "{}", editor.hover());

    editor.write("build/all.cfg", &list.replace("draw", "paint_it"));
    editor.tell("textDocument/didSave", editor.document("build/all.cfg"));
    assert!(editor.problems("build/src/a.hlsl")[0].contains("paint_it"));
}

#[test]
fn each_listed_entry_point_is_compiled() {
    let shader = "float4 v(float4 p : P) : SV_Position { return p; }\n#ifdef PIXEL\nfloat4 p() : SV_Target { return oops; }\n#endif";
    let mut editor =
        Editor::with_files(&[("shaders.cfg", "main.hlsl -T vs -E v\nmain.hlsl -T ps -E p -D PIXEL"), (MAIN, shader)]);
    editor.open_from_disk(MAIN);
    assert!(editor.problems(MAIN)[0].starts_with("oops: use of undeclared"));
}

#[test]
fn the_first_release_s_settings_are_read_whole() {
    let stored: Value = serde_json::from_str(include_str!("settings-1.json")).unwrap();
    let files = [
        ("shaders/chosen.txt", "../main.hlsl -T cs -D B=2"),
        ("other.cfg", "main.hlsl -T cs -D B=5"),
        ("include/a.hlsli", ""),
    ];
    let mut editor = Editor::start(&files, json!({}), stored);
    editor.open(MAIN, "#include <a.hlsli>\nstatic const int $0n = A + B;\n[numthreads(1, 1, 1)] void main() {}");
    assert_eq!(editor.problems(MAIN), NONE);
    assert!(editor.hover().contains("n = 12"));
}

#[test]
fn settings_can_change_and_bad_ones_are_reported() {
    let mut editor = Editor::with_flags("", "static int n = A;");
    assert_eq!(editor.problems(MAIN).len(), 1);
    editor
        .tell("workspace/didChangeConfiguration", json!({ "settings": { "hlslc": { "flags": ["-DA"], "later": 1 } } }));
    assert_eq!(editor.problems(MAIN), NONE);
    for (settings, complaint) in [
        (json!({ "flags": ["-sprv"] }), "'-sprv'"),
        (json!({ "flags": 3 }), "list of strings"),
        (json!({ "list": "gone.cfg" }), "gone.cfg"),
    ] {
        editor.tell("workspace/didChangeConfiguration", json!({ "settings": settings }));
        let shown = editor.wait_for(|message| message["method"] == "window/showMessage");
        assert!(shown["params"]["message"].as_str().unwrap().contains(complaint), "{shown}");
    }
}

#[test]
fn one_profile_in_the_settings_does_not_fault_other_files() {
    assert_eq!(Editor::with_flags("-T ps_6_0 -E draw", "float helper() { return 1; }").problems(MAIN), NONE);
}

#[test]
fn without_configuration_the_flags_are_guessed() {
    for text in [
        "uint f(uint64_t at) { return vk::RawBufferLoad<uint>(at); }",
        "float16_t f(float16_t x) { return x; }",
        "sampler2D s; float4 main(float2 uv : TEXCOORD0) : COLOR { return tex2D(s, uv); }",
        "#include \"lights/shared.hlsli\"\nfloat f() { return far; }",
    ] {
        let mut editor = Editor::with_files(&[("engine/include/lights/shared.hlsli", "float far;")]);
        editor.open("game/a.hlsl", text);
        assert_eq!(editor.problems("game/a.hlsl"), NONE, "{text}");
    }
}

#[test]
fn a_header_is_seen_from_the_file_that_includes_it() {
    let main = "#define COUNT 4\nstruct Light { float3 color; };\n#include \"outer.hlsli\"";
    let mut editor =
        Editor::with_files(&[(MAIN, main), ("outer.hlsli", "#include \"sub/inner.hlsli\""), ("sub/inner.hlsli", "")]);
    editor.open("sub/inner.hlsli", "float3 f(Light all[COUNT]) { return all[0].$0color; }");
    assert_eq!(editor.problems("sub/inner.hlsli"), NONE);
    let definition = editor.ask_at_cursor("definition");
    assert_eq!(editor.show(&definition), "main.hlsl:2: color");
    editor.replace("sub/inner.hlsli", "color; }", "$0");
    assert_eq!(crate::editor::strings(&editor.ask_at_cursor("completion"), "label"), ["color"]);
}

#[test]
fn an_includer_that_leaves_a_mistake_out_does_not_hide_it() {
    let mut editor = Editor::with_files(&[("depth.hlsl", "#define DEPTH\n#include \"main.hlsl\""), (MAIN, "")]);
    editor.open(MAIN, "#ifndef DEPTH\nfloat f() { return oops; }\n#endif");
    assert_eq!(editor.problems(MAIN).len(), 1);
    editor.open(MAIN, "#ifndef DEPTH\n#error only for inclusion\n#endif");
    assert_eq!(editor.problems(MAIN), NONE);
}

#[cfg(unix)]
#[test]
fn a_buffer_is_seen_through_a_link() {
    let mut editor = Editor::with_files(&[("real/a.hlsli", "")]);
    std::os::unix::fs::symlink("real", editor.folder.join("link")).unwrap();
    editor.open("real/a.hlsli", "float unsaved;");
    editor.open(MAIN, "#include \"link/a.hlsli\"\nfloat f() { return unsaved; }");
    assert_eq!(editor.problems(MAIN), NONE);
}
