//! Ray tracing pipelines and ray queries.

use hlslc_interface::{Scalar, Type, TypeId};
use hlslc_ir::{Op, RayProperty, Value};
use spirv::{BuiltIn, Capability, Decoration, Op as Spv, StorageClass};

use super::Writer;
use crate::assembler::{Id, Words};
use crate::features::Extension;

/// The ray flags that skip triangles and procedural primitives.
const PRIMITIVE_CULLING: u64 = 0x300;

impl Writer<'_> {
    pub(super) fn uses_nv_ray_tracing(&self) -> bool {
        Extension::NV_RAY_TRACING.is_named_in(self.options)
    }

    pub(super) fn acceleration_structure_type(&mut self) -> Id {
        if !self.module.entries.iter().any(|entry| entry.point.stage.is_ray_tracing()) {
            self.require(Capability::RayQueryKHR);
        }
        self.out.ty(Spv::TypeAccelerationStructureKHR, &[])
    }

    /// `trace_ray` or `call_shader`. The payload is copied to and from a variable that the other shader can see.
    pub(super) fn call_with_payload(&mut self, op: Op, operands: &[Value]) {
        let Some((&payload, arguments)) = operands.split_last() else { return };
        let (storage, khr, nv) = match op {
            Op::TraceRay => (StorageClass::RayPayloadKHR, Spv::TraceRayKHR, Spv::TraceNV),
            _ => (StorageClass::CallableDataKHR, Spv::ExecuteCallableKHR, Spv::ExecuteCallableNV),
        };
        let mut words = self.ray_arguments(arguments);
        if op == Op::TraceRay && !self.uses_nv_ray_tracing() {
            self.require_for_ray_flags(self.function.constant_bits(operands[1]).unwrap_or(0));
        }
        let place = self.place(payload);
        let (variable, before) = (self.shared_with_stage("", storage, place.ty), self.load_place(&place));
        self.emit_void(Spv::Store, &[variable.id, before]);
        if self.uses_nv_ray_tracing() {
            // That extension names a payload by its location, which need only be unique.
            if self.located_payloads.insert(variable.id) {
                self.out.decorate(variable.id, Decoration::Location, &[variable.id]);
            }
            words.push(self.u32(variable.id));
            self.emit_void(nv, &words);
        } else {
            words.push(variable.id);
            self.emit_void(khr, &words);
        }
        let after = self.emit(Spv::Load, place.ty, &[variable.id]);
        self.store_place(&place, after);
    }

    fn ray_arguments(&mut self, arguments: &[Value]) -> Words {
        arguments.iter().map(|&argument| self.operand(argument)).collect()
    }

    fn require_for_ray_flags(&mut self, flags: u64) {
        if flags & PRIMITIVE_CULLING != 0 {
            self.require(Capability::RayTraversalPrimitiveCullingKHR);
        }
    }

    pub(super) fn report_hit(&mut self, operands: &[Value]) -> Id {
        let (words, place) = (self.ids(&operands[..2]), self.place(operands[2]));
        let (variable, id) =
            (self.shared_with_stage("", StorageClass::HitAttributeKHR, place.ty), self.load_place(&place));
        self.emit_void(Spv::Store, &[variable.id, id]);
        self.emit(Spv::ReportIntersectionKHR, TypeId::BOOL, &words)
    }

    pub(super) fn end_any_hit(&mut self, op: Op) {
        let ignores = op == Op::IgnoreHit;
        if self.uses_nv_ray_tracing() {
            self.emit_void(if ignores { Spv::IgnoreIntersectionNV } else { Spv::TerminateRayNV }, &[]);
            self.leave_function(Spv::Return, &[]);
        } else {
            self.leave_function(if ignores { Spv::IgnoreIntersectionKHR } else { Spv::TerminateRayKHR }, &[]);
        }
    }

    pub(super) fn ray_value(&mut self, ty: TypeId, property: RayProperty) -> Id {
        let built_in = match property {
            RayProperty::DispatchIndex => BuiltIn::LaunchIdKHR,
            RayProperty::DispatchDimensions => BuiltIn::LaunchSizeKHR,
            RayProperty::Flags => BuiltIn::IncomingRayFlagsKHR,
            RayProperty::WorldOrigin => BuiltIn::WorldRayOriginKHR,
            RayProperty::WorldDirection => BuiltIn::WorldRayDirectionKHR,
            RayProperty::TMin => BuiltIn::RayTminKHR,
            RayProperty::T => BuiltIn::RayTmaxKHR,
            RayProperty::ObjectOrigin => BuiltIn::ObjectRayOriginKHR,
            RayProperty::ObjectDirection => BuiltIn::ObjectRayDirectionKHR,
            RayProperty::ObjectToWorld => BuiltIn::ObjectToWorldKHR,
            RayProperty::WorldToObject => BuiltIn::WorldToObjectKHR,
            RayProperty::InstanceIndex => BuiltIn::InstanceId,
            RayProperty::InstanceId => BuiltIn::InstanceCustomIndexKHR,
            RayProperty::GeometryIndex => BuiltIn::RayGeometryIndexKHR,
            RayProperty::PrimitiveIndex => BuiltIn::PrimitiveId,
            RayProperty::HitKind => BuiltIn::HitKindKHR,
            _ => return self.fail("only a ray query can be asked this"),
        };
        if !matches!(property, RayProperty::ObjectToWorld | RayProperty::WorldToObject) {
            return self.load_built_in(built_in);
        }
        let transposed = self.matrix_type(Scalar::F32, 4, 3);
        let (variable, _) = self.built_in(built_in, StorageClass::Input, transposed);
        let id = self.emit_raw(Spv::Load, transposed, &[variable.id]);
        self.emit(Spv::Transpose, ty, &[id])
    }

    pub(super) fn query_trace(&mut self, operands: &[Value]) {
        let mut words = self.ray_arguments(operands);
        let Type::RayQuery { flags, .. } = self.types[self.types.pointee(self.ty_of(operands[0]))] else { return };
        let given = self.function.constant_bits(operands[2]);
        words[2] = match given {
            Some(given) => self.u32(given as u32 | flags),
            None if flags == 0 => words[2],
            None => self.emit_with_number(Spv::BitwiseOr, words[2], flags),
        };
        self.require_for_ray_flags(given.unwrap_or(0) | u64::from(flags));
        self.emit_void(Spv::RayQueryInitializeKHR, &words);
    }

    pub(super) fn query_action(&mut self, op: Op, operands: &[Value]) {
        let query = self.pointer(operands[0]);
        match operands.get(1).and_then(|t| t.present()).map(|t| self.id(t)) {
            _ if op == Op::QueryAbort => self.emit_void(Spv::RayQueryTerminateKHR, &[query]),
            Some(t) => self.emit_void(Spv::RayQueryGenerateIntersectionKHR, &[query, t]),
            None => self.emit_void(Spv::RayQueryConfirmIntersectionKHR, &[query]),
        }
    }

    pub(super) fn query_value(&mut self, ty: TypeId, operands: &[Value], property: RayProperty) -> Id {
        let query = self.pointer(operands[0]);
        let of_hit = match property {
            RayProperty::Flags => return self.emit(Spv::RayQueryGetRayFlagsKHR, ty, &[query]),
            RayProperty::WorldOrigin => return self.emit(Spv::RayQueryGetWorldRayOriginKHR, ty, &[query]),
            RayProperty::WorldDirection => return self.emit(Spv::RayQueryGetWorldRayDirectionKHR, ty, &[query]),
            RayProperty::TMin => return self.emit(Spv::RayQueryGetRayTMinKHR, ty, &[query]),
            RayProperty::ProceduralNonOpaque => {
                let is_opaque = self.emit(Spv::RayQueryGetIntersectionCandidateAABBOpaqueKHR, ty, &[query]);
                return self.emit(Spv::LogicalNot, ty, &[is_opaque]);
            }
            RayProperty::Status => Spv::RayQueryGetIntersectionTypeKHR,
            RayProperty::T => Spv::RayQueryGetIntersectionTKHR,
            RayProperty::ObjectOrigin => Spv::RayQueryGetIntersectionObjectRayOriginKHR,
            RayProperty::ObjectDirection => Spv::RayQueryGetIntersectionObjectRayDirectionKHR,
            RayProperty::ObjectToWorld => Spv::RayQueryGetIntersectionObjectToWorldKHR,
            RayProperty::WorldToObject => Spv::RayQueryGetIntersectionWorldToObjectKHR,
            RayProperty::InstanceIndex => Spv::RayQueryGetIntersectionInstanceIdKHR,
            RayProperty::InstanceId => Spv::RayQueryGetIntersectionInstanceCustomIndexKHR,
            RayProperty::InstanceContribution => Spv::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR,
            RayProperty::GeometryIndex => Spv::RayQueryGetIntersectionGeometryIndexKHR,
            RayProperty::PrimitiveIndex => Spv::RayQueryGetIntersectionPrimitiveIndexKHR,
            RayProperty::Barycentrics => Spv::RayQueryGetIntersectionBarycentricsKHR,
            RayProperty::FrontFace => Spv::RayQueryGetIntersectionFrontFaceKHR,
            _ => return self.fail("a ray query cannot be asked this"),
        };
        let which = self.u32(self.function.constant_bits(operands[1]).unwrap_or(0) as u32);
        if !matches!(property, RayProperty::ObjectToWorld | RayProperty::WorldToObject) {
            return self.emit(of_hit, ty, &[query, which]);
        }
        let transposed = self.matrix_type(Scalar::F32, 4, 3);
        let id = self.emit_raw(of_hit, transposed, &[query, which]);
        self.emit(Spv::Transpose, ty, &[id])
    }
}
