//! From each request to the feature that answers it, and the two that search the workspace.

use std::path::Path;
use std::sync::Arc;

use hlslc_base::HashSet;
use serde_json::{Value, json};

use super::Server;
use super::lifecycle::Phase;
use crate::features::navigation::{self, Search};
use crate::features::{View, completion, diagnostics, highlighting, hover, outline, signature_help};
use crate::protocol::{Answer, Failure};

const MAX_WORKSPACE_SYMBOLS: usize = 500;
const TRIGGERED_BY_CHARACTER: u8 = 2;

fn invalid(what: &str) -> Failure {
    Failure::new(Failure::INVALID_PARAMETERS, format!("the request has no valid {what}"))
}

fn offset(view: &View, parameters: &Value) -> Result<usize, Failure> {
    view.text.offset(&parameters["position"], view.client.encoding).ok_or_else(|| invalid("position"))
}

impl Server<'_> {
    pub(super) fn answer(&mut self, method: &str, parameters: &Value, id: &Value) -> Answer {
        match (self.phase, method) {
            (Phase::New, "initialize") => return Ok(self.initialize(parameters)),
            (Phase::New, _) => {
                return Err(Failure::new(Failure::NOT_INITIALIZED, "the first request must be 'initialize'"));
            }
            (Phase::ShutDown, _) | (_, "initialize") => {
                return Err(Failure::new(Failure::INVALID_REQUEST, format!("it is too late for '{method}'")));
            }
            (_, "shutdown") => {
                self.phase = Phase::ShutDown;
                return Ok(Value::Null);
            }
            _ if self.inbox.is_cancelled(id) => return Err(Failure::cancelled()),
            _ => {}
        }
        let at = |feature: fn(&View, usize) -> Option<Value>| {
            move |view: &View| Ok(feature(view, offset(view, parameters)?).into())
        };
        match method {
            "workspace/symbol" => self.workspace_symbols(parameters["query"].as_str().unwrap_or(""), id),
            "textDocument/hover" => {
                let last_sound =
                    self.find(&parameters["textDocument"]).and_then(|path| self.documents[&path].last_sound.clone());
                self.in_document(parameters, |view| {
                    Ok(hover::hover(view, offset(view, parameters)?, last_sound.as_deref()).into())
                })
            }
            "textDocument/definition" => {
                self.in_document(parameters, at(|view, offset| navigation::definition(view, offset, true)))
            }
            "textDocument/declaration" => {
                self.in_document(parameters, at(|view, offset| navigation::definition(view, offset, false)))
            }
            "textDocument/documentHighlight" => self.in_document(parameters, at(navigation::highlights)),
            "textDocument/signatureHelp" => self.in_document(parameters, at(signature_help::signature_help)),
            "textDocument/completion" => self.in_document(parameters, |view| {
                let is_triggered = parameters["context"]["triggerKind"] == TRIGGERED_BY_CHARACTER;
                Ok(completion::completion(view, offset(view, parameters)?, is_triggered))
            }),
            "textDocument/documentSymbol" => self.in_document(parameters, |view| Ok(outline::document_symbols(view))),
            "textDocument/semanticTokens/full" => {
                self.in_document(parameters, |view| Ok(highlighting::semantic_tokens(view)))
            }
            "textDocument/codeAction" => self.in_document(parameters, |view| {
                let range =
                    view.text.offsets(&parameters["range"], view.client.encoding).ok_or_else(|| invalid("range"))?;
                Ok(diagnostics::code_actions(view, range))
            }),
            // Not announced, since an editor would then show each diagnostic twice. It serves tools that want them all.
            "textDocument/diagnostic" => self.in_document(parameters, |view| {
                Ok(json!({ "kind": "full", "items": diagnostics::diagnostics(view, view.analysis.builds()) }))
            }),
            "textDocument/prepareRename" => {
                self.in_document(parameters, |view| navigation::prepare_rename(view, offset(view, parameters)?))
            }
            "textDocument/references" => {
                let (search, with_declarations) =
                    (self.search(parameters, id)?, parameters["context"]["includeDeclaration"] == true);
                self.in_document(parameters, |view| {
                    Ok(search.map(|search| search.references(view, with_declarations)).into())
                })
            }
            "textDocument/rename" => {
                let new_name = parameters["newName"].as_str().ok_or_else(|| invalid("newName"))?;
                let search = self
                    .search(parameters, id)?
                    .ok_or_else(|| Failure::new(Failure::REFUSED, "there is nothing to rename here"))?;
                self.in_document(parameters, |view| search.rename(view, new_name))
            }
            _ => Err(Failure::new(Failure::UNKNOWN_METHOD, format!("'{method}' is not supported"))),
        }
    }

    fn in_document<T>(
        &mut self,
        parameters: &Value,
        feature: impl FnOnce(&View) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let path = self
            .find(&parameters["textDocument"])
            .ok_or_else(|| Failure::new(Failure::INVALID_PARAMETERS, "the document is not open"))?;
        self.with_view(&path, feature)
    }

    /// Each file that has the word is read once, through the first shader that reaches it.
    fn search(&mut self, parameters: &Value, id: &Value) -> Result<Option<Search>, Failure> {
        let (search, mut read) = self.in_document(parameters, |view| {
            Ok((Search::at(view, offset(view, parameters)?), view.analysis.paths().cloned().collect::<HashSet<_>>()))
        })?;
        let Some(mut search) = search else { return Ok(None) };
        for path in if search.is_local { Default::default() } else { self.workspace.shaders() } {
            if self.inbox.is_cancelled(id) {
                return Err(Failure::cancelled());
            }
            if !read.contains(&*path) && self.workspace.files.text(&path).contains(&search.identity.name) {
                let analysis = self.workspace.analyze(&path);
                search.add(&analysis);
                read.extend(analysis.paths().cloned());
            }
        }
        Ok(Some(search))
    }

    /// Each file's symbols are kept until it changes, so only the first search is slow.
    fn workspace_symbols(&mut self, query: &str, id: &Value) -> Answer {
        let shaders = self.workspace.shaders();
        let files = self.workspace.files.clone();
        self.outlines.retain(|path, (stamp, _)| shaders.contains(&**path) && *stamp == files.stamp(path));
        for path in &shaders {
            if self.inbox.is_cancelled(id) {
                return Err(Failure::cancelled());
            }
            if !self.outlines.contains_key(&**path) {
                let analysis = self.workspace.analyze(path);
                for read in analysis.paths().cloned().chain([Arc::<Path>::from(&**path)]) {
                    let outline = || (files.stamp(&read), outline::listed(&analysis, &read, self.client.encoding));
                    self.outlines.entry(read.clone()).or_insert_with(outline);
                }
            }
        }
        let query = query.to_lowercase();
        let symbols = shaders.iter().flat_map(|path| self.outlines[&**path].1.iter().map(move |symbol| (path, symbol)));
        let mut found: Vec<_> =
            symbols.filter_map(|(path, symbol)| Some((symbol.distance(&query)?, path, symbol))).collect();
        found.sort_by_key(|each| each.0);
        Ok(found
            .iter()
            .take(MAX_WORKSPACE_SYMBOLS)
            .map(|(_, path, symbol)| symbol.information(&self.uri_of(path)))
            .collect())
    }
}
