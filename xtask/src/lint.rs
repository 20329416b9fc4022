//! The formatters, linters and type checkers of every language in the project.

use std::process::Command;

use anyhow::Result;

use crate::clients::NODE;
use crate::command::{self, cargo, read, workspace};
use crate::judges;

const FEATURES: [&str; 4] = ["dxil", "spirv", "d3dbc", "llvm"];

const CONDA_PACKAGES: &[&str] = &[
    "actionlint=1.7.12",
    "biome=2.4.10",
    "cppcheck=2.20.1",
    "mypy=2.3.0",
    NODE,
    "ruff=0.16.9",
    "shellcheck=0.11.0",
    "typescript=5.9.3",
];

/// The files that each command is given, as Git's patterns.
const LINTERS: &[(&str, &str)] = &[
    ("*.c *.h", "cppcheck --quiet --error-exitcode=1 --std=c99 --language=c --enable=warning,performance,portability"),
    ("*.py", "ruff format --quiet --check --no-cache --line-length=120"),
    ("*.py", "ruff check --quiet --no-cache --line-length=120 --select=B,E,F,I,UP"),
    ("*.py", "mypy --strict --ignore-missing-imports --no-error-summary --cache-dir=target/mypy"),
    (
        "examples/*.mjs tests/*.mjs",
        "biome ci --error-on-warnings --indent-style=space --indent-width=4 --line-width=120",
    ),
    ("examples/*.mjs", "tsc --noEmit --allowJs --checkJs --strict --target es2022 --module es2022"),
    (".ci/run", "shellcheck"),
    (".github/workflows/*.yml", "actionlint"),
];

pub(crate) fn run() -> Result<()> {
    check_rust()?;
    check_other_languages()
}

fn check_rust() -> Result<()> {
    let run_cargo = |line: &str| command::run(cargo().args(line.split(' ')).env("RUSTDOCFLAGS", "-Dwarnings"));
    run_cargo("fmt --all --check")?;
    // Clippy would have to build wgpu, so `cargo xtask test --all` runs it on this one.
    run_cargo("fmt --check --manifest-path examples/wgpu/Cargo.toml")?;
    run_cargo("clippy --workspace --all-targets --all-features -- -Dwarnings")?;
    for choice in 0..1 << FEATURES.len() {
        let features: Vec<_> = FEATURES.into_iter().zip(0..).filter(|(_, bit)| choice >> bit & 1 == 1).collect();
        let features = features.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(",");
        run_cargo(&format!(
            "clippy --quiet --package hlslc --no-default-features --features={features} -- -Dwarnings"
        ))?;
    }
    run_cargo("package --quiet --workspace --allow-dirty --no-verify --no-metadata")?;
    run_cargo("doc --quiet --package hlslc --no-deps")
}

fn check_other_languages() -> Result<()> {
    // Some of them start others: Node for tsc, and shellcheck for the workflows' scripts.
    let prefix = judges::from_conda("linters", CONDA_PACKAGES)?;
    let own = prefix.join("bin");
    let inherited = std::env::var_os("PATH").unwrap_or_default();
    let path = std::env::join_paths([own.clone()].into_iter().chain(std::env::split_paths(&inherited)))?;
    for (patterns, line) in LINTERS {
        let mut git = Command::new("git");
        git.current_dir(workspace()).args(["ls-files", "--cached", "--others", "--exclude-standard"]);
        let files = read(git.args(patterns.split(' ')))?;
        let (program, flags) = line.split_once(' ').unwrap_or((line, ""));
        let mut linter = Command::new(own.join(program));
        linter.current_dir(workspace()).env("PATH", &path).env("CONDA_PREFIX", &prefix);
        command::run_quietly(linter.args(flags.split_whitespace()).args(files.lines()))?;
    }
    // The VS Code extension pins its own tools, and has its dependencies' types to be checked against.
    for line in ["ci --no-audit --no-fund", "run check", "run package"] {
        let mut npm = Command::new(own.join("npm"));
        command::run_quietly(
            npm.current_dir(workspace().join("editors/vscode")).env("PATH", &path).args(line.split(' ')),
        )?;
    }
    Ok(())
}
