//! Conversions, constructors and initializer lists.

use hlslc_base::List;
use hlslc_interface::{BitField, Type, TypeId};
use hlslc_ir::{Op, Value};
use hlslc_sema::ExprId;

use crate::body::{Body, Values};

/// What a struct's bit-fields count as, when its scalars are listed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum BitFields {
    /// One scalar for each integer that holds some, as in a cast.
    Packed,
    /// One for each that has a name, as in an initializer list.
    Apart,
}

impl Body<'_, '_> {
    /// By the rules of [`ExprKind::Convert`](hlslc_sema::ExprKind::Convert), from the second on.
    pub(crate) fn cast(&mut self, value: Value, ty: TypeId) -> Value {
        let from = self.type_of(value);
        match (self.types[from], self.types[ty]) {
            _ if from == ty => value,
            (_, Type::Void) => Value::ABSENT,
            (Type::Scalar(_), Type::Scalar(scalar)) => self.convert(value, scalar),
            (Type::Vector(_, have), Type::Vector(scalar, want)) if have == want => self.convert(value, scalar),
            (Type::Vector(..), Type::Scalar(scalar) | Type::Vector(scalar, ..=4)) => {
                let lanes = self.types.lanes(ty) as usize;
                let start = self.swizzle(value, &[0, 1, 2, 3][..lanes]);
                self.convert(start, scalar)
            }
            (Type::Matrix { rows: 1, columns: 1, .. }, _) => {
                let scalar = self.extract(value, 0);
                self.cast(scalar, ty)
            }
            (Type::Matrix { rows, columns, .. }, Type::Matrix { rows: to_rows, columns: to_columns, .. })
                if to_rows <= rows && to_columns <= columns =>
            {
                self.by_rows(ty, &[value], |this, row_type, row| this.cast(row[0], row_type))
            }
            (Type::Resource(a), Type::Resource(b))
                if (a.kind, a.access, a.element) == (b.kind, b.access, b.element) =>
            {
                value
            }
            (Type::Resource(_), Type::Resource(_)) => self.error(ty, "a resource cannot be converted to another type"),
            (Type::Array { len: have, .. }, Type::Array { len: want, .. }) if have.is_none() || want.is_none() => {
                match self.types.resource(ty) {
                    Some(_) => self.emit(Op::Rebound, ty, &[value]),
                    // The callee cannot reach the elements.
                    None => self.undefined(ty),
                }
            }
            _ if self.is_too_large(ty) || self.is_too_large(from) => self.undefined(ty),
            (Type::Scalar(_), _) => self.fill(ty, value),
            _ => {
                let packed = self.summary(from).leaves >= self.summary(ty).leaves;
                let bit_fields = if packed { BitFields::Packed } else { BitFields::Apart };
                let mut leaves = Values::new();
                self.flatten(value, bit_fields, &mut leaves);
                self.build(ty, bit_fields, &mut leaves.as_slice())
            }
        }
    }

    pub(crate) fn aggregate(&mut self, ty: TypeId, operands: List<ExprId>) -> Value {
        let values: Values = self.program[operands].iter().map(|&operand| self.value(operand)).collect();
        if let [value] = values[..]
            && self.type_of(value) == ty
        {
            return value;
        }
        if self.is_too_large(ty) {
            return self.undefined(ty);
        }
        let are_parts = self.types.part_count(ty) == Some(values.len() as u32)
            && values.iter().zip(0..).all(|(&value, index)| self.type_of(value) == self.types.part(ty, index))
            && self.types.members(ty).iter().all(|member| member.bit_fields.is_empty());
        if are_parts {
            return self.construct(ty, &values);
        }
        let mut leaves = Values::new();
        for value in values {
            // Converting a vector whole takes one instruction.
            let value = match (self.types.scalar_of(ty), self.types[self.type_of(value)]) {
                (Some(scalar), Type::Vector(..)) => self.convert(value, scalar),
                _ => value,
            };
            self.flatten(value, BitFields::Apart, &mut leaves);
        }
        self.build(ty, BitFields::Apart, &mut leaves.as_slice())
    }

    /// The scalars and objects of `value`, in order.
    pub(crate) fn leaves(&mut self, value: Value) -> Values {
        let mut leaves = Values::new();
        self.flatten(value, BitFields::Packed, &mut leaves);
        leaves
    }

    /// The opposite of [`leaves`](Self::leaves), converting each.
    pub(crate) fn gather_leaves(&mut self, ty: TypeId, mut leaves: &[Value]) -> Value {
        self.build(ty, BitFields::Packed, &mut leaves)
    }

    fn flatten(&mut self, value: Value, bit_fields: BitFields, leaves: &mut Values) {
        let ty = self.type_of(value);
        let Some(count) = self.types.part_count(ty) else { return leaves.push(value) };
        for index in 0..count {
            let part = self.extract(value, index);
            match self.fields_apart(ty, index, bit_fields) {
                Some(fields) => {
                    leaves.extend(
                        fields.iter().map(|field| self.read_bits(part, field.offset, field.width, field.scalar)),
                    );
                }
                None => self.flatten(part, bit_fields, leaves),
            }
        }
    }

    fn build(&mut self, ty: TypeId, bit_fields: BitFields, leaves: &mut &[Value]) -> Value {
        let Some(count) = self.types.part_count(ty) else {
            return match (leaves.split_off_first(), self.types[ty]) {
                (Some(&leaf), _) if self.type_of(leaf) == ty => leaf,
                (Some(&leaf), Type::Scalar(scalar)) if self.types.scalar_of(self.type_of(leaf)).is_some() => {
                    self.convert(leaf, scalar)
                }
                _ => self.error(ty, "the components of this value do not match those of the type that it is to have"),
            };
        };
        let mut parts = Values::new();
        for index in 0..count {
            let part_type = self.types.part(ty, index);
            parts.push(match self.fields_apart(ty, index, bit_fields) {
                Some(fields) => fields.iter().fold(self.number(part_type, 0.0), |unit, field| {
                    let value = self.build(TypeId::scalar(field.scalar), bit_fields, leaves);
                    self.write_bits(unit, field.offset, field.width, value)
                }),
                None => self.build(part_type, bit_fields, leaves),
            });
        }
        self.construct(ty, &parts)
    }

    /// The named bit-fields in a member, if it has any and they count on their own.
    fn fields_apart(&self, ty: TypeId, member: u32, bit_fields: BitFields) -> Option<Vec<BitField>> {
        let fields = &self.types.members(ty).get(member as usize)?.bit_fields;
        (bit_fields == BitFields::Apart && !fields.is_empty())
            .then(|| fields.iter().filter(|field| !field.name.is_empty()).cloned().collect())
    }

    /// `scalar` in every scalar of `ty`. A hit is one that does nothing, and other objects are undefined.
    pub(crate) fn fill(&mut self, ty: TypeId, scalar: Value) -> Value {
        let parts: Values = match (self.types[ty], self.types.part_count(ty)) {
            (Type::Scalar(to), _) => return self.convert(scalar, to),
            (Type::Hit, _) => return self.emit(Op::MakeNop, ty, &[]),
            (_, None) => return self.floating(Op::Undefined, ty, 0),
            (Type::Struct(_), Some(count)) => {
                (0..count).map(|index| self.fill(self.types.part(ty, index), scalar)).collect()
            }
            (_, Some(count)) => Values::from_elem(self.fill(self.types.part(ty, 0), scalar), count as usize),
        };
        self.construct(ty, &parts)
    }
}
