//! The state of lowering one function, and what every part of it needs.

use std::ops::{Deref, DerefMut};

use hlslc_base::HashMap;
use hlslc_interface::{ResourceType, Scalar, Type, TypeId, Types};
use hlslc_ir::{Builder, Flags, Function, Hint, Label, Op, Value};
use hlslc_sema::{self as sema, Program, Ty};
use smallvec::SmallVec;

use crate::Context;
use crate::declare::Summary;
use crate::interfaces::Alias;

/// The most scalars that one value or variable may have.
const MAX_LEAVES: u32 = 1 << 20;

pub(crate) type Values = SmallVec<[Value; 8]>;

/// Dereferences to its builder.
pub(crate) struct Body<'a, 'b> {
    pub(crate) context: &'b mut Context<'a>,
    pub(crate) program: &'a Program,
    pub(crate) builder: Builder<'b>,
    /// `None` in an entry point's wrapper and in a static's initializer.
    pub(crate) source: Option<sema::FunctionId>,
    pub(crate) this: Option<Value>,
    pub(crate) aliases: HashMap<sema::VariableId, Alias>,
    pub(crate) break_to: Option<Label>,
    /// The jump that `continue` is.
    pub(crate) continue_to: Option<(Op, Label)>,
    /// A static's initializer has used something that only its function has.
    pub(crate) needs_frame: bool,
}

impl<'b> Deref for Body<'_, 'b> {
    type Target = Builder<'b>;

    fn deref(&self) -> &Builder<'b> {
        &self.builder
    }
}

impl<'b> DerefMut for Body<'_, 'b> {
    fn deref_mut(&mut self) -> &mut Builder<'b> {
        &mut self.builder
    }
}

impl<'a, 'b> Body<'a, 'b> {
    pub(crate) fn new(
        context: &'b mut Context<'a>,
        types: &'b mut Types,
        function: Function,
        parameters: &[TypeId],
    ) -> Self {
        let builder = Builder::new(types, function, parameters);
        let program = context.program;
        Self {
            context,
            program,
            builder,
            source: None,
            this: None,
            aliases: HashMap::default(),
            break_to: None,
            continue_to: None,
            needs_frame: false,
        }
    }

    #[inline]
    pub(crate) fn ty(&mut self, ty: Ty) -> TypeId {
        self.context.convert_type(self.builder.types, ty)
    }

    #[inline]
    pub(crate) fn type_of(&self, value: Value) -> TypeId {
        self.builder.ty(value)
    }

    /// The scalar of a scalar, vector or matrix.
    pub(crate) fn scalar_of(&self, value: Value) -> Scalar {
        self.types.scalar_of(self.type_of(value)).expect("the checker allows only numbers here")
    }

    pub(crate) fn lanes_of(&self, value: Value) -> u32 {
        self.types.lanes(self.type_of(value))
    }

    pub(crate) fn resource_type(&self, handle: Value) -> ResourceType {
        self.types.resource(self.type_of(handle)).expect("the checker allows only resources here")
    }

    pub(crate) fn summary(&mut self, ty: TypeId) -> Summary {
        self.context.type_map.summary(self.builder.types, ty)
    }

    /// Reports an error at what is being lowered, and gives something to go on with.
    #[cold]
    pub(crate) fn error(&mut self, ty: TypeId, message: impl Into<String>) -> Value {
        self.context.diagnostics.error(self.builder.span, message);
        self.anything(ty)
    }

    /// DXC makes this a warning that is an error by default, since it can sometimes do without the model.
    pub(crate) fn require_model(&mut self, minor: u8, what: &str) {
        if !self.context.options.target.profile.model.at_least(6, minor) {
            let message = format!("{what} needs shader model 6.{minor} or later");
            self.context.diagnostics.warning("hlsl-availability", self.builder.span, message);
        }
    }

    pub(crate) fn anything(&mut self, ty: TypeId) -> Value {
        if ty == TypeId::VOID { Value::ABSENT } else { self.undefined(ty) }
    }

    /// Reports a type that is too large to be taken apart or kept by one thread.
    pub(crate) fn is_too_large(&mut self, ty: TypeId) -> bool {
        let too_large = self.summary(ty).leaves > MAX_LEAVES;
        if too_large {
            self.error(ty, format!("this has more than {MAX_LEAVES} components, which is too large for a shader"));
        }
        too_large
    }

    /// `number`, in the type of a scalar or vector.
    pub(crate) fn like(&mut self, value: Value, number: f64) -> Value {
        let ty = self.type_of(value);
        self.number(ty, number)
    }

    /// `left op right`, with `right` in every lane.
    pub(crate) fn with_number(&mut self, op: Op, left: Value, right: f64) -> Value {
        let right = self.like(left, right);
        self.arithmetic(op, &[left, right])
    }

    pub(crate) fn void(&mut self, op: Op, operands: &[Value]) -> Value {
        self.emit(op, TypeId::VOID, operands);
        Value::ABSENT
    }

    /// A new variable that holds `value`.
    pub(crate) fn temporary(&mut self, value: Value) -> Value {
        let ty = self.type_of(value);
        let pointer = self.variable(ty);
        self.store(pointer, value);
        pointer
    }

    /// Calls `compute` on the operands, or on each of their rows if `ty` is a matrix, together with the type that it is
    /// to give. Operands that are not matrices go to every row.
    #[inline]
    pub(crate) fn by_rows(
        &mut self,
        ty: TypeId,
        operands: &[Value],
        mut compute: impl FnMut(&mut Self, TypeId, &[Value]) -> Value,
    ) -> Value {
        let Type::Matrix { rows, .. } = self.types[ty] else { return compute(self, ty, operands) };
        let row_type = self.types.part(ty, 0);
        let mut results = Values::new();
        for row in 0..rows.into() {
            let mut of_row = Values::from_slice(operands);
            for operand in &mut of_row {
                if matches!(self.types[self.type_of(*operand)], Type::Matrix { .. }) {
                    *operand = self.extract(*operand, row);
                }
            }
            results.push(compute(self, row_type, &of_row));
        }
        self.construct(ty, &results)
    }

    /// One instruction, or one for each row of a matrix.
    pub(crate) fn componentwise(&mut self, op: Op, ty: TypeId, operands: &[Value], immediate: u64) -> Value {
        self.by_rows(ty, operands, |this, ty, operands| this.emit_with(op, ty, operands, immediate))
    }

    /// Runs `then` only if `condition` holds.
    pub(crate) fn when(&mut self, condition: Value, hint: Hint, then: impl FnOnce(&mut Self)) {
        self.open(Op::If, &[condition], hint);
        self.region(then);
        self.region(|_| {});
        self.close(&[]);
    }

    /// Evaluates one of two values. `branch` is called with `true` and with `false`.
    pub(crate) fn choose(
        &mut self,
        condition: Value,
        ty: TypeId,
        mut branch: impl FnMut(&mut Self, bool) -> Value,
    ) -> Value {
        if let Some(bits) = self.function.constant_bits(condition) {
            return branch(self, bits != 0);
        }
        let count = usize::from(ty != TypeId::VOID);
        let label = self.open(Op::If, &[condition], Hint::None);
        for taken in [true, false] {
            self.region(|this| {
                let value = branch(this, taken);
                this.jump(Op::Exit, label, &[value][..count]);
            });
        }
        let results = self.close(&[ty][..count]);
        self.function.lists[results].first().copied().unwrap_or(Value::ABSENT)
    }

    #[inline]
    pub(crate) fn region(&mut self, fill: impl FnOnce(&mut Self)) {
        self.begin_region(&[], &[]);
        fill(self);
        self.end_region();
    }

    /// Evaluates a value, asking that all that leads to it is computed as written if it is `precise`.
    #[inline]
    pub(crate) fn precisely(&mut self, precise: bool, evaluate: impl FnOnce(&mut Self) -> Value) -> Value {
        if !precise {
            return evaluate(self);
        }
        let outer = self.flags;
        self.flags |= Flags::PRECISE;
        let mut value = evaluate(self);
        if value != Value::ABSENT {
            let pointer = self.temporary(value);
            value = self.load(pointer);
        }
        self.flags = outer;
        value
    }

    /// `value`, with its `precise` members marked as such.
    pub(crate) fn with_precise_members(&mut self, value: Value) -> Value {
        let ty = self.type_of(value);
        if !matches!(self.types[ty], Type::Struct(_) | Type::Array { .. })
            || !self.summary(ty).has_precise_members
            || self.is_too_large(ty)
        {
            return value;
        }
        let mut parts = Values::new();
        for index in 0..self.types.part_count(ty).unwrap_or(0) {
            let precise = self.types.members(ty).get(index as usize).is_some_and(|member| member.varying.precise);
            let part = self.extract(value, index);
            parts.push(self.precisely(precise, |this| this.with_precise_members(part)));
        }
        self.construct(ty, &parts)
    }
}
