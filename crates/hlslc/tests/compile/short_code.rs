//! The instructions that small shaders come to, mostly in DXBC. The judged tests check what such code computes.

use hlslc_d3dbc::disassemble_dxbc;

fn compile(arguments: &str, source: &str) -> Vec<u8> {
    let options = hlslc::Options::from_args(arguments.split(' ')).unwrap();
    let compilation = hlslc::compile("test.hlsl", source, &options, &hlslc::NoIncludes);
    compilation.object().unwrap_or_else(|| panic!("{}", compilation.diagnostics()[0].message())).to_vec()
}

/// The last operand of each `OpLoopMerge` in SPIR-V.
fn loop_hints(spirv: &[u8]) -> Vec<u32> {
    let words: Vec<u32> = spirv.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    words.windows(4).filter(|window| window[0] == 4 << 16 | 246).map(|window| window[3]).collect()
}

/// `expected` lists every mnemonic but the last `ret`, and `temporaries` is the number of registers.
#[track_caller]
fn check(source: &str, expected: &str, temporaries: u32) {
    let listing = disassemble_dxbc(&compile("-T ps_5_0", source)).unwrap();
    let lines = listing.lines().filter_map(|line| line.trim().split([' ', '(']).next());
    let code: Vec<&str> =
        lines.filter(|word| !["//", "dcl", "ps_"].iter().any(|start| word.starts_with(start))).collect();
    assert_eq!(code.join(" ").trim(), format!("{expected} ret"), "in:\n{listing}");
    let declared = listing.lines().find_map(|line| line.strip_prefix("dcl_temps "));
    assert_eq!(declared.map_or(0, |count| count.trim().parse().unwrap()), temporaries, "in:\n{listing}");
}

#[test]
fn a_matrix_product_follows_the_layout() {
    let main = "float4 main(float4 v : V) : SV_Target { return mul(v, m); }";
    check(&format!("column_major float4x4 m; {main}"), "dp4 dp4 dp4 dp4", 0);
    check(&format!("row_major float4x4 m; {main}"), "mul mad mad mad", 1);
}

#[test]
fn a_blended_matrix_keeps_its_columns() {
    let source = "float4x3 a, b;
        float3 main(float3 v : V, float2 w : W) : SV_Target { return mul(v, (float3x3)(a * w.x + b * w.y)); }";
    check(source, "mul mad dp3 mul mad dp3 mul mad dp3", 1);
}

#[test]
fn a_vector_is_put_together_once() {
    check(
        "float4x2 m; float2 main(float3 v : V) : SV_Target { return mul(float4(v * v, 1), m); }",
        "mul mov dp4 dp4",
        1,
    );
}

#[test]
fn a_written_out_dot_product_is_one() {
    let source = "float main(float3 a : A, float3 b : B) : SV_Target { return a.x * b.z + b.y * a.y + a.z * b.x; }";
    check(source, "dp3", 0);
    check(&source.replace("float main", "precise float main"), "mul add add", 1);
}

#[test]
fn sums_share_a_product_only_if_nothing_else_sees_it() {
    let shader = |last| {
        format!("float4 c; float4 main(float4 a : A) : SV_Target {{ float4 p = a * c; return (p + 1) / {last}; }}")
    };
    check(&shader("(p + 2)"), "mad mad div", 2);
    check(&shader("p"), "mul add div", 2);
}

#[test]
fn separate_scalars_merge() {
    check(
        "float2 main(float2 a : A) : SV_Target { float x = sin(a.x); float y = sin(a.y); return float2(y, x); }",
        "sincos",
        0,
    );
    check(
        "float main(float2 a : A) : SV_Target { float x = sin(a.x); float y = sin(a.y); return y / x; }",
        "sincos div",
        1,
    );
}

#[test]
fn one_result_fills_several_lanes_of_an_output() {
    check("float4 main(float3 a : A) : SV_Target { return dot(a, a); }", "dp3", 0);
}

#[test]
fn variables_stay_in_place_through_loops_and_branches() {
    let source = "uint count; float4 rate;
        float4 main(float4 v : V) : SV_Target {
            [loop] for (uint i = 0; i < count; i++) {
                v *= rate;
                if (v.x > 9) break;
                [branch] if (v.y > 1) v += rate;
            }
            return v;
        }";
    check(source, "mov mov loop ult breakc_z mul lt breakc_nz lt if_nz add endif iadd endloop mov", 2);
}

#[test]
fn an_integer_is_its_own_condition() {
    check(
        "uint n; float main(float2 a : A) : SV_Target { if (n == 0) discard; return n ? a.x : a.y; }",
        "discard_z movc",
        0,
    );
}

#[test]
fn integer_operations_fuse() {
    let check = |result, expected| {
        check(&format!("uint main(uint2 a : A) : SV_Target {{ return {result}; }}"), expected, 0);
    };
    check("a.x >> 3 & 7", "ubfe");
    check("(a.x & 7) << 3", "bfi");
    check("a.y & ~0x38 | (a.x & 7) << 3", "bfi");
    check("a.y - (a.x << 2)", "imad");
    check("abs((int)a.x)", "imax");
}

#[test]
fn a_return_from_a_loop_is_a_return() {
    let source = "float4 rows[8]; uint count;
        float4 main() : SV_Target {
            [loop] for (uint i = 0; i < count; i++)
                if (rows[i].w > 0) return rows[i];
            return 0;
        }";
    check(source, "mov loop ult breakc_z lt if_nz mov ret endif iadd endloop mov", 1);
}

#[test]
fn arms_write_the_output_themselves() {
    let source = "bool b; float4 main(float4 a : A) : SV_Target { [branch] if (b) return a * 3; else return a + 3; }";
    check(source, "if_nz mul else add endif", 0);
}

#[test]
fn an_arm_of_constants_needs_no_else() {
    let source =
        "bool b; float4 main(float4 a : A) : SV_Target { float4 v = 1; [branch] if (b) v = a * 3; return v / a; }";
    check(source, "mov if_nz mul endif div", 1);
}

#[test]
fn small_whole_powers_are_products() {
    check("float main(float a : A) : SV_Target { return pow(a, 8); }", "mul mul mul", 1);
    check("float main(float a : A) : SV_Target { return pow(a, 9); }", "log mul exp", 1);
    check("float2 main(float2 a : A) : SV_Target { return pow(a, -2); }", "mul div", 1);
}

#[test]
fn a_vector_is_normalised_once() {
    check("float3 main(float3 a : A) : SV_Target { return normalize(normalize(a)); }", "dp3 rsq mul", 1);
}

#[test]
fn values_are_computed_late_if_that_saves_registers() {
    let source = "float4 c[4];
        float4 main(float4 v : V) : SV_Target {
            float4 a = v / c[0], b = v / c[1], d = v / c[2], e = v / c[3];
            return a + b + d + e;
        }";
    check(source, "div div add div add div add", 2);
}

#[test]
fn only_direct3d_unrolls_to_free_an_array() {
    let source = "float main(float4 v : V) : SV_Target {
            float terms[12] = { v, v * v, v * v * v }, product = 1;
            for (int i = 0; i < 12; i++) product = product * terms[i] + 1 / terms[i];
            return product;
        }";
    assert!(!disassemble_dxbc(&compile("-T ps_5_0", source)).unwrap().contains("loop"));
    assert_eq!(loop_hints(&compile("-T ps_6_0 -spirv", source)), [0]);
}

#[test]
fn two_vectors_swap_in_three_moves() {
    let source = "uint count;
        float4 main(float4 a : A, float4 b : B) : SV_Target {
            [loop] for (uint i = 0; i < count; i++) { float4 old = a; a = b; b = old; }
            return a / b;
        }";
    check(source, "mov mov mov loop ult breakc_z iadd mov mov mov endloop div", 4);
}

#[test]
fn vulkan_gets_a_halving_loop_with_its_hint() {
    let hints = |step: &str| {
        let source = format!(
            "float main(float x : X) : SV_Target {{ [unroll] for (int i = 16; i > 0; {step}) x = sin(x) + i; return x; }}"
        );
        loop_hints(&compile("-T ps_6_0 -spirv", &source))
    };
    assert_eq!(hints("i >>= 1"), [1]);
    assert_eq!(hints("i -= 4"), [0; 0]);
}

#[test]
fn a_precise_sum_keeps_its_order_in_model_4() {
    let source = "precise float main(float2 a : A, float2 b : B) : SV_Target { return mad(a.x, b.x, a.y * b.y); }";
    let has_dot = |source: &str| disassemble_dxbc(&compile("-T ps_4_0", source)).unwrap().contains("dp2");
    assert_eq!([source, &source["precise".len()..]].map(has_dot), [false, true]);
}
