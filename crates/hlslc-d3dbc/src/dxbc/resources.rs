//! The declarations of resources and samplers.

use std::ops::Range;

use hlslc_base::ShaderModel;
use hlslc_interface::{
    Access, LayoutRule, Layouts, Norm, Placed, RegisterClass, ResourceId, ResourceKind, ResourceType, Scalar,
    TextureShape, Types,
};
use hlslc_ir::Module;

use super::bindings::Bindings;
use super::tokens::opcode::*;
use super::tokens::{GLOBALLY_COHERENT, HAS_COUNTER, RASTERIZER_ORDERED, declared, file, instruction};
use super::usage::Usage;
use crate::vec4::{self, Finished, Location, Register};

/// The return type of a buffer that has none.
pub(super) const MIXED: u32 = 6;
const DOUBLE: u32 = 7;

pub(super) fn file_of(ty: ResourceType) -> u8 {
    match ty.register_class() {
        RegisterClass::ShaderResource => file::RESOURCE,
        RegisterClass::UnorderedAccess => file::UAV,
        RegisterClass::ConstantBuffer => file::CONSTANT_BUFFER,
        RegisterClass::Sampler => file::SAMPLER,
    }
}

/// From model 5.1 on, an operand names a declared range, and then a register in it.
pub(super) fn has_ranges(module: &Module) -> bool {
    module.target.profile.model.at_least(5, 1)
}

/// What the first index of an operand can be, if it names this resource.
pub(super) fn first_indices(module: &Module, bindings: &Bindings, id: ResourceId) -> Range<u32> {
    let (first, count) = match module.resources[id].binding {
        Some(_) if has_ranges(module) => (bindings.range_ids[id], 1),
        Some(binding) => (binding.register, bindings.reaches[id]),
        None => (0, 0),
    };
    first..first.saturating_add(count)
}

/// A declaration's worth of what the code uses: a range, or else one register.
pub(super) struct Used {
    pub id: ResourceId,
    pub ty: ResourceType,
    /// The first index of its operands.
    pub number: u32,
}

/// Samplers, read-only views, writable views and constant buffers, each by their numbers.
pub(super) fn used(module: &Module, bindings: &Bindings, usage: &Usage) -> Vec<Used> {
    let mut all = Vec::new();
    for (id, resource) in module.resources.iter().filter(|each| each.1.binding.is_some()) {
        let Some(ty) = module.types.resource(resource.ty) else { continue };
        let (file, indices) = (file_of(ty), first_indices(module, bindings, id));
        all.extend(usage.registers.range((file, indices.start)..(file, indices.end)).map(|&(_, number)| Used {
            id,
            ty,
            number,
        }));
    }
    all.sort_by_key(|used| (used.ty.kind == ResourceKind::ConstantBuffer, file_of(used.ty), used.number));
    all
}

pub(super) fn declare(module: &Module, bindings: &Bindings, usage: &Usage, words: &mut Vec<u32>) {
    let types = &module.types;
    let mut rows = Layouts::of_constants(module.target, types, &module.resources);
    let mut natural = Layouts::new(LayoutRule::Natural, types, &module.resources);
    let mut all = used(module, bindings, usage);
    all.sort_by_key(|used| used.ty.kind != ResourceKind::ConstantBuffer);
    for Used { id, ty, number } in all {
        let (resource, element, is_writable) =
            (&module.resources[id], Placed::new(ty.element, ty.qualifiers.row_major), ty.is_writable());
        let (token, last) = match ty.kind {
            ResourceKind::ConstantBuffer => {
                let read = usage.constant_buffers[&number].as_ref().and_then(|rows| rows.last_key_value());
                let size = read.map_or_else(|| rows.size(types, element).div_ceil(16), |(last, _)| last + 1);
                (DCL_CONSTANT_BUFFER | u32::from(read.is_none()) << 11, Some(size))
            }
            ResourceKind::Sampler { comparison } => (DCL_SAMPLER | u32::from(comparison) << 11, None),
            ResourceKind::RawBuffer => (if is_writable { DCL_UAV_RAW } else { DCL_RESOURCE_RAW }, None),
            kind if kind.is_structured() => {
                let is_counted =
                    kind == ResourceKind::StructuredBuffer && is_writable && usage.counters.contains(&number);
                let token = if is_writable { DCL_UAV_STRUCTURED } else { DCL_RESOURCE_STRUCTURED };
                (token | if is_counted { HAS_COUNTER } else { 0 }, Some(natural.stride(types, element)))
            }
            kind => {
                let token = if is_writable { DCL_UAV_TYPED } else { DCL_RESOURCE };
                (token | dimension(kind).0 << 11 | sample_count(kind).unwrap_or(0) << 16, Some(return_types(types, ty)))
            }
        };
        let coherent = if resource.globally_coherent && is_writable { GLOBALLY_COHERENT } else { 0 };
        let ordered = if ty.access == Access::RasterizerOrdered { RASTERIZER_ORDERED } else { 0 };
        instruction(words, token | coherent | ordered, |words| {
            let register = Register::new(file_of(ty), number);
            if let Some(binding) = resource.binding.filter(|_| has_ranges(module)) {
                let end = types
                    .flat_len(resource.ty)
                    .map_or(u32::MAX, |count| binding.register.saturating_add(count.max(1) - 1));
                declared(register.at(binding.register).at(end), vec4::Usage::Vector, 15, 0, words);
                words.extend(last.into_iter().chain([binding.space]));
            } else if let (ResourceKind::ConstantBuffer, Some(size)) = (ty.kind, last) {
                declared(register.at(size), vec4::Usage::Vector, 15, 0, words);
            } else {
                declared(register, vec4::Usage::Object, 0, 0, words);
                words.extend(last);
            }
        });
    }
}

/// In model 5.0, an instruction that reads a view repeats the view's dimension and return types in two extended tokens.
pub(super) struct Descriptions(Vec<(u8, Range<u32>, [u32; 2])>);

pub(super) fn descriptions(module: &Module, bindings: &Bindings) -> Descriptions {
    const RAW: u32 = 11;
    const STRUCTURED: u32 = 12;
    let (types, is_wanted) = (&module.types, module.target.profile.model == ShaderModel::new(5, 0));
    let mut natural = Layouts::new(LayoutRule::Natural, types, &module.resources);
    let bound = module.resources.iter().filter(|each| is_wanted && each.1.binding.is_some());
    let views = bound.filter_map(|(id, resource)| {
        let ty = types.resource(resource.ty).filter(|&ty| matches!(file_of(ty), file::RESOURCE | file::UAV))?;
        let shape = match ty.kind {
            ResourceKind::RawBuffer => RAW,
            kind if kind.is_structured() => {
                STRUCTURED | natural.stride(types, Placed::new(ty.element, ty.qualifiers.row_major)) << 5
            }
            kind => dimension(kind).0,
        };
        Some((file_of(ty), first_indices(module, bindings, id), [2 | shape << 6, 3 | return_types(types, ty) << 6]))
    });
    Descriptions(views.collect())
}

impl Descriptions {
    pub(super) fn of(&self, instruction: &Finished) -> &[u32] {
        let token = instruction.opcode.token & OPCODE_BITS;
        let is_read = |kind| {
            matches!(kind, Kind::Sample | Kind::Load | Kind::Comparison | Kind::Bias | Kind::Gradient | Kind::Gather)
        };
        if !matches!(token, RESINFO | BUFINFO) && !describe(token).is_some_and(|each| is_read(each.kind)) {
            return &[];
        }
        let view = instruction.operands.iter().find_map(|operand| match operand.location {
            Location::Fixed(register @ Register { file: file::RESOURCE | file::UAV, .. }, _) => {
                self.0.iter().find(|view| view.0 == register.file && view.1.contains(&register.index().offset))
            }
            _ => None,
        });
        view.map_or(&[], |view| &view.2)
    }
}

/// A texture's or buffer's dimension in a declaration, and in reflection.
pub(super) fn dimension(kind: ResourceKind) -> (u32, u32) {
    match (kind, kind.shape()) {
        (ResourceKind::MultisampledTexture { arrayed: false, .. }, _) => (4, 6),
        (ResourceKind::MultisampledTexture { arrayed: true, .. }, _) => (9, 7),
        (_, None) => (1, 1),
        (_, Some(TextureShape::D1)) => (2, 2),
        (_, Some(TextureShape::D1Array)) => (7, 3),
        (_, Some(TextureShape::D2)) => (3, 4),
        (_, Some(TextureShape::D2Array)) => (8, 5),
        (_, Some(TextureShape::D3)) => (5, 8),
        (_, Some(TextureShape::Cube)) => (6, 9),
        (_, Some(TextureShape::CubeArray)) => (10, 10),
    }
}

pub(super) fn sample_count(kind: ResourceKind) -> Option<u32> {
    if let ResourceKind::MultisampledTexture { samples, .. } = kind { Some(samples.into()) } else { None }
}

/// Four bits for each lane.
pub(super) fn return_types(types: &Types, resource: ResourceType) -> u32 {
    const CONTINUED: u32 = 8;
    const UNUSED: u32 = 9;
    let is_typed = resource.kind == ResourceKind::TypedBuffer || resource.kind.shape().is_some();
    0x1111
        * match (resource.qualifiers.norm, types.scalar_of(resource.element)) {
            _ if !is_typed => MIXED,
            (Norm::Unsigned, _) => 1,
            (Norm::Signed, _) => 2,
            (_, Some(Scalar::F64)) => {
                let pair = DOUBLE | CONTINUED << 4;
                return pair | if types.lanes(resource.element) > 1 { pair } else { UNUSED * 0x11 } << 8;
            }
            (_, Some(scalar)) if scalar.is_signed() => 3,
            (_, Some(scalar)) if !scalar.is_float() => 4,
            _ => 5,
        }
}
