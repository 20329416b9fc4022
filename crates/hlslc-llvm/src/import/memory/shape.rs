//! Where the parts of an IR type lie in LLVM's memory.

use std::rc::Rc;

use hlslc_base::{HashMap, IndexVec, define_index};
use hlslc_interface::{Scalar, Type as IrKind, TypeId as IrType, Types};

use crate::import::Importer;
use crate::model::{Type, TypeId};
use crate::{Result, fail};

/// The size of an array that has no bound.
pub(super) const UNBOUNDED: u32 = 1 << 31;

define_index! { pub struct ShapeId; }

/// It is only how LLVM addresses the parts. A target lays the IR type out by its own rules.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// It may have fewer bytes than its type: an integer is then zero-extended, and a float is a `half` by value.
    Scalar { scalar: Scalar, size: u32 },
    /// Also a vector or a matrix.
    Array { ty: IrType, element: ShapeId, stride: u32 },
    /// The fields do not overlap, and are in the order of their offsets.
    Struct { ty: IrType, size: u32, fields: Rc<[Field]> },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub offset: u32,
    /// Its position in the IR's struct.
    pub member: u32,
    pub shape: ShapeId,
}

#[derive(Default)]
pub(super) struct Shapes {
    list: IndexVec<ShapeId, (Shape, u32)>,
    known: HashMap<Shape, ShapeId>,
    pairs: HashMap<(TypeId, IrType), ShapeId>,
}

impl Shapes {
    pub(super) fn add(&mut self, types: &Types, shape: Shape) -> ShapeId {
        let size = match shape {
            Shape::Scalar { size, .. } | Shape::Struct { size, .. } => size,
            Shape::Array { ty, element, stride } => match types.part_count(ty) {
                Some(0) => 0,
                Some(len) => stride.saturating_mul(len - 1).saturating_add(self.size(element)).min(UNBOUNDED),
                None => UNBOUNDED,
            },
        };
        *self.known.entry(shape).or_insert_with_key(|shape| self.list.push((shape.clone(), size)))
    }

    pub(super) fn size(&self, shape: ShapeId) -> u32 {
        self.list[shape].1
    }

    pub(super) fn ty(&self, shape: ShapeId) -> IrType {
        match self[shape] {
            Shape::Scalar { scalar, .. } => IrType::scalar(scalar),
            Shape::Array { ty, .. } | Shape::Struct { ty, .. } => ty,
        }
    }

    /// Whether it holds an array that steps of `step` bytes can move along.
    pub(super) fn has_array(&self, shape: ShapeId, step: u32) -> bool {
        match &self[shape] {
            Shape::Scalar { .. } => false,
            Shape::Array { element, stride, .. } => step.is_multiple_of(*stride) || self.has_array(*element, step),
            Shape::Struct { fields, .. } => fields.iter().any(|field| self.has_array(field.shape, step)),
        }
    }
}

impl std::ops::Index<ShapeId> for Shapes {
    type Output = Shape;

    fn index(&self, shape: ShapeId) -> &Shape {
        &self.list[shape].0
    }
}

impl Importer<'_> {
    pub fn add_shape(&mut self, shape: Shape) -> ShapeId {
        self.lessons.memory.shapes.add(self.builder.types, shape)
    }

    pub fn shape(&self, shape: ShapeId) -> Shape {
        self.lessons.memory.shapes[shape].clone()
    }

    pub fn shape_type(&self, shape: ShapeId) -> IrType {
        self.lessons.memory.shapes.ty(shape)
    }

    /// The shape of `ir` where LLVM has `ty`. They have the same parts, but `ty` may wrap a part in a struct or a vector
    /// of one, and `ir` may be an array of `ty` that has no bound.
    pub fn shape_of(&mut self, ty: TypeId, ir: IrType) -> Result<ShapeId> {
        if let Some(&shape) = self.lessons.memory.shapes.pairs.get(&(ty, ir)) {
            return Ok(shape);
        }
        let (source, sizes) = (self.source, self.sizes);
        let (size, count) = (sizes.size(ty)?, self.types.part_count(ir).map(u64::from));
        let shape = match (&source.types[ty], self.types[ir]) {
            (_, IrKind::Array { element, len: None }) => {
                Shape::Array { ty: ir, element: self.shape_of(ty, element)?, stride: size }
            }
            (Type::Struct { fields, .. }, IrKind::Struct(_)) if count == Some(fields.len() as u64) => {
                let field = |((&field, &offset), member): ((&TypeId, &u32), u32)| {
                    Ok(Field { offset, member, shape: self.shape_of(field, self.builder.types.part(ir, member))? })
                };

                Shape::Struct {
                    ty: ir,
                    size,
                    fields: fields.iter().zip(sizes.offsets(ty)).zip(0..).map(field).collect::<Result<_>>()?,
                }
            }
            (
                &(Type::Array { element, .. } | Type::Vector { element, .. }),
                IrKind::Array { .. } | IrKind::Vector(..) | IrKind::Matrix { .. },
            ) if count == source.types.part_count(ty) => {
                let stride = self.sizes.size(element)?;
                Shape::Array { ty: ir, element: self.shape_of(element, self.types.part(ir, 0))?, stride }
            }
            (Type::Integer(_) | Type::Half | Type::Float | Type::Double, IrKind::Scalar(scalar))
                if size <= scalar.size() =>
            {
                Shape::Scalar { scalar, size }
            }
            _ if let (Some(1), Some(only)) = (source.types.part_count(ty), source.types.part(ty, 0)) => {
                return self.shape_of(only, ir);
            }
            _ => fail!("memory does not have the type that its use needs"),
        };
        let shape = self.add_shape(shape);
        self.lessons.memory.shapes.pairs.insert((ty, ir), shape);
        Ok(shape)
    }
}
