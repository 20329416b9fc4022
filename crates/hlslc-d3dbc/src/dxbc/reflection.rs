//! The part RDEF: bindings, and the layouts of constant buffers.

use hlslc_base::{Diagnostic, Stage};
use hlslc_interface::{LayoutRule, Layouts, Member, Placed, ResourceKind, ResourceType, Scalar, Type, Types};
use hlslc_ir::Module;

use super::declarations::{Usage, dimension, return_type};
use crate::table::{Shape, Table};
use crate::{CREATOR, unsupported};

/// "RD11", and then the sizes of the header and of each kind of record.
const RECORD_SIZES: [u32; 8] = [0x3131_4452, 60, 24, 32, 40, 36, 12, 0];
const NO_PRESHADER: u32 = 0x100;
const IS_USED: u32 = 2;

pub(super) fn write(module: &Module, usage: &Usage) -> Result<Vec<u8>, Diagnostic> {
    let layouts = Layouts::new(LayoutRule::Rows, &module.types, &module.resources);
    let mut writer = Writer { types: &module.types, layouts, table: Table::new(15) };
    let mut bound: Vec<_> = module
        .resources
        .values()
        .filter_map(|each| Some((each, module.types.resource(each.ty)?, each.binding?)))
        .collect();
    bound.sort_by_key(|&(_, ty, binding)| {
        (!matches!(ty.kind, ResourceKind::Sampler { .. }), ty.kind == ResourceKind::ConstantBuffer, binding.register)
    });
    let (mut bindings, mut buffers) = (Vec::new(), Vec::new());
    for &(resource, ty, binding) in &bound {
        let count = module.types.flat_len(resource.ty).filter(|_| binding.space == 0);
        let count =
            count.ok_or_else(|| unsupported(module, resource.span, "an unbounded array or a register space"))?;
        let name = writer.table.text(&resource.name);
        let (description, flags) = writer.description(ty);
        bindings.extend([name].into_iter().chain(description).chain([
            binding.register,
            count,
            flags | u32::from(resource.register.is_some()),
        ]));
        if ty.kind == ResourceKind::ConstantBuffer {
            buffers.extend(writer.constant_buffer(name, ty, |bytes| usage.reads(binding.register, bytes)));
        }
    }
    let program_type = if module.target.profile.stage == Stage::Pixel { 0xffff } else { 0xfffe };
    let table = &mut writer.table;
    let (buffer_count, binding_count) = (buffers.len() as u32 / 6, bound.len() as u32);
    let header = [
        buffer_count,
        table.words(&buffers),
        binding_count,
        table.words(&bindings),
        program_type << 16 | 0x500,
        NO_PRESHADER,
        table.text(CREATOR),
    ];
    Ok(writer.table.finish(&[&header[..], &RECORD_SIZES].concat()))
}

struct Writer<'a> {
    types: &'a Types,
    layouts: Layouts,
    table: Table,
}

impl Writer<'_> {
    /// A binding's kind, return type, dimension and sample count, and its flags.
    fn description(&self, ty: ResourceType) -> ([u32; 4], u32) {
        match ty.kind {
            ResourceKind::ConstantBuffer => ([0; 4], 0),
            ResourceKind::Sampler { comparison } => ([3, 0, 0, 0], u32::from(comparison) << 1),
            kind => {
                ([2, return_type(self.types, ty), dimension(kind).1, u32::MAX], (self.types.lanes(ty.element) - 1) << 2)
            }
        }
    }

    fn constant_buffer(
        &mut self,
        name: u32,
        ty: ResourceType,
        is_read: impl Fn(std::ops::Range<u32>) -> bool,
    ) -> [u32; 6] {
        let members = self.types.members(ty.element);
        let mut variables = Vec::new();
        for (member, offset) in members.iter().zip(self.layouts.offsets(self.types, ty.element).to_vec()) {
            let size = self.layouts.size(self.types, Placed::member(member));
            let flags =
                u32::from(member.pack_offset.is_some()) | if is_read(offset..offset + size) { IS_USED } else { 0 };
            variables.extend([
                self.table.text(&member.name),
                offset,
                size,
                flags,
                self.ty(member),
                0,
                u32::MAX,
                0,
                u32::MAX,
                0,
            ]);
        }
        let size = self.layouts.size(self.types, Placed::new(ty.element, false)).next_multiple_of(16);
        [name, members.len() as u32, self.table.words(&variables), size, 0, 0]
    }

    fn ty(&mut self, member: &Member) -> u32 {
        let (shape, inner) = (Shape::of(self.types, member), self.types.innermost(member.ty));
        let (code, stem) = match (shape.scalar, self.types[inner]) {
            (Some(Scalar::Bool), _) => (1, "bool"),
            (Some(Scalar::F64), _) => (39, "double"),
            (Some(scalar), _) if scalar.is_float() => (3, "float"),
            (Some(scalar), _) if scalar.is_signed() => (2, "int"),
            (Some(_), _) => (19, if shape.class == 0 { "dword" } else { "uint" }),
            (None, Type::Struct(id)) => (0, self.types[id].name.as_str()),
            (None, _) => (0, ""),
        };
        let name = match shape.class {
            1 => format!("{stem}{}", shape.columns),
            2 | 3 => format!("{stem}{}x{}", shape.rows, shape.columns),
            _ => stem.to_owned(),
        };
        let members = self.types.members(inner);
        let mut records = Vec::new();
        for (index, member) in members.iter().enumerate() {
            records.extend([
                self.table.text(&member.name),
                self.ty(member),
                self.layouts.offsets(self.types, inner)[index],
            ]);
        }
        let elements = if inner == member.ty { 0 } else { self.types.flat_len(member.ty).unwrap_or(0) };
        let (records, name) = (if members.is_empty() { 0 } else { self.table.words(&records) }, self.table.text(&name));
        let counts = elements | (members.len() as u32) << 16;
        self.table.words(&[
            shape.class | code << 16,
            shape.rows | shape.columns << 16,
            counts,
            records,
            0,
            0,
            0,
            0,
            name,
        ])
    }
}
