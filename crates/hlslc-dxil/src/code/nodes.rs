//! The operations of work graphs, and the barriers that came with them.

use hlslc_base::Stage;
use hlslc_bitcode::dx::Opcode;
use hlslc_bitcode::{BinaryOperator, TypeId, Value};
use hlslc_container::ShaderFlags;
use hlslc_interface::{self as interface, NodeKind, NodeObject, Port, Type};
use hlslc_ir::{self as ir, Op};

use super::Code;
use crate::data_types::data_members;
use crate::nodes;

pub(super) const RECORD_SPACE: u32 = 6;

/// The bits of `MEMORY_TYPE_FLAG` and of `BARRIER_SEMANTIC_FLAG` that matter here.
const SHARED_MEMORY: u64 = 2;
const NODE_MEMORY: u64 = 4 | 8;
const ALL_MEMORY: u64 = 15;
const OF_GROUP: u64 = 1 | 2;
const REORDER_SCOPE: u64 = 8;

impl<'p> Code<'_, 'p> {
    pub(super) fn node(&mut self, value: ir::Value) -> Option<Value> {
        let (instruction, operands) = (&self.function[value], self.function.operands(value));
        let void = TypeId::VOID;
        let handle = match instruction.op {
            Op::NodeHandle => {
                let (earlier, rest) = self.ports().split_at(instruction.immediate as usize);
                let is_output = rest[0].object.kind.is_output();
                let position = earlier.iter().filter(|port| port.object.kind.is_output() == is_output).count() as u32;
                self.call(
                    if is_output { Opcode::CreateNodeOutputHandle } else { Opcode::CreateNodeInputRecordHandle },
                    void,
                    position,
                )
            }
            Op::IndexNode => {
                // An element is described as its array is.
                let handle = self.call(Opcode::IndexNodeHandle, void, operands);
                return Some(self.annotate_node(handle, self.node_object(operands[0])));
            }
            Op::AllocateRecords => {
                let per_thread = self.node_object(value).kind == NodeKind::OutputRecords { per_thread: true };
                self.call(Opcode::AllocateNodeOutputRecords, void, (operands, per_thread))
            }
            Op::NodeRecord => {
                let record = self.program.record_type(self.pointee(value));
                let pointer = self.program.module.types.pointer(record, RECORD_SPACE);
                return self.run(Opcode::GetNodeRecordPtr, pointer, operands);
            }
            Op::CountOutputs => {
                return self.run(Opcode::IncrementOutputCount, void, (operands, instruction.immediate != 0));
            }
            Op::OutputComplete => return self.run(Opcode::OutputComplete, void, operands),
            Op::InputRecordCount => return self.run(Opcode::GetInputRecordCount, void, operands),
            Op::FinishSharing => return self.run(Opcode::FinishedCrossGroupSharing, void, operands),
            Op::NodeIsValid => return self.run(Opcode::NodeOutputIsValid, void, operands),
            _ => return self.run(Opcode::GetRemainingRecursionLevels, void, ()),
        };
        Some(self.annotate_node(handle, self.node_object(value)))
    }

    fn ports(&self) -> &'p [Port] {
        let node = self.interface.and_then(|index| self.program.interfaces[index].point.properties.node.as_ref());
        node.map_or(&[], |node| &node.ports)
    }

    fn node_object(&self, handle: ir::Value) -> NodeObject {
        let Type::Node(object) = self.program.ir.types[self.function[handle].ty] else {
            unreachable!("not a node's handle")
        };
        object
    }

    fn annotate_node(&mut self, handle: Value, object: NodeObject) -> Value {
        let is_coherent = self.ports().iter().any(|port| port.object == object && port.globally_coherent);
        let size = self.program.record_layout(object.record).map_or(0, |record| record.size);
        let (opcode, letter) = if object.kind.is_output() {
            (Opcode::AnnotateNodeHandle, b'n')
        } else {
            (Opcode::AnnotateNodeRecordHandle, b'e')
        };
        let (ty, fields) =
            (self.program.operation_type(letter), [self.i32(nodes::flags(object, is_coherent)), self.i32(size)]);
        let description = self.program.module.constants.aggregate(ty, &fields);
        self.call(opcode, TypeId::VOID, (handle, description))
    }

    /// A pointer to a scalar in a record, where vectors and matrices are flat arrays.
    pub(super) fn record_address(&mut self, mut access: ir::Value) -> Value {
        let (types, scalar) = (&self.program.ir.types, self.pointee(access));
        let mut indices = Vec::new();
        while let (Op::Access, &[base, index]) = (self.function[access].op, self.function.operands(access)) {
            indices.push(index);
            access = base;
        }
        let (mut path, mut ty, mut row_major) = (vec![self.get(access), self.i32(0)], self.pointee(access), false);
        while let Some(index) = indices.pop() {
            let constant = self.function.constant_bits(index).unwrap_or(0) as u32;
            path.push(match types[ty] {
                Type::Struct(id) => {
                    row_major = types[id].members[constant as usize].qualifiers.row_major;
                    self.i32(data_members(types, ty).take_while(|&(other, _)| other < constant as usize).count() as u32)
                }
                Type::Matrix { rows, columns, .. } => {
                    let column = indices.pop();
                    let (major, minor, stride) =
                        if row_major { (Some(index), column, columns) } else { (column, Some(index), rows) };
                    let [major, minor] =
                        [major, minor].map(|each| if let Some(each) = each { self.get(each) } else { self.i32(0) });
                    let stride = self.i32(stride.into());
                    let start = self.binary(BinaryOperator::Mul, TypeId::I32, major, stride);
                    self.binary(BinaryOperator::Add, TypeId::I32, start, minor)
                }
                _ => self.get(index),
            });
            ty = types.part(ty, constant);
        }
        let scalar = self.program.record_type(scalar);
        self.element_pointer(&path, scalar)
    }

    pub(super) fn scoped_barrier(&mut self, operands: &[ir::Value]) -> Option<Value> {
        let [memory, semantics] = [0, 1].map(|index| self.function.constant_bits(operands[index]).unwrap_or(0));
        // All memory means as much as the stage has.
        let memory = if memory == ALL_MEMORY { 0 } else { memory };
        if memory & SHARED_MEMORY != 0 || semantics & OF_GROUP != 0 {
            self.require_group();
        }
        if memory & NODE_MEMORY != 0 {
            self.limit_to(&[Stage::Node], "a barrier on a node's records");
        }
        if semantics & REORDER_SCOPE != 0 {
            self.require(9, "REORDER_SCOPE");
            self.needs.model = self.needs.model.max(hlslc_base::ShaderModel::new(6, 9));
            self.limit_to(&[Stage::RayGeneration], "REORDER_SCOPE");
        }
        let opcode = match self.program.ir.types[self.function[operands[0]].ty] {
            interface::Type::Resource(_) => Opcode::BarrierByMemoryHandle,
            interface::Type::Node(_) => Opcode::BarrierByNodeRecordHandle,
            _ => Opcode::BarrierByMemoryType,
        };
        if memory & NODE_MEMORY != 0 {
            self.needs.model = self.needs.model.max(opcode.first_model());
        }
        self.run(opcode, TypeId::VOID, operands)
    }

    pub(super) fn require_group(&mut self) {
        self.needs.flags |= ShaderFlags::REQUIRES_GROUP;
        self.limit_to(&[Stage::Compute, Stage::Mesh, Stage::Amplification, Stage::Node], "a barrier on a thread group");
    }

    fn limit_to(&mut self, stages: &[Stage], what: &str) {
        self.needs.stages &= stages.iter().fold(1 << Stage::Library as u16, |mask, &stage| mask | 1 << stage as u16);
        if !stages.contains(&self.stage) && self.stage != Stage::Library {
            self.fail(format!("{what} cannot be used in a {} shader", self.stage.name()));
        }
    }
}
