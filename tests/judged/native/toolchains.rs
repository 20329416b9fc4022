//! Runs Clang and rustc, with the flags that the manual gives.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, PoisonError};

use anyhow::Result;

use crate::judges::{filter, installed};

const INCLUDE: &str = "-Icrates/hlslc-shader/include";
const FOR_C: &str = "-emit-llvm -fconvergent-functions";
const FOR_RUST: &str =
    "--crate-type=rlib -Ccodegen-units=1 -Cllvm-args=-force-attribute=convergent -Cpasses=forceattrs";

/// One way to make a module.
pub(super) struct Build {
    pub name: &'static str,
    c: &'static str,
    rust: &'static str,
}

/// In the last, only LLVM optimises Rust, which also unwinds.
pub(super) const BUILDS: [Build; 3] = [
    Build { name: "O0.ll", c: "-O0 -S", rust: "-Copt-level=0 -Cpanic=abort --emit=llvm-ir" },
    Build { name: "O2.ll", c: "-O2 -S", rust: "-Copt-level=2 -Cpanic=abort --emit=llvm-ir" },
    Build { name: "debug.bc", c: "-O1 -g -c", rust: "-g -Cdebug-assertions=off -Cpasses=default<O2> --emit=llvm-bc" },
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Language {
    C,
    Rust,
}

/// One of the examples, or a file under `tests/native`.
#[derive(Clone, Copy)]
pub(super) struct Program {
    pub language: Language,
    pub name: &'static str,
}

/// The output of a command in the checkout's root. It is made once in each run.
fn built(program: impl AsRef<Path>, arguments: &str, name: &str) -> Result<PathBuf> {
    fed(program, arguments, "", name)
}

fn fed(program: impl AsRef<Path>, arguments: &str, input: &str, name: &str) -> Result<PathBuf> {
    static BUILT: Mutex<BTreeMap<String, PathBuf>> = Mutex::new(BTreeMap::new());
    let mut built = BUILT.lock().unwrap_or_else(PoisonError::into_inner);
    if !built.contains_key(name) {
        let output = folder().join(name);
        std::fs::create_dir_all(folder())?;
        let mut command = Command::new(program.as_ref());
        command.current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("..")).arg("-L").arg(folder());
        filter(command.args(arguments.split(' ')).arg("-o").arg(&output), input.as_bytes())?;
        built.insert(name.into(), output);
    }
    Ok(built[name].clone())
}

fn folder() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("native")
}

fn clang(arguments: &str, name: &str) -> Result<PathBuf> {
    built(
        installed("clang/bin/clang-22"),
        &format!("{INCLUDE} -Wall -Wextra -Werror -Qunused-arguments {arguments}"),
        name,
    )
}

fn rustc(arguments: &str, name: &str) -> Result<PathBuf> {
    let library = "--edition=2024 --crate-type=rlib --crate-name=hlslc_shader crates/hlslc-shader/src/lib.rs";
    built("rustc", library, "libhlslc_shader.rlib")?;
    built("rustc", &format!("--edition=2024 -Dwarnings --extern=hlslc_shader {arguments}"), name)
}

pub(super) fn host() -> Result<PathBuf> {
    built("cc", "tests/native/host.c -rdynamic -pthread -ldl", "host")
}

impl Program {
    /// Its file, and a name for what is made of that.
    fn source(self) -> (String, String) {
        let path = match (self.language, self.name) {
            (Language::C, name @ ("histogram" | "textured")) => format!("examples/c/{name}.c"),
            (Language::C, name) => format!("tests/native/{name}.c"),
            (Language::Rust, "histogram" | "textured") => "examples/rust/lib.rs".into(),
            (Language::Rust, name) => format!("tests/native/{name}.rs"),
        };
        (path.replace(['/', '.'], "_"), path)
    }

    pub(super) fn module(self, build: &Build) -> Result<Vec<u8>> {
        let (name, path) = self.source();
        let name = format!("{name}-{}", build.name);
        Ok(std::fs::read(match self.language {
            Language::C => clang(&format!("{path} {FOR_C} {}", build.c), &name)?,
            Language::Rust => rustc(&format!("{path} {FOR_RUST} {}", build.rust), &name)?,
        })?)
    }

    /// For [`host`].
    pub(super) fn library(self) -> Result<PathBuf> {
        let (name, path) = self.source();
        let library = format!("{name}.so");
        match self.language {
            Language::C => {
                let object = clang(&format!("{path} -O1 -fPIC -c"), &format!("{name}.o"))?;
                built("cc", &format!("-shared -l:{} -lm", object.file_name().unwrap_or_default().display()), &library)
            }
            // `std` brings the panic handler.
            Language::Rust => {
                rustc(&format!("{path} --crate-type=rlib --crate-name={name}"), &format!("lib{name}.rlib"))?;
                fed("rustc", "- --crate-type=cdylib", &format!("extern crate {name};"), &library)
            }
        }
    }
}
