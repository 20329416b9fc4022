//! The type in which two numbers meet, and what it costs to turn one into another.

use hlslc_interface::Scalar;

use crate::{Base, Shape};

/// Bools and literals have no width of their own.
fn width(base: Base) -> u32 {
    match base {
        Base::Bool | Base::LiteralInt | Base::LiteralFloat => 0,
        Base::Min10Float => 10,
        Base::Min12Int => 12,
        _ if base.scalar().is_min_precision() => 16,
        _ => base.scalar().bits(),
    }
}

/// Any float beats any integer. Otherwise the wider wins, and the result is unsigned if either is.
pub(super) fn common_base(a: Base, b: Base) -> Base {
    if a == b {
        return a;
    }
    let common = wider_base(a.nominal(), b.nominal());
    if (a.nominal(), b.nominal()) == (a, b) { common } else { common.native() }
}

fn wider_base(a: Base, b: Base) -> Base {
    let (narrow, wide) = if width(a) <= width(b) { (a, b) } else { (b, a) };
    match (a.is_float(), b.is_float()) {
        (true, true) if wide.scalar() == Scalar::F32 && narrow != Base::LiteralFloat => Base::Float,
        (true, true) => wide,
        (false, false) if width(narrow) == 0 && width(wide) > 0 && wide.scalar() != Scalar::U32 => wide,
        (false, false) => {
            let is_min_precision = a.scalar().is_min_precision() && b.scalar().is_min_precision();
            match (width(wide), a.is_unsigned() || b.is_unsigned()) {
                (16, false) if is_min_precision => Base::Min16Int,
                (16, true) if is_min_precision => Base::Min16Uint,
                (16, false) => Base::Int16,
                (16, true) => Base::Uint16,
                (64, false) => Base::Int64,
                (64, true) => Base::Uint64,
                (_, false) => Base::Int,
                (_, true) => Base::Uint,
            }
        }
        _ => match if a.is_float() { (a, b) } else { (b, a) } {
            (Base::LiteralFloat, Base::LiteralInt) => Base::LiteralFloat,
            (Base::LiteralFloat, _) => Base::Float,
            (Base::Half, other) if width(other) > 0 => Base::Float,
            (float, _) => float,
        },
    }
}

/// Whether a number of shape `from` converts to `to`, by splatting, truncating or keeping its components.
pub(super) fn shape_converts(from: Shape, to: Shape) -> bool {
    let is_line =
        |shape| matches!(shape, Shape::Vector(_) | Shape::Matrix { rows: 1, .. } | Shape::Matrix { columns: 1, .. });
    match (from, to) {
        _ if from.size() == 1 || to.size() == 1 => true,
        (Shape::Matrix { rows, columns }, Shape::Matrix { rows: to_rows, columns: to_columns }) => {
            to_rows <= rows && to_columns <= columns
        }
        _ => from.size() == to.size() || is_line(from) && is_line(to) && to.size() < from.size(),
    }
}

/// One component spreads to fit the other operand. Otherwise the larger is cut down.
pub(super) fn common_shape(a: Shape, b: Shape) -> Option<Shape> {
    let (large, small) = if a.size() >= b.size() { (a, b) } else { (b, a) };
    [(small, large), (large, small)].into_iter().find(|&(from, to)| shape_converts(from, to)).map(|(_, to)| to)
}

/// What a conversion adds to an overload's cost, mildest first. The costs of a call's arguments are summed, so each kind
/// has a field of bits to itself.
#[derive(Clone, Copy)]
pub(super) enum Cost {
    /// Between a scalar, a vector and a matrix of as many components.
    Reshape,
    Splat,
    Promotion,
    ParameterSignChange,
    ArgumentSignChange,
    ParameterConversion,
    ArgumentConversion,
    Truncation,
}

impl Cost {
    pub(super) fn weight(self) -> u64 {
        1 << (8 * self as u32)
    }
}

/// The parameter and the argument each pay for their distance from their common base.
pub(super) fn base_cost(argument: Base, parameter: Base) -> u64 {
    let (argument, parameter) = (argument.nominal(), parameter.nominal());
    let common = common_base(argument, parameter);
    let is_native = !common.scalar().is_min_precision();
    let is_same_kind = |base: Base| base != Base::Bool && base.is_float() == common.is_float();
    let distance = |base: Base, sign_change: Cost, conversion: Cost| match base {
        _ if base == common || base.is_literal() && is_native && is_same_kind(base) => 0,
        _ if base.is_integer() && common.is_integer() && is_native && width(base) == width(common) => {
            sign_change.weight()
        }
        _ => conversion.weight(),
    };
    let keeps_sign = !argument.scalar().is_min_precision() || argument.is_unsigned() == common.is_unsigned();
    let is_wider = width(argument) < width(common) || argument.is_float() && argument != common;
    let argument_cost = if is_same_kind(argument) && !argument.is_literal() && is_wider && keeps_sign {
        Cost::Promotion.weight()
    } else {
        distance(argument, Cost::ArgumentSignChange, Cost::ArgumentConversion)
    };
    argument_cost + distance(parameter, Cost::ParameterSignChange, Cost::ParameterConversion)
}
