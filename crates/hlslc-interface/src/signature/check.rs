//! The rules that a signature's elements must keep, each alone and all together.

use hlslc_base::{Diagnostic, Format, HashMap, Span, Target};

use super::semantics::Scalars;
use super::{Element, Interpolation, Interpretation, Signature, SignaturePoint, SystemValue};
use crate::{InterpolationModifiers, Scalar};

const RENDER_TARGETS: u32 = 8;

pub(super) fn check(signature: &Signature, target: Target, entry_span: Span) -> Result<(), Diagnostic> {
    let mut seen = HashMap::default();
    for element in signature.elements.values().filter(|each| each.same_as.is_none() && each.built_in.is_none()) {
        let fault = element_fault(element).or_else(|| direct3d_fault(element, target));
        if let Some(fault) = fault {
            return Err(Diagnostic::error(element.span, format!("'{}' {fault}", element.name)));
        }
        // Vulkan has one variable for all of an element's rows, so that only the first index names anything.
        // FXC lets several inputs read one register.
        let named_rows = match target.format {
            Format::Spirv => 1,
            Format::D3d9 | Format::Dxbc if element.point.is_input() => 0,
            _ => element.indices.len(),
        };
        let name = element.name.to_ascii_uppercase();
        for &index in &element.indices[..named_rows] {
            if let Some(earlier) = seen.insert((element.point, element.stream, name.clone(), index), element) {
                let [first, second] = [earlier, element].map(|each| each.path_to(index));
                let (name, place) = (&element.name, element.point.description());
                let message =
                    format!("the semantic '{name}{index}' is used twice on {place}: by '{first}' and by '{second}'");
                // As in DXC, a clash between two parameters is the whole shader's fault.
                let is_shaders = earlier.parameter != element.parameter && target.format != Format::Spirv;
                let mut error = Diagnostic::error(if is_shaders { entry_span } else { element.span }, message)
                    .with_note(earlier.span, format!("'{first}' gets it here"));
                if is_shaders {
                    error = error.with_note(element.span, format!("'{second}' gets it here"));
                }
                return Err(error);
            }
        }
    }
    Ok(())
}

fn element_fault(element: &Element) -> Option<String> {
    let (row, scalar) = (element.system_value.row(), element.scalar);
    let is_interpolated = !(element.modifiers - InterpolationModifiers::NO_INTERPOLATION).is_empty();
    let wanted = match row.scalars {
        Scalars::Float if !scalar.is_float() || scalar == Scalar::F64 => Some("floats"),
        Scalars::Integer if !scalar.is_integer() || scalar.size() == 8 => Some("integers"),
        Scalars::BoolOrInteger if scalar.is_float() || scalar.size() == 8 => Some("bools"),
        _ => None,
    };
    if let Some(wanted) = wanted {
        Some(format!("must be made of {wanted} of at most 32 bits"))
    } else if element.columns > row.max_columns {
        Some(format!("has {} components, but can have at most {}", element.columns, row.max_columns))
    } else if element.system_value == SystemValue::Target && element.indices.iter().any(|&at| at >= RENDER_TARGETS) {
        Some(format!("must have an index below {RENDER_TARGETS}"))
    } else if element.point == SignaturePoint::PixelIn && is_interpolated && !scalar.is_float() {
        Some("is not made of floats, and so cannot be interpolated".into())
    } else if element.system_value == SystemValue::Barycentrics && element.interpolation == Interpolation::Constant {
        Some("cannot be 'nointerpolation'".into())
    } else {
        None
    }
}

fn direct3d_fault(element: &Element, target: Target) -> Option<String> {
    if matches!(target.format, Format::Spirv | Format::D3d9) {
        return None;
    }
    let value = element.system_value;
    let last_index = match element.interpretation {
        Interpretation::Arbitrary | Interpretation::Target | Interpretation::TessFactor | Interpretation::ClipCull => {
            u32::MAX
        }
        _ => u32::from(value == SystemValue::Barycentrics),
    };
    if let Some(model) = value.first_model().filter(|&model| target.profile.model < model) {
        Some(format!("needs shader model {model}"))
    } else if value == SystemValue::CullPrimitive && element.scalar != Scalar::Bool {
        Some("must be a 'bool'".into())
    } else if element.scalar.size() == 8 {
        Some("is made of 64-bit values, which cannot pass between stages".into())
    } else if element.indices.iter().any(|&index| index > last_index) {
        Some(format!("cannot have an index above {last_index}, or more rows than that allows"))
    } else if matches!(value, SystemValue::Position | SystemValue::Barycentrics)
        && element.columns != value.row().max_columns
    {
        Some(format!("must have {} components", value.row().max_columns))
    } else if value == SystemValue::Position
        && element.point == SignaturePoint::PixelIn
        && element.interpolation == Interpolation::Constant
    {
        Some("cannot be 'nointerpolation'".into())
    } else {
        None
    }
}
