//! Signatures of small pixel shaders.

use hlslc_base::{Format, Profile, Stage};

use super::*;
use crate::{Member, Parameter, Properties, Qualifiers, Role, Semantic, Struct, Varying};

fn varying(semantic: &str) -> Varying {
    let semantic = (!semantic.is_empty()).then(|| Semantic { text: semantic.into(), span: Span::NONE });
    Varying { semantic, ..Varying::default() }
}

fn add_struct(types: &mut Types, members: &[(TypeId, &str)]) -> TypeId {
    let members = members.iter().map(|&(ty, text)| Member { varying: varying(text), ..Member::new("m", ty) }).collect();
    types.add_struct(Struct { members, ..Struct::default() })
}

fn pixel_inputs(types: &Types, inputs: &[(TypeId, &str)]) -> Result<Signature, String> {
    let parameter = |&(ty, semantic)| Parameter {
        name: "p".into(),
        ty,
        qualifiers: Qualifiers::default(),
        role: Role::Input,
        of_patch_constant_function: false,
        varying: varying(semantic),
        span: Span::NONE,
    };
    let (parameters, properties) = (inputs.iter().map(parameter).collect(), Properties::default());
    let entry = EntryPoint { name: "main".into(), stage: Stage::Pixel, span: Span::NONE, parameters, properties };
    let target = Target { profile: Profile::parse("ps_6_0").unwrap(), format: Format::Dxil, native_16bit: false };
    Signature::of(&entry, types, target, false).map_err(|error| error.message)
}

#[test]
fn an_outer_semantic_numbers_rows_in_memory_order() {
    let mut types = Types::default();
    let matrix = types.matrix(Scalar::F32, 3, 2);
    let inner = add_struct(&mut types, &[(TypeId::F32, "IGNORED"), (matrix, "")]);
    let array = types.array(inner, 2);
    let signature = pixel_inputs(&types, &[(array, "DATA4")]).unwrap();
    let found: Vec<_> =
        signature.elements.values().map(|each| (&each.name[..], &each.indices[..], each.columns)).collect();
    assert_eq!(found, [("DATA", &[4, 7][..], 1), ("DATA", &[5, 6, 8, 9][..], 3)]);
    assert_eq!(signature.find(ParameterId::new(0), &[1]), Some(ElementId::new(1)));
}

#[test]
fn an_inner_semantic_runs_on_through_outer_arrays() {
    let mut types = Types::default();
    let inner = add_struct(&mut types, &[(TypeId::F32, "A"), (TypeId::U32, "B2")]);
    let array = types.array(inner, 2);
    let position = types.vector(Scalar::F32, 4);
    let signature =
        pixel_inputs(&types, &[(array, ""), (position, "sv_position"), (TypeId::U32, "SV_Coverage")]).unwrap();
    let listed = signature.listed(SignatureKind::Input);
    let found: Vec<_> = listed.map(|(_, each)| (&each.indices[..], each.interpolation)).collect();
    let expected: [(&[u32], _); 3] =
        [(&[0, 1], Interpolation::Linear), (&[2, 3], Interpolation::Constant), (&[0], Interpolation::NoPerspective)];
    assert_eq!(found, expected);
}

#[test]
fn faults_are_named() {
    let mut types = Types::default();
    let pair = types.array(TypeId::F32, 2);
    for (inputs, message) in [
        (&[(TypeId::F32, "")][..], "needs a semantic"),
        (&[(TypeId::F32, "SV_Depth")], "cannot be used on a pixel shader's input"),
        (&[(TypeId::F32, "SV_Nothing")], "is not a system value"),
        (&[(TypeId::F32, "SV_PrimitiveID")], "must be made of integers"),
        (&[(TypeId::U32, "SV_ViewID")], "needs shader model 6.1"),
        (&[(pair, "A"), (TypeId::F32, "a1")], "'a1' is used twice"),
    ] {
        let error = pixel_inputs(&types, inputs).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
}
