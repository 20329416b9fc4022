//! The kind and the contents of a resource, from the type of its handle.

use hlslc_interface::{Access, Qualifiers, ResourceKind, ResourceType, Type as IrKind, TypeId as IrType};

use super::Clang;
use super::resources::constant_buffers;
use super::types::Context;
use crate::import::{Importer, Shape, ShapeId};
use crate::model::{GlobalId, Module, Operation, Type, TypeId, ValueKind};
use crate::{Result, fail};

const UNIFORM_STORAGE: u32 = 2;
const BUFFER_DIMENSION: u32 = 5;

/// The formats of SPIR-V that Clang chooses, by their number of channels.
const CHANNELS: [(u32, &[u32]); 3] =
    [(1, &[3, 9, 24, 28, 33, 38, 40, 41]), (2, &[6, 7, 25, 26, 35, 36]), (4, &[1, 2, 21, 22, 30, 31])];

#[derive(Clone, Copy)]
pub(super) struct Facts {
    pub(super) shape: Option<ShapeId>,
    /// The bytes from one element to the next.
    pub(super) stride: u32,
    /// Its place in the source, among those that have no register.
    pub(super) order: Option<u32>,
}

impl Clang<'_> {
    /// The struct of a constant buffer's handle.
    pub(super) fn block_layout(&self, handle: TypeId) -> Option<TypeId> {
        let Type::Target { types, integers, .. } = &self.source.types[handle] else { return None };
        match (self.source.type_name(handle), &integers[..]) {
            ("dx.CBuffer", _) | ("spirv.VulkanBuffer", [UNIFORM_STORAGE, ..]) => types.first().copied(),
            _ => None,
        }
    }

    pub(super) fn resource_type(&self, importer: &mut Importer<'_>, handle: TypeId) -> Result<(ResourceType, Facts)> {
        let (source, name) = (self.source, self.source.type_name(handle));
        let Type::Target { types, integers, .. } = &source.types[handle] else { fail!("this gives no handle") };
        let access = |is_writable: u32, is_ordered: u32| match (is_writable, is_ordered) {
            (0, _) => Access::Read,
            (_, 0) => Access::ReadWrite,
            _ => Access::RasterizerOrdered,
        };
        let (kind, access, (shape, stride)) = match (name, &types[..], &integers[..]) {
            _ if let Some(layout) = self.block_layout(handle) => {
                (ResourceKind::ConstantBuffer, Access::Read, (Some(self.block(importer, handle, layout)?), 1))
            }
            ("dx.RawBuffer", &[element], &[is_writable, is_ordered]) => {
                let (kind, contents) = self.buffer(importer, element)?;
                (kind, access(is_writable, is_ordered), contents)
            }
            ("spirv.VulkanBuffer", &[array], &[_, is_writable])
                if let Type::Array { element, count: 0 } = source.types[array] =>
            {
                let (kind, contents) = self.buffer(importer, element)?;
                (kind, access(is_writable, 0), contents)
            }
            ("dx.TypedBuffer", &[texel], &[is_writable, is_ordered, is_signed]) => {
                let contents = self.texel(importer, source.types.lanes(texel), is_signed != 0)?;
                (ResourceKind::TypedBuffer, access(is_writable, is_ordered), contents)
            }
            ("spirv.Image" | "spirv.SignedImage", &[lane], &[BUFFER_DIMENSION, _, _, _, sampled, format]) => {
                let channels = CHANNELS.iter().find(|row| row.1.contains(&format)).map(|row| row.0);
                let most = (16 / importer.sizes.size(lane)?.max(1)).clamp(1, 4);
                let lanes = channels.or_else(|| lanes_in_use(source, handle, lane)).unwrap_or(most);
                let contents = self.texel(importer, (lane, lanes), name == "spirv.SignedImage")?;
                (ResourceKind::TypedBuffer, access((sampled == 2).into(), 0), contents)
            }
            _ => fail!("this form of the handle type '{name}' is not supported"),
        };
        let whole = shape.map_or(IrType::VOID, |shape| importer.shape_type(shape));
        let element = if kind.is_structured() { importer.types.part(whole, 0) } else { whole };
        Ok((
            ResourceType { kind, access, element, qualifiers: Qualifiers::default() },
            Facts { shape, stride, order: None },
        ))
    }

    fn block(&self, importer: &mut Importer<'_>, handle: TypeId, layout: TypeId) -> Result<ShapeId> {
        let source = self.source;
        if !matches!(source.types[layout], Type::Struct { name: Some(_), .. }) {
            fail!("a constant buffer's layout is not a struct, as it is from Clang 22 on");
        }
        let globals = constant_buffers(source)
            .find(|globals| matches!(globals[..], [Some(first), ..] if source.globals[first].ty == handle));
        let name = |member: &Option<GlobalId>| {
            member.map_or("", |member| super::itanium::last_name(source.name_of(source.globals[member].value)))
        };
        let names: Vec<_> = globals.iter().flat_map(|globals| &globals[1..]).map(name).collect();
        self.new_shape(importer, layout, Context::Constants, &names)
    }

    fn buffer(&self, importer: &mut Importer<'_>, element: TypeId) -> Result<(ResourceKind, (Option<ShapeId>, u32))> {
        if element == TypeId::I8 {
            return Ok((ResourceKind::RawBuffer, (None, 1)));
        }
        let (stride, element) = (importer.sizes.size(element)?, self.shape(importer, element, Context::Elsewhere)?);
        let array = IrKind::Array { element: importer.shape_type(element), len: None };
        let ty = importer.types.intern(array);
        Ok((ResourceKind::StructuredBuffer, (Some(importer.add_shape(Shape::Array { ty, element, stride })), stride)))
    }

    fn texel(
        &self,
        importer: &mut Importer<'_>,
        (lane, lanes): (TypeId, u32),
        is_signed: bool,
    ) -> Result<(Option<ShapeId>, u32)> {
        let scalar = self.scalar(importer, lane, is_signed)?;
        let (size, mut shape) = (scalar.size(), importer.add_shape(Shape::Scalar { scalar, size: scalar.size() }));
        match lanes {
            1 => {}
            2..=4 if size * lanes <= 16 => {
                shape = importer.add_shape(Shape::Array {
                    ty: IrType::short_vector(scalar, lanes),
                    element: shape,
                    stride: size,
                });
            }
            _ => fail!("a typed buffer's element has more than four lanes or 16 bytes"),
        }
        Ok((Some(shape), size * lanes))
    }
}

/// An image with no format does not say how many lanes its texels have. Loads and stores do, if they are of whole ones.
fn lanes_in_use(source: &Module, handle: TypeId, lane: TypeId) -> Option<u32> {
    let mut most = None;
    for body in source.functions.values().map(|function| &function.body) {
        let is_texel = |value| {
            let ValueKind::Result(id) = source.values[value].kind else { return false };
            let operands = body.instructions.get(id).map_or(&[][..], |each| &source.operands[each.operands]);
            matches!(*operands, [callee, buffer, _] if source.type_of(buffer) == handle && source.name_of(callee).contains(".getpointer"))
        };
        for user in body
            .instructions
            .values()
            .filter(|each| source.operands[each.operands].iter().any(|&operand| is_texel(operand)))
        {
            let ty = match (user.operation, &source.operands[user.operands]) {
                (Operation::Load { .. }, _) => source.result_type(user),
                (Operation::Store { .. }, &[_, value]) => source.type_of(value),
                _ => return None,
            };
            let (own, count) = source.types.lanes(ty);
            // A scalar may be the first lane of more.
            most = most.max(Some((own == lane && (count > 1 || lane == TypeId::DOUBLE)).then_some(count)?));
        }
    }
    most
}
