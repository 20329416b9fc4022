//! The start of a session, and what changes for all of it.

use std::io;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::Server;
use crate::features::{Client, completion, highlighting};
use crate::protocol::{Encoding, elements, path_of, write_message};
use crate::workspace::{Settings, watched_pattern};

const INCREMENTAL_SYNC: u8 = 2;
const UNNECESSARY_TAG: u8 = 1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Phase {
    New,
    Running,
    ShutDown,
}

fn folders(list: &Value) -> Vec<PathBuf> {
    elements(list).iter().filter_map(|folder| folder["uri"].as_str()).map(path_of).collect()
}

impl Server<'_> {
    pub(super) fn initialize(&mut self, parameters: &Value) -> Value {
        let capabilities = &parameters["capabilities"];
        let known = |offered: &Value| Encoding::NAMES.into_iter().find(|row| offered == row.0);
        let encoding = elements(&capabilities["general"]["positionEncodings"]).iter().find_map(known);
        let (encoding_name, encoding) = encoding.unwrap_or(("utf-16", Encoding::Utf16));
        let tags = &capabilities["textDocument"]["publishDiagnostics"]["tagSupport"]["valueSet"];
        self.client = Client {
            encoding,
            fades_code: elements(tags).contains(&UNNECESSARY_TAG.into()),
            nests_symbols: capabilities["textDocument"]["documentSymbol"]["hierarchicalDocumentSymbolSupport"] == true,
            watches_files: capabilities["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true,
        };
        let mut added = folders(&parameters["workspaceFolders"]);
        added.extend(parameters["rootUri"].as_str().filter(|_| added.is_empty()).map(path_of));
        self.workspace.change_folders(added, &[]);
        self.configure(&parameters["initializationOptions"]);
        self.phase = Phase::Running;
        json!({
            "serverInfo": { "name": "hlslc", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                "positionEncoding": encoding_name,
                "textDocumentSync": { "openClose": true, "change": INCREMENTAL_SYNC, "save": true },
                "hoverProvider": true,
                "definitionProvider": true,
                "declarationProvider": true,
                "referencesProvider": true,
                "documentHighlightProvider": true,
                "renameProvider": { "prepareProvider": true },
                "documentSymbolProvider": true,
                "workspaceSymbolProvider": true,
                "codeActionProvider": { "codeActionKinds": ["quickfix"] },
                "completionProvider": { "triggerCharacters": completion::TRIGGERS },
                "signatureHelpProvider": { "triggerCharacters": ["(", ","] },
                "semanticTokensProvider": { "legend": highlighting::legend(), "full": true },
                "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
            },
        })
    }

    pub(super) fn watch_files(&mut self) -> io::Result<()> {
        if !self.client.watches_files {
            return Ok(());
        }
        let options = json!({ "watchers": [{ "globPattern": watched_pattern() }] });
        let registration =
            json!({ "id": "files", "method": "workspace/didChangeWatchedFiles", "registerOptions": options });
        let request = json!({ "jsonrpc": "2.0", "id": "watch", "method": "client/registerCapability", "params": { "registrations": [registration] } });
        write_message(self.output, &request)
    }

    pub(super) fn configure(&mut self, given: &Value) {
        match Settings::read(given) {
            Some(Ok(settings)) => self.workspace.configure(settings),
            Some(Err(complaint)) => return self.workspace.complaints.push(complaint),
            None => return,
        }
        self.outdate_all();
    }

    pub(super) fn change_folders(&mut self, event: &Value) {
        self.workspace.change_folders(folders(&event["added"]), &folders(&event["removed"]));
        self.outdate_all();
    }

    fn outdate_all(&mut self) {
        self.outlines.clear();
        self.documents.values_mut().for_each(|document| document.outdate());
    }
}
