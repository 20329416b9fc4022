//! Spreading `PRECISE` from a value to everything that it is computed from.

use hlslc_base::IndexVec;
use hlslc_ir::{Effect, Flags, Function, Op, Value};

use crate::sources;

pub(crate) fn is_used_in(function: &Function) -> bool {
    function.instructions.values().any(|instruction| instruction.flags.contains(Flags::PRECISE))
}

/// The function's calls must be inlined.
pub(crate) fn spread(function: &mut Function) {
    let mut sources = sources::of_label_values(function);
    function.walk(function.body, &mut |value| match (function[value].op, function.operands(value)) {
        (Op::Store, &[pointer, stored]) => sources.entry(function.root_of(pointer)).or_default().push(stored),
        (Op::If | Op::Switch, &[condition]) => {
            for &result in function.results_of(function[value].label()) {
                sources.entry(result).or_default().push(condition);
            }
        }
        _ => {}
    });
    let is_seed = |&value: &Value| function[value].flags.contains(Flags::PRECISE) && carries_data(function[value].op);
    let mut work: Vec<Value> = function.instructions.ids().filter(is_seed).collect();
    let mut is_done = IndexVec::filled(false, function.instructions.len());
    while let Some(value) = work.pop() {
        if std::mem::replace(&mut is_done[value], true) {
            continue;
        }
        work.extend(function.operands(value));
        work.extend(sources.get(&value).into_iter().flatten());
        if function[value].op.effect() != Effect::Floating {
            function[value].flags |= Flags::PRECISE;
        }
    }
}

fn carries_data(op: Op) -> bool {
    !op.is_control() && !op.is_terminator()
}
