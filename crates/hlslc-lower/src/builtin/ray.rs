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

/// Of a query or a hit.
fn property_of(method: Method) -> Option<RayProperty> {
    use {Method as M, RayProperty as P};
    Some(match method {
        M::IsMiss => P::IsMiss,
        M::IsHit => P::IsHit,
        M::IsNop => P::IsNop,
        M::GetHitKind => P::HitKind,
        M::GetShaderTableIndex => P::ShaderTableIndex,
        M::GetObjectToWorld3x4 | M::GetObjectToWorld4x3 => P::ObjectToWorld,
        M::GetWorldToObject3x4 | M::GetWorldToObject4x3 => P::WorldToObject,
        M::RayFlags | M::GetRayFlags => P::Flags,
        M::WorldRayOrigin | M::GetWorldRayOrigin => P::WorldOrigin,
        M::WorldRayDirection | M::GetWorldRayDirection => P::WorldDirection,
        M::RayTMin | M::GetRayTMin => P::TMin,
        M::CandidateType | M::CommittedStatus => P::Status,
        M::CandidateProceduralPrimitiveNonOpaque => P::ProceduralNonOpaque,
        M::CandidateTriangleRayT | M::CommittedRayT | M::GetRayTCurrent => P::T,
        M::CandidateObjectRayOrigin | M::CommittedObjectRayOrigin | M::GetObjectRayOrigin => P::ObjectOrigin,
        M::CandidateObjectRayDirection | M::CommittedObjectRayDirection | M::GetObjectRayDirection => {
            P::ObjectDirection
        }
        M::CandidateInstanceIndex | M::CommittedInstanceIndex | M::GetInstanceIndex => P::InstanceIndex,
        M::CandidateInstanceID | M::CommittedInstanceID | M::GetInstanceID => P::InstanceId,
        M::CandidateGeometryIndex | M::CommittedGeometryIndex | M::GetGeometryIndex => P::GeometryIndex,
        M::CandidatePrimitiveIndex | M::CommittedPrimitiveIndex | M::GetPrimitiveIndex => P::PrimitiveIndex,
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
            Intrinsic::TraceHit => Op::TraceHit,
            Intrinsic::Invoke => Op::InvokeHit,
            Intrinsic::FromRayQuery if arguments.len() > 1 => Op::HitFromQuery,
            Intrinsic::FromRayQuery => {
                let query = self.pointer_to(arguments[0]);
                return Some(self.emit(Op::HitFromQuery, ty, &[query, Value::ABSENT, Value::ABSENT]));
            }
            Intrinsic::MakeMiss => {
                let mut operands = self.arguments(arguments).inputs;
                self.spread_ray(&mut operands);
                return Some(self.emit(Op::MakeMiss, ty, &operands));
            }
            Intrinsic::MaybeReorderThread => return Some(self.reorder(arguments)),
            Intrinsic::IgnoreHit | Intrinsic::AcceptHitAndEndSearch => {
                self.void(if intrinsic == Intrinsic::IgnoreHit { Op::IgnoreHit } else { Op::AcceptHit }, &[]);
                return Some(self.void(Op::Unreachable, &[]));
            }
            _ => return Some(self.ray_value(Op::RayValue, ty, &[], ray_property(intrinsic)?)),
        };
        let (&record, leading) = arguments.split_last()?;
        let pass = |&argument: &ExprId| {
            if self.is_reference(self.program[argument].ty) { self.pointer_to(argument) } else { self.value(argument) }
        };
        let mut operands: Values = leading.iter().map(pass).collect();
        if matches!(op, Op::TraceRay | Op::TraceHit) {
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
                let property = property_of(method).expect("every other method of a query reads a property");
                let committed = self.bool(method.name().starts_with("Committed"));
                self.ray_value(Op::QueryValue, ty, &[query, committed], property)
            }
        }
    }

    fn reorder(&mut self, arguments: &[ExprId]) -> Value {
        let operands = match self.arguments(arguments).inputs[..] {
            [hit] => [hit, self.u32(0), self.u32(0)],
            [hint, bits] => {
                let ty = self.types.intern(Type::Hit);
                [self.emit(Op::MakeNop, ty, &[]), hint, bits]
            }
            ref all => [all[0], all[1], all[2]],
        };
        self.void(Op::Reorder, &operands)
    }

    pub(super) fn hit_method(&mut self, method: Method, ty: TypeId, object: ExprId, arguments: &[ExprId]) -> Value {
        let (place, arguments) = (self.place(object), self.arguments(arguments));
        let hit = self.read(&place);
        match method {
            Method::LoadLocalRootTableConstant => self.emit(Op::HitRootConstant, ty, &[hit, arguments.input(0)]),
            Method::SetShaderTableIndex => {
                let changed = self.emit(Op::WithTableIndex, place.ty, &[hit, arguments.input(0)]);
                if place.pointer().is_some() {
                    self.write(&place, changed);
                }
                Value::ABSENT
            }
            Method::GetAttributes => {
                let attributes = self.variable(arguments.outputs[0].1);
                self.void(Op::HitAttributes, &[hit, attributes]);
                let value = self.load(attributes);
                self.give(&arguments, &[value])
            }
            _ => self.ray_value(
                Op::HitValue,
                ty,
                &[hit],
                property_of(method).expect("every other method of a hit reads a property"),
            ),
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
