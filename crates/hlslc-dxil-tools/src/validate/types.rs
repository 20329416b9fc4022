//! The types that memory may have.

use hlslc_base::IndexVec;
use hlslc_bitcode::read::Module;
use hlslc_bitcode::{Type, TypeId};

use super::{Place, Validator};
use crate::shader::Shader;

/// A rule, and how it is broken.
pub(super) type Fault = (&'static str, &'static str);

/// What follows `dx.types.`, up to the overload.
const BUILT_IN: &str = "Handle NodeHandle NodeRecordHandle HitObject ResBind ResourceProperties NodeInfo \
    NodeRecordInfo Dimensions SamplePos splitdouble twoi32 i32c fouri16 fouri32 ResRet CBufRet";
const RESOURCES: &str = "Buffer StructuredBuffer AppendStructuredBuffer ConsumeStructuredBuffer ByteAddressBuffer \
    ConstantBuffer TextureBuffer Texture1D Texture1DArray Texture2D Texture2DArray Texture2DMS Texture2DMSArray \
    Texture3D TextureCube TextureCubeArray FeedbackTexture2D FeedbackTexture2DArray SamplerState \
    SamplerComparisonState RaytracingAccelerationStructure";

/// What is wrong with each type, as a part of another.
pub(super) fn faults(module: &Module, shader: &Shader) -> IndexVec<TypeId, Option<Fault>> {
    let mut all: IndexVec<TypeId, Option<Fault>> = IndexVec::new();
    for (ty, members) in module.types.iter() {
        let name = module.type_name(all.next_id());
        let fault = match ty {
            _ if built_in_name(name).is_some() => None,
            _ if name.starts_with("dx.") && !name.starts_with("dx.alignment.") => {
                Some(("DECL.DXILNSRESERVED", "has a name that only DXIL's own types may have"))
            }
            Type::Pointer { .. } => Some(("TYPES.NOPTRTOPTR", "holds a pointer")),
            Type::Array { element, .. } => all[element],
            Type::Struct { .. } => members.iter().find_map(|&member| all[member]),
            _ if shader.is_library() => None,
            Type::Vector { element, .. } if shader.model.at_least(6, 9) => all[element],
            Type::Vector { .. } => Some(("TYPES.NOVECTOR", "is or holds a vector, which needs shader model 6.9")),
            Type::Integer { bits: 1 | 8 | 16 | 32 | 64 } | Type::Half | Type::Float | Type::Double => None,
            Type::Integer { .. } => Some(("TYPES.INTWIDTH", "has integers of a width that DXIL lacks")),
            _ => Some(("TYPES.DEFINED", "is not made of DXIL's scalars")),
        };
        all.push(fault);
    }
    all
}

/// `ResRet` for `dx.types.ResRet.f32`.
pub(super) fn built_in_name(name: &str) -> Option<&str> {
    let stem = name.strip_prefix("dx.types.")?.split('.').next()?;
    BUILT_IN.split(' ').any(|known| known == stem).then_some(stem)
}

/// Whether each type is, holds or points to a resource.
pub(super) fn holds_resource(module: &Module) -> IndexVec<TypeId, bool> {
    let mut all: IndexVec<TypeId, bool> = IndexVec::new();
    for (ty, members) in module.types.iter() {
        let holds = match ty {
            Type::Pointer { pointee: part, .. }
            | Type::Array { element: part, .. }
            | Type::Function { result: part } => all[part],
            _ => is_resource(module.type_name(all.next_id())),
        };
        all.push(holds || members.iter().any(|&member| all[member]));
    }
    all
}

fn is_resource(name: &str) -> bool {
    let stem = match (name.strip_prefix("class.").and_then(|name| name.split_once('<')), name.strip_prefix("struct.")) {
        (Some((template, arguments)), _) if arguments.ends_with('>') => template,
        (_, Some(name)) if !name.contains("Texture") && !name.ends_with("StructuredBuffer") && name != "Buffer" => name,
        _ => return false,
    };
    let stem = stem.trim_start_matches("RW").trim_start_matches("RasterizerOrdered");
    RESOURCES.split(' ').any(|known| known == stem) && (name.starts_with("class.") || stem != "ConstantBuffer")
}

/// The type inside any arrays.
pub(super) fn innermost(module: &Module, mut ty: TypeId) -> TypeId {
    while let Type::Array { element, .. } = module.types.get(ty) {
        ty = element;
    }
    ty
}

impl Validator<'_> {
    /// `what` is in memory, and has the type `ty`.
    pub(super) fn check_type(&self, place: Place, ty: TypeId, what: &str) {
        if let Some((rule, fault)) = self.type_faults[ty] {
            place.report(rule, format_args!("the type of {what} {fault}"));
        }
    }

    pub(super) fn check_variable_type(&self, place: Place, ty: TypeId, what: &str) {
        self.check_type(place, ty, what);
        if let Type::Array { element, .. } = self.module.types.get(ty) {
            let is_flat = !matches!(self.module.types.get(element), Type::Array { .. });
            require!(place, is_flat, "TYPES.NOMULTIDIM", "{what} is an array of more than one dimension");
        }
    }
}
