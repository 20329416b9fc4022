//! Shaders in C and Rust, built by Clang and rustc with and without optimisation. A kernel must give what the same code gives
//! natively, and the example of a vertex and a pixel shader must draw the right colour, on every target.

mod drawing;
mod toolchains;

use std::process::Command;

use anyhow::{Context, Result, ensure};
use libtest_mimic::Trial;

use self::toolchains::{BUILDS, Build, Language, Program};
use crate::gpu::{Buffer, Descriptor};
use crate::judges::{Target, binding, filter};

/// In each buffer, as `native/host.c` has it.
const WORDS: usize = 512;
const MODERN: &[Target] = &[Target::Dxil, Target::Spirv];
const ALL: &[Target] = &[Target::Dxil, Target::Spirv, Target::Dxbc];

struct Kernel {
    program: Program,
    entry: &'static str,
    threads: u32,
    targets: &'static [Target],
}

/// Each entry point of `native/kernels`, with its threads and targets.
const KERNELS: [(&str, u32, &[Target]); 7] = [
    ("by_value", 8, ALL),
    ("layouts", 8, ALL),
    ("pointers", 8, ALL),
    ("atomics", 64, ALL),
    ("maths", 8, ALL),
    ("waves", 16, MODERN),
    ("convergence", 8, MODERN),
];

pub(crate) fn trials() -> Vec<Trial> {
    let mut trials = Vec::new();
    let mut add = |language: Language, name: &str, check: Box<dyn FnOnce() -> Result<()> + Send>| {
        let name = format!("native/{language:?}/{name}");
        trials.push(Trial::test(name, move || check().map_err(|error| format!("{error:#}").into())));
    };
    for language in [Language::C, Language::Rust] {
        let [histogram, textured, kernels] =
            ["histogram", "textured", "kernels"].map(|name| Program { language, name });
        let mut all = vec![Kernel { program: histogram, entry: "histogram", threads: 64, targets: ALL }];
        all.extend(KERNELS.map(|(entry, threads, targets)| Kernel { program: kernels, entry, threads, targets }));
        if language == Language::Rust {
            all.extend(["integers", "idioms"].map(|entry| Kernel {
                program: kernels,
                entry,
                threads: 8,
                targets: ALL,
            }));
            let panics = Kernel { program: kernels, entry: "panics", threads: 8, targets: ALL };
            let expected = [&[2, 1, 11, 17, 1, 1, 1, 1], &[0; WORDS - 8][..]].concat();
            add(language, panics.entry, Box::new(move || panics.check(&expected)));
        }
        for kernel in all {
            add(language, kernel.entry, Box::new(move || kernel.check(&kernel.run_natively()?)));
        }
        add(language, "textured", Box::new(move || drawing::check_example(textured)));
        add(language, "textures", Box::new(move || drawing::check_textures(textured)));
    }
    trials
}

fn compile(module: &[u8], arguments: &[&str]) -> Result<Vec<u8>> {
    let compilation = hlslc::compile("shader.ll", module, &hlslc::Options::from_args(arguments)?, &hlslc::NoIncludes);
    let errors = || compilation.diagnostics().iter().map(|each| each.rendered()).collect::<String>();
    Ok(compilation.object().with_context(errors)?.to_vec())
}

/// `stage` is the start of a profile.
fn compile_valid(module: &[u8], target: Target, stage: &str, entry: &str) -> Result<Vec<u8>> {
    let profile = target.adapt(&format!("{stage}_6_0")).context("every target takes a profile")?;
    let mut arguments = vec!["-T", &profile, "-E", entry];
    if target == Target::Spirv {
        arguments.extend(target.arguments(true).chain(["-fspv-entrypoint-name=main"]));
    }
    let object = compile(module, &arguments)?;
    target.validate(&object, &arguments)?;
    Ok(object)
}

fn buffers() -> Vec<Buffer> {
    let samples = (0..WORDS as u32).map(|index| (0.13 + (index * 37 % 101) as f32 * 1.37).to_bits()).collect();
    let constants = [0.25f32.to_bits(), 1.5f32.to_bits(), 5].into_iter().chain(3..WORDS as u32).collect();
    let contents = [
        (b'u', Descriptor::Storage, vec![0; WORDS]),
        (b't', Descriptor::Storage, samples),
        (b'b', Descriptor::Uniform, constants),
    ];
    let buffer =
        |((letter, descriptor, words), number)| Some(Buffer { binding: binding(letter, number)?, descriptor, words });
    contents.into_iter().zip(0..).filter_map(buffer).collect()
}

impl Kernel {
    fn run_natively(&self) -> Result<Vec<u32>> {
        let input: Vec<u8> =
            buffers().iter().flat_map(|each| &each.words).flat_map(|word| word.to_le_bytes()).collect();
        let mut host = Command::new(toolchains::host()?);
        let output = filter(host.arg(self.program.library()?).arg(self.entry).arg(self.threads.to_string()), &input)?;
        let words: Vec<_> = output.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
        ensure!(
            words.len() == WORDS && words.iter().filter(|&&word| word != 0).count() >= 4,
            "it wrote next to nothing"
        );
        Ok(words)
    }

    fn check(&self, expected: &[u32]) -> Result<()> {
        let mut failures = String::new();
        for build @ Build { name, .. } in &BUILDS {
            let module = self.program.module(build)?;
            for &target in self.targets.iter().filter(|target| target.is_wanted(&[])) {
                if let Err(error) = self.check_on(target, &module, expected) {
                    failures += &format!("{name} as {target:?}: {error:#}\n");
                }
            }
        }
        ensure!(failures.is_empty(), failures);
        Ok(())
    }

    fn check_on(&self, target: Target, module: &[u8], expected: &[u32]) -> Result<()> {
        let found = target.run(&compile_valid(module, target, "cs", self.entry)?, buffers())?;
        let agrees = |at: usize| {
            let [a, b] = [found[at], expected[at]].map(f32::from_bits);
            found[at] == expected[at] || self.entry == "maths" && (a - b).abs() <= 1e-3 * b.abs().max(0.1)
        };
        let wrong = (0..WORDS).filter(|&at| !agrees(at));
        let shown: Vec<_> =
            wrong.take(6).map(|at| format!("[{at}] is {:#x}, not {:#x}", found[at], expected[at])).collect();
        ensure!(shown.is_empty(), shown.join("; "));
        Ok(())
    }
}
