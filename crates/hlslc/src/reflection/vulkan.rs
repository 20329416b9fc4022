//! Reflection from SPIR-V.

use hlslc_base::{HashMap, HashSet};
use hlslc_container::ReadError;
use hlslc_reflect::Budget;
use hlslc_reflect::vulkan::spirv::{BuiltIn, Decoration, Dim, ExecutionModel, ImageFormat, Op, StorageClass};
use hlslc_reflect::vulkan::{self as file, Module, Subject, Variable, damage};

use super::*;

type Read<T> = Result<T, ReadError>;

pub(super) fn read(bytes: &[u8]) -> Read<Reflection> {
    let module = Module::read(bytes)?;
    let mut reader = Reader { module: &module, budget: Budget::default() };
    let counters = counters(&module);
    let is_counter: HashSet<u32> = counters.values().copied().collect();
    // By variable, the position of its resource. A counter has its buffer's.
    let (mut resources, mut positions) = (Vec::new(), HashMap::default());
    for variable in module.variables.iter().filter(|variable| !is_counter.contains(&variable.id)) {
        let Some(resource) = reader.resource(variable)? else { continue };
        let counter = counters.get(&variable.id).copied();
        positions.extend([variable.id].into_iter().chain(counter).map(|id| (id, resources.len())));
        resources.push(Resource {
            has_counter: counter.is_some(),
            counter_binding: counter.and_then(|id| reader.binding(id)),
            ..resource
        });
    }
    let variables: HashMap<_, _> = module.variables.iter().map(|variable| (variable.id, variable)).collect();
    let mut entry_points = Vec::new();
    for entry in &module.entry_points {
        let mut used: Vec<_> = entry.used.iter().filter_map(|id| positions.get(id).copied()).collect();
        used.sort_unstable();
        used.dedup();
        used.iter().for_each(|&position| resources[position].used = true);
        let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
        for variable in entry.interface.iter().filter_map(|id| variables.get(id)) {
            match variable.class {
                StorageClass::Input => inputs.extend(reader.varyings(variable, entry)?),
                StorageClass::Output => outputs.extend(reader.varyings(variable, entry)?),
                _ => {}
            }
        }
        let (name, stage, thread_group_size) = (known(&entry.name), stage(entry.model), entry.group_size);
        entry_points.push(EntryPoint { name, stage, thread_group_size, inputs, outputs, resources: used });
    }
    // What a module without entry points holds is there for the functions that it exports.
    resources.iter_mut().for_each(|resource| resource.used |= entry_points.is_empty());
    let constants =
        module.specialization_constants.iter().filter_map(|&id| reader.specialization_constant(id).transpose());
    Ok(Reflection {
        specialization_constants: constants.collect::<Read<_>>()?,
        features: module.capabilities.clone(),
        extensions: module.extensions.clone(),
        ..Reflection::new(Format::Spirv, entry_points, resources)
    })
}

/// By buffer, its counter. Without `-fspv-reflect`, only their names tie them.
fn counters(module: &Module) -> HashMap<u32, u32> {
    let name = |variable: &Variable| module.name((variable.id, None));
    let named: HashMap<_, _> =
        module.variables.iter().filter_map(|each| Some((name(each)?.strip_prefix("counter.var.")?, each.id))).collect();
    let counter = |each: &Variable| {
        module.number((each.id, None), Decoration::CounterBuffer).or_else(|| named.get(name(each)?).copied())
    };
    let is_buffer = |each: &&Variable| matches!(each.class, StorageClass::Uniform | StorageClass::StorageBuffer);
    module.variables.iter().filter(is_buffer).filter_map(|each| Some((each.id, counter(each)?))).collect()
}

fn stage(model: ExecutionModel) -> Stage {
    use ExecutionModel::*;
    match model {
        Vertex => Stage::Vertex,
        TessellationControl => Stage::Hull,
        TessellationEvaluation => Stage::Domain,
        Geometry => Stage::Geometry,
        Fragment => Stage::Pixel,
        GLCompute | Kernel => Stage::Compute,
        TaskNV | TaskEXT => Stage::Amplification,
        MeshNV | MeshEXT => Stage::Mesh,
        RayGenerationKHR => Stage::RayGeneration,
        IntersectionKHR => Stage::Intersection,
        AnyHitKHR => Stage::AnyHit,
        ClosestHitKHR => Stage::ClosestHit,
        MissKHR => Stage::Miss,
        CallableKHR => Stage::Callable,
    }
}

struct Reader<'a> {
    module: &'a Module,
    budget: Budget,
}

impl Reader<'_> {
    fn name(&mut self, subject: Subject) -> Read<String> {
        self.budget.text(self.module.name(subject).unwrap_or(""))
    }

    fn binding(&self, id: u32) -> Option<Binding> {
        let number = |decoration| self.module.number((id, None), decoration);
        Some(Binding {
            class: None,
            space: number(Decoration::DescriptorSet).unwrap_or(0),
            index: number(Decoration::Binding)?,
        })
    }

    /// What is inside any arrays, and how many of it there are.
    fn innermost(&mut self, mut ty: u32) -> Read<(u32, u32)> {
        let mut count = 1u32;
        for depth in 0.. {
            self.budget.spend(0, depth)?;
            match self.module.declaration(ty)? {
                (Op::TypeArray, &[element, length]) => {
                    (ty, count) = (element, count.saturating_mul(self.length(length)))
                }
                (Op::TypeRuntimeArray, &[element]) => (ty, count) = (element, 0),
                _ => break,
            }
        }
        Ok((ty, count))
    }

    fn length(&self, id: u32) -> u32 {
        self.module.constant(id).unwrap_or(0) as u32
    }

    fn resource(&mut self, variable: &Variable) -> Read<Option<Resource>> {
        use StorageClass::*;
        if !matches!(variable.class, UniformConstant | Uniform | StorageBuffer | PushConstant | ShaderRecordBufferKHR) {
            return Ok(None);
        }
        let (module, own, (ty, count)) = (self.module, (variable.id, None), self.innermost(variable.ty)?);
        let mut resource = Resource {
            binding: self.binding(variable.id),
            count,
            used: false,
            input_attachment_index: module.number(own, Decoration::InputAttachmentIndex),
            ..Resource::new(&self.name(own)?, ResourceKind::Sampler)
        };
        match module.declaration(ty)? {
            (Op::TypeSampler, _) => {}
            (Op::TypeAccelerationStructureKHR, _) => resource.kind = ResourceKind::AccelerationStructure,
            (Op::TypeImage, _) => self.image(ty, ResourceKind::Texture, &mut resource)?,
            (Op::TypeSampledImage, &[image]) => {
                self.image(image, ResourceKind::CombinedTextureSampler, &mut resource)?
            }
            (Op::TypeStruct, members) => self.block(variable, ty, members, &mut resource)?,
            _ => return Ok(None),
        }
        resource.writable &= !module.has(own, Decoration::NonWritable);
        Ok(Some(resource))
    }

    fn image(&mut self, ty: u32, kind: ResourceKind, resource: &mut Resource) -> Read<()> {
        use Dimension::*;
        let (Op::TypeImage, &[texel, shape, _, arrayed, multisampled, usage, format, ..]) =
            self.module.declaration(ty)?
        else {
            return Err(damage(&format!("%{ty} is no type of image")));
        };
        let (kind, dimensions) = match Dim::from_u32(shape) {
            Some(Dim::DimBuffer) => (ResourceKind::TypedBuffer, None),
            Some(Dim::Dim1D) => (kind, Some([Texture1d, Texture1dArray])),
            Some(Dim::Dim3D) => (kind, Some([Texture3d; 2])),
            Some(Dim::DimCube) => (kind, Some([TextureCube, TextureCubeArray])),
            shape => (
                if shape == Some(Dim::DimSubpassData) { ResourceKind::SubpassInput } else { kind },
                Some(if multisampled == 0 {
                    [Texture2d, Texture2dArray]
                } else {
                    [Texture2dMultisampled, Texture2dMultisampledArray]
                }),
            ),
        };
        (resource.kind, resource.dimension) = (kind, dimensions.map(|pair| pair[usize::from(arrayed != 0)]));
        resource.writable = usage == 2 && kind != ResourceKind::SubpassInput;
        resource.image_format = ImageFormat::from_u32(format).filter(|_| format != 0).map(|name| format!("{name:?}"));
        resource.ty = self.scalar(texel).map(|scalar| Type::Scalar { scalar });
        Ok(())
    }

    fn block(&mut self, variable: &Variable, ty: u32, member_types: &[u32], resource: &mut Resource) -> Read<()> {
        let (module, members) = (self.module, self.members(ty, member_types, 0)?);
        let is_storage =
            variable.class == StorageClass::StorageBuffer || module.has((ty, None), Decoration::BufferBlock);
        resource.writable = is_storage
            && (0..member_types.len() as u32).any(|index| !module.has((ty, Some(index)), Decoration::NonWritable));
        // GLSL's blocks need not name their variables.
        let type_name = self.name((ty, None))?;
        resource.name = resource.name.take().or(known(&type_name).filter(|name| !name.starts_with("type.")));
        resource.kind = match (variable.class, &members[..]) {
            (StorageClass::PushConstant, _) => ResourceKind::PushConstants,
            (StorageClass::ShaderRecordBufferKHR, _) => ResourceKind::ShaderRecord,
            _ if !is_storage => ResourceKind::ConstantBuffer,
            _ if type_name.starts_with("type.") && type_name.ends_with("ByteAddressBuffer") => ResourceKind::RawBuffer,
            (_, [Member { offset: 0, ty: Type::Array { length: 0, stride, element }, .. }]) => {
                (resource.size, resource.ty) = (Some(*stride), Some(Type::clone(element)));
                ResourceKind::StructuredBuffer
            }
            _ => ResourceKind::StorageBuffer,
        };
        if !matches!(resource.kind, ResourceKind::RawBuffer | ResourceKind::StructuredBuffer) {
            let contents = Type::structure(None, members);
            (resource.size, resource.ty) = (Some(contents.size()), Some(contents));
        }
        Ok(())
    }

    fn members(&mut self, ty: u32, member_types: &[u32], depth: usize) -> Read<Vec<Member>> {
        let mut members = Vec::new();
        for (&member_type, index) in member_types.iter().zip(0..) {
            let (own, name) = ((ty, Some(index)), self.name((ty, Some(index)))?);
            let offset = self.module.number(own, Decoration::Offset).unwrap_or(0);
            members.extend(self.ty(member_type, own, depth + 1)?.map(|ty| Member::new(&name, offset, ty, Vec::new())));
        }
        Ok(members)
    }

    /// A matrix has its layout from the member that holds it. `None` for what is not data.
    fn ty(&mut self, id: u32, holder: Subject, depth: usize) -> Read<Option<Type>> {
        self.budget.spend(0, depth)?;
        let module = self.module;
        let stride = module.number((id, None), Decoration::ArrayStride).unwrap_or(0);
        Ok(match module.declaration(id)? {
            (Op::TypeVector, &[lane, length]) => self.scalar(lane).map(|scalar| Type::vector(scalar, length)),
            // What SPIR-V calls a column is a row in HLSL.
            (Op::TypeMatrix, &[row, rows]) => {
                let Some(Type::Vector { scalar, length: columns }) = self.ty(row, holder, depth + 1)? else {
                    return Ok(None);
                };
                let stride = module.number(holder, Decoration::MatrixStride).unwrap_or(0);
                Some(Type::matrix(scalar, [rows, columns], !module.has(holder, Decoration::RowMajor), stride))
            }
            (Op::TypeArray, &[element, length]) => {
                self.ty(element, holder, depth + 1)?.map(|element| Type::array(element, self.length(length), stride))
            }
            (Op::TypeRuntimeArray, &[element]) => {
                self.ty(element, holder, depth + 1)?.map(|element| Type::array(element, 0, stride))
            }
            (Op::TypeStruct, members) => {
                Some(Type::structure(known(&self.name((id, None))?), self.members(id, members, depth)?))
            }
            _ => self.scalar(id).map(|scalar| Type::Scalar { scalar }),
        })
    }

    fn scalar(&self, id: u32) -> Option<Scalar> {
        use Scalar::*;
        Some(match self.module.declaration(id).ok()? {
            (Op::TypeBool, _) => Bool,
            (Op::TypeInt, &[bits @ (8 | 16 | 32 | 64), sign]) => {
                [[Uint8, Int8], [Uint16, Int16], [Uint32, Int32], [Uint64, Int64]][bits.ilog2() as usize - 3]
                    [usize::from(sign != 0)]
            }
            (Op::TypeFloat, &[bits @ (16 | 32 | 64)]) => [Float16, Float32, Float64][bits.ilog2() as usize - 4],
            (Op::TypePointer | Op::TypeUntypedPointerKHR, _) => Uint64,
            _ => return None,
        })
    }

    /// One, but for GLSL's blocks of built-ins, which have one for each member.
    fn varyings(&mut self, variable: &Variable, entry: &file::EntryPoint) -> Read<Vec<Varying>> {
        let (module, own, inner) = (self.module, (variable.id, None), self.innermost(variable.ty)?.0);
        let parts = match module.declaration(inner)? {
            (Op::TypeStruct, members) if module.has((inner, Some(0)), Decoration::BuiltIn) => {
                members.iter().zip(0..).map(|(&ty, index)| ((inner, Some(index)), ty)).collect()
            }
            _ => vec![(own, variable.ty)],
        };
        let mut varyings = Vec::new();
        for (subject, ty) in parts {
            let (name, Some(ty)) = (self.name(subject)?, self.ty(ty, subject, 0)?) else { continue };
            let (number, has) = (
                |decoration| module.number(subject, decoration),
                |decoration| module.has(subject, decoration) || module.has(own, decoration),
            );
            let built_in = number(Decoration::BuiltIn).map(|number| BuiltIn::from_u32(number).ok_or(number));
            let from_name = name.strip_prefix("in.var.").or(name.strip_prefix("out.var."));
            let semantic = module.text(subject, Decoration::UserSemantic);
            let semantic = semantic
                .as_deref()
                .or(from_name)
                .or(built_in.and_then(|built_in| semantic_of(built_in.ok()?)))
                .unwrap_or("");
            let stem = semantic.trim_end_matches(|letter: char| letter.is_ascii_digit());
            varyings.push(Varying {
                name: known(&name),
                built_in: built_in
                    .map(|built_in| built_in.map_or_else(|number| number.to_string(), |name| format!("{name:?}"))),
                location: number(Decoration::Location),
                component: number(Decoration::Component).unwrap_or(0),
                stream: number(Decoration::Stream).unwrap_or(0),
                per_patch: has(Decoration::Patch),
                per_primitive: has(Decoration::PerPrimitiveEXT),
                used: entry.used.contains(&variable.id),
                ..Varying::new(known(&self.budget.text(stem)?), semantic[stem.len()..].parse().unwrap_or(0), ty)
            });
        }
        Ok(varyings)
    }

    fn specialization_constant(&mut self, id: u32) -> Read<Option<SpecializationConstant>> {
        let (module, name) = (self.module, known(&self.name((id, None))?));
        let scalar = module.declaration(id)?.1.first().and_then(|&ty| self.scalar(ty));
        let facts = scalar.zip(module.number((id, None), Decoration::SpecId)).zip(module.constant(id));
        Ok(facts.map(|((scalar, id), bits)| SpecializationConstant::new(name, id, scalar, bits)))
    }
}

fn semantic_of(built_in: BuiltIn) -> Option<&'static str> {
    use BuiltIn::*;
    Some(match built_in {
        Position | FragCoord => "SV_Position",
        ClipDistance => "SV_ClipDistance",
        CullDistance => "SV_CullDistance",
        VertexIndex => "SV_VertexID",
        InstanceIndex => "SV_InstanceID",
        PrimitiveId => "SV_PrimitiveID",
        Layer => "SV_RenderTargetArrayIndex",
        ViewportIndex => "SV_ViewportArrayIndex",
        TessLevelOuter => "SV_TessFactor",
        TessLevelInner => "SV_InsideTessFactor",
        TessCoord => "SV_DomainLocation",
        FrontFacing => "SV_IsFrontFace",
        SampleId => "SV_SampleIndex",
        SampleMask => "SV_Coverage",
        FullyCoveredEXT => "SV_InnerCoverage",
        FragDepth => "SV_Depth",
        FragStencilRefEXT => "SV_StencilRef",
        GlobalInvocationId => "SV_DispatchThreadID",
        WorkgroupId => "SV_GroupID",
        LocalInvocationId => "SV_GroupThreadID",
        LocalInvocationIndex => "SV_GroupIndex",
        ViewIndex => "SV_ViewID",
        BaryCoordKHR | BaryCoordNoPerspKHR => "SV_Barycentrics",
        ShadingRateKHR | PrimitiveShadingRateKHR => "SV_ShadingRate",
        CullPrimitiveEXT => "SV_CullPrimitive",
        _ => return None,
    })
}
