//! Groups the texture reads of a function that has no control flow.
//!
//! `ps_2_0` runs in at most four phases, each of reads and then of arithmetic. A read starts a new phase when it needs
//! a result of the last one, and also when it merely overwrites a register that holds such a result.

use hlslc_base::IndexVec;
use hlslc_ir::{Function, Op, Value};

/// Moves up to `size` reads together, after all that their coordinates need.
pub(super) fn batch_reads(function: &mut Function, size: usize) {
    let mut rest = function.lists[function.body.instructions].to_vec();
    let mut order = Vec::with_capacity(rest.len());
    let is_read = |value: Value| function[value].op == Op::Sample;
    while let Some(first) = rest.iter().position(|&value| is_read(value)) {
        order.extend(rest.drain(..first));
        let mut waits = IndexVec::filled(false, function.instructions.len());
        let mut batch = Vec::new();
        for &value in &rest {
            let has_waiting_operand = function.operands(value).iter().any(|&operand| waits[operand]);
            batch.extend((is_read(value) && !has_waiting_operand && batch.len() < size).then_some(value));
            waits[value] = has_waiting_operand || is_read(value);
        }
        let mut is_needed = IndexVec::filled(false, function.instructions.len());
        batch.iter().for_each(|&read| is_needed[read] = true);
        for &value in rest.iter().rev() {
            if is_needed[value] {
                function.operands(value).iter().for_each(|&operand| is_needed[operand] = true);
            }
        }
        order.extend(rest.extract_if(.., |value| is_needed[*value]).filter(|&value| !is_read(value)));
        order.extend(batch);
    }
    order.extend(rest);
    function.body.instructions = function.lists.add(&order);
}
