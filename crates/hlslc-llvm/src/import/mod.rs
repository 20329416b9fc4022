//! From an LLVM module to the IR, whatever the language that it was compiled from.
//!
//! The importer knows LLVM. [`Conventions`] know the rest: which functions are shaders, what they share with the
//! application, and what the functions and globals that the module only declares mean.
//!
//! # Attempts
//! The IR needs to know what LLVM does not say: what each pointer can point into, and so which type each piece of
//! memory should have. There is no analysis for that beside the translation. The code is emitted with what is known,
//! and on the way notes what it would have needed. It is then emitted again, until an attempt learns nothing. What is
//! known only grows, so that comes soon. An error counts only if it is made in the last attempt.

mod carry;
mod check;
mod control;
mod instruction;
mod intrinsics;
mod memory;
mod sizes;
mod values;

use std::ops::{Deref, DerefMut};
use std::rc::Rc;

use hlslc_base::{Format, HashMap, HashSet, Span};
use hlslc_interface as interface;
use hlslc_ir::{self as ir, Builder, Value};

use self::carry::{Form, Track};
use self::control::{Activation, ActivationId, Plan, Traps};
pub use self::memory::{Field, Pointer, Shape, ShapeId};
use self::memory::{Memory, Roots};
pub use self::sizes::Sizes;
pub use self::values::Datum;
use crate::model::{FunctionId, GlobalId, Instruction, Module, TypeId, ValueId};
use crate::{Error, Result};

/// Instructions emitted, over all attempts.
const MAX_STEPS: usize = 8_000_000;

/// What a source language adds to LLVM. Each of these is called anew in every attempt, so it must find what it has
/// added to the module before.
pub trait Conventions {
    /// Emits the function `root`, and returns its result, or [`Value::ABSENT`].
    fn enter(&self, importer: &mut Importer<'_>, root: usize, arguments: &[Value]) -> Result<Value>;

    /// Emits a call, or leaves it to the importer, which inlines definitions and knows LLVM's own intrinsics.
    fn call<'a>(&self, importer: &mut Importer<'a>, call: &Call<'a>) -> Result<Option<Datum>>;

    /// The address of a global, or `None` to leave it to the importer. That makes it constant, private to the thread,
    /// or, in address space 3, shared by the group.
    fn global(&self, importer: &mut Importer<'_>, global: GlobalId) -> Result<Option<Pointer>>;

    fn settings(&self) -> Settings {
        Settings::default()
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Settings {
    /// The language has no pointer arithmetic, so an index never leaves its array.
    pub indexes_only_arrays: bool,
    /// Without real 16-bit types, `half` and `i16` have minimum precision, and not 32 bits.
    pub has_minimum_precision: bool,
    /// Every `i64` is a 64-bit integer. Otherwise it is two words, unless the shader proves to need the real thing.
    pub has_int64: bool,
    /// The position in the source map of the module's text, if it has any.
    pub first_position: Option<u32>,
}

/// A function of the IR that the conventions will write.
#[derive(Clone, Debug)]
pub struct Root {
    pub name: String,
    pub parameters: Vec<interface::TypeId>,
    pub result: interface::TypeId,
}

pub struct Call<'a> {
    pub function: FunctionId,
    pub name: &'a str,
    pub instruction: &'a Instruction,
    /// The arguments as LLVM has them, which are of the types that the function takes.
    pub operands: &'a [ValueId],
    pub arguments: Vec<Datum>,
    pub result: TypeId,
}

/// Adds the functions to `module`, which has its interface. Each root's position is its `FunctionId`.
pub fn import(
    source: &Module,
    mut module: ir::Module,
    roots: &[Root],
    conventions: &dyn Conventions,
) -> Result<ir::Module> {
    let (sizes, mut types) = (Sizes::of(source), std::mem::take(&mut module.types));
    let settings = conventions.settings();
    let mut lessons = Lessons { has_int64: settings.has_int64, ..Lessons::default() };
    loop {
        lessons.memory.settle_shapes(&mut types);
        let mut first_error = None;
        module.functions.truncate(0);
        for (position, root) in roots.iter().enumerate() {
            let function = ir::Function::new(&root.name, root.result, Span::NONE);
            let id = lessons.activation(None, position, None);
            let mut builder = Builder::new(&mut types, function, &root.parameters);
            let mut importer = Importer {
                traps: Traps::new(&mut builder),
                builder,
                source,
                sizes: &sizes,
                module: &mut module,
                conventions,
                settings,
                lessons: &mut lessons,
                activation: Activation::new(id, None, Rc::default(), 0),
                callers: Vec::new(),
                current: None,
                variables: HashMap::default(),
                roots: Roots::default(),
                nesting: 0,
                error: None,
                has_given_up: false,
            };
            importer.write_root(position);
            let Importer { builder, error, has_given_up, .. } = importer;
            match error {
                Some(error) if has_given_up => return Err(error),
                _ => first_error = first_error.or(error),
            }
            let function = builder.finish();
            lessons.steps += function.instructions.len();
            module.functions.push(function);
        }
        if lessons.wants_int64 && !lessons.has_int64 {
            lessons.has_int64 = true;
            lessons.forms.clear();
            lessons.memory.forget_uses();
        } else if !std::mem::take(&mut lessons.is_new) {
            return first_error.map_or(Ok(ir::Module { types, ..module }), Err);
        }
    }
}

/// What is kept from one attempt to the next.
#[derive(Default)]
struct Lessons {
    /// This attempt has learnt something that its own code should have known.
    is_new: bool,
    has_int64: bool,
    wants_int64: bool,
    plans: HashMap<FunctionId, Rc<Plan>>,
    activations: HashMap<(Option<ActivationId>, usize, Option<FunctionId>), ActivationId>,
    forms: HashMap<(ActivationId, Track), Form>,
    /// Values that are used outside the region that makes them.
    escaping: HashSet<(ActivationId, ValueId)>,
    memory: Memory,
    steps: usize,
}

impl Lessons {
    fn activation(&mut self, caller: Option<ActivationId>, site: usize, callee: Option<FunctionId>) -> ActivationId {
        let next = ActivationId::new(self.activations.len());
        *self.activations.entry((caller, site, callee)).or_insert(next)
    }
}

/// One attempt at one root. It is the IR's builder too.
pub struct Importer<'a> {
    builder: Builder<'a>,
    pub source: &'a Module,
    pub sizes: &'a Sizes,
    /// Its types are in the builder.
    pub module: &'a mut ir::Module,
    conventions: &'a dyn Conventions,
    settings: Settings,
    lessons: &'a mut Lessons,
    activation: Activation,
    /// The functions around the current one, each with its call.
    callers: Vec<(Option<FunctionId>, Option<&'a Instruction>)>,
    current: Option<&'a Instruction>,
    /// What carries each of a slot's values.
    variables: HashMap<(ActivationId, Track, usize, interface::TypeId), Value>,
    roots: Roots,
    traps: Traps,
    nesting: u32,
    error: Option<Error>,
    has_given_up: bool,
}

impl Importer<'_> {
    fn write_root(&mut self, position: usize) {
        let (conventions, arguments) = (self.conventions, self.function.lists[self.function.body.parameters].to_vec());
        self.initialize_globals();
        match conventions.enter(self, position, &arguments) {
            Ok(result) => _ = self.emit(ir::Op::Return, interface::TypeId::VOID, &[result]),
            Err(error) => self.report(error),
        }
    }

    /// Notes an error at the current instruction. The attempt goes on, since it may yet learn why there is none.
    pub fn report(&mut self, error: Error) {
        self.error = self.error.take().or_else(|| Some(self.placed(error)));
    }

    fn placed(&self, mut error: Error) -> Error {
        let chain = self.callers.iter().copied().chain([(self.activation.function, self.current)]);
        for (function, instruction) in chain.rev() {
            if let Some((function, instruction)) = function.zip(instruction) {
                error = describe(error, self.source, function, instruction);
            }
        }
        error
    }

    fn give_up(&mut self, message: impl Into<String>) {
        if !std::mem::replace(&mut self.has_given_up, true) {
            self.error = Some(self.placed(Error::new(message)));
        }
    }

    /// Counts work that may emit nothing. Returns whether to go on.
    fn spend(&mut self, steps: usize) -> bool {
        self.lessons.steps += steps;
        if self.lessons.steps + 4 * self.function.instructions.len() > MAX_STEPS {
            self.give_up("the shader is too large once its calls are inlined");
        }
        !self.has_given_up
    }

    /// Asks for real 64-bit integers from the next attempt on, if the target has them.
    fn want_int64(&mut self) {
        self.lessons.wants_int64 |= matches!(self.module.target.format, Format::Dxil | Format::Spirv);
    }
}

/// Adds where `instruction` is to an error that does not say yet.
fn describe(error: Error, module: &Module, function: FunctionId, instruction: &Instruction) -> Error {
    let context = || {
        let name = instruction.result.map_or("", |result| module.name_of(result));
        let assignment = if name.is_empty() { String::new() } else { format!("%{name} = ") };
        format!("'{assignment}{}' of function '{}'", instruction.operation.name(), module.function_name(function))
    };
    error.at(instruction.offset).within(context).with_line(instruction.location.and_then(|at| module.source_line(at)))
}

impl<'a> Deref for Importer<'a> {
    type Target = Builder<'a>;

    fn deref(&self) -> &Builder<'a> {
        &self.builder
    }
}

impl DerefMut for Importer<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.builder
    }
}
