//! Reading and writing scalars and vectors, in whichever object a pointer leads to.

use hlslc_interface::{ResourceKind, Scalar, Type};
use hlslc_ir::{Op, Value, Values};

use super::Pointer;
use super::atomics::Update;
use super::cells::{Address, Cell};
use super::inference::Use;
use super::objects::{Layer, Object, ObjectId, Storage};
use super::offset::{Congruence, Offset};
use super::paths::split;
use super::shape::ShapeId;
use crate::import::Importer;
use crate::import::values::Piece;
use crate::{Error, Result, fail};

/// A scalar or a vector in memory. A lane has 1, 2, 4 or 8 bytes, which may be fewer than its scalar has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Unit {
    pub(super) size: u32,
    pub(super) scalar: Scalar,
    pub(super) lanes: u32,
}

impl Unit {
    pub(super) const WORD: Self = Self::bytes(4);

    pub(super) const fn bytes(size: u32) -> Self {
        Self { size, scalar: Scalar::U32, lanes: 1 }
    }

    /// Of each lane, in bits.
    pub(super) fn width(self) -> u32 {
        8 * self.size / self.lanes
    }

    pub(super) fn lane(self) -> Self {
        Self { size: self.size / self.lanes, lanes: 1, ..self }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Action {
    Read,
    Write(Value),
    Update(Update),
}

/// An action on a unit, so many bytes from a pointer.
pub(super) type Step = (u32, Unit, Action);

/// How the IR gets at an object.
#[derive(Clone, Copy)]
enum Place {
    Nowhere,
    Memory { root: Value, shape: ShapeId, is_shared: bool },
    Constant(ObjectId, Layer, Option<ShapeId>),
    Raw(Value),
    Texels(Value, ShapeId),
}

impl Importer<'_> {
    /// Returns what each step reads, which is absent if it is undefined.
    pub(super) fn act(&mut self, pointer: &Pointer, layer: Layer, steps: &[Step]) -> Values {
        self.act_on_some(&pointer.targets, pointer, layer, steps)
    }

    /// Notes the steps as uses of the memory, and then takes them.
    pub(super) fn note_and_act(&mut self, pointer: &Pointer, layer: Layer, steps: &[Step]) -> Values {
        for &(start, unit, action) in steps {
            let (size, is_atomic) = (unit.lane().size, matches!(action, Action::Update(_)));
            for lane in 0..unit.lanes {
                let at = pointer.offset.congruence().plus(Congruence::new((start + lane * size).into(), 0));
                self.note_use(
                    pointer,
                    layer,
                    Use { at, size, scalar: Some(unit.scalar), is_atomic },
                    matches!(action, Action::Write(_)),
                );
            }
        }
        self.act(pointer, layer, steps)
    }

    pub(super) fn note_use(&mut self, pointer: &Pointer, layer: Layer, used: Use, only_writes: bool) {
        for &target in &pointer.targets {
            self.paint(target);
            let Some(owned) = self.lessons.memory.owned(target) else { continue };
            let is_folded = owned.storage == Storage::Constant && used.at.stride == 0;
            let contents = &mut owned.layers[layer as usize];
            if !is_folded && (layer == Layer::Data || !only_writes || !contents.uses.is_empty()) {
                self.lessons.is_new |= contents.uses.insert(used);
            }
        }
    }

    /// The shape of what `pointer` points into, if there is only one, and whether it is given and not inferred.
    pub(super) fn shape_behind(&self, pointer: &Pointer, layer: Layer) -> Option<(ShapeId, bool)> {
        match &self.lessons.memory.objects[*pointer.targets.first().filter(|_| pointer.targets.len() == 1)?] {
            Object::Owned(owned) => Some((owned.layers[layer as usize].shape?, false)),
            &Object::Resource { shape: Some(shape), .. } | &Object::Typed { shape, .. } => Some((shape, true)),
            _ => None,
        }
    }

    fn act_on_some(&mut self, targets: &[ObjectId], pointer: &Pointer, layer: Layer, steps: &[Step]) -> Values {
        let is_empty =
            |target: &ObjectId| matches!(self.lessons.memory.objects[*target], Object::Null | Object::Function(_));
        let targets: Vec<_> = targets.iter().filter(|target| !is_empty(target)).copied().collect();
        if targets.len() > 1 && self.spend(steps.len()) {
            let ((low, high), tag) = (targets.split_at(targets.len() / 2), self.tag_of(pointer));
            let is_low = self.with_word(Op::Less, tag, high[0].index() as u32);
            return self.either(is_low, &mut |this, is_low| {
                this.act_on_some(if is_low { low } else { high }, pointer, layer, steps)
            });
        }
        let writes = steps.iter().any(|step| !matches!(step.2, Action::Read));
        let place = targets.first().map_or(Ok(Place::Nowhere), |&target| self.place(target, pointer, layer, writes));
        let place = place.unwrap_or_else(|error| {
            self.report(error);
            Place::Nowhere
        });
        steps
            .iter()
            .map(|&(start, unit, action)| self.act_at(place, &pointer.offset.plus(start.into()), unit, action))
            .collect()
    }

    fn place(&mut self, object: ObjectId, pointer: &Pointer, layer: Layer, writes: bool) -> Result<Place> {
        // One of several targets may be there only because too little is known.
        let read_only = || match pointer.targets.len() {
            1 => Err(Error::new("this writes to memory that can only be read")),
            _ => Ok(Place::Nowhere),
        };
        Ok(match &self.lessons.memory.objects[object] {
            Object::Broken(error) => return Err(error.clone()),
            Object::Owned(owned) => match (owned.storage, owned.layers[layer as usize].shape) {
                (Storage::Constant, _) if writes => return read_only(),
                (Storage::Constant, shape) => Place::Constant(object, layer, shape),
                (_, None) => Place::Nowhere,
                (storage, Some(shape)) => Place::Memory {
                    root: self.owned_root(object, layer, shape),
                    shape,
                    is_shared: storage == Storage::Shared,
                },
            },
            &Object::Typed { floating, shape } if layer == Layer::Data => {
                let Some(root) = self.root_pointer(object, floating, self.shape_type(shape)) else {
                    fail!("this uses a pointer outside the branch or the iteration that it comes from");
                };
                let source = self.function[self.function.root_of(root)];
                let is_shared = match source.op {
                    Op::Global => self.module.globals[source.id()].storage == hlslc_ir::Storage::Shared,
                    op => !matches!(op, Op::Variable | Op::Argument | Op::Parameter),
                };
                Place::Memory { root, shape, is_shared }
            }
            &Object::Resource { id, member, shape } if layer == Layer::Data => {
                let handle = self.handle_of(id, pointer);
                let Type::Resource(resource) = self.types[self.ty(handle)] else { return Ok(Place::Nowhere) };
                match (resource.kind, shape) {
                    _ if writes && !resource.is_writable() => return read_only(),
                    (ResourceKind::RawBuffer, _) => Place::Raw(handle),
                    (ResourceKind::TypedBuffer, Some(shape)) => Place::Texels(handle, shape),
                    (kind, Some(shape)) => {
                        let array = Type::Array { element: resource.element, len: None };
                        let contents = if kind.is_structured() { self.types.intern(array) } else { resource.element };
                        let contents = self.types.pointer(contents);
                        let root = self.emit(Op::Contents, contents, &[handle]);
                        Place::Memory {
                            root: member.map_or(root, |member| self.access_part(root, member)),
                            shape,
                            is_shared: true,
                        }
                    }
                    (_, None) => fail!("a {} has no memory to point into", resource.name()),
                }
            }
            _ => Place::Nowhere,
        })
    }

    fn act_at(&mut self, place: Place, offset: &Offset, unit: Unit, action: Action) -> Value {
        let at = offset.congruence();
        match place {
            Place::Constant(object, layer, _) if at.stride == 0 && unit.lanes == 1 => {
                self.first_scalar(object, layer, at.constant, unit.size, unit.scalar)
            }
            Place::Constant(object, layer, Some(shape)) if at.stride != 0 => {
                let root = self.owned_root(object, layer, shape);
                self.act_at(Place::Memory { root, shape, is_shared: false }, offset, unit, action)
            }
            Place::Nowhere => Value::ABSENT,
            Place::Constant(..) if unit.lanes == 1 => Value::ABSENT,
            Place::Memory { root, shape, is_shared } if self.fits(shape, offset, unit) => {
                self.follow(root, shape, offset, unit, &mut |this, pointer, shape, offset| {
                    let cell = Cell {
                        address: Address::Pointer(pointer),
                        unit: this.unit_of(shape).unwrap_or(unit),
                        is_shared,
                    };
                    let byte = this.total(offset);
                    this.act_on_cell(cell, byte, unit, action)
                })
            }
            Place::Raw(handle)
                if at.is_multiple_of(4)
                    && (unit.width() == 32 || unit.width() == 64 && matches!(action, Action::Update(_))) =>
            {
                let (address, byte) = (Address::Raw(handle, self.total(offset)), self.u32(0));
                self.act_on_cell(Cell { address, unit, is_shared: true }, byte, unit, action)
            }
            Place::Raw(handle) if unit.lanes == 1 && unit.size < 4 && at.is_multiple_of(unit.size) => {
                let total = self.total(offset);
                let (word, byte) = (self.with_word(Op::And, total, !3), self.with_word(Op::And, total, 3));
                self.act_on_cell(
                    Cell { address: Address::Raw(handle, word), unit: Unit::WORD, is_shared: true },
                    byte,
                    unit,
                    action,
                )
            }
            Place::Texels(handle, shape)
                if let Some(texel) = self.unit_of(shape)
                    && self.fits(shape, &split(offset, texel.size).inner, unit) =>
            {
                let (index, inner) = self.element_at(offset, texel.size);
                let cell = Cell { address: Address::Texel(handle, index), unit: texel, is_shared: true };
                self.act_on_texel(cell, shape, &inner, unit, action)
            }
            _ => self.act_in_parts(place, offset, unit, action),
        }
    }

    /// A lane of a texel is written by writing all of it.
    fn act_on_texel(&mut self, cell: Cell, shape: ShapeId, offset: &Offset, unit: Unit, action: Action) -> Value {
        if cell.unit.lanes == unit.lanes {
            let byte = self.total(offset);
            return self.act_on_cell(cell, byte, unit, action);
        }
        let (ty, texel) = (self.shape_type(shape), self.load_cell(cell));
        let root = self.variable(ty);
        self.store(root, texel);
        let result = self.act_at(Place::Memory { root, shape, is_shared: false }, offset, unit, action);
        match action {
            Action::Read => {}
            Action::Write(_) => {
                let texel = self.load(root);
                self.store_cell(cell, texel);
            }
            Action::Update(_) => self.report(Error::new("an atomic operation needs a texel that is a scalar")),
        }
        result
    }

    /// Lane by lane, or else half by half.
    fn act_in_parts(&mut self, place: Place, offset: &Offset, unit: Unit, action: Action) -> Value {
        if let Action::Update(_) = action {
            self.report(Error::new("an atomic operation is not on one aligned scalar"));
            return Value::ABSENT;
        }
        let (part, mut pieces) = (if unit.lanes > 1 { unit.lane() } else { Unit::bytes(unit.size / 2) }, Vec::new());
        for start in (0..unit.size).step_by(part.size.max(1) as usize).filter(|_| part.size > 0) {
            let action = match action {
                Action::Write(value) if unit.lanes > 1 => Action::Write(self.extract(value, start / part.size)),
                Action::Write(value) => {
                    let whole = Piece { value, offset: 0, width: unit.width() };
                    Action::Write(self.gather(&[whole], (8 * start).into(), part.width(), part.scalar))
                }
                other => other,
            };
            if matches!(action, Action::Write(value) if self.function[value].op == Op::Undefined) {
                continue;
            }
            let value = self.act_at(place, &offset.plus(start.into()), part, action);
            pieces.extend(value.present().map(|value| Piece {
                value,
                offset: (8 * start).into(),
                width: part.width(),
            }));
        }
        if pieces.is_empty() { Value::ABSENT } else { self.gather_unit(&pieces, 0, unit) }
    }

    pub(super) fn gather_unit(&mut self, pieces: &[Piece], start: u32, unit: Unit) -> Value {
        let lane = |lane| self.gather(pieces, u64::from(8 * start + lane * unit.width()), unit.width(), unit.scalar);
        let lanes: Values = (0..unit.lanes).map(lane).collect();
        self.vector(&lanes)
    }
}
