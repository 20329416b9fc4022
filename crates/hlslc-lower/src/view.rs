//! A uniform array that is cast to another shape, as in `static const float flat[16] = (float[16])packed;`.
//!
//! Copying it would load all of it in every thread. A view finds each scalar in the buffer when it is read.

use hlslc_interface::{Scalar, Type, TypeId};
use hlslc_ir::{Op, Value};
use hlslc_sema::{ExprId, ExprKind, Storage, VariableId};

use crate::body::{Body, Values};
use crate::place::{Place, Root, Selection};
use crate::usage::enclosing_places;

/// Where a part of the view starts in the array: so many elements, and then so many scalars.
#[derive(Clone, Copy)]
pub(crate) struct Position {
    elements: Value,
    scalars: Value,
}

impl Body<'_, '_> {
    /// The view that `variable` is another name for.
    pub(crate) fn view_named(&mut self, variable: VariableId) -> Option<Place> {
        let declared = &self.program[variable];
        let is_fixed = matches!(declared.storage, Storage::Static | Storage::StaticLocal)
            && !self.context.usage.is_written(variable);
        self.view(declared.initializer.filter(|_| is_fixed)?)
    }

    pub(crate) fn view(&mut self, cast: ExprId) -> Option<Place> {
        let program = self.program;
        let ExprKind::Convert(array) = program[cast].kind else { return None };
        let (from, ty) = (self.ty(program[array].ty), self.ty(program[cast].ty));
        let (Type::Array { element, .. }, Type::Array { .. }) = (self.types[from], self.types[ty]) else { return None };
        let is_uniform = enclosing_places(program, array).all(|place| match program[place].kind {
            ExprKind::Variable(variable) => matches!(program[variable].storage, Storage::Uniform { .. }),
            kind => matches!(kind, ExprKind::Field { .. }),
        });
        let is_flat = matches!(self.types[element], Type::Scalar(_) | Type::Vector(..));
        (is_uniform && is_flat && self.summary(ty).leaves <= self.summary(from).leaves).then_some(())?;
        let (pointer, zero) = (self.place(array).pointer()?, self.u32(0));
        Some(Place {
            root: Root::Pointer(pointer),
            selection: Selection::View(Position { elements: zero, scalars: zero }),
            ty,
        })
    }

    /// Moves on by `count` things of `size` scalars.
    pub(crate) fn advance(&mut self, array: Value, mut position: Position, count: Value, size: u32) -> Selection {
        let lanes = self.lanes_in_elements(array);
        let (total, step) = if size.is_multiple_of(lanes) {
            (&mut position.elements, size / lanes)
        } else {
            (&mut position.scalars, size)
        };
        let count = self.convert(count, Scalar::U32);
        let distance = self.with_number(Op::Multiply, count, step.into());
        *total = self.arithmetic(Op::Add, &[*total, distance]);
        Selection::View(position)
    }

    pub(crate) fn read_view(&mut self, array: Value, position: Position, ty: TypeId) -> Value {
        let (lanes, count) = (self.lanes_in_elements(array), self.summary(ty).leaves);
        let read = |offset: u32| {
            let scalars = self.with_number(Op::Add, position.scalars, offset.into());
            let [whole, lane] = [Op::Divide, Op::Remainder].map(|op| self.with_number(op, scalars, lanes.into()));
            let index = self.arithmetic(Op::Add, &[position.elements, whole]);
            let element = self.access(array, index);
            let scalar = self.component_pointer(element, lane);
            self.load(scalar)
        };
        let scalars: Values = (0..count).map(read).collect();
        self.gather_leaves(ty, &scalars)
    }

    fn lanes_in_elements(&self, array: Value) -> u32 {
        self.types.lanes(self.types.part(self.types.pointee(self.type_of(array)), 0))
    }
}
