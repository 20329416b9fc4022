//! DXIL keeps its reflection in metadata, of which the part STAT has a fuller copy.

use hlslc_base::{HashMap, Stage};
use hlslc_bitcode::Type;
use hlslc_bitcode::read::Module;
use hlslc_container::{BindingRecord, Features, Parts, ReadError, ShaderFlags};
use hlslc_dxil_tools::shader::{Entry, Kind, Resource, Shader as Described};
use hlslc_dxil_tools::{Node, Program, runtime_data};
use hlslc_interface::RegisterClass;

use super::dxil_types::TypeReader;
use super::{Binding, Function, Parameter, Shader, statistic};
use crate::Budget;

/// By kind, each `D3D_SRV_DIMENSION`.
const DIMENSIONS: [u32; 19] = [0, 2, 4, 6, 8, 9, 3, 5, 7, 10, 1, 1, 1, 0, 0, 0, 0, 4, 5];
/// By component type, each `D3D_RESOURCE_RETURN_TYPE`.
const RETURN_TYPES: [u32; 17] = [6, 6, 3, 4, 3, 4, 3, 4, 5, 5, 7, 2, 1, 2, 1, 2, 1];
const MIXED: u32 = 6;
/// A `D3D_PRIMITIVE` is this, plus the control points of a patch.
const PATCHES: u32 = 7;

pub(super) fn read(parts: &Parts) -> Result<Shader, ReadError> {
    let fuller = parts.find(&[b"STAT"]).filter(|part| part.holds_module()).or(parts.find(&[b"ILDB"]));
    let part = fuller.or(parts.find(&[b"DXIL"])).ok_or_else(|| ReadError("the container holds no shader".into()))?;
    let module = Program::read(part).map_err(ReadError)?.module;
    let mut described = Described::decode(&module).map_err(|cause| part.damage(&cause))?;
    described.resources.sort_by_key(Resource::order);
    let flags = ShaderFlags::from_bits_retain(described.flags);
    let mut shader = Shader {
        is_dxil: true,
        version: (described.stage as u32) << 16 | 6 << 4 | u32::from(described.model.minor),
        creator: module
            .named("llvm.ident")
            .first()
            .and_then(|&id| Some(Node::new(&module, Some(id), "").ok()?.text(0).ok()?.into())),
        features: flags.features() - Features::USES_DERIVATIVES - Features::REQUIRES_GROUP,
        is_stripped: described.resources.iter().any(|resource| resource.name.is_empty()),
        statistics: statistics(&module, &described),
        ..Shader::default()
    };

    let (mut budget, has_minimum_precision) = (Budget::default(), !flags.contains(ShaderFlags::NATIVE_16BIT));
    let mut types =
        TypeReader::new(&module, has_minimum_precision, &mut budget).map_err(|cause| part.damage(&cause))?;
    for resource in &described.resources {
        let (name, texel) = (types.budget.text(resource.name)?, types.scalar(resource.component_type).0);
        shader.bindings.push(Binding { name, record: record(&module, resource), buffer: None, texel });
    }
    for class in [RegisterClass::ConstantBuffer, RegisterClass::UnorderedAccess, RegisterClass::ShaderResource] {
        for (resource, binding) in
            described.resources.iter().zip(&mut shader.bindings).filter(|each| each.0.class == class)
        {
            if let Some(buffer) = types.buffer(resource)? {
                binding.buffer = Some(shader.buffers.len());
                shader.buffers.push(buffer);
            }
        }
    }

    let mut function = |entry: Option<&Entry>, symbol: &str, name: &str, features, bindings| {
        let mut signatures = [const { Vec::new() }; 3];
        for (kind, list) in signatures.iter_mut().enumerate() {
            for row in entry.map(|entry| entry.rows(kind, has_minimum_precision)).unwrap_or_default() {
                list.push(Parameter::new(row, &mut budget)?);
            }
        }
        let (stage, group_size) = entry.map_or((Stage::Library, [0; 3]), |entry| (entry.stage, entry.state.group_size));
        let tests_depth_early = entry.is_some_and(|entry| entry.flags & ShaderFlags::EARLY_DEPTH_STENCIL.bits() != 0);
        let (symbol, name) = (budget.text(symbol)?, budget.text(name)?);
        Ok::<_, ReadError>(Function {
            symbol,
            name,
            stage,
            signatures,
            group_size,
            tests_depth_early,
            features,
            bindings,
        })
    };
    if !described.is_library() {
        let (entry, all) = (&described.entries[0], (0..shader.bindings.len()).collect());
        shader.functions.push(function(Some(entry), entry.name, entry.name, shader.features, all)?);
        return Ok(shader);
    }
    let entries: HashMap<_, _> = described.entries.iter().map(|entry| (entry.name, entry)).collect();
    let tables = parts.find(&[b"RDAT"]).ok_or_else(|| ReadError("the library lacks the part 'RDAT'".into()))?;
    for each in runtime_data::Sections::read(tables)?.functions()? {
        if each.resources.iter().any(|&position| position >= shader.bindings.len()) {
            return Err(tables.damage("a function uses a resource that is not listed"));
        }
        let entry = entries.get(each.symbol).copied();
        shader.functions.push(function(entry, each.symbol, each.name, each.features, each.resources)?);
    }
    shader.functions.sort_by(|first, second| first.symbol.cmp(&second.symbol));
    Ok(shader)
}

fn record(module: &Module, resource: &Resource) -> BindingRecord {
    let is_writable = resource.class == RegisterClass::UnorderedAccess;
    let either = |read_only, writable| if is_writable { writable } else { read_only };
    let lanes = match module.types.members(resource.ty).first().map(|&texel| module.types.get(texel)) {
        Some(Type::Vector { length: length @ 2..=4, .. }) => length,
        _ => 1,
    };
    let (kind, flags, samples) = match resource.kind {
        Kind::ConstantBuffer => (BindingRecord::CONSTANT_BUFFER, BindingRecord::IS_PLACED, 0),
        Kind::TextureBuffer => (BindingRecord::TEXTURE_BUFFER, BindingRecord::IS_PLACED, 0),
        Kind::Sampler => (BindingRecord::SAMPLER, if resource.mode == 1 { BindingRecord::IS_COMPARISON } else { 0 }, 0),
        Kind::RawBuffer => (either(BindingRecord::RAW, BindingRecord::WRITABLE_RAW), 0, 0),
        Kind::StructuredBuffer if resource.has_counter => (BindingRecord::COUNTED, 0, resource.size),
        Kind::StructuredBuffer => {
            (either(BindingRecord::STRUCTURED, BindingRecord::WRITABLE_STRUCTURED), 0, resource.size)
        }
        Kind::AccelerationStructure => (BindingRecord::ACCELERATION_STRUCTURE, 0, u32::MAX),
        Kind::FeedbackTexture2D | Kind::FeedbackTexture2DArray => (BindingRecord::FEEDBACK_TEXTURE, 0, u32::MAX),
        kind => {
            let samples = if kind.is_multisampled() { resource.sample_count } else { u32::MAX };
            (either(BindingRecord::TEXTURE, BindingRecord::WRITABLE_TEXTURE), (lanes - 1) << 2, samples)
        }
    };
    let returned = match resource.kind {
        Kind::ConstantBuffer | Kind::TextureBuffer | Kind::Sampler => 0,
        _ => RETURN_TYPES.get(resource.component_type as usize).copied().unwrap_or(MIXED),
    };
    let count = if resource.count == u32::MAX { 0 } else { resource.count };
    let (register, space, id, dimension) =
        (resource.register, resource.space, resource.id, DIMENSIONS[resource.kind as usize]);
    BindingRecord { kind, register, count, flags, returned, dimension, samples, space, id }
}

/// The counts of instructions are those that the compiler has recorded, if any.
fn statistics(module: &Module, described: &Described) -> Vec<u32> {
    use statistic::*;
    let mut words = vec![0u32; COUNT];
    let counters = Node::named(module, "dx.counters").into_iter();
    for (name, count) in
        counters.flat_map(|list| (0..list.len() / 2).map(move |index| (list.text(2 * index), list.word(2 * index + 1))))
    {
        let position = match name.unwrap_or_default() {
            "insts" => INSTRUCTIONS,
            "branches" => DYNAMIC_FLOW,
            "floats" => FLOAT,
            "ints" => SIGNED,
            "uints" => UNSIGNED,
            "tex_norm" => SAMPLES,
            "tex_load" => LOADS,
            "tex_cmp" => COMPARISONS,
            "tex_bias" => BIASES,
            "tex_grad" => GRADIENTS,
            "tex_store" => STORES,
            "gs_cut" => CUTS,
            "gs_emit" => EMITS,
            "barrier" => BARRIERS,
            "atomic" => ATOMICS,
            name if name.starts_with("array_") => {
                if name.ends_with("_bytes") {
                    ARRAY_SIZE
                } else {
                    ARRAY_INSTRUCTIONS
                }
            }
            _ => continue,
        };
        words[position] = words[position].saturating_add(count.unwrap_or(0));
    }
    let Some(state) = described.entries.first().map(|entry| &entry.state) else { return words };
    let settings: &[_] = match described.stage {
        Stage::Geometry => &[
            (INPUT_PRIMITIVE, state.input_primitive),
            (OUTPUT_TOPOLOGY, state.output_primitive),
            (MAX_VERTICES, state.max_vertices),
            (INSTANCES, state.instances),
        ],
        Stage::Hull => &[
            (INPUT_PRIMITIVE, PATCHES.saturating_add(state.input_points)),
            (CONTROL_POINTS, state.output_points),
            (TESSELLATOR_OUTPUT, state.output_primitive),
            (PARTITIONING, state.partitioning),
            (DOMAIN, state.domain),
        ],
        Stage::Domain => &[(CONTROL_POINTS, state.input_points), (DOMAIN, state.domain)],
        _ => &[],
    };
    settings.iter().for_each(|&(position, setting)| words[position] = setting);
    words
}
