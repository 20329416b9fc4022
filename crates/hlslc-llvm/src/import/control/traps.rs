//! Ending a thread early. Like any other jump, that leaves one loop or switch at a time, even those of callers.

use hlslc_interface::TypeId;
use hlslc_ir::{Hint, Label, Op, Value};

use crate::import::{Datum, Importer};

pub(in crate::import) struct Traps {
    /// A variable that says whether the thread is on its way out.
    is_ending: Value,
    /// The open loops and switches, and whether a thread may leave each to end.
    around: Vec<(Label, bool)>,
}

impl Traps {
    pub(in crate::import) fn new(builder: &mut hlslc_ir::Builder<'_>) -> Self {
        let (is_ending, no) = (builder.variable(TypeId::BOOL), builder.bool(false));
        builder.store(is_ending, no);
        Self { is_ending, around: Vec::new() }
    }
}

impl Importer<'_> {
    /// What a trap or a panic comes to.
    pub fn end_thread(&mut self) -> Datum {
        if let Some((label, is_left)) = self.traps.around.last_mut() {
            *is_left = true;
            let (label, variable, yes) = (*label, self.traps.is_ending, self.builder.bool(true));
            self.store(variable, yes);
            self.jump(Op::Exit, label, &[]);
        } else {
            let result = self.function.result;
            let value = if result == TypeId::VOID { Value::ABSENT } else { self.undefined(result) };
            self.emit(Op::Return, TypeId::VOID, &[value]);
        }
        Datum::Undefined
    }

    pub(super) fn open_breakable(&mut self, op: Op, operands: &[Value], hint: Hint) -> Label {
        let label = self.open(op, operands, hint);
        self.traps.around.push((label, false));
        label
    }

    /// Follows the closing of what [`open_breakable`](Self::open_breakable) opened.
    pub(super) fn pass_traps_on(&mut self, has_other_exits: bool) {
        match (self.traps.around.pop(), has_other_exits) {
            (Some((_, true)), false) => _ = self.end_thread(),
            (Some((_, true)), true) => {
                let is_ending = self.builder.load(self.traps.is_ending);
                self.open(Op::If, &[is_ending], Hint::None);
                self.begin_region(&[], &[]);
                self.end_thread();
                self.close_with_empty_region();
            }
            _ => {}
        }
    }
}
