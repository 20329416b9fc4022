//! Short ways to emit the common control instructions.

use hlslc_interface::TypeId;
use hlslc_ir::{Hint, Label, Op, Value};

use crate::import::Importer;

impl Importer<'_> {
    /// Emits a loop that runs `body` for each `u32` from `first` up to `end`.
    pub(in crate::import) fn repeat(
        &mut self,
        first: Value,
        end: Value,
        hint: Hint,
        body: &mut dyn FnMut(&mut Self, Value),
    ) {
        let counter = self.outer_variable(TypeId::U32);
        self.store(counter, first);
        let label = self.open(Op::Loop, &[], hint);
        self.begin_region(&[], &[]);
        let index = self.load(counter);
        let is_done = self.test(Op::GreaterEqual, &[index, end]);
        self.exit_if(is_done, label);
        body(self, index);
        let next = self.with_word(Op::Add, index, 1);
        self.store(counter, next);
        self.close_with_empty_region();
    }

    pub(in crate::import) fn exit_if(&mut self, condition: Value, label: Label) {
        self.open(Op::If, &[condition], Hint::None);
        self.begin_region(&[], &[]);
        self.jump(Op::Exit, label, &[]);
        self.close_with_empty_region();
    }

    /// Ends an `if` that has no `else`, or a loop that has nothing to do between its iterations.
    pub(in crate::import) fn close_with_empty_region(&mut self) {
        self.end_region();
        self.begin_region(&[], &[]);
        self.end_region();
        self.close(&[]);
    }
}
