//! The part RDEF: bindings, and the layouts of buffers.

use hlslc_base::Stage;
use hlslc_interface::{
    LayoutRule, Layouts, Member, Origin, Placed, Resource, ResourceKind, ResourceType, Scalar, Type, Types,
};
use hlslc_ir::Module;

use super::resources::{dimension, file_of, first_indices, has_ranges, return_type};
use super::tokens::file;
use super::usage::Usage;
use crate::CREATOR;
use crate::table::{Shape, Table};

/// From model 5 on: "RD11", and then the sizes of the header and of each kind of record.
const RECORD_SIZES: [u32; 8] = [0x3131_4452, 60, 24, 32, 40, 36, 12, 0];
const RECORD_SIZES_WITH_RANGES: [u32; 8] = [0x2544_1313, 60, 24, 40, 40, 36, 12, 0];
const NO_PRESHADER: u32 = 0x100;
pub(super) const IS_USED: u32 = 2;
pub(super) const STRUCT_CLASS: u32 = 5;
/// Each with its number and its name.
pub(super) const SCALAR_TYPES: [(Option<Scalar>, u32, &str); 10] = [
    (Some(Scalar::Bool), 1, "bool"),
    (Some(Scalar::I32), 2, "int"),
    (Some(Scalar::F32), 3, "float"),
    (Some(Scalar::U32), 19, "uint"),
    (Some(Scalar::F64), 39, "double"),
    (None, 53, "min10float"),
    (Some(Scalar::MinF16), 54, "min16float"),
    (None, 55, "min12int"),
    (Some(Scalar::MinI16), 56, "min16int"),
    (Some(Scalar::MinU16), 57, "min16uint"),
];
const MIXED: u32 = 6;

pub(super) fn write(module: &Module, usage: &Usage) -> Vec<u8> {
    let (types, profile) = (&module.types, module.target.profile);
    let extension: &[u32] = match profile.model.major {
        4 => &[],
        _ if has_ranges(module) => &RECORD_SIZES_WITH_RANGES,
        _ => &RECORD_SIZES,
    };
    let [rows, natural] =
        [LayoutRule::Rows, LayoutRule::Natural].map(|rule| Layouts::new(rule, types, &module.resources));
    let mut writer = Writer {
        types,
        usage,
        rows,
        natural,
        is_extended: !extension.is_empty(),
        has_ranges: has_ranges(module),
        table: Table::new(7 + extension.len()),
        buffers: Vec::new(),
    };
    let mut bound = Vec::new();
    for (id, resource) in module.resources.iter() {
        let (Some(binding), Some(ty)) = (resource.binding, types.resource(resource.ty)) else { continue };
        let (file, indices) = (file_of(ty), first_indices(module, id));
        let used = usage.registers.range((file, indices.start)..(file, indices.end));
        bound.extend(used.map(|&(_, index)| (file, index, resource, ty, binding)));
    }
    bound.sort_by_key(|&(file, index, ..)| (file == file::CONSTANT_BUFFER, file, index));
    let mut bindings = Vec::new();
    for &(_, index, resource, ty, binding) in &bound {
        // Without ranges, each element of an array that is used is a binding of its own.
        if has_ranges(module) {
            let place = [binding.register, types.flat_len(resource.ty).unwrap_or(0)];
            bindings.extend(
                writer.binding(&resource.name, resource, ty, index, place).into_iter().chain([binding.space, index]),
            );
        } else {
            bindings.extend(writer.binding(
                &writer.element_name(resource, index - binding.register),
                resource,
                ty,
                index,
                [index, 1],
            ));
        }
    }
    let program_type = match profile.stage {
        Stage::Pixel => 0xffff,
        Stage::Vertex => 0xfffe,
        Stage::Geometry => 0x4753,
        Stage::Hull => 0x4853,
        Stage::Domain => 0x4453,
        _ => 0x4353,
    };
    let version = program_type << 16 | u32::from(profile.model.major) << 8 | u32::from(profile.model.minor);
    let Writer { mut table, buffers, .. } = writer;
    let header = [
        buffers.len() as u32,
        table.words(buffers.as_flattened()),
        bound.len() as u32,
        table.words(&bindings),
        version,
        NO_PRESHADER,
        table.text(CREATOR),
    ];
    table.finish(&[&header, extension].concat())
}

struct Writer<'a> {
    types: &'a Types,
    usage: &'a Usage,
    rows: Layouts,
    natural: Layouts,
    is_extended: bool,
    has_ranges: bool,
    table: Table,
    buffers: Vec<[u32; 6]>,
}

impl Writer<'_> {
    /// `register` is the first index of its operands, and `place` its first register and their number.
    fn binding(
        &mut self,
        name: &str,
        resource: &Resource,
        ty: ResourceType,
        register: u32,
        place: [u32; 2],
    ) -> [u32; 8] {
        let name = self.table.text(name);
        let writable = u32::from(ty.is_writable());
        let (kind, returned, dimension, samples, flags) = match ty.kind {
            ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer => {
                let kind = u32::from(ty.kind == ResourceKind::TextureBuffer);
                self.constant_buffer(name, kind, resource, ty, register);
                (kind, 0, 0, 0, 0)
            }
            ResourceKind::Sampler { comparison } => (3, 0, 0, 0, u32::from(comparison) << 1),
            ResourceKind::RawBuffer => (7 + writable, MIXED, 1, 0, 0),
            kind if kind.is_structured() => {
                let kind = match kind {
                    ResourceKind::AppendBuffer => 9,
                    ResourceKind::ConsumeBuffer => 10,
                    _ if ty.is_writable() && self.usage.counters.contains(&register) => 11,
                    _ => 5 + writable,
                };
                (kind, MIXED, 1, self.structured_buffer(name, ty), 0)
            }
            kind => {
                let samples = if let ResourceKind::MultisampledTexture { samples, .. } = kind {
                    samples.into()
                } else {
                    u32::MAX
                };
                (
                    2 + 2 * writable,
                    return_type(self.types, ty),
                    dimension(kind).1,
                    samples,
                    (self.types.lanes(ty.element) - 1) << 2,
                )
            }
        };
        [
            name,
            kind,
            returned,
            dimension,
            samples,
            place[0],
            place[1],
            flags
                | u32::from(
                    resource.register.is_some() && (!self.has_ranges || ty.kind == ResourceKind::ConstantBuffer),
                ),
        ]
    }

    fn element_name(&self, resource: &Resource, mut element: u32) -> String {
        let (mut name, mut ty) = (resource.name.clone(), resource.ty);
        while let Type::Array { element: inner, .. } = self.types[ty] {
            let step = self.types.flat_len(inner).unwrap_or(1).max(1);
            name += &format!("[{}]", element / step);
            (element, ty) = (element % step, inner);
        }
        name
    }

    fn constant_buffer(&mut self, name: u32, kind: u32, resource: &Resource, ty: ResourceType, register: u32) {
        let whole = [Member::new(resource.name.as_str(), ty.element)];
        let (members, offsets) = match resource.origin {
            Origin::Variable => (&whole[..], vec![0]),
            _ => (self.types.members(ty.element), self.rows.offsets(self.types, ty.element).to_vec()),
        };
        let mut variables = Vec::new();
        for (member, offset) in members.iter().zip(offsets) {
            let size = self.rows.size(self.types, Placed::member(member));
            let is_used = kind != 0 || self.usage.reads(register, offset..offset + size);
            let flags = if is_used { IS_USED } else { 0 };
            self.variable(member, [offset, size, flags], false, &mut variables);
        }
        let size = self.rows.size(self.types, Placed::new(ty.element, false)).next_multiple_of(16);
        self.buffers.push([name, members.len() as u32, self.table.words(&variables), size, 0, kind]);
    }

    /// Returns the stride.
    fn structured_buffer(&mut self, name: u32, ty: ResourceType) -> u32 {
        const BIND_INFO: u32 = 3;
        let element = Member { qualifiers: ty.qualifiers, ..Member::new("$Element", ty.element) };
        let (stride, mut variables) = (self.natural.stride(self.types, Placed::member(&element)), Vec::new());
        self.variable(&element, [0, stride, IS_USED], true, &mut variables);
        self.buffers.push([name, 1, self.table.words(&variables), stride, 0, BIND_INFO]);
        stride
    }

    fn variable(&mut self, member: &Member, [offset, size, flags]: [u32; 3], is_natural: bool, records: &mut Vec<u32>) {
        let default = self.default_value(member, size);
        let record = [
            self.table.text(&member.name),
            offset,
            size,
            flags,
            self.ty(member, is_natural),
            default,
            u32::MAX,
            0,
            u32::MAX,
            0,
        ];
        records.extend(&record[..if self.is_extended { 10 } else { 6 }]);
    }

    /// The offset of a uniform's initial bytes, or 0 if it has none.
    fn default_value(&mut self, member: &Member, size: u32) -> u32 {
        if member.default_bits.is_empty() {
            return 0;
        }
        let mut words = vec![0; size.div_ceil(4) as usize];
        self.lay_out(Placed::member(member), &mut member.default_bits.iter().copied(), &mut words);
        self.table.words(&words)
    }

    fn lay_out(&mut self, placed: Placed, scalars: &mut impl Iterator<Item = u64>, words: &mut [u32]) {
        if let Type::Scalar(scalar) = self.types[placed.ty] {
            let bits = scalars.next().map_or(0, |bits| if scalar == Scalar::Bool { bits.wrapping_neg() } else { bits });
            words
                .iter_mut()
                .zip([bits as u32, (bits >> 32) as u32])
                .take(scalar.size() as usize / 4)
                .for_each(|(word, bits)| *word = bits);
        }
        for index in 0..self.types.part_count(placed.ty).unwrap_or(0) {
            let step = self.rows.step(self.types, placed, index);
            let first = ((step.offset + step.stride * index) as usize / 4).min(words.len());
            self.lay_out(step.part, scalars, &mut words[first..]);
        }
    }

    fn ty(&mut self, member: &Member, is_natural: bool) -> u32 {
        let (shape, inner) = (Shape::of(self.types, member), self.types.innermost(member.ty));
        let (code, stem) = match (shape.scalar, self.types[inner]) {
            (Some(Scalar::Bool), _) => (1, "bool"),
            (Some(Scalar::F64), _) => (39, "double"),
            (Some(Scalar::MinF16), _) => (54, "min16float"),
            (Some(Scalar::MinI16), _) => (56, "min16int"),
            (Some(Scalar::MinU16), _) => (57, "min16uint"),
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
            let offset = if is_natural { &mut self.natural } else { &mut self.rows }.offsets(self.types, inner)[index];
            records.extend([self.table.text(&member.name), self.ty(member, is_natural), offset]);
        }
        let elements = if inner == member.ty { 0 } else { self.types.flat_len(member.ty).unwrap_or(0) };
        let (records, name) = (if members.is_empty() { 0 } else { self.table.words(&records) }, self.table.text(&name));
        let record = [
            shape.class | code << 16,
            shape.rows | shape.columns << 16,
            elements | (members.len() as u32) << 16,
            records,
            0,
            0,
            0,
            0,
            name,
        ];
        self.table.words(&record[..if self.is_extended { 9 } else { 4 }])
    }
}
