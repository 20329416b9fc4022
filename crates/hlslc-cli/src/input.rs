//! Reading sources from the disk.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// Far above any real shader, and it stops a read of an endless device.
const MAX_FILE_SIZE: u64 = 256 << 20;

/// The file that the command line names, which may be a pipe, or `-` for standard input.
pub(crate) fn read_source(name: &str) -> io::Result<Vec<u8>> {
    if name == "-" {
        return read_limited(io::stdin().lock(), 0);
    }
    let file = File::open(name)?;
    read_limited(&file, file.metadata()?.len())
}

fn read_limited(reader: impl Read, expected_size: u64) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::new(io::ErrorKind::FileTooLarge, "it is larger than 256 MiB");
    if expected_size > MAX_FILE_SIZE {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(expected_size as usize + 1);
    let size = reader.take(MAX_FILE_SIZE + 1).read_to_end(&mut bytes)?;
    if size as u64 > MAX_FILE_SIZE { Err(too_large()) } else { Ok(bytes) }
}

/// Included files. Shaders written on Windows often get the letter case of a name wrong, so that is forgiven.
#[derive(Default)]
pub(crate) struct Disk {
    listings: RefCell<BTreeMap<PathBuf, Vec<OsString>>>,
}

impl hlslc::Includes for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match read_regular_file(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                read_regular_file(&self.respell(path).ok_or(error)?)
            }
            result => result,
        }
    }
}

impl Disk {
    /// The existing path that differs from `path` only in letter case.
    fn respell(&self, path: &Path) -> Option<PathBuf> {
        if path.as_os_str().is_empty() || path.exists() {
            return Some(path.into());
        }
        let folder = self.respell(path.parent()?)?;
        let name = match path.file_name() {
            Some(name) => self.entry_like(&folder, name)?,
            None => "..".into(),
        };
        Some(folder.join(name))
    }

    fn entry_like(&self, folder: &Path, name: &OsStr) -> Option<OsString> {
        let mut listings = self.listings.borrow_mut();
        let listing = listings.entry(folder.into()).or_insert_with(|| {
            let entries = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
            entries.map(|entry| entry.file_name()).collect()
        });
        listing.iter().filter(|entry| entry.eq_ignore_ascii_case(name)).min().cloned()
    }
}

/// Opening a pipe or a terminal could wait for ever, so the kind of file is checked first.
fn read_regular_file(path: &Path) -> io::Result<Vec<u8>> {
    match fs::metadata(path) {
        Ok(metadata) if metadata.is_file() => read_limited(File::open(path)?, metadata.len()),
        Ok(metadata) if metadata.is_dir() => Err(io::ErrorKind::NotFound.into()),
        Ok(_) => Err(io::Error::other("it is not a regular file")),
        Err(error) if error.kind() == io::ErrorKind::NotADirectory => Err(io::ErrorKind::NotFound.into()),
        Err(error) => Err(error),
    }
}
