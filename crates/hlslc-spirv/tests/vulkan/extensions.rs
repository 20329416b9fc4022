//! What only Vulkan has, and the device features that code asks for.

use expect_test::expect;

use crate::{check_code, check_interface};

#[test]
fn wave_operations_need_vulkan_1_1() {
    check_interface(
        "-T vs_6_0",
        "uint main(uint x : X) : A { return WaveActiveSum(x); }",
        expect![[r#"
        wave operations need -fspv-target-env=vulkan1.1 or later
    "#]],
    );
}

#[test]
fn an_extension_must_be_among_those_named() {
    check_interface(
        "-T vs_6_1 -fspv-extension=SPV_KHR_ray_query",
        "uint main(uint view : SV_ViewID) : A { return view; }",
        expect![[r#"
            this needs the extension SPV_KHR_multiview, which no -fspv-extension flag names
        "#]],
    );
}

#[test]
fn an_extension_that_joined_the_core_is_left_out() {
    check_interface(
        "-T vs_6_1 -fspv-target-env=vulkan1.1",
        "uint main(uint view : SV_ViewID) : A { return view; }",
        expect![[r#"
            MultiView
            Vertex main
            Output out.var.A: u32 Location 0 Flat
            Input _: u32 ViewIndex
        "#]],
    );
}

#[test]
fn reflection_records_semantics_and_types() {
    check_interface(
        "-T vs_6_0 -fspv-reflect",
        "Buffer<unorm float2> data;
         float2 main(uint at : INDEX1) : Value { return data[at]; }",
        expect![[r#"
            SampledBuffer
            SPV_GOOGLE_hlsl_functionality1
            SPV_GOOGLE_user_type
            Vertex main
            Output out.var.Value: f32x2 Location 0 "Value"
            Input in.var.INDEX1: u32 Location 0 "INDEX1"
            UniformConstant data: DimBuffer<f32 Unknown> Set 0 Binding 0 "buffer:<unorm float2>"
        "#]],
    );
}

#[test]
fn a_sampled_texture_needs_no_sampler() {
    check_code(
        "-T ps_6_0",
        "vk::SampledTexture2D<float4> image;
         float4 main(float2 uv : UV) : SV_Target { return image.Sample(uv) + image.Load(int3(uv, 0)); }",
        expect![[r#"
            Load Load ImageSampleImplicitLod ConvertFToS Image ImageFetch(0) FAdd Store Return
        "#]],
    );
}

#[test]
fn a_device_address_is_read_and_written() {
    check_code(
        "-T cs_6_0",
        "uint64_t address;
         [numthreads(1, 1, 1)] void main() { vk::RawBufferStore<float>(address + 8, vk::RawBufferLoad<float2>(address, 8).y); }",
        expect![[r#"
            AccessChain(0) Load IAdd(8) ConvertUToPtr AccessChain(0) Load ConvertUToPtr CompositeExtract(1) AccessChain(0) Store Return
        "#]],
    );
}

#[test]
fn a_pointer_can_lead_to_its_own_kind() {
    check_code(
        "-T cs_6_0",
        "struct Node;
         typedef vk::BufferPointer<Node> Link;
         struct Node { Link next; float2x2 value; };
         struct Roots { Link head; };
         [[vk::push_constant]] Roots roots;
         [numthreads(1, 1, 1)] void main() {
             Link second = roots.head.Get().next;
             second.Get().value[1].x = 3;
             roots.head.Get().next = Link((uint64_t)second + 32);
         }",
        expect![[r#"
            AccessChain(0) Load ConvertUToPtr AccessChain(0 0) Load ConvertUToPtr AccessChain(0 1 1 0) Store IAdd(32) Store Return
        "#]],
    );
}

#[test]
fn inline_instructions_take_literals_references_and_sets() {
    check_code(
        "-T vs_6_0",
        r#"[[vk::ext_instruction(13, "GLSL.std.450")]] float sine(float x);
           [[vk::ext_instruction(81)]] float lane(float2 whole, [[vk::ext_literal]] uint index);
           [[vk::ext_instruction(62)]] void store([[vk::ext_reference]] float place, float value);
           float main(float2 v : V) : A { float x = 0; store(x, sine(lane(v, 1))); return x; }"#,
        expect![[r#"
            Variable Load Store CompositeExtract(1) Sin Store Load Store Return
        "#]],
    );
}

#[test]
fn inline_variables_modes_and_types_are_declared() {
    check_interface(
        "-T ps_6_0",
        "[[vk::ext_capability(35), vk::ext_builtin_input(18)]] static const int sampleIndex;
         [[vk::ext_capability(39)]] void needBytes() { vk::ext_execution_mode(9); }
         using Byte = vk::SpirvType<21, 1, 1, vk::Literal<vk::integral_constant<uint, 8> >,
               vk::Literal<vk::integral_constant<uint, 0> > >;
         [[vk::ext_instruction(113)]] Byte narrow(int x);
         [[vk::ext_instruction(113)]] uint widen(Byte x);
         uint main([[vk::ext_decorate(30, 5)]] uint given : A) : SV_Target {
             needBytes();
             return widen(narrow(sampleIndex)) + given;
         }",
        expect![[r#"
            SampleRateShading
            Int8
            Fragment main
              EarlyFragmentTests
            Output out.var.SV_Target: u32 Location 0
            Input in.var.A: u32 Flat Location 5
            Input sampleIndex: i32 SampleId Flat
        "#]],
    );
}

#[test]
fn printf_and_the_clock_ask_for_their_extensions() {
    check_interface(
        "-T cs_6_0",
        r#"[numthreads(1, 1, 1)] void main() { printf("%lu at %f", vk::ReadClock(vk::SubgroupScope), 1.5); }"#,
        expect![[r#"
            Int64
            ShaderClockKHR
            SPV_KHR_non_semantic_info
            SPV_KHR_shader_clock
            GLCompute main
              LocalSize 1 1 1
        "#]],
    );
}

#[test]
fn vulkans_memory_model_marks_barriers_and_uses_the_queue_family() {
    check_code(
        "-T cs_6_0 -fspv-target-env=vulkan1.2 -fspv-use-vulkan-memory-model",
        "globallycoherent RWStructuredBuffer<uint> data;
         globallycoherent RWBuffer<uint> texels;
         groupshared uint total;
         [numthreads(1, 1, 1)] void main() {
             total = data[0];
             AllMemoryBarrierWithGroupSync();
             texels[0] = total;
             InterlockedAdd(data[1], 7);
         }",
        expect![[r#"
            AccessChain(0 0) Load Store ControlBarrier(2 5 26952) Load Load ImageWrite(0 5) AccessChain(0 1) AtomicIAdd(5 0 7) Return
        "#]],
    );
}

#[test]
fn a_numbered_type_is_defined_by_a_call() {
    check_interface(
        "-T vs_6_0",
        "[[vk::ext_type_def(7, 21), vk::ext_capability(39)]]
         void defineByte([[vk::ext_literal]] int bits, [[vk::ext_literal]] int isSigned);
         [[vk::ext_storage_class(6)]] static vk::ext_type<7> kept;
         [[vk::ext_instruction(113)]] uint widen(vk::ext_type<7> x);
         uint main() : A { defineByte(8, 0); return widen(kept); }",
        expect![[r#"
            Int8
            Vertex main
            Output out.var.A: u32 Location 0 Flat
            Private kept: u8
        "#]],
    );
}

#[test]
fn a_numbered_type_cannot_be_left_undefined() {
    check_interface(
        "-T vs_6_0",
        "[[vk::ext_instruction(1)]] vk::ext_type<7> anything(); void main() { anything(); }",
        expect![[r#"
            no call of a 'vk::ext_type_def' function defines this 'vk::ext_type'
        "#]],
    );
}

#[test]
fn an_inline_type_can_be_made_of_a_texture() {
    check_code(
        "-T ps_6_0",
        "typedef vk::SpirvOpaqueType<27, Texture2D> Combined;
         [[vk::ext_instruction(86)]] Combined combine(Texture2D image, SamplerState filter);
         [[vk::ext_instruction(87)]] float4 look(Combined image, float2 uv);
         Texture2D image;
         SamplerState filter;
         float4 main(float2 uv : UV) : SV_Target { return look(combine(image, filter), uv); }",
        expect![[r#"
            Load Load Load SampledImage ImageSampleImplicitLod Store Return
        "#]],
    );
}

#[test]
fn a_decoration_can_take_ids() {
    let source = "[[vk::ext_decorate_id(27, 3)]] RWByteAddressBuffer data; void main() { data.Store(0, 1); }";
    check_interface(
        "-T vs_6_0 -fspv-target-env=vulkan1.2",
        source,
        expect![[r#"
        Vertex main
        StorageBuffer data: {[u32] by 4 @0} Block Set 0 Binding 0 UniformId
    "#]],
    );
}

#[test]
fn only_the_universal_environment_exports_functions() {
    let source = "struct S { float a; };
         export float f(float x, inout S s) { for (; x < 9; x++) if (s.a > x) return x; s.a = x; return 2; }
         export S g() { S s = { 1 }; return s; }";
    check_code(
        "-T lib_6_3 -fspv-target-env=universal1.5",
        source,
        expect![[r#"
        FunctionParameter FunctionParameter Load SelectionMerge Switch
        Branch
        Phi FOrdLessThan(9) LoopMerge BranchConditional
        AccessChain(0) Load FOrdLessThan BranchConditional
        Branch
        FAdd(1) Branch
        Phi Phi Phi SelectionMerge BranchConditional
        Branch
        AccessChain(0) Store Branch
        Phi(2) ReturnValue ReturnValue "#]],
    );
    check_interface(
        "-T lib_6_3 -fspv-target-env=universal1.5",
        source,
        expect![[r#"
        Linkage
    "#]],
    );
    check_interface(
        "-T lib_6_3",
        source,
        expect![[r#"
        Vulkan cannot link, so 'f' is exported only with -fspv-target-env=universal1.5
        Vulkan cannot link, so 'g' is exported only with -fspv-target-env=universal1.5
    "#]],
    );
}
