//! Measures `hlslc lsp` as an editor meets it: the wait for diagnostics after each keystroke, and memory over a session.

use std::io::BufReader;
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use hlslc_lsp::{read_message, write_message};
use serde_json::{Value, json};

use crate::Job;

const EDITS: usize = 1000;
const EDITS_BETWEEN_SAMPLES: usize = 100;
const ERROR: u8 = 1;

struct Session {
    server: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    uri: String,
    /// The last, which starts empty.
    line: usize,
    version: usize,
}

/// Types new functions on a last line of the shader, each in place of the one before. The file stays as it is.
pub(crate) fn measure(hlslc: &Path, job: &Job) -> Result<()> {
    let started = Instant::now();
    let mut session = Session::open(hlslc, job)?;
    let errors = session.fresh_errors()?;
    ensure!(errors.is_empty(), "{} has errors: {}", job.file.display(), errors.join("; "));
    println!("{job}\n  first diagnostics, from the server's start: {:.1?}", started.elapsed());

    let (mut waits, mut builds, mut memory, mut typed) = (Vec::new(), Vec::new(), Vec::new(), 0);
    while waits.len() < EDITS {
        // New names each time, which a server that kept old ones would pay for.
        let function = format!("float typed{0}(float3 v{0}) {{ return dot(v{0}, v{0}.zyx) * {0}; }}", builds.len());
        for (column, letter) in function.char_indices() {
            let started = Instant::now();
            session.replace(column, typed, letter)?;
            let errors = session.fresh_errors()?;
            waits.push(started.elapsed());
            typed = column + 1;
            ensure!(errors.is_empty() == (typed == function.len()), "'{}' gave {errors:?}", &function[..typed]);
            if waits.len() % EDITS_BETWEEN_SAMPLES == 0 {
                memory.push(session.resident_mebibytes().map_or("?".into(), |size| format!("{size:.1}")));
            }
        }
        // As when typing pauses, the final code is made.
        let started = Instant::now();
        session.ask("textDocument/diagnostic", json!({ "textDocument": { "uri": session.uri } }))?;
        builds.push(started.elapsed());
    }
    println!("  diagnostics after each of {} edits: {}", waits.len(), spread(&mut waits));
    println!("  those of the final code, in {} pauses: {}", builds.len(), spread(&mut builds));
    println!("  resident MiB after each {EDITS_BETWEEN_SAMPLES} edits: {}", memory.join(" "));
    session.close()
}

fn spread(times: &mut [Duration]) -> String {
    times.sort();
    let at = |percent: usize| times[(times.len() - 1) * percent / 100];
    format!("median {:.1?}, 99th percentile {:.1?}, worst {:.1?}", at(50), at(99), at(100))
}

fn uri_of(path: &Path) -> Result<String> {
    let path = std::path::absolute(path)?.to_string_lossy().replace('\\', "/").replace('%', "%25");
    Ok(format!("file:///{}", path.trim_start_matches('/')))
}

impl Session {
    /// The current folder is the workspace.
    fn open(hlslc: &Path, job: &Job) -> Result<Self> {
        let source = std::fs::read(&job.file).with_context(|| format!("cannot read {}", job.file.display()))?;
        let text = String::from_utf8_lossy(&source).trim_start_matches('\u{feff}').to_owned() + "\n";
        let server = Command::new(hlslc).arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut server = server.with_context(|| format!("cannot start {}", hlslc.display()))?;
        let (input, output) = server.stdin.take().zip(server.stdout.take()).context("both ends are pipes")?;
        let (uri, line) = (uri_of(&job.file)?, text.lines().count());
        let mut session = Self { server, input, output: BufReader::new(output), uri, line, version: 0 };
        let (root, settings) = (uri_of(Path::new("."))?, json!({ "flags": job.flags }));
        session.ask("initialize", json!({ "rootUri": root, "capabilities": {}, "initializationOptions": settings }))?;
        session.tell("initialized", json!({}))?;
        let document = json!({ "uri": session.uri, "languageId": "hlsl", "version": 0, "text": text });
        session.tell("textDocument/didOpen", json!({ "textDocument": document }))?;
        Ok(session)
    }

    fn close(mut self) -> Result<()> {
        self.ask("shutdown", Value::Null)?;
        self.tell("exit", Value::Null)?;
        ensure!(self.server.wait()?.success(), "the server failed");
        Ok(())
    }

    fn replace(&mut self, start: usize, end: usize, letter: char) -> Result<()> {
        self.version += 1;
        let position = |column: usize| json!({ "line": self.line, "character": column });
        let change = json!({ "range": { "start": position(start), "end": position(end) }, "text": letter });
        let document = json!({ "uri": self.uri, "version": self.version });
        self.tell("textDocument/didChange", json!({ "textDocument": document, "contentChanges": [change] }))
    }

    /// Waits for the diagnostics of the latest version.
    fn fresh_errors(&mut self) -> Result<Vec<String>> {
        let version = self.version;
        let published = self.wait_for(|message| message["params"]["version"] == version)?;
        let all = published["params"]["diagnostics"].as_array().into_iter().flatten();
        Ok(all.filter(|each| each["severity"] == ERROR).map(|each| each["message"].to_string()).collect())
    }

    /// Only Linux tells.
    fn resident_mebibytes(&self) -> Option<f64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.server.id())).ok()?;
        let kibibytes: f64 = status.split_once("VmRSS:")?.1.split_whitespace().next()?.parse().ok()?;
        Some(kibibytes / 1024.0)
    }

    fn tell(&mut self, method: &str, parameters: Value) -> Result<()> {
        Ok(write_message(&mut self.input, &json!({ "jsonrpc": "2.0", "method": method, "params": parameters }))?)
    }

    fn ask(&mut self, method: &str, parameters: Value) -> Result<()> {
        let request = json!({ "jsonrpc": "2.0", "id": method, "method": method, "params": parameters });
        write_message(&mut self.input, &request)?;
        let response = self.wait_for(|message| message["id"] == method)?;
        ensure!(response["error"].is_null(), "{response}");
        Ok(())
    }

    fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Result<Value> {
        loop {
            let message = read_message(&mut self.output)?.context("the server has ended")??;
            ensure!(message["method"] != "window/showMessage", "{}", message["params"]["message"]);
            if is_wanted(&message) {
                return Ok(message);
            }
        }
    }
}
