//! What the importer is told of DXIL: how entry points and exports begin, and what declared functions do.

use std::cell::{Cell, RefCell};

use hlslc_base::{HashMap, HashSet};
use hlslc_interface::{ImportId, ResourceId, ResourceType, Role, Type, TypeId};
use hlslc_ir::{self as ir, Hint, Op, Value};

use super::entry::Elements;
use crate::import::{Call, Conventions, Datum, Importer, Pointer, Settings};
use crate::model::{self, FunctionId, GlobalId, Operation, ValueId, ValueKind};
use crate::{Error, Result, fail};

const MOST_HITS: u64 = 1 << 16;

/// Memory that must have a certain type of the IR, since another shader or library sees it.
#[derive(Clone, Copy)]
pub(super) struct Passed {
    pub(super) llvm: model::TypeId,
    pub(super) ty: TypeId,
}

#[derive(Clone, Copy)]
pub(super) enum Callee {
    Operation,
    Import(ImportId),
    Resource,
    Hits,
    Break,
}

/// One of the result's functions.
pub(super) struct Start {
    pub(super) function: FunctionId,
    /// The entry point that it belongs to.
    pub(super) entry: Option<usize>,
    /// The libraries that it reaches, each with whether their initializers must be called.
    pub(super) libraries: Vec<(usize, bool)>,
}

/// How a library's statics get their first values.
#[derive(Default)]
pub(super) struct Statics {
    pub(super) initializers: Vec<FunctionId>,
    /// Where the result has exports, the statics outlive a call. These are such, and do not start at zero.
    pub(super) nonzero: Vec<GlobalId>,
    /// It says whether they have had their first values.
    pub(super) flag: Option<ir::GlobalId>,
}

#[derive(Default)]
pub(super) struct Linker {
    pub(super) starts: Vec<Start>,
    /// For each entry point.
    pub(super) elements: Vec<Elements>,
    /// For each library.
    pub(super) statics: Vec<Statics>,
    pub(super) callees: HashMap<FunctionId, Callee>,
    /// What a function's parameter points to, or else its result.
    pub(super) pointees: HashMap<(FunctionId, Option<usize>), Passed>,
    /// Those that keep their types.
    pub(super) globals: HashMap<GlobalId, (ir::GlobalId, Passed)>,
    /// For each mention.
    pub(super) resources: Vec<ResourceId>,
    /// Each call that makes a ray query, with the query's type. A query is named by its position here.
    pub(super) queries: Vec<(ValueId, Type)>,
    pub(super) with_status: HashSet<ValueId>,
    /// By the words of an annotation.
    pub(super) heap_types: RefCell<HashMap<[u32; 2], ResourceType>>,
    /// Of the function that is being emitted: its position, and its variable for each query.
    pub(super) current: Cell<usize>,
    pub(super) query_variables: RefCell<Vec<Value>>,
}

impl Conventions for Linker {
    fn enter(&self, importer: &mut Importer<'_>, root: usize, arguments: &[Value]) -> Result<Value> {
        let (start, source) = (&self.starts[root], importer.source);
        self.current.set(root);
        let variable = |&(_, query): &(ValueId, Type)| {
            let ty = importer.types.intern(query);
            importer.variable(ty)
        };
        self.query_variables.replace(self.queries.iter().map(variable).collect());
        for &(library, calls_initializers) in &start.libraries {
            self.initialize(importer, &self.statics[library], calls_initializers, start.entry.is_some())?;
        }
        let arguments = start.entry.map_or_else(|| arguments.to_vec(), |entry| payloads(importer, entry));
        let (result, parameters) =
            source.types.signature(source.functions[start.function].ty).unwrap_or((model::TypeId::VOID, &[]));
        let argument = |(position, (&argument, &ty))| match self.pointees.get(&(start.function, Some(position))) {
            Some(passed) => passed.pointer_to(importer, argument).map(Datum::from),
            None => importer.to_datum(argument, ty),
        };
        let data = arguments.iter().zip(parameters).enumerate().map(argument).collect::<Result<Vec<_>>>()?;
        match (importer.call(start.function, &data)?, importer.function.result) {
            (_, TypeId::VOID) => Ok(Value::ABSENT),
            (returned, wanted) => importer.to_ir(&returned, result, wanted),
        }
    }

    fn call<'a>(&self, importer: &mut Importer<'a>, call: &Call<'a>) -> Result<Option<Datum>> {
        let datum = |callee: &Callee| match *callee {
            Callee::Operation => super::operations::emit(importer, self, call),
            Callee::Import(id) => self.call_import(importer, call, id),
            Callee::Resource => self.resource(importer, call),
            Callee::Hits => keep_hit(importer, call),
            Callee::Break => Ok(importer.bool(true).into()),
        };
        self.callees.get(&call.function).map(datum).transpose()
    }

    fn global(&self, importer: &mut Importer<'_>, global: GlobalId) -> Result<Option<Pointer>> {
        let pointer = |&(id, passed): &(ir::GlobalId, Passed)| {
            let pointer = global_pointer(importer, id);
            passed.pointer_to(importer, pointer)
        };
        self.globals.get(&global).map(pointer).transpose()
    }

    fn settings(&self) -> Settings {
        Settings { indexes_only_arrays: true, has_minimum_precision: true, has_int64: true, ..Settings::default() }
    }
}

impl Linker {
    pub(super) fn current_entry(&self) -> Option<usize> {
        self.starts[self.current.get()].entry
    }

    /// An export does it only if nothing in its thread has.
    fn initialize(
        &self,
        importer: &mut Importer<'_>,
        statics: &Statics,
        calls_initializers: bool,
        is_entry: bool,
    ) -> Result<()> {
        let flag = statics.flag.map(|flag| global_pointer(importer, flag));
        let guard = flag.filter(|_| !is_entry).map(|flag| importer.load(flag));
        if let Some(is_done) = guard {
            importer.open(Op::If, &[is_done], Hint::None);
            importer.begin_region(&[], &[]);
            importer.end_region();
            importer.begin_region(&[], &[]);
        }
        let truth = importer.bool(true);
        flag.inspect(|&flag| importer.store(flag, truth));
        let stored = statics.nonzero.iter().try_for_each(|&id| {
            let (global, pointer) = (&importer.source.globals[id], importer.global_pointer(id)?);
            let first = global.initializer.map_or(Ok(Datum::Undefined), |value| importer.operand(value))?;
            importer.store_datum(&pointer, &first, global.ty, 0)
        });
        let mut initializers = statics.initializers.iter().filter(|_| calls_initializers);
        let called = initializers.try_for_each(|&function| importer.call(function, &[]).map(drop));
        if guard.is_some() {
            importer.end_region();
            importer.close(&[]);
        }
        stored.and(called)
    }

    fn call_import(&self, importer: &mut Importer<'_>, call: &Call<'_>, id: ImportId) -> Result<Datum> {
        let (linkage, mut operands) = (importer.module.imports[id].clone(), Vec::new());
        let pointee = |position| self.pointees.get(&(call.function, Some(position)));
        for (position, (argument, &(ty, _))) in call.arguments.iter().zip(&linkage.parameters).enumerate() {
            operands.push(match pointee(position) {
                Some(passed) => passed.copy_in(importer, argument)?,
                None => importer.to_ir(argument, importer.source.type_of(call.operands[position]), ty)?,
            });
        }
        let result = importer.emit_with(Op::CallImport, linkage.result.0, &operands, id.index() as u64);
        for (position, (argument, &copy)) in call.arguments.iter().zip(&operands).enumerate() {
            pointee(position).map(|passed| passed.copy_out(importer, copy, argument)).transpose()?;
        }
        if linkage.result.0 == TypeId::VOID { Ok(Datum::Undefined) } else { importer.to_datum(result, call.result) }
    }

    fn resource(&self, importer: &mut Importer<'_>, call: &Call<'_>) -> Result<Datum> {
        let source = importer.source;
        let constant = |position: usize| source.integer(call.operands[position]).unwrap_or(0);
        let (id, mut index) = (self.resources[constant(0) as usize], flat_index(importer, call, 2)?);
        if constant(1) != 0 {
            index = importer.arithmetic(Op::NonUniform, &[index]);
        }
        let is_array = matches!(importer.types[importer.module.resources[id].ty], Type::Array { .. });
        Ok(importer.resource_pointer(id, is_array.then_some(index), None).into())
    }

    /// The IR's pointer for a constant that points into a global which keeps its type.
    pub(super) fn shared_pointer(&self, importer: &mut Importer<'_>, pointer: ValueId) -> Option<Value> {
        let source = importer.source;
        match source.values[pointer].kind {
            ValueKind::Global(global) => self.globals.get(&global).map(|&(id, _)| global_pointer(importer, id)),
            ValueKind::Expression(Operation::ElementPointer { .. }, operands) => {
                let [base, _, ref path @ ..] = source.operands[operands] else { return None };
                path.iter().try_fold(self.shared_pointer(importer, base)?, |pointer, &index| {
                    let (index, count) = (
                        source.integer(index)?,
                        importer.types.part_count(importer.types.pointee(importer.ty(pointer)))?,
                    );
                    (index < count.into()).then(|| importer.access_part(pointer, index as u32))
                })
            }
            _ => None,
        }
    }
}

/// From the pairs of an index and a stride that start at the operand `first`.
fn flat_index(importer: &mut Importer<'_>, call: &Call<'_>, first: usize) -> Result<Value> {
    let (source, mut index) = (importer.source, importer.u32(0));
    for position in (first..call.operands.len() - 1).step_by(2) {
        let step = importer.value_of(&call.arguments[position], source.type_of(call.operands[position]))?;
        let step = importer.convert(step, hlslc_interface::Scalar::U32);
        let step =
            importer.with_word(Op::Multiply, step, source.integer(call.operands[position + 1]).unwrap_or(0) as u32);
        index = importer.arithmetic(Op::Add, &[index, step]);
    }
    Ok(index)
}

fn keep_hit(importer: &mut Importer<'_>, call: &Call<'_>) -> Result<Datum> {
    let hit = importer.types.intern(Type::Hit);
    let variable = match (importer.source.integer(call.operands[0]), &call.arguments[0]) {
        (Some(count @ 1..=MOST_HITS), _) => {
            let ty = importer.types.array(hit, count as u32);
            return Ok(importer.variable(ty).into());
        }
        (None, &Datum::Value(variable)) => variable,
        _ => fail!("this variable for hit objects cannot be linked"),
    };
    let index = flat_index(importer, call, 1)?;
    let pointer = importer.access(variable, index);
    match call.arguments[1..].chunks_exact(2).remainder() {
        [] => return Ok(importer.load(pointer).into()),
        &[Datum::Value(value)] if importer.ty(value) == hit => importer.store(pointer, value),
        _ => {}
    }
    Ok(Datum::Undefined)
}

impl Passed {
    pub(super) fn pointer_to(self, importer: &mut Importer<'_>, pointer: Value) -> Result<Pointer> {
        if importer.types.pointee(importer.ty(pointer)) != self.ty {
            return Err(Error::new("a payload or a record is used as two types"));
        }
        let shape = importer.shape_of(self.llvm, self.ty)?;
        Ok(importer.typed_pointer(pointer, shape))
    }

    /// A new variable with what `pointer` points to. HLSL passes by copying, so nothing can tell.
    pub(super) fn copy_in(self, importer: &mut Importer<'_>, pointer: &Datum) -> Result<Value> {
        let variable = importer.variable(self.ty);
        let (to, from) = (self.pointer_to(importer, variable)?, importer.pointer_of(pointer)?);
        self.copy(importer, &to, &from).map(|()| variable)
    }

    pub(super) fn copy_out(self, importer: &mut Importer<'_>, variable: Value, pointer: &Datum) -> Result<()> {
        let (to, from) = (importer.pointer_of(pointer)?, self.pointer_to(importer, variable)?);
        self.copy(importer, &to, &from)
    }

    fn copy(self, importer: &mut Importer<'_>, to: &Pointer, from: &Pointer) -> Result<()> {
        let flags = std::mem::take(&mut importer.flags);
        let copied =
            importer.load_datum(from, self.llvm, 0).and_then(|datum| importer.store_datum(to, &datum, self.llvm, 0));
        importer.flags = flags;
        copied
    }
}

/// The IR's pointers for what the function of an entry point takes.
fn payloads(importer: &mut Importer<'_>, entry: usize) -> Vec<Value> {
    let parameters = importer.module.entries[entry].point.parameters.iter();
    let passed = parameters.filter(|each| matches!(each.1.role, Role::RayPayload | Role::HitAttributes));
    let passed: Vec<_> = passed.map(|(id, each)| (id.index(), each.ty)).collect();
    let pointer = |(position, ty): (usize, TypeId)| {
        let pointer = importer.types.pointer(ty);
        importer.floating(Op::Parameter, pointer, position as u64)
    };
    passed.into_iter().map(pointer).collect()
}

fn global_pointer(importer: &mut Importer<'_>, id: ir::GlobalId) -> Value {
    let ty = importer.module.globals[id].ty;
    let pointer = importer.types.pointer(ty);
    importer.floating(Op::Global, pointer, id.index() as u64)
}
