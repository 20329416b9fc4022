//! What the application sees: resources, parameters, exports, and errors about them.

use hlslc_base::Format;
use hlslc_interface::{Role, SubobjectKind};
use hlslc_ir::Module;
use hlslc_lower::LibraryOptions;
use hlslc_syntax::Dialect;

use crate::Setup;

const MAIN: &str = "[numthreads(1, 1, 1)] void main() {}";

/// Each as its name, its register if it has one, and its members.
fn resources(module: &Module) -> Vec<String> {
    let describe = |resource: &hlslc_interface::Resource| {
        let members = module.types.members(module.types.resource(resource.ty).unwrap().element);
        let register = resource.register.map(|number| format!("@{number}")).unwrap_or_default();
        members.iter().fold(resource.name.clone() + &register, |text, member| text + " " + &member.name)
    };
    module.resources.values().map(describe).collect()
}

#[test]
fn resources_leave_their_structs_and_buffers() {
    let text = format!(
        "struct S {{ float x; Texture2D t[2]; SamplerState s; }}; S g : register(t3); cbuffer C {{ float a; Buffer<uint> b; }} {MAIN}"
    );
    let direct3d = Setup::new("cs_6_0").lower(&text).unwrap();
    assert_eq!(resources(&direct3d), ["g.t.0@3", "g.t.1@4", "g.s", "$Globals g", "b", "C a"]);
    let vulkan = Setup { format: Format::Spirv, ..Setup::new("cs_6_0") }.lower(&text).unwrap();
    assert_eq!(resources(&vulkan)[..2], ["g.t@3", "g.s@5"]);
}

#[test]
fn an_inout_parameter_is_an_input_and_an_output() {
    let module = Setup::new("vs_6_0").lower("float4 main(inout float a : A, float b : B) : P { return b; }").unwrap();
    let roles: Vec<_> =
        module.entries[0].point.parameters.values().map(|each| (each.name.as_str(), each.role)).collect();
    assert_eq!(roles, [("", Role::Output), ("a", Role::Input), ("a", Role::Output), ("b", Role::Input)]);
}

#[test]
fn only_what_is_reached_is_lowered() {
    let text = format!(
        "float missing(); float unused() {{ return missing(); }} static float table[3] = {{ 1, 2, 3 }}; {MAIN}"
    );
    let module = Setup::new("cs_6_0").lower(&text).unwrap();
    assert_eq!((module.functions.len(), module.globals.len()), (2, 0));
}

#[test]
fn library_symbols_are_those_of_dxc() {
    let text = "struct S { float a; }; enum E { A }; float other(float x, inout S s);
        namespace N { export S f(float3 a, float3 b, S s, E e, out uint u, int2x2 m[17]) { u = other(1, s); return s; } }";
    let module = Setup::new("lib_6_3").lower(text).unwrap();
    let expected = "\x01?f@N@@YA?AUS@@V?$vector@M$02@@0U2@W4E@@AIAIY0BB@V?$matrix@H$01$01@@@Z";
    assert_eq!(module.exports[0].linkage.symbol, expected);
    assert_eq!(module.exports[0].linkage.parameters.len(), 7);
    assert_eq!(module.imports.values().next().unwrap().symbol, "\x01?other@@YAMMUS@@@Z");
}

#[test]
fn exports_can_be_chosen_and_renamed() {
    let library = LibraryOptions { exports: &["x,y=a".into()], ..LibraryOptions::default() };
    let module = Setup { library, ..Setup::new("lib_6_3") }.lower("export void a() {} export void b() {}").unwrap();
    assert_eq!(module.exports.iter().map(|each| each.linkage.name.as_str()).collect::<Vec<_>>(), ["x", "y"]);
}

#[test]
fn subobjects_keep_their_fields() {
    let module = Setup::new("lib_6_3").lower(r#"SubobjectToExportsAssociation s = { "root", "a;b" };"#).unwrap();
    let SubobjectKind::ExportsAssociation { subobject, exports } = &module.subobjects[0].kind else { panic!() };
    assert_eq!((subobject.as_str(), exports.join(" ").as_str()), ("root", "a b"));
}

#[test]
fn faults_of_the_entry_point() {
    let error = |text: &str| Setup::new("cs_6_6").lower(text).unwrap_err();
    assert!(error("void other() {}").starts_with("missing entry point"));
    assert_eq!(error("[numthreads(1, 1, 1)] void main(Texture2D t : T) {}"), "a resource cannot pass between stages");
    assert_eq!(error("void main() {}"), "a compute shader needs the attribute 'numthreads'");
    assert_eq!(error(&format!("[WaveSize(3)] {MAIN}")), "a wave size must be a power of two from 4 to 128");
    assert_eq!(error("void f(); [numthreads(1, 1, 1)] void main() { f(); }"), "'f' is declared, but never defined");
}

fn as_fxc(profile: &str, format: Format) -> Setup<'_> {
    Setup { format, dialect: Dialect::Fxc, ..Setup::new(profile) }
}

#[test]
fn a_sampler_of_fxc_brings_its_texture() {
    let text = "sampler2D s : register(s2); samplerCUBE c[2.0];
        float4 main(float4 p : P) : SV_Target { return tex2D(s, p.xy) + tex2Dproj(s, p) + texCUBElod(c[1], p); }";
    assert_eq!(resources(&as_fxc("ps_3_0", Format::D3d9).lower(text).unwrap())[..3], ["s@2", "c", "s"]);
    let text = "SamplerState s; float4 main(float2 p : P) : SV_Target { return tex2D(s, p); }";
    assert!(Setup::new("ps_6_0").lower(text).unwrap_err().contains("tex2D"));
}

#[test]
fn uniform_parameters_of_fxc_are_supplied_with_their_defaults() {
    let text = "float4 main(Texture2D t, uniform float2 k = float2(1, 2)) : SV_Target { return t[k]; }";
    let module = as_fxc("ps_5_0", Format::Dxbc).lower(text).unwrap();
    assert_eq!(resources(&module), ["$t", "$Params k"]);
    let contents = module.types.resource(module.resources.values().last().unwrap().ty).unwrap().element;
    assert_eq!(module.types.members(contents)[0].default_bits.len(), 2);
}

#[test]
fn only_fxc_has_texture_lengths_and_casts_as_outputs() {
    for body in ["return t.Length.xyxy;", "int4 x; set((float4)x); return x;"] {
        let text = format!("Texture2D t; void set(out float4 o) {{ o = 1; }} float4 main() : SV_Target {{ {body} }}");
        assert!(as_fxc("ps_5_0", Format::Dxbc).lower(&text).is_ok());
        assert!(Setup::new("ps_6_0").lower(&text).is_err());
    }
}

#[test]
fn instances_and_classes_are_mangled_as_in_cpp() {
    let module = Setup::new("lib_6_3")
        .lower(
            "class C { float x; };
         template <class T, int N> struct B { T v[N]; };
         namespace n { template <class T> struct W { T t; }; }
         export void f(C c, B<int2, 12> b, n::W<n::W<C> > w, n::W<float[2]> a) {}",
        )
        .unwrap();
    let expected = "\x01?f@@YAXVC@@U?$B@V?$vector@H$01@@$0M@@@U?$W@U?$W@VC@@@n@@@n@@U?$W@$$BY01M@4@@Z";
    assert_eq!(module.exports[0].linkage.symbol, expected);
}
