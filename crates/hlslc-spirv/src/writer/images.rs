//! Sampling, reading, writing and measuring textures and typed buffers.

use hlslc_interface::{ResourceKind, Scalar, TypeId};
use hlslc_ir::{AtomicOp, Op, Value, sample_operand};
use spirv::{Capability, ImageFormat, ImageOperands, Op as Spv, Scope, StorageClass};

use super::descriptors::{Descriptor, View, is_buffer, is_combined};
use super::image_types::is_multisampled;
use super::memory_model::Sharing;
use super::{Derived, Writer};
use crate::assembler::{Id, Words};

/// Direct3D's standard sample positions in sixteenths of a pixel. Those for `n` samples start at index `n`.
#[rustfmt::skip]
const SAMPLE_POSITIONS: [(i8, i8); 32] = [
    (0, 0),
    (0, 0),
    (4, 4), (-4, -4),
    (-2, -6), (6, -2), (-6, 2), (2, 6),
    (1, -3), (-1, 3), (5, 1), (-3, -5), (-5, 5), (-7, -1), (3, 7), (7, -7),
    (1, 1), (-1, -3), (-3, 2), (4, -1), (-5, -2), (2, 5), (5, 3), (3, -5),
    (-2, 6), (0, -7), (-4, -6), (-6, 4), (-8, 0), (7, -4), (6, 7), (-7, -8),
];

/// An instruction's optional operands, which must be added in the order of their bits.
#[derive(Default)]
struct Optional {
    mask: u32,
    ids: Words,
}

impl Optional {
    fn add(&mut self, kind: ImageOperands, id: Id) {
        self.mask |= kind.bits();
        self.ids.push(id);
    }

    fn append_to(self, words: &mut Words) {
        words.extend((self.mask != 0).then_some(self.mask).into_iter().chain(self.ids));
    }
}

impl Writer<'_> {
    pub(super) fn sample(&mut self, value: Value) -> Id {
        let (op, operands) = (self.function[value].op, self.function.operands(value));
        let [coordinate, offset, compare, level, ddx, ddy, clamp] = {
            use sample_operand::*;
            [COORDINATE, OFFSET, COMPARE, LEVEL, DDX, DDY, CLAMP]
                .map(|at| operands[at].present().map(|each| self.id(each)))
        };
        let mut optional = Optional::default();
        match op {
            Op::Sample => {
                self.require_derivatives();
                level.into_iter().for_each(|bias| optional.add(ImageOperands::BIAS, bias));
            }
            Op::SampleLevel => optional.add(ImageOperands::LOD, level.unwrap_or_else(|| self.number(TypeId::F32, 0.0))),
            _ => ddx.into_iter().chain(ddy).for_each(|gradient| optional.add(ImageOperands::GRAD, gradient)),
        }
        match offset {
            Some(offset) if self.function.is_constant(operands[sample_operand::OFFSET]) => {
                optional.add(ImageOperands::CONST_OFFSET, offset);
            }
            Some(offset) if op == Op::Gather => {
                self.require(Capability::ImageGatherExtended);
                optional.add(ImageOperands::OFFSET, offset);
            }
            Some(_) => self.report("the offset of a sample must be constant"),
            None => {}
        }
        if let Some(clamp) = clamp {
            self.require(Capability::MinLod);
            optional.add(ImageOperands::MIN_LOD, clamp);
        }
        let channel = self.function[value].immediate as u32;
        if op == Op::Gather && compare.is_some() && channel != 0 {
            self.report("Vulkan can only compare the red channel in a gather");
        }
        let sampled = self.sampled_image(operands[sample_operand::TEXTURE], operands[sample_operand::SAMPLER]);
        let mut words: Words = [sampled].into_iter().chain(coordinate).chain(compare).collect();
        words.extend((op == Op::Gather && compare.is_none()).then(|| self.u32(channel)));
        optional.append_to(&mut words);
        let (ops, lanes) = match (op, compare) {
            (Op::Gather, None) => ([Spv::ImageGather, Spv::ImageSparseGather], 4),
            (Op::Gather, _) => ([Spv::ImageDrefGather, Spv::ImageSparseDrefGather], 4),
            (Op::Sample, None) => ([Spv::ImageSampleImplicitLod, Spv::ImageSparseSampleImplicitLod], 4),
            (Op::Sample, _) => ([Spv::ImageSampleDrefImplicitLod, Spv::ImageSparseSampleDrefImplicitLod], 1),
            (_, None) => ([Spv::ImageSampleExplicitLod, Spv::ImageSparseSampleExplicitLod], 4),
            (..) => ([Spv::ImageSampleDrefExplicitLod, Spv::ImageSparseSampleDrefExplicitLod], 1),
        };
        self.read_texel(value, ops, lanes, &words)
    }

    pub(super) fn texel_load(&mut self, value: Value) -> Id {
        let operands = self.function.operands(value);
        let (descriptor, offset) = (self.descriptor(operands[0], View::Main), operands[3].present());
        let resource = descriptor.resource;
        let mut coordinate = match operands[1].present() {
            Some(coordinate) => self.bits_id(coordinate),
            None => self.number(TypeId::short_vector(Scalar::I32, 2), 0.0),
        };
        let is_fetched = !resource.is_writable() && !matches!(resource.kind, ResourceKind::SubpassInput { .. });
        let level = operands[2].present().map(|level| self.id(level));
        let mut optional = Optional::default();
        if is_fetched && matches!(resource.kind, ResourceKind::Texture(_)) {
            optional.add(ImageOperands::LOD, level.unwrap_or_else(|| self.u32(0)));
        }
        match offset {
            Some(offset) if is_fetched && self.function.is_constant(offset) => {
                optional.add(ImageOperands::CONST_OFFSET, self.id(offset))
            }
            Some(offset) => coordinate = self.add_offset(coordinate, self.ty_of(operands[1]), offset),
            None => {}
        }
        if is_multisampled(resource) {
            optional.add(ImageOperands::SAMPLE, level.unwrap_or_else(|| self.u32(0)));
        }
        if resource.is_writable() && self.image_format(resource, descriptor.declaration) == ImageFormat::Unknown {
            self.require(Capability::StorageImageReadWithoutFormat);
        }
        self.add_sharing(&mut optional, &descriptor, ImageOperands::MAKE_TEXEL_VISIBLE);
        let mut words = Words::from_slice(&[self.image(operands[0], &descriptor), coordinate]);
        optional.append_to(&mut words);
        let ops =
            if is_fetched { [Spv::ImageFetch, Spv::ImageSparseFetch] } else { [Spv::ImageRead, Spv::ImageSparseRead] };
        self.read_texel(value, ops, 4, &words)
    }

    /// The offset has no lane for a layer.
    fn add_offset(&mut self, coordinate: Id, ty: TypeId, offset: Value) -> Id {
        let ((scalar, lanes), mut id) = (self.shape(self.ty_of(offset)), self.id(offset));
        if lanes < self.shape(ty).1 {
            let zero = self.constant(scalar, 0);
            id = self.emit(Spv::CompositeConstruct, TypeId::short_vector(scalar, lanes + 1), &[id, zero]);
        }
        self.emit(Spv::IAdd, ty, &[coordinate, id])
    }

    /// Writes the plain or the sparse one of `ops`, which gives `lanes` lanes, and fits them to the type of `value`.
    fn read_texel(&mut self, value: Value, [plain, sparse]: [Spv; 2], lanes: u32, words: &[u32]) -> Id {
        let (wanted, wanted_lanes) = self.shape(self.ty_of(value));
        let mut scalar = self.texel_scalar(self.resource_type(self.function.operands(value)[0]));
        if wanted.is_min_precision() && wanted.in_memory() == scalar {
            scalar = wanted;
        }
        let ty = TypeId::short_vector(scalar, lanes);
        let texel = if self.body.survey.sparse.contains(&value) {
            self.require(Capability::SparseResidency);
            let members = [self.ty(TypeId::U32), self.ty(ty)];
            let pair_type = self.out.ty(Spv::TypeStruct, &members);
            let pair = self.emit_raw(sparse, pair_type, words);
            self.derive(value, Derived::Status, |writer| writer.emit(Spv::CompositeExtract, TypeId::U32, &[pair, 0]));
            self.emit(Spv::CompositeExtract, ty, &[pair, 1])
        } else {
            self.emit(plain, ty, words)
        };
        let texel = self.first_lanes(texel, ty, wanted_lanes);
        self.convert(texel, scalar, wanted, wanted_lanes)
    }

    pub(super) fn texel_store(&mut self, operands: &[Value]) {
        let descriptor = self.descriptor(operands[0], View::Main);
        let format = self.image_format(descriptor.resource, descriptor.declaration);
        if format == ImageFormat::Unknown {
            self.require(Capability::StorageImageWriteWithoutFormat);
        }
        let ((scalar, lanes), texel) = (self.shape(self.ty_of(operands[3])), self.id(operands[3]));
        let stored = self.texel_scalar(descriptor.resource);
        let mut texel = self.convert(texel, scalar, stored, lanes);
        // A texel must have every channel of the format, which only one that follows from its type is sure to.
        if lanes < 4
            && (format == ImageFormat::Unknown
                || descriptor.declaration.is_some_and(|each| each.vulkan.image_format.is_some()))
        {
            let four = TypeId::short_vector(stored, 4);
            texel = if lanes == 1 {
                self.vector(stored, &[texel; 4])
            } else {
                self.swizzle(texel, four, 0x02_01_00 & u64::MAX >> (64 - 8 * lanes))
            };
        }
        let mut words = Words::from_slice(&[self.image(operands[0], &descriptor), self.bits_id(operands[1]), texel]);
        let mut optional = Optional::default();
        if is_multisampled(descriptor.resource) {
            let sample = operands[2].present().map(|sample| self.id(sample)).unwrap_or_else(|| self.u32(0));
            optional.add(ImageOperands::SAMPLE, sample);
        }
        self.add_sharing(&mut optional, &descriptor, ImageOperands::MAKE_TEXEL_AVAILABLE);
        optional.append_to(&mut words);
        self.emit_void(Spv::ImageWrite, &words);
    }

    fn add_sharing(&mut self, optional: &mut Optional, descriptor: &Descriptor, flush: ImageOperands) {
        let Some(&sharing) = self.sharing.get(&descriptor.variable.id) else { return };
        if sharing == Sharing::Coherent {
            optional.add(flush, self.u32(Scope::QueueFamily as u32));
        }
        optional.mask |= ImageOperands::NON_PRIVATE_TEXEL.bits();
    }

    pub(super) fn texel_atomic(&mut self, op: AtomicOp, operands: &[Value]) -> Id {
        let descriptor = self.descriptor(operands[0], View::Main);
        let scalar = self.texel_scalar(descriptor.resource);
        let words = [self.descriptor_pointer(&descriptor, descriptor.ty, &[]), self.id(operands[1]), self.u32(0)];
        let pointee = self.ty(TypeId::scalar(scalar));
        let ty = self.out.pointer_type(StorageClass::Image, pointee);
        let pointer = self.emit_raw(Spv::ImageTexelPointer, ty, &words);
        if descriptor.non_uniform {
            self.mark_non_uniform(pointer);
        }
        self.atomic(op, pointer, scalar, self.device_scope(), [operands[2], operands[3]])
    }

    pub(super) fn level_of_detail(&mut self, operands: &[Value], is_clamped: bool) -> Id {
        self.require(Capability::ImageQuery);
        self.require_derivatives();
        let (coordinate, pair) = (self.id(operands[2]), TypeId::short_vector(Scalar::F32, 2));
        let sampled = self.sampled_image(operands[0], operands[1]);
        let levels = self.emit(Spv::ImageQueryLod, pair, &[sampled, coordinate]);
        self.lane(levels, pair, u32::from(!is_clamped))
    }

    pub(super) fn size(&mut self, ty: TypeId, handle: Value, level: Value) -> Id {
        let resource = self.resource_type(handle);
        if is_buffer(resource) {
            return self.buffer_size(handle);
        }
        if resource.is_writable() || !matches!(resource.kind, ResourceKind::Texture(_)) {
            return self.query_image(Spv::ImageQuerySize, ty, handle, None);
        }
        let level = level.present().map(|level| self.id(level)).unwrap_or_else(|| self.u32(0));
        self.query_image(Spv::ImageQuerySizeLod, ty, handle, Some(level))
    }

    pub(super) fn query_image(&mut self, op: Spv, ty: TypeId, handle: Value, level: Option<Id>) -> Id {
        self.require(Capability::ImageQuery);
        let descriptor = self.descriptor(handle, View::Main);
        let words: Words = [self.image(handle, &descriptor)].into_iter().chain(level).collect();
        self.emit(op, ty, &words)
    }

    pub(super) fn sample_count(&mut self, texture: Value) -> Id {
        match texture.present() {
            Some(texture) => self.query_image(Spv::ImageQuerySamples, TypeId::U32, texture, None),
            None => self.fail("on Vulkan, a shader cannot ask about the samples of its render target"),
        }
    }

    /// Vulkan cannot be asked, so this takes the standard pattern for granted.
    pub(super) fn sample_position(&mut self, texture: Value, sample: Value) -> Id {
        let (count, sample, pair) = (self.sample_count(texture), self.id(sample), TypeId::short_vector(Scalar::F32, 2));
        let positions = SAMPLE_POSITIONS.map(|(x, y)| {
            let lanes = [x, y].map(|sixteenths| self.number(TypeId::F32, f64::from(sixteenths) / 16.0));
            self.constant_composite(pair, &lanes)
        });
        let pair_type = self.ty(pair);
        let array = self.array_type(pair_type, Some(positions.len() as u32), None);
        let constant = self.out.constant(Spv::ConstantComposite, array, &positions);
        let table = self.constant_table(array, constant);
        let (index, len) = (self.emit(Spv::IAdd, TypeId::U32, &[count, sample]), self.u32(positions.len() as u32));
        let bounds = [[sample, count], [index, len]].map(|pair| self.emit(Spv::ULessThan, TypeId::BOOL, &pair));
        let words = [self.emit(Spv::LogicalAnd, TypeId::BOOL, &bounds), index, self.u32(0)];
        let index = self.emit(Spv::Select, TypeId::U32, &words);
        let pointer = self.access_chain(table, pair_type, &[index]);
        self.emit(Spv::Load, pair, &[pointer])
    }

    fn image(&mut self, handle: Value, descriptor: &Descriptor) -> Id {
        let loaded = self.load_descriptor(handle, descriptor);
        if !is_combined(descriptor.resource, descriptor.declaration) {
            return loaded;
        }
        let ty = self.image_type(descriptor.resource, descriptor.declaration);
        let image = self.emit_raw(Spv::Image, ty, &[loaded]);
        if descriptor.non_uniform {
            self.mark_non_uniform(image);
        }
        image
    }

    /// It must be used in the block at hand.
    fn sampled_image(&mut self, texture: Value, sampler: Value) -> Id {
        let of_texture = self.descriptor(texture, View::Main);
        let image = self.load_descriptor(texture, &of_texture);
        if is_combined(of_texture.resource, of_texture.declaration) {
            return image;
        }
        let of_sampler = self.descriptor(sampler, View::Main);
        let (sampler, ty) =
            (self.load_descriptor(sampler, &of_sampler), self.out.ty(Spv::TypeSampledImage, &[of_texture.ty]));
        let id = self.emit_raw(Spv::SampledImage, ty, &[image, sampler]);
        if of_texture.non_uniform || of_sampler.non_uniform {
            self.mark_non_uniform(id);
        }
        id
    }
}
