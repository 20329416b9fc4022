//! The part RDAT: a library's resources, functions and subobjects, as the runtime links them.

mod tables;

use hlslc_base::{Profile, ShaderModel, Stage};
use hlslc_interface::{Access, Role};
use hlslc_ir::FunctionId;

use self::tables::{NONE, Section, Tables};
use super::program_version;
use crate::code::Needs;
use crate::flags::ShaderFlags;
use crate::interface::Interface;
use crate::numbers;
use crate::program::Program;

/// The flags that a shader model brought, by its minor version.
const FLAGS_BY_MODEL: [(u8, ShaderFlags); 6] = [
    (1, ShaderFlags::VIEW_ID.union(ShaderFlags::BARYCENTRICS)),
    (4, ShaderFlags::SHADING_RATE),
    (5, ShaderFlags::RAY_TRACING_TIER_1_1.union(ShaderFlags::SAMPLER_FEEDBACK)),
    (6, ShaderFlags::INT64_ATOMICS_ON_GROUP_SHARED),
    (7, ShaderFlags::ADVANCED_TEXTURE_OPERATIONS.union(ShaderFlags::WRITABLE_MULTISAMPLED_TEXTURES)),
    (8, ShaderFlags::SAMPLE_COMPARE_GRADIENT_OR_BIAS.union(ShaderFlags::EXTENDED_COMMAND_INFO)),
];

pub(super) fn write(bytes: &mut Vec<u8>, program: &mut Program, interfaces: &[Interface]) {
    let mut tables = Tables::new();
    for bound in &program.bindings.list {
        let resource = &program.ir.resources[bound.resource];
        let is_coherent = resource.globally_coherent && bound.ty.is_writable();
        let flags = [
            is_coherent,
            bound.has_counter,
            bound.ty.access == Access::RasterizerOrdered,
            false,
            bound.has_64bit_atomics,
        ];
        let flags = flags.iter().rev().fold(0, |word, &flag| word << 1 | u32::from(flag));
        let (kind, name, at) = (numbers::resource_kind(bound.ty.kind), tables.string(&resource.name), bound.binding);
        tables.record(
            Section::Resources,
            &[bound.class() as u32, kind, bound.id, at.space, at.register, bound.last_register(), name, flags],
        );
    }
    for id in program.functions.ids() {
        add_function(&mut tables, program, interfaces, id);
    }
    tables.write(bytes);
}

fn add_function(tables: &mut Tables, program: &mut Program, interfaces: &[Interface], id: FunctionId) {
    let written = &program.functions[id];
    let interface =
        written.interface.map(|index| &interfaces[index]).filter(|interface| interface.entry.function == id);
    let (stage, needs) = (interface.map_or(Stage::Library, |interface| interface.point.stage), written.needs.clone());
    let symbol = program.module.names.text(program.module.functions[written.id].name);
    let plain_name = symbol.strip_prefix("\x01?").and_then(|rest| rest.split('@').next()).unwrap_or(symbol);
    let mut fields = vec![
        tables.string(symbol),
        tables.string(plain_name),
        tables.list_or_none(&written.resources),
        NONE,
        stage as u32,
    ];
    for role in [Role::RayPayload, Role::HitAttributes] {
        fields.push(
            interface
                .and_then(|interface| interface.parameter(role))
                .map_or(0, |parameter| program.size_of(parameter.ty)),
        );
    }
    let features = needs.flags.features().bits();
    let stages = needs.stages & if interface.is_some() { 1 << stage as u16 } else { u16::MAX };
    let version = program_version(Profile { stage, model: first_model(&needs, interface) });
    let [fewest, most] = interface.and_then(Interface::wave_lanes).unwrap_or_default();
    fields.extend([features as u32, (features >> 32) as u32, stages.into(), version, fewest | most << 8, NONE]);
    tables.record(Section::Functions, &fields);
}

/// The oldest shader model that a function can be linked for.
fn first_model(needs: &Needs, interface: Option<&Interface>) -> ShaderModel {
    let of_flags = FLAGS_BY_MODEL.iter().rfind(|row| needs.flags.intersects(row.1)).map_or(0, |row| row.0);
    let of_precision = if needs.flags.contains(ShaderFlags::LOW_PRECISION | ShaderFlags::NATIVE_16BIT) { 2 } else { 0 };
    let of_stage =
        interface.map_or(0, |interface| match (interface.point.stage, interface.point.properties.wave_size) {
            (Stage::Node, _) => 8,
            (_, Some(size)) if size.max.is_some() => 8,
            (_, Some(_)) => 6,
            (stage, _) if stage.has_thread_groups() && needs.flags.contains(ShaderFlags::USES_DERIVATIVES) => 6,
            (Stage::Mesh | Stage::Amplification, _) => 5,
            (stage, _) if stage.is_ray_tracing() => 3,
            _ => 0,
        });
    ShaderModel::new(6, needs.model.minor.max(of_flags).max(of_precision).max(of_stage))
}
