//! How `#include` reaches files.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hlslc_syntax::{FileSystem, FileText};

/// Supplies the files that a shader includes. Any `Fn(&Path) -> io::Result<Vec<u8>>` is one.
///
/// ```
/// use std::{io, path::Path};
///
/// let includes = |path: &Path| match path == Path::new("lib/gain.hlsli") {
///     true => Ok(b"static const float Gain = 2;".to_vec()),
///     false => Err(io::Error::from(io::ErrorKind::NotFound)),
/// };
/// let options = hlslc::Options::from_args(["-T", "ps_6_0", "-I", "lib"])?;
/// let source = "#include <gain.hlsli>\n float main() : SV_Target { return Gain; }";
/// assert!(hlslc::compile("a.hlsl", source, &options, &includes).succeeded());
/// # Ok::<(), hlslc::OptionsError>(())
/// ```
pub trait Includes {
    /// The bytes of the file at `path`, which is the included name joined to the including file's folder or to a
    /// folder given with `-I`. [`io::ErrorKind::NotFound`] lets the search go on to the next folder.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// The files whose paths differ from `path` only in letter case. It is asked when no folder has the exact name,
    /// which is common in shaders that were written on Windows. By default there are none.
    fn other_spellings(&self, path: &Path) -> Vec<PathBuf> {
        _ = path;
        Vec::new()
    }

    /// For d3dcompiler, whose hosts do their own searching. This and the next are not part of the API.
    #[doc(hidden)]
    fn finds_files(&self) -> bool {
        false
    }

    /// The name and the bytes of the file.
    #[doc(hidden)]
    fn find(&self, _: &Inclusion) -> Option<(String, Vec<u8>)> {
        None
    }
}

/// An `#include`, as it is written.
#[derive(Clone)]
#[allow(missing_docs)]
pub struct Inclusion {
    pub name: String,
    pub is_quoted: bool,
    pub includer: String,
}

impl<F: Fn(&Path) -> io::Result<Vec<u8>>> Includes for F {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self(path)
    }
}

/// For shaders that include nothing: no file is ever found.
#[derive(Clone, Copy, Debug, Default)]
pub struct NoIncludes;

impl Includes for NoIncludes {
    fn read(&self, _: &Path) -> io::Result<Vec<u8>> {
        Err(io::ErrorKind::NotFound.into())
    }
}

/// The caller's includes, as the front end wants them.
pub(crate) struct IncludedFiles<'a>(pub(crate) &'a dyn Includes);

impl FileSystem for IncludedFiles<'_> {
    fn open(&self, path: &Path) -> io::Result<Arc<FileText>> {
        self.0.read(path).map(|bytes| Arc::new(FileText::new(bytes)))
    }

    fn find(&self, name: &str, is_quoted: bool, includer: &str) -> Option<(String, Arc<FileText>)> {
        let inclusion =
            self.0.finds_files().then(|| Inclusion { name: name.into(), is_quoted, includer: includer.into() })?;
        self.0.find(&inclusion).map(|(name, bytes)| (name, Arc::new(FileText::new(bytes))))
    }

    fn read_binary(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.0.read(path)
    }

    fn other_spellings(&self, path: &Path) -> Vec<PathBuf> {
        self.0.other_spellings(path)
    }
}
