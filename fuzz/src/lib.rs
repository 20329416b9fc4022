//! What the fuzz targets share. `docs/testing.md` says how to run them.

use std::io;
use std::path::Path;

use hlslc::{Compilation, Options};

/// A link, since `cargo package` takes no file from outside the crate.
const PRELUDE: &[u8] = include_bytes!("put.hlsli");

/// Compiles `source`, which may include the tests' prelude or itself, and panics on a fault of the compiler's.
pub fn compile(source: &[u8], options: &Options) -> Compilation {
    let includes = |path: &Path| match path.to_str() {
        Some("put.hlsli") => Ok(PRELUDE.to_vec()),
        Some("self") => Ok(source.to_vec()),
        _ => Err(io::ErrorKind::NotFound.into()),
    };
    let compilation = hlslc::compile("fuzz.hlsl", source, options, &includes);
    for diagnostic in compilation.diagnostics() {
        assert!(!diagnostic.message().starts_with("internal error"), "{}", diagnostic.rendered());
        diagnostic.rendered();
    }
    compilation
}
