//! The bitstream: fields of any width, records, abbreviations and nested blocks.

const END_BLOCK: u32 = 0;
const ENTER_BLOCK: u32 = 1;
const DEFINE_ABBREVIATION: u32 = 2;
const UNABBREVIATED: u32 = 3;
/// A block's abbreviations are numbered from here, in order of definition.
pub(super) const FIRST_ABBREVIATION: u32 = 4;

/// How an abbreviation stores one field of its records. The first field is the record's code.
#[derive(Clone, Copy)]
pub(super) enum Field {
    Literal(u32),
    Fixed(u32),
    Variable(u32),
    /// Any number of the field that follows.
    Array,
}

pub(super) struct Stream<'a> {
    bytes: &'a mut Vec<u8>,
    pending: u64,
    pending_bits: u32,
    abbreviation_bits: u32,
}

/// What `exit` needs to finish a block.
#[must_use]
pub(super) struct OpenBlock {
    start: usize,
    outer_abbreviation_bits: u32,
}

impl<'a> Stream<'a> {
    pub(super) fn new(bytes: &'a mut Vec<u8>) -> Self {
        Self { bytes, pending: 0, pending_bits: 0, abbreviation_bits: 2 }
    }

    #[inline]
    pub(super) fn fixed(&mut self, value: u32, bits: u32) {
        debug_assert!(u64::from(value) >> bits == 0);
        self.pending |= u64::from(value) << self.pending_bits;
        self.pending_bits += bits;
        if self.pending_bits >= 32 {
            self.bytes.extend_from_slice(&(self.pending as u32).to_le_bytes());
            self.pending >>= 32;
            self.pending_bits -= 32;
        }
    }

    /// A number in chunks of `bits`, each of whose top bit says that another follows.
    pub(super) fn variable(&mut self, mut value: u64, bits: u32) {
        let more = 1 << (bits - 1);
        while value >= more {
            self.fixed((value & (more - 1) | more) as u32, bits);
            value >>= bits - 1;
        }
        self.fixed(value as u32, bits);
    }

    /// A record's field, in chunks of six bits. Up to three chunks take no branch, as their number is hard to predict.
    #[inline]
    pub(super) fn field(&mut self, value: u64) {
        if value >= 1 << 15 {
            return self.variable(value, 6);
        }
        let value = value as u32;
        let (second, third) = (u32::from(value >= 1 << 5), u32::from(value >= 1 << 10));
        let chunks = value & 31 | second << 5 | (value >> 5 & 31) << 6 | third << 11 | value >> 10 << 12;
        self.fixed(chunks, 6 + 6 * (second + third));
    }

    /// Starts a record, which `length` calls of `field` must complete.
    #[inline]
    pub(super) fn begin_record(&mut self, code: u32, length: usize) {
        self.abbreviation(UNABBREVIATED);
        self.field(code.into());
        self.field(length as u64);
    }

    #[inline]
    pub(super) fn record(&mut self, code: u32, fields: &[u64]) {
        self.record_of(code, &[], fields.iter().copied());
    }

    #[inline]
    pub(super) fn record_of(&mut self, code: u32, first: &[u64], rest: impl ExactSizeIterator<Item = u64>) {
        self.begin_record(code, first.len() + rest.len());
        first.iter().for_each(|&field| self.field(field));
        rest.for_each(|field| self.field(field));
    }

    /// Starts an abbreviated record.
    #[inline]
    pub(super) fn abbreviation(&mut self, id: u32) {
        self.fixed(id, self.abbreviation_bits);
    }

    /// An abbreviation's array of eight-bit fields.
    pub(super) fn text(&mut self, text: &str) {
        self.field(text.len() as u64);
        let (words, rest) = text.as_bytes().as_chunks();
        words.iter().for_each(|&word| self.fixed(u32::from_le_bytes(word), 32));
        rest.iter().for_each(|&byte| self.fixed(byte.into(), 8));
    }

    pub(super) fn enter(&mut self, block: u32, abbreviations: &[&[Field]]) -> OpenBlock {
        let bits = (FIRST_ABBREVIATION + abbreviations.len() as u32 - 1).ilog2() + 1;
        self.abbreviation(ENTER_BLOCK);
        self.variable(block.into(), 8);
        self.variable(bits.into(), 4);
        self.align();
        self.fixed(0, 32);
        let outer_abbreviation_bits = std::mem::replace(&mut self.abbreviation_bits, bits);
        let open = OpenBlock { start: self.bytes.len(), outer_abbreviation_bits };
        abbreviations.iter().for_each(|fields| self.define_abbreviation(fields));
        open
    }

    pub(super) fn exit(&mut self, block: OpenBlock) {
        self.abbreviation(END_BLOCK);
        self.align();
        let words = (self.bytes.len() - block.start) as u32 / 4;
        self.bytes[block.start - 4..block.start].copy_from_slice(&words.to_le_bytes());
        self.abbreviation_bits = block.outer_abbreviation_bits;
    }

    fn define_abbreviation(&mut self, fields: &[Field]) {
        self.abbreviation(DEFINE_ABBREVIATION);
        self.variable(fields.len() as u64, 5);
        for &field in fields {
            // A flag for literals, and for the others three bits of encoding.
            match field {
                Field::Literal(value) => {
                    self.fixed(1, 1);
                    self.variable(value.into(), 8);
                }
                Field::Fixed(bits) => {
                    self.fixed(1 << 1, 4);
                    self.variable(bits.into(), 5);
                }
                Field::Variable(bits) => {
                    self.fixed(2 << 1, 4);
                    self.variable(bits.into(), 5);
                }
                Field::Array => self.fixed(3 << 1, 4),
            }
        }
    }

    fn align(&mut self) {
        self.fixed(0, (32 - self.pending_bits) % 32);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(write: impl FnOnce(&mut Stream)) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut stream = Stream::new(&mut bytes);
        write(&mut stream);
        stream.align();
        bytes
    }

    #[test]
    fn the_fast_field_encoding_equals_the_general_one() {
        for value in (0..40_000).chain([u32::MAX.into(), u64::MAX]) {
            assert_eq!(written(|stream| stream.field(value)), written(|stream| stream.variable(value, 6)));
        }
    }

    #[test]
    fn a_block_records_its_length() {
        let bytes = written(|stream| {
            let block = stream.enter(8, &[]);
            stream.record(1, &[1]);
            stream.exit(block);
        });
        assert_eq!(bytes, [0x21, 0x08, 0, 0, 1, 0, 0, 0, 0x07, 0x41, 0, 0]);
    }
}
