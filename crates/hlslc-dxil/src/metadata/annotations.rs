//! Annotations of types: buffers' members for reflection, and functions and payloads for linking.

use hlslc_base::HashMap;
use hlslc_bitcode::dx::tags::{annotation, member, payload};
use hlslc_interface::{Member, Placed, Qualifiers, Type, TypeId};
use smallvec::SmallVec;

use super::{Item, Reader};
use crate::data_types::{Described, data_members, is_empty};
use crate::numbers::component_type;
use crate::program::Program;

const IN: u32 = 0;
const OUT: u32 = 1;
const IN_AND_OUT: u32 = 2;

type Tags = SmallVec<[Item; 12]>;

impl Program<'_> {
    pub(super) fn annotate(&mut self, reader: Reader) {
        let structs = if reader == Reader::Reflection { self.struct_annotations() } else { None };
        let functions = if self.is_library() { self.function_annotations() } else { None };
        let nodes: Vec<_> = structs.into_iter().chain(functions).collect();
        if !nodes.is_empty() {
            self.module.name_metadata("dx.typeAnnotations", &nodes);
        }
        if self.model().at_least(6, 7) {
            self.annotate_payloads();
        }
    }

    /// Which stages read and write each member of a ray's payload.
    fn annotate_payloads(&mut self) {
        let mut items = vec![self.word(annotation::STRUCTS)];
        for (id, ty) in self.data_types.memory_structs.clone() {
            let accesses = || data_members(&self.ir.types, id).map(|(_, member)| member.varying.payload_access);
            if accesses().any(|access| access != 0) {
                let fields: Vec<_> = accesses().map(|access| self.words(&[payload::ACCESS, access.into()])).collect();
                items.extend([self.type_item(ty), self.node(&fields)]);
            }
        }
        if items.len() > 1 {
            self.name_node("dx.dxrPayloadAnnotations", &items);
        }
    }

    /// A linker wants the direction and the type of each function's result and parameters.
    fn function_annotations(&mut self) -> Item {
        let imports = self.imports.iter().filter_map(|(id, function)| Some(((*function)?, Some(&self.ir.imports[id]))));
        let functions: Vec<_> =
            self.functions.values().map(|written| (written.id, written.linkage)).chain(imports).collect();
        let (mut items, nothing) = (vec![self.word(annotation::FUNCTIONS)], self.node(&[]));
        for (function, linkage) in functions {
            let count = self.module.types.members(self.module.functions[function].ty).len();
            let mut parameters = Vec::new();
            for index in 0..=count {
                let passed = linkage
                    .map(|linkage| index.checked_sub(1).map_or(linkage.result, |index| linkage.parameters[index]));
                let (ty, qualifiers) = passed.unwrap_or((TypeId::VOID, Qualifiers::default()));
                let (direction, ty) = match self.ir.types[ty] {
                    _ if index == 0 => (OUT, ty),
                    Type::Pointer(pointee) => (IN_AND_OUT, pointee),
                    Type::Void => (IN_AND_OUT, ty),
                    _ => (IN, ty),
                };
                let tags = self.type_tags(ty, qualifiers);
                let fields = [self.word(direction), self.node(&tags), nothing];
                parameters.push(self.node(&fields));
            }
            items.extend([self.item(function.into()), self.node(&parameters)]);
        }
        self.list(if items.len() > 1 { &items } else { &[] })
    }

    fn struct_annotations(&mut self) -> Item {
        let mut reads = HashMap::<TypeId, Vec<u32>>::default();
        for bound in self.bindings.list.iter_mut().filter(|bound| !bound.read_offsets.is_empty()) {
            let offsets = reads.entry(bound.ty.element).or_default();
            offsets.append(&mut bound.read_offsets);
            offsets.sort_unstable();
        }
        let mut items = vec![self.word(annotation::STRUCTS)];
        for (ty, described) in std::mem::take(&mut self.data_types.described) {
            let annotation = match described {
                Described::Struct(id) if is_empty(&self.ir.types, id) => continue,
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
            items.extend([self.type_item(ty), annotation]);
        }
        self.list(if items.len() > 1 { &items } else { &[] })
    }

    /// `reads` are the offsets that the code reads, in order.
    fn struct_annotation(&mut self, ty: TypeId, reads: &[u32]) -> Item {
        let types = &self.ir.types;
        let (size, offsets) = (self.rows.size(types, Placed::new(ty, false)), self.rows.offsets(types, ty).to_vec());
        let mut items = vec![self.word(size)];
        for (index, member) in data_members(types, ty) {
            let (start, size) = (offsets[index], self.rows.size(types, Placed::member(member)));
            let is_used =
                reads.get(reads.partition_point(|&read| read < start)).is_some_and(|&read| read - start < size);
            let name = if member.bit_fields.is_empty() { &member.name } else { "" };
            let mut tags = self.field_tags(name, member.ty, member.qualifiers, start, is_used);
            if !member.bit_fields.is_empty() {
                tags.extend([self.word(member::BIT_FIELDS), self.bit_fields(member, start)]);
            }
            items.push(self.node(&tags));
        }
        self.node(&items)
    }

    fn bit_fields(&mut self, member: &Member, offset: u32) -> Item {
        let mut fields = Vec::new();
        for field in &member.bit_fields {
            let mut tags =
                self.field_tags(&field.name, TypeId::scalar(field.scalar), Qualifiers::default(), offset, false);
            tags.extend([self.word(member::BIT_WIDTH), self.word(field.width.into())]);
            fields.push(self.node(&tags));
        }
        self.node(&fields)
    }

    fn field_tags(&mut self, name: &str, ty: TypeId, qualifiers: Qualifiers, offset: u32, is_used: bool) -> Tags {
        let mut tags = self.type_tags(ty, qualifiers);
        tags.extend([self.word(member::NAME), self.text(name), self.word(member::OFFSET), self.word(offset)]);
        if is_used {
            tags.extend([self.word(member::USED), self.truth(true)]);
        }
        tags
    }

    fn type_tags(&mut self, ty: TypeId, qualifiers: Qualifiers) -> Tags {
        let (innermost, mut tags) = (self.ir.types.innermost(ty), Tags::new());
        if let Some(scalar) = self.ir.types.scalar_of(innermost) {
            tags.extend([self.word(member::COMPONENT_TYPE), self.word(component_type(scalar, qualifiers.norm))]);
        }
        match self.ir.types[innermost] {
            Type::Vector(_, lanes) => tags.extend([self.word(member::VECTOR_SIZE), self.word(lanes)]),
            Type::Matrix { rows, columns, .. } => {
                let order = if qualifiers.row_major { member::ROW_MAJOR } else { member::COLUMN_MAJOR };
                tags.extend([self.word(member::MATRIX), self.words(&[rows.into(), columns.into(), order])]);
            }
            _ => {}
        }
        tags
    }
}
