//! The constant table, which tells the application where each uniform and sampler is.

use std::collections::BTreeSet;

use hlslc_interface::{Member, Scalar, TextureShape, Type, TypeId, Types};

use super::constants::{Constants, Owner, Run, Set};
use super::tokens::Name;
use crate::CREATOR;
use crate::table::{Shape, Table};

const HAS_EXPLICIT_REGISTER: u32 = 2;
const OBJECT_CLASS: u32 = 4;
const TEXTURE_1D: u32 = 6;
const SAMPLER_1D: u32 = 11;

/// `read` has the registers that the code reads. A loop's count may be the only use of a uniform.
pub(super) fn write(constants: &Constants, read: &BTreeSet<Name>) -> Vec<u8> {
    let (mut table, mut rows, module) = (Table::new(7), Vec::new(), constants.module);
    let types = &module.types;
    for (&(set, owner), &Run { first, count, is_explicit, is_indexed, shape, .. }) in &constants.runs {
        if !is_indexed && read.range((set.file(), first)..(set.file(), first + count)).next().is_none() {
            continue;
        }
        let mut object = |code: u32, columns: u32, ty: TypeId| {
            let elements = types.flat_len(ty).unwrap_or(1);
            (table.words(&[OBJECT_CLASS | code << 16, 1 | columns << 16, elements, 0]), 0)
        };
        let (ty, default) = match owner {
            Owner::Uniform(position) => {
                let member = constants.uniforms.member(types, position);
                let words = default_words(types, member, set, count);
                let default = if words.is_empty() { 0 } else { table.words(&words) };
                (type_record(&mut table, types, member), default)
            }
            Owner::Sampler(sampler) => {
                // A plain `sampler` is listed as it is declared to the hardware, which has no 1D textures.
                let is_1d = module.resources[sampler].sampler_shape == Some(TextureShape::D1);
                object(SAMPLER_1D + shape.max((!is_1d).into()), 1, module.resources[sampler].ty)
            }
            Owner::Pair { texture, .. } => {
                let ty = module.resources[texture].ty;
                object(
                    TEXTURE_1D + shape,
                    types.resource(types.innermost(ty)).map_or(4, |each| types.lanes(each.element)),
                    ty,
                )
            }
        };
        let flags = if is_explicit { HAS_EXPLICIT_REGISTER } else { 0 };
        rows.push((constants.declaration(owner).0, [set as u32 | first << 16, count | flags << 16, ty, default]));
    }
    // Applications search the table by halving it.
    rows.sort();
    let records: Vec<u32> = rows.iter().flat_map(|(name, rest)| [table.text(name)].into_iter().chain(*rest)).collect();
    let (creator, records) = (table.text(CREATOR), table.words(&records));
    let profile = table.text(&constants.model.profile.to_string());
    table.finish(&[28, creator, constants.model.version(), rows.len() as u32, records, 0, profile])
}

/// What the first `count` registers of a uniform hold, until the application sets them.
fn default_words(types: &Types, member: &Member, set: Set, count: u32) -> Vec<u32> {
    let bits = member.default_bits.iter().map(|&bits| bits as u32);
    match set {
        Set::Boolean => bits.take(count as usize).collect(),
        // An integer register holds a count, a start and a step.
        Set::Integer => bits.take(count as usize).flat_map(|count| [count, 0, 1, 0]).collect(),
        _ if member.default_bits.is_empty() => Vec::new(),
        _ => {
            let mut rows = Vec::new();
            push_rows(types, member.ty, member.qualifiers.row_major, &mut { bits }, &mut rows);
            rows.into_iter().take(count as usize).flatten().collect()
        }
    }
}

fn push_rows(
    types: &Types,
    ty: TypeId,
    row_major: bool,
    bits: &mut impl Iterator<Item = u32>,
    all: &mut Vec<[u32; 4]>,
) {
    let (scalar, rows, columns, is_transposed) = match types[ty] {
        Type::Scalar(scalar) => (scalar, 1, 1, false),
        Type::Vector(scalar, lanes) => (scalar, 1, lanes.min(4) as usize, false),
        Type::Matrix { scalar, rows, columns } => (scalar, rows.into(), columns.into(), !row_major),
        Type::Array { element, len } => {
            return (0..len.unwrap_or(0)).for_each(|_| push_rows(types, element, row_major, bits, all));
        }
        _ => {
            return types
                .members(ty)
                .iter()
                .for_each(|each| push_rows(types, each.ty, each.qualifiers.row_major, bits, all));
        }
    };
    let first = all.len();
    all.resize(first + if is_transposed { columns } else { rows }, [0; 4]);
    for (index, bits) in (0..rows * columns).zip(bits) {
        let (row, column) = (index / columns, index % columns);
        let [register, lane] = if is_transposed { [column, row] } else { [row, column] };
        all[first + register][lane] = match scalar {
            _ if scalar.is_float() => bits,
            _ if scalar.is_signed() => (bits as i32 as f32).to_bits(),
            _ => (bits as f32).to_bits(),
        };
    }
}

fn type_record(table: &mut Table, types: &Types, member: &Member) -> u32 {
    let shape = Shape::of(types, member);
    let code =
        shape.scalar.map_or(0, |scalar| if scalar == Scalar::Bool { 1 } else { 2 + u32::from(scalar.is_float()) });
    let members = types.members(types.innermost(member.ty));
    let name = |table: &mut Table, inner: &Member| table.text(if inner.is_base { "$super" } else { &inner.name });
    let records: Vec<u32> =
        members.iter().flat_map(|inner| [name(table, inner), type_record(table, types, inner)]).collect();
    let records = if members.is_empty() { 0 } else { table.words(&records) };
    let counts = types.flat_len(member.ty).unwrap_or(1) | (members.len() as u32) << 16;
    table.words(&[shape.class | code << 16, shape.rows | shape.columns << 16, counts, records])
}
