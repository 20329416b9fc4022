//! Metadata: strings, values and nodes of them, interned.

use hlslc_base::{IndexVec, Symbol, define_index};

use crate::interned::Interned;
use crate::{ConstantId, DebugNode, Value, ValueKind};

define_index! { pub struct MetadataId; }

define_index! {
    /// What an instruction's metadata is for, such as `dx.precise`.
    pub struct MetadataKind;
}

/// A piece of metadata, but for a node's operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Metadata {
    String(Symbol),
    Value(Value),
    Node {
        distinct: bool,
    },
    /// Its operands stand for the numbers of its record, whether or not they refer to metadata.
    Debug {
        kind: DebugNode,
        distinct: bool,
    },
}

pub struct MetadataTable {
    table: Interned<MetadataId, Metadata, Option<MetadataId>>,
    of_constant: IndexVec<ConstantId, Option<MetadataId>>,
    pub named: Vec<(Symbol, Vec<MetadataId>)>,
    pub kinds: IndexVec<MetadataKind, Symbol>,
}

impl Default for MetadataTable {
    fn default() -> Self {
        Self {
            table: Interned::with_capacity(112),
            of_constant: IndexVec::new(),
            named: Vec::new(),
            kinds: IndexVec::new(),
        }
    }
}

impl MetadataTable {
    pub fn string(&mut self, text: Symbol) -> MetadataId {
        self.table.intern(Metadata::String(text), &[])
    }

    #[inline]
    pub fn value(&mut self, value: Value) -> MetadataId {
        match value.kind() {
            ValueKind::Constant(id) => {
                *self.of_constant.slot(id).get_or_insert_with(|| self.table.push_distinct(Metadata::Value(value), &[]))
            }
            _ => self.table.intern(Metadata::Value(value), &[]),
        }
    }

    pub fn node(&mut self, operands: &[Option<MetadataId>]) -> MetadataId {
        self.table.intern(Metadata::Node { distinct: false }, operands)
    }

    /// A node equal to no other, whose first operand is itself, as loops and hints have.
    pub fn self_referring_node(&mut self, rest: &[Option<MetadataId>]) -> MetadataId {
        let operands = [&[Some(self.table.next_id())], rest].concat();
        self.table.push_distinct(Metadata::Node { distinct: true }, &operands)
    }

    pub(crate) fn debug_record(&mut self, kind: DebugNode, distinct: bool, record: &[u32]) -> MetadataId {
        let operands: Vec<_> =
            record.iter().map(|&field| Some(MetadataId::new(field.checked_sub(1)? as usize))).collect();
        let head = Metadata::Debug { kind, distinct };
        if distinct { self.table.push_distinct(head, &operands) } else { self.table.intern(head, &operands) }
    }

    pub fn kind(&mut self, name: Symbol) -> MetadataKind {
        let known = self.kinds.iter().find(|&(_, &each)| each == name).map(|(kind, _)| kind);
        known.unwrap_or_else(|| self.kinds.push(name))
    }

    pub fn get(&self, id: MetadataId) -> (Metadata, &[Option<MetadataId>]) {
        self.table.get(id)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Metadata, &[Option<MetadataId>])> {
        self.table.iter()
    }
}
