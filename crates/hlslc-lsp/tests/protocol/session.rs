//! The life of a session, synchronisation, positions and cancellation.

use serde_json::{Value, json};

use crate::editor::{Editor, MAIN};

#[test]
fn a_session_starts_and_ends_in_order() {
    let mut editor = Editor::launch(&[]);
    assert_eq!(editor.request("workspace/symbol", json!({}))["error"]["code"], -32002);
    assert_eq!(editor.ask("initialize", json!({}))["capabilities"]["textDocumentSync"]["change"], 2);
    assert_eq!(editor.request("textDocument/unheardOf", json!({}))["error"]["code"], -32601);
    assert_eq!(editor.ask("shutdown", Value::Null), Value::Null);
    assert_eq!(editor.request("workspace/symbol", json!({}))["error"]["code"], -32600);
    editor.tell("exit", Value::Null);
    assert!(editor.server.take().unwrap().join().unwrap().unwrap());
}

#[test]
fn an_exit_without_a_shutdown_is_a_failure() {
    let mut editor = Editor::with_files(&[]);
    editor.tell("exit", Value::Null);
    assert!(!editor.server.take().unwrap().join().unwrap().unwrap());
}

#[test]
fn bad_messages_are_refused_and_the_session_goes_on() {
    let mut editor = Editor::with_flags("", "float $0x;");
    editor.send_bytes(b"Content-Length: 3\r\nContent-Type: text/plain\r\n\r\n{{{");
    assert_eq!(editor.wait_for(|message| message.get("error").is_some())["error"]["code"], -32700);
    assert_eq!(editor.request("textDocument/hover", editor.document(MAIN))["error"]["code"], -32602);
    assert_eq!(editor.request("textDocument/documentSymbol", editor.document("closed.hlsl"))["error"]["code"], -32602);
    let far = editor.at_cursor(json!({ "position": { "line": u64::MAX, "character": u64::MAX } }));
    assert_eq!(editor.ask("textDocument/hover", far), Value::Null);
    assert!(editor.hover().contains("float x"));

    editor.send_bytes(b"Content-Length: many\r\n\r\n");
    assert!(editor.server.take().unwrap().join().unwrap().unwrap_err().to_string().contains("Content-Length"));
}

#[test]
fn columns_count_in_the_encoding_that_was_agreed() {
    for (offered, chosen, column) in
        [(json!(["utf-8", "utf-16"]), "utf-8", 27), (json!(["utf-32"]), "utf-32", 23), (Value::Null, "utf-16", 24)]
    {
        let mut editor = Editor::start(&[], json!({ "general": { "positionEncodings": offered } }), Value::Null);
        assert_eq!(editor.capabilities["positionEncoding"], chosen);
        editor.open(MAIN, "\r\r\n/*é😀*/ static int a =  b;");
        let range =
            json!({ "start": { "line": 2, "character": column }, "end": { "line": 2, "character": column + 1 } });
        assert_eq!(editor.diagnostics(MAIN)[0]["range"], range);

        let mut change = editor.document(MAIN);
        change["contentChanges"] = json!([{ "range": range, "text": "1" }]);
        editor.tell("textDocument/didChange", change);
        assert_eq!(editor.diagnostics(MAIN), json!([]));
    }
}

#[test]
fn changes_apply_in_order_and_may_be_whole() {
    let mut editor = Editor::with_flags("", "junk");
    let start = json!({ "line": 0, "character": 0 });
    let mut change = editor.document(MAIN);
    change["contentChanges"] =
        json!([{ "text": "b;" }, { "range": { "start": start, "end": start }, "text": "float a" }]);
    editor.tell("textDocument/didChange", change);
    assert_eq!(editor.ask("textDocument/documentSymbol", editor.document(MAIN))[0]["name"], "ab");
}

#[test]
fn a_request_that_waits_can_be_cancelled() {
    let mut editor = Editor::with_flags("", &format!("{}float $0x;", "static const int a = 1;\n".repeat(900)));
    let hover = |id| json!({ "id": id, "method": "textDocument/hover", "params": editor.at_cursor(json!({})) });
    // The first keeps the server busy while the others arrive.
    let mut bytes = Vec::new();
    for message in
        [hover("kept"), hover("dropped"), json!({ "method": "$/cancelRequest", "params": { "id": "dropped" } })]
    {
        hlslc_lsp::write_message(&mut bytes, &message).unwrap();
    }
    editor.send_bytes(&bytes);
    assert!(editor.wait_for(|message| message["id"] == "kept")["result"].is_object());
    assert_eq!(editor.wait_for(|message| message["id"] == "dropped")["error"]["code"], -32800);
}

#[test]
fn a_buffer_that_is_no_file_is_checked() {
    let mut editor = Editor::with_files(&[]);
    editor.tell(
        "textDocument/didOpen",
        json!({ "textDocument": { "uri": "untitled:1", "version": 1, "text": "flaot x;" } }),
    );
    let published = editor.wait_for(|message| message["params"]["uri"] == "untitled:1");
    assert!(
        published["params"]["diagnostics"][0]["message"].as_str().unwrap().starts_with("unknown type name 'flaot'")
    );
}
