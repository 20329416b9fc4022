//! The parts of structs, arrays and vectors.

use hlslc_ir::{Op, Value};

use super::Class;
use crate::import::{Datum, Importer};
use crate::model::{Type, TypeId};
use crate::{Result, fail};

type Typed = (Datum, TypeId);

impl Importer<'_> {
    /// A field, an element or a lane, and its type.
    pub fn part(&mut self, whole: &Datum, ty: TypeId, index: u32) -> Result<Typed> {
        let Some(part_type) = self.source.types.part(ty, index.into()) else { fail!("a value has no such part") };
        let part = match whole {
            Datum::Undefined => Datum::Undefined,
            Datum::Parts(parts) => parts.get(index as usize).cloned().unwrap_or(Datum::Undefined),
            _ if index >= self.source.types.lanes(ty).1 => Datum::Undefined,
            _ => {
                let vector = self.value_of(whole, ty)?;
                self.extract(vector, index).into()
            }
        };
        Ok((part, part_type))
    }

    pub fn parts_of(&mut self, whole: &Datum, ty: TypeId) -> Result<Vec<Datum>> {
        let count = self.source.types.part_count(ty).unwrap_or(0) as u32;
        (0..count).map(|index| Ok(self.part(whole, ty, index)?.0)).collect()
    }

    /// A struct, an array or a vector, from all its parts.
    pub fn aggregate(&mut self, ty: TypeId, parts: Vec<Datum>) -> Result<Datum> {
        match self.class(ty) {
            Class::Parts(count) if count as usize == parts.len() => Ok(Datum::Parts(parts.into())),
            Class::Value(_, count @ 2..) if count as usize == parts.len() => {
                let lane = self.source.types.lanes(ty).0;
                let lanes = parts.iter().map(|part| self.value_of(part, lane)).collect::<Result<Vec<_>>>()?;
                Ok(self.vector(&lanes).into())
            }
            _ => fail!("a value does not have the parts of its type"),
        }
    }

    pub(in crate::import) fn with_part(
        &mut self,
        whole: &Datum,
        ty: TypeId,
        path: &[u32],
        new: &Datum,
    ) -> Result<Datum> {
        let Some((&index, rest)) = path.split_first() else { return Ok(new.clone()) };
        let ((old, part_type), mut parts) = (self.part(whole, ty, index)?, self.parts_of(whole, ty)?);
        if let Some(part) = parts.get_mut(index as usize) {
            *part = self.with_part(&old, part_type, rest, new)?;
        }
        self.aggregate(ty, parts)
    }

    /// Applies `operation` to the operands as they are, or else lane by lane, if the IR has no type for one of them.
    pub(in crate::import) fn lanewise(
        &mut self,
        operands: &[Typed],
        result: TypeId,
        operation: &impl Fn(&mut Self, &[Typed], TypeId) -> Result<Datum>,
    ) -> Result<Datum> {
        let is_vector = |ty| matches!(self.source.types[ty], Type::Vector { .. });
        let mut types = operands.iter().map(|operand| operand.1).chain([result]);
        if !is_vector(result) || !types.any(|ty| matches!(self.class(ty), Class::Parts(_))) {
            return operation(self, operands, result);
        }
        let ((lane_type, count), mut lanes) = (self.source.types.lanes(result), Vec::new());
        for lane in 0..count {
            let lane_of = |(datum, ty): &Typed| match self.source.types[*ty] {
                Type::Vector { .. } => self.part(datum, *ty, lane),
                _ => Ok((datum.clone(), *ty)),
            };
            let operands = operands.iter().map(lane_of).collect::<Result<Vec<_>>>()?;
            lanes.push(operation(self, &operands, lane_type)?);
        }
        self.aggregate(result, lanes)
    }

    pub(in crate::import) fn extract_element(&mut self, (vector, ty): &Typed, index: &Typed) -> Result<Datum> {
        let index = self.index_of(index, false)?;
        if let Some(lane) = self.function.constant_bits(index) {
            return Ok(self.part(vector, *ty, lane as u32)?.0);
        }
        if let Class::Value(..) = self.class(*ty) {
            let vector = self.value_of(vector, *ty)?;
            return Ok(self.index(vector, index).into());
        }
        let lanes = self.parts_of(vector, *ty)?;
        Ok(lanes.iter().zip(0..).fold(Datum::Undefined, |others, (lane, position)| {
            let is_chosen = self.with_word(Op::Equal, index, position);
            self.choose(is_chosen, lane, &others)
        }))
    }

    pub(in crate::import) fn insert_element(
        &mut self,
        (vector, ty): &Typed,
        new: &Datum,
        index: &Typed,
    ) -> Result<Datum> {
        let (index, mut lanes) = (self.index_of(index, false)?, self.parts_of(vector, *ty)?);
        for (lane, position) in lanes.iter_mut().zip(0..) {
            let is_chosen = self.with_word(Op::Equal, index, position);
            *lane = self.choose(is_chosen, new, lane);
        }
        self.aggregate(*ty, lanes)
    }

    pub(in crate::import) fn shuffle(&mut self, operands: &[Typed], ty: TypeId) -> Result<Datum> {
        let (count, mut lanes) = (self.source.types.lanes(operands[0].1).1, Vec::new());
        for position in 0..self.source.types.lanes(ty).1 {
            let index = self.part(&operands[2].0, operands[2].1, position)?;
            let index = self.index_of(&index, false)?;
            lanes.push(match self.function.constant_bits(index).map(|index| index as u32) {
                Some(index) if index / count < 2 => {
                    let (vector, ty) = &operands[(index / count) as usize];
                    self.part(vector, *ty, index % count)?.0
                }
                _ => Datum::Undefined,
            });
        }
        self.aggregate(ty, lanes)
    }

    /// A scalar integer of any width, as a `u32`.
    pub fn index_of(&mut self, (datum, ty): &Typed, is_signed: bool) -> Result<Value> {
        if !matches!(self.source.types[*ty], Type::Integer(_)) {
            fail!("an integer is needed here");
        }
        let integer = self.integer(datum, *ty)?;
        Ok(self.resize(&integer, 32, is_signed).words[0])
    }
}
