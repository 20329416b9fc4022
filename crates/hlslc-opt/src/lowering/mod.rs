//! Lowers a module to the scalar form that Direct3D's formats are written from, in one walk through the builder.
//!
//! Each value becomes its *leaves*: its scalars and handles, in order of members, elements, rows and lanes. Afterwards:
//!
//! - Arithmetic, label arguments and memory accesses are on scalars. A vector exists only on its way into or out of a
//!   `dot` or an operation on a resource, a wave or a ray. Only a vector of more than four lanes stays whole.
//! - Buffers are reached with `row_load`, `raw_load`, `raw_store` and `raw_atomic`, and hold only plain numbers.
//! - Inputs and outputs are reached with `load_input`, `store_output` and `store_indices`.
//! - A variable or global is a scalar or a flat array of scalars, unless another shader sees it whole, as a payload.
//! - What Direct3D has no instruction for is replaced by its formula.
//!
//! The walk leaves dead code behind.

mod buffers;
mod control;
mod formulas;
mod geometry;
mod long_vectors;
mod mirrors;
mod operations;
mod place;
mod products;
mod signature;
mod storage;

use hlslc_base::{Diagnostic, HashMap, IndexVec, Target};
use hlslc_interface::{EntryPoint, LayoutRule, Layouts, Signature, Type, TypeId};
use hlslc_ir::debug::Anchors;
use hlslc_ir::{Builder, Function, Label, Module, Op, Value};
use smallvec::SmallVec;

pub use self::formulas::{Math, Term};
use self::long_vectors::{is_long, split_count};
use self::mirrors::Mirror;
use self::storage::{Columns, Storages};

/// `signatures` has one for each of the module's entries.
pub fn scalarize(module: &mut Module, signatures: &[Signature]) -> Result<(), Diagnostic> {
    let mut shared = Shared {
        target: module.target,
        rows: Layouts::of_constants(module.target, &module.types, &module.resources),
        natural: Layouts::new(LayoutRule::Natural, &module.types, &module.resources),
        storages: Storages::new(module),
        leaf_counts: IndexVec::new(),
        error: None,
    };
    let mut entry_of = IndexVec::filled(None, module.functions.len());
    for (entry, signature) in module.entries.iter().zip(signatures) {
        for function in entry.patch_constant_function.into_iter().chain([entry.function]) {
            entry_of[function] = Some((&entry.point, signature));
        }
    }
    for (id, function) in module.functions.iter_mut() {
        let source = &*function;
        let parameters: Vec<_> = source.lists[source.body.parameters].iter().map(|&each| source[each].ty).collect();
        let blank = Function::new(source.name.clone(), source.result, source.span);
        let lowering = Lowering {
            source,
            anchors: Anchors::of(source),
            function: id,
            entry: entry_of[id],
            builder: Builder::new(&mut module.types, blank, &parameters),
            shared: &mut shared,
            first_leaves: IndexVec::filled(UNSET, source.instructions.len()),
            leaves: Vec::with_capacity(2 * source.instructions.len()),
            labels: IndexVec::filled(Label::new(0), source.controls.len()),
            columns: HashMap::default(),
            mirrors: HashMap::default(),
            last_read: None,
            reads: (source.instructions.values().filter(|each| each.op == Op::Status))
                .map(|status| (source.lists[status.operands][0], None))
                .collect(),
        };
        *function = lowering.run();
    }
    module.globals = shared.storages.into_globals();
    shared.error.map_or(Ok(()), Err)
}

const UNSET: u32 = u32::MAX;

type Leaves = SmallVec<[Value; 16]>;

/// What the lowerings of all functions share.
struct Shared {
    target: Target,
    rows: Layouts,
    natural: Layouts,
    storages: Storages,
    leaf_counts: IndexVec<TypeId, Option<u32>>,
    error: Option<Diagnostic>,
}

struct Lowering<'a> {
    source: &'a Function,
    anchors: Anchors,
    function: hlslc_ir::FunctionId,
    entry: Option<(&'a EntryPoint, &'a Signature)>,
    builder: Builder<'a>,
    shared: &'a mut Shared,
    /// Where the leaves of each of the source's values start in `leaves`. A pointer that survives is one leaf.
    first_leaves: IndexVec<Value, u32>,
    leaves: Vec<Value>,
    labels: IndexVec<Label, Label>,
    /// The storage of variables, and of array values that are indexed at run time.
    columns: HashMap<Value, Columns>,
    /// By the position of the column's pointer in `leaves`.
    mirrors: HashMap<u32, Mirror>,
    /// The latest read of a resource.
    last_read: Option<Value>,
    /// For each of the source's reads whose status is asked, the read that it became.
    reads: HashMap<Value, Option<Value>>,
}

impl Lowering<'_> {
    fn run(mut self) -> Function {
        self.builder.optimize();
        self.builder.reserve(3 * self.source.instructions.len());
        let (old, new) = (self.source.body.parameters, self.builder.function.body.parameters);
        for (index, &parameter) in self.source.lists[old].iter().enumerate() {
            let whole = self.builder.function.lists[new][index];
            let leaves = self.split(whole);
            self.define(parameter, &leaves);
        }
        self.region(self.source.body);
        self.builder.finish()
    }

    fn define(&mut self, value: Value, leaves: &[Value]) {
        self.first_leaves[value] = self.leaves.len() as u32;
        match *leaves {
            [only] => self.leaves.push(only),
            _ => self.leaves.extend_from_slice(leaves),
        }
        self.spill_if_indexed(value);
    }

    /// The position in `leaves` of the first leaf of one of the source's values.
    #[inline]
    fn first_leaf(&mut self, value: Value) -> usize {
        if self.first_leaves[value] == UNSET {
            self.define_floating(value);
        }
        self.first_leaves[value] as usize
    }

    fn define_floating(&mut self, value: Value) {
        let instruction = self.source[value];
        let mut leaves = Leaves::new();
        match instruction.op {
            Op::Absent => leaves.push(Value::ABSENT),
            Op::Composite if is_long(self.builder.types, instruction.ty) => {
                leaves.push(self.builder.import(self.source, value))
            }
            Op::Composite => self.source.operands(value).iter().for_each(|&part| self.push_leaves(part, &mut leaves)),
            Op::Constant | Op::Specialization | Op::Parameter => {
                leaves.push(self.builder.floating(instruction.op, instruction.ty, instruction.immediate));
            }
            Op::Global => leaves.push(self.whole_global(value)),
            _ => self.push_undefined(instruction.ty, &mut leaves),
        }
        self.first_leaves[value] = self.leaves.len() as u32;
        self.leaves.extend_from_slice(&leaves);
    }

    #[inline]
    fn scalar(&mut self, value: Value) -> Value {
        let first = self.first_leaf(value);
        self.leaves[first]
    }

    #[inline]
    fn push_leaves(&mut self, value: Value, leaves: &mut Leaves) {
        let (first, count) = (self.first_leaf(value), self.leaf_count(self.source[value].ty));
        match count {
            1 => leaves.push(self.leaves[first]),
            _ => leaves.extend_from_slice(&self.leaves[first..first + count]),
        }
    }

    fn leaves_of(&mut self, value: Value) -> Leaves {
        let mut leaves = Leaves::new();
        self.push_leaves(value, &mut leaves);
        leaves
    }

    /// One of the source's values, put together again.
    fn whole(&mut self, value: Value) -> Value {
        let leaves = self.leaves_of(value);
        self.join(self.source[value].ty, &mut leaves.into_iter())
    }

    fn join(&mut self, ty: TypeId, leaves: &mut impl Iterator<Item = Value>) -> Value {
        let Some(count) = split_count(self.builder.types, ty) else { return leaves.next().unwrap_or(Value::ABSENT) };
        let parts: Leaves = (0..count).map(|index| self.join(self.builder.types.part(ty, index), leaves)).collect();
        self.builder.construct(ty, &parts)
    }

    /// The leaves of one of the new function's values.
    fn split(&mut self, whole: Value) -> Leaves {
        match split_count(self.builder.types, self.builder.ty(whole)) {
            None => Leaves::from_slice(&[whole]),
            Some(count) => (0..count)
                .flat_map(|index| {
                    let part = self.builder.extract(whole, index);
                    self.split(part)
                })
                .collect(),
        }
    }

    fn push_undefined(&mut self, ty: TypeId, leaves: &mut Leaves) {
        let mut types = SmallVec::new();
        self.push_leaf_types(ty, &mut types);
        leaves.extend(types.into_iter().map(|ty| self.builder.undefined(ty)));
    }

    fn push_leaf_types(&self, ty: TypeId, list: &mut SmallVec<[TypeId; 16]>) {
        match split_count(self.builder.types, ty) {
            Some(count) => (0..count).for_each(|index| self.push_leaf_types(self.builder.types.part(ty, index), list)),
            None => list.push(ty),
        }
    }

    #[inline]
    fn leaf_count(&mut self, ty: TypeId) -> usize {
        match self.builder.types[ty] {
            Type::Vector(_, lanes @ ..=4) => lanes as usize,
            Type::Matrix { rows, columns, .. } => usize::from(rows * columns),
            Type::Array { .. } | Type::Struct(_) => self.aggregate_leaf_count(ty),
            _ => 1,
        }
    }

    fn aggregate_leaf_count(&mut self, ty: TypeId) -> usize {
        if let Some(count) = *self.shared.leaf_counts.slot(ty) {
            return count as usize;
        }
        let count = split_count(self.builder.types, ty).map_or(1, |parts| self.leaves_before(ty, parts));
        self.shared.leaf_counts[ty] = Some(count as u32);
        count
    }

    /// The number of leaves in the first `parts` parts of `ty`.
    fn leaves_before(&mut self, ty: TypeId, parts: u32) -> usize {
        match self.builder.types[ty] {
            Type::Struct(_) => (0..parts).map(|index| self.leaf_count(self.builder.types.part(ty, index))).sum(),
            _ => parts as usize * self.leaf_count(self.builder.types.part(ty, 0)),
        }
    }

    /// Only the first error is kept. The walk goes on, with undefined values.
    fn fail(&mut self, message: &str) {
        self.shared.error.get_or_insert_with(|| Diagnostic::error(self.builder.span, message));
    }
}
