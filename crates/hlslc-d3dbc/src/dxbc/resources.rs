//! The declarations of resources and samplers.

use std::ops::Range;

use hlslc_base::Diagnostic;
use hlslc_interface::{
    Access, LayoutRule, Layouts, Norm, Placed, RegisterClass, Resource, ResourceId, ResourceKind, ResourceType,
    TextureShape, Types,
};
use hlslc_ir::Module;

use super::tokens::opcode::*;
use super::tokens::{GLOBALLY_COHERENT, HAS_COUNTER, RASTERIZER_ORDERED, declared, file, instruction};
use super::usage::Usage;
use crate::vec4::{self, Register};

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

/// A bound resource's position among those of its class.
pub(super) fn range_id(module: &Module, id: ResourceId) -> u32 {
    let class = |resource: &Resource| {
        resource.binding.and(module.types.resource(resource.ty)).map(ResourceType::register_class)
    };
    module.resources.values().take(id.index()).filter(|other| class(other) == class(&module.resources[id])).count()
        as u32
}

/// What the first index of an operand can be, if it names this resource.
pub(super) fn first_indices(module: &Module, id: ResourceId) -> Range<u32> {
    let resource = &module.resources[id];
    let (first, count) = match resource.binding {
        Some(_) if has_ranges(module) => (range_id(module, id), 1),
        Some(binding) => (binding.register, module.types.flat_len(resource.ty).unwrap_or(1)),
        None => (0, 0),
    };
    first..first.saturating_add(count)
}

pub(super) fn declare(module: &Module, usage: &Usage, words: &mut Vec<u32>) -> Result<(), Diagnostic> {
    let types = &module.types;
    let [mut rows, mut natural] =
        [LayoutRule::Rows, LayoutRule::Natural].map(|rule| Layouts::new(rule, types, &module.resources));
    for (id, resource) in module.resources.iter() {
        let (Some(binding), Some(ty)) = (resource.binding, types.resource(resource.ty)) else { continue };
        let count = types.flat_len(resource.ty);
        if !has_ranges(module) && (count.is_none() || binding.space != 0) {
            return Err(Diagnostic::error(resource.span, "unbounded arrays and register spaces need shader model 5.1"));
        }
        let (file, element, indices) =
            (file_of(ty), Placed::new(ty.element, ty.qualifiers.row_major), first_indices(module, id));
        for &(_, number) in usage.registers.range((file, indices.start)..(file, indices.end)) {
            let is_writable = ty.is_writable();
            let (token, last) = match ty.kind {
                ResourceKind::ConstantBuffer => {
                    let read = usage.constant_buffers[&number].as_ref().and_then(|rows| rows.last_key_value());
                    let size = read.map_or(rows.size(types, element).div_ceil(16), |(last, _)| last + 1);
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
                    let samples = if let ResourceKind::MultisampledTexture { samples, .. } = kind {
                        samples.into()
                    } else {
                        0u32
                    };
                    let token = if is_writable { DCL_UAV_TYPED } else { DCL_RESOURCE };
                    (token | dimension(kind).0 << 11 | samples << 16, Some(return_type(types, ty) * 0x1111))
                }
            };
            let coherent = if resource.globally_coherent && is_writable { GLOBALLY_COHERENT } else { 0 };
            let ordered = if ty.access == Access::RasterizerOrdered { RASTERIZER_ORDERED } else { 0 };
            instruction(words, token | coherent | ordered, |words| {
                let register = Register::new(file, number);
                if has_ranges(module) {
                    let end = count.map_or(u32::MAX, |count| binding.register.saturating_add(count.max(1) - 1));
                    declared(register.at(binding.register).at(end), vec4::Usage::Vector, 15, words);
                    words.extend(last.into_iter().chain([binding.space]));
                } else if let (file::CONSTANT_BUFFER, Some(size)) = (file, last) {
                    declared(register.at(size), vec4::Usage::Vector, 15, words);
                } else {
                    declared(register, vec4::Usage::Object, 0, words);
                    words.extend(last);
                }
            });
        }
    }
    Ok(())
}

/// A texture's or buffer's dimension in a declaration, and in reflection.
pub(super) fn dimension(kind: ResourceKind) -> (u32, u32) {
    match (kind, kind.shape()) {
        (ResourceKind::MultisampledTexture { arrayed, .. }, _) => {
            if arrayed {
                (9, 7)
            } else {
                (4, 6)
            }
        }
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

pub(super) fn return_type(types: &Types, resource: ResourceType) -> u32 {
    match (resource.qualifiers.norm, types.scalar_of(resource.element)) {
        _ if resource.kind == ResourceKind::TextureBuffer => 6,
        (Norm::Unsigned, _) => 1,
        (Norm::Signed, _) => 2,
        (_, Some(scalar)) if scalar.is_signed() => 3,
        (_, Some(scalar)) if !scalar.is_float() => 4,
        _ => 5,
    }
}
