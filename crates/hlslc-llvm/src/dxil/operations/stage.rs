//! What belongs to a stage: inputs, outputs, system values, barriers, streams, meshes and nodes.

use hlslc_bitcode::dx::Opcode;
use hlslc_dxil::opcodes::{BARRIER_BITS, SYSTEM_VALUES};
use hlslc_interface::{NodeKind, NodeObject, Role, Scalar, SignatureKind, Type, TypeId};
use hlslc_ir::{BarrierFlags, Op, SignatureLane, Value};

use super::{Given, Site};
use crate::dxil::entry::Slot;
use crate::{Error, Result, fail};

impl Site<'_, '_> {
    pub(super) fn stage_operation(&mut self) -> Result<Option<Given>> {
        use Opcode::*;
        use SignatureKind::{Input, Output, PatchOrPrimitive};
        Ok(Some(match self.opcode {
            LoadInput => {
                self.optional(3).and_then(|vertex| self.load(Input, vertex)).and_then(|input| self.as_result(input))?
            }
            LoadOutputControlPoint => {
                self.number(3).and_then(|vertex| self.load(Output, vertex)).and_then(|input| self.as_result(input))?
            }
            LoadPatchConstant => self.load(PatchOrPrimitive, Value::ABSENT).and_then(|input| self.as_result(input))?,
            StoreOutput | StoreVertexOutput => self.store(Output)?,
            StorePatchConstant | StorePrimitiveOutput => self.store(PatchOrPrimitive)?,
            EvalCentroid | EvalSampleIndex | EvalSnapped | AttributeAtVertex => self.evaluate()?,
            opcode if let Some(&(value, _, has_lanes)) = SYSTEM_VALUES.iter().find(|row| row.1 == opcode) => {
                let slot = self.elements()?.system_values.get(&value).copied();
                let slot = slot.ok_or_else(|| Error::new("only an entry point can read a system value"))?;
                let (row, column) = (self.u32(0), if has_lanes { self.constant(0)? } else { 0 });
                let input = self.emit_with(
                    Op::LoadInput,
                    TypeId::scalar(slot.scalar),
                    &[row, Value::ABSENT],
                    lane(slot, column)?,
                );
                self.as_result(input)?
            }
            Discard => self.number(0).map(|condition| self.statement(Op::Discard, &[condition]))?,
            IsHelperLane => Given::Value(self.emit(Op::IsHelperLane, TypeId::BOOL, &[])),
            Barrier => {
                let mode = self.constant(0)?;
                let flags: BarrierFlags =
                    BARRIER_BITS.iter().filter(|row| mode & row.1 != 0).map(|row| row.0).collect();
                self.emit_with(Op::Barrier, TypeId::VOID, &[], flags.bits());
                Given::Nothing
            }
            BarrierByMemoryType | BarrierByMemoryHandle | BarrierByNodeRecordHandle => {
                let memory = match self.opcode {
                    BarrierByMemoryType => self.constant(0).map(|flags| self.u32(flags))?,
                    BarrierByMemoryHandle => self.handle(0)?.0,
                    _ => self.node(0)?.0,
                };
                let semantics = self.constant(1).map(|flags| self.u32(flags))?;
                self.statement(Op::ScopedBarrier, &[memory, semantics])
            }
            EmitStream | CutStream | EmitThenCutStream => {
                let wanted = self.constant(0)?;
                let stream =
                    self.parameter(|role| matches!(role, Role::Stream { index, .. } if u32::from(index) == wanted))?;
                for (op, other) in [(Op::EmitVertex, CutStream), (Op::EndPrimitive, EmitStream)] {
                    if self.opcode != other {
                        self.statement(op, &[stream]);
                    }
                }
                Given::Nothing
            }
            SetMeshOutputCounts => {
                self.numbers(0).map(|counts: [_; 2]| self.statement(Op::SetMeshOutputCounts, &counts))?
            }
            EmitIndices => {
                self.parameter(|role| role == Role::MeshIndices)?;
                let operands = [self.number(0)?, self.vector(1, if self.is_undefined(3) { 2 } else { 3 })?];
                self.statement(Op::StoreIndices, &operands)
            }
            GetMeshPayload => Given::Pointer(self.parameter(|role| role == Role::MeshPayload)?),
            DispatchMesh => {
                let [x, y, z] = self.numbers(0)?;
                self.with_memory(3, |this, payload| this.statement(Op::DispatchMesh, &[x, y, z, payload]))?
            }
            _ => return self.node_operation(),
        }))
    }

    /// The element, and the immediate for its column, that the first three operands name.
    fn place(&self, kind: SignatureKind) -> Result<(Slot, u64)> {
        let (id, column) = (self.constant(0)?, self.constant(2)?);
        let &slot = self
            .elements()?
            .listed
            .get(&(kind, id))
            .ok_or_else(|| Error::new(format!("the signature has no element {id}")))?;
        Ok((slot, lane(slot, column)?))
    }

    fn load(&mut self, kind: SignatureKind, vertex: Value) -> Result<Value> {
        let ((slot, lane), row) = (self.place(kind)?, self.number(1)?);
        Ok(self.emit_with(Op::LoadInput, TypeId::scalar(slot.scalar), &[row, vertex], lane))
    }

    /// A bool is a word in a signature.
    fn as_result(&mut self, input: Value) -> Result<Given> {
        let scalar = self.result_scalar()?;
        Ok(Given::Value(self.convert(input, scalar)))
    }

    fn store(&mut self, kind: SignatureKind) -> Result<Given> {
        let ((slot, lane), row, value) = (self.place(kind)?, self.number(1)?, self.number(3)?);
        let (vertex, value) =
            (if self.count() > 4 { self.number(4)? } else { Value::ABSENT }, self.convert(value, slot.scalar));
        self.emit_with(Op::StoreOutput, TypeId::VOID, &[row, vertex, value], lane);
        Ok(Given::Nothing)
    }

    fn evaluate(&mut self) -> Result<Given> {
        let input = self.load(SignatureKind::Input, Value::ABSENT)?;
        let (op, place) = match self.opcode {
            Opcode::EvalCentroid => (Op::EvaluateCentroid, None),
            Opcode::EvalSampleIndex => (Op::EvaluateAtSample, Some(self.number(3)?)),
            Opcode::EvalSnapped => (Op::EvaluateSnapped, Some(self.vector(3, 2).map(|offset| self.signed(offset))?)),
            _ => (Op::AttributeAtVertex, Some(self.constant(3).map(|vertex| self.u32(vertex))?)),
        };
        let (ty, operands) = (self.ty(input), Vec::from_iter([input].into_iter().chain(place)));
        let evaluated = self.emit(op, ty, &operands);
        self.as_result(evaluated)
    }

    fn node_operation(&mut self) -> Result<Option<Given>> {
        use Opcode::*;
        Ok(Some(match self.opcode {
            CreateNodeInputRecordHandle | CreateNodeOutputHandle => {
                let (is_output, wanted) = (self.opcode == CreateNodeOutputHandle, self.constant(0)? as usize);
                let ports = self.point()?.properties.node.iter().flat_map(|node| &node.ports).map(|port| port.object);
                let found = (0..).zip(ports).filter(|each| each.1.kind.is_output() == is_output).nth(wanted);
                let (position, object) = found.ok_or_else(|| Error::new("the node has no such input or output"))?;
                let ty = self.types.intern(Type::Node(object));
                Given::Object(self.emit_with(Op::NodeHandle, ty, &[], position))
            }
            AnnotateNodeHandle | AnnotateNodeRecordHandle => Given::Operand(0),
            IndexNodeHandle => self.derived_node(Op::IndexNode, NodeKind::Output { is_array: false })?,
            AllocateNodeOutputRecords => {
                self.derived_node(Op::AllocateRecords, NodeKind::OutputRecords { per_thread: self.constant(2)? != 0 })?
            }
            GetNodeRecordPtr => {
                let (operands, record) = ([self.node(0)?.0, self.number(1)?], self.passed(None)?.ty);
                let pointer = self.types.pointer(record);
                Given::Pointer(self.emit(Op::NodeRecord, pointer, &operands))
            }
            IncrementOutputCount => {
                let (operands, per_thread) = ([self.node(0)?.0, self.number(1)?], self.constant(2)?);
                self.emit_with(Op::CountOutputs, TypeId::VOID, &operands, per_thread.into());
                Given::Nothing
            }
            OutputComplete => self.node(0).map(|(records, _)| self.statement(Op::OutputComplete, &[records]))?,
            GetInputRecordCount => self.of_node(Op::InputRecordCount, TypeId::U32)?,
            FinishedCrossGroupSharing => self.of_node(Op::FinishSharing, TypeId::BOOL)?,
            NodeOutputIsValid => self.of_node(Op::NodeIsValid, TypeId::BOOL)?,
            GetRemainingRecursionLevels => {
                Given::Value(self.emit(Op::RemainingRecursion, TypeId::scalar(Scalar::U32), &[]))
            }
            _ => return Ok(None),
        }))
    }

    fn node(&mut self, at: usize) -> Result<(Value, NodeObject)> {
        let handle = self.object(at)?;
        let Type::Node(object) = self.types[self.ty(handle)] else { fail!("an operand is not a node's handle") };
        Ok((handle, object))
    }

    fn derived_node(&mut self, op: Op, kind: NodeKind) -> Result<Given> {
        let ((handle, object), number) = (self.node(0)?, self.number(1)?);
        let ty = self.types.intern(Type::Node(NodeObject { kind, ..object }));
        Ok(Given::Object(self.emit(op, ty, &[handle, number])))
    }

    fn of_node(&mut self, op: Op, ty: TypeId) -> Result<Given> {
        self.node(0).map(|(handle, _)| Given::Value(self.emit(op, ty, &[handle])))
    }
}

fn lane(slot: Slot, column: u32) -> Result<u64> {
    if column >= slot.columns {
        fail!("an element of a signature has no column {column}");
    }
    Ok(SignatureLane { element: slot.element, column: column as u8 }.to_immediate())
}
