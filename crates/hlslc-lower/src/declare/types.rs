//! HLSL's types as data types.

use hlslc_base::{Format, HashMap, IndexVec};
use hlslc_interface::{
    BitField, InterpolationModifiers, Member, Qualifiers, ResourceKind, ResourceType, Scalar, Semantic, Struct, Type,
    TypeId, Types, Varying,
};
use hlslc_sema::{
    self as sema, AttributeKind, Base, Object, Qualified, ResourceObject, Shape, Storage, Ty, VariableId,
};
use hlslc_syntax::ast::Modifiers;

use crate::Context;

#[derive(Default)]
pub(crate) struct TypeMap {
    types: IndexVec<Ty, Option<TypeId>>,
    /// Where each part of a struct is kept.
    slots: IndexVec<sema::StructId, Vec<Slot>>,
    summaries: IndexVec<TypeId, Summary>,
    /// For each struct that holds resources, the one that holds the rest.
    data_structs: HashMap<TypeId, TypeId>,
}

/// A member of a data type, or some of its bits.
#[derive(Clone, Copy)]
pub(crate) struct Slot {
    pub(crate) member: u32,
    /// The offset and the width.
    pub(crate) bits: Option<(u8, u8)>,
}

/// What a type holds, at any depth.
#[derive(Clone, Copy, Default)]
pub(crate) struct Summary {
    /// The number of scalars and objects. It saturates.
    pub(crate) leaves: u32,
    pub(crate) has_data: bool,
    pub(crate) has_resources: bool,
    pub(crate) has_arrays: bool,
    pub(crate) has_hits: bool,
    pub(crate) has_precise_members: bool,
}

impl TypeMap {
    /// The struct must have been converted.
    pub(crate) fn slot(&self, id: sema::StructId, part: u32) -> Slot {
        self.slots[id][part as usize]
    }

    pub(crate) fn summary(&mut self, types: &Types, ty: TypeId) -> Summary {
        while self.summaries.len() <= ty.index() {
            let next = self.summaries.next_id();
            let mut summary = Summary { leaves: 1, ..Summary::default() };
            match types[next] {
                Type::Void | Type::Pointer(_) | Type::RayQuery { .. } | Type::Node(_) => {}
                Type::Hit => summary.has_hits = true,
                Type::Resource(_) => summary.has_resources = true,
                Type::Inline { .. } => summary.has_data = true,
                Type::Scalar(_) | Type::Vector(..) => (summary.leaves, summary.has_data) = (types.lanes(next), true),
                Type::Matrix { rows, columns, .. } => {
                    (summary.leaves, summary.has_data) = ((rows * columns).into(), true)
                }
                Type::Array { element, len } => {
                    summary = Summary { has_arrays: true, ..self.summaries[element] };
                    summary.leaves = summary.leaves.saturating_mul(len.unwrap_or(1));
                }
                Type::Struct(id) => {
                    summary.leaves = 0;
                    for member in &types[id].members {
                        let part = self.summaries[member.ty];
                        summary.leaves = summary.leaves.saturating_add(part.leaves);
                        summary.has_data |= part.has_data;
                        summary.has_resources |= part.has_resources;
                        summary.has_hits |= part.has_hits;
                        summary.has_arrays |= part.has_arrays;
                        summary.has_precise_members |= part.has_precise_members || member.varying.precise;
                    }
                }
            }
            self.summaries.push(summary);
        }
        self.summaries[ty]
    }

    /// `ty` without the resources in its structs. `None` for a resource, or an array of them.
    pub(crate) fn data_type(&mut self, types: &mut Types, ty: TypeId) -> Option<TypeId> {
        if !self.summary(types, ty).has_resources {
            return Some(ty);
        }
        match types[ty] {
            Type::Array { element, len } => {
                let element = self.data_type(types, element)?;
                Some(types.intern(Type::Array { element, len }))
            }
            Type::Struct(id) => Some(self.data_structs.get(&ty).copied().unwrap_or_else(|| {
                let mut definition = types[id].clone();
                for member in std::mem::take(&mut definition.members) {
                    match self.data_type(types, member.ty) {
                        Some(ty) => definition.members.push(Member { ty, ..member }),
                        None => definition.gaps.push((definition.members.len(), gap_for(types, member))),
                    }
                }
                *self.data_structs.entry(ty).or_insert(types.add_struct(definition))
            })),
            _ => None,
        }
    }
}

/// What a resource leaves behind in its struct: one element of a structured buffer, and otherwise nothing, though an
/// array of nothing still starts a row.
fn gap_for(types: &mut Types, member: Member) -> Member {
    match types[member.ty] {
        Type::Array { element, len } => {
            let gap = gap_for(types, Member { ty: element, ..member });
            Member { ty: types.intern(Type::Array { element: gap.ty, len }), ..gap }
        }
        Type::Resource(ResourceType {
            kind: ResourceKind::StructuredBuffer | ResourceKind::AppendBuffer | ResourceKind::ConsumeBuffer,
            element,
            qualifiers,
            ..
        }) => Member { ty: element, qualifiers, ..member },
        _ => Member { ty: TypeId::VOID, ..member },
    }
}

impl Context<'_> {
    /// A patch is an array, and a stream is its vertex. What has no value at run time is void.
    #[inline]
    pub(crate) fn convert_type(&mut self, types: &mut Types, ty: Ty) -> TypeId {
        match self.type_map.types.get(ty) {
            Some(&Some(converted)) => converted,
            _ => self.convert_new_type(types, ty),
        }
    }

    fn convert_new_type(&mut self, types: &mut Types, ty: Ty) -> TypeId {
        let converted = match self.program[ty] {
            _ if let Some(stream) = self.program.wrapped_stream(ty) => self.convert_type(types, stream),
            sema::Type::Numeric(base, Shape::Matrix { rows, columns }) => {
                types.matrix(base.scalar(), rows.into(), columns.into())
            }
            sema::Type::Numeric(base, shape) => types.vector(base.scalar(), shape.size()),
            sema::Type::Enum(id) if self.program[id].is_implicitly_unsigned && !self.is_vulkan() => TypeId::U32,
            sema::Type::Enum(id) => TypeId::scalar(self.program[id].underlying.scalar()),
            sema::Type::Array { element, len } => match self.convert_type(types, element) {
                TypeId::VOID => TypeId::VOID,
                element => types.intern(Type::Array { element, len }),
            },
            sema::Type::Struct(id) => self.convert_struct(types, id),
            sema::Type::Object(Object::Resource(resource)) => self.convert_resource(types, resource),
            sema::Type::Object(Object::Patch { element, len, .. }) => {
                let element = self.convert_type(types, element);
                types.array(element, len)
            }
            sema::Type::Object(Object::Stream { element, .. }) => self.convert_type(types, element),
            sema::Type::Object(Object::RayQuery { flags, allows_micromaps }) => {
                types.intern(Type::RayQuery { flags, allows_micromaps })
            }
            sema::Type::Object(Object::Hit) => types.intern(Type::Hit),
            sema::Type::Object(Object::Node { kind, record }) => {
                let tracks_sharing = matches!(self.program[record], sema::Type::Struct(id) if self.has_attribute(self.program[id].attributes, AttributeKind::NodeTrackRwInputSharing));
                let record = self.convert_type(types, record);
                types.intern(Type::Node(hlslc_interface::NodeObject { kind, record, tracks_sharing }))
            }
            sema::Type::Object(Object::DevicePointer { .. }) => TypeId::scalar(Scalar::U64),
            sema::Type::Object(Object::Inline(index)) => self.convert_inline_type(types, index),
            _ => TypeId::VOID,
        };
        *self.type_map.types.slot(ty).insert(converted)
    }

    fn convert_resource(&mut self, types: &mut Types, resource: ResourceObject) -> TypeId {
        let ResourceObject { kind, access, .. } = resource;
        let mut element = self.convert_type(types, resource.element.ty);
        // DXC gives a buffer of matrices the default order, whatever its template argument says.
        let row_major = resource.element.row_major.filter(|_| self.options.target.format != Format::Dxil);
        let declared = self.qualifiers(Qualified { row_major, ..resource.element });
        let mut qualifiers = Qualifiers { sampled: resource.has_sampler, ..declared };
        if matches!(kind, ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer) {
            element = self.type_map.data_type(types, element).unwrap_or(element);
        }
        let has_texels =
            !kind.is_structured() && !matches!(kind, ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer);
        if has_texels && !matches!(types[element], Type::Void | Type::Scalar(_) | Type::Vector(..)) {
            // A small struct, array or matrix is a texel of its scalars.
            let lanes = self.type_map.summary(types, element).leaves.clamp(1, 4);
            let first = std::iter::successors(Some(element), |&ty| (ty != TypeId::VOID).then(|| types.part(ty, 0)));
            let scalar = first.filter_map(|ty| types.scalar_of(ty)).next().unwrap_or(Scalar::F32);
            (element, qualifiers.row_major) = (types.vector(scalar, lanes), false);
        }
        types.intern(Type::Resource(ResourceType { kind, access, element, qualifiers }))
    }

    fn convert_struct(&mut self, types: &mut Types, id: sema::StructId) -> TypeId {
        let definition = &self.program[id];
        let mut members = Vec::with_capacity(definition.bases.len() + definition.fields.len());
        let mut slots = Vec::with_capacity(members.capacity());
        for &base in &definition.bases {
            let base = &self.program[base];
            slots.push(Slot { member: members.len() as u32, bits: None });
            members.push(Member {
                is_base: true,
                span: base.span,
                ..Member::new(&base.name, self.convert_type(types, base.ty))
            });
        }
        // How many bits of the last member are taken, while it can take more.
        let mut taken = None;
        for &field in &definition.fields {
            let member = self.member(types, field);
            let Storage::Field { bit_width: Some(width) } = self.program[field].storage else {
                slots.push(Slot { member: members.len() as u32, bits: None });
                members.push(member);
                taken = None;
                continue;
            };
            let scalar = types.scalar_of(member.ty).unwrap_or(Scalar::U32);
            let last_field = members.last().and_then(|last: &Member| last.bit_fields.last());
            // Vulkan also starts a new unit where the signedness changes.
            let is_alike = |last: &BitField| {
                if self.is_vulkan() { last.scalar == scalar } else { last.scalar.size() == scalar.size() }
            };
            let fits = |&taken: &u8| last_field.is_some_and(is_alike) && u32::from(taken + width) <= scalar.size() * 8;
            let shared = taken.filter(fits);
            let offset = shared.unwrap_or(0);
            taken = (width > 0).then_some(offset + width);
            if width > 0 {
                let bit_field = BitField { name: member.name.clone(), scalar, offset, width };
                if shared.is_none() {
                    let unit = if scalar == Scalar::Bool { TypeId::U32 } else { member.ty };
                    members.push(Member { ty: unit, ..member });
                }
                members.last_mut().into_iter().for_each(|unit| unit.bit_fields.push(bit_field.clone()));
            }
            slots.push(Slot { member: members.len().saturating_sub(1) as u32, bits: Some((offset, width)) });
        }
        *self.type_map.slots.slot(id) = slots;
        types.add_struct(Struct { name: definition.name.clone(), members, ..Struct::default() })
    }

    /// A field, or a variable as a member of its constant buffer.
    pub(super) fn member(&mut self, types: &mut Types, id: VariableId) -> Member {
        let variable = &self.program[id];
        self.require_inline_features(variable.attributes);
        Member {
            qualifiers: self.qualifiers(variable.ty),
            span: variable.span,
            pack_offset: variable.annotations.pack_offset,
            vulkan_offset: self.number_argument(variable.attributes, AttributeKind::VkOffset, 0),
            varying: self.varying(id),
            ..Member::new(self.name_of(id), self.convert_type(types, variable.ty.ty))
        }
    }

    pub(crate) fn qualifiers(&self, ty: Qualified) -> Qualifiers {
        let numeric = self.program.numeric(self.program.types.innermost(ty.ty));
        Qualifiers {
            row_major: self.program.is_row_major(ty),
            single_lane: matches!(numeric, Some((_, Shape::Vector(1)))),
            sampled: false,
            starts_word: matches!(
                numeric,
                Some((
                    Base::NativeMin10Float
                        | Base::NativeMin16Float
                        | Base::NativeMin12Int
                        | Base::NativeMin16Int
                        | Base::NativeMin16Uint,
                    _
                ))
            ),
            narrowest: self.options.target.format == Format::Dxbc
                && matches!(numeric, Some((Base::Min10Float | Base::Min12Int, _))),
            half: matches!(numeric, Some((Base::Half, _))),
            norm: ty.norm,
        }
    }

    pub(crate) fn varying(&mut self, id: VariableId) -> Varying {
        const INTERPOLATIONS: [(Modifiers, InterpolationModifiers); 5] = [
            (Modifiers::LINEAR, InterpolationModifiers::LINEAR),
            (Modifiers::NOINTERPOLATION, InterpolationModifiers::NO_INTERPOLATION),
            (Modifiers::NOPERSPECTIVE, InterpolationModifiers::NO_PERSPECTIVE),
            (Modifiers::CENTROID, InterpolationModifiers::CENTROID),
            (Modifiers::SAMPLE, InterpolationModifiers::SAMPLE),
        ];
        let access_bit = |access: &sema::PayloadAccess| {
            let stage = ["caller", "closesthit", "miss", "anyhit"]
                .iter()
                .position(|&name| name == self.names.text(access.stage.symbol));
            stage.map_or(0, |stage| (1 + u16::from(access.write)) << (4 * stage))
        };
        let sema::Variable { modifiers, attributes, annotations, .. } = self.program[id];
        Varying {
            placement: None,
            semantic: annotations
                .semantic
                .map(|name| Semantic { text: self.names.text(name.symbol).into(), span: name.span }),
            interpolation: INTERPOLATIONS.iter().filter(|row| modifiers.contains(row.0)).map(|row| row.1).collect(),
            precise: modifiers.contains(Modifiers::PRECISE),
            location: self.number_argument(attributes, AttributeKind::VkLocation, 0),
            blend_index: self.number_argument(attributes, AttributeKind::VkIndex, 0),
            payload_access: self.program[annotations.payload_accesses]
                .iter()
                .fold(0, |bits, each| bits | access_bit(each)),
            decorations: self.inline_decorations(attributes),
            built_in: self.string_argument(attributes, AttributeKind::VkBuiltIn).map(|(name, _)| name.into()),
        }
    }
}
