//! The resources that the linked code mentions. Those of one name are one resource.

use hlslc_base::{HashMap, IndexVec, Span};
use hlslc_bitcode as bitcode;
use hlslc_dxil::numbers::resource_kind;
use hlslc_dxil_tools::shader::{self, Kind};
use hlslc_interface::{
    Access, LayoutRule, Layouts, Member, Origin, Placed, Qualifiers, RegisterClass, Resource, ResourceId, ResourceKind,
    ResourceType, Scalar, Struct, TextureShape, Type, TypeId, Types, VulkanAttributes,
};
use hlslc_ir::Module;

use super::buffer_types::{BufferTypes, Structs, is_same_layout, scalar_of};
use super::library::Library;
use super::{Decoded, in_library};
use crate::{Result, fail};

/// A register, a space or a count that is left open.
const OPEN: u32 = u32::MAX;
const ROW_BYTES: u32 = 16;
const MOST_CONSTANT_BYTES: u32 = 1 << 16;

/// A library, and a position among its resources.
pub(super) type Mention = (usize, usize);

struct Declared {
    resource: Resource,
    /// Whether its contents are known member by member, and not only by their size.
    is_described: bool,
    size: u32,
    library: usize,
}

/// Adds them to `module` in the order of the libraries' tables, and returns the resource for each mention.
pub(super) fn declare(libraries: &[Library], mentions: &[Mention], module: &mut Module) -> Result<Vec<ResourceId>> {
    let mut order: Vec<_> = (0..mentions.len()).collect();
    order.sort_by_key(|&position| mentions[position]);
    let (mut all, mut by_name) = (IndexVec::<ResourceId, Declared>::new(), HashMap::default());
    let mut ids = vec![ResourceId::new(0); mentions.len()];
    let mut structs = vec![Structs::default(); libraries.len()];
    for position in order {
        let (library, record) =
            (mentions[position].0, &libraries[mentions[position].0].shader.resources[mentions[position].1]);
        let new = read(libraries, library, record, &mut structs[library], module)
            .map_err(in_library(libraries[library].name))?;
        // Namespaces are no part of a name, so one library can have two.
        ids[position] = match by_name.get(record.name).copied().filter(|&id| all[id].library != library) {
            Some(id) => merge(&mut all[id], new, libraries, &module.types).map(|()| id)?,
            None => *by_name.entry(record.name).insert_entry(all.push(new)).get(),
        };
    }
    module.resources = all.values().map(|each| each.resource.clone()).collect();
    Ok(ids)
}

fn merge(kept: &mut Declared, mut new: Declared, libraries: &[Library], types: &Types) -> Result<()> {
    let shape = |each: &Declared| {
        let ty = types.resource(each.resource.ty);
        (
            ty.map(|ty| (ty.kind, ty.access)),
            types.flat_len(each.resource.ty),
            each.size,
            each.resource.globally_coherent,
        )
    };
    let element = |each: &Declared| types.resource(each.resource.ty).map_or(TypeId::VOID, |ty| ty.element);
    let differ =
        |first: Option<u32>, second: Option<u32>| first.zip(second).is_some_and(|(first, second)| first != second);
    let (name, first, second) = (&new.resource.name, libraries[kept.library].name, libraries[new.library].name);
    if shape(kept) != shape(&new)
        || kept.is_described && new.is_described && !is_same_layout(types, element(kept), element(&new))
    {
        if new.resource.origin == Origin::Globals {
            fail!(
                "'{first}' and '{second}' have different global constants in '{name}'; put them in a cbuffer for each"
            );
        }
        fail!("the resource '{name}' has one type in '{first}' and another in '{second}'");
    }
    if differ(kept.resource.register, new.resource.register) || differ(kept.resource.space, new.resource.space) {
        fail!("the resource '{name}' has one register in '{first}' and another in '{second}'");
    }
    if !kept.is_described {
        std::mem::swap(kept, &mut new);
    }
    kept.resource.register = kept.resource.register.or(new.resource.register);
    kept.resource.space = kept.resource.space.or(new.resource.space);
    Ok(())
}

fn read(
    libraries: &[Library],
    position: usize,
    record: &shader::Resource,
    structs: &mut Structs,
    module: &mut Module,
) -> Decoded<Declared> {
    let (library, native_16bit) = (&libraries[position], module.target.native_16bit);
    let reflection = &library.reflection;
    let described = reflection.shader.resources.iter().find(|each| (each.class, each.id) == (record.class, record.id));
    let mut contents = BufferTypes { reflection, types: &mut module.types, native_16bit, structs };
    let members = described.map(|described| contents.members(described.ty)).transpose()?.unwrap_or_default();

    let texel = library
        .code
        .types
        .members(record.ty)
        .first()
        .map(|&texel| (library.code.types.get(texel), library.code.types.scalar(texel)));
    let lanes = if let Some((bitcode::Type::Vector { length, .. }, _)) = texel { length } else { 1 };
    let mut ty = bare_type(record, lanes, native_16bit, &mut module.types)?;
    let (mut origin, mut is_described) = (Origin::Variable, !members.is_empty() || record.kind.is_typed());
    match (ty.kind, &members[..]) {
        (ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer, [only])
            if only.name == record.name && matches!(module.types[only.ty], Type::Struct(_)) =>
        {
            ty.element = only.ty
        }
        (ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer, _) => {
            origin = if record.name == "$Globals" { Origin::Globals } else { Origin::Block };
            if is_described {
                ty.element = module.types.add_struct(Struct { name: record.name.into(), members, gaps: Vec::new() });
            }
        }
        (ResourceKind::StructuredBuffer, [only]) => {
            let mut layouts = Layouts::new(LayoutRule::Natural, &module.types, &module.resources);
            is_described = layouts.stride(&module.types, Placed::member(only)) == record.size;
            if is_described {
                (ty.element, ty.qualifiers) = (only.ty, only.qualifiers);
            }
        }
        // No format has numbers of 64 bits, so the record says that they are words.
        _ if record.kind.is_typed()
            && let Some((_, bitcode::TypeId::I64 | bitcode::TypeId::DOUBLE)) = texel =>
        {
            ty.element = module.types.with_scalar(ty.element, Scalar::U64);
        }
        _ => {}
    }
    let single = module.types.intern(Type::Resource(ty));
    let len = Some(record.count).filter(|&count| count != OPEN);
    let resource = Resource {
        name: record.name.into(),
        ty: if record.dimensions == 0 { single } else { module.types.intern(Type::Array { element: single, len }) },
        origin,
        span: Span::NONE,
        register: Some(record.register).filter(|&register| register != OPEN),
        space: Some(record.space).filter(|&space| space != OPEN),
        globally_coherent: record.is_coherent,
        reorder_coherent: record.is_reorder_coherent,
        sampler_shape: None,
        vulkan: VulkanAttributes::default(),
        binding: None,
    };
    Ok(Declared { resource, is_described, size: record.size, library: position })
}

/// The type of a resource whose contents are known only by their size.
pub(super) fn bare_type(
    record: &shader::Resource,
    lanes: u32,
    native_16bit: bool,
    types: &mut Types,
) -> Decoded<ResourceType> {
    let kind = kind_of(record).ok_or("a resource is of an unknown kind")?;
    let access = match record.class {
        RegisterClass::UnorderedAccess if record.is_ordered => Access::RasterizerOrdered,
        RegisterClass::UnorderedAccess => Access::ReadWrite,
        _ => Access::Read,
    };
    let mut qualifiers = Qualifiers::default();
    let element = match kind {
        ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer => {
            let size = if record.size == 0 { MOST_CONSTANT_BYTES } else { record.size };
            let row = types.vector(Scalar::U32, 4);
            let rest = (size % ROW_BYTES).div_ceil(4);
            let parts = [
                (size >= ROW_BYTES).then(|| types.array(row, size / ROW_BYTES)),
                (rest > 0).then(|| types.vector(Scalar::U32, rest)),
            ];
            let members = ["rows", "rest"].into_iter().zip(parts).filter_map(|(name, ty)| Some(Member::new(name, ty?)));
            types.add_struct(Struct { name: record.name.into(), members: members.collect(), gaps: Vec::new() })
        }
        ResourceKind::StructuredBuffer => {
            let unit = [Scalar::U32, Scalar::U16].into_iter().find(|unit| record.size.is_multiple_of(unit.size()));
            let unit = unit.ok_or("a structured buffer has an odd stride")?;
            types.array(TypeId::scalar(unit), record.size / unit.size())
        }
        _ if record.kind.is_typed() => {
            let texel = scalar_of(record.component_type, native_16bit).filter(|_| (1..=4).contains(&lanes));
            let (scalar, norm) = texel.ok_or("a resource's texels have an unknown type")?;
            qualifiers.norm = norm;
            types.vector(scalar, lanes)
        }
        _ => TypeId::VOID,
    };
    Ok(ResourceType { kind, access, element, qualifiers })
}

fn kind_of(record: &shader::Resource) -> Option<ResourceKind> {
    use ResourceKind::*;
    use TextureShape::*;
    let (samples, region_used) = (record.sample_count as u8, record.mode != 0);
    let arrayed = |arrayed| [MultisampledTexture { arrayed, samples }, FeedbackTexture { arrayed, region_used }];
    let others = [ConstantBuffer, TextureBuffer, TypedBuffer, RawBuffer, StructuredBuffer, AccelerationStructure];
    ([D1, D1Array, D2, D2Array, D3, Cube, CubeArray].map(Texture).into_iter())
        .chain([false, true].into_iter().flat_map(arrayed))
        .chain(others)
        .chain([Sampler { comparison: record.mode == 1 }])
        .find(|&kind| Kind::from_number(resource_kind(kind)) == record.kind)
}
