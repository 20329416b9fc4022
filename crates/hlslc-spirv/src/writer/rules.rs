//! The rules for declarations, which hold even for those that the code never uses.

use hlslc_base::{Diagnostic, Stage};
use hlslc_interface::{Element, Origin, Resource, ResourceKind, Scalar, Signature, SignaturePoint, SystemValue};

use super::Writer;

/// The built-ins that `[[vk::builtin]]` gives as one 32-bit integer.
const INTEGER_BUILT_INS: [&str; 4] = ["BaseVertex", "BaseInstance", "DrawIndex", "DeviceIndex"];

impl Writer<'_> {
    pub(super) fn check_declarations(&mut self) -> Result<(), Diagnostic> {
        let module = self.module;
        let mut push_constants = module.resources.values().filter(|each| each.origin == Origin::PushConstant);
        if let Some((first, second)) = push_constants.next().zip(push_constants.next())
            && module.target.profile.stage != Stage::Library
        {
            let error =
                Diagnostic::error(second.vulkan.origin_span, "a shader can have only one block of push constants");
            return Err(error.with_note(first.span, "this is the first"));
        }
        module.resources.values().try_for_each(|resource| self.check_resource(resource))
    }

    fn check_resource(&mut self, declaration: &Resource) -> Result<(), Diagnostic> {
        let (types, Some(resource)) = (self.types, self.types.resource(declaration.ty)) else { return Ok(()) };
        if resource.kind == ResourceKind::ConstantBuffer
            && matches!(declaration.origin, Origin::Block | Origin::Globals)
        {
            return self.layouts(self.layout_rule(true)).check_overlap(types, resource.element);
        }
        let Some(format) =
            declaration.vulkan.image_format.as_deref().filter(|&name| name != "unknown" && resource.is_writable())
        else {
            return Ok(());
        };
        let (wanted, name) = match (format.ends_with("ui"), format.ends_with('i'), format.contains("64")) {
            (true, _, true) => (Scalar::U64, "uint64_t"),
            (true, ..) => (Scalar::U32, "uint"),
            (_, true, true) => (Scalar::I64, "int64_t"),
            (_, true, _) => (Scalar::I32, "int"),
            _ => (Scalar::F32, "float"),
        };
        if self.texel_scalar(resource) == wanted {
            return Ok(());
        }
        Err(Diagnostic::error(declaration.span, format!("the format '{format}' is read as '{name}', not as this type")))
    }
}

pub(super) fn check_signature(signature: &Signature) -> Result<(), Diagnostic> {
    signature.elements.values().try_for_each(|element| {
        element_fault(element)
            .map_or(Ok(()), |fault| Err(Diagnostic::error(element.span, format!("'{}' {fault}", element.path))))
    })
}

fn element_fault(element: &Element) -> Option<&'static str> {
    let is_integer = matches!(element.scalar, Scalar::I32 | Scalar::U32) && (element.rows(), element.columns) == (1, 1);
    let is_vector = element.dimensions.is_empty() && element.rows() == 1 && element.scalar != Scalar::F16;
    let is_position = element.system_value == SystemValue::Position;
    if element.blend_index.is_some() && element.point != SignaturePoint::PixelOut {
        Some("is not a pixel shader's output, so it cannot have 'vk::index'")
    } else if element.built_in.as_deref().is_some_and(|name| INTEGER_BUILT_INS.contains(&name)) && !is_integer {
        Some("must be one 32-bit integer, like its built-in")
    } else if is_position && (element.rows() > 1 || element.point == SignaturePoint::VertexOut && !is_vector) {
        Some("is the position, which must be a vector of 32-bit floats")
    } else {
        None
    }
}
