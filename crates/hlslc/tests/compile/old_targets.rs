//! The Direct3D 9 and DXBC back ends, read back token by token.

fn compile(profile: &str, source: &str) -> Result<Vec<u32>, String> {
    let options = hlslc::Options::from_args(["-T", profile]).unwrap();
    let compilation = hlslc::compile("old.hlsl", source, &options, &hlslc::NoIncludes);
    let object = compilation.object().ok_or_else(|| compilation.diagnostics()[0].message().to_owned())?;
    Ok(object.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect())
}

/// The opcodes from `words[0]` on, given how to tell an instruction's length.
fn opcodes(mut words: &[u32], opcode_mask: u32, length: fn(u32) -> u32) -> Vec<u32> {
    let mut opcodes = Vec::new();
    while let Some(&token) = words.first() {
        opcodes.push(token & opcode_mask);
        words = &words[length(token) as usize..];
    }
    opcodes
}

const TINT: &str = "
    float4 tint;
    float4 main(float4 color : TEXCOORD0) : SV_Target { return saturate(color * tint - color.wzyx); }";

#[test]
fn four_lanes_become_one_dxbc_instruction() {
    let words = compile("ps_5_0", TINT).unwrap();
    let code = words.iter().position(|&word| word == u32::from_le_bytes(*b"SHEX")).unwrap() + 4;
    // Four declarations, then mad and ret.
    assert_eq!(
        opcodes(&words[code..code - 2 + words[code - 1] as usize], 0x7ff, |token| token >> 24 & 0x7f),
        [106, 89, 98, 101, 50, 62]
    );
    let mad = words.iter().rposition(|&word| word & 0xff_ffff == 50 | 1 << 13).expect("the mad saturates");
    // Its last operand is -v0.wzyx.
    assert_eq!(words[mad + 8..mad + 11], [0x8010_11b6, 0x41, 0]);
}

#[test]
fn four_lanes_become_one_direct3d_9_instruction() {
    let words = compile("ps_3_0", TINT).unwrap();
    assert_eq!(words[0], 0xffff_0300);
    let code = 2 + (words[1] >> 16) as usize;
    // dcl, mad and the end.
    assert_eq!(opcodes(&words[code..], 0xffff, |token| (token >> 24 & 15) + 1), [31, 4, 0xffff]);
    // mad_sat oC0, then v0 and c0 in either order, then -v0.wzyx.
    assert_eq!([words[code + 4], words[code + 7]], [0x801f_0800, 0x911b_0000]);
}

#[test]
fn what_is_missing_gets_a_plain_error() {
    let bits = "float4 main(float x : TEXCOORD0) : SV_Target { return (int)x & 5; }";
    assert_eq!(compile("ps_3_0", bits).unwrap_err(), "ps_3_0 has no instruction for this 'and'");
}

#[test]
fn a_default_value_fills_a_matrix_by_columns() {
    let words =
        compile("ps_5_0", "float2x2 m = { 1, 2, 3, 4 }; float4 main() : SV_Target { return (float4)m; }").unwrap();
    let columns = [1.0, 2.0, 0.0, 0.0, 3.0, 4.0].map(f32::to_bits);
    assert!(words.windows(6).any(|window| window == columns));
}

/// The opcodes of a Direct3D 9 shader of model 2 or 3, without its declarations, definitions and end.
fn direct3d_9_code(profile: &str, source: &str) -> Vec<u32> {
    let words = compile(profile, source).unwrap();
    let all = opcodes(&words[2 + (words[1] >> 16) as usize..], 0xffff, |token| (token >> 24 & 15) + 1);
    all.into_iter().filter(|opcode| ![31, 48, 81, 0xffff].contains(opcode)).collect()
}

#[test]
fn each_direct3d_9_profile_has_its_version() {
    let vertex = "float4 main(float4 position : POSITION) : POSITION { return position; }";
    for (profile, version) in [("vs_1_1", 0xfffe_0101), ("vs_2_0", 0xfffe_0200), ("vs_2_a", 0xfffe_0201)] {
        assert_eq!(compile(profile, vertex).unwrap()[0], version);
    }
    for (profile, version) in [("ps_2_0", 0xffff_0200), ("ps_2_a", 0xffff_0201), ("ps_2_b", 0xffff_0201)] {
        assert_eq!(compile(profile, TINT).unwrap()[0], version);
    }
}

#[test]
fn an_indexed_matrix_is_one_mova_and_four_dots() {
    let source = "
        float4x4 bones[8];
        float4 main(float4 position : POSITION, int bone : BLENDINDICES) : POSITION { return mul(position, bones[bone]); }";
    assert_eq!(direct3d_9_code("vs_2_0", source), [5, 46, 9, 9, 9, 9]);
}

#[test]
fn a_position_gets_its_one_only_once() {
    let source = "
        float4x4 world;
        float4 main(float3 position : POSITION) : POSITION { return mul(float4(position * position, 1), world); }";
    assert_eq!(direct3d_9_code("vs_2_0", source), [5, 1, 9, 9, 9, 9]);
}

#[test]
fn a_branch_that_samples_is_flattened() {
    let source = "
        sampler2D map;
        float4 main(float4 at : TEXCOORD0) : COLOR { if (at.w < 0) return tex2D(map, at.xy); return at; }";
    // texld and cmp. Model 2 needs a mov to the output.
    assert_eq!(direct3d_9_code("ps_3_0", source), [66, 88]);
    assert_eq!(direct3d_9_code("ps_2_0", source), [66, 88, 1]);
}

#[test]
fn a_loop_up_to_a_uniform_is_a_rep_with_no_break() {
    let source = "
        int count;
        float4 main(float4 position : POSITION) : POSITION {
            for (int i = 0; i < count; i++) position *= position;
            return position;
        }";
    let code = direct3d_9_code("vs_2_0", source);
    assert_eq!(code.into_iter().filter(|opcode| (38..=45).contains(opcode)).collect::<Vec<_>>(), [38, 39]);
    assert!(compile("vs_1_1", source).unwrap_err().starts_with("vs_1_1 has no such loops"));
}

#[test]
fn a_passed_limit_is_named() {
    let source = "float4 table[40]; float4 main() : COLOR { return table[39]; }";
    assert_eq!(
        compile("ps_2_0", source).unwrap_err(),
        "the shader needs 40 constant registers, 8 more than the 32 of ps_2_0"
    );
}

#[test]
fn a_sampler_brings_its_texture_wherever_it_is_passed() {
    let object = |call: &str| {
        let source = format!(
            "sampler2D unused, maps[2]; float4 read(sampler2D map) {{ return tex2D(map, 0.5); }}
            float4 main() : SV_Target {{ return {call}; }}"
        );
        let options = hlslc::Options::from_args(["-T", "ps_4_0", "-Gec"]).unwrap();
        hlslc::compile("old.hlsl", source, &options, &hlslc::NoIncludes).object().unwrap().to_vec()
    };
    assert!(
        compile("ps_4_0", "sampler map; float4 main() : SV_Target { return tex2D(map, 0); }")
            .unwrap_err()
            .contains("-Gec")
    );
    assert_eq!(object("read(maps[1])"), object("tex2D(maps[1], 0.5)"));
    assert_ne!(object("read(maps[1])"), object("tex2D(maps[0], 0.5)"));
}

#[test]
fn a_parameter_may_hold_resources_beside_its_inputs() {
    let code = |source: &str| {
        let words = compile("ps_5_0", source).unwrap();
        let start = words.iter().position(|&word| word == u32::from_le_bytes(*b"SHEX")).unwrap();
        words[start..][..words[start + 1] as usize / 4].to_vec()
    };
    let mixed = "struct In { Texture2D map; uint2 at : AT; }; float4 main(In i) : SV_Target { return i.map[i.at]; }";
    assert_eq!(code(mixed), code("Texture2D map; float4 main(uint2 at : AT) : SV_Target { return map[at]; }"));
}

#[test]
fn a_stream_may_be_the_only_thing_in_an_array_or_a_struct() {
    let object = |parameter: &str, stream: &str| {
        let types = "struct V { float4 p : SV_Position; }; struct Holder { PointStream<V> inner; };";
        let main =
            format!("[maxvertexcount(1)] void main(point V v[1], inout {parameter}) {{ {stream}.Append(v[0]); }}");
        compile("gs_5_0", &format!("{types} {main}")).unwrap()
    };
    assert_eq!(object("Holder holders[1]", "holders[0].inner"), object("PointStream<V> stream", "stream"));
}
