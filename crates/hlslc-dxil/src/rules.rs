//! Direct3D 12's rules for entry points and resources. The container is signed, so nothing checks them after us.

use hlslc_base::{Diagnostic, ShaderModel, Span, Stage};
use hlslc_interface::{Role, SignatureKind, Type, Types};

use crate::interface::Interface;
use crate::program::Program;

const LONGEST_SEMANTIC: usize = 64;
const LARGEST_STRIDE: u32 = 2048;
const MOST_MESH_REGISTERS: u32 = 32;

type Checked = Result<(), Diagnostic>;

fn require(holds: bool, span: Span, message: impl FnOnce() -> String) -> Checked {
    if holds { Ok(()) } else { Err(Diagnostic::error(span, message())) }
}

impl Program<'_> {
    pub(crate) fn check_rules(&mut self) -> Checked {
        for position in 0..self.bindings.list.len() {
            let bound = &self.bindings.list[position];
            let (resource, ty) = (&self.ir.resources[bound.resource], bound.ty);
            require(!(bound.has_counter && resource.globally_coherent), resource.span, || {
                format!("'{}' uses its counter, so it cannot be globallycoherent", resource.name)
            })?;
            let stride = if ty.kind.is_structured() { self.element_size(ty) } else { 0 };
            require(stride <= LARGEST_STRIDE, resource.span, || {
                format!("an element of '{}' takes {stride} bytes, but may take at most {LARGEST_STRIDE}", resource.name)
            })?;
        }
        for interface in &self.interfaces {
            check_semantics(interface)?;
            check_wave_size(interface, self.model())?;
            match interface.point.stage {
                Stage::Mesh => check_mesh_size(interface)?,
                stage if stage.is_ray_tracing() => check_ray_parameters(interface, &self.ir.types)?,
                _ => {}
            }
        }
        Ok(())
    }
}

fn check_semantics(interface: &Interface) -> Checked {
    interface.signature.elements.values().try_for_each(|element| {
        require(element.name.len() <= LONGEST_SEMANTIC, element.span, || {
            format!("a semantic can have at most {LONGEST_SEMANTIC} characters")
        })
    })
}

fn check_wave_size(interface: &Interface, model: ShaderModel) -> Checked {
    let (point, span) = (interface.point, interface.point.span);
    if let Some(size) = point.properties.wave_size {
        require(matches!(point.stage, Stage::Compute | Stage::Node), span, || {
            "only a compute or node shader can set its wave size".into()
        })?;
        let (what, minor) = if size.max.is_some() { ("a range of wave sizes", 8) } else { ("a wave size", 6) };
        require(model.at_least(6, minor), span, || format!("{what} needs shader model 6.{minor}"))?;
    }
    Ok(())
}

fn check_mesh_size(interface: &Interface) -> Checked {
    let registers = [SignatureKind::Output, SignatureKind::PatchOrPrimitive]
        .map(|kind| interface.scalar_count(kind, 0).div_ceil(4));
    require(registers[0] + registers[1] <= MOST_MESH_REGISTERS, interface.point.span, || {
        format!("a mesh's vertex and primitive together can take at most {MOST_MESH_REGISTERS} registers")
    })
}

fn check_ray_parameters(interface: &Interface, types: &Types) -> Checked {
    let point = interface.point;
    let (roles, description): (&[Role], _) = match point.stage {
        Stage::AnyHit | Stage::ClosestHit => {
            (&[Role::RayPayload, Role::HitAttributes], "an inout struct and then an in struct")
        }
        Stage::Miss | Stage::Callable => (&[Role::RayPayload], "one inout struct"),
        _ => (&[], "no parameters"),
    };
    let found = point
        .parameters
        .values()
        .map(|parameter| matches!(types[parameter.ty], Type::Struct(_)).then_some(parameter.role));
    require(found.eq(roles.iter().copied().map(Some)), point.span, || {
        format!("a {} shader takes {description}", point.stage.name())
    })
}
