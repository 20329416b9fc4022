//! Which elements of a signature are built-ins, and the locations of the rest.

use hlslc_base::{Diagnostic, IndexVec, Stage};
use hlslc_interface::{
    Element, ElementId, InterpolationModifiers, RangeSet, Signature, SignatureKind, SignaturePoint, SystemValue, Type,
    Types, VulkanOptions,
};
use spirv::{BuiltIn, Decoration};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Link {
    BuiltIn(BuiltIn),
    Location { location: u32, component: u32 },
}

/// The built-ins that `[[vk::builtin]]` can name.
const NAMED_BUILT_INS: [(&str, BuiltIn); 7] = [
    ("PointSize", BuiltIn::PointSize),
    ("HelperInvocation", BuiltIn::HelperInvocation),
    ("BaseVertex", BuiltIn::BaseVertex),
    ("BaseInstance", BuiltIn::BaseInstance),
    ("DrawIndex", BuiltIn::DrawIndex),
    ("DeviceIndex", BuiltIn::DeviceIndex),
    ("ViewportMaskNV", BuiltIn::ViewportMaskNV),
];

pub(crate) fn link(
    signature: &Signature,
    stage: Stage,
    types: &Types,
    options: &VulkanOptions,
) -> Result<IndexVec<ElementId, Link>, Diagnostic> {
    let mut links = IndexVec::with_capacity(signature.elements.len());
    for element in signature.elements.values() {
        links.push(built_in(element)?.map_or(Link::Location { location: 0, component: 0 }, Link::BuiltIn));
    }
    for is_input in [true, false] {
        let is_located = |&(id, element): &(ElementId, &Element)| {
            element.point.is_input() == is_input
                && element.same_as.is_none()
                && !places_itself(element)
                && !matches!(links[id], Link::BuiltIn(_))
        };
        let mut located: Vec<_> = signature.elements.iter().filter(is_located).collect();
        if located.iter().any(|(_, element)| element.location.is_some()) {
            link_explicitly(&located, types, &mut links)?;
            continue;
        }
        let packs = options.packs_locations
            && !options.alphabetical_locations
            && !matches!((stage, is_input), (Stage::Vertex, true) | (Stage::Pixel, false));
        // Hull and domain shaders declare control points and patch constants in different orders, yet must agree.
        let joins_tessellation = matches!((stage, is_input), (Stage::Hull, false) | (Stage::Domain, true));
        if packs {
            located.sort_by_key(|(_, element)| element.point.kind() != SignatureKind::PatchOrPrimitive);
            link_packed(&located, types, &mut links);
            continue;
        }
        if options.alphabetical_locations || joins_tessellation {
            located.sort_by_key(|(_, element)| &element.spelling);
        }
        let mut next = 0;
        for (id, element) in located {
            let location = if element.system_value == SystemValue::Target { element.indices[0] } else { next };
            links[id] = Link::Location { location, component: 0 };
            next += footprint(element, types).locations;
        }
    }
    Ok(links)
}

/// Whether an inline decoration gives the element its location, or makes it a built-in.
pub(crate) fn places_itself(element: &Element) -> bool {
    element
        .decorations
        .iter()
        .any(|each| [Decoration::Location as u32, Decoration::BuiltIn as u32].contains(&each.words[0]))
}

fn built_in(element: &Element) -> Result<Option<BuiltIn>, Diagnostic> {
    use SignaturePoint::*;
    if let Some(name) = &element.built_in {
        let unknown =
            || Diagnostic::error(element.span, format!("'{name}' is not a built-in that 'vk::builtin' can name"));
        return NAMED_BUILT_INS.iter().find(|row| row.0 == name).map(|row| Some(row.1)).ok_or_else(unknown);
    }
    let meets_rasteriser = matches!(element.point, VertexOut | DomainOut | GeometryOut | MeshPrimitiveOut | PixelIn);
    let is_pixel = element.point == PixelIn;
    Ok(Some(match element.system_value {
        SystemValue::Position if is_pixel => BuiltIn::FragCoord,
        SystemValue::Position => BuiltIn::Position,
        SystemValue::VertexId => BuiltIn::VertexIndex,
        SystemValue::InstanceId => BuiltIn::InstanceIndex,
        SystemValue::StartVertexLocation => BuiltIn::BaseVertex,
        SystemValue::StartInstanceLocation => BuiltIn::BaseInstance,
        SystemValue::RenderTargetArrayIndex if meets_rasteriser => BuiltIn::Layer,
        SystemValue::ViewportArrayIndex if meets_rasteriser => BuiltIn::ViewportIndex,
        SystemValue::ShadingRate if is_pixel => BuiltIn::ShadingRateKHR,
        SystemValue::ShadingRate if meets_rasteriser && element.point != DomainOut => BuiltIn::PrimitiveShadingRateKHR,
        SystemValue::ClipDistance => BuiltIn::ClipDistance,
        SystemValue::CullDistance => BuiltIn::CullDistance,
        SystemValue::OutputControlPointId | SystemValue::GsInstanceId => BuiltIn::InvocationId,
        SystemValue::DomainLocation => BuiltIn::TessCoord,
        SystemValue::TessFactor => BuiltIn::TessLevelOuter,
        SystemValue::InsideTessFactor => BuiltIn::TessLevelInner,
        SystemValue::PrimitiveId => BuiltIn::PrimitiveId,
        SystemValue::SampleIndex => BuiltIn::SampleId,
        SystemValue::IsFrontFace if is_pixel => BuiltIn::FrontFacing,
        SystemValue::Coverage => BuiltIn::SampleMask,
        SystemValue::InnerCoverage => BuiltIn::FullyCoveredEXT,
        SystemValue::Depth | SystemValue::DepthLessEqual | SystemValue::DepthGreaterEqual => BuiltIn::FragDepth,
        SystemValue::StencilRef => BuiltIn::FragStencilRefEXT,
        SystemValue::DispatchThreadId => BuiltIn::GlobalInvocationId,
        SystemValue::GroupId => BuiltIn::WorkgroupId,
        SystemValue::GroupIndex => BuiltIn::LocalInvocationIndex,
        SystemValue::GroupThreadId => BuiltIn::LocalInvocationId,
        SystemValue::ViewId => BuiltIn::ViewIndex,
        SystemValue::Barycentrics if element.modifiers.contains(InterpolationModifiers::NO_PERSPECTIVE) => {
            BuiltIn::BaryCoordNoPerspKHR
        }
        SystemValue::Barycentrics => BuiltIn::BaryCoordKHR,
        SystemValue::CullPrimitive => BuiltIn::CullPrimitiveEXT,
        _ => return Ok(None),
    }))
}

fn link_explicitly(
    located: &[(ElementId, &Element)],
    types: &Types,
    links: &mut IndexVec<ElementId, Link>,
) -> Result<(), Diagnostic> {
    let mut taken = [RangeSet::default(), RangeSet::default()];
    for &(id, element) in located {
        let error = |fault: &str| Err(Diagnostic::error(element.span, format!("'{}' {fault}", element.spelling)));
        let Some(location) = element.location else {
            return error("needs a 'vk::location', since others beside it have one");
        };
        let Some(taken) = taken.get_mut(element.blend_index.unwrap_or(0) as usize) else {
            return error("must have a 'vk::index' of 0 or 1");
        };
        let last = location.saturating_add(footprint(element, types).locations - 1);
        if taken.overlaps(location, last) {
            return error(&format!("at location {location} overlaps another variable"));
        }
        taken.insert(location, last);
        links[id] = Link::Location { location, component: 0 };
    }
    Ok(())
}

/// Puts each element into the first locations that have enough components left.
fn link_packed(located: &[(ElementId, &Element)], types: &Types, links: &mut IndexVec<ElementId, Link>) {
    let mut used_components = Vec::<u32>::new();
    for &(id, element) in located {
        let Footprint { locations, components } = footprint(element, types);
        let alignment = element.scalar.size().div_ceil(4);
        let free = used_components.windows(locations as usize).enumerate().find_map(|(location, used)| {
            let component = used.iter().max()?.next_multiple_of(alignment);
            (component + components <= 4).then_some((location, component))
        });
        let (location, component) = free.unwrap_or((used_components.len(), 0));
        let end = location + locations as usize;
        used_components.resize(used_components.len().max(end), 0);
        used_components[location..end].fill(component + components);
        links[id] = Link::Location { location: location as u32, component };
    }
}

struct Footprint {
    locations: u32,
    /// In each location.
    components: u32,
}

fn footprint(element: &Element, types: &Types) -> Footprint {
    let (vectors, lanes) = match types[element.ty] {
        Type::Matrix { rows, columns: 1, .. } => (1, rows.into()),
        Type::Matrix { rows, columns, .. } => (rows.into(), columns.into()),
        _ => (1, types.lanes(element.ty)),
    };
    let components = lanes * element.scalar.size().div_ceil(4);
    let locations = element.dimensions.iter().product::<u32>() * vectors * components.div_ceil(4);
    Footprint { locations, components: components.min(4) }
}
