//! The tables of resources.

use hlslc_bitcode::dx::tags::{handle, resource};
use hlslc_bitcode::read::{Module, ValueId};
use hlslc_bitcode::{Type, TypeId};
use hlslc_interface::RegisterClass;

use crate::node::{Decoded, Node};

/// In DXIL's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Invalid,
    Texture1D,
    Texture2D,
    Texture2DMS,
    Texture3D,
    TextureCube,
    Texture1DArray,
    Texture2DArray,
    Texture2DMSArray,
    TextureCubeArray,
    TypedBuffer,
    RawBuffer,
    StructuredBuffer,
    ConstantBuffer,
    Sampler,
    TextureBuffer,
    AccelerationStructure,
    FeedbackTexture2D,
    FeedbackTexture2DArray,
}

impl Kind {
    pub fn from_number(number: u32) -> Self {
        use Kind::*;
        let kinds = [
            Invalid,
            Texture1D,
            Texture2D,
            Texture2DMS,
            Texture3D,
            TextureCube,
            Texture1DArray,
            Texture2DArray,
            Texture2DMSArray,
            TextureCubeArray,
            TypedBuffer,
            RawBuffer,
            StructuredBuffer,
            ConstantBuffer,
            Sampler,
            TextureBuffer,
            AccelerationStructure,
            FeedbackTexture2D,
            FeedbackTexture2DArray,
        ];
        kinds.get(number as usize).copied().unwrap_or(Invalid)
    }

    /// Whether its elements are converted from a format.
    pub fn is_typed(self) -> bool {
        (Self::Texture1D..=Self::TypedBuffer).contains(&self)
    }

    pub fn is_buffer(self) -> bool {
        matches!(self, Self::TypedBuffer | Self::RawBuffer | Self::StructuredBuffer | Self::TextureBuffer)
    }

    pub fn is_cube(self) -> bool {
        matches!(self, Self::TextureCube | Self::TextureCubeArray)
    }

    pub fn is_multisampled(self) -> bool {
        matches!(self, Self::Texture2DMS | Self::Texture2DMSArray)
    }
}

#[derive(Clone, Copy)]
pub struct Resource<'a> {
    pub class: RegisterClass,
    pub id: u32,
    /// A library's variable, or else an undefined pointer.
    pub symbol: Option<ValueId>,
    /// Of one element, if it is an array.
    pub ty: TypeId,
    /// How many arrays are around that type.
    pub dimensions: usize,
    pub name: &'a str,
    pub space: u32,
    pub register: u32,
    pub count: u32,
    pub kind: Kind,
    pub component_type: u32,
    /// A constant buffer's size, or a structured buffer's stride.
    pub size: u32,
    pub sample_count: u32,
    /// A sampler's mode, or what a feedback texture records.
    pub mode: u32,
    pub is_coherent: bool,
    pub is_reorder_coherent: bool,
    pub has_counter: bool,
    pub is_ordered: bool,
}

impl<'a> Resource<'a> {
    pub const CLASSES: [RegisterClass; 4] = [
        RegisterClass::ShaderResource,
        RegisterClass::UnorderedAccess,
        RegisterClass::ConstantBuffer,
        RegisterClass::Sampler,
    ];

    pub fn new(class: RegisterClass, kind: Kind) -> Self {
        Self {
            class,
            id: 0,
            symbol: None,
            ty: TypeId::VOID,
            dimensions: 0,
            name: "",
            space: 0,
            register: 0,
            count: 1,
            kind,
            component_type: 0,
            size: 0,
            sample_count: 0,
            mode: 0,
            is_coherent: false,
            is_reorder_coherent: false,
            has_counter: false,
            is_ordered: false,
        }
    }

    /// From a handle's annotation, with the lanes of its texels.
    pub fn from_properties(basics: u32, details: u32) -> (Self, u32) {
        let (kind, has) = (Kind::from_number(basics & 0xff), |bit| basics & bit != 0);
        let class = match kind {
            Kind::ConstantBuffer => RegisterClass::ConstantBuffer,
            Kind::Sampler => RegisterClass::Sampler,
            _ if has(handle::WRITABLE) => RegisterClass::UnorderedAccess,
            _ => RegisterClass::ShaderResource,
        };
        let resource = Self {
            component_type: details & 0xff,
            size: details,
            sample_count: if kind.is_multisampled() { details >> 16 & 0xff } else { 0 },
            mode: if kind >= Kind::FeedbackTexture2D { details } else { has(handle::COMPARES_OR_COUNTS).into() },
            is_coherent: has(handle::GLOBALLY_COHERENT),
            is_reorder_coherent: has(handle::REORDER_COHERENT),
            has_counter: has(handle::COMPARES_OR_COUNTS),
            is_ordered: has(handle::RASTERIZER_ORDERED),
            ..Self::new(class, kind)
        };
        (resource, details >> 8 & 0xff)
    }

    pub(super) fn decode_all(module: &'a Module, tables: Node<'a>) -> Decoded<Vec<Self>> {
        let mut resources = Vec::new();
        if tables.len() > 0 {
            for (class, table) in Self::CLASSES.into_iter().zip(tables.with_length(4)?.nodes("a table of resources")) {
                for record in table?.nodes("a resource") {
                    resources.push(Self::decode(module, class, record?)?);
                }
            }
        }
        Ok(resources)
    }

    fn decode(module: &'a Module, class: RegisterClass, record: Node<'a>) -> Decoded<Self> {
        let record = record.with_length([9, 11, 8, 8][class as usize])?;
        let (id, symbol, name, [space, register, count, shape]) =
            (record.word(0)?, record.value(1), record.text(2)?, record.words(3)?);
        let pointee = symbol.and_then(|symbol| module.pointee(module.type_of(symbol)));
        let (mut ty, mut dimensions) = (pointee.ok_or("a resource's symbol is not a pointer")?.0, 0);
        while let Type::Array { element, .. } = module.types.get(ty) {
            (ty, dimensions) = (element, dimensions + 1);
        }
        let mut resource = Self {
            id,
            symbol,
            ty,
            dimensions,
            name,
            space,
            register,
            count,
            ..Self::new(class, Kind::from_number(shape))
        };
        match class {
            RegisterClass::ShaderResource => resource.sample_count = record.word(7)?,
            RegisterClass::UnorderedAccess => {
                [resource.is_coherent, resource.has_counter, resource.is_ordered] =
                    record.words(7)?.map(|word| word != 0);
            }
            RegisterClass::ConstantBuffer => (resource.kind, resource.size) = (Kind::ConstantBuffer, shape),
            RegisterClass::Sampler => (resource.kind, resource.mode) = (Kind::Sampler, shape),
        }
        let tags = record.node(record.len() - 1, "a resource's list of tags")?;
        for tag in tags.tags().filter(|_| !matches!(class, RegisterClass::ConstantBuffer | RegisterClass::Sampler)) {
            match tag? {
                (resource::TEXEL_TYPE, at) => resource.component_type = tags.word(at)?,
                (resource::STRIDE, at) => resource.size = tags.word(at)?,
                (resource::FEEDBACK_KIND, at) => resource.mode = tags.word(at)?,
                (resource::REORDER_COHERENT, at) => resource.is_reorder_coherent = tags.word(at)? != 0,
                _ => {}
            }
        }
        Ok(resource)
    }

    pub fn last_register(&self) -> u32 {
        if self.count == u32::MAX { u32::MAX } else { self.register.wrapping_add(self.count).wrapping_sub(1) }
    }

    /// Parts and listings have constant buffers and samplers first.
    pub fn order(&self) -> u8 {
        (self.class as u8 + 2) % 4
    }

    /// As in `T0`.
    pub fn label(&self) -> String {
        format!("{}{}", ["T", "U", "CB", "S"][self.class as usize], self.id)
    }
}
