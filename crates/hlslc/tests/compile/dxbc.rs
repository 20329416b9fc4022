//! The DXBC back end, read back through its disassembler.

use hlslc_d3dbc::disassemble_dxbc;

fn compile(arguments: &str, source: &str) -> Result<Vec<u8>, String> {
    let options = hlslc::Options::from_args(["-T"].into_iter().chain(arguments.split(' '))).unwrap();
    let compilation = hlslc::compile("test.hlsl", source, &options, &hlslc::NoIncludes);
    compilation.object().map(<[u8]>::to_vec).ok_or_else(|| compilation.diagnostics()[0].message().to_owned())
}

/// Each line of `expected` must be in the listing, in this order. The amount of white space does not matter.
#[track_caller]
fn check(arguments: &str, source: &str, expected: &str) {
    let squeeze = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    let listing = disassemble_dxbc(&compile(arguments, source).unwrap()).unwrap();
    let mut lines = listing.lines().map(squeeze);
    for wanted in expected.lines().map(squeeze) {
        assert!(lines.any(|line| line.contains(&wanted)), "'{wanted}' is missing from:\n{listing}");
    }
}

const TEXTURED: &str = "
    struct Light { float3 color; int kinds[2]; };
    cbuffer Scene : register(b2) { Light light; float unused = 1; };
    Texture2D<float2> image;
    SamplerState filter;
    float2 main(centroid float2 uv : UV3) : SV_Target1 { return image.Sample(filter, uv, int2(-1, 2)) * -abs(light.color.z); }";

#[test]
fn a_listing_has_buffers_bindings_signatures_and_code() {
    let expected = "cbuffer Scene
        struct Light
        int kinds[2]; // Offset: 16
        } light; // Offset: 0 Size: 36
        float unused; // Offset: 36 Size: 4 [unused]
        = 0x3f800000
        image texture float2 2d t0 1
        Scene cbuffer NA NA cb2 1
        UV 3 xy 0 NONE float xy
        SV_Target 1 xy 1 TARGET float xy
        ps_5_0
        dcl_constantbuffer CB2[1], immediateIndexed
        dcl_input_ps linear centroid v0.xy
        sample_aoffimmi_indexable(-1,2,0)(texture2d)(float,float,float,float) r0.xy, v0.xy
        -|cb2[0].zzzz|
        // Approximately 3 instruction slots used";
    check("ps_5_0", TEXTURED, expected);
}

#[test]
fn a_damaged_container_gives_an_error_or_a_note() {
    let bytes = compile("ps_5_1", TEXTURED).unwrap();
    assert!((0..bytes.len()).all(|size| disassemble_dxbc(&bytes[..size]).is_err()));
    for (position, change) in (0..bytes.len()).flat_map(|position| [(position, 1), (position, 0xff)]) {
        let mut damaged = bytes.clone();
        damaged[position] ^= change;
        assert!(disassemble_dxbc(&damaged).map_or(true, |listing| listing.contains("// Note:")), "at {position}");
    }
}

#[test]
fn signatures_are_packed_lane_by_lane() {
    let source = "
        struct Inner { float first : FIRST; };
        float4 main(float3 a : A, float b[2] : B, float c : C, Inner inner, int d : D, uint id : SV_PrimitiveID,
                    float2x2 m : M, bool front : SV_IsFrontFace) : SV_Target { return d + id; }";
    let expected = "A 0 xyz 0
        B 0 x 1
        C 0 y 1
        B 1 x 2
        M 0 yz 2
        FIRST 0 x 3
        M 1 yz 3
        D 0 x 4
        SV_PrimitiveID 0 y 4
        SV_IsFrontFace 0 x 5";
    check("ps_5_0", source, expected);
}

#[test]
fn an_array_of_structs_is_packed_in_the_order_of_memory() {
    let source =
        "struct Pair { float2 a; float b; }; float main(Pair pairs[2] : P, uint i : I) : OUT { return pairs[i].b; }";
    check("vs_5_0", source, "P 0 xy 0 \n P 1 x 1 \n P 2 xy 2 \n P 3 x 3 \n v3.x, v1.x");
}

#[test]
fn inputs_can_share_a_semantic() {
    let source = "float main(float2 a : UV, float2 b : UV0_centroid, float3 c : UV1) : SV_Target { return a.x * b.y; }";
    check("ps_4_0", source, "mul o0.x, v0.");
    assert!(compile("ps_4_0", &source.replace("UV1", "UV")).unwrap_err().contains("used again with another type"));
}

#[test]
fn minimum_precision_is_declared_and_converted() {
    let source = "
        cbuffer Mixed { float whole; min16float half_; min10float small; };
        min16float main(min16float a : A, float b : B, min16uint n : N) : SV_Target { return a * b * (n & 5) + whole; }";
    let expected = "Minimum-precision data types
        min16float half_; // Offset: 16
        min10float small; // Offset: 32
        A 0 x 0 NONE min16f
        B 0 y 0 NONE float
        N 0 x 1 NONE min16u
        enableMinimumPrecision
        dcl_input_ps linear v0.x {min16f}
        dcl_output o0.x {min16f}
        v1.x {min16u as def32}
        mad o0.x {min16f}";
    check("ps_5_0", source, expected);
}

#[test]
fn a_variable_takes_one_run_of_registers() {
    let source = "
        struct Layer { float2 scale; Texture2D maps[2]; float bias; Texture2D unused; };
        SamplerState single, several[3];
        Layer layer;
        Texture2D last;
        tbuffer Table { float4 entry; };
        float4 main() : SV_Target { return layer.maps[1].Sample(single, layer.bias) + last.Sample(several[1], 0) + entry; }";
    let expected = "float bias; // Offset: 16
        // Textures: t1-t3
        several[1] sampler NA NA s1 1
        single sampler NA NA s2 1
        Table tbuffer NA NA t0 1
        layer.maps[1] texture float4 2d t2 1
        last texture float4 2d t4 1";
    check("ps_5_0", source, expected);
    let array = "Texture2D maps[4]; float4 main() : SV_Target { return maps[2].Load(0); }";
    check("ps_4_0", array, "maps texture float4 2d t0 3");
}

#[test]
fn only_the_streams_that_are_used_count() {
    let source = "
        struct Vertex { float4 p : P; };
        [maxvertexcount(1)]
        void main(point Vertex v[1], inout LineStream<Vertex> unused, inout TriangleStream<Vertex> s) { s.Append(v[0]); }";
    check("gs_5_0", source, "m1:P 0 xyzw 0 \n dcl_stream m1 \n dcl_outputtopology trianglestrip \n emit_stream m1");
    assert_eq!(compile("gs_4_0", source).unwrap_err(), "this is stream 2, and gs_4_0 has 1");
}

#[test]
fn control_points_that_pass_through_need_no_phase() {
    let source = r#"
        struct Point { float3 p : P; };
        void factors(out float edges[2] : SV_TessFactor) { edges[0] = edges[1] = 4; }
        [domain("isoline")] [partitioning("integer")] [outputtopology("line")] [outputcontrolpoints(2)]
        [patchconstantfunc("factors")]
        Point main(InputPatch<Point, 2> points, uint i : SV_OutputControlPointID) { return points[i]; }"#;
    let has_phase =
        |source: &str| disassemble_dxbc(&compile("hs_5_0", source).unwrap()).unwrap().contains("hs_control_point");
    assert!(!has_phase(source) && has_phase(&source.replace("[i]", "[1 - i]")));
}

#[test]
fn statistics_count_each_kind_of_instruction() {
    let bytes = compile("ps_5_0", TEXTURED).unwrap();
    let (words, _) = bytes[bytes.windows(4).position(|name| name == b"STAT").unwrap() + 8..].as_chunks();
    // All, declarations of inputs and outputs, on floats, static flow, and samples.
    assert_eq!([0, 3, 4, 7, 14].map(|index| u32::from_le_bytes(words[index])), [3, 2, 1, 1, 1]);
}

#[test]
fn model_4_keeps_a_precise_shader_from_being_refactored() {
    let source = "float main(float x : X) : SV_Target { precise float y = x * x + 1; return y; }";
    check("ps_4_1", source, "dcl_globalFlags none \n mul \n add");
    check("ps_5_0", source, "dcl_globalFlags refactoringAllowed \n mul [precise] \n add [precise]");
}

#[test]
fn no_operand_spans_two_system_values() {
    let source =
        "void main(float4 p : P, out float a : SV_CullDistance, out float2 b : SV_ClipDistance) { a = p.x; b = p.yz; }";
    check("vs_5_0", source, "mov o0.x, v0.x \n mov o0.yz, v0.");
}

#[test]
fn flow_control_has_a_greatest_depth() {
    let nest = |depth: u32| {
        let branches: String =
            (0..depth).map(|level| format!("[branch] if (b[{level}]) {{ b[0] = {level}; ")).collect();
        compile("ps_5_0", &format!("RWBuffer<uint> b; void main() {{ {branches} {} }}", "}".repeat(depth as usize)))
    };
    assert!(nest(64).is_ok());
    assert_eq!(nest(65).unwrap_err(), "this needs 65 levels of branches and loops, and ps_5_0 has 64");
}

#[test]
fn interpolation_modifiers_combine() {
    let source = "
        struct Inputs { nointerpolation float a : A; noperspective float b : B; };
        float main(centroid Inputs inputs) : SV_Target { return inputs.a + inputs.b; }";
    check("ps_5_0", source, "dcl_input_ps constant v0.x \n dcl_input_ps linear noperspective centroid v1.x");
}

#[test]
fn streams_share_their_room() {
    let source = "
        struct Vertex { float4 p : P; };
        [maxvertexcount(256)]
        void main(point Vertex v[1], inout PointStream<Vertex> a, inout PointStream<Vertex> b) { a.Append(v[0]); b.Append(v[0]); }";
    check("gs_5_0", source, "dcl_maxout 256");
    assert!(compile("gs_5_0", &source.replace("256", "257")).unwrap_err().contains("needs 1028 scalars"));
}
