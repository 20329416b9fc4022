//! Direct3D 12's rules for entry points and resources. The container is signed, so nothing checks them after us.

use hlslc_base::{Diagnostic, ShaderModel, Span, Stage};
use hlslc_interface::{
    Element, Interpolation, Role, SignatureKind, SystemValue, TessellationDomain, Topology, Type, Types,
};

use crate::flags::ShaderFlags;
use crate::interface::Interface;
use crate::program::Program;

const LONGEST_SEMANTIC: usize = 64;
const LARGEST_STRIDE: u32 = 2048;
const MOST_GEOMETRY_SCALARS: u32 = 1024;
const MOST_MESH_REGISTERS: u32 = 32;
const TESSELLATION_FACTORS: std::ops::RangeInclusive<f32> = 1.0..=64.0;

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
            check_threads(interface, self.model(), self.functions[interface.entry.function].needs.flags)?;
            match interface.point.stage {
                Stage::Pixel => check_pixel(interface)?,
                Stage::Hull | Stage::Domain => check_tessellation(interface)?,
                Stage::Geometry | Stage::Mesh => check_output_size(interface)?,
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

fn check_threads(interface: &Interface, model: ShaderModel, flags: ShaderFlags) -> Checked {
    let (point, span) = (interface.point, interface.point.span);
    if let Some(size) = point.properties.wave_size {
        require(matches!(point.stage, Stage::Compute | Stage::Node), span, || {
            "only a compute or node shader can set its wave size".into()
        })?;
        let (what, minor) = if size.max.is_some() { ("a range of wave sizes", 8) } else { ("a wave size", 6) };
        require(model.at_least(6, minor), span, || format!("{what} needs shader model 6.{minor}"))?;
    }
    let [x, y, z] = point.properties.thread_group_size.unwrap_or([1; 3]);
    let has_quads = if (y, z) == (1, 1) { x % 4 == 0 } else { x % 2 == 0 && y % 2 == 0 };
    require(
        has_quads || !point.stage.has_thread_groups() || !flags.contains(ShaderFlags::USES_DERIVATIVES),
        span,
        || "derivatives need threads in quads: a row that is a multiple of 4, or an even width and height".into(),
    )
}

fn check_pixel(interface: &Interface) -> Checked {
    let second = |values: &[SystemValue], is_input: bool| {
        let is_one =
            |element: &&Element| values.contains(&element.system_value) && element.point.is_input() == is_input;
        let mut found = interface.signature.elements.values().filter(is_one);
        found.next().zip(found.next())
    };
    if let Some((_, depth)) =
        second(&[SystemValue::Depth, SystemValue::DepthLessEqual, SystemValue::DepthGreaterEqual], false)
    {
        return Err(Diagnostic::error(depth.span, "a pixel shader can output only one kind of depth"));
    }
    if let Some((_, coverage)) = second(&[SystemValue::Coverage, SystemValue::InnerCoverage], true) {
        return Err(Diagnostic::error(
            coverage.span,
            "a pixel shader cannot read both SV_Coverage and SV_InnerCoverage",
        ));
    }
    let has_perspective = |element: &Element| {
        matches!(
            element.interpolation,
            Interpolation::Linear | Interpolation::LinearCentroid | Interpolation::LinearSample
        )
    };
    second(&[SystemValue::Barycentrics], true).map_or(Ok(()), |(first, other)| {
        require(has_perspective(first) != has_perspective(other), other.span, || {
            "of two sets of barycentrics, exactly one must be 'noperspective'".into()
        })
    })
}

fn check_tessellation(interface: &Interface) -> Checked {
    let (point, properties) = (interface.point, &interface.point.properties);
    let (edges, insides) = match properties.domain {
        Some(TessellationDomain::Isoline) => (2, 0),
        Some(TessellationDomain::Triangle) => (3, 1),
        _ => (4, 2),
    };
    for (value, wanted) in [(SystemValue::TessFactor, edges), (SystemValue::InsideTessFactor, insides)] {
        let found = interface.signature.elements.values().find(|element| element.system_value == value);
        let fits = found.map_or(wanted == 0 || point.stage == Stage::Domain, |element| element.rows() == wanted);
        require(fits, found.map_or(point.span, |element| element.span), || {
            format!("a patch of this domain must have {wanted} of {}", value.name())
        })?;
    }
    if point.stage == Stage::Domain {
        return Ok(());
    }
    let is_lines = properties.output_topology == Some(Topology::Line);
    require(properties.output_topology == Some(Topology::Point) || is_lines == (insides == 0), point.span, || {
        "isolines are output as points or lines, and other patches as points or triangles".into()
    })?;
    require(properties.max_tess_factor.is_none_or(|factor| TESSELLATION_FACTORS.contains(&factor)), point.span, || {
        format!("'maxtessfactor' must be from {} to {}", TESSELLATION_FACTORS.start(), TESSELLATION_FACTORS.end())
    })
}

fn check_output_size(interface: &Interface) -> Checked {
    let point = interface.point;
    if point.stage == Stage::Mesh {
        let registers = [SignatureKind::Output, SignatureKind::PatchOrPrimitive]
            .map(|kind| interface.scalar_count(kind, 0).div_ceil(4));
        return require(registers[0] + registers[1] <= MOST_MESH_REGISTERS, point.span, || {
            format!("a mesh's vertex and primitive together can take at most {MOST_MESH_REGISTERS} registers")
        });
    }
    let scalars: u32 =
        interface.listed(SignatureKind::Output).map(|(_, element)| element.rows() * u32::from(element.columns)).sum();
    let vertices = point.properties.max_vertex_count.unwrap_or(0);
    require(vertices * scalars <= MOST_GEOMETRY_SCALARS, point.span, || {
        format!(
            "{vertices} vertices of {scalars} scalars are more than the {MOST_GEOMETRY_SCALARS} that a geometry shader can output"
        )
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
