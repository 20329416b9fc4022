//! Ray tracing and ray queries.

use hlslc_interface::{Scalar, Type, TypeId};
use hlslc_ir::{Op, RayProperty, Value};
use hlslc_sema::{ExprId, ExprKind, Intrinsic, Method};

use super::Arguments;
use crate::body::{Body, Values};

fn ray_property(intrinsic: Intrinsic) -> Option<RayProperty> {
    use {Intrinsic as I, RayProperty as P};
    Some(match intrinsic {
        I::DispatchRaysIndex => P::DispatchIndex,
        I::DispatchRaysDimensions => P::DispatchDimensions,
        I::RayFlags => P::Flags,
        I::WorldRayOrigin => P::WorldOrigin,
        I::WorldRayDirection => P::WorldDirection,
        I::RayTMin => P::TMin,
        I::RayTCurrent => P::T,
        I::HitKind => P::HitKind,
        I::ObjectRayOrigin => P::ObjectOrigin,
        I::ObjectRayDirection => P::ObjectDirection,
        I::InstanceIndex => P::InstanceIndex,
        I::InstanceID => P::InstanceId,
        I::GeometryIndex => P::GeometryIndex,
        I::PrimitiveIndex => P::PrimitiveIndex,
        I::ObjectToWorld | I::ObjectToWorld3x4 | I::ObjectToWorld4x3 => P::ObjectToWorld,
        I::WorldToObject | I::WorldToObject3x4 | I::WorldToObject4x3 => P::WorldToObject,
        _ => return None,
    })
}

fn query_property(method: Method) -> Option<RayProperty> {
    use {Method as M, RayProperty as P};
    Some(match method {
        M::RayFlags => P::Flags,
        M::WorldRayOrigin => P::WorldOrigin,
        M::WorldRayDirection => P::WorldDirection,
        M::RayTMin => P::TMin,
        M::CandidateType | M::CommittedStatus => P::Status,
        M::CandidateProceduralPrimitiveNonOpaque => P::ProceduralNonOpaque,
        M::CandidateTriangleRayT | M::CommittedRayT => P::T,
        M::CandidateObjectRayOrigin | M::CommittedObjectRayOrigin => P::ObjectOrigin,
        M::CandidateObjectRayDirection | M::CommittedObjectRayDirection => P::ObjectDirection,
        M::CandidateInstanceIndex | M::CommittedInstanceIndex => P::InstanceIndex,
        M::CandidateInstanceID | M::CommittedInstanceID => P::InstanceId,
        M::CandidateGeometryIndex | M::CommittedGeometryIndex => P::GeometryIndex,
        M::CandidatePrimitiveIndex | M::CommittedPrimitiveIndex => P::PrimitiveIndex,
        M::CandidateObjectToWorld3x4 | M::CommittedObjectToWorld3x4 => P::ObjectToWorld,
        M::CandidateObjectToWorld4x3 | M::CommittedObjectToWorld4x3 => P::ObjectToWorld,
        M::CandidateWorldToObject3x4 | M::CommittedWorldToObject3x4 => P::WorldToObject,
        M::CandidateWorldToObject4x3 | M::CommittedWorldToObject4x3 => P::WorldToObject,
        M::CandidateInstanceContributionToHitGroupIndex => P::InstanceContribution,
        M::CommittedInstanceContributionToHitGroupIndex => P::InstanceContribution,
        M::CandidateTriangleBarycentrics | M::CommittedTriangleBarycentrics => P::Barycentrics,
        M::CandidateTriangleFrontFace | M::CommittedTriangleFrontFace => P::FrontFace,
        _ => return None,
    })
}

impl Body<'_, '_> {
    pub(super) fn ray_intrinsic(&mut self, intrinsic: Intrinsic, ty: TypeId, arguments: &[ExprId]) -> Option<Value> {
        let op = match intrinsic {
            Intrinsic::TraceRay => Op::TraceRay,
            Intrinsic::CallShader => Op::CallShader,
            Intrinsic::ReportHit => Op::ReportHit,
            Intrinsic::IgnoreHit | Intrinsic::AcceptHitAndEndSearch => {
                self.void(if intrinsic == Intrinsic::IgnoreHit { Op::IgnoreHit } else { Op::AcceptHit }, &[]);
                return Some(self.void(Op::Unreachable, &[]));
            }
            _ => return Some(self.ray_value(Op::RayValue, ty, &[], ray_property(intrinsic)?)),
        };
        let (&record, leading) = arguments.split_last()?;
        let mut operands: Values = leading.iter().map(|&argument| self.value(argument)).collect();
        if op == Op::TraceRay {
            self.spread_ray(&mut operands);
        }
        // The other shader gets a variable of its own, wherever the record lives.
        let (output, value) = match self.program[record].kind {
            ExprKind::Output { place, .. } => {
                let output = self.output(place);
                let value = self.read(&output.place);
                (Some(output), value)
            }
            _ => (None, self.value(record)),
        };
        let copy = self.temporary(value);
        operands.push(copy);
        let result = self.emit(op, ty, &operands);
        if let Some(output) = output {
            let value = self.load(copy);
            self.copy_out(&output, value);
        }
        Some(if ty == TypeId::VOID { Value::ABSENT } else { result })
    }

    pub(super) fn query_method(&mut self, method: Method, ty: TypeId, query: Value, arguments: &Arguments) -> Value {
        match method {
            Method::TraceRayInline => {
                let mut operands = arguments.inputs.clone();
                operands.insert(0, query);
                self.spread_ray(&mut operands);
                self.void(Op::QueryTrace, &operands)
            }
            Method::Proceed => self.emit(Op::QueryProceed, ty, &[query]),
            Method::Abort => self.void(Op::QueryAbort, &[query]),
            Method::CommitNonOpaqueTriangleHit | Method::CommitProceduralPrimitiveHit => {
                self.void(Op::QueryCommit, &[query, arguments.input(0)])
            }
            _ => {
                let property = query_property(method).expect("every other method of a query reads a property");
                let committed = self.bool(method.name().starts_with("Committed"));
                self.ray_value(Op::QueryValue, ty, &[query, committed], property)
            }
        }
    }

    /// Replaces the `RayDesc` at the end of `operands` with its members.
    fn spread_ray(&mut self, operands: &mut Values) {
        let ray = operands.pop().expect("the ray is an argument");
        operands.extend((0..4).map(|member| self.extract(ray, member)));
    }

    fn ray_value(&mut self, op: Op, ty: TypeId, operands: &[Value], property: RayProperty) -> Value {
        if !matches!(self.types[ty], Type::Matrix { rows: 4, .. }) {
            return self.emit_with(op, ty, operands, property as u64);
        }
        let transform = self.types.matrix(Scalar::F32, 3, 4);
        let transform = self.emit_with(op, transform, operands, property as u64);
        self.transpose(ty, transform)
    }
}
