//! LLVM's types for data in memory and for resources. Reflection takes names and offsets from them.

use hlslc_base::{HashMap, Symbol};
use hlslc_bitcode as bitcode;
use hlslc_interface::{Member, Origin, Qualifiers, Resource, ResourceKind, ResourceType, Scalar, Type, TypeId, Types};

use crate::numbers::stored_type;
use crate::program::Program;

/// In the order of [`Scalar::ALL`].
pub const SCALAR_NAMES: [&str; 13] = [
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

#[derive(Default)]
pub(crate) struct DataTypes {
    in_buffers: HashMap<TypeId, bitcode::TypeId>,
    records: HashMap<TypeId, bitcode::TypeId>,
    in_memory: HashMap<TypeId, bitcode::TypeId>,
    /// The same, in order.
    pub(crate) memory_structs: Vec<(TypeId, bitcode::TypeId)>,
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
    /// The type of a variable or a payload. Outside a library, memory holds no vectors.
    pub(crate) fn memory_type(&mut self, ty: TypeId, qualifiers: Qualifiers) -> bitcode::TypeId {
        let (is_library, types) = (self.is_library(), &mut self.module.types);
        let mut run = |scalar, count| {
            if is_library { types.vector(stored_type(scalar), count) } else { types.array(stored_type(scalar), count) }
        };
        match self.ir.types[ty] {
            Type::Scalar(scalar) if qualifiers.single_lane => run(scalar, 1),
            Type::Scalar(scalar) => stored_type(scalar),
            Type::Vector(scalar, lanes @ ..=4) => run(scalar, lanes),
            Type::Vector(scalar, lanes) => types.vector(stored_type(scalar), lanes),
            Type::Matrix { scalar, rows, columns } if !is_library => run(scalar, (rows * columns).into()),
            Type::Matrix { scalar, rows, columns } => self.matrix_class(scalar, rows, columns),
            Type::Array { element, len } => {
                let element = self.memory_type(element, qualifiers);
                self.module.types.array(element, len.unwrap_or(0))
            }
            Type::Struct(id) => self.data_types.in_memory.get(&ty).copied().unwrap_or_else(|| {
                let members = data_members(&self.ir.types, ty);
                let fields: Vec<_> =
                    members.map(|(_, member)| self.memory_type(member.ty, member.qualifiers)).collect();
                let new = self.distinct_struct(&format!("struct.{}", self.ir.types[id].name), &fields);
                self.data_types.memory_structs.push((ty, new));
                *self.data_types.in_memory.entry(ty).or_insert(new)
            }),
            Type::Hit => self.operation_type(b'X'),
            _ => bitcode::TypeId::I32,
        }
    }

    fn matrix_class(&mut self, scalar: Scalar, rows: u8, columns: u8) -> bitcode::TypeId {
        let row = self.module.types.vector(stored_type(scalar), columns.into());
        let field = self.module.types.array(row, rows.into());
        self.module.named_struct(&format!("class.matrix.{}.{rows}.{columns}", SCALAR_NAMES[scalar as usize]), &[field])
    }

    /// The type of a node's record, where vectors and matrices are flat arrays.
    pub(crate) fn record_type(&mut self, ty: TypeId) -> bitcode::TypeId {
        match self.ir.types[ty] {
            Type::Scalar(scalar) => stored_type(scalar),
            Type::Vector(scalar, lanes) => self.module.types.array(stored_type(scalar), lanes),
            Type::Matrix { scalar, rows, columns } => {
                self.module.types.array(stored_type(scalar), (rows * columns).into())
            }
            Type::Array { element, len } => {
                let element = self.record_type(element);
                self.module.types.array(element, len.unwrap_or(0))
            }
            Type::Struct(id) => self.data_types.records.get(&ty).copied().unwrap_or_else(|| {
                let fields: Vec<_> =
                    data_members(&self.ir.types, ty).map(|(_, member)| self.record_type(member.ty)).collect();
                let new = self.distinct_struct(&format!("struct.{}", self.ir.types[id].name), &fields);
                *self.data_types.records.entry(ty).or_insert(new)
            }),
            _ => bitcode::TypeId::I32,
        }
    }

    /// The type of a buffer's contents, where a matrix is its rows or its columns, as it is declared.
    /// With 16-bit types, DXC leaves it a class.
    fn data_type(&mut self, ty: TypeId, qualifiers: Qualifiers) -> bitcode::TypeId {
        let types = &mut self.module.types;
        match self.ir.types[ty] {
            Type::Scalar(scalar) if qualifiers.single_lane => types.vector(stored_type(scalar), 1),
            Type::Scalar(scalar) => stored_type(scalar),
            Type::Vector(scalar, lanes) => types.vector(stored_type(scalar), lanes),
            Type::Matrix { scalar, rows, columns } if self.ir.target.native_16bit => {
                self.matrix_class(scalar, rows, columns)
            }
            Type::Matrix { scalar, rows, columns } => {
                let (count, lanes) = if qualifiers.row_major { (rows, columns) } else { (columns, rows) };
                let vector = types.vector(stored_type(scalar), lanes.into());
                if count == 1 { vector } else { types.array(vector, count.into()) }
            }
            Type::Array { element, len } => {
                let element = self.data_type(element, qualifiers);
                self.module.types.array(element, len.unwrap_or(0))
            }
            Type::Struct(id) => self.struct_type(ty, &format!("hostlayout.struct.{}", self.ir.types[id].name)),
            _ => bitcode::TypeId::I32,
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
        let name = ty.name();
        if ty.element == TypeId::VOID {
            return self.module.named_struct(&format!("struct.{name}"), &[bitcode::TypeId::I32]);
        }
        let name = format!("class.{name}<{}>", spelling(&self.ir.types, ty.element));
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
        if let Some(&known) = self.data_types.in_buffers.get(&ty) {
            return known;
        }
        let members = data_members(&self.ir.types, ty);
        let fields: Vec<_> = members.map(|(_, member)| self.data_type(member.ty, member.qualifiers)).collect();
        let new = self.described_struct(name, &fields, Described::Struct(ty));
        self.data_types.in_buffers.insert(ty, new);
        new
    }

    fn described_struct(&mut self, name: &str, fields: &[bitcode::TypeId], described: Described) -> bitcode::TypeId {
        let new = self.distinct_struct(name, fields);
        self.data_types.described.push((new, described));
        new
    }

    /// Two structs of one shape may differ in their description, so each gets a name of its own.
    fn distinct_struct(&mut self, name: &str, fields: &[bitcode::TypeId]) -> bitcode::TypeId {
        let count = self.data_types.name_counts.entry(self.module.names.intern(name)).or_default();
        match std::mem::replace(count, *count + 1) {
            0 => self.module.named_struct(name, fields),
            earlier => self.module.named_struct(&format!("{name}.{earlier}"), fields),
        }
    }
}

/// The members that have a field in LLVM's struct, with their positions among all members.
pub(crate) fn data_members(types: &Types, ty: TypeId) -> impl Iterator<Item = (usize, &Member)> {
    let is_empty_base = |member: &Member| member.is_base && is_empty(types, member.ty);
    types
        .members(ty)
        .iter()
        .enumerate()
        .filter(move |(_, member)| types.resource(member.ty).is_none() && !is_empty_base(member))
}

/// Whether `ty` is made of structs alone.
pub(crate) fn is_empty(types: &Types, ty: TypeId) -> bool {
    let ty = types.innermost(ty);
    matches!(types[ty], Type::Struct(_)) && types.members(ty).iter().all(|member| is_empty(types, member.ty))
}

/// An element type as a template's argument.
fn spelling(types: &Types, ty: TypeId) -> String {
    match types[ty] {
        Type::Scalar(scalar) => SCALAR_NAMES[scalar as usize].into(),
        Type::Vector(scalar, lanes) => format!("vector<{}, {lanes}> ", SCALAR_NAMES[scalar as usize]),
        Type::Matrix { scalar, rows, columns } => {
            format!("matrix<{}, {rows}, {columns}> ", SCALAR_NAMES[scalar as usize])
        }
        Type::Array { element, len } => format!("{} [{}]", spelling(types, element), len.unwrap_or(0)),
        Type::Struct(id) => types[id].name.clone(),
        _ => String::new(),
    }
}
