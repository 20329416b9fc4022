//! Each test shows a shader, and what its module declares or does.
//!
//! Under `cargo xtask test`, every module must pass Khronos's validator too.

mod bindings;
mod code;
mod extensions;
mod layouts;
mod reader;
mod stages;

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use expect_test::Expect;
use hlslc::{NoIncludes, Options};
use reader::Module;

/// Compares the capabilities, modes and global variables, or else the errors.
#[track_caller]
fn check_interface(arguments: &str, source: &str, expected: Expect) {
    expected.assert_eq(&compile(arguments, source).map_or_else(|errors| errors, |module| module.interface()));
}

/// Compares the functions' instructions, or else the errors.
#[track_caller]
fn check_code(arguments: &str, source: &str, expected: Expect) {
    expected.assert_eq(&compile(arguments, source).map_or_else(|errors| errors, |module| module.code()));
}

#[track_caller]
fn compile(arguments: &str, source: &str) -> Result<Module, String> {
    let options = Options::from_args(arguments.split_whitespace().chain(["-spirv"])).unwrap();
    let compilation = hlslc::compile("test.hlsl", source, &options, &NoIncludes);
    let messages = || compilation.diagnostics().iter().map(|each| format!("{}\n", each.message())).collect::<String>();
    let bytes = compilation.object().ok_or_else(messages)?;
    if cfg!(feature = "judges") {
        validate(arguments, bytes);
    }
    Ok(Module::read(bytes))
}

#[track_caller]
fn validate(arguments: &str, bytes: &[u8]) {
    let judges = std::env::var_os("HLSLC_JUDGES").expect("run these tests with `cargo xtask test`");
    let environment = arguments.split_whitespace().find_map(|argument| argument.strip_prefix("-fspv-target-env="));
    let needs_scalar = arguments.contains("-fvk-use-dx-layout") || arguments.contains("-fvk-use-scalar-layout");
    let layout = if needs_scalar { "--scalar-block-layout" } else { "--relax-block-layout" };
    let mut command = Command::new(Path::new(&judges).join("conda/bin/spirv-val"));
    command.args(["--target-env", &environment.unwrap_or("vulkan1.0").replace("universal", "spv"), layout, "-"]);
    let mut child = command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(bytes).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
