//! The parts ISG1, OSG1 and PSG1.

use hlslc_base::Stage;
use hlslc_container::{Part, SignatureRow, system_value_name};
use hlslc_interface::TessellationDomain;

use super::{Matched, same};
use crate::shader::{Element, Entry};
use crate::validate::Validator;

const ROW_SIZE: usize = 32;
/// The first validator for which the metadata says which lanes are used.
const KNOWS_USAGE: u32 = 5;

/// The parts number the types of components differently, and have no number for `snorm` or `unorm`.
pub(super) fn register_type(element: &Element) -> u32 {
    [0, 1, 5, 4, 2, 1, 8, 7, 6, 3, 9].get(element.component_type as usize).copied().unwrap_or(0)
}

impl Validator<'_> {
    /// Rows of one register have no set order.
    pub(super) fn match_signature(&self, part: Part, entry: &Entry, kind: usize) -> Matched {
        let ([count, first], mut expected) = (part.words(0)?, self.signature_rows(entry, kind));
        same(part, "the number of rows", count as usize, expected.len())?;
        let mut found = Vec::new();
        for offset in part.records(first, count, ROW_SIZE)? {
            let [stream, name, semantic_index, system_value, component_type, register, masks, minimum_precision] =
                part.words(offset)?;
            let ([mask, usage_mask, ..], semantic) = (masks.to_le_bytes(), part.text(name)?);
            let usage_mask = if self.written_for >= KNOWS_USAGE { usage_mask } else { 0 };
            found.push(SignatureRow {
                stream,
                semantic,
                semantic_index,
                system_value,
                component_type,
                register,
                mask,
                usage_mask,
                minimum_precision,
            });
        }
        if !found.is_sorted_by_key(|row| (row.stream, row.register)) {
            return Err(part.damage("its rows are not in the order of their registers"));
        }
        for rows in [&mut found, &mut expected] {
            rows.sort_by_key(|row| (row.stream, row.semantic, row.semantic_index));
        }
        found.iter().zip(&expected).try_for_each(|(found, expected)| same(part, "a row", found, expected))
    }

    fn signature_rows<'a>(&self, entry: &Entry<'a>, kind: usize) -> Vec<SignatureRow<'a>> {
        let domains = [TessellationDomain::Isoline, TessellationDomain::Triangle, TessellationDomain::Quad];
        let domain = domains.get(entry.state.domain.wrapping_sub(1) as usize).copied();
        let (is_input, mut rows) = (kind == 0 || kind == 2 && entry.stage == Stage::Domain, Vec::new());
        for element in &entry.signatures[kind] {
            let used = element.lanes(element.used_columns) as u8;
            rows.extend(element.indices.iter().zip(0..).map(|(&semantic_index, row)| SignatureRow {
                stream: element.stream,
                semantic: element.name,
                semantic_index,
                system_value: system_value_name(element.system_value, domain, row),
                component_type: register_type(element),
                register: element.location.map_or(u32::MAX, |location| location.0 + row),
                mask: element.lanes(element.column_mask()) as u8,
                usage_mask: match is_input {
                    _ if self.written_for < KNOWS_USAGE => 0,
                    true => used,
                    false => !used & 15,
                },
                minimum_precision: match element.component_type {
                    _ if !self.has_minimum_precision() => 0,
                    8 => 1,
                    2 => 4,
                    3 => 5,
                    _ => 0,
                },
            }));
        }
        rows
    }
}
