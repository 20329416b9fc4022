//! The commands and flags that work on compiled files.

use std::fs;

use crate::{folder, run};

const SHADER: &str = r#"#define TIGHT "SRV(t1)"
#define WIDE "SRV(t1), CBV(b0)"
#define OTHER "SRV(t2)"
ByteAddressBuffer bytes : register(t1);
[RootSignature(TIGHT)] uint main() : SV_Target { return bytes.Load(0); }"#;

#[test]
fn reflect_takes_source_or_any_compiled_file() {
    let folder = folder("reflect", &[("a.hlsl", "float4 tint; float4 main() : SV_Target { return tint; }")]);
    for (flags, format) in [("ps_6_0", "dxil"), ("ps_6_0 -spirv", "spirv"), ("ps_5_0", "dxbc"), ("ps_3_0", "d3d9")] {
        assert_eq!(run(&folder, &format!("-T {flags} -Fo a.out -Fre a.json a.hlsl")).0, 0);
        let (from_source, from_file) =
            (run(&folder, &format!("reflect -T {flags} a.hlsl")), run(&folder, "reflect a.out"));
        assert_eq!(from_source.1, fs::read_to_string(folder.join("a.json")).unwrap());
        for (code, json, _) in [from_source, from_file] {
            assert!(code == 0 && json.contains(&format!("\"format\": \"{format}\"")) && json.contains("\"tint\""));
        }
        let bytes = fs::read(folder.join("a.out")).unwrap();
        fs::write(folder.join("cut.out"), &bytes[..bytes.len() / 2 - 1]).unwrap();
        for command in ["reflect", "disasm", "validate", "sign"] {
            let (code, text, errors) = run(&folder, &format!("{command} cut.out"));
            assert!(code == 1 && text.is_empty() && errors.contains("cut.out"), "{command} of {format}: {errors}");
        }
    }
}

#[test]
fn a_root_signature_is_taken_out_and_put_in() {
    let folder = folder("root-signatures", &[("a.hlsl", SHADER)]);
    let made = |line: &str, name: &str| {
        assert_eq!(run(&folder, line), (0, String::new(), String::new()), "{line}");
        fs::read(folder.join(name)).unwrap()
    };
    let [tight, wide, _] =
        ["TIGHT", "WIDE", "OTHER"].map(|name| made(&format!("-T rootsig_1_1 -E {name} -Fo {name} a.hlsl"), name));
    for profile in ["ps_6_0", "ps_5_1"] {
        assert_eq!(made(&format!("-T {profile} -Fo whole -Frs rs a.hlsl"), "rs"), tight);
        assert_eq!(made("-dumpbin whole -extractrootsignature -Fo extracted", "extracted"), tight);
        made("-dumpbin whole -Qstrip_rootsignature -Fo bare", "bare");
        assert!(run(&folder, "-dumpbin bare -extractrootsignature -Fo none").2.contains("has no root signature"));
        made("-dumpbin bare -setrootsignature WIDE -Fo widened", "widened");
        assert_eq!(made("-dumpbin widened -extractrootsignature -Fo extracted", "extracted"), wide);
        assert_eq!(run(&folder, "validate widened").0 == 0, profile == "ps_6_0");
        for flag in ["-setrootsignature", "-verifyrootsignature"] {
            let (code, _, errors) = run(&folder, &format!("-dumpbin bare {flag} OTHER -Fo none"));
            assert!(code == 1 && errors.contains("'OTHER': 'bytes'") && !folder.join("none").exists(), "{errors}");
        }
    }
}

#[test]
fn private_data_and_the_hash_come_back() {
    let folder = folder("private", &[("a.hlsl", SHADER), ("note", "our note")]);
    assert_eq!(run(&folder, "-T ps_6_0 -Fo plain -Fsh hash a.hlsl").0, 0);
    assert_eq!(run(&folder, "-dumpbin plain -setprivate note -Fo noted").0, 0);
    assert_eq!(run(&folder, "-dumpbin noted -getprivate back -Qstrip_priv -Fo stripped").0, 0);
    assert_eq!(run(&folder, "validate noted").0, 0);
    let [plain, stripped, back, hash] =
        ["plain", "stripped", "back", "hash"].map(|name| fs::read(folder.join(name)).unwrap());
    assert_eq!((&plain, &back[..]), (&stripped, &b"our note"[..]));
    let part = plain.windows(4).position(|window| window == b"HASH").unwrap();
    assert_eq!(hash, plain[part + 8..][..20]);
}

#[test]
fn sign_restores_a_signature_and_validate_refuses_a_wrong_one() {
    let folder = folder("sign", &[("a.hlsl", SHADER)]);
    assert_eq!(run(&folder, "-T ps_6_0 -Fo signed a.hlsl").0, 0);
    let signed = fs::read(folder.join("signed")).unwrap();
    for (name, byte) in [("unsigned", 0), ("forged", 7)] {
        fs::write(folder.join(name), [&signed[..4], &[byte; 16], &signed[20..]].concat()).unwrap();
    }
    let (code, _, errors) = run(&folder, "validate unsigned forged signed");
    assert!(code == 1 && errors.starts_with("forged: error:") && errors.lines().count() == 1, "{errors}");
    assert_eq!(run(&folder, "sign unsigned").0, 0);
    assert_eq!(fs::read(folder.join("unsigned")).unwrap(), signed);
}

#[test]
fn libraries_are_linked_by_the_command_or_by_the_flag() {
    let main = r#"float f(); [shader("pixel")] float main() : SV_Target { return f(); }"#;
    let folder = folder("link", &[("a.hlsl", main), ("b.hlsl", "float f() { return 0.375; }")]);
    assert_eq!(run(&folder, "-T lib_6_3 a.hlsl -Fo a.dxil").0, 0);
    assert_eq!(run(&folder, "-T lib_6_x b.hlsl -Fo b.dxil").0, 0);
    for line in ["link a.dxil b.dxil -T ps_6_3 -Fc -", "dxc -link a.dxil;b.dxil -T ps_6_3 -E main"] {
        let (code, listing, errors) = run(&folder, line);
        assert!(code == 0 && listing.contains("float 3.750000e-01"), "{listing}{errors}");
    }
    let failure = |line, expected: &str| assert_eq!(run(&folder, line), (1, String::new(), format!("{expected}\n")));
    failure(
        "link a.dxil -T ps_6_3",
        "a.dxil: error: no library defines 'f' (?f@@YAMXZ), which 'main' in 'a.dxil' calls",
    );
    failure("link a.dxil b.dxil -T lib_6_3 -Fo b.dxil", "hlslc: error: cannot write 'b.dxil': it is the input file");
    failure("link -T ps_6_3", "hlslc: error: no library is named");
}
