//! The parts ISG1, OSG1 and PSG1: a row for each register of each element.

use hlslc_container::{SignatureRow, system_value_name, write_signature};
use hlslc_interface::{Norm, Scalar, SignatureKind};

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
            system_value: system_value_name(element.system_value, interface.point.properties.domain, row),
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
