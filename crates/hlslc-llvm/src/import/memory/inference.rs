//! The shape of an object, from its uses.
//!
//! Take the greatest common divisor of all the strides that the object is indexed with. It is then an array of records
//! of that size, and each use has a fixed place in the record. The edges of those places cut the record into scalars. An
//! object that is never indexed is one record, which the optimiser can promote to values.

use std::collections::BTreeMap;

use hlslc_interface::{Member, Scalar, Struct, Types};

use super::offset::{Congruence, gcd};
use super::shape::{Field, Shape, ShapeId, Shapes};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Use {
    pub(super) at: Congruence,
    pub(super) size: u32,
    /// `None` for a copy, which takes the bytes as they come.
    pub(super) scalar: Option<Scalar>,
    pub(super) is_atomic: bool,
}

/// `None` if no use is within the object.
pub(super) fn infer(
    shapes: &mut Shapes,
    types: &mut Types,
    uses: &[Use],
    size: u32,
    is_shared: bool,
) -> Option<ShapeId> {
    let stride = uses.iter().fold(0, |stride, each| gcd(stride, each.at.stride));
    // A byte to a cell would be slow for wider uses, and would take four times the room that a group has.
    let needs_words =
        !stride.is_multiple_of(4) && (is_shared || uses.iter().any(|each| each.scalar.is_some() && each.size >= 4));
    let (record, cells) = match stride {
        _ if needs_words => (4, vec![(0, 4, Scalar::U32)]),
        0 => (size, cells(uses, size, false)),
        _ => (stride, cells(uses, stride, true).into_iter().filter(|cell| cell.0 < size).collect()),
    };
    let scalar_shape = |&(_, size, scalar): &(u32, u32, Scalar)| shapes.add(types, Shape::Scalar { scalar, size });
    let parts: Vec<_> = cells.iter().map(scalar_shape).collect();
    let &(_, step, scalar) = cells.first().filter(|_| size > 0)?;
    let is_even = parts.iter().all(|&part| part == parts[0])
        && cells.iter().zip(0..).all(|(cell, position)| cell.0 == position * step);
    let element = match cells.len() as u32 {
        1 if is_even => parts[0],
        count @ 2..=4 if is_even && stride != 0 => {
            let ty = types.vector(scalar, count);
            shapes.add(types, Shape::Array { ty, element: parts[0], stride: step })
        }
        _ => {
            let members =
                cells.iter().zip(&parts).map(|(cell, &part)| Member::new(format!("at{}", cell.0), shapes.ty(part)));
            let ty = types.add_struct(Struct { name: "record".into(), members: members.collect(), gaps: Vec::new() });
            let fields =
                cells.iter().zip(parts).zip(0..).map(|((cell, shape), member)| Field { offset: cell.0, member, shape });
            shapes.add(types, Shape::Struct { ty, size: record, fields: fields.collect() })
        }
    };
    if record >= size {
        return Some(element);
    }
    let ty = types.array(shapes.ty(element), size.div_ceil(record));
    Some(shapes.add(types, Shape::Array { ty, element, stride: record }))
}

/// The offset, size and type of each scalar of a record.
fn cells(uses: &[Use], record: u32, wraps: bool) -> Vec<(u32, u32, Scalar)> {
    // How many uses begin at each edge, less those that end there.
    let mut edges = BTreeMap::<u32, i32>::new();
    // The type of all the uses that have exactly this place, if they agree.
    let mut types = BTreeMap::<(u32, u32), (bool, Option<Scalar>)>::new();
    for each in uses {
        let start = if wraps { each.at.constant.rem_euclid(record.into()) } else { each.at.constant };
        let end = start + i64::from(each.size);
        for (start, end) in [(start, end), (0, if wraps { end - i64::from(record) } else { 0 })] {
            let [start, end] = [start, end].map(|edge| edge.clamp(0, record.into()) as u32);
            if start < end {
                *edges.entry(start).or_default() += 1;
                *edges.entry(end).or_default() -= 1;
            }
        }
        if let (Some(scalar), Ok(start)) = (each.scalar, u32::try_from(start)) {
            let known = types.entry((start, each.size)).or_insert((each.is_atomic, Some(scalar)));
            if each.is_atomic && !known.0 {
                *known = (true, Some(scalar));
            } else if each.is_atomic == known.0 && known.1 != Some(scalar) {
                known.1 = None;
            }
        }
    }
    let (mut cells, mut depth) = (Vec::new(), 0);
    for ((&start, &change), &end) in edges.iter().zip(edges.keys().skip(1)) {
        depth += change;
        match types.get(&(start, end - start)) {
            _ if depth == 0 => {}
            Some(&(_, Some(scalar))) => cells.push((start, end - start, scalar)),
            Some((true, None)) if end - start == 8 => cells.push((start, 8, Scalar::U64)),
            _ => {
                let starts = [start].into_iter().chain(((start + 1).next_multiple_of(4)..end).step_by(4));
                cells.extend(
                    starts.take(1 << 18).map(|at| (at, (at + 1).next_multiple_of(4).min(end) - at, Scalar::U32)),
                );
            }
        }
    }
    cells
}
