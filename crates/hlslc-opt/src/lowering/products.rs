//! Matrix products for machines with registers of four lanes, where the matrix's layout decides which form is shorter.

use hlslc_ir::{Effect, Function, Op, SignatureLane, Value};

/// How far two scalars are followed back, to see whether one instruction could compute both.
const SEARCH_DEPTH: u32 = 3;
const SIBLING_DISTANCE: usize = 64;

/// Whether dot products take fewer instructions than sums of scaled vectors. `b` has `columns` columns.
pub(super) fn prefers_dots(function: &Function, a: &[Value], b: &[Value], columns: usize) -> bool {
    let inner = b.len() / columns;
    let rows = a.len() / inner;
    let pieces = |lanes: &[Value], step: usize, count: usize| {
        let lane = |index: usize| lanes[index * step];
        let is_apart =
            |index: usize| (0..index).all(|other| !are_together(function, lane(other), lane(index), SEARCH_DEPTH));
        (0..count).filter(|&index| is_apart(index)).count()
    };
    let gathering = |pieces: usize| if pieces > 1 { pieces } else { 0 };
    let dots = rows * columns + rows * gathering(pieces(a, 1, inner)) + columns * gathering(pieces(b, columns, inner));
    // A sum's lanes run along a row of the result, or down a column.
    let (along, down) = (rows * pieces(b, 1, columns), columns * pieces(a, inner, rows));
    // A sum has no instruction for a zero, and only the instruction that it would have for a one.
    let terms = match (rows, columns) {
        (1, _) => a.iter().filter(|&&lane| function.constant_bits(lane) != Some(0)).count(),
        (_, 1) => b.iter().filter(|&&lane| function.constant_bits(lane) != Some(0)).count(),
        _ => inner,
    };
    dots < terms * along.min(down)
}

/// Whether the two are likely to be in one register.
fn are_together(function: &Function, a: Value, b: Value, depth: u32) -> bool {
    let (first, second) = (function.operands(a), function.operands(b));
    match (function[a].op, function[b].op) {
        _ if a == b => true,
        (Op::Constant, Op::Constant) => true,
        (Op::Extract, Op::Extract) => first == second,
        (Op::LoadInput, Op::LoadInput) => {
            let element = |value: Value| SignatureLane::from_immediate(function[value].immediate).element;
            first == second && element(a) == element(b)
        }
        (Op::Constant | Op::Extract | Op::LoadInput, _) | (_, Op::Constant | Op::Extract | Op::LoadInput) => false,
        // Lanes that no one instruction can compute will have been grouped with others.
        (op, other) if op == other && op.effect() == Effect::Lanewise && depth > 0 => {
            if !are_siblings(function, a, b) {
                return false;
            }
            let all_together =
                |second: &[Value]| first.iter().zip(second).all(|(&a, &b)| are_together(function, a, b, depth - 1));
            all_together(second) || matches!(*second, [x, y] if all_together(&[y, x]))
        }
        (op, other) => op == other || depth == SEARCH_DEPTH,
    }
}

/// Whether the two come from one operation of the source, and so have nothing from another between them.
fn are_siblings(function: &Function, a: Value, b: Value) -> bool {
    let mut between = (a.min(b).index()..=a.max(b).index()).map(|index| &function[Value::new(index)]);
    a.index().abs_diff(b.index()) <= SIBLING_DISTANCE
        && between.all(|each| each.span == function[a].span || each.op.effect() == Effect::Floating)
}
