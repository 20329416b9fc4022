//! Writing results, so that a file is only ever replaced by a complete new one.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

/// Every file is written in full before any is put in place. A path of `-` is standard output. No input is replaced.
pub fn write_all<'a>(files: impl IntoIterator<Item = (&'a Path, &'a [u8])>, inputs: &[&str]) -> Result<(), String> {
    let failure = |path: &Path, error: io::Error| format!("cannot write '{}': {error}", path.display());
    let mut drafts = Vec::new();
    for (path, bytes) in files {
        if path == "-" {
            print(bytes)?;
        } else {
            drafts.extend(write(path, bytes, inputs).map_err(|error| failure(path, error))?);
        }
    }
    for draft in &mut drafts {
        draft.commit().map_err(|error| failure(&draft.destination, error))?;
    }
    Ok(())
}

/// Writes to standard output, whether or not anyone is listening.
pub fn print(bytes: &[u8]) -> Result<(), String> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(format!("cannot write the output: {error}")),
        _ => Ok(()),
    }
}

/// A device or a pipe is written at once. Anything else becomes a draft.
fn write(path: &Path, bytes: &[u8], inputs: &[&str]) -> io::Result<Option<Draft>> {
    let existing = fs::metadata(path).ok();
    let is_descriptor =
        ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|prefix| path.starts_with(prefix));
    if is_descriptor || existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        return File::options().append(true).open(path)?.write_all(bytes).map(|()| None);
    }
    // Following links leaves them in place.
    let destination = if existing.is_some() { fs::canonicalize(path)? } else { path.into() };
    if existing.is_some() && inputs.iter().any(|input| fs::canonicalize(input).is_ok_and(|input| input == destination))
    {
        return Err(io::Error::other("it is the input file"));
    }
    static DRAFTS: AtomicUsize = AtomicUsize::new(0);
    let number = DRAFTS.fetch_add(1, Ordering::Relaxed);
    let temporary = destination.with_file_name(format!(".hlslc-{}-{number}.tmp", std::process::id()));
    let mut file = File::create(&temporary)?;
    let draft = Draft { temporary: Some(temporary), destination };
    file.write_all(bytes)?;
    existing.map_or(Ok(()), |metadata| file.set_permissions(metadata.permissions()))?;
    Ok(Some(draft))
}

/// A complete file beside its destination, which is removed unless it is committed.
struct Draft {
    temporary: Option<PathBuf>,
    destination: PathBuf,
}

impl Draft {
    fn commit(&mut self) -> io::Result<()> {
        self.temporary.as_ref().map_or(Ok(()), |temporary| fs::rename(temporary, &self.destination))?;
        self.temporary = None;
        Ok(())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        if let Some(temporary) = &self.temporary {
            let _ = fs::remove_file(temporary);
        }
    }
}
