//! The compiler's only way to reach files.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use hlslc_base::HashMap;

use crate::lexer::{Lexer, Recording};

/// Supplies included files.
pub trait FileSystem {
    /// [`io::ErrorKind::NotFound`] lets the search go on to the next include folder.
    fn open(&self, path: &Path) -> io::Result<Arc<FileText>>;

    /// The name and the contents of a file that is found without the usual search.
    fn find(&self, _name: &str, _is_quoted: bool, _includer: &str) -> Option<(String, Arc<FileText>)> {
        None
    }

    /// A file that is not text.
    fn read_binary(&self, _: &Path) -> io::Result<Vec<u8>> {
        Err(io::ErrorKind::NotFound.into())
    }

    /// The files whose paths differ from this one only in letter case.
    fn other_spellings(&self, _: &Path) -> Vec<PathBuf> {
        Vec::new()
    }
}

/// What a file holds.
pub struct FileText {
    pub(crate) text: Arc<String>,
    /// Only if they are bitcode, which is no text.
    bytes: Option<Vec<u8>>,
    /// Only if many compiles may read it.
    recording: Option<OnceLock<Arc<Recording>>>,
}

impl FileText {
    /// From UTF-8, or UTF-16 with a byte order mark.
    pub fn new(bytes: Vec<u8>) -> Self {
        let kept =
            matches!(bytes[..], [b'B', b'C', 0xc0, 0xde, ..] | [0xde, 0xc0, 0x17, 0x0b, ..]).then(|| bytes.clone());
        Self { text: Arc::new(decode(bytes)), bytes: kept, recording: None }
    }

    /// The same, for a file that is to be lexed only once, however many compiles read it.
    pub fn shared(bytes: Vec<u8>) -> Self {
        Self { recording: Some(OnceLock::new()), ..Self::new(bytes) }
    }

    pub fn text(&self) -> &Arc<String> {
        &self.text
    }

    /// The text, or the bitcode that it was made from.
    pub fn bytes(&self) -> &[u8] {
        self.bytes.as_deref().unwrap_or(self.text.as_bytes())
    }

    pub(crate) fn is_shared(&self) -> bool {
        self.recording.is_some()
    }

    pub(crate) fn lexer(&self, base: u32) -> Lexer {
        let recording =
            self.recording.as_ref().map(|slot| slot.get_or_init(|| Arc::new(Recording::of(&self.text))).clone());
        Lexer::new(self.text.clone(), base).replaying(recording)
    }
}

/// Bytes of other encodings belong in comments and strings, where their meaning does not matter.
pub fn decode(mut bytes: Vec<u8>) -> String {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units = bytes.as_chunks().0.iter().map(|&pair| unit(pair));
        char::decode_utf16(units).map(|each| each.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
    };
    match bytes[..] {
        [0xff, 0xfe, ..] => return utf16(&bytes[2..], u16::from_le_bytes),
        [0xfe, 0xff, ..] => return utf16(&bytes[2..], u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, ..] => drop(bytes.drain(..3)),
        _ => {}
    }
    String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}

/// Files held in memory, by exact path.
#[derive(Clone, Debug, Default)]
pub struct MemoryFiles {
    files: HashMap<PathBuf, Vec<u8>>,
}

impl MemoryFiles {
    /// Adds a file, replacing any other at that path.
    pub fn insert(&mut self, path: impl Into<PathBuf>, contents: impl Into<Vec<u8>>) {
        self.files.insert(path.into(), contents.into());
    }
}

impl FileSystem for MemoryFiles {
    fn open(&self, path: &Path) -> io::Result<Arc<FileText>> {
        self.files
            .get(path)
            .map(|bytes| Arc::new(FileText::new(bytes.clone())))
            .ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}
