//! Constants.

use hlslc_interface::Scalar;

use super::Class;
use crate::import::{Datum, Importer, Pointer, check};
use crate::model::{Type, TypeId, ValueId, ValueKind};
use crate::{Result, fail};

/// Of constants inside each other. It also ends a constant that holds itself.
const MAX_NESTING: u32 = 600;

impl Importer<'_> {
    pub(in crate::import) fn constant_datum(&mut self, value: ValueId) -> Result<Datum> {
        if self.nesting >= MAX_NESTING || !self.spend(1) {
            fail!("a constant is nested too deeply");
        }
        self.nesting += 1;
        let datum = self.evaluate(value);
        self.nesting -= 1;
        datum
    }

    fn evaluate(&mut self, value: ValueId) -> Result<Datum> {
        let (source, ty) = (self.source, self.source.type_of(value));
        check::value_type(source, self.sizes, ty)?;
        match source.values[value].kind {
            ValueKind::Global(global) => self.global_pointer(global).map(Datum::from),
            ValueKind::Function(function) => Ok(self.function_pointer(function).into()),
            ValueKind::Alias(target) => self.constant_datum(target),
            ValueKind::Undefined | ValueKind::Metadata(_) | ValueKind::Assembly { .. } => Ok(Datum::Undefined),
            ValueKind::Zero => self.zero_datum(ty),
            ValueKind::Integer(bits) => self.number_datum(ty, bits),
            ValueKind::Float(bits) => self.number_datum(ty, bits.into()),
            ValueKind::Aggregate(parts) => {
                let parts = &source.operands[parts];
                if parts
                    .iter()
                    .zip(0..)
                    .any(|(&part, index)| source.types.part(ty, index) != Some(source.type_of(part)))
                {
                    fail!("a constant does not have the parts of its type");
                }
                let parts = parts.iter().map(|&part| self.constant_datum(part)).collect::<Result<_>>()?;
                self.aggregate(ty, parts)
            }
            ValueKind::Data(ref scalars) => {
                let element = source.types.part(ty, 0).unwrap_or(TypeId::VOID);
                let parts =
                    scalars.iter().map(|&bits| self.number_datum(element, bits.into())).collect::<Result<_>>()?;
                self.aggregate(ty, parts)
            }
            ValueKind::Expression(operation, operands) => {
                check::operation(source, operation, &source.operands[operands], ty)?;
                self.operation(operation, &source.operands[operands], ty, false)
            }
            ValueKind::Parameter(_) | ValueKind::Result(_) => fail!("a constant holds a value that is not one"),
        }
    }

    pub fn zero_datum(&mut self, ty: TypeId) -> Result<Datum> {
        let types = &self.source.types;
        match self.class(ty) {
            Class::Nothing => Ok(Datum::Undefined),
            Class::Pointer => Ok(Pointer::null().into()),
            Class::Parts(count) => {
                let parts = (0..count.into()).filter_map(|index| types.part(ty, index));
                parts.map(|part| self.zero_datum(part)).collect::<Result<_>>().map(Datum::Parts)
            }
            Class::Value(..) | Class::Words(_) => self.number_datum(ty, 0),
        }
    }

    /// A number, or a vector with it in each lane.
    fn number_datum(&mut self, ty: TypeId, bits: u128) -> Result<Datum> {
        Ok(match (&self.source.types[ty], self.class(ty)) {
            (&Type::Vector { element, count }, _) => {
                let lane = self.number_datum(element, bits)?;
                self.aggregate(ty, vec![lane; count as usize])?
            }
            (&Type::Integer(width), _) => self.integer_constant(width, 1, bits).into(),
            (Type::Half, Class::Value(scalar @ (Scalar::F32 | Scalar::MinF16), _)) => {
                self.constant(scalar, half::f16::from_bits(bits as u16).to_f32().to_bits().into()).into()
            }
            (_, Class::Value(scalar, _)) => self.constant(scalar, bits as u64).into(),
            _ => fail!("a constant is not of its type"),
        })
    }
}
