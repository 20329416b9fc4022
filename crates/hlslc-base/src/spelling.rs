//! Guessing what a misspelt name was meant to be.

/// The candidate that is closest to `typed`, if it is close enough to be a likely slip. Letter case costs nothing,
/// and of equals the first in the alphabet wins, so the order of `candidates` does not matter.
pub fn nearest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let most = if typed.len() > 64 { 0 } else { typed.len() / 3 };
    let close = candidates.into_iter().filter(|&name| name != typed && name.len().abs_diff(typed.len()) <= most);
    let (distance, name) = close.map(|name| (edit_distance(typed.as_bytes(), name.as_bytes()), name)).min()?;
    (distance <= most).then_some(name)
}

/// Insertions, deletions, replacements and swaps of neighbours count one each.
fn edit_distance(from: &[u8], to: &[u8]) -> usize {
    let same = |a: usize, b: usize| from[a].eq_ignore_ascii_case(&to[b]);
    let mut rows = [(); 3].map(|()| Vec::from_iter(0..=to.len()));
    for a in 0..from.len() {
        rows.rotate_left(1);
        let [before, above, row] = &mut rows;
        row[0] = a + 1;
        for b in 0..to.len() {
            row[b + 1] = (above[b] + usize::from(!same(a, b))).min(above[b + 1].min(row[b]) + 1);
            if a > 0 && b > 0 && same(a, b - 1) && same(a - 1, b) {
                row[b + 1] = row[b + 1].min(before[b - 1] + 1);
            }
        }
    }
    rows[2][to.len()]
}

#[cfg(test)]
mod tests {
    use super::nearest;

    #[test]
    fn only_likely_slips_are_corrected() {
        let names = ["normalize", "length", "lerp", "uv"];
        assert_eq!(nearest("normalise", names), Some("normalize"));
        assert_eq!(nearest("lrep", names), Some("lerp"));
        assert_eq!(nearest("UV", names), Some("uv"));
        assert_eq!((nearest("u", names), nearest("height", names)), (None, None));
    }
}
