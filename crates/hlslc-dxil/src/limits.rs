//! The validator's rules that only the scalar code can be held to.

use hlslc_base::{Diagnostic, HashSet, IndexVec, Stage};
use hlslc_interface::{
    Interpolation, Layouts, Placed, ResourceKind, Role, Signature, SignatureKind, SystemValue, TypeId, Types,
};
use hlslc_ir::{Entry, GlobalId, Module, Op, SignatureLane, Storage};

use crate::bindings::Bindings;

const MAX_CONSTANT_BUFFER_BYTES: u32 = 64 << 10;
const MAX_SHARED_BYTES: u64 = 32 << 10;
const MAX_SHARED_BYTES_IN_MESH: u64 = 28 << 10;

const UNSIGNED_VALUES: [SystemValue; 8] = {
    use SystemValue::*;
    [VertexId, InstanceId, RenderTargetArrayIndex, ViewportArrayIndex, PrimitiveId, SampleIndex, Coverage, StencilRef]
};

pub(crate) fn check(module: &Module, signatures: &[Signature], bindings: &Bindings) -> Result<(), Diagnostic> {
    let mut layouts = Layouts::of_constants(module.target, &module.types, &module.resources);
    for bound in bindings.list.iter().filter(|bound| bound.ty.kind == ResourceKind::ConstantBuffer) {
        let (resource, size) =
            (&module.resources[bound.resource], layouts.size(&module.types, Placed::new(bound.ty.element, false)));
        if size > MAX_CONSTANT_BUFFER_BYTES {
            let message = format!(
                "'{}' takes {size} bytes, but a constant buffer holds {MAX_CONSTANT_BUFFER_BYTES}",
                resource.name
            );
            return Err(Diagnostic::error(resource.span, message));
        }
    }
    module.entries.iter().zip(signatures).try_for_each(|(entry, signature)| check_entry(module, entry, signature))
}

fn check_entry(module: &Module, entry: &Entry, signature: &Signature) -> Result<(), Diagnostic> {
    let (stage, span) = (entry.point.stage, entry.point.span);
    if stage == Stage::Geometry && !entry.point.parameters.values().any(|each| matches!(each.role, Role::Stream { .. }))
    {
        return Err(Diagnostic::error(span, "a geometry shader needs an output stream"));
    }
    let mut written_columns = IndexVec::filled(0u8, signature.elements.len());
    let (mut globals, mut interpolated) = (HashSet::<GlobalId>::default(), None);
    for function in
        [Some(entry.function), entry.patch_constant_function].into_iter().flatten().map(|id| &module.functions[id])
    {
        let lane_of = |access| SignatureLane::from_immediate(function[access].immediate);
        function.walk(function.body, &mut |value| match (function[value].op, function.operands(value)) {
            (Op::StoreOutput, &[_, _, stored]) if function[stored].op != Op::Undefined => {
                written_columns[lane_of(value).element] |= 1 << lane_of(value).column;
            }
            (Op::Load | Op::Store | Op::Atomic, &[pointer, ..])
                if function[function.root_of(pointer)].op == Op::Global =>
            {
                globals.insert(function[function.root_of(pointer)].id());
            }
            (Op::AttributeAtVertex, &[input, _]) if function[input].op == Op::LoadInput => {
                let element = &signature.elements[lane_of(input).element];
                interpolated = interpolated
                    .or((element.interpolation != Interpolation::Constant).then_some((value, element, function)));
            }
            _ => {}
        });
    }
    if let Some((call, element, function)) = interpolated {
        let message = format!("GetAttributeAtVertex needs '{}' to be 'nointerpolation'", element.name);
        return Err(Diagnostic::error(function[call].span, message).with_note(element.span, "it is declared here"));
    }

    let kinds = [SignatureKind::Input, SignatureKind::Output, SignatureKind::PatchOrPrimitive];
    for (_, element) in kinds.into_iter().flat_map(|kind| signature.listed(kind)) {
        if element.scalar.is_signed() && UNSIGNED_VALUES.contains(&element.system_value) {
            return Err(Diagnostic::error(
                element.span,
                format!("'{}' must be a 'uint', as its semantic is", element.name),
            ));
        }
    }

    let must_be_written = match stage {
        Stage::Vertex | Stage::Domain | Stage::Pixel => Some(SignatureKind::Output),
        Stage::Hull => Some(SignatureKind::PatchOrPrimitive),
        _ => None,
    };
    for (id, element) in must_be_written.into_iter().flat_map(|kind| signature.listed(kind)) {
        let may_be_left = matches!(element.system_value, SystemValue::Arbitrary | SystemValue::Target);
        if !may_be_left && written_columns[id].count_ones() < element.columns.into() {
            let error = Diagnostic::error(span, format!("not every component of '{}' is written", element.name));
            return Err(error.with_note(element.span, "it is declared here"));
        }
    }

    let shared = globals.iter().map(|&id| &module.globals[id]).filter(|global| global.storage == Storage::Shared);
    let bytes: u64 = shared.map(|global| unpadded_size(&module.types, global.ty)).sum();
    let most = if stage == Stage::Mesh { MAX_SHARED_BYTES_IN_MESH } else { MAX_SHARED_BYTES };
    if bytes > most {
        return Err(Diagnostic::error(
            span,
            format!("this uses {bytes} bytes of groupshared memory, but there are {most}"),
        ));
    }
    Ok(())
}

fn unpadded_size(types: &Types, ty: TypeId) -> u64 {
    match (types.members(ty), types.part_count(ty)) {
        ([], Some(count)) => u64::from(count) * unpadded_size(types, types.part(ty, 0)),
        ([], None) => {
            types.scalar_of(ty).map_or(0, |scalar| if scalar.is_min_precision() { 2 } else { scalar.size().into() })
        }
        (members, _) => members.iter().map(|member| unpadded_size(types, member.ty)).sum(),
    }
}
