//! Where the IR has each uniform: in the rows of constant buffers, which Direct3D 9 has not.

use hlslc_interface::{LayoutRule, Layouts, Origin, Placed, ResourceId, TypeId};
use hlslc_ir::{Function, Label, Module, Op, Value};

#[derive(Clone, Copy)]
pub(super) struct Uniform {
    pub buffer: ResourceId,
    /// The buffer's struct, and the member's number in it.
    pub member: (TypeId, usize),
    pub first_row: u32,
    pub rows: u32,
}

/// In the order of buffers and rows.
pub(super) struct Uniforms(pub Vec<Uniform>);

impl Uniforms {
    pub(super) fn new(module: &Module) -> Self {
        let types = &module.types;
        let mut layouts = Layouts::new(LayoutRule::Registers, types, &module.resources);
        let mut all = Vec::new();
        for (buffer, resource) in module.resources.iter().filter(|(_, each)| each.origin != Origin::Variable) {
            let Some(contents) = types.resource(resource.ty).map(|ty| ty.element) else { continue };
            for (index, member) in types.members(contents).iter().enumerate() {
                let first_row = layouts.offsets(types, contents)[index] / 16;
                let rows = layouts.size(types, Placed::member(member)).div_ceil(16);
                all.extend((rows > 0).then_some(Uniform { buffer, member: (contents, index), first_row, rows }));
            }
        }
        Self(all)
    }

    /// The position of the uniform that a `row_load` reads, and the row in it, which is the first that an index can
    /// mean if there is one.
    pub(super) fn find(&self, function: &Function, load: Value) -> Option<(usize, u32)> {
        let operands = function.operands(load);
        let buffer: ResourceId = (function[operands[0]].op == Op::Resource).then(|| function[operands[0]].id())?;
        let row = function.constant_bits(operands[1]).unwrap_or(function[load].immediate / 16) as u32;
        let position = self.0.partition_point(|each| (each.buffer, each.first_row) <= (buffer, row)).checked_sub(1)?;
        let uniform = self.0[position];
        (uniform.buffer == buffer && row - uniform.first_row < uniform.rows)
            .then(|| (position, row - uniform.first_row))
    }
}

/// Looks through what costs nothing where every number is a float.
pub(super) fn unconverted(function: &Function, mut value: Value) -> Value {
    while matches!(function[value].op, Op::Convert | Op::Bitcast)
        && [value, function.operands(value)[0]]
            .iter()
            .all(|&each| [TypeId::I32, TypeId::U32].contains(&function[each].ty))
    {
        value = function.operands(value)[0];
    }
    value
}

/// An index as a value and a constant that is added to it.
pub(super) fn split_index(function: &Function, index: Value) -> (Value, u32) {
    match *function.operands(index) {
        [base, offset]
            if function[index].op == Op::Add
                && let Some(offset @ ..0x8000) = function.constant_bits(offset) =>
        {
            (unconverted(function, base), offset as u32)
        }
        _ => (unconverted(function, index), 0),
    }
}

/// What the variable part of an index is known to be a multiple of.
pub(super) fn stride(function: &Function, index: Value) -> u32 {
    let base = split_index(function, index).0;
    match *function.operands(base) {
        [_, factor]
            if function[base].op == Op::Multiply
                && let Some(factor @ 1..0x8000) = function.constant_bits(factor) =>
        {
            factor as u32
        }
        _ => 1,
    }
}

/// For a loop that only counts from 0 up to an integer uniform, and so is a `rep` with no break: that uniform's
/// `row_load`.
pub(super) fn repeat_count(function: &Function, label: Label) -> Option<Value> {
    let [body, continuing] = *function.regions_of(label) else { return None };
    let (instructions, parameters) = (&function.lists[body.instructions], &function.lists[body.parameters]);
    let position = instructions.iter().position(|&value| function[value].op.is_control())?;
    let has_effects = instructions[..position].iter().any(|&value| function[value].op == Op::Discard);
    let test = Some(instructions[position]).filter(|&test| function[test].op == Op::If && !has_effects)?;
    let arms = function.regions_of(function[test].label());
    let is_exit = |value: Value| function[value].op == Op::Exit && function[value].label() == label;
    let leaving = arms.iter().position(|&arm| is_exit(function.terminator(arm)))?;
    let mut exits = 0;
    [body, continuing]
        .into_iter()
        .for_each(|region| function.walk(region, &mut |value| exits += u32::from(is_exit(value))));
    let passes_parameters =
        function.operands(function.terminator(arms[leaving])).iter().all(|each| parameters.contains(each));
    (exits == 1 && passes_parameters && arms.iter().all(|arm| arm.instructions.len() == 1)).then_some(())?;

    let (condition, leaving) = match function.operands(test)[0] {
        condition if function[condition].op == Op::Not => (function.operands(condition)[0], 1 - leaving),
        condition => (condition, leaving),
    };
    let [counter, limit] = match (function[condition].op, leaving, function.operands(condition)) {
        (Op::Less, 1, &[a, b])
        | (Op::GreaterEqual, 0, &[a, b])
        | (Op::Greater, 1, &[b, a])
        | (Op::LessEqual, 0, &[b, a]) => [a, b],
        _ => return None,
    };
    let slot = parameters.iter().position(|&each| each == unconverted(function, counter))?;
    let repeat = Some(function.terminator(continuing)).filter(|&jump| function[jump].op == Op::Repeat)?;
    let through_continuing = |value: Value| {
        let passed = function.lists[continuing.parameters].iter().position(|&each| each == value);
        let mut sources = Vec::new();
        function.walk(body, &mut |jump| {
            let is_continue = function[jump].op == Op::Continue && function[jump].label() == label;
            sources.extend(passed.filter(|_| is_continue).map(|passed| function.operands(jump)[passed]));
        });
        sources.first().copied().filter(|first| sources.iter().all(|each| each == first)).unwrap_or(value)
    };
    let (base, step) = split_index(function, through_continuing(function.operands(repeat)[slot]));
    let start = function.operands(function.controls[label].instruction)[slot];
    (through_continuing(base) == parameters[slot] && step == 1 && function.constant_bits(start) == Some(0))
        .then_some(())?;

    let limit = unconverted(function, limit);
    let load = *function
        .operands(limit)
        .first()
        .filter(|_| function[limit].op == Op::Extract && function[limit].immediate == 0)?;
    let is_integer = function[limit].ty == TypeId::U32;
    (function[load].op == Op::RowLoad && is_integer && function.is_constant(function.operands(load)[1])).then_some(load)
}
