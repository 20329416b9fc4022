//! Adding debug information to a module that is otherwise complete.

use crate::read::debug::KINDS;
use crate::{Body, FunctionId, Instruction, MetadataId, MetadataTable, Operation, TypeId, Value};

/// The kinds of node, numbered as in bitcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DebugNode {
    Location = 7,
    Subrange = 13,
    BasicType = 15,
    File = 16,
    DerivedType = 17,
    CompositeType = 18,
    SubroutineType = 19,
    CompileUnit = 20,
    Subprogram = 21,
    LexicalBlock = 22,
    LexicalBlockFile = 23,
    TemplateTypeParameter = 25,
    TemplateValueParameter = 26,
    LocalVariable = 28,
    Expression = 29,
}

/// A field of a node, as its record holds it.
#[derive(Clone, Copy, Debug)]
pub struct DebugValue(u32);

impl From<u32> for DebugValue {
    fn from(number: u32) -> Self {
        Self(number)
    }
}

impl From<MetadataId> for DebugValue {
    fn from(id: MetadataId) -> Self {
        Self(id.index() as u32 + 1)
    }
}

impl From<Option<MetadataId>> for DebugValue {
    fn from(id: Option<MetadataId>) -> Self {
        id.map_or(Self(0), Self::from)
    }
}

impl MetadataTable {
    /// The fields have the names that assembly gives them, and any that is left out is zero.
    pub fn debug_node(&mut self, kind: DebugNode, is_distinct: bool, fields: &[(&str, DebugValue)]) -> MetadataId {
        let layout = KINDS.iter().find(|each| each.code == kind as u32).map_or(&[][..], |each| each.fields);
        debug_assert!(fields.iter().all(|(name, _)| layout.iter().any(|field| field.name == *name)));
        let value_of = |name| fields.iter().find(|field| field.0 == name).map_or(0, |field| field.1.0);
        let mut record: Vec<u32> = layout.iter().map(|field| value_of(field.name)).collect();
        if kind == DebugNode::Location {
            // Its scope cannot be absent, and so is counted from zero.
            record[2] -= 1;
        }
        self.debug_record(kind, is_distinct, &record)
    }

    /// An expression for the `size` bits of a variable from `offset` on, or for all of it.
    pub fn piece(&mut self, bits: Option<(u32, u32)>) -> MetadataId {
        const BIT_PIECE: u32 = 0x9d;
        match bits {
            Some((offset, size)) => self.debug_record(DebugNode::Expression, false, &[BIT_PIECE, offset, size]),
            None => self.debug_record(DebugNode::Expression, false, &[]),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    pub line: u32,
    pub column: u32,
    pub scope: MetadataId,
    pub inlined_at: Option<MetadataId>,
}

/// What stands before an instruction.
#[derive(Clone, Copy, Debug)]
pub enum Annotation {
    /// The place of this instruction, and of those that follow.
    Place(Location),
    /// A call that gives a piece of a variable its value. `value` is a local, or else the metadata of a constant.
    Value { value: Value, variable: MetadataId, piece: MetadataId, declared_at: Location },
}

impl Body {
    /// `annotations` are in the order of their instructions. `callee` is `llvm.dbg.value`, and `zero` an `i64`.
    pub fn annotate(&mut self, annotations: &[(u32, Annotation)], callee: FunctionId, zero: Value) {
        let (mut rest, mut place) = (annotations, None);
        let (mut attachments, mut local_items) =
            (self.attachments.iter_mut().peekable(), hlslc_base::HashMap::default());
        for (instruction, index) in std::mem::take(&mut self.instructions).into_iter().zip(0..) {
            // Nothing may come before a block's phis.
            let is_phi = instruction.operation == Operation::Phi;
            while let Some((&(_, annotation), later)) = rest.split_first().filter(|each| each.0.0 <= index && !is_phi) {
                rest = later;
                match annotation {
                    Annotation::Place(location) => place = Some(location),
                    Annotation::Value { mut value, variable, piece, declared_at } => {
                        if let crate::ValueKind::Local(local) = value.kind() {
                            value = *local_items.entry(local).or_insert_with(|| {
                                self.described_locals.push(local);
                                Value::described_local(self.described_locals.len() - 1)
                            });
                        }
                        let operands = self.operands.add(&[callee.into(), value, zero, variable.into(), piece.into()]);
                        self.instructions.push(Instruction {
                            operation: Operation::Call(None),
                            ty: TypeId::VOID,
                            operands,
                        });
                        self.locations.push(Some(declared_at));
                    }
                }
            }
            while let Some(attachment) = attachments.next_if(|attachment| attachment.instruction == index) {
                attachment.instruction = self.instructions.len() as u32;
            }
            self.instructions.push(instruction);
            self.locations.push(place.filter(|_| !is_phi));
        }
    }
}
