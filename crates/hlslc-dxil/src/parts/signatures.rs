//! The parts ISG1, OSG1 and PSG1: a row for each register of each element.

use hlslc_container::{SignatureRow, write_signature};
use hlslc_interface::{Norm, Scalar, SignatureKind, SystemValue, TessellationDomain};

use crate::interface::{Interface, semantic_name};
use crate::numbers::register_type;

pub(super) fn write(bytes: &mut Vec<u8>, interface: &Interface, kind: SignatureKind) {
    let mut rows = Vec::new();
    for (slot, element) in interface.listed(kind) {
        let (location, column) = (slot.packed.location, slot.packed.location.map_or(0, |location| location.column));
        let used = slot.used_columns << column;
        rows.extend((0..).zip(&element.indices[slot.packed.rows.clone()]).map(|(row, &semantic_index)| SignatureRow {
            stream: element.stream.into(),
            semantic: semantic_name(element),
            semantic_index,
            system_value: system_value(element.system_value, interface.point.properties.domain, row),
            component_type: register_type(element),
            register: location.map_or(u32::MAX, |location| u32::from(location.register) + row),
            mask: ((1 << element.columns) - 1) << column,
            usage_mask: if element.point.is_input() { used } else { !used & 15 },
            minimum_precision: match element.scalar {
                Scalar::MinF16 if element.norm == Norm::None => 1,
                Scalar::MinI16 => 4,
                Scalar::MinU16 => 5,
                _ => 0,
            },
        }));
    }
    write_signature(bytes, &mut rows);
}

/// The `D3D_NAME` of a row of an element.
fn system_value(value: SystemValue, domain: Option<TessellationDomain>, row: u32) -> u32 {
    match (value, domain) {
        (SystemValue::Position, _) => 1,
        (SystemValue::ClipDistance, _) => 2,
        (SystemValue::CullDistance, _) => 3,
        (SystemValue::RenderTargetArrayIndex, _) => 4,
        (SystemValue::ViewportArrayIndex, _) => 5,
        (SystemValue::VertexId, _) => 6,
        (SystemValue::PrimitiveId, _) => 7,
        (SystemValue::InstanceId, _) => 8,
        (SystemValue::IsFrontFace, _) => 9,
        (SystemValue::SampleIndex, _) => 10,
        (SystemValue::TessFactor, Some(TessellationDomain::Quad)) => 11,
        (SystemValue::InsideTessFactor, Some(TessellationDomain::Quad)) => 12,
        (SystemValue::TessFactor, Some(TessellationDomain::Triangle)) => 13,
        (SystemValue::InsideTessFactor, Some(TessellationDomain::Triangle)) => 14,
        (SystemValue::TessFactor, Some(TessellationDomain::Isoline)) => 16 - row.min(1),
        (SystemValue::Barycentrics, _) => 23,
        (SystemValue::ShadingRate, _) => 24,
        (SystemValue::CullPrimitive, _) => 25,
        (SystemValue::Target, _) => 64,
        (SystemValue::Depth, _) => 65,
        (SystemValue::Coverage, _) => 66,
        (SystemValue::DepthGreaterEqual, _) => 67,
        (SystemValue::DepthLessEqual, _) => 68,
        (SystemValue::StencilRef, _) => 69,
        (SystemValue::InnerCoverage, _) => 70,
        _ => 0,
    }
}
