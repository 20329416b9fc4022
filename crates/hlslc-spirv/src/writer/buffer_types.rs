//! Types as they lie in buffers, and the conversion of values to and from them.

use hlslc_base::HashMap;
use hlslc_interface::{LayoutRule, Layouts, Placed, Scalar, Type, TypeId};
use spirv::{Decoration, Op as Spv};

use super::Writer;
use crate::assembler::{Id, Words};

#[derive(Default)]
pub(super) struct BufferTypes {
    layouts: Vec<(LayoutRule, Layouts)>,
    structs: HashMap<(TypeId, LayoutRule), Id>,
    logical_matches: HashMap<Stored, bool>,
}

/// A type under a layout.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Stored {
    pub(super) ty: TypeId,
    pub(super) row_major: bool,
    pub(super) rule: LayoutRule,
}

/// A value that still has its buffer's type. It is converted only if more than a part or a copy of it is wanted.
#[derive(Clone, Copy)]
pub(super) struct Loaded {
    pub(super) id: Id,
    pub(super) stored: Stored,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum MatrixForm {
    /// As its value is: a scalar, a vector or a decorated matrix.
    Native,
    ArrayOfRows,
    ArrayOfColumns,
}

impl Stored {
    pub(super) fn placed(self) -> Placed {
        Placed::new(self.ty, self.row_major)
    }

    pub(super) fn matrix_form(self, scalar: Scalar, rows: u8, columns: u8) -> MatrixForm {
        let (count, lanes) = if self.row_major { (rows, columns) } else { (columns, rows) };
        let is_native = if lanes == 1 { self.rule != LayoutRule::VulkanRows } else { scalar.is_float() };
        match (count == 1 || is_native, self.row_major) {
            (true, _) => MatrixForm::Native,
            (_, true) => MatrixForm::ArrayOfRows,
            (_, false) => MatrixForm::ArrayOfColumns,
        }
    }
}

impl Writer<'_> {
    pub(super) fn layout_rule(&self, is_uniform: bool) -> LayoutRule {
        self.options.layout_rule(is_uniform)
    }

    pub(super) fn layouts(&mut self, rule: LayoutRule) -> &mut Layouts {
        let layouts = &mut self.buffer_types.layouts;
        let index = layouts.iter().position(|each| each.0 == rule).unwrap_or_else(|| {
            layouts.push((rule, Layouts::new(rule, self.types, &self.module.resources)));
            layouts.len() - 1
        });
        &mut layouts[index].1
    }

    pub(super) fn stride(&mut self, element: Stored) -> u32 {
        let types = self.types;
        // SPIR-V has no stride of zero, which an empty struct would have.
        match self.layouts(element.rule).stride(types, element.placed()) {
            0 => 16,
            stride => stride,
        }
    }

    pub(super) fn stored_type(&mut self, stored: Stored) -> Id {
        match self.types[stored.ty] {
            Type::Matrix { scalar, rows, columns } => {
                if stored.matrix_form(scalar, rows, columns) == MatrixForm::Native {
                    return self.matrix_type(scalar.in_memory(), rows.into(), columns.into());
                }
                let (count, lanes) = if stored.row_major { (rows, columns) } else { (columns, rows) };
                let vector = self.ty(TypeId::short_vector(scalar.in_memory(), lanes.into()));
                let stride = self.layouts(stored.rule).matrix_stride(scalar, rows, columns, stored.row_major);
                self.array_type(vector, Some(count.into()), Some(stride))
            }
            Type::Array { element, len } => {
                let element = Stored { ty: element, ..stored };
                let (ty, stride) = (self.stored_type(element), self.stride(element));
                self.array_type(ty, len, Some(stride))
            }
            Type::Struct(id) => {
                self.buffer_types.structs.get(&(stored.ty, stored.rule)).copied().unwrap_or_else(|| {
                    let id = self.declare_stored_struct(stored, &self.types[id].name);
                    self.buffer_types.structs.insert((stored.ty, stored.rule), id);
                    id
                })
            }
            Type::Scalar(Scalar::Bool) | Type::Vector(Scalar::Bool, _) => {
                self.ty(TypeId::short_vector(Scalar::U32, self.shape(stored.ty).1))
            }
            _ => self.ty(stored.ty),
        }
    }

    pub(super) fn declare_stored_struct(&mut self, stored: Stored, name: &str) -> Id {
        let types = self.types;
        let offsets = Words::from_slice(self.layouts(stored.rule).offsets(types, stored.ty));
        let members: Words =
            (0..offsets.len() as u32).map(|index| self.stored_type(self.stored_part(stored, index))).collect();
        let id = self.out.struct_type(name, &members);
        for (member, index) in types.members(stored.ty).iter().zip(0..) {
            self.out.names.push_text(Spv::MemberName, &[id, index], &member.name, &[]);
            self.apply_decorations(id, Some(index), &member.varying.decorations);
            self.lay_out_member(id, index, self.stored_part(stored, index), offsets[index as usize]);
        }
        id
    }

    pub(super) fn lay_out_member(&mut self, structure: Id, index: u32, member: Stored, offset: u32) {
        self.out.decorate_member(structure, index, Decoration::Offset, &[offset]);
        if let Type::Matrix { scalar, rows: rows @ 2.., columns: columns @ 2.. } =
            self.types[self.types.innermost(member.ty)]
            && scalar.is_float()
        {
            let stride = self.layouts(member.rule).matrix_stride(scalar, rows, columns, member.row_major);
            self.out.decorate_member(structure, index, Decoration::MatrixStride, &[stride]);
            let order = if member.row_major { Decoration::ColMajor } else { Decoration::RowMajor };
            self.out.decorate_member(structure, index, order, &[]);
        }
    }

    pub(super) fn stored_part(&self, stored: Stored, part: u32) -> Stored {
        let member = self.types.members(stored.ty).get(part as usize);
        let row_major = member.map_or(stored.row_major, |member| member.qualifiers.row_major);
        Stored { ty: self.types.part(stored.ty, part), row_major, ..stored }
    }

    /// From a buffer's type to the value's own.
    pub(super) fn unpack(&mut self, id: Id, stored: Stored) -> Id {
        self.repack(id, stored, false)
    }

    pub(super) fn pack(&mut self, id: Id, stored: Stored) -> Id {
        self.repack(id, stored, true)
    }

    fn repack(&mut self, id: Id, stored: Stored, to_buffer: bool) -> Id {
        let (own, in_buffer) = (self.ty(stored.ty), self.stored_type(stored));
        let target = if to_buffer { in_buffer } else { own };
        if own == in_buffer {
            return id;
        }
        if self.version >= 4 && self.matches_logically(stored) {
            return self.emit_raw(Spv::CopyLogical, target, &[id]);
        }
        let lanes = match self.types[stored.ty] {
            Type::Array { .. } | Type::Struct(_) => None,
            Type::Matrix { scalar, rows, columns } => match stored.matrix_form(scalar, rows, columns) {
                MatrixForm::Native => Some(u32::from(rows * columns)),
                MatrixForm::ArrayOfRows => None,
                MatrixForm::ArrayOfColumns => {
                    return self.transpose_stored(id, target, scalar, [rows, columns], to_buffer);
                }
            },
            _ => Some(self.shape(stored.ty).1),
        };
        if let Some(lanes) = lanes {
            let (from, to) = if to_buffer { (Scalar::Bool, Scalar::U32) } else { (Scalar::U32, Scalar::Bool) };
            return self.convert(id, from, to, lanes);
        }
        let count = self.parts_to_write(stored.ty);
        let repack_part = |index| {
            let part = self.stored_part(stored, index);
            let ty = if to_buffer { self.ty(part.ty) } else { self.stored_type(part) };
            let id = self.emit_raw(Spv::CompositeExtract, ty, &[id, index]);
            self.repack(id, part, to_buffer)
        };
        let parts: Words = (0..count).map(repack_part).collect();
        self.emit_raw(Spv::CompositeConstruct, target, &parts)
    }

    /// Between a matrix's value and an array of its columns.
    fn transpose_stored(
        &mut self,
        id: Id,
        target: Id,
        scalar: Scalar,
        [rows, columns]: [u8; 2],
        to_buffer: bool,
    ) -> Id {
        let (from, to) = if to_buffer { (scalar, scalar.in_memory()) } else { (scalar.in_memory(), scalar) };
        let (count, lanes) = if to_buffer { (columns, rows) } else { (rows, columns) };
        let mut vectors = Words::new();
        for vector in 0..u32::from(count) {
            let read_lane = |lane| {
                let path = if rows == 1 { &[id, vector + lane][..] } else { &[id, lane, vector] };
                self.emit(Spv::CompositeExtract, TypeId::scalar(from), path)
            };
            let scalars: Words = (0..u32::from(lanes)).map(read_lane).collect();
            let gathered = self.vector(from, &scalars);
            vectors.push(self.convert(gathered, from, to, lanes.into()));
        }
        if count == 1 { vectors[0] } else { self.emit_raw(Spv::CompositeConstruct, target, &vectors) }
    }

    /// Whether the two types differ in decorations only.
    fn matches_logically(&mut self, stored: Stored) -> bool {
        match self.types[stored.ty] {
            Type::Array { .. } => self.matches_logically(self.stored_part(stored, 0)),
            Type::Struct(id) => self.buffer_types.logical_matches.get(&stored).copied().unwrap_or_else(|| {
                let mut members = 0..self.types[id].members.len() as u32;
                let matches = members.all(|at| self.matches_logically(self.stored_part(stored, at)));
                self.buffer_types.logical_matches.insert(stored, matches);
                matches
            }),
            Type::Matrix { scalar, rows, columns }
                if stored.matrix_form(scalar, rows, columns) != MatrixForm::Native =>
            {
                false
            }
            _ => self.shape(stored.ty).0 != Scalar::Bool,
        }
    }
}
