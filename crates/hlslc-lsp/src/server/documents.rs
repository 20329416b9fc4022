//! The open documents: their edits, their analyses, and when their diagnostics are sent.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use serde_json::{Value, json};

use super::{BUILD_DELAY, Server};
use crate::analysis::{Analysis, Build};
use crate::features::{View, diagnostics};
use crate::protocol::{Text, elements, path_of, uri_of};
use crate::workspace::real_path;

pub(super) struct Document {
    uri: String,
    version: Value,
    text: Text,
    /// `None` when it is out of date.
    analysis: Option<Arc<Analysis>>,
    /// The latest that had no errors.
    pub(super) last_sound: Option<Arc<Analysis>>,
    shown: Shown,
    /// What the editor shows includes a problem of the final code.
    shows_final_problems: bool,
}

/// How much the editor has of the current analysis's diagnostics.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Shown {
    Nothing,
    FrontEnd,
    All,
}

impl Document {
    pub(super) fn outdate(&mut self) {
        (self.analysis, self.shown) = (None, Shown::Nothing);
    }

    fn has_news(&self) -> bool {
        let builds = self.analysis.as_ref().and_then(|analysis| analysis.finished_builds());
        self.shown == Shown::Nothing || self.shown == Shown::FrontEnd && builds.is_some_and(has_problems)
    }
}

fn has_problems(builds: &[Build]) -> bool {
    builds.iter().any(|build| !build.problems.is_empty())
}

pub(super) fn real_path_of(document: &Value) -> Option<Arc<Path>> {
    Some(real_path(&path_of(document["uri"].as_str()?)).into())
}

impl Server<'_> {
    pub(super) fn take_notice(&mut self, method: &str, parameters: &Value) {
        let document = &parameters["textDocument"];
        match method {
            "textDocument/didOpen" => _ = self.open(document),
            "textDocument/didChange" => _ = self.change(document, elements(&parameters["contentChanges"])),
            "textDocument/didClose" => _ = self.close(document),
            "textDocument/didSave" => self.note_disk_changes(std::slice::from_ref(document)),
            "workspace/didChangeWatchedFiles" => self.note_disk_changes(elements(&parameters["changes"])),
            "workspace/didChangeConfiguration" => self.configure(&parameters["settings"]),
            "workspace/didChangeWorkspaceFolders" => self.change_folders(&parameters["event"]),
            _ => {}
        }
    }

    /// The open document that `document` names. Its file may have come or gone since it was opened.
    pub(super) fn find(&self, document: &Value) -> Option<Arc<Path>> {
        self.documents.iter().find(|(_, open)| document["uri"] == *open.uri).map(|(path, _)| path.clone())
    }

    fn open(&mut self, document: &Value) -> Option<()> {
        let (path, uri) = (real_path_of(document)?, document["uri"].as_str()?.into());
        let text = Text::new(document["text"].as_str()?.to_owned());
        let version = document["version"].clone();
        let opened = Document {
            uri,
            version,
            text,
            analysis: None,
            last_sound: None,
            shown: Shown::Nothing,
            shows_final_problems: false,
        };
        self.documents.insert(path.clone(), opened);
        self.workspace.note_change(&path);
        self.note_edit(path);
        Some(())
    }

    fn change(&mut self, document: &Value, changes: &[Value]) -> Option<()> {
        let path = self.find(document)?;
        let open = self.documents.get_mut(&path)?;
        for change in changes {
            let range = open.text.offsets(&change["range"], self.client.encoding);
            if let Some(text) = change["text"].as_str().filter(|_| range.is_some() || change["range"].is_null()) {
                open.text = open.text.with_replacement(range.unwrap_or(0..open.text.content.len()), text);
            }
        }
        open.version = document["version"].clone();
        open.outdate();
        self.note_edit(path);
        Some(())
    }

    fn close(&mut self, document: &Value) -> Option<()> {
        let path = self.find(document)?;
        let closed = self.documents.remove(&path)?;
        self.workspace.files.close_buffer(&path);
        self.outdate_readers(&path);
        // If the editor has gone, the next message that must reach it ends the session.
        self.notify("textDocument/publishDiagnostics", json!({ "uri": closed.uri, "diagnostics": [] })).ok()
    }

    fn note_edit(&mut self, path: Arc<Path>) {
        self.workspace.files.set_buffer(&path, &self.documents[&path].text.content);
        self.outdate_readers(&path);
        self.latest = Some(path);
    }

    fn outdate_readers(&mut self, path: &Path) {
        let reads = |analysis: &Arc<Analysis>| analysis.reads(path) || analysis.missing_includes().next().is_some();
        self.documents
            .values_mut()
            .filter(|open| open.analysis.as_ref().is_some_and(reads))
            .for_each(Document::outdate);
    }

    /// Any file may be a list, a new includer or a header that hides another.
    fn note_disk_changes(&mut self, files: &[Value]) {
        files.iter().filter_map(real_path_of).for_each(|path| self.workspace.note_change(&path));
        self.documents.values_mut().for_each(Document::outdate);
    }

    /// `path` must be open.
    pub(super) fn analysis(&mut self, path: &Arc<Path>) -> Arc<Analysis> {
        let open = self.documents.get_mut(path).expect("the document is open");
        let analysis = open.analysis.get_or_insert_with(|| Arc::new(self.workspace.analyze(path))).clone();
        if analysis.errors() == 0 {
            open.last_sound = Some(analysis.clone());
        }
        analysis
    }

    pub(super) fn uri_of(&self, path: &Path) -> String {
        self.documents.get(path).map_or_else(|| uri_of(&self.workspace.shown_path(path)), |open| open.uri.clone())
    }

    /// `path` must be open.
    pub(super) fn with_view<T>(&mut self, path: &Arc<Path>, work: impl FnOnce(&View) -> T) -> T {
        let analysis = self.analysis(path);
        let text = analysis.file(path).map_or(&self.documents[path].text, |file| file.0);
        work(&View { path, text, analysis: &analysis, client: &self.client, uri_of: &|path| self.uri_of(path) })
    }

    pub(super) fn next_unpublished(&self) -> Option<Arc<Path>> {
        let latest = self.latest.iter().filter_map(|path| self.documents.get_key_value(path));
        latest.chain(&self.documents).find(|(_, open)| open.has_news()).map(|(path, _)| path.clone())
    }

    /// Those of the final code follow later, unless the editor shows some: they would flicker if they went meanwhile.
    pub(super) fn fresh_diagnostics(&mut self, path: &Arc<Path>) -> Value {
        self.documents.get_mut(path).expect("the document is open").shown = Shown::All;
        let analysis = self.analysis(path);
        let open = self.documents.get_mut(path).expect("the document is open");
        let builds = if open.shows_final_problems || analysis.errors() > 0 {
            Some(analysis.builds())
        } else {
            analysis.finished_builds()
        };
        open.shows_final_problems = builds.is_some_and(has_problems);
        if builds.is_none() {
            open.shown = Shown::FrontEnd;
            _ = self.builder.send((Instant::now() + BUILD_DELAY, Arc::downgrade(&analysis)));
        }
        let mut parameters = json!({ "uri": open.uri, "version": open.version });
        parameters["diagnostics"] =
            self.with_view(path, |view| diagnostics::diagnostics(view, builds.unwrap_or_default())).into();
        parameters
    }
}
