//! Where a module's resources and stage variables go, for those who ask without reading the output.

use hlslc_base::{Diagnostic, IndexVec, Stage};
use hlslc_interface::{ElementId, ResourceId, Signature, Types, VulkanOptions};
use hlslc_ir::Module;

use crate::bindings::Bindings;
use crate::locations::{self, Link};

pub enum StagePlace {
    BuiltIn,
    Location { location: u32, component: u32 },
}

/// The set and the binding of each resource that has them.
pub fn descriptors(module: &Module, options: &VulkanOptions) -> Result<Vec<(ResourceId, u32, u32)>, Diagnostic> {
    let bindings = Bindings::assign(module, options)?;
    Ok(module.resources.ids().filter_map(|id| bindings.slot(id).map(|slot| (id, slot.set, slot.binding))).collect())
}

/// `None` for an element that an inline decoration places.
pub fn stage_places(
    signature: &Signature,
    stage: Stage,
    types: &Types,
    options: &VulkanOptions,
) -> Result<IndexVec<ElementId, Option<StagePlace>>, Diagnostic> {
    let links = locations::link(signature, stage, types, options)?;
    let place = |(id, element): (ElementId, &hlslc_interface::Element)| match links[element.same_as.unwrap_or(id)] {
        _ if locations::places_itself(element) => None,
        Link::BuiltIn(_) => Some(StagePlace::BuiltIn),
        Link::Location { location, component } => Some(StagePlace::Location { location, component }),
    };
    Ok(signature.elements.iter().map(place).collect())
}
