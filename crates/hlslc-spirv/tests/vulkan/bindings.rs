//! Descriptor sets and bindings.

use expect_test::expect;

use crate::check_interface;

#[test]
fn explicit_bindings_go_first_and_the_rest_fill_the_gaps() {
    check_interface(
        "-T cs_6_0 -fspv-preserve-bindings -fvk-t-shift 10 1",
        "SamplerState automatic;
         [[vk::binding(0)]] SamplerState bound : register(s7, space3);
         Texture2D shifted : register(t2, space1);
         float global;
         SamplerState numbered : register(s2);
         SamplerState spaced : register(space1);
         [numthreads(1, 1, 1)] void main() {}",
        expect![[r#"
            GLCompute main
              LocalSize 1 1 1
            UniformConstant automatic: Sampler Set 0 Binding 1
            UniformConstant bound: Sampler Set 0 Binding 0
            UniformConstant shifted: Dim2D<f32 Unknown> Set 1 Binding 12
            Uniform $Globals: {f32 @0} Block Set 0 Binding 3
            UniformConstant numbered: Sampler Set 0 Binding 2
            UniformConstant spaced: Sampler Set 1 Binding 0
        "#]],
    );
}

#[test]
fn an_unused_resource_keeps_its_binding_and_a_late_counter_comes_last() {
    check_interface(
        "-T cs_6_0",
        "RWStructuredBuffer<uint> counted;
         Texture2D unused;
         AppendStructuredBuffer<uint> appended;
         [numthreads(1, 1, 1)] void main() { appended.Append(counted.IncrementCounter()); }",
        expect![[r#"
            GLCompute main
              LocalSize 1 1 1
            Uniform counter.var.counted: {i32 @0} BufferBlock Set 0 Binding 4
            Uniform counter.var.appended: {i32 @0} BufferBlock Set 0 Binding 3
            Uniform appended: {[u32] by 4 @0} BufferBlock Set 0 Binding 2
        "#]],
    );
}

#[test]
fn flattened_arrays_take_a_binding_for_each_element() {
    check_interface(
        "-T cs_6_0 -fspv-flatten-resource-arrays",
        "RWBuffer<uint> many[3];
         RWBuffer<uint> after;
         [numthreads(1, 1, 1)] void main() { after[0] = many[2][0]; }",
        expect![[r#"
            ImageBuffer
            GLCompute main
              LocalSize 1 1 1
            UniformConstant many[2]: DimBuffer<u32 R32ui> Set 0 Binding 2
            UniformConstant after: DimBuffer<u32 R32ui> Set 0 Binding 3
        "#]],
    );
}

#[test]
fn heaps_follow_all_else_and_share_a_binding() {
    check_interface(
        "-T cs_6_6",
        "uint index;
         [numthreads(1, 1, 1)] void main() {
             Buffer<uint> source = ResourceDescriptorHeap[NonUniformResourceIndex(index)];
             RWBuffer<uint> target = ResourceDescriptorHeap[1];
             target[0] = source[0];
         }",
        expect![[r#"
            SampledBuffer
            ImageBuffer
            ShaderNonUniform
            RuntimeDescriptorArray
            UniformTexelBufferArrayNonUniformIndexing
            SPV_EXT_descriptor_indexing
            GLCompute main
              LocalSize 1 1 1
            Uniform $Globals: {u32 @0} Block Set 0 Binding 0
            UniformConstant ResourceDescriptorHeap: [DimBuffer<u32 Unknown>] Set 0 Binding 1
            UniformConstant ResourceDescriptorHeap: [DimBuffer<u32 R32ui>] Set 0 Binding 1
        "#]],
    );
}

#[test]
fn binding_by_register_must_cover_every_resource() {
    check_interface(
        "-T cs_6_0 -fvk-bind-register t0 0 5 1",
        "Texture2D given : register(t0);
         Texture2D forgotten : register(t1);
         [numthreads(1, 1, 1)] void main() {}",
        expect![[r#"
            no -fvk-bind-register flag binds 'forgotten'
        "#]],
    );
}

#[test]
fn a_storage_image_gets_its_format_from_its_texel() {
    check_interface(
        "-T cs_6_0 -fspv-preserve-bindings",
        r#"RWTexture2D<half2> halves;
           RWTexture2D<float3> triples;
           [[vk::image_format("rgba8")]] globallycoherent RWTexture2D<float4> named;
           [numthreads(1, 1, 1)] void main() {}"#,
        expect![[r#"
            StorageImageExtendedFormats
            GLCompute main
              LocalSize 1 1 1
            UniformConstant halves: Dim2D<f32 Rg16f> Set 0 Binding 0
            UniformConstant triples: Dim2D<f32 Unknown> Set 0 Binding 1
            UniformConstant named: Dim2D<f32 Rgba8> Set 0 Binding 2 Coherent
        "#]],
    );
}

#[test]
fn push_and_specialization_constants_take_no_binding() {
    check_interface(
        "-T vs_6_0",
        "struct Push { float a; float2 b; };
         [[vk::push_constant]] Push push;
         [[vk::constant_id(3)]] const uint count = 7;
         float scale;
         float main() : A { return push.a * count * scale; }",
        expect![[r#"
            Vertex main
            Output out.var.A: f32 Location 0
            PushConstant push: {f32 @0, f32x2 @4} Block
            count = 7 SpecId 3
            Uniform $Globals: {f32 @0} Block Set 0 Binding 0
        "#]],
    );
}

#[test]
fn an_array_in_a_struct_stays_whole_but_reserves_its_length() {
    check_interface(
        "-T cs_6_0",
        "struct Pair { RWBuffer<uint> many[2]; RWBuffer<uint> one; };
         [[vk::binding(1)]] Pair pair;
         [numthreads(1, 1, 1)] void main() { pair.one[0] = pair.many[1][0]; }",
        expect![[r#"
            ImageBuffer
            GLCompute main
              LocalSize 1 1 1
            UniformConstant pair.many: [DimBuffer<u32 R32ui>; 2] Set 0 Binding 1
            UniformConstant pair.one: DimBuffer<u32 R32ui> Set 0 Binding 3
        "#]],
    );
}

#[test]
fn the_resources_in_a_struct_count_on_from_its_first_register() {
    check_interface(
        "-T ps_6_0 -fvk-t-shift 10 all",
        "struct Legacy { Texture2D image; SamplerState filter; };
         Legacy legacy : register(t5) : register(s1);
         float4 main() : SV_Target { return legacy.image.Sample(legacy.filter, 0); }",
        expect![[r#"
            Fragment main
            Output out.var.SV_Target: f32x4 Location 0
            UniformConstant legacy.image: Dim2D<f32 Unknown> Set 0 Binding 15
            UniformConstant legacy.filter: Sampler Set 0 Binding 16
        "#]],
    );
}

#[test]
fn a_plain_global_has_no_binding_of_its_own() {
    check_interface(
        "-T vs_6_0",
        "[[vk::binding(2)]] float scale; void main() {}",
        expect![[r#"
        'scale' is a member of $Globals, and so cannot have a binding of its own
    "#]],
    );
}
