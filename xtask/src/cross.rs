//! Building for another system than this one.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::command::{cargo, read, target_folder, workspace};
use crate::judges;

pub(crate) fn host() -> Result<String> {
    rustc(&["--print", "host-tuple"])
}

/// A command such as `cargo build`, for `target`. If Rust has no standard library for that, it is built too, from
/// conda-forge's sources.
pub(crate) fn cargo_for(target: &str, verb: &str) -> Result<Command> {
    let mut command = cargo();
    command.args([verb, "--target", target]);
    if !Path::new(&rustc(&["--print", "target-libdir", "--target", target])?).exists() {
        let version = rustc(&["--version"])?;
        let package = format!("rust-src={}", version.split(' ').nth(1).unwrap_or_default());
        let sources = judges::from_conda("rust-src", &[&package])
            .with_context(|| format!("Rust lacks the target {target}; `rustup target add {target}` adds it"))?;
        command.arg(if target.starts_with("wasm") { "-Zbuild-std=std,panic_abort" } else { "-Zbuild-std" });
        // Some build scripts watch `RUSTC_BOOTSTRAP`, so sharing their results would make both builds start again.
        command.env("CARGO_BUILD_BUILD_DIR", target_folder().join("cross"));
        // Cargo has no other way to take the sources from outside the toolchain.
        command
            .env("RUSTC_BOOTSTRAP", "1")
            .env("__CARGO_TESTS_ONLY_SRC_ROOT", sources.join("lib/rustlib/src/rust/library"));
    }
    Ok(command)
}

pub(crate) fn rustc(arguments: &[&str]) -> Result<String> {
    read(Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into())).args(arguments).current_dir(workspace()))
}
