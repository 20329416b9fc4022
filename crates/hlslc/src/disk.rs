//! Includes that come from the file system.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::Includes;

/// Far above any real shader.
const MAX_FILE_SIZE: u64 = 256 << 20;

/// Reads included files from the disk. They must be regular files, of at most 256 MiB.
#[derive(Clone, Copy, Debug, Default)]
pub struct DiskIncludes;

impl Includes for DiskIncludes {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        // Opening a pipe or a terminal could wait for ever, so the kind of file is checked first.
        let metadata = fs::metadata(path)?;
        if metadata.is_dir() {
            Err(io::ErrorKind::NotFound.into())
        } else if !metadata.is_file() {
            Err(io::Error::other("it is not a regular file"))
        } else if metadata.len() > MAX_FILE_SIZE {
            Err(io::Error::new(io::ErrorKind::FileTooLarge, "it is larger than 256 MiB"))
        } else {
            let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
            File::open(path)?.take(MAX_FILE_SIZE).read_to_end(&mut bytes).map(|_| bytes)
        }
    }

    fn other_spellings(&self, path: &Path) -> Vec<PathBuf> {
        let mut found = vec![PathBuf::new()];
        for component in path.components() {
            found = found.iter().flat_map(|folder| entries_like(folder, component.as_os_str())).collect();
        }
        found.retain(|other| other.is_file());
        found.sort();
        found
    }
}

/// What lies in `folder` under this name in any letter case.
fn entries_like(folder: &Path, name: &OsStr) -> Vec<PathBuf> {
    let entries =
        fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten().map(|entry| entry.file_name());
    let lower = name.to_string_lossy().to_lowercase();
    let alike: Vec<_> = entries
        .filter(|entry| entry.to_string_lossy().to_lowercase() == lower)
        .map(|entry| folder.join(entry))
        .collect();
    // A root and `..` are in no listing, and a folder need not allow one.
    if alike.is_empty() { vec![folder.join(name)] } else { alike }
}
