//! The bitstream: nested blocks of records, which abbreviations may shorten.

use std::rc::Rc;

use hlslc_base::HashMap;

use super::Read;
use crate::codes::block;

const END_BLOCK: u64 = 0;
const ENTER_BLOCK: u64 = 1;
const DEFINE_ABBREVIATION: u64 = 2;
const UNABBREVIATED: u64 = 3;
const FIRST_ABBREVIATION: u64 = 4;
const SET_BLOCK: u32 = 1;
const CHAR6: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
/// A literal takes no bits, so without a limit a small file could hold any number of fields.
const MOST_FIELDS_PER_BIT: usize = 4;

#[derive(Clone, Copy)]
enum Encoding {
    Literal(u64),
    Fixed(u32),
    Variable(u32),
    Char6,
    Array,
    Blob,
}

type Abbreviation = Rc<[Encoding]>;

struct Scope {
    block: u32,
    width: u32,
    end: usize,
    /// How many of the abbreviations for all blocks of this kind were known on entry.
    inherited: usize,
    abbreviations: Vec<Abbreviation>,
}

pub enum Entry {
    /// A block, which has been entered.
    Block(u32),
    /// A record's code.
    Record(u32),
    End,
}

pub struct Stream<'a> {
    bytes: &'a [u8],
    position: usize,
    fields_left: usize,
    scopes: Vec<Scope>,
    shared: HashMap<u32, Vec<Abbreviation>>,
    /// The kind of block that the information block is describing.
    described: Option<u32>,
}

impl<'a> Stream<'a> {
    pub fn new(bytes: &'a [u8]) -> Read<Self> {
        if !bytes.starts_with(b"BC\xc0\xde") {
            return Err("it does not begin with LLVM's mark".into());
        }
        let end = 8 * bytes.len();
        let scopes = vec![Scope { block: u32::MAX, width: 2, end, inherited: 0, abbreviations: Vec::new() }];
        let fields_left = end.saturating_mul(MOST_FIELDS_PER_BIT);
        Ok(Self { bytes, position: 32, fields_left, scopes, shared: HashMap::default(), described: None })
    }

    pub fn byte_offset(&self) -> usize {
        self.position / 8
    }

    /// A record's fields replace `fields`.
    pub fn next(&mut self, fields: &mut Vec<u64>) -> Read<Entry> {
        loop {
            let scope = self.scopes.last().ok_or("it goes on after its last block")?;
            let (current, width, end) = (scope.block, scope.width, scope.end);
            let code = match self.fixed(width)? {
                END_BLOCK => {
                    self.position = self.position.next_multiple_of(32);
                    if self.position != end {
                        return Err("a block does not have the length that it declares".into());
                    }
                    self.scopes.pop();
                    if current == block::INFO {
                        continue;
                    }
                    return Ok(Entry::End);
                }
                ENTER_BLOCK => match self.enter(end)? {
                    _ if current == block::INFO => return Err("the information block holds another block".into()),
                    block::INFO => continue,
                    entered => return Ok(Entry::Block(entered)),
                },
                DEFINE_ABBREVIATION => {
                    self.define(current)?;
                    continue;
                }
                id => self.record(id, fields)?,
            };
            if current != block::INFO {
                return Ok(Entry::Record(code));
            }
            if code == SET_BLOCK {
                self.described = fields.first().map(|&block| block as u32);
            }
        }
    }

    /// The next record of a block that needs none of the blocks inside it.
    pub fn next_record(&mut self, fields: &mut Vec<u64>) -> Read<Option<u32>> {
        loop {
            match self.next(fields)? {
                Entry::Block(_) => self.skip_block(),
                Entry::Record(code) => return Ok(Some(code)),
                Entry::End => return Ok(None),
            }
        }
    }

    pub fn skip_block(&mut self) {
        self.position = self.scopes.pop().map_or(self.position, |scope| scope.end);
    }

    /// Counts things that take memory but no room in the file.
    pub fn spend(&mut self, fields: usize) -> Read<()> {
        self.fields_left = self.fields_left.checked_sub(fields).ok_or("its contents are far larger than the file")?;
        Ok(())
    }

    fn enter(&mut self, outer_end: usize) -> Read<u32> {
        let (block, width) = (self.variable(8)? as u32, self.variable(4)?);
        self.position = self.position.next_multiple_of(32);
        let end = (32 * self.fixed(32)?).saturating_add(self.position as u64);
        if end > outer_end as u64 {
            return Err("a block is cut short".into());
        }
        if !(1..=32).contains(&width) {
            return Err(format!("a block's entries begin with {width} bits"));
        }
        let inherited = self.shared.get(&block).map_or(0, Vec::len);
        self.scopes.push(Scope { block, width: width as u32, end: end as usize, inherited, abbreviations: Vec::new() });
        Ok(block)
    }

    fn define(&mut self, current: u32) -> Read<()> {
        let mut encodings = Vec::new();
        for _ in 0..self.variable(5)? {
            encodings.push(match if self.fixed(1)? == 1 { None } else { Some(self.fixed(3)?) } {
                None => Encoding::Literal(self.variable(8)?),
                Some(kind @ (1 | 2)) => match (kind, self.variable(5)?) {
                    (_, 0) => Encoding::Literal(0),
                    (1, width @ 1..=32) => Encoding::Fixed(width as u32),
                    (2, width @ 2..=32) => Encoding::Variable(width as u32),
                    (_, width) => return Err(format!("an abbreviation has a field of {width} bits")),
                },
                Some(3) => Encoding::Array,
                Some(4) => Encoding::Char6,
                Some(5) => Encoding::Blob,
                Some(kind) => return Err(format!("an abbreviation has the unknown encoding {kind}")),
            });
        }
        if current == block::INFO {
            let described = self.described.ok_or("an abbreviation belongs to no block")?;
            self.shared.entry(described).or_default().push(encodings.into());
        } else if let Some(scope) = self.scopes.last_mut() {
            scope.abbreviations.push(encodings.into());
        }
        Ok(())
    }

    fn abbreviation(&self, index: usize) -> Option<Abbreviation> {
        let scope = self.scopes.last()?;
        match index.checked_sub(scope.inherited) {
            Some(own) => scope.abbreviations.get(own).cloned(),
            None => self.shared.get(&scope.block)?.get(index).cloned(),
        }
    }

    fn record(&mut self, id: u64, fields: &mut Vec<u64>) -> Read<u32> {
        fields.clear();
        if id == UNABBREVIATED {
            let code = self.variable(6)?;
            self.array(Encoding::Variable(6), fields)?;
            return Ok(code as u32);
        }
        let abbreviation = self.abbreviation((id - FIRST_ABBREVIATION) as usize);
        let abbreviation = abbreviation.ok_or("a record has an unknown abbreviation")?;
        let mut encodings = abbreviation.iter().copied();
        let code = self.scalar(encodings.next().ok_or("an abbreviation is empty")?)?;
        while let Some(encoding) = encodings.next() {
            match encoding {
                Encoding::Array => self.array(encodings.next().ok_or("an array has no encoding")?, fields)?,
                Encoding::Blob => {
                    let length = self.variable(6)?;
                    self.position = self.position.next_multiple_of(32);
                    for _ in 0..length {
                        fields.push(self.fixed(8)?);
                    }
                    self.position = self.position.next_multiple_of(32);
                }
                _ => fields.push(self.scalar(encoding)?),
            }
        }
        Ok(code as u32)
    }

    fn array(&mut self, element: Encoding, fields: &mut Vec<u64>) -> Read<()> {
        let length = self.variable(6)?;
        if length > (8 * self.bytes.len()).saturating_sub(self.position) as u64 {
            return Err("a record is cut short".into());
        }
        for _ in 0..length {
            fields.push(self.scalar(element)?);
        }
        Ok(())
    }

    fn scalar(&mut self, encoding: Encoding) -> Read<u64> {
        self.spend(1)?;
        match encoding {
            Encoding::Literal(value) => Ok(value),
            Encoding::Fixed(width) => self.fixed(width),
            Encoding::Variable(width) => self.variable(width),
            Encoding::Char6 => Ok(CHAR6[self.fixed(6)? as usize].into()),
            Encoding::Array | Encoding::Blob => Err("an abbreviation has a list where a number belongs".into()),
        }
    }

    /// At most 32 bits.
    fn fixed(&mut self, width: u32) -> Read<u64> {
        if self.position + width as usize > 8 * self.bytes.len() {
            return Err("it is cut short".into());
        }
        let rest = &self.bytes[self.position / 8..];
        let word = match rest.first_chunk() {
            Some(&word) => u64::from_le_bytes(word),
            None => rest.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)),
        };
        let value = word >> (self.position % 8) & ((1 << width) - 1);
        self.position += width as usize;
        Ok(value)
    }

    fn variable(&mut self, width: u32) -> Read<u64> {
        let (more, mut value) = (1 << (width - 1), 0);
        for shift in (0..64).step_by(width as usize - 1) {
            let chunk = self.fixed(width)?;
            value |= (chunk & (more - 1)) << shift;
            if chunk & more == 0 {
                return Ok(value);
            }
        }
        Err("a number has more than 64 bits".into())
    }
}

/// The fields of a record that are still to be read.
pub struct Fields<'a>(pub &'a [u64]);

impl Fields<'_> {
    #[allow(clippy::should_implement_trait)]
    pub fn next(&mut self) -> Read<u64> {
        self.optional().ok_or_else(|| "a record has too few fields".into())
    }

    pub fn optional(&mut self) -> Option<u64> {
        self.0.split_off_first().copied()
    }

    pub fn word(&mut self) -> Read<u32> {
        u32::try_from(self.next()?).map_err(|_| "a field does not fit in 32 bits".into())
    }

    /// The sign is in the lowest bit.
    pub fn signed(&mut self) -> Read<i64> {
        Ok(match self.next()? {
            1 => i64::MIN,
            field if field & 1 == 1 => -((field >> 1) as i64),
            field => (field >> 1) as i64,
        })
    }

    /// In bytes, or 0 for none.
    pub fn alignment(&mut self) -> Read<u32> {
        Ok((1 << (self.next()? & 31)) >> 1)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.0.iter().map(|&field| field as u8).collect()
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes()).into_owned()
    }

    /// The text up to the next zero.
    pub fn terminated_text(&mut self) -> Read<String> {
        let length = self.0.iter().position(|&field| field == 0).ok_or("a text has no end")?;
        let text = Fields(&self.0[..length]).text();
        self.0 = &self.0[length + 1..];
        Ok(text)
    }
}
