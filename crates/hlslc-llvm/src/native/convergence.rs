//! Checks that LLVM's optimiser was told which calls it must not copy or merge.
//!
//! For a CPU it may copy a call into both arms of a branch. A barrier then hangs, and a wave operation or a derivative
//! sees only some threads. Nothing in the result shows that, so a module that was not protected is refused.

use hlslc_base::{HashMap, HashSet};

use super::functions::is_convergent;
use crate::model::{FunctionId, Module, Operation};
use crate::{Result, fail};

pub(super) fn check(source: &Module, entry: FunctionId) -> Result<()> {
    let (mut callers, mut waiting) = (HashMap::<FunctionId, Vec<FunctionId>>::default(), vec![entry]);
    let mut convergent = Vec::new();
    while let Some(caller) = waiting.pop() {
        let instructions = source.functions[caller].body.instructions.values();
        let calls = instructions.filter(|each| matches!(each.operation, Operation::Call { .. }));
        for callee in calls.filter_map(|call| source.as_function(*source.operands[call.operands].first()?)) {
            let known = callers.entry(callee).or_insert_with(|| {
                waiting.push(callee);
                convergent.extend(Some((callee, callee)).filter(|_| is_convergent(source.function_name(callee))));
                Vec::new()
            });
            known.push(caller);
        }
    }

    let mut seen = HashSet::from_iter([entry]);
    while let Some((function, cause)) = convergent.pop() {
        if !seen.insert(function) {
            continue;
        }
        if source.function_attribute(source.functions[function].attributes, "convergent").is_none() {
            fail!(
                "'{}' is not marked as convergent, so LLVM may have copied or merged the calls of '{}'; give Clang \
                 -fconvergent-functions, or rustc -Cllvm-args=-force-attribute=convergent -Cpasses=forceattrs",
                source.function_name(function),
                source.function_name(cause)
            );
        }
        convergent.extend(callers[&function].iter().map(|&caller| (caller, cause)));
    }
    Ok(())
}
