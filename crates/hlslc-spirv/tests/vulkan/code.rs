//! The instructions that operations and control flow become.

use expect_test::expect;

use crate::check_code;

#[test]
fn a_loop_tests_its_condition_in_its_header() {
    check_code(
        "-T vs_6_0",
        "float main(float x : X, uint n : N) : A { for (uint i = 0; i < n; i++) x = sin(x); return x; }",
        expect![[r#"
            Load Load Branch
            Phi Phi(0) UGreaterThan LoopMerge BranchConditional
            Sin Branch
            IAdd(1) Branch
            Store Return
        "#]],
    );
}

#[test]
fn a_return_from_two_loops_leaves_them_one_by_one() {
    check_code(
        "-T vs_6_0",
        "float main(float x : X) : A {
             while (x < 100) { x *= 2; while (x > 9) { x = sin(x) * 20; if (x == 3) return 1; } }
             return x;
         }",
        expect![[r#"
            Load SelectionMerge Switch
            Branch
            Phi FOrdLessThan(100) LoopMerge BranchConditional
            FMul(2) Branch
            Phi FOrdGreaterThan(9) LoopMerge BranchConditional
            Sin FMul(20) FOrdEqual(3) BranchConditional
            Branch
            Branch
            Phi Phi Phi(1) BranchConditional
            Branch
            Branch
            Phi Phi Phi SelectionMerge BranchConditional
            Branch
            Branch
            Phi Store Return
        "#]],
    );
}

#[test]
fn discard_ends_the_thread_before_vulkan_1_3() {
    check_code(
        "-T ps_6_0",
        "float main(float x : X) : SV_Target { clip(x); return x; }",
        expect![[r#"
        Load FOrdLessThan(0) SelectionMerge BranchConditional
        Kill
        Store Return
    "#]],
    );
}

#[test]
fn discard_demotes_from_vulkan_1_3_on() {
    check_code(
        "-T ps_6_0 -fspv-target-env=vulkan1.3",
        "float main(float x : X) : SV_Target { clip(x); return x; }",
        expect![[r#"
            Load FOrdLessThan(0) SelectionMerge BranchConditional
            DemoteToHelperInvocation Branch
            Store Return
        "#]],
    );
}

#[test]
fn splats_and_lanes_cost_nothing_of_their_own() {
    check_code(
        "-T vs_6_0",
        "float4 main(float4 v : V, float s : S) : A { return float4(v.zyx, 1) * s; }",
        expect![[r#"
            Load Load VectorShuffle(2 1 0 4) VectorTimesScalar Store Return
        "#]],
    );
}

#[test]
fn a_product_changes_sides() {
    check_code(
        "-T vs_6_0",
        "float3 main(float2 v : V, float2x3 m : M) : A { return mul(v, m); }",
        expect![[r#"
        Load Load MatrixTimesVector Store Return
    "#]],
    );
}

#[test]
fn a_shift_count_wraps() {
    check_code(
        "-T vs_6_0",
        "int main(int a : A, int b : B) : C { return (a >> b) + (a << 3); }",
        expect![[r#"
        Load Load BitwiseAnd(31) ShiftRightArithmetic ShiftLeftLogical(3) IAdd Store Return
    "#]],
    );
}

#[test]
fn wide_integers_are_scanned_word_by_word() {
    check_code(
        "-T vs_6_0",
        "uint main(uint64_t a : A) : B { return firstbitlow(a); }",
        expect![[r#"
        Load ShiftRightLogical(32) UConvert UConvert FindILsb FindILsb BitwiseOr(32) UMin Store Return
    "#]],
    );
}

#[test]
fn an_input_is_interpolated_in_place() {
    check_code(
        "-T ps_6_0",
        "float2 main(float4 v : V) : SV_Target { return EvaluateAttributeAtSample(v.wx, 2); }",
        expect![[r#"
            Load VectorShuffle(3 0) InterpolateAtSample(2) VectorShuffle(3 0) Store Return
        "#]],
    );
}

#[test]
fn a_status_makes_a_sample_sparse() {
    check_code(
        "-T ps_6_0",
        "Texture2D<float> image;
         SamplerState filter;
         float main(float2 uv : UV) : SV_Target {
             uint status;
             float texel = image.SampleLevel(filter, uv, 2, int2(1, 0), status);
             return CheckAccessFullyMapped(status) ? texel : 0;
         }",
        expect![[r#"
            Load Load Load SampledImage ImageSparseSampleExplicitLod(2) CompositeExtract(0) CompositeExtract(1) CompositeExtract(0) ImageSparseTexelsResident Select(0) Store Return
        "#]],
    );
}

#[test]
fn an_ordered_view_is_used_inside_an_interlock() {
    check_code(
        "-T ps_6_0",
        "RasterizerOrderedBuffer<uint> counts;
         void main(uint at : A) { counts[at * 2] = 1; }",
        expect![[r#"
            Load BeginInvocationInterlockEXT IMul(2) Load ImageWrite(1) EndInvocationInterlockEXT Return
        "#]],
    );
}

#[test]
fn most_changes_of_signedness_need_no_instruction() {
    check_code(
        "-T vs_6_0",
        "Buffer<uint> data;
         uint main(int a : A, uint b : B) : C { return data[a] + (a + b) / (uint)a; }",
        expect![[r#"
            Load Load Load ImageFetch CompositeExtract(0) IAdd Bitcast UDiv IAdd Store Return
        "#]],
    );
}

#[test]
fn a_matrix_that_a_loop_indexes_is_stored_once() {
    check_code(
        "-T vs_6_0",
        "float2 main(float2x2 a : A, uint n : N) : C {
             const float2x2 squared = mul(a, a);
             float2 sum = 0;
             for (uint i = 0; i < n; i++) sum += squared[i];
             return sum;
         }",
        expect![[r#"
            Variable Load Load MatrixTimesMatrix Store Branch
            Phi Phi(0) UGreaterThan LoopMerge BranchConditional
            AccessChain Load FAdd Branch
            IAdd(1) Branch
            Store Return
        "#]],
    );
}

#[test]
fn assigning_a_swizzle_is_one_shuffle() {
    check_code(
        "-T vs_6_0",
        "float4 main(float4 v : V, float3 w : W) : A { v.wyx = w; return v; }",
        expect![[r#"
        Load Load VectorShuffle(6 5 2 4) Store Return
    "#]],
    );
}

#[test]
fn a_texel_is_widened_for_a_format_that_may_have_more_channels() {
    check_code(
        "-T vs_6_0",
        "RWBuffer<float3> texels; void main(float3 v : V) { texels[0] = v; }",
        expect![[r#"
        Load VectorShuffle(0 1 2 0) Load ImageWrite(0) Return
    "#]],
    );
}

#[test]
fn a_signed_remainder_comes_from_a_division() {
    check_code(
        "-T vs_6_0",
        "int main(int a : A, int b : B) : C { return a % b; }",
        expect![[r#"
        Load Load SDiv IMul ISub Store Return
    "#]],
    );
}
