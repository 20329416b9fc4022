//! The properties of a work graph's node.

use hlslc_bitcode::dx::tags::{entry, port, record};
use hlslc_interface::{Node, NodeId, Port};

use super::Item;
use super::entry_point::Properties;
use crate::nodes::port_flags;
use crate::program::Program;

impl Program<'_> {
    pub(super) fn add_node_properties(&mut self, node: &Node, list: &mut Properties) {
        list.push((entry::LAUNCH, self.word(node.launch as u32 + 1)));
        list.extend(node.is_program_entry.then(|| (entry::IS_PROGRAM_ENTRY, self.truth(true))));
        list.push((entry::ID, self.node_id(&node.id)));
        list.push((entry::ROOT_ARGUMENTS_INDEX, self.word(node.root_arguments_index.unwrap_or(u32::MAX))));
        list.extend(node.shares_input_of.as_ref().map(|id| (entry::SHARES_INPUT_OF, self.node_id(id))));
        list.extend(node.dispatch_grid.map(|grid| (entry::DISPATCH_GRID, self.words(&grid))));
        list.extend(node.max_dispatch_grid.map(|grid| (entry::MAX_DISPATCH_GRID, self.words(&grid))));
        list.extend(
            (node.max_recursion_depth > 0).then(|| (entry::MAX_RECURSION_DEPTH, self.word(node.max_recursion_depth))),
        );
        for (tag, is_output) in [(entry::INPUTS, false), (entry::OUTPUTS, true)] {
            let ports = node.ports.iter().filter(|port| port.object.kind.is_output() == is_output);
            let ports: Vec<_> = ports.map(|port| self.port(port)).collect();
            list.extend((!ports.is_empty()).then(|| (tag, self.node(&ports))));
        }
    }

    fn port(&mut self, port: &Port) -> Item {
        let mut list = Properties::from_slice(&[(port::FLAGS, self.word(port_flags(port)))]);
        if let Some(record) = self.record_layout(port.object.record) {
            let mut layout = Properties::from_slice(&[(record::SIZE, self.word(record.size))]);
            layout.extend(record.grid.map(|grid| (record::GRID, self.words(&grid))));
            layout.push((record::ALIGNMENT, self.word(record.alignment)));
            list.push((port::RECORD, self.tagged(layout)));
        }
        let is_output = port.object.kind.is_output();
        list.extend((is_output || port.max_records > 0).then(|| (port::MAX_RECORDS, self.word(port.max_records))));
        if is_output {
            list.extend((port.array_size > 0).then(|| (port::ARRAY_SIZE, self.word(port.array_size))));
            list.extend(port.shares_records_with.map(|other| (port::SHARES_RECORDS_WITH, self.word(other))));
            list.extend(port.allows_sparse_nodes.then(|| (port::ALLOWS_SPARSE_NODES, self.truth(true))));
            list.push((port::ID, self.node_id(&port.id)));
        }
        self.tagged(list)
    }

    fn node_id(&mut self, id: &NodeId) -> Item {
        let items = [self.text(&id.name), self.word(id.index)];
        self.node(&items)
    }
}
