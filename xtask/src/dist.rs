//! Building all that is released, and laying it out under `target/dist/TARGET`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};

use crate::command::{self, cargo, target_folder, workspace};
use crate::{cross, profile_guided};

/// What differs from one family of systems to the next.
struct System {
    /// A part of the target's name.
    mark: &'static str,
    packages: &'static [&'static str],
    /// What Cargo calls a file, and where it goes.
    files: &'static [(&'static str, &'static str)],
    /// Other names for a file, from the folder that they are in.
    aliases: &'static [(&'static str, &'static str)],
    /// The shared library, its import library and the static one, for CMake.
    libraries: [&'static str; 3],
    /// What the static library needs.
    system_libraries: &'static [&'static str],
}

const PACKAGES: [&str; 2] = ["hlslc-cli", "hlslc-capi"];
/// Its release is built apart, with the profile `small`, and is never trained.
const SMALL_PACKAGE: &str = "hlslc-dxcompiler";

const WINDOWS_LIBRARIES: &[&str] = &["kernel32", "ntdll", "userenv", "ws2_32", "dbghelp"];
const WINDOWS_ALIASES: &[(&str, &str)] = &[
    ("drop-in/dxc.exe", "../bin/hlslc.exe"),
    ("drop-in/fxc.exe", "../bin/hlslc.exe"),
    ("drop-in/dxil.dll", "dxcompiler.dll"),
];

const SYSTEMS: [System; 4] = [
    System {
        mark: "-linux-gnu",
        packages: &[],
        files: &[
            ("hlslc", "bin/hlslc"),
            ("libhlslc_c.so", "lib/libhlslc.so"),
            ("libhlslc_c.a", "lib/libhlslc.a"),
            ("libdxcompiler.so", "drop-in/libdxcompiler.so"),
        ],
        aliases: &[
            ("drop-in/dxc", "../bin/hlslc"),
            ("drop-in/fxc", "../bin/hlslc"),
            ("drop-in/libdxil.so", "libdxcompiler.so"),
        ],
        libraries: ["lib/libhlslc.so", "", "lib/libhlslc.a"],
        system_libraries: &["pthread", "dl", "m"],
    },
    System {
        mark: "-apple-darwin",
        packages: &[],
        files: &[
            ("hlslc", "bin/hlslc"),
            ("libhlslc_c.dylib", "lib/libhlslc.dylib"),
            ("libhlslc_c.a", "lib/libhlslc.a"),
            ("libdxcompiler.dylib", "drop-in/libdxcompiler.dylib"),
        ],
        aliases: &[
            ("drop-in/dxc", "../bin/hlslc"),
            ("drop-in/fxc", "../bin/hlslc"),
            ("drop-in/libdxil.dylib", "libdxcompiler.dylib"),
        ],
        libraries: ["lib/libhlslc.dylib", "", "lib/libhlslc.a"],
        system_libraries: &[],
    },
    System {
        mark: "-windows-gnu",
        packages: &["hlslc-d3dcompiler"],
        files: &[
            ("hlslc.exe", "bin/hlslc.exe"),
            ("hlslc_c.dll", "bin/hlslc_c.dll"),
            ("libhlslc_c.dll.a", "lib/libhlslc.dll.a"),
            ("libhlslc_c.a", "lib/libhlslc.a"),
            ("dxcompiler.dll", "drop-in/dxcompiler.dll"),
            ("d3dcompiler_47.dll", "drop-in/d3dcompiler_47.dll"),
            ("libdxcompiler.dll.a", "drop-in/libdxcompiler.dll.a"),
        ],
        aliases: WINDOWS_ALIASES,
        libraries: ["bin/hlslc_c.dll", "lib/libhlslc.dll.a", "lib/libhlslc.a"],
        system_libraries: WINDOWS_LIBRARIES,
    },
    System {
        mark: "-windows-msvc",
        packages: &["hlslc-d3dcompiler"],
        files: &[
            ("hlslc.exe", "bin/hlslc.exe"),
            ("hlslc_c.dll", "bin/hlslc_c.dll"),
            ("hlslc_c.dll.lib", "lib/hlslc.lib"),
            ("hlslc_c.lib", "lib/hlslc_static.lib"),
            ("dxcompiler.dll", "drop-in/dxcompiler.dll"),
            ("d3dcompiler_47.dll", "drop-in/d3dcompiler_47.dll"),
            ("dxcompiler.dll.lib", "drop-in/dxcompiler.lib"),
        ],
        aliases: WINDOWS_ALIASES,
        libraries: ["bin/hlslc_c.dll", "lib/hlslc.lib", "lib/hlslc_static.lib"],
        system_libraries: WINDOWS_LIBRARIES,
    },
];

/// From the checkout. Each `@NAME@` in them is filled in.
const TEXTS: [(&str, &str); 9] = [
    ("libraries/hlslc-capi/include/hlslc.h", "include/hlslc.h"),
    ("crates/hlslc-shader/include/hlslc_shader.h", "include/hlslc_shader.h"),
    ("libraries/hlslc-capi/package/hlslc.pc.in", "lib/pkgconfig/hlslc.pc"),
    ("libraries/hlslc-capi/package/hlslc-config.cmake.in", "lib/cmake/hlslc/hlslc-config.cmake"),
    ("libraries/hlslc-capi/package/hlslc-config-version.cmake.in", "lib/cmake/hlslc/hlslc-config-version.cmake"),
    ("examples/hlslc.cmake", "lib/cmake/hlslc/hlslc.cmake"),
    ("README.md", "README.md"),
    ("LICENSE-APACHE", "LICENSE-APACHE"),
    ("LICENSE-MIT", "LICENSE-MIT"),
];

/// Returns the folder that it has filled.
pub(crate) fn run(mut flags: &[&str]) -> Result<PathBuf> {
    let host = cross::host()?;
    let (mut target, mut is_debug, mut is_trained) = (&*host, false, true);
    while !flags.is_empty() {
        match flags {
            ["--target", name, rest @ ..] => (target, flags) = (name, rest),
            ["--debug", rest @ ..] => (is_debug, flags) = (true, rest),
            ["--untrained", rest @ ..] => (is_trained, flags) = (false, rest),
            _ => bail!("usage: cargo xtask dist [--target TARGET] [--untrained] [--debug]"),
        }
    }
    let system = SYSTEMS.iter().find(|system| target.contains(system.mark));
    let system = system.context("the target must be GNU/Linux, Windows or macOS")?;
    let named = Some(target).filter(|target| **target != host || !is_debug);
    let mut command = build_command(system, named, is_debug)?;
    if is_trained && !is_debug && target == host {
        command.env("CARGO_ENCODED_RUSTFLAGS", profile_guided::train(&host, || build_command(system, named, false))?);
    }
    command::run(&mut command)?;
    if !is_debug {
        command::run(&mut small_build_command(target)?)?;
    }
    let built = |name: &str| {
        let released = if name.contains("dxcompiler") { "small" } else { "release" };
        target_folder().join(named.unwrap_or_default()).join(if is_debug { "debug" } else { released }).join(name)
    };
    let folder = target_folder().join("dist").join(if is_debug { format!("{target}-debug") } else { target.into() });
    lay_out(system, built, &folder)?;
    Ok(folder)
}

/// With no `target`, the build shares its work with `cargo test`.
fn build_command(system: &System, target: Option<&str>, is_debug: bool) -> Result<Command> {
    let mut command = match target {
        Some(target) => cross::cargo_for(target, "build")?,
        None => {
            let mut command = cargo();
            command.arg("build");
            command
        }
    };
    if is_debug {
        command.args(["--package", SMALL_PACKAGE]);
    } else {
        command.args(["--release", "--config", "profile.release.strip=true"]);
    }
    command.args(PACKAGES.iter().chain(system.packages).flat_map(|package| ["--package", package]));
    Ok(command)
}

fn small_build_command(target: &str) -> Result<Command> {
    let mut command = cross::cargo_for(target, "rustc")?;
    command.args(["--profile", "small", "--package", SMALL_PACKAGE]);
    // For this target, a toolchain that has LLD links with it, and LLD can merge functions that have the same code.
    let lld = Path::new(&cross::rustc(&["--print", "target-libdir"])?).with_file_name("bin").join("gcc-ld");
    if target == "x86_64-unknown-linux-gnu" && target == cross::host()? && lld.exists() {
        command.args(["--", "-Clink-arg=-Wl,--icf=all"]);
    }
    Ok(command)
}

fn lay_out(system: &System, built: impl Fn(&str) -> PathBuf, folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    let place = |name: &str| {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder)).map(|()| path)
    };
    for (name, destination) in system.files {
        fs::copy(built(name), place(destination)?).with_context(|| format!("cannot copy {name}"))?;
    }
    for (name, original) in system.aliases {
        let path = place(name)?;
        #[cfg(unix)]
        if !system.mark.contains("windows") {
            std::os::unix::fs::symlink(original, path)?;
            continue;
        }
        fs::copy(path.with_file_name(original), path)?;
    }
    let [shared, import, archive] = system.libraries;
    let link_flags: Vec<_> = system.system_libraries.iter().map(|name| format!("-l{name}")).collect();
    let blanks = [
        ("@VERSION@", env!("CARGO_PKG_VERSION")),
        ("@SHARED@", shared),
        ("@IMPORT@", import),
        ("@STATIC@", archive),
        ("@SYSTEM_LIBRARIES@", &system.system_libraries.join(";")),
        ("@SYSTEM_FLAGS@", &link_flags.join(" ")),
    ];
    for (name, destination) in TEXTS {
        let text = fs::read_to_string(workspace().join(name)).with_context(|| format!("cannot read {name}"))?;
        fs::write(place(destination)?, blanks.iter().fold(text, |text, (blank, value)| text.replace(blank, value)))?;
    }
    for page in fs::read_dir(workspace().join("docs"))?.flatten().filter(|page| page.path().is_file()) {
        fs::copy(page.path(), place(&format!("docs/{}", page.file_name().display()))?)?;
    }
    Ok(())
}
