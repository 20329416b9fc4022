//! The size of each type in memory.

use hlslc_base::IndexVec;
use hlslc_bitcode::read::Module;
use hlslc_bitcode::{Type, TypeId};

#[derive(Clone, Copy)]
struct Layout {
    size: u64,
    alignment: u64,
}

pub struct Layouts(IndexVec<TypeId, Layout>);

impl Layouts {
    pub fn of(module: &Module, native_16bit: bool) -> Self {
        let mut all: IndexVec<TypeId, Layout> = IndexVec::new();
        let scalar = |size| Layout { size, alignment: size };

        for (ty, members) in module.types.iter() {
            let layout = match ty {
                Type::Double | Type::Integer { bits: 33.. } => scalar(8),
                Type::Half | Type::Integer { bits: 16 } if native_16bit => scalar(2),
                Type::Integer { bits: 8 } if native_16bit => scalar(1),
                Type::Array { element, length } | Type::Vector { element, length } => {
                    Layout { size: all[element].size.saturating_mul(length.into()), ..all[element] }
                }
                Type::Struct { packed, .. } => {
                    let (mut size, mut alignment) = (0, 1);
                    for member in members.iter().map(|&member| all[member]) {
                        let own = if packed { 1 } else { member.alignment };
                        (size, alignment) = (padded(size, own).saturating_add(member.size), alignment.max(own));
                    }
                    Layout { size: padded(size, alignment), alignment }
                }
                _ => scalar(4),
            };
            all.push(layout);
        }
        Self(all)
    }

    pub fn size(&self, ty: TypeId) -> u64 {
        self.0[ty].size
    }

    /// Of a struct's members.
    pub fn offsets(&self, module: &Module, ty: TypeId) -> Vec<u64> {
        let (is_packed, mut end) = (matches!(module.types.get(ty), Type::Struct { packed: true, .. }), 0);
        let offset = |&member: &TypeId| {
            let offset = if is_packed { end } else { padded(end, self.0[member].alignment) };
            end = offset.saturating_add(self.0[member].size);
            offset
        };
        module.types.members(ty).iter().map(offset).collect()
    }
}

fn padded(size: u64, alignment: u64) -> u64 {
    size.checked_next_multiple_of(alignment).unwrap_or(u64::MAX)
}
