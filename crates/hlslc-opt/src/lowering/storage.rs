//! Variables and globals, split into *columns*: one flat array of scalars for each leaf of their innermost element.
//!
//! All columns share one index, and an unused one is dead as a whole. Where a lane or a row is chosen at run time,
//! vectors and matrices count as arrays instead.

use hlslc_base::{HashMap, IndexVec};
use hlslc_interface::{Type, TypeId, Types};
use hlslc_ir::{Flags, Function, FunctionId, Global, GlobalId, Module, Op, Storage, Value};

use super::place::{Offset, Path, Place, Site};
use super::{Leaves, Lowering, split_count};

/// An array value that is indexed at run time stays in registers up to this length.
const MOST_SELECTED: u32 = 4;

#[derive(Clone, Copy)]
pub(super) struct Columns {
    /// The first column's global, or else the position of its pointer in the list of leaves.
    first: u32,
    are_globals: bool,
    lanes_are_elements: bool,
}

#[derive(Clone, Copy)]
pub(super) struct InColumns {
    columns: Columns,
    index: Offset,
}

/// What the code needs of a root's storage. Of two needs, the later one holds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    /// An array value that is indexed at run time.
    Memory,
    IndexedLanes,
    /// Another shader or function sees it.
    Whole,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Root {
    Global(GlobalId),
    Local(FunctionId, Value),
}

pub(super) struct Storages {
    needs: HashMap<Root, Need>,
    /// For each variable that is stored to, whether that happens in only one place.
    is_stored_once: HashMap<Root, bool>,
    old_globals: IndexVec<GlobalId, Global>,
    /// The first of the new globals that each old one became.
    firsts: IndexVec<GlobalId, Option<GlobalId>>,
    globals: IndexVec<GlobalId, Global>,
}

impl Storages {
    pub(super) fn new(module: &mut Module) -> Self {
        let (mut needs, mut is_stored_once) = (HashMap::default(), HashMap::default());
        for (id, function) in module.functions.iter() {
            function.walk(function.body, &mut |value| {
                survey(function, &module.types, value, |value, need| {
                    let known = needs.entry(Root::of(id, function, value)).or_insert(need);
                    *known = need.max(*known);
                });
                if function[value].op == Op::Store
                    && let root = function.root_of(function.operands(value)[0])
                    && function[root].op == Op::Variable
                {
                    is_stored_once.entry(Root::Local(id, root)).and_modify(|once| *once = false).or_insert(true);
                }
            });
        }
        let old_globals = std::mem::take(&mut module.globals);
        Self {
            needs,
            is_stored_once,
            firsts: IndexVec::filled(None, old_globals.len()),
            old_globals,
            globals: IndexVec::new(),
        }
    }

    pub(super) fn is_stored_once(&self, function: FunctionId, variable: Value) -> bool {
        self.is_stored_once.get(&Root::Local(function, variable)) == Some(&true)
    }

    pub(super) fn into_globals(self) -> IndexVec<GlobalId, Global> {
        self.globals
    }

    /// Adds a global for each column, and returns the first.
    fn add_columns(&mut self, types: &mut Types, whole: &Global, lanes_are_elements: bool) -> GlobalId {
        let first = self.globals.next_id();
        let columns = column_types(types, whole.ty, lanes_are_elements);
        let mut contents = vec![Vec::new(); columns.len()];
        if let Storage::Constant(bits) = &whole.storage {
            distribute(types, whole.ty, lanes_are_elements, &mut bits.iter().copied(), &mut contents);
        }
        for (index, (&ty, bits)) in columns.iter().zip(contents).enumerate() {
            let name = if columns.len() == 1 { whole.name.clone() } else { format!("{}.{index}", whole.name) };
            let storage =
                if let Storage::Constant(_) = whole.storage { Storage::Constant(bits) } else { whole.storage.clone() };
            self.globals.push(Global { name, ty, storage, span: whole.span });
        }
        first
    }
}

impl Root {
    fn of(id: FunctionId, function: &Function, value: Value) -> Self {
        if function[value].op == Op::Global { Self::Global(function[value].id()) } else { Self::Local(id, value) }
    }
}

fn survey(function: &Function, types: &Types, value: Value, mut note: impl FnMut(Value, Need)) {
    let has_lanes = |ty| matches!(types[ty], Type::Vector(..) | Type::Matrix { .. });
    let operands = function.operands(value);
    match function[value].op {
        Op::Access if !function.is_constant(operands[1]) && has_lanes(types.pointee(function[operands[0]].ty)) => {
            note(function.root_of(value), Need::IndexedLanes);
        }
        Op::Index if !has_lanes(function[operands[0]].ty) => {
            let base = indexed_base(function, types, value);
            let is_long = function.is_constant(base) || types.flat_len(function[base].ty) > Some(MOST_SELECTED);
            if is_long && !can_reload(function, types, base) {
                note(base, Need::Memory);
            }
        }
        Op::Call
        | Op::CallImport
        | Op::DispatchMesh
        | Op::TraceRay
        | Op::CallShader
        | Op::ReportHit
        | Op::TraceHit
        | Op::HitFromQuery
        | Op::HitAttributes
        | Op::InvokeHit => {
            let pointers = operands.iter().filter(|&&each| matches!(types[function[each].ty], Type::Pointer(_)));
            pointers.for_each(|&pointer| note(function.root_of(pointer), Need::Whole));
        }
        _ => {}
    }
}

/// The outermost aggregate that a chain of `index` and `extract` indexes at run time, or the load that it
/// comes from if that can be repeated.
fn indexed_base(function: &Function, types: &Types, mut value: Value) -> Value {
    let mut base = value;
    while let op @ (Op::Index | Op::Extract) = function[value].op {
        value = function.operands(value)[0];
        base = if op == Op::Index { value } else { base };
    }
    if can_reload(function, types, value) { value } else { base }
}

/// Whether a part of `value` can be read from its buffer at any later time.
fn can_reload(function: &Function, types: &Types, value: Value) -> bool {
    function[value].op == Op::RawLoad
        && matches!(types[function[value].ty], Type::Array { .. } | Type::Struct(_))
        && function.is_read_only(types, function.operands(value)[0])
}

/// How many times `ty` repeats one set of columns. `None` if each of its parts has columns of its own.
fn repeats(types: &Types, ty: TypeId, lanes_are_elements: bool) -> Option<u32> {
    match types[ty] {
        Type::Array { len, .. } => len,
        Type::Vector(..) | Type::Matrix { .. } if lanes_are_elements => split_count(types, ty),
        _ => None,
    }
}

fn column_types(types: &mut Types, ty: TypeId, lanes_are_elements: bool) -> Vec<TypeId> {
    fn visit(types: &mut Types, ty: TypeId, len: Option<u32>, lanes_are_elements: bool, columns: &mut Vec<TypeId>) {
        match (repeats(types, ty, lanes_are_elements), split_count(types, ty)) {
            (Some(count), _) => {
                visit(
                    types,
                    types.part(ty, 0),
                    Some(count.saturating_mul(len.unwrap_or(1))),
                    lanes_are_elements,
                    columns,
                );
            }
            (_, Some(count)) => {
                (0..count).for_each(|part| visit(types, types.part(ty, part), len, lanes_are_elements, columns))
            }
            _ => columns.push(len.map_or(ty, |len| types.array(ty, len))),
        }
    }
    let mut columns = Vec::new();
    visit(types, ty, None, lanes_are_elements, &mut columns);
    columns
}

/// Deals a value's scalars out to the first of `columns`, and returns how many those are.
fn distribute<T>(
    types: &Types,
    ty: TypeId,
    lanes_are_elements: bool,
    scalars: &mut impl Iterator<Item = T>,
    columns: &mut [Vec<T>],
) -> usize {
    let Some(count) = split_count(types, ty) else {
        columns[0].extend(scalars.take(types.lanes(ty) as usize));
        return 1;
    };
    let is_repeated = repeats(types, ty, lanes_are_elements).is_some();
    (0..count).fold(0, |used, part| {
        let first = if is_repeated { 0 } else { used };
        first + distribute(types, types.part(ty, part), lanes_are_elements, scalars, &mut columns[first..])
    })
}

impl Lowering<'_> {
    pub(super) fn variable(&mut self, value: Value) {
        let ty = self.builder.types.pointee(self.source[value].ty);
        match self.need(value) {
            Some(Need::Whole) => {
                let whole = self.builder.variable(ty);
                self.define(value, &[whole]);
            }
            need => _ = self.add_variables(value, ty, need == Some(Need::IndexedLanes)),
        }
    }

    /// Copies an array value to memory where it is defined, which may be outside the loop that indexes it.
    #[inline]
    pub(super) fn spill_if_indexed(&mut self, value: Value) {
        let ty = self.source[value].ty;
        if matches!(self.builder.types[ty], Type::Array { .. }) && self.need(value) == Some(Need::Memory) {
            let (columns, leaves) = (self.add_variables(value, ty, false), self.leaves_of(value));
            let site = Site::Columns(InColumns { columns, index: Offset::default() });
            self.store_along(Place { ty, site }, &[], &leaves);
            self.note_mirrors(value, ty, &leaves);
        }
    }

    pub(super) fn index(&mut self, value: Value) -> Leaves {
        let (base, operands) = (indexed_base(self.source, self.builder.types, value), self.source.operands(value));
        let site = match can_reload(self.source, self.builder.types, base) {
            true => Some(self.raw_place(base).site),
            false => self.columns_of(base).map(Site::Columns),
        };
        let Some(site) = site else {
            let (parts, index) = (self.leaves_of(operands[0]), self.scalar(operands[1]));
            let index = Offset::of(&mut self.builder, index).value(&mut self.builder);
            return self.choose(index, &parts, self.builder.types.part_count(self.source[operands[0]].ty).unwrap_or(1));
        };
        let (mut path, mut part) = (Path::new(), value);
        while part != base {
            path.push(match *self.source.operands(part) {
                [_, index] => {
                    let index = self.scalar(index);
                    Offset::of(&mut self.builder, index)
                }
                _ => Offset::constant(self.source[part].immediate as u32),
            });
            part = self.source.operands(part)[0];
        }
        path.reverse();
        let mut leaves = Leaves::new();
        self.load_along(Place { ty: self.source[base].ty, site }, &path, &mut leaves);
        leaves
    }

    /// The start of a root or of an indexed value. `None` if it is not split.
    pub(super) fn columns_of(&mut self, value: Value) -> Option<InColumns> {
        let instruction = self.source[value];
        let in_globals = |first: GlobalId, lanes_are_elements| Columns {
            first: first.index() as u32,
            are_globals: true,
            lanes_are_elements,
        };
        let columns = match (instruction.op, self.columns.get(&value).copied(), self.need(value)) {
            (_, Some(columns), _) => columns,
            (_, _, Some(Need::Whole)) => return None,
            (Op::Global, _, need) => {
                let (storages, old, lanes_are_elements) = (&mut self.shared.storages, instruction.id(), need.is_some());
                let first = storages.firsts[old].unwrap_or_else(|| {
                    let whole = storages.old_globals[old].clone();
                    storages.add_columns(self.builder.types, &whole, lanes_are_elements)
                });
                storages.firsts[old] = Some(first);
                in_globals(first, lanes_are_elements)
            }
            (Op::Composite, _, Some(_)) => {
                let scalars: Vec<_> = self.leaves_of(value).into_iter().flat_map(|leaf| self.lanes(leaf)).collect();
                let bits = scalars.iter().map(|&scalar| self.builder.function[scalar].immediate).collect();
                let name = format!("table.{}", self.shared.storages.globals.len());
                let whole =
                    Global { name, ty: instruction.ty, storage: Storage::Constant(bits), span: self.builder.span };
                let columns = in_globals(self.shared.storages.add_columns(self.builder.types, &whole, false), false);
                *self.columns.entry(value).or_insert(columns)
            }
            _ => return None,
        };
        Some(InColumns { columns, index: Offset::default() })
    }

    pub(super) fn whole_global(&mut self, value: Value) -> Value {
        let (storages, old) = (&mut self.shared.storages, self.source[value].id());
        let new = *storages.firsts[old].get_or_insert_with(|| storages.globals.push(storages.old_globals[old].clone()));
        self.builder.floating(Op::Global, self.source[value].ty, new.index() as u64)
    }

    pub(super) fn step_in_columns(&mut self, mut place: InColumns, ty: TypeId, index: Offset) -> Option<InColumns> {
        let lanes_are_elements = place.columns.lanes_are_elements;
        match repeats(self.builder.types, ty, lanes_are_elements) {
            Some(count) => place.index = place.index.times(&mut self.builder, count).plus(&mut self.builder, index),
            None if index.dynamic.is_some() => return None,
            None => place.columns.first += self.columns_before(ty, index.constant, lanes_are_elements),
        }
        Some(place)
    }

    /// The number of columns in the first `parts` parts of `ty`.
    pub(super) fn columns_before(&self, ty: TypeId, parts: u32, lanes_are_elements: bool) -> u32 {
        let types = &*self.builder.types;
        let columns = |part| match (repeats(types, part, lanes_are_elements), split_count(types, part)) {
            (Some(_), _) => self.columns_before(part, 1, lanes_are_elements),
            (_, Some(count)) => self.columns_before(part, count, lanes_are_elements),
            _ => 1,
        };
        (0..parts).map(|index| columns(types.part(ty, index))).sum()
    }

    /// `leaves` are all that the columns of `owner` ever hold. Their stores are dead if all reads find a mirror.
    pub(super) fn note_mirrors(&mut self, owner: Value, ty: TypeId, leaves: &[Value]) {
        let Some(&Columns { first, lanes_are_elements, .. }) = self.columns.get(&owner) else { return };
        let is_word = |&leaf: &Value| matches!(self.builder.types[self.builder.ty(leaf)], Type::Scalar(_));
        if leaves.iter().all(is_word) {
            let mut contents = vec![Vec::new(); column_types(self.builder.types, ty, lanes_are_elements).len()];
            distribute(self.builder.types, ty, lanes_are_elements, &mut leaves.iter().copied(), &mut contents);
            for (column, elements) in (first..).zip(&contents) {
                self.mirrors.extend(self.find_mirror(elements).map(|mirror| (column, mirror)));
            }
        }
    }

    pub(super) fn load_from_column(&mut self, place: InColumns) -> Value {
        if !place.columns.are_globals
            && let Some(&mirror) = self.mirrors.get(&place.columns.first)
        {
            return self.load_mirrored(mirror, place.index);
        }
        let pointer = self.column_pointer(place);
        self.builder.load(pointer)
    }

    pub(super) fn column_pointer(&mut self, InColumns { columns, index }: InColumns) -> Value {
        let column = if columns.are_globals {
            let global = &self.shared.storages.globals[GlobalId::new(columns.first as usize)];
            let ty = self.builder.types.pointer(global.ty);
            let pointer = self.builder.floating(Op::Global, ty, columns.first.into());
            self.builder.function[pointer].flags.set(Flags::READ_ONLY, matches!(global.storage, Storage::Constant(_)));
            pointer
        } else {
            self.leaves[columns.first as usize]
        };
        if split_count(self.builder.types, self.builder.types.pointee(self.builder.ty(column))).is_none() {
            return column;
        }
        let index = index.value(&mut self.builder);
        self.builder.access(column, index)
    }

    fn add_variables(&mut self, value: Value, ty: TypeId, lanes_are_elements: bool) -> Columns {
        let columns = Columns { first: self.leaves.len() as u32, are_globals: false, lanes_are_elements };
        let types = column_types(self.builder.types, ty, lanes_are_elements);
        self.leaves.extend(types.iter().map(|&column| self.builder.variable(column)));
        if let [_] = types[..]
            && self.source[value].op == Op::Variable
        {
            // A ray query is named by its pointer.
            self.first_leaves[value] = columns.first;
        }
        self.columns.insert(value, columns);
        columns
    }

    fn need(&self, value: Value) -> Option<Need> {
        self.shared.storages.needs.get(&Root::of(self.function, self.source, value)).copied()
    }
}
