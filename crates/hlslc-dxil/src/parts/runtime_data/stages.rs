//! The records of an entry point's stage and signatures, which validator 1.9 expects of a library.

use hlslc_base::Stage;
use hlslc_interface::{SignatureKind, SystemValue};

use super::tables::{NONE, Section, Tables};
use crate::interface::{Interface, semantic_name};
use crate::numbers;
use crate::program::Program;

/// Where a table of dependencies would be, which no library has: an offset and a size.
const NO_TABLE: [u32; 2] = [0, 0];
/// A register and a column, with all their bits set.
const NOWHERE: (u8, u8) = (u8::MAX, 3);

/// Returns its position in its stage's table. Ray tracing has none.
pub(super) fn add_stage(tables: &mut Tables, program: &mut Program, interface: &Interface, shared_size: u32) -> u32 {
    use SignatureKind::{Input, Output, PatchOrPrimitive};
    let (types, properties, stage) = (&program.ir.types, &interface.point.properties, interface.point.stage);
    let (table, signatures, dependencies): (_, &[_], _) = match stage {
        Stage::Vertex => (Section::VertexStages, &[Input, Output], 1),
        Stage::Pixel => (Section::PixelStages, &[Input, Output], 0),
        Stage::Hull => (Section::HullStages, &[Input, Output, PatchOrPrimitive], 4),
        Stage::Domain => (Section::DomainStages, &[Input, Output, PatchOrPrimitive], 3),
        Stage::Geometry => (Section::GeometryStages, &[Input, Output], 2),
        Stage::Compute => (Section::ComputeStages, &[], 0),
        Stage::Mesh => (Section::MeshStages, &[Output, PatchOrPrimitive], 2),
        Stage::Amplification => (Section::AmplificationStages, &[], 0),
        _ => return NONE,
    };
    let mut fields: Vec<_> = signatures.iter().map(|&kind| add_signature(tables, interface, kind)).collect();
    fields.extend(NO_TABLE.repeat(dependencies));
    if let Some(size) = properties.thread_group_size.filter(|_| stage.has_thread_groups()) {
        fields.extend([tables.list(&size), shared_size]);
    }
    let payload_size = interface.payload().map_or(0, |payload| program.size_of(payload));
    let packed = |numbers: [u32; 4]| u32::from_le_bytes(numbers.map(|number| number as u8));
    match stage {
        Stage::Hull => {
            let (inputs, outputs) = (interface.input_control_points(types), properties.output_control_points);
            fields.push(packed([inputs, outputs.unwrap_or(0), interface.domain(), interface.output_topology()]));
        }
        Stage::Domain => fields.push(packed([interface.input_control_points(types), interface.domain(), 0, 0])),
        Stage::Geometry => {
            let ((streams, topology), vertices) = (interface.streams(), properties.max_vertex_count.unwrap_or(0));
            fields.push(packed([interface.input_primitive(types), topology, vertices, streams.max(1)]));
        }
        Stage::Mesh => {
            let [vertices, primitives] = interface.mesh_counts(types);
            fields.extend([0, payload_size, vertices | primitives << 16, interface.output_topology()]);
        }
        Stage::Amplification => fields.push(payload_size),
        _ => {}
    }
    tables.record(table, &fields)
}

/// Those of the function's record.
pub(super) fn flags(interface: &Interface, uses_view: bool) -> u32 {
    let stage = interface.point.stage;
    let flags = [
        stage != Stage::Hull && interface.has(SignatureKind::Output, &[SystemValue::Position]),
        interface.writes_depth(),
        stage == Stage::Pixel && interface.runs_per_sample(),
        uses_view,
    ];
    flags.iter().rev().fold(0, |word, &flag| (word | u32::from(flag)) << 1)
}

fn add_signature(tables: &mut Tables, interface: &Interface, kind: SignatureKind) -> u32 {
    let mut records = Vec::new();
    for (slot, element) in interface.listed(kind) {
        let (register, column) = slot.packed.location.map_or(NOWHERE, |at| (at.register, at.column));
        let ty = numbers::element_type(element) as u8;
        let fields = [
            tables.string(semantic_name(element)),
            tables.list(&element.indices[slot.packed.rows.clone()]),
            u32::from_le_bytes([element.system_value as u8, ty, element.interpolation as u8, register]),
            u32::from_le_bytes([
                (element.columns - 1) | column << 2 | element.stream << 4,
                slot.used_columns | slot.indexed_columns << 4,
                0,
                0,
            ]),
        ];
        records.push(tables.record(Section::SignatureElements, &fields));
    }
    tables.list(&records)
}
