//! The records of a work graph's node. Each attribute is a kind and a word.

use hlslc_interface::{Node, NodeId, Port};

use super::tables::{Section, Tables};
use crate::nodes::port_flags;
use crate::program::Program;

/// Returns the node's position in its table.
pub(super) fn add_node(
    tables: &mut Tables,
    program: &mut Program,
    node: &Node,
    group_size: [u32; 3],
    shared_size: u32,
) -> u32 {
    let mut attributes = Vec::new();
    let mut add = |tables: &mut Tables, kind, word: &dyn Fn(&mut Tables) -> Option<u32>| {
        attributes.extend(word(tables).map(|word| tables.record(Section::NodeAttributes, &[kind, word])));
    };
    add(tables, 1, &|tables| Some(add_id(tables, &node.id)));
    add(tables, 2, &|tables| Some(tables.list(&group_size)));
    add(tables, 6, &|_| node.root_arguments_index);
    add(tables, 3, &|tables| Some(add_id(tables, node.shares_input_of.as_ref()?)));
    add(tables, 4, &|tables| Some(tables.list(&node.dispatch_grid?)));
    add(tables, 5, &|_| Some(node.max_recursion_depth).filter(|&depth| depth > 0));
    add(tables, 7, &|tables| Some(tables.list(&node.max_dispatch_grid?)));
    let attributes = tables.list(&attributes);
    let [inputs, outputs] = [false, true].map(|is_output| {
        let ports = node.ports.iter().filter(|port| port.object.kind.is_output() == is_output);
        let ports: Vec<_> = ports.map(|port| add_port(tables, program, port)).collect();
        tables.list(&ports)
    });
    tables.record(Section::Nodes, &[node.launch as u32 + 1, shared_size, attributes, outputs, inputs])
}

fn add_port(tables: &mut Tables, program: &mut Program, port: &Port) -> u32 {
    let (is_output, record) = (port.object.kind.is_output(), program.record_layout(port.object.record));
    let words = [
        (1, is_output.then(|| add_id(tables, &port.id))),
        (6, is_output.then_some(port.array_size)),
        (2, Some(port.max_records).filter(|&count| count > 0)),
        (3, port.shares_records_with),
        (7, (is_output && port.allows_sparse_nodes).then_some(1)),
        (4, record.as_ref().map(|record| record.size)),
        (
            5,
            record
                .as_ref()
                .and_then(|record| record.grid)
                .map(|[offset, component, count]| offset | count << 16 | component << 18),
        ),
        (8, record.map(|record| record.alignment)),
    ];
    let attributes =
        words.into_iter().filter_map(|(kind, word)| Some(tables.record(Section::PortAttributes, &[kind, word?])));
    let attributes: Vec<_> = attributes.collect();
    let attributes = tables.list(&attributes);
    tables.record(Section::Ports, &[port_flags(port), attributes])
}

fn add_id(tables: &mut Tables, id: &NodeId) -> u32 {
    let name = tables.string(&id.name);
    tables.record(Section::NodeIds, &[name, id.index])
}
