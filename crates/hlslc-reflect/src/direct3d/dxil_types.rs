//! The contents of DXIL's buffers, from LLVM's types and their annotations.

use hlslc_bitcode::dx::tags::member::ROW_MAJOR;
use hlslc_bitcode::read::Module;
use hlslc_bitcode::{self as bitcode, TypeId};
use hlslc_container::ReadError;
use hlslc_dxil_tools::shader::{Kind, Resource};
use hlslc_dxil_tools::{Annotated, Annotations, Layouts, is_resource};

use super::{Buffer, Member, Type, Variable, class, scalar};
use crate::Budget;

pub(super) struct TypeReader<'a> {
    module: &'a Module,
    annotations: Annotations<'a>,
    layouts: Layouts,
    has_minimum_precision: bool,
    pub(super) budget: &'a mut Budget,
}

impl<'a> TypeReader<'a> {
    pub(super) fn new(module: &'a Module, has_minimum_precision: bool, budget: &'a mut Budget) -> Result<Self, String> {
        let (annotations, layouts) = (Annotations::decode(module)?, Layouts::of(module, !has_minimum_precision));
        Ok(Self { module, annotations, layouts, has_minimum_precision, budget })
    }

    /// The number and the name of a component type.
    pub(super) fn scalar(&self, component_type: u32) -> (u32, &'static str) {
        match (component_type, self.has_minimum_precision) {
            (1, _) => (scalar::BOOL, "bool"),
            (2, true) => (scalar::MIN16INT, "min16int"),
            (2, false) => (scalar::INT16, "int16_t"),
            (3, true) => (scalar::MIN16UINT, "min16uint"),
            (3, false) => (scalar::UINT16, "uint16_t"),
            (4, _) => (scalar::INT, "int"),
            (5 | 17 | 18, _) => (scalar::UINT, "uint"),
            (6, _) => (scalar::INT64, "int64_t"),
            (7, _) => (scalar::UINT64, "uint64_t"),
            (8 | 11 | 12, true) => (scalar::MIN16FLOAT, "min16float"),
            (8 | 11 | 12, false) => (scalar::FLOAT16, "float16_t"),
            (9 | 13 | 14, _) => (scalar::FLOAT, "float"),
            (10 | 15 | 16, _) => (scalar::DOUBLE, "double"),
            _ => (0, ""),
        }
    }

    /// `None` for a resource that has no members.
    pub(super) fn buffer(&mut self, resource: &Resource) -> Result<Option<Buffer>, ReadError> {
        let kind = match resource.kind {
            Kind::ConstantBuffer => Buffer::CONSTANTS,
            Kind::TextureBuffer => Buffer::TEXTURE,
            Kind::StructuredBuffer => Buffer::ELEMENT,
            _ => return Ok(None),
        };
        let fields = self.annotations.members(self.module, resource.ty).map_err(ReadError)?;
        let (mut name, mut size, mut variables) = (self.budget.text(resource.name)?, resource.size, Vec::new());
        let objects = if kind == Buffer::CONSTANTS { [0; 4] } else { [u32::MAX, 0, u32::MAX, 0] };
        if kind == Buffer::ELEMENT {
            let ty = fields.first().map(|field| self.ty(field, true, 0)).transpose()?.unwrap_or_default().0;
            let member = Member { name: "$Element".into(), offset: 0, ty, bit_fields: Vec::new() };
            variables.push(Variable { member, size, flags: Variable::IS_USED, default: None, objects });
            name += &"[0]".repeat(resource.dimensions);
            return Ok(Some(Buffer { name, kind, size, flags: 0, variables }));
        }
        for field in &fields {
            let (mut member, own_size) = self.member(field, field.offset, false, 0)?;
            // An array of buffers is described as an array of one.
            if resource.dimensions > 0 && kind == Buffer::CONSTANTS {
                member.ty.elements = 1;
            }
            let is_used = field.is_used || fields.len() == 1;
            size = size.max(if kind == Buffer::TEXTURE { field.offset.saturating_add(own_size) } else { 0 });
            let flags = if is_used { Variable::IS_USED } else { 0 };
            variables.push(Variable { member, size: own_size, flags, default: None, objects });
        }
        Ok(Some(Buffer { name, kind, size: round_to_row(size), flags: 0, variables }))
    }

    /// With its size in a constant buffer.
    fn member(
        &mut self,
        field: &Annotated,
        offset: u32,
        is_natural: bool,
        depth: usize,
    ) -> Result<(Member, u32), ReadError> {
        let (name, (ty, size)) = (self.budget.text(field.name)?, self.ty(field, is_natural, depth)?);
        let bit_fields = field
            .bit_fields()
            .map_err(ReadError)?
            .into_iter()
            .map(|(name, width)| Ok((self.budget.text(name)?, width)));
        Ok((Member { name, offset, ty, bit_fields: bit_fields.collect::<Result<_, ReadError>>()? }, size))
    }

    fn ty(&mut self, field: &Annotated, is_natural: bool, depth: usize) -> Result<(Type, u32), ReadError> {
        let (mut lengths, mut inner) = (Vec::new(), field.ty);
        while let bitcode::Type::Array { element, length } = self.module.types.get(inner) {
            lengths.push(length);
            inner = element;
        }
        self.budget.spend(self.module.type_name(inner).len() + lengths.len(), depth)?;
        let (scalar, stem) = self.scalar(field.component_type);
        let mut ty = Type { scalar, rows: 1, columns: 1, ..Type::default() };
        let shape = self.module.types.get(inner);
        let own_lanes = if let bitcode::Type::Vector { length, .. } = shape { Some(length) } else { None };
        let name = match (field.matrix, field.lanes.or(own_lanes), shape) {
            (Some([rows, columns, order]), ..) => {
                (ty.class, ty.rows, ty.columns) =
                    (if order == ROW_MAJOR { class::ROW_MAJOR } else { class::COLUMN_MAJOR }, rows, columns);
                format!("{stem}{rows}x{columns}")
            }
            (_, Some(lanes), _) => {
                (ty.class, ty.columns) = (class::VECTOR, lanes);
                format!("{stem}{lanes}")
            }
            (.., bitcode::Type::Struct { .. }) => {
                ty.class = if is_resource(self.module, inner) { class::OBJECT } else { class::STRUCT };
                let prefixes = ["dx.alignment.legacy.", "hostlayout.", "struct."];
                prefixes
                    .iter()
                    .fold(self.module.type_name(inner), |name, prefix| name.trim_start_matches(prefix))
                    .into()
            }
            _ => if scalar == scalar::UINT { "dword" } else { stem }.into(),
        };
        // A vector or a matrix may itself be stored as arrays.
        if ty.class != class::SCALAR && !matches!(shape, bitcode::Type::Struct { .. }) {
            let (count, lanes) =
                if ty.class == class::COLUMN_MAJOR { (ty.columns, ty.rows) } else { (ty.rows, ty.columns) };
            if own_lanes.is_none() {
                lengths.pop_if(|length| *length == lanes || *length == count.saturating_mul(lanes));
            }
            if ty.class != class::VECTOR && count > 1 && own_lanes.is_none_or(|own| own == lanes) {
                lengths.pop_if(|length| *length == count);
            }
        }
        ty.name = Some(name);
        ty.elements = lengths.into_iter().reduce(u32::saturating_mul).unwrap_or(0);
        let size = match ty.class {
            class::OBJECT => 0,
            class::STRUCT => self.add_members(&mut ty, inner, is_natural, depth)?,
            _ => {
                let (count, lanes) =
                    if ty.class == class::COLUMN_MAJOR { (ty.columns, ty.rows) } else { (ty.rows, ty.columns) };
                ty.row_stride()
                    .saturating_mul(count.saturating_sub(1))
                    .saturating_add(lanes.saturating_mul(scalar::size(scalar)))
            }
        };
        let size = round_to_row(size).saturating_mul(ty.elements.saturating_sub(1)).saturating_add(size);
        Ok((ty, size))
    }

    fn add_members(&mut self, ty: &mut Type, id: TypeId, is_natural: bool, depth: usize) -> Result<u32, ReadError> {
        let fields = self.annotations.members(self.module, id).map_err(ReadError)?;
        self.budget.spend(fields.len(), depth)?;
        let (natural_offsets, mut size) = (self.layouts.offsets(self.module, id), 0);
        ty.columns = 0;
        for (field, natural) in fields.iter().zip(natural_offsets) {
            let offset = if is_natural { natural as u32 } else { field.offset };
            let (member, own_size) = self.member(field, offset, is_natural, depth + 1)?;
            if member.ty.class != class::OBJECT {
                let scalars =
                    member.ty.rows.saturating_mul(member.ty.columns).saturating_mul(member.ty.elements.max(1));
                (ty.columns, size) = (ty.columns.saturating_add(scalars), field.offset.saturating_add(own_size));
                ty.members.push(member);
            }
        }
        Ok(size)
    }
}

fn round_to_row(size: u32) -> u32 {
    size.checked_next_multiple_of(16).unwrap_or(u32::MAX)
}
