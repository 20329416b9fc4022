//! The call graph, which must have no cycle.

use hlslc_base::{Diagnostic, IndexVec, Span};
use hlslc_ir::{Function, FunctionId, Op};

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    NotYet,
    UnderWay,
    Done,
}

/// The functions that `root` reaches, each after all that it calls.
pub(crate) fn callees_first(
    functions: &IndexVec<FunctionId, Function>,
    root: FunctionId,
) -> Result<Vec<FunctionId>, Diagnostic> {
    let mut visits = IndexVec::filled(Visit::NotYet, functions.len());
    let mut order = Vec::new();
    // A function is on the stack once for each call to it, and once more, with no span, to be finished.
    let mut stack = vec![(root, Some(Span::NONE))];
    while let Some((id, call)) = stack.pop() {
        let function = &functions[id];
        match (call, visits[id]) {
            (None, _) => {
                visits[id] = Visit::Done;
                order.push(id);
            }
            (Some(_), Visit::Done) => {}
            (Some(call), Visit::UnderWay) => {
                let message = format!("'{}' is recursive, which HLSL does not allow", function.name);
                return Err(Diagnostic::error(function.span, message).with_note(call, "it is called again here"));
            }
            (Some(_), Visit::NotYet) => {
                visits[id] = Visit::UnderWay;
                stack.push((id, None));
                function.walk(function.body, &mut |value| {
                    if function[value].op == Op::Call {
                        stack.push((function[value].id(), Some(function[value].span)));
                    }
                });
            }
        }
    }
    Ok(order)
}
