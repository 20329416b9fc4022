//! What Direct3D asks of one stage's signature as a whole.

use hlslc_base::{Diagnostic, Format, Span, Stage};

use super::{Element, Interpolation, Signature, SignatureKind, SignaturePoint, SystemValue};
use crate::{EntryPoint, InterpolationModifiers, TessellationDomain, Topology};

const MOST_GEOMETRY_SCALARS: u32 = 1024;
const TESSELLATION_FACTORS: std::ops::RangeInclusive<f32> = 1.0..=64.0;

type Checked = Result<(), Diagnostic>;

fn require(holds: bool, span: Span, message: impl FnOnce() -> String) -> Checked {
    if holds { Ok(()) } else { Err(Diagnostic::error(span, message())) }
}

pub(super) fn check(point: &EntryPoint, signature: &Signature, format: Format) -> Checked {
    match point.stage {
        Stage::Pixel => check_pixel(point, signature, format),
        Stage::Hull | Stage::Domain => check_tessellation(point, signature),
        // DXBC counts the lanes that its streams take, once they are packed.
        Stage::Geometry if format == Format::Dxil => check_geometry(point, signature),
        Stage::Mesh => check_mesh(point, signature),
        _ => Ok(()),
    }
}

fn check_mesh(point: &EntryPoint, signature: &Signature) -> Checked {
    let is_interpolated = |element: &&Element| {
        element.point == SignaturePoint::MeshPrimitiveOut
            && !(element.modifiers - InterpolationModifiers::NO_INTERPOLATION).is_empty()
    };
    signature.elements.values().find(is_interpolated).map_or(Ok(()), |element| {
        let error = Diagnostic::error(point.span, "an output of a whole primitive cannot be interpolated");
        Err(error.with_note(element.span, format!("'{}' asks for that", element.path)))
    })
}

fn check_geometry(point: &EntryPoint, signature: &Signature) -> Checked {
    let scalars: u32 =
        signature.listed(SignatureKind::Output).map(|(_, element)| element.rows() * u32::from(element.columns)).sum();
    let vertices = point.properties.max_vertex_count.unwrap_or(0);
    require(vertices.saturating_mul(scalars) <= MOST_GEOMETRY_SCALARS, point.span, || {
        format!(
            "{vertices} vertices of {scalars} scalars are more than the {MOST_GEOMETRY_SCALARS} that a geometry shader can output"
        )
    })
}

fn check_pixel(point: &EntryPoint, signature: &Signature, format: Format) -> Checked {
    let second = |values: &[SystemValue], is_input: bool| {
        let is_one =
            |element: &&Element| values.contains(&element.system_value) && element.point.is_input() == is_input;
        let mut found = signature.elements.values().filter(is_one);
        found.next().zip(found.next())
    };
    if let Some((_, depth)) =
        second(&[SystemValue::Depth, SystemValue::DepthLessEqual, SystemValue::DepthGreaterEqual], false)
    {
        return Err(Diagnostic::error(depth.span, "a pixel shader can output only one kind of depth"));
    }
    if let Some((_, coverage)) = second(&[SystemValue::Coverage, SystemValue::InnerCoverage], true) {
        return Err(Diagnostic::error(
            coverage.span,
            "a pixel shader cannot read both SV_Coverage and SV_InnerCoverage",
        ));
    }
    let find = |value| signature.elements.values().find(|element| element.system_value == value);
    // Such a depth is compared with the position's, which must therefore lie in the primitive. DXBC asks that only of a
    // position that is read.
    if format == Format::Dxil
        && let Some(position) =
            find(SystemValue::Position).filter(|each| each.interpolation == Interpolation::NoPerspective)
        && let Some(depth) = find(SystemValue::DepthLessEqual).or(find(SystemValue::DepthGreaterEqual))
        && find(SystemValue::SampleIndex).is_none()
        && signature.elements.values().all(|each| !each.modifiers.contains(InterpolationModifiers::SAMPLE))
    {
        let message = format!("with {}, the position must be 'centroid' or 'sample'", depth.system_value.name());
        return Err(Diagnostic::error(point.span, message).with_note(position.span, "the position is here"));
    }
    let has_perspective = |element: &Element| {
        matches!(
            element.interpolation,
            Interpolation::Linear | Interpolation::LinearCentroid | Interpolation::LinearSample
        )
    };
    second(&[SystemValue::Barycentrics], true).map_or(Ok(()), |(first, other)| {
        require(has_perspective(first) != has_perspective(other), other.span, || {
            "of two sets of barycentrics, exactly one must be 'noperspective'".into()
        })
    })
}

fn check_tessellation(point: &EntryPoint, signature: &Signature) -> Checked {
    let properties = &point.properties;
    let (edges, insides) = match properties.domain {
        Some(TessellationDomain::Isoline) => (2, 0),
        Some(TessellationDomain::Triangle) => (3, 1),
        _ => (4, 2),
    };
    for (value, wanted) in [(SystemValue::TessFactor, edges), (SystemValue::InsideTessFactor, insides)] {
        let found = signature.elements.values().find(|element| element.system_value == value);
        let fits = found.map_or(wanted == 0 || point.stage == Stage::Domain, |element| element.rows() == wanted);
        require(fits, found.map_or(point.span, |element| element.span), || {
            format!("a patch of this domain must have {wanted} of {}", value.name())
        })?;
    }
    if point.stage == Stage::Domain {
        return Ok(());
    }
    let is_lines = properties.output_topology == Some(Topology::Line);
    require(properties.output_topology == Some(Topology::Point) || is_lines == (insides == 0), point.span, || {
        "isolines are output as points or lines, and other patches as points or triangles".into()
    })?;
    require(properties.max_tess_factor.is_none_or(|factor| TESSELLATION_FACTORS.contains(&factor)), point.span, || {
        format!("'maxtessfactor' must be from {} to {}", TESSELLATION_FACTORS.start(), TESSELLATION_FACTORS.end())
    })
}
