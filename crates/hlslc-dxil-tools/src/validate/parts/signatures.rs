//! The parts ISG1, OSG1 and PSG1.

use hlslc_container::{Part, read_signature};

use super::{Matched, same};
use crate::shader::Entry;
use crate::validate::Validator;

/// The first validator for which the metadata says which lanes are used.
const KNOWS_USAGE: u32 = 5;

impl Validator<'_> {
    /// Rows of one register have no set order.
    pub(super) fn match_signature(&self, part: Part, entry: &Entry, kind: usize) -> Matched {
        let ([count], mut expected) = (part.words(0)?, entry.rows(kind, self.has_minimum_precision()));
        same(part, "the number of rows", count as usize, expected.len())?;
        let mut found = read_signature(part)?;
        if !found.is_sorted_by_key(|row| (row.stream, row.register)) {
            return Err(part.damage("its rows are not in the order of their registers"));
        }
        for rows in [&mut found, &mut expected] {
            rows.sort_by_key(|row| (row.stream, row.semantic, row.semantic_index));
            rows.iter_mut().filter(|_| self.written_for < KNOWS_USAGE).for_each(|row| row.usage_mask = 0);
        }
        found.iter().zip(&expected).try_for_each(|(found, expected)| same(part, "a row", found, expected))
    }
}
