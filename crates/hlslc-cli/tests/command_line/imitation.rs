//! Standing in for the `dxc` and `fxc` commands.

use std::fs;

use crate::{folder, run};

const SHADER: &str = "float4 main(float4 color : COLOR) : SV_Target { return color; }";

#[test]
fn as_dxc_old_profiles_are_promoted() {
    let folder = folder("as_dxc", &[("a.hlsl", SHADER)]);
    let (code, listing, errors) = run(&folder, "dxc -T ps_5_0 -WX a.hlsl");
    assert!(code == 0 && listing.contains("!{!\"ps\", i32 6, i32 0}"), "{listing}{errors}");
    assert!(errors.starts_with("hlslc: warning: ps_5_0 is promoted to ps_6_0"), "{errors}");
    assert_eq!(run(&folder, "dxc -T ps_6_0 -MD -Fo b.dxil a.hlsl"), (0, String::new(), String::new()));
    assert_eq!(fs::read_to_string(folder.join("b.d")).unwrap(), "b.dxil: a.hlsl\n");
}

#[test]
fn as_fxc_headers_and_messages_are_for_windows() {
    let folder = folder("as_fxc", &[("a.hlsl", SHADER), ("bad.hlsl", "\n x y;")]);
    assert_eq!(run(&folder, "fxc /nologo /t ps_5_0 /FH a.h a.hlsl"), (0, String::new(), String::new()));
    assert!(fs::read_to_string(folder.join("a.h")).unwrap().starts_with("const BYTE g_main[] = {"));
    assert!(run(&folder, "fxc /T ps_5_0 bad.hlsl").2.starts_with("bad.hlsl(2,2): error"));
}

#[cfg(unix)]
#[test]
fn a_link_chooses_the_tool() {
    let folder = folder("as_link", &[("a.hlsl", SHADER)]);
    for (name, expected) in [("dxc", "dx.op.loadInput"), ("FXC.exe", "dcl_input_ps")] {
        std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_hlslc"), folder.join(name)).unwrap();
        let mut command = std::process::Command::new(folder.join(name));
        let output = command.args(["-T", "ps_5_0", "a.hlsl"]).current_dir(&folder).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stdout).contains(expected), "{output:?}");
    }
}
