//! Handles, and operations on buffers and textures.

use std::collections::hash_map::Entry;

use hlslc_bitcode::dx::Opcode;
use hlslc_dxil_tools::shader::Resource;
use hlslc_interface::{ResourceKind, ResourceType, Scalar, TextureShape, Type, TypeId};
use hlslc_ir::{AtomicOp, Op, Value, sample_operand};

use super::{Given, Site};
use crate::dxil::resources::bare_type;
use crate::model::ValueKind;
use crate::{Error, Result, fail};

const ROW_BYTES: u32 = 16;

/// By DXIL's number, with whether it is signed.
const ATOMICS: [(AtomicOp, bool); 9] = {
    use AtomicOp::*;
    [
        (Add, false),
        (And, false),
        (Or, false),
        (Xor, false),
        (Min, true),
        (Max, true),
        (Min, false),
        (Max, false),
        (Exchange, false),
    ]
};

impl Site<'_, '_> {
    pub(super) fn resource_operation(&mut self) -> Result<Option<Given>> {
        use Opcode::*;
        Ok(Some(match self.opcode {
            CreateHandleForLib => Given::Operand(0),
            // It has no type until it is annotated.
            CreateHandleFromHeap => {
                let (index, is_non_uniform) = (self.number(0)?, self.constant(2)? != 0);
                let index = if is_non_uniform { self.builder().arithmetic(Op::NonUniform, &[index]) } else { index };
                Given::Datum(self.importer.heap_pointer(TypeId::VOID, 0, index).into())
            }
            AnnotateHandle => self.annotated()?,
            CBufferLoadLegacy => self.row()?,
            BufferLoad | RawBufferLoad | RawBufferVectorLoad => self.buffer_load()?,
            BufferStore | RawBufferStore | RawBufferVectorStore => self.buffer_store()?,
            BufferUpdateCounter => {
                let (handle, goes_up) = (self.handle(0)?.0, self.constant(1)? as i8 > 0);
                Given::Value(self.emit_with(Op::UpdateCounter, TypeId::U32, &[handle], goes_up.into()))
            }
            AtomicBinOp | AtomicCompareExchange => Given::Value(self.atomic()?),
            TextureLoad => {
                let (handle, shape) = self.texture(0)?;
                let operands =
                    [handle, self.vector(2, shape.coordinates() as usize)?, self.optional(1)?, self.offset(5, shape)?];
                self.texels(Op::TexelLoad, &operands, 0)?
            }
            TextureStore | TextureStoreSample => {
                let (handle, shape) = self.texture(0)?;
                let sample = if self.opcode == TextureStore { Value::ABSENT } else { self.number(9)? };
                let operands = [handle, self.vector(1, shape.coordinates() as usize)?, sample, self.vector(4, 4)?];
                self.statement(Op::TexelStore, &operands)
            }
            Sample
            | SampleBias
            | SampleLevel
            | SampleGrad
            | SampleCmp
            | SampleCmpBias
            | SampleCmpLevel
            | SampleCmpLevelZero
            | SampleCmpGrad
            | TextureGather
            | TextureGatherCmp
            | WriteSamplerFeedback
            | WriteSamplerFeedbackBias
            | WriteSamplerFeedbackLevel
            | WriteSamplerFeedbackGrad => self.sample()?,
            TextureGatherRaw => {
                let (handle, shape) = self.texture(0)?;
                let operands =
                    [handle, self.handle(1)?.0, self.vector(2, shape.coordinates() as usize)?, self.offset(6, shape)?];
                self.texels(Op::GatherRaw, &operands, 0)?
            }
            CalculateLod => {
                let ((handle, shape), is_clamped) = (self.texture(0)?, self.constant(5)?);
                let operands = [handle, self.handle(1)?.0, self.vector(2, shape.dimensions() as usize)?];
                Given::Value(self.emit_with(Op::LevelOfDetail, TypeId::F32, &operands, is_clamped.into()))
            }
            CheckAccessFullyMapped => {
                Given::Value(self.number(0).map(|status| self.emit(Op::IsResident, TypeId::BOOL, &[status]))?)
            }
            GetDimensions => self.dimensions()?,
            Texture2dMsGetSamplePosition | RenderTargetGetSamplePosition => {
                let handle = if self.count() == 2 { self.handle(0)?.0 } else { Value::ABSENT };
                let sample = self.number(self.count() - 1)?;
                Given::Lanes(self.emit(Op::SamplePosition, TypeId::short_vector(Scalar::F32, 2), &[handle, sample]))
            }
            RenderTargetGetSampleCount => Given::Value(self.emit(Op::SampleCount, TypeId::U32, &[Value::ABSENT])),
            _ => return Ok(None),
        }))
    }

    fn annotated(&mut self) -> Result<Given> {
        let (source, handle) = (self.importer.source, self.importer.pointer_of(&self.call.arguments[1])?);
        let Some(target) = self.importer.untyped_target(&handle) else { return Ok(Given::Operand(0)) };
        let ValueKind::Aggregate(words) = source.values[self.call.operands[2]].kind else {
            fail!("a handle's annotation is not constant")
        };
        let words =
            [0, 1].map(|at| source.operands[words].get(at).and_then(|&word| source.integer(word)).unwrap_or(0) as u32);
        let ((record, lanes), native_16bit) =
            (Resource::from_properties(words[0], words[1]), self.importer.module.target.native_16bit);
        let ty = match self.linker.heap_types.borrow_mut().entry(words) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(place) => {
                *place.insert(bare_type(&record, lanes, native_16bit, self.types).map_err(Error::new)?)
            }
        };
        let (ty, coherence) = (
            self.types.intern(Type::Resource(ty)),
            if record.is_coherent { 1 } else { 2 * u64::from(record.is_reorder_coherent) },
        );
        Ok(Given::Datum(self.importer.with_heap_type(&handle, target, ty, coherence).into()))
    }

    /// Each lane is loaded alone, so that those that are not used are not marked as used.
    fn row(&mut self) -> Result<Given> {
        let ((handle, ty), row, scalar) = (self.handle(0)?, self.number(1)?, self.result_scalar()?);
        if !matches!(ty.kind, ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer) {
            fail!("a row is loaded from a {}", ty.name());
        }
        let lanes = (0..ROW_BYTES).step_by(scalar.size() as usize).map(|offset| {
            let offset = self.u32(offset);
            self.emit(Op::RawLoad, TypeId::scalar(scalar), &[handle, row, offset])
        });
        Ok(Given::Parts(lanes.collect()))
    }

    fn buffer_load(&mut self) -> Result<Given> {
        let (handle, ty) = self.handle(0)?;
        match ty.kind {
            ResourceKind::TextureBuffer => self.row(),
            ResourceKind::TypedBuffer => {
                self.number(1).and_then(|at| self.texels(Op::TexelLoad, &[handle, at, Value::ABSENT, Value::ABSENT], 0))
            }
            _ => {
                let ([element, offset], mut loaded) = (self.raw_address(1, ty)?, self.result_type()?);
                let lanes = if self.opcode == Opcode::RawBufferLoad { self.lanes_in_mask(3)? } else { 4 };
                if self.opcode != Opcode::RawBufferVectorLoad {
                    loaded = TypeId::short_vector(self.result_scalar()?, lanes as u32);
                }
                let read = self.emit(Op::RawLoad, loaded, &[handle, element, offset]);
                Ok(Given::Read(read))
            }
        }
    }

    fn buffer_store(&mut self) -> Result<Given> {
        let (handle, ty) = self.handle(0)?;
        if ty.kind == ResourceKind::TypedBuffer {
            let operands = [handle, self.number(1)?, Value::ABSENT, self.vector(3, 4)?];
            return Ok(self.statement(Op::TexelStore, &operands));
        }
        let lanes = if self.opcode == Opcode::RawBufferVectorStore { 1 } else { self.lanes_in_mask(7)? };
        let ([element, offset], stored) = (self.raw_address(1, ty)?, self.vector(3, lanes)?);
        Ok(self.statement(Op::RawStore, &[handle, element, offset, stored]))
    }

    /// Up to the last that the mask has. A store's mask has no gaps.
    fn lanes_in_mask(&self, at: usize) -> Result<usize> {
        Ok((self.constant(at)? & 15 | 1).ilog2() as usize + 1)
    }

    /// The element, if the buffer has any, and the offset.
    fn raw_address(&mut self, at: usize, ty: ResourceType) -> Result<[Value; 2]> {
        match ty.kind {
            ResourceKind::RawBuffer => Ok([Value::ABSENT, self.number(at)?]),
            kind if kind.is_structured() => self.numbers(at),
            _ => fail!("a {} is used as a buffer", ty.name()),
        }
    }

    fn atomic(&mut self) -> Result<Value> {
        let ((handle, ty), is_comparing) = (self.handle(0)?, self.opcode == Opcode::AtomicCompareExchange);
        let (op, is_signed) = if is_comparing { (AtomicOp::CompareExchange, false) } else { self.choice(1, &ATOMICS)? };
        let (first, value) = (if is_comparing { 1 } else { 2 }, self.signed_if(5, is_signed)?);
        let (comparand, result) = (if is_comparing { self.number(4)? } else { Value::ABSENT }, self.ty(value));
        let coordinates =
            if ty.kind == ResourceKind::TypedBuffer { Some(1) } else { ty.kind.shape().map(TextureShape::coordinates) };
        if let Some(count) = coordinates {
            let coordinate = self.vector(first, count.min(3) as usize)?;
            return Ok(self.emit_with(Op::TexelAtomic, result, &[handle, coordinate, value, comparand], op as u64));
        }
        let [element, offset] = self.raw_address(first, ty)?;
        Ok(self.emit_with(Op::RawAtomic, result, &[handle, element, offset, value, comparand], op as u64))
    }

    fn sample(&mut self) -> Result<Given> {
        use Opcode::*;
        use sample_operand::*;
        // What follows the coordinate and the offset.
        let (op, rest): (_, &[usize]) = match self.opcode {
            Sample => (Op::Sample, &[CLAMP]),
            SampleBias => (Op::Sample, &[LEVEL, CLAMP]),
            SampleLevel => (Op::SampleLevel, &[LEVEL]),
            SampleGrad => (Op::SampleGradient, &[DDX, DDY, CLAMP]),
            SampleCmp => (Op::Sample, &[COMPARE, CLAMP]),
            SampleCmpBias => (Op::Sample, &[COMPARE, LEVEL, CLAMP]),
            SampleCmpLevel => (Op::SampleLevel, &[COMPARE, LEVEL]),
            SampleCmpLevelZero => (Op::SampleLevel, &[COMPARE]),
            SampleCmpGrad => (Op::SampleGradient, &[COMPARE, DDX, DDY, CLAMP]),
            TextureGather => (Op::Gather, &[]),
            TextureGatherCmp => (Op::Gather, &[COMPARE]),
            WriteSamplerFeedback => (Op::WriteFeedback, &[CLAMP]),
            WriteSamplerFeedbackBias => (Op::WriteFeedback, &[LEVEL, CLAMP]),
            WriteSamplerFeedbackLevel => (Op::WriteFeedback, &[LEVEL]),
            _ => (Op::WriteFeedback, &[DDX, DDY, CLAMP]),
        };
        let (mut operands, first) = ([Value::ABSENT; COUNT + 1], usize::from(op == Op::WriteFeedback));
        let (texture, shape) = self.texture(first)?;
        (operands[TEXTURE], operands[SAMPLER]) = (texture, self.handle(first + 1)?.0);
        operands[COORDINATE] = self.vector(first + 2, shape.coordinates() as usize)?;
        let mut at = if op == Op::WriteFeedback { 7 } else { 9 };
        for &position in rest {
            let is_gradient = matches!(position, DDX | DDY);
            operands[position] = match position {
                CLAMP => self.optional(at)?,
                _ => self.vector(at, if is_gradient { shape.dimensions() as usize } else { 1 })?,
            };
            at += if is_gradient { 3 } else { 1 };
        }
        if op == Op::WriteFeedback {
            operands[COUNT] = self.handle(0)?.0;
            let has_level = self.opcode == WriteSamplerFeedbackLevel;
            self.emit_with(op, TypeId::VOID, &operands, has_level.into());
            return Ok(Given::Nothing);
        }
        if self.opcode == SampleCmpLevelZero {
            operands[LEVEL] = self.builder().number(TypeId::F32, 0.0);
        }
        operands[OFFSET] =
            self.offset(6, if op == Op::Gather && !shape.is_cube() { TextureShape::D2 } else { shape })?;
        let channel = if op == Op::Gather { self.constant(8)? & 3 } else { 0 };
        self.texels(op, &operands[..COUNT], channel.into())
    }

    fn texels(&mut self, op: Op, operands: &[Value], immediate: u64) -> Result<Given> {
        let ty = TypeId::short_vector(self.result_scalar()?, 4);
        Ok(Given::Read(self.emit_with(op, ty, operands, immediate)))
    }

    fn texture(&mut self, at: usize) -> Result<(Value, TextureShape)> {
        let (handle, ty) = self.handle(at)?;
        Ok((handle, ty.kind.shape().ok_or_else(|| Error::new(format!("a {} is used as a texture", ty.name())))?))
    }

    fn offset(&mut self, at: usize, shape: TextureShape) -> Result<Value> {
        if shape.is_cube() || self.is_undefined(at) {
            return Ok(Value::ABSENT);
        }
        let offset = self.vector(at, (shape.dimensions() as usize).min(self.count() - at))?;
        Ok(self.signed(offset))
    }

    fn dimensions(&mut self) -> Result<Given> {
        let ((handle, ty), level) = (self.handle(0)?, self.optional(1)?);
        let extents = TypeId::short_vector(Scalar::U32, ty.kind.shape().map_or(1, TextureShape::extents));
        let size = self.emit(Op::Size, extents, &[handle, level]);
        let (mut parts, zero) = (self.lanes_of(size), self.u32(0));
        parts.resize(3, zero);
        parts.push(match ty.kind {
            ResourceKind::MultisampledTexture { .. } => self.emit(Op::SampleCount, TypeId::U32, &[handle]),
            ResourceKind::Texture(_) => self.emit(Op::LevelCount, TypeId::U32, &[handle]),
            _ => zero,
        });
        Ok(Given::Parts(parts))
    }
}
