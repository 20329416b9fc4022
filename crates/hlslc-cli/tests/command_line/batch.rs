//! `hlslc batch`, and other build systems.

use std::fs;
use std::path::{Path, PathBuf};

use crate::{folder, run};

const BLIT: &str = "#include \"common.h\"\n#define TWICE(x) (x) /* it's\n */ + \\\n (x)\n\
                    float4 main() : SV_Target {\n#if ARRAY\n return TWICE(base);\n#else\n return base;\n#endif\n}";

fn project(name: &str, list: &str) -> PathBuf {
    let files = [
        ("src/list.cfg", list),
        ("src/blit.hlsl", BLIT),
        ("src/inc/common.h", "#pragma once\nstatic const float base = 1;"),
        ("src/sub/empty.hlsl", "[numthreads(1, 1, 1)] void go() {}"),
        ("src/bad.hlsl", "float4 main() : SV_Target { return missing; }"),
    ];
    folder(name, &files)
}

/// The summary, without its time.
#[track_caller]
fn build(folder: &Path, flags: &str) -> String {
    let (_, summary, errors) = run(folder, format!("batch src/list.cfg -o out {flags}").trim_end());
    summary.split_once(" in ").unwrap_or_else(|| panic!("{errors}")).0.into()
}

#[test]
fn each_output_is_that_of_the_single_command() {
    let folder =
        project("same", "blit.hlsl -T ps -I inc -D ARRAY={0,1} -D UNUSED={a,b}\nsub\\empty.hlsl -T cs -E go -s _x");
    let flags = "--target dxil,spirv,dxbc,d3d9 -fvk-t-shift 4 0 -j3";
    assert_eq!(build(&folder, flags), "11 compiled, 8 the same as another");
    for (output, single) in [
        ("blit.ARRAY=0.UNUSED=a.dxil", "-T ps_6_5 -DARRAY=0 src/blit.hlsl"),
        ("blit.ARRAY=1.UNUSED=b.spirv", "-T ps_6_5 -spirv -DARRAY=1 src/blit.hlsl"),
        ("blit.ARRAY=1.UNUSED=a.dxbc", "-T ps_5_0 -DARRAY=1 src/blit.hlsl"),
        ("blit.ARRAY=0.UNUSED=b.d3d9", "-T ps_3_0 -DARRAY=0 src/blit.hlsl"),
        ("sub/empty_go_x.dxil", "-T cs_6_5 -E go src/sub/empty.hlsl"),
    ] {
        assert_eq!(run(&folder, &format!("-I src/inc -Fo single {single}")).0, 0);
        assert_eq!(
            fs::read(folder.join("out").join(output)).unwrap(),
            fs::read(folder.join("single")).unwrap(),
            "{output}"
        );
    }
}

#[test]
fn only_what_changed_is_compiled_again() {
    let folder = project("again", "blit.hlsl -T ps -I inc -D ARRAY=1\nsub/empty.hlsl -T cs -E go");
    let write = |name: &str, text: &str| fs::write(folder.join(name), text).unwrap();
    assert_eq!(build(&folder, ""), "2 compiled");
    write("src/blit.hlsl", BLIT);
    assert_eq!(build(&folder, ""), "0 compiled, 2 up to date");
    write("src/inc/common.h", "static const float base = 2;");
    assert_eq!(build(&folder, ""), "1 compiled, 1 up to date");
    // This one hides the header in the include folder.
    write("src/common.h", "static const float base = 3;");
    assert_eq!(build(&folder, ""), "1 compiled, 1 up to date");
    let right = fs::read(folder.join("out/sub/empty_go.dxil")).unwrap();
    write("out/sub/empty_go.dxil", "DXBC");
    assert_eq!(build(&folder, ""), "1 compiled, 1 up to date");
    assert_eq!(fs::read(folder.join("out/sub/empty_go.dxil")).unwrap(), right);
    assert_eq!(build(&folder, "-Od"), "2 compiled");
    assert_eq!(build(&folder, "-Od --force"), "2 compiled");
}

#[test]
fn a_damaged_record_only_costs_time() {
    let folder = project("damaged", "sub/empty.hlsl -T cs -E go");
    build(&folder, "");
    let (path, record) = (folder.join("out/.hlslc-list.cfg"), fs::read(folder.join("out/.hlslc-list.cfg")).unwrap());
    for position in [0, 22, record.len() / 2, record.len() - 1] {
        let mut flipped = record.clone();
        flipped[position] ^= 1;
        for bytes in [&flipped[..], &record[..position]] {
            fs::write(&path, bytes).unwrap();
            assert_eq!(build(&folder, ""), "1 compiled");
        }
    }
}

#[test]
fn runs_that_race_leave_nothing_wrong_behind() {
    let folder = project("race", "blit.hlsl -T ps -I inc -D N={0,1,2,3,4,5,6,7}");
    std::thread::scope(|scope| {
        for flags in ["-DARRAY=0", "-DARRAY=1", "-DARRAY=0", "-DARRAY=1"] {
            scope.spawn(|| assert!(!build(&folder, flags).contains("failed")));
        }
    });
    build(&folder, "-DARRAY=1");
    run(&folder, "-T ps_6_5 -DARRAY=1 -I src/inc -Fo single src/blit.hlsl");
    let outputs = (0..8).map(|number| fs::read(folder.join(format!("out/blit.N={number}.dxil"))).unwrap());
    assert!(outputs.into_iter().all(|bytes| bytes == fs::read(folder.join("single")).unwrap()));
    assert_eq!(fs::read_dir(folder.join("out")).unwrap().count(), 9);
}

#[test]
fn an_error_is_shown_once_with_its_permutations() {
    let folder = project("errors", "bad.hlsl -T ps -D A={0,1}\nsub/empty.hlsl -T cs -E go");
    assert_eq!(build(&folder, "-j 1"), "0 compiled, 1 failed, 2 not tried (see --keep-going)");
    let (code, summary, errors) = run(&folder, "batch src/list.cfg -k");
    assert!(code == 1 && summary.starts_with("1 compiled, 2 failed"), "{summary}");
    assert!(
        errors.matches("error:").count() == 1 && errors.ends_with("= for bad.A=0.dxil, bad.A=1.dxil\n"),
        "{errors}"
    );
}

#[test]
fn a_mistake_in_the_list_has_its_line() {
    for (list, error) in [
        ("\nblit.hlsl -T pz", "src/list.cfg:2: error: 'pz_6_5' is not a profile"),
        ("blit.hlsl -T ps\nblit.hlsl -T ps -Zpr", "src/list.cfg:2: error: line 1 writes 'blit.dxil' too"),
        ("blit.hlsl -T ps -frob", "src/list.cfg:1: error: unknown flag '-frob'"),
    ] {
        let (code, _, errors) = run(&project("mistakes", list), "batch src/list.cfg");
        assert!(code == 1 && errors.starts_with(error), "{errors}");
    }
}

#[test]
fn the_examples_build() {
    let list = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/shaders.cfg");
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_hlslc"));
    command.args(["batch", list, "--target", "dxil,spirv", "-fspv-target-env=vulkan1.1"]);
    let summary = command.current_dir(folder("examples", &[])).output().unwrap().stdout;
    assert!(summary.starts_with(b"8 compiled, 2 the same as another in "), "{}", String::from_utf8_lossy(&summary));
}

#[cfg(feature = "judges")]
#[test]
fn cmake_and_ninja_rebuild_just_a_headers_dependents() {
    let lists = concat!(
        "cmake_minimum_required(VERSION 3.21)\nproject(demo NONE)\n",
        "include(\"",
        env!("CARGO_MANIFEST_DIR"),
        "/../../examples/hlslc.cmake\")\nadd_custom_target(shaders ALL)\n",
        "hlslc_add_shader(shaders SOURCE a.hlsl OUTPUT out/a.dxil FLAGS -T vs_6_0)\n",
        "hlslc_add_shader(shaders SOURCE b.hlsl OUTPUT out/b.spv FLAGS -T vs_6_0 -spirv)\n",
    );
    let files = [
        ("CMakeLists.txt", lists),
        ("a.hlsl", "#include \"é h.h\"\nvoid main() {}"),
        ("b.hlsl", "void main() {}"),
        ("é h.h", ""),
    ];
    let folder = folder("cmake project", &files);
    let tools =
        Path::new(&std::env::var_os("HLSLC_JUDGES").expect("run this with `cargo xtask test`")).join("conda/bin");
    let cmake = |arguments: &[&str]| {
        let output =
            std::process::Command::new(tools.join("cmake")).args(arguments).current_dir(&folder).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        let text = String::from_utf8(output.stdout).unwrap();
        ["a.dxil", "b.spv"].map(|name| text.contains(&format!("Compiling out/{name}")))
    };
    let ninja = format!("-DCMAKE_MAKE_PROGRAM={}", tools.join("ninja").display());
    cmake(&["-GNinja", "-Bbuild", &ninja, concat!("-DHLSLC=", env!("CARGO_BIN_EXE_hlslc"))]);
    assert_eq!(cmake(&["--build", "build"]), [true, true]);
    assert_eq!(cmake(&["--build", "build"]), [false, false]);
    let later = std::time::SystemTime::now() + std::time::Duration::from_secs(2);
    fs::File::options().write(true).open(folder.join("é h.h")).unwrap().set_modified(later).unwrap();
    assert_eq!(cmake(&["--build", "build"]), [true, false]);
}

#[test]
fn shaders_that_share_a_long_header_keep_their_own_code_and_places() {
    let function = |number| {
        format!("template <class T> T f{number}(T x) {{ return x * {number} + bias; }}\nTexture2D t{number};\n")
    };
    let header = format!(
        "float bias;\nfloat2 wide;\n{}float cut() {{ return wide; }}",
        (0..400).map(function).collect::<String>()
    );
    let shader = |number: usize| {
        let start = format!("{}#define UNUSED{number}\n#include \"long.h\"\n", "\n".repeat(number));
        let used = if number == 4 { "f400".into() } else { format!("f{}", number * 70) };
        (
            format!("{number}.hlsl"),
            format!("{start}float4 main(float4 c : C) : SV_Target {{ return {used}(c) + t{number}[c.xy]; }}"),
        )
    };
    let shaders: Vec<_> = (0..5).map(shader).collect();
    let files = shaders
        .iter()
        .map(|(name, text)| (&**name, &**text))
        .chain([("long.h", &*header), ("list", "{0,1,2,3,4}.hlsl -T ps")]);
    let folder = folder("prefix", &files.collect::<Vec<_>>());
    let (_, summary, errors) = run(&folder, "batch list -j1 -k --target dxil,spirv -Wno-conversion");
    assert!(
        summary.starts_with("8 compiled, 2 failed") && errors.starts_with("4.hlsl:7:48: error: "),
        "{summary}{errors}"
    );
    for (output, flags) in [("2.dxil", "2.hlsl"), ("3.dxil", "3.hlsl"), ("3.spirv", "-spirv 3.hlsl")] {
        assert_eq!(run(&folder, &format!("-T ps_6_5 -Fo single {flags}")).0, 0);
        assert_eq!(fs::read(folder.join(output)).unwrap(), fs::read(folder.join("single")).unwrap(), "{output}");
    }
    let (_, _, warning) = run(&folder, "batch list -j1 -k");
    assert!(
        warning.starts_with("long.h:803:22: warning: ") && warning.contains("for 0.dxil, 1.dxil, 2.dxil, 3.dxil"),
        "{warning}"
    );
}

#[test]
fn profiles_that_share_a_header_keep_their_own_registers() {
    let padding: String = (0..600).map(|number| format!("float f{number}(float x) {{ return x; }}\n")).collect();
    let source = format!(
        "Texture2D picture : register(ps, t3) : register(vs, t1);\n{padding}
        float4 v() : SV_Position {{ return picture[int2(0, 0)]; }} float4 p() : SV_Target {{ return picture[int2(1, 1)]; }}"
    );
    let lines =
        ["ps_5_0 -E p", "ps_4_0 -E p", "ps_4_1 -E p", "vs_5_0 -E v", "ps_6_0 -E p", "ps_6_2 -E p", "vs_6_6 -E v"];
    let list: String = lines.iter().zip(0..).map(|(line, at)| format!("a.hlsl -T {line} -Fo {at}.out\n")).collect();
    let folder = folder("profiles", &[("a.hlsl", &source), ("list", &list)]);
    assert_eq!(run(&folder, "batch list -j1 -o .").0, 0);
    for (line, at) in lines.iter().zip(0..) {
        assert_eq!(run(&folder, &format!("-T {line} -Fo single a.hlsl")).0, 0);
        assert_eq!(
            fs::read(folder.join(format!("{at}.out"))).unwrap(),
            fs::read(folder.join("single")).unwrap(),
            "{line}"
        );
    }
}

#[test]
fn a_list_of_version_1_gives_the_same_files() {
    let folder = project("stored", include_str!("../stored/list-1.cfg"));
    assert_eq!(build(&folder, "-D TOOLS"), "6 compiled");
    for (output, text) in [
        ("blit.ARRAY=0.dxil", "float 1.0"),
        ("blit.ARRAY=1.dxil", "float 2.0"),
        ("slow/blit_half.ARRAY=1.dxil", "!\"ps\", i32 6, i32 2"),
        ("tools/empty_go_old.dxbc", "cs_5_0"),
        ("sub/empty_go.dxil", "!\"cs\", i32 6, i32 5"),
        ("sub/empty_go.spirv", "GLCompute"),
    ] {
        let (_, listing, errors) = run(&folder, &format!("disasm out/{output}"));
        assert!(listing.contains(text), "{output}: {errors}{listing}");
    }
}
