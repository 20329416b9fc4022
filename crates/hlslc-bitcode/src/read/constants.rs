//! Constants, and the rules of types that expressions share with instructions.

use hlslc_base::IndexVec;

use super::stream::Fields;
use super::{DEEPEST_NESTING, Operation, Read, Reader, ValueId, ValueKind};
use crate::codes::constant;
use crate::{BinaryOperator, Type, TypeId};

const OPERATORS: [BinaryOperator; 13] = {
    use BinaryOperator::*;
    [
        Add,
        Sub,
        Mul,
        UnsignedDiv,
        Div,
        UnsignedRem,
        Rem,
        ShiftLeft,
        LogicalShiftRight,
        ArithmeticShiftRight,
        And,
        Or,
        Xor,
    ]
};

impl Reader<'_> {
    pub(super) fn constants(&mut self) -> Read<()> {
        let (mut record, mut ty) = (Vec::new(), TypeId::I32);
        while let Some(code) = self.stream.next_record(&mut record)? {
            let mut fields = Fields(&record);
            if code == constant::SET_TYPE {
                ty = self.ty(fields.next()?)?;
            } else {
                let kind = self.constant(code, ty, fields)?;
                self.define(ty, kind)?;
            }
        }
        Ok(())
    }

    fn constant(&mut self, code: u32, ty: TypeId, mut fields: Fields) -> Read<ValueKind> {
        let (shape, count) = (self.module.types.get(ty), fields.0.len());
        Ok(match (code, shape) {
            (_, Type::Void | Type::Label | Type::Metadata | Type::Function { .. }) => {
                return Err("a constant has a type without values".into());
            }
            (constant::UNDEF, _) => ValueKind::Undefined,
            (constant::NULL, Type::Integer { .. }) => ValueKind::Integer(0),
            (constant::NULL, _) if ty.is_float() => ValueKind::Float(0),
            (constant::NULL, _) => ValueKind::Null,
            (constant::INTEGER, Type::Integer { bits }) => {
                ValueKind::Integer(fields.signed()? << (64 - bits) >> (64 - bits))
            }
            (constant::FLOAT, _) if ty.is_float() => ValueKind::Float(fields.next()?),
            (constant::AGGREGATE, _) if self.part_count(ty) == Some(count) => {
                let parts = (0..count).map(|index| self.value(fields.word()?, self.module.types.part(ty, index)));
                let parts = parts.collect::<Read<Vec<_>>>()?;
                ValueKind::Aggregate(self.module.operands.add(&parts))
            }
            (
                constant::DATA | constant::STRING | constant::TERMINATED_STRING,
                Type::Array { element, length } | Type::Vector { element, length },
            ) => {
                let end = (code == constant::TERMINATED_STRING).then_some(0);
                let data: Box<[u64]> = fields.0.iter().copied().chain(end).collect();
                if data.len() != length as usize || self.scalar_bits(element).is_none() {
                    return Err("a constant's data does not fit its type".into());
                }
                ValueKind::Data(data)
            }
            _ => {
                let (operation, operands, result) = self.expression(code, ty, fields)?;
                if result != ty {
                    return Err("a constant expression has the wrong type".into());
                }
                ValueKind::Expression(operation, self.module.operands.add(&operands))
            }
        })
    }

    fn expression(&mut self, code: u32, ty: TypeId, mut fields: Fields) -> Read<(Operation, Vec<ValueId>, TypeId)> {
        Ok(match code {
            constant::CAST => {
                let (cast, operand) = (fields.next()?, self.typed_constant(&mut fields)?);
                (self.cast(cast, operand, ty)?, vec![operand], ty)
            }
            constant::BINARY => {
                let operator = fields.next()?;
                let operands = vec![self.value(fields.word()?, ty)?, self.value(fields.word()?, ty)?];
                (self.binary(operator, fields.optional(), ty)?, operands, ty)
            }
            constant::ELEMENT_POINTER | constant::IN_BOUNDS_ELEMENT_POINTER => {
                fields.0 = &fields.0[fields.0.len() % 2..];
                let mut operands = Vec::new();
                while !fields.is_empty() {
                    operands.push(self.typed_constant(&mut fields)?);
                }
                // An index may be defined later in this block, so the path cannot be followed yet.
                self.pointee(self.module.type_of(*operands.first().ok_or("an address has no base")?))?;
                self.pointee(ty)?;
                (Operation::ElementPointer { in_bounds: code != constant::ELEMENT_POINTER }, operands, ty)
            }
            constant::SELECT => {
                let operands = [TypeId::I1, ty, ty].into_iter().map(|ty| self.value(fields.word()?, ty));
                (Operation::Select, operands.collect::<Read<_>>()?, ty)
            }
            constant::EXTRACT_ELEMENT => {
                let operands = vec![self.typed_constant(&mut fields)?, self.typed_constant(&mut fields)?];
                let element = self.lane_type(operands[0], operands[1])?;
                (Operation::ExtractElement, operands, element)
            }
            constant::COMPARE => {
                let left = self.typed_constant(&mut fields)?;
                let right = self.value(fields.word()?, self.module.type_of(left))?;
                let (operation, result) = self.compare(fields.next()?, None, left)?;
                (operation, vec![left, right], result)
            }
            _ => return Err(format!("a constant of the kind {code} is not DXIL, or does not fit its type")),
        })
    }

    fn typed_constant(&mut self, fields: &mut Fields) -> Read<ValueId> {
        let ty = self.ty(fields.next()?)?;
        self.value(fields.word()?, ty)
    }

    pub(super) fn part_count(&self, ty: TypeId) -> Option<usize> {
        match self.module.types.get(ty) {
            Type::Array { length, .. } | Type::Vector { length, .. } => Some(length as usize),
            Type::Struct { .. } => Some(self.module.types.members(ty).len()),
            _ => None,
        }
    }

    fn scalar_bits(&self, ty: TypeId) -> Option<u64> {
        match self.module.types.get(ty) {
            Type::Half => Some(16),
            Type::Float => Some(32),
            Type::Double => Some(64),
            Type::Integer { bits } => Some(bits.into()),
            _ => None,
        }
    }

    pub(super) fn is_integer(&self, ty: TypeId) -> bool {
        matches!(self.module.types.get(ty), Type::Integer { .. })
    }

    /// `None` unless it is a vector.
    pub(super) fn lanes(&self, ty: TypeId) -> Option<u32> {
        if let Type::Vector { length, .. } = self.module.types.get(ty) { Some(length) } else { None }
    }

    pub(super) fn lane_type(&self, vector: ValueId, index: ValueId) -> Read<TypeId> {
        match self.module.types.get(self.module.type_of(vector)) {
            Type::Vector { element, .. } if self.is_integer(self.module.type_of(index)) => Ok(element),
            _ => Err("a lane needs a vector and an integer".into()),
        }
    }

    pub(super) fn binary(&self, operator: u64, flags: Option<u64>, ty: TypeId) -> Read<Operation> {
        use BinaryOperator::*;
        let scalar = self.module.types.scalar(ty);
        let fits = |operator: &&BinaryOperator| {
            self.is_integer(scalar) || scalar.is_float() && matches!(operator, Add | Sub | Mul | Div | Rem)
        };
        let &operator = OPERATORS.get(operator as usize).filter(fits).ok_or("an operator does not fit its operands")?;
        Ok(Operation::Binary { operator, flags: flags.unwrap_or(0) as u8 })
    }

    pub(super) fn compare(&mut self, predicate: u64, flags: Option<u64>, left: ValueId) -> Read<(Operation, TypeId)> {
        let ty = self.module.type_of(left);
        let scalar = self.module.types.scalar(ty);
        let fits = match predicate {
            0..=15 => scalar.is_float(),
            32..=41 => self.is_integer(scalar) || self.module.pointee(scalar).is_some(),
            _ => false,
        };
        if !fits {
            return Err("a comparison does not fit its operands".into());
        }
        let result = self.lanes(ty).map_or(TypeId::I1, |length| self.module.types.vector(TypeId::I1, length));
        Ok((Operation::Compare { predicate: predicate as u8, flags: flags.unwrap_or(0) as u8 }, result))
    }

    pub(super) fn cast(&self, cast: u64, operand: ValueId, to: TypeId) -> Read<Operation> {
        let types = [self.module.type_of(operand), to];
        let (scalars, lanes) = (types.map(|ty| self.module.types.scalar(ty)), types.map(|ty| self.lanes(ty)));
        let [from_bits, to_bits] = scalars.map(|ty| self.scalar_bits(ty));
        let spaces = types.map(|ty| self.module.pointee(ty).map(|pointer| pointer.1));
        let (integers, floats) = (scalars.map(|ty| self.is_integer(ty)), scalars.map(TypeId::is_float));
        let total = |bits: Option<u64>, lanes: Option<u32>| bits.map(|bits| bits * u64::from(lanes.unwrap_or(1)));
        let fits = match cast {
            11 if from_bits.is_some() => total(from_bits, lanes[0]) == total(to_bits, lanes[1]),
            11 => spaces[0].is_some() && spaces[0] == spaces[1],
            _ if lanes[0] != lanes[1] => false,
            0 => integers == [true; 2] && from_bits > to_bits,
            1 | 2 => integers == [true; 2] && from_bits < to_bits,
            3 | 4 => floats[0] && integers[1],
            5 | 6 => integers[0] && floats[1],
            7 => floats == [true; 2] && from_bits > to_bits,
            8 => floats == [true; 2] && from_bits < to_bits,
            9 => spaces[0].is_some() && integers[1],
            10 => integers[0] && spaces[1].is_some(),
            12 => matches!(spaces, [Some(from), Some(to)] if from != to),
            _ => false,
        };
        if fits { Ok(Operation::Cast(cast as u8)) } else { Err("a cast does not fit its types".into()) }
    }

    /// A constant may mention later ones, and so itself.
    pub(super) fn check_constant_nesting(&self) -> Read<()> {
        let mut heights = IndexVec::filled(None, self.module.values.len());
        self.module.values.ids().try_for_each(|value| self.height(value, 0, &mut heights).map(drop))
    }

    fn height(&self, value: ValueId, depth: u32, heights: &mut IndexVec<ValueId, Option<u32>>) -> Read<u32> {
        let mut height = heights[value].unwrap_or(0);
        if depth + height > DEEPEST_NESTING {
            return Err("a constant holds itself, or is nested too deeply".into());
        }
        if heights[value].is_none() {
            for &part in self.module.parts(value) {
                if matches!(self.module.values[part].kind, ValueKind::Parameter | ValueKind::Result(_)) {
                    return Err("a constant holds a value that is not constant".into());
                }
                height = height.max(self.height(part, depth + 1, heights)? + 1);
            }
            heights[value] = Some(height);
        }
        Ok(height)
    }
}
