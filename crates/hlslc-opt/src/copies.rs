//! Copying or filling a large array with a loop, for targets that would otherwise spell out every scalar.

use hlslc_interface::{Type, TypeId, Types};
use hlslc_ir::{Function, Hint, Instruction, Op, Rewriter, Value, rewrite};

/// An array with fewer scalars is better off without the loop.
const MIN_SCALARS: u32 = 32;

/// Returns whether the function changed.
pub(crate) fn roll(types: &mut Types, function: &mut Function) -> bool {
    // A look at the arena, dead code and all, rules out most functions more quickly than a walk.
    let is_candidate = |(value, instruction): (Value, &Instruction)| {
        instruction.op == Op::Store && large_store(types, function, value).is_some()
    };
    if !function.instructions.iter().any(is_candidate) {
        return false;
    }
    let mut has_candidates = false;
    function.walk(function.body, &mut |value| has_candidates |= large_store(types, function, value).is_some());
    if has_candidates {
        *function = rewrite(types, function, replace);
    }
    has_candidates
}

/// The array's length, if `value` stores a large one to a variable or a global.
fn large_store(types: &Types, function: &Function, value: Value) -> Option<u32> {
    let (Op::Store, &[pointer, stored]) = (function[value].op, function.operands(value)) else { return None };
    let Type::Array { element, len: Some(len @ 8..) } = types[function[stored].ty] else { return None };
    let is_plain_memory = matches!(function[function.root_of(pointer)].op, Op::Variable | Op::Global);
    let has_pattern = match function[stored].op {
        Op::Composite | Op::Construct => function.operands(stored).windows(2).all(|pair| pair[0] == pair[1]),
        Op::Load => function.root_of(function.operands(stored)[0]) != function.root_of(pointer),
        _ => false,
    };
    let element_scalars = types.part_count(element).unwrap_or(1);
    (is_plain_memory && has_pattern && len.saturating_mul(element_scalars) >= MIN_SCALARS).then_some(len)
}

fn replace(rewriter: &mut Rewriter<'_>, old: Value) -> Option<Value> {
    let len = large_store(rewriter.types, rewriter.source, old)?;
    let [pointer, array] = rewriter.operands(old)[..] else { return None };
    if rewriter.function[array].op == Op::Load && !rewriter.is_reference(array) {
        return None;
    }
    let [zero, one, len] = [0, 1, len].map(|number| rewriter.u32(number));
    rewriter.expect_write(pointer);
    let label = rewriter.open_loop(&[zero], Hint::None);
    let parameters = rewriter.begin_region(&[TypeId::U32], &[]);
    let index = rewriter.function.lists[parameters][0];
    let (destination, element) = (rewriter.access(pointer, index), rewriter.index(array, index));
    rewriter.store(destination, element);
    let next = rewriter.arithmetic(Op::Add, &[index, one]);
    let is_done = rewriter.test(Op::Equal, &[next, len]);
    rewriter.open(Op::If, &[is_done], Hint::None);
    for leaves in [true, false] {
        rewriter.begin_region(&[], &[]);
        if leaves {
            rewriter.jump(Op::Exit, label, &[]);
        }
        rewriter.end_region();
    }
    rewriter.close(&[]);
    rewriter.jump(Op::Continue, label, &[next]);
    rewriter.end_region();
    let passed = rewriter.begin_region(&[TypeId::U32], &[]);
    let next = rewriter.function.lists[passed][0];
    rewriter.jump(Op::Repeat, label, &[next]);
    rewriter.end_region();
    rewriter.close(&[]);
    Some(Value::ABSENT)
}
