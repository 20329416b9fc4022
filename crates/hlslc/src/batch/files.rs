//! The files of a build. Each is read once, so that all compiles, and the record, see the same bytes.

use std::cell::RefCell;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use hlslc_base::HashMap;
use hlslc_syntax::{FileSystem, FileText};

use crate::{DiskIncludes, Includes};

pub(super) type Digest = u128;

pub(super) fn digest(bytes: &[u8]) -> Digest {
    twox_hash::XxHash3_128::oneshot(bytes)
}

/// Something that a compile asked of the disk. That a file is absent matters too: it may come to hide another.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Question {
    Contents(PathBuf),
    Spellings(PathBuf),
}

pub(super) type Input = (Question, Digest);

/// Values that are each made once, by the first thread that wants them.
pub(super) struct Memo<K, V>(Mutex<HashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + std::hash::Hash, V: Clone> Memo<K, V> {
    pub(super) fn get(&self, key: K, make: impl FnOnce() -> V) -> V {
        let slot = self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone();
        slot.get_or_init(make).clone()
    }
}

type Contents = Result<Arc<FileText>, Arc<io::Error>>;

#[derive(Default)]
pub(super) struct Files {
    contents: Memo<PathBuf, (Contents, Digest)>,
    spellings: Memo<PathBuf, (Vec<PathBuf>, Digest)>,
}

impl Files {
    pub(super) fn answer(&self, question: &Question) -> Digest {
        match question {
            Question::Contents(path) => self.contents(path).1,
            Question::Spellings(path) => self.spellings(path).1,
        }
    }

    fn contents(&self, path: &Path) -> (Contents, Digest) {
        self.contents.get(path.into(), || match DiskIncludes.read(path) {
            Ok(bytes) => {
                let digest = digest(&bytes);
                (Ok(Arc::new(FileText::shared(bytes))), digest)
            }
            Err(error) => {
                let digest = Digest::from(error.kind() == io::ErrorKind::NotFound);
                (Err(Arc::new(error)), digest)
            }
        })
    }

    fn spellings(&self, path: &Path) -> (Vec<PathBuf>, Digest) {
        self.spellings.get(path.into(), || {
            let spellings = DiskIncludes.other_spellings(path);
            let digest = digest(format!("{spellings:?}").as_bytes());
            (spellings, digest)
        })
    }
}

/// The files as one compile sees them. It notes what is asked.
pub(super) struct Reader<'a> {
    files: &'a Files,
    inputs: RefCell<Vec<Input>>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(files: &'a Files) -> Self {
        Self { files, inputs: RefCell::default() }
    }

    pub(super) fn into_inputs(self) -> Vec<Input> {
        self.inputs.into_inner()
    }
}

impl FileSystem for Reader<'_> {
    fn open(&self, path: &Path) -> io::Result<Arc<FileText>> {
        let (contents, digest) = self.files.contents(path);
        self.inputs.borrow_mut().push((Question::Contents(path.into()), digest));
        contents.map_err(|error| io::Error::new(error.kind(), error))
    }

    fn read_binary(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.open(path).and_then(|_| DiskIncludes.read(path))
    }

    fn other_spellings(&self, path: &Path) -> Vec<PathBuf> {
        let (spellings, digest) = self.files.spellings(path);
        self.inputs.borrow_mut().push((Question::Spellings(path.into()), digest));
        spellings
    }
}

/// A file that would not change is left alone, so that what depends on its date is not made again.
pub(super) fn write_changed<'a>(
    files: impl IntoIterator<Item = (&'a Path, &'a [u8])>,
    input: &str,
) -> Result<(), String> {
    let changed: Vec<_> =
        files.into_iter().filter(|(path, bytes)| !DiskIncludes.read(path).is_ok_and(|old| old == *bytes)).collect();
    for folder in changed.iter().filter_map(|(path, _)| path.parent()) {
        std::fs::create_dir_all(folder)
            .map_err(|error| format!("cannot make the folder '{}': {error}", folder.display()))?;
    }
    crate::drafts::write_all(changed, &[input])
}
