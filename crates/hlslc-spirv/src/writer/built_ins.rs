//! The variables of built-ins: their types, and what they ask of the device.

use hlslc_base::Stage;
use hlslc_interface::{Environment, Scalar, TypeId};
use spirv::{BuiltIn, Capability, Decoration, Op as Spv, StorageClass};

use super::memory_model::Sharing;
use super::{Variable, Writer};
use crate::assembler::Id;

/// A built-in's type, for one vertex.
#[derive(Clone, Copy)]
pub(super) enum Shape {
    Vector(Scalar, u32),
    /// The length of clip and cull distances follows from the signature.
    Array(Scalar, Option<u32>),
}

pub(super) fn shape_of(built_in: BuiltIn) -> Shape {
    use BuiltIn::*;
    match built_in {
        Position | FragCoord => Shape::Vector(Scalar::F32, 4),
        PointSize | FragDepth | RayTminKHR | RayTmaxKHR | HitTNV => Shape::Vector(Scalar::F32, 1),
        TessCoord | BaryCoordKHR | BaryCoordNoPerspKHR => Shape::Vector(Scalar::F32, 3),
        WorldRayOriginKHR | WorldRayDirectionKHR | ObjectRayOriginKHR | ObjectRayDirectionKHR => {
            Shape::Vector(Scalar::F32, 3)
        }
        GlobalInvocationId | WorkgroupId | LocalInvocationId | LaunchIdKHR | LaunchSizeKHR => {
            Shape::Vector(Scalar::U32, 3)
        }
        FrontFacing | HelperInvocation | FullyCoveredEXT | CullPrimitiveEXT => Shape::Vector(Scalar::Bool, 1),
        ClipDistance | CullDistance => Shape::Array(Scalar::F32, None),
        TessLevelOuter => Shape::Array(Scalar::F32, Some(4)),
        TessLevelInner => Shape::Array(Scalar::F32, Some(2)),
        SampleMask | ViewportMaskNV => Shape::Array(Scalar::U32, Some(1)),
        _ => Shape::Vector(Scalar::U32, 1),
    }
}

impl Writer<'_> {
    /// Reads an input that is a scalar or a vector.
    pub(super) fn load_built_in(&mut self, built_in: BuiltIn) -> Id {
        let ty = match shape_of(built_in) {
            Shape::Vector(scalar, lanes) => TypeId::short_vector(scalar, lanes),
            Shape::Array(scalar, _) => TypeId::scalar(scalar),
        };
        let type_id = self.ty(ty);
        let (variable, _) = self.built_in(built_in, StorageClass::Input, type_id);
        let words = self.with_access(&[variable.id], variable, false);
        self.emit(Spv::Load, ty, &words)
    }

    /// The entry point's one variable for `built_in` in that direction, and whether this call declared it.
    pub(super) fn built_in(&mut self, built_in: BuiltIn, storage: StorageClass, ty: Id) -> (Variable, bool) {
        let known =
            self.entry.built_ins.iter().find(|(other, variable)| (*other, variable.storage) == (built_in, storage));
        if let Some(&(_, variable)) = known {
            return (variable, false);
        }
        let variable = Variable { id: self.out.variable("", storage, ty, None), storage };
        self.entry.built_ins.push((built_in, variable));
        self.add_to_interface(variable);
        self.out.decorate(variable.id, Decoration::BuiltIn, words![built_in]);
        let stage = self.entry.stage;
        let is_integer = matches!(shape_of(built_in), Shape::Vector(Scalar::U32, _) | Shape::Array(Scalar::U32, _));
        if stage == Stage::Pixel && storage == StorageClass::Input && is_integer {
            self.out.decorate(variable.id, Decoration::Flat, &[]);
        }
        let can_change = match built_in {
            BuiltIn::HelperInvocation => self.version >= 6,
            BuiltIn::RayTmaxKHR => stage == Stage::Intersection,
            BuiltIn::SubgroupSize | BuiltIn::SubgroupLocalInvocationId => stage.is_ray_tracing(),
            _ => false,
        };
        if can_change {
            self.share(variable.id, Sharing::Volatile);
        }
        if let Some(capability) = self.capability_of(built_in) {
            self.require(capability);
        }
        (variable, true)
    }

    pub(super) fn capability_of(&self, built_in: BuiltIn) -> Option<Capability> {
        let stage = self.entry.stage;
        let is_before_geometry = matches!(stage, Stage::Vertex | Stage::Domain);
        let is_in_core = self.options.environment >= Environment::Vulkan1_2;
        Some(match built_in {
            BuiltIn::ClipDistance => Capability::ClipDistance,
            BuiltIn::CullDistance => Capability::CullDistance,
            BuiltIn::SampleId | BuiltIn::SamplePosition => Capability::SampleRateShading,
            BuiltIn::BaseVertex | BuiltIn::BaseInstance | BuiltIn::DrawIndex => Capability::DrawParameters,
            BuiltIn::NumSubgroups
            | BuiltIn::SubgroupId
            | BuiltIn::SubgroupSize
            | BuiltIn::SubgroupLocalInvocationId => Capability::GroupNonUniform,
            BuiltIn::DeviceIndex => Capability::DeviceGroup,
            BuiltIn::ViewIndex => Capability::MultiView,
            BuiltIn::ViewportMaskNV if stage != Stage::Mesh => Capability::ShaderViewportMaskNV,
            BuiltIn::FragStencilRefEXT => Capability::StencilExportEXT,
            BuiltIn::FullyCoveredEXT => Capability::FragmentFullyCoveredEXT,
            BuiltIn::BaryCoordKHR | BuiltIn::BaryCoordNoPerspKHR => Capability::FragmentBarycentricKHR,
            BuiltIn::ShadingRateKHR | BuiltIn::PrimitiveShadingRateKHR => Capability::FragmentShadingRateKHR,
            BuiltIn::Layer | BuiltIn::ViewportIndex if is_before_geometry && !is_in_core => {
                Capability::ShaderViewportIndexLayerEXT
            }
            BuiltIn::Layer if is_before_geometry => Capability::ShaderLayer,
            BuiltIn::ViewportIndex if is_before_geometry => Capability::ShaderViewportIndex,
            BuiltIn::ViewportIndex if stage != Stage::Mesh || self.uses_nv_mesh() => Capability::MultiViewport,
            BuiltIn::Layer | BuiltIn::PrimitiveId
                if stage == Stage::Pixel || stage == Stage::Mesh && self.uses_nv_mesh() =>
            {
                Capability::Geometry
            }
            _ => return None,
        })
    }
}
