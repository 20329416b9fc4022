//! Compiles each shader under `shaders/` and `../examples/` for each target, with and without optimisation. Every
//! output must validate, and a shader that states results must give them on lavapipe. `docs/testing.md` has the format.

mod breaches;
mod case;
mod direct3d9;
mod dxbc_translator;
mod dxc;
mod dxil_translator;
mod dxil_validator;
mod generated;
mod gotos;
mod gpu;
mod judges;
mod linking;
mod mutation;
mod native;
mod reflection;
mod render;

use std::path::{Path, PathBuf};

use anyhow::Context;
use libtest_mimic::{Arguments, Trial};

use crate::case::Case;

type SeededCheck = fn(u64) -> anyhow::Result<()>;

/// Each with how many seeds it gets by default.
const GENERATORS: [(&str, SeededCheck, u64); 2] = [("generated", check_generated, 12), ("gotos", gotos::check, 6)];

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut files = Vec::new();
    collect(&root.join("shaders"), &mut files);
    collect(&root.join("../examples"), &mut files);
    files.sort();
    let name_of = |path: &Path| path.strip_prefix(root).unwrap_or(path).display().to_string();
    let mutated = files.clone().into_iter().map(|path| {
        Trial::test(format!("mutated/{}", name_of(&path)), move || {
            let case = Case::read(&path)?;
            seeds(12).try_for_each(|seed| case.check_mutant(seed)).map_err(|error| format!("{error:#}").into())
        })
    });
    let trials = files.into_iter().map(|path| {
        Trial::test(name_of(&path), move || {
            Case::read(&path).and_then(|case| case.check()).map_err(|error| format!("{error:#}").into())
        })
    });
    let generated = GENERATORS.into_iter().flat_map(|(name, check, count)| {
        seeds(count).map(move |seed| {
            Trial::test(format!("{name}/{seed}"), move || {
                let outcome = if seeds(count).count() > 1 { check_alone(name, seed) } else { check(seed) };
                outcome.map_err(|error| format!("{error:#}").into())
            })
        })
    });
    let mut linked = Vec::new();
    collect(&root.join("linking"), &mut linked);
    let trials = trials.chain(linked.into_iter().map(|path| {
        Trial::test(name_of(&path), move || {
            Case::read(&path).and_then(|case| case.check_mixed_libraries()).map_err(|error| format!("{error:#}").into())
        })
    }));
    let trials = trials.chain([Trial::test("linking/passed resources", || {
        linking::check_passed_resources().map_err(|error| format!("{error:#}").into())
    })]);
    let mut rendered = Vec::new();
    if std::env::var_os("HLSLC_ALL_JUDGES").is_some() {
        collect(&root.join("direct3d9"), &mut rendered);
    }
    let rendered = rendered.into_iter().map(|path| {
        Trial::test(name_of(&path), move || direct3d9::check(&path).map_err(|error| format!("{error:#}").into()))
    });
    libtest_mimic::run(
        &Arguments::from_args(),
        trials.chain(native::trials()).chain(rendered).chain(generated).chain(mutated).collect(),
    )
    .exit();
}

/// The first `count`, or those that `HLSLC_SEEDS` gives as `FIRST..END`.
fn seeds(count: u64) -> std::ops::Range<u64> {
    let Ok(text) = std::env::var("HLSLC_SEEDS") else { return 0..count };
    let range = text.split_once("..").and_then(|(first, end)| Some(first.parse().ok()?..end.parse().ok()?));
    range.expect("HLSLC_SEEDS is a range, such as 0..1000")
}

/// dxil-spirv ends its process on some valid control flow, which must not end a long run.
fn check_alone(name: &str, seed: u64) -> anyhow::Result<()> {
    let mut alone = std::process::Command::new(std::env::current_exe()?);
    let output = alone.arg(format!("{name}/")).env("HLSLC_SEEDS", format!("{seed}..{}", seed + 1)).output()?;
    anyhow::ensure!(output.status.success(), "{}", String::from_utf8_lossy(&[output.stdout, output.stderr].concat()));
    Ok(())
}

/// The shader's file stays only if it fails.
fn check_generated(seed: u64) -> anyhow::Result<()> {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("generated-{seed}.hlsl"));
    std::fs::write(&path, generated::shader(seed))?;
    Case::read(&path)?.check().with_context(|| path.display().to_string())?;
    Ok(std::fs::remove_file(path)?)
}

fn collect(folder: &Path, files: &mut Vec<PathBuf>) {
    for entry in std::fs::read_dir(folder).expect("the folder of shaders is readable") {
        let path = entry.expect("the folder of shaders is readable").path();
        if path.is_dir() {
            collect(&path, files);
        } else if path.extension().is_some_and(|extension| extension == "hlsl" || extension == "ll") {
            files.push(path);
        }
    }
}
