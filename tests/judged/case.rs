//! One test shader: what its comments ask for, and checking that.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::gpu::{Buffer, Descriptor};
use crate::judges::{self, Target};
use crate::{breaches, mutation, reflection};

pub(crate) const PRELUDE: &str = include_str!("../shaders/put.hlsli");
const LLVM_PRELUDE: &str = include_str!("../shaders/llvm/put.inc");
/// Fills the results before the shader runs.
const UNWRITTEN: u32 = 0xdead_beef;

#[derive(Clone)]
pub(crate) struct Case {
    pub(crate) name: String,
    pub(crate) source: String,
    /// One list for each way to compile it.
    pub(crate) arguments: Vec<Vec<String>>,
    targets: Vec<Target>,
    inputs: Vec<Buffer>,
    /// Each word of `u0`, with the line that states it.
    expected: Vec<(usize, Word)>,
}

#[derive(Clone, Copy)]
enum Word {
    Bits(u32),
    Float(f32),
}

impl Word {
    fn parse(text: &str) -> Result<Word> {
        Ok(match text.strip_prefix("0x") {
            Some(digits) => Word::Bits(u32::from_str_radix(digits, 16)?),
            None => match text.parse::<i64>() {
                Ok(integer) => Word::Bits(integer as u32),
                Err(_) => Word::Float(text.parse().with_context(|| format!("'{text}' is not a number"))?),
            },
        })
    }

    fn bits(self) -> u32 {
        match self {
            Word::Bits(bits) => bits,
            Word::Float(value) => value.to_bits(),
        }
    }

    /// What is wrong with `bits` as this word.
    fn objection(self, bits: u32) -> Option<String> {
        let found = f32::from_bits(bits);
        match self {
            Word::Bits(wanted) => (wanted != bits)
                .then(|| format!("expected {}, found {} ({bits:#x}, {found:?})", wanted as i32, bits as i32)),
            Word::Float(wanted) => {
                let is_close = wanted.is_finite() && (found - wanted).abs() <= 1e-4 * wanted.abs().max(1.0);
                let is_right = is_close || found == wanted || found.is_nan() && wanted.is_nan();
                (!is_right).then(|| format!("expected {wanted:?}, found {found:?} ({bits:#x})"))
            }
        }
    }
}

struct Prelude;

impl hlslc::Includes for Prelude {
    fn read(&self, path: &Path) -> std::io::Result<Vec<u8>> {
        if path.ends_with("put.hlsli") { Ok(PRELUDE.into()) } else { std::fs::read(path) }
    }
}

impl Case {
    pub(crate) fn read(path: &Path) -> Result<Case> {
        let mut source = std::fs::read_to_string(path)?;
        let is_llvm = path.extension().is_some_and(|extension| extension == "ll");
        if is_llvm && source.contains("@put") {
            source += LLVM_PRELUDE;
        }
        let mut case = Case {
            name: path.display().to_string(),
            source: source.clone(),
            arguments: Vec::new(),
            targets: vec![Target::Dxil, Target::Spirv, Target::Dxbc],
            inputs: Vec::new(),
            expected: Vec::new(),
        };
        for (line, number) in source.lines().zip(1..) {
            if let Some((_, comment)) = line.split_once(if is_llvm { ";" } else { "//" }) {
                case.read_comment(comment.split_whitespace().collect(), number)
                    .with_context(|| format!("line {number}"))?;
            }
        }
        if case.arguments.is_empty() {
            ensure!(!case.expected.is_empty(), "the shader states neither a command nor results");
            case.arguments.push(vec!["-T".into(), "cs_6_0".into()]);
        }
        Ok(case)
    }

    fn read_comment(&mut self, words: Vec<&str>, line: usize) -> Result<()> {
        let parse = |words: &[&str]| words.iter().map(|word| Word::parse(word)).collect::<Result<Vec<_>>>();
        match words.as_slice() {
            ["hlslc", arguments @ ..] => {
                self.arguments
                    .push(arguments.iter().filter(|word| !word.ends_with(".hlsl")).map(|&word| word.into()).collect());
            }
            ["targets:", names @ ..] => {
                self.targets = names.iter().map(|name| Target::named(name)).collect::<Result<_>>()?
            }
            ["buffer", register, "=", values @ ..] => {
                let (letter, number) = register.split_at(1);
                let binding =
                    judges::binding(letter.as_bytes()[0], number.parse()?).context("not a buffer's register")?;
                let words = parse(values)?.into_iter().map(Word::bits).collect();
                let descriptor = if letter == "b" { Descriptor::Uniform } else { Descriptor::Storage };
                self.inputs.push(Buffer { binding, descriptor, words });
            }
            ["=", values @ ..] => self.expected.extend(parse(values)?.into_iter().map(|word| (line, word))),
            _ => {}
        }
        Ok(())
    }

    pub(crate) fn check(&self) -> Result<()> {
        for arguments in &self.arguments {
            for &target in self.targets.iter().filter(|target| target.is_wanted(arguments)) {
                let symbols = if target == Target::Spirv { "-fspv-debug=vulkan-with-source" } else { "-Zi" };
                for level in ["-Od", "-O3", symbols] {
                    self.check_one(arguments, target, level)
                        .with_context(|| format!("{target:?} with {} {level}", arguments.join(" ")))?;
                }
            }
        }
        Ok(())
    }

    fn check_one(&self, own: &[String], target: Target, level: &str) -> Result<()> {
        let own: Vec<String> = own.iter().filter_map(|word| target.adapt(word)).collect();
        let own = own.iter().map(String::as_str);
        let arguments: Vec<&str> = target.arguments(!self.expected.is_empty()).chain(own).chain([level]).collect();
        let options = hlslc::Options::from_args(&arguments)?;
        let options = if level == "-O3" { options.with_reflection() } else { options };
        let compilation = hlslc::compile(&self.name, &self.source, &options, &Prelude);
        let object = object_of(&compilation)?;
        target.validate(object, &arguments)?;
        if level == "-O3" {
            reflection::check(compilation.reflection().context("there is no reflection")?, object)?;
        }
        if level == "-O3" && target == Target::Dxil {
            breaches::check(&self.source, object)?;
            self.check_round_trip(&arguments).context("as a library that is linked")?;
        }
        if level == "-Zi" && target == Target::Dxil {
            return self.check_code_is_unchanged(object, &arguments);
        }
        self.check_results(target, object)
    }

    pub(crate) fn compile(&self, arguments: &[&str]) -> Result<Vec<u8>> {
        let options = hlslc::Options::from_args(arguments)?;
        object_of(&hlslc::compile(&self.name, &self.source, &options, &Prelude)).map(Vec::from)
    }

    pub(crate) fn check_results(&self, target: Target, object: &[u8]) -> Result<()> {
        if self.expected.is_empty() {
            return Ok(());
        }
        let results = target.run(object, self.buffers())?;
        for (&(line, word), &found) in self.expected.iter().zip(&results) {
            if let Some(objection) = word.objection(found) {
                bail!("line {line}: {objection}");
            }
        }
        ensure!(results[self.expected.len()] == UNWRITTEN, "the shader gives more results than it states");
        Ok(())
    }

    /// The last of `arguments` asks for debug information.
    fn check_code_is_unchanged(&self, object: &[u8], arguments: &[&str]) -> Result<()> {
        hlslc::disassemble(object)?;
        let options = hlslc::Options::from_args(&arguments[..arguments.len() - 1])?;
        let plain = hlslc::compile(&self.name, &self.source, &options, &Prelude);
        let code = |bytes| anyhow::Ok(hlslc_container::Parts::read(bytes)?.find(&[b"DXIL"]).context("no code")?.bytes);
        ensure!(code(object)? == code(plain.object().context("no object")?)?, "debug information changes the code");
        Ok(())
    }

    /// A mutant must give an error of its own making or a valid object, and the same on any thread.
    pub(crate) fn check_mutant(&self, seed: u64) -> Result<()> {
        let source = mutation::mutate(&self.source, seed);
        let own = &self.arguments[seed as usize % self.arguments.len()];
        for &target in self.targets.iter().filter(|target| target.is_wanted(own)) {
            let own: Vec<String> = own.iter().filter_map(|word| target.adapt(word)).collect();
            let level = if seed.is_multiple_of(3) { "-Od" } else { "-O3" };
            let arguments: Vec<&str> =
                target.arguments(false).chain(own.iter().map(String::as_str)).chain([level]).collect();
            let options = hlslc::Options::from_args(&arguments)?;
            let compile = || hlslc::compile(&self.name, &source, &options, &Prelude);
            let verdict = || {
                let (first, second) = std::thread::scope(|scope| {
                    let other = scope.spawn(compile);
                    (compile(), other.join().expect("a compile never panics"))
                });
                ensure!(
                    (first.object(), first.diagnostics()) == (second.object(), second.diagnostics()),
                    "two compiles differ"
                );
                let fault = first.diagnostics().iter().find(|each| each.message().starts_with("internal error"));
                ensure!(fault.is_none(), "{fault:?}");
                first.object().map_or(Ok(()), |object| target.validate(object, &arguments))
            };
            if let Err(error) = verdict() {
                let stem = Path::new(&self.name).file_stem().unwrap_or_default().display();
                let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{stem}-{seed}.hlsl"));
                std::fs::write(&kept, &source)?;
                return Err(error.context(format!("{} with {}", kept.display(), arguments.join(" "))));
            }
        }
        Ok(())
    }

    /// The results first.
    fn buffers(&self) -> Vec<Buffer> {
        let buffer = |number, words| Buffer {
            binding: judges::binding(b'u', number).expect("a valid register"),
            descriptor: Descriptor::Storage,
            words,
        };
        let mut buffers = vec![buffer(0, vec![UNWRITTEN; self.expected.len() + 1]), buffer(15, vec![0])];
        buffers.extend(self.inputs.iter().cloned());
        buffers
    }
}

fn object_of(compilation: &hlslc::Compilation) -> Result<&[u8]> {
    let messages = || compilation.diagnostics().iter().map(|each| each.rendered()).collect::<String>();
    compilation.object().with_context(|| format!("it does not compile:\n{}", messages()))
}
