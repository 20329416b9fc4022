//! Listing and validating DXIL.

use crate::direct3d12::compile;

const SOURCE: &str = "Texture2D image; SamplerState state; cbuffer Light { float3 tint; float gain; }
    float4 main(float2 uv : UV) : SV_Target { return image.Sample(state, uv) * gain + 0.5; }";

fn unsigned() -> Vec<u8> {
    let mut bytes = compile("-T ps_6_0", SOURCE).unwrap();
    bytes[4..20].fill(0);
    bytes
}

#[test]
fn a_listing_has_tables_and_assembly() {
    let listing = hlslc::disassemble(&unsigned()).unwrap().split_whitespace().collect::<Vec<_>>().join(" ");
    for expected in [
        "; UV 0 xy 0 NONE float xy linear",
        "; float gain; ; Offset: 12",
        "; image texture f32 2d T0 t0 1",
        "define void @main() {",
        "= call %dx.types.ResRet.f32 @dx.op.sample.f32(i32 60,",
        "5.000000e-01",
        "= !{!\"ps\", i32 6, i32 0}",
    ] {
        assert!(listing.contains(expected), "'{expected}' is missing from:\n{listing}");
    }
}

#[test]
fn each_part_must_match_the_module() {
    assert_eq!(hlslc::validate(&unsigned()), Ok(()));
    for (name, offset, rule) in [
        (b"SFI0", 8, "PARTMATCHES"),
        (b"ISG1", 36, "PARTMATCHES"),
        (b"PSV0", 12, "PARTMATCHES"),
        (b"OSG1", 0, "PARTMISSING"),
        (b"HASH", 0, "PARTINVALID"),
    ] {
        let mut bytes = unsigned();
        let start = bytes.windows(4).position(|window| window == name).unwrap();
        bytes[start + offset] ^= 1;
        let message = hlslc::validate(&bytes).unwrap_err().to_string();
        assert!(message.contains(&format!("[CONTAINER.{rule}]")), "{message}");
    }
}

#[test]
fn damaged_code_breaks_rules_and_never_panics() {
    let (sound, mut messages) = (unsigned(), String::new());
    let code = sound.windows(4).rposition(|window| window == b"BC\xc0\xde").unwrap();
    for position in code..sound.len() {
        let mut bytes = sound.clone();
        bytes[position] ^= 1 << (position % 8);
        for error in [hlslc::validate(&bytes).err(), hlslc::disassemble(&bytes).err()].into_iter().flatten() {
            assert!(!error.to_string().starts_with("internal error"), "at {position}: {error}");
            messages += &error.to_string();
        }
        assert!(hlslc::validate(&sound[..position]).is_err());
    }
    for expected in ["[BITCODE.VALID]", "[META.TARGET]", "[INSTR.ILLEGALDXILOPFUNCTION]\n  in function 'main', at: "] {
        assert!(messages.contains(expected), "no damage gave '{expected}'");
    }
}
