//! How each target is compiled, validated and run.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};

use crate::gpu::{self, Buffer, Descriptor};
use crate::{dxbc_translator, dxil_translator, dxil_validator};

/// Gives SPIR-V the bindings of [`binding`], and Direct3D's layouts.
const VULKAN_LIKE_DIRECT3D: &str = "-fvk-use-dx-layout -fvk-t-shift 16 0 -fvk-u-shift 32 0";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    Dxil,
    Spirv,
    Dxbc,
    /// DXBC, from FXC's dialect.
    Fxc,
}

/// The Vulkan binding of a buffer's register.
pub(crate) fn binding(letter: u8, number: u32) -> Option<u32> {
    let class = b"btu".iter().position(|&each| each == letter)?;
    (number < 16).then_some(class as u32 * 16 + number)
}

/// A file that `cargo xtask test` installed.
pub(crate) fn installed(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("HLSLC_JUDGES").expect("run these tests with `cargo xtask test`")).join(path)
}

impl Target {
    pub(crate) fn named(name: &str) -> Result<Target> {
        match name {
            "dxil" => Ok(Target::Dxil),
            "spirv" => Ok(Target::Spirv),
            "dxbc" => Ok(Target::Dxbc),
            "fxc" => Ok(Target::Fxc),
            _ => bail!("there is no target '{name}'"),
        }
    }

    /// DXBC's judge is installed only for `cargo xtask test --all`, and DXBC has nothing of what came after model 6.0.
    pub(crate) fn is_wanted(self, arguments: &[String]) -> bool {
        let is_later = arguments.iter().any(|word| word.contains("_6_") && !word.ends_with("_6_0"));
        !matches!(self, Target::Dxbc | Target::Fxc) || std::env::var_os("HLSLC_ALL_JUDGES").is_some() && !is_later
    }

    /// What one of a test's own arguments becomes for this target, if anything.
    pub(crate) fn adapt(self, word: &str) -> Option<String> {
        match self {
            Target::Spirv => Some(word.into()),
            _ if word.starts_with("-fspv-") || word.starts_with("-fvk-") => None,
            Target::Dxil => Some(word.into()),
            Target::Dxbc | Target::Fxc => Some(word.replace("_6_0", "_5_0")),
        }
    }

    /// A test's own arguments come after these, and so override them.
    pub(crate) fn arguments<'a>(self, will_run: bool) -> impl Iterator<Item = &'a str> {
        let parts = match self {
            Target::Dxil | Target::Fxc => ["", ""],
            Target::Dxbc => ["-HV 2021", ""],
            Target::Spirv => ["-spirv -fspv-target-env=vulkan1.3", if will_run { VULKAN_LIKE_DIRECT3D } else { "" }],
        };
        parts.into_iter().flat_map(str::split_whitespace)
    }

    pub(crate) fn validate(self, object: &[u8], arguments: &[&str]) -> Result<()> {
        match self {
            Target::Dxil => dxil_validator::validate(object).and_then(|()| Ok(hlslc::validate(object)?)),
            Target::Spirv => validate_spirv(object, arguments),
            Target::Dxbc | Target::Fxc => dxbc_translator::translate(object).map(drop),
        }
    }

    /// Dispatches one thread group, and returns the first buffer.
    pub(crate) fn run(self, object: &[u8], mut buffers: Vec<Buffer>) -> Result<Vec<u32>> {
        match self {
            Target::Dxil => gpu::dispatch(&dxil_translator::translate(object)?, &buffers),
            Target::Spirv => gpu::dispatch(object, &buffers),
            Target::Dxbc | Target::Fxc => {
                for buffer in buffers.iter_mut().filter(|buffer| buffer.descriptor == Descriptor::Storage) {
                    let is_read_only = (0..16).any(|number| binding(b't', number) == Some(buffer.binding));
                    buffer.descriptor = if is_read_only { Descriptor::Texels } else { Descriptor::WritableTexels };
                }
                gpu::dispatch(&dxbc_translator::translate(object)?, &buffers)
            }
        }
    }
}

fn validate_spirv(module: &[u8], arguments: &[&str]) -> Result<()> {
    let environment =
        arguments.iter().rev().find_map(|word| word.strip_prefix("-fspv-target-env=")).unwrap_or("vulkan1.0");
    let is_packed = arguments.iter().any(|&word| matches!(word, "-fvk-use-dx-layout" | "-fvk-use-scalar-layout"));
    let mut validator = Command::new(installed("conda/bin/spirv-val"));
    validator.args(["--target-env", &environment.replace("spirv", "spv")]);
    filter(validator.args([if is_packed { "--scalar-block-layout" } else { "--relax-block-layout" }, "-"]), module)
        .map(drop)
}

/// Feeds a program that reads all of its input before it answers.
pub(crate) fn filter(command: &mut Command, input: &[u8]) -> Result<Vec<u8>> {
    let name = command.get_program().display().to_string();
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = piped.spawn().with_context(|| format!("cannot start {name}"))?;
    child.stdin.take().context("the input is a pipe")?.write_all(input)?;
    let output = child.wait_with_output()?;
    ensure!(output.status.success(), "{name}: {}", String::from_utf8_lossy(&output.stderr));
    Ok(output.stdout)
}
