//! User functions, and calls with copies in and out.

use hlslc_base::{Format, HashMap, IndexVec, List, Span};
use hlslc_interface::{Type, TypeId, Types};
use hlslc_ir::{Fault, Function, FunctionId, Op, Value};
use hlslc_sema::{self as sema, Category, Direction, ExprId, ExprKind, Object, Program, Storage, Ty, VariableId};
use hlslc_syntax::ast::Modifiers;
use smallvec::SmallVec;

use crate::Context;
use crate::body::{Body, Values};
use crate::interfaces::{Alias, Instance};
use crate::place::{Place, Root};
use crate::usage::root_variable;

#[derive(Default)]
pub(crate) struct Calls {
    ids: IndexVec<sema::FunctionId, Option<FunctionId>>,
    /// The functions that take interfaces, once for each list of classes.
    specialized: HashMap<(sema::FunctionId, Classes), FunctionId>,
    /// Functions that have an id but no code yet.
    pending: Vec<(FunctionId, sema::FunctionId, Classes)>,
}

/// The class behind each parameter that is an interface.
type Classes = SmallVec<[sema::StructId; 2]>;

/// The argument of an `out` or `inout` parameter.
pub(crate) struct Output {
    pub(crate) place: Place,
    pub(crate) precise: bool,
    /// The type of a cast around the argument, which values pass through on their way in and out.
    through: TypeId,
}

impl Context<'_> {
    /// The function's id. Its code follows with [`lower_pending`](Self::lower_pending).
    pub(crate) fn require(&mut self, function: sema::FunctionId, used_at: Span) -> FunctionId {
        if let Some(id) = *self.calls.ids.slot(function) {
            return id;
        }
        let id = self.add_function(function, Classes::new(), used_at);
        *self.calls.ids[function].insert(id)
    }

    fn require_for(&mut self, function: sema::FunctionId, classes: Classes, used_at: Span) -> FunctionId {
        if classes.is_empty() {
            return self.require(function, used_at);
        }
        let key = (function, classes);
        self.calls.specialized.get(&key).copied().unwrap_or_else(|| {
            let id = self.add_function(function, key.1.clone(), used_at);
            *self.calls.specialized.entry(key).or_insert(id)
        })
    }

    fn add_function(&mut self, function: sema::FunctionId, classes: Classes, used_at: Span) -> FunctionId {
        let source = &self.program[function];
        let id = self.module.functions.push(Function::new("", TypeId::VOID, source.span));
        if source.body.is_some() || (self.is_library() && source.owner.is_none()) {
            self.calls.pending.push((id, function, classes));
        } else {
            let message = format!("'{}' is declared, but never defined", self.names.text(source.name));
            self.diagnostics
                .report(hlslc_base::Diagnostic::error(used_at, message).with_note(source.span, "declared here"));
        }
        id
    }

    pub(crate) fn lower_pending(&mut self, types: &mut Types) {
        loop {
            if let Some((id, function, classes)) = self.calls.pending.pop() {
                self.module.functions[id] = self.lower_function(types, function, &classes);
            } else if !self.lower_pending_static(types) {
                return;
            }
        }
    }

    fn lower_function(&mut self, types: &mut Types, id: sema::FunctionId, classes: &[sema::StructId]) -> Function {
        let (program, source) = (self.program, &self.program[id]);
        let parameters = &program[source.parameters];
        let this = source.owner.filter(|_| source.takes_this()).map(|owner| (program[owner].ty, true));
        if !classes.is_empty() {
            // The locals may still be those of this function's last copy.
            self.locals = IndexVec::new();
        }
        let mut remaining = classes.iter();
        let classes = parameters
            .iter()
            .map(|&each| program.is_interface(program[each].ty.ty).then(|| remaining.next()).flatten());
        let classes: SmallVec<[_; 8]> = classes.collect();
        let declared = parameters.iter().zip(&classes).map(|(&each, class)| match class {
            &Some(&class) => (program[class].ty, true),
            None => (program[each].ty.ty, is_pointer(program, each)),
        });
        let parameter_types: SmallVec<[TypeId; 8]> = (this.into_iter().chain(declared))
            .map(|(ty, is_pointer)| {
                let ty = self.convert_type(types, ty);
                if is_pointer { types.pointer(ty) } else { ty }
            })
            .collect();
        let Some(statement) = source.body else { return self.import(types, id, &parameter_types) };
        let result = self.convert_type(types, program[source.result].ty.ty);
        if is_reference(program, program[source.result].ty.ty) {
            self.diagnostics
                .error(source.span, "a function cannot return a ray query or a stream; use an 'out' parameter");
        }
        let function = Function::new(self.names.text(source.name), result, source.span);

        let mut body = Body::new(self, types, function, &parameter_types);
        let arguments = Values::from_slice(&body.function.lists[body.function.body.parameters]);
        let (this, arguments) = arguments.split_at(usize::from(this.is_some()));
        (body.source, body.this) = (Some(id), this.first().copied());
        body.enter_function(id);
        if let (Some(this), true) = (body.this, body.context.module.debug.is_some()) {
            body.name_value("this", source.span, this, 1);
        }
        for (((&parameter, &argument), class), number) in
            parameters.iter().zip(arguments).zip(classes).zip(this.len() + 1..)
        {
            if let Some(&class) = class {
                let instance = Some(Instance { class, pointer: argument });
                body.aliases.insert(parameter, Alias { instance, depth: body.builder.depth() });
                continue;
            }
            let root = if is_pointer(program, parameter) {
                Root::Pointer(argument)
            } else {
                let value = body.precisely(program[parameter].modifiers.contains(Modifiers::PRECISE), |_| argument);
                body.hold(parameter, value)
            };
            *body.context.locals.slot(parameter) = Some(root);
            body.name_variable(parameter, root, number);
        }
        body.apply_inline_attributes(source.attributes);
        body.statement(statement);
        if let Some(end) = source.open_end.filter(|_| body.is_reachable()) {
            body.span = end;
            body.emit_with(Op::Fault, TypeId::VOID, &[], Fault::MissingReturn as u64);
        }
        body.builder.finish()
    }
}

pub(crate) fn is_pointer(program: &Program, parameter: VariableId) -> bool {
    program[parameter].storage != Storage::Parameter(Direction::In) || is_reference(program, program[parameter].ty.ty)
}

/// Queries and streams are never copied.
fn is_reference(program: &Program, ty: Ty) -> bool {
    let ty = program.wrapped_stream(ty).unwrap_or(ty);
    matches!(program[program.types.innermost(ty)], sema::Type::Object(Object::RayQuery { .. } | Object::Stream { .. }))
}

impl Body<'_, '_> {
    pub(crate) fn is_reference(&self, ty: Ty) -> bool {
        is_reference(self.program, ty)
    }

    pub(crate) fn call(
        &mut self,
        mut function: sema::FunctionId,
        this: Option<ExprId>,
        arguments: List<ExprId>,
    ) -> Value {
        if let Some(result) = self.inline_call(function, arguments) {
            return result;
        }
        let (program, span) = (self.program, self.span);
        let mut values = Values::new();
        let mut copies = SmallVec::<[(Output, Value); 2]>::new();
        let (ty, mut classes) = (self.ty(program[program[function].result].ty.ty), Classes::new());
        match this {
            Some(object) if program.is_interface(program[object].ty) => {
                let Some((method, this)) = self.dispatch(function, object) else { return self.anything(ty) };
                function = method;
                values.push(this);
            }
            _ => values.extend(this.map(|this| self.pointer_to(this))),
        }
        // The roots that the callee already has a pointer into.
        let mut lent: Values = values.iter().map(|&this| self.function.root_of(this)).collect();
        for (&argument, &parameter) in program[arguments].iter().zip(&program[program[function].parameters]) {
            let value = match program[argument].kind {
                _ if program.is_interface(program[argument].ty) => {
                    let Some(Instance { class, pointer }) = self.instance(argument) else { return self.anything(ty) };
                    classes.push(class);
                    lent.push(self.function.root_of(pointer));
                    pointer
                }
                ExprKind::Output { place, .. } if self.is_reference(program[argument].ty) => self.pointer_to(place),
                _ if self.is_reference(program[argument].ty) => self.pointer_to(argument),
                ExprKind::Output { place, reads } => {
                    let (output, ty) = (self.output(place), self.ty(program[argument].ty));
                    let direct = output
                        .place
                        .pointer()
                        .filter(|_| output.place.ty == ty && output.through == ty && !output.precise);
                    match direct.filter(|&pointer| self.can_lend(pointer, place, parameter, &lent)) {
                        Some(pointer) => {
                            lent.push(self.function.root_of(pointer));
                            pointer
                        }
                        None => {
                            let copy = self.copy_in(&output, ty, reads);
                            copies.push((output, copy));
                            copy
                        }
                    }
                }
                _ if self.evaluates_backwards() => Value::ABSENT,
                _ => self.value(argument),
            };
            values.push(value);
        }
        self.evaluate_the_rest(&program[arguments], &mut values[usize::from(this.is_some())..]);
        let id = self.context.require_for(function, classes, span);
        let result = self.emit_with(Op::Call, ty, &values, id.index() as u64);
        for (output, copy) in copies {
            let value = self.load(copy);
            self.copy_out(&output, value);
        }
        if ty == TypeId::VOID { Value::ABSENT } else { result }
    }

    /// The language leaves the order of arguments open, but shaders come to rely on DXC's. For DXIL, that is the outputs
    /// and then the inputs from the last to the first. For Vulkan it is as written.
    pub(crate) fn evaluates_backwards(&self) -> bool {
        self.context.options.target.format == Format::Dxil
    }

    /// Gives a value to each input that was put off, which is marked as absent.
    pub(crate) fn evaluate_the_rest(&mut self, arguments: &[ExprId], values: &mut [Value]) {
        for (&argument, value) in arguments.iter().zip(values).rev().filter(|(_, value)| **value == Value::ABSENT) {
            *value = self.value(argument);
        }
    }

    /// The values of arguments that are all inputs.
    pub(crate) fn inputs(&mut self, arguments: &[ExprId]) -> Values {
        if !self.evaluates_backwards() {
            return arguments.iter().map(|&argument| self.value(argument)).collect();
        }
        let mut values = Values::from_elem(Value::ABSENT, arguments.len());
        self.evaluate_the_rest(arguments, &mut values);
        values
    }

    /// Whether the callee may have `pointer` itself instead of a copy.
    fn can_lend(&self, pointer: Value, place: ExprId, parameter: VariableId, lent: &[Value]) -> bool {
        let root = self.function.root_of(pointer);
        if matches!(self.function[root].op, Op::Variable | Op::Argument) {
            // It has no other way to reach the variable, so it cannot tell. `this` could be anywhere.
            return !lent.contains(&root) && Some(root) != self.this;
        }
        // Copying would undo the work of other threads.
        let is_shared =
            root_variable(self.program, place).is_some_and(|each| self.program[each].storage == Storage::GroupShared);
        let is_array = matches!(self.types[self.types.pointee(self.type_of(pointer))], Type::Array { .. });
        (is_shared && is_array) || self.context.usage.is_atomic(parameter)
    }

    /// A pointer through which `expression` can be changed, or one to a copy if it cannot.
    pub(crate) fn pointer_to(&mut self, expression: ExprId) -> Value {
        let place = self.place(expression);
        let source = &self.program[expression];
        place.pointer().filter(|_| source.category == Category::Place || self.is_reference(source.ty)).unwrap_or_else(
            || {
                let value = self.read(&place);
                self.temporary(value)
            },
        )
    }

    pub(crate) fn output(&mut self, place: ExprId) -> Output {
        let (program, through) = (self.program, self.ty(self.program[place].ty));
        let base = |value: ExprId| program.numeric(program[value].ty).map(|(base, _)| base);
        let place = match program[place].kind {
            ExprKind::Convert(inner) if base(inner).zip(base(place)).is_some_and(|(a, b)| a != b) => inner,
            _ => place,
        };
        Output { place: self.place(place), precise: self.is_precise(place), through }
    }

    /// A variable of type `ty` for the callee to work on.
    pub(crate) fn copy_in(&mut self, output: &Output, ty: TypeId, reads: bool) -> Value {
        let copy = self.variable(ty);
        if reads {
            let value = self.read(&output.place);
            let value = self.cast(value, output.through);
            let value = self.cast(value, ty);
            self.store(copy, value);
        }
        copy
    }

    pub(crate) fn copy_out(&mut self, output: &Output, value: Value) {
        let value = self.precisely(output.precise, |this| {
            let value = this.cast(value, output.through);
            this.cast(value, output.place.ty)
        });
        self.write(&output.place, value);
    }
}
