//! The size of each type in LLVM's memory, and where its fields lie.

use hlslc_base::{HashMap, IndexVec};

use crate::model::{Extent, Module, Type, TypeId};
use crate::{Error, Result};

const MAX_NESTING: u32 = 100;
const MAX_SIZE: u64 = 1 << 30;

pub struct Sizes {
    /// `None` for a type that has no size, holds itself, or is absurd.
    facts: IndexVec<TypeId, Option<Facts>>,
    offsets: HashMap<TypeId, Box<[u32]>>,
}

#[derive(Clone, Copy)]
struct Facts {
    extent: Extent,
    nesting: u32,
    /// How many parts it has, at all levels.
    parts: u64,
}

impl Sizes {
    pub fn of(module: &Module) -> Self {
        let count = module.types.iter().len();
        let mut sizes = Self { facts: IndexVec::filled(None, count), offsets: HashMap::default() };
        let mut is_seen = IndexVec::filled(false, count);
        let mut work: Vec<_> = module.types.iter().map(|(ty, _)| (ty, false)).collect();
        while let Some((ty, has_parts)) = work.pop() {
            if has_parts {
                let facts = sizes.measure(module, ty);
                sizes.facts[ty] = facts.filter(|facts| facts.nesting <= MAX_NESTING && facts.extent.size <= MAX_SIZE);
            } else if !std::mem::replace(&mut is_seen[ty], true) {
                work.push((ty, true));
                let parts = match &module.types[ty] {
                    Type::Vector { element, .. } | Type::Array { element, .. } => std::slice::from_ref(element),
                    Type::Struct { fields, .. } | Type::Target { types: fields, .. } => fields,
                    _ => &[],
                };
                work.extend(parts.iter().map(|&part| (part, false)));
            }
        }
        sizes
    }

    /// The bytes from one element to the next in an array of it.
    pub fn size(&self, ty: TypeId) -> Result<u32> {
        let facts = self.facts[ty].ok_or_else(|| Error::new("a type has no size, or is too large for a shader"))?;
        Ok(facts.extent.size as u32)
    }

    pub fn alignment(&self, ty: TypeId) -> u32 {
        self.facts[ty].map_or(1, |facts| facts.extent.alignment as u32)
    }

    /// Of a struct's fields.
    pub fn offsets(&self, ty: TypeId) -> &[u32] {
        self.offsets.get(&ty).map_or(&[], |offsets| offsets)
    }

    /// How many parts it has at all levels, which bounds the work on a value of it.
    pub fn part_count(&self, ty: TypeId) -> Option<u64> {
        self.facts[ty].map(|facts| facts.parts)
    }

    fn measure(&mut self, module: &Module, ty: TypeId) -> Option<Facts> {
        let (layout, leaf) = (&module.layout, |extent| Facts { extent, nesting: 0, parts: 1 });
        let repeated = |element: Facts, count: u64, extent| Facts {
            extent,
            nesting: element.nesting + 1,
            parts: element.parts.saturating_mul(count).saturating_add(1),
        };
        Some(match module.types[ty] {
            Type::Integer(bits @ 1..) => leaf(layout.integer(bits)),
            Type::Half => leaf(layout.float(16)),
            Type::Float => leaf(layout.float(32)),
            Type::Double => leaf(layout.float(64)),
            Type::Pointer { address_space, .. } => leaf(layout.pointer(address_space)),
            Type::Target { ref integers, .. } if module.type_name(ty).ends_with(".Padding") => {
                leaf(Extent { size: (*integers.first()?).into(), alignment: 1 })
            }
            Type::Target { .. } => leaf(layout.pointer(0)),
            Type::Vector { element, count: count @ 1.. } => {
                let lane = self.facts[element].filter(|lane| lane.nesting == 0)?;
                let bits =
                    if let Type::Integer(bits) = module.types[element] { bits.into() } else { lane.extent.size * 8 };
                repeated(
                    lane,
                    count.into(),
                    layout.vector(bits.checked_mul(count.into()).filter(|&all| all < MAX_SIZE)?, lane.extent),
                )
            }
            Type::Array { element, count } => {
                let element = self.facts[element]?;
                repeated(element, count, Extent { size: element.extent.size.checked_mul(count)?, ..element.extent })
            }
            Type::Struct { ref fields, is_packed, .. } => {
                let (mut all, mut offsets) =
                    (repeated(leaf(Extent { size: 0, alignment: 1 }), 0, Extent { size: 0, alignment: 1 }), Vec::new());
                for &field in fields {
                    let Facts { extent, nesting, parts } = self.facts[field]?;
                    let alignment = if is_packed { 1 } else { extent.alignment };
                    let offset = all.extent.size.next_multiple_of(alignment);
                    offsets.push(offset as u32);
                    all.extent = Extent { size: offset + extent.size, alignment: all.extent.alignment.max(alignment) };
                    (all.nesting, all.parts) = (all.nesting.max(nesting + 1), all.parts.saturating_add(parts));
                }
                all.extent.size = all.extent.size.next_multiple_of(all.extent.alignment);
                self.offsets.insert(ty, offsets.into());
                all
            }
            _ => return None,
        })
    }
}
