//! The contents of buffers, from LLVM's types and their annotations. They serve reflection, since code has offsets.

use hlslc_base::HashMap;
use hlslc_bitcode as bitcode;
use hlslc_bitcode::dx::tags::member::ROW_MAJOR;
use hlslc_dxil::numbers::component_type;
use hlslc_dxil_tools::{Annotated, is_resource};
use hlslc_interface::{BitField, Member, Norm, Qualifiers, Scalar, Struct, TypeId, Types};

use super::Decoded;
use super::library::Reflection;

/// The numbers of `int8_t4_packed` and `uint8_t4_packed`.
const PACKED_BYTES: [u32; 2] = [17, 18];

/// The scalar of one of DXIL's component types.
pub(super) fn scalar_of(component: u32, native_16bit: bool) -> Option<(Scalar, Norm)> {
    let component = if PACKED_BYTES.contains(&component) { component_type(Scalar::U32, Norm::None) } else { component };
    let scalars =
        Scalar::ALL.into_iter().filter(|each| if native_16bit { !each.is_min_precision() } else { each.size() != 2 });
    let mut all = scalars.flat_map(|scalar| [Norm::None, Norm::Signed, Norm::Unsigned].map(|norm| (scalar, norm)));
    all.find(|&(scalar, norm)| component_type(scalar, norm) == component)
}

/// As the source has it, without what compilers add to tell structs apart.
pub(super) fn struct_name(name: &str) -> &str {
    let prefixes = ["dx.alignment.legacy.", "hostlayout.", "struct.", "class."];
    let name = prefixes.iter().fold(name, |name, prefix| name.trim_start_matches(prefix));
    name.split('.').next().filter(|first| !first.is_empty() && !name.contains('<')).unwrap_or(name)
}

/// Those of one library that have been read.
pub(super) type Structs = HashMap<bitcode::TypeId, TypeId>;

pub(super) struct BufferTypes<'a> {
    pub(super) reflection: &'a Reflection<'a>,
    pub(super) types: &'a mut Types,
    pub(super) native_16bit: bool,
    pub(super) structs: &'a mut Structs,
}

impl BufferTypes<'_> {
    /// Each has its offset in a constant buffer. Empty if the library has no reflection.
    pub(super) fn members(&mut self, ty: bitcode::TypeId) -> Decoded<Vec<Member>> {
        let fields = self.reflection.annotations.members(self.reflection.module, ty)?;
        fields.iter().filter_map(|field| self.member(field).transpose()).collect()
    }

    /// `None` for a resource.
    fn member(&mut self, field: &Annotated) -> Decoded<Option<Member>> {
        let (llvm, mut lengths, mut inner) = (&self.reflection.module.types, Vec::new(), field.ty);
        while let bitcode::Type::Array { element, length } = llvm.get(inner) {
            lengths.push(length);
            inner = element;
        }
        let own_lanes = if let bitcode::Type::Vector { length, .. } = llvm.get(inner) { Some(length) } else { None };
        let is_struct = matches!(llvm.get(inner), bitcode::Type::Struct { .. });
        let (mut qualifiers, scalar) = (Qualifiers::default(), scalar_of(field.component_type, self.native_16bit));
        qualifiers.norm = scalar.map_or(Norm::None, |each| each.1);
        let element = match (scalar, field.matrix, field.lanes.or(own_lanes)) {
            (Some((scalar, _)), Some([rows @ 1..=4, columns @ 1..=4, order]), _) => {
                qualifiers.row_major = order == ROW_MAJOR;
                let count = if qualifiers.row_major { rows } else { columns };
                lengths.pop_if(|length| !is_struct && count > 1 && *length == count);
                self.types.matrix(scalar, rows, columns)
            }
            (Some((scalar, _)), None, lanes @ (None | Some(1..=1024))) => {
                qualifiers.single_lane = lanes == Some(1);
                self.types.vector(scalar, lanes.unwrap_or(1))
            }
            (None, ..) if is_struct && !is_resource(self.reflection.module, inner) => self.structure(inner)?,
            _ => return Ok(None),
        };
        let ty = lengths.into_iter().rfold(element, |element, length| self.types.array(element, length));
        let mut member = Member { qualifiers, pack_offset: Some(field.offset), ..Member::new(field.name, ty) };
        let mut offset = 0u8;
        for (name, width) in field.bit_fields()? {
            let (scalar, width) = (scalar.map_or(Scalar::U32, |each| each.0), width.min(64) as u8);
            member.bit_fields.push(BitField { name: name.into(), scalar, offset, width });
            offset = offset.saturating_add(width);
        }
        Ok(Some(member))
    }

    fn structure(&mut self, ty: bitcode::TypeId) -> Decoded<TypeId> {
        if let Some(&known) = self.structs.get(&ty) {
            return Ok(known);
        }
        let (name, members) = (struct_name(self.reflection.module.type_name(ty)).into(), self.members(ty)?);
        let new = self.types.add_struct(Struct { name, members, gaps: Vec::new() });
        Ok(*self.structs.entry(ty).or_insert(new))
    }
}

/// Whether two libraries mean the same by their types. The names of structs do not count.
pub(super) fn is_same_layout(types: &Types, first: TypeId, second: TypeId) -> bool {
    let (mut work, mut seen) = (vec![(first, second)], hlslc_base::HashSet::default());
    while let Some((first, second)) = work.pop() {
        use hlslc_interface::Type::{Array, Struct};
        match (types[first], types[second]) {
            _ if first == second || !seen.insert((first, second)) => {}
            (Array { element: a, len }, Array { element: b, len: other }) if len == other => work.push((a, b)),
            (Struct(a), Struct(b)) if types[a].members.len() == types[b].members.len() => {
                for (a, b) in types[a].members.iter().zip(&types[b].members) {
                    if (&a.name, a.qualifiers.row_major, a.pack_offset)
                        != (&b.name, b.qualifiers.row_major, b.pack_offset)
                    {
                        return false;
                    }
                    work.push((a.ty, b.ty));
                }
            }
            _ => return false,
        }
    }
    true
}
