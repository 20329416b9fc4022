//! Constants and constant expressions.

use hlslc_bitcode::codes::constant as code;
use hlslc_bitcode::read::Read;
use hlslc_bitcode::read::stream::Fields;

use super::{Reader, skip, skip_range};
use crate::model::{BinaryOperator, Cast, Operation, Predicate, Type, TypeId, ValueId, ValueKind};

impl Reader<'_> {
    pub(super) fn constants(&mut self) -> Read<()> {
        let (mut record, mut ty) = (Vec::new(), TypeId::I32);
        while let Some(code) = self.stream.next_record(&mut record)? {
            let mut fields = Fields(&record);
            if code == code::SET_TYPE {
                ty = self.ty(fields.next()?)?;
            } else {
                let kind = self.constant(code, ty, fields)?;
                self.define(ty, kind);
            }
        }
        Ok(())
    }

    fn constant(&mut self, code: u32, ty: TypeId, mut fields: Fields) -> Read<ValueKind> {
        let (types, count) = (&self.module.types, self.module.types.part_count(ty));
        Ok(match (code, &types[types.lanes(ty).0]) {
            (code::UNDEF | code::POISON, _) => ValueKind::Undefined,
            (code::NULL, _) => ValueKind::Zero,
            (code::INTEGER | code::WIDE_INTEGER, &Type::Integer(bits)) => {
                let low = fields.signed()?;
                let high = if code == code::INTEGER { low >> 63 } else { fields.signed().unwrap_or(0) };
                let whole = u128::from(high as u64) << 64 | u128::from(low as u64);
                ValueKind::Integer(whole & u128::MAX >> 128u32.saturating_sub(bits))
            }
            (code::FLOAT, _) if self.has_floats(ty) => ValueKind::Float(fields.next()?),
            (code::AGGREGATE, _) if count == Some(fields.0.len() as u64) => {
                let parts: Vec<_> = fields.0.iter().map(|&number| self.value(number)).collect();
                ValueKind::Aggregate(self.module.operands.add(&parts))
            }
            (code::DATA | code::STRING | code::TERMINATED_STRING, _) => {
                let data: Box<[u64]> =
                    fields.0.iter().copied().chain((code == code::TERMINATED_STRING).then_some(0)).collect();
                if count != Some(data.len() as u64) || matches!(types[ty], Type::Struct { .. }) {
                    return Err("a constant's data does not fit its type".into());
                }
                ValueKind::Data(data)
            }
            (code::ASSEMBLY, _) => ValueKind::Assembly { is_empty: fields.0.get(2) == Some(&0) },
            (code::LOCAL_EQUIVALENT | code::UNCHECKED_FUNCTION, _) => {
                ValueKind::Alias(self.typed_constant(&mut fields)?)
            }
            _ => {
                let (operation, operands) = self.expression(code, ty, &mut fields)?;
                ValueKind::Expression(operation, self.module.operands.add(&operands))
            }
        })
    }

    fn expression(&mut self, code: u32, ty: TypeId, fields: &mut Fields) -> Read<(Operation, Vec<ValueId>)> {
        Ok(match code {
            code::CAST => (cast(fields.next()?)?, vec![self.typed_constant(fields)?]),
            code::UNARY => (skip(fields, 1).map(|()| Operation::Negate)?, self.plain_constants(fields, 1)?),
            code::BINARY => (self.binary(fields.next()?, ty)?, self.plain_constants(fields, 2)?),
            code::SELECT => (Operation::Select, self.plain_constants(fields, 3)?),
            code::EXTRACT_ELEMENT => {
                (Operation::ExtractElement, vec![self.typed_constant(fields)?, self.typed_constant(fields)?])
            }
            code::INSERT_ELEMENT => {
                let mut operands = self.plain_constants(fields, 2)?;
                operands.push(self.typed_constant(fields)?);
                (Operation::InsertElement, operands)
            }
            code::SHUFFLE_VECTOR | code::TYPED_SHUFFLE_VECTOR => {
                skip(fields, (code == code::TYPED_SHUFFLE_VECTOR).into())?;
                (Operation::ShuffleVector, self.plain_constants(fields, 3)?)
            }
            code::COMPARE => {
                let operands = vec![self.typed_constant(fields)?, self.value(fields.next()?)];
                (compare(fields.next()?)?, operands)
            }
            code::ELEMENT_POINTER
            | code::IN_BOUNDS_ELEMENT_POINTER
            | code::INDEX_RANGED_ELEMENT_POINTER
            | code::RANGED_ELEMENT_POINTER
            | code::FLAGGED_ELEMENT_POINTER => {
                let (source, mut operands) = (self.ty(fields.next()?)?, Vec::new());
                skip(fields, (code > code::IN_BOUNDS_ELEMENT_POINTER).into())?;
                if code == code::RANGED_ELEMENT_POINTER {
                    fields.next().and_then(|bits| skip_range(fields, bits))?;
                }
                while operands.is_empty() || !fields.is_empty() {
                    operands.push(self.typed_constant(fields)?);
                }
                (Operation::ElementPointer { source }, operands)
            }
            _ => return Err(format!("a constant of the kind {code} is not for shaders, or does not fit its type")),
        })
    }

    fn typed_constant(&mut self, fields: &mut Fields) -> Read<ValueId> {
        self.ty(fields.next()?)?;
        Ok(self.value(fields.next()?))
    }

    fn plain_constants(&mut self, fields: &mut Fields, count: usize) -> Read<Vec<ValueId>> {
        (0..count).map(|_| Ok(self.value(fields.next()?))).collect()
    }

    pub(super) fn binary(&self, number: u64, ty: TypeId) -> Read<Operation> {
        let operator = BinaryOperator::from_number(number, self.has_floats(ty));
        Ok(Operation::Binary(operator.ok_or("an operator does not fit its operands")?))
    }
}

pub(super) fn cast(number: u64) -> Read<Operation> {
    Ok(Operation::Cast(*Cast::ALL.get(number as usize).ok_or("a cast is of an unknown kind")?))
}

pub(super) fn compare(number: u64) -> Read<Operation> {
    match number {
        0..=15 | 32..=41 => Ok(Operation::Compare(Predicate(number as u8))),
        _ => Err("a comparison is of an unknown kind".into()),
    }
}
