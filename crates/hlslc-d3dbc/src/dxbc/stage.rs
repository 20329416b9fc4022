//! What a stage's attributes and the options say, and the declarations that hold it.

use hlslc_base::Stage;
use hlslc_container::Features;
use hlslc_interface::{InputPrimitive, Partitioning, Role, Signature, TessellationDomain, Topology};
use hlslc_ir::{Flags, Module, Op};

use super::streams::Stream;
use super::tokens::opcode::*;
use super::tokens::{EARLY_DEPTH_STENCIL, instruction};
use crate::CompileFlags;

const REFACTORING_ALLOWED: u32 = 1 << 11;
const SKIP_OPTIMIZATION: u32 = 1 << 15;
const ALL_RESOURCES_BOUND: u32 = 1 << 19;
/// The features that also have a global flag.
const FEATURE_FLAGS: [(Features, u32); 5] = [
    (Features::DOUBLES, 1 << 12),
    (Features::RAW_BUFFERS_IN_MODEL_4, 1 << 14),
    (Features::MINIMUM_PRECISION, 1 << 16),
    (Features::DOUBLE_EXTENSIONS, 1 << 17),
    (Features::SHADER_EXTENSIONS_11_1, 1 << 18),
];

/// In Direct3D's numbers, and 0 where the stage has no such thing.
#[derive(Default)]
pub(super) struct Settings {
    pub input_primitive: u32,
    pub output_topology: u32,
    pub input_points: u32,
    pub output_points: u32,
    pub domain: u32,
    pub partitioning: u32,
    pub tessellator_output: u32,
}

impl Settings {
    pub(super) fn of(module: &Module, signature: &Signature, streams: &[Stream]) -> Self {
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
            output_topology: streams.first().map_or(0, |stream| stream.topology()),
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

                _ => {}
            }
        }
        settings
    }
}

/// The version, a place for the length, and the declarations that hold for the whole program.
pub(super) fn head(module: &Module, settings: &Settings, features: Features, flags: CompileFlags) -> Vec<u32> {
    let (profile, properties) = (module.target.profile, &module.entries[0].point.properties);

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
    let is_model_5 = profile.model.major >= 5;
    let asked = [
        // Model 4 cannot mark an instruction as precise.
        (REFACTORING_ALLOWED, is_model_5 || !flags.contains(CompileFlags::IEEE_STRICT) && !has_precise(module)),
        (EARLY_DEPTH_STENCIL, is_model_5 && properties.early_depth_stencil),
        (SKIP_OPTIMIZATION, profile.model.at_least(4, 1) && flags.contains(CompileFlags::SKIP_OPTIMIZATION)),
        (ALL_RESOURCES_BOUND, profile.model.at_least(5, 1) && flags.contains(CompileFlags::ALL_RESOURCES_BOUND)),
    ];
    let needed = FEATURE_FLAGS.iter().map(|row| (row.1, features.contains(row.0)));
    let global_flags: u32 = needed.chain(asked).filter(|row| row.1).map(|row| row.0).sum();
    // Like FXC, leave it out in model 4.0 where it would only allow refactoring.
    if profile.model.at_least(4, 1) || global_flags & !REFACTORING_ALLOWED != 0 || profile.stage == Stage::Compute {
        declare(DCL_GLOBAL_FLAGS | global_flags, 0, &[]);
    }
    if profile.stage == Stage::Geometry {
        declare(DCL_INPUT_PRIMITIVE, settings.input_primitive, &[]);
    }
    words
}

fn has_precise(module: &Module) -> bool {
    let mut instructions = module.functions.values().flat_map(|function| function.instructions.values());
    instructions.any(|each| {
        let is_arithmetic =
            matches!(each.op, Op::Add | Op::Subtract | Op::Multiply | Op::Divide | Op::MultiplyAdd | Op::Dot);
        each.flags.contains(Flags::PRECISE) && is_arithmetic
    })
}

/// The declarations that end those of a compute or geometry shader.
pub(super) fn declare_counts(module: &Module, words: &mut Vec<u32>) {
    let properties = &module.entries[0].point.properties;
    let mut declare = |token: u32, operands: &[u32]| instruction(words, token, |words| words.extend(operands));
    match module.target.profile.stage {
        Stage::Compute => declare(DCL_THREAD_GROUP, &properties.thread_group_size.unwrap_or([1; 3])),
        Stage::Geometry => {
            properties.instance_count.into_iter().for_each(|count| declare(DCL_INSTANCES, &[count]));
            declare(DCL_MAX_OUTPUT, &[properties.max_vertex_count.unwrap_or(0)]);
        }
        _ => {}
    }
}
