//! Root signatures from text to bytes, errors and coverage.

use super::*;

const MIXED: &str = "RootFlags(ALLOW_STREAM_OUTPUT | deny_hull_shader_root_access),
    RootConstants(b1, num32BitConstants = 5, space = 2), UAV(u3, visibility = SHADER_VISIBILITY_PIXEL),
    DescriptorTable(CBV(b4), SRV(t5, numDescriptors = unbounded, offset = 9)),
    StaticSampler(s6, filter = FILTER_COMPARISON_MIN_MAG_MIP_LINEAR,
        addressV = TEXTURE_ADDRESS_CLAMP, mipLODBias = -1.5f)";

fn words(text: &str, version: Version, scope: Scope) -> Vec<u32> {
    let bytes = RootSignature::parse(text, version, scope).unwrap().to_bytes();
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}

#[test]
fn both_versions_serialize() {
    let sampler = [0x95, 1, 3, 1, (-1.5f32).to_bits(), 16, 4, 2, 0, f32::MAX.to_bits(), 6, 0, 0];
    let old: [&[u32]; 6] = [
        &[1, 3, 24, 1, 128, 0x44],
        &[1, 0, 60, 4, 5, 72, 0, 0, 80],
        &[1, 2, 5],
        &[3, 0],
        &[2, 88, 2, 1, 4, 0, APPEND, 0, UNBOUNDED, 5, 0, 9],
        &sampler,
    ];
    assert_eq!(words(MIXED, Version::V1_0, Scope::Global), old.concat());
    let new: [&[u32]; 6] = [
        &[2, 3, 24, 1, 140, 0x44],
        &[1, 0, 60, 4, 5, 72, 0, 0, 84],
        &[1, 2, 5],
        &[3, 0, 0],
        &[2, 92, 2, 1, 4, 0, 0, APPEND, 0, UNBOUNDED, 5, 0, 0, 9],
        &sampler,
    ];
    assert_eq!(words(MIXED, Version::V1_1, Scope::Global), new.concat());
}

#[test]
fn a_local_signature_gets_its_flag() {
    assert_eq!(words("", Version::V1_1, Scope::Local), [2, 0, 24, 0, 24, 0x80]);
}

#[test]
fn faults_are_named() {
    for (text, message) in [
        ("CBV(t0)", "expected a register b# in CBV, found 't0'"),
        ("SRV(t0", "expected ',' or ')', but the root signature ends"),
        ("SRV(space = 1)", "SRV needs a register t#"),
        ("SRV(t0, space = 1, Space = 2)", "'Space' is given more than once"),
        ("RootConstants(b0)", "needs 'num32BitConstants'"),
        ("RootFlags(LOCAL_ROOT_SIGNATURE)", "a global root signature cannot"),
        ("UAV(u0, flags = DESCRIPTORS_VOLATILE)", "expected a root descriptor flag"),
        ("UAV(u0, flags = DATA_STATIC | DATA_VOLATILE)", "only one DATA_ flag"),
        ("DescriptorTable(SRV(t0), Sampler(s0))", "cannot mix samplers"),
        ("DescriptorTable(SRV(t0, numDescriptors = unbounded), UAV(u0))", "needs an 'offset'"),
        ("DescriptorTable(SRV(t0, numDescriptors = 4)), SRV(t3, visibility = SHADER_VISIBILITY_MESH)", "t3 in space 0"),
        ("StaticSampler(s0, maxAnisotropy = 17)", "from 0 to 16"),
        ("StaticSampler(s0, minLOD = nan)", "fits a float"),
    ] {
        let error = RootSignature::parse(text, Version::V1_1, Scope::Global).unwrap_err();
        assert!(error.contains(message), "{text}: {error}");
    }
}

#[test]
fn stages_may_reuse_a_register() {
    let text = "CBV(b0, visibility = SHADER_VISIBILITY_PIXEL), CBV(b0, visibility = SHADER_VISIBILITY_VERTEX),";
    assert_eq!(RootSignature::parse(text, Version::V1_1, Scope::Global).unwrap().parameters.len(), 2);
}

#[test]
fn coverage_follows_range_visibility_and_kind() {
    let signature = RootSignature::parse(MIXED, Version::V1_1, Scope::Global).unwrap();
    let covers = |stage, class, number, count, needs_table| {
        signature.covers(stage, ShaderRange { first: Register { class, space: 0, number }, count, needs_table }).is_ok()
    };
    assert!(covers(Stage::Vertex, RegisterClass::ShaderResource, 7, UNBOUNDED, true));
    assert!(!covers(Stage::Vertex, RegisterClass::ShaderResource, 4, 2, true));
    assert!(!covers(Stage::Hull, RegisterClass::ShaderResource, 7, 1, true));
    assert!(!covers(Stage::Vertex, RegisterClass::ConstantBuffer, 4, 2, false));
    assert!(covers(Stage::Pixel, RegisterClass::UnorderedAccess, 3, 1, false));
    assert!(!covers(Stage::Pixel, RegisterClass::UnorderedAccess, 3, 1, true));
    assert!(!covers(Stage::Compute, RegisterClass::UnorderedAccess, 3, 1, false));
}
