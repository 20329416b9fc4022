//! Atomic operations. One that a target lacks is a loop round a compare-and-exchange.
//!
//! Shaders have only relaxed atomics, so an ordering that asks for more needs a barrier from the source.

use hlslc_base::Format;
use hlslc_interface::{Scalar, TypeId as IrType};
use hlslc_ir::{AtomicOp, Hint, Op, Value};

use super::access::{Action, Unit};
use super::cells::{Address, Cell};
use super::objects::Layer;
use crate::import::values::{Class, Integer, with_sign};
use crate::import::{Datum, Importer};
use crate::model::{AtomicOperator, BinaryOperator, ValueId};
use crate::{Error, Result, fail};

#[derive(Clone, Copy)]
pub(super) struct Update {
    /// `None` to compare and exchange.
    operator: Option<AtomicOperator>,
    /// Both as LLVM's type has them.
    value: Value,
    comparand: Value,
}

impl Importer<'_> {
    pub(in crate::import) fn atomic(
        &mut self,
        operator: Option<AtomicOperator>,
        operands: &[ValueId],
    ) -> Result<Datum> {
        let (ty, pointer) = (self.source.type_of(operands[1]), self.pointer_operand(operands[0])?);
        let width = self.lane_width(ty);
        if width == 64 {
            self.want_int64();
        }
        let (Class::Value(scalar, 1), 8 | 16 | 32 | 64) = (self.class(ty), width) else {
            fail!("this target has no atomic operations on this type");
        };
        let takes_floats = operator.is_some_and(|operator| operator.name().starts_with('f'));
        if takes_floats != scalar.is_float() && operator != Some(AtomicOperator::Exchange) {
            fail!("the operands do not fit the operation");
        }
        let (first, last) = (self.operand(operands[1])?, self.operand(operands[operands.len() - 1])?);
        let comparand = if operator.is_none() { self.value_of(&first, ty)? } else { Value::ABSENT };
        let update = Update { operator, value: self.value_of(&last, ty)?, comparand };
        let is_signed = matches!(operator, Some(AtomicOperator::Max | AtomicOperator::Min)) && width >= 32;
        let in_memory = with_sign(if width == 64 { Scalar::U64 } else { Scalar::U32 }, is_signed);
        let (pointer, unit) =
            (self.aligned(&pointer, width / 8), Unit { size: width / 8, scalar: in_memory, lanes: 1 });
        let old = self.note_and_act(&pointer, Layer::Data, &[(0, unit, Action::Update(update))])[0];
        let old = old.present().unwrap_or_else(|| self.undefined(IrType::scalar(in_memory)));
        let old = self.reinterpret(old, width, scalar);
        Ok(match comparand.present() {
            Some(comparand) => Datum::Parts([old, self.test(Op::Equal, &[old, comparand])].map(Datum::Value).into()),
            None => old.into(),
        })
    }

    pub(super) fn update_cell(&mut self, mut cell: Cell, byte: Value, unit: Unit, update: Update) -> Value {
        if let (Address::Raw(..), true) = (cell.address, cell.unit.size == unit.size) {
            cell.unit = unit;
        }
        let changed = |this: &mut Self, whole| {
            let old = this.part_of_cell(whole, cell.unit, byte, unit);
            let new = this.updated(old, unit.width(), update);
            (old, this.cell_with_part(whole, cell.unit, byte, unit, new))
        };
        if !cell.is_shared {
            let whole = self.load_cell(cell);
            let (old, new) = changed(self, whole);
            self.store_cell(cell, new);
            return old;
        }
        let swaps_float = (cell.unit.scalar, unit.size, self.module.target.format) == (Scalar::F32, 4, Format::Dxil)
            && matches!(update.operator, None | Some(AtomicOperator::Exchange));
        if !swaps_float && !matches!(cell.unit.scalar, Scalar::U32 | Scalar::I32 | Scalar::U64 | Scalar::I64) {
            self.report(Error::new("an atomic operation needs memory that is declared as a 32- or 64-bit integer"));
            return Value::ABSENT;
        }
        if let Some(op) = native(update.operator, cell.unit.scalar.is_signed())
            .filter(|_| cell.unit.size == unit.size && unit.size >= 4)
        {
            let mut operand = |value: Value| {
                value.present().map_or(value, |value| self.reinterpret(value, unit.width(), cell.unit.scalar))
            };
            let (mut value, comparand) = (operand(update.value), operand(update.comparand));
            if update.operator == Some(AtomicOperator::Sub) {
                value = self.arithmetic(Op::Negate, &[value]);
            }
            let old = self.atomic_on_cell(cell, op, value, comparand);
            return self.reinterpret(old, unit.width(), unit.scalar);
        }
        let (first, guess) = (self.load_cell(cell), self.outer_variable(IrType::scalar(cell.unit.scalar)));
        self.store(guess, first);
        let label = self.open(Op::Loop, &[], Hint::Loop);
        self.begin_region(&[], &[]);
        let expected = self.load(guess);
        let new = changed(self, expected).1;
        let seen = self.atomic_on_cell(cell, AtomicOp::CompareExchange, new, expected);
        self.store(guess, seen);
        let is_done = self.test(Op::Equal, &[seen, expected]);
        self.exit_if(is_done, label);
        self.close_with_empty_region();
        let whole = self.load(guess);
        self.part_of_cell(whole, cell.unit, byte, unit)
    }

    /// What takes the place of `old`.
    fn updated(&mut self, old: Value, width: u32, Update { operator, value, comparand }: Update) -> Value {
        use AtomicOperator as A;
        let old = self.reinterpret(old, width, self.scalar(value));
        let (a, b) = (Integer::of(old, width), Integer::of(value, width));
        let Some(operator) = operator else {
            let is_expected = self.test(Op::Equal, &[old, comparand]);
            return self.select(is_expected, value, old);
        };
        let result = match operator {
            A::Exchange => b,
            A::Add => self.apply(BinaryOperator::Add, &a, &b),
            A::Sub => self.apply(BinaryOperator::Sub, &a, &b),
            A::And => self.apply(BinaryOperator::And, &a, &b),
            A::Or => self.apply(BinaryOperator::Or, &a, &b),
            A::Xor => self.apply(BinaryOperator::Xor, &a, &b),
            A::Nand => {
                let both = self.apply(BinaryOperator::And, &a, &b);
                self.apply_number(BinaryOperator::Xor, &both, u128::MAX)
            }
            A::Max | A::UMax => self.extreme(Op::Max, &a, &b, operator == A::Max),
            A::Min | A::UMin => self.extreme(Op::Min, &a, &b, operator == A::Min),
            A::UIncWrap => {
                let (has_room, next, zero) =
                    (self.less(&a, &b, false), self.apply_number(BinaryOperator::Add, &a, 1), self.like(&a, 0));
                self.pick(has_room, &next, &zero)
            }
            A::UDecWrap => {
                let next = self.apply_number(BinaryOperator::Sub, &a, 1);
                self.extreme(Op::Min, &next, &b, false)
            }
            A::USubCond | A::USubSat => {
                let (is_short, rest) = (self.less(&a, &b, false), self.apply(BinaryOperator::Sub, &a, &b));
                let otherwise = if operator == A::USubSat { self.like(&a, 0) } else { a };
                self.pick(is_short, &otherwise, &rest)
            }
            A::FAdd => return self.arithmetic(Op::Add, &[old, value]),
            A::FSub => return self.arithmetic(Op::Subtract, &[old, value]),
            A::FMax | A::FMaximum => return self.float_extreme(Op::Max, [old, value], operator == A::FMaximum),
            A::FMin | A::FMinimum => return self.float_extreme(Op::Min, [old, value], operator == A::FMinimum),
        };
        result.words[0]
    }
}

fn native(operator: Option<AtomicOperator>, is_signed: bool) -> Option<AtomicOp> {
    use AtomicOperator as A;
    Some(match (operator, is_signed) {
        (None, _) => AtomicOp::CompareExchange,
        (Some(A::Exchange), _) => AtomicOp::Exchange,
        (Some(A::Add | A::Sub), _) => AtomicOp::Add,
        (Some(A::And), _) => AtomicOp::And,
        (Some(A::Or), _) => AtomicOp::Or,
        (Some(A::Xor), _) => AtomicOp::Xor,
        (Some(A::Max), true) | (Some(A::UMax), false) => AtomicOp::Max,
        (Some(A::Min), true) | (Some(A::UMin), false) => AtomicOp::Min,
        _ => return None,
    })
}
