//! Types seen as flat sequences of scalars and objects.

use smallvec::SmallVec;

use crate::check::Checker;
use crate::{Base, Object, Shape, Storage, StructId, Summary, Ty, Type};

/// Each scalar or object type, with how often it repeats.
pub(super) type Runs = SmallVec<[(Ty, u64); 8]>;

/// As in a structured buffer, in bytes.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub size: u64,
    alignment: u64,
}

impl Checker<'_> {
    pub(in crate::check) fn summary(&self, ty: Ty) -> Summary {
        match self.program[ty] {
            Type::Numeric(_, shape) => Summary {
                leaves: shape.size().into(),
                has_long_vector: matches!(shape, Shape::Vector(5..)),
                ..Summary::default()
            },
            Type::Object(Object::Inline(index)) => Summary {
                leaves: 1,
                has_objects: self.program.inline_types[index as usize].size == 0,
                ..Summary::default()
            },
            Type::Enum(_) | Type::Error | Type::Object(Object::DevicePointer { .. }) => {
                Summary { leaves: 1, ..Summary::default() }
            }
            Type::Struct(id) => self.program[id].summary,
            Type::Array { element, len } => {
                let each = self.summary(element);
                Summary { leaves: each.leaves.saturating_mul(len.unwrap_or(0).into()), depth: each.depth + 1, ..each }
            }
            other @ (Type::Void | Type::String | Type::Object(_)) => Summary {
                leaves: 1,
                has_objects: true,
                has_hit_object: other == Type::Object(Object::Hit),
                ..Summary::default()
            },
        }
    }

    pub(in crate::check) fn summarize(&self, id: StructId) -> Summary {
        self.program.parts(id).map(|part| self.summary(part)).fold(Summary::default(), |all, part| Summary {
            leaves: all.leaves.saturating_add(part.leaves),
            has_objects: all.has_objects || part.has_objects,
            has_hit_object: all.has_hit_object || part.has_hit_object,
            has_long_vector: all.has_long_vector || part.has_long_vector,
            depth: all.depth.max(part.depth + 1),
        })
    }

    pub(in crate::check) fn leaf_count(&self, ty: Ty) -> u64 {
        self.summary(ty).leaves
    }

    pub(in crate::check) fn is_plain_data(&self, ty: Ty) -> bool {
        !self.summary(ty).has_objects
    }

    /// Appends the leaves of `ty`. Unless `exact`, every number counts as an `int`.
    pub(super) fn add_leaves(&self, ty: Ty, exact: bool, runs: &mut Runs) {
        let (leaf, count) = match self.program[ty] {
            _ if !exact && self.is_plain_data(ty) => (Ty::INT, self.leaf_count(ty)),
            Type::Numeric(base, shape) => (Ty::scalar(base), shape.size().into()),
            Type::Struct(id) => return self.program.parts(id).for_each(|part| self.add_leaves(part, exact, runs)),
            Type::Array { element, len } => {
                return (0..len.unwrap_or(0)).for_each(|_| self.add_leaves(element, exact, runs));
            }
            _ => (ty, 1),
        };
        match runs.last_mut() {
            Some(last) if last.0 == leaf => last.1 += count,
            _ if count > 0 => runs.push((leaf, count)),
            _ => {}
        }
    }

    pub(super) fn leaves(&self, ty: Ty, exact: bool) -> Runs {
        let mut runs = Runs::new();
        self.add_leaves(ty, exact, &mut runs);
        runs
    }

    /// The base of each scalar. `None` if `ty` holds objects.
    pub(in crate::check) fn scalar_bases(&self, ty: Ty) -> Option<SmallVec<[Base; 16]>> {
        let mut bases = SmallVec::new();
        for (leaf, count) in self.leaves(ty, true) {
            bases.extend(std::iter::repeat_n(self.program.numeric(leaf)?.0, count as usize));
        }
        Some(bases)
    }

    pub(super) fn natural_layout(&self, ty: Ty) -> Option<Layout> {
        match self.program[ty] {
            Type::Object(Object::DevicePointer { .. }) => Some(Layout { size: 8, alignment: 8 }),
            Type::Array { element, len } => {
                let each = self.natural_layout(element)?;
                Some(Layout { size: each.size.checked_mul(len?.into())?, ..each })
            }
            Type::Struct(id) => self.struct_layout(id),
            _ => {
                let (base, shape) = self.program.numeric(ty)?;
                let alignment = u64::from(base.scalar().size());
                Some(Layout { size: alignment * u64::from(shape.size()), alignment })
            }
        }
    }

    fn struct_layout(&self, id: StructId) -> Option<Layout> {
        let structure = &self.program[id];
        let widths = structure.fields.iter().map(|&field| match self.program[field].storage {
            Storage::Field { bit_width } => bit_width.map(u64::from),
            _ => None,
        });
        let mut whole = Layout { size: 0, alignment: 1 };
        // The size of the integer that bit-fields are filling, and the bits that it has left.
        let mut open_unit = (0, 0);
        for (part, width) in self.program.parts(id).zip(structure.bases.iter().map(|_| None).chain(widths)) {
            let layout = self.natural_layout(part)?;
            open_unit = match width {
                Some(0) => (0, 0),
                Some(width) if open_unit.0 == layout.size && width <= open_unit.1 => (layout.size, open_unit.1 - width),
                _ => {
                    whole.size = whole.size.next_multiple_of(layout.alignment).checked_add(layout.size)?;
                    whole.alignment = whole.alignment.max(layout.alignment);
                    width.map_or((0, 0), |width| (layout.size, layout.size * 8 - width))
                }
            };
        }
        Some(Layout { size: whole.size.next_multiple_of(whole.alignment), ..whole })
    }
}
