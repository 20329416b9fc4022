//! Where the results and parameters of labels come from.

use hlslc_base::HashMap;
use hlslc_ir::{Function, Op, Value};
use smallvec::SmallVec;

pub(crate) type Sources = HashMap<Value, SmallVec<[Value; 2]>>;

/// For each result and each parameter of a loop, the values that are passed for it.
pub(crate) fn of_label_values(function: &Function) -> Sources {
    let mut sources = Sources::default();
    function.walk(function.body, &mut |value| {
        let label = || function[value].label();
        let receivers = match function[value].op {
            Op::Exit => function.controls[label()].results,
            Op::Loop | Op::Repeat => function.regions_of(label())[0].parameters,
            Op::Continue => function.regions_of(label())[1].parameters,
            _ => return,
        };
        for (&receiver, &argument) in function.lists[receivers].iter().zip(function.operands(value)) {
            sources.entry(receiver).or_default().push(argument);
        }
    });
    sources
}
