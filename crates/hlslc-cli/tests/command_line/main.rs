//! The `hlslc` command, run as a user runs it.

mod batch;
mod imitation;
#[cfg(feature = "judges")]
mod neovim;
mod tools;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// An empty folder with `files` in it.
fn folder(name: &str, files: &[(&str, &str)]) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    for (name, text) in files {
        fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
        fs::write(folder.join(name), text).unwrap();
    }
    folder
}

/// The exit code, standard output and standard error.
fn run(folder: &Path, line: &str) -> (i32, String, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_hlslc")).args(line.split(' ')).current_dir(folder).output().unwrap();
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    (output.status.code().unwrap(), text(&output.stdout), text(&output.stderr))
}

#[test]
fn help_and_version_need_no_input() {
    let folder = folder("about", &[]);
    let (code, help, _) = run(&folder, "--help");
    assert!(code == 0 && help.contains("-Fo FILE") && help.contains("-fvk-t-shift N SPACE"), "{help}");
    assert_eq!(run(&folder, "--version").1, concat!("hlslc ", env!("CARGO_PKG_VERSION"), "\n"));
}

#[test]
fn a_response_file_and_a_miscased_include_work() {
    let files = [
        ("a.hlsl", "#include <Sub/B.HLSLI>\n"),
        ("inc/sub/b.hlsli", "int x = N;\n"),
        ("rsp", "-P -I inc\n\"-DN=1 + 2\""),
    ];
    let (code, text, errors) = run(&folder("response", &files), "@rsp a.hlsl");
    assert!(code == 0 && text.contains("int x = 1 + 2;"), "{text}{errors}");
}

#[test]
fn dependencies_name_each_file_once() {
    let folder = folder("dependencies", &[("a.hlsl", "#include \"b.h\"\n#include \"b.h\"\n"), ("b.h", "int x;\n")]);
    assert_eq!(run(&folder, "-P -Fo a.i -MF a.d a.hlsl").0, 0);
    assert_eq!(fs::read_to_string(folder.join("a.d")).unwrap(), "a.i: a.hlsl \\\n  b.h\n");
}

#[test]
fn a_failure_leaves_every_file_as_it_was() {
    let folder = folder("failure", &[("bad.hlsl", "\n  #error no\n"), ("good.hlsl", "int x;"), ("out", "old")]);
    let (code, _, errors) = run(&folder, "-P -Fi out bad.hlsl");
    assert!(code == 1 && errors.starts_with("bad.hlsl:2:") && errors.contains("  #error no\n"), "{errors}");
    assert_eq!(run(&folder, "-P -Fi out -Fe missing/log good.hlsl").0, 1);
    assert_eq!(
        run(&folder, "-P -Fi good.hlsl good.hlsl").2,
        "hlslc: error: cannot write 'good.hlsl': it is the input file\n"
    );
    assert_eq!(fs::read_to_string(folder.join("out")).unwrap(), "old");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
}

#[test]
fn a_response_file_cannot_name_itself() {
    let (code, _, errors) = run(&folder("cycle", &[("rsp", "@rsp")]), "@rsp");
    assert!(code == 1 && errors.contains("nested too deeply"), "{errors}");
}

#[cfg(unix)]
#[test]
fn devices_and_links_are_written_through() {
    let folder = folder("through", &[("a.hlsl", "int x;"), ("target", "old")]);
    assert!(run(&folder, "-P -Fi /dev/stdout a.hlsl").1.contains("int x;"));
    std::os::unix::fs::symlink("target", folder.join("link")).unwrap();
    assert_eq!(run(&folder, "-P -Fi link a.hlsl").0, 0);
    assert!(folder.join("link").is_symlink() && fs::read_to_string(folder.join("target")).unwrap().contains("int x;"));
}

#[test]
fn a_header_holds_the_same_bytes_as_the_object() {
    let folder = folder("header", &[("a.hlsl", "float4 paint() : SV_Target { return 1; }")]);
    assert_eq!(run(&folder, "/T ps_6_0 /E paint /Fo a.bin /Fh a.h a.hlsl"), (0, String::new(), String::new()));
    let header = fs::read_to_string(folder.join("a.h")).unwrap();
    let bytes = header.split("0x").skip(1).map(|rest| u8::from_str_radix(&rest[..2], 16).unwrap());
    assert!(header.starts_with("const unsigned char g_paint[]") && bytes.eq(fs::read(folder.join("a.bin")).unwrap()));
}

#[test]
fn line_directives_can_be_ignored() {
    let folder = folder("lines", &[("a.hlsl", "#line 40 \"b.hlsl\"\nint x = y;")]);
    assert!(run(&folder, "-T ps_6_0 a.hlsl").2.starts_with("b.hlsl:40:9: error: "));
    assert!(run(&folder, "-T ps_6_0 -ignore-line-directives a.hlsl").2.starts_with("a.hlsl:2:9: error: "));
}

#[test]
fn only_a_root_signature_profile_needs_its_macro() {
    let folder = folder("root_signature", &[("a.hlsl", "float4 main() : SV_Target { return 1; }")]);
    assert_eq!(run(&folder, "-T ps_6_0 -rootsig-define MISSING a.hlsl").0, 0);
    assert!(run(&folder, "-T rootsig_1_1 -E MISSING a.hlsl").2.contains("macro 'MISSING' is not defined"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_miscased_include_is_used_only_if_it_is_the_only_match() {
    let files = [("a.hlsl", "#include NAME\n"), ("Dir/one.h", ""), ("two.h", ""), ("TWO.h", "")];
    let folder = folder("case", &files);
    assert_eq!(
        run(&folder, "-P -Fo a.i -M -WX -DNAME=<dir/ONE.h> a.hlsl"),
        (0, "a.i: a.hlsl \\\n  Dir/one.h\n".into(), String::new())
    );
    let (_, _, warning) = run(&folder, "-P -Wnonportable-include-path -DNAME=<dir/ONE.h> a.hlsl");
    assert!(warning.contains("warning: the file is spelled 'Dir/one.h'"), "{warning}");
    let (code, _, error) = run(&folder, "-P -DNAME=<Two.h> a.hlsl");
    assert!(code == 1 && error.contains("could be 'TWO.h' or 'two.h'"), "{error}");
}

#[test]
fn a_header_names_its_array_as_c_allows() {
    let folder = folder("variable", &[("a.hlsl", "namespace n { void f() {} }")]);
    assert_eq!(run(&folder, "-T vs_6_0 -E n::f -Fh a.h a.hlsl").0, 0);
    assert!(fs::read_to_string(folder.join("a.h")).unwrap().contains(" g_n__f[]"));
    assert!(run(&folder, "-T vs_6_0 -Vn a;b -Fh a.h a.hlsl").2.contains("a name that C allows"));
}

#[test]
fn a_valid_container_is_signed_and_a_wrong_signature_is_refused() {
    let folder = folder("signing", &[("a.hlsl", "float4 main() : SV_Target { return 1; }")]);
    assert_eq!(run(&folder, "-T ps_6_0 -Fo a.bin a.hlsl").0, 0);
    let signed = fs::read(folder.join("a.bin")).unwrap();
    for (name, byte) in [("unsigned.bin", 0), ("wrong.bin", 1)] {
        fs::write(folder.join(name), [&signed[..4], &[byte; 16], &signed[20..]].concat()).unwrap();
    }
    assert_eq!(run(&folder, "validate a.bin unsigned.bin").0, 0);
    let (code, _, error) = run(&folder, "validate wrong.bin a.bin");
    assert!(code == 1 && error.starts_with("wrong.bin: error: the container's signature"), "{error}");
    assert_eq!((run(&folder, "sign unsigned.bin").0, run(&folder, "sign wrong.bin").0), (0, 1));
    assert_eq!(fs::read(folder.join("unsigned.bin")).unwrap(), signed);
}

#[test]
fn a_listing_is_the_same_from_source_and_from_the_object() {
    let folder = folder("listing", &[("a.hlsl", "float4 main(float4 c : COLOR) : SV_Target { return c * c; }")]);
    for (profile, line) in [("ps_4_0", "mul o0.xyzw, v0.xyzw, v0.xyzw"), ("ps_3_0", "mul oC0, v0, v0")] {
        assert_eq!(run(&folder, &format!("/T {profile} /Fo a.bin /Fc a.asm a.hlsl")).0, 0);
        let listing = fs::read_to_string(folder.join("a.asm")).unwrap();
        assert!(listing.contains(profile) && listing.contains(line), "{listing}");
        assert_eq!(run(&folder, "disasm a.bin").1, listing);
        assert_eq!(run(&folder, "/nologo a.bin /dumpbin").1, listing);
    }
    let (code, _, error) = run(&folder, "disasm a.hlsl");
    assert!(code == 1 && error.contains("a.hlsl: this is not DXIL"), "{error}");
}

#[test]
fn a_compiled_shader_given_as_source_gets_one_error() {
    let folder = folder("binary", &[("a.hlsl", "void main() {}")]);
    assert_eq!(run(&folder, "-T vs_6_0 -spirv -Fo a.spv a.hlsl").0, 0);
    assert_eq!(run(&folder, "-T vs_6_0 a.spv").2, "a.spv: error: 'a.spv' is not a text file\n");
}
