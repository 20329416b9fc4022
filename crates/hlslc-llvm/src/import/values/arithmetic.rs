//! Operators, comparisons and casts.

use hlslc_interface::Scalar;
use hlslc_ir::{Flags, Op, Value};

use super::integers::with_sign;
use super::{Class, Integer};
use crate::import::{Datum, Importer};
use crate::model::{BinaryOperator, Cast, Predicate, Type, TypeId};
use crate::{Result, fail};

impl Importer<'_> {
    pub(in crate::import) fn binary(
        &mut self,
        operator: BinaryOperator,
        a: &Datum,
        b: &Datum,
        ty: TypeId,
        is_fast: bool,
    ) -> Result<Datum> {
        let op = match operator {
            BinaryOperator::FAdd => Op::Add,
            BinaryOperator::FSub => Op::Subtract,
            BinaryOperator::FMul => Op::Multiply,
            BinaryOperator::FDiv => Op::Divide,
            BinaryOperator::FRem => Op::Remainder,
            _ => {
                let (a, b) = (self.integer(a, ty)?, self.integer(b, ty)?);
                return Ok(self.apply(operator, &a, &b).into());
            }
        };
        let operands = [self.value_of(a, ty)?, self.value_of(b, ty)?];
        Ok(self.float_arithmetic(op, &operands, is_fast).into())
    }

    /// From here to the end of the instruction, floats are precise unless they are fast.
    pub(in crate::import) fn float_arithmetic(&mut self, op: Op, operands: &[Value], is_fast: bool) -> Value {
        self.flags.set(Flags::PRECISE, !is_fast);
        self.arithmetic(op, operands)
    }

    pub(in crate::import) fn compare(
        &mut self,
        predicate: Predicate,
        a: &Datum,
        b: &Datum,
        ty: TypeId,
        is_fast: bool,
    ) -> Result<Value> {
        let Some(number) = predicate.0.checked_sub(Predicate::FIRST_INTEGER) else {
            let pair = [self.value_of(a, ty)?, self.value_of(b, ty)?];
            self.flags.set(Flags::PRECISE, !is_fast);
            return Ok(self.compare_floats(predicate.0, pair));
        };
        let ([a, b], is_signed) = match self.class(ty) {
            Class::Pointer => (self.ranks(a, b)?, true),
            _ => ([self.integer(a, ty)?, self.integer(b, ty)?], number >= 6),
        };
        // After `eq` and `ne` come `gt`, `ge`, `lt` and `le`, for unsigned and for signed.
        let (result, is_negated) = match (number, number % 4) {
            (0 | 1, _) => (self.equal(&a, &b), number == 1),
            (_, 2 | 1) => (self.less(&b, &a, is_signed), number % 4 == 1),
            _ => (self.less(&a, &b, is_signed), number % 4 == 3),
        };
        Ok(if is_negated { self.arithmetic(Op::Not, &[result]) } else { result })
    }

    fn compare_floats(&mut self, outcomes: u8, [a, b]: [Value; 2]) -> Value {
        let (op, tests) = match outcomes {
            0 => {
                let model = self.test(Op::Equal, &[a, b]);
                let ty = self.ty(model);
                return self.number(ty, 0.0);
            }
            1..=5 => {
                let ops = [Op::Equal, Op::Greater, Op::GreaterEqual, Op::Less, Op::LessEqual];
                return self.test(ops[usize::from(outcomes - 1)], &[a, b]);
            }
            6 => (Op::Or, [self.test(Op::Less, &[a, b]), self.test(Op::Greater, &[a, b])]),
            7 => (Op::And, [self.test(Op::Equal, &[a, a]), self.test(Op::Equal, &[b, b])]),
            14 => return self.test(Op::NotEqual, &[a, b]),
            _ => {
                let opposite = self.compare_floats(15 - outcomes, [a, b]);
                return self.arithmetic(Op::Not, &[opposite]);
            }
        };
        self.arithmetic(op, &tests)
    }

    pub(in crate::import) fn cast(&mut self, cast: Cast, operand: &(Datum, TypeId), to: TypeId) -> Result<Datum> {
        let (datum, from) = operand;
        match (cast, self.class(*from), self.class(to)) {
            _ if matches!(self.source.types[self.source.types.lanes(to).0], Type::Pointer { .. })
                && cast != Cast::IntToPtr =>
            {
                Ok(datum.clone())
            }
            (Cast::Bitcast, Class::Value(_, lanes), Class::Value(scalar, count)) if lanes == count => {
                let value = self.value_of(datum, *from)?;
                Ok(self.reinterpret(value, self.lane_width(to), scalar).into())
            }
            (Cast::Bitcast, ..) => {
                let mut pieces = Vec::new();
                self.add_pieces(datum, *from, 0, &mut pieces)?;
                self.assemble(to, 0, &pieces, &mut Vec::new().into_iter())
            }
            _ => self
                .lanewise(std::slice::from_ref(operand), to, &|this, lanes, to| this.conversion(cast, &lanes[0], to)),
        }
    }

    fn conversion(&mut self, cast: Cast, (datum, from): &(Datum, TypeId), to: TypeId) -> Result<Datum> {
        let bits = self.lane_width(to);
        Ok(match (cast, self.class(to)) {
            (Cast::Trunc | Cast::ZExt | Cast::SExt, _) => {
                let integer = self.integer(datum, *from)?;
                self.resize(&integer, bits, cast == Cast::SExt).into()
            }
            (Cast::FpToUi | Cast::FpToSi, _) => {
                let value = self.value_of(datum, *from)?;
                self.float_to_integer(value, bits, cast == Cast::FpToSi).into()
            }
            (Cast::UiToFp | Cast::SiToFp, Class::Value(scalar, _)) => {
                let integer = self.integer(datum, *from)?;
                self.integer_to_float(&integer, scalar, cast == Cast::SiToFp).into()
            }
            (Cast::FpTrunc | Cast::FpExt, Class::Value(scalar, _)) => {
                let value = self.value_of(datum, *from)?;
                let converted = self.convert(value, scalar);
                if bits != 16 || scalar != Scalar::F32 {
                    return Ok(converted.into());
                }
                let packed = self.word_of(converted, 16, 0);
                self.join_words(packed, None, 16, scalar).into()
            }
            (Cast::PtrToInt | Cast::PtrToAddr, _) => {
                let pointer = self.pointer_of(datum)?;
                let words = self.address(&pointer, self.lane_width(*from));
                let number = self.of_words(&words, bits).into();
                if bits == self.lane_width(*from) {
                    self.note_address(&number, pointer);
                }
                number
            }
            (Cast::IntToPtr, _) if let Some(pointer) = self.pointer_at_address(datum) => pointer.into(),
            (Cast::IntToPtr, _) => {
                let integer = self.integer(datum, *from)?;
                let words = self.in_words(&integer);
                self.forge(&words).into()
            }
            _ => fail!("the operands do not fit the operation"),
        })
    }

    pub(in crate::import) fn float_to_integer(&mut self, value: Value, bits: u32, is_signed: bool) -> Integer {
        match self.container(bits) {
            Some(Scalar::Bool) => Integer::of(self.convert(value, Scalar::Bool), 1),
            Some(scalar) => {
                let converted = self.convert(value, with_sign(scalar, is_signed));
                let integer = Integer::of(self.convert(converted, scalar), bits);
                if is_signed { self.masked(integer) } else { integer }
            }
            None => {
                let (ty, magnitude) = (self.ty(value), self.arithmetic(Op::Abs, &[value]));
                let (integer, zero) = (self.float_to_long(magnitude, bits), self.number(ty, 0.0));
                let is_negative = if is_signed { self.test(Op::Less, &[value, zero]) } else { self.bool(false) };
                self.negated_if(is_negative, &integer)
            }
        }
    }

    fn integer_to_float(&mut self, integer: &Integer, to: Scalar, is_signed: bool) -> Value {
        match (integer.single(), is_signed) {
            (Some(value), false) => self.convert(value, to),
            (Some(_), true) => {
                let value = self.signed_top(integer);
                self.convert(value, to)
            }
            (None, false) => self.long_to_float(integer, to),
            (None, true) => {
                let is_negative = self.is_negative(integer);
                let magnitude = self.negated_if(is_negative, integer);
                let positive = self.long_to_float(&magnitude, to);
                let negative = self.arithmetic(Op::Negate, &[positive]);
                self.select(is_negative, negative, positive)
            }
        }
    }
}
