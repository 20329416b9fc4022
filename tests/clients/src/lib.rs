//! What the tests share: where things are, and running them. Each function panics if it fails.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The root of the checkout.
pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("the tests lie in the checkout")
}

/// A file that lies beside these tests.
pub fn own(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A file of the package that `cargo xtask dist` has laid out.
pub fn packaged(path: &str) -> PathBuf {
    folder_named_by("HLSLC_PACKAGE").join(path)
}

/// A file that `cargo xtask test` has installed.
pub fn installed(path: &str) -> PathBuf {
    folder_named_by("HLSLC_JUDGES").join(path)
}

fn folder_named_by(variable: &str) -> PathBuf {
    std::env::var_os(variable).expect("run these tests with `cargo xtask test`").into()
}

/// A folder for what lasts from one run to the next, such as a build.
pub fn lasting(name: &str) -> PathBuf {
    let program = std::env::current_exe().expect("the test has a path");
    program.ancestors().nth(3).expect("the test lies under Cargo's folder").join("tmp/clients").join(name)
}

/// An empty folder.
pub fn scratch(name: &str) -> PathBuf {
    let folder = lasting(name);
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).expect("Cargo's folder is writable");
    folder
}

/// Cargo with these arguments, in the checkout.
pub fn cargo(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.current_dir(checkout()).args(arguments.split(' '));
    command
}

/// What the program prints. It must succeed.
#[track_caller]
pub fn run(command: &mut Command) -> String {
    let output = match command.output() {
        Ok(output) => output,
        Err(error) => panic!("cannot start {:?}: {error}", command.get_program()),
    };
    let [printed, errors] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success(), "{command:?} ended with {}:\n{printed}{errors}", output.status);
    printed.into_owned()
}

/// Compiles a C program, with any warning an error.
pub fn c_compiler(program: &str, source: &str, output: &Path) -> Command {
    let mut command = Command::new(program);
    command.args(["-std=c99", "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror"]);
    command.arg(own(source)).arg("-o").arg(output);
    command
}
