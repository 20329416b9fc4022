//! Each example, typed a character at a time.

use std::path::Path;

use serde_json::json;

use crate::editor::{Editor, MAIN};

/// Few examples have these, and each has its own recovery.
const LANGUAGE_TOUR: &str = r#"#define PAIR(T, n) T n##0, n##1
namespace n { enum class E : uint { A = 1 }; using Half = half; }
template <typename T, int N = 2> struct Box { T a[N]; uint b : 3; T operator[](int i) { return a[i]; } T f(); };
template <typename T, int N> T Box<T, N>::f() { PAIR(T, é); return (T)n::E::A; }
template <> struct Box<int> { /* c */ };
template <class T> static const T one = 1;
[[vk::binding(1)]] RWByteAddressBuffer b : register(u0);
[shader("compute"), numthreads(1, 1, 1)] void main() { Box<float> x; switch (1) { case 0: b.Store<float>(0, x[0] + one<int>); } }
"#;

fn type_out(text: &str) {
    let mut editor = Editor::with_flags("", "");
    for (offset, letter) in text.char_indices() {
        editor.edit(MAIN, offset..offset, &format!("{letter}$0"));
        for method in ["completion", "hover", "signatureHelp", "documentSymbol", "semanticTokens/full", "diagnostic"] {
            let response = editor.request(&format!("textDocument/{method}"), editor.at_cursor(json!({})));
            let has_failed = response.get("result").is_none()
                || method == "diagnostic" && response.to_string().contains("internal error");
            assert!(!has_failed, "{method} after {:?}: {response}", &text[..offset + letter.len_utf8()]);
        }
        assert!(editor.take_unread().iter().all(|message| message["method"] == "textDocument/publishDiagnostics"));
    }
    assert_eq!(editor.problems(MAIN), [""; 0]);
}

#[test]
fn typing_each_example_leaves_no_request_unanswered() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples");
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let shaders: Vec<_> = paths.filter(|path| path.extension().is_some_and(|own| own == "hlsl")).collect();
    assert!(shaders.len() >= 3);
    shaders.iter().for_each(|path| type_out(&std::fs::read_to_string(path).unwrap().replace("\r\n", "\n")));
}

#[test]
fn typing_the_rarer_parts_of_the_language_does_not_either() {
    type_out(LANGUAGE_TOUR);
}
