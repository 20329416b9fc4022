//! Offsets and strides in buffers.

use expect_test::expect;

use crate::{check_code, check_interface};

const DATA: &str = "
    struct Inner { float2 pair; };
    cbuffer Data { float first; float3 triple; Inner inner; float2x3 grid; bool flags[2]; float last; };
    [numthreads(1, 1, 1)] void main() {}";

#[test]
fn the_default_is_relaxed_std140() {
    check_interface(
        "-T cs_6_0 -fspv-preserve-bindings",
        DATA,
        expect![[r#"
        GLCompute main
          LocalSize 1 1 1
        Uniform Data: {f32 @0, f32x3 @4, {f32x2 @0} @16, f32x3x2 @32 by 16 RowMajor, [u32; 2] by 16 @80, f32 @112} Block Set 0 Binding 0
    "#]],
    );
}

#[test]
fn direct3d_packs_after_an_array() {
    check_interface(
        "-T cs_6_0 -fspv-preserve-bindings -fvk-use-dx-layout",
        DATA,
        expect![[r#"
        GLCompute main
          LocalSize 1 1 1
        Uniform Data: {f32 @0, f32x3 @4, {f32x2 @0} @16, f32x3x2 @32 by 16 RowMajor, [u32; 2] by 16 @80, f32 @100} Block Set 0 Binding 0
    "#]],
    );
}

#[test]
fn opengl_aligns_vectors() {
    check_interface(
        "-T cs_6_0 -fspv-preserve-bindings -fvk-use-gl-layout",
        DATA,
        expect![[r#"
        GLCompute main
          LocalSize 1 1 1
        Uniform Data: {f32 @0, f32x3 @16, {f32x2 @0} @32, f32x3x2 @48 by 16 RowMajor, [u32; 2] by 16 @96, f32 @128} Block Set 0 Binding 0
    "#]],
    );
}

#[test]
fn scalar_layout_has_no_padding() {
    check_interface(
        "-T cs_6_0 -fspv-preserve-bindings -fvk-use-scalar-layout",
        DATA,
        expect![[r#"
        GLCompute main
          LocalSize 1 1 1
        Uniform Data: {f32 @0, f32x3 @4, {f32x2 @0} @16, f32x3x2 @24 by 8 RowMajor, [u32; 2] by 4 @48, f32 @56} Block Set 0 Binding 0
    "#]],
    );
}

#[test]
fn bit_fields_of_different_signedness_share_no_word() {
    check_interface(
        "-T cs_6_0 -fspv-preserve-bindings",
        "struct Bits { uint a : 1; uint b : 2; int c : 3; };
         StructuredBuffer<Bits> bits;
         [numthreads(1, 1, 1)] void main() {}",
        expect![[r#"
            GLCompute main
              LocalSize 1 1 1
            Uniform bits: {[{u32 @0, i32 @4}] by 8 @0 NonWritable} BufferBlock Set 0 Binding 0
        "#]],
    );
}

#[test]
fn an_integer_matrix_by_columns_swaps_its_indices() {
    check_code(
        "-T vs_6_0",
        "int2x3 grid;
         int3 main() : A { return grid[1]; }",
        expect![[r#"
            AccessChain(0 0 1) Load AccessChain(0 1 1) Load AccessChain(0 2 1) Load CompositeConstruct Store Return
        "#]],
    );
}

#[test]
fn a_copy_between_buffers_keeps_their_type() {
    check_code(
        "-T cs_6_0",
        "struct Item { bool flag; float3 values[4]; };
         RWStructuredBuffer<Item> items;
         [numthreads(1, 1, 1)] void main() { items[0] = items[1]; }",
        expect![[r#"
            AccessChain(0 1) Load AccessChain(0 0) Store Return
        "#]],
    );
}

#[test]
fn a_lone_half_is_stored_without_touching_its_neighbour() {
    check_code(
        "-T cs_6_2 -enable-16bit-types",
        "RWByteAddressBuffer bytes;
         [numthreads(1, 1, 1)] void main() { bytes.Store<uint16_t3>(8, uint16_t3(1, 2, 3)); }",
        expect![[r#"
            CompositeConstruct(1 2) Bitcast AccessChain(0 2) Store AccessChain(0 3) UConvert(3) ShiftLeftLogical(0) ShiftLeftLogical(65535 0) Not AtomicAnd(1 0) AtomicOr(1 0) Return
        "#]],
    );
}

#[test]
fn an_absurd_copy_is_an_error() {
    check_code(
        "-T cs_6_0",
        "struct Huge { uint words[4000000]; };
         RWByteAddressBuffer bytes;
         [numthreads(1, 1, 1)] void main() { bytes.Store(4, bytes.Load<Huge>(0)); }",
        expect![[r#"
            this is too large to copy in SPIR-V
        "#]],
    );
}

#[test]
fn an_empty_element_takes_a_row_of_a_uniform_buffer() {
    check_interface(
        "-T vs_6_0",
        "struct Empty {}; cbuffer Data { Empty none[2]; float after; }; float main() : A { return after; }",
        expect![[r#"
            Vertex main
            Output out.var.A: f32 Location 0
            Uniform Data: {[{}; 2] by 16 @0, f32 @32} Block Set 0 Binding 0
        "#]],
    );
}
