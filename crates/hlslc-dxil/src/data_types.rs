//! LLVM's types for data in memory and for resources. Reflection takes names and offsets from them.

use hlslc_base::{HashMap, Symbol};
use hlslc_bitcode as bitcode;
use hlslc_interface::{
    Access, Member, Origin, Qualifiers, Resource, ResourceKind, ResourceType, TextureShape, Type, TypeId, Types,
};

use crate::numbers::stored_type;
use crate::program::Program;

#[derive(Default)]
pub(crate) struct DataTypes {
    known: HashMap<TypeId, bitcode::TypeId>,
    /// How many structs have asked for each name.
    name_counts: HashMap<Symbol, u32>,
    /// Those that reflection describes.
    pub(crate) described: Vec<(bitcode::TypeId, Described)>,
}

#[derive(Clone)]
pub(crate) enum Described {
    Struct(TypeId),
    /// A buffer's type, whose one member is its element.
    Wrapper {
        member: String,
        resource: ResourceType,
    },
}

impl Program<'_> {
    /// A matrix is an array of its rows or of its columns, as it is in memory.
    pub(crate) fn data_type(&mut self, ty: TypeId, qualifiers: Qualifiers) -> bitcode::TypeId {
        let types = &mut self.module.types;
        match self.ir.types[ty] {
            Type::Scalar(scalar) if qualifiers.single_lane => types.vector(stored_type(scalar), 1),
            Type::Scalar(scalar) => stored_type(scalar),
            Type::Vector(scalar, lanes) => types.vector(stored_type(scalar), lanes),
            Type::Matrix { scalar, rows, columns } => {
                let (count, lanes) = if qualifiers.row_major { (rows, columns) } else { (columns, rows) };
                let vector = types.vector(stored_type(scalar), lanes.into());
                types.array(vector, count.into())
            }
            Type::Array { element, len } => {
                let element = self.data_type(element, qualifiers);
                self.module.types.array(element, len.unwrap_or(0))
            }
            Type::Struct(id) => self.struct_type(ty, &format!("struct.{}", self.ir.types[id].name)),
            Type::Void | Type::Resource(_) | Type::Pointer(_) | Type::RayQuery { .. } => bitcode::TypeId::I32,
        }
    }

    /// The type of a resource's symbol, which is an array for an array of resources.
    pub(crate) fn resource_type(&mut self, resource: &Resource, ty: ResourceType) -> bitcode::TypeId {
        let single = match (ty.kind, resource.origin) {
            (_, Origin::Block | Origin::Globals) => self.struct_type(ty.element, &resource.name),
            (ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer, _) => {
                self.wrapper(&resource.name, &resource.name, ty)
            }
            _ => self.object_type(ty),
        };
        match self.ir.types[resource.ty] {
            Type::Array { .. } => self.module.types.array(single, self.ir.types.flat_len(resource.ty).unwrap_or(0)),
            _ => single,
        }
    }

    fn object_type(&mut self, ty: ResourceType) -> bitcode::TypeId {
        let access = match (ty.access, ty.kind) {
            (Access::Read, _)
            | (_, ResourceKind::AppendBuffer | ResourceKind::ConsumeBuffer | ResourceKind::FeedbackTexture { .. }) => {
                ""
            }
            (Access::ReadWrite, _) => "RW",
            (Access::RasterizerOrdered, _) => "RasterizerOrdered",
        };
        let kind = kind_name(ty.kind);
        if ty.element == TypeId::VOID {
            return self.module.named_struct(&format!("struct.{access}{kind}"), &[bitcode::TypeId::I32]);
        }
        let name = format!("class.{access}{kind}<{}>", spelling(&self.ir.types, ty.element));
        if ty.kind.is_structured() {
            return self.wrapper(&name, "h", ty);
        }
        let element = self.data_type(ty.element, ty.qualifiers);
        self.module.named_struct(&name, &[element])
    }

    fn wrapper(&mut self, name: &str, member: &str, resource: ResourceType) -> bitcode::TypeId {
        let element = self.data_type(resource.element, resource.qualifiers);
        self.described_struct(name, &[element], Described::Wrapper { member: member.into(), resource })
    }

    fn struct_type(&mut self, ty: TypeId, name: &str) -> bitcode::TypeId {
        if let Some(&known) = self.data_types.known.get(&ty) {
            return known;
        }
        let members = data_members(&self.ir.types, ty);
        let fields: Vec<_> = members.map(|(_, member)| self.data_type(member.ty, member.qualifiers)).collect();
        let new = self.described_struct(name, &fields, Described::Struct(ty));
        self.data_types.known.insert(ty, new);
        new
    }

    /// Two structs of one shape may differ in their description, so each gets a name of its own.
    fn described_struct(&mut self, name: &str, fields: &[bitcode::TypeId], described: Described) -> bitcode::TypeId {
        let count = self.data_types.name_counts.entry(self.module.names.intern(name)).or_default();
        let new = match std::mem::replace(count, *count + 1) {
            0 => self.module.named_struct(name, fields),
            earlier => self.module.named_struct(&format!("{name}.{earlier}"), fields),
        };
        self.data_types.described.push((new, described));
        new
    }
}

/// The members that have a field in LLVM's struct, with their positions among all members.
pub(crate) fn data_members(types: &Types, ty: TypeId) -> impl Iterator<Item = (usize, &Member)> {
    let is_empty_base = |member: &Member| member.is_base && data_members_are_none(types, member.ty);
    types
        .members(ty)
        .iter()
        .enumerate()
        .filter(move |(_, member)| types.resource(member.ty).is_none() && !is_empty_base(member))
}

fn data_members_are_none(types: &Types, ty: TypeId) -> bool {
    types.members(ty).iter().all(|member| member.is_base && data_members_are_none(types, member.ty))
}

fn kind_name(kind: ResourceKind) -> &'static str {
    match kind {
        ResourceKind::ConstantBuffer => "ConstantBuffer",
        ResourceKind::TextureBuffer => "TextureBuffer",
        ResourceKind::TypedBuffer => "Buffer",
        ResourceKind::RawBuffer => "ByteAddressBuffer",
        ResourceKind::StructuredBuffer => "StructuredBuffer",
        ResourceKind::AppendBuffer => "AppendStructuredBuffer",
        ResourceKind::ConsumeBuffer => "ConsumeStructuredBuffer",
        ResourceKind::Texture(TextureShape::D1) => "Texture1D",
        ResourceKind::Texture(TextureShape::D1Array) => "Texture1DArray",
        ResourceKind::Texture(TextureShape::D2) => "Texture2D",
        ResourceKind::Texture(TextureShape::D2Array) => "Texture2DArray",
        ResourceKind::Texture(TextureShape::D3) => "Texture3D",
        ResourceKind::Texture(TextureShape::Cube) => "TextureCube",
        ResourceKind::Texture(TextureShape::CubeArray) => "TextureCubeArray",
        ResourceKind::MultisampledTexture { arrayed: false, .. } => "Texture2DMS",
        ResourceKind::MultisampledTexture { arrayed: true, .. } => "Texture2DMSArray",
        ResourceKind::FeedbackTexture { arrayed: false, .. } => "FeedbackTexture2D",
        ResourceKind::FeedbackTexture { arrayed: true, .. } => "FeedbackTexture2DArray",
        ResourceKind::SubpassInput { .. } => "SubpassInput",
        ResourceKind::Sampler { comparison: false } => "SamplerState",
        ResourceKind::Sampler { comparison: true } => "SamplerComparisonState",
        ResourceKind::AccelerationStructure => "RaytracingAccelerationStructure",
    }
}

/// An element type as a template's argument.
fn spelling(types: &Types, ty: TypeId) -> String {
    const SCALARS: [&str; 13] = [
        "bool",
        "short",
        "unsigned short",
        "int",
        "unsigned int",
        "long long",
        "unsigned long long",
        "half",
        "float",
        "double",
        "min16int",
        "min16uint",
        "min16float",
    ];
    match types[ty] {
        Type::Scalar(scalar) => SCALARS[scalar as usize].into(),
        Type::Vector(scalar, lanes) => format!("vector<{}, {lanes}> ", SCALARS[scalar as usize]),
        Type::Matrix { scalar, rows, columns } => format!("matrix<{}, {rows}, {columns}> ", SCALARS[scalar as usize]),
        Type::Array { element, len } => format!("{} [{}]", spelling(types, element), len.unwrap_or(0)),
        Type::Struct(id) => types[id].name.clone(),
        _ => String::new(),
    }
}
