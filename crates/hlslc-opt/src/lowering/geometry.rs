//! Functions of whole vectors and matrices, written out in scalars.

use hlslc_interface::{Scalar, Type, TypeId};
use hlslc_ir::{Builder, Op, Value};

use super::Leaves;
use super::formulas::Math;
use super::products::prefers_dots;

/// `shapes` are the types of the first and the last operand. `has_vectors` if the target computes four lanes at once.
pub(super) fn expand(
    builder: &mut Builder,
    op: Op,
    operands: &[Leaves],
    shapes: [TypeId; 2],
    has_vectors: bool,
) -> Leaves {
    let (a, b) = (&operands[0][..], &operands[operands.len().min(2) - 1][..]);
    let columns = match builder.types[shapes[1]] {
        Type::Matrix { columns, .. } => usize::from(columns),
        _ => 1,
    };
    let mut math = Math { ty: builder.ty(a[0]), builder };
    let scalar = match op {
        Op::Any | Op::All => {
            let join = if op == Op::Any { Op::Or } else { Op::And };
            let lanes: Leaves = a.iter().map(|&lane| math.builder.convert(lane, Scalar::Bool)).collect();
            lanes[1..].iter().fold(lanes[0], |all, &lane| math.binary(join, all, lane))
        }
        Op::Dot => dot(&mut math, a, b),
        Op::Length => length(&mut math, a),
        Op::Distance => {
            let difference: Leaves = a.iter().zip(b).map(|(&a, &b)| math.subtract(a, b)).collect();
            length(&mut math, &difference)
        }
        Op::Determinant => determinant(&mut math, a, columns, (1 << columns) - 1),
        Op::Cross => {
            return [(1, 2), (2, 0), (0, 1)]
                .iter()
                .map(|&(i, j)| cross_term(&mut math, a[i], b[j], a[j], b[i]))
                .collect();
        }
        Op::Normalize => {
            let squared = dot(&mut math, a, a);
            let scale = math.unary(Op::InverseSqrt, squared);
            return a.iter().map(|&lane| math.multiply(lane, scale)).collect();
        }
        Op::Reflect => {
            let cosine = dot(&mut math, a, b);
            let scale = math.multiply(cosine, 2.0);
            return subtract_scaled(&mut math, a, b, scale);
        }
        Op::Refract => return refract(&mut math, a, b, operands[2][0]),
        Op::Transpose => return (0..columns).flat_map(|column| a[column..].iter().step_by(columns).copied()).collect(),
        _ => {
            // A vector on the left is one row, and on the right one column.
            let products = a.chunks(b.len() / columns).flat_map(|row| (0..columns).map(move |column| (row, column)));
            if has_vectors && prefers_dots(&math.builder.function, a, b, columns) {
                let lanes = |column: usize| b[column..].iter().step_by(columns).copied().collect::<Leaves>();
                return products.map(|(row, column)| dot(&mut math, row, &lanes(column))).collect();
            }
            return products.map(|(row, column)| sum_of_products(&mut math, row, &b[column..], columns)).collect();
        }
    };
    Leaves::from_slice(&[scalar])
}

/// The lanes of `b` are `step` apart.
fn sum_of_products(math: &mut Math, a: &[Value], b: &[Value], step: usize) -> Value {
    let first = math.multiply(a[0], b[0]);
    let rest = a.iter().zip(b.iter().step_by(step)).skip(1);
    rest.fold(first, |sum, (&a, &b)| math.builder.arithmetic(Op::MultiplyAdd, &[a, b, sum]))
}

fn dot(math: &mut Math, a: &[Value], b: &[Value]) -> Value {
    let has_instruction =
        matches!(math.builder.types[math.ty], Type::Scalar(Scalar::F16 | Scalar::F32 | Scalar::MinF16));
    if !has_instruction || !(2..=4).contains(&a.len()) {
        return sum_of_products(math, a, b, 1);
    }
    let vectors = [math.builder.vector(a), math.builder.vector(b)];
    math.builder.emit(Op::Dot, math.ty, &vectors)
}

fn length(math: &mut Math, vector: &[Value]) -> Value {
    let squared = dot(math, vector, vector);
    math.unary(Op::Sqrt, squared)
}

/// `a * b - c * d`
fn cross_term(math: &mut Math, a: Value, b: Value, c: Value, d: Value) -> Value {
    let (left, right) = (math.multiply(a, b), math.multiply(c, d));
    math.subtract(left, right)
}

/// `a - b * scale`
fn subtract_scaled(math: &mut Math, a: &[Value], b: &[Value], scale: Value) -> Leaves {
    (a.iter().zip(b))
        .map(|(&a, &b)| {
            let scaled = math.multiply(b, scale);
            math.subtract(a, scaled)
        })
        .collect()
}

fn refract(math: &mut Math, incident: &[Value], normal: &[Value], ratio: Value) -> Leaves {
    let cosine = dot(math, incident, normal);
    let (cosine_squared, ratio_squared) = (math.multiply(cosine, cosine), math.multiply(ratio, ratio));
    let sine_squared = math.subtract(1.0, cosine_squared);
    let out_sine_squared = math.multiply(sine_squared, ratio_squared);
    let out_cosine_squared = math.subtract(1.0, out_sine_squared);
    let passes = math.test(Op::GreaterEqual, out_cosine_squared, 0.0);
    let (out_cosine, scaled_cosine) = (math.unary(Op::Sqrt, out_cosine_squared), math.multiply(ratio, cosine));
    let scale = math.add(out_cosine, scaled_cosine);
    let scaled: Leaves = incident.iter().map(|&lane| math.multiply(lane, ratio)).collect();
    subtract_scaled(math, &scaled, normal, scale).into_iter().map(|lane| math.select(passes, lane, 0.0)).collect()
}

/// Expands along the first of `rows`, over the columns in the mask `columns`. The builder shares equal minors.
fn determinant(math: &mut Math, rows: &[Value], size: usize, columns: u32) -> Value {
    let mut total = None;
    for (position, column) in (0..size).filter(|column| columns >> column & 1 != 0).enumerate() {
        if rows.len() == size {
            return rows[column];
        }
        let minor = determinant(math, &rows[size..], size, columns & !(1 << column));
        let term = math.multiply(rows[column], minor);
        let op = if position % 2 == 0 { Op::Add } else { Op::Subtract };
        total = Some(total.map_or(term, |total| math.binary(op, total, term)));
    }
    total.unwrap_or(rows[0])
}
