//! The `target datalayout`, which gives each type its size and alignment.

use crate::{Error, Result, fail};

/// In bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    pub size: u64,
    pub alignment: u64,
}

/// A width in bits and an alignment in bytes.
type Rule = (u32, u64);

#[derive(Clone, Debug)]
pub struct DataLayout {
    integers: Vec<Rule>,
    floats: Vec<Rule>,
    vectors: Vec<Rule>,
    /// By address space.
    pointers: Vec<(u32, Extent)>,
    /// A vector is aligned as its element is.
    has_element_aligned_vectors: bool,
}

impl Default for DataLayout {
    fn default() -> Self {
        Self {
            integers: vec![(1, 1), (8, 1), (16, 2), (32, 4), (64, 4)],
            floats: vec![(16, 2), (32, 4), (64, 8)],
            vectors: Vec::new(),
            pointers: vec![(0, Extent { size: 8, alignment: 8 })],
            has_element_aligned_vectors: false,
        }
    }
}

impl DataLayout {
    pub fn parse(text: &str) -> Result<Self> {
        let mut layout = Self::default();
        for item in text.split('-') {
            if item == "E" {
                fail!("the module is big-endian, and shaders are not");
            }
            layout.add(item).ok_or_else(|| Error::new(format!("'{item}' is not valid in a data layout")))?;
        }
        Ok(layout)
    }

    fn add(&mut self, item: &str) -> Option<()> {
        let mut numbers = item.get(1..).unwrap_or("").split(':').map(|number| number.parse::<u32>().ok());
        let bytes = |bits: u32| (bits >= 8 && bits.is_power_of_two()).then_some(u64::from(bits / 8));
        let rules = match item.as_bytes() {
            b"ve" => {
                self.has_element_aligned_vectors = true;
                return Some(());
            }
            [b'p', ..] => {
                let space = numbers.next()?.unwrap_or(0);
                let size = u64::from(numbers.next()??.div_ceil(8).max(1));
                self.pointers.push((space, Extent { size, alignment: bytes(numbers.next()??)? }));
                return Some(());
            }
            [b'i', ..] => &mut self.integers,
            [b'f', ..] => &mut self.floats,
            [b'v', ..] => &mut self.vectors,
            _ => return Some(()),
        };
        let (width, alignment) = (numbers.next()??, bytes(numbers.next()??)?);
        rules.retain(|rule| rule.0 != width);
        rules.push((width, alignment));
        rules.sort_unstable();
        Some(())
    }

    pub fn integer(&self, bits: u32) -> Extent {
        let rule = self.integers.iter().find(|rule| rule.0 >= bits).or(self.integers.last());
        padded(bits.into(), rule.map_or(1, |rule| rule.1))
    }

    pub fn float(&self, bits: u32) -> Extent {
        exactly(&self.floats, bits.into())
    }

    /// Of a vector that has `bits` in all.
    pub fn vector(&self, bits: u64, element: Extent) -> Extent {
        if self.has_element_aligned_vectors { padded(bits, element.alignment) } else { exactly(&self.vectors, bits) }
    }

    pub fn pointer(&self, address_space: u32) -> Extent {
        let find = |space| self.pointers.iter().rfind(|rule| rule.0 == space).map(|rule| rule.1);
        find(address_space).or(find(0)).unwrap_or(Extent { size: 8, alignment: 8 })
    }
}

fn exactly(rules: &[Rule], bits: u64) -> Extent {
    let rule = rules.iter().find(|rule| u64::from(rule.0) == bits);
    padded(bits, rule.map_or(bits.div_ceil(8).next_power_of_two(), |rule| rule.1))
}

fn padded(bits: u64, alignment: u64) -> Extent {
    Extent { size: bits.div_ceil(8).next_multiple_of(alignment), alignment }
}
