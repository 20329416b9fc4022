//! The contract that `hlslc_shader.h` stands for. What C and Rust compute is for the judged tests.

use hlslc::{Compilation, NoIncludes, Options};

const FUNCTIONS: &str = "
declare void @hlsl_pixel()
declare ptr @hlsl_declare(ptr, ptr, ptr, i32)
declare float @hlsl_ddx(float) convergent
declare float @hlsl_ddy(float)
declare i32 @hlsl_wave_lane_count(i32)
declare void @hlsl_later()
declare void @hlsl_texture_sample_level(ptr, ptr, ptr, float, float, float, float)
declare void @panic() noreturn
define float @helper(float %x) {
  %y = call float @hlsl_ddx(float %x)
  ret float %y
}
";

/// Each declaration is `type|name|place|size`, and gives the value of that name.
fn compile(declarations: &[&str], body: &str, flags: &str) -> Compilation {
    let (mut texts, mut calls) = (String::new(), String::new());
    for (index, declaration) in declarations.iter().enumerate() {
        let [ty, name, place, size] = declaration.split('|').collect::<Vec<_>>()[..] else { panic!("{declaration}") };
        for (letter, text) in [('t', ty), ('n', name), ('p', place)] {
            texts += &format!("@{letter}{index} = constant [{} x i8] c\"{text}\\00\"\n", text.len() + 1);
        }
        let result = if calls.contains(&format!("%{name} ")) { "again" } else { name };
        calls +=
            &format!("%{result} = call ptr @hlsl_declare(ptr @t{index}, ptr @n{index}, ptr @p{index}, i32 {size})\n");
    }
    let source =
        format!("define void @draw() {{\ncall void @hlsl_pixel()\n{calls}{body}\nret void\n}}\n{texts}{FUNCTIONS}");
    hlslc::compile("a.ll", source, &Options::from_args(flags.split(' ')).unwrap(), &NoIncludes)
}

#[track_caller]
fn check_error(declarations: &[&str], body: &str, flags: &str, expected: &str) {
    let compilation = compile(declarations, body, flags);
    let shown: String = compilation.diagnostics().iter().map(|each| each.rendered()).collect();
    assert!(!compilation.succeeded() && shown.contains(expected), "{shown}");
}

#[test]
fn declarations_give_the_signature_and_the_registers() {
    let declarations = [
        "in int2|unused|CELL3, nointerpolation|0",
        "out float3|color|SV_Target1|0",
        "ConstantBuffer|frame|b3, space2|20",
        "StructuredBuffer|items|u5|12",
    ];
    let body = "%p = getelementptr i8, ptr %frame, i64 16\n%x = load i32, ptr %p\nstore i32 %x, ptr %items";
    let listing = hlslc::disassemble(compile(&declarations, body, "-T ps_5_1").object().unwrap()).unwrap();
    let listing = listing.split_whitespace().collect::<Vec<_>>().join(" ");
    for expected in
        ["CELL 3 xy 0 NONE int", "SV_Target 1 xyz", "uint4 frame[2];", "cb3,space2", "u5", "words[3]", "[1].x"]
    {
        assert!(listing.contains(expected), "{expected} is not in {listing}");
    }
}

#[test]
fn a_panic_keeps_what_was_written() {
    let body = "store float 2.5, ptr %color\ncall void @panic()\nunreachable\nlater:";
    let compilation = compile(&["out float4|color|SV_Target|0"], body, "-T ps_4_0");
    let listing = hlslc::disassemble(compilation.object().unwrap()).unwrap();
    assert!(listing.contains("mov o0.xyzw, l(2.500000,0,0,0)"), "{listing}");
}

#[test]
fn a_wrong_declaration_is_named() {
    for (declaration, expected) in [
        (
            "in half|a|COLOR|0",
            "a.ll:3:1: error: 'half' is not float, int or uint, or a vector of two to four of them, in the declaration of 'a'",
        ),
        ("in float|a||0", "'' is not a semantic"),
        ("in float|a|COLOR, flat|0", "'flat' is none of nointerpolation,"),
        ("in float|a|SV_DispatchThreadID|0", "SV_DispatchThreadID"),
        ("Buffer<float>|a|t0|0", "'Buffer<float>' is not a type that this release"),
        ("TextureCube|a|u0|0", "'u0' is not a register such as 't0', with"),
        ("SamplerState|a|s0, 1|0", "'s0, 1' is not a register"),
        ("ConstantBuffer|a|b0|65540", "1 to 65536 bytes, not 65540"),
        ("StructuredBuffer|a|t0|6", "a multiple of 4 bytes"),
        ("groupshared|a||0", "cannot be empty"),
    ] {
        check_error(&[declaration], "", "-T ps_6_0", expected);
    }
    check_error(&["SamplerState|a|s0|0", "SamplerState|a|s1|0"], "", "-T ps_6_0", "'a' is declared twice");
    check_error(&[], "", "-T vs_6_0", "'draw' is a pixel shader, but the profile is vs_6_0");
    check_error(&[], "", "-T ps_6_0 -E main", "no entry point 'main'; name one of these with -E: draw");
}

#[test]
fn a_wrong_call_is_named() {
    let declarations = [
        "Texture2D<int>|image|t0|0",
        "Texture2D|floats|t1|0",
        "ByteAddressBuffer|data|t2|0",
        "out float4|out|SV_Target|0",
    ];
    let sample = |texture: &str| {
        format!(
            "call void @hlsl_texture_sample_level(ptr %out, ptr %{texture}, ptr %data, float 0.0, float 0.0, float 0.0, float 0.0)"
        )
    };
    for (body, expected) in [
        ("call void @hlsl_later()", "'hlsl_later' is not defined, and is no function that this release"),
        ("call i32 @hlsl_wave_lane_count(i32 1)", "is not declared as it is in hlslc_shader.h"),
        ("store i32 1, ptr %data", "can only be read"),
        (&sample("image"), "cannot be used on a Texture2D of integers"),
        (&sample("floats"), "needs a sampler"),
        (&sample("out"), "argument 2 of 'hlsl_texture_sample_level' must be a declared resource"),
        ("br i1 true, label %a, label %a\na:\ncall void @hlsl_pixel()", "before its first branch"),
        ("call float @hlsl_ddy(float 1.0)", "'hlsl_ddy' is not marked as convergent"),
        (
            "call float @helper(float 1.0)",
            "'helper' is not marked as convergent, so LLVM may have copied or merged the calls of 'hlsl_ddx'",
        ),
    ] {
        check_error(&declarations, body, "-T ps_6_0", expected);
    }
}
