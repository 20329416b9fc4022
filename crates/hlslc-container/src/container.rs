//! The container: a signed header, a table of offsets, and parts named by four letters.

use crate::{Part, checksum};

pub(crate) const CHECKSUM: std::ops::Range<usize> = 4..20;
pub(crate) const HEADER_SIZE: usize = 32;
const VERSION: u32 = 1;

/// Collects parts, in order, and then signs them.
#[derive(Default)]
pub struct Container {
    parts: Vec<u8>,
    offsets: Vec<usize>,
}

impl Container {
    pub fn with_capacity(bytes: usize) -> Self {
        Self { parts: Vec::with_capacity(bytes), offsets: Vec::with_capacity(10) }
    }

    /// Adds the part that `write` appends to its argument, which holds a whole number of words before it.
    pub fn part(&mut self, name: &[u8; 4], write: impl FnOnce(&mut Vec<u8>)) {
        self.offsets.push(self.parts.len());
        self.parts.extend_from_slice(name);
        self.parts.put_u32(0);
        let start = self.parts.len();
        write(&mut self.parts);
        self.parts.pad_to_word();
        self.parts.set_u32(start - 4, (self.parts.len() - start) as u32);
    }

    /// Private data keeps its exact size if it comes last.
    pub fn of(parts: &[Part]) -> Vec<u8> {
        let mut container = Self::default();
        parts.iter().for_each(|part| container.part(&part.name, |bytes| bytes.extend(part.bytes)));
        if let (Some(Part { name, bytes }), Some(&start)) = (parts.last(), container.offsets.last())
            && name == b"PRIV"
        {
            container.parts.set_u32(start + 4, bytes.len() as u32);
            container.parts.truncate(start + 8 + bytes.len());
        }
        container.sign()
    }

    pub fn sign(self) -> Vec<u8> {
        let first_part = HEADER_SIZE + 4 * self.offsets.len();
        let size = first_part + self.parts.len();
        let mut bytes = Vec::with_capacity(size);
        bytes.extend_from_slice(b"DXBC");
        bytes.resize(CHECKSUM.end, 0);
        bytes.put_u32s(&[VERSION, size as u32, self.offsets.len() as u32]);
        self.offsets.iter().for_each(|offset| bytes.put_u32((first_part + offset) as u32));
        bytes.extend_from_slice(&self.parts);
        let checksum = checksum(&bytes[CHECKSUM.end..]);
        bytes[CHECKSUM].copy_from_slice(&checksum);
        bytes
    }
}

/// Little-endian fields, of which all parts are made.
pub trait PutBytes {
    fn put_u32(&mut self, value: u32);
    fn put_u32s(&mut self, values: &[u32]);
    fn set_u32(&mut self, offset: usize, value: u32);
    /// The text and a terminating zero.
    fn put_text(&mut self, text: &str);
    fn pad_to_word(&mut self);
}

impl PutBytes for Vec<u8> {
    #[inline]
    fn put_u32(&mut self, value: u32) {
        self.extend_from_slice(&value.to_le_bytes());
    }

    #[inline]
    fn put_u32s(&mut self, values: &[u32]) {
        self.extend(values.iter().flat_map(|value| value.to_le_bytes()));
    }

    fn set_u32(&mut self, offset: usize, value: u32) {
        self[offset..offset + 4].copy_from_slice(&value.to_le_bytes());
    }

    fn put_text(&mut self, text: &str) {
        self.extend_from_slice(text.as_bytes());
        self.push(0);
    }

    fn pad_to_word(&mut self) {
        self.resize(self.len().next_multiple_of(4), 0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_are_padded_and_listed() {
        let mut container = Container::default();
        container.part(b"ONE_", |bytes| bytes.push(7));
        container.part(b"TWO_", |_| {});
        let bytes = container.sign();
        assert_eq!(bytes[20..40], [1, 0, 0, 0, 60, 0, 0, 0, 2, 0, 0, 0, 40, 0, 0, 0, 52, 0, 0, 0]);
        assert_eq!(&bytes[40..], b"ONE_\x04\0\0\0\x07\0\0\0TWO_\0\0\0\0");
        assert_eq!(bytes[CHECKSUM], checksum(&bytes[20..]));
    }
}
