//! The signature parts ISG1, OSG1 and PSG1.

use crate::PutBytes;

const HEADER_SIZE: usize = 8;
const ROW_SIZE: usize = 32;

/// One register's share of a signature element, in Direct3D's numbers.
#[derive(Clone, Copy, Debug, Default)]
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

/// Rows of one name share its text, and names are stored in the order of `names`, which may repeat them.
pub fn write_signature<'a>(bytes: &mut Vec<u8>, rows: &[SignatureRow], names: impl Iterator<Item = &'a str>) {
    let mut placed: Vec<(&str, usize)> = Vec::new();
    let mut end = HEADER_SIZE + ROW_SIZE * rows.len();
    for name in names {
        if placed.iter().all(|&(other, _)| other != name) {
            placed.push((name, end));
            end += name.len() + 1;
        }
    }
    bytes.put_u32s(&[rows.len() as u32, HEADER_SIZE as u32]);
    for row in rows {
        let name = placed.iter().find(|&&(name, _)| name == row.semantic).map_or(0, |&(_, offset)| offset as u32);
        bytes.put_u32s(&[row.stream, name, row.semantic_index, row.system_value, row.component_type, row.register]);
        bytes.extend_from_slice(&[row.mask, row.usage_mask, 0, 0]);
        bytes.put_u32(row.minimum_precision);
    }
    placed.iter().for_each(|(name, _)| bytes.put_text(name));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_share_their_names() {
        let row = |semantic| SignatureRow { semantic, ..SignatureRow::default() };
        let mut bytes = Vec::new();
        write_signature(&mut bytes, &[row("UV"), row("N"), row("UV")], ["UV", "N", "UV"].into_iter());
        assert_eq!([bytes[12], bytes[44], bytes[76]], [104, 107, 104]);
        assert_eq!(&bytes[104..], b"UV\0N\0");
    }
}
