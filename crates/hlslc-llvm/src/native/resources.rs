//! Declared resources. A buffer's type is only words, which gives it the host's layout under every target's rules.

use hlslc_base::{Format, Span};
use hlslc_interface::{
    Access, Member, Origin, Qualifiers, Resource, ResourceId, ResourceKind, ResourceType, Scalar, Struct, Type, TypeId,
    VulkanAttributes,
};
use hlslc_ir as ir;

use super::declaration::{Register, Request};
use crate::import::{Field, Importer, Pointer, Shape, ShapeId};

const WORD_BYTES: u32 = 4;
const ROW_WORDS: u32 = 4;

pub(super) fn add(module: &mut ir::Module, name: &str, span: Span, request: &Request) -> ResourceId {
    let &Request { kind, texel, size, register: Register { letter, number, space } } = request;
    // Direct3D 9's registers hold only floats.
    let scalar = if module.target.format == Format::D3d9 { Scalar::F32 } else { Scalar::U32 };
    let mut holding = |member: &str, element: TypeId, len: u32| {
        let member = Member { span, ..Member::new(member, module.types.array(element, len)) };
        module.types.add_struct(Struct { name: name.into(), members: vec![member], ..Struct::default() })
    };
    let (element, origin) = match kind {
        ResourceKind::ConstantBuffer => {
            let row = TypeId::short_vector(scalar, ROW_WORDS);
            (holding(name, row, size.div_ceil(ROW_WORDS * WORD_BYTES)), Origin::Block)
        }
        ResourceKind::StructuredBuffer => (holding("words", TypeId::U32, size / WORD_BYTES), Origin::Variable),
        ResourceKind::Texture(_) => (texel, Origin::Variable),
        _ => (TypeId::VOID, Origin::Variable),
    };
    let access = if letter == 'u' { Access::ReadWrite } else { Access::Read };
    let ty =
        module.types.intern(Type::Resource(ResourceType { kind, access, element, qualifiers: Qualifiers::default() }));
    module.resources.push(Resource {
        name: name.into(),
        ty,
        origin,
        span,
        register: Some(number),
        space,
        globally_coherent: false,
        reorder_coherent: false,
        sampler_shape: None,
        vulkan: VulkanAttributes { register_type: Some(letter), ..VulkanAttributes::default() },
        binding: None,
    })
}

pub(super) fn pointer(importer: &mut Importer<'_>, id: ResourceId) -> Pointer {
    let contents = importer.types.resource(importer.module.resources[id].ty).and_then(|ty| match ty.kind {
        ResourceKind::ConstantBuffer => Some(ty.element),
        ResourceKind::StructuredBuffer => Some(importer.types.intern(Type::Array { element: ty.element, len: None })),
        _ => None,
    });
    let shape = contents.map(|ty| packed(importer, ty).0);
    importer.resource_pointer(id, None, shape)
}

/// The shape and size of words without gaps.
fn packed(importer: &mut Importer<'_>, ty: TypeId) -> (ShapeId, u32) {
    if let Type::Scalar(scalar) = importer.types[ty] {
        return (importer.add_shape(Shape::Scalar { scalar, size: WORD_BYTES }), WORD_BYTES);
    }
    let (shape, size) = packed(importer, importer.types.part(ty, 0));
    let whole = match importer.types[ty] {
        Type::Struct(_) => Shape::Struct { ty, size, fields: [Field { offset: 0, member: 0, shape }].into() },
        _ => Shape::Array { ty, element: shape, stride: size },
    };
    (importer.add_shape(whole), size * importer.types.part_count(ty).unwrap_or(0))
}
