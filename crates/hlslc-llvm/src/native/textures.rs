//! The functions on textures. They serve every shape and texel, so they take three coordinates and four lanes.

use hlslc_interface::{ResourceKind, ResourceType, Scalar, TextureShape, TypeId};
use hlslc_ir::sample_operand::{COMPARE, COORDINATE, COUNT, LEVEL, SAMPLER, TEXTURE};
use hlslc_ir::{Op, Value, Values};

use super::functions::{numbers, resource};
use crate::import::{Call, Importer};
use crate::{Result, fail};

/// Each with its signature, and where the texture is in that.
const FUNCTIONS: [(&str, Function, &str, usize); 6] = [
    ("texture_sample", Function::Sample, "pppfffv", 1),
    ("texture_sample_level", Function::SampleLevel, "pppffffv", 1),
    ("texture_compare", Function::Compare, "ppfffff", 0),
    ("texture_load", Function::Load, "ppuuuuv", 1),
    ("texture_store", Function::Store, "ppuuuv", 1),
    ("texture_size", Function::Size, "ppuv", 1),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Function {
    Sample,
    SampleLevel,
    Compare,
    Load,
    Store,
    Size,
}

/// `None` if `name` is none of them.
pub(super) fn emit(importer: &mut Importer<'_>, name: &str, call: &Call<'_>) -> Result<Option<Value>> {
    let Some(&(_, function, signature, position)) = FUNCTIONS.iter().find(|row| row.0 == name) else { return Ok(None) };
    let numbers = numbers(importer, call, signature)?;
    let (texture, ty) = resource(importer, call, position)?;
    let Some(shape) = ty.kind.shape() else { fail!("'{}' needs a texture, not a {}", call.name, ty.name()) };
    let (scalar, lanes) =
        (importer.types.scalar_of(ty.element).unwrap_or(Scalar::F32), importer.types.lanes(ty.element));
    if !allows(function, ty, shape, scalar) {
        fail!(
            "'{}' cannot be used on a {} of {}s",
            call.name,
            ty.name(),
            if scalar.is_float() { "float" } else { "integer" }
        );
    }
    let level = |level: Value| if ty.is_writable() { Value::ABSENT } else { level };
    let place = importer.pointer_argument(call, 0)?;
    if function == Function::Size {
        let extents = TypeId::short_vector(Scalar::U32, shape.extents());
        let size = importer.emit(Op::Size, extents, &[texture, level(numbers[0])]);
        let size = padded(importer, size, 3, 1.0);
        importer.store_value(&place, size);
        return Ok(Some(Value::ABSENT));
    }

    let coordinate = importer.vector(&numbers[..shape.coordinates() as usize]);
    let texel = match function {
        Function::Store => {
            let texel = importer.load_value(&place, scalar, lanes);
            return Ok(Some(importer.emit(Op::TexelStore, TypeId::VOID, &[texture, coordinate, Value::ABSENT, texel])));
        }
        Function::Load => {
            importer.emit(Op::TexelLoad, ty.element, &[texture, coordinate, level(numbers[3]), Value::ABSENT])
        }
        _ => {
            let (sampler, ResourceType { kind, .. }) = resource(importer, call, position + 1)?;
            let comparison = function == Function::Compare;
            if kind != (ResourceKind::Sampler { comparison }) {
                fail!(
                    "'{}' needs a sampler that {}",
                    call.name,
                    if comparison { "compares" } else { "does not compare" }
                );
            }
            let mut operands = [Value::ABSENT; COUNT];
            (operands[TEXTURE], operands[SAMPLER], operands[COORDINATE]) = (texture, sampler, coordinate);
            if comparison {
                (operands[COMPARE], operands[LEVEL]) = (numbers[3], importer.number(TypeId::F32, 0.0));
                return Ok(Some(importer.emit(Op::SampleLevel, TypeId::F32, &operands)));
            }
            operands[LEVEL] = numbers.get(3).copied().unwrap_or(Value::ABSENT);
            importer.emit(
                if function == Function::Sample { Op::Sample } else { Op::SampleLevel },
                ty.element,
                &operands,
            )
        }
    };
    let texel = padded(importer, texel, 4, 0.0);
    importer.store_value(&place, texel);
    Ok(Some(Value::ABSENT))
}

fn allows(function: Function, ty: ResourceType, shape: TextureShape, scalar: Scalar) -> bool {
    let can_filter = !ty.is_writable() && scalar.is_float();
    match function {
        Function::Sample | Function::SampleLevel => can_filter,
        Function::Compare => can_filter && shape != TextureShape::D3,
        Function::Load => !shape.is_cube(),
        Function::Store => ty.is_writable(),
        Function::Size => true,
    }
}

fn padded(importer: &mut Importer<'_>, value: Value, count: u32, filler: f64) -> Value {
    let (own, scalar) = (importer.types.lanes(importer.ty(value)), importer.types.scalar_of(importer.ty(value)));
    let filler = importer.number(scalar.map_or(TypeId::U32, TypeId::scalar), filler);
    let lanes: Values = (0..count).map(|lane| if lane < own { importer.lane(value, lane) } else { filler }).collect();
    importer.vector(&lanes)
}
