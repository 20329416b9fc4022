//! What belongs to a stage: inputs, outputs, system values, derivatives, barriers, streams and meshes.

use hlslc_base::Stage;
use hlslc_bitcode::dx::Opcode;
use hlslc_bitcode::{Predicate, TypeId, Value};
use hlslc_container::ShaderFlags;
use hlslc_interface::{
    Element, Interpolation, Interpretation, Role, Scalar, SignaturePoint, SystemValue, TessellationDomain,
};
use hlslc_ir::{self as ir, BarrierFlags, DerivativePrecision, Number, Op, SignatureLane};

use super::Code;
use super::calls::{Lanes, Padded};
use crate::numbers::stored_type;
use crate::opcodes::{BARRIER_BITS, SYSTEM_VALUES};

/// An element's id, a row and a column.
type Address = (u32, Value, u8);

impl Code<'_, '_> {
    pub(super) fn stage_operation(&mut self, value: ir::Value) -> Option<Value> {
        let (instruction, operands) = (&self.function[value], self.function.operands(value));
        if self.stage == Stage::Mesh
            && matches!(instruction.op, Op::StoreOutput | Op::StoreIndices)
            && !self.flow.has_mesh_counts
        {
            self.early_mesh_output.get_or_insert((self.body.block_count, self.span));
        }
        match instruction.op {
            Op::LoadInput => (self.survey.used_lanes[value] != 0).then(|| self.load_input(value)),
            Op::StoreOutput => self.store_output(value),
            Op::EvaluateCentroid | Op::EvaluateAtSample | Op::EvaluateSnapped | Op::AttributeAtVertex => {
                Some(self.evaluate(instruction.op, operands))
            }
            Op::DerivativeX | Op::DerivativeY => {
                self.note_derivatives();
                let opcode = match (instruction.op, DerivativePrecision::from_immediate(instruction.immediate)) {
                    (Op::DerivativeX, DerivativePrecision::Fine) => Opcode::DerivFineX,
                    (Op::DerivativeX, _) => Opcode::DerivCoarseX,
                    (_, DerivativePrecision::Fine) => Opcode::DerivFineY,
                    _ => Opcode::DerivCoarseY,
                };
                let (ty, operand) = (self.type_of(value), self.derivative_operand(operands[0]));
                self.run(opcode, ty, operand)
            }
            Op::Discard => self.run(Opcode::Discard, TypeId::VOID, operands),
            Op::IsHelperLane => Some(self.is_helper_lane()),
            Op::Barrier => self.barrier(BarrierFlags::from_bits_truncate(instruction.immediate)),
            Op::EmitVertex | Op::EndPrimitive => {
                let point = self.program.interfaces[self.interface?].point;
                let Role::Stream { index, .. } = point.parameters[self.function[operands[0]].id()].role else {
                    return None;
                };
                self.run(
                    if instruction.op == Op::EmitVertex { Opcode::EmitStream } else { Opcode::CutStream },
                    TypeId::VOID,
                    index,
                )
            }
            Op::SetMeshOutputCounts => {
                self.flow.has_mesh_counts = true;
                self.early_mesh_output.take_if(|&mut (block, _)| block == self.body.block_count);
                self.run(Opcode::SetMeshOutputCounts, TypeId::VOID, operands)
            }
            Op::StoreIndices => {
                self.run(Opcode::EmitIndices, TypeId::VOID, (operands[0], Padded(operands[1], 3, TypeId::I32)))
            }
            Op::DispatchMesh => {
                self.program.interfaces[self.interface?].dispatched_payload = Some(self.pointee(operands[3]));
                let payload = self.pointer(operands[3]);
                self.run(Opcode::DispatchMesh, self.value_type(payload), (&operands[..3], payload))
            }
            op => {
                self.fail(format!("DXIL has no form of the operation '{}'", op.name()));
                None
            }
        }
    }

    /// The validator refuses the derivative of a constant infinity. It is NaN, and so is that of NaN.
    fn derivative_operand(&mut self, operand: ir::Value) -> Value {
        let types = &self.program.ir.types;
        let (Some(bits), Some(scalar)) =
            (self.function.constant_bits(operand), types.scalar_of(self.function[operand].ty))
        else {
            return self.get(operand);
        };
        let number = Number::new(scalar, bits).to_f64();
        let number = if scalar == Scalar::MinF16 { half::f16::from_f64(number).to_f64() } else { number };
        if number.is_infinite() {
            self.program.constant(scalar, Number::from_f64(scalar, f64::NAN).bits)
        } else {
            self.get(operand)
        }
    }

    fn load_input(&mut self, value: ir::Value) -> Value {
        let &Element { point, scalar, system_value, interpretation, .. } = self.element(value);
        if let Interpretation::NotInSignature | Interpretation::Shadow = interpretation {
            return self.system_value(
                system_value,
                SignatureLane::from_immediate(self.function[value].immediate).column,
                scalar,
            );
        }
        let (address, vertex) =
            (self.signature_address(value), Padded(self.function.operands(value)[1], 1, TypeId::I32));
        let loaded = match point {
            SignaturePoint::DomainIn => self.call(Opcode::LoadPatchConstant, stored_type(scalar), address),
            SignaturePoint::HullPointOut => {
                self.call(Opcode::LoadOutputControlPoint, stored_type(scalar), (address, vertex))
            }
            _ => {
                if !point.is_input() {
                    self.fail("an output cannot be read here".into());
                }
                self.call(Opcode::LoadInput, stored_type(scalar), (address, vertex))
            }
        };
        self.loaded(loaded, scalar)
    }

    fn store_output(&mut self, value: ir::Value) -> Option<Value> {
        let &[_, vertex, stored] = self.function.operands(value) else { unreachable!("a store has three operands") };
        let &Element { point, scalar, system_value, .. } = self.element(value);
        let ty = stored_type(scalar);
        let stored = match (self.function[stored].op, system_value) {
            // The validator wants every lane of a system value written, if only with `undef`.
            (Op::Undefined, SystemValue::Arbitrary) => return None,
            (Op::Undefined, _) => self.undef(ty),
            _ => self.stored(stored),
        };
        let opcode = match point {
            SignaturePoint::PatchOut => Opcode::StorePatchConstant,
            SignaturePoint::MeshVertexOut => Opcode::StoreVertexOutput,
            SignaturePoint::MeshPrimitiveOut => Opcode::StorePrimitiveOutput,
            _ => Opcode::StoreOutput,
        };
        let address = self.signature_address(value);
        self.run(opcode, ty, (address, stored, vertex.present()))
    }

    fn evaluate(&mut self, op: Op, operands: &[ir::Value]) -> Value {
        let (input, ty) = (operands[0], self.type_of(operands[0]));
        if self.function[input].op != Op::LoadInput
            || self.element(input).interpretation == Interpretation::NotInSignature
        {
            self.fail("only an input of the shader can be evaluated at another place".into());
            return self.undef(ty);
        }
        let &Element { system_value, interpolation, .. } = self.element(input);
        if op != Op::AttributeAtVertex
            && (system_value == SystemValue::Position || interpolation == Interpolation::Constant)
        {
            self.fail("only an interpolated input other than the position can be evaluated at another place".into());
        }
        let (address, scalar) = (self.signature_address(input), self.scalar_of(input));
        let result = match op {
            Op::EvaluateCentroid => self.call(Opcode::EvalCentroid, ty, address),
            Op::EvaluateAtSample => self.call(Opcode::EvalSampleIndex, ty, (address, operands[1])),
            Op::EvaluateSnapped => self.call(Opcode::EvalSnapped, ty, (address, Lanes(operands[1]))),
            _ => {
                self.needs.flags |= ShaderFlags::BARYCENTRICS;
                let vertex =
                    self.function.constant_bits(operands[1]).filter(|&vertex| vertex < 3).unwrap_or_else(|| {
                        self.fail("the vertex of an attribute must be the constant 0, 1 or 2".into());
                        0
                    });
                self.call(Opcode::AttributeAtVertex, stored_type(scalar), (address, vertex as u8))
            }
        };
        self.loaded(result, scalar)
    }

    fn element(&self, access: ir::Value) -> &Element {
        let interface = &self.program.interfaces[self.interface.expect("only an entry point has a signature")];
        &interface.signature.elements[SignatureLane::from_immediate(self.function[access].immediate).element]
    }

    /// Also notes that the lane is used.
    fn signature_address(&mut self, access: ir::Value) -> Address {
        let SignatureLane { element, column } = SignatureLane::from_immediate(self.function[access].immediate);
        let (kind, row) = (self.element(access).point.kind(), self.function.operands(access)[0]);
        let interface = &mut self.program.interfaces[self.interface.expect("only an entry point has a signature")];
        let constant_row = self.function.constant_bits(row).map(|row| row as usize);
        let place = interface.place_of(element, constant_row).expect("the element is listed");
        let slot = &mut interface.slots[kind as usize][place.slot];
        slot.used_columns |= 1 << column;
        slot.indexed_columns |= u8::from(place.row.is_none()) << column;
        let row = match place.row {
            Some(row) => self.i32(row as u32),
            None => self.get(row),
        };
        (place.slot as u32, row, column)
    }

    fn system_value(&mut self, value: SystemValue, lane: u8, scalar: Scalar) -> Value {
        // A pixel's primitive was not culled.
        let Some(&(_, opcode, has_lanes)) = SYSTEM_VALUES.iter().find(|row| row.0 == value) else {
            return self.program.constant(scalar, 0);
        };
        match value {
            SystemValue::DomainLocation => {
                let domain = self.interface.and_then(|index| self.program.interfaces[index].point.properties.domain);
                if lane == 2 && domain != Some(TessellationDomain::Triangle) {
                    self.fail("only a triangle's domain location has a third lane".into());
                }
                let location = self.call(opcode, TypeId::FLOAT, lane);
                return self.convert(location, Scalar::F32, scalar);
            }
            SystemValue::InnerCoverage => self.needs.flags |= ShaderFlags::INNER_COVERAGE,
            SystemValue::ViewId => self.needs.flags |= ShaderFlags::VIEW_ID,
            SystemValue::StartVertexLocation | SystemValue::StartInstanceLocation => {
                self.needs.flags |= ShaderFlags::EXTENDED_COMMAND_INFO;
            }
            _ => {}
        }
        let word = self.call(opcode, TypeId::I32, has_lanes.then_some(u32::from(lane)));
        self.convert(word, Scalar::U32, scalar)
    }

    fn is_helper_lane(&mut self) -> Value {
        if self.program.model().at_least(6, 6) || self.stage == Stage::Library {
            return self.call(Opcode::IsHelperLane, TypeId::I1, ());
        }
        if self.stage != Stage::Pixel {
            return self.program.module.constants.i1(false);
        }
        let (coverage, none) = (self.call(Opcode::Coverage, TypeId::I32, ()), self.i32(0));
        self.compare(Predicate::Equal, TypeId::I32, coverage, none)
    }

    fn barrier(&mut self, mut flags: BarrierFlags) -> Option<Value> {
        if flags.contains(BarrierFlags::DEVICE_MEMORY) {
            flags -= BarrierFlags::DEVICE_MEMORY_IN_GROUP;
        }
        if flags != BarrierFlags::DEVICE_MEMORY {
            self.require_group();
        }
        let mode: u32 = BARRIER_BITS.iter().filter(|&&(flag, _)| flags.contains(flag)).map(|&(_, bit)| bit).sum();
        self.run(Opcode::Barrier, TypeId::VOID, mode)
    }
}
