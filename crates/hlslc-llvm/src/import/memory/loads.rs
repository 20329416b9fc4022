//! Loads and stores of any type.

use hlslc_interface::{Scalar, TypeId as IrType};
use hlslc_ir::{Op, Value};

use super::access::{Action, Step, Unit};
use super::objects::{Layer, NUMBER, ObjectId};
use super::offset::Congruence;
use super::{Pointer, Reach};
use crate::import::values::{Class, Piece};
use crate::import::{Datum, Importer};
use crate::model::{Operation, Type, TypeId, ValueId, ValueKind};
use crate::{Result, fail};

/// What a type has in memory, each at its offset.
#[derive(Default)]
struct Parts {
    units: Vec<(u32, Unit)>,
    /// With their sizes.
    pointers: Vec<(u32, u32)>,
}

impl Parts {
    fn add_bytes(&mut self, start: u32, size: u32) {
        let mut done = 0;
        while done < size {
            let unit = Unit::bytes(1 << (size - done).ilog2().min(2));
            self.units.push((start + done, unit));
            done += unit.size;
        }
    }
}

impl Importer<'_> {
    /// `alignment` is in bytes, or 0 for the type's own.
    pub fn load_datum(&mut self, pointer: &Pointer, ty: TypeId, alignment: u32) -> Result<Datum> {
        let (pointer, parts) = self.prepare(pointer, ty, alignment)?;
        let steps: Vec<Step> = parts.units.iter().map(|&(start, unit)| (start, unit, Action::Read)).collect();
        let mut pieces = Vec::new();
        for (value, (start, unit)) in self.note_and_act(&pointer, Layer::Data, &steps).into_iter().zip(parts.units) {
            for lane in (0..unit.lanes).filter(|_| value != Value::ABSENT) {
                let offset = u64::from(8 * start + lane * unit.width());
                pieces.push(Piece { value: self.lane(value, lane), offset, width: unit.width() });
            }
        }
        let pointers: Vec<_> =
            parts.pointers.iter().map(|&(start, _)| self.load_pointer(&pointer.plus(start.into())).into()).collect();
        let datum = self.assemble(ty, 0, &pieces, &mut pointers.into_iter())?;
        self.load_addresses(&pointer, &datum, ty).map(|()| datum)
    }

    pub fn store_datum(&mut self, pointer: &Pointer, datum: &Datum, ty: TypeId, alignment: u32) -> Result<()> {
        let ((pointer, mut parts), mut pieces) = (self.prepare(pointer, ty, alignment)?, Vec::new());
        self.add_pieces(datum, ty, 0, &mut pieces)?;
        let mut stored = Vec::new();
        self.add_pointers(datum, ty, &mut stored)?;
        for ((start, size), stored) in std::mem::take(&mut parts.pointers).into_iter().zip(stored) {
            parts.add_bytes(start, size);
            self.store_pointer(&pointer.plus(start.into()), &stored)?;
        }
        let mut steps = Vec::new();
        for (start, unit) in parts.units {
            let value = self.gather_unit(&pieces, start, unit);
            steps.extend((self.function[value].op != Op::Undefined).then_some((start, unit, Action::Write(value))));
        }
        self.note_and_act(&pointer, Layer::Data, &steps);
        self.store_addresses(&pointer, datum, ty)
    }

    /// Loads a scalar or a short vector of the IR's, from a pointer that is aligned for it.
    pub fn load_value(&mut self, pointer: &Pointer, scalar: Scalar, lanes: u32) -> Value {
        let (pointer, unit) =
            (self.aligned(pointer, scalar.size()), Unit { size: scalar.size() * lanes, scalar, lanes });
        let value = self.note_and_act(&pointer, Layer::Data, &[(0, unit, Action::Read)])[0];
        value.present().unwrap_or_else(|| self.undefined(IrType::short_vector(scalar, lanes)))
    }

    pub fn store_value(&mut self, pointer: &Pointer, value: Value) {
        let (scalar, lanes) = (self.scalar(value), self.types.lanes(self.ty(value)));
        let (pointer, unit) =
            (self.aligned(pointer, scalar.size()), Unit { size: scalar.size() * lanes, scalar, lanes });
        self.note_and_act(&pointer, Layer::Data, &[(0, unit, Action::Write(value))]);
    }

    pub(in crate::import) fn store_instruction(
        &mut self,
        pointer: ValueId,
        value: ValueId,
        alignment: u32,
    ) -> Result<Datum> {
        let (source, ty) = (self.source, self.source.type_of(value));
        let (pointer, datum) = (self.pointer_operand(pointer)?, self.operand(value)?);
        self.store_datum(&pointer, &datum, ty, alignment)?;
        let size = self.sizes.size(ty)?;
        let is_zero = matches!(source.values[value].kind, ValueKind::Zero | ValueKind::Integer(0));
        if is_zero && self.class(ty) != Class::Pointer && size >= self.sizes.size(TypeId::POINTER)? {
            let size = self.u32(size);
            self.fill_with_null(&pointer, size);
        }
        if let (Type::Integer(_), ValueKind::Result(id)) =
            (&source.types[source.types.lanes(ty).0], &source.values[value].kind)
            && size >= self.sizes.size(TypeId::POINTER)?
        {
            self.hold_in_each(&pointer, &Pointer::to(NUMBER).reach());
            // An optimiser makes a short copy into a load and a store of an integer, whatever the bytes hold.
            let origin = &self.body().instructions[*id];
            if let Operation::Load { .. } = origin.operation {
                let from = self.pointer_operand(source.operands[origin.operands][0])?;
                let size = self.u32(size);
                self.copy_pointers(&pointer, &from, size, true);
            }
        }
        Ok(Datum::Undefined)
    }

    fn prepare(&mut self, pointer: &Pointer, ty: TypeId, alignment: u32) -> Result<(Pointer, Parts)> {
        let mut parts = Parts::default();
        self.add_parts(ty, 0, &mut parts)?;
        Ok((self.aligned(pointer, if alignment == 0 { self.sizes.alignment(ty) } else { alignment }), parts))
    }

    fn add_parts(&mut self, ty: TypeId, start: u32, parts: &mut Parts) -> Result<()> {
        let (width, lanes) = (self.lane_width(ty), self.source.types.lanes(ty).1);
        let is_vector = matches!(self.source.types[ty], Type::Vector { .. });
        match self.class(ty) {
            Class::Nothing => {}
            Class::Pointer => parts.pointers.push((start, width / 8)),
            Class::Value(scalar, _) if matches!(width, 8 | 16 | 32 | 64) => {
                parts.units.push((start, Unit { size: lanes * width / 8, scalar, lanes }));
            }
            Class::Parts(count) if !is_vector || width.is_multiple_of(8) => {
                for index in 0..count {
                    let (offset, part) = self.bit_offset(ty, index)?;
                    self.add_parts(part, start + (offset / 8) as u32, parts)?;
                }
            }
            _ => parts.add_bytes(start, (lanes * width).div_ceil(8)),
        }
        Ok(())
    }

    fn add_pointers(&mut self, datum: &Datum, ty: TypeId, pointers: &mut Vec<Pointer>) -> Result<()> {
        match self.class(ty) {
            Class::Pointer => pointers.push(self.pointer_of(datum)?),
            Class::Parts(count) => {
                for index in 0..count {
                    let (part, ty) = self.part(datum, ty, index)?;
                    self.add_pointers(&part, ty, pointers)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn load_pointer(&mut self, from: &Pointer) -> Pointer {
        let (mut reach, mut has_number, at) = (Reach::default(), false, from.offset.congruence());
        for &target in &from.targets {
            self.paint(target);
            let Some(owned) = self.lessons.memory.owned(target) else {
                has_number |= target != super::objects::NULL;
                continue;
            };
            for (_, held) in owned.held.iter().filter(|(place, _)| place.minus(at).within(0, 1).is_some()) {
                has_number |= held.targets[..] == [NUMBER];
                if held.targets[..] != [NUMBER] {
                    reach.widen(held);
                }
            }
        }
        // Where there are pointers too, a number is taken for another variant of a union.
        if reach.targets.is_empty() && has_number {
            return Pointer::to(NUMBER);
        }
        let mut words = [None; 3];
        for ((word, layer), _) in words.iter_mut().zip(Layer::OF_POINTERS).zip(reach.needs()).filter(|each| each.1) {
            let value = self.note_and_act(from, layer, &[(0, Unit::WORD, Action::Read)])[0];
            *word = Some(value.present().unwrap_or_else(|| self.undefined(IrType::U32)));
        }
        words[2] = words[2].map(|bytes| {
            let rest = self.with_word(Op::Subtract, bytes, reach.offset.constant as u32);
            self.exact_quotient(rest, reach.offset.stride)
        });
        reach.pointer(words)
    }

    pub(super) fn store_pointer(&mut self, to: &Pointer, stored: &Pointer) -> Result<()> {
        if let [only] = to.targets[..]
            && self.lessons.memory.owned(only).is_none()
            && only != super::objects::NULL
        {
            fail!("a pointer or a handle cannot be stored in memory that the application sees");
        }
        self.hold_in_each(to, &stored.reach());
        for (layer, word) in Layer::OF_POINTERS.into_iter().zip(self.layer_words(stored)) {
            self.note_and_act(to, layer, &[(0, Unit::WORD, Action::Write(word))]);
        }
        Ok(())
    }

    pub(super) fn layer_words(&mut self, pointer: &Pointer) -> [Value; 3] {
        [self.tag_of(pointer), self.index_in_array(pointer), self.total(&pointer.offset)]
    }

    fn hold_in_each(&mut self, place: &Pointer, reach: &Reach) {
        place.targets.iter().for_each(|&target| self.hold(target, place.offset.congruence(), reach));
    }

    /// Notes that `object` may have such a pointer at `place`.
    pub(super) fn hold(&mut self, object: ObjectId, place: Congruence, reach: &Reach) {
        let Some(owned) = self.lessons.memory.owned(object) else { return };
        if place.within(0, owned.size.into()).is_none() || reach.targets.is_empty() {
            return;
        }
        let held = owned.held.entry(place).or_default();
        match (held.targets[..] == [NUMBER], reach.targets[..] == [NUMBER]) {
            (false, true) if !held.targets.is_empty() => {}
            (true, false) => (*held, self.lessons.is_new) = (reach.clone(), true),
            _ => self.lessons.is_new |= held.widen(reach),
        }
    }
}
