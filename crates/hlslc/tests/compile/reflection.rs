//! Reflection's values on each target, from a compile and from its output, and its JSON.

use hlslc::Reflection;
use hlslc::reflection::{Dimension, Format, RegisterClass, ResourceKind, Scalar, Stage, Type};

const SCENE: &str = "struct Lamp { float3 place; float reach; };
    cbuffer Scene : register(b2) { row_major float3x2 turn; Lamp lamps[2]; float spare; };
    Texture2D<float2> picture : register(t3);
    SamplerState state : register(s4);
    TextureCube idle : register(t5);
    float4 main(float2 uv : TEXCOORD1) : SV_Target {
        return picture.Sample(state, mul(lamps[1].place, turn) + uv).xyxy * lamps[0].reach;
    }";

fn compile(arguments: &str, source: &str) -> (Reflection, Vec<u8>) {
    let options = hlslc::Options::from_args(arguments.split(' ')).unwrap().with_reflection();
    let compilation = hlslc::compile("shader.hlsl", source, &options, &hlslc::NoIncludes);
    assert!(compilation.succeeded(), "{:?}", compilation.diagnostics());
    (compilation.reflection().unwrap().clone(), compilation.object().unwrap().into())
}

/// From the compile, and from its output.
fn both(arguments: &str, source: &str) -> [Reflection; 2] {
    let (reflection, object) = compile(arguments, source);
    [reflection, hlslc::reflect(&object).unwrap()]
}

fn place(reflection: &Reflection, name: &str) -> Option<(u32, u32)> {
    reflection.resource(name).unwrap().binding.map(|at| (at.space, at.index))
}

#[test]
fn bindings_layouts_and_signatures_are_alike_on_three_targets() {
    for (arguments, format) in
        [("-T ps_6_0", Format::Dxil), ("-T ps_5_0", Format::Dxbc), ("-T ps_6_0 -spirv", Format::Spirv)]
    {
        let [source, file] = both(arguments, SCENE);
        assert!(!source.resource("idle").unwrap().used && file.resource("idle").is_none());
        assert_eq!(place(&source, "idle"), Some((0, 5)));
        for each in [source, file] {
            assert_eq!((each.format, each.entry_points[0].stage), (format, Stage::Pixel));
            assert_eq!(["Scene", "picture", "state"].map(|name| place(&each, name).unwrap().1), [2, 3, 4]);
            assert_eq!(each.resource("picture").unwrap().dimension, Some(Dimension::Texture2d));
            assert_eq!(each.entry_points[0].resources.len(), 3);

            let members = each.resource("Scene").unwrap().members();
            let extents: Vec<_> = members.iter().map(|member| (member.offset, member.size)).collect();
            assert_eq!(extents, [(0, 40), (48, 32), (80, 4)]);
            assert!(matches!(members[0].ty, Type::Matrix { rows: 3, columns: 2, row_major: true, stride: 16, .. }));
            assert!(matches!(members[1].ty, Type::Array { length: 2, stride: 16, .. }));
            assert_eq!(members[2].used, (format != Format::Spirv).then_some(false));

            let input = &each.entry_points[0].inputs[0];
            assert_eq!((input.semantic.as_deref(), input.semantic_index), (Some("TEXCOORD"), 1));
            assert!(matches!(input.ty, Type::Vector { scalar: Scalar::Float32, length: 2, .. }));
        }
    }
}

#[test]
fn direct3d9_has_a_resource_for_each_uniform() {
    let source = "float4x3 turn : register(c4); float gain = 2; float spare; sampler2D detail : register(s3);
        float4 main(float4 uv : TEXCOORD2) : COLOR { return tex2D(detail, mul(uv, turn).xz) * gain; }";
    let [source, file] = both("-T ps_3_0", source);
    assert!(!source.resource("spare").unwrap().used && file.resource("spare").is_none());
    for name in ["turn", "gain", "detail"] {
        assert_eq!(source.resource(name), file.resource(name));
    }
    let [turn, gain, detail] = ["turn", "gain", "detail"].map(|name| file.resource(name).unwrap());
    assert_eq!((turn.binding.unwrap().class, place(&file, "turn")), (Some(RegisterClass::Float), Some((0, 4))));
    assert_eq!((turn.count, gain.default_words[0]), (3, 2f32.to_bits()));
    assert_eq!((place(&file, "detail"), detail.dimension), (Some((0, 3)), Some(Dimension::Texture2d)));
    assert_eq!(file.entry_points[0].inputs[0].semantic_index, 2);
}

#[test]
fn direct3d9_binds_a_pair_and_not_its_halves() {
    let [source, file] = both("-T ps_3_0", SCENE);
    assert_eq!([&source, &file].map(|each| place(each, "state+picture")), [Some((0, 0)); 2]);
    assert_eq!((place(&source, "state"), source.resource("state").unwrap().used), (None, true));
}

#[test]
fn a_kernel_has_its_group_size_features_and_counters() {
    let source = "struct Pair { uint key; float3 value; }; RWStructuredBuffer<Pair> pairs : register(u1, space2);
        [numthreads(8, 4, 2)] void main() { pairs[pairs.IncrementCounter()].key = WaveGetLaneIndex(); }";
    let targets =
        [("-T cs_6_0", "wave_operations", 16), ("-T cs_6_0 -spirv -fspv-target-env=vulkan1.1", "GroupNonUniform", 16)];
    for (arguments, feature, stride) in targets {
        for each in both(arguments, source) {
            let pairs = each.resource("pairs").unwrap();
            assert_eq!(each.entry_points[0].thread_group_size, Some([8, 4, 2]));
            assert!(each.features.iter().any(|own| own == feature), "{:?}", each.features);
            assert_eq!((pairs.kind, pairs.writable, pairs.has_counter), (ResourceKind::StructuredBuffer, true, true));
            assert_eq!((place(&each, "pairs"), pairs.size), (Some((2, 1)), Some(stride)));
            assert_eq!(pairs.counter_binding.is_some(), each.format == Format::Spirv);
        }
    }
}

#[test]
fn vulkan_has_specialisation_and_push_constants() {
    let source = "[[vk::constant_id(7)]] const int steps = -2;
        struct Pushed { float a; float4 b; }; [[vk::push_constant]] Pushed pushed;
        float4 main() : SV_Target { return pushed.b * steps; }";
    for each in both("-T ps_6_0 -spirv", source) {
        let (steps, pushed) = (&each.specialization_constants[0], each.resource("pushed").unwrap());
        assert_eq!((steps.id, steps.scalar, &steps.default_words[..]), (7, Scalar::Int32, &[-2i32 as u32][..]));
        assert_eq!((pushed.kind, pushed.binding, pushed.size), (ResourceKind::PushConstants, None, Some(32)));
    }
}

#[test]
fn each_entry_point_of_a_library_names_its_own_resources() {
    let source = r#"RWByteAddressBuffer a : register(u0), b : register(u1);
        [shader("raygeneration")] void first() { a.Store(0, 1); }
        [shader("raygeneration")] void second() { b.Store(0, 1); }"#;
    for each in
        ["-T lib_6_3", "-T lib_6_3 -spirv -fspv-target-env=vulkan1.2"].iter().flat_map(|line| both(line, source))
    {
        for (name, resource) in [("first", "a"), ("second", "b")] {
            let entry = each.entry_points.iter().find(|entry| entry.name.as_deref() == Some(name)).unwrap();
            let used: Vec<_> = entry.resources.iter().map(|&at| each.resources[at].name.as_deref().unwrap()).collect();
            assert_eq!((entry.stage, used), (Stage::RayGeneration, vec![resource]));
        }
    }
}

#[test]
fn a_stripped_container_keeps_its_bindings() {
    let [source, file] = both("-T ps_6_0 -Qstrip_reflect", SCENE);
    assert_eq!(source.resource("Scene").unwrap().members().len(), 3);
    let known: Vec<_> = file.resources.iter().map(|each| (each.name.clone(), each.binding.unwrap().index)).collect();
    assert_eq!(known, [(None, 2), (None, 4), (None, 3)]);
}

/// The stored files must never be edited.
#[test]
fn version_1_of_the_json_opens_whole() {
    for text in [include_str!("../stored/reflection-1-dxil.json"), include_str!("../stored/reflection-1-spirv.json")] {
        let reflection = Reflection::from_json(text).unwrap();
        assert_eq!(reflection.resource("Scene").unwrap().members()[1].offset, 48);
        // Later releases may add keys, so each stored line must come again, in order.
        let written = reflection.to_json();
        let mut lines = written.lines().map(|line| line.trim_end_matches(','));
        for line in text.lines().map(|line| line.trim_end_matches(',')) {
            assert!(lines.any(|own| own == line), "this is lost: {line}");
        }
    }
}

#[test]
fn unknown_keys_are_skipped_and_other_versions_refused() {
    let (reflection, _) = compile("-T ps_6_0", SCENE);
    let edited = |old, new| Reflection::from_json(&reflection.to_json().replace(old, new));
    assert_eq!(edited("\"stage\"", "\"later\": [{}], \"stage\"").as_ref(), Ok(&reflection));
    assert!(edited("\"version\": 1", "\"version\": 2").unwrap_err().to_string().contains("it has version 2"));
    assert!(edited("\"pixel\"", "\"texel\"").unwrap_err().to_string().contains("in 'stage': 'texel' is unknown"));
}

#[test]
fn a_damaged_file_is_an_ordinary_error() {
    for arguments in ["-T ps_6_0", "-T ps_5_0", "-T ps_3_0", "-T ps_6_0 -spirv"] {
        let (sound, mut refusals) = (compile(arguments, SCENE).1, 0);
        for position in 0..sound.len() {
            let mut bytes = sound.clone();
            bytes[position] ^= 1 << (position % 7 + 1);
            for bytes in [&bytes, &sound[..position]] {
                for error in [hlslc::reflect(bytes).err(), hlslc::disassemble(bytes).err()].into_iter().flatten() {
                    assert!(!error.to_string().starts_with("internal error"), "{arguments}, at {position}: {error}");
                    refusals += 1;
                }
            }
        }
        assert!(refusals > sound.len(), "{arguments}: {refusals} of {}", sound.len());
    }
}
