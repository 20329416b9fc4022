//! Sets of register, binding or location numbers, with first-fit search.

/// Sorted ranges, each with its first and last number, that neither overlap nor touch.
#[derive(Clone, Debug, Default)]
pub struct RangeSet {
    ranges: Vec<(u32, u32)>,
}

impl RangeSet {
    pub fn overlaps(&self, first: u32, last: u32) -> bool {
        self.ranges.get(self.ranges.partition_point(|range| range.1 < first)).is_some_and(|range| range.0 <= last)
    }

    pub fn insert(&mut self, first: u32, last: u32) {
        let start = self.ranges.partition_point(|range| range.1.saturating_add(1) < first);
        let end = self.ranges.partition_point(|range| range.0 <= last.saturating_add(1));
        let merged = self.ranges[start..end].iter().fold((first, last), |a, b| (a.0.min(b.0), a.1.max(b.1)));
        self.ranges.splice(start..end, [merged]);
    }

    /// Takes the lowest `count` free numbers in a row from `lowest` on, and returns the first.
    pub fn take(&mut self, lowest: u32, count: u32) -> Option<u32> {
        let mut first = lowest;
        let extra = count.saturating_sub(1);
        for range in &self.ranges[self.ranges.partition_point(|range| range.1 < lowest)..] {
            if first.checked_add(extra)? < range.0 {
                break;
            }
            first = range.1.checked_add(1)?;
        }
        self.insert(first, first.checked_add(extra)?);
        Some(first)
    }

    /// Takes all numbers above those in the set, and returns the first.
    pub fn take_rest(&mut self) -> Option<u32> {
        let first = self.ranges.last().map_or(Some(0), |range| range.1.checked_add(1))?;
        self.insert(first, u32::MAX);
        Some(first)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_gap_that_fits_is_taken() {
        let mut set = RangeSet::default();
        set.insert(1, 2);
        set.insert(5, 5);
        assert_eq!([set.take(0, 3), set.take(0, 2), set.take(0, 1), set.take(2, 1)], [6, 3, 0, 9].map(Some));
        assert!(set.overlaps(9, 20) && !set.overlaps(10, 20));
        assert_eq!((set.take_rest(), set.take(0, 1)), (Some(10), None));
    }
}
