//! Reflection from a compile.
//!
//! The declarations give every resource, used or not, with HLSL's own types, its layout and its binding. What only the
//! finished code decides is read from that code: the signatures, the features, what is used, and Direct3D 9's registers.

use hlslc_base::HashMap;
use hlslc_container::ReadError;
use hlslc_interface::{self as declared, LayoutRule, Layouts, Origin, Placed, ResourceId, ResourceType, TextureShape};
use hlslc_ir::Module;
use hlslc_reflect::Budget;

use super::direct3d::round_up;
use super::*;
use crate::Options;

type Described<T> = Result<T, ReadError>;

/// `object` is what `module` was just written as, before any stripping.
pub(crate) fn describe(module: &Module, options: &Options, object: &[u8]) -> Result<Reflection, String> {
    let mut reflection = Reflection::read(object)?;
    let mut describer =
        Describer { module, options, format: reflection.format, layouts: Vec::new(), budget: Budget::default() };
    let declarations = describer.resources().map_err(|error| error.0)?;
    let positions;
    (reflection.resources, positions) = merge(declarations, reflection.resources);

    let points: HashMap<_, _> = module.entries.iter().map(|entry| (entry.point.name.as_str(), &entry.point)).collect();
    for entry in &mut reflection.entry_points {
        entry.resources.iter_mut().for_each(|position| *position = positions[*position]);
        entry.resources.sort_unstable();
        entry.resources.dedup();
        // A name that the file has may come from an option, and is the one that the application needs.
        let point = entry
            .name
            .as_deref()
            .map_or(module.entries.first().map(|only| &only.point), |name| points.get(name).copied());
        if let Some((point, Some(stage))) = point.map(|point| (point, Stage::of(point.stage))) {
            let group_size = point.properties.thread_group_size.filter(|_| point.stage.has_thread_groups());
            (entry.name, entry.stage) = (Some(point.name.clone()), stage);
            entry.thread_group_size = group_size.or(entry.thread_group_size);
        }
    }
    let constants =
        module.specialization_constants.values().filter(|_| reflection.format == Format::Spirv).filter_map(|each| {
            Some(SpecializationConstant::new(
                known(&each.name),
                each.id,
                scalar(module.types.scalar_of(each.ty)?),
                each.default_bits,
            ))
        });
    Ok(Reflection { specialization_constants: constants.collect(), ..reflection })
}

/// Completes the declarations from the file's resources, and says where each of those went.
fn merge(mut all: Vec<Resource>, compiled: Vec<Resource>) -> (Vec<Resource>, Vec<usize>) {
    let is_sampler = |each: &Resource| matches!(each.kind, ResourceKind::Sampler | ResourceKind::ComparisonSampler);
    let mut declared = HashMap::default();
    for (position, each) in all.iter().enumerate().rev() {
        declared.insert((each.name.clone().unwrap_or_default(), is_sampler(each)), position);
    }
    let mut positions = Vec::new();
    for found in compiled {
        // A file may list the elements of an array apart.
        let name = found.name.as_deref().unwrap_or("");
        let stem = if name.ends_with(']') { name.split('[').next().unwrap_or(name) } else { name };
        let position = [name, stem].iter().find_map(|&name| declared.get(&(name.into(), is_sampler(&found)))).copied();
        // Direct3D 9 names a sampler and its texture as one, and may hold a uniform in several classes of registers.
        for (part, is_sampler) in name.split_once('+').iter().flat_map(|pair| [(pair.0, true), (pair.1, false)]) {
            let at = declared.get(&(part.split('[').next().unwrap_or(part).into(), is_sampler));
            // The register is the pair's, whichever the sampler asks for.
            if let Some(own) = at.map(|&at| &mut all[at]).filter(|own| !own.used) {
                (own.used, own.binding) = (true, None);
            }
        }
        match position.filter(|&position| !all[position].used || found.kind != ResourceKind::Constants) {
            Some(position) => {
                positions.push(position);
                complete(&mut all[position], found);
            }
            None => {
                positions.push(all.len());
                all.push(found);
            }
        }
    }
    (all, positions)
}

fn complete(own: &mut Resource, found: Resource) {
    let is_direct3d9 =
        found.kind == ResourceKind::Constants || found.kind == ResourceKind::Sampler && found.dimension.is_some();
    if is_direct3d9 {
        (own.binding, own.count, own.dimension) = (found.binding, found.count, found.dimension);
    }
    if let Some(Type::Struct { members, .. }) = &mut own.ty {
        let by_name: HashMap<_, _> = found.members().iter().map(|member| (&member.name, member)).collect();
        for member in members {
            if let Some(other) = by_name.get(&member.name) {
                (member.used, member.default_words) = (other.used, other.default_words.clone());
            }
        }
    }
    (own.used, own.has_counter) = (own.used || found.used, own.has_counter || found.has_counter);
    own.counter_binding = own.counter_binding.or(found.counter_binding);
    (own.image_format, own.default_words) = (found.image_format, found.default_words);
}

struct Describer<'a> {
    module: &'a Module,
    options: &'a Options,
    format: Format,
    layouts: Vec<(LayoutRule, Layouts)>,
    budget: Budget,
}

impl Describer<'_> {
    fn resources(&mut self) -> Described<Vec<Resource>> {
        let (module, bindings, mut all) = (self.module, self.bindings(), Vec::new());
        for (id, declaration) in module.resources.iter().filter(|(_, each)| !each.name.is_empty()) {
            let Some(ty) = module.types.resource(declaration.ty) else { continue };
            let is_sampler = matches!(ty.kind, declared::ResourceKind::Sampler { .. });
            let is_in_texture = self.format == Format::Spirv && is_sampler && declaration.vulkan.combined_image_sampler;
            let is_empty_block = declaration.origin != Origin::Variable && module.types.members(ty.element).is_empty();
            if self.format == Format::D3d9 && declaration.origin != Origin::Variable {
                all.extend(self.uniforms(ty)?);
            } else if !is_in_texture && !is_empty_block {
                let [binding, counter_binding] = bindings.get(&id).copied().unwrap_or_default();
                all.push(Resource { binding, counter_binding, ..self.resource(declaration, ty)? });
            }
        }
        Ok(all)
    }

    /// Each resource's own, and its counter's. In Direct3D, an unused resource has only the register that it asks for.
    fn bindings(&self) -> HashMap<ResourceId, [Option<Binding>; 2]> {
        #[cfg(feature = "spirv")]
        if self.format == Format::Spirv {
            let binding = |slot: Option<[u32; 2]>| slot.map(|[space, index]| Binding { class: None, space, index });
            return hlslc_spirv::slots(self.module, &self.options.vulkan)
                .map(|(id, slots)| (id, slots.map(binding)))
                .collect();
        }
        let binding = |(id, declaration): (ResourceId, &declared::Resource)| {
            let class = RegisterClass::of(self.module.types.resource(declaration.ty)?.register_class());
            let space = declaration.fixed_space().or(self.options.direct3d.auto_binding_space).unwrap_or(0);
            let asked = declaration.register.filter(|_| self.format != Format::D3d9 || class == RegisterClass::Sampler);
            let (space, index) =
                declaration.binding.map(|at| (at.space, at.register)).or(asked.map(|index| (space, index)))?;
            Some((id, [Some(Binding { class: Some(class), space, index }), None]))
        };
        self.module.resources.iter().filter_map(binding).collect()
    }

    fn uniforms(&mut self, buffer: ResourceType) -> Described<Vec<Resource>> {
        let uniform = |Member { name, size, ty, .. }| {
            let (count, size, ty) = (size.div_ceil(16), Some(size), Some(ty));
            Resource { name, count, used: false, size, ty, ..Resource::new("", ResourceKind::Constants) }
        };
        let members = self.members(buffer.element, LayoutRule::Registers, 0)?;
        Ok(members.into_iter().filter(|member| member.size > 0).map(uniform).collect())
    }

    fn resource(&mut self, declaration: &declared::Resource, ty: ResourceType) -> Described<Resource> {
        use declared::ResourceKind as Kind;
        let (types, is_vulkan) = (&self.module.types, self.format == Format::Spirv);
        let kind = match (ty.kind, declaration.origin) {
            (_, Origin::PushConstant) if is_vulkan => ResourceKind::PushConstants,
            (_, Origin::ShaderRecord { .. }) if is_vulkan => ResourceKind::ShaderRecord,
            (Kind::ConstantBuffer, _) => ResourceKind::ConstantBuffer,
            (Kind::TextureBuffer, _) => ResourceKind::TextureBuffer,
            (Kind::TypedBuffer, _) => ResourceKind::TypedBuffer,
            (Kind::RawBuffer, _) => ResourceKind::RawBuffer,
            (Kind::StructuredBuffer | Kind::AppendBuffer | Kind::ConsumeBuffer, _) => ResourceKind::StructuredBuffer,
            (Kind::FeedbackTexture { .. }, _) => ResourceKind::FeedbackTexture,
            (Kind::SubpassInput { .. }, _) => ResourceKind::SubpassInput,
            (Kind::Sampler { comparison: false }, _) => ResourceKind::Sampler,
            (Kind::Sampler { comparison: true }, _) => ResourceKind::ComparisonSampler,
            (Kind::AccelerationStructure, _) => ResourceKind::AccelerationStructure,
            _ if is_vulkan && (ty.qualifiers.sampled || declaration.vulkan.combined_image_sampler) => {
                ResourceKind::CombinedTextureSampler
            }
            (Kind::Texture(_) | Kind::MultisampledTexture { .. }, _) => ResourceKind::Texture,
        };
        let (rule, element) = (self.rule(declaration, ty), Placed::new(ty.element, ty.qualifiers.row_major));
        let (size, contents) = match ty.kind {
            Kind::ConstantBuffer | Kind::TextureBuffer => {
                let mut members = self.members(ty.element, rule, 0)?;
                let records_use = !is_vulkan && declaration.origin != Origin::Variable;
                members.iter_mut().for_each(|member| member.used = records_use.then_some(false));
                let (contents, rows) =
                    (Type::structure(None, members), round_up(self.layouts(rule).size(types, element), 16));
                (Some(if is_vulkan { contents.size() } else { rows }), Some(contents))
            }
            _ => {
                (ty.kind.is_structured().then(|| self.layouts(rule).stride(types, element)), self.ty(element, rule, 0)?)
            }
        };
        Ok(Resource {
            writable: ty.is_writable(),
            dimension: dimension(ty.kind),
            count: types.flat_len(declaration.ty).unwrap_or(0),
            used: false,
            has_counter: matches!(ty.kind, Kind::AppendBuffer | Kind::ConsumeBuffer),
            input_attachment_index: declaration.vulkan.input_attachment_index.filter(|_| is_vulkan),
            size,
            ty: contents,
            ..Resource::new(&declaration.name, kind)
        })
    }

    fn rule(&self, declaration: &declared::Resource, ty: ResourceType) -> LayoutRule {
        let is_in_pipeline = matches!(declaration.origin, Origin::PushConstant | Origin::ShaderRecord { .. });
        match self.format {
            Format::Spirv => self.options.vulkan.layout_of(ty.kind, is_in_pipeline),
            _ if ty.kind.is_structured() => LayoutRule::Natural,
            _ => LayoutRule::Rows,
        }
    }

    fn layouts(&mut self, rule: LayoutRule) -> &mut Layouts {
        let Module { target, types, resources, .. } = self.module;
        let position = self.layouts.iter().position(|each| each.0 == rule).unwrap_or_else(|| {
            let is_of_constants = matches!(rule, LayoutRule::Rows | LayoutRule::Registers);
            let new = if is_of_constants {
                Layouts::of_constants(*target, types, resources)
            } else {
                Layouts::new(rule, types, resources)
            };
            self.layouts.push((rule, new));
            self.layouts.len() - 1
        });
        &mut self.layouts[position].1
    }

    fn members(&mut self, ty: declared::TypeId, rule: LayoutRule, depth: usize) -> Described<Vec<Member>> {
        let (types, mut members) = (&self.module.types, Vec::new());
        for (index, member) in types.members(ty).iter().enumerate() {
            self.budget.spend(member.name.len(), depth)?;
            let offset = self.layouts(rule).offsets(types, ty)[index];
            let field = |each: &declared::BitField| BitField {
                name: each.name.clone(),
                offset: each.offset.into(),
                width: each.width.into(),
            };
            let bit_fields = member.bit_fields.iter().map(field).collect();
            members.extend(
                self.ty(Placed::member(member), rule, depth + 1)?
                    .map(|ty| Member::new(&member.name, offset, ty, bit_fields)),
            );
        }
        Ok(members)
    }

    /// `None` for what is not data.
    fn ty(&mut self, placed: Placed, rule: LayoutRule, depth: usize) -> Described<Option<Type>> {
        let (types, Placed { ty, row_major, .. }) = (&self.module.types, placed);
        self.budget.spend(0, depth)?;
        Ok(match types[ty] {
            declared::Type::Scalar(own) => Some(Type::vector(scalar(own), 1)),
            declared::Type::Vector(own, length) => Some(Type::vector(scalar(own), length)),
            declared::Type::Matrix { scalar: own, rows, columns } => {
                let stride = self.layouts(rule).matrix_stride(own, rows, columns, row_major);
                Some(Type::matrix(scalar(own), [rows.into(), columns.into()], row_major, stride))
            }
            declared::Type::Array { element, len } => {
                let element = Placed::new(element, row_major);
                let stride = self.layouts(rule).stride(types, element);
                self.ty(element, rule, depth + 1)?.map(|element| Type::array(element, len.unwrap_or(0), stride))
            }
            declared::Type::Struct(id) => {
                Some(Type::structure(known(&self.budget.text(&types[id].name)?), self.members(ty, rule, depth)?))
            }
            _ => None,
        })
    }
}

fn dimension(kind: declared::ResourceKind) -> Option<Dimension> {
    use declared::ResourceKind::{MultisampledTexture, SubpassInput};
    Some(match kind {
        MultisampledTexture { arrayed: false, .. } | SubpassInput { multisampled: true } => {
            Dimension::Texture2dMultisampled
        }
        MultisampledTexture { arrayed: true, .. } => Dimension::Texture2dMultisampledArray,
        SubpassInput { multisampled: false } => Dimension::Texture2d,
        _ => match kind.shape()? {
            TextureShape::D1 => Dimension::Texture1d,
            TextureShape::D1Array => Dimension::Texture1dArray,
            TextureShape::D2 => Dimension::Texture2d,
            TextureShape::D2Array => Dimension::Texture2dArray,
            TextureShape::D3 => Dimension::Texture3d,
            TextureShape::Cube => Dimension::TextureCube,
            TextureShape::CubeArray => Dimension::TextureCubeArray,
        },
    })
}

fn scalar(own: declared::Scalar) -> Scalar {
    match own {
        declared::Scalar::Bool => Scalar::Bool,
        declared::Scalar::I16 => Scalar::Int16,
        declared::Scalar::U16 => Scalar::Uint16,
        declared::Scalar::I32 => Scalar::Int32,
        declared::Scalar::U32 => Scalar::Uint32,
        declared::Scalar::I64 => Scalar::Int64,
        declared::Scalar::U64 => Scalar::Uint64,
        declared::Scalar::F16 => Scalar::Float16,
        declared::Scalar::F32 => Scalar::Float32,
        declared::Scalar::F64 => Scalar::Float64,
        declared::Scalar::MinI16 => Scalar::MinInt16,
        declared::Scalar::MinU16 => Scalar::MinUint16,
        declared::Scalar::MinF16 => Scalar::MinFloat16,
    }
}
