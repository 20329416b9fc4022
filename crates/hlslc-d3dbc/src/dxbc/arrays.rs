//! Where variables and globals live. Each is a flat array of scalars by now, and up to four share the rows of one
//! register array.

use hlslc_base::{HashMap, IndexVec};
use hlslc_interface::Scalar;
use hlslc_ir::{GlobalId, Module, Storage, Value};

use super::tokens::opcode::{DCL_INDEXABLE_TEMP, DCL_TGSM_STRUCTURED};
use super::tokens::{IMMEDIATE_BUFFER, declared, file, instruction};
use crate::vec4::{Register, Usage};

#[derive(Clone, Copy)]
pub(super) struct Column {
    /// All but the index of the row.
    pub array: Register,
    pub first_row: u32,
    pub lane: u8,
}

/// Register arrays, as their rows and the lanes that are taken.
#[derive(Default)]
struct Shelves(Vec<(u32, u8)>);

impl Shelves {
    /// Columns of one variable come in a run, so only the last array is tried. Returns its number, and the lane.
    fn add(&mut self, rows: u32) -> (u32, u8) {
        match self.0.last_mut() {
            Some((len, lanes @ ..4)) if *len == rows => *lanes += 1,
            _ => self.0.push((rows, 1)),
        }
        (self.0.len() as u32 - 1, self.0[self.0.len() - 1].1 - 1)
    }
}

pub(super) struct Arrays<'a> {
    module: &'a Module,
    locals: HashMap<Value, Column>,
    globals: IndexVec<GlobalId, Option<Column>>,
    indexable: Shelves,
    shared: Shelves,
    constant: Shelves,
    constant_rows: Vec<[u32; 4]>,
}

impl<'a> Arrays<'a> {
    pub(super) fn new(module: &'a Module) -> Self {
        let (indexable, shared, constant) = Default::default();
        let globals = IndexVec::filled(None, module.globals.len());
        Self { module, locals: HashMap::default(), globals, indexable, shared, constant, constant_rows: Vec::new() }
    }

    pub(super) fn local(&mut self, variable: Value, rows: u32) -> Column {
        *self.locals.entry(variable).or_insert_with(|| {
            let (number, lane) = self.indexable.add(rows);
            Column { array: Register::new(file::INDEXABLE, number), first_row: 0, lane }
        })
    }

    /// `None` for what DXBC has no place for.
    pub(super) fn global(&mut self, id: GlobalId) -> Option<Column> {
        let (global, types) = (&self.module.globals[id], &self.module.types);
        let rows = types.flat_len(global.ty)?;
        let scalar = types.scalar_of(types.innermost(global.ty)).filter(|scalar| scalar.size() == 4)?;
        self.globals[id] = self.globals[id].or_else(|| match &global.storage {
            // Model 4 restricts how each thread writes shared memory, which columns cannot keep to.
            Storage::Shared if self.module.target.profile.model.major >= 5 => {
                let (number, lane) = self.shared.add(rows);
                Some(Column { array: Register::new(file::SHARED, number), first_row: 0, lane })
            }
            Storage::Constant(bits) => {
                let lane = self.constant.add(rows).1;
                if lane == 0 {
                    self.constant_rows.resize(self.constant_rows.len() + rows as usize, [0; 4]);
                }
                let first_row = self.constant_rows.len() - rows as usize;
                for (row, &bits) in self.constant_rows[first_row..].iter_mut().zip(bits) {
                    row[usize::from(lane)] =
                        if scalar == Scalar::Bool { (bits as u32).wrapping_neg() } else { bits as u32 };
                }
                Some(Column { array: Register::of(file::IMMEDIATE_BUFFER), first_row: first_row as u32, lane })
            }
            _ => None,
        });
        self.globals[id]
    }

    /// Also forgets them, since each phase has its own.
    pub(super) fn declare_locals(&mut self, words: &mut Vec<u32>) {
        for ((rows, _), number) in std::mem::take(&mut self.indexable).0.into_iter().zip(0..) {
            instruction(words, DCL_INDEXABLE_TEMP, |words| words.extend([number, rows, 4]));
        }
        self.locals.clear();
    }

    pub(super) fn declare_globals(&self, words: &mut Vec<u32>) {
        if !self.constant_rows.is_empty() {
            words.extend([IMMEDIATE_BUFFER, 2 + 4 * self.constant_rows.len() as u32]);
            words.extend(self.constant_rows.as_flattened());
        }
        for (&(rows, lanes), number) in self.shared.0.iter().zip(0..) {
            instruction(words, DCL_TGSM_STRUCTURED, |words| {
                declared(Register::new(file::SHARED, number), Usage::Object, 0, words);
                words.extend([4 * u32::from(lanes), rows]);
            });
        }
    }
}
