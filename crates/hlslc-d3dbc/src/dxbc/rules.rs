//! What each profile lacks, and its limits. An instruction that it lacks is reported where that is selected.

use hlslc_base::{Diagnostic, Profile, ShaderModel, Span, Stage};
use hlslc_interface::root_signature::{Register, RootSignature, ShaderRange, UNBOUNDED};
use hlslc_interface::{
    Access, Element, Interpolation, LayoutRule, Layouts, Origin, Placed, RegisterClass, ResourceKind, ResourceType,
    Role, Scalar, SignatureKind, SignaturePoint, SystemValue, TextureShape,
};
use hlslc_ir::Module;

use super::bindings::Bindings;
use super::resources::{first_indices, has_ranges};
use super::signatures::Signatures;
use super::tokens::opcode::{ENDIF, ENDLOOP, ENDSWITCH, IF, LOOP, OPCODE_BITS, SWITCH};
use super::usage::Usage;
use crate::vec4::Program;

type Outcome = Result<(), Diagnostic>;

const MODEL_4_1: ShaderModel = ShaderModel::new(4, 1);
const MODEL_5: ShaderModel = ShaderModel::new(5, 0);
const MODEL_5_1: ShaderModel = ShaderModel::new(5, 1);
pub(super) const MOST_CONSTANT_ROWS: u32 = 4096;
const MOST_STRUCTURE_BYTES: u32 = 2048;
const MOST_DISTANCE_REGISTERS: u32 = 2;
/// Counting the rows of indexable ones.
const MOST_TEMPORARIES: u32 = 4096;
const MOST_GEOMETRY_SCALARS: u32 = 1024;
const DEEPEST_FLOW: u32 = 64;

pub(super) fn limit(profile: Profile, span: Span, what: &str, needed: u32, most: u32) -> Outcome {
    if needed <= most {
        return Ok(());
    }
    Err(Diagnostic::error(span, format!("this needs {needed} {what}, and {profile} has {most}")))
}

fn require(profile: Profile, span: Span, need: Option<(ShaderModel, &str)>) -> Outcome {
    match need.filter(|need| profile.model < need.0) {
        Some((model, what)) => Err(Diagnostic::error(span, format!("{what} needs shader model {model} or later"))),
        None => Ok(()),
    }
}

pub(super) fn check_entry_point(module: &Module, signatures: &Signatures<'_>) -> Outcome {
    let (profile, point) = (module.target.profile, &module.entries[0].point);
    let properties = &point.properties;
    require(profile, point.span, properties.instance_count.map(|_| (MODEL_5, "[instance]")))?;
    for parameter in point.parameters.values().filter(|parameter| parameter.role == Role::InputPatch) {
        require(profile, parameter.span, Some((MODEL_5, "a patch")))?;
    }
    for element in signatures.signature.elements.values() {
        require(profile, element.span, element_need(element))?;
    }
    for row in &signatures.rows {
        let is_narrow = matches!(
            row.element.point,
            SignaturePoint::VertexIn | SignaturePoint::VertexOut | SignaturePoint::GeometryVertexIn
        );
        let most = if is_narrow && profile.model < MODEL_4_1 { 16 } else { 32 };
        if row.register >= Some(most) {
            let needed = signatures.of_kind(row.kind).filter_map(|row| row.register).max().map_or(0, |last| last + 1);
            let what = if row.element.point.is_input() { "input registers" } else { "output registers" };
            limit(profile, row.element.span, what, needed, most)?;
        }
    }
    if let Some(vertices) = properties.max_vertex_count.filter(|_| profile.stage == Stage::Geometry) {
        // The streams share the output registers.
        let mut lanes = [0u8; 32];
        signatures
            .of_kind(SignatureKind::Output)
            .for_each(|row| lanes[row.register.unwrap_or(0) as usize] |= row.mask());
        let scalars = vertices.saturating_mul(lanes.iter().map(|mask| mask.count_ones()).sum());
        limit(profile, point.span, "scalars for all its vertices", scalars, MOST_GEOMETRY_SCALARS)?;
    }
    let is_distance = |value| matches!(value, SystemValue::ClipDistance | SystemValue::CullDistance);
    for rows in signatures.rows.chunk_by(|a, b| (a.kind, a.element.stream) == (b.kind, b.element.stream)) {
        for (row, count) in rows.iter().filter(|row| is_distance(row.element.system_value) && row.column == 0).zip(1..)
        {
            limit(profile, row.element.span, "registers for clip and cull distances", count, MOST_DISTANCE_REGISTERS)?;
        }
    }
    Ok(())
}

fn element_need(element: &Element) -> Option<(ShaderModel, &'static str)> {
    Some(match element.system_value {
        SystemValue::SampleIndex => (MODEL_4_1, "SV_SampleIndex"),
        SystemValue::Coverage if element.point.is_input() => (MODEL_5, "reading SV_Coverage"),
        SystemValue::Coverage => (MODEL_4_1, "SV_Coverage"),
        SystemValue::InnerCoverage => (MODEL_5, "SV_InnerCoverage"),
        SystemValue::StencilRef => (MODEL_5, "SV_StencilRef"),
        SystemValue::DepthLessEqual | SystemValue::DepthGreaterEqual => (MODEL_5, "conservative depth"),
        SystemValue::GsInstanceId => (MODEL_5, "SV_GSInstanceID"),
        _ if element.interpolation.is_at_sample() && element.point == SignaturePoint::PixelIn => {
            (MODEL_4_1, "interpolating at each sample")
        }
        _ => return None,
    })
}

/// The depth that a conservative one is compared with must be inside the triangle. `signatures` knows what is used.
pub(super) fn check_conservative_depth(signatures: &Signatures<'_>) -> Outcome {
    let is_conservative = |value| matches!(value, SystemValue::DepthLessEqual | SystemValue::DepthGreaterEqual);
    let at_center = signatures.of_kind(SignatureKind::Input).find(|row| {
        (row.element.system_value, row.element.interpolation) == (SystemValue::Position, Interpolation::NoPerspective)
            && row.used != 0
    });
    match at_center.filter(|_| !signatures.runs_for_each_sample()) {
        Some(position) if signatures.rows.iter().any(|row| is_conservative(row.element.system_value)) => {
            let message = "beside a conservative depth, SV_Position must be 'centroid' or 'sample'";
            Err(Diagnostic::error(position.element.span, message))
        }
        _ => Ok(()),
    }
}

/// For one phase.
pub(super) fn check_code(profile: Profile, span: Span, program: &Program, indexable_rows: u32) -> Outcome {
    limit(
        profile,
        span,
        "temporary registers",
        program.temporary_count.saturating_add(indexable_rows),
        MOST_TEMPORARIES,
    )?;
    let (mut depth, mut deepest) = (0, (0, span));
    for instruction in &program.instructions {
        match instruction.opcode.token & OPCODE_BITS {
            IF | LOOP | SWITCH => depth += 1,
            ENDIF | ENDLOOP | ENDSWITCH => depth -= 1,
            _ => {}
        }
        if depth > deepest.0 {
            deepest = (depth, instruction.span);
        }
    }
    limit(profile, deepest.1, "levels of branches and loops", deepest.0, DEEPEST_FLOW)
}

pub(super) fn check_resources(module: &Module, bindings: &Bindings, render_targets: u32) -> Outcome {
    let (profile, types) = (module.target.profile, &module.types);
    let mut rows = Layouts::of_constants(module.target, types, &module.resources);
    let mut natural = Layouts::new(LayoutRule::Natural, types, &module.resources);
    for (id, resource) in module.resources.iter() {
        let (Some(binding), Some(ty)) = (resource.binding, types.resource(resource.ty)) else { continue };
        let (span, class, element) =
            (resource.span, ty.register_class(), Placed::new(ty.element, ty.qualifiers.row_major));
        require(profile, span, (binding.space != 0).then_some((MODEL_5_1, "a register space")))?;
        require(profile, span, types.flat_len(resource.ty).is_none().then_some((MODEL_5_1, "an unbounded array")))?;
        require(profile, span, resource_need(module, ty))?;
        if resource.origin != Origin::Variable {
            rows.check_overlap(types, ty.element)?;
        }
        match ty.kind {
            ResourceKind::ConstantBuffer => {
                limit(profile, span, "rows in one buffer", rows.size(types, element).div_ceil(16), MOST_CONSTANT_ROWS)?
            }
            kind if kind.is_structured() => limit(
                profile,
                span,
                "bytes in a buffer's element",
                natural.stride(types, element),
                MOST_STRUCTURE_BYTES,
            )?,
            _ => {}
        }
        if has_ranges(module) {
            continue;
        }
        let most = match class {
            RegisterClass::ShaderResource => 128,
            RegisterClass::UnorderedAccess => {
                if profile.model < MODEL_5 {
                    1
                } else {
                    64
                }
            }
            RegisterClass::ConstantBuffer => 14,
            RegisterClass::Sampler => 16,
        };
        let needed = binding.register.saturating_add(bindings.reaches[id]);
        limit(profile, span, &format!("'{}' registers", class.letter()), needed, most)?;
        if ty.is_writable() && binding.register < render_targets {
            let message = format!("the render targets take the 'u' registers below u{render_targets}");
            return Err(Diagnostic::error(
                span,
                format!("'{}' cannot be at u{}: {message}", resource.name, binding.register),
            ));
        }
    }
    Ok(())
}

fn resource_need(module: &Module, ty: ResourceType) -> Option<(ShaderModel, &'static str)> {
    let is_untyped = ty.kind.is_structured() || ty.kind == ResourceKind::RawBuffer;
    Some(match ty.kind {
        ResourceKind::AccelerationStructure
        | ResourceKind::FeedbackTexture { .. }
        | ResourceKind::SubpassInput { .. } => (ShaderModel::new(6, 3), "this kind of resource"),
        ResourceKind::MultisampledTexture { .. } if ty.is_writable() => {
            (ShaderModel::new(6, 7), "a writable multisampled texture")
        }
        ResourceKind::AppendBuffer | ResourceKind::ConsumeBuffer => (MODEL_5, "a buffer with a counter"),
        _ if ty.access == Access::RasterizerOrdered => (MODEL_5, "a rasterizer ordered resource"),
        _ if ty.is_writable() && !is_untyped => (MODEL_5, "a writable texture or typed buffer"),
        _ if ty.is_writable() && module.target.profile.stage != Stage::Compute => {
            (MODEL_5, "a writable resource outside a compute shader")
        }
        _ if !is_untyped && module.types.scalar_of(ty.element) == Some(Scalar::F64) => (MODEL_5, "a texel of doubles"),
        ResourceKind::Texture(TextureShape::CubeArray) => (MODEL_4_1, "an array of cubes"),
        ResourceKind::MultisampledTexture { samples: 0, .. } => {
            (MODEL_4_1, "a multisampled texture with no sample count")
        }
        _ => return None,
    })
}

pub(super) fn check_root_signature(
    module: &Module,
    bindings: &Bindings,
    usage: &Usage,
    root: &RootSignature,
) -> Outcome {
    require(module.target.profile, module.entries[0].point.span, Some((MODEL_5, "a root signature")))?;
    for (id, resource) in module.resources.iter() {
        let (Some(binding), Some(ty)) = (resource.binding, module.types.resource(resource.ty)) else { continue };
        let has_counter =
            ty.is_writable() && usage.counters.range(first_indices(module, bindings, id)).next().is_some();
        let range = ShaderRange {
            first: Register { class: ty.register_class(), space: binding.space, number: binding.register },
            count: if has_ranges(module) {
                module.types.flat_len(resource.ty).unwrap_or(UNBOUNDED)
            } else {
                bindings.reaches[id]
            },
            needs_table: has_counter || ty.kind.shape().is_some() || ty.kind == ResourceKind::TypedBuffer,
        };
        root.covers(module.target.profile.stage, range)
            .map_err(|reason| Diagnostic::error(resource.span, format!("'{}' {reason}", resource.name)))?;
    }
    Ok(())
}
