//! The Direct3D 9 back end, read back through its disassembler. What its code computes is left to the judged tests.

fn compile(profile: &str, source: &str) -> Result<Vec<u8>, (u32, String)> {
    let options = hlslc::Options::from_args(["-T", profile]).unwrap();
    let compilation = hlslc::compile("test.hlsl", source, &options, &hlslc::NoIncludes);
    compilation.object().map(<[u8]>::to_vec).ok_or_else(|| {
        let error = &compilation.diagnostics()[0];
        (error.rendered().split(':').nth(1).and_then(|line| line.parse().ok()).unwrap_or(0), error.message().to_owned())
    })
}

/// Each line of `expected` must be in the listing, in this order. The amount of white space does not matter.
#[track_caller]
fn check(profile: &str, source: &str, expected: &str) {
    let squeeze = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    let listing = hlslc::disassemble(&compile(profile, source).unwrap()).unwrap();
    let mut lines = listing.lines().map(squeeze);
    for wanted in expected.lines().map(squeeze) {
        assert!(lines.any(|line| line.contains(&wanted)), "'{wanted}' is missing from:\n{listing}");
    }
}

const BRANCHED: &str = "
    struct Light { row_major float2x3 turn; int kind; };
    Light lights[2] : register(c4);
    bool shaded : register(b3);
    int count;
    sampler2D map;
    float4 main(float4 at : TEXCOORD1) : COLOR {
        if (shaded) at *= tex2Dproj(map, at) * lights[1].kind;
        for (int i = 0; i < count; i++) at = at * at + 1e-7;
        return at;
    }";

#[test]
fn a_listing_has_the_table_and_the_code() {
    let expected = "// int count;
        // struct
        // row_major float2x3 turn;
        // } lights[2];
        // sampler2D map;
        // shaded b3 1
        // count i0 1
        // lights c4 6
        // map s0 1
        ps_3_0
        1.00000001e-007
        dcl_texcoord1 v0
        if b3
        texldp r0, v0, s0
        endif
        rep i0
        endrep
        (1 texture,";
    check("ps_3_0", BRANCHED, expected);
}

#[test]
fn damaged_bytecode_gets_an_error_or_a_listing() {
    let whole = compile("ps_3_0", BRANCHED).unwrap();
    assert!((0..whole.len()).all(|length| hlslc::disassemble(&whole[..length]).is_err()));
    let mut refused = 0;
    for (position, byte) in (0..whole.len()).flat_map(|position| [0, 5, 0x7f, 0xff].map(|byte| (position, byte))) {
        let mut bytes = whole.clone();
        bytes[position] = byte;
        refused += usize::from(hlslc::disassemble(&bytes).is_err());
    }
    assert!(refused > whole.len() / 4);
}

#[test]
fn a_limit_points_at_the_line_that_passes_it() {
    let source = "float4 main(float4 x : TEXCOORD) : COLOR {
        for (int i = 0; i < 30; i++) x = frac(x * x);
        for (int j = 0; j < 5; j++) x = frac(x * x);
        return x;
    }";
    let message = "the shader needs 71 arithmetic instruction slots, 7 more than the 64 of ps_2_0";
    assert_eq!(compile("ps_2_0", source).unwrap_err(), (3, message.into()));
}

#[test]
fn a_promised_register_is_read_but_not_defined() {
    let source = "
        #pragma def(vs, c0, 0, 1, 3, 0.5)
        #pragma def(ps, c1, 0, 0, 0, 0)
        float4 offset : register(ps, c7) : register(vs, c2);
        float4 scale;
        float4 main(float4 position : POSITION) : POSITION { return (position * 3 + offset) * scale; }";
    check("vs_2_0", source, "// scale c1 1\n// offset c2 1\nc0.z");
    assert!(!hlslc::disassemble(&compile("vs_2_0", source).unwrap()).unwrap().contains("def c"));
}

#[test]
fn a_vertex_shader_indexes_a_constant_array_in_registers() {
    let source = "
        static const float2 corners[3] = { 1, 2, 3, 4, 5, 6 };
        float4 main(int corner : BLENDINDICES) : POSITION { return corners[corner].xyxy; }";
    check(
        "vs_2_0",
        source,
        "def c0, 1, 2, 0, 0\ndef c1, 3, 4, 0, 0\ndef c2, 5, 6, 0, 0\nmova a0.x, v0.x\nc0[a0.x].xyxy",
    );
}

#[test]
fn a_vertex_shader_has_an_instruction_for_a_highlight() {
    let source = "float4 main(float4 cosines : NORMAL) : POSITION { return lit(cosines.x, cosines.y, cosines.w).z; }";
    check("vs_1_1", source, "lit r0.z, v0.xyww\nmov oPos, r0.z");
}

#[test]
fn only_arithmetic_on_halves_has_partial_precision() {
    let source = "float4 main(half4 tint : COLOR, float4 at : TEXCOORD) : COLOR { return tint * tint * at; }";
    check("ps_2_0", source, "mul_pp r0, v0, v0\nmul r0,");
}

#[test]
fn each_texture_of_an_array_has_its_own_sampler() {
    let source = "
        namespace Sky { Texture2D layers[3]; }
        SamplerState wrap;
        float4 main(float2 at : TEXCOORD) : COLOR { return Sky::layers[1].Sample(wrap, at); }";
    check("ps_2_0", source, "// Texture2D wrap+Sky::layers[3];\n// wrap+Sky::layers s0 2\ntexld r0, t0, s1");
}

#[test]
fn level_9_maps_rows_and_offsets_the_position() {
    let source = "
        cbuffer Object : register(b3) { float4 unused; float2 scale; int count; bool flag; };
        float4 main(float4 position : POSITION, float2 at : UV, out float2 uv : UV) : SV_Position {
            uv = at * scale;
            for (int i = 0; i < count; i++) uv *= uv;
            return position;
        }";
    let expected = "// i0 cb3 1 2
        // c1 cb3 1 1 ( FLT, FLT, INT,BOOL)
        // c0 Vertex Shader position offset
        vs_2_0
        dcl_texcoord1 v1
        rep i0
        mad oPos.xy, v0.w,
        vs_4_0";
    check("vs_4_0_level_9_1", source, expected);
}

#[test]
fn level_9_pairs_textures_and_skips_the_position() {
    let source = "
        Texture2D map : register(t2);
        SamplerState wrap : register(s1);
        float4 main(float4 position : SV_Position, float2 at : UV) : SV_Target { return map.Sample(wrap, at); }";
    check("ps_4_0_level_9_3", source, "// s0 s1 t2\nps_2_x\ndcl t0.xy\ntexld r0, t0, s0\nps_4_0");
}

#[test]
fn level_9_reverses_a_vector_that_ends_a_register() {
    let source = "
        Texture2D depths;
        SamplerComparisonState nearer;
        float4 main(float3 at : AT, float unused : UNUSED, float2 low : LOW, float2 high : HIGH) : SV_Target {
            return float4(high * depths.SampleCmpLevelZero(nearer, at.xy, at.z), 0, 0);
        }";
    check("ps_4_0_level_9_3", source, "Comparison filtering\ntexld r0, t0, s0\nt1.wz");
}

const STAGES: &str = "
    sampler2D bumps, map;
    struct Inputs { float2 at : TEXCOORD0; float3 across : TEXCOORD1; float3 down : TEXCOORD2; float4 color : COLOR; };
    float4 main(Inputs i) : COLOR { float4 bump = tex2D(bumps, i.at); return ";

#[test]
fn model_1_has_its_own_dependent_reads() {
    let stages = |profile, result: &str, expected| check(profile, &format!("{STAGES}{result}; }}"), expected);
    stages("ps_1_1", "tex2D(map, bump.ar)", "// bumps s0\n// map s1\ntex t0\ntexreg2ar t1, t0");
    let turned = "tex2D(map, float2(dot(i.across, bump.rgb * 2 - 1), dot(i.down, bump.rgb * 2 - 1)))";
    stages("ps_1_1", turned, "// map s2\ntex t0\ntexm3x2pad t1, t0_bx2\ntexm3x2tex t2, t0_bx2");
    stages("ps_1_4", turned, "texcrd\ndp3\nphase\ntexld r1");
    stages("ps_1_1", "bump.a > 0.5 ? bump : i.color", "mov r0.w, t0.w\ncnd r0.xyz, r0.w, t0, v0");
    stages("ps_1_1", "float4(bump.rgb * i.color.rgb, 1 - bump.a)", "mul r0.xyz, t0, v0\n+ mov r0.w, 1-t0.w");
    let refused = compile("ps_1_3", &format!("{STAGES}tex2D(map, i.at * 2); }}")).unwrap_err();
    assert!(refused.1.starts_with("ps_1_3 has no way to sample at these coordinates"));
}
