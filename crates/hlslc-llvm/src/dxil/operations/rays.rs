//! Ray tracing: the operations of its stages, ray queries and hit objects.

use hlslc_bitcode::dx::Opcode;
use hlslc_dxil::opcodes;
use hlslc_interface::{Type, TypeId};
use hlslc_ir::{Hint, Op, RayProperty, Value};

use super::{Given, Site};
use crate::{Error, Result, fail};

impl Site<'_, '_> {
    pub(super) fn ray_operation(&mut self) -> Result<Option<Given>> {
        use Opcode::*;
        let hit = self.types.intern(Type::Hit);
        Ok(Some(match self.opcode {
            IgnoreHit => self.statement(Op::IgnoreHit, &[]),
            AcceptHitAndEndSearch => self.statement(Op::AcceptHit, &[]),
            TraceRay | HitObjectTraceRay => {
                let head = [&[self.handle(0)?.0][..], &self.numbers::<5>(1)?, &self.ray(6)?].concat();
                let (op, ty) = if self.opcode == TraceRay { (Op::TraceRay, TypeId::VOID) } else { (Op::TraceHit, hit) };
                self.with_record(op, ty, &head)?
            }
            CallShader => {
                self.numbers::<1>(0).and_then(|head| self.with_record(Op::CallShader, TypeId::VOID, &head))?
            }
            ReportHit => self.numbers::<2>(0).and_then(|head| self.with_record(Op::ReportHit, TypeId::BOOL, &head))?,
            AllocateRayQuery | AllocateRayQuery2 => {
                let number = self.linker.queries.iter().position(|each| Some(each.0) == self.call.instruction.result);
                Given::Value(self.u32(number.ok_or_else(|| Error::new("a ray query's flags are not constant"))? as u32))
            }
            RayQueryTraceRayInline => {
                let rest = [&[self.handle(1)?.0][..], &self.numbers::<2>(2)?, &self.ray(4)?].concat();
                self.on_query(Op::QueryTrace, TypeId::VOID, &rest, 0).map(|_| Given::Nothing)?
            }
            RayQueryProceed => Given::Value(self.on_query(Op::QueryProceed, TypeId::BOOL, &[], 0)?),
            RayQueryAbort => self.on_query(Op::QueryAbort, TypeId::VOID, &[], 0).map(|_| Given::Nothing)?,
            RayQueryCommitNonOpaqueTriangleHit | RayQueryCommitProceduralPrimitiveHit => {
                let t = if self.count() > 1 { self.number(1)? } else { Value::ABSENT };
                self.on_query(Op::QueryCommit, TypeId::VOID, &[t], 0).map(|_| Given::Nothing)?
            }
            HitObjectFromRayQuery => Given::Object(self.on_query(Op::HitFromQuery, hit, &[Value::ABSENT; 2], 0)?),
            HitObjectFromRayQueryWithAttrs => {
                let kind = self.number(1)?;
                Given::Object(self.with_memory(2, |this, attributes| {
                    this.on_query(Op::HitFromQuery, hit, &[kind, attributes], 0)
                })??)
            }
            HitObjectMakeNop => Given::Object(self.emit(Op::MakeNop, hit, &[])),
            HitObjectMakeMiss => {
                let operands = [&self.numbers::<2>(0)?[..], &self.ray(2)?].concat();
                Given::Object(self.emit(Op::MakeMiss, hit, &operands))
            }
            HitObjectInvoke => self.hit().and_then(|hit| self.with_record(Op::InvokeHit, TypeId::VOID, &[hit]))?,
            HitObjectAttributes => {
                self.hit().and_then(|hit| self.with_record(Op::HitAttributes, TypeId::VOID, &[hit]))?
            }
            MaybeReorderThread => {
                let operands = [self.hit()?, self.number(1)?, self.number(2)?];
                self.statement(Op::Reorder, &operands)
            }
            HitObjectSetShaderTableIndex | HitObjectLoadLocalRootTableConstant => {
                let operands = [self.hit()?, self.number(1)?];
                match self.opcode {
                    HitObjectSetShaderTableIndex => Given::Object(self.emit(Op::WithTableIndex, hit, &operands)),
                    _ => Given::Value(self.emit(Op::HitRootConstant, TypeId::U32, &operands)),
                }
            }
            _ => return Ok(self.ray_property()?.map(Given::Value)),
        }))
    }

    /// The origin, the least `t`, the direction and the most `t`.
    fn ray(&mut self, at: usize) -> Result<[Value; 4]> {
        Ok([self.vector(at, 3)?, self.number(at + 3)?, self.vector(at + 4, 3)?, self.number(at + 7)?])
    }

    fn hit(&mut self) -> Result<Value> {
        let hit = self.types.intern(Type::Hit);
        if self.is_undefined(0) { Ok(self.undefined(hit)) } else { self.object(0) }
    }

    /// The last operand points to a payload or to attributes.
    fn with_record(&mut self, op: Op, ty: TypeId, head: &[Value]) -> Result<Given> {
        let result =
            self.with_memory(self.count() - 1, |this, record| this.emit(op, ty, &[head, &[record]].concat()))?;
        Ok(match ty {
            TypeId::VOID => Given::Nothing,
            TypeId::BOOL => Given::Value(result),
            _ => Given::Object(result),
        })
    }

    /// The first operand is a query's number. Unless that is constant, the operation is there for every query.
    fn on_query(&mut self, op: Op, ty: TypeId, rest: &[Value], immediate: u64) -> Result<Value> {
        let (number, queries) = (self.number(0)?, self.linker.query_variables.borrow().clone());
        let emit = |this: &mut Self, query| this.emit_with(op, ty, &[&[query], rest].concat(), immediate);
        match (self.function.constant_bits(number), &queries[..]) {
            (Some(number), _) if let Some(&query) = queries.get(number as usize) => return Ok(emit(self, query)),
            (None, &[only]) => return Ok(emit(self, only)),
            (Some(_), _) | (_, []) => fail!("a ray query was never made"),
            _ => {}
        }
        let (label, count) = (self.open(Op::Switch, &[number], Hint::None), usize::from(ty != TypeId::VOID));
        for (number, &query) in (0..).zip(&queries) {
            self.begin_region(&[], &[number]);
            let result = emit(self, query);
            self.jump(Op::Exit, label, &[result][..count]);
            self.end_region();
        }
        let results = self.close(&[ty][..count]);
        Ok(self.function.lists[results].first().copied().unwrap_or(Value::ABSENT))
    }

    /// The IR asks for a whole vector or matrix, and DXIL for one of its scalars.
    fn ray_property(&mut self) -> Result<Option<Value>> {
        let opcode = Some(self.opcode);
        let find = |table: &dyn Fn(RayProperty) -> Option<Opcode>| {
            RayProperty::ALL.iter().copied().find(|&each| table(each) == opcode)
        };
        let of_query =
            |side: usize| find(&|each| Some(opcodes::of_query(each)?[side])).map(|property| (property, side));
        let (op, property, is_committed) =
            match (find(&opcodes::of_ray), find(&opcodes::of_hit), of_query(0).or(of_query(1))) {
                (Some(property), ..) => (Op::RayValue, property, false),
                (_, Some(property), _) => (Op::HitValue, property, false),
                (.., Some((property, side))) => (Op::QueryValue, property, side == 1),
                _ => return Ok(None),
            };
        let (first, scalar) = (usize::from(op != Op::RayValue), self.result_scalar()?);
        let ty = match self.count() - first {
            0 => TypeId::scalar(scalar),
            1 => TypeId::short_vector(scalar, if property == RayProperty::Barycentrics { 2 } else { 3 }),
            _ => self.types.matrix(scalar, 3, 4),
        };
        let mut value = match op {
            Op::RayValue => self.emit_with(op, ty, &[], property as u64),
            Op::HitValue => self.hit().map(|hit| self.emit_with(op, ty, &[hit], property as u64))?,
            _ => {
                let is_committed = self.bool(is_committed);
                self.on_query(op, ty, &[is_committed], property as u64)?
            }
        };
        for at in first..self.count() {
            let index = match self.constant(at) {
                Ok(part) if Some(part) < self.types.part_count(self.ty(value)) => self.u32(part),
                Ok(part) => fail!("a ray's property has no part {part}"),
                Err(_) => self.number(at)?,
            };
            value = self.index(value, index);
        }
        Ok(Some(value))
    }
}
