//! What programs compute. Each passes its results to `put`.

use hlslc_base::Diagnostics;
use hlslc_ir::Op;
use hlslc_syntax::Dialect;

use crate::Setup;

const PRELUDE: &str = "
    AppendStructuredBuffer<float> results;
    void put(float x) { results.Append(x); }
    void put2(float2 v) { put(v.x); put(v.y); }
    void put4(float4 v) { put2(v.xy); put2(v.zw); }
";

#[track_caller]
fn check_in(dialect: Dialect, declarations: &str, body: &str, expected: &[f32]) {
    let text = format!("{PRELUDE} {declarations} [numthreads(1, 1, 1)] void main() {{ {body} }}");
    let mut module = Setup { dialect, ..Setup::new("cs_6_0") }.lower(&text).unwrap();
    hlslc_opt::optimize(&mut module, &hlslc_opt::Settings::default(), &mut Diagnostics::default());
    let function = &module.functions[module.entries[0].function];
    let mut found = Vec::new();
    function.walk(function.body, &mut |value| {
        assert!(!function[value].op.is_control(), "{}", hlslc_ir::print(&module));
        if function[value].op == Op::Store {
            found.push(
                function
                    .constant_bits(function.operands(value)[1])
                    .map_or(f32::NAN, |bits| f32::from_bits(bits as u32)),
            );
        }
    });
    assert_eq!(found, expected);
}

#[track_caller]
fn check(declarations: &str, body: &str, expected: &[f32]) {
    check_in(Dialect::Hlsl2021, declarations, body, expected);
}

#[test]
fn outputs_are_copied_in_and_out() {
    check("void f(inout int a, inout int b) { a += 1; b += 10; }", "int x = 1; f(x, x); put(x);", &[11.]);
    check("static int g = 1; void f(inout int a) { a = 5; put(g); }", "f(g); put(g);", &[1., 5.]);
    check("void f(out float2 a) { a = float2(1.5, 2.5); }", "int4 v = 0; f(v.wy); put4(v);", &[0., 2., 0., 1.]);
    check("void f(int a) { a += 1; put(a); }", "int x = 1; f(x); put(x);", &[2., 1.]);
}

#[test]
fn arguments_for_dxil_are_evaluated_backwards_but_constructors_forwards() {
    let body = "int x = 1; put(pair(x++, x++)); put(step(x++, x++)); put2(float2(x++, x++));";
    check("int pair(int a, int b) { return a * 10 + b; }", body, &[21., 0., 5., 6.]);
}

#[test]
fn constants_saturate_into_integers() {
    check("", "put((uint)-1.5); put((int)-1e20);", &[0., -2147483648.]);
}

#[test]
fn methods_change_their_object_and_see_their_bases() {
    let types = "struct A { int a; void bump() { a++; } }; struct B : A { int b; }; void set(out A x) { x.a = 7; }";
    check(types, "B v = { 1, 2 }; v.bump(); put(v.a); set(v); put(v.a); put(v.b);", &[2., 7., 2.]);
}

#[test]
fn cases_fall_through_in_source_order() {
    let function = "int f(int s) { int r = 0; switch (s) {
        case 1: r += 1; default: r += 10; case 2: int k = 100; r += k; break; case 3: k = 5; return k; } return r; }";
    check(function, "put(f(1)); put(f(9)); put(f(2)); put(f(3));", &[111., 110., 100., 5.]);
}

#[test]
fn continue_reaches_the_step_or_the_test() {
    check("", "[unroll] for (int i = 0; i < 4; i++) { if (i == 1) continue; if (i == 3) break; put(i); }", &[0., 2.]);
    check("", "int i = 0; [unroll] do { if (++i == 2) continue; put(i); } while (i < 2); put(i);", &[1., 2.]);
    check("", "do { put(1); continue; put(2); } while (false); put(3);", &[1., 3.]);
}

#[test]
fn a_long_chain_takes_only_its_first_true_arm() {
    let arms: String = (0..40).map(|n| format!("if (x <= {n}) put({n}); else ")).collect();
    check(&format!("void f(int x) {{ {arms} put(-1); }}"), "f(35); f(99);", &[35., -1.]);
}

#[test]
fn only_new_dialects_short_circuit() {
    let body = "int n = 0; bool no = false; no && ++n; no ? n += 10 : 0; put(n);";
    check("", body, &[0.]);
    check_in(Dialect::Hlsl2018, "", body, &[11.]);
}

#[test]
fn statics_are_initialised_once_and_in_order() {
    check("static int a = 2; static int b = a++ * 10; static int zero;", "put(a); put(zero++);", &[3., 0.]);
    check("int next(int first) { static int n = first; return n++; }", "put(next(5)); put(next(50));", &[5., 6.]);
    check("static const float2 table[] = { 1, 2, 3, 4 };", "int i = 1; put2(table[i]);", &[3., 4.]);
}

#[test]
fn casts_and_lists_go_by_scalars() {
    let types = "struct S { int a; float2 b; bool c; };";
    check(
        types,
        "S s = { float2(1.5, 2), 3, 4 }; put4((float4)s); put4((float4)(S)2.5);",
        &[1., 2., 3., 1., 2., 2.5, 2.5, 1.],
    );
    check("", "float3x3 m = { 1, 2, 3, 4, 5, 6, 7, 8, 9 }; put4((float4)(float2x2)m);", &[1., 2., 4., 5.]);
}

#[test]
fn a_cast_that_cuts_down_can_be_assigned_to() {
    check("", "float a[4] = { 1, 2, 3, 4 }, b[2] = { 8, 9 }; (float[2])a = b; put4((float4)a);", &[8., 9., 3., 4.]);
    check(
        "",
        "float2x3 m = 0; ((float2x2)m)[1] = 5; ((float2x2)m)._m01 = 7; put4(m._m01_m10_m11_m12);",
        &[7., 5., 5., 0.],
    );
}

#[test]
fn swizzles_compose() {
    check("", "float4 v = 0; v.wzy.xz = float2(1, 2); int i = 1; v.yx[i] = 3; put4(v);", &[3., 2., 0., 1.]);
}

#[test]
fn bit_fields_wrap_and_share_their_unit() {
    let types = "struct S { int a : 3; uint b : 5; };";
    check(types, "S s = { 7, 33 }; put(s.a); put(s.b); put(s.b += 32); put((uint)s);", &[-1., 1., 1., 15.]);
}

#[test]
fn products_of_every_shape() {
    let m = "static const int2x3 m = { 1, 2, 3, 4, 5, 6 };";
    check(
        m,
        "put2(mul(m, int3(1, 0, 2))); put(mul(int2(1, 10), m).z); put(mul(m, transpose(m))[1][0]);",
        &[7., 16., 63., 32.],
    );
    check(
        "",
        "put4((float4)mul(float2x1(1, 2), float1x2(3, 4))); put(mul(2, float2x2(1, 2, 3, 4))._m10);",
        &[3., 4., 6., 8., 6.],
    );
}

#[test]
fn intrinsics_that_are_formulas() {
    check(
        "",
        "float e, w; put(frexp(12, e)); put(e); put(modf(-2.25, w)); put(w); put(ldexp(3, 2));",
        &[0.75, 4., -0.25, -2., 12.],
    );
    check(
        "",
        "put4(lit(0.5, -1, 2)); put4(dst(float4(1, 2, 3, 4), float4(5, 6, 7, 8)));",
        &[1., 0.5, 0., 1., 1., 12., 3., 8.],
    );
    check(
        "",
        "put4(D3DCOLORtoUBYTE4(float4(1, 0.5, 0, 1))); put2(AddUint64(uint2(~0u, 1), uint2(2, 1)));",
        &[0., 127., 255., 255., 1., 3.],
    );
    check(
        "",
        "put(any(float2x2(0, 0, 0, 2))); put(all(int2(1, 0))); put2(faceforward(float2(1, 2), 1, 1));",
        &[1., 0., -1., -2.],
    );
}
