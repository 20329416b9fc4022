//! Each test shows some IR and what the optimiser makes of it.

mod control;
mod exits;
mod folding;
mod random;
mod resources;
mod variables;

use expect_test::Expect;
use hlslc_base::Diagnostics;
use hlslc_opt::Settings;

const PARAMETERS: &str = "entry @0\n input c: bool\n input i: i32\n input x: f32\n output out: f32\n";
const LOADS: &str = "%c: bool = load parameter(0)\n %i: i32 = load parameter(1)\n %x: f32 = load parameter(2)";

/// `body` is the entry point. It has the inputs `%c`, `%i` and `%x`, and the output `parameter(3)`.
#[track_caller]
fn check(body: &str, expected: Expect) {
    check_module("", body, "", expected);
}

#[track_caller]
fn check_module(declarations: &str, body: &str, functions: &str, expected: Expect) {
    let text = format!("{declarations}\n{PARAMETERS} function @0 main() -> void {{\n{LOADS}\n{body}\n}}\n{functions}");
    let mut module = hlslc_ir::parse(&text).unwrap();
    hlslc_ir::verify(&module).unwrap();
    let mut diagnostics = Diagnostics::default();
    hlslc_opt::optimize(&mut module, &Settings::default(), &mut diagnostics);
    if !diagnostics.has_errors() {
        hlslc_ir::verify(&module).unwrap();
        hlslc_opt::audit(&module, &mut diagnostics);
    }
    let printed = hlslc_ir::print(&module);
    let tables = printed.lines().filter(|line| line.starts_with("global constant"));
    let code =
        printed.lines().skip_while(|line| !line.starts_with("function")).filter_map(|line| line.strip_prefix("  "));
    let lines: Vec<&str> = match diagnostics.as_slice() {
        [] => tables.chain(code.filter(|&line| line != "return _")).collect(),
        errors => errors.iter().map(|error| &*error.message).collect(),
    };
    expected.assert_eq(&(lines.join("\n") + "\n"));
}
