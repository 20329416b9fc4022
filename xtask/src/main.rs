//! The project's chores.

mod command;
mod cross;
mod dist;
mod judges;
mod profile_guided;

use std::process::ExitCode;

use anyhow::{Result, bail};

use crate::command::{cargo, run};

const USAGE: &str = "\
cargo xtask test [FILTER]          Run all tests, after installing the outside judges under target/judges
cargo xtask test --all [FILTER]    The same, and DXBC too, whose judge needs Debian
cargo xtask judge [--all] [FILTER] Run only the tests that need the judges
cargo xtask dist [--target T]      Lay out the command and the libraries under target/dist; --untrained or --debug builds sooner
cargo xtask bench [FILE FLAGS...]  Measure the examples, or one shader with its compiler flags
cargo xtask bench --edits FILE ... Measure the language server on one shader, with its compiler flags";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let result = match arguments.as_slice() {
        ["test", filters @ ..] => {
            test(&["--workspace", "--features", "hlslc-cli/judges,hlslc-dxcompiler/judges,hlslc-spirv/judges"], filters)
        }
        ["judge", filters @ ..] => test(&["--package", "hlslc-judged"], filters),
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

fn test(packages: &[&str], filters: &[&str]) -> Result<()> {
    let (all, filters) = filters.strip_prefix(&["--all"]).map_or((false, filters), |rest| (true, rest));
    if let Some(flag) = filters.iter().find(|filter| filter.starts_with('-')) {
        bail!("unknown flag {flag}; usage:\n{USAGE}");
    }
    let environment = judges::install(all)?;
    let mut command = cargo();
    command.args(["test", "--no-fail-fast", "--quiet", "--features", "hlslc-judged/judges"]).args(packages);
    command.arg("--").args(filters);
    run(command.envs(environment))
}

fn bench(shader: &[&str]) -> Result<()> {
    run(cargo().args(["build", "--release", "--package", "hlslc-cli", "--package", "hlslc-bench"]))?;
    let program = command::target_folder().join("release/hlslc-bench");
    run(std::process::Command::new(program).args(shader))
}
