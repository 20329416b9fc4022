//! The properties of a work graph's node.

use hlslc_base::{HashMap, Span};
use hlslc_bitcode::dx::tags::{entry as tag, port, record};
use hlslc_dxil::nodes::flags;
use hlslc_dxil_tools::Node as Record;
use hlslc_dxil_tools::shader::Entry;
use hlslc_interface::{Launch, Member, Node, NodeId, NodeKind, NodeObject, Port, Scalar, Struct, TypeId, Types};

use super::Decoded;
use super::buffer_types::scalar_of;
use super::entry::{numbered, with_semantic};

/// A record's size and alignment, and the offset, component type and length of its `SV_DispatchGrid`.
type Layout = (u32, u32, Option<[u32; 3]>);

pub(super) fn read(entry: &Entry, types: &mut Types) -> Decoded<Node> {
    let list = entry.properties;
    let launch = numbered(&Launch::NAMES, entry.state.launch).ok_or("a node has an unknown launch")?;
    let grid = |tag| list.tagged(tag, |list, at| list.node(at, "a node's grid")?.words(0));
    let (mut ports, mut records) = (Vec::new(), HashMap::default());
    for tag in [tag::INPUTS, tag::OUTPUTS] {
        let own = list.tagged(tag, |list, at| list.node(at, "a node's list of ports"))?;
        for each in own.iter().flat_map(|own| own.nodes("a node's port")) {
            ports.push(read_port(each?, launch, &mut records, types)?);
        }
    }
    Ok(Node {
        launch,
        id: list.tagged(tag::ID, node_id)?.unwrap_or(NodeId { name: entry.name.into(), index: 0 }),
        is_program_entry: list.tagged(tag::IS_PROGRAM_ENTRY, Record::word)?.is_some_and(|truth| truth != 0),
        root_arguments_index: list.tagged(tag::ROOT_ARGUMENTS_INDEX, Record::word)?.filter(|&index| index != u32::MAX),
        shares_input_of: list.tagged(tag::SHARES_INPUT_OF, node_id)?,
        dispatch_grid: grid(tag::DISPATCH_GRID)?,
        max_dispatch_grid: grid(tag::MAX_DISPATCH_GRID)?,
        max_recursion_depth: list.tagged(tag::MAX_RECURSION_DEPTH, Record::word)?.unwrap_or(0),
        ports,
    })
}

fn node_id(list: Record, at: usize) -> Decoded<NodeId> {
    let id = list.node(at, "a node's id")?;
    Ok(NodeId { name: id.text(0)?.into(), index: id.word(1)? })
}

fn read_port(list: Record, launch: Launch, records: &mut HashMap<Layout, TypeId>, types: &mut Types) -> Decoded<Port> {
    let number = |tag| list.tagged(tag, Record::word);
    let layout = list.tagged(port::RECORD, |list, at| {
        let layout = list.node(at, "a record's layout")?;
        let grid = layout.tagged(record::GRID, |layout, at| layout.node(at, "a record's grid")?.words(0))?;
        let [size, alignment] = [record::SIZE, record::ALIGNMENT].map(|tag| layout.tagged(tag, Record::word));
        Ok((size?.unwrap_or(0), alignment?.unwrap_or(4), grid))
    })?;
    let layout = layout.unwrap_or((0, 4, None));
    let record = match records.get(&layout) {
        Some(&known) => known,
        None => *records.entry(layout).or_insert(record_type(layout, types).ok_or("a record's layout is not valid")?),
    };
    let kinds =
        [false, true].map(|truth| [NodeKind::Input { launch, writable: truth }, NodeKind::Output { is_array: truth }]);
    let objects = kinds.as_flattened().iter().flat_map(|&kind| {
        [record, TypeId::VOID]
            .map(|record| [false, true].map(|tracks_sharing| NodeObject { kind, record, tracks_sharing }))
    });
    let wanted = number(port::FLAGS)?;
    let mut choices = objects.flatten().flat_map(|object| [(object, false), (object, true)]);
    let found = choices.find(|&(object, is_coherent)| Some(flags(object, is_coherent)) == wanted);
    let (object, globally_coherent) = found.ok_or("a node's input or output is of an unknown kind")?;
    Ok(Port {
        object,
        span: Span::NONE,
        globally_coherent,
        max_records: number(port::MAX_RECORDS)?.unwrap_or(0),
        id: list.tagged(port::ID, node_id)?.unwrap_or(NodeId { name: String::new(), index: 0 }),
        shares_records_with: number(port::SHARES_RECORDS_WITH)?.filter(|&other| other != u32::MAX),
        array_size: number(port::ARRAY_SIZE)?.unwrap_or(0),
        allows_sparse_nodes: number(port::ALLOWS_SPARSE_NODES)?.is_some_and(|truth| truth != 0),
    })
}

/// A struct with this layout. The code reaches a record through a type of its own.
fn record_type((size, alignment, grid): Layout, types: &mut Types) -> Option<TypeId> {
    let unit = [Scalar::U16, Scalar::U32, Scalar::U64].into_iter().find(|unit| unit.size() == alignment)?;
    let aligner = types.array(TypeId::scalar(unit), 0);
    let (mut members, mut end) = (vec![Member::new("alignment", aligner)], 0);
    let padding =
        |bytes: u32, types: &mut Types| Member::new("data", types.array(TypeId::scalar(Scalar::U16), bytes / 2));
    if let Some([offset, component, count]) = grid {
        let scalar = scalar_of(component, true).filter(|_| (1..=3).contains(&count))?.0;
        let varying = with_semantic("SV_DispatchGrid".into());
        members
            .extend([padding(offset, types), Member { varying, ..Member::new("grid", types.vector(scalar, count)) }]);
        end = offset.checked_add(count * scalar.size())?;
    }
    members.push(padding(size.checked_sub(end)?, types));
    Some(types.add_struct(Struct { name: "Record".into(), members, gaps: Vec::new() }))
}
