//! Static and groupshared variables.
//!
//! A static that is never written, and whose initializer folds, is a constant. Any other gets a function that
//! initialises it, and entry points call those in source order.

use hlslc_base::{IndexVec, Span};
use hlslc_interface::{Type, TypeId, Types};
use hlslc_ir::{self as ir, Function, FunctionId, GlobalId, Hint, Op, Value};
use hlslc_sema::{ExprId, Global, Storage, VariableId};
use hlslc_syntax::ast::Modifiers;

use crate::Context;
use crate::body::{Body, Values};
use crate::declare::Summary;
use crate::place::Root;
use crate::usage::may_have_effects;

/// How many initializers are evaluated one inside the other, to see whether they are constant.
const MAX_NESTED_INITIALIZERS: u32 = 16;

#[derive(Default)]
pub(crate) struct Statics {
    homes: IndexVec<VariableId, Option<Home>>,
    /// Variables that need a function to initialise them, and have none yet.
    pending: Vec<(VariableId, GlobalId)>,
    initializers: Vec<(VariableId, GlobalId, FunctionId)>,
    depth: u32,
    /// A uniform's default is being evaluated, so that nothing may be left for the optimiser to fold.
    pub(crate) is_folding_default: bool,
    /// Statics that change must outlive the call of an exported function.
    pub(crate) are_kept: bool,
    /// Says whether those have been initialised.
    kept_guard: Option<GlobalId>,
}

#[derive(Clone)]
enum Home {
    /// The bits of each scalar.
    Constant(Vec<u64>),
    Global(GlobalId),
    /// A static local, and the flag that says whether its declaration has been reached.
    Guarded {
        global: GlobalId,
        guard: GlobalId,
    },
}

impl Context<'_> {
    fn home(&mut self, types: &mut Types, id: VariableId) -> Home {
        if let Some(home) = self.statics.homes.slot(id) {
            return home.clone();
        }
        let variable = &self.program[id];
        let ty = self.convert_type(types, variable.ty.ty);
        let is_static = matches!(variable.storage, Storage::Static | Storage::StaticLocal);
        let is_fixed = is_static && !self.usage.is_written(id);
        let initializer = variable.initializer.filter(|_| is_fixed || variable.storage == Storage::StaticLocal);
        let constant = initializer.and_then(|value| self.constant_bits(types, value));
        let Summary { has_arrays, has_resources, .. } = self.type_map.summary(types, ty);
        let is_kept =
            self.statics.are_kept && !has_resources && (!is_fixed || variable.storage == Storage::StaticLocal);
        let private = || if is_kept { ir::Storage::Kept } else { ir::Storage::Private };
        if let Some(home) = &self.statics.homes[id] {
            // The initializer mentions the variable itself.
            return home.clone();
        }
        let mut add = |ty, storage| {
            let name = self.names.text(variable.name).into();
            self.module.globals.push(ir::Global { name, ty, storage, span: variable.span })
        };
        let home = match constant {
            _ if variable.storage == Storage::GroupShared => Home::Global(add(ty, ir::Storage::Shared)),
            Some(bits) if is_fixed && has_arrays => Home::Global(add(ty, ir::Storage::Constant(bits))),
            Some(bits) if is_fixed => Home::Constant(bits),
            None if variable.storage == Storage::StaticLocal && initializer.is_some() => {
                let guard = add(TypeId::BOOL, private());
                self.statics.pending.push((id, guard));
                Home::Guarded { global: add(ty, private()), guard }
            }
            _ => {
                let global = add(ty, private());
                self.statics.pending.push((id, global));
                Home::Global(global)
            }
        };
        self.statics.homes[id].insert(home).clone()
    }

    /// The scalars of `expression`, if it folds to a constant.
    pub(crate) fn constant_bits(&mut self, types: &mut Types, expression: ExprId) -> Option<Vec<u64>> {
        if self.statics.depth == MAX_NESTED_INITIALIZERS || may_have_effects(self.program, expression) {
            return None;
        }
        self.statics.depth += 1;
        let mut body = Body::new(self, types, Function::new("", TypeId::VOID, Span::NONE), &[]);
        let value = body.value(expression);
        let is_constant = body.function.is_constant(value) && !body.needs_frame;
        let bits = is_constant.then(|| body.leaves(value).iter().map(|&leaf| body.function[leaf].immediate).collect());
        self.statics.depth -= 1;
        bits
    }

    /// The scalars of a uniform's default. Empty if there are none to reflect.
    pub(crate) fn default_bits(&mut self, types: &mut Types, default: ExprId) -> Vec<u64> {
        self.statics.is_folding_default = true;
        let bits = self.constant_bits(types, default);
        self.statics.is_folding_default = false;
        bits.unwrap_or_else(|| {
            let message = "this default cannot be computed, so the reflection leaves it out";
            self.diagnostics.warning("default-values", self.program[default].span, message);
            Vec::new()
        })
    }

    /// Makes sure that initializers which do more than give a value run, even if their variable is not used.
    pub(crate) fn require_static_effects(&mut self, types: &mut Types) {
        let program = self.program;
        for &global in &program.globals {
            if let Global::Variable(id) = global
                && program[id].storage == Storage::Static
                && program[id].initializer.is_some_and(|value| may_have_effects(program, value))
            {
                self.home(types, id);
            }
        }
    }

    /// `false` if there was none.
    pub(crate) fn lower_pending_static(&mut self, types: &mut Types) -> bool {
        let Some((id, global)) = self.statics.pending.pop() else { return false };
        let variable = &self.program[id];
        let is_guard = matches!(self.statics.homes[id], Some(Home::Guarded { .. }));
        let ty = self.module.globals[global].ty;
        let function = Function::new(format!("initialize.{}", self.name_of(id)), TypeId::VOID, variable.span);
        let mut body = Body::new(self, types, function, &[]);
        if !body.is_too_large(ty) && ty != TypeId::VOID && !body.is_reference(variable.ty.ty) {
            let value = match variable.initializer {
                // Old shaders write to their uniforms, and so get a copy.
                _ if matches!(variable.storage, Storage::Uniform { .. }) => match body.uniform(id) {
                    Root::Value(value) => value,
                    Root::Pointer(pointer) | Root::Texel { handle: pointer, .. } => body.load(pointer),
                },
                Some(value) if !is_guard => body.initial_value(id, value),
                _ => {
                    let zero = body.bool(false);
                    body.fill(ty, zero)
                }
            };
            let pointer = body.global(global);
            body.store(pointer, value);
        }
        let function = body.builder.finish();
        self.statics.initializers.push((id, global, self.module.functions.push(function)));
        true
    }
}

impl Body<'_, '_> {
    pub(crate) fn static_root(&mut self, variable: VariableId) -> Root {
        let ty = self.ty(self.program[variable].ty.ty);
        if ty == TypeId::VOID {
            return Root::Value(Value::ABSENT);
        }
        match self.context.home(self.builder.types, variable) {
            Home::Constant(bits) => Root::Value(self.constant_of(ty, &mut bits.into_iter())),
            Home::Global(global)
                if let (true, ir::Storage::Constant(bits)) =
                    (self.context.statics.is_folding_default, &self.context.module.globals[global].storage) =>
            {
                Root::Value(self.constant_of(ty, &mut bits.clone().into_iter()))
            }
            Home::Global(global) | Home::Guarded { global, .. } => Root::Pointer(self.global(global)),
        }
    }

    /// Initialises a static local the first time that its declaration is reached, unless the entry point could.
    pub(crate) fn reach_static_local(&mut self, variable: VariableId) {
        let Some(value) = self.program[variable].initializer else { return };
        let Home::Guarded { global, guard } = self.context.home(self.builder.types, variable) else { return };
        let (pointer, guard) = (self.global(global), self.global(guard));
        let reached = self.load(guard);
        let is_first = self.arithmetic(Op::Not, &[reached]);
        self.when(is_first, Hint::None, |this| {
            let (value, reached) = (this.initial_value(variable, value), this.bool(true));
            this.store(pointer, value);
            this.store(guard, reached);
        });
    }

    pub(crate) fn initialize_statics(&mut self) {
        let mut initializers = self.context.statics.initializers.clone();
        // An initializer can reach, through a call, a variable that is declared after it.
        let computes = |variable: VariableId| {
            let variable = &self.program[variable];
            variable.storage == Storage::Static
                && variable.initializer.is_some_and(|value| !is_literal(self.program, value))
        };
        initializers.sort_by_cached_key(|&(variable, ..)| (computes(variable), variable));
        let mut is_first_call = None;
        for (_, global, function) in initializers {
            let call = |this: &mut Self| _ = this.emit_with(Op::Call, TypeId::VOID, &[], function.index() as u64);
            if self.context.module.globals[global].storage == ir::Storage::Kept {
                let is_first = *is_first_call.get_or_insert_with(|| self.is_first_call());
                self.when(is_first, Hint::None, call);
            } else {
                call(self);
            }
        }
    }

    /// Whether this thread has run none of the library's code before.
    fn is_first_call(&mut self) -> Value {
        let Context { statics, module, .. } = &mut *self.context;
        let flag =
            ir::Global { name: "initialized".into(), ty: TypeId::BOOL, storage: ir::Storage::Kept, span: Span::NONE };
        let guard = *statics.kept_guard.get_or_insert_with(|| module.globals.push(flag));
        let (guard, yes) = (self.global(guard), self.bool(true));
        let was_set = self.load(guard);
        self.store(guard, yes);
        self.arithmetic(Op::Not, &[was_set])
    }

    fn initial_value(&mut self, variable: VariableId, value: ExprId) -> Value {
        self.precisely(self.program[variable].modifiers.contains(Modifiers::PRECISE), |this| this.value(value))
    }

    fn global(&mut self, id: GlobalId) -> Value {
        let pointer = self.builder.types.pointer(self.context.module.globals[id].ty);
        self.floating(Op::Global, pointer, id.index() as u64)
    }

    fn constant_of(&mut self, ty: TypeId, bits: &mut impl Iterator<Item = u64>) -> Value {
        if let Type::Scalar(scalar) = self.types[ty] {
            return self.constant(scalar, bits.next().unwrap_or(0));
        }
        let count = self.types.part_count(ty).unwrap_or(0);
        let parts: Values = (0..count).map(|index| self.constant_of(self.types.part(ty, index), bits)).collect();
        self.construct(ty, &parts)
    }
}

/// Whether `expression` is made of nothing but constants.
fn is_literal(program: &hlslc_sema::Program, expression: ExprId) -> bool {
    match program[expression].kind {
        hlslc_sema::ExprKind::Constant(_) => true,
        hlslc_sema::ExprKind::Convert(operand) => is_literal(program, operand),
        hlslc_sema::ExprKind::Aggregate(operands) => program[operands].iter().all(|&each| is_literal(program, each)),
        _ => false,
    }
}
