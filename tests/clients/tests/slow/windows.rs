//! The package for Windows, built with MinGW and run under Wine.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use hlslc_clients::{c_compiler, cargo, checkout, lasting, packaged, run, scratch};

const GCC: &str = "x86_64-w64-mingw32-gcc";
/// What `.cargo/config.toml` does for all that Rust links, and says why.
const FOR_WINE_8: &str = "-Wl,--wrap=ProcessPrng,--defsym=__wrap_ProcessPrng=SystemFunction036";
const TARGET: &str = "x86_64-pc-windows-gnu";

/// Once it is here, Wine is ready too.
static PACKAGE: LazyLock<PathBuf> = LazyLock::new(|| {
    for program in [GCC, "wine"] {
        let is_present = Command::new(program).arg("--version").output().is_ok();
        assert!(is_present, "{program} is missing; `apt-get install wine wine64 gcc-mingw-w64-x86-64` installs it");
    }
    fs::create_dir_all(lasting("wine")).unwrap();
    assert!(wine("wineboot").stdout(Stdio::null()).stderr(Stdio::null()).status().unwrap().success());
    run(&mut cargo(&format!("xtask dist --debug --target {TARGET}"))).trim().into()
});

/// Wine has a d3dcompiler_47 of its own, which must not answer for ours.
fn under_wine(command: &mut Command) -> &mut Command {
    let overrides = "d3dcompiler_47=n;mscoree,mshtml,winemenubuilder.exe,winedbg.exe=";
    command.env("WINEPREFIX", lasting("wine")).env("WINEDEBUG", "-all").env("WINEDLLOVERRIDES", overrides);
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY")
}

fn wine(program: impl AsRef<Path>) -> Command {
    let mut command = Command::new("wine");
    under_wine(&mut command).arg(program.as_ref());
    command
}

#[test]
fn windows_programs_use_d3dcompiler() {
    let folder = scratch("d3dcompiler");
    fs::copy(PACKAGE.join("drop-in/d3dcompiler_47.dll"), folder.join("d3dcompiler_47.dll")).unwrap();
    run(c_compiler(GCC, "c/d3dcompiler.c", &folder.join("client.exe")).arg("-ld3dcompiler_47"));
    assert_eq!(run(wine("client.exe").current_dir(folder)).trim(), "done");
}

#[test]
fn windows_programs_use_both_c_libraries() {
    let folder = scratch("windows-c");
    fs::copy(PACKAGE.join("bin/hlslc_c.dll"), folder.join("hlslc_c.dll")).unwrap();
    for (name, flags) in [("shared.exe", &[][..]), ("static.exe", &["--static"])] {
        let mut pkg_config = Command::new(hlslc_clients::installed("pkgconf/bin/pkgconf"));
        let found =
            run(pkg_config.args(flags).args(["--cflags", "--libs"]).arg(PACKAGE.join("lib/pkgconfig/hlslc.pc")));
        let mut gcc = c_compiler(GCC, "c/api.c", &folder.join(name));
        run(gcc.args(["-s", FOR_WINE_8]).args(flags).args(found.split_whitespace()));
        let version = format!("hlslc {}", run(wine(name).current_dir(&folder)).trim());
        assert_eq!(version, run(Command::new(packaged("bin/hlslc")).arg("--version")).trim());
    }
}

#[test]
fn windows_commands_write_what_ours_writes() {
    let folder = scratch("windows-commands");
    fs::copy(checkout().join("examples/material.hlsl"), folder.join("a.hlsl")).unwrap();
    for (name, profile) in [("dxc", "ps_6_0"), ("fxc", "ps_5_0")] {
        let windows = wine(PACKAGE.join(format!("drop-in/{name}.exe")));
        let [here, there] = [Command::new(packaged(&format!("drop-in/{name}"))), windows].map(|mut command| {
            run(command.current_dir(&folder).args(["/T", profile, "/Fo", "object", "a.hlsl"]));
            let object = fs::read(folder.join("object")).unwrap();
            fs::remove_file(folder.join("object")).unwrap();
            object
        });
        assert!(here == there, "{name} differs");
    }
}

#[test]
fn windows_hassle_uses_dxcompiler() {
    let mut tests =
        cargo(&format!("xtask cross {TARGET} test --package hlslc-clients --features judges --test hassle"));
    tests.env("HLSLC_PACKAGE", &*PACKAGE).env("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER", "wine");
    assert!(run(under_wine(&mut tests)).contains("test it_reflects ... ok"));
}
