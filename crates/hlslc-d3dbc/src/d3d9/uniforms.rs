//! Where the IR has each uniform: in the rows of constant buffers, which Direct3D 9 has not.

use hlslc_interface::{Layouts, Member, Origin, Placed, ResourceId, Scalar, Type, TypeId, Types};
use hlslc_ir::{Function, Module, Op, Value};

use crate::table::Shape;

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
        let mut layouts = Layouts::of_constants(module.target, types, &module.resources);
        let mut all = Vec::new();
        for (buffer, resource) in module.resources.iter().filter(|(_, each)| each.origin != Origin::Variable) {
            let Some(contents) = types.resource(resource.ty).map(|ty| ty.element) else { continue };
            for (index, member) in types.members(contents).iter().enumerate() {
                let (offset, size) =
                    (layouts.offsets(types, contents)[index], layouts.size(types, Placed::member(member)));
                let (first_row, rows) = (offset / 16, size.saturating_add(offset % 16).div_ceil(16));
                all.extend((size > 0).then_some(Uniform { buffer, member: (contents, index), first_row, rows }));
            }
        }
        all.sort_by_key(|each| (each.buffer, each.first_row));
        Self(all)
    }

    pub(super) fn member<'a>(&self, types: &'a Types, position: usize) -> &'a Member {
        let (contents, index) = self.0[position].member;
        &types.members(contents)[index]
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

/// The `row_load` of a constant row that `value` is a lane of, and that lane.
pub(super) fn uniform_lane(function: &Function, value: Value) -> Option<(Value, u32)> {
    let load = *function.operands(value).first().filter(|_| function[value].op == Op::Extract)?;
    let is_fixed = function[load].op == Op::RowLoad && function.is_constant(function.operands(load)[1]);
    is_fixed.then(|| (load, function[value].immediate as u32))
}

/// The scalar at `offset`, and how many come before it, where a matrix is taken register by register. `None` for padding.
pub(super) fn scalar_at(types: &Types, layouts: &mut Layouts, placed: Placed, offset: u32) -> Option<(Scalar, u32)> {
    (offset < layouts.size(types, placed)).then_some(())?;
    let count = |ty: TypeId| {
        let shape = Shape::of(types, &Member::new("", ty));
        (shape.rows * shape.columns).saturating_mul(types.flat_len(ty).unwrap_or(0))
    };
    let after = |before: u32, (scalar, inner): (Scalar, u32)| (scalar, before.saturating_add(inner));
    match types[placed.ty] {
        Type::Struct(_) => (0..types.members(placed.ty).len()).find_map(|member| {
            let step = layouts.step(types, placed, member as u32);
            let found = scalar_at(types, layouts, step.part, offset.checked_sub(step.offset)?)?;
            Some(after(
                types.members(placed.ty)[..member].iter().map(|each| count(each.ty)).fold(0, u32::saturating_add),
                found,
            ))
        }),
        Type::Array { element, .. } => {
            let step = layouts.step(types, placed, 0);
            let found = scalar_at(types, layouts, step.part, offset.checked_rem(step.stride)?)?;
            Some(after((offset / step.stride).saturating_mul(count(element)), found))
        }
        Type::Matrix { scalar, rows, columns } => {
            let width = u32::from(if placed.row_major { columns } else { rows });
            (offset % 16 < 4 * width).then_some((scalar, offset / 16 * width + offset % 16 / 4))
        }
        _ => Some((types.scalar_of(placed.ty)?, offset / 4)),
    }
}

/// Where the outermost array or matrix around `offset` ends, which no index can reach beyond.
pub(super) fn indexed_end(types: &Types, layouts: &mut Layouts, placed: Placed, offset: u32) -> Option<u32> {
    let size = Some(layouts.size(types, placed)).filter(|&size| offset < size)?;
    let Type::Struct(_) = types[placed.ty] else { return Some(size) };
    (0..types.members(placed.ty).len() as u32).find_map(|member| {
        let step = layouts.step(types, placed, member);
        Some(step.offset + indexed_end(types, layouts, step.part, offset.checked_sub(step.offset)?)?)
    })
}

/// The number that `condition` compares with zero, and whether it holds where that is not zero.
pub(super) fn zero_test(function: &Function, condition: Value) -> Option<(Value, bool)> {
    match (function[condition].op, function.operands(condition)) {
        (Op::Convert, &[tested]) if function[condition].ty == TypeId::BOOL => Some((tested, true)),
        (op @ (Op::Equal | Op::NotEqual), &[tested, zero]) if function.constant_bits(zero) == Some(0) => {
            Some((tested, op == Op::NotEqual))
        }
        _ => None,
    }
}
