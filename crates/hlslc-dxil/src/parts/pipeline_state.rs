//! The part PSV0: what the runtime checks when it makes a pipeline.

use hlslc_base::Stage;
use hlslc_container::PutBytes;
use hlslc_interface::{RegisterClass, ResourceKind, SignatureKind, SystemValue};

use crate::bindings::Bound;
use crate::interface::{Interface, SIGNATURE_KINDS};
use crate::numbers;
use crate::program::Program;
use crate::view_dependencies::ViewDependencies;

const INFO_SIZE: u32 = 52;
const BINDING_SIZE: u32 = 24;
const ELEMENT_SIZE: u32 = 16;
const HAS_LOCATION: u8 = 1 << 6;

pub(super) fn write(
    bytes: &mut Vec<u8>,
    program: &mut Program,
    interface: &Interface,
    dependencies: &ViewDependencies,
    uses_view: bool,
) {
    let (stage, properties) = (interface.point.stage, &interface.point.properties);
    let Elements { records, mut names, indices } = Elements::of(interface);
    let entry_name = names.len() as u32;
    names.put_text(&interface.point.name);
    names.pad_to_word();
    let registers = |kind, stream| interface.scalar_count(kind, stream).div_ceil(4) as u8;
    let (inputs, patch_registers) = (registers(SignatureKind::Input, 0), registers(SignatureKind::PatchOrPrimitive, 0));

    bytes.put_u32(INFO_SIZE);
    bytes.put_u32s(&stage_info(program, interface));
    bytes.put_u32s(&interface.wave_lanes().unwrap_or([0, u32::MAX]));
    bytes.extend([stage as u8, uses_view.into()]);
    bytes.extend(match stage {
        Stage::Geometry => (properties.max_vertex_count.unwrap_or(0) as u16).to_le_bytes(),
        Stage::Mesh => [patch_registers, interface.output_topology() as u8],
        _ => [patch_registers, 0],
    });
    bytes.extend(SIGNATURE_KINDS.map(|kind| interface.listed(kind).len() as u8));
    bytes.push(inputs);
    bytes.extend((0..4).map(|stream| registers(SignatureKind::Output, stream)));
    bytes.put_u32s(&properties.thread_group_size.filter(|_| stage.has_thread_groups()).unwrap_or_default());
    bytes.put_u32(entry_name);

    bytes.put_u32(program.bindings.list.len() as u32);
    if !program.bindings.list.is_empty() {
        bytes.put_u32(BINDING_SIZE);
    }
    for bound in &program.bindings.list {
        bytes.put_u32s(&[binding_type(bound), bound.binding.space, bound.binding.register, bound.last_register()]);
        bytes.put_u32s(&[numbers::resource_kind(bound.ty.kind), bound.has_64bit_atomics.into()]);
    }

    bytes.put_u32(names.len() as u32);
    bytes.extend(names);
    bytes.put_u32(indices.len() as u32);
    bytes.put_u32s(&indices);
    if !records.is_empty() {
        bytes.put_u32(ELEMENT_SIZE);
    }
    bytes.extend(records);

    let (inputs, patch_scalars) = (4 * u32::from(inputs), 4 * u32::from(patch_registers));
    let streams = (0..interface.stream_count()).map(|stream| dependencies.stream(stream, inputs));
    let tables: Vec<_> = streams.chain(dependencies.patch(stage, inputs, patch_scalars)).collect();
    tables.iter().filter(|_| uses_view).for_each(|table| bytes.put_u32s(&table.of_view));
    tables.iter().for_each(|table| bytes.put_u32s(&table.of_sources));
}

fn stage_info(program: &mut Program, interface: &Interface) -> [u32; 4] {
    let (types, properties) = (&program.ir.types, &interface.point.properties);
    let has_position = interface.has(SignatureKind::Output, &[SystemValue::Position]).into();
    let payload_size = interface.payload().map_or(0, |payload| program.size_of(payload));
    match interface.point.stage {
        Stage::Vertex => [has_position, 0, 0, 0],
        Stage::Hull => {
            let outputs = properties.output_control_points.unwrap_or(0);
            [interface.input_control_points(types), outputs, interface.domain(), interface.output_topology()]
        }
        Stage::Domain => [interface.input_control_points(types), has_position, interface.domain(), 0],
        Stage::Geometry => {
            let (streams, topology) = interface.streams();
            [interface.input_primitive(types), topology, streams.max(1), has_position]
        }
        Stage::Pixel => [u32::from(interface.writes_depth()) | u32::from(interface.runs_per_sample()) << 8, 0, 0, 0],
        Stage::Mesh => {
            let [vertices, primitives] = interface.mesh_counts(types);
            [program.shared_size(), 0, payload_size, vertices | primitives << 16]
        }
        _ => [payload_size, 0, 0, 0],
    }
}

fn binding_type(bound: &Bound) -> u32 {
    let first = match bound.class() {
        RegisterClass::Sampler => return 1,
        RegisterClass::ConstantBuffer => return 2,
        RegisterClass::ShaderResource => 3,
        RegisterClass::UnorderedAccess => 6,
    };
    match bound.ty.kind {
        ResourceKind::RawBuffer | ResourceKind::AccelerationStructure => first + 1,
        kind if kind.is_structured() => first + 2 + u32::from(bound.has_counter),
        _ => first,
    }
}

/// The records of all signatures' elements, and the two tables that they point into.
struct Elements {
    records: Vec<u8>,
    names: Vec<u8>,
    indices: Vec<u32>,
}

impl Elements {
    fn of(interface: &Interface) -> Self {
        let (mut records, mut names, mut indices) = (Vec::new(), vec![0], Vec::new());
        for (slot, element) in SIGNATURE_KINDS.into_iter().flat_map(|kind| interface.listed(kind)) {
            let is_named = element.system_value == SystemValue::Arbitrary;
            records.put_u32(if is_named { names.len() as u32 } else { 0 });
            if is_named {
                names.put_text(&element.name);
            }
            let own = &element.indices[slot.packed.rows.clone()];
            let first_index = indices.windows(own.len()).position(|known| known == own).unwrap_or_else(|| {
                indices.extend_from_slice(own);
                indices.len() - own.len()
            });
            records.put_u32(first_index as u32);
            let (register, start) =
                slot.packed.location.map_or((0, 0), |at| (at.register, HAS_LOCATION | at.column << 4));
            records.extend([own.len() as u8, register, start | element.columns, element.system_value as u8]);
            let ty = numbers::register_type(element) as u8;
            records.extend([ty, element.interpolation as u8, element.stream << 4 | slot.indexed_columns, 0]);
        }
        Self { records, names, indices }
    }
}
