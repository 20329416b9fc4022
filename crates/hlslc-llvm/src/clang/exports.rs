//! The functions that a library shares with others.
//!
//! A pointer does not say what it points to. An attribute does, or else the function's mangled name.

use hlslc_base::Stage;
use hlslc_interface::{ImportId, Linkage, Member, Qualifiers, Scalar, Struct, Type as IrKind, TypeId as IrType, Types};
use hlslc_ir::{Op, Value};

use super::itanium::{self, Mangled};
use super::types::{is_padding, scalar_of, struct_name};
use super::{Clang, stage_of};
use crate::import::{Call, Datum, Field, Importer, Pointer, Shape, ShapeId, Sizes};
use crate::model::{self, AttributeValue, FunctionId, Module, Type, TypeId, ValueKind};
use crate::{Error, Result, fail};

pub(super) fn exported(source: &Module) -> impl Iterator<Item = FunctionId> {
    source.functions.ids().filter(|&id| {
        let function = &source.functions[id];
        !function.body.is_empty()
            && function.linkage == model::Linkage::External
            && !function.is_hidden
            && stage_of(source, id).is_none()
    })
}

/// What is known of the memory that a parameter points to.
#[derive(Clone)]
enum Pointee {
    Known(TypeId),
    Number(Scalar, u32),
    Array(Box<Pointee>, u32),
    /// A struct that the module has dropped, since nothing looks into it. It has this many bytes.
    Dropped(String, u32),
}

/// Each parameter's pointee, if it is a pointer, and whether its integers are signed.
fn parameters(source: &Module, function: FunctionId) -> Result<Vec<(TypeId, Option<Pointee>, bool)>> {
    let (attributes, name) = (source.functions[function].attributes, source.function_name(function));
    let types = source.types.signature(source.functions[function].ty).map_or(&[][..], |signature| signature.1);
    let attribute = |position, name| source.parameter_attribute(attributes, position, name);
    let hidden = usize::from(attribute(0, "sret").is_some());
    let mangled = itanium::parameters(name).filter(|all| all.len() + hidden == types.len()).unwrap_or_default();
    let describe = |(position, &ty): (usize, &TypeId)| {
        let mangled = position.checked_sub(hidden).and_then(|position| mangled.get(position));
        let is_signed = matches!(mangled, Some(Mangled::Number(scalar, _)) if scalar.is_signed());
        if !matches!(source.types[ty], Type::Pointer { .. }) {
            return Ok((ty, None, is_signed));
        }
        let size = if let Some(AttributeValue::Integer(size)) = attribute(position, "dereferenceable") {
            u32::try_from(size).ok()
        } else {
            None
        };
        let pointee =
            match ["byval", "sret", "byref", "elementtype"].into_iter().find_map(|name| attribute(position, name)) {
                Some(AttributeValue::Type(ty)) => Some(Pointee::Known(ty)),
                _ => mangled.and_then(|mangled| pointee(source, mangled, size)),
            };
        let unknown = || Error::new(format!("nothing says what parameter {} of '{name}' points to", position + 1));
        Ok((ty, Some(pointee.ok_or_else(unknown)?), is_signed))
    };
    types.iter().enumerate().map(describe).collect()
}

fn pointee(source: &Module, mangled: &Mangled, size: Option<u32>) -> Option<Pointee> {
    Some(match mangled {
        // A `half` that is not a real one is mangled as if it were.
        &Mangled::Number(Scalar::F16, lanes) if size >= Some(4 * lanes) => Pointee::Number(Scalar::F32, lanes),
        &Mangled::Number(scalar, lanes) => Pointee::Number(scalar, lanes),
        Mangled::Array(element, len) => Pointee::Array(Box::new(pointee(source, element, None)?), *len),
        Mangled::Named(name) => {
            let is_it = |ty| source.type_name(ty).split_once('.').is_some_and(|(_, own)| own == name);
            match source.types.iter().find(|&(ty, kind)| matches!(kind, Type::Struct { .. }) && is_it(ty)) {
                Some((ty, _)) => Pointee::Known(ty),
                None => Pointee::Dropped(name.clone(), size.filter(|&size| size <= 1 << 16)?),
            }
        }
    })
}

pub(super) fn linkage(source: &Module, sizes: &Sizes, types: &mut Types, function: FunctionId) -> Result<Linkage> {
    let (symbol, mut converter) = (source.function_name(function), Converter { source, sizes, types });
    let mut converted = Vec::new();
    for (ty, pointee, is_signed) in parameters(source, function)? {
        let ty = match pointee {
            Some(pointee) => converter.pointee(&pointee).map(|pointee| converter.types.pointer(pointee))?,
            None => converter.number(ty, is_signed)?,
        };
        converted.push((ty, Qualifiers::default()));
    }
    let result = match source.types.signature(source.functions[function].ty) {
        None | Some((TypeId::VOID, _)) => IrType::VOID,
        Some((result, _)) => converter.number(result, false)?,
    };
    let name = itanium::last_name(symbol).into();
    Ok(Linkage { name, symbol: symbol.into(), result: (result, Qualifiers::default()), parameters: converted })
}

struct Converter<'a> {
    source: &'a Module,
    sizes: &'a Sizes,
    types: &'a mut Types,
}

impl Converter<'_> {
    fn number(&self, ty: TypeId, is_signed: bool) -> Result<IrType> {
        let (lane, lanes @ 1..=4) = self.source.types.lanes(ty) else { fail!("a vector has more than four lanes") };
        Ok(IrType::short_vector(scalar_of(self.source, lane, is_signed)?, lanes))
    }

    fn pointee(&mut self, pointee: &Pointee) -> Result<IrType> {
        let source = self.source;
        let (name, members) = match *pointee {
            Pointee::Number(scalar, lanes) => return Ok(IrType::short_vector(scalar, lanes)),
            Pointee::Array(ref element, len) => {
                return self.pointee(element).map(|element| self.types.array(element, len));
            }
            Pointee::Dropped(ref name, size) => {
                (&name[..], vec![self.types.array(IrType::U32, size.div_ceil(4).max(1))])
            }
            Pointee::Known(ty) if self.sizes.part_count(ty).is_none_or(|count| count > 1 << 16) => {
                fail!("a parameter is too large")
            }
            Pointee::Known(ty) => match source.types[ty] {
                Type::Array { element, count } => {
                    return self.pointee(&Pointee::Array(Box::new(Pointee::Known(element)), count as u32));
                }
                Type::Struct { ref fields, .. } => {
                    let fields = fields.iter().filter(|&&field| !is_padding(source, field));
                    (
                        struct_name(source, ty),
                        fields.map(|&field| self.pointee(&Pointee::Known(field))).collect::<Result<_>>()?,
                    )
                }
                _ => return self.number(ty, false),
            },
        };
        let is_it = |&ty: &IrType| {
            matches!(self.types[ty], IrKind::Struct(id) if self.types[id].name == name)
                && self.types.members(ty).iter().map(|member| member.ty).eq(members.iter().copied())
        };
        let known = self.types.ids().find(is_it);
        let members =
            members.into_iter().zip(0..).map(|(ty, position)| Member::new(format!("member{position}"), ty)).collect();
        Ok(known.unwrap_or_else(|| self.types.add_struct(Struct { name: name.into(), members, ..Struct::default() })))
    }
}

/// The shape of `ir`, which is the type for `pointee`, and the bytes that it takes in an array.
fn shape(importer: &mut Importer<'_>, pointee: &Pointee, ir: IrType) -> Result<(ShapeId, u32)> {
    let (source, sizes, first) = (importer.source, importer.sizes, importer.types.part(ir, 0));
    let (shape, size) = match *pointee {
        Pointee::Number(scalar, 1) => (Shape::Scalar { scalar, size: scalar.size() }, scalar.size()),
        Pointee::Number(scalar, lanes) => {
            let (element, stride) = shape(importer, &Pointee::Number(scalar, 1), first)?;
            let lane = crate::model::Extent { size: stride.into(), alignment: stride.into() };
            (
                Shape::Array { ty: ir, element, stride },
                source.layout.vector(u64::from(8 * stride * lanes), lane).size as u32,
            )
        }
        Pointee::Array(ref element, len) => {
            let (element, stride) = shape(importer, element, first)?;
            (Shape::Array { ty: ir, element, stride }, stride.saturating_mul(len))
        }
        Pointee::Dropped(_, size) => {
            let words = Pointee::Array(Box::new(Pointee::Number(Scalar::U32, 1)), size.div_ceil(4).max(1));
            let (shape, size) = shape(importer, &words, first)?;
            (Shape::Struct { ty: ir, size, fields: [Field { offset: 0, member: 0, shape }].into() }, size)
        }
        Pointee::Known(ty) => match source.types[ty] {
            Type::Array { element, count } => {
                return shape(importer, &Pointee::Array(Box::new(Pointee::Known(element)), count as u32), ir);
            }
            Type::Struct { ref fields, .. } => {
                let placed = fields.iter().zip(sizes.offsets(ty)).filter(|field| !is_padding(source, *field.0));
                let field = |((&field, &offset), member)| {
                    let part = importer.types.part(ir, member);
                    Ok(Field { offset, member, shape: shape(importer, &Pointee::Known(field), part)?.0 })
                };
                let (fields, size) = (placed.zip(0..).map(field).collect::<Result<_>>()?, sizes.size(ty)?);
                (Shape::Struct { ty: ir, size, fields }, size)
            }
            _ => return Ok((importer.shape_of(ty, ir)?, sizes.size(ty)?)),
        },
    };
    Ok((importer.add_shape(shape), size))
}

/// What an IR pointer points to, and its size.
fn memory(importer: &mut Importer<'_>, pointer: Value, pointee: &Pointee) -> Result<(Pointer, Value)> {
    let ir = importer.types.pointee(importer.ty(pointer));
    let (shape, size) = shape(importer, pointee, ir)?;
    Ok((importer.typed_pointer(pointer, shape), importer.u32(size)))
}

impl Clang<'_> {
    pub(super) fn enter_export(
        &self,
        importer: &mut Importer<'_>,
        function: FunctionId,
        arguments: &[Value],
    ) -> Result<Value> {
        for constructor in self.constructors() {
            importer.call(constructor, &[])?;
        }
        let convert = |((ty, pointee, _), &argument)| match pointee {
            Some(pointee) => Ok(memory(importer, argument, &pointee)?.0.into()),
            None => importer.to_datum(argument, ty),
        };
        let data =
            parameters(self.source, function)?.into_iter().zip(arguments).map(convert).collect::<Result<Vec<_>>>()?;
        let (result, wanted) = (importer.call(function, &data)?, importer.function.result);
        match self.source.types.signature(self.source.functions[function].ty) {
            Some((ty, _)) if wanted != IrType::VOID => importer.to_ir(&result, ty, wanted),
            _ => Ok(Value::ABSENT),
        }
    }

    /// They make the handles and initialise the statics. An entry point calls them itself.
    fn constructors(&self) -> Vec<FunctionId> {
        let source = self.source;
        let parts = |value| {
            if let ValueKind::Aggregate(parts) = source.values[value].kind { &source.operands[parts] } else { &[][..] }
        };
        let list = source.globals.values().find(|global| source.name_of(global.value) == "llvm.global_ctors");
        let rows = list.and_then(|global| global.initializer).map_or(&[][..], parts);
        rows.iter().filter_map(|&row| source.as_function(*parts(row).get(1)?)).collect()
    }

    /// In a library, a function that is only declared is another library's. It works on copies.
    pub(super) fn call_import(&self, importer: &mut Importer<'_>, call: &Call<'_>) -> Result<Option<Datum>> {
        let is_import = self.source.functions[call.function].body.is_empty() && call.name.starts_with("_Z");
        if !is_import || self.options.target.profile.stage != Stage::Library {
            return Ok(None);
        }
        let sizes = importer.sizes;
        let linkage = linkage(self.source, sizes, importer.types, call.function)?;
        let (mut operands, mut copies) = (Vec::new(), Vec::new());
        for (((ty, pointee, _), &(ir, _)), datum) in
            parameters(self.source, call.function)?.into_iter().zip(&linkage.parameters).zip(&call.arguments)
        {
            let Some(pointee) = pointee else {
                operands.push(importer.to_ir(datum, ty, ir)?);
                continue;
            };
            let ir = importer.types.pointee(ir);
            let variable = importer.variable(ir);
            let ((copy, size), original) = (memory(importer, variable, &pointee)?, importer.pointer_of(datum)?);
            importer.copy(&copy, &original, size, false);
            let attributes = self.source.functions[call.function].attributes;
            if self.source.parameter_attribute(attributes, operands.len(), "byval").is_none() {
                copies.push((original, copy, size));
            }
            operands.push(variable);
        }
        let (result, imports) = (linkage.result.0, &mut importer.module.imports);
        let known = imports.iter().find(|(_, each)| each.symbol == linkage.symbol).map(|known| known.0);
        let id: ImportId = known.unwrap_or_else(|| imports.push(linkage));
        let value = importer.emit_with(Op::CallImport, result, &operands, id.index() as u64);
        copies.iter().for_each(|(original, copy, size)| importer.copy(original, copy, *size, false));
        if result == IrType::VOID {
            Ok(Some(Datum::Undefined))
        } else {
            importer.to_datum(value, call.result).map(Some)
        }
    }
}
