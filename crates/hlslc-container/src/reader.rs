//! Reading a container that anyone may have written, or damaged.

use std::fmt;

use crate::container::{CHECKSUM, HEADER_SIZE};
use crate::{Container, checksum};

/// Why a file cannot be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError(pub String);

impl fmt::Display for ReadError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for ReadError {}

/// A container whose parts all lie inside it.
pub struct Parts<'a> {
    bytes: &'a [u8],
    parts: Vec<Part<'a>>,
}

/// Bytes whose fields are found by their offsets.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub name: [u8; 4],
    pub bytes: &'a [u8],
}

impl<'a> Parts<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self, ReadError> {
        if !bytes.starts_with(b"DXBC") {
            return Err(ReadError("this is no shader container, as it does not begin with 'DXBC'".into()));
        }
        let cut_short = |size| ReadError(format!("the container is cut short: it has {} of {size} bytes", bytes.len()));
        let [_, size, count] =
            Part { name: *b"DXBC", bytes }.words(CHECKSUM.end).map_err(|_| cut_short(HEADER_SIZE))?;
        let whole = Part { name: *b"DXBC", bytes: bytes.get(..size as usize).ok_or_else(|| cut_short(size as usize))? };
        let part = |offset: usize| {
            let [start] = whole.words(offset)?;
            let [name, size] = whole.words(start as usize)?;
            Ok(Part { name: name.to_le_bytes(), bytes: whole.slice(start as usize + 8, size as usize)? })
        };
        let parts = whole.records(HEADER_SIZE as u32, count, 4)?.map(part).collect::<Result<_, _>>()?;
        Ok(Self { bytes: whole.bytes, parts })
    }

    /// The first part that has one of these names.
    pub fn find(&self, names: &[&[u8; 4]]) -> Option<Part<'a>> {
        self.parts.iter().copied().find(|part| names.contains(&&part.name))
    }

    /// Whether it has a module, if only reflection's.
    pub fn holds_dxil(&self) -> bool {
        self.parts
            .iter()
            .any(|part| matches!(&part.name, b"DXIL" | b"ILDB") || &part.name == b"STAT" && part.holds_module())
    }

    /// A container of the parts that `keeps` picks, and then of `added`, which replace any of their names. Private
    /// data stays last. It is signed if this one is.
    pub fn edited(&self, keeps: impl Fn(&[u8; 4]) -> bool, added: &[Part]) -> Vec<u8> {
        let kept = self.parts.iter().filter(|part| keeps(&part.name) && added.iter().all(|new| new.name != part.name));
        let mut parts: Vec<Part> = kept.chain(added).copied().collect();
        parts.sort_by_key(|part| &part.name == b"PRIV");
        let mut bytes = Container::of(&parts);
        if !self.is_signed() {
            bytes[CHECKSUM].fill(0);
        }
        bytes
    }

    pub fn all(&self) -> &[Part<'a>] {
        &self.parts
    }

    /// Whether the place of the signature holds only zeros.
    pub fn is_unsigned(&self) -> bool {
        self.bytes[CHECKSUM] == [0; 16]
    }

    /// The same container with its right signature.
    pub fn signed(&self) -> Vec<u8> {
        let mut bytes = self.bytes.to_vec();
        bytes[CHECKSUM].copy_from_slice(&checksum(&self.bytes[CHECKSUM.end..]));
        bytes
    }

    pub fn is_signed(&self) -> bool {
        self.bytes[CHECKSUM] == checksum(&self.bytes[CHECKSUM.end..])
    }
}

impl<'a> Part<'a> {
    /// Whether it has the header of DXIL's bitcode.
    pub fn holds_module(self) -> bool {
        self.bytes.get(8..12) == Some(b"DXIL")
    }

    pub fn slice(self, offset: usize, size: usize) -> Result<&'a [u8], ReadError> {
        let inside = self.bytes.get(offset..).and_then(|rest| rest.get(..size));
        inside.ok_or_else(|| self.damage(&format!("{size} bytes at offset {offset} are outside it")))
    }

    pub fn words<const COUNT: usize>(self, offset: usize) -> Result<[u32; COUNT], ReadError> {
        let words = self.slice(offset, 4 * COUNT)?.as_chunks().0;
        Ok(std::array::from_fn(|index| u32::from_le_bytes(words[index])))
    }

    /// The offset of each record of a table.
    pub fn records(self, first: u32, count: u32, size: usize) -> Result<impl Iterator<Item = usize>, ReadError> {
        self.slice(first as usize, size.saturating_mul(count as usize))?;
        Ok((0..count as usize).map(move |index| first as usize + size * index))
    }

    /// The text before the next zero.
    pub fn text(self, offset: u32) -> Result<&'a str, ReadError> {
        let text = self.bytes.get(offset as usize..).and_then(|rest| std::ffi::CStr::from_bytes_until_nul(rest).ok());
        let text = text.and_then(|text| text.to_str().ok());
        text.ok_or_else(|| self.damage(&format!("there is no name at offset {offset}")))
    }

    pub fn damage(self, how: &str) -> ReadError {
        ReadError(match &self.name {
            b"DXBC" => format!("the container is damaged: {how}"),
            name => format!("the part '{}' is damaged: {how}", name.escape_ascii()),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample() -> Vec<u8> {
        let mut container = Container::default();
        container.part(b"ONE_", |bytes| bytes.extend(b"\x07\0\0\0ab\0"));
        container.sign()
    }

    #[test]
    fn parts_are_read_back() {
        let bytes = sample();
        let parts = Parts::read(&bytes).unwrap();
        let part = parts.find(&[b"TWO_", b"ONE_"]).unwrap();
        assert!(parts.is_signed());
        assert_eq!((part.words(0), part.text(4)), (Ok([7]), Ok("ab")));
        assert_eq!(part.words::<1>(6).unwrap_err().0, "the part 'ONE_' is damaged: 4 bytes at offset 6 are outside it");
    }

    #[test]
    fn damage_is_reported() {
        let mut bytes = sample();
        assert!((0..bytes.len()).all(|size| Parts::read(&bytes[..size]).is_err()));
        bytes[28..32].fill(0xff);
        assert!(Parts::read(&bytes).err().unwrap().0.starts_with("the container is damaged"));
    }
}
