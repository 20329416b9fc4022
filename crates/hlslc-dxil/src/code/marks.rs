//! Marking where the source's places and variables lie in the code, for debug information.

use hlslc_bitcode::Value;
use hlslc_ir::debug::Content;
use hlslc_ir::{self as ir, Op};

use super::Code;
use crate::debug::Mark;

impl Code<'_, '_> {
    /// The code of `value` comes next.
    #[inline]
    pub(super) fn mark_place(&mut self, value: ir::Value) {
        if self.program.ir.debug.is_some() {
            self.add_marks(value);
        }
    }

    #[cold]
    fn add_marks(&mut self, value: ir::Value) {
        let (at, anchors) = (self.body.instructions.len() as u32, std::mem::take(&mut self.anchors));
        for &note in anchors.before(value) {
            let local = if let Content::Part(value, lane) = note.content { self.written(value, lane) } else { None };
            self.marks.push((at, Mark::Note(note, local)));
        }
        self.anchors = anchors;
        self.marks.push((at, Mark::Place(self.function[value].span, self.function[value].context)));
    }

    /// A lane of a value, if the code already has it.
    fn written(&mut self, value: ir::Value, lane: u32) -> Option<Value> {
        let whole = self.values[value]?;
        if self.lane_count(value) == 1 {
            return Some(whole);
        }
        let is_apart = !self.is_long(value) && !matches!(self.function[value].op, Op::Argument | Op::CallImport);
        (is_apart && self.survey.used_lanes[value] >> lane & 1 != 0).then(|| self.lane(value, lane as usize))
    }
}
