//! The nodes of a work graph, and the records that pass between them.

use hlslc_base::Span;

use crate::TypeId;

#[derive(Clone, Debug)]
pub struct Node {
    pub launch: Launch,
    pub id: NodeId,
    pub is_program_entry: bool,
    pub root_arguments_index: Option<u32>,
    pub shares_input_of: Option<NodeId>,
    pub dispatch_grid: Option<[u32; 3]>,
    pub max_dispatch_grid: Option<[u32; 3]>,
    /// 0 if the node does not send records to itself.
    pub max_recursion_depth: u32,
    /// Its input and its outputs, in the order of the parameters.
    pub ports: Vec<Port>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Launch {
    Broadcasting,
    Coalescing,
    Thread,
}

impl Launch {
    pub const NAMES: [(&str, Self); 3] =
        [("broadcasting", Self::Broadcasting), ("coalescing", Self::Coalescing), ("thread", Self::Thread)];
}

#[derive(Clone, Debug)]
pub struct NodeId {
    pub name: String,
    pub index: u32,
}

#[derive(Clone, Debug)]
pub struct Port {
    pub object: NodeObject,
    pub span: Span,
    pub globally_coherent: bool,
    /// 0 if it is not given.
    pub max_records: u32,
    /// The rest is for outputs. This is the node that one sends to.
    pub id: NodeId,
    /// The position, among the outputs, of the one whose budget this shares.
    pub shares_records_with: Option<u32>,
    /// 0 if it is no array, and `u32::MAX` if it has no bound.
    pub array_size: u32,
    pub allows_sparse_nodes: bool,
}

/// The type of a handle to an input, an output, or the records of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeObject {
    pub kind: NodeKind,
    /// Void if the records are only counted.
    pub record: TypeId,
    /// The record's struct has `[NodeTrackRWInputSharing]`.
    pub tracks_sharing: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NodeKind {
    /// For a node with this launch.
    Input {
        launch: Launch,
        writable: bool,
    },
    Output {
        is_array: bool,
    },
    OutputRecords {
        per_thread: bool,
    },
}

impl NodeKind {
    pub fn is_output(self) -> bool {
        matches!(self, Self::Output { .. })
    }
}
