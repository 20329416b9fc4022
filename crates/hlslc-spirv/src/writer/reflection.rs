//! HLSL's names for things: those of blocks' types, and what `-fspv-reflect` records.

use hlslc_interface::{Norm, Origin, Qualifiers, Resource, ResourceKind, ResourceType, Scalar, Type, TypeId};
use spirv::{Decoration, Op as Spv};

use super::Writer;
use super::descriptors::View;
use crate::assembler::Id;
use crate::features::Extension;

impl Writer<'_> {
    pub(super) fn block_name(&self, resource: ResourceType, view: View, declaration: Option<&Resource>) -> String {
        let element = self.type_name(resource.element, resource.qualifiers);
        match declaration.map(|each| (each.origin, &each.name)) {
            _ if view == View::Counter => "type.ACSBuffer.counter".into(),
            Some((Origin::Block | Origin::Globals, name)) => format!("type.{name}"),
            Some((Origin::PushConstant, _)) => format!("type.PushConstant.{element}"),
            _ if element.is_empty() => format!("type.{}", resource.name()),
            _ => format!("type.{}.{element}", resource.name()),
        }
    }

    pub(super) fn reflect_semantic(&mut self, variable: Id, semantic: &str) {
        self.decorate_with_text(variable, Decoration::UserSemantic, semantic);
    }

    pub(super) fn reflect_counter(&mut self, buffer: Id, counter: Id) {
        self.require_extension(Extension::HLSL_FUNCTIONALITY);
        self.out.decorations.push(Spv::DecorateId, words![buffer, Decoration::CounterBuffer, counter]);
    }

    pub(super) fn reflect_resource(&mut self, variable: Id, declaration: &Resource, resource: ResourceType) {
        let (name, element) =
            (resource.name().to_ascii_lowercase(), self.type_name(resource.element, resource.qualifiers));
        let text = match resource.kind {
            ResourceKind::ConstantBuffer if declaration.origin == Origin::Block => "cbuffer".into(),
            ResourceKind::TextureBuffer if declaration.origin == Origin::Block => "tbuffer".into(),
            ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer | ResourceKind::Sampler { .. } => return,
            ResourceKind::MultisampledTexture { samples: samples @ 1.., .. } => format!("{name}:<{element},{samples}>"),
            _ if element.is_empty() => name,
            _ => format!("{name}:<{element}>"),
        };
        self.require_extension(Extension::USER_TYPE);
        self.decorate_with_text(variable, Decoration::UserTypeGOOGLE, &text);
    }

    fn decorate_with_text(&mut self, id: Id, decoration: Decoration, text: &str) {
        self.require_extension(Extension::HLSL_FUNCTIONALITY);
        self.out.decorations.push_text(Spv::DecorateString, words![id, decoration], text, &[]);
    }

    fn type_name(&self, ty: TypeId, qualifiers: Qualifiers) -> String {
        let norm = match qualifiers.norm {
            Norm::None => "",
            Norm::Signed => "snorm ",
            Norm::Unsigned => "unorm ",
        };
        let scalar = |scalar: Scalar| if qualifiers.half { "half" } else { scalar.hlsl_name() };
        match self.types[ty] {
            Type::Scalar(own) => format!("{norm}{}{}", scalar(own), if qualifiers.single_lane { "1" } else { "" }),
            Type::Vector(own, lanes) => format!("{norm}{}{lanes}", scalar(own)),
            Type::Matrix { scalar: own, rows, columns } => format!("{}{rows}x{columns}", scalar(own)),
            Type::Array { element, len } => format!("{}[{}]", self.type_name(element, qualifiers), len.unwrap_or(0)),
            Type::Struct(id) => self.types[id].name.clone(),
            _ => String::new(),
        }
    }
}
