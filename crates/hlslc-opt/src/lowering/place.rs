//! Follows a pointer's path to the scalars that it names, in whichever kind of storage they are.

use hlslc_interface::{Scalar, Type, TypeId};
use hlslc_ir::{Builder, Hint, Op, Value};
use smallvec::SmallVec;

use super::buffers::InBuffer;
use super::signature::InSignature;
use super::storage::InColumns;
use super::{Leaves, Lowering, is_long};

#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) ty: TypeId,
    pub(super) site: Site,
}

#[derive(Clone, Copy)]
pub(super) enum Site {
    Buffer(InBuffer),
    Signature(InSignature),
    /// In a mesh's indices, of this primitive once it is known.
    Indices(Option<Value>),
    Columns(InColumns),
    /// Behind a pointer that survives.
    Whole(Value),
}

/// A constant and a value that are added only when they are used, so that neighbours share the value.
#[derive(Clone, Copy, Default)]
pub(super) struct Offset {
    pub(super) constant: u32,
    pub(super) dynamic: Option<Value>,
}

pub(super) type Path = SmallVec<[Offset; 6]>;

impl Offset {
    pub(super) fn constant(constant: u32) -> Self {
        Self { constant, dynamic: None }
    }

    pub(super) fn of(builder: &mut Builder, index: Value) -> Self {
        match builder.function.constant_bits(index) {
            Some(bits) => Self::constant(bits as u32),
            None => Self { constant: 0, dynamic: Some(builder.convert(index, Scalar::U32)) },
        }
    }

    pub(super) fn times(self, builder: &mut Builder, factor: u32) -> Self {
        let dynamic = self.dynamic.map(|value| {
            let factor = builder.u32(factor);
            builder.arithmetic(Op::Multiply, &[value, factor])
        });
        Self { constant: self.constant.wrapping_mul(factor), dynamic }
    }

    pub(super) fn plus(self, builder: &mut Builder, other: Self) -> Self {
        let dynamic = match (self.dynamic, other.dynamic) {
            (Some(a), Some(b)) => Some(builder.arithmetic(Op::Add, &[a, b])),
            (a, b) => a.or(b),
        };
        Self { constant: self.constant.wrapping_add(other.constant), dynamic }
    }

    pub(super) fn value(self, builder: &mut Builder) -> Value {
        let constant = builder.u32(self.constant);
        match self.dynamic {
            Some(dynamic) if self.constant == 0 => dynamic,
            Some(dynamic) => builder.arithmetic(Op::Add, &[dynamic, constant]),
            None => constant,
        }
    }
}

impl Lowering<'_> {
    pub(super) fn load(&mut self, pointer: Value) -> Leaves {
        let (root, path) = self.follow(pointer);
        let mut leaves = Leaves::new();
        self.load_along(root, &path, &mut leaves);
        leaves
    }

    pub(super) fn store(&mut self, pointer: Value, value: Value) {
        let ((root, path), leaves) = (self.follow(pointer), self.leaves_of(value));
        self.store_along(root, &path, &leaves);
        if self.shared.storages.is_stored_once(self.function, pointer) {
            self.note_mirrors(pointer, root.ty, &leaves);
        }
    }

    pub(super) fn atomic(&mut self, value: Value) -> Leaves {
        let (instruction, operands) = (self.source[value], self.source.operands(value));
        let (root, path) = self.follow(operands[0]);
        let (operand, comparand) = (self.scalar(operands[1]), self.scalar(operands[2]));
        let place = path.iter().try_fold(root, |place, &index| self.step(place, index));
        let mut arguments = match place.map(|place| place.site) {
            Some(Site::Buffer(buffer)) => Leaves::from_slice(&self.raw_address(buffer)),
            Some(Site::Columns(columns)) => Leaves::from_slice(&[self.column_pointer(columns)]),
            Some(Site::Whole(pointer)) => Leaves::from_slice(&[pointer]),
            _ => return Leaves::from_slice(&[self.builder.undefined(instruction.ty)]),
        };
        let op = if arguments.len() == 1 { Op::Atomic } else { Op::RawAtomic };
        arguments.extend([operand, comparand]);
        Leaves::from_slice(&[self.builder.emit_with(op, instruction.ty, &arguments, instruction.immediate)])
    }

    /// A pointer into a root that is not split.
    pub(super) fn whole_pointer(&mut self, pointer: Value) -> Value {
        let (root, path) = self.follow(pointer);
        match path.iter().try_fold(root, |place, &index| self.step(place, index)).map(|place| place.site) {
            Some(Site::Whole(pointer)) => pointer,
            Some(Site::Columns(columns)) => self.column_pointer(columns),
            _ => {
                self.fail("this argument must be a variable");
                self.builder.undefined(self.source[pointer].ty)
            }
        }
    }

    fn follow(&mut self, mut pointer: Value) -> (Place, Path) {
        let mut path = Path::new();
        while let (Op::Access, &[base, index]) = (self.source[pointer].op, self.source.operands(pointer)) {
            let index = self.scalar(index);
            path.push(Offset::of(&mut self.builder, index));
            pointer = base;
        }
        path.reverse();
        let site = match self.source[pointer].op {
            Op::Contents => Some(self.buffer_contents(pointer)),
            Op::Parameter => self.parameter_site(self.source[pointer].id()),
            _ => self.columns_of(pointer).map(Site::Columns),
        };
        let site = site.unwrap_or_else(|| Site::Whole(self.scalar(pointer)));
        (self.settled(Place { ty: self.builder.types.pointee(self.source[pointer].ty), site }), path)
    }

    /// `None` if the storage cannot be indexed here at run time, or if a constant index is outside a variable.
    fn step(&mut self, place: Place, index: Offset) -> Option<Place> {
        let is_outside = self.builder.types.part_count(place.ty).is_some_and(|count| index.constant >= count);
        let is_array = matches!(self.builder.types[place.ty], Type::Array { .. });
        let site = match place.site {
            Site::Buffer(buffer) if is_array || !is_outside => Site::Buffer(self.step_in_buffer(buffer, index)?),
            _ if is_outside => return None,
            Site::Buffer(_) | Site::Indices(Some(_)) => return None,
            Site::Signature(element) => Site::Signature(self.step_in_signature(element, place.ty, index)?),
            Site::Indices(None) => Site::Indices(Some(index.value(&mut self.builder))),
            Site::Columns(columns) => Site::Columns(self.step_in_columns(columns, place.ty, index)?),
            Site::Whole(pointer) => {
                let index = index.value(&mut self.builder);
                Site::Whole(self.builder.access(pointer, index))
            }
        };
        let ty = self.builder.types.part(place.ty, index.constant);
        Some(self.settled(Place { ty, site }))
    }

    /// A long vector is not split, so from there on a path is an ordinary pointer.
    fn settled(&mut self, place: Place) -> Place {
        match place.site {
            Site::Columns(columns) if is_long(self.builder.types, place.ty) => {
                Place { site: Site::Whole(self.column_pointer(columns)), ..place }
            }
            _ => place,
        }
    }

    pub(super) fn load_along(&mut self, place: Place, path: &[Offset], leaves: &mut Leaves) {
        let (count, is_long) = (self.builder.types.part_count(place.ty), is_long(self.builder.types, place.ty));
        let Some((&index, rest)) = path.split_first() else {
            match (place.site, count) {
                (Site::Buffer(buffer), _) if self.is_one_access(buffer) => self.load_from_buffer(buffer, leaves),
                (Site::Whole(pointer), _) if is_long => leaves.push(self.builder.load(pointer)),
                (_, Some(count)) => {
                    let first = leaves.len();
                    (0..count).for_each(|part| self.load_along(place, &[Offset::constant(part)], leaves));
                    if is_long {
                        let vector = self.builder.vector(&leaves[first..]);
                        leaves.truncate(first);
                        leaves.push(vector);
                    }
                }
                (Site::Signature(element), _) => leaves.push(self.load_input(element, place.ty)),
                (Site::Columns(columns), _) => leaves.push(self.load_from_column(columns)),
                (Site::Whole(pointer), _) => leaves.push(self.builder.load(pointer)),
                (Site::Buffer(_) | Site::Indices(_), _) => self.push_undefined(place.ty, leaves),
            }
            return;
        };
        match (self.step(place, index), index.dynamic) {
            (Some(part), _) => self.load_along(part, rest, leaves),
            (None, Some(dynamic)) => {
                let mut candidates = Leaves::new();
                for part in 0..count.unwrap_or(1) {
                    self.load_along(place, &with_first(part, rest), &mut candidates);
                }
                leaves.extend(self.choose(dynamic, &candidates, count.unwrap_or(1)));
            }
            (None, None) => {
                let ty = path.iter().fold(place.ty, |ty, index| self.builder.types.part(ty, index.constant));
                self.push_undefined(ty, leaves);
            }
        }
    }

    pub(super) fn store_along(&mut self, place: Place, path: &[Offset], mut leaves: &[Value]) {
        let (count, is_long) = (self.builder.types.part_count(place.ty), is_long(self.builder.types, place.ty));
        let Some((&index, rest)) = path.split_first() else {
            match (place.site, count) {
                (Site::Buffer(buffer), _) if self.is_one_access(buffer) => self.store_to_buffer(buffer, leaves),
                (Site::Indices(Some(primitive)), _) => {
                    let vertices = self.builder.vector(leaves);
                    self.builder.emit(Op::StoreIndices, TypeId::VOID, &[primitive, vertices]);
                }
                (Site::Whole(pointer), _) if is_long => self.builder.store(pointer, leaves[0]),
                (_, Some(count)) => {
                    for part in 0..count {
                        let (own, others) = leaves.split_at(self.leaf_count(self.builder.types.part(place.ty, part)));
                        self.store_along(place, &[Offset::constant(part)], own);
                        leaves = others;
                    }
                }
                (Site::Signature(element), _) => self.store_output(element, leaves[0]),
                (Site::Buffer(_) | Site::Indices(_), _) => {}
                _ if self.builder.function[leaves[0]].op == Op::Undefined => {}
                (Site::Columns(columns), _) => {
                    let pointer = self.column_pointer(columns);
                    self.builder.store(pointer, leaves[0]);
                }
                (Site::Whole(pointer), _) => self.builder.store(pointer, leaves[0]),
            }
            return;
        };
        match (self.step(place, index), index.dynamic) {
            (Some(part), _) => self.store_along(part, rest, leaves),
            (None, _) if matches!(place.site, Site::Indices(Some(_))) => {
                self.fail("the indices of a mesh's primitive must be written all at once");
            }
            (None, Some(dynamic)) => {
                let label = self.builder.open(Op::Switch, &[dynamic], Hint::None);
                for part in 0..count.unwrap_or(1) {
                    self.builder.begin_region(&[], &[part.into()]);
                    self.store_along(place, &with_first(part, rest), leaves);
                    self.builder.jump(Op::Exit, label, &[]);
                    self.builder.end_region();
                }
                self.builder.close(&[]);
            }
            (None, None) => {}
        }
    }

    /// Selects the leaves of one of `count` equal parts.
    pub(super) fn choose(&mut self, index: Value, parts: &[Value], count: u32) -> Leaves {
        let size = parts.len() / count as usize;
        let mut chosen = Leaves::from_slice(&parts[..size]);
        for part in 1..count {
            let number = self.builder.u32(part);
            let is_this = self.builder.emit(Op::Equal, TypeId::BOOL, &[index, number]);
            for (chosen, &leaf) in chosen.iter_mut().zip(&parts[part as usize * size..]) {
                *chosen = self.builder.select(is_this, leaf, *chosen);
            }
        }
        chosen
    }
}

fn with_first(index: u32, rest: &[Offset]) -> Path {
    [Offset::constant(index)].into_iter().chain(rest.iter().copied()).collect()
}
