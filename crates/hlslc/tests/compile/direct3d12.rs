//! What a DXIL container holds, and the rules that the back end enforces in the validator's place.

pub(crate) fn compile(arguments: &str, source: &str) -> Result<Vec<u8>, String> {
    let options = hlslc::Options::from_args(arguments.split_whitespace()).unwrap();
    let compilation = hlslc::compile("shader.hlsl", source, &options, &hlslc::NoIncludes);
    compilation.object().map(<[u8]>::to_vec).ok_or_else(|| compilation.diagnostics()[0].message().to_owned())
}

/// Each part's name and words.
pub(crate) fn parts_of(bytes: &[u8]) -> Vec<(String, Vec<u32>)> {
    let words: Vec<u32> = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    let part = |&offset: &u32| {
        let start = offset as usize / 4;
        let name = String::from_utf8_lossy(&words[start].to_le_bytes()).into_owned();
        (name, words[start + 2..][..words[start + 1] as usize / 4].to_vec())
    };
    words[8..][..words[7] as usize].iter().map(part).collect()
}

fn parts(arguments: &str, source: &str) -> Vec<(String, Vec<u32>)> {
    parts_of(&compile(arguments, source).unwrap())
}

fn part_names(arguments: &str, source: &str) -> String {
    parts(arguments, source).into_iter().map(|part| part.0).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_parts_follow_the_stage_and_the_flags() {
    let pixel = "[RootSignature(\"\")] float main() : SV_Target { return 1; }";
    assert_eq!(part_names("-T ps_6_0", pixel), "SFI0 ISG1 OSG1 PSV0 RTS0 STAT HASH DXIL");
    assert_eq!(part_names("-T ps_6_0 -Qstrip_reflect -Qstrip_rootsignature", pixel), "SFI0 ISG1 OSG1 PSV0 HASH DXIL");
    assert_eq!(part_names("-T lib_6_3", "export float one() { return 1; }"), "SFI0 RDAT STAT HASH DXIL");
}

#[test]
fn only_live_code_asks_for_features() {
    let features = |result: &str| {
        let source =
            format!("float main(float x : X) : SV_Target {{ float sum = WaveActiveSum(x); return {result}; }}");
        parts("-T ps_6_0", &source).remove(0).1
    };
    assert_eq!((features("x"), features("sum")), (vec![0, 0], vec![0x4000, 0]));
}

#[test]
fn inputs_are_packed_in_order_or_by_size() {
    let source = "float main(float a : A, float3 b : B, float2 c : C) : SV_Target { return a + b.z; }";
    // Each row's register, and its masks of lanes and of used lanes.
    let rows = |arguments| {
        let signature = parts(arguments, source).remove(1).1;
        signature[2..].chunks(8).take(3).map(|row| (row[5], row[6] & 0xff, row[6] >> 8)).collect::<Vec<_>>()
    };
    assert_eq!(rows("-T ps_6_0"), [(0, 0b0001, 0b0001), (0, 0b1110, 0b1000), (1, 0b0011, 0)]);
    assert_eq!(rows("-T ps_6_0 -pack-optimized"), [(0, 0b1000, 0b1000), (0, 0b0111, 0b0100), (1, 0b0011, 0)]);
}

const HULL: &str = r#"[partitioning("integer")] [outputcontrolpoints(1)] [patchconstantfunc("factors")] void main() {}
    void factors(out float edges[3] : SV_TessFactor, out float inside : SV_InsideTessFactor) {
        edges[0] = edges[1] = edges[2] = inside = 1;
    }"#;

#[test]
fn what_a_validator_would_refuse_is_an_error() {
    let hull = |attributes| format!("{attributes} {HULL}");
    let compute = |declarations, body| format!("{declarations} [numthreads(3, 1, 1)] void main() {{ {body} }}");
    let cases = [
        ("cs_6_0", compute("RWBuffer<uint> b;", "for (;;) b[0] += 1;"), "never ends"),
        ("cs_6_0", compute("RWStructuredBuffer<uint> b;", "b[b.IncrementCounter()] = b.DecrementCounter();"), "not both"),
        ("cs_6_0", compute("globallycoherent AppendStructuredBuffer<uint> b;", "b.Append(1);"), "globallycoherent"),
        ("cs_6_0", compute("RWStructuredBuffer<float[600]> b;", "b[0][0] = 1;"), "takes 2400 bytes"),
        ("cs_6_5", compute("[WaveSize(32)]", ""), "needs shader model 6.6"),
        ("cs_6_6", compute("RWBuffer<float> b;", "b[0] = ddx(b[1]);"), "in quads"),
        ("hs_6_0", hull(r#"[domain("quad")] [outputtopology("point")]"#), "must have 4 of SV_TessFactor"),
        ("hs_6_0", hull(r#"[domain("tri")] [outputtopology("line")]"#), "points or triangles"),
        ("ps_6_0", "void main(out float a : SV_Depth, out float b : SV_DepthLessEqual) { a = b = 1; }".into(), "one kind of depth"),
        ("ps_6_0", "float4 main(float4 p : SV_Position) : SV_Target { return EvaluateAttributeCentroid(p); }".into(), "position"),
        ("ps_6_0", "Texture2D<double> t; SamplerState s; float main() : SV_Target { return t.Gather(s, 0).x; }".into(), "not sampled"),
        ("lib_6_3", r#"[shader("miss")] void miss() {}"#.into(), "one inout struct"),
        (
            "ms_6_5",
            r#"[numthreads(2, 1, 1)] [outputtopology("line")]
            void main(out vertices float4 corners[2] : SV_Position, out indices uint2 lines[1], uint thread : SV_GroupIndex) {
                if (thread == 0) SetMeshOutputCounts(2, 1);
                corners[thread] = 0;
            }"#.into(),
            "SetMeshOutputCounts",
        ),
    ];
    for (profile, source, expected) in cases {
        let message = compile(&format!("-T {profile}"), &source).expect_err(&source);
        assert!(message.contains(expected), "{source}\n{message}");
    }
}

#[test]
fn a_plain_enum_is_unsigned_unless_a_value_is_negative() {
    let inputs = |declaration: &str| {
        let source = format!("{declaration}; float main(E e : E) : SV_Target {{ return (int)e; }}");
        parts("-T ps_6_0", &source).swap_remove(1)
    };
    assert_eq!(inputs("enum E { a, b }"), inputs("typedef uint E"));
    assert_eq!(inputs("enum E { a = -1, b }"), inputs("typedef int E"));
    assert_eq!(inputs("enum class E { a, b }"), inputs("typedef int E"));
}

#[test]
fn a_resource_in_a_struct_ignores_the_automatic_space() {
    let source = "struct S { Buffer<float> b; }; S s; float main() : SV_Target { return s.b[0]; }";
    let bindings = |arguments| parts(arguments, source).into_iter().find(|part| part.0 == "PSV0");
    assert_eq!(bindings("-T ps_6_0 -auto-binding-space 3"), bindings("-T ps_6_0"));
}

#[test]
fn the_derivative_of_a_constant_infinity_is_that_of_nan() {
    let code = |bits: &str| {
        parts("-T ps_6_0", &format!("float main() : SV_Target {{ return ddx(asfloat({bits})); }}")).pop().unwrap()
    };
    assert_eq!(code("0x7f800000u"), code("0x7fc00000u"));
    assert_eq!(code("0xff800000u"), code("0x7fc00000u"));
    assert_ne!(code("0x7f7fffffu"), code("0x7fc00000u"));
}

#[test]
fn a_member_lies_where_packoffset_would_put_it() {
    for (flags, members, offsets) in [
        ("", ["float a", "bool1x1 b", "float c"], ["c0", "c1", "c2"]),
        ("-enable-16bit-types", ["float a", "bool1x1 b", "float c"], ["c0", "c0.y", "c0.z"]),
        ("-enable-16bit-types", ["half a", "float1x1 b", "float c"], ["c0", "c0.y", "c0.z"]),
    ] {
        let code = |members: String| {
            let source = format!("cbuffer C {{ {members}; }} float3 main() : SV_Target {{ return float3(a, b, c); }}");
            parts(&format!("-T ps_6_2 {flags}"), &source).pop().unwrap()
        };
        let placed = [0, 1, 2].map(|index| format!("{} : packoffset({})", members[index], offsets[index]));
        assert_eq!(code(members.join("; ")), code(placed.join("; ")), "{flags} {members:?}");
    }
}

#[test]
fn a_sample_count_of_minus_one_is_no_count() {
    let code = |count: &str| {
        parts(
            "-T ps_6_0",
            &format!("Texture2DMS<float4{count}> t; float4 main() : SV_Target {{ return t.Load(0, 1); }}"),
        )
    };
    assert_eq!(code(", -1"), code(""));
    assert_ne!(code(", 4"), code(""));
}

#[test]
fn a_library_of_model_6_9_records_its_stages() {
    let source = r#"[shader("pixel")] float4 p(float2 uv : UV3) : SV_Target1 { return uv.y; }
        [shader("compute")] [numthreads(2, 3, 4)] void c() {}"#;
    // Each section's number, and its words.
    let sections = |profile: &str| {
        let words = parts(profile, source).into_iter().find(|part| part.0 == "RDAT").unwrap().1;
        let section = |&offset: &u32| {
            let start = offset as usize / 4;
            (words[start], words[start + 2..][..words[start + 1] as usize / 4].to_vec())
        };
        words[2..][..words[1] as usize].iter().map(section).collect::<std::collections::BTreeMap<_, _>>()
    };
    assert_eq!(sections("-T lib_6_8").into_keys().collect::<Vec<_>>(), [1, 4]);
    let sections = sections("-T lib_6_9");
    let list = |at: u32| &sections[&2][at as usize + 1..][..sections[&2][at as usize] as usize];
    let (elements, pixel, compute) = (&sections[&13][2..], &sections[&15][2..], &sections[&19][2..]);
    assert_eq!((list(pixel[0]), list(pixel[1]), list(compute[0])), (&[0][..], &[1][..], &[2, 3, 4][..]));
    // Index 3, linear floats in register 0, two columns of which the second is used; then target 1 in register 1.
    assert_eq!((list(elements[1]), &elements[2..4]), (&[3][..], &[0x0002_0900, 0x0201][..]));
    assert_eq!((list(elements[5]), &elements[6..8]), (&[1][..], &[0x0100_0910, 0x0f03][..]));
}

#[test]
fn a_geometry_shader_needs_a_stream() {
    let source = "[maxvertexcount(3)] void main(point float4 corner[1] : SV_Position) {}";
    assert_eq!(compile("-T gs_6_0", source), Err("a geometry shader needs an output stream".into()));
}
