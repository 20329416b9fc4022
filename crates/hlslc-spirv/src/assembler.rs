//! A module's words, gathered section by section.

use hlslc_base::HashMap;
use smallvec::SmallVec;
use spirv::{Decoration, Op, StorageClass};

pub(crate) type Id = u32;
pub(crate) type Words = SmallVec<[u32; 8]>;

/// A slice of operands, from ids, numbers and SPIR-V's enums.
macro_rules! words {
    ($($word:expr),* $(,)?) => { &[$($word as u32),*] };
}

const MAX_WORDS: usize = u16::MAX as usize;
/// The most that every implementation takes.
const MAX_ID: Id = 0x3f_fffe;

#[derive(Default)]
pub(crate) struct Section {
    pub(crate) words: Vec<u32>,
    /// Set once an instruction was too long for its word count.
    pub(crate) overflowed: bool,
}

impl Section {
    #[inline]
    pub(crate) fn push(&mut self, op: Op, operands: &[u32]) {
        self.push_parts(op, &[], operands);
    }

    #[inline]
    pub(crate) fn push_parts(&mut self, op: Op, first: &[u32], rest: &[u32]) {
        self.push_any(op as u32, first, rest);
    }

    #[inline]
    pub(crate) fn push_any(&mut self, opcode: u32, first: &[u32], rest: &[u32]) {
        let len = 1 + first.len() + rest.len();
        self.overflowed |= len > MAX_WORDS;
        self.words.reserve(len);
        self.words.push((len as u32) << 16 | opcode & 0xffff);
        self.words.extend_from_slice(first);
        self.words.extend_from_slice(rest);
    }

    pub(crate) fn push_text(&mut self, op: Op, before: &[u32], text: &str, after: &[u32]) {
        let start = self.words.len();
        self.push(op, before);
        let (whole, rest) = text.as_bytes().as_chunks();
        self.words.extend(whole.iter().map(|&bytes| u32::from_le_bytes(bytes)));
        self.words.push(rest.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte)));
        self.words.extend_from_slice(after);
        let len = self.words.len() - start;
        self.overflowed |= len > MAX_WORDS;
        self.words[start] = (len as u32) << 16 | op as u32;
    }

    /// Moves the instructions of `other` here.
    pub(crate) fn append(&mut self, other: &mut Section) {
        self.words.append(&mut other.words);
        self.overflowed |= other.overflowed;
    }
}

#[derive(Default)]
pub(crate) struct Assembler {
    last_id: Id,
    imports: Section,
    imported: Vec<(String, Id)>,
    pub(crate) entry_points: Section,
    pub(crate) modes: Section,
    pub(crate) sources: Section,
    pub(crate) names: Section,
    pub(crate) decorations: Section,
    /// Types, constants and global variables.
    pub(crate) globals: Section,
    pub(crate) functions: Section,
    /// By opcode, result type or stride, and operands.
    interned: HashMap<(u32, u32, SmallVec<[u32; 4]>), Id>,
}

impl Assembler {
    #[inline]
    pub(crate) fn fresh_id(&mut self) -> Id {
        self.last_id += 1;
        self.last_id
    }

    pub(crate) fn is_full(&self) -> bool {
        self.last_id > MAX_ID
    }

    pub(crate) fn ty(&mut self, op: Op, operands: &[u32]) -> Id {
        self.any_type(op as u32, operands, None)
    }

    /// Arrays that differ only in stride are different types.
    pub(crate) fn any_type(&mut self, opcode: u32, operands: &[u32], stride: Option<u32>) -> Id {
        *self.interned.entry((opcode, stride.unwrap_or(u32::MAX), operands.into())).or_insert_with(|| {
            self.last_id += 1;
            self.globals.push_any(opcode, &[self.last_id], operands);
            if let Some(stride) = stride {
                self.decorations.push(Op::Decorate, words![self.last_id, Decoration::ArrayStride, stride]);
            }
            self.last_id
        })
    }

    pub(crate) fn pointer_type(&mut self, storage: StorageClass, pointee: Id) -> Id {
        self.ty(Op::TypePointer, words![storage, pointee])
    }

    /// Always a new type, as structs are told apart by their names and decorations.
    pub(crate) fn struct_type(&mut self, name: &str, members: &[Id]) -> Id {
        let id = self.fresh_id();
        self.globals.push_parts(Op::TypeStruct, &[id], members);
        self.name(id, name);
        id
    }

    pub(crate) fn constant(&mut self, op: Op, ty: Id, operands: &[u32]) -> Id {
        *self.interned.entry((op as u32, ty, operands.into())).or_insert_with(|| {
            self.last_id += 1;
            self.globals.push_parts(op, &[ty, self.last_id], operands);
            self.last_id
        })
    }

    pub(crate) fn variable(&mut self, name: &str, storage: StorageClass, pointee: Id, initial: Option<Id>) -> Id {
        let (ty, id) = (self.pointer_type(storage, pointee), self.fresh_id());
        self.globals.push_parts(Op::Variable, words![ty, id, storage], initial.as_slice());
        self.name(id, name);
        id
    }

    pub(crate) fn import(&mut self, set: &str) -> Id {
        self.imported.iter().find(|each| each.0 == set).map(|each| each.1).unwrap_or_else(|| {
            let id = self.fresh_id();
            self.imports.push_text(Op::ExtInstImport, &[id], set, &[]);
            self.imported.push((set.into(), id));
            id
        })
    }

    pub(crate) fn string(&mut self, text: &str) -> Id {
        let id = self.fresh_id();
        self.sources.push_text(Op::String, &[id], text, &[]);
        id
    }

    pub(crate) fn name(&mut self, id: Id, name: &str) {
        if !name.is_empty() {
            self.names.push_text(Op::Name, &[id], name, &[]);
        }
    }

    pub(crate) fn decorate(&mut self, id: Id, decoration: Decoration, operands: &[u32]) {
        self.decorations.push_parts(Op::Decorate, words![id, decoration], operands);
    }

    pub(crate) fn decorate_member(&mut self, id: Id, member: u32, decoration: Decoration, operands: &[u32]) {
        self.decorations.push_parts(Op::MemberDecorate, words![id, member, decoration], operands);
    }

    /// `features` holds the capabilities and extensions. `None` if the module or one instruction is too long.
    pub(crate) fn finish(self, minor_version: u32, features: Section, memory_model: Section) -> Option<Vec<u8>> {
        let is_full = self.is_full();
        // Khronos reserves generator 0 for tools that have not registered.
        let header = vec![spirv::MAGIC_NUMBER, 1 << 16 | minor_version << 8, 0, self.last_id + 1, 0];
        let sections = [
            Section { words: header, overflowed: is_full },
            features,
            self.imports,
            memory_model,
            self.entry_points,
            self.modes,
            self.sources,
            self.names,
            self.decorations,
            self.globals,
            self.functions,
        ];
        let mut bytes = Vec::with_capacity(sections.iter().map(|section| section.words.len() * 4).sum());
        for section in &sections {
            bytes.extend(section.words.iter().flat_map(|word| word.to_le_bytes()));
        }
        sections.iter().all(|section| !section.overflowed).then_some(bytes)
    }
}
