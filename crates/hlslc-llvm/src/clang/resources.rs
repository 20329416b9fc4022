//! Resources. Each is declared by the call that makes its handle, and its type is that of the handle.

use hlslc_base::{HashMap, IndexVec, Span};
use hlslc_interface::{
    Access, Origin, Qualifiers, Resource, ResourceId, ResourceKind, ResourceType, Type as IrKind, TypeId as IrType,
    VulkanAttributes,
};
use hlslc_ir::{self as ir, Op, Value};

use super::Clang;
use super::handles::Facts;
use super::types::Context;
use crate::import::{Call, Datum, Importer, Pointer, Shape};
use crate::model::{GlobalId, Module, Type, TypeId};
use crate::{Error, Result, fail};

pub(super) const PUSH_CONSTANT: u32 = 13;

#[derive(Default)]
pub(super) struct Declarations {
    /// A constant buffer is known by its type alone, since its members do not have its name.
    known: HashMap<(TypeId, String), ResourceId>,
    facts: IndexVec<ResourceId, Facts>,
}

impl Declarations {
    /// Free registers are handed out in that order.
    pub(super) fn put_in_source_order(&self, module: &mut ir::Module) {
        let mut order: Vec<_> = self.facts.ids().collect();
        order.sort_by_key(|&id| self.facts[id].order);
        let mut positions = IndexVec::filled(0, order.len());
        order.iter().zip(0..).for_each(|(&id, position)| positions[id] = position);
        module.resources = order.iter().map(|&id| module.resources[id].clone()).collect();
        let instructions = module.functions.values_mut().flat_map(|function| function.instructions.values_mut());
        instructions
            .filter(|each| each.op == Op::Resource)
            .for_each(|each| each.immediate = positions[each.id::<ResourceId>()]);
    }
}

/// `!hlsl.cbs` has a node for each constant buffer: the global for its handle, and then one for each member.
pub(super) fn constant_buffers(source: &Module) -> impl Iterator<Item = Vec<Option<GlobalId>>> {
    let global = |item: &Option<_>| source.as_global(source.metadata_value((*item)?)?);
    source.named("hlsl.cbs").iter().map(move |&node| source.items(node).iter().map(global).collect())
}

pub(super) fn constant_buffer_members(source: &Module) -> HashMap<GlobalId, (GlobalId, u32)> {
    let mut members = HashMap::default();
    for globals in constant_buffers(source) {
        let [Some(buffer), ref own @ ..] = globals[..] else { continue };
        members.extend(own.iter().zip(0..).filter_map(|(&member, position)| Some((member?, (buffer, position)))));
    }
    members
}

fn constant_argument(importer: &mut Importer<'_>, call: &Call<'_>, position: usize) -> Result<u32> {
    let value = importer.word_argument(call, position)?;
    let bits = importer.function.constant_bits(value);
    bits.map(|bits| bits as u32).ok_or_else(|| Error::new("a resource's binding is not constant"))
}

impl Clang<'_> {
    pub(super) fn resource_intrinsic(
        &self,
        importer: &mut Importer<'_>,
        name: &str,
        call: &Call<'_>,
    ) -> Result<Option<Datum>> {
        match name {
            "handlefrombinding" | "handlefromimplicitbinding" => {
                return self.bind(importer, call, name.contains("implicit")).map(|handle| Some(handle.into()));
            }
            "nonuniformindex" => {
                let index = importer.word_argument(call, 0)?;
                let marked = importer.arithmetic(Op::NonUniform, &[index]);
                return importer.to_datum(marked, call.result).map(Some);
            }
            _ => {}
        }
        let buffer = importer.pointer_argument(call, 0)?;
        let (handle, resources) = (importer.handle(&buffer)?, importer.resources_behind(&buffer));
        let stride = self.declarations.borrow().facts[resources[0]].stride;
        let kind =
            importer.types.resource(importer.ty(handle)).map_or(ResourceKind::RawBuffer, |resource| resource.kind);
        let element = |importer: &mut Importer<'_>| {
            let index = importer.word_argument(call, 1)?;
            let pointer = if stride > 1 {
                importer.buffer_element(&buffer, index, stride)
            } else {
                importer.advanced(&buffer, index, 1)
            };
            let has_offset = name.ends_with("rawbuffer") && kind.is_structured();
            let offset = if has_offset { importer.word_argument(call, 2)? } else { importer.u32(0) };
            Ok::<_, Error>(importer.advanced(&pointer, offset, 1))
        };
        let value = match name {
            "getpointer" => return Ok(Some(element(importer)?.into())),
            // A counter is part of its buffer.
            "counterhandlefrombinding" | "counterhandlefromimplicitbinding" | "casthandle" => {
                if name == "counterhandlefrombinding" {
                    importer.module.resources[resources[0]].vulkan.counter_binding =
                        Some(constant_argument(importer, call, 2)?);
                }
                return Ok(Some(buffer.into()));
            }
            "updatecounter" if kind.is_structured() => {
                let is_up = constant_argument(importer, call, 1)? == 1;
                importer.emit_with(Op::UpdateCounter, IrType::U32, &[handle], is_up.into())
            }
            "getdimensions.x" if kind != ResourceKind::ConstantBuffer => {
                importer.emit(Op::Size, IrType::U32, &[handle, Value::ABSENT])
            }
            "load.typedbuffer" | "load.rawbuffer" => {
                let pointer = element(importer)?;
                return self.load_with_status(importer, &pointer, call.result).map(Some);
            }
            "store.typedbuffer" | "store.rawbuffer" => {
                let (pointer, (datum, ty)) = (element(importer)?, importer.argument(call, call.operands.len() - 1)?);
                return importer.store_datum(&pointer, &datum, ty, 0).map(|()| Some(Datum::Undefined));
            }
            _ if name.starts_with("load.cbufferrow.") => {
                let row = importer.word_argument(call, 1)?;
                let pointer = importer.advanced(&buffer, row, 16);
                return importer.load_datum(&pointer, call.result, 0).map(Some);
            }
            _ => return Ok(None),
        };
        importer.to_datum(value, call.result).map(Some)
    }

    /// For DirectX the result is the data, and whether all that was read is mapped.
    fn load_with_status(&self, importer: &mut Importer<'_>, pointer: &Pointer, result: TypeId) -> Result<Datum> {
        let data = match &self.source.types[result] {
            Type::Struct { fields, name: None, .. } if let [data, TypeId::I1] = **fields => data,
            _ => return importer.load_datum(pointer, result, 0),
        };
        let first = importer.function.instructions.len();
        let (datum, mut is_mapped) = (importer.load_datum(pointer, data, 0)?, importer.bool(true));
        for load in (first..importer.function.instructions.len()).map(Value::new) {
            let reads_buffer = match importer.function[load].op {
                Op::Load => {
                    importer.function[importer.function.root_of(importer.function.operands(load)[0])].op == Op::Contents
                }
                op => matches!(op, Op::TexelLoad | Op::RawLoad),
            };
            if reads_buffer && importer.is_in_scope(load) {
                let status = importer.emit(Op::Status, IrType::U32, &[load]);
                let is_resident = importer.emit(Op::IsResident, IrType::BOOL, &[status]);
                is_mapped = importer.arithmetic(Op::And, &[is_mapped, is_resident]);
            }
        }
        importer.aggregate(result, vec![datum, is_mapped.into()])
    }

    /// The arguments are the space and the register, or else the order and the space; then the length of the array,
    /// the index into it, and the name.
    fn bind(&self, importer: &mut Importer<'_>, call: &Call<'_>, is_implicit: bool) -> Result<Pointer> {
        let [first, second, len] = [0, 1, 2].map(|position| constant_argument(importer, call, position));
        let (order, space, register) =
            if is_implicit { (Some(first?), second?, None) } else { (None, first?, Some(second?)) };
        let name = importer
            .pointer_argument(call, call.operands.len() - 1)
            .ok()
            .and_then(|name| importer.global_behind(&name));
        let name = name.and_then(|global| self.source.string(self.source.globals[global].value));
        let name = name.unwrap_or_else(|| format!("resource{}_{space}", register.or(order).unwrap_or(0)));
        let id = self.declare(importer, call.result, &name, len?, (space, register, order))?;
        let resource = &mut importer.module.resources[id];
        (resource.register, resource.space) = (register, (register.is_some() || space != 0).then_some(space));
        self.declarations.borrow_mut().facts[id].order = order;
        let is_array = importer.types.flat_len(importer.module.resources[id].ty) != Some(1);
        let index = if is_array { Some(importer.word_argument(call, 3)?) } else { None };
        Ok(importer.resource_pointer(id, index, self.declarations.borrow().facts[id].shape))
    }

    pub(super) fn constant_buffer_member(
        &self,
        importer: &mut Importer<'_>,
        buffer: GlobalId,
        position: u32,
    ) -> Result<Pointer> {
        let global = &self.source.globals[buffer];
        let name = self.source.name_of(global.value).trim_end_matches(".cb");
        let id = self.declare(importer, global.ty, name, 1, Default::default())?;
        let shape = self.declarations.borrow().facts[id].shape.map(|shape| importer.shape(shape));
        match shape {
            Some(Shape::Struct { ref fields, .. }) if let Some(field) = fields.get(position as usize) => {
                Ok(importer.member_pointer(id, field.member, field.shape))
            }
            _ => fail!("the constant buffer '{name}' has fewer members than '!hlsl.cbs' lists"),
        }
    }

    pub(super) fn push_constants(&self, importer: &mut Importer<'_>, global: GlobalId) -> Result<Pointer> {
        let (ty, name) = (self.source.globals[global].ty, self.source.name_of(self.source.globals[global].value));
        let (shape, key) = (self.shape(importer, ty, Context::Elsewhere)?, (ty, name.to_owned()));
        let element = importer.shape_type(shape);
        if importer.types.members(element).is_empty() {
            fail!("the push constants '{name}' are not a struct");
        }
        let known = self.declarations.borrow().known.get(&key).copied();
        let id = known.unwrap_or_else(|| {
            let ty = ResourceType {
                kind: ResourceKind::ConstantBuffer,
                access: Access::Read,
                element,
                qualifiers: Qualifiers::default(),
            };
            let origin = if self.options.target.format == hlslc_base::Format::Spirv {
                Origin::PushConstant
            } else {
                Origin::Variable
            };
            self.add(
                importer,
                key,
                name,
                (ty, 1),
                origin,
                Facts { shape: Some(shape), stride: 1, order: Some(u32::MAX) },
            )
        });
        Ok(importer.resource_pointer(id, None, Some(shape)))
    }

    fn declare(
        &self,
        importer: &mut Importer<'_>,
        ty: TypeId,
        name: &str,
        len: u32,
        place: (u32, Option<u32>, Option<u32>),
    ) -> Result<ResourceId> {
        let is_block = self.block_layout(ty).is_some();
        let key = (ty, if is_block { String::new() } else { format!("{name} {place:?}") });
        if let Some(&id) = self.declarations.borrow().known.get(&key) {
            return Ok(id);
        }
        let (resource, facts) = self.resource_type(importer, ty)?;
        let origin = match name {
            "$Globals" if is_block => Origin::Globals,
            _ if is_block => Origin::Block,
            _ => Origin::Variable,
        };
        Ok(self.add(importer, key, name, (resource, if is_block { 1 } else { len }), origin, facts))
    }

    fn add(
        &self,
        importer: &mut Importer<'_>,
        key: (TypeId, String),
        name: &str,
        (ty, len): (ResourceType, u32),
        origin: Origin,
        facts: Facts,
    ) -> ResourceId {
        let element = importer.types.intern(IrKind::Resource(ty));
        let ty = match len {
            1 => element,
            0 | u32::MAX => importer.types.intern(IrKind::Array { element, len: None }),
            _ => importer.types.array(element, len),
        };
        let id = importer.module.resources.push(Resource {
            name: name.into(),
            ty,
            origin,
            span: if origin == Origin::Variable { importer.span } else { Span::NONE },
            register: None,
            space: None,
            globally_coherent: false,
            reorder_coherent: false,
            sampler_shape: None,
            vulkan: VulkanAttributes::default(),
            binding: None,
        });
        let mut declarations = self.declarations.borrow_mut();
        declarations.known.insert(key, id);
        declarations.facts.push(facts)
    }
}
