//! Interned strings.

use std::hash::Hasher;

use hashbrown::HashTable;

use crate::{FxHasher, IndexVec, define_index};

define_index! {
    /// A string in an [`Interner`]. Symbols are dense, so a table by name can be a vector.
    pub struct Symbol;
}

/// Gives equal strings the same [`Symbol`], numbered in order of first appearance.
#[derive(Clone, Default)]
pub struct Interner {
    text: String,
    ranges: IndexVec<Symbol, (u32, u32)>,
    /// The hash is kept so that growing the table does not read the strings again.
    table: HashTable<(u32, Symbol)>,
}

impl Interner {
    pub fn with_capacity(symbols: usize) -> Self {
        Self {
            text: String::with_capacity(symbols * 12),
            ranges: IndexVec::with_capacity(symbols),
            table: HashTable::with_capacity(symbols),
        }
    }

    #[inline]
    pub fn intern(&mut self, text: &str) -> Symbol {
        let hash = hash(text);
        self.find(hash, text).unwrap_or_else(|| self.insert(hash, text))
    }

    #[expect(clippy::len_without_is_empty, reason = "it sizes tables by symbol")]
    pub fn len(&self) -> usize {
        self.ranges.len()
    }

    /// The symbol of `text`, if it was ever interned.
    pub fn get(&self, text: &str) -> Option<Symbol> {
        self.find(hash(text), text)
    }

    #[inline]
    pub fn text(&self, symbol: Symbol) -> &str {
        let (start, end) = self.ranges[symbol];
        &self.text[start as usize..end as usize]
    }

    #[inline]
    fn find(&self, hash: u32, text: &str) -> Option<Symbol> {
        let matches = |&(other, symbol): &(u32, Symbol)| {
            let (start, end) = self.ranges[symbol];
            other == hash && are_equal(&self.text.as_bytes()[start as usize..end as usize], text.as_bytes())
        };
        self.table.find(widen(hash), matches).map(|&(_, symbol)| symbol)
    }

    fn insert(&mut self, hash: u32, text: &str) -> Symbol {
        let start = self.text.len() as u32;
        self.text.push_str(text);
        let symbol = self.ranges.push((start, self.text.len() as u32));
        self.table.insert_unique(widen(hash), (hash, symbol), |&(hash, _)| widen(hash));
        symbol
    }
}

/// Most names are so short that a call to `memcmp` costs more than comparing their two ends.
#[inline]
fn are_equal(a: &[u8], b: &[u8]) -> bool {
    fn ends_agree<const N: usize>(a: &[u8], b: &[u8]) -> bool {
        (a.first_chunk::<N>() == b.first_chunk()) & (a.last_chunk::<N>() == b.last_chunk())
    }
    match a.len() {
        len if len != b.len() => false,
        1 => a[0] == b[0],
        2..4 => ends_agree::<2>(a, b),
        4..8 => ends_agree::<4>(a, b),
        8..=16 => ends_agree::<8>(a, b),
        _ => a == b,
    }
}

#[inline]
fn hash(text: &str) -> u32 {
    let mut hasher = FxHasher::default();
    hasher.write(text.as_bytes());
    hasher.finish() as u32
}

/// The table takes its bucket from the low bits and its tag from the high ones.
#[inline]
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_difference_anywhere_is_seen() {
        for len in 0..20 {
            let same = vec![b'a'; len];
            assert!(are_equal(&same, &same.clone()) && !are_equal(&same, &vec![b'a'; len + 1]));
            for at in 0..len {
                let mut other = same.clone();
                other[at] = b'b';
                assert!(!are_equal(&same, &other), "byte {at} of {len}");
            }
        }
    }

    #[test]
    fn equal_strings_share_a_symbol() {
        let mut names = Interner::default();
        let symbols: Vec<_> = (0..1000).map(|n| names.intern(&format!("name{n}"))).collect();
        assert_eq!(names.intern("name421"), symbols[421]);
        assert_eq!(names.text(symbols[999]), "name999");
        assert_eq!(names.get("name1000"), None);
    }
}
