//! One instruction after another, and the values that they name.

use hlslc_base::Span;
use hlslc_interface::TypeId as IrType;
use hlslc_ir::{BarrierFlags, Flags, Op};

use super::carry::Slot;
use super::{Datum, Importer};
use crate::model::{Instruction, Operation, TypeId, ValueId, ValueKind};
use crate::{Result, fail};

impl<'a> Importer<'a> {
    pub(super) fn arrive_at(&mut self, instruction: &'a Instruction) {
        self.current = Some(instruction);
        if let Some((first, offset)) = self.settings.first_position.zip(instruction.offset) {
            self.span = Span::new(first + offset, first + offset + 1);
        }
        self.flags = Flags::empty();
    }

    /// Emits one that is not a terminator.
    pub(super) fn instruction(&mut self, instruction: &'a Instruction) {
        self.arrive_at(instruction);
        let work = self.sizes.part_count(self.source.result_type(instruction)).unwrap_or(0) / 8;
        if !self.spend(1 + work as usize) {
            self.emit(Op::Unreachable, IrType::VOID, &[]);
            return;
        }
        let datum = self.result_of(instruction);
        self.flags = Flags::empty();
        match (instruction.result, datum) {
            (Some(result), datum) => self.define(result, datum),
            (None, Err(error)) => self.report(error),
            (None, Ok(_)) => {}
        }
    }

    fn result_of(&mut self, instruction: &'a Instruction) -> Result<Datum> {
        let source = self.source;
        let (operands, ty) = (&source.operands[instruction.operands], source.result_type(instruction));
        let known = operands.first().and_then(|variable| self.activation.plan.constant_variables.get(variable));
        match (instruction.operation, instruction.result) {
            (Operation::Load { .. }, _) if let Some(&value) = known => self.operand(value),
            (Operation::Store { .. }, _) if known.is_some() => Ok(Datum::Undefined),
            (Operation::Phi, Some(phi)) => Ok(self.carried(Slot::Phi(phi))),
            (Operation::Call { .. }, _) => self.call_instruction(instruction),
            (Operation::Alloca { ty }, Some(variable)) => self.allocate(variable, ty, operands.first().copied()),
            (Operation::Load { alignment }, _) => {
                let pointer = self.pointer_operand(operands[0])?;
                self.load_datum(&pointer, ty, alignment)
            }
            (Operation::Store { alignment }, _) => self.store_instruction(operands[0], operands[1], alignment),
            (Operation::Atomic(operator), _) => self.atomic(Some(operator), operands),
            (Operation::CompareExchange, _) => self.atomic(None, operands),
            (Operation::Fence, _) => {
                let mut memory = BarrierFlags::DEVICE_MEMORY;
                memory.set(BarrierFlags::SHARED_MEMORY, self.module.target.profile.stage.has_thread_groups());
                self.emit_with(Op::Barrier, IrType::VOID, &[], memory.bits());
                Ok(Datum::Undefined)
            }
            (operation, _) => self.operation(operation, operands, ty, instruction.flags.is_fast),
        }
    }

    /// What an instruction and a constant expression can both be.
    pub(super) fn operation(
        &mut self,
        operation: Operation,
        operands: &[ValueId],
        ty: TypeId,
        is_fast: bool,
    ) -> Result<Datum> {
        let source = self.source;
        let mut typed = smallvec::SmallVec::<[(Datum, TypeId); 3]>::new();
        for &operand in operands {
            typed.push((self.operand(operand)?, source.type_of(operand)));
        }
        match operation {
            Operation::Binary(operator) => self
                .lanewise(&typed, ty, &|this, lanes, ty| this.binary(operator, &lanes[0].0, &lanes[1].0, ty, is_fast)),
            Operation::Negate => self.lanewise(&typed, ty, &|this, lanes, ty| {
                let value = this.value_of(&lanes[0].0, ty)?;
                Ok(this.float_arithmetic(Op::Negate, &[value], is_fast).into())
            }),
            Operation::Freeze if matches!(typed[0].0, Datum::Undefined) => self.zero_datum(ty),
            Operation::Freeze => Ok(typed.swap_remove(0).0),
            Operation::Compare(predicate) => self.lanewise(&typed, ty, &|this, lanes, _| {
                this.compare(predicate, &lanes[0].0, &lanes[1].0, lanes[0].1, is_fast).map(Datum::Value)
            }),
            Operation::Cast(cast) => self.cast(cast, &typed[0], ty),
            Operation::Select if typed[0].1 == TypeId::I1 => self.select_datum(&typed),
            Operation::Select => self.lanewise(&typed, ty, &|this, lanes, _| this.select_datum(lanes)),
            Operation::ExtractValue(path) => {
                let step = |whole: (Datum, TypeId), &index| self.part(&whole.0, whole.1, index);
                Ok(source.indices[path].iter().try_fold(typed.swap_remove(0), step)?.0)
            }
            Operation::InsertValue(path) => self.with_part(&typed[0].0, ty, &source.indices[path], &typed[1].0),
            Operation::ExtractElement => self.extract_element(&typed[0], &typed[1]),
            Operation::InsertElement => self.insert_element(&typed[0], &typed[1].0, &typed[2]),
            Operation::ShuffleVector => self.shuffle(&typed, ty),
            Operation::ElementPointer { source } => {
                self.lanewise(&typed, ty, &|this, lanes, _| this.element_pointer(source, lanes))
            }
            _ => fail!("this is not a constant expression"),
        }
    }

    fn select_datum(&mut self, operands: &[(Datum, TypeId)]) -> Result<Datum> {
        let condition = self.value_of(&operands[0].0, operands[0].1)?;
        Ok(self.choose(condition, &operands[1].0, &operands[2].0))
    }

    pub(super) fn define(&mut self, value: ValueId, datum: Result<Datum>) {
        let datum = datum.unwrap_or_else(|error| {
            self.report(error);
            Datum::Undefined
        });
        if self.lessons.escaping.contains(&(self.activation.id, value)) {
            self.carry(Slot::Escape(value), &datum);
        }
        self.activation.data.insert(value, datum);
    }

    /// A constant, or a value of the function that is being emitted.
    pub fn operand(&mut self, value: ValueId) -> Result<Datum> {
        if !matches!(self.source.values[value].kind, ValueKind::Parameter(_) | ValueKind::Result(_)) {
            return self.constant_datum(value);
        }
        match self.activation.data.get(&value) {
            Some(datum) if datum.all_values(&|value| self.is_in_scope(value)) => Ok(datum.clone()),
            _ => {
                self.lessons.is_new |= self.lessons.escaping.insert((self.activation.id, value));
                Ok(self.carried(Slot::Escape(value)))
            }
        }
    }
}
