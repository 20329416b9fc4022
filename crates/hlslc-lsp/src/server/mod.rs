//! The session: one thread reads messages, one answers them, and one makes final code.
//!
//! Messages are answered in order. Diagnostics wait until there are none, so a burst of edits costs one analysis.

mod documents;
mod inbox;
mod lifecycle;
mod requests;

use std::collections::BTreeMap;
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Weak};
use std::thread;
use std::time::{Duration, Instant};

use hlslc_base::HashMap;
use serde_json::{Value, json};

use self::documents::Document;
use self::inbox::{Event, Inbox};
use self::lifecycle::Phase;
use crate::analysis::Analysis;
use crate::contained;
use crate::features::Client;
use crate::features::outline::Listed;
use crate::protocol::{Answer, Failure, write_message};
use crate::workspace::{Stamp, Workspace};

/// How long an analysis must stay the latest before its final code is made unasked.
const BUILD_DELAY: Duration = Duration::from_millis(150);

const ERROR_MESSAGE: u8 = 1;

struct Server<'a> {
    output: &'a mut dyn Write,
    inbox: Inbox,
    builder: Sender<(Instant, Weak<Analysis>)>,
    phase: Phase,
    client: Client,
    workspace: Workspace,
    /// By real path.
    documents: BTreeMap<Arc<Path>, Document>,
    /// The document that was edited last, whose diagnostics go first.
    latest: Option<Arc<Path>>,
    outlines: HashMap<Arc<Path>, (Option<Stamp>, Vec<Listed>)>,
}

/// Serves one editor until it says `exit` or closes the input. The result is whether it asked for `shutdown` first.
pub fn serve(input: impl Read + Send + 'static, mut output: impl Write + Send) -> io::Result<bool> {
    let ((events, inbox), (builder, jobs)) = (mpsc::channel(), mpsc::channel());
    let with_stack = || thread::Builder::new().stack_size(hlslc::STACK_SIZE);
    let built = events.clone();
    thread::Builder::new().spawn(move || inbox::read_all(input, &events))?;
    with_stack().spawn(move || build_all(&jobs, &built))?;
    thread::scope(|scope| {
        let session = with_stack().spawn_scoped(scope, || {
            let mut server = Server {
                output: &mut output,
                inbox: Inbox::new(inbox),
                builder,
                phase: Phase::New,
                client: Client::default(),
                workspace: Workspace::default(),
                documents: BTreeMap::new(),
                latest: None,
                outlines: HashMap::default(),
            };
            server.run()
        })?;
        session.join().unwrap_or_else(|_| Err(io::Error::other("internal error; this is a bug in hlslc")))
    })
}

/// An analysis that a newer one has replaced by its time is gone, and is skipped.
fn build_all(jobs: &Receiver<(Instant, Weak<Analysis>)>, events: &Sender<Event>) {
    for (due, analysis) in jobs {
        thread::sleep(due.saturating_duration_since(Instant::now()));
        if analysis.upgrade().is_some_and(|analysis| contained(|| _ = analysis.builds()).is_ok()) {
            _ = events.send(Event::Built);
        }
    }
}

impl Server<'_> {
    fn run(&mut self) -> io::Result<bool> {
        loop {
            let unpublished = self.next_unpublished().filter(|_| self.phase == Phase::Running);
            match (self.inbox.next(unpublished.is_none()), unpublished) {
                (Some(Event::Message(message)), _) if message["method"] == "exit" => break,
                (Some(Event::Message(message)), _) => self.handle(&message)?,
                (Some(Event::NotJson(error)), _) => {
                    self.reply(&Value::Null, Err(Failure::new(Failure::NOT_JSON, error)))?
                }
                (Some(Event::Built), _) => {}
                (Some(Event::Closed(outcome)), _) => {
                    outcome?;
                    break;
                }
                (None, Some(path)) => match contained(|| self.fresh_diagnostics(&path)) {
                    Ok(parameters) => self.notify("textDocument/publishDiagnostics", parameters)?,
                    Err(message) => self.workspace.complaints.push(message),
                },
                (None, None) => break,
            }
            for message in std::mem::take(&mut self.workspace.complaints) {
                self.notify(
                    "window/showMessage",
                    json!({ "type": ERROR_MESSAGE, "message": format!("hlslc: {message}") }),
                )?;
            }
        }
        Ok(self.phase == Phase::ShutDown)
    }

    fn handle(&mut self, message: &Value) -> io::Result<()> {
        let parameters = &message["params"];
        match (message["method"].as_str(), message.get("id")) {
            (Some(method), Some(id)) => {
                let answer = contained(|| self.answer(method, parameters, id));
                self.reply(id, answer.unwrap_or_else(|message| Err(Failure::new(Failure::INTERNAL, message))))
            }
            (Some(_), None) if self.phase != Phase::Running => Ok(()),
            (Some("initialized"), None) => self.watch_files(),
            (Some(method), None) => {
                let outcome = contained(|| self.take_notice(method, parameters));
                self.workspace.complaints.extend(outcome.err());
                Ok(())
            }
            // The answer to our one request.
            (None, Some(_)) if message.get("result").or(message.get("error")).is_some() => Ok(()),
            (None, id) => self.reply(
                id.unwrap_or(&Value::Null),
                Err(Failure::new(Failure::INVALID_REQUEST, "the message has no method")),
            ),
        }
    }

    fn reply(&mut self, id: &Value, answer: Answer) -> io::Result<()> {
        let mut message = json!({ "jsonrpc": "2.0", "id": id });
        match answer {
            Ok(result) => message["result"] = result,
            Err(Failure { code, message: text }) => message["error"] = json!({ "code": code, "message": text }),
        }
        write_message(self.output, &message)
    }

    fn notify(&mut self, method: &str, parameters: Value) -> io::Result<()> {
        let mut message = json!({ "jsonrpc": "2.0", "method": method });
        message["params"] = parameters;
        write_message(self.output, &message)
    }
}
