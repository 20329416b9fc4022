//! Reflection from DXIL, DXBC and Direct3D 9 bytecode.

use hlslc_container::{BindingRecord, ReadError};
use hlslc_interface::SystemValue;
use hlslc_reflect::Budget;
use hlslc_reflect::direct3d::{self as file, Buffer, Function, Parameter, Shader, Variable, class, scalar};

use super::*;

/// By their bits in the part SFI0.
const FEATURES: &str = "doubles raw_buffers_in_model_4 uavs_at_every_stage uavs_64 minimum_precision double_extensions \
    shader_extensions_11_1 level_9_comparison_filtering tiled_resources stencil_ref inner_coverage \
    typed_uav_load_formats rasterizer_ordered_views array_index_from_any_stage wave_operations int64 view_id \
    barycentrics native_16bit shading_rate ray_tracing_tier_1_1 sampler_feedback int64_atomics_on_typed_resources \
    int64_atomics_on_group_shared derivatives_in_mesh_stages resource_heap sampler_heap wave_matrices \
    int64_atomics_on_heap_resources advanced_texture_operations writable_multisampled_textures \
    sample_compare_gradient_or_bias extended_command_info";

pub(super) fn read(bytes: &[u8]) -> Result<Reflection, ReadError> {
    let (shader, mut budget) = (Shader::read(bytes)?, Budget::default());
    let resources = shader.bindings.iter().map(|binding| resource(&shader, binding, &mut budget));
    let mut resources = resources.collect::<Result<Vec<_>, _>>()?;
    shader
        .functions
        .iter()
        .flat_map(|function| &function.bindings)
        .for_each(|&position| resources[position].used = true);
    let mut entry_points: Vec<_> = shader.functions.iter().filter_map(entry_point).collect();
    // DXC does not record what a library's entry points use of their signatures.
    for entry in entry_points.iter_mut().filter(|_| shader.is_library()) {
        entry.inputs.iter_mut().chain(&mut entry.outputs).for_each(|varying| varying.used = true);
    }
    let features = FEATURES.split(' ').zip(0..).filter(|(_, bit)| shader.features.bits() >> bit & 1 != 0);
    let format = if shader.is_dxil { Format::Dxil } else { Format::Dxbc };
    Ok(Reflection {
        features: features.map(|(name, _)| name.into()).collect(),
        ..Reflection::new(format, entry_points, resources)
    })
}

fn entry_point(function: &Function) -> Option<EntryPoint> {
    let (stage, [inputs, outputs, others]) = (Stage::of(function.stage)?, &function.signatures);
    let other = |parameter| Varying {
        per_patch: stage != Stage::Mesh,
        per_primitive: stage == Stage::Mesh,
        ..varying(parameter, stage != Stage::Domain)
    };
    let mut inputs: Vec<_> = inputs.iter().map(|each| varying(each, false)).collect();
    let mut outputs: Vec<_> = outputs.iter().map(|each| varying(each, true)).collect();
    if stage == Stage::Domain { &mut inputs } else { &mut outputs }.extend(others.iter().map(other));
    let thread_group_size = function.stage.has_thread_groups().then_some(function.group_size);
    Some(EntryPoint {
        name: known(&function.name),
        stage,
        thread_group_size,
        inputs,
        outputs,
        resources: function.bindings.clone(),
    })
}

fn varying(Parameter { semantic, row }: &Parameter, is_output: bool) -> Varying {
    use Scalar::*;
    let scalar = match (row.minimum_precision, row.component_type) {
        (1 | 2, _) => MinFloat16,
        (4, _) => MinInt16,
        (5, _) => MinUint16,
        (_, number) => {
            let scalars = [Uint32, Uint32, Int32, Float32, Uint16, Int16, Float16, Uint64, Int64, Float64];
            scalars.get(number as usize).copied().unwrap_or(Uint32)
        }
    };
    // DXBC has no number for what a pixel shader writes, nor for what has no register.
    let is_built_in = row.system_value != 0 || row.register == u32::MAX || is_output;
    let built_in = SystemValue::from_name(semantic).filter(|&value| is_built_in && value != SystemValue::Arbitrary);
    let (component, length) = lanes(row.mask);
    Varying {
        built_in: built_in.map(|value| value.name().into()),
        location: Some(row.register).filter(|&register| register != u32::MAX),
        component,
        stream: row.stream,
        used: row.mask & if is_output { !row.usage_mask } else { row.usage_mask } != 0,
        ..Varying::new(Some(semantic.clone()), row.semantic_index, Type::vector(scalar, length))
    }
}

/// The first of a mask's lanes, and how many there are from it to the last.
fn lanes(mask: u8) -> (u32, u32) {
    if mask == 0 { (0, 1) } else { (mask.trailing_zeros(), mask.ilog2() + 1 - mask.trailing_zeros()) }
}

fn resource(shader: &Shader, binding: &file::Binding, budget: &mut Budget) -> Result<Resource, ReadError> {
    use Dimension::*;
    let (record, class) = (binding.record, RegisterClass::of(binding.record.class()));
    let kind = match record.kind {
        BindingRecord::CONSTANT_BUFFER => ResourceKind::ConstantBuffer,
        BindingRecord::TEXTURE_BUFFER => ResourceKind::TextureBuffer,
        BindingRecord::TEXTURE | BindingRecord::WRITABLE_TEXTURE if record.dimension == 1 => ResourceKind::TypedBuffer,
        BindingRecord::TEXTURE | BindingRecord::WRITABLE_TEXTURE => ResourceKind::Texture,
        BindingRecord::SAMPLER if record.flags & BindingRecord::IS_COMPARISON != 0 => ResourceKind::ComparisonSampler,
        BindingRecord::SAMPLER => ResourceKind::Sampler,
        BindingRecord::RAW | BindingRecord::WRITABLE_RAW => ResourceKind::RawBuffer,
        BindingRecord::ACCELERATION_STRUCTURE => ResourceKind::AccelerationStructure,
        BindingRecord::FEEDBACK_TEXTURE => ResourceKind::FeedbackTexture,
        _ if record.is_structured() => ResourceKind::StructuredBuffer,
        other => return Err(ReadError(format!("the container is damaged: {other} is no kind of binding"))),
    };
    let dimensions = [
        Texture1d,
        Texture1dArray,
        Texture2d,
        Texture2dArray,
        Texture2dMultisampled,
        Texture2dMultisampledArray,
        Texture3d,
        TextureCube,
        TextureCubeArray,
    ];
    let mut resource = Resource {
        writable: class == RegisterClass::UnorderedAccess,
        dimension: dimensions.get(record.dimension.wrapping_sub(2) as usize).copied(),
        binding: (record.register != u32::MAX).then_some(Binding {
            class: Some(class),
            space: record.space,
            index: record.register,
        }),
        count: record.count,
        used: false,
        has_counter: matches!(record.kind, BindingRecord::APPEND..=BindingRecord::COUNTED),
        ..Resource::new(&binding.name, kind)
    };
    let buffer = binding.buffer.map(|position| &shader.buffers[position]);
    match kind {
        ResourceKind::Texture | ResourceKind::TypedBuffer => {
            resource.ty = scalar_of(binding.texel).map(|scalar| Type::vector(scalar, record.lanes()))
        }
        ResourceKind::StructuredBuffer => {
            let element = buffer.and_then(|buffer| buffer.variables.first());
            resource.ty = element
                .map(|element| Converter { has_rows: false, budget }.ty(&element.member.ty))
                .transpose()?
                .flatten();
            resource.size = Some(record.samples);
        }
        ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer => {
            resource.size = Some(buffer.map_or(record.samples, |buffer| buffer.size));
            resource.ty = buffer.filter(|_| !shader.is_stripped).map(|buffer| contents(buffer, budget)).transpose()?;
        }
        _ => {}
    }
    Ok(resource)
}

fn contents(buffer: &Buffer, budget: &mut Budget) -> Result<Type, ReadError> {
    let (mut converter, mut members) = (Converter { has_rows: true, budget }, Vec::new());
    // A `ConstantBuffer` is listed as a `cbuffer` of one struct, which has the buffer's name.
    if let [Variable { member, .. }] = &buffer.variables[..]
        && member.ty.class == class::STRUCT
        && member.ty.elements <= 1
        && buffer.name.trim_start_matches("$$") == member.name
    {
        return Ok(Type::structure(None, converter.members(&member.ty)?));
    }
    for variable in &buffer.variables {
        let (used, default) =
            (Some(variable.flags & Variable::IS_USED != 0), variable.default.as_deref().unwrap_or_default());
        converter.budget.spend(default.len(), 0)?;
        members.extend(converter.member(&variable.member)?.map(|member| Member {
            used,
            default_words: words(default),
            ..member
        }));
    }
    Ok(Type::structure(None, members))
}

fn words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}

/// Direct3D records no strides, so they follow from its two rules of layout.
struct Converter<'a> {
    has_rows: bool,
    budget: &'a mut Budget,
}

impl Converter<'_> {
    /// `None` for an object.
    fn ty(&mut self, ty: &file::Type) -> Result<Option<Type>, ReadError> {
        self.budget.spend(ty.name.as_ref().map_or(0, String::len), 0)?;
        let single = match (ty.class, scalar_of(ty.scalar)) {
            (class::STRUCT, _) => {
                // LLVM numbers the structs that would share a name.
                let name = ty.name.as_deref().unwrap_or("");
                let stem =
                    name.rsplit_once('.').filter(|(_, end)| end.parse::<u32>().is_ok()).map_or(name, |parts| parts.0);
                Type::structure(known(stem), self.members(ty)?)
            }
            (class::SCALAR | class::VECTOR, Some(scalar)) => Type::vector(scalar, ty.columns),
            (class::ROW_MAJOR | class::COLUMN_MAJOR, Some(scalar)) => {
                let row_major = ty.class == class::ROW_MAJOR;
                let packed = scalar.size().saturating_mul(if row_major { ty.columns } else { ty.rows });
                let stride = if self.has_rows { ty.row_stride() } else { packed };
                Type::matrix(scalar, [ty.rows, ty.columns], row_major, stride)
            }
            _ => return Ok(None),
        };
        if ty.elements == 0 {
            return Ok(Some(single));
        }
        let stride = if self.has_rows { round_up(single.size(), 16) } else { natural_extent(&single).0 };
        Ok(Some(Type::array(single, ty.elements, stride)))
    }

    fn members(&mut self, ty: &file::Type) -> Result<Vec<Member>, ReadError> {
        ty.members.iter().filter_map(|member| self.member(member).transpose()).collect()
    }

    fn member(&mut self, member: &file::Member) -> Result<Option<Member>, ReadError> {
        self.budget.spend(member.name.len(), 0)?;
        let (mut bit_fields, mut offset) = (Vec::new(), 0u32);
        for &(ref name, width) in &member.bit_fields {
            bit_fields.push(BitField { name: self.budget.text(name)?, offset, width });
            offset = offset.saturating_add(width);
        }
        Ok(self.ty(&member.ty)?.map(|ty| Member::new(&member.name, member.offset, ty, bit_fields)))
    }
}

/// The size with its padding, and the alignment, as in C.
fn natural_extent(ty: &Type) -> (u32, u32) {
    match ty {
        Type::Scalar { scalar } | Type::Vector { scalar, .. } | Type::Matrix { scalar, .. } => {
            (ty.size(), scalar.size())
        }
        Type::Array { length, stride, element } => (length.saturating_mul(*stride), natural_extent(element).1),
        Type::Struct { members, .. } => {
            let (end, alignment) = members.iter().fold((0, 1), |(end, alignment), member| {
                let (size, own) = natural_extent(&member.ty);
                (member.offset.saturating_add(size).max(end), own.max(alignment))
            });
            (round_up(end, alignment), alignment)
        }
    }
}

pub(super) fn round_up(size: u32, alignment: u32) -> u32 {
    size.checked_next_multiple_of(alignment).unwrap_or(u32::MAX)
}

fn scalar_of(number: u32) -> Option<Scalar> {
    Some(match number {
        scalar::BOOL => Scalar::Bool,
        scalar::INT => Scalar::Int32,
        scalar::FLOAT => Scalar::Float32,
        scalar::UINT => Scalar::Uint32,
        scalar::DOUBLE => Scalar::Float64,
        scalar::MIN8FLOAT..=scalar::MIN16FLOAT => Scalar::MinFloat16,
        scalar::MIN12INT | scalar::MIN16INT => Scalar::MinInt16,
        scalar::MIN16UINT => Scalar::MinUint16,
        scalar::INT16 => Scalar::Int16,
        scalar::UINT16 => Scalar::Uint16,
        scalar::FLOAT16 => Scalar::Float16,
        scalar::INT64 => Scalar::Int64,
        scalar::UINT64 => Scalar::Uint64,
        _ => return None,
    })
}

#[cfg(feature = "d3dbc")]
pub(super) fn read_direct3d9(bytes: &[u8]) -> Result<Reflection, ReadError> {
    use Dimension::*;
    let (shader, mut budget, mut resources) =
        (hlslc_reflect::direct3d9::Shader::read(bytes)?, Budget::default(), Vec::new());
    for constant in &shader.constants {
        let class = [RegisterClass::Boolean, RegisterClass::Integer, RegisterClass::Float, RegisterClass::Sampler]
            [constant.set];
        let kind = if class == RegisterClass::Sampler { ResourceKind::Sampler } else { ResourceKind::Constants };
        let ty = Converter { has_rows: true, budget: &mut budget }.ty(&constant.ty)?;
        // The four shapes are numbered once for textures and once for samplers.
        let shape = if let number @ (6..=9 | 11..=14) = constant.ty.scalar { Some((number - 6) % 5) } else { None };
        resources.push(Resource {
            dimension: shape.map(|shape| [Texture1d, Texture2d, Texture3d, TextureCube][shape as usize]),
            binding: Some(Binding { class: Some(class), space: 0, index: constant.first }),
            count: constant.count,
            size: ty.as_ref().map(Type::size),
            ty,
            default_words: words(&constant.default),
            ..Resource::new(&constant.name, kind)
        });
    }
    let [inputs, outputs] = [false, true].map(|is_output| {
        let varying = |each: &hlslc_reflect::direct3d9::Varying| {
            let built_ins: &[_] = match (shader.is_pixel, is_output) {
                (false, false) => &[],
                (false, true) => &["POSITION", "PSIZE"],
                (true, false) => &["VPOS", "VFACE"],
                (true, true) => &["COLOR", "DEPTH"],
            };
            let (component, length) = lanes(each.mask);
            let own =
                Varying::new(Some(each.semantic.into()), each.semantic_index, Type::vector(Scalar::Float32, length));
            let built_in = built_ins.contains(&each.semantic).then(|| each.semantic.into());
            Varying { built_in, location: each.register, component, ..own }
        };
        shader.varyings[usize::from(is_output)].iter().map(varying).collect()
    });
    let (stage, all) = (if shader.is_pixel { Stage::Pixel } else { Stage::Vertex }, (0..resources.len()).collect());
    let entry_point = EntryPoint { name: None, stage, thread_group_size: None, inputs, outputs, resources: all };
    Ok(Reflection::new(Format::D3d9, vec![entry_point], resources))
}
