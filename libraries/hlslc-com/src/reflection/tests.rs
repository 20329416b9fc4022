//! Each value here is what Microsoft's library gives for the same source.

use std::ffi::CStr;

use super::api::*;
use crate::{Com, Error, HResult, Interface, NarrowStr, Out};

const SOURCE: &str = "struct Light { float3 tint; uint kinds[2]; };
    cbuffer Frame : register(b1) { float4x3 view; Light lights[2]; float spare; }
    Texture2D<float2> image : register(t3); RWStructuredBuffer<Light> seen : register(u2);
    float4 shade(float2 uv) { seen[0] = lights[1]; return image[uv].x * view[0].x; }
    [shader(\"pixel\")] float4 main(float2 uv : Uv1) : SV_Target { return shade(uv); }";

fn reflect<I: Interface + ?Sized>(arguments: &str) -> HResult<Com<I>> {
    let options = hlslc::Options::from_args(arguments.split(' ')).unwrap();
    let compilation = hlslc::compile("a.hlsl", SOURCE, &options, &hlslc::NoIncludes);
    // SAFETY: `create` gives the interface that is asked for.
    unsafe { Com::request(|iid, out| super::create(compilation.object().unwrap(), iid, out)) }
}

fn describe<T>(call: impl FnOnce(Out<'_, T>) -> HResult) -> HResult<T> {
    // SAFETY: descriptions hold only numbers and raw pointers.
    let mut description = unsafe { std::mem::zeroed() };
    call(Out::new(&mut description)).map(|()| description)
}

fn get<'a, T>(object: Owned<T>) -> &'a T {
    // SAFETY: each test keeps the owner alive.
    unsafe { &(*object).value }
}

fn text<'a>(text: Text) -> &'a str {
    // SAFETY: the same.
    unsafe { CStr::from_ptr(text) }.to_str().unwrap()
}

#[test]
fn a_shader_describes_itself() {
    for (profile, version, target) in [("-T ps_6_0", 0x60, "SV_TARGET"), ("-T ps_5_0", 0x50, "SV_Target")] {
        let shader = reflect::<dyn ID3D12ShaderReflection>(profile).unwrap();
        let whole = describe(|out| shader.GetDesc(out)).unwrap();
        assert_eq!([whole.version, whole.buffers, whole.bindings, whole.inputs, whole.outputs], [version, 2, 3, 1, 1]);
        let input = describe(|out| shader.GetInputParameterDesc(0, out)).unwrap();
        assert_eq!((text(input.semantic), input.semantic_index, input.component_type, input.mask), ("Uv", 1, 3, 3));
        let output = describe(|out| shader.GetOutputParameterDesc(0, out)).unwrap();
        assert_eq!((text(output.semantic), output.system_value), (target, 64));
        let image = describe(|out| shader.GetResourceBindingDescByName(NarrowStr::new(c"image"), out)).unwrap().record;
        assert_eq!(
            [image.kind, image.register, image.count, image.returned, image.dimension, image.lanes()],
            [2, 3, 1, 5, 4, 2]
        );

        let frame = shader.GetConstantBufferByName(NarrowStr::new(c"Frame"));
        let variables =
            [0, 1, 2].map(|index| describe(|out| get(get(frame).GetVariableByIndex(index)).GetDesc(out)).unwrap());
        let variables = variables.map(|each| (text(each.name), each.offset, each.size, each.flags));
        assert_eq!(variables, [("view", 0, 48, 2), ("lights", 48, 84, 2), ("spare", 132, 4, 0)]);
        let lights = get(shader.GetVariableByName(NarrowStr::new(c"lights")));
        let kinds =
            describe(|out| get(get(lights.GetType()).GetMemberTypeByName(NarrowStr::new(c"kinds"))).GetDesc(out))
                .unwrap();
        assert_eq!((text(kinds.name), kinds.shape, kinds.offset), ("dword", [0, 19, 1, 1, 2], 16));
        assert_eq!(lights.GetBuffer(), frame);
        let seen = describe(|out| get(shader.GetConstantBufferByName(NarrowStr::new(c"seen"))).GetDesc(out)).unwrap();
        assert_eq!([seen.kind, seen.variables, seen.size], [3, 1, 20]);
    }
}

#[test]
fn a_failed_search_can_be_chained() {
    let shader = reflect::<dyn ID3D11ShaderReflection>("-T ps_5_0").unwrap();
    let ty = get(get(shader.GetConstantBufferByIndex(9)).GetVariableByName(NarrowStr::NULL)).GetType();
    assert_eq!(describe(|out| get(get(ty).GetMemberTypeByIndex(0)).GetDesc(out)).err(), Some(Error::FAIL));
    assert_eq!(describe(|out| shader.GetResourceBindingDesc(3, out)).err(), Some(Error::INVALID_ARGUMENT));
    assert_eq!(describe(|out| shader.GetResourceBindingDesc(1, out)).unwrap().record, [6, 2, 1, 1, 6, 1, 20]);
}

#[test]
fn a_library_lists_what_each_function_uses() {
    assert_eq!(reflect::<dyn ID3D12ShaderReflection>("-T lib_6_3").err(), Some(Error::NO_INTERFACE));
    let library = reflect::<dyn ID3D12LibraryReflection>("-T lib_6_3 -default-linkage external").unwrap();
    assert_eq!(describe(|out| library.GetDesc(out)).unwrap().functions, 2);
    let functions = [0, 1].map(|index| describe(|out| get(library.GetFunctionByIndex(index)).GetDesc(out)).unwrap());
    let functions = functions.map(|each| (text(each.name), each.version, each.buffers, each.bindings));
    assert_eq!(
        functions,
        [("\x01?shade@@YA?AV?$vector@M$03@@V?$vector@M$01@@@Z", 0x6_0063, 2, 3), ("main", 0x63, 2, 3)]
    );
    assert_eq!(describe(|out| get(library.GetFunctionByIndex(-1)).GetDesc(out)).err(), Some(Error::FAIL));
}

#[cfg(target_pointer_width = "64")]
#[test]
fn descriptions_have_the_sizes_of_their_structs_in_c() {
    let of_shaders =
        [size_of::<ShaderDescription>(), size_of::<ParameterDescription>(), size_of::<BindingDescription>()];
    let of_buffers = [size_of::<BufferDescription>(), size_of::<VariableDescription>(), size_of::<TypeDescription>()];
    let others =
        [size_of::<OldBindingDescription>(), size_of::<LibraryDescription>(), size_of::<FunctionDescription>()];
    assert_eq!([of_shaders, of_buffers, others], [[160, 40, 48], [24, 48, 40], [40, 16, 152]]);
}
