//! What an expression designates, and how that is read and written.

use hlslc_interface::{ResourceKind, Scalar, Type, TypeId};
use hlslc_ir::{Fault, Op, Value};
use hlslc_sema::{self as sema, Category, ExprId, ExprKind, Shape, Storage, VariableId};
use smallvec::SmallVec;

use crate::body::{Body, Values};

#[derive(Clone, Copy)]
pub(crate) enum Root {
    /// It can only be read.
    Value(Value),
    Pointer(Value),
    /// `level` may be a sample, or absent.
    Texel {
        handle: Value,
        coordinate: Value,
        level: Value,
    },
}

/// The part of a root that a pointer cannot name.
#[derive(Clone)]
pub(crate) enum Selection {
    Whole,
    /// Of a vector, or of a matrix counted by rows.
    Components(SmallVec<[u8; 4]>),
    /// The same, for one component that is chosen at run time.
    Component(Value),
    /// What a cast to the place's type keeps.
    Start,
    /// A part of an array that is seen in another shape. It can only be read.
    View(crate::view::Position),
    Bits {
        offset: u8,
        width: u8,
    },
}

#[derive(Clone)]
pub(crate) struct Place {
    pub(crate) root: Root,
    pub(crate) selection: Selection,
    /// Of what is read or written.
    pub(crate) ty: TypeId,
}

impl Place {
    fn whole(root: Root, ty: TypeId) -> Self {
        Self { root, selection: Selection::Whole, ty }
    }

    /// A pointer to exactly this place.
    pub(crate) fn pointer(&self) -> Option<Value> {
        if let (Root::Pointer(pointer), Selection::Whole) = (self.root, &self.selection) { Some(pointer) } else { None }
    }
}

impl Body<'_, '_> {
    /// Any expression has one. If it is not a place, the root is its value.
    pub(crate) fn place(&mut self, id: ExprId) -> Place {
        let expression = &self.program[id];
        let outer = std::mem::replace(&mut self.span, expression.span);
        let ty = self.ty(expression.ty);
        let place = match expression.kind {
            ExprKind::Variable(variable) => {
                self.view_named(variable).unwrap_or_else(|| Place::whole(self.variable_root(variable), ty))
            }
            ExprKind::Convert(_) if let Some(view) = self.view(id) => view,
            ExprKind::Declare(variable) => {
                self.declare(variable);
                Place::whole(self.variable_root(variable), ty)
            }
            ExprKind::This => {
                self.needs_frame |= self.this.is_none();
                Place::whole(self.this.map_or_else(|| Root::Value(self.undefined(ty)), Root::Pointer), ty)
            }
            ExprKind::Field { object, .. } | ExprKind::Index { object, .. }
                if self.program.wrapped_stream(self.program[object].ty).is_some() =>
            {
                if let ExprKind::Index { index, .. } = expression.kind {
                    self.value(index);
                }
                self.place(object)
            }
            ExprKind::Field { object, part } => self.field(object, part, ty),
            ExprKind::Swizzle { object, lanes } => {
                let object = self.place(object);
                self.components(object, lanes.as_slice(), ty)
            }
            ExprKind::Index { object, .. }
                if matches!(self.program[self.program[object].ty], sema::Type::Array { len: None, .. })
                    && !matches!(
                        self.program[self.program.types.innermost(self.program[object].ty)],
                        sema::Type::Object(_)
                    ) =>
            {
                Place::whole(Root::Value(self.error(ty, "this array has no length, so it has no elements")), ty)
            }
            ExprKind::Index { object, index } => {
                let is_single_lane =
                    matches!(self.program.numeric(self.program[object].ty), Some((_, Shape::Vector(1))));
                self.check_subscript(object, index);
                let early = self.program.dialect.evaluates_indices_first().then(|| self.value(index));
                let (object, index) = (self.place(object), early.unwrap_or_else(|| self.value(index)));
                if is_single_lane { object } else { self.element(object, index, ty) }
            }
            ExprKind::Contents(pointer)
                if let sema::Type::Object(sema::Object::DevicePointer { row_major, alignment, .. }) =
                    self.program[self.program[pointer].ty] =>
            {
                let address = self.value(pointer);
                Place::whole(Root::Pointer(self.at_address(ty, address, alignment, row_major)), ty)
            }
            ExprKind::Contents(buffer) => {
                let handle = self.value(buffer);
                Place::whole(self.buffer_struct(buffer, handle, ty), ty)
            }
            ExprKind::Element { resource, coordinate, level } => {
                let handle = self.value(resource);
                let level = level.map(|level| self.value(level));
                let coordinate = self.value(coordinate);
                let is_node = matches!(self.types[self.type_of(handle)], Type::Node(_));
                Place::whole(
                    if is_node {
                        self.node_element(handle, coordinate, ty)
                    } else {
                        self.resource_element(handle, coordinate, level)
                    },
                    ty,
                )
            }
            ExprKind::Convert(operand)
                if expression.category != Category::Value || self.base_path(operand, id).is_some() =>
            {
                self.converted_place(operand, id)
            }
            ExprKind::Aggregate(_) if matches!(self.types[ty], Type::RayQuery { .. }) => {
                Place::whole(Root::Pointer(self.variable(ty)), ty)
            }
            ExprKind::Assign { target, value } => self.assign(target, value).0,
            ExprKind::Update { op, target, value, gives_old: false } => self.update(op, target, value).0,
            _ => Place::whole(Root::Value(self.value(id)), ty),
        };
        self.span = outer;
        place
    }

    fn check_subscript(&mut self, object: ExprId, index: ExprId) {
        let Some(index) = self.program.constant(index).filter(|_| self.program.dialect.checks_in_final_code()) else {
            return;
        };
        let ty = self.ty(self.program[object].ty);
        if self.types.part_count(ty).is_some_and(|len| !(0..len.into()).contains(&index.as_integer())) {
            self.emit_with(Op::Fault, TypeId::VOID, &[], Fault::IndexOutOfBounds as u64);
        }
    }

    pub(crate) fn variable_root(&mut self, variable: VariableId) -> Root {
        if let Some(pointer) = self.inline_variable(variable) {
            return Root::Pointer(pointer);
        }
        match self.program[variable].storage {
            Storage::Uniform { .. } if !self.context.usage.is_written(variable) => self.uniform(variable),
            Storage::Uniform { .. } | Storage::Static | Storage::StaticLocal | Storage::GroupShared => {
                self.static_root(variable)
            }
            _ => self.context.locals.get(variable).copied().flatten().filter(|_| self.source.is_some()).unwrap_or_else(
                || {
                    self.needs_frame = true;
                    let ty = self.ty(self.program[variable].ty.ty);
                    Root::Value(self.anything(ty))
                },
            ),
        }
    }

    fn field(&mut self, object: ExprId, part: u32, ty: TypeId) -> Place {
        let sema::Type::Struct(id) = self.program[self.program[object].ty] else {
            unreachable!("only structs have fields")
        };
        let object = self.place(object);
        let slot = self.context.type_map.slot(id, part);
        if let (Root::Pointer(array), &Selection::View(position), None) = (object.root, &object.selection, slot.bits) {
            let before = (0..slot.member).map(|member| self.summary(self.types.part(object.ty, member)).leaves).sum();
            let one = self.u32(1);
            return Place { root: object.root, selection: self.advance(array, position, one, before), ty };
        }
        let root = self.part(&object, slot.member);
        let selection = slot.bits.map_or(Selection::Whole, |(offset, width)| Selection::Bits { offset, width });
        Place { root, selection, ty }
    }

    fn part(&mut self, object: &Place, part: u32) -> Root {
        match object.pointer() {
            Some(pointer) => Root::Pointer(self.access_part(pointer, part)),
            None => {
                let whole = self.read(object);
                Root::Value(self.extract(whole, part))
            }
        }
    }

    /// The members that lead from the struct that `derived` is to the one that `base` is.
    pub(crate) fn base_path(&self, derived: ExprId, base: ExprId) -> Option<Vec<u32>> {
        match (self.program[self.program[derived].ty], self.program[self.program[base].ty]) {
            (sema::Type::Struct(derived), sema::Type::Struct(base)) => self.program.base_path(derived, base),
            _ => None,
        }
    }

    /// A cast that still designates its operand, or the start of it.
    fn converted_place(&mut self, operand: ExprId, converted: ExprId) -> Place {
        let (mut place, ty) = (self.place(operand), self.ty(self.program[converted].ty));
        if let Some(path) = self.base_path(operand, converted) {
            for part in path {
                place = Place::whole(self.part(&place, part), self.types.part(place.ty, part));
            }
            return place;
        }
        self.narrow(place, ty)
    }

    fn narrow(&mut self, place: Place, ty: TypeId) -> Place {
        match (self.types[place.ty], self.types[ty]) {
            _ if place.ty == ty => place,
            (Type::Vector(..) | Type::Matrix { .. }, Type::Scalar(_) | Type::Vector(_, ..=4)) => {
                let lanes = self.types.lanes(ty) as usize;
                self.components(place, &[0, 1, 2, 3][..lanes], ty)
            }
            (Type::Matrix { .. }, Type::Matrix { .. }) if matches!((place.root, &place.selection), (Root::Pointer(pointer), Selection::Start) if self.lines_up(pointer, ty)) => {
                Place { ty, ..place }
            }
            _ if place.pointer().is_some() => Place { root: place.root, selection: Selection::Start, ty },
            _ => {
                let value = self.read(&place);
                Place::whole(Root::Value(self.cast(value, ty)), ty)
            }
        }
    }

    fn components(&mut self, object: Place, lanes: &[u8], ty: TypeId) -> Place {
        let selection = match object.selection {
            _ if object.ty == ty && lanes.iter().copied().eq(0..lanes.len() as u8) => return object,
            Selection::Components(outer) => lanes.iter().map(|&lane| outer[usize::from(lane)]).collect(),
            Selection::Whole => lanes.into(),
            Selection::Start if let Some(lanes) = self.in_whole_matrix(&object, lanes) => lanes,
            Selection::Component(_) | Selection::Start | Selection::View(_) | Selection::Bits { .. } => {
                let value = Place::whole(Root::Value(self.read(&object)), object.ty);
                return self.components(value, lanes, ty);
            }
        };
        Place { root: object.root, selection: Selection::Components(selection), ty }
    }

    /// Where components of a matrix's corner are in that matrix.
    fn in_whole_matrix(&self, corner: &Place, lanes: &[u8]) -> Option<SmallVec<[u8; 4]>> {
        let Root::Pointer(pointer) = corner.root else { return None };
        let whole = self.types.pointee(self.type_of(pointer));
        let (Type::Matrix { columns: all, .. }, Type::Matrix { columns, .. }) =
            (self.types[whole], self.types[corner.ty])
        else {
            return None;
        };
        Some(lanes.iter().map(|lane| lane / columns * all + lane % columns).collect())
    }

    /// Whether each element or row of `start` is the start of the same one of what `pointer` points to.
    fn lines_up(&self, pointer: Value, start: TypeId) -> bool {
        match (self.types[self.types.pointee(self.type_of(pointer))], self.types[start]) {
            (Type::Array { element: a, .. }, Type::Array { element: b, .. }) => a == b,
            (whole, start) => matches!((whole, start), (Type::Matrix { .. }, Type::Matrix { .. })),
        }
    }

    fn element(&mut self, object: Place, index: Value, ty: TypeId) -> Place {
        let is_vector = matches!(self.types[object.ty], Type::Vector(..));
        let selection = match (object.root, &object.selection) {
            (Root::Pointer(pointer), Selection::Whole) => {
                return Place::whole(Root::Pointer(self.access(pointer, index)), ty);
            }
            (Root::Pointer(pointer), Selection::Start) if self.lines_up(pointer, object.ty) => {
                let pointer = self.access(pointer, index);
                let whole = self.types.pointee(self.type_of(pointer));
                return self.narrow(Place::whole(Root::Pointer(pointer), whole), ty);
            }
            (Root::Pointer(array), &Selection::View(position)) => {
                let size = self.summary(ty).leaves;
                self.advance(array, position, index, size)
            }
            (Root::Texel { .. }, Selection::Whole) if is_vector => Selection::Component(index),
            (Root::Pointer(_) | Root::Texel { .. }, Selection::Components(lanes)) => {
                let lanes: Values = lanes.iter().map(|&lane| self.u32(lane.into())).collect();
                let lanes = self.vector(&lanes);
                Selection::Component(self.index(lanes, index))
            }
            _ => {
                let whole = self.read(&object);
                return Place::whole(Root::Value(self.index(whole, index)), ty);
            }
        };
        Place { root: object.root, selection, ty }
    }

    fn index(&mut self, aggregate: Value, index: Value) -> Value {
        let ty = self.type_of(aggregate);
        let part = self.types.part(ty, 0);
        match self
            .function
            .constant_bits(index)
            .filter(|&at| self.types.part_count(ty).is_some_and(|len| at < len.into()))
        {
            Some(at) => self.extract(aggregate, at as u32),
            None => self.emit(Op::Index, part, &[aggregate, index]),
        }
    }

    pub(crate) fn resource_element(&mut self, handle: Value, coordinate: Value, level: Option<Value>) -> Root {
        let resource = self.resource_type(handle);
        let has_level = match resource.kind {
            kind if kind.is_structured() => {
                let contents = self.contents(handle);
                return Root::Pointer(self.access(contents, coordinate));
            }
            ResourceKind::Texture(_) => !resource.is_writable(),
            kind => matches!(kind, ResourceKind::MultisampledTexture { .. }),
        };
        Root::Texel {
            handle,
            coordinate,
            level: level.unwrap_or_else(|| if has_level { self.u32(0) } else { Value::ABSENT }),
        }
    }

    pub(crate) fn read(&mut self, place: &Place) -> Value {
        if let (Root::Pointer(pointer), Selection::Components(lanes)) = (place.root, &place.selection)
            && lanes.len() == 1
            && self.function[pointer].op != Op::Variable
        {
            let lane = self.u32(lanes[0].into());
            let pointer = self.component_pointer(pointer, lane);
            return self.load(pointer);
        }
        if let (Root::Pointer(array), &Selection::View(position)) = (place.root, &place.selection) {
            return self.read_view(array, position, place.ty);
        }
        let whole = self.read_root(place.root);
        match place.selection {
            Selection::Whole if self.type_of(whole) == place.ty => whole,
            Selection::Whole | Selection::Start | Selection::View(_) => self.cast(whole, place.ty),
            Selection::Components(ref lanes) => match self.types[self.type_of(whole)] {
                Type::Matrix { columns, .. } => {
                    let component = |&lane: &u8| {
                        let row = self.extract(whole, (lane / columns).into());
                        self.lane(row, (lane % columns).into())
                    };
                    let components: Values = lanes.iter().map(component).collect();
                    self.vector(&components)
                }
                _ => self.swizzle(whole, lanes),
            },
            Selection::Component(index) => {
                let components = self.leaves(whole);
                let ty = self.types.array(place.ty, components.len() as u32);
                let flat =
                    if components.len() <= 4 { self.vector(&components) } else { self.construct(ty, &components) };
                if components.len() == 1 { flat } else { self.index(flat, index) }
            }
            Selection::Bits { offset, width } => {
                let scalar = self.types.scalar_of(place.ty).unwrap_or(Scalar::U32);
                self.read_bits(whole, offset, width, scalar)
            }
        }
    }

    fn read_root(&mut self, root: Root) -> Value {
        match root {
            Root::Value(value) => value,
            Root::Pointer(pointer) => self.load(pointer),
            Root::Texel { handle, coordinate, level } => {
                let ty = self.resource_type(handle).element;
                self.emit(Op::TexelLoad, ty, &[handle, coordinate, level, Value::ABSENT])
            }
        }
    }

    /// Memory that other threads see is written only where the place is. A texel can only be written whole.
    pub(crate) fn write(&mut self, place: &Place, value: Value) {
        match (place.root, &place.selection) {
            (Root::Value(_), _) | (_, Selection::View(_)) => _ = self.error(TypeId::VOID, "this cannot be assigned to"),
            (Root::Pointer(pointer), Selection::Whole) => self.store(pointer, value),
            (Root::Pointer(pointer), Selection::Start) if self.lines_up(pointer, place.ty) => {
                for position in 0..self.types.part_count(place.ty).unwrap_or(0) {
                    let (index, part) = (self.u32(position), self.extract(value, position));
                    let element = self.element(place.clone(), index, self.type_of(part));
                    self.write(&element, part);
                }
            }
            (Root::Pointer(pointer), Selection::Start) => {
                let scalars = self.leaves(value);
                self.store_scalars(pointer, &mut scalars.as_slice());
            }
            (Root::Pointer(pointer), Selection::Components(lanes)) => {
                for (&lane, source) in lanes.iter().zip(0..) {
                    let (lane, component) = (self.u32(lane.into()), self.lane(value, source));
                    let pointer = self.component_pointer(pointer, lane);
                    self.store(pointer, component);
                }
            }
            (Root::Pointer(pointer), &Selection::Component(index)) => {
                let pointer = self.component_pointer(pointer, index);
                self.store(pointer, value);
            }
            (Root::Pointer(pointer), &Selection::Bits { offset, width }) => {
                let unit = self.load(pointer);
                let unit = self.write_bits(unit, offset, width, value);
                self.store(pointer, unit);
            }
            (Root::Texel { handle, coordinate, level }, selection) => {
                let texel = self.changed_texel(place.root, selection, value);
                let ty = self.resource_type(handle).element;
                let texel = self.cast(texel, ty);
                self.void(Op::TexelStore, &[handle, coordinate, level, texel]);
            }
        }
    }

    /// Stores to the first scalars behind `pointer`, as many as there are.
    fn store_scalars(&mut self, pointer: Value, scalars: &mut &[Value]) {
        let Some(count) = self.types.part_count(self.types.pointee(self.type_of(pointer))) else {
            return scalars.split_off_first().into_iter().for_each(|&scalar| self.store(pointer, scalar));
        };
        for index in 0..count {
            if !scalars.is_empty() {
                let part = self.access_part(pointer, index);
                self.store_scalars(part, scalars);
            }
        }
    }

    fn changed_texel(&mut self, root: Root, selection: &Selection, value: Value) -> Value {
        if matches!(selection, Selection::Whole) {
            return value;
        }
        let old = self.read_root(root);
        let mut lanes = self.leaves(old);
        for (lane, position) in lanes.iter_mut().zip(0u8..) {
            match *selection {
                Selection::Components(ref written) => {
                    if let Some(source) = written.iter().position(|&each| each == position) {
                        *lane = self.lane(value, source as u32);
                    }
                }
                Selection::Component(index) => {
                    let position = self.like(index, position.into());
                    let chosen = self.test(Op::Equal, &[index, position]);
                    *lane = self.select(chosen, value, *lane);
                }
                _ => {}
            }
        }
        self.vector(&lanes)
    }

    /// A pointer to one component of a scalar, vector or matrix, counted by rows.
    pub(crate) fn component_pointer(&mut self, pointer: Value, index: Value) -> Value {
        match self.types[self.types.pointee(self.type_of(pointer))] {
            Type::Vector(..) | Type::Matrix { columns: 1, .. } => self.access(pointer, index),
            Type::Matrix { columns, .. } => {
                let [row, column] = [Op::Divide, Op::Remainder].map(|op| self.with_number(op, index, columns.into()));
                let row = self.access(pointer, row);
                self.access(row, column)
            }
            _ => pointer,
        }
    }

    pub(crate) fn read_bits(&mut self, unit: Value, offset: u8, width: u8, scalar: Scalar) -> Value {
        let storage = if scalar == Scalar::Bool { Scalar::U32 } else { scalar };
        let unit = self.convert(unit, storage);
        let field = if storage.is_signed() {
            let spare = storage.bits() - u32::from(width);
            let high = self.with_number(Op::ShiftLeft, unit, (spare - u32::from(offset)).into());
            self.with_number(Op::ShiftRight, high, spare.into())
        } else {
            let (low, mask) =
                (self.with_number(Op::ShiftRight, unit, offset.into()), self.constant(storage, low_bits(width)));
            self.arithmetic(Op::And, &[low, mask])
        };
        self.convert(field, scalar)
    }

    /// `unit`, with `value` in some of its bits.
    pub(crate) fn write_bits(&mut self, unit: Value, offset: u8, width: u8, value: Value) -> Value {
        let scalar = self.scalar_of(unit);
        let (value, mask) = (self.convert(value, scalar), self.constant(scalar, low_bits(width)));
        let field = self.arithmetic(Op::And, &[value, mask]);
        let field = self.with_number(Op::ShiftLeft, field, offset.into());
        let others = self.constant(scalar, !(low_bits(width) << offset));
        let kept = self.arithmetic(Op::And, &[unit, others]);
        self.arithmetic(Op::Or, &[kept, field])
    }
}

fn low_bits(count: u8) -> u64 {
    ((1u128 << count) - 1) as u64
}
