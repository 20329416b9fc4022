//! Where data lies in a buffer, under each of Direct3D's and Vulkan's rules.

use hlslc_base::{Diagnostic, Format, HashMap, IndexVec, Target};

use crate::{Member, Origin, Resource, ResourceId, Scalar, Type, TypeId, Types};

const ROW: u32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LayoutRule {
    /// Direct3D's constant and texture buffers: rows of 16 bytes, which no vector straddles.
    Rows,
    /// Direct3D 9's constants: like `Rows`, but every member starts a row. Its real registers are chosen later.
    Registers,
    /// Direct3D's structured and raw buffers, and ray payloads: as in C.
    Natural,
    /// Vulkan's uniform buffers. When `relaxed`, a vector member is aligned only so that it straddles no row.
    Std140 { relaxed: bool },
    /// Vulkan's other buffers.
    Std430 { relaxed: bool },
    /// `Rows` as `-fvk-use-dx-layout` has it, which differs for 16-bit matrices and minimum precision.
    VulkanRows,
    /// `Natural`, with `[[vk::offset]]`.
    VulkanNatural,
    /// `VulkanNatural`, but a member may start in the padding at the end of the struct before it.
    Scalar,
}

/// A type at some place in a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Placed {
    pub ty: TypeId,
    /// Of the matrices in `ty`, if it is one or an array of them.
    pub row_major: bool,
    /// For a row of a column-major matrix, the bytes from one lane to the next.
    pub lane_stride: Option<u32>,
}

/// How to get from an aggregate to its part number `index`: go `offset + stride * index` bytes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    pub offset: u32,
    pub stride: u32,
    pub part: Placed,
}

/// Lays out types under one rule, and remembers the structs. Sizes saturate.
#[derive(Clone, Debug)]
pub struct Layouts {
    rule: LayoutRule,
    /// DXC goes by a matrix's lanes in registers, where a `bool` has one bit, and so takes it for minimum precision.
    bool_matrix_is_min_precision: bool,
    /// Whose constant buffers these are. That decides what [`crate::Struct::gaps`] and minimum precision do.
    format: Option<Format>,
    /// The structs that stand for `cbuffer` blocks and `$Globals`, whose members follow further rules.
    blocks: HashMap<TypeId, Origin>,
    structs: HashMap<TypeId, (Extent, Box<[u32]>)>,
}

#[derive(Clone, Copy, Debug)]
struct Extent {
    size: u32,
    alignment: u32,
}

impl Placed {
    pub fn new(ty: TypeId, row_major: bool) -> Self {
        Self { ty, row_major, lane_stride: None }
    }

    pub fn member(member: &Member) -> Self {
        Self::new(member.ty, member.qualifiers.row_major)
    }
}

impl Layouts {
    pub fn new(rule: LayoutRule, types: &Types, resources: &IndexVec<ResourceId, Resource>) -> Self {
        let blocks = resources.values().filter(|each| matches!(each.origin, Origin::Block | Origin::Globals));
        let blocks = blocks.filter_map(|each| Some((types.resource(each.ty)?.element, each.origin))).collect();
        Self { rule, bool_matrix_is_min_precision: false, format: None, blocks, structs: HashMap::default() }
    }

    /// The layouts of constant buffers in `target`, which is one of Direct3D's.
    pub fn of_constants(target: Target, types: &Types, resources: &IndexVec<ResourceId, Resource>) -> Self {
        let rule = if target.format == Format::D3d9 { LayoutRule::Registers } else { LayoutRule::Rows };
        let bool_matrix_is_min_precision = target.format == Format::Dxil && !target.native_16bit;
        Self { bool_matrix_is_min_precision, format: Some(target.format), ..Self::new(rule, types, resources) }
    }

    /// The bytes from the start of `placed` to where a following member may start. A resource takes none.
    pub fn size(&mut self, types: &Types, placed: Placed) -> u32 {
        self.extent(types, placed).size
    }

    pub fn alignment(&mut self, types: &Types, placed: Placed) -> u32 {
        self.extent(types, placed).alignment
    }

    /// The bytes from one element to the next, in an array or a structured buffer of `element`.
    pub fn stride(&mut self, types: &Types, element: Placed) -> u32 {
        let Extent { size, alignment } = self.extent(types, element);
        round_up(size, self.aggregate_alignment(alignment))
    }

    /// The offsets of a struct's members.
    pub fn offsets(&mut self, types: &Types, ty: TypeId) -> &[u32] {
        &self.struct_layout(types, ty).1
    }

    /// Refuses a constant buffer in which `packoffset` or `register(c)` puts two members in one place.
    pub fn check_overlap(&mut self, types: &Types, ty: TypeId) -> Result<(), Diagnostic> {
        let members = types.members(ty);
        if members.iter().all(|member| member.pack_offset.is_none()) {
            return Ok(());
        }
        let mut starts: Vec<_> = self.offsets(types, ty).iter().copied().zip(0..).collect();
        starts.sort_unstable();
        let mut clashes = Vec::new();
        let mut furthest = (0, 0);
        for (start, index) in starts {
            let end = start.saturating_add(self.size(types, Placed::member(&members[index])));
            clashes.extend((start < furthest.0.min(end)).then(|| (index.max(furthest.1), index.min(furthest.1))));
            furthest = furthest.max((end, index));
        }
        clashes.into_iter().min().map_or(Ok(()), |(later, earlier)| {
            let (later, earlier) = (&members[later], &members[earlier]);
            let error = Diagnostic::error(later.span, format!("'{}' overlaps '{}'", later.name, earlier.name));
            Err(error.with_note(earlier.span, "the other is here"))
        })
    }

    /// The bytes from one of a matrix's rows to the next if it is row-major, or else from column to column.
    pub fn matrix_stride(&self, scalar: Scalar, rows: u8, columns: u8, row_major: bool) -> u32 {
        let (count, lanes) = if row_major { (rows, columns) } else { (columns, rows) };
        let packed = u32::from(lanes) * scalar.size();
        match self.rule {
            _ if self.is_vector_in_memory(count, lanes) => packed,
            LayoutRule::Rows | LayoutRule::VulkanRows => round_up(packed, ROW),
            _ => round_up(packed, self.aggregate_alignment(self.vector_extent(scalar, lanes.into()).alignment)),
        }
    }

    /// Steps into a struct, array, matrix or vector. Only a struct looks at `member`, and has no stride.
    pub fn step(&mut self, types: &Types, placed: Placed, member: u32) -> Step {
        let mut part = Placed::new(types.part(placed.ty, member), placed.row_major);
        let stride = match types[placed.ty] {
            Type::Struct(id) => {
                let offset = self.offsets(types, placed.ty)[member as usize];
                return Step { offset, stride: 0, part: Placed::member(&types[id].members[member as usize]) };
            }
            Type::Array { .. } => self.stride(types, part),
            Type::Matrix { scalar, rows, columns } => {
                let stride = self.matrix_stride(scalar, rows, columns, placed.row_major);
                part.lane_stride = (!placed.row_major).then_some(stride);
                if placed.row_major { stride } else { scalar.size() }
            }
            Type::Vector(scalar, _) => placed.lane_stride.unwrap_or(scalar.size()),
            _ => 0,
        };
        Step { offset: 0, stride, part }
    }

    fn extent(&mut self, types: &Types, placed: Placed) -> Extent {
        match types[placed.ty] {
            Type::Scalar(scalar) => self.vector_extent(scalar, 1),
            Type::Vector(scalar, lanes) => self.vector_extent(scalar, lanes),
            Type::Matrix { scalar, rows, columns } => self.matrix_extent(scalar, rows, columns, placed.row_major),
            Type::Array { element, len } => {
                let Extent { size, alignment } = self.extent(types, Placed::new(element, placed.row_major));
                let alignment = self.aggregate_alignment(alignment);
                // In Vulkan's uniform buffers, even an empty element takes a row.
                let takes_row = size == 0 && matches!(self.rule, LayoutRule::Std140 { .. } | LayoutRule::VulkanRows);
                let size = if takes_row { ROW } else { size };
                let (stride, len) = (round_up(size, alignment), len.unwrap_or(0));
                let last = if self.has_rows() { size } else { stride };
                let size = len.checked_sub(1).map_or(0, |others| stride.saturating_mul(others).saturating_add(last));
                Extent { size, alignment }
            }
            Type::Struct(_) => self.struct_layout(types, placed.ty).0,
            Type::Inline { size, alignment, .. } => Extent { size, alignment: alignment.max(1) },
            _ => Extent { size: 0, alignment: 1 },
        }
    }

    fn vector_extent(&self, scalar: Scalar, lanes: u32) -> Extent {
        let is_standard = matches!(self.rule, LayoutRule::Std140 { .. } | LayoutRule::Std430 { .. });
        let aligned_lanes = if is_standard { lanes.min(4).next_power_of_two() } else { 1 };
        Extent { size: scalar.size() * lanes, alignment: scalar.size() * aligned_lanes }
    }

    fn matrix_extent(&self, scalar: Scalar, rows: u8, columns: u8, row_major: bool) -> Extent {
        let (count, lanes) = if row_major { (rows, columns) } else { (columns, rows) };
        let stride = self.matrix_stride(scalar, rows, columns, row_major);
        // Direct3D reserves four bytes for each lane of a 16-bit matrix's last vector.
        let lane_size = if self.rule == LayoutRule::Rows { scalar.size().max(4) } else { scalar.size() };
        if self.is_vector_in_memory(count, lanes) {
            let lanes = u32::from(count * lanes);
            return Extent { size: lane_size * lanes, ..self.vector_extent(scalar, lanes) };
        }
        let last = if self.has_rows() { lane_size * u32::from(lanes) } else { stride };
        let alignment = self.aggregate_alignment(self.vector_extent(scalar, lanes.into()).alignment);
        Extent { size: stride * u32::from(count - 1) + last, alignment }
    }

    /// Whether a matrix of `count` vectors with `lanes` lanes each is stored as one vector.
    fn is_vector_in_memory(&self, count: u8, lanes: u8) -> bool {
        count == 1 || lanes == 1 && !self.has_rows()
    }

    fn struct_layout(&mut self, types: &Types, ty: TypeId) -> &(Extent, Box<[u32]>) {
        if !self.structs.contains_key(&ty) {
            let layout = self.lay_out_members(types, ty);
            self.structs.insert(ty, layout);
        }
        &self.structs[&ty]
    }

    fn lay_out_members(&mut self, types: &Types, ty: TypeId) -> (Extent, Box<[u32]>) {
        let (members, origin, rule) = (types.members(ty), self.blocks.get(&ty).copied(), self.rule);
        let explicit_offset = |member: &Member| match rule {
            LayoutRule::Natural | LayoutRule::Registers => None,
            LayoutRule::Rows => member.pack_offset,
            _ => member.vulkan_offset.or(member.pack_offset),
        };
        // Either the other members come after all that are placed explicitly, or each follows its neighbour.
        let explicit_first = rule == LayoutRule::Rows || origin == Some(Origin::Globals);
        let mut next = 0;
        for member in members.iter().filter(|_| explicit_first) {
            if let Some(offset) = explicit_offset(member) {
                next = next.max(offset.saturating_add(self.size(types, Placed::member(member))));
            }
        }
        let (mut size, mut alignment, mut row_is_min_precision) = (next, 1, false);
        let mut offsets = Vec::with_capacity(members.len());
        for (index, member) in members.iter().enumerate() {
            next = self.skip_gaps(types, ty, index, next);
            let extent = self.extent(types, Placed::member(member));
            let offset = explicit_offset(member).unwrap_or_else(|| {
                let is_array = matches!(types[member.ty], Type::Array { .. });
                if self.format == Some(Format::Dxbc) {
                    // In FXC, all of a row has one precision.
                    if index > 0 && precision(types, &members[index - 1]) != precision(types, member) {
                        next = round_up(next, ROW);
                    }
                } else if rule == LayoutRule::Rows && origin.is_some() && extent.size != 0 && !is_array {
                    // At the top of a block, minimum precision shares no row with full precision. An array is passed
                    // over, and a struct counts as full.
                    let is_min_precision = match types[member.ty] {
                        Type::Matrix { scalar: Scalar::Bool, .. } => self.bool_matrix_is_min_precision,
                        _ => types.scalar_of(member.ty).is_some_and(Scalar::is_min_precision),
                    };
                    if std::mem::replace(&mut row_is_min_precision, is_min_precision) != is_min_precision {
                        next = round_up(next, ROW);
                    }
                }
                let starts_word = member.qualifiers.starts_word && rule == LayoutRule::Rows && origin.is_none();
                self.align(types, member, extent, if starts_word { round_up(next, 4) } else { next }, origin.is_none())
            });
            let end = offset.saturating_add(extent.size);
            next = if explicit_first { next.max(end) } else { end };
            (size, alignment) = (size.max(end), alignment.max(extent.alignment));
            offsets.push(offset);
        }
        let size =
            if self.format == Some(Format::Dxil) { self.skip_gaps(types, ty, members.len(), size) } else { size };
        let alignment = self.aggregate_alignment(alignment);
        let is_padded = !self.has_rows() && rule != LayoutRule::Scalar;
        (Extent { size: if is_padded { round_up(size, alignment) } else { size }, alignment }, offsets.into())
    }

    /// Where the gaps before the struct's member `index` end, if they start at `offset`.
    fn skip_gaps(&mut self, types: &Types, ty: TypeId, index: usize, offset: u32) -> u32 {
        let (Some(format @ (Format::Dxil | Format::Dxbc)), Type::Struct(id)) = (self.format, types[ty]) else {
            return offset;
        };
        types[id].gaps.iter().filter(|gap| gap.0 == index).fold(offset, |offset, (_, gap)| {
            let start = if matches!(types[gap.ty], Type::Array { .. }) { round_up(offset, ROW) } else { offset };
            start.saturating_add(if format == Format::Dxil { self.size(types, Placed::member(gap)) } else { 0 })
        })
    }

    /// The first place for `member` from `offset` on.
    fn align(&self, types: &Types, member: &Member, extent: Extent, offset: u32, is_nested: bool) -> u32 {
        let vector_of = match types[member.ty] {
            _ if self.rule == LayoutRule::Registers => return round_up(offset, ROW),
            Type::Vector(scalar, _) => Some(scalar),
            Type::Matrix { scalar, rows, columns } => {
                let (count, lanes) = if member.qualifiers.row_major { (rows, columns) } else { (columns, rows) };
                self.is_vector_in_memory(count, lanes).then_some(scalar)
            }
            _ if self.rule == LayoutRule::Rows && types.resource(member.ty).is_some() => return offset,
            _ => None,
        };
        let packs_vectors = self.has_rows()
            || matches!(self.rule, LayoutRule::Std140 { relaxed: true } | LayoutRule::Std430 { relaxed: true });
        let Some(scalar) = vector_of.filter(|_| packs_vectors) else { return round_up(offset, extent.alignment) };
        let offset = round_up(offset, if scalar.size() <= 4 { scalar.size() } else { extent.alignment });
        let size = match types[member.ty] {
            // Within a struct, what a 16-bit matrix reserves beyond its lanes may straddle a row.
            Type::Matrix { rows, columns, .. } if is_nested => scalar.size() * u32::from(rows * columns),
            _ => extent.size,
        };
        if offset % ROW + size > ROW { round_up(offset, ROW) } else { offset }
    }

    /// The alignment of an array, matrix or struct whose parts need `alignment`.
    fn aggregate_alignment(&self, alignment: u32) -> u32 {
        if self.has_rows() || matches!(self.rule, LayoutRule::Std140 { .. }) { alignment.max(ROW) } else { alignment }
    }

    fn has_rows(&self) -> bool {
        matches!(self.rule, LayoutRule::Rows | LayoutRule::Registers | LayoutRule::VulkanRows)
    }
}

/// Whether the last scalar of `member` has minimum precision, and its kind if that is below 16 bits.
fn precision<'a>(types: &'a Types, mut member: &'a Member) -> (bool, Option<Scalar>) {
    while let Some(last) = types.members(types.innermost(member.ty)).last() {
        member = last;
    }
    let scalar = types.scalar_of(types.innermost(member.ty));
    (scalar.is_some_and(Scalar::is_min_precision), scalar.filter(|_| member.qualifiers.narrowest))
}

fn round_up(offset: u32, alignment: u32) -> u32 {
    offset.checked_next_multiple_of(alignment).unwrap_or(u32::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Struct;

    fn add_struct(types: &mut Types, members: &[TypeId], edit: impl FnOnce(&mut [Member])) -> TypeId {
        let mut members: Vec<_> = members.iter().map(|&ty| Member::new("m", ty)).collect();
        edit(&mut members);
        types.add_struct(Struct { members, ..Struct::default() })
    }

    #[test]
    fn each_rule_places_a_mixed_struct() {
        let mut types = Types::default();
        let (pair, triple) = (types.vector(Scalar::F32, 2), types.vector(Scalar::F32, 3));
        let inner = add_struct(&mut types, &[pair, TypeId::F32], |_| {});
        let (matrix, array) = (types.matrix(Scalar::F32, 3, 2), types.array(pair, 2));
        let members = [TypeId::F32, triple, inner, TypeId::F32, matrix, matrix, array, TypeId::F32];
        let ty = add_struct(&mut types, &members, |members| members[5].qualifiers.row_major = true);
        for (rule, expected) in [
            (LayoutRule::Rows, [0, 4, 16, 28, 32, 64, 112, 136]),
            (LayoutRule::Natural, [0, 4, 16, 28, 32, 56, 80, 96]),
            (LayoutRule::Std140 { relaxed: true }, [0, 4, 16, 32, 48, 80, 128, 160]),
            (LayoutRule::Std140 { relaxed: false }, [0, 16, 32, 48, 64, 96, 144, 176]),
            (LayoutRule::Std430 { relaxed: true }, [0, 4, 16, 32, 48, 80, 104, 120]),
        ] {
            assert_eq!(Layouts::new(rule, &types, &IndexVec::new()).offsets(&types, ty), expected, "{rule:?}");
        }
    }

    #[test]
    fn explicit_offsets_come_first_only_in_direct3d() {
        let mut types = Types::default();
        let ty = add_struct(&mut types, &[TypeId::F32; 3], |members| members[1].pack_offset = Some(36));
        let offsets = |rule| Layouts::new(rule, &types, &IndexVec::new()).offsets(&types, ty).to_vec();
        assert_eq!(offsets(LayoutRule::Rows), [40, 36, 44]);
        assert_eq!(offsets(LayoutRule::VulkanRows), [0, 36, 40]);
    }

    #[test]
    fn a_row_of_a_column_major_matrix_is_scattered() {
        let mut types = Types::default();
        let matrix = types.matrix(Scalar::F32, 2, 3);
        let mut layouts = Layouts::new(LayoutRule::Rows, &types, &IndexVec::new());
        let row = layouts.step(&types, Placed::new(matrix, false), 0);
        assert_eq!((row.stride, layouts.step(&types, row.part, 0).stride), (4, 16));
        let row = layouts.step(&types, Placed::new(matrix, true), 0);
        assert_eq!((row.stride, layouts.step(&types, row.part, 0).stride), (16, 4));
    }
}
