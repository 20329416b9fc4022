//! The compiler's only way to reach files.

use std::io;
use std::path::{Path, PathBuf};

use crate::HashMap;

/// Supplies included files.
pub trait FileSystem {
    /// The bytes of the file at `path`. [`io::ErrorKind::NotFound`] lets the search go on to the next include folder.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// The files whose paths differ from this one only in letter case.
    fn other_spellings(&self, _: &Path) -> Vec<PathBuf> {
        Vec::new()
    }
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
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.files.get(path).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}
