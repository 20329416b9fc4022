//! What a stage's attributes say: at the head of the program, and again in the part STAT.

use hlslc_base::Stage;
use hlslc_container::Features;
use hlslc_interface::{InputPrimitive, Partitioning, Role, Signature, TessellationDomain, Topology};
use hlslc_ir::Module;

use super::tokens::opcode::*;
use super::tokens::{EARLY_DEPTH_STENCIL, instruction};
use super::usage::Usage;

const REFACTORING_ALLOWED: u32 = 1 << 11;
/// The features that also have a global flag.
const FEATURE_FLAGS: [(Features, u32); 4] = [
    (Features::DOUBLES, 1 << 12),
    (Features::RAW_BUFFERS_IN_MODEL_4, 1 << 14),
    (Features::DOUBLE_EXTENSIONS, 1 << 17),
    (Features::SHADER_EXTENSIONS_11_1, 1 << 18),
];

/// In Direct3D's numbers, and 0 where the stage has no such thing.
#[derive(Default)]
struct Settings {
    input_primitive: u32,
    output_topology: u32,
    input_points: u32,
    output_points: u32,
    domain: u32,
    partitioning: u32,
    tessellator_output: u32,
}

impl Settings {
    fn of(module: &Module, signature: &Signature) -> Self {
        let point = &module.entries[0].point;
        let properties = &point.properties;
        let mut settings = Settings {
            output_points: properties.output_control_points.unwrap_or(0),
            domain: properties.domain.map_or(0, |domain| match domain {
                TessellationDomain::Isoline => 1,
                TessellationDomain::Triangle => 2,
                TessellationDomain::Quad => 3,
            }),
            partitioning: properties.partitioning.map_or(0, |partitioning| match partitioning {
                Partitioning::Integer => 1,
                Partitioning::PowerOfTwo => 2,
                Partitioning::FractionalOdd => 3,
                Partitioning::FractionalEven => 4,
            }),
            tessellator_output: properties.output_topology.map_or(0, |topology| match topology {
                Topology::Point => 1,
                Topology::Line => 2,
                Topology::Triangle | Topology::TriangleClockwise => 3,
                Topology::TriangleCounterclockwise => 4,
            }),
            ..Settings::default()
        };
        for (id, parameter) in point.parameters.iter() {
            let vertices =
                || signature.find(id, &[]).and_then(|element| signature.elements[element].vertices).unwrap_or(0);
            match parameter.role {
                Role::InputPrimitive(primitive) => {
                    settings.input_primitive = match primitive {
                        InputPrimitive::Point => 1,
                        InputPrimitive::Line => 2,
                        InputPrimitive::Triangle => 3,
                        InputPrimitive::LineAdjacency => 6,
                        InputPrimitive::TriangleAdjacency => 7,
                    };
                }
                Role::InputPatch => (settings.input_points, settings.input_primitive) = (vertices(), 7 + vertices()),
                Role::OutputPatch if point.stage == Stage::Domain => settings.input_points = vertices(),
                Role::Stream { topology, .. } => settings.output_topology = strip_topology(topology),
                _ => {}
            }
        }
        settings
    }
}

pub(super) fn strip_topology(topology: Topology) -> u32 {
    match topology {
        Topology::Point => 1,
        Topology::Line => 3,
        _ => 5,
    }
}

/// The version, a place for the length, and the declarations that hold for the whole program.
pub(super) fn head(module: &Module, signature: &Signature, features: Features) -> Vec<u32> {
    let (profile, properties) = (module.target.profile, &module.entries[0].point.properties);
    let settings = Settings::of(module, signature);
    let mut words =
        vec![(profile.stage as u32) << 16 | u32::from(profile.model.major) << 4 | u32::from(profile.model.minor), 0];
    let mut declare = |token: u32, setting: u32, operands: &[u32]| {
        instruction(&mut words, token | setting << 11, |words| words.extend(operands))
    };
    match profile.stage {
        Stage::Hull => {
            declare(HS_DECLS, 0, &[]);
            declare(DCL_INPUT_POINTS, settings.input_points.max(1), &[]);
            declare(DCL_OUTPUT_POINTS, settings.output_points, &[]);
            declare(DCL_DOMAIN, settings.domain, &[]);
            declare(DCL_PARTITIONING, settings.partitioning, &[]);
            declare(DCL_TESSELLATOR_OUTPUT, settings.tessellator_output, &[]);
            properties
                .max_tess_factor
                .into_iter()
                .for_each(|factor| declare(DCL_MAX_TESS_FACTOR, 0, &[factor.to_bits()]));
        }
        Stage::Domain => {
            declare(DCL_INPUT_POINTS, settings.input_points, &[]);
            declare(DCL_DOMAIN, settings.domain, &[]);
        }
        _ => {}
    }
    let early = if properties.early_depth_stencil { EARLY_DEPTH_STENCIL } else { 0 };
    let needed: u32 = FEATURE_FLAGS.iter().filter(|row| features.contains(row.0)).map(|row| row.1).sum();
    declare(DCL_GLOBAL_FLAGS | REFACTORING_ALLOWED | early | needed, 0, &[]);
    properties.thread_group_size.into_iter().for_each(|size| declare(DCL_THREAD_GROUP, 0, &size));
    if profile.stage == Stage::Geometry {
        declare(DCL_INPUT_PRIMITIVE, settings.input_primitive, &[]);
        properties.instance_count.into_iter().for_each(|count| declare(DCL_INSTANCES, 0, &[count]));
        declare(DCL_MAX_OUTPUT, 0, &[properties.max_vertex_count.unwrap_or(0)]);
    }
    words
}

/// Reflection reads a stage's settings from here. Of the counts by kind of instruction, none is filled in.
pub(super) fn statistics(module: &Module, signature: &Signature, usage: &Usage) -> Vec<u32> {
    let (settings, point) = (Settings::of(module, signature), &module.entries[0].point);
    let mut words = vec![0; 37];
    words[..2].copy_from_slice(&[usage.instruction_count, usage.temporary_count]);
    words[23..26].copy_from_slice(&[
        settings.input_primitive,
        settings.output_topology,
        point.properties.max_vertex_count.unwrap_or(0),
    ]);
    let points = if point.stage == Stage::Hull { settings.output_points } else { settings.input_points };
    let instances = point.properties.instance_count.unwrap_or(0);
    words[29..34].copy_from_slice(&[
        instances,
        points,
        settings.tessellator_output,
        settings.partitioning,
        settings.domain,
    ]);
    words.truncate(if module.target.profile.model.major == 4 { 29 } else { 37 });
    words
}
