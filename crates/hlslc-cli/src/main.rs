//! The `hlslc` command.

#![cfg_attr(all(target_os = "linux", target_env = "gnu", not(test)), no_main)]
#![cfg_attr(test, allow(dead_code))]

mod arguments;
mod batch;
mod input;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod linux;
mod tools;

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use hlslc::internal::Original;
use hlslc::{Compilation, DiskIncludes, Options, OutputKind, Request, internal};

const USAGE: &str = "\
hlslc compiles HLSL to DXIL, SPIR-V, DXBC or Direct3D 9 bytecode, and takes DXC's flags.

Usage: hlslc -T PROFILE [FLAGS] -Fo OUTPUT FILE
       hlslc batch LIST [OPTIONS]      a whole build; see hlslc batch --help
       hlslc link -T PROFILE [FLAGS] -Fo OUTPUT LIBRARY...
       hlslc disasm FILE [-Fc LISTING]
       hlslc reflect [FLAGS] FILE      the interface of source or a compiled file, as JSON
       hlslc validate FILE...          checks DXIL from any compiler
       hlslc sign FILE [-Fo OUTPUT]    signs valid DXIL
       hlslc lsp                       a language server, on standard input and output
       hlslc dxc ..., hlslc fxc ...    takes that tool's defaults, as does a link of that name

  hlslc -T ps_6_0 -E main -Fo shader.dxil shader.hlsl         for Direct3D 12
  hlslc -T ps_6_0 -E main -spirv -Fo shader.spv shader.hlsl   for Vulkan

A flag begins with - or /. @FILE reads more arguments from a file, and a FILE of - is standard input.
With no output named, the shader is only checked.
";

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn main() -> std::process::ExitCode {
    u8::from(!start()).into()
}

/// Whether the command succeeded.
fn start() -> bool {
    // The library turns a panic into a diagnostic, so only someone who asks for the backtrace needs more.
    if std::env::var_os("RUST_BACKTRACE").is_none() {
        std::panic::set_hook(Box::new(|_| {}));
    }
    run().unwrap_or_else(|message| {
        report(&format!("hlslc: error: {message}\n"));
        false
    })
}

fn run() -> Result<bool, String> {
    let arguments = arguments::from_environment()?;
    if arguments.is_empty() {
        report(&format!("{USAGE}\nhlslc --help lists the flags.\n"));
        return Ok(false);
    }
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let (original, arguments) = match (arguments::original_of_program(), &arguments[..]) {
        (None, ["dxc", rest @ ..]) => (Some(Original::Dxc), rest.to_vec()),
        (None, ["fxc", rest @ ..]) => (Some(Original::Fxc), rest.to_vec()),
        (original, _) => (original, arguments),
    };
    match arguments[..] {
        ["batch", ref rest @ ..] => return batch::run(rest),
        // Some editors add the flag to say that they want what is done anyway.
        ["lsp"] | ["lsp", "--stdio"] => {
            return hlslc_lsp::serve(io::stdin(), io::stdout()).map_err(|error| error.to_string());
        }
        ["lsp", ..] => return Err("'hlslc lsp' takes no arguments; the editor's settings configure it".into()),
        ["link", ref rest @ ..] => return run_compiler(&[&["-link"], rest].concat(), original),
        ["disasm", ref rest @ ..] => tools::disassemble(rest)?,
        ["reflect", ref rest @ ..] => return tools::reflect(rest),
        ["validate", ref rest @ ..] => return tools::validate(rest),
        ["sign", ref rest @ ..] => return tools::sign(rest),
        _ => return run_compiler(&arguments, original),
    }
    Ok(true)
}

fn run_compiler(arguments: &[&str], original: Option<Original>) -> Result<bool, String> {
    let colour = wants_colour().then_some("-fcolor-diagnostics");
    let arguments = colour.into_iter().chain(arguments.iter().copied());
    let options = match original {
        None => Options::from_args(arguments).map_err(|error| error.to_string())?,
        Some(original) => {
            let imitation = original.read(&arguments.collect::<Vec<_>>())?;
            imitation.warning.inspect(|warning| report(&format!("hlslc: warning: {warning}\n")));
            imitation.options
        }
    };
    match options.request() {
        Request::Help => internal::print(format!("{USAGE}{}", Options::help()).as_bytes())?,
        Request::Version => internal::print(concat!("hlslc ", env!("CARGO_PKG_VERSION"), "\n").as_bytes())?,
        Request::Link => return tools::link(&options),
        _ => return compile(&options),
    }
    Ok(true)
}

fn wants_colour() -> bool {
    let variable = |name| std::env::var_os(name).unwrap_or_default();
    io::stderr().is_terminal() && variable("NO_COLOR").is_empty() && variable("TERM") != "dumb"
}

fn compile(options: &Options) -> Result<bool, String> {
    let name = options.input().ok_or("no input file is named")?;
    compile_input(name, &input::read(name)?, options)
}

fn compile_input(name: &str, source: &[u8], options: &Options) -> Result<bool, String> {
    // Only on Linux is the main thread's stack known to be large.
    let compilation = if cfg!(all(target_os = "linux", not(debug_assertions))) {
        hlslc::compile_on_this_thread(name, source, options, &DiskIncludes)
    } else {
        hlslc::compile(name, source, options, &DiskIncludes)
    };
    deliver(&compilation, &[name])
}

fn deliver(compilation: &Compilation, inputs: &[&str]) -> Result<bool, String> {
    report(&messages(compilation));
    // What has no file is printed, if it is text.
    let is_text = |kind| !matches!(kind, OutputKind::Object | OutputKind::Pdb);
    let named = compilation.outputs().iter().filter(|each| each.path().is_some() || is_text(each.kind()));
    internal::write_all(named.map(|each| (each.path().unwrap_or(Path::new("-")), each.bytes())), inputs)?;
    Ok(compilation.succeeded())
}

fn messages(compilation: &Compilation) -> String {
    let mut text = String::new();
    if !compilation.outputs().iter().any(|output| output.kind() == OutputKind::Diagnostics) {
        text.extend(compilation.diagnostics().iter().map(|diagnostic| diagnostic.rendered()));
    }
    for (phase, time) in compilation.phase_times() {
        text += &format!("{phase:>12} {:9.3} ms\n", time.as_secs_f64() * 1e3);
    }
    text
}

/// Unlike `eprint!`, this does not panic when nobody is listening.
fn report(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}
