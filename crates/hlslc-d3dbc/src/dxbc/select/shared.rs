//! Addresses in groupshared memory.

use hlslc_interface::SystemValue;
use hlslc_ir::{Op, SignatureLane, Value};

use super::Selector;
use crate::dxbc::arrays::Column;
use crate::dxbc::tokens::file;
use crate::dxbc::tokens::opcode::{IMAD, UDIV};
use crate::vec4::{Lane, Operand, Place, Register, Role, Usage};

const DEEPEST_INDEX: u32 = 10;

/// An integer as multiples of a thread's `x`, `y` and `z` in its group, and of 1.
type Affine = [u32; 4];

impl Selector<'_, '_> {
    /// The row, and the offset in it, of the element that `access` reads or writes.
    pub(super) fn shared_address(&mut self, access: Value, column: Column, index: Option<Value>) -> Option<[Lane; 2]> {
        let data = self.function.operands(access).get(1).copied();
        let (first, size) = (4 * column.word, 4 * self.walk.width(data.unwrap_or(access)));
        if data.is_some() && !self.is_model_5() {
            let Some(position) = self.own_element(column, index) else {
                return self.refuse("a thread can write only the element of groupshared memory at its SV_GroupIndex");
            };
            return Some([
                Place::Fixed(Register::of(file::INDEX_IN_GROUP), 0).into(),
                Lane::bits(first + size * position),
            ]);
        }
        let index = index.map_or(Lane::bits(0), |index| self.walk.lane(index));
        Some(match index.place {
            _ if column.per_row == 1 => [index, Lane::bits(first)],
            Place::Immediate(index) => {
                [index / column.per_row, first + size * (index % column.per_row)].map(Lane::bits)
            }
            _ => {
                let null = || Operand::object(Register::of(file::NULL));
                let [row, position] = [0, 1].map(|wanted| {
                    let mut operands = [
                        null(),
                        null(),
                        Operand::one(Usage::PerLane, index),
                        Operand::one(Usage::PerLane, Lane::bits(column.per_row)),
                    ];
                    operands[wanted] = self.walk.code.results(1);
                    let result = Lane::from(operands[wanted].places[0]);
                    self.walk.code.push(UDIV.into(), Role::Computes, operands);
                    result
                });
                [row, self.emit(IMAD, &[position, Lane::bits(size), Lane::bits(first)])]
            }
        })
    }

    /// Which of the elements in the thread's own row `index` always is.
    fn own_element(&self, column: Column, index: Option<Value>) -> Option<u32> {
        let [x, y, z, position] = index.map_or(Some([0; 4]), |index| self.affine(index, 0))?;
        let own = self.flat_index()?.map(|factor| factor.wrapping_mul(column.per_row));
        ([x, y, z, 0] == own && position < column.per_row).then_some(position)
    }

    /// A dimension of one thread has no say.
    fn flat_index(&self) -> Option<Affine> {
        let [x, y, z] = self.module.entries[0].point.properties.thread_group_size?;
        Some([u32::from(x > 1), x * u32::from(y > 1), x * y * u32::from(z > 1), 0])
    }

    fn affine(&self, value: Value, depth: u32) -> Option<Affine> {
        let (instruction, operands) = (self.function[value], self.function.operands(value));
        let operand = |index: usize| self.affine(operands[index], depth + 1);
        let scaled = |terms: Affine, factor: u32| terms.map(|term| term.wrapping_mul(factor));
        let sum = |a: Affine, b: Affine| std::array::from_fn(|index| a[index].wrapping_add(b[index]));
        let product = || match (operand(0)?, operand(1)?) {
            ([0, 0, 0, factor], terms) | (terms, [0, 0, 0, factor]) => Some(scaled(terms, factor)),
            _ => None,
        };
        match instruction.op {
            _ if depth > DEEPEST_INDEX || !self.walk.scalar_of(value).is_integer() => None,
            Op::Constant => Some([0, 0, 0, instruction.immediate as u32]),
            Op::Convert | Op::Bitcast => operand(0),
            Op::Add => Some(sum(operand(0)?, operand(1)?)),
            Op::Multiply => product(),
            Op::MultiplyAdd => Some(sum(product()?, operand(2)?)),
            Op::ShiftLeft => Some(scaled(operand(0)?, 1 << (self.function.constant_bits(operands[1])? % 32))),
            Op::LoadInput => {
                let (SignatureLane { element, column }, flat) =
                    (SignatureLane::from_immediate(instruction.immediate), self.flat_index()?);
                match self.signatures.signature.elements[element].system_value {
                    SystemValue::GroupIndex => Some(flat),
                    SystemValue::GroupThreadId => {
                        Some(std::array::from_fn(|axis| u32::from(axis == column.into() && flat[axis] != 0)))
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }
}
