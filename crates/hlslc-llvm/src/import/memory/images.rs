//! The memory that the module owns: its first contents, and the IR's variables and globals for it.

use hlslc_base::Span;
use hlslc_interface::Scalar;
use hlslc_ir::{self as ir, Op, Value};

use super::Pointer;
use super::objects::{Layer, Object, ObjectId, Storage};
use super::offset::Congruence;
use super::shape::{Shape, ShapeId};
use crate::import::values::Piece;
use crate::import::{Datum, Importer, check};
use crate::model::{Type, TypeId, ValueId, ValueKind};
use crate::{Result, fail};

/// With more in one global, any of its pointers may be null.
const MAX_SEPARATE_NULLS: usize = 16;

impl Importer<'_> {
    /// Gives the thread's own globals their first values.
    pub(in crate::import) fn initialize_globals(&mut self) {
        for object in self.lessons.memory.objects.ids() {
            for layer in [Layer::Data].into_iter().chain(Layer::OF_POINTERS) {
                if let Some(owned) = self.lessons.memory.owned(object).filter(|owned| owned.storage == Storage::Private)
                    && let Some(shape) = owned.layers[layer as usize].shape
                    && !owned.layers[layer as usize].image.is_empty()
                {
                    let (variable, value) =
                        (self.owned_root(object, layer, shape), self.first_value(object, layer, shape, 0));
                    self.store(variable, value);
                }
            }
        }
    }

    /// The IR's pointer to a layer of an object.
    pub(super) fn owned_root(&mut self, object: ObjectId, layer: Layer, shape: ShapeId) -> Value {
        let (ty, source) = (self.shape_type(shape), self.source);
        let Some(owned) = self.lessons.memory.owned(object).filter(|owned| owned.storage != Storage::Private) else {
            return *self.roots.pointers.entry((object, layer)).or_insert_with(|| self.builder.outer_variable(ty));
        };
        let (known, is_shared) = (owned.layers[layer as usize].global, owned.storage == Storage::Shared);
        let id = known.map_or(self.module.globals.next_id(), |known| known.0);
        if known != Some((id, shape)) {
            owned.layers[layer as usize].global = Some((id, shape));
            let name = owned.global.map_or("shared", |global| source.name_of(source.globals[global].value));
            let suffix = ["", ".tag", ".index", ".offset"][layer as usize];
            let storage = if is_shared {
                ir::Storage::Shared
            } else {
                let (value, mut bits) = (self.first_value(object, layer, shape, 0), Vec::new());
                self.add_bits(value, &mut bits);
                ir::Storage::Constant(bits)
            };
            let global = ir::Global { name: [name, suffix].concat(), ty, storage, span: Span::NONE };
            if known.is_some() { self.module.globals[id] = global } else { _ = self.module.globals.push(global) }
        }
        let pointer = self.types.pointer(ty);
        self.floating(Op::Global, pointer, id.index() as u64)
    }

    fn add_bits(&self, value: Value, bits: &mut Vec<u64>) {
        match self.function.constant_bits(value) {
            Some(scalar) => bits.push(scalar),
            None => self.function.operands(value).iter().for_each(|&part| self.add_bits(part, bits)),
        }
    }

    fn first_value(&mut self, object: ObjectId, layer: Layer, shape: ShapeId, offset: u32) -> Value {
        let part = |this: &mut Self, shape, start| this.first_value(object, layer, shape, offset + start);
        let (ty, parts): (_, Vec<_>) = match self.lessons.memory.shapes[shape].clone() {
            Shape::Scalar { scalar, size } => return self.first_scalar(object, layer, offset.into(), size, scalar),
            Shape::Array { ty, element, stride } => (
                ty,
                (0..self.types.part_count(ty).unwrap_or(0)).map(|index| part(self, element, index * stride)).collect(),
            ),
            Shape::Struct { ty, fields, .. } => {
                (ty, fields.iter().map(|field| part(self, field.shape, field.offset)).collect())
            }
        };
        self.construct(ty, &parts)
    }

    pub(super) fn first_scalar(
        &mut self,
        object: ObjectId,
        layer: Layer,
        offset: i64,
        size: u32,
        scalar: Scalar,
    ) -> Value {
        let image = self.lessons.memory.owned(object).map_or(&[][..], |owned| &owned.layers[layer as usize].image);
        let byte = |at: i64| usize::try_from(at).ok().and_then(|at| image.get(at)).map_or(0, |&byte| u64::from(byte));
        let bits = (offset..offset + i64::from(size)).rev().fold(0, |bits, at| bits << 8 | byte(at));
        match scalar {
            Scalar::F32 | Scalar::MinF16 if size == 2 => {
                self.constant(scalar, half::f16::from_bits(bits as u16).to_f32().to_bits().into())
            }
            _ => self.constant(scalar, bits),
        }
    }

    /// Reads a global's initializer, when it is first needed.
    pub(super) fn paint(&mut self, object: ObjectId) {
        let Some(owned) = self.lessons.memory.owned(object).filter(|owned| !owned.is_painted) else { return };
        let (global, is_shared) =
            (owned.global.map(|global| &self.source.globals[global]), owned.storage == Storage::Shared);
        let painted = match global.and_then(|global| Some((global.initializer?, global.ty))) {
            None => Ok(()),
            // Compilers write zero where the source has no initializer.
            Some((value, _))
                if is_shared
                    && matches!(
                        self.source.values[value].kind,
                        ValueKind::Zero | ValueKind::Undefined | ValueKind::Integer(0) | ValueKind::Float(0)
                    ) =>
            {
                Ok(())
            }
            Some(_) if is_shared => Err(crate::Error::new("memory that a group shares cannot have an initializer")),
            Some((value, ty)) if self.source.type_of(value) != ty => {
                Err(crate::Error::new("an initializer is not of its variable's type"))
            }
            Some((value, _)) => self.paint_constant(object, value, 0).and_then(|()| self.paint_nulls(object)),
        };
        match (painted, self.lessons.memory.owned(object)) {
            (Ok(()), Some(owned)) => owned.is_painted = true,
            (result, _) => result.unwrap_or_else(|error| self.report(error)),
        }
    }

    /// Zeros are null pointers too, whatever the initializer's type: rustc writes its constants as bytes.
    fn paint_nulls(&mut self, object: ObjectId) -> Result<()> {
        let size = self.sizes.size(TypeId::POINTER)?;
        let image =
            self.lessons.memory.owned(object).map_or(&[][..], |owned| &owned.layers[Layer::Data as usize].image);
        let slots = image.chunks_exact(size as usize).zip(0..).filter(|slot| slot.0.iter().all(|&byte| byte == 0));
        let mut places: Vec<_> = slots.map(|(_, index)| Congruence::new(index * i64::from(size), 0)).collect();
        if places.len() > MAX_SEPARATE_NULLS {
            places = vec![Congruence::new(0, size)];
        }
        for place in places {
            self.hold(object, place, &Pointer::null().reach());
            Layer::OF_POINTERS.into_iter().for_each(|layer| self.paint_bits(object, layer, 0, 0, 0));
        }
        Ok(())
    }

    fn paint_constant(&mut self, object: ObjectId, value: ValueId, offset: u64) -> Result<()> {
        let (source, ty) = (self.source, self.source.type_of(value));
        let is_packed = matches!(source.types[ty], Type::Vector { .. });
        if !self.spend(1) {
            return Ok(());
        }
        match &source.values[value].kind {
            ValueKind::Undefined => {}
            ValueKind::Zero => self.paint_bits(object, Layer::Data, offset, 0, 0),
            ValueKind::Aggregate(parts) if !is_packed => {
                for (&part, index) in source.operands[*parts].iter().zip(0..) {
                    let (start, part_type) = self.bit_offset(ty, index)?;
                    if part_type != source.type_of(part) {
                        fail!("a constant does not have the parts of its type");
                    }
                    self.paint_constant(object, part, offset + start)?;
                }
            }
            ValueKind::Data(scalars) if !is_packed => {
                for (&bits, index) in scalars.iter().zip(0..) {
                    let (start, element) = self.bit_offset(ty, index)?;
                    self.paint_bits(
                        object,
                        Layer::Data,
                        offset + start,
                        check::bit_width(source, element).unwrap_or(0),
                        bits,
                    );
                }
            }
            _ => {
                let (datum, mut pieces) = (self.constant_datum(value)?, Vec::new());
                self.add_pieces(&datum, ty, offset, &mut pieces)?;
                for piece in pieces.clone() {
                    for start in (0..piece.width).step_by(32) {
                        let (offset, width) = (piece.offset + u64::from(start), (piece.width - start).min(32));
                        let value = self.gather(&[piece], offset, width, Scalar::U32);
                        self.paint_piece(object, Layer::Data, Piece { value, offset, width })?;
                    }
                }
                if let Datum::Pointer(pointer) = &datum {
                    self.hold(object, Congruence::new((offset / 8) as i64, 0), &pointer.reach());
                    for (layer, value) in Layer::OF_POINTERS.into_iter().zip(self.layer_words(pointer)) {
                        self.paint_piece(object, layer, Piece { value, offset, width: 32 })?;
                    }
                }
            }
        }
        Ok(())
    }

    fn paint_piece(&mut self, object: ObjectId, layer: Layer, piece: Piece) -> Result<()> {
        match self.function.constant_bits(piece.value) {
            Some(bits) => self.paint_bits(object, layer, piece.offset, piece.width, bits),
            None if self.function[piece.value].op == Op::Undefined => {}
            None => fail!("an initializer cannot be worked out"),
        }
        Ok(())
    }

    fn paint_bits(&mut self, object: ObjectId, layer: Layer, offset: u64, width: u32, bits: u64) {
        let Object::Owned(owned) = &mut self.lessons.memory.objects[object] else { return };
        let image = &mut owned.layers[layer as usize].image;
        image.resize(owned.size as usize, 0);
        for at in (0..width.min(64)).filter(|at| bits >> at & 1 != 0).map(|at| offset + u64::from(at)) {
            if let Some(byte) = image.get_mut((at / 8) as usize) {
                *byte |= 1 << (at % 8);
            }
        }
    }
}
