//! The part RDAT: a library's resources, functions and subobjects, as the runtime links them.

mod nodes;
mod stages;
mod tables;

use hlslc_base::{Diagnostic, Profile, ShaderModel, Stage};
use hlslc_container::ShaderFlags;
use hlslc_interface::root_signature::Scope;
use hlslc_interface::{Access, Role, Subobject, SubobjectKind};
use hlslc_ir::FunctionId;

use self::tables::{NONE, Section, Tables};
use super::program_version;
use crate::code::Needs;
use crate::interface::Interface;
use crate::program::Program;
use crate::{Options, numbers};

/// The flags that a shader model brought, by its minor version.
const FLAGS_BY_MODEL: [(u8, ShaderFlags); 6] = [
    (1, ShaderFlags::VIEW_ID.union(ShaderFlags::BARYCENTRICS)),
    (4, ShaderFlags::SHADING_RATE),
    (5, ShaderFlags::RAY_TRACING_TIER_1_1.union(ShaderFlags::SAMPLER_FEEDBACK)),
    (6, ShaderFlags::INT64_ATOMICS_ON_GROUP_SHARED),
    (7, ShaderFlags::ADVANCED_TEXTURE_OPERATIONS.union(ShaderFlags::WRITABLE_MULTISAMPLED_TEXTURES)),
    (8, ShaderFlags::SAMPLE_COMPARE_GRADIENT_OR_BIAS.union(ShaderFlags::EXTENDED_COMMAND_INFO)),
];

pub(super) fn gather(program: &mut Program, interfaces: &[Interface]) -> Result<Tables, Diagnostic> {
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
            resource.reorder_coherent,
        ];
        let flags = flags.iter().rev().fold(0, |word, &flag| word << 1 | u32::from(flag));
        let (kind, name, at) = (numbers::resource_kind(bound.ty.kind), tables.string(&resource.name), bound.binding);
        tables.record(
            Section::Resources,
            &[bound.class() as u32, kind, bound.id, at.space, at.register, bound.last_register(), name, flags],
        );
    }
    let mut imports: Vec<_> = program.imports.values().flatten().collect();
    imports.sort_unstable();
    for &import in imports {
        tables.string(program.module.names.text(program.module.functions[import].name));
    }
    for id in program.functions.ids() {
        add_function(&mut tables, program, interfaces, id);
    }
    program.ir.subobjects.iter().try_for_each(|subobject| add_subobject(&mut tables, subobject, program.options))?;
    Ok(tables)
}

fn add_subobject(tables: &mut Tables, subobject: &Subobject, options: &Options) -> Result<(), Diagnostic> {
    let name = tables.string(&subobject.name);
    let (kind, [a, b, c, d]) = match &subobject.kind {
        &SubobjectKind::StateObjectConfig { flags } => (0, [flags, 0, 0, 0]),
        SubobjectKind::RootSignature { is_local, declared } => {
            let bytes = options.serialize_root_signature(
                declared,
                subobject.span,
                if *is_local { Scope::Local } else { Scope::Global },
            )?;
            (1 + u32::from(*is_local), [tables.bytes(&bytes), bytes.len() as u32, 0, 0])
        }
        SubobjectKind::ExportsAssociation { subobject, exports } => {
            let subobject = tables.string(subobject);
            let exports: Vec<_> = exports.iter().map(|export| tables.string(export)).collect();
            (8, [subobject, tables.list(&exports), 0, 0])
        }
        &SubobjectKind::ShaderConfig { max_payload_size, max_attribute_size } => {
            (9, [max_payload_size, max_attribute_size, 0, 0])
        }
        &SubobjectKind::PipelineConfig { max_recursion_depth, flags: None } => (10, [max_recursion_depth, 0, 0, 0]),
        &SubobjectKind::PipelineConfig { max_recursion_depth, flags: Some(flags) } => {
            (12, [max_recursion_depth, flags, 0, 0])
        }
        SubobjectKind::HitGroup { any_hit, closest_hit, intersection } => {
            let names = [any_hit, closest_hit, intersection.as_deref().unwrap_or("")].map(|name| tables.string(name));
            (11, [intersection.is_some().into(), names[0], names[1], names[2]])
        }
    };
    tables.record(Section::Subobjects, &[kind, name, a, b, c, d]);
    Ok(())
}

fn add_function(tables: &mut Tables, program: &mut Program, interfaces: &[Interface], id: FunctionId) {
    let written = &program.functions[id];
    let interface =
        written.interface.map(|index| &interfaces[index]).filter(|interface| interface.entry.function == id);
    let (stage, needs) = (interface.map_or(Stage::Library, |interface| interface.point.stage), written.needs.clone());
    let symbol = program.module.names.text(program.module.functions[written.id].name);
    let plain_name = symbol.strip_prefix("\x01?").and_then(|rest| rest.split('@').next()).unwrap_or(symbol);
    let mut fields = vec![tables.string(symbol), tables.string(plain_name), tables.list_or_none(&written.resources)];
    let imports = needs.imports.iter().map(|&import| program.module.names.text(program.module.functions[import].name));
    let imports: Vec<_> = imports.map(|symbol| tables.string(symbol)).collect();
    fields.extend([tables.list_or_none(&imports), stage as u32]);
    for role in [Role::RayPayload, Role::HitAttributes] {
        fields.push(
            interface
                .and_then(|interface| interface.parameter(role))
                .map_or(0, |parameter| program.size_of(parameter.ty)),
        );
    }
    let features = needs.flags.features().bits();
    let stages = needs.stages & if interface.is_some() { 1 << stage as u16 } else { u16::MAX };
    let version = program_version(Profile::new(stage, first_model(&needs, interface)));
    let [fewest, most] = interface.and_then(Interface::wave_lanes).unwrap_or_default();
    let properties = interface.map(|interface| &interface.point.properties);
    let node = properties.and_then(|properties| Some((properties.node.as_ref()?, properties.thread_group_size?)));
    let mut flags = u32::from(node.is_some_and(|(node, _)| node.is_program_entry));
    let shared_size = needs.shared.iter().map(|&global| program.size_of(program.ir.globals[global].ty)).sum();
    let details = match (node, interface) {
        (Some((node, group_size)), _) => nodes::add_node(tables, program, node, group_size, shared_size),
        (None, Some(interface)) if program.ir.target.profile.model.at_least(6, 9) => {
            flags = stages::flags(interface, needs.flags.contains(ShaderFlags::VIEW_ID));
            stages::add_stage(tables, program, interface, shared_size)
        }
        _ => NONE,
    };
    fields.extend([
        features as u32,
        (features >> 32) as u32,
        stages.into(),
        version,
        fewest | most << 8 | flags << 16,
        details,
    ]);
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
