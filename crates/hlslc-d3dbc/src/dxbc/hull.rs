//! A hull shader whose control points leave as they came needs no phase for them.

use hlslc_interface::{SignatureKind, SystemValue};
use hlslc_ir::{Module, Op, SignatureLane, Value};

use super::signatures::{Row, Signatures};
use super::stage::Settings;

pub(super) fn passes_through(module: &Module, signatures: &Signatures<'_>, settings: &Settings) -> bool {
    let function = &module.functions[module.entries[0].function];
    let lane = |access: Value| SignatureLane::from_immediate(function[access].immediate);
    let place = |access: Value| {
        let row = function.constant_bits(function.operands(access)[0])?;
        signatures
            .location(lane(access).element, row as u32)
            .map(|(register, first)| (register, first + lane(access).column))
    };
    let is_own_point = |vertex: Value| {
        let vertex = if function[vertex].op == Op::Convert { function.operands(vertex)[0] } else { vertex };
        function[vertex].op == Op::LoadInput
            && signatures.signature.elements[lane(vertex).element].system_value == SystemValue::OutputControlPointId
    };
    let only_copies = function.lists[function.body.instructions].iter().all(|&value| match *function.operands(value) {
        [_, _, stored] if function[value].op == Op::StoreOutput => {
            function[stored].op == Op::LoadInput
                && is_own_point(function.operands(stored)[1])
                && place(stored).is_some_and(|source| place(value) == Some(source))
        }
        _ => matches!(function[value].op, Op::LoadInput | Op::Convert | Op::Return),
    });
    let layout = |kind| {
        let describe = |row: &Row<'_>| Some((row.register?, row.mask(), row.element.scalar, row.element.system_value));
        signatures.of_kind(kind).filter_map(describe).collect::<Vec<_>>()
    };
    only_copies
        && settings.input_points == settings.output_points
        && layout(SignatureKind::Input) == layout(SignatureKind::Output)
}
