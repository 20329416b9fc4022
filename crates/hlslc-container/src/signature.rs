//! The signature parts: ISG1, OSG1 and PSG1, and for reading their older forms.

use hlslc_interface::{SystemValue, TessellationDomain};

use crate::{Part, PutBytes, ReadError};

const HEADER_SIZE: usize = 8;
const ROW_SIZE: usize = 32;

/// One register's share of a signature element, in Direct3D's numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SignatureRow<'a> {
    pub stream: u32,
    pub semantic: &'a str,
    pub semantic_index: u32,
    /// A `D3D_NAME`.
    pub system_value: u32,
    /// A `D3D_REGISTER_COMPONENT_TYPE`.
    pub component_type: u32,
    /// `u32::MAX` for a value that is not in a register.
    pub register: u32,
    pub mask: u8,
    /// The lanes that an input always reads, or that an output never writes.
    pub usage_mask: u8,
    /// A `D3D_MIN_PRECISION`.
    pub minimum_precision: u32,
}

/// Takes any of the forms, whose names say which fields they have.
pub fn read_signature(part: Part<'_>) -> Result<Vec<SignatureRow<'_>>, ReadError> {
    let (has_stream, has_precision) = (matches!(part.name[3], b'5' | b'1'), part.name[3] == b'1');
    let ([count, first], skipped) = (part.words(0)?, if has_stream { 4 } else { 0 });
    let row = |offset: usize| {
        let [name, semantic_index, system_value, component_type, register, masks] = part.words(offset + skipped)?;
        let [stream] = if has_stream { part.words(offset)? } else { [0] };
        let [minimum_precision] = if has_precision { part.words(offset + 28)? } else { [0] };
        let ([mask, usage_mask, ..], semantic) = (masks.to_le_bytes(), part.text(name)?);
        Ok(SignatureRow {
            stream,
            semantic,
            semantic_index,
            system_value,
            component_type,
            register,
            mask,
            usage_mask,
            minimum_precision,
        })
    };
    part.records(first, count, 24 + skipped + if has_precision { 4 } else { 0 })?.map(row).collect()
}

/// Stores the names in the order of `rows`, once each, and then sorts the rows by register.
pub fn write_signature(bytes: &mut Vec<u8>, rows: &mut [SignatureRow]) {
    let mut placed: Vec<(&str, usize)> = Vec::new();
    let mut end = HEADER_SIZE + ROW_SIZE * rows.len();
    for row in &*rows {
        if placed.iter().all(|&(other, _)| other != row.semantic) {
            placed.push((row.semantic, end));
            end += row.semantic.len() + 1;
        }
    }
    let name = |row: &SignatureRow| placed.iter().find(|each| each.0 == row.semantic).map_or(0, |each| each.1 as u32);
    let key = |row: &SignatureRow| (row.stream, row.register, name(row));
    order_ties_as_validator(rows, &key);
    rows.sort_by_key(key);
    bytes.put_u32s(&[rows.len() as u32, HEADER_SIZE as u32]);
    for row in &*rows {
        bytes.put_u32s(&[
            row.stream,
            name(row),
            row.semantic_index,
            row.system_value,
            row.component_type,
            row.register,
        ]);
        bytes.extend_from_slice(&[row.mask, row.usage_mask, 0, 0]);
        bytes.put_u32(row.minimum_precision);
    }
    placed.iter().for_each(|(name, _)| bytes.put_text(name));
}

/// The validator compares our bytes with rows that went through libstdc++'s `std::sort`, which is not stable: it partitions
/// runs of more than 16 around a median of three, and then sorts by insertion. This is the first of those steps.
fn order_ties_as_validator<T, K: Ord>(rows: &mut [T], key: &impl Fn(&T) -> K) {
    if rows.len() <= 16 {
        return;
    }
    let (first, middle, last) = (1, rows.len() / 2, rows.len() - 1);
    let [a, b, c] = [first, middle, last].map(|index| key(&rows[index]));
    let median = match (a < b, b < c, a < c) {
        (true, true, _) | (false, false, false) => middle,
        (true, false, true) | (false, true, false) => last,
        _ => first,
    };
    rows.swap(0, median);
    let (pivot, mut low, mut high) = (key(&rows[0]), first, last);
    loop {
        while key(&rows[low]) < pivot {
            low += 1;
        }
        while pivot < key(&rows[high]) {
            high -= 1;
        }
        if low >= high {
            break;
        }
        rows.swap(low, high);
        (low, high) = (low + 1, high - 1);
    }
    let (left, right) = rows.split_at_mut(low);
    order_ties_as_validator(left, key);
    order_ties_as_validator(right, key);
}

/// The `D3D_NAME` of a row of an element.
pub fn system_value_name(value: SystemValue, domain: Option<TessellationDomain>, row: u32) -> u32 {
    match (value, domain) {
        (SystemValue::Position, _) => 1,
        (SystemValue::ClipDistance, _) => 2,
        (SystemValue::CullDistance, _) => 3,
        (SystemValue::RenderTargetArrayIndex, _) => 4,
        (SystemValue::ViewportArrayIndex, _) => 5,
        (SystemValue::VertexId, _) => 6,
        (SystemValue::PrimitiveId, _) => 7,
        (SystemValue::InstanceId, _) => 8,
        (SystemValue::IsFrontFace, _) => 9,
        (SystemValue::SampleIndex, _) => 10,
        (SystemValue::TessFactor, Some(TessellationDomain::Quad)) => 11,
        (SystemValue::InsideTessFactor, Some(TessellationDomain::Quad)) => 12,
        (SystemValue::TessFactor, Some(TessellationDomain::Triangle)) => 13,
        (SystemValue::InsideTessFactor, Some(TessellationDomain::Triangle)) => 14,
        (SystemValue::TessFactor, Some(TessellationDomain::Isoline)) => 16 - row.min(1),
        (SystemValue::Barycentrics, _) => 23,
        (SystemValue::ShadingRate, _) => 24,
        (SystemValue::CullPrimitive, _) => 25,
        (SystemValue::Target, _) => 64,
        (SystemValue::Depth, _) => 65,
        (SystemValue::Coverage, _) => 66,
        (SystemValue::DepthGreaterEqual, _) => 67,
        (SystemValue::DepthLessEqual, _) => 68,
        (SystemValue::StencilRef, _) => 69,
        (SystemValue::InnerCoverage, _) => 70,
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_share_their_names() {
        let row = |semantic| SignatureRow { semantic, ..SignatureRow::default() };
        let mut bytes = Vec::new();
        write_signature(&mut bytes, &mut [row("UV"), row("N"), row("UV")]);
        assert_eq!([bytes[12], bytes[44], bytes[76]], [104, 104, 107]);
        assert_eq!(&bytes[104..], b"UV\0N\0");
    }
}
