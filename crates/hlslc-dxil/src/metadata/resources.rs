//! The four tables of resources.

use hlslc_bitcode::dx::tags::resource;
use hlslc_interface::{Access, RegisterClass, ResourceKind, Scalar};
use smallvec::SmallVec;

use super::{Item, Reader};
use crate::bindings::Bound;
use crate::numbers;
use crate::program::Program;

impl Program<'_> {
    pub(super) fn resource_tables(&mut self, reader: Reader) -> Item {
        let mut tables = [const { Vec::new() }; 4];
        for position in 0..self.bindings.list.len() {
            tables[self.bindings.list[position].class() as usize].push(self.resource_record(position, reader));
        }
        let tables = tables.map(|records| self.list(&records));
        self.list(if tables == [None; 4] { &[] } else { &tables })
    }

    fn resource_record(&mut self, position: usize, reader: Reader) -> Item {
        let Bound { resource, ty, id, binding, count, has_counter, has_64bit_atomics, .. } =
            self.bindings.list[position];
        let (symbol, resource) = (self.resource_symbol(position), &self.ir.resources[resource]);
        let name = if reader == Reader::Reflection || self.is_library() { &resource.name } else { "" };
        let mut items = SmallVec::<[Item; 12]>::from_slice(&[self.word(id), self.item(symbol), self.text(name)]);
        items.extend([binding.space, binding.register, count].map(|word| self.word(word)));
        let mut tags = SmallVec::<[u32; 4]>::new();
        match ty.kind {
            kind if kind.is_structured() => tags.extend([resource::STRIDE, self.element_size(ty)]),
            kind if numbers::is_typed(kind) => tags.extend([resource::TEXEL_TYPE, self.texel_type(ty)]),
            ResourceKind::TextureBuffer => {
                tags.extend([resource::TEXEL_TYPE, numbers::component_type(Scalar::U32, ty.qualifiers.norm)])
            }
            ResourceKind::AccelerationStructure => {
                tags.extend([resource::TEXEL_TYPE, numbers::component_type(Scalar::I32, ty.qualifiers.norm)])
            }
            ResourceKind::FeedbackTexture { region_used, .. } => {
                tags.extend([resource::FEEDBACK_KIND, region_used.into()])
            }
            _ => {}
        }
        if has_64bit_atomics {
            tags.extend([resource::HAS_64BIT_ATOMICS, 1]);
        }
        let kind = numbers::resource_kind(ty.kind);
        match ty.register_class() {
            RegisterClass::ShaderResource => {
                let samples = if let ResourceKind::MultisampledTexture { samples, .. } = ty.kind { samples } else { 0 };
                items.extend([self.word(kind), self.word(samples.into())]);
            }
            RegisterClass::UnorderedAccess => {
                items.push(self.word(kind));
                let is_ordered = ty.access == Access::RasterizerOrdered;
                items.extend([resource.globally_coherent, has_counter, is_ordered].map(|truth| self.truth(truth)));
            }
            RegisterClass::ConstantBuffer => {
                let size = self.element_size(ty);
                items.push(self.word(size));
            }
            RegisterClass::Sampler => {
                items.push(self.word((ty.kind == ResourceKind::Sampler { comparison: true }).into()))
            }
        }
        let mut tags: Vec<_> = tags.into_iter().map(|word| self.word(word)).collect();
        if resource.reorder_coherent {
            tags.extend([self.word(resource::REORDER_COHERENT), self.truth(true)]);
        }
        items.push(self.list(&tags));
        self.node(&items)
    }

    /// Outside a library it is an undefined pointer, which only gives the resource its type.
    fn resource_symbol(&mut self, position: usize) -> hlslc_bitcode::Value {
        let Bound { resource, ty, symbol, .. } = self.bindings.list[position];
        symbol.unwrap_or_else(|| {
            let ty = self.resource_type(&self.ir.resources[resource], ty);
            let pointer = self.module.types.pointer(ty, 0);
            *self.bindings.list[position].symbol.insert(self.module.constants.undef(pointer))
        })
    }
}
