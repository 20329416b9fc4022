//! The C API. `include/hlslc.h` documents it, and says what each function may assume of its pointers.

#![allow(unsafe_code)]

mod outcome;

use std::ffi::{CStr, CString, c_char, c_void};
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::{io, ptr, slice};

use hlslc::{DiskIncludes, Includes, Options, OutputKind, Request};

use crate::outcome::{Diagnostic, Outcome};

type File = Option<Vec<u8>>;
type IncludeCallback = unsafe extern "C" fn(context: *mut c_void, path: *const c_char, file: &mut File);

#[unsafe(no_mangle)]
extern "C" fn hlslc_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn hlslc_set_file(file: Option<&mut File>, bytes: *const u8, size: usize) {
    if let Some(file) = file {
        // SAFETY: the size came with the pointer.
        *file = unsafe { items("bytes", bytes, size) }.ok().map(<[u8]>::to_vec);
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn hlslc_compile(
    name: *const c_char,
    source: *const u8,
    source_size: usize,
    arguments: *const *const c_char,
    argument_count: usize,
    include: Option<IncludeCallback>,
    context: *mut c_void,
) -> Box<Outcome> {
    operation(|| {
        // SAFETY: each size came with its pointer, and each string ends with a zero.
        let (name, source, arguments) = unsafe {
            let arguments =
                items("arguments", arguments, argument_count)?.iter().map(|&each| text("an argument", each));
            (text("the name", name)?, items("source", source, source_size)?, arguments.collect::<Result<Vec<_>, _>>()?)
        };
        let options = Options::from_args(arguments).map_err(|error| error.to_string())?;
        if options.request() != Request::Compile {
            return Err("the arguments ask for no compile".into());
        }
        let host = include.map(|callback| HostIncludes { callback, context });
        let includes = host.as_ref().map_or::<&dyn Includes, _>(&DiskIncludes, |host| host);
        Ok(Outcome::of(&hlslc::compile(name, source, &options, includes)))
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn hlslc_disassemble(object: *const u8, size: usize) -> Box<Outcome> {
    // SAFETY: the size came with the pointer.
    unsafe { tool(object, size, OutputKind::Listing, |object| hlslc::disassemble(object).map(String::into_bytes)) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn hlslc_reflect(object: *const u8, size: usize) -> Box<Outcome> {
    let json = |object: &[u8]| hlslc::reflect(object).map(|reflection| reflection.to_json().into_bytes());
    // SAFETY: the size came with the pointer.
    unsafe { tool(object, size, OutputKind::Reflection, json) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn hlslc_validate(object: *const u8, size: usize) -> Box<Outcome> {
    // SAFETY: the size came with the pointer.
    unsafe { tool(object, size, OutputKind::Object, hlslc::sign) }
}

#[unsafe(no_mangle)]
extern "C" fn hlslc_free(_: Option<Box<Outcome>>) {}

#[unsafe(no_mangle)]
extern "C" fn hlslc_succeeded(outcome: Option<&Outcome>) -> bool {
    outcome.is_some_and(|outcome| outcome.succeeded)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn hlslc_output(outcome: Option<&Outcome>, kind: u32, size: *mut usize) -> *const c_void {
    let output = outcome.and_then(|outcome| outcome.outputs.iter().find(|output| output.number == kind));
    if !size.is_null() {
        // SAFETY: it is a place for the size.
        unsafe { size.write(output.map_or(0, |output| output.size)) };
    }
    output.map_or(ptr::null(), |output| output.words.as_ptr().cast())
}

#[unsafe(no_mangle)]
extern "C" fn hlslc_messages(outcome: Option<&Outcome>) -> *const c_char {
    outcome.map_or(c"", |outcome| &outcome.messages).as_ptr()
}

#[unsafe(no_mangle)]
extern "C" fn hlslc_diagnostic_at(outcome: Option<&Outcome>, index: usize) -> Option<&Diagnostic> {
    outcome?.diagnostics.get(index)
}

/// Neither an error nor a panic goes further than the result.
fn operation(work: impl FnOnce() -> Result<Outcome, String>) -> Box<Outcome> {
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    let outcome = outcome.unwrap_or_else(|_| Err("internal error; this is a bug in hlslc".into()));
    Box::new(outcome.unwrap_or_else(|message| Outcome::failure(&message)))
}

/// # Safety
/// As for [`items`].
unsafe fn tool(
    object: *const u8,
    size: usize,
    kind: OutputKind,
    work: fn(&[u8]) -> Result<Vec<u8>, hlslc::BinaryError>,
) -> Box<Outcome> {
    operation(|| {
        // SAFETY: as the caller promises.
        let object = unsafe { items("object", object, size) }?;
        Ok(Outcome::success(kind, &work(object).map_err(|error| error.to_string())?))
    })
}

/// # Safety
/// Unless `start` is null, it must point to `count` items that last for `'a`.
unsafe fn items<'a, T>(name: &str, start: *const T, count: usize) -> Result<&'a [T], String> {
    match count {
        0 => Ok(&[]),
        _ if start.is_null() => Err(format!("'{name}' is null, but its size is not 0")),
        // SAFETY: as the caller promises.
        _ => Ok(unsafe { slice::from_raw_parts(start, count) }),
    }
}

/// # Safety
/// Unless `start` is null, it must point to a C string that lasts for `'a`.
unsafe fn text<'a>(what: &str, start: *const c_char) -> Result<&'a str, String> {
    if start.is_null() {
        return Err(format!("{what} is null"));
    }
    // SAFETY: as the caller promises.
    unsafe { CStr::from_ptr(start) }.to_str().map_err(|_| format!("{what} is not UTF-8"))
}

struct HostIncludes {
    callback: IncludeCallback,
    context: *mut c_void,
}

impl Includes for HostIncludes {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let (path, mut file) = (CString::new(path.as_os_str().as_encoded_bytes())?, None);
        // SAFETY: the host gave the callback and its context together.
        unsafe { (self.callback)(self.context, path.as_ptr(), &mut file) };
        file.ok_or(io::ErrorKind::NotFound.into())
    }
}
