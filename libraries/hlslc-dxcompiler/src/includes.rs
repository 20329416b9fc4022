//! Include handlers: calling the host's, and the default one.

use std::io;
use std::path::{MAIN_SEPARATOR_STR, Path};

use hlslc::{DiskIncludes, Includes};
use hlslc_com::{Class, Com, Error, Face, HResult, IBlob, Out, WideStr, WideString};

use crate::api::{Give, IDxcIncludeHandler};
use crate::blobs::{Encoded, text_of};

/// Without a handler, no file is found.
pub(crate) struct HostIncludes<'a>(pub(crate) Option<&'a Com<dyn IDxcIncludeHandler>>);

impl Includes for HostIncludes<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        // Handlers look names up as DXC spells them: with the system's separator, and a dot before a relative path.
        let path = if path.has_root() || path.starts_with(".") { path.into() } else { Path::new(".").join(path) };
        let name = WideString::new(&path.to_string_lossy().replace('/', MAIN_SEPARATOR_STR));
        let blob = self.0.and_then(|handler| Out::receive(|out| handler.LoadSource(name.borrow(), out)).ok()?);
        blob.map(|blob| text_of(&blob)).ok_or(io::ErrorKind::NotFound.into())
    }
}

pub(crate) struct DefaultHandler;

impl Class for DefaultHandler {
    const FACES: &[Face<Self>] = &[Face::of::<dyn IDxcIncludeHandler>()];
}

impl IDxcIncludeHandler for DefaultHandler {
    fn LoadSource(&self, name: WideStr<'_>, source: Give<'_, dyn IBlob>) -> HResult {
        source.fill(|| Ok(Com::new(Encoded::binary(read_file(name)?))))
    }
}

pub(crate) fn read_file(name: WideStr<'_>) -> HResult<Vec<u8>> {
    Ok(DiskIncludes.read(Path::new(&name.read().ok_or(Error::POINTER)?))?)
}
