//! LLVM's values, as IR values.
//!
//! An integer is unsigned, and zero-extended into the smallest type that the target has for it. An operation that reads
//! it as signed extends its sign first.

mod aggregates;
mod arithmetic;
mod bits;
mod constants;
mod integers;
mod wide;

use std::rc::Rc;

use hlslc_interface::{self as interface, Scalar};
use hlslc_ir::Value;
use smallvec::SmallVec;

pub(super) use self::bits::Piece;
pub(super) use self::integers::{Integer, with_sign};
use super::{Importer, Pointer};
use crate::model::{Type, TypeId};
use crate::{Result, fail};

#[derive(Clone, Debug)]
pub enum Datum {
    Undefined,
    /// A scalar or a short vector. What conventions make may have any type of the IR.
    Value(Value),
    /// An integer that is too wide for one value, in `u32`s from the lowest.
    Words(SmallVec<[Value; 4]>),
    /// A pointer, or a value of a target's type, which is taken for a handle.
    Pointer(Rc<Pointer>),
    /// A struct, an array, or a vector that the IR has no type for.
    Parts(Rc<[Datum]>),
}

/// Which kind of datum the values of a type are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    /// With its number of lanes.
    Value(Scalar, u32),
    Words(u32),
    Pointer,
    Parts(u32),
    Nothing,
}

impl From<Value> for Datum {
    fn from(value: Value) -> Self {
        Self::Value(value)
    }
}

impl From<Pointer> for Datum {
    fn from(pointer: Pointer) -> Self {
        Self::Pointer(Rc::new(pointer))
    }
}

impl Datum {
    pub(super) fn all_values(&self, test: &dyn Fn(Value) -> bool) -> bool {
        match self {
            Self::Undefined => true,
            Self::Value(value) => test(*value),
            Self::Words(words) => words.iter().all(|&word| test(word)),
            Self::Pointer(pointer) => pointer.values().all(test),
            Self::Parts(parts) => parts.iter().all(|part| part.all_values(test)),
        }
    }
}

impl Importer<'_> {
    pub(super) fn class(&self, ty: TypeId) -> Class {
        match self.source.types[ty] {
            Type::Integer(bits) => {
                self.container(bits).map_or(Class::Words(bits.div_ceil(32)), |each| Class::Value(each, 1))
            }
            Type::Half => Class::Value(self.short(Scalar::F16, Scalar::MinF16).unwrap_or(Scalar::F32), 1),
            Type::Float => Class::Value(Scalar::F32, 1),
            Type::Double => Class::Value(Scalar::F64, 1),
            Type::Pointer { .. } => Class::Pointer,
            Type::Target { .. } if !self.source.type_name(ty).ends_with(".Padding") => Class::Pointer,
            Type::Vector { element, count: count @ 2..=4 } if let Class::Value(scalar, 1) = self.class(element) => {
                Class::Value(scalar, count)
            }
            _ => self.source.types.part_count(ty).map_or(Class::Nothing, |count| Class::Parts(count as u32)),
        }
    }

    /// What stands for a scalar type in the IR, if one value does.
    pub fn scalar_for(&self, ty: TypeId) -> Option<Scalar> {
        if let Class::Value(scalar, 1) = self.class(ty) { Some(scalar) } else { None }
    }

    /// The type that holds an integer, if one can.
    fn container(&self, bits: u32) -> Option<Scalar> {
        match bits {
            1 => Some(Scalar::Bool),
            16 if let Some(scalar) = self.short(Scalar::U16, Scalar::MinU16) => Some(scalar),
            ..=32 => Some(Scalar::U32),
            ..=64 if self.lessons.has_int64 => Some(Scalar::U64),
            _ => None,
        }
    }

    fn short(&self, real: Scalar, minimum: Scalar) -> Option<Scalar> {
        if self.module.target.native_16bit {
            Some(real)
        } else {
            self.settings.has_minimum_precision.then_some(minimum)
        }
    }

    /// A datum of a scalar or short vector type, as the value that it is.
    pub fn value_of(&mut self, datum: &Datum, ty: TypeId) -> Result<Value> {
        let Class::Value(scalar, lanes) = self.class(ty) else { fail!("a number or a short vector is needed here") };
        let ty = interface::TypeId::short_vector(scalar, lanes);
        match *datum {
            Datum::Undefined => Ok(self.undefined(ty)),
            Datum::Value(value) if self.ty(value) == ty => Ok(value),
            _ => fail!("an object is used as a number"),
        }
    }

    /// A datum of the type `ty` as a value of `wanted`, which has the same scalars in the same order. Integers may differ
    /// in sign, and a bool may be an integer.
    pub fn to_ir(&mut self, datum: &Datum, ty: TypeId, wanted: interface::TypeId) -> Result<Value> {
        if let Datum::Value(value) = *datum {
            match self.types[wanted] {
                _ if self.ty(value) == wanted => return Ok(value),
                interface::Type::Vector(scalar, lanes) if lanes == self.types.lanes(self.ty(value)) => {
                    let (value, width) = (self.value_of(datum, ty)?, self.lane_width(ty));
                    return Ok(self.reinterpret(value, width, scalar));
                }
                _ => {}
            }
        }
        let mut leaves = Vec::new();
        self.gather_leaves(datum, ty, &mut leaves)?;
        let mut leaves = leaves.into_iter();
        let value = self.build_value(wanted, &mut leaves)?;
        if leaves.len() > 0 {
            fail!("a value has more scalars than its use");
        }
        Ok(value)
    }

    /// The other way round from [`to_ir`](Self::to_ir).
    pub fn to_datum(&mut self, value: Value, ty: TypeId) -> Result<Datum> {
        if let (Class::Value(scalar, count), interface::Type::Vector(from, lanes)) =
            (self.class(ty), self.types[self.ty(value)])
            && count == lanes
            && from.bits() == scalar.bits()
        {
            return Ok(self.reinterpret(value, self.lane_width(ty), scalar).into());
        }
        let mut scalars = Vec::new();
        self.gather_scalars(value, &mut scalars);
        let mut scalars = scalars.into_iter();
        let datum = self.build_datum(ty, &mut scalars)?;
        if scalars.len() > 0 {
            fail!("a value has more scalars than its use");
        }
        Ok(datum)
    }

    /// The bits of a number, or of each lane of a vector.
    pub(super) fn lane_width(&self, ty: TypeId) -> u32 {
        let lane = self.source.types.lanes(ty).0;
        super::check::bit_width(self.source, lane).unwrap_or_else(|| 8 * self.sizes.size(lane).unwrap_or(0))
    }

    fn gather_leaves(&mut self, datum: &Datum, ty: TypeId, leaves: &mut Vec<(Datum, TypeId)>) -> Result<()> {
        let Some(count) = self.source.types.part_count(ty) else {
            leaves.push((datum.clone(), ty));
            return Ok(());
        };
        (0..count as u32).try_for_each(|index| {
            let (part, ty) = self.part(datum, ty, index)?;
            self.gather_leaves(&part, ty, leaves)
        })
    }

    fn gather_scalars(&mut self, value: Value, scalars: &mut Vec<Value>) {
        let Some(count) = self.types.part_count(self.ty(value)) else { return scalars.push(value) };
        for index in 0..count {
            let part = self.extract(value, index);
            self.gather_scalars(part, scalars);
        }
    }

    fn build_value(
        &mut self,
        ty: interface::TypeId,
        leaves: &mut std::vec::IntoIter<(Datum, TypeId)>,
    ) -> Result<Value> {
        if let Some(count) = self.types.part_count(ty) {
            let parts: Result<Vec<_>> =
                (0..count).map(|index| self.build_value(self.types.part(ty, index), leaves)).collect();
            return Ok(self.construct(ty, &parts?));
        }
        let Some(((leaf, leaf_type), scalar)) = leaves.next().zip(self.types.scalar_of(ty)) else {
            fail!("a value does not have the scalars that its use needs");
        };
        let mut pieces = Vec::new();
        self.add_pieces(&leaf, leaf_type, 0, &mut pieces)?;
        let width = self.lane_width(leaf_type);
        Ok(self.gather(&pieces, 0, if scalar.bits() == 64 { width } else { width.min(32) }, scalar))
    }

    fn build_datum(&mut self, ty: TypeId, scalars: &mut std::vec::IntoIter<Value>) -> Result<Datum> {
        let types = &self.source.types;
        if let Some(count) = types.part_count(ty) {
            let parts: Result<Vec<_>> = (0..count)
                .filter_map(|index| types.part(ty, index))
                .map(|part| self.build_datum(part, scalars))
                .collect();
            return self.aggregate(ty, parts?);
        }
        let Some((value, scalar)) =
            scalars.next().and_then(|value| Some((value, self.types.scalar_of(self.ty(value))?)))
        else {
            fail!("a value does not have the scalars that its use needs");
        };
        match self.source.types[ty] {
            Type::Integer(1) => Ok(self.convert(value, Scalar::Bool).into()),
            Type::Integer(bits) if !scalar.is_float() => {
                let unsigned = self.convert(value, with_sign(scalar, false));
                let own_bits = if scalar.is_min_precision() { 16 } else { scalar.bits() };
                if own_bits == 64 {
                    self.want_int64();
                }
                Ok(self.resize(&Integer::of(unsigned, own_bits), bits, scalar.is_signed()).into())
            }
            _ => self.assemble(
                ty,
                0,
                &[Piece { value, offset: 0, width: self.lane_width(ty) }],
                &mut Vec::new().into_iter(),
            ),
        }
    }
}
