//! The IR's types for what the application sees. LLVM has lost the members' names, and the integers' signs.

use hlslc_interface::{Member, Scalar, Struct, TypeId as IrType};

use super::Clang;
use crate::import::{Field, Importer, Shape, ShapeId, Sizes};
use crate::model::{Module, Type, TypeId};
use crate::{Result, fail};

const ROW: u32 = 16;
const MAX_PARTS: u64 = 1 << 22;

/// Where a type is used.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Context {
    /// In a constant buffer, where only padding tells of `packoffset`.
    Constants,
    Elsewhere,
}

pub(super) fn scalar_of(source: &Module, ty: TypeId, is_signed: bool) -> Result<Scalar> {
    Ok(match source.types[ty] {
        Type::Integer(1) => Scalar::Bool,
        Type::Integer(16) => [Scalar::U16, Scalar::I16][usize::from(is_signed)],
        Type::Integer(32) => [Scalar::U32, Scalar::I32][usize::from(is_signed)],
        Type::Integer(64) => [Scalar::U64, Scalar::I64][usize::from(is_signed)],
        Type::Half => Scalar::F16,
        Type::Float => Scalar::F32,
        Type::Double => Scalar::F64,
        _ => fail!("a type that the application sees is not one of HLSL's"),
    })
}

/// HLSL has no bytes, so those are padding too.
pub(super) fn is_padding(source: &Module, ty: TypeId) -> bool {
    match source.types[ty] {
        Type::Array { element, .. } => element == TypeId::I8,
        _ => ty == TypeId::I8 || source.type_name(ty).ends_with(".Padding"),
    }
}

pub(super) fn struct_name(source: &Module, ty: TypeId) -> &str {
    let name = source.type_name(ty);
    ["struct.", "class.", "__cblayout_"].iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name)
}

impl Clang<'_> {
    pub(super) fn shape(&self, importer: &mut Importer<'_>, ty: TypeId, context: Context) -> Result<ShapeId> {
        if let Some(&shape) = self.shapes.borrow().get(&(ty, context)) {
            return Ok(shape);
        }
        let shape = self.new_shape(importer, ty, context, &[])?;
        self.shapes.borrow_mut().insert((ty, context), shape);
        Ok(shape)
    }

    /// `names` are those of a struct's members, as far as they are known.
    pub(super) fn new_shape(
        &self,
        importer: &mut Importer<'_>,
        ty: TypeId,
        context: Context,
        names: &[&str],
    ) -> Result<ShapeId> {
        let (source, size) = (self.source, importer.sizes.size(ty)?);

        if importer.sizes.part_count(ty) > Some(MAX_PARTS) {
            fail!("a type that the application sees is too large for a shader");
        }
        let shape = match source.types[ty] {
            _ if let Some((element, padded, len)) = self.array_of_rows(ty) => {
                self.array(importer, element, importer.sizes.size(padded)?, len, context)?
            }
            Type::Array { element, count } => {
                self.array(importer, element, importer.sizes.size(element)?, count, context)?
            }
            Type::Vector { element, count: 1 } => return self.shape(importer, element, context),
            Type::Vector { element, count: count @ ..=4 } => {
                let (stride, scalar) = (importer.sizes.size(element)?, scalar_of(source, element, false)?);
                Shape::Array {
                    ty: IrType::short_vector(scalar, count),
                    element: self.shape(importer, element, context)?,
                    stride,
                }
            }
            Type::Struct { ref fields, .. } => {
                let placed = fields.iter().zip(importer.sizes.offsets(ty));
                let placed: Vec<_> = placed.filter(|field| !is_padding(source, *field.0)).collect();
                let packed =
                    (context == Context::Constants).then(|| self.pack_offsets(importer.sizes, fields)).flatten();
                let (mut members, mut fields) = (Vec::new(), Vec::new());
                for (position, &(&field, &offset)) in placed.iter().enumerate() {
                    let shape = self.shape(importer, field, context)?;
                    let name = names
                        .get(position)
                        .filter(|name| !name.is_empty())
                        .map_or(format!("member{position}"), |&name| name.into());
                    members.push(Member {
                        pack_offset: packed.as_ref().map(|offsets| offsets[position]),
                        ..Member::new(name, importer.shape_type(shape))
                    });
                    fields.push(Field { offset, member: position as u32, shape });
                }
                let definition = Struct { name: struct_name(source, ty).into(), members, ..Struct::default() };
                Shape::Struct { ty: importer.types.add_struct(definition), size, fields: fields.into() }
            }
            _ => Shape::Scalar { scalar: self.scalar(importer, ty, false)?, size: size.min(8) },
        };
        Ok(importer.add_shape(shape))
    }

    /// Where Clang means a constant buffer's members to be, unless HLSL's rule puts them all there. It counts a vector of
    /// three as that, though LLVM may give it the room of four.
    fn pack_offsets(&self, sizes: &Sizes, fields: &[TypeId]) -> Option<Vec<u32>> {
        let (mut offsets, mut is_natural, mut end, mut next) = (Vec::new(), true, 0u32, 0u32);
        for &field in fields {
            let (lane, lanes) = self.source.types.lanes(field);
            let (lane_size, is_aggregate) =
                (sizes.size(lane).ok()?.max(1), self.source.types.part_count(lane).is_some());
            let size = sizes.size(lane).ok()? * lanes;
            if !is_padding(self.source, field) {
                let aligned = if is_aggregate { end } else { end.next_multiple_of(lane_size) };
                let starts_row = is_aggregate || aligned % ROW + size > ROW;
                is_natural &= next == if starts_row { aligned.next_multiple_of(ROW) } else { aligned };
                offsets.push(next);
                end = next + size;
            }
            next += size;
        }
        (!is_natural).then_some(offsets)
    }

    pub(super) fn scalar(&self, importer: &Importer<'_>, ty: TypeId, is_signed: bool) -> Result<Scalar> {
        let scalar = scalar_of(self.source, ty, is_signed)?;
        if scalar.size() == 2 && !importer.module.target.native_16bit {
            fail!("16-bit types need shader model 6.2 or later, and -enable-16bit-types");
        }
        Ok(scalar)
    }

    fn array(
        &self,
        importer: &mut Importer<'_>,
        element: TypeId,
        stride: u32,
        len: u64,
        context: Context,
    ) -> Result<Shape> {
        let Ok(len @ 1..) = u32::try_from(len) else { fail!("an array that the application sees has no elements") };
        let element = self.shape(importer, element, context)?;
        let ty = importer.shape_type(element);
        Ok(Shape::Array { ty: importer.types.array(ty, len), element, stride })
    }

    /// In a constant buffer, `T[n]` is `<{ [n - 1 x <{ T, padding }>], T }>`. Returns `T`, the padded `T`, and `n`.
    fn array_of_rows(&self, ty: TypeId) -> Option<(TypeId, TypeId, u64)> {
        let types = &self.source.types;
        let Type::Struct { name: None, fields, .. } = &types[ty] else { return None };
        let &[others, last] = &**fields else { return None };
        let Type::Array { element: padded, count } = types[others] else { return None };
        let is_padded = types.part(padded, 0) == Some(last) && is_padding(self.source, types.part(padded, 1)?);
        is_padded.then_some((last, padded, count.saturating_add(1)))
    }
}
