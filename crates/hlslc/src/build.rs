//! Compiling a crate's shaders from its build script.
//!
//! With `hlslc` among the `[build-dependencies]`, `build.rs` is:
//!
//! ```no_run
//! fn main() -> Result<(), hlslc::build::Error> {
//!     hlslc::build::compile(["shaders/sky.hlsl", "-T", "vs_6_0", "-E", "vertex", "-spirv", "-Fo", "sky.vert.spv"])?;
//!     hlslc::build::compile(["shaders/sky.hlsl", "-T", "ps_6_0", "-E", "pixel", "-spirv", "-Fo", "sky.frag.spv"])
//! }
//! ```
//!
//! The crate then has the bytes as `include_bytes!(concat!(env!("OUT_DIR"), "/sky.vert.spv"))`.

use std::path::{Path, PathBuf};
use std::{env, fmt, fs, io};

use crate::{DiskIncludes, Includes, Options, Severity};

/// Compiles one shader, with the arguments of the command line.
///
/// The source and the include folders are found from the package's folder, and the outputs go under `OUT_DIR`. Cargo is
/// told to show the warnings, and to run the script again when any file that was read changes.
pub fn compile(arguments: impl IntoIterator<Item: AsRef<str>>) -> Result<(), Error> {
    let folder = env::var_os("OUT_DIR").ok_or_else(|| Error("OUT_DIR is not set; is this a build script?".into()))?;
    let options = Options::from_args(arguments).map_err(|error| Error(error.to_string()))?;
    compile_into(Path::new(&folder), &options, &|instruction| println!("cargo::{instruction}")).map_err(Error)
}

fn compile_into(folder: &Path, options: &Options, tell_cargo: &dyn Fn(String)) -> Result<(), String> {
    let name = options.input().ok_or("no input file is named")?;
    let files = Watched(tell_cargo);
    let source = files.read(Path::new(name)).map_err(|error| format!("cannot read '{name}': {error}"))?;
    let compilation = crate::compile(name, source, options, &files);
    if !compilation.succeeded() {
        return Err(compilation
            .diagnostics()
            .iter()
            .fold(format!("cannot compile '{name}'\n"), |text, each| text + &each.rendered()));
    }
    for warning in compilation.diagnostics().iter().filter(|each| each.severity() == Severity::Warning) {
        tell_cargo(format!("warning={warning}"));
    }
    let outputs = compilation.outputs().iter().filter_map(|output| Some((folder.join(output.path()?), output.bytes())));
    let outputs: Vec<_> = outputs.collect();
    if outputs.is_empty() {
        return Err(format!("no output is named for '{name}'; add -Fo and a file name"));
    }
    for folder in outputs.iter().filter_map(|(path, _)| path.parent()) {
        fs::create_dir_all(folder).map_err(|error| format!("cannot create '{}': {error}", folder.display()))?;
    }
    crate::drafts::write_all(outputs.iter().map(|(path, bytes)| (path.as_path(), *bytes)), &[name])
}

/// The disk, with Cargo told of each file that is read.
struct Watched<'a>(&'a dyn Fn(String));

impl Includes for Watched<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let name = path.to_string_lossy();
        if name.contains(['\n', '\r']) {
            return Err(io::Error::other("Cargo cannot watch a file that has a line break in its name"));
        }
        DiskIncludes.read(path).inspect(|_| self.0(format!("rerun-if-changed={name}")))
    }

    fn other_spellings(&self, path: &Path) -> Vec<PathBuf> {
        DiskIncludes.other_spellings(path)
    }
}

/// Why a shader was not built. It prints as the compiler's messages, with `{:?}` too, so `main` can return it.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(String);

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

#[cfg(all(test, feature = "spirv"))]
mod tests {
    use std::cell::RefCell;

    use super::*;

    #[test]
    fn cargo_is_told_of_files_and_warnings() {
        let folder = env::temp_dir().join(format!("hlslc-build-{}", std::process::id()));
        let [source, header] = ["a.hlsl", "b.h"].map(|name| folder.join(name).display().to_string());
        fs::create_dir_all(&folder).unwrap();
        fs::write(&source, "#include \"b.h\"\nfloat2 main(float4 a : A) : SV_Target { return VALUE; }").unwrap();
        fs::write(&header, "#define VALUE a").unwrap();
        let told = RefCell::new(Vec::new());
        let build = |flags: &str| {
            let options = Options::from_args(flags.split(' ').chain(["-Tps_6_0", "-spirv", "--", &source])).unwrap();
            compile_into(&folder.join("out"), &options, &|instruction| told.borrow_mut().push(instruction))
        };
        assert_eq!(build("-Fo deep/a.spv"), Ok(()));
        assert!(fs::read(folder.join("out/deep/a.spv")).unwrap().starts_with(&0x0723_0203u32.to_le_bytes()));
        let told = told.take();
        assert_eq!(told[..2], [&source, &header].map(|name| format!("rerun-if-changed={name}")));
        assert!(told[2].starts_with(&format!("warning={source}:2:")), "{told:?}");
        assert!(build("-Fo a.spv -WX").unwrap_err().contains(": error: "));
        assert!(build("-O3").unwrap_err().starts_with("no output is named"));
        fs::remove_dir_all(folder).unwrap();
    }
}
