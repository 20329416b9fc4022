//! Random C programs that are full of `goto`s. Built by Clang, each must give on every target what it gives natively.

mod program;

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use self::program::{RESULTS, THREADS};
use crate::gpu::{Buffer, Descriptor};
use crate::judges::{Target, binding, filter, installed};

const FLAGS: [&str; 5] = ["-xc", "-w", "-fwrapv", "-fno-strict-aliasing", "-fno-stack-protector"];

/// The program's file stays only if it fails.
pub(crate) fn check(seed: u64) -> Result<()> {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("gotos-{seed}.c"));
    std::fs::write(&path, program::write(seed))?;
    let expected = run_natively(&path)?;
    // Pointers of either width, in text and in bitcode.
    let triple = ["--target=x86_64-linux-gnu", "--target=wasm32", "--target=aarch64-linux-gnu"][seed as usize % 3];
    for (level, form) in [("-O0", "-S"), ("-O2", "-c")] {
        let mut clang = Command::new(installed("clang/bin/clang-22"));
        clang.args(FLAGS).arg(concat!("-I", env!("CARGO_MANIFEST_DIR"), "/../crates/hlslc-shader/include"));
        let module = filter(clang.args([triple, level, form, "-g", "-emit-llvm", "-o-"]).arg(&path), &[])?;
        for target in [Target::Spirv, Target::Dxil, Target::Dxbc].into_iter().filter(|target| target.is_wanted(&[])) {
            let outcome = run(&module, target).and_then(|found| {
                let wrong = found.iter().zip(&expected).position(|(found, expected)| found != expected);
                ensure!(wrong.is_none(), "result {wrong:?} is wrong");
                Ok(())
            });
            outcome.with_context(|| format!("{} with {triple} {level}, as {target:?}", path.display()))?;
        }
    }
    Ok(std::fs::remove_file(path)?)
}

fn run_natively(source: &Path) -> Result<Vec<u32>> {
    let program = source.with_extension("exe");
    filter(Command::new("cc").args(FLAGS).arg("-DNATIVE").arg(source).arg("-o").arg(&program), &[])?;
    let output = filter(&mut Command::new(&program), &[])?;
    std::fs::remove_file(program)?;
    ensure!(output.len() == 4 * THREADS * RESULTS, "the program does not give all its results");
    Ok(output.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect())
}

fn run(module: &[u8], target: Target) -> Result<Vec<u32>> {
    let profile = target.adapt("cs_6_0").context("every target takes a profile")?;
    let mut arguments: Vec<_> = target.arguments(true).chain(["-T", &profile]).collect();
    arguments.extend((target == Target::Spirv).then_some("-fspv-entrypoint-name=main"));
    let compilation = hlslc::compile("gotos.ll", module, &hlslc::Options::from_args(&arguments)?, &hlslc::NoIncludes);
    let errors = || compilation.diagnostics().iter().map(|each| each.rendered()).collect::<String>();
    let object = compilation.object().with_context(errors)?;
    target.validate(object, &arguments)?;
    let binding = binding(b'u', 0).context("u0 is a register")?;
    target.run(object, vec![Buffer { binding, descriptor: Descriptor::Storage, words: vec![0; THREADS * RESULTS] }])
}
