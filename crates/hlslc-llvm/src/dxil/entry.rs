//! An entry point, from its metadata. Each element of a signature becomes a member of a struct that it takes or gives.

use hlslc_base::{HashMap, IndexVec, Span, Stage};
use hlslc_bitcode::dx::tags::entry as tag;
use hlslc_bitcode::read::ValueKind;
use hlslc_container::{Part, ShaderFlags, read_root_signature};
use hlslc_dxil::opcodes::SYSTEM_VALUES;
use hlslc_dxil_tools::shader::{Element, Entry, State};
use hlslc_interface::root_signature::Declared;
use hlslc_interface::{
    ElementId, EntryPoint, InputPrimitive, InterpolationModifiers, Location, Member, Parameter, Partitioning,
    Placement, Properties, Qualifiers, Role, Scalar, Semantic, SignatureKind, Struct, SystemValue, TessellationDomain,
    Topology, TypeId, Varying, WaveSize,
};
use hlslc_ir::Module;

use super::Decoded;
use super::buffer_types::scalar_of;
use super::library::Library;

/// By the number of a geometry shader's input, with how many vertices each has. Patches come after the last.
const PRIMITIVES: [(u32, InputPrimitive, u32); 5] = [
    (1, InputPrimitive::Point, 1),
    (2, InputPrimitive::Line, 2),
    (3, InputPrimitive::Triangle, 3),
    (6, InputPrimitive::LineAdjacency, 4),
    (7, InputPrimitive::TriangleAdjacency, 6),
];
const BEFORE_PATCHES: u32 = 7;

/// Where the code finds the inputs and outputs.
#[derive(Default)]
pub(super) struct Elements {
    /// By DXIL's numbers.
    pub(super) listed: HashMap<(SignatureKind, u32), Slot>,
    /// Those that are read with operations of their own.
    pub(super) system_values: HashMap<SystemValue, Slot>,
    count: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub(super) element: ElementId,
    pub(super) scalar: Scalar,
    pub(super) columns: u32,
}

/// `used` has the system values that the code asks for, and `pointees` the types of the function's parameters.
pub(super) fn read(
    library: &Library,
    entry: &Entry,
    name: &str,
    pointees: &[TypeId],
    used: &[SystemValue],
    module: &mut Module,
) -> Decoded<(EntryPoint, Elements)> {
    let (stage, state) = (entry.stage, &entry.state);
    let properties = properties(library, entry, module)?;
    let point = EntryPoint { name: name.into(), stage, span: Span::NONE, parameters: IndexVec::new(), properties };
    let mut reader = Reader { module, point, elements: Elements::default() };
    let [inputs, outputs, others] = &entry.signatures;
    let (role, vertices) = match stage {
        Stage::Hull => (Role::InputPatch, Some(state.input_points)),
        Stage::Domain => (Role::OutputPatch, Some(state.input_points)),
        Stage::Geometry => match PRIMITIVES.iter().find(|row| row.0 == state.input_primitive) {
            Some(&(_, primitive, vertices)) => (Role::InputPrimitive(primitive), Some(vertices)),
            None => (Role::InputPatch, Some(state.input_primitive.saturating_sub(BEFORE_PATCHES))),
        },
        _ => (Role::Input, None),
    };
    // A geometry shader's primitive has one number, but its place among the elements must be kept.
    let is_apart = |each: &Element| stage == Stage::Geometry && each.system_value == SystemValue::PrimitiveId;
    for run in inputs.chunk_by(|a, b| is_apart(a) == is_apart(b)) {
        let (role, vertices) = if is_apart(&run[0]) { (Role::Input, None) } else { (role, vertices) };
        reader.group(SignatureKind::Input, run, role, vertices)?;
    }
    if vertices.is_some_and(|count| count > 0) && inputs.iter().all(is_apart) {
        reader.group(SignatureKind::Input, &[], role, vertices)?;
    }
    match stage {
        Stage::Geometry => reader.streams(state, outputs)?,
        Stage::Mesh => reader.mesh(state, outputs, others)?,
        _ => reader.group(SignatureKind::Output, outputs, Role::Output, None)?,
    }
    if stage == Stage::Domain {
        reader.group(SignatureKind::PatchOrPrimitive, others, Role::Input, None)?;
    }
    used.iter().for_each(|&value| reader.system_value(value));
    let roles: &[Role] = match stage {
        Stage::AnyHit | Stage::ClosestHit => &[Role::RayPayload, Role::HitAttributes],
        Stage::Miss | Stage::Callable => &[Role::RayPayload],
        Stage::Mesh if !pointees.is_empty() => &[Role::MeshPayload],
        _ => &[],
    };
    if roles.len() != pointees.len() {
        return Err(format!("'{name}' does not have the parameters of a {} shader", stage.name()));
    }
    roles.iter().zip(pointees).for_each(|(&role, &ty)| reader.parameter("payload", ty, role, Varying::default()));
    if stage == Stage::Hull {
        let first = reader.point.parameters.len();
        reader.group(SignatureKind::PatchOrPrimitive, others, Role::Output, None)?;
        reader.point.parameters.values_mut().skip(first).for_each(|each| each.of_patch_constant_function = true);
    }
    Ok((reader.point, reader.elements))
}

struct Reader<'a> {
    module: &'a mut Module,
    point: EntryPoint,
    elements: Elements,
}

impl Reader<'_> {
    fn streams(&mut self, state: &State, outputs: &[Element]) -> Decoded<()> {
        let topology = match state.output_primitive {
            1 => Topology::Point,
            3 => Topology::Line,
            _ => Topology::Triangle,
        };
        let mut runs: Vec<_> = outputs.chunk_by(|a, b| a.stream == b.stream).map(|run| (run[0].stream, run)).collect();
        for stream in (0..4).filter(|stream| state.streams >> stream & 1 != 0) {
            runs.extend(outputs.iter().all(|each| each.stream != stream).then_some((stream, &[][..])));
        }
        runs.into_iter().try_for_each(|(index, run)| {
            let index = u8::try_from(index).ok().filter(|&index| index < 4).ok_or("there are only four streams")?;
            self.group(SignatureKind::Output, run, Role::Stream { index, topology }, None)
        })
    }

    fn mesh(&mut self, state: &State, vertices: &[Element], primitives: &[Element]) -> Decoded<()> {
        if state.max_vertices > 0 {
            self.group(SignatureKind::Output, vertices, Role::MeshVertices, Some(state.max_vertices))?;
        }
        if !primitives.is_empty() {
            self.group(SignatureKind::PatchOrPrimitive, primitives, Role::MeshPrimitives, Some(state.max_primitives))?;
        }
        if state.max_primitives > 0 {
            let corners = self.module.types.vector(Scalar::U32, if state.output_primitive == 1 { 2 } else { 3 });
            let indices = self.module.types.array(corners, state.max_primitives);
            self.parameter("indices", indices, Role::MeshIndices, Varying::default());
        }
        Ok(())
    }

    fn group(&mut self, kind: SignatureKind, elements: &[Element], role: Role, vertices: Option<u32>) -> Decoded<()> {
        if elements.is_empty() && matches!(role, Role::Input | Role::Output) {
            return Ok(());
        }
        let members = elements.iter().map(|element| self.member(kind, element)).collect::<Decoded<_>>()?;
        let vertex = self.module.types.add_struct(Struct { name: "Signature".into(), members, gaps: Vec::new() });
        let ty = vertices.map_or(vertex, |count| self.module.types.array(vertex, count));
        self.parameter(if kind == SignatureKind::Input { "input" } else { "output" }, ty, role, Varying::default());
        Ok(())
    }

    fn member(&mut self, kind: SignatureKind, element: &Element) -> Decoded<Member> {
        use InterpolationModifiers as Modifiers;
        let scalar = scalar_of(element.component_type, self.module.target.native_16bit);
        let location = element
            .location
            .map(|(register, column)| (register.saturating_add(element.rows), column.saturating_add(element.columns)));
        let is_sound = (1..=4).contains(&element.columns)
            && element.rows > 0
            && element.indices.len() == element.rows as usize
            && location.is_none_or(|(registers, columns)| registers <= 32 && columns <= 4);
        let (scalar, norm) =
            scalar.filter(|_| is_sound).ok_or_else(|| format!("the element '{}' is not valid", element.name))?;
        let interpolation = match element.interpolation {
            0 => Modifiers::empty(),
            1 => Modifiers::NO_INTERPOLATION,
            2 => Modifiers::LINEAR,
            3 => Modifiers::CENTROID,
            4 => Modifiers::NO_PERSPECTIVE,
            5 => Modifiers::NO_PERSPECTIVE | Modifiers::CENTROID,
            6 => Modifiers::SAMPLE,
            _ => Modifiers::NO_PERSPECTIVE | Modifiers::SAMPLE,
        };
        let location =
            element.location.map(|(register, column)| Location { register: register as u8, column: column as u8 });
        let placement = Some(Box::new(Placement { indices: element.indices.clone(), location }));
        let varying =
            Varying { interpolation, placement, ..with_semantic(format!("{}{}", element.name, element.indices[0])) };
        let slot = self.next_slot(scalar, element.columns);
        self.elements.listed.insert((kind, element.id), slot);
        if element.location.is_none() && kind == SignatureKind::Input {
            self.elements.system_values.insert(element.system_value, slot);
        }
        let row = self.module.types.vector(scalar, element.columns);
        let ty = if element.rows > 1 { self.module.types.array(row, element.rows) } else { row };
        Ok(Member {
            varying,
            qualifiers: Qualifiers { norm, ..Qualifiers::default() },
            ..Member::new(element.name, ty)
        })
    }

    fn system_value(&mut self, value: SystemValue) {
        if self.elements.system_values.contains_key(&value) {
            return;
        }
        let has_lanes = SYSTEM_VALUES.iter().any(|row| row.0 == value && row.2);
        let (scalar, columns) = match (value, self.point.properties.domain) {
            (SystemValue::DomainLocation, Some(TessellationDomain::Triangle)) => (Scalar::F32, 3),
            (SystemValue::DomainLocation, _) => (Scalar::F32, 2),
            _ => (Scalar::U32, if has_lanes { 3 } else { 1 }),
        };
        let slot = self.next_slot(scalar, columns);
        self.elements.system_values.insert(value, slot);
        self.parameter(
            value.name(),
            TypeId::short_vector(scalar, columns),
            Role::Input,
            with_semantic(value.name().into()),
        );
    }

    fn next_slot(&mut self, scalar: Scalar, columns: u32) -> Slot {
        self.elements.count += 1;
        Slot { element: ElementId::new(self.elements.count - 1), scalar, columns }
    }

    fn parameter(&mut self, name: &str, ty: TypeId, role: Role, varying: Varying) {
        let (name, qualifiers, span) = (name.into(), Qualifiers::default(), Span::NONE);
        self.point.parameters.push(Parameter {
            name,
            ty,
            qualifiers,
            role,
            of_patch_constant_function: false,
            varying,
            span,
        });
    }
}

pub(super) fn with_semantic(text: String) -> Varying {
    Varying { semantic: Some(Semantic { text, span: Span::NONE }), ..Varying::default() }
}

fn properties(library: &Library, entry: &Entry, module: &mut Module) -> Decoded<Properties> {
    let (stage, state) = (entry.stage, &entry.state);
    let nonzero = |number: u32| (number != 0).then_some(number);
    let [min, max, preferred] = state.wave_size();
    let mut properties = Properties {
        root_signature: root_signature(library, entry)?.map(|compiled| (compiled, Span::NONE)),
        thread_group_size: stage.has_thread_groups().then_some(state.group_size),
        wave_size: nonzero(min).map(|min| WaveSize { min, max: nonzero(max), preferred: nonzero(preferred) }),
        early_depth_stencil: entry.flags & ShaderFlags::EARLY_DEPTH_STENCIL.bits() != 0,
        wave_ops_include_helper_lanes: entry
            .function
            .is_some_and(|id| library.attribute(id, "waveops-include-helper-lanes").is_some()),
        domain: numbered(&TessellationDomain::NAMES, state.domain),
        ..Properties::default()
    };
    match stage {
        Stage::Geometry => {
            (properties.max_vertex_count, properties.instance_count) = (Some(state.max_vertices), Some(state.instances))
        }
        Stage::Hull => {
            let topologies =
                [Topology::Point, Topology::Line, Topology::TriangleClockwise, Topology::TriangleCounterclockwise];
            properties.output_topology = topologies.get(state.output_primitive.wrapping_sub(1) as usize).copied();
            properties.partitioning = numbered(&Partitioning::NAMES, state.partitioning);
            properties.output_control_points = Some(state.output_points);
            properties.max_tess_factor = Some(state.max_tess_factor as f32);
        }
        Stage::Mesh => {
            let topologies = [Topology::Point, Topology::Line, Topology::Triangle];
            properties.output_topology = topologies.get(state.output_primitive as usize).copied();
        }
        Stage::Node => properties.node = Some(super::nodes::read(entry, &mut module.types)?),
        _ => {}
    }
    Ok(properties)
}

/// DXIL counts these from 1.
pub(super) fn numbered<T: Copy>(names: &[(&str, T)], number: u32) -> Option<T> {
    names.get(number.wrapping_sub(1) as usize).map(|each| each.1)
}

fn root_signature(library: &Library, entry: &Entry) -> Decoded<Option<Declared>> {
    let node = entry.properties.tagged(tag::ROOT_SIGNATURE, |list, at| list.node(at, "a root signature"))?;
    let Some(array) = node.and_then(|node| node.value(0)) else { return Ok(None) };
    let bytes: Vec<u8> = match &library.code.values[array].kind {
        ValueKind::Data(bytes) => bytes.iter().map(|&byte| byte as u8).collect(),
        _ => library.code.parts(array).iter().filter_map(|&byte| Some(library.code.integer(byte)? as u8)).collect(),
    };
    Ok(Some(Declared::Compiled(read_root_signature(Part { name: *b"RTS0", bytes: &bytes })?)))
}
