//! The compiler as a WebAssembly module that imports nothing. `hlslc.mjs` is its other half.
//!
//! Bytes go in and out through one buffer: the caller fills it with a request, and reads the answer from it.

// That is what exporting a function counts as.
#![allow(unsafe_code)]

use std::cell::RefCell;

use hlslc::{Diagnostic, NoIncludes, Options};

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Gives the buffer this size, keeping its bytes, and returns its address.
#[unsafe(no_mangle)]
extern "C" fn buffer(size: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(size, 0);
        buffer.as_mut_ptr()
    })
}

/// The request is the source and then each argument, with a zero between them. The answer is the messages, a zero and
/// the object, if there is one. Returns the size of the answer.
#[unsafe(no_mangle)]
extern "C" fn compile() -> usize {
    BUFFER.with_borrow_mut(|buffer| {
        let (messages, object) = answer(&String::from_utf8_lossy(buffer));
        *buffer = [messages.as_bytes(), &[0], &object].concat();
        buffer.len()
    })
}

fn answer(request: &str) -> (String, Vec<u8>) {
    let mut parts = request.split('\0');
    let source = parts.next().unwrap_or_default();
    match Options::from_args(parts) {
        Ok(options) => {
            let compilation = hlslc::compile("shader.hlsl", source, &options, &NoIncludes);
            let messages = compilation.diagnostics().iter().map(Diagnostic::rendered).collect();
            (messages, compilation.object().unwrap_or_default().into())
        }
        Err(error) => (format!("error: {error}\n"), Vec::new()),
    }
}
