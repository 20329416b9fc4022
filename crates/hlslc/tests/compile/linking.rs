//! Linking libraries. That the results compute the right values is for the judged tests.

use hlslc::{NoIncludes, Options};

use crate::direct3d12::{compile, parts_of};

const STAGES: &str = include_str!("../libraries/stages.hlsl");
const STORED: &[u8] = include_bytes!("../libraries/stored.dxil");
const LIGHT: &str = "export float4 light(float3 normal) { return normal.y * 0.125; }";

fn library(source: &str) -> Vec<u8> {
    compile("-T lib_6_6", source).unwrap()
}

/// The libraries are called `a`, `b` and so on.
fn link(arguments: &str, libraries: &[&[u8]]) -> Result<Vec<u8>, String> {
    let options = Options::from_args(arguments.split_whitespace()).unwrap();
    let linked = hlslc::link(["a", "b", "c"].into_iter().zip(libraries), &options, &NoIncludes);
    linked.object().map(Vec::from).ok_or_else(|| linked.diagnostics()[0].message().to_owned())
}

/// The functions that a library defines, or else declares.
fn functions(library: &[u8], keyword: &str) -> Vec<String> {
    let listing = hlslc::disassemble(library).unwrap();
    let lines = listing.lines().filter(|line| line.starts_with(keyword) && !line.contains("dx.op"));
    lines
        .map(|line| {
            line.split_once(" #").map_or(line, |each| each.0)[keyword.len() + 1..].trim_end_matches(" {").into()
        })
        .collect()
}

#[test]
fn every_stage_keeps_its_interface() {
    let library = compile("-T lib_6_7", STAGES).unwrap();
    let again = link("-T lib_6_7", &[&library]).unwrap();
    let stages =
        ["vs vertex", "ps pixel", "gs geometry", "hs hull", "ds domain", "cs compute", "as amplification", "ms mesh"];
    for arguments in stages.map(|stage| format!("-T {}", stage.replace(' ', "_6_7 -E "))) {
        let shown = |object: &[u8]| {
            let mut parts = parts_of(object);
            parts.retain(|part| !["STAT", "HASH", "DXIL"].contains(&part.0.as_str()));
            (parts, hlslc::reflect(object).unwrap().to_json())
        };
        let direct = shown(&compile(&arguments, STAGES).unwrap());
        for library in [&library, &again] {
            assert_eq!(shown(&link(&arguments, &[library]).unwrap()), direct, "{arguments}");
        }
    }
}

#[test]
fn a_signature_stays_packed_as_it_was() {
    let source = r#"[shader("pixel")] float main(float a : A, float4 b : B, float3 c : C) : SV_Target { return a + b.x + c.x; }"#;
    let inputs = |object: Result<Vec<u8>, String>| parts_of(&object.unwrap()).swap_remove(1);
    let linked = inputs(link("-T ps_6_3", &[&compile("-T lib_6_3 -pack-optimized", source).unwrap()]));
    assert_eq!(linked, inputs(compile("-T ps_6_3 -pack-optimized", source)));
    assert_ne!(linked, inputs(compile("-T ps_6_3", source)));
}

#[test]
fn a_library_from_the_first_release_links() {
    let light = library(LIGHT);
    let listing = hlslc::disassemble(&link("-T ps_6_0", &[STORED, &light]).unwrap()).unwrap();
    for expected in ["float weights[3];", "@dx.op.sampleLevel.f32", "1.250000e-01"] {
        assert!(listing.contains(expected), "'{expected}' is missing from:\n{listing}");
    }
    assert_eq!(functions(&link("-T lib_6_6", &[STORED, &light]).unwrap(), "define").len(), 4);
}

#[test]
fn a_larger_library_keeps_names_types_imports_and_subobjects() {
    let alone = link("-T lib_6_6", &[STORED]).unwrap();
    let sorted = |library: &[u8], keyword| std::collections::BTreeSet::from_iter(functions(library, keyword));
    assert_eq!(sorted(&alone, "define"), sorted(STORED, "define"));
    assert_eq!(
        functions(&alone, "declare"),
        [r#"<4 x float> @"\01?light@@YA?AV?$vector@M$03@@V?$vector@M$02@@@Z"(<3 x float>)"#]
    );
    assert!(alone.windows(7).any(|window| window == b"config\0"));

    let names = |arguments: &str| {
        let linked = link(&format!("-T lib_6_6 {arguments}"), &[STORED, &library(LIGHT)]).unwrap();
        assert_eq!(functions(&linked, "declare"), [""; 0]);
        let name = |function: String| function.replace("@\"\\01?", "@").split(['@', '(']).nth(1).unwrap().to_owned();
        Vec::from_iter(functions(&linked, "define").into_iter().map(name).collect::<std::collections::BTreeSet<_>>())
            .join(" ")
    };
    assert_eq!(names(""), "light main miss shade");
    assert_eq!(names("-export-shaders-only"), "main miss");
    assert_eq!(names("-exports shade;sky,fog=miss;paint=main"), "fog paint shade sky");
}

#[test]
fn what_does_not_fit_is_named() {
    let check = |arguments: &str, sources: &[&str], expected: &str| {
        let compiled = sources.iter().map(|source| match source.split_once('|') {
            Some((flags, source)) => compile(flags, source).unwrap(),
            None => library(source),
        });
        let compiled: Vec<_> = compiled.collect();
        assert_eq!(link(arguments, &Vec::from_iter(compiled.iter().map(Vec::as_slice))).unwrap_err(), expected);
    };
    let main = r#"float f(float); [shader("pixel")] float main(float x : X) : SV_Target { return f(x); }"#;
    let (f, pixel, library) = ("export float f(float x) { return x; }", "-T ps_6_6", "-T lib_6_6");
    check(pixel, &[main], "no library defines 'f' (?f@@YAMM@Z), which 'main' in 'a' calls");
    check(
        pixel,
        &[main, "export float f(int x) { return x; }"],
        "no library defines 'f' (?f@@YAMM@Z), which 'main' in 'a' calls; 'b' has 'f' (?f@@YAMH@Z), with other types",
    );
    check(pixel, &[main, f, f], "'f' (?f@@YAMM@Z) is defined in both 'b' and 'c'");
    check("-T ps_6_6 -E mian", &[main, f], "no library defines the entry point 'mian'; did you mean 'main'?");
    check("-T vs_6_6", &[main, f], "'main' is a pixel shader, but the profile is vs_6_6");
    check("-T ps_6_6 -E f", &[main, f], "'f' is no entry point; compile it with [shader(\"pixel\")]");
    check("-T lib_6_6 -exports nothing", &[f], "-exports names 'nothing', but no library defines it");
    check("-T ps_6_6 -spirv", &[f], "libraries link only into DXIL; give a profile such as -T ps_6_3 or -T lib_6_3");
    check(
        pixel,
        &["-T ps_6_0|float main() : SV_Target { return 1; }"],
        "cannot link 'a': this is a pixel shader, not a library; compile with -T lib_6_3 or later",
    );
    check(
        library,
        &[
            "struct S { float a; }; float g(S); export float f(S s) { return g(s); }",
            "struct S { int a; }; export float g(S s) { return s.a; }",
        ],
        "'a' and 'b' differ in the types that they give 'g' (?g@@YAMUS@@@Z)",
    );
    check(
        library,
        &[
            "export min16float f(min16float x) { return x * x; }",
            "-T lib_6_6 -enable-16bit-types|export half g(half x) { return x * x; }",
        ],
        "'b' has real 16-bit types, but 'a' has minimum precision; compile both with -enable-16bit-types",
    );
    check(
        "-T ps_6_0",
        &[main, "export float f(float x) { Buffer<float> b = ResourceDescriptorHeap[1]; return b[0]; }"],
        "in a pixel shader, a descriptor heap needs shader model 6.6 or later",
    );

    for (first, second, expected) in [
        ("Buffer<float> x;", "Buffer<int> x;", "the resource 'x' has one type in 'a' and another in 'b'"),
        (
            "Buffer<int> x : register(t1);",
            "Buffer<int> x : register(t2);",
            "the resource 'x' has one register in 'a' and another in 'b'",
        ),
        (
            "cbuffer C { float2 x, y; }",
            "cbuffer C { float2 y, x; }",
            "the resource 'C' has one type in 'a' and another in 'b'",
        ),
        (
            "float2 x;",
            "float3 x;",
            "'a' and 'b' have different global constants in '$Globals'; put them in a cbuffer for each",
        ),
        (
            "groupshared float x[2];",
            "groupshared float x[2];",
            "the groupshared variable 'x' is defined in both 'a' and 'b'",
        ),
        (
            "Buffer<int> x; StateObjectConfig c = { 1 };",
            "Buffer<int> x; StateObjectConfig c = { 2 };",
            "the subobject 'c' differs between 'a' and 'b'",
        ),
    ] {
        let [first, second] =
            [(first, 'f'), (second, 'g')].map(|(x, name)| format!("{x} export float {name}() {{ return x[1]; }}"));
        check(library, &[&first, &second], expected);
    }
}

#[test]
fn resources_of_one_name_are_one_and_take_the_register_that_either_gives() {
    let first = library(
        r#"Buffer<float> x, y; float f(); [shader("pixel")] float main() : SV_Target { return x[0] + y[0] + f(); }"#,
    );
    let second = library("Buffer<float> x : register(t5, space2); export float f() { return x[1]; }");
    let listing = hlslc::disassemble(&link("-T ps_6_0", &[&first, &second]).unwrap()).unwrap();
    let rows = listing
        .lines()
        .filter(|line| line.contains(" texture "))
        .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    assert_eq!(rows.collect::<Vec<_>>(), ["; x texture f32 buf T0 t5,space2 1", "; y texture f32 buf T1 t0 1"]);
}

#[test]
fn precise_non_uniform_and_denormals_survive() {
    let source = r#"Buffer<float> all[]; [shader("pixel")] float main(float x : X, uint i : I) : SV_Target {
        precise float exact = x * 3 + 0;
        return exact / 5 + all[NonUniformResourceIndex(i)][0];
    }"#;
    let linked = link("-T ps_6_2", &[&compile("-T lib_6_3 -denorm ftz", source).unwrap()]).unwrap();
    let listing = hlslc::disassemble(&linked).unwrap();
    for expected in ["= fmul float", "= fadd float", "= fadd fast float", "i1 true)", "\"fp32-denorm-mode\"=\"ftz\""] {
        assert!(listing.contains(expected), "'{expected}' is missing from:\n{listing}");
    }
}

#[test]
fn a_damaged_library_gives_an_error_or_a_valid_result() {
    let (light, mut sound) = (library(LIGHT), STORED.to_vec());
    let mut tampered = sound.clone();
    tampered[500] ^= 1;
    assert_eq!(
        link("-T lib_6_6", &[&tampered]).unwrap_err(),
        "cannot link 'a': the container is damaged: its signature does not fit its contents"
    );
    sound[4..20].fill(0);
    for position in (20..sound.len()).step_by(11) {
        let mut bytes = sound.clone();
        bytes[position] ^= 1 << (position % 8);
        if let Err(message) = link("-T lib_6_6", &[&bytes, &light]) {
            assert!(!message.starts_with("internal error"), "at {position}: {message}");
        }
        assert!(link("-T lib_6_6", &[&sound[..position]]).is_err());
    }
}

#[test]
fn a_float_in_a_record_is_exchanged_by_its_bits() {
    let source = r#"struct Record { float level; };
        [shader("node")] [NodeLaunch("coalescing")] [numthreads(4, 1, 1)]
        void fill([MaxRecords(1)] NodeOutput<Record> next, uint index : SV_GroupIndex) {
            GroupNodeOutputRecords<Record> record = next.GetGroupNodeOutputRecords(1);
            float old;
            InterlockedExchange(record.Get().level, index, old);
            InterlockedCompareStoreFloatBitwise(record.Get().level, old, 0.5);
            record.OutputComplete();
        }"#;
    let direct = compile("-T lib_6_8", source).unwrap();
    let atomics = |library: &[u8]| {
        let listing = hlslc::disassemble(library).unwrap();
        ["atomicrmw xchg", "cmpxchg", "fptoui", "uitofp"].map(|name| listing.matches(name).count())
    };
    assert_eq!([atomics(&direct), atomics(&link("-T lib_6_8", &[&direct]).unwrap())], [[1, 1, 0, 1]; 2]);
}

#[test]
fn hit_objects_are_kept_in_an_array() {
    let source = r#"RWStructuredBuffer<uint> words;
        [shader("raygeneration")] void cast() {
            dx::HitObject hits[2][3];
            hits[words[0]][2] = dx::HitObject::MakeMiss(0, 7, (RayDesc)1);
            words[2] = hits[1][words[1]].GetShaderTableIndex();
        }"#;
    let listing = hlslc::disassemble(&link("-T lib_6_9", &[&compile("-T lib_6_9", source).unwrap()]).unwrap()).unwrap();
    for expected in ["alloca [6 x %dx.types.HitObject]", "HitObjectMakeMiss", "load %dx.types.HitObject"] {
        assert!(listing.contains(expected), "'{expected}' is missing from:\n{listing}");
    }
}
