//! Columns that only repeat a constant buffer, and so are read from the buffer instead.
//!
//! `static uint words[64] = (uint[64])packed;` is the usual way around the padding of a constant buffer's arrays. As a
//! copy, it would cost each thread 64 stores and as much memory.

use hlslc_interface::{TypeId, Types};
use hlslc_ir::{Function, Op, Value};

use super::Lowering;
use super::place::Offset;

const ROW_BYTES: u32 = 16;

/// Element `n` of a column is the word `first.word + n * stride`. A word is one lane of a row.
#[derive(Clone, Copy)]
pub(super) struct Mirror {
    first: Source,
    stride: u32,
}

#[derive(Clone, Copy, PartialEq)]
struct Source {
    handle: Value,
    row_type: TypeId,
    word: u32,
    /// What is done to the word afterwards, and the type that it then has.
    cast: Option<(Op, TypeId)>,
}

impl Source {
    fn of(types: &Types, function: &Function, mut leaf: Value) -> Option<Self> {
        let cast =
            matches!(function[leaf].op, Op::Convert | Op::Bitcast).then(|| (function[leaf].op, function[leaf].ty));
        if cast.is_some() {
            leaf = function.operands(leaf)[0];
        }
        let (Op::Extract, &[row]) = (function[leaf].op, function.operands(leaf)) else { return None };
        let (Op::RowLoad, &[handle, number]) = (function[row].op, function.operands(row)) else { return None };
        // Only such a handle is in scope everywhere.
        let is_fixed = function[handle].op == Op::Resource && function.operands(handle)[0] == Value::ABSENT;
        let word = (function.constant_bits(number)? as u32).checked_mul(types.lanes(function[row].ty))?
            + function[leaf].immediate as u32;
        is_fixed.then_some(Self { handle, row_type: function[row].ty, word, cast })
    }
}

impl Lowering<'_> {
    /// `elements` are all that is ever stored to a column.
    pub(super) fn find_mirror(&self, elements: &[Value]) -> Option<Mirror> {
        let source = |&element: &Value| Source::of(self.builder.types, &self.builder.function, element);
        let first = source(elements.first()?)?;
        let stride = source(elements.get(1)?)?.word.checked_sub(first.word)?;
        let is_at = |index: u32, element| {
            source(element) == Some(Source { word: first.word.wrapping_add(index.wrapping_mul(stride)), ..first })
        };

        (0..).zip(elements).all(|(index, element)| is_at(index, element)).then_some(Mirror { first, stride })
    }

    pub(super) fn load_mirrored(&mut self, Mirror { first, stride }: Mirror, index: Offset) -> Value {
        let (per_row, builder) = (self.builder.types.lanes(first.row_type), &mut self.builder);
        let constant = first.word.wrapping_add(index.constant.wrapping_mul(stride));
        let origin = u64::from(first.word / per_row * ROW_BYTES);
        let word = if index.dynamic.is_none() || stride % per_row == 0 {
            let row = Offset { constant: constant / per_row, ..index.times(builder, stride / per_row) }.value(builder);
            let row = builder.emit_with(Op::RowLoad, first.row_type, &[first.handle, row], origin);
            builder.extract(row, constant % per_row)
        } else {
            let word = Offset { constant, ..index.times(builder, stride) }.value(builder);
            let (shift, mask) = (builder.u32(per_row.ilog2()), builder.u32(per_row - 1));
            let (row, lane) =
                (builder.arithmetic(Op::ShiftRight, &[word, shift]), builder.arithmetic(Op::And, &[word, mask]));
            let row = builder.emit_with(Op::RowLoad, first.row_type, &[first.handle, row], origin);
            let lanes = self.lanes(row);
            self.choose(lane, &lanes, per_row)[0]
        };
        first.cast.map_or(word, |(op, ty)| self.builder.emit(op, ty, &[word]))
    }
}
