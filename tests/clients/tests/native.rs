//! Programs in C, C++ and Python, on the package for this machine.

#![cfg(unix)]

use std::fs;
use std::path::Path;
use std::process::Command;

use hlslc_clients::{c_compiler, installed, own, packaged, run, scratch};

fn pkg_config(flags: &str) -> Vec<String> {
    let mut command = Command::new(installed("pkgconf/bin/pkgconf"));
    command.env("PKG_CONFIG_PATH", packaged("lib/pkgconfig")).args(flags.split(' ')).arg("hlslc");
    run(&mut command).split_whitespace().map(String::from).collect()
}

/// What `api.c` prints if all is well.
fn version() -> String {
    pkg_config("--modversion").concat() + "\n"
}

#[test]
fn c_links_the_shared_library_through_pkg_config_and_leaks_nothing() {
    let program = scratch("shared").join("api");
    run(c_compiler("cc", "c/api.c", &program).args(pkg_config("--cflags --libs")));
    let mut valgrind = Command::new("valgrind");
    valgrind.args(["--error-exitcode=1", "--leak-check=full", "--errors-for-leak-kinds=all"]);
    assert_eq!(run(valgrind.arg(program).env("LD_LIBRARY_PATH", packaged("lib"))), version());
}

#[test]
fn c_links_the_static_library_through_pkg_config() {
    let program = scratch("static").join("api");
    run(c_compiler("cc", "c/api.c", &program).args(["-static", "-s"]).args(pkg_config("--static --cflags --libs")));
    assert_eq!(run(&mut Command::new(program)), version());
}

#[test]
fn cmake_finds_both_libraries_and_the_command() {
    let folder = scratch("cmake");
    let cmake = || Command::new(installed("conda/bin/cmake"));
    let setting = |name: &str, path: &Path| format!("-D{name}={}", path.display());
    let settings =
        [setting("CMAKE_PREFIX_PATH", &packaged("")), setting("CMAKE_MAKE_PROGRAM", &installed("conda/bin/ninja"))];
    run(cmake()
        .args(["-GNinja", "-DCMAKE_EXE_LINKER_FLAGS=-s", "-S"])
        .arg(own("c"))
        .arg("-B")
        .arg(&folder)
        .args(settings));
    run(cmake().arg("--build").arg(&folder));
    for (name, is_shared) in [("shared", true), ("static", false)] {
        assert_eq!(run(&mut Command::new(folder.join(name))), version());
        assert_eq!(run(Command::new("ldd").arg(folder.join(name))).contains("libhlslc.so"), is_shared);
    }
    assert!(fs::read(folder.join("blur.spv")).unwrap().starts_with(&0x0723_0203u32.to_le_bytes()));
}

#[test]
fn compushady_compiles_and_runs_a_shader() {
    let folder = scratch("compushady");
    run(Command::new("cp").arg("-R").arg(installed("compushady/.")).arg(&folder));
    let library = folder.join("compushady/backends/libdxcompiler_x86_64.so");
    std::os::unix::fs::symlink(packaged("drop-in/libdxcompiler.so"), library).unwrap();
    let printed = run(Command::new(installed("conda/bin/python")).arg(own("products.py")).env("PYTHONPATH", folder));
    assert!(printed.starts_with("102 112 70 156\nhlsl.hlsl:9:56: error: "), "{printed}");
}
