//! What has arrived and waits its turn.

use std::collections::VecDeque;
use std::io::{self, BufReader, Read};
use std::sync::mpsc::{Receiver, Sender};

use serde_json::Value;

use crate::protocol::read_message;

pub(super) enum Event {
    Message(Value),
    NotJson(String),
    /// Some analysis has its final code now.
    Built,
    Closed(io::Result<()>),
}

pub(super) struct Inbox {
    events: Receiver<Event>,
    waiting: VecDeque<Event>,
}

pub(super) fn read_all(input: impl Read, events: &Sender<Event>) {
    let mut input = BufReader::new(input);
    let outcome = loop {
        let event = match read_message(&mut input) {
            Ok(Some(Ok(message))) => Event::Message(message),
            Ok(Some(Err(error))) => Event::NotJson(format!("the message is not JSON: {error}")),
            ended => break ended.map(drop),
        };
        if events.send(event).is_err() {
            return;
        }
    };
    _ = events.send(Event::Closed(outcome));
}

impl Inbox {
    pub(super) fn new(events: Receiver<Event>) -> Self {
        Self { events, waiting: VecDeque::new() }
    }

    pub(super) fn next(&mut self, waits: bool) -> Option<Event> {
        self.waiting.pop_front().or_else(|| if waits { self.events.recv().ok() } else { self.events.try_recv().ok() })
    }

    /// Looks ahead for a notice that the editor no longer wants this request's answer.
    pub(super) fn is_cancelled(&mut self, id: &Value) -> bool {
        self.waiting.extend(self.events.try_iter());
        let cancels = |message: &Value| message["method"] == "$/cancelRequest" && message["params"]["id"] == *id;
        self.waiting.iter().any(|event| matches!(event, Event::Message(message) if cancels(message)))
    }
}
