//! Hover, and signature help.

use serde_json::json;

use crate::editor::{Editor, MAIN, strings};

/// Each case is a place in `text`, and part of what is shown there.
#[track_caller]
fn check(flags: &str, text: &str, cases: &[(&str, &str)]) {
    let mut editor = Editor::with_flags(flags, text);
    let mut faults = String::new();
    for (place, expected) in cases {
        editor.find(MAIN, place);
        let shown = editor.hover();
        faults.extend((!shown.contains(expected)).then(|| format!("at {place}, expected {expected:?} in {shown:?}\n")));
    }
    assert!(faults.is_empty(), "{faults}{:?}", editor.problems(MAIN));
}

#[test]
fn declarations_have_their_types_comments_and_values() {
    let text = "
namespace geometry {
/// Half a turn.
static const float PI = 3.0 + 0.25;
}
static const uint2 TILE = uint2(4, 2) * 2;
enum Mode { Plain, Fancy = 1 << 3 };
typedef float3 Color;
struct Light {
    Color color[2]; // In candela.
    float power() { return color[0].r; }
};
/** Scales a value.
 *  Twice. */
[noinline]
float scale(inout float x, float by = 2) { return x * by * geometry::PI; }
int scale(int x) { return x * Fancy * TILE.y; }
float use(Light light) { return light.power() + scale(1); }";
    check(
        "",
        text,
        &[
            ("geometry::$0PI", "static const float geometry::PI = 3.25\n```\n\nHalf a turn."),
            ("$0geometry::", "namespace geometry"),
            ("* $0TILE", "TILE = uint2(8, 4)"),
            ("TILE.$0y", "uint y"),
            ("* $0Fancy", "Fancy = 8"),
            ("$0Color color", "typedef float3 Color"),
            ("return $0color", "float3 color[2]\n```\n\nIn candela."),
            ("float $0scale", "float scale(inout float x, float by = 2)\n```\n\nScales a value.\nTwice."),
            ("+ $0scale", "int scale(int x)"),
            ("light.$0power", "float Light::power()"),
            ("use($0Light", "struct Light"),
        ],
    );
}

#[test]
fn macros_show_their_expansion() {
    let text = "// Twice over.\n#define TWICE(x) ((x) * TWO)\n#define TWO 2\nstatic int a = TWICE(FLAG >> 1) + TWO;\n#ifdef TWO\n#endif";
    check(
        "-DFLAG=7",
        text,
        &[
            ("= $0TWICE", "#define TWICE(x) ((x) * TWO)\n```\n\nTwice over.\n\nExpands to\n```hlsl\n((7 >> 1) * 2)\n"),
            ("($0FLAG", "#define FLAG 7"),
            ("* $0TWO", "#define TWO 2"),
            ("#ifdef $0TWO", "#define TWO 2"),
        ],
    );
}

#[test]
fn built_ins_have_a_line_of_documentation() {
    let text = "Texture2D<float2> t; SamplerState s; RWByteAddressBuffer b;
[numthreads(1, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {
    b.Store(0, lerp(t.SampleLevel(s, 0, 0), t.mips[0][id.xy], RAY_FLAG_CULL_OPAQUE));
}";
    check(
        "",
        text,
        &[
            ("$0lerp", "T lerp(T a, T b, T t)\n```\n\n`a + t * (b - a)`."),
            (
                "$0SampleLevel",
                "float2 SampleLevel(SamplerState sampler, float2 coordinates, float level, [int2 offset], [out uint status])\n```\n\nA filtered value, at a given level.",
            ),
            ("$0mips", "a texel of any level"),
            ("$0RWByte", "addressed in bytes. This one can be written too."),
            ("$0uint3", "A vector of 3. An unsigned integer"),
            ("$0RAY_FLAG", "= 64"),
            ("$0numthreads", "size of a thread group"),
            ("$0SV_Disp", "place in the whole dispatch"),
        ],
    );
}

const BUFFERS: &str = "
struct Item { float a; float3 b; float2 c; float3 d; };
struct Loose { uint low : 3; uint high : 5; double e; };
cbuffer Frame { float time; float4 tint; float weights[3]; Item item; };
StructuredBuffer<Item> items;
float bare;";

#[test]
fn members_have_their_offset_size_and_padding() {
    check(
        "",
        BUFFERS,
        &[
            ("$0time", "In a constant buffer: offset 0 (`c0.x`), size 4, padding 12"),
            ("$0weights", "offset 32 (`c2.x`), size 36, stride 16, padding 12"),
            ("$0Frame", "size 124, or 128 with the padding at its end"),
            (
                "float2 $0c",
                "In a constant buffer: offset 16, size 8, padding 8\n\nIn a structured buffer: offset 16, size 8, padding 0",
            ),
            ("struct $0Item", "In a structured buffer: stride 36"),
            ("> $0items", "In a structured buffer: stride 36"),
            ("$0high", "offset 0, size 4, bits 3 to 7, padding 4"),
            ("$0bare", "offset 0 (`c0.x`), size 4"),
        ],
    );
    check(
        "-spirv",
        BUFFERS,
        &[("$0weights", "offset 32, size 48, stride 16, padding 0"), ("struct $0Item", "structured buffer: stride 48")],
    );
}

#[test]
fn an_offset_that_an_error_would_falsify_is_not_shown() {
    let mut editor = Editor::with_flags("", "cbuffer C { float2 a; float b; flaot4 c; float $0d; };");
    assert!(!editor.hover().contains("offset"));
    editor.find(MAIN, "float $0b");
    assert!(editor.hover().ends_with("offset 8 (`c0.z`), size 4"));
}

const PIXEL: &str = "
Texture2D unused; Texture2D maps[2]; SamplerState wrap : register(s3); float gain;
cbuffer Frame { float4 tint; };
struct Input { float4 position : SV_Position; float2 uv : TEXCOORD0; float fade : FADE; nointerpolation uint id : ID; };
float4 main(Input input) : SV_Target1 { return maps[1].Sample(wrap, input.uv) * tint * gain * input.fade; }";

#[test]
fn resources_have_their_register_or_binding() {
    for flags in ["", "-T ps_5_0"] {
        check(
            flags,
            PIXEL,
            &[
                ("$0unused", "no register, since the code does not use it"),
                ("$0wrap", "register `s3`, space 0"),
                ("$0Frame", "`Frame`: register `b1`"),
                ("$0gain", "`$Globals`: register `b0`"),
            ],
        );
    }
    check("", PIXEL, &[("$0maps", "In `main` as ps_6_8:\n- `maps`: register `t0` to `t1`, space 0")]);
    check("-spirv", PIXEL, &[("$0maps", "set 0, binding 1"), ("$0wrap", "set 0, binding 3"), ("$0Frame", "binding 4")]);
    let old = "float4 tint; float4x4 world : register(c4); float4 main(float4 p : POSITION) : POSITION { return mul(p, world) + tint; }";
    check("-T vs_2_0", old, &[("$0tint", "register `c0`"), ("$0world", "4 registers from `c4`")]);
}

#[test]
fn parameters_have_their_signature_element() {
    for flags in ["", "-T ps_5_0"] {
        check(
            flags,
            PIXEL,
            &[
                (
                    "(Input $0input",
                    "- `input.uv`: `TEXCOORD0` in a pixel shader's input, register 1, lanes `xy`, linear\n",
                ),
                ("float $0fade", "`FADE0` in a pixel shader's input, register 1, lanes `z`"),
                ("uint $0id", "register 2, lanes `x`, nointerpolation"),
                ("$0SV_Target1", "`SV_Target1` in a pixel shader's output, register 1, lanes `xyzw`"),
            ],
        );
    }
    check("-spirv", PIXEL, &[("float $0fade", "location 1"), ("$0position", "a built-in")]);
}

#[test]
fn half_typed_code_keeps_types_offsets_and_registers() {
    let mut editor = Editor::with_flags("", PIXEL);
    assert_eq!(editor.diagnostics(MAIN), json!([]));
    editor.replace(MAIN, "* gain * input.fade; }", "* max($0tint., ");
    assert!(editor.hover().contains("float4 tint\n```\n\nIn a constant buffer: offset 0"));
    editor.find(MAIN, "($0wrap");
    assert!(editor.hover().contains("when it last compiled:\n- `wrap`: register `s3`"));
}

#[test]
fn templates_are_understood_with_or_without_an_instance() {
    let text = "
struct Light { float3 color; };
/// Holds some.
template <typename T, int N> struct Box { T items[N]; Light light; float3 glow(); T first() { return items[0]; } };
template <typename T, int N> float3 Box<T, N>::glow() { return light.color; }
template <typename U> U twice(U value) { return value + value; }
static float used = twice(1.5f);";
    check(
        "",
        text,
        &[
            ("return $0items", "T items["),
            ("light.$0color", "float3 color"),
            ("struct $0Box", "template <typename T, int N> struct Box\n```\n\nHolds some."),
            ("{ $0T items", "typename T"),
            ("return $0value", "float value"),
            ("= $0twice", "float twice(float value)"),
        ],
    );
}

/// The labels, and the active parameter of the active one.
fn signatures(text: &str) -> (Vec<String>, String) {
    let help = Editor::with_flags("", text).ask_at_cursor("signatureHelp");
    let active = &help["signatures"][help["activeSignature"].as_u64().unwrap() as usize];
    let [start, end] = [0, 1].map(|end| {
        active["parameters"][help["activeParameter"].as_u64().unwrap() as usize]["label"][end].as_u64().unwrap()
            as usize
    });
    (
        strings(&help["signatures"], "label").into_iter().map(String::from).collect(),
        active["label"].as_str().unwrap()[start..end].into(),
    )
}

#[test]
fn signature_help_follows_an_unfinished_call() {
    let overloads = "float f(float a);\nfloat f(float a, int2 b);\nvoid g() { f(max(1, 2), int2(1, $0";
    assert_eq!(
        signatures(overloads),
        (vec!["float f(float a)".into(), "float f(float a, int2 b)".into()], "int2 b".into())
    );
    assert_eq!(signatures("void g() { smoothstep(0, 1, $0\n}").1, "T x");
    assert_eq!(signatures("TextureCube t; void g() { t.SampleLevel(s, $0").1, "float3 coordinates");
    assert_eq!(signatures("Texture2D t; void g() { t.GetDimensions(0, a, b, $0").1, "out uint levels");
    assert_eq!(signatures("ByteAddressBuffer b; void g() { b.Load<vector<float, 2>>($0").1, "uint address");
    assert_eq!(signatures("template <typename T> T h(vector<T, 2> a, T b) { return b; }\nvoid g() { h(1, $0").1, "T b");
    assert_eq!(signatures("#define ADD(a, b) a + b\nstatic int n = ADD(1, $0").1, "b");
}
