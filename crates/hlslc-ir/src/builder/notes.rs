//! Noting what the source's variables hold, without emitting anything.

use crate::debug::{self, Content, MAX_DESCRIBED_SCALARS, Note, Subject};
use crate::{Builder, Op, Value};

/// A function with more has none, rather than some that are out of date.
pub(super) const MAX_NOTES: usize = 1 << 21;

impl Builder<'_> {
    pub fn note(&mut self, subject: Subject, scalar: u32, content: Content) {
        if self.is_reachable() && self.function.notes.len() < MAX_NOTES {
            let position = self.function.instructions.next_id();
            self.function.notes.push(Note { position, subject, scalar, content });
        }
    }

    /// Notes that the scalars of a variable from `first` on are those of `value`.
    pub fn describe(&mut self, subject: Subject, first: u32, value: Value) {
        for scalar in 0..debug::scalar_count(self.types, self.ty(value)) {
            self.note(subject, first + scalar, self.content_of(value, scalar));
        }
    }

    /// Looks through what only moves scalars about, as that seldom survives.
    pub fn content_of(&self, mut value: Value, mut scalar: u32) -> Content {
        loop {
            let (instruction, operands) = (&self.function[value], self.function.operands(value));
            let count = |value| debug::scalar_count(self.types, self.ty(value));
            let part = || debug::locate_scalar(self.types, instruction.ty, scalar);
            (value, scalar) = match instruction.op {
                _ if !(scalar + 1..=MAX_DESCRIBED_SCALARS).contains(&count(value)) => return Content::Unknown,
                Op::Constant => return Content::Bits(instruction.immediate),
                Op::Absent | Op::Undefined | Op::Variable => return Content::Unknown,
                Op::Construct | Op::Composite => match part() {
                    Some((part, rest)) => (operands[part as usize], rest),
                    None => return Content::Unknown,
                },
                Op::Swizzle => (operands[0], instruction.immediate.to_le_bytes()[scalar as usize].into()),
                Op::Insert => match part() {
                    Some((part, rest)) if u64::from(part) == instruction.immediate => (operands[1], rest),
                    _ => (operands[0], scalar),
                },
                Op::Extract if count(operands[0]) <= MAX_DESCRIBED_SCALARS => {
                    let before = debug::scalars_before(self.types, self.ty(operands[0]), instruction.immediate as u32);
                    (operands[0], before + scalar)
                }
                _ => return Content::Part(value, scalar),
            };
        }
    }
}
