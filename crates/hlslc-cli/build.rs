//! Links release builds statically on GNU/Linux, where the dynamic loader takes a third of a small shader's time.
//!
//! `-C target-feature=+crt-static` would do the same, but Cargo can only set it for a whole build, and that rules out
//! shared libraries and procedural macros. So the system libraries that rustc names are led to their static archives
//! by linker scripts. If a trial program cannot be linked and run that way, the build stays dynamic.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

/// Each library that the standard library asks for, and the archives that stand in for it.
const STAND_INS: [(&str, &str); 7] = [
    ("c", "-l:libc.a -l:libgcc_eh.a -l:libgcc.a"),
    ("gcc_s", "-l:libgcc_eh.a"),
    ("dl", "-l:libdl.a"),
    ("m", "-l:libm.a"),
    ("pthread", "-l:libpthread.a"),
    ("rt", "-l:librt.a"),
    ("util", "-l:libutil.a"),
];

/// Lets the kernel map the code with two huge pages, in place of sixty faults. For that its addresses must agree with its
/// place in the file, and the file must be cached in large pieces, as it is when it is written in one go.
const HUGE_PAGE_LAYOUT: [&str; 3] =
    ["-Wl,-z,max-page-size=0x200000", "-Wl,--no-rosegment", "-Wl,--no-mmap-output-file"];

/// The compiler flags of a profile-guided build. Any other may bear on linking, which the trial would not show.
const HARMLESS_FLAGS: [&str; 2] = ["-Cprofile-use=", "-Cllvm-args="];

const TRIAL: &str = "fn main() { assert!(std::panic::catch_unwind(|| panic!()).is_err()); }";

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let variable = |name| env::var(name).unwrap_or_default();
    let flags = variable("CARGO_ENCODED_RUSTFLAGS");
    println!("cargo::rustc-check-cfg=cfg(writes_profile)");
    if flags.contains("profile-generate") {
        println!("cargo::rustc-cfg=writes_profile");
    }
    let is_plain_native_release = variable("PROFILE") == "release"
        && variable("TARGET").ends_with("-linux-gnu")
        && variable("TARGET") == variable("HOST")
        && flags.split('\x1f').all(|flag| flag.is_empty() || HARMLESS_FLAGS.iter().any(|each| flag.starts_with(each)))
        && variable("RUSTC_LINKER").is_empty();
    let folder = variable("OUT_DIR");
    let search = format!("-L{folder}");
    let profile = flags.split('\x1f').find_map(|flag| flag.strip_prefix("-Cprofile-use="));
    let order = profile.map(|profile| Path::new(profile).with_extension("order")).filter(|order| order.exists());
    let order = order.map(|order| format!("-Wl,--no-warn-symbol-ordering,--symbol-ordering-file={}", order.display()));
    let plain = vec![&*search, "-static", "-no-pie"];
    let attempts = [[&plain, &HUGE_PAGE_LAYOUT[..], order.as_deref().as_slice()].concat(), plain];
    let works =
        |arguments: &&Vec<&str>| links_and_runs(Path::new(&folder), &variable("RUSTC"), arguments) == Some(true);
    for argument in attempts.iter().filter(|_| is_plain_native_release).find(works).into_iter().flatten() {
        println!("cargo::rustc-link-arg-bins={argument}");
    }
}

fn links_and_runs(folder: &Path, rustc: &str, arguments: &[&str]) -> Option<bool> {
    for (name, archives) in STAND_INS {
        fs::write(folder.join(format!("lib{name}.so")), format!("GROUP({archives})")).ok()?;
    }
    fs::write(folder.join("trial.rs"), TRIAL).ok()?;
    let flags = arguments.iter().map(|argument| format!("-Clink-arg={argument}"));
    let linked = Command::new(rustc).arg("trial.rs").args(flags).current_dir(folder).output().ok()?;
    Some(linked.status.success() && Command::new(folder.join("trial")).env_clear().output().ok()?.status.success())
}
