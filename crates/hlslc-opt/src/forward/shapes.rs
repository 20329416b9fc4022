//! How a type splits into leaves, each of which is promoted on its own.

use hlslc_base::{IndexVec, List, ListPool};
use hlslc_interface::{Type, TypeId, Types};

/// A larger array, or a larger struct, is one leaf. It can be copied whole, but is written only in memory.
const MAX_ARRAY_LEAVES: u32 = 512;
const MAX_STRUCT_LEAVES: u32 = 4096;

pub(super) struct Shapes {
    shapes: IndexVec<TypeId, Shape>,
    offsets: ListPool<u32>,
}

#[derive(Clone, Copy)]
struct Shape {
    leaves: u32,
    is_leaf: bool,
    has_resources: bool,
    /// The first leaf of each member of a struct.
    offsets: List<u32>,
}

const LEAF: Shape = Shape { leaves: 1, is_leaf: true, has_resources: false, offsets: List::EMPTY };

impl Shapes {
    /// Types that are made later must be neither arrays nor structs.
    pub(super) fn new(types: &Types) -> Self {
        let mut shapes = Self { shapes: IndexVec::with_capacity(types.ids().len()), offsets: ListPool::default() };
        for ty in types.ids() {
            let shape = shapes.measure(types, ty);
            shapes.shapes.push(shape);
        }
        shapes
    }

    fn measure(&mut self, types: &Types, ty: TypeId) -> Shape {
        let (leaves, limit, has_resources, offsets) = match types[ty] {
            Type::Array { element, len } => {
                let leaves = len.map_or(u32::MAX, |len| len.saturating_mul(self.leaves(element).max(1)));
                let leaves = if leaves <= MAX_ARRAY_LEAVES && self.leaves(element) == 0 { 0 } else { leaves };
                (leaves, MAX_ARRAY_LEAVES, self.has_resources(element), List::EMPTY)
            }
            Type::Struct(id) => {
                let (mut leaves, mut has_resources) = (0u32, false);
                let offsets = self.offsets.collect(types[id].members.iter().map(|member| {
                    let shape = self.shapes[member.ty];
                    has_resources |= shape.has_resources;
                    let offset = leaves;
                    leaves = leaves.saturating_add(shape.leaves);
                    offset
                }));
                (leaves, MAX_STRUCT_LEAVES, has_resources, offsets)
            }
            other => return Shape { has_resources: matches!(other, Type::Resource(_)), ..LEAF },
        };
        if leaves > limit {
            Shape { has_resources, ..LEAF }
        } else {
            Shape { leaves, is_leaf: false, has_resources, offsets }
        }
    }

    #[inline]
    fn of(&self, ty: TypeId) -> &Shape {
        self.shapes.get(ty).unwrap_or(&LEAF)
    }

    #[inline]
    pub(super) fn leaves(&self, ty: TypeId) -> u32 {
        self.of(ty).leaves
    }

    #[inline]
    pub(super) fn is_leaf(&self, ty: TypeId) -> bool {
        self.of(ty).is_leaf
    }

    pub(super) fn has_resources(&self, ty: TypeId) -> bool {
        self.of(ty).has_resources
    }

    /// The first leaf and the type of a member or an element. `None` if `ty` is a leaf or has no such part.
    #[inline]
    pub(super) fn part(&self, types: &Types, ty: TypeId, index: u64) -> Option<(u32, TypeId)> {
        match types[ty] {
            _ if self.is_leaf(ty) => None,
            Type::Array { element, len } => {
                (index < len?.into()).then(|| (index as u32 * self.leaves(element), element))
            }
            _ => Some((*self.offsets[self.of(ty).offsets].get(index as usize)?, types.part(ty, index as u32))),
        }
    }

    /// The member or element of `ty` that holds `leaf`, and the leaf's number within it.
    pub(super) fn locate(&self, types: &Types, ty: TypeId, leaf: u32) -> (u32, u32) {
        if let Type::Array { element, .. } = types[ty] {
            return (leaf / self.leaves(element), leaf % self.leaves(element));
        }
        let offsets = &self.offsets[self.of(ty).offsets];
        let member = offsets.partition_point(|&offset| offset <= leaf) - 1;
        (member as u32, leaf - offsets[member])
    }
}
