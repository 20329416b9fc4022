//! The names, offsets and types of buffers' members, which reflection shows.

use hlslc_base::HashMap;
use hlslc_interface::{Member, Placed, Qualifiers, Type, TypeId};
use smallvec::SmallVec;

use super::Item;
use crate::data_types::{Described, data_members};
use crate::numbers::component_type;
use crate::program::Program;

const STRUCTS: u32 = 0;

const MATRIX: u32 = 2;
const OFFSET: u32 = 3;
const NAME: u32 = 6;
const COMPONENT_TYPE: u32 = 7;
const USED: u32 = 9;
const BIT_FIELDS: u32 = 11;
const BIT_WIDTH: u32 = 12;
const VECTOR_SIZE: u32 = 13;

const ROW_MAJOR: u32 = 1;
const COLUMN_MAJOR: u32 = 2;

type Tags = SmallVec<[Item; 12]>;

impl Program<'_> {
    pub(super) fn annotate_types(&mut self) {
        let mut reads = HashMap::<TypeId, Vec<u32>>::default();
        for bound in self.bindings.list.iter_mut().filter(|bound| !bound.read_offsets.is_empty()) {
            let offsets = reads.entry(bound.ty.element).or_default();
            offsets.append(&mut bound.read_offsets);
            offsets.sort_unstable();
        }
        let mut items = vec![self.word(STRUCTS)];
        for (ty, described) in std::mem::take(&mut self.data_types.described) {
            let annotation = match described {
                Described::Struct(id) => self.struct_annotation(id, reads.get(&id).map_or(&[], Vec::as_slice)),
                Described::Wrapper { member, resource } => {
                    let size =
                        self.rows.size(&self.ir.types, Placed::new(resource.element, resource.qualifiers.row_major));
                    let is_used = reads.contains_key(&resource.element);
                    let tags = self.field_tags(&member, resource.element, resource.qualifiers, 0, is_used);
                    let fields = [self.word(size), self.node(&tags)];
                    self.node(&fields)
                }
            };
            if annotation.is_some() {
                items.extend([self.type_item(ty), annotation]);
            }
        }
        if items.len() > 1 {
            self.name_node("dx.typeAnnotations", &items);
        }
    }

    /// `reads` are the offsets that the code reads, in order. An empty struct has no annotation.
    fn struct_annotation(&mut self, ty: TypeId, reads: &[u32]) -> Item {
        let types = &self.ir.types;
        let (size, offsets) = (self.rows.size(types, Placed::new(ty, false)), self.rows.offsets(types, ty).to_vec());
        let mut items = vec![self.word(size)];
        for (index, member) in data_members(types, ty) {
            let (start, size) = (offsets[index], self.rows.size(types, Placed::member(member)));
            let is_used =
                reads.get(reads.partition_point(|&read| read < start)).is_some_and(|&read| read - start < size);
            let mut tags = self.field_tags(&member.name, member.ty, member.qualifiers, start, is_used);
            if !member.bit_fields.is_empty() {
                tags.extend([self.word(BIT_FIELDS), self.bit_fields(member, start)]);
            }
            items.push(self.node(&tags));
        }
        self.list(if items.len() > 1 { &items } else { &[] })
    }

    fn bit_fields(&mut self, member: &Member, offset: u32) -> Item {
        let mut fields = Vec::new();
        for field in &member.bit_fields {
            let mut tags =
                self.field_tags(&field.name, TypeId::scalar(field.scalar), Qualifiers::default(), offset, false);
            tags.extend([self.word(BIT_WIDTH), self.word(field.width.into())]);
            fields.push(self.node(&tags));
        }
        self.node(&fields)
    }

    fn field_tags(&mut self, name: &str, ty: TypeId, qualifiers: Qualifiers, offset: u32, is_used: bool) -> Tags {
        let innermost = self.ir.types.innermost(ty);
        let mut tags = Tags::from_slice(&[self.word(NAME), self.text(name)]);
        if let Type::Matrix { rows, columns, .. } = self.ir.types[innermost] {
            let order = if qualifiers.row_major { ROW_MAJOR } else { COLUMN_MAJOR };
            tags.extend([self.word(MATRIX), self.words(&[rows.into(), columns.into(), order])]);
        }
        tags.extend([self.word(OFFSET), self.word(offset)]);
        if let Some(scalar) = self.ir.types.scalar_of(innermost) {
            tags.extend([self.word(COMPONENT_TYPE), self.word(component_type(scalar, qualifiers.norm))]);
        }
        if is_used {
            tags.extend([self.word(USED), self.truth(true)]);
        }
        if let Type::Vector(_, lanes) = self.ir.types[innermost] {
            tags.extend([self.word(VECTOR_SIZE), self.word(lanes)]);
        }
        tags
    }
}
