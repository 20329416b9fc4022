//! Types, as debuggers know them from DXC: a vector or a matrix is a template class with a member for each scalar.

use hlslc_bitcode::{DebugNode, MetadataId};
use hlslc_interface::{Scalar, Type, TypeId};
use hlslc_ir::debug::{self, MAX_DESCRIBED_SCALARS};

use super::Describer;

const ARRAY: u32 = 0x01;
const CLASS: u32 = 0x02;
const MEMBER: u32 = 0x0d;
const STRUCTURE: u32 = 0x13;
const TYPEDEF: u32 = 0x16;
const BASE_TYPE: u32 = 0x24;
const VALUE_PARAMETER: u32 = 0x30;
const PUBLIC: u32 = 3;

impl Describer<'_, '_> {
    pub(super) fn signature(&mut self, signature: &[TypeId]) -> MetadataId {
        let types: Vec<_> = signature.iter().map(|&ty| (ty != TypeId::VOID).then(|| self.ty(ty))).collect();
        let types = self.program.module.metadata.node(&types);
        self.node(DebugNode::SubroutineType, fields![types: types])
    }

    pub(super) fn ty(&mut self, ty: TypeId) -> MetadataId {
        self.types.slot(ty).unwrap_or_else(|| {
            let node = self.make_type(ty);
            *self.types[ty].insert(node)
        })
    }

    fn make_type(&mut self, ty: TypeId) -> MetadataId {
        let types = &self.program.ir.types;
        let size = debug::bit_size(types, ty);
        match types[ty] {
            _ if debug::scalar_count(types, ty) > MAX_DESCRIBED_SCALARS => {
                self.record(STRUCTURE, "<large>", 0, &[], None)
            }
            Type::Scalar(scalar) => {
                let (name, encoding) = (self.text(scalar.hlsl_name()), encoding(scalar));
                self.node(
                    DebugNode::BasicType,
                    fields![tag: BASE_TYPE, name: name, size: size, align: size, encoding: encoding],
                )
            }
            Type::Vector(scalar, lanes) => {
                let name = |lane| if lanes > 4 { format!("c{lane}") } else { "xyzw"[lane as usize..][..1].into() };
                self.template("vector", scalar, &[("element_count", lanes)], (0..lanes).map(name).collect())
            }
            Type::Matrix { scalar, rows, columns } => {
                let names = (1..=rows).flat_map(|row| (1..=columns).map(move |column| format!("_{row}{column}")));
                self.template(
                    "matrix",
                    scalar,
                    &[("row_count", rows.into()), ("col_count", columns.into())],
                    names.collect(),
                )
            }
            Type::Array { len: Some(_), .. } => {
                let (mut element, mut ranges) = (ty, Vec::new());
                while let Type::Array { element: inner, len: Some(count) } = types[element] {
                    ranges.push(self.node(DebugNode::Subrange, fields![count: count]));
                    element = inner;
                }
                let (element, ranges) = (self.ty(element), self.list(&ranges));
                self.node(
                    DebugNode::CompositeType,
                    fields![tag: ARRAY, baseType: element, size: size, elements: ranges],
                )
            }
            Type::Struct(id) => {
                let members: Vec<_> = types[id].members.iter().map(|member| (&*member.name, member.ty)).collect();
                self.record(STRUCTURE, &types[id].name, size, &members, None)
            }
            _ => self.record(CLASS, "<object>", size, &[], None),
        }
    }

    fn template(&mut self, name: &str, scalar: Scalar, sizes: &[(&str, u32)], members: Vec<String>) -> MetadataId {
        let (element, int) = (self.ty(TypeId::scalar(scalar)), self.ty(TypeId::I32));
        let first = self.text("element");
        let mut parameters = vec![self.node(DebugNode::TemplateTypeParameter, fields![name: first, type: element])];
        for &(name, size) in sizes {
            let (name, size) = (self.text(name), self.word(size));
            let fields = fields![tag: VALUE_PARAMETER, name: name, type: int, value: size];
            parameters.push(self.node(DebugNode::TemplateValueParameter, fields));
        }
        let (parameters, size) = (self.list(&parameters), members.len() as u32 * scalar.size() * 8);
        let sizes: Vec<_> = sizes.iter().map(|size| size.1.to_string()).collect();
        let members: Vec<_> = members.iter().map(|name| (&**name, TypeId::scalar(scalar))).collect();
        let name = format!("{name}<{}, {}>", scalar.hlsl_name(), sizes.join(", "));
        let class = self.record(CLASS, &name, size, &members, Some(parameters));
        let name = self.text(&format!("{}{}", scalar.hlsl_name(), sizes.join("x")));
        self.node(DebugNode::DerivedType, fields![tag: TYPEDEF, name: name, baseType: class])
    }

    fn record(
        &mut self,
        tag: u32,
        name: &str,
        size: u32,
        members: &[(&str, TypeId)],
        parameters: Option<MetadataId>,
    ) -> MetadataId {
        let (mut offset, mut nodes) = (0, Vec::new());
        for &(name, ty) in members {
            let (name, size, ty) = (self.text(name), debug::bit_size(&self.program.ir.types, ty), self.ty(ty));
            let fields = fields![tag: MEMBER, name: name, baseType: ty, size: size, offset: offset, flags: PUBLIC];
            nodes.push(self.node(DebugNode::DerivedType, fields));
            offset += size;
        }
        let (name, members) = (self.text(name), self.list(&nodes));
        self.node(
            DebugNode::CompositeType,
            fields![tag: tag, name: name, size: size, elements: members, templateParams: parameters],
        )
    }
}

/// DWARF's number for how the bits are read.
fn encoding(scalar: Scalar) -> u32 {
    match scalar {
        Scalar::Bool => 2,
        _ if scalar.is_float() => 4,
        _ if scalar.is_signed() => 5,
        _ => 7,
    }
}
