//! Finding, decoding, entering and leaving files.

use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use hlslc_base::{HashMap, IndexVec, Span, Symbol, define_index};

use super::{Preprocessor, Source};
use crate::FileText;
use crate::lexer::Lexer;
use crate::token::{Kind, Token};

const MAX_INCLUDE_DEPTH: usize = 200;
/// Files that include each other twice reach any number without going deep.
const MAX_INCLUSIONS: u32 = 1 << 18;

define_index! { pub(super) struct HeaderId; }

/// Every file that was read, so that none is read twice.
#[derive(Default)]
pub(super) struct Headers {
    all: IndexVec<HeaderId, Header>,
    /// By normalised path, with `None` where there is no file.
    by_path: HashMap<PathBuf, Option<HeaderId>>,
    /// For each path that has no file, those that do in another letter case.
    spellings: HashMap<PathBuf, Vec<PathBuf>>,
    inclusions: u32,
}

struct Header {
    name: Arc<str>,
    file: Arc<FileText>,
    once: bool,
    /// The macro whose definition leaves nothing of the file.
    guard: Option<Symbol>,
}

pub(super) struct OpenFile {
    pub(super) lexer: Lexer,
    header: Option<HeaderId>,
    /// How many conditionals were open when the file was entered.
    pub(super) outer_conditionals: usize,
    /// How many tokens and directives have been read from it.
    pub(super) items: u32,
    pub(super) guard: Guard,
}

/// How far a file looks like one that is wrapped in `#ifndef name`.
#[derive(Clone, Copy)]
pub(super) enum Guard {
    None,
    Open(Symbol),
    Closed { name: Symbol, items: u32 },
}

impl OpenFile {
    pub(super) fn empty() -> Self {
        Self { lexer: Lexer::new(Arc::default(), 0), header: None, outer_conditionals: 0, items: 0, guard: Guard::None }
    }
}

impl Preprocessor<'_> {
    pub(super) fn open_main_file(&mut self, source: Source<'_>) {
        let header = self.add_header(source.name, source.file.clone());
        self.headers.by_path.insert(normalize(Path::new(source.name)), Some(header));
        self.enter(header, Span::NONE);
        self.includers.clear();
    }

    /// Reads `text` before the rest of the current file.
    pub(super) fn enter_text(&mut self, name: &str, text: String) {
        let header = self.add_header(name, Arc::new(FileText::new(text.into_bytes())));
        self.enter(header, Span::NONE);
    }

    pub(super) fn include(&mut self, directive: Span) {
        let written = self.file.lexer.header_name();
        let rest = self.rest_of_line();
        let named = written.or_else(|| {
            let tokens = self.expand_all(&rest);
            self.header_name_in(&tokens).map(|(name, quoted)| (name, quoted, directive))
        });
        let Some((name, quoted, span)) = named else {
            return self.error(directive, "expected \"file\" or <file> after #include");
        };
        let Some(id) = self.find_header(&name, quoted, span) else {
            return self.missing_include(span, &name);
        };
        self.record(|this| this.record_include(span, &name, Some(this.headers.all[id].name.clone())));
        let header = &self.headers.all[id];
        if header.once || header.guard.is_some_and(|guard| self.macros.get(guard).is_some()) {
            return;
        }
        self.headers.inclusions += 1;
        if self.includers.len() >= MAX_INCLUDE_DEPTH {
            self.halt(span, format!("#include is nested more than {MAX_INCLUDE_DEPTH} deep"));
        } else if self.headers.inclusions > MAX_INCLUSIONS {
            self.halt(span, format!("more than {MAX_INCLUSIONS} files are included"));
        } else {
            self.enter(id, span);
        }
    }

    /// The file that `tokens` name, and whether in quotation marks.
    pub(super) fn header_name_in(&self, tokens: &[Token]) -> Option<(String, bool)> {
        match tokens {
            [string, ..] if string.kind == Kind::String => {
                Some((string.spelling(&self.names).trim_matches('"').to_owned(), true))
            }
            [Token { kind: Kind::Less, .. }, inner @ .., Token { kind: Kind::Greater, .. }] => {
                Some((self.spell(inner), false))
            }
            _ => None,
        }
    }

    /// A quoted name is looked for beside the file that includes it and beside that file's includers, and then in the
    /// include folders. For a name in angle brackets, the include folders come first.
    pub(super) fn find_header(&mut self, name: &str, quoted: bool, span: Span) -> Option<HeaderId> {
        let includer = self.file.header.map_or("", |id| &self.headers.all[id].name);
        if let Some((name, file)) = self.file_system.find(name, quoted, includer) {
            return Some(self.add_included(Path::new(&name), file));
        }
        let name = name.replace('\\', "/");
        let open = std::iter::once(&self.file).chain(self.includers.iter().rev());
        let includers: Vec<_> = open.filter_map(|file| Some(self.headers.all[file.header?].name.clone())).collect();
        let mut folders: Vec<&Path> = includers.iter().filter_map(|file| Path::new(&**file).parent()).collect();
        let position = if quoted { folders.len() } else { 0 };
        folders.splice(position..position, self.options.include_dirs.iter().map(PathBuf::as_path));
        folders.push(Path::new(""));
        let exact = folders.iter().find_map(|folder| self.load(&folder.join(&name), span));
        exact.or_else(|| {
            folders.iter().find_map(|folder| self.load_in_other_case(&normalize(&folder.join(&name)), span))
        })
    }

    #[cold]
    fn load_in_other_case(&mut self, path: &Path, span: Span) -> Option<HeaderId> {
        let spellings =
            self.headers.spellings.entry(path.into()).or_insert_with(|| self.file_system.other_spellings(path));
        let (first, second) = (spellings.first()?.clone(), spellings.get(1).cloned());
        if let Some(second) = second {
            let message = format!(
                "this could be '{}' or '{}', which differ only in letter case",
                first.display(),
                second.display()
            );
            self.halt(span, message);
        } else {
            let message = format!("the file is spelled '{}', in another letter case", first.display());
            self.diagnostics.warning("nonportable-include-path", span, message);
        }
        self.load(&first, span)
    }

    fn load(&mut self, path: &Path, span: Span) -> Option<HeaderId> {
        let normal = normalize(path);
        if let Some(&known) = self.headers.by_path.get(&normal) {
            return known;
        }
        let is_absent = |kind| matches!(kind, ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::IsADirectory);
        let read = match self.file_system.open(&normal) {
            // Behind a symbolic link, `..` leads somewhere else.
            Err(error) if is_absent(error.kind()) && normal != path => {
                self.file_system.open(path).map(|file| (path, file))
            }
            read => read.map(|file| (normal.as_path(), file)),
        };
        let found = match read {
            Ok((path, file)) => Some(self.add_included(path, file)),
            Err(error) if is_absent(error.kind()) => None,
            Err(error) => {
                self.halt(span, format!("cannot read '{}': {error}", path.display()));
                None
            }
        };
        self.headers.by_path.insert(normal, found);
        found
    }

    fn add_included(&mut self, path: &Path, file: Arc<FileText>) -> HeaderId {
        let name = path.to_string_lossy();
        // Where letter case does not tell files apart, `#pragma once` must not either.
        let same =
            self.headers.all.iter().find(|(_, old)| old.name.eq_ignore_ascii_case(&name) && old.file.text == file.text);
        same.map(|(same, _)| same).unwrap_or_else(|| {
            self.facts.included_files.push(path.to_owned());
            self.add_header(&name, file)
        })
    }

    fn add_header(&mut self, name: &str, file: Arc<FileText>) -> HeaderId {
        self.headers.all.push(Header { name: name.into(), file, once: false, guard: None })
    }

    fn enter(&mut self, id: HeaderId, included_at: Span) {
        let Header { name, file: contents, .. } = &self.headers.all[id];
        if !is_text(&contents.text) {
            return self.halt(included_at, format!("'{name}' is not a text file"));
        }
        let Some(file) = self.sources.add_file(name.clone(), contents.text.clone(), included_at) else {
            return self.halt(included_at, "the source is larger than 1 GiB");
        };
        let lexer = contents.lexer(self.sources.file(file).start);
        let outer_conditionals = self.conditionals.len();
        let file = OpenFile { lexer, header: Some(id), outer_conditionals, items: 0, guard: Guard::None };
        self.includers.push(std::mem::replace(&mut self.file, file));
    }

    /// Goes back to the file that included this one. `false` if there is none.
    #[inline(never)]
    pub(super) fn close_file(&mut self) -> bool {
        if let Some(comment) = self.file.lexer.unclosed_comment.take() {
            self.halt(comment, "this comment is never closed");
        }
        while self.conditionals.len() > self.file.outer_conditionals
            && let Some(conditional) = self.conditionals.pop()
        {
            self.error(conditional.span, "this conditional has no #endif");
        }
        if let (Some(id), Guard::Closed { name, items }) = (self.file.header, self.file.guard)
            && items == self.file.items
        {
            self.headers.all[id].guard = Some(name);
        }
        self.includers.pop().map(|includer| self.file = includer).is_some()
    }

    pub(super) fn include_once(&mut self) {
        if let Some(id) = self.file.header {
            self.headers.all[id].once = true;
        }
    }
}

/// A stray control character is let pass, but not the many of a compiled shader or an image.
fn is_text(text: &str) -> bool {
    text.bytes().take(256).filter(|byte| matches!(byte, 1..=8 | 0x0e..=0x19)).count() < 4
}

/// Without `.`, and without `..` after a folder's name.
fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => _ = normal.pop(),
            _ => normal.push(component),
        }
    }
    normal
}
