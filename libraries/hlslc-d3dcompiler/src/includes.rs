//! `ID3DInclude`, which is given each name as it is written, and does its own searching.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::CString;
use std::io;
use std::path::Path;
use std::ptr;

use hlslc::internal::Inclusion;
use hlslc::{DiskIncludes, Includes, NoIncludes};
use hlslc_com::{Bare, HResult, NarrowStr, Out, Ref, interface};

interface! {
    pub(crate) trait ID3DInclude: Bare {
        fn Open(&self, kind: u32, name: NarrowStr<'_>, parent: *const u8, data: Out<'_, *const u8>, size: Out<'_, u32>) -> HResult;
        fn Close(&self, data: *const u8) -> HResult;
    }
}

/// `D3D_COMPILE_STANDARD_FILE_INCLUDE` is this address.
const STANDARD: usize = 1;

pub(crate) fn with_includes<T>(handler: &Ref<'_, dyn ID3DInclude>, work: impl FnOnce(&dyn Includes) -> T) -> T {
    match handler.get() {
        Err(_) => work(&NoIncludes),
        Ok(handler) if handler.as_ptr().addr() == STANDARD => work(&DiskIncludes),
        Ok(handler) => work(&Host { handler, open: RefCell::default(), texts: RefCell::default() }),
    }
}

struct Host<'a> {
    handler: &'a dyn ID3DInclude,
    /// The chain of includers, with the data that the host gave for each.
    open: RefCell<Vec<(String, *const u8)>>,
    /// The distinct texts that each name has led to.
    texts: RefCell<BTreeMap<String, Vec<Vec<u8>>>>,
}

impl Host<'_> {
    /// Hosts keep a stack of folders, so a file is closed before the next one beside it is opened.
    fn close_down_to(&self, includer: Option<&str>) -> *const u8 {
        let mut open = self.open.borrow_mut();
        while let Some((_, data)) = open.pop_if(|(name, _)| Some(name.as_str()) != includer) {
            _ = self.handler.Close(data);
        }
        open.last().map_or(ptr::null(), |file| file.1)
    }

    fn open(&self, inclusion: &Inclusion) -> Option<(String, Vec<u8>)> {
        let (parent, written) = (self.close_down_to(Some(&inclusion.includer)), CString::new(&*inclusion.name).ok()?);
        let (mut data, mut size) = (ptr::null(), 0);
        let status = self.handler.Open(
            (!inclusion.is_quoted).into(),
            NarrowStr::new(&written),
            parent,
            Out::new(&mut data),
            Out::new(&mut size),
        );
        if status.is_err_and(|error| error.is_failure()) {
            return None;
        }
        // SAFETY: the host keeps that many bytes there until they are closed.
        let bytes = if data.is_null() { &[] } else { unsafe { std::slice::from_raw_parts(data, size as usize) } };

        // One name can mean several files, which must be told apart when they include others.
        let mut texts = self.texts.borrow_mut();
        let known = texts.entry(inclusion.name.clone()).or_default();
        let number = known.iter().position(|text| text == bytes).unwrap_or(known.len());
        known.extend((number == known.len()).then(|| bytes.into()));
        let name = if number == 0 { inclusion.name.clone() } else { format!("{} #{}", inclusion.name, number + 1) };
        self.open.borrow_mut().push((name.clone(), data));
        Some((name, bytes.into()))
    }
}

impl Includes for Host<'_> {
    fn read(&self, _: &Path) -> io::Result<Vec<u8>> {
        Err(io::ErrorKind::NotFound.into())
    }

    fn finds_files(&self) -> bool {
        true
    }

    fn find(&self, inclusion: &Inclusion) -> Option<(String, Vec<u8>)> {
        self.open(inclusion)
    }
}

impl Drop for Host<'_> {
    fn drop(&mut self) {
        self.close_down_to(None);
    }
}
