//! The format has no immediates, so literals are packed into the constant registers that no uniform has.

use std::collections::BTreeSet;

use super::Definition;
use super::model::Model;
use super::tokens::{IDENTITY, Name, Source, define, file, lanes};

/// How many of the latest registers are searched for room. It is all that model 2's pixel shaders have.
const SEARCHED_ROWS: usize = 32;

type Row = [Option<u32>; 4];

/// A value for each position of a swizzle, and the positions that matter.
pub(super) type Literal = ([u32; 4], u8);

pub(super) struct Literals {
    model: Model,
    taken: BTreeSet<u32>,
    rows: Vec<(u32, Row)>,
    /// How many of the first rows the application fills.
    promised: usize,
}

impl Literals {
    pub(super) fn new(model: Model, taken: &BTreeSet<Name>, definitions: &[Definition]) -> Self {
        let mut taken: BTreeSet<u32> =
            taken.iter().filter(|each| each.0 == file::CONSTANT).map(|each| each.1).collect();
        let free = definitions.iter().filter(|each| each.0 < model.constants && taken.insert(each.0));
        let rows: Vec<_> = free.map(|(index, values)| (*index, values.map(|value| Some(value.to_bits())))).collect();
        Self { model, taken, promised: rows.len(), rows }
    }

    /// Puts all of an instruction's literals in one register if they fit, since it can read only one.
    pub(super) fn gather(&mut self, literals: &[Literal]) -> Option<u32> {
        let filled = |mut row: Row| literals.iter().all(|&each| self.add(&mut row, each).is_some()).then_some(row);
        let growth = |old: &Row, new: &Row| old.iter().zip(new).filter(|(old, new)| old != new).count();
        let candidates = self.rows.iter().enumerate().skip(self.rows.len().saturating_sub(SEARCHED_ROWS));
        let best = candidates
            .filter_map(|(position, (_, old))| filled(*old).map(|new| (growth(old, &new), position, new)))
            .min();
        if let Some((_, position, row)) = best {
            self.rows[position].1 = row;
            return Some(self.rows[position].0);
        }
        let row = filled([None; 4])?;
        let after = self.rows[self.promised..].last().map_or(0, |row| row.0);
        let index = (after..).find(|index| !self.taken.contains(index))?;
        self.taken.insert(index);
        self.rows.push((index, row));
        Some(index)
    }

    /// `gathered` is what [`Self::gather`] gave for its instruction.
    pub(super) fn source(&mut self, literal: Literal, gathered: Option<u32>) -> Source {
        let index = gathered.or_else(|| self.gather(&[literal])).expect("one literal fits an empty register");
        let mut row = self.rows.iter().rfind(|row| row.0 == index).map_or([None; 4], |row| row.1);
        let swizzle = self.add(&mut row, literal).expect("the literal has been put there");
        Source { swizzle, ..Source::new((file::CONSTANT, index), literal.1) }
    }

    /// Gives the swizzle that reads it from `row`.
    fn add(&self, row: &mut Row, (values, positions): Literal) -> Option<[u8; 4]> {
        if positions == 15 && *row == values.map(Some) {
            return Some(IDENTITY);
        }
        let first = values[positions.trailing_zeros() as usize];
        let is_one_value = lanes(positions).all(|position| values[position] == first);
        let stays_in_place = !is_one_value && (self.model.is_basic_pixel() || positions == 15 && *row == [None; 4]);
        let mut swizzle = IDENTITY;
        for position in lanes(positions) {
            let value = Some(values[position]);
            let lane = if stays_in_place {
                Some(position).filter(|&lane| row[lane].is_none() || row[lane] == value)
            } else {
                // Lone values fill a register from its end, which leaves the start for vectors.
                row.iter().position(|&each| each == value).or_else(|| row.iter().rposition(Option::is_none))
            }?;
            row[lane] = value;
            if is_one_value {
                return Some([lane as u8; 4]);
            }
            swizzle[position] = lane as u8;
        }
        Some(swizzle)
    }

    /// A register with exactly these values.
    pub(super) fn whole(&mut self, values: [f32; 4]) -> Source {
        let row = values.map(|value| Some(value.to_bits()));
        let index = self.rows.iter().find(|known| known.1 == row).map(|known| known.0).unwrap_or_else(|| {
            let index = (0..).find(|index| !self.taken.contains(index)).unwrap_or_default();
            self.taken.insert(index);
            self.rows.push((index, row));
            index
        });
        Source::new((file::CONSTANT, index), 15)
    }

    /// One more than the last register that a literal has.
    pub(super) fn row_count(&self) -> u32 {
        self.rows.iter().map(|row| row.0 + 1).max().unwrap_or(0)
    }

    pub(super) fn definitions(&self) -> Vec<u32> {
        let mut words = Vec::new();
        for &(index, row) in &self.rows[self.promised..] {
            define(self.model, &mut words, (file::CONSTANT, index), row.map(Option::unwrap_or_default));
        }
        words
    }
}
