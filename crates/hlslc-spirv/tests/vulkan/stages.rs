//! Inputs, outputs and execution modes.

use expect_test::expect;

use crate::{check_code, check_interface};

const MESH: &str = r#"
    struct Payload { float unused; float3 value; };
    struct Vertex { float3 value : A; };
    [outputtopology("line")] [numthreads(2, 1, 1)]
    void main(in payload Payload given, out vertices Vertex ends[2], out indices uint2 lines[3]) {
        SetMeshOutputCounts(2, 1);
        ends[1].value = given.value;
        lines[0] = uint2(0, 1);
    }"#;

#[test]
fn locations_follow_declaration_order_and_distances_share_an_array() {
    check_interface(
        "-T vs_6_0 -fspv-preserve-interface",
        "struct Out { float4 position : SV_Position; float2 late : SV_ClipDistance3; bool flag : B; float early : SV_ClipDistance1; };
         Out main(float3x2 grid : M, uint id : SV_VertexID, double3 wide : D, float last : L) { return (Out)0; }",
        expect![[r#"
            Float64
            ClipDistance
            Vertex main
            Output _: f32x4 Position
            Output _: [f32; 3] ClipDistance
            Output out.var.B: u32 Location 0 Flat
            Input in.var.M: f32x2x3 Location 0
            Input _: u32 VertexIndex
            Input in.var.D: f64x3 Location 3
            Input in.var.L: f32 Location 5
        "#]],
    );
}

#[test]
fn distances_are_ordered_by_semantic_index() {
    check_code(
        "-T vs_6_0",
        "void main(out float2 late : SV_ClipDistance3, out float early : SV_ClipDistance1) { late = 1; early = 2; }",
        expect![[r#"
            AccessChain(1) Store AccessChain(2) Store AccessChain(0) Store Return
        "#]],
    );
}

#[test]
fn pixel_inputs_keep_their_interpolation() {
    check_interface(
        "-T ps_6_0",
        "float4 main(uint id : A, noperspective centroid float b : B, sample float c : C, float unused : D,
                     out float depth : SV_DepthLessEqual) : SV_Target2 {
             depth = b;
             return id;
         }",
        expect![[r#"
            SampleRateShading
            Fragment main
              DepthReplacing
              DepthLess
            Output out.var.SV_Target2: f32x4 Location 2
            Input in.var.C: f32 Location 2 Sample
            Output _: f32 FragDepth
            Input in.var.A: u32 Location 0 Flat
            Input in.var.B: f32 Location 1 NoPerspective Centroid
        "#]],
    );
}

#[test]
fn packing_shares_locations() {
    check_interface(
        "-T vs_6_0 -pack-optimized",
        "void main(out float3 a : A, out float2 b : B, out float c : C, out float2 d : D) { a = 0; b = 0; c = 0; d = 0; }",
        expect![[r#"
            Vertex main
            Output out.var.A: f32x3 Location 0
            Output out.var.B: f32x2 Location 1
            Output out.var.C: f32 Location 0 Component 3
            Output out.var.D: f32x2 Location 1 Component 2
        "#]],
    );
}

#[test]
fn explicit_locations_are_all_or_none() {
    check_interface(
        "-T vs_6_0",
        "float main([[vk::location(1)]] float a : A, float b : B) : C { return a + b; }",
        expect![[r#"
            'B' needs a 'vk::location', since others beside it have one
        "#]],
    );
}

#[test]
fn the_position_can_be_flipped() {
    check_code(
        "-T vs_6_0 -fvk-invert-y",
        "float4 main(float4 p : P) : SV_Position { return p; }",
        expect![[r#"
        Load CompositeExtract(1) FNegate CompositeInsert(1) Store Return
    "#]],
    );
}

#[test]
fn a_hull_shader_sorts_its_outputs_by_name() {
    check_interface(
        "-T hs_6_0",
        r#"struct Point { float value : Z; };
           struct Patch { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; float extra : A; };
           Patch patch(OutputPatch<Point, 3> points) { return (Patch)points[2].value; }
           [domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")]
           [outputcontrolpoints(3)] [patchconstantfunc("patch")]
           Point main(InputPatch<Point, 4> points, uint id : SV_OutputControlPointID) { return points[id]; }"#,
        expect![[r#"
            Tessellation
            TessellationControl main
              Triangles
              SpacingEqual
              VertexOrderCw
              OutputVertices 3
            Output out.var.Z: [f32; 3] Location 1
            Output _: [f32; 4] TessLevelOuter Patch
            Output _: [f32; 2] TessLevelInner Patch
            Output out.var.A: f32 Location 0 Patch
            Input _: u32 InvocationId
            Input in.var.Z: [f32; 4] Location 0
        "#]],
    );
}

#[test]
fn a_second_stream_is_marked() {
    check_interface(
        "-T gs_6_0",
        "struct Vertex { float value : A; };
         [maxvertexcount(2)]
         void main(line Vertex ends[2], inout PointStream<Vertex> first, inout PointStream<Vertex> second) {
             first.Append(ends[0]);
             second.Append(ends[1]);
         }",
        expect![[r#"
            Geometry
            GeometryStreams
            Geometry main
              OutputVertices 2
              Invocations 1
              InputLines
              OutputPoints
            Output out.var.A: f32 Location 0
            Output out.var.A: f32 Location 1 Stream 1
            Input in.var.A: [f32; 2] Location 0
        "#]],
    );
}

#[test]
fn a_mesh_shader_takes_the_newer_extension_when_it_can() {
    check_interface(
        "-T ms_6_5 -fspv-target-env=vulkan1.2",
        MESH,
        expect![[r#"
        MeshShadingEXT
        SPV_EXT_mesh_shader
        MeshEXT main
          LocalSize 2 1 1
          OutputLinesEXT
          OutputVertices 2
          OutputPrimitivesEXT 3
        Output out.var.A: [f32x3; 2] Location 0
        Output _: [u32x2; 3] PrimitiveLineIndicesEXT
        TaskPayloadWorkgroupEXT given: {f32, f32x3}
    "#]],
    );
}

#[test]
fn a_mesh_shader_falls_back_on_nvidias_extension() {
    check_interface(
        "-T ms_6_5",
        MESH,
        expect![[r#"
        MeshShadingNV
        SPV_NV_mesh_shader
        MeshNV main
          LocalSize 2 1 1
          OutputLinesEXT
          OutputVertices 2
          OutputPrimitivesEXT 3
        Output out.var.A: [f32x3; 2] Location 0
        Output _: [u32; 6] PrimitiveIndicesNV
        Output _: u32 PrimitiveCountNV
        Input in.var.value: f32x3 PerTaskNV @4
    "#]],
    );
}

#[test]
fn each_entry_point_of_a_library_has_its_own_payload() {
    check_interface(
        "-T lib_6_3 -fspv-target-env=vulkan1.2",
        r#"struct Payload { float t; };
           RaytracingAccelerationStructure scene;
           [shader("raygeneration")] void start() { Payload p = { 0 }; TraceRay(scene, 0, 255, 0, 1, 0, (RayDesc)0, p); }
           [shader("miss")] void missed(inout Payload p) { p.t = RayTMin(); }"#,
        expect![[r#"
            RayTracingKHR
            SPV_KHR_ray_tracing
            RayGenerationKHR start
            MissKHR missed
            UniformConstant scene: AccelerationStructureKHR Set 0 Binding 0
            RayPayloadKHR _: {f32}
            IncomingRayPayloadKHR p: {f32}
            Input _: f32 RayTminKHR
        "#]],
    );
}

#[test]
fn a_pixel_is_never_of_a_culled_primitive() {
    check_interface(
        "-T ps_6_4 -fspv-preserve-interface",
        "uint main(bool culled : SV_CullPrimitive) : SV_Target { return culled; }",
        expect![[r#"
            Fragment main
            Output out.var.SV_Target: u32 Location 0
        "#]],
    );
}

#[test]
fn a_geometry_shader_needs_its_topologies() {
    check_interface(
        "-T gs_6_0",
        "[maxvertexcount(1)] void main() {}",
        expect![[r#"
        on Vulkan, a geometry shader must take a point, line or triangle, and a stream
    "#]],
    );
}

#[test]
fn a_packed_matrix_is_an_array_of_its_rows() {
    check_interface(
        "-T vs_6_0 -pack-optimized",
        "void main(out float2 a[2] : A, out float2x2 b : B) { a[0] = a[1] = 0; b = 1; }",
        expect![[r#"
            Vertex main
            Output out.var.A: [f32x2; 2] Location 0
            Output out.var.B: [f32x2; 2] Location 0 Component 2
        "#]],
    );
}
