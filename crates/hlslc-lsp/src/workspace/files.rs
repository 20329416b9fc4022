//! Files as the user sees them: the editor's buffer where there is one, and else the disk.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use hlslc::{DiskIncludes, Includes};
use hlslc_base::HashMap;
use hlslc_syntax::{FileSystem, FileText};

/// Past this many bytes of files from the disk, all are forgotten.
const MAX_CACHED_BYTES: usize = 32 << 20;

/// Changes whenever a file does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stamp {
    Buffer(u64),
    Disk(Option<SystemTime>, u64),
}

/// Each file is lexed once for each version.
#[derive(Default)]
pub(crate) struct Files(Mutex<Store>);

#[derive(Default)]
struct Store {
    /// By real path, like the next.
    buffers: HashMap<PathBuf, (Stamp, Arc<FileText>)>,
    from_disk: HashMap<PathBuf, (Stamp, Arc<FileText>)>,
    cached_bytes: usize,
    edits: u64,
}

/// The one name of a file that links and letter case give several. The file need not exist.
pub(crate) fn real_path(path: &Path) -> PathBuf {
    let in_real_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    let Some(real) = path.canonicalize().ok().or_else(in_real_folder) else { return path.into() };
    match real.to_str().and_then(|real| real.strip_prefix(r"\\?\")) {
        Some(plain) => plain.strip_prefix("UNC").map_or(plain.into(), |share| format!(r"\{share}").into()),
        None => real,
    }
}

impl Files {
    fn store(&self) -> MutexGuard<'_, Store> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn set_buffer(&self, real: &Path, text: &str) {
        let mut store = self.store();
        store.edits += 1;
        let stamp = Stamp::Buffer(store.edits);
        store.buffers.insert(real.into(), (stamp, Arc::new(FileText::shared(text.into()))));
    }

    pub(crate) fn close_buffer(&self, real: &Path) {
        self.store().buffers.remove(real);
    }

    pub(crate) fn buffers(&self) -> Vec<PathBuf> {
        self.store().buffers.keys().cloned().collect()
    }

    /// `None` if there is no such file.
    pub(crate) fn stamp(&self, real: &Path) -> Option<Stamp> {
        let of_disk = || real.metadata().ok().map(|metadata| Stamp::Disk(metadata.modified().ok(), metadata.len()));
        self.store().buffers.get(real).map(|buffer| buffer.0).or_else(of_disk)
    }

    /// Empty if it cannot be read. What the disk gives is not kept.
    pub(crate) fn text(&self, real: &Path) -> Arc<String> {
        let buffer = self.store().buffers.get(real).map(|buffer| buffer.1.text().clone());
        buffer.unwrap_or_else(|| Arc::new(hlslc_syntax::decode(DiskIncludes.read(real).unwrap_or_default())))
    }
}

impl FileSystem for Files {
    fn open(&self, path: &Path) -> io::Result<Arc<FileText>> {
        let real = real_path(path);
        let stamp = self.stamp(&real).ok_or(io::ErrorKind::NotFound)?;
        let mut store = self.store();
        if let Some((_, file)) = store.buffers.get(&real).or(store.from_disk.get(&real).filter(|old| old.0 == stamp)) {
            return Ok(file.clone());
        }
        let bytes = DiskIncludes.read(&real)?;
        store.cached_bytes += bytes.len();
        if store.cached_bytes > MAX_CACHED_BYTES {
            (store.cached_bytes, store.from_disk) = (bytes.len(), HashMap::default());
        }
        let file = Arc::new(FileText::shared(bytes));
        store.from_disk.insert(real, (stamp, file.clone()));
        Ok(file)
    }

    fn other_spellings(&self, path: &Path) -> Vec<PathBuf> {
        DiskIncludes.other_spellings(path)
    }
}
