//! Training a build on the project's own shaders, so that the next is optimised and laid out by what ran.
//!
//! A compile is so short that fetching its code costs as much as running it. So the aim is compact code: little is
//! inlined, what never ran is split off, and the rest is put together, by the targets that need it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::command::{self, read, target_folder, workspace};
use crate::cross::rustc;
use crate::judges;

/// For each back end, its flags and the shader models that stand in for 6.0.
const TARGETS: [(&str, &[&str]); 3] =
    [("", &["_6_0"]), ("-spirv -fspv-target-env=vulkan1.2", &["_6_0"]), ("", &["_5_0", "_3_0"])];

/// The other shaders each test one thing, so these count several times.
const PROGRAMS: &str = "tests/shaders/programs";
const ROUNDS_OF_PROGRAMS: usize = 4;

/// Returns the `CARGO_ENCODED_RUSTFLAGS` for `build`, which gives the command that builds for this machine.
pub(crate) fn train(host: &str, build: impl Fn() -> Result<Command>) -> Result<String> {
    let (profdata, folder) = (find_profdata()?, target_folder().join("training"));
    let mut instrumented = build()?;
    instrumented.args(["--bin", "hlslc", "--target-dir"]).arg(&folder);
    command::run(instrumented.env("CARGO_ENCODED_RUSTFLAGS", "-Cprofile-generate"))?;
    let (compiler, runs) = (folder.join(host).join("release/hlslc"), folder.join("runs"));
    if runs.exists() {
        fs::remove_dir_all(&runs)?;
    }
    fs::create_dir_all(&runs)?;

    let mut shaders = Vec::new();
    for name in ["tests/shaders", "examples"].into_iter().chain([PROGRAMS; ROUNDS_OF_PROGRAMS]) {
        gather_shaders(&workspace().join(name), &mut shaders)?;
    }
    // A bit for each target whose compiles run the function.
    let mut users = BTreeMap::<String, u8>::new();
    let counts = |name: &str| runs.join(format!("{name}.profraw"));
    let mut all_counts = Vec::new();
    for (index, (flags, models)) in TARGETS.into_iter().enumerate() {
        let raw = runs.join(index.to_string());
        let mut successes = 0;
        for (path, arguments) in &shaders {
            for model in models.iter().filter(|model| **model == "_6_0" || arguments.contains("_6_0")) {
                let mut command = Command::new(&compiler);
                command.args(format!("{flags} {}", arguments.replace("_6_0", model)).split_whitespace());
                command.arg("-I").arg(workspace().join("tests/shaders")).arg("-Fo").arg(runs.join("object")).arg(path);
                // Not every shader suits every target.
                successes += usize::from(command.env("LLVM_PROFILE_FILE", raw.join("%m")).output()?.status.success());
            }
        }
        ensure!(successes > 0, "the instrumented compiler fails on every shader");
        let merged = counts(&index.to_string());
        command::run(Command::new(&profdata).args(["merge", "-o"]).arg(&merged).arg(raw))?;
        for name in read(Command::new(&profdata).args(["show", "--covered"]).arg(&merged))?.lines() {
            *users.entry(name.rsplit(';').next().unwrap_or(name).into()).or_default() |= 1 << index;
        }
        all_counts.push(merged);
    }
    train_batch(&compiler, &shaders, &runs, &counts("batch"))?;

    // The command line's build script looks for the order beside the profile.
    let profile = folder.join("hlslc.profdata");
    command::run(Command::new(&profdata).args(["merge", "-o"]).arg(&profile).args(all_counts).arg(counts("batch")))?;
    let mut order: Vec<_> = users.iter().collect();
    order.sort_by_key(|(_, users)| (users.count_zeros(), **users));
    fs::write(profile.with_extension("order"), order.iter().map(|(name, _)| format!("{name}\n")).collect::<String>())?;

    let mut flags = format!("-Cprofile-use={}\x1f-Cllvm-args=-profile-summary-cutoff-hot=900000", profile.display());
    if host.contains("-linux-") {
        flags += "\x1f-Cllvm-args=-enable-split-machine-functions";
    }
    Ok(flags)
}

/// Each shader, with each list of arguments that its comments give.
fn gather_shaders(folder: &Path, shaders: &mut Vec<(PathBuf, String)>) -> Result<()> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    for path in paths {
        if path.is_dir() {
            gather_shaders(&path, shaders)?;
        } else if path.extension().is_some_and(|extension| extension == "hlsl") {
            let (text, first) = (fs::read_to_string(&path)?, shaders.len());
            for line in text.lines().filter_map(|line| line.strip_prefix("// hlslc ")) {
                let words: Vec<_> = line.split_whitespace().filter(|word| !word.ends_with(".hlsl")).collect();
                shaders.push((path.clone(), words.join(" ")));
            }
            if shaders.len() == first {
                shaders.push((path, "-T cs_6_0".into()));
            }
        }
    }
    Ok(())
}

/// The programs again, in permutations that share their header.
fn train_batch(compiler: &Path, shaders: &[(PathBuf, String)], folder: &Path, counts: &Path) -> Result<()> {
    let programs = workspace().join(PROGRAMS);
    let mut lines: Vec<_> = shaders.iter().filter(|(path, _)| path.starts_with(&programs)).collect();
    lines.sort();
    lines.dedup();
    let line = |(number, (path, arguments)): (usize, &&(PathBuf, String))| {
        format!("\"{}\" {arguments} -D CASCADES={{2,4}} -o . -s _{number}\n", path.display())
    };
    fs::write(folder.join("list.cfg"), lines.iter().enumerate().map(line).collect::<String>())?;
    let mut command = Command::new(compiler);
    command.current_dir(folder).args(["batch", "list.cfg", "-o", "batch", "-j", "1"]);
    command::run_quietly(command.env("LLVM_PROFILE_FILE", counts))
}

/// It must be of the LLVM that is in rustc.
fn find_profdata() -> Result<PathBuf> {
    let version = rustc(&["--version", "--verbose"])?;
    let major = version.split_once("LLVM version: ").and_then(|(_, rest)| rest.split('.').next()).unwrap_or_default();
    let own = Path::new(&rustc(&["--print", "target-libdir"])?).with_file_name("bin").join("llvm-profdata");
    let is_present = |program: &PathBuf| Command::new(program).arg("--version").output().is_ok();
    if let Some(program) = [own, format!("llvm-profdata-{major}").into()].into_iter().find(is_present) {
        return Ok(program);
    }
    let folder = judges::from_conda("llvm-tools", &[&format!("llvm-tools={major}")]).context(
        "training needs llvm-profdata, which `rustup component add llvm-tools` installs; --untrained does without",
    )?;
    Ok(folder.join("bin/llvm-profdata"))
}
