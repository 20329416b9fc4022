//! The part RDEF: bindings, and the layouts of buffers.

use hlslc_base::{HashMap, Stage};
use hlslc_interface::{
    LayoutRule, Layouts, Member, Origin, Placed, Qualifiers, RegisterClass, Resource, ResourceKind, ResourceType,
    Scalar, Type, TypeId, Types,
};
use hlslc_ir::Module;

use super::bindings::Bindings;
use super::resources::{self, MIXED, Used, dimension, has_ranges, return_types, sample_count};
use super::usage::Usage;
use crate::table::{Shape, Table};
use crate::{CREATOR, CompileFlags};

/// From model 5 on: "RD11", and then the sizes of the header and of each kind of record.
const RECORD_SIZES: [u32; 8] = [0x3131_4452, 60, 24, 32, 40, 36, 12, 0];
const RECORD_SIZES_WITH_RANGES: [u32; 8] = [0x2544_1313, 60, 24, 40, 40, 36, 12, 0];
const NO_PRESHADER: u32 = 0x100;
const NO_REGISTERS: [u32; 2] = [u32::MAX, 0];
pub(super) const IS_USED: u32 = 2;
pub(super) const STRUCT_CLASS: u32 = 5;

/// Each with whether it is the narrowest of its kind, its number and its name.
pub(super) const SCALAR_TYPES: [((Scalar, bool), u32, &str); 10] = [
    ((Scalar::Bool, false), 1, "bool"),
    ((Scalar::I32, false), 2, "int"),
    ((Scalar::F32, false), 3, "float"),
    ((Scalar::U32, false), 19, "uint"),
    ((Scalar::F64, false), 39, "double"),
    ((Scalar::MinF16, true), 53, "min10float"),
    ((Scalar::MinF16, false), 54, "min16float"),
    ((Scalar::MinI16, true), 55, "min12int"),
    ((Scalar::MinI16, false), 56, "min16int"),
    ((Scalar::MinU16, false), 57, "min16uint"),
];

pub(super) fn write(module: &Module, bindings: &Bindings, usage: &Usage, flags: CompileFlags) -> Vec<u8> {
    let (types, profile) = (&module.types, module.target.profile);
    let extension: &[u32] = match profile.model.major {
        4 => &[],
        _ if has_ranges(module) => &RECORD_SIZES_WITH_RANGES,
        _ => &RECORD_SIZES,
    };
    let mut writer = Writer {
        module,
        types,
        bindings,
        usage,
        rows: Layouts::of_constants(module.target, types, &module.resources),
        natural: Layouts::new(LayoutRule::Natural, types, &module.resources),
        is_extended: !extension.is_empty(),
        table: Table::new(7 + extension.len()),
        type_records: HashMap::default(),
        buffers: Vec::new(),
    };
    let mut used = resources::used(module, bindings, usage);
    // Only model 5.0 lists each element of an array that is used as a binding of its own.
    if profile.model.major == 4 {
        used.dedup_by_key(|used| used.id);
    }
    let records: Vec<u32> = used.iter().flat_map(|used| writer.binding(used)).collect();
    let program_type = match profile.stage {
        Stage::Pixel => 0xffff,
        Stage::Vertex => 0xfffe,
        Stage::Geometry => 0x4753,
        Stage::Hull => 0x4853,
        Stage::Domain => 0x4453,
        _ => 0x4353,
    };
    let version = program_type << 16 | u32::from(profile.model.major) << 8 | u32::from(profile.model.minor);
    let Writer { mut table, mut buffers, .. } = writer;
    buffers.sort_by_key(|buffer| buffer.0);
    let header = [
        buffers.len() as u32,
        table.words(&buffers.iter().flat_map(|buffer| buffer.1).collect::<Vec<_>>()),
        used.len() as u32,
        table.words(&records),
        version,
        NO_PRESHADER | flags.bits(),
        table.text(CREATOR),
    ];
    table.finish(&[&header, extension].concat())
}

struct Writer<'a> {
    module: &'a Module,
    types: &'a Types,
    bindings: &'a Bindings,
    usage: &'a Usage,
    rows: Layouts,
    natural: Layouts,
    is_extended: bool,
    table: Table,
    /// The offset of each, by whether it has the natural layout.
    type_records: HashMap<(TypeId, Qualifiers, bool), u32>,
    /// Each with its place in the list: implicit buffers, the others as they are declared, and then structured ones.
    buffers: Vec<(usize, [u32; 6])>,
}

impl Writer<'_> {
    fn binding(&mut self, used: &Used) -> impl Iterator<Item = u32> + use<> {
        let (&Used { id, ty, number }, has_ranges) = (used, has_ranges(self.module));
        let resource = &self.module.resources[id];
        let (space, first) = resource.binding.map_or((0, 0), |binding| (binding.space, binding.register));
        let (name, [register, count]) = match self.is_extended {
            true if has_ranges => (resource.name.clone(), [first, self.types.flat_len(resource.ty).unwrap_or(0)]),
            true => (self.element_name(resource, number - first), [number, 1]),
            false => (resource.name.clone(), [first, self.bindings.reaches[id]]),
        };
        let (name, writable) = (self.table.text(&name), u32::from(ty.is_writable()));
        let (kind, returned, dimension, samples, flags) = match ty.kind {
            ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer => {
                (self.constant_buffer(name, used), 0, 0, 0, 0)
            }
            ResourceKind::Sampler { comparison } => (3, 0, 0, 0, u32::from(comparison) << 1),
            ResourceKind::RawBuffer => (7 + writable, MIXED, 1, 0, 0),
            kind if kind.is_structured() => {
                let kind = match kind {
                    ResourceKind::AppendBuffer => 9,
                    ResourceKind::ConsumeBuffer => 10,
                    _ if ty.is_writable() && self.usage.counters.contains(&number) => 11,
                    _ => 5 + writable,
                };
                // A range describes its buffers under the name of the first.
                let is_range = has_ranges && resource.ty != self.types.innermost(resource.ty);
                let name = if is_range { self.table.text(&self.element_name(resource, 0)) } else { name };
                (kind, MIXED, 1, self.structured_buffer(name, ty), 0)
            }
            kind => {
                let (returned, lanes) = (return_types(self.types, ty) & 15, self.types.lanes(ty.element));
                (
                    2 + 2 * writable,
                    returned,
                    dimension(kind).1,
                    sample_count(kind).unwrap_or(u32::MAX),
                    (lanes - 1) << 2,
                )
            }
        };
        let is_placed = resource.register.is_some() && (!has_ranges || resource.origin == Origin::Block);
        let record =
            [name, kind, returned, dimension, samples, register, count, flags | u32::from(is_placed), space, number];
        record.into_iter().take(if has_ranges { 10 } else { 8 })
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

    /// Returns its kind, which is the same number for a buffer and for a binding.
    fn constant_buffer(&mut self, mut name: u32, &Used { id, ty, number }: &Used) -> u32 {
        let (resource, is_texture) = (&self.module.resources[id], ty.kind == ResourceKind::TextureBuffer);
        let whole = [Member::new(resource.name.as_str(), ty.element)];
        let (members, offsets) = match resource.origin {
            Origin::Variable => (&whole[..], vec![0]),
            _ => (self.types.members(ty.element), self.rows.offsets(self.types, ty.element).to_vec()),
        };
        let (mut variables, mut count) = (Vec::new(), 0);
        for ((member, offset), index) in members.iter().zip(offsets).zip(0..) {
            let size = self.rows.size(self.types, Placed::member(member));
            if size > 0 {
                let is_named = resource.origin == Origin::Variable || self.usage.named.includes(id, index);
                let is_used = is_named && self.usage.reads(ty, number, offset..offset.saturating_add(size));
                let mut record = self.ty(member, false);
                // An array of buffers is reflected as an array of one.
                if resource.origin == Origin::Variable && resource.ty != self.types.innermost(resource.ty) {
                    record = self.new_type(member, false, 1);
                }
                self.variable(
                    member,
                    [offset, size, if is_used { IS_USED } else { 0 }, record],
                    !is_texture,
                    &mut variables,
                );
                count += 1;
            }
        }
        if is_texture && resource.origin == Origin::Variable {
            name = self.table.text(&format!("$${}", resource.name));
        }
        let size = self.rows.size(self.types, Placed::new(ty.element, false)).next_multiple_of(16);
        let position = if resource.name.starts_with('$') { 0 } else { 1 + id.index() };
        self.buffers.push((position, [name, count, self.table.words(&variables), size, 0, is_texture.into()]));
        is_texture.into()
    }

    /// Returns the stride.
    fn structured_buffer(&mut self, name: u32, ty: ResourceType) -> u32 {
        const BIND_INFO: u32 = 3;
        let element = Member { qualifiers: ty.qualifiers, ..Member::new("$Element", ty.element) };
        let (stride, mut variables) = (self.natural.stride(self.types, Placed::member(&element)), Vec::new());
        let record = self.ty(&element, true);
        self.variable(&element, [0, stride, IS_USED, record], false, &mut variables);
        self.buffers.push((usize::MAX, [name, 1, self.table.words(&variables), stride, 0, BIND_INFO]));
        stride
    }

    fn variable(
        &mut self,
        member: &Member,
        [offset, size, flags, ty]: [u32; 4],
        lists_resources: bool,
        records: &mut Vec<u32>,
    ) {
        records.extend([self.table.text(&member.name), offset, size, flags, ty, self.default_value(member, size)]);
        for class in [RegisterClass::ShaderResource, RegisterClass::Sampler].into_iter().filter(|_| self.is_extended) {
            let of_structs = Some(&self.bindings.of_structs).filter(|all| lists_resources && !all.is_empty());
            records.extend(of_structs.and_then(|all| all.get(&(member.name.clone(), class))).unwrap_or(&NO_REGISTERS));
        }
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
            let halves = [bits as u32, (bits >> 32) as u32];
            words.iter_mut().zip(halves).take(scalar.size() as usize / 4).for_each(|(word, bits)| *word = bits);
        }
        // FXC takes the scalars of a matrix for those of one column after another, whichever way it is stored.
        if let Type::Matrix { scalar, rows, columns } = self.types[placed.ty] {
            let stride = self.rows.matrix_stride(scalar, rows, columns, placed.row_major);
            let strides = if placed.row_major { [scalar.size(), stride] } else { [stride, scalar.size()] };
            for (column, row) in
                (0..u32::from(columns)).flat_map(|column| (0..u32::from(rows)).map(move |row| (column, row)))
            {
                let offset = strides[0] * column + strides[1] * row;
                self.lay_out(Placed::new(TypeId::scalar(scalar), false), scalars, &mut words[offset as usize / 4..]);
            }
            return;
        }
        for index in 0..self.types.part_count(placed.ty).unwrap_or(0) {
            let step = self.rows.step(self.types, placed, index);
            let first = ((step.offset + step.stride * index) as usize / 4).min(words.len());
            self.lay_out(step.part, scalars, &mut words[first..]);
        }
    }

    /// The offset of the record of the member's type.
    fn ty(&mut self, member: &Member, is_natural: bool) -> u32 {
        let key = (member.ty, member.qualifiers, is_natural);
        self.type_records.get(&key).copied().unwrap_or_else(|| {
            let is_array = matches!(self.types[member.ty], Type::Array { .. });
            let record =
                self.new_type(member, is_natural, self.types.flat_len(member.ty).filter(|_| is_array).unwrap_or(0));
            *self.type_records.entry(key).or_insert(record)
        })
    }

    fn new_type(&mut self, member: &Member, is_natural: bool, elements: u32) -> u32 {
        let (shape, inner) = (Shape::of(self.types, member), self.types.innermost(member.ty));
        let scalar = SCALAR_TYPES
            .iter()
            .find(|row| Some(row.0) == shape.scalar.map(|scalar| (scalar, member.qualifiers.narrowest)));
        let (code, stem) = scalar.map_or((0, ""), |row| (row.1, row.2));
        let name = match (shape.class, self.types[inner]) {
            (_, Type::Struct(id)) => self.types[id].name.clone(),
            (0, Type::Scalar(Scalar::U32)) => "dword".into(),
            (0, _) => stem.into(),
            (1, _) => format!("{stem}{}", shape.columns),
            _ => format!("{stem}{}x{}", shape.rows, shape.columns),
        };
        let (mut members, mut base) = (Vec::new(), 0);
        for (index, member) in self.types.members(inner).iter().enumerate() {
            let offset = if is_natural { &mut self.natural } else { &mut self.rows }.offsets(self.types, inner)[index];
            let ty = self.ty(member, is_natural);
            base = if member.is_base { ty } else { base };
            // A base with no members, such as an interface, is left out.
            if !member.is_base || !self.types.members(member.ty).is_empty() {
                members.push([self.table.text(if member.is_base { "$super" } else { &member.name }), ty, offset]);
            }
        }
        let records = if members.is_empty() { 0 } else { self.table.words(members.as_flattened()) };
        let counts = [
            shape.class | code << 16,
            shape.rows | shape.columns << 16,
            elements | (members.len() as u32) << 16,
            records,
        ];
        let extension = self.is_extended.then(|| [0, base, 0, 0, self.table.text(&name)]);
        self.table.words(&counts.into_iter().chain(extension.into_iter().flatten()).collect::<Vec<_>>())
    }
}
