//! The project's chores.

mod clients;
mod command;
mod cross;
mod dist;
mod judges;
mod lint;
mod profile_guided;

use std::process::ExitCode;

use anyhow::{Result, bail};

use crate::command::{cargo, run};

const USAGE: &str = "\
cargo xtask test [FILTER]            Run the tests, after installing the outside judges under target/judges
cargo xtask test --all [FILTER]      The same, and the slow ones and those that need Debian or Wine
cargo xtask judge [--all] [FILTER]   Run only the judged shaders
cargo xtask clients [--all] [FILTER] Run only the tests in which other programs use the libraries and the packages
cargo xtask lint                     Check the format and the lints of every language in the project
cargo xtask dist [--target T]        Lay out the command and the libraries under target/dist; --untrained or --debug builds sooner
cargo xtask cross T COMMAND...       Run a Cargo command for the target T, even if rustup lacks it
cargo xtask bench [FILE FLAGS...]    Measure the examples, or one shader with its compiler flags
cargo xtask bench --edits FILE ...   Measure the language server on one shader, with its compiler flags";

/// The packages that have tests behind the feature `judges`.
const JUDGED_PACKAGES: [&str; 5] = ["hlslc-cli", CLIENTS, "hlslc-dxcompiler", "hlslc-judged", "hlslc-spirv"];
const CLIENTS: &str = "hlslc-clients";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let result = match arguments.as_slice() {
        ["test", filters @ ..] => test(None, filters),
        ["judge", filters @ ..] => test(Some("hlslc-judged"), filters),
        ["clients", filters @ ..] => test(Some(CLIENTS), filters),
        ["lint"] => lint::run(),
        ["cross", target, verb, rest @ ..] => {
            cross::cargo_for(target, verb).and_then(|mut cargo| run(cargo.args(rest)))
        }
        ["dist", flags @ ..] => dist::run(flags).map(|folder| println!("{}", folder.display())),
        ["bench", shader @ ..] => bench(shader),
        _ => Err(anyhow::anyhow!("usage:\n{USAGE}")),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

/// With no `package`, it tests the whole workspace.
fn test(package: Option<&str>, filters: &[&str]) -> Result<()> {
    let (all, filters) = filters.strip_prefix(&["--all"]).map_or((false, filters), |rest| (true, rest));
    if let Some(flag) = filters.iter().find(|filter| filter.starts_with('-')) {
        bail!("unknown flag {flag}; usage:\n{USAGE}");
    }
    let is_tested = |name: &str| package.is_none_or(|package| package == name);
    let mut command = cargo();
    command.envs(judges::install(all)?).args(["test", "--no-fail-fast", "--quiet"]);
    command.arg(package.map_or("--workspace".into(), |name| format!("--package={name}")));
    command.args(JUDGED_PACKAGES.iter().filter(|name| is_tested(name)).map(|name| format!("--features={name}/judges")));
    if is_tested(CLIENTS) {
        clients::install(all)?;
        command.args(all.then_some("--features=hlslc-clients/all"));
        command.env("HLSLC_PACKAGE", dist::run(&["--debug"])?);
    }
    run(command.arg("--").args(filters))
}

fn bench(shader: &[&str]) -> Result<()> {
    run(cargo().args(["build", "--release", "--package", "hlslc-cli", "--package", "hlslc-bench"]))?;
    let program = command::target_folder().join("release/hlslc-bench");
    run(std::process::Command::new(program).args(shader))
}
