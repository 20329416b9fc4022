//! Where variables and globals live. Each is a flat array of scalars by now, and several share the rows of one array of
//! registers or of structures.

use hlslc_base::{Diagnostic, HashMap, IndexVec, Span};
use hlslc_interface::{Scalar, TypeId, Types};
use hlslc_ir::{Global, GlobalId, Module, Op, Storage, Value};

use super::rules::{MOST_CONSTANT_ROWS, limit};
use super::tokens::opcode::{DCL_INDEXABLE_TEMP, DCL_TGSM_STRUCTURED};
use super::tokens::{IMMEDIATE_BUFFER, declared, file, instruction};
use crate::vec4::{Register, Usage};

const MOST_STRUCTURE_WORDS: u32 = 512;

#[derive(Clone, Copy)]
pub(super) struct Column {
    /// All but the index of the row.
    pub array: Register,
    pub first_row: u32,
    pub rows: u32,
    /// A lane of a register, or a word of a structure.
    pub word: u32,
    /// How many elements lie side by side in each row. Only model 4's shared memory has more than one.
    pub per_row: u32,
}

/// Arrays, as their rows and the words of each row that are taken.
#[derive(Default)]
struct Shelves(Vec<(u32, u32)>);

impl Shelves {
    /// Columns of one variable come in a run, so only the last array is tried. Returns its number, and the first word.
    fn add(&mut self, rows: u32, words: u32, most_words: u32) -> (u32, u32) {
        match self.0.last_mut() {
            Some((len, taken)) if *len == rows && taken.saturating_add(words) <= most_words => *taken += words,
            _ => self.0.push((rows, words)),
        }
        (self.0.len() as u32 - 1, self.0[self.0.len() - 1].1 - words)
    }
}

pub(super) struct Arrays<'a> {
    module: &'a Module,
    locals: HashMap<Value, Column>,
    globals: IndexVec<GlobalId, Option<Column>>,
    indexable: Shelves,
    shared: Shelves,
    constant: Shelves,
    constants: Vec<[u32; 4]>,
}

impl<'a> Arrays<'a> {
    /// Places the globals that the code uses.
    pub(super) fn new(module: &'a Module) -> Result<Self, Diagnostic> {
        let (indexable, shared, constant) = Default::default();
        let globals = IndexVec::filled(None, module.globals.len());
        let mut arrays =
            Self { module, locals: HashMap::default(), globals, indexable, shared, constant, constants: Vec::new() };
        let mut is_used = IndexVec::<GlobalId, bool>::filled(false, module.globals.len());
        for function in module.functions.values().filter(|_| !module.globals.is_empty()) {
            function.walk(function.body, &mut |value| {
                if let (Op::Load | Op::Store | Op::Atomic, [pointer, ..]) =
                    (function[value].op, function.operands(value))
                    && let root = &function[function.root_of(*pointer)]
                    && root.op == Op::Global
                {
                    is_used[root.id()] = true;
                }
            });
        }
        let mut last_span = Span::NONE;
        for (id, global) in module.globals.iter().filter(|&(id, _)| is_used[id]) {
            let is_same_variable = std::mem::replace(&mut last_span, global.span) == global.span;
            arrays.globals[id] = match &global.storage {
                Storage::Shared => Some(arrays.add_shared(global, is_same_variable)?),
                Storage::Constant(bits) => Some(arrays.add_constant(global, bits)?),
                _ => None,
            };
        }
        Ok(arrays)
    }

    /// Model 4 has one array, with a row for each thread to write.
    fn add_shared(&mut self, global: &Global, is_same_variable: bool) -> Result<Column, Diagnostic> {
        let (profile, (len, words)) = (self.module.target.profile, shape(&self.module.types, global.ty));
        let is_model_4 = profile.model.major == 4;
        let threads = self.module.entries[0].point.properties.thread_group_size.map_or(1, |size| size.iter().product());
        let (rows, most_words) = match is_model_4 {
            true => (threads, u32::MAX),
            false => (len, if is_same_variable { MOST_STRUCTURE_WORDS } else { 0 }),
        };
        if !len.is_multiple_of(rows) {
            let message = format!(
                "in {profile}, groupshared memory must be an array with an element for each of the {threads} threads"
            );
            return Err(Diagnostic::error(global.span, message));
        }
        let per_row = len / rows;
        let (number, word) = self.shared.add(rows, words.saturating_mul(per_row), most_words);
        let bytes = |&(rows, words): &(u32, u32)| words.saturating_mul(4).saturating_mul(rows);
        if is_model_4 {
            // The limit is 16 KB in all, in shares that are multiples of 16 bytes.
            let most = (1024 / threads.next_multiple_of(4)).min(16) * 16;
            limit(
                profile,
                global.span,
                "bytes of groupshared memory for each thread",
                bytes(&(1, self.shared.0[0].1)),
                most,
            )?;
        } else {
            let total = self.shared.0.iter().map(bytes).fold(0, u32::saturating_add);
            limit(profile, global.span, "bytes of groupshared memory", total, 32 << 10)?;
        }
        Ok(Column { array: Register::new(file::SHARED, number), first_row: 0, rows, word, per_row })
    }

    fn add_constant(&mut self, global: &Global, scalars: &[u64]) -> Result<Column, Diagnostic> {
        let (types, (rows, words)) = (&self.module.types, shape(&self.module.types, global.ty));
        let word = self.constant.add(rows, words, 4).1;
        if word == 0 {
            let needed = self.constant_rows().saturating_add(rows);
            limit(self.module.target.profile, global.span, "rows for tables of constants", needed, MOST_CONSTANT_ROWS)?;
            self.constants.resize(needed as usize, [0; 4]);
        }
        let (first_row, is_bool) = (self.constant_rows() - rows, types.innermost(global.ty) == TypeId::BOOL);
        for (row, &bits) in self.constants[first_row as usize..].iter_mut().zip(scalars) {
            let halves = [if is_bool { (bits as u32).wrapping_neg() } else { bits as u32 }, (bits >> 32) as u32];
            row[word as usize..][..words as usize].copy_from_slice(&halves[..words as usize]);
        }
        Ok(Column { array: Register::of(file::IMMEDIATE_BUFFER), first_row, rows, word, per_row: 1 })
    }

    /// `None` for what DXBC has no place for.
    pub(super) fn global(&self, id: GlobalId) -> Option<Column> {
        self.globals[id]
    }

    pub(super) fn local(&mut self, variable: Value, ty: TypeId) -> Column {
        *self.locals.entry(variable).or_insert_with(|| {
            let (rows, words) = shape(&self.module.types, ty);
            let (number, word) = self.indexable.add(rows, words, 4);
            Column { array: Register::new(file::INDEXABLE, number), first_row: 0, rows, word, per_row: 1 }
        })
    }

    pub(super) fn local_rows(&self) -> u32 {
        self.indexable.0.iter().fold(0, |sum, shelf| shelf.0.saturating_add(sum))
    }

    pub(super) fn constant_rows(&self) -> u32 {
        self.constants.len() as u32
    }

    pub(super) fn declare_locals(&self, words: &mut Vec<u32>) {
        for (&(rows, _), number) in self.indexable.0.iter().zip(0..) {
            instruction(words, DCL_INDEXABLE_TEMP, |words| words.extend([number, rows, 4]));
        }
    }

    /// Each phase has its own.
    pub(super) fn forget_locals(&mut self) {
        self.indexable.0.clear();
        self.locals.clear();
    }

    pub(super) fn declare_constants(&self, words: &mut Vec<u32>) {
        if !self.constants.is_empty() {
            words.extend([IMMEDIATE_BUFFER, 2 + 4 * self.constant_rows()]);
            words.extend(self.constants.as_flattened());
        }
    }

    pub(super) fn declare_shared(&self, words: &mut Vec<u32>) {
        for (&(rows, row_words), number) in self.shared.0.iter().zip(0..) {
            instruction(words, DCL_TGSM_STRUCTURED, |words| {
                declared(Register::new(file::SHARED, number), Usage::Object, 0, 0, words);
                words.extend([4 * row_words, rows]);
            });
        }
    }
}

/// A column's elements, and the words of each.
fn shape(types: &Types, ty: TypeId) -> (u32, u32) {
    let is_double = types.scalar_of(types.innermost(ty)) == Some(Scalar::F64);
    (types.flat_len(ty).unwrap_or(1).max(1), 1 + u32::from(is_double))
}
