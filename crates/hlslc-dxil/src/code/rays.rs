//! Ray tracing: the operations of its stages, and ray queries.

use hlslc_bitcode::dx::{Class, Opcode};
use hlslc_bitcode::{Operation, TypeId, Value};
use hlslc_container::ShaderFlags;
use hlslc_interface::Type;
use hlslc_ir::{self as ir, Op, RayProperty};

use super::Code;
use super::calls::Lanes;
use crate::opcodes;

impl Code<'_, '_> {
    pub(super) fn ray(&mut self, value: ir::Value) -> Option<Value> {
        let (instruction, operands) = (&self.function[value], self.function.operands(value));
        let ray = |first: usize| {
            (Lanes(operands[first]), operands[first + 1], Lanes(operands[first + 2]), operands[first + 3])
        };
        match instruction.op {
            Op::IgnoreHit => self.run(Opcode::IgnoreHit, TypeId::VOID, ()),
            Op::AcceptHit => self.run(Opcode::AcceptHitAndEndSearch, TypeId::VOID, ()),
            Op::RayValue | Op::QueryValue => self.ray_property(value),
            Op::TraceRay | Op::CallShader | Op::ReportHit => {
                let (&payload, others) = operands.split_last()?;
                let payload = self.pointer(payload);
                let ty = self.value_type(payload);
                match instruction.op {
                    Op::TraceRay => self.run(Opcode::TraceRay, ty, (&others[..6], ray(6), payload)),
                    Op::CallShader => self.run(Opcode::CallShader, ty, (others, payload)),
                    _ => self.run(Opcode::ReportHit, ty, (others, payload)),
                }
            }
            op => {
                let query = self.query(operands[0]);
                match (op, operands.get(1).and_then(|t| t.present())) {
                    (Op::QueryTrace, _) => {
                        self.run(Opcode::RayQueryTraceRayInline, TypeId::VOID, (query, &operands[1..4], ray(4)))
                    }
                    (Op::QueryProceed, _) => self.run(Opcode::RayQueryProceed, TypeId::I1, query),
                    (Op::QueryAbort, _) => self.run(Opcode::RayQueryAbort, TypeId::VOID, query),
                    (_, Some(t)) => self.run(Opcode::RayQueryCommitProceduralPrimitiveHit, TypeId::VOID, (query, t)),
                    (_, None) => self.run(Opcode::RayQueryCommitNonOpaqueTriangleHit, TypeId::VOID, query),
                }
            }
        }
    }

    fn ray_property(&mut self, value: ir::Value) -> Option<Value> {
        let (instruction, operands) = (&self.function[value], self.function.operands(value));
        let (property, leaf) = RayProperty::with_leaf(instruction.immediate);
        let (opcode, query) = match *operands {
            [query, is_committed] => {
                (opcodes::of_query(property)?[usize::from(!self.is_zero(is_committed))], Some(self.query(query)))
            }
            _ => (opcodes::of_ray(property)?, None),
        };
        if opcode == Opcode::GeometryIndex {
            self.needs.flags |= ShaderFlags::RAY_TRACING_TIER_1_1;
        }
        let (class, ty) = (opcode.class(), self.type_of(value));
        let (row, column) = match class {
            Class::ObjectToWorld | Class::WorldToObject | Class::RayQueryStateMatrix => {
                (Some(leaf / 4), Some(leaf as u8 % 4))
            }
            _ => (None, class.signature().ends_with('8').then_some(leaf as u8)),
        };
        self.run(opcode, ty, (query, row, column))
    }

    /// The number that names the query behind `pointer`.
    pub(super) fn query(&mut self, pointer: ir::Value) -> Value {
        let value = self.pointer(pointer);
        if self.value_type(value) == TypeId::I32 {
            return value;
        }
        if self.function[self.function.root_of(pointer)].op != Op::Variable {
            self.fail("a ray query must be a local variable".into());
        }
        self.body.value(Operation::Load { alignment: 4, volatile: false }, TypeId::I32, &[value])
    }

    /// Starts the queries that `variable` holds, if it holds any. A single one is its own number.
    pub(super) fn allocate_queries(&mut self, variable: ir::Value) -> Option<Value> {
        let (types, ty) = (&self.program.ir.types, self.pointee(variable));
        let Type::RayQuery { flags, allows_micromaps } = types[types.innermost(ty)] else { return None };
        self.needs.flags |= ShaderFlags::RAY_TRACING_TIER_1_1;
        let (opcode, flags) = (
            if allows_micromaps { Opcode::AllocateRayQuery2 } else { Opcode::AllocateRayQuery },
            (flags, allows_micromaps.then_some(1u32)),
        );
        let Some(count) = types.part_count(ty) else { return self.run(opcode, TypeId::VOID, flags) };
        let array = self.get(variable);
        for index in 0..count {
            let (query, path) = (self.call(opcode, TypeId::VOID, flags), [array, self.i32(0), self.i32(index)]);
            let place = self.element_pointer(&path, TypeId::I32);
            self.body.statement(Operation::Store { alignment: 4, volatile: false }, &[place, query]);
        }
        None
    }
}
