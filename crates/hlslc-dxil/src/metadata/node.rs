//! The properties of a work graph's node.

use hlslc_interface::{Node, NodeId, Port};

use super::Item;
use super::entry_point::Properties;
use crate::nodes::port_flags;
use crate::program::Program;

const LAUNCH: u32 = 13;
const IS_PROGRAM_ENTRY: u32 = 14;
const ID: u32 = 15;
const ROOT_ARGUMENTS_INDEX: u32 = 16;
const SHARES_INPUT_OF: u32 = 17;
const DISPATCH_GRID: u32 = 18;
const MAX_RECURSION_DEPTH: u32 = 19;
const INPUTS: u32 = 20;
const OUTPUTS: u32 = 21;
const MAX_DISPATCH_GRID: u32 = 22;

const PORT_ID: u32 = 0;
const PORT_FLAGS: u32 = 1;
const PORT_RECORD: u32 = 2;
const PORT_MAX_RECORDS: u32 = 3;
const PORT_SHARES_RECORDS_WITH: u32 = 4;
const PORT_ARRAY_SIZE: u32 = 5;
const PORT_ALLOWS_SPARSE_NODES: u32 = 6;

const RECORD_SIZE: u32 = 0;
const RECORD_GRID: u32 = 1;
const RECORD_ALIGNMENT: u32 = 2;

impl Program<'_> {
    pub(super) fn add_node_properties(&mut self, node: &Node, list: &mut Properties) {
        list.push((LAUNCH, self.word(node.launch as u32 + 1)));
        list.extend(node.is_program_entry.then(|| (IS_PROGRAM_ENTRY, self.truth(true))));
        list.push((ID, self.node_id(&node.id)));
        list.push((ROOT_ARGUMENTS_INDEX, self.word(node.root_arguments_index.unwrap_or(u32::MAX))));
        list.extend(node.shares_input_of.as_ref().map(|id| (SHARES_INPUT_OF, self.node_id(id))));
        list.extend(node.dispatch_grid.map(|grid| (DISPATCH_GRID, self.words(&grid))));
        list.extend(node.max_dispatch_grid.map(|grid| (MAX_DISPATCH_GRID, self.words(&grid))));
        list.extend((node.max_recursion_depth > 0).then(|| (MAX_RECURSION_DEPTH, self.word(node.max_recursion_depth))));
        for (tag, is_output) in [(INPUTS, false), (OUTPUTS, true)] {
            let ports = node.ports.iter().filter(|port| port.object.kind.is_output() == is_output);
            let ports: Vec<_> = ports.map(|port| self.port(port)).collect();
            list.extend((!ports.is_empty()).then(|| (tag, self.node(&ports))));
        }
    }

    fn port(&mut self, port: &Port) -> Item {
        let mut list = Properties::from_slice(&[(PORT_FLAGS, self.word(port_flags(port)))]);
        if let Some(record) = self.record_layout(port.object.record) {
            let mut layout = Properties::from_slice(&[(RECORD_SIZE, self.word(record.size))]);
            layout.extend(record.grid.map(|grid| (RECORD_GRID, self.words(&grid))));
            layout.push((RECORD_ALIGNMENT, self.word(record.alignment)));
            list.push((PORT_RECORD, self.tagged(layout)));
        }
        let is_output = port.object.kind.is_output();
        list.extend((is_output || port.max_records > 0).then(|| (PORT_MAX_RECORDS, self.word(port.max_records))));
        if is_output {
            list.extend((port.array_size > 0).then(|| (PORT_ARRAY_SIZE, self.word(port.array_size))));
            list.extend(port.shares_records_with.map(|other| (PORT_SHARES_RECORDS_WITH, self.word(other))));
            list.extend(port.allows_sparse_nodes.then(|| (PORT_ALLOWS_SPARSE_NODES, self.truth(true))));
            list.push((PORT_ID, self.node_id(&port.id)));
        }
        self.tagged(list)
    }

    fn node_id(&mut self, id: &NodeId) -> Item {
        let items = [self.text(&id.name), self.word(id.index)];
        self.node(&items)
    }
}
