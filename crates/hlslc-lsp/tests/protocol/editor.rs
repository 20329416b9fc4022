//! A small client. In a text, `$0` marks the cursor.

use std::collections::{BTreeMap, VecDeque};
use std::io::{BufReader, PipeWriter, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use hlslc_lsp::{read_message, serve, write_message};
use serde_json::{Value, json};

/// Only so that a server which hangs fails the test.
const PATIENCE: Duration = Duration::from_secs(120);
pub(crate) const MAIN: &str = "main.hlsl";

pub(crate) struct Editor {
    pub(crate) folder: PathBuf,
    pub(crate) capabilities: Value,
    pub(crate) server: Option<JoinHandle<std::io::Result<bool>>>,
    input: PipeWriter,
    output: Receiver<Value>,
    /// Those that came while something else was awaited.
    unread: VecDeque<Value>,
    texts: BTreeMap<String, String>,
    /// The document and the position of the last `$0`.
    cursor: Value,
    /// Of requests and versions alike.
    count: u32,
}

pub(crate) fn position_of(text: &str, offset: usize) -> Value {
    let line = text[..offset].rsplit('\n').next().unwrap();
    json!({ "line": text[..offset].matches('\n').count(), "character": line.encode_utf16().count() })
}

pub(crate) fn strings<'a>(list: &'a Value, key: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|each| each[key].as_str().unwrap()).collect()
}

impl Editor {
    /// The server has not been initialised.
    pub(crate) fn launch(files: &[(&str, &str)]) -> Self {
        static FOLDERS: AtomicU32 = AtomicU32::new(0);
        let name = format!("lsp {}-{}", std::process::id(), FOLDERS.fetch_add(1, Ordering::Relaxed));
        let ((from_editor, input), (from_server, to_editor)) = (std::io::pipe().unwrap(), std::io::pipe().unwrap());
        let (messages, output) = mpsc::channel();
        thread::spawn(move || {
            let mut from_server = BufReader::new(from_server);
            while let Some(message) = read_message(&mut from_server).unwrap() {
                _ = messages.send(message.unwrap());
            }
        });
        let mut editor = Self {
            folder: PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name),
            capabilities: Value::Null,
            server: Some(thread::spawn(move || serve(from_editor, to_editor))),
            input,
            output,
            unread: VecDeque::new(),
            texts: BTreeMap::new(),
            cursor: Value::Null,
            count: 0,
        };
        std::fs::create_dir_all(&editor.folder).unwrap();
        files.iter().for_each(|(name, text)| editor.write(name, text));
        editor
    }

    pub(crate) fn start(files: &[(&str, &str)], capabilities: Value, settings: Value) -> Self {
        let mut editor = Self::launch(files);
        let parameters =
            json!({ "rootUri": editor.uri(""), "capabilities": capabilities, "initializationOptions": settings });
        editor.capabilities = editor.ask("initialize", parameters)["capabilities"].take();
        editor.tell("initialized", json!({}));
        editor
    }

    /// With these files on the disk, and no settings.
    pub(crate) fn with_files(files: &[(&str, &str)]) -> Self {
        let symbols = json!({ "hierarchicalDocumentSymbolSupport": true });
        Self::start(files, json!({ "textDocument": { "documentSymbol": symbols } }), Value::Null)
    }

    /// With one shader open.
    pub(crate) fn with_flags(flags: &str, text: &str) -> Self {
        let mut editor = Self::start(&[], json!({}), json!({ "flags": flags.split_whitespace().collect::<Vec<_>>() }));
        editor.open(MAIN, text);
        editor
    }

    pub(crate) fn uri(&self, name: &str) -> String {
        let path = self.folder.join(name).to_str().unwrap().replace('\\', "/").replace(' ', "%20");
        format!("file:///{}", path.trim_start_matches('/'))
    }

    pub(crate) fn document(&self, name: &str) -> Value {
        json!({ "textDocument": { "uri": self.uri(name) } })
    }

    pub(crate) fn write(&mut self, name: &str, text: &str) {
        let path = self.folder.join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
        self.texts.insert(name.into(), text.into());
    }

    pub(crate) fn send_bytes(&mut self, bytes: &[u8]) {
        self.input.write_all(bytes).unwrap();
    }

    pub(crate) fn tell(&mut self, method: &str, parameters: Value) {
        write_message(&mut self.input, &json!({ "jsonrpc": "2.0", "method": method, "params": parameters })).unwrap();
    }

    pub(crate) fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        if let Some(index) = self.unread.iter().position(&is_wanted) {
            return self.unread.remove(index).unwrap();
        }
        loop {
            let message = self.output.recv_timeout(PATIENCE).expect("the server should answer");
            if is_wanted(&message) {
                return message;
            }
            self.unread.push_back(message);
        }
    }

    pub(crate) fn take_unread(&mut self) -> Vec<Value> {
        self.unread.drain(..).collect()
    }

    /// The whole response.
    pub(crate) fn request(&mut self, method: &str, parameters: Value) -> Value {
        self.count += 1;
        let id = self.count;
        write_message(&mut self.input, &json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": parameters }))
            .unwrap();
        self.wait_for(|message| message["id"] == id)
    }

    pub(crate) fn ask(&mut self, method: &str, parameters: Value) -> Value {
        let mut response = self.request(method, parameters);
        assert!(response.get("result").is_some(), "{method}: {response}");
        response["result"].take()
    }

    pub(crate) fn at_cursor(&self, more: Value) -> Value {
        let mut parameters = self.cursor.clone();
        parameters.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        parameters
    }

    pub(crate) fn ask_at_cursor(&mut self, method: &str) -> Value {
        self.ask(&format!("textDocument/{method}"), self.cursor.clone())
    }

    pub(crate) fn move_to(&mut self, name: &str, offset: usize) {
        self.cursor =
            json!({ "textDocument": { "uri": self.uri(name) }, "position": position_of(&self.texts[name], offset) });
    }

    /// Puts the cursor where `$0` is in the first match of `context`.
    pub(crate) fn find(&mut self, name: &str, context: &str) {
        let start = self.texts[name].find(&context.replace("$0", "")).expect(context);
        self.move_to(name, start + context.find("$0").unwrap());
    }

    fn hold(&mut self, name: &str, marked: &str) -> String {
        self.texts.insert(name.into(), marked.replace("$0", ""));
        marked.find("$0").into_iter().for_each(|offset| self.move_to(name, offset));
        self.count += 1;
        self.texts[name].clone()
    }

    pub(crate) fn open(&mut self, name: &str, marked: &str) {
        let text = self.hold(name, marked);
        let document = json!({ "uri": self.uri(name), "languageId": "hlsl", "version": self.count, "text": text });
        self.tell("textDocument/didOpen", json!({ "textDocument": document }));
    }

    pub(crate) fn open_from_disk(&mut self, name: &str) {
        self.open(name, &self.texts[name].clone());
    }

    /// Sends only the range that changes. Returns the new version.
    pub(crate) fn edit(&mut self, name: &str, range: std::ops::Range<usize>, new: &str) -> u32 {
        let old = &self.texts[name];
        let replaced = json!({ "start": position_of(old, range.start), "end": position_of(old, range.end) });
        self.hold(name, &[&old[..range.start], new, &old[range.end..]].concat());
        let (document, change) = (
            json!({ "uri": self.uri(name), "version": self.count }),
            json!({ "range": replaced, "text": new.replace("$0", "") }),
        );
        self.tell("textDocument/didChange", json!({ "textDocument": document, "contentChanges": [change] }));
        self.count
    }

    pub(crate) fn replace(&mut self, name: &str, old: &str, new: &str) -> u32 {
        let start = self.texts[name].find(old).expect(old);
        self.edit(name, start..start + old.len(), new)
    }

    /// The next diagnostics that the server sends for the document unasked, of those that are wanted.
    pub(crate) fn published(&mut self, name: &str, is_wanted: impl Fn(&Value) -> bool) -> Value {
        let uri = self.uri(name);
        let is_it = |message: &Value| message["params"]["uri"] == uri && is_wanted(&message["params"]);
        self.wait_for(is_it)["params"]["diagnostics"].take()
    }

    pub(crate) fn diagnostics(&mut self, name: &str) -> Value {
        self.ask("textDocument/diagnostic", self.document(name))["items"].take()
    }

    /// Each as the text that it marks, and its message.
    pub(crate) fn problems(&mut self, name: &str) -> Vec<String> {
        let diagnostics = self.diagnostics(name);
        let line =
            |each: &Value| format!("{}: {}", self.text_in(name, &each["range"]), each["message"].as_str().unwrap());
        diagnostics.as_array().unwrap().iter().map(line).collect()
    }

    pub(crate) fn hover(&mut self) -> String {
        self.ask_at_cursor("hover")["contents"]["value"].as_str().unwrap_or_default().into()
    }

    fn offsets(&self, name: &str, range: &Value) -> std::ops::Range<usize> {
        let text = &self.texts[name];
        let offset = |position: &Value| {
            (0..=text.len()).find(|&at| text.is_char_boundary(at) && position_of(text, at) == *position).unwrap()
        };
        offset(&range["start"])..offset(&range["end"])
    }

    pub(crate) fn text_in(&self, name: &str, range: &Value) -> &str {
        &self.texts[name][self.offsets(name, range)]
    }

    fn name_of(&self, uri: &str) -> &str {
        self.texts.keys().find(|name| self.uri(name) == uri).expect(uri)
    }

    /// As `file:line: text`.
    pub(crate) fn show(&self, location: &Value) -> String {
        let name = self.name_of(location["uri"].as_str().unwrap());
        format!(
            "{name}:{}: {}",
            location["range"]["start"]["line"].as_u64().unwrap() + 1,
            self.text_in(name, &location["range"])
        )
    }

    /// What each file that the edit touches would hold.
    pub(crate) fn applied(&self, edit: &Value) -> Vec<String> {
        let apply = |(uri, edits): (&String, &Value)| {
            let name = self.name_of(uri);
            let mut text = self.texts[name].clone();
            for edit in edits.as_array().unwrap().iter().rev() {
                text.replace_range(self.offsets(name, &edit["range"]), edit["newText"].as_str().unwrap());
            }
            text
        };
        edit["changes"].as_object().unwrap().iter().map(apply).collect()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        _ = std::fs::remove_dir_all(&self.folder);
    }
}
