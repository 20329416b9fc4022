//! The nodes of work graphs: what their attributes say, and the methods of their inputs and outputs.

use hlslc_base::Span;
use hlslc_interface::{Launch, Node, NodeId, NodeKind, Port, Properties, Type, TypeId, Types};
use hlslc_ir::{Op, Value};
use hlslc_sema::{AttributeKind, FunctionId, Method, VariableId};

use crate::body::Body;
use crate::{Attributes, Context};

const MAX_GRID_SIDE: u32 = 0xffff;
const MAX_GRID_GROUPS: u64 = 0xff_ffff;

impl Context<'_> {
    /// Adds what only a node has.
    pub(crate) fn describe_node(
        &mut self,
        types: &mut Types,
        function: FunctionId,
        name: &str,
        properties: &mut Properties,
    ) {
        let (program, function) = (self.program, &self.program[function]);
        let attributes = function.attributes;
        let launch =
            program.attribute(attributes, AttributeKind::NodeLaunch).and_then(|each| self.one_of(each, &Launch::NAMES));
        let mut node = Node {
            launch: launch.unwrap_or(Launch::Broadcasting),
            id: self.node_id(attributes, AttributeKind::NodeId).unwrap_or(NodeId { name: name.into(), index: 0 }),
            is_program_entry: self.has_attribute(attributes, AttributeKind::NodeIsProgramEntry),
            root_arguments_index: (self.number_argument(
                attributes,
                AttributeKind::NodeLocalRootArgumentsTableIndex,
                0,
            ))
            .filter(|&index| index != u32::MAX),
            shares_input_of: self.node_id(attributes, AttributeKind::NodeShareInputOf),
            dispatch_grid: self.grid(attributes, AttributeKind::NodeDispatchGrid),
            max_dispatch_grid: self.grid(attributes, AttributeKind::NodeMaxDispatchGrid),
            max_recursion_depth: self.number_argument(attributes, AttributeKind::NodeMaxRecursionDepth, 0).unwrap_or(0),
            ports: Vec::new(),
        };
        for &parameter in &program[function.parameters] {
            let port = self.port(types, parameter, &program[function.parameters]);
            if let Some(fault) = port.as_ref().and_then(|port| port_fault(port, &node)) {
                self.diagnostics.error(program[parameter].span, fault);
            }
            if let Some(semantic) =
                program[parameter].annotations.semantic.filter(|each| lacks(node.launch, self.names.text(each.symbol)))
            {
                self.diagnostics.error(semantic.span, "a node with this launch does not have this system value");
            }
            node.ports.extend(port);
        }
        if node.launch == Launch::Thread {
            properties.thread_group_size.get_or_insert([1; 3]);
        }
        if let Some((span, fault)) = self.node_fault(&node, properties, attributes) {
            self.diagnostics.error(span.unwrap_or(function.span), fault);
        }
        properties.node = Some(node);
    }

    fn node_fault(
        &self,
        node: &Node,
        properties: &Properties,
        attributes: Attributes,
    ) -> Option<(Option<Span>, &'static str)> {
        let span = |kind| self.program.attribute(attributes, kind).map(|attribute| attribute.span);
        let grids = [AttributeKind::NodeDispatchGrid, AttributeKind::NodeMaxDispatchGrid].map(span);
        Some(match (node.launch, grids, properties.thread_group_size) {
            (_, _, None) => (None, "this node needs the attribute 'numthreads'"),
            (Launch::Broadcasting, [None, None], _) => {
                (None, "a broadcasting node needs [NodeDispatchGrid] or [NodeMaxDispatchGrid]")
            }
            (Launch::Broadcasting, [Some(_), Some(_)], _) => {
                (grids[1], "a node cannot have both a fixed and a largest grid")
            }
            (Launch::Broadcasting, ..) => return None,
            (_, [Some(span), _] | [_, Some(span)], _) => (Some(span), "only a broadcasting node has a grid"),
            (Launch::Thread, _, Some(size)) if size != [1; 3] => {
                (span(AttributeKind::NumThreads), "a thread node is one thread")
            }
            _ => return None,
        })
    }

    fn node_id(&self, attributes: Attributes, kind: AttributeKind) -> Option<NodeId> {
        let name = self.string_argument(attributes, kind)?.0.into();
        Some(NodeId { name, index: self.number_argument(attributes, kind, 1).unwrap_or(0) })
    }

    fn grid(&mut self, attributes: Attributes, kind: AttributeKind) -> Option<[u32; 3]> {
        let span = self.program.attribute(attributes, kind)?.span;
        let sides = [0, 1, 2].map(|index| self.number_argument(attributes, kind, index).unwrap_or(1));
        if sides.iter().any(|side| !(1..=MAX_GRID_SIDE).contains(side)) {
            self.diagnostics.error(span, format!("each side of a grid must be between 1 and {MAX_GRID_SIDE}"));
        } else if sides.map(u64::from).iter().product::<u64>() > MAX_GRID_GROUPS {
            self.diagnostics.error(span, format!("a grid can have at most {MAX_GRID_GROUPS} groups"));
        }
        Some(sides)
    }

    fn port(&mut self, types: &mut Types, parameter: VariableId, all: &[VariableId]) -> Option<Port> {
        let (program, variable) = (self.program, &self.program[parameter]);
        let ty = self.convert_type(types, variable.ty.ty);
        let Type::Node(object) = types[types.innermost(ty)] else { return None };
        if types.innermost(ty) != ty {
            self.diagnostics.error(variable.span, "a node's input or output cannot be an array; use NodeOutputArray");
        }
        let attributes = variable.attributes;
        let shares_records_with = self.string_argument(attributes, AttributeKind::MaxRecordsSharedWith).and_then(|(name, span)| {
            let is_output = |&&each: &&VariableId| {
                matches!(program[program[each].ty.ty], hlslc_sema::Type::Object(hlslc_sema::Object::Node { kind, .. }) if kind.is_output())
            };
            let position = all.iter().filter(is_output).position(|&each| each != parameter && self.name_of(each) == name);
            if position.is_none() || self.has_attribute(attributes, AttributeKind::MaxRecords) {
                self.diagnostics.error(span, "this must name another output, and take the place of [MaxRecords]");
            }
            Some(position? as u32)
        });
        let is_unbounded = self.has_attribute(attributes, AttributeKind::UnboundedSparseNodes);
        let array_size =
            self.number_argument(attributes, AttributeKind::NodeArraySize, 0).or(is_unbounded.then_some(u32::MAX));
        Some(Port {
            object,
            span: variable.span,
            globally_coherent: variable.ty.globally_coherent,
            max_records: self.number_argument(attributes, AttributeKind::MaxRecords, 0).unwrap_or(0),
            id: self
                .node_id(attributes, AttributeKind::NodeId)
                .unwrap_or(NodeId { name: self.name_of(parameter).into(), index: 0 }),
            shares_records_with,
            array_size: array_size.unwrap_or(0),
            allows_sparse_nodes: is_unbounded || self.has_attribute(attributes, AttributeKind::AllowSparseNodes),
        })
    }
}

fn lacks(launch: Launch, semantic: &str) -> bool {
    let is_of_grid = ["SV_DispatchThreadID", "SV_GroupID"].iter().any(|name| name.eq_ignore_ascii_case(semantic));
    launch == Launch::Thread || (launch == Launch::Coalescing && is_of_grid)
}

/// What is wrong with giving `node` this further port.
fn port_fault(port: &Port, node: &Node) -> Option<&'static str> {
    Some(match port.object.kind {
        NodeKind::Input { launch, .. } if launch != node.launch => "this kind of input does not suit the node's launch",
        NodeKind::Input { .. } if node.ports.iter().any(|earlier| !earlier.object.kind.is_output()) => {
            "a node has only one input"
        }
        NodeKind::Input { launch, writable }
            if port.object.tracks_sharing && (launch != Launch::Broadcasting || !writable) =>
        {
            "only an RWDispatchNodeInputRecord can hold a record with [NodeTrackRWInputSharing]"
        }
        NodeKind::Output { is_array: false } if port.array_size > 0 => "only an array of outputs has a size",
        NodeKind::OutputRecords { .. } => "output records cannot be a node's parameter",
        _ => return None,
    })
}

impl Body<'_, '_> {
    /// A pointer to one of the records behind `handle`, or one of an array of outputs.
    pub(crate) fn node_element(&mut self, handle: Value, index: Value, ty: TypeId) -> crate::place::Root {
        if matches!(self.types[ty], Type::Node(_)) {
            return crate::place::Root::Value(self.emit(Op::IndexNode, ty, &[handle, index]));
        }
        let pointer = self.types.pointer(ty);
        crate::place::Root::Pointer(self.emit(Op::NodeRecord, pointer, &[handle, index]))
    }

    pub(crate) fn node_method(&mut self, method: Method, ty: TypeId, operands: &[Value]) -> Value {
        let op = match method {
            Method::Count => Op::InputRecordCount,
            Method::FinishedCrossGroupSharing => Op::FinishSharing,
            Method::IsValid => Op::NodeIsValid,
            Method::OutputComplete => Op::OutputComplete,
            Method::GetThreadNodeOutputRecords | Method::GetGroupNodeOutputRecords => Op::AllocateRecords,
            _ => Op::CountOutputs,
        };
        let tracks_sharing =
            matches!(self.types[self.type_of(operands[0])], Type::Node(object) if object.tracks_sharing);
        if op == Op::FinishSharing && !tracks_sharing {
            return self.error(ty, "this needs [NodeTrackRWInputSharing] on the record's struct");
        }
        let value = self.emit_with(op, ty, operands, (method == Method::ThreadIncrementOutputCount).into());
        if ty == TypeId::VOID { Value::ABSENT } else { value }
    }
}
