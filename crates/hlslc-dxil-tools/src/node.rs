//! A node of metadata as a record, whose fields may be missing or of the wrong kind.

use hlslc_bitcode::read::{Metadata, Module, ValueId};
use hlslc_bitcode::{MetadataId, Type};

/// The error says what is wrong with the metadata.
pub(crate) type Decoded<T> = Result<T, String>;

#[derive(Clone, Copy)]
pub struct Node<'a> {
    module: &'a Module,
    /// What it describes, for messages.
    what: &'static str,
    items: &'a [Option<MetadataId>],
}

#[allow(clippy::len_without_is_empty)]
impl<'a> Node<'a> {
    /// `null` is an empty node.
    pub fn new(module: &'a Module, id: Option<MetadataId>, what: &'static str) -> Decoded<Self> {
        match id.map(|id| &module.metadata[id]) {
            None => Ok(Self { module, what, items: &[] }),
            Some(Metadata::Node { items, .. }) => Ok(Self { module, what, items }),
            Some(_) => Err(format!("{what} is not a node")),
        }
    }

    /// The one node of some named metadata.
    pub fn named(module: &'a Module, name: &'static str) -> Decoded<Self> {
        match *module.named(name) {
            [] => Self::new(module, None, name),
            [id] => Self::new(module, Some(id), name),
            _ => Err(format!("{name} has more than one node")),
        }
    }

    pub fn len(self) -> usize {
        self.items.len()
    }

    pub fn with_length(self, length: usize) -> Decoded<Self> {
        if self.len() == length {
            Ok(self)
        } else {
            Err(format!("{} has {} fields, not {length}", self.what, self.len()))
        }
    }

    fn item(self, index: usize) -> Option<&'a Metadata> {
        Some(&self.module.metadata[(*self.items.get(index)?)?])
    }

    fn wrong(self, index: usize, expected: &str) -> String {
        format!("field {index} of {} is not {expected}", self.what)
    }

    pub fn node(self, index: usize, what: &'static str) -> Decoded<Self> {
        Self::new(self.module, *self.items.get(index).ok_or_else(|| self.wrong(index, "there"))?, what)
    }

    pub fn nodes(self, what: &'static str) -> impl Iterator<Item = Decoded<Self>> {
        self.items.iter().map(move |&id| Self::new(self.module, id, what))
    }

    pub fn value(self, index: usize) -> Option<ValueId> {
        if let Metadata::Value(value) = *self.item(index)? { Some(value) } else { None }
    }

    /// Zero-extended.
    pub fn integer(self, index: usize) -> Decoded<u64> {
        let integer = self.value(index).and_then(|value| match self.module.types.get(self.module.type_of(value)) {
            Type::Integer { bits } => Some(self.module.integer(value)? as u64 & u64::MAX >> (64 - bits)),
            _ => None,
        });
        integer.ok_or_else(|| self.wrong(index, "an integer"))
    }

    pub fn word(self, index: usize) -> Decoded<u32> {
        self.integer(index).map(|integer| integer as u32)
    }

    pub fn words<const COUNT: usize>(self, first: usize) -> Decoded<[u32; COUNT]> {
        let mut words = [0; COUNT];
        for (offset, word) in words.iter_mut().enumerate() {
            *word = self.word(first + offset)?;
        }
        Ok(words)
    }

    pub fn float(self, index: usize) -> Decoded<f64> {
        self.value(index).and_then(|value| self.module.float(value)).ok_or_else(|| self.wrong(index, "a float"))
    }

    pub fn text(self, index: usize) -> Decoded<&'a str> {
        let text = if let Some(Metadata::Text(text)) = self.item(index) { str::from_utf8(text).ok() } else { None };
        text.ok_or_else(|| self.wrong(index, "text"))
    }

    /// The value of a tag in a list of pairs, which `read` takes from its position.
    pub fn tagged<T>(self, tag: u32, read: impl FnOnce(Self, usize) -> Decoded<T>) -> Decoded<Option<T>> {
        let found = self.tags().find(|each| !matches!(each, Ok((other, _)) if *other != tag)).transpose()?;
        found.map(|(_, at)| read(self, at)).transpose()
    }

    /// Each tag of a list of pairs, with the position of its value.
    pub fn tags(self) -> impl Iterator<Item = Decoded<(u32, usize)>> {
        (0..self.len()).step_by(2).map(move |index| match self.items.get(index + 1) {
            Some(_) => Ok((self.word(index)?, index + 1)),
            None => Err(format!("the last tag of {} has no value", self.what)),
        })
    }
}
